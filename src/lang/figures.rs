//! Where a figure may stand: in arithmetic with numbers and other figures, and never in a roll.
//!
//! Whatever holds a figure has that kind too. This checks that each such node is one that has a meaning.

use super::parts::{Place, Role};
use super::program::Program;
use super::span::Span;
use super::syntax_error::{Cause, Result, SyntaxError};
use super::tree::{Binder, Figure, Form, Name, Node};
use crate::distribution::{Operator, Rounding};
use rustc_hash::FxHashSet;

/// Each quotient that is tried as the cause of an error takes a check of the whole program.
const MOST_BLAMED: usize = 50;

/// Whether figures take this operator. For them, `/` is exact.
fn is_for_figures(operator: Operator) -> bool {
    use Operator::*;
    matches!(operator, Multiply | Divide(Rounding::Down) | Power | Min | Max)
}

/// Whether it holds a figure. `names` stand for figures in the call at hand, although their kinds do not say so.
fn is_figure(node: &Node, names: &[Name]) -> bool {
    node.kind.is_figure() || node.uses(names)
}

/// Whether it is worked out exactly where a figure stands. Otherwise it is a whole number, as in a roll.
pub fn is_exact(node: &Node, names: &[Name]) -> bool {
    !node.is_rounded
        && match &node.form {
            Form::Figure(_) | Form::Sum(_) | Form::Abs(_) | Form::If { .. } | Form::Let(_) => true,
            Form::Chain { steps, .. } => steps.iter().all(|step| is_for_figures(step.0)),
            Form::Name(_) | Form::Call { .. } => is_figure(node, names),
            _ => false,
        }
}

/// For each part of a node that [`is_exact`], whether a figure stands there too.
pub fn exact_parts(program: &Program, node: &Node, names: &[Name]) -> Vec<bool> {
    let is_exact = |(place, part): (Place, &Node)| match (place.role, &node.form) {
        (Role::Named, Form::Let(binding)) if matches!(binding.binder, Binder::Parts(_)) => false,
        (Role::Named | Role::Argument(_), _) => is_figure(part, names) || is_quotient(program, part),
        (Role::Number, Form::If { .. }) | (Role::Value, Form::Figure(_)) => false,
        _ => true,
    };
    node.form.parts().into_iter().map(is_exact).collect()
}

/// Whether its arithmetic has a `/` that no rounding encloses. As a name's value or an argument
/// in a figure, it is then a figure itself: `rate(3/2)` is `rate(1.5)`.
fn is_quotient(program: &Program, node: &Node) -> bool {
    let is_in = |part| is_quotient(program, part);
    !node.is_rounded
        && match &node.form {
            Form::Chain { steps, .. } if steps.iter().all(|step| is_for_figures(step.0)) => {
                steps.iter().any(|step| matches!(step.0, Operator::Divide(_)) && !is_doubled(program, step))
                    || node.parts().any(is_in)
            }
            Form::Sum(_) | Form::Abs(_) => node.parts().any(is_in),
            Form::Let(binding) => is_in(&binding.value) || is_in(&binding.body),
            Form::If { branches, otherwise } => {
                branches.iter().any(|branch| is_in(&branch.result)) || is_in(otherwise)
            }
            _ => false,
        }
}

/// Whether this step is a division written `//`, which asks for a whole quotient.
fn is_doubled(program: &Program, (operator, divisor): &(Operator, Node)) -> bool {
    let before = program.source.plain[..divisor.span.start].iter().rev();
    let signs = before.skip_while(|&&c| c == '(' || c.is_whitespace());
    matches!(operator, Operator::Divide(_)) && signs.take(2).eq(&['/', '/'])
}

/// Returns the places of the arithmetic that is exact.
pub fn check(program: &Program) -> Result<FxHashSet<Span>> {
    let mut quotients = Quotients::default();
    let error = match check_with(program, &mut quotients) {
        Err(error) => error,
        exact => return exact,
    };
    // A quotient is to blame if all is well once it is rounded, with those that were met after it.
    while let Some(span) = quotients.met.pop().filter(|_| quotients.rounded.len() < MOST_BLAMED) {
        quotients.rounded.push(span);
        quotients.met.clear();
        if check_with(program, &mut quotients).is_ok() {
            return Err(Cause::QuotientNotWhole.at(span).offering_call("floor", span, " to round down"));
        }
    }
    Err(error)
}

/// The places of the quotients that are named or passed.
#[derive(Default)]
struct Quotients {
    met: Vec<Span>,
    /// Those that are taken to be whole, on trial.
    rounded: Vec<Span>,
}

fn check_with(program: &Program, quotients: &mut Quotients) -> Result<FxHashSet<Span>> {
    let mut checker = Checker {
        program,
        quotients,
        rolling: vec![false; program.definitions.len()],
        figure_names: Vec::new(),
        waiting: Vec::new(),
        exact: FxHashSet::default(),
    };
    for group in &program.inference.call_order {
        let rolls = group.iter().any(|&number| checker.rolls(&program.definitions[number].body));
        group.iter().for_each(|&number| checker.rolling[number] = rolls);
    }
    let definitions = program.definitions.iter().map(|definition| &definition.body);
    for body in definitions.chain(program.questions.iter().map(|question| &question.body)) {
        if body.kind.is_figure() {
            checker.figure(body, None)?;
        }
    }
    let mut checked = FxHashSet::default();
    while let Some(call) = checker.waiting.pop() {
        if checked.insert(call.clone()) {
            checker.figure_names = call.1;
            checker.figure(&program.definitions[call.0].body, None)?;
        }
    }
    Ok(checker.exact)
}

struct Checker<'a> {
    program: &'a Program,
    quotients: &'a mut Quotients,
    /// For each definition, whether it rolls anything outside its figures.
    rolling: Vec<bool>,
    figure_names: Vec<Name>,
    /// The definitions that are given figures, and which of their parameters those are.
    waiting: Vec<(usize, Vec<Name>)>,
    exact: FxHashSet<Span>,
}

impl Checker<'_> {
    fn is_figure(&self, node: &Node) -> bool {
        is_figure(node, &self.figure_names)
    }

    /// Whether a name or a parameter that is given this value stands for a figure.
    fn names_a_figure(&mut self, value: &Node) -> bool {
        if self.is_figure(value) {
            return true;
        }
        let is_exact = is_quotient(self.program, value) && !self.quotients.rounded.contains(&value.span);
        self.quotients.met.extend(is_exact.then_some(value.span));
        is_exact
    }

    /// `is_random` would also count a definition that only calls itself.
    fn rolls(&self, node: &Node) -> bool {
        node.is_random
            && match &node.form {
                Form::Dice(_) | Form::Draw { .. } => true,
                Form::Call { callee, .. } if self.rolling[callee.definition] => true,
                _ => node.parts().any(|part| self.rolls(part)),
            }
    }

    /// Checks a node that is read as a figure. `whole` is the arithmetic that it is a part of.
    fn figure(&mut self, node: &Node, whole: Option<&Node>) -> Result<()> {
        let around = whole.unwrap_or(node);
        if !is_exact(node, &self.figure_names) {
            return self.plain(node, around);
        }
        match &node.form {
            Form::Figure(Figure::Measure { roll, percent, .. }) => {
                self.without_figures(roll, roll)?;
                if let Some(rolled) =
                    percent.as_ref().filter(|percent| self.rolls(percent) && !self.is_figure(percent))
                {
                    return Err(Cause::RolledPercentage.at(rolled.span));
                }
                percent.iter().try_for_each(|percent| self.figure(percent, None))
            }
            Form::Chain { steps, .. } if steps.iter().any(|step| is_doubled(self.program, step)) => {
                Err(Cause::SlashesInFigure.at(node.span))
            }
            Form::Sum(_) | Form::Abs(_) | Form::Chain { .. } => {
                self.exact.insert(node.span);
                node.parts().try_for_each(|part| self.figure(part, Some(around)))
            }
            Form::If { branches, otherwise } => {
                for branch in branches {
                    self.plain(&branch.condition, around)?;
                    self.figure(&branch.result, Some(around))?;
                }
                self.figure(otherwise, Some(around))
            }
            Form::Let(binding) => {
                match binding.binder {
                    Binder::Name(name) if self.names_a_figure(&binding.value) => {
                        self.figure(&binding.value, None)?;
                        self.figure_names.push(name);
                    }
                    _ => self.plain(&binding.value, around)?,
                }
                self.figure(&binding.body, Some(around))
            }
            Form::Call { callee, arguments } => {
                let mut figures = Vec::new();
                for (&name, value) in
                    self.program.definitions[callee.definition].parameters.iter().zip(arguments)
                {
                    if self.names_a_figure(value) {
                        figures.push(name);
                        self.figure(value, None)?;
                    } else {
                        self.plain(value, around)?;
                    }
                }
                self.waiting.extend((!figures.is_empty()).then_some((callee.definition, figures)));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Checks a node that must have one outcome.
    fn plain(&self, node: &Node, around: &Node) -> Result<()> {
        self.without_figures(node, node)?;
        if self.rolls(node) {
            return Err(self.stray_decimal(around).unwrap_or(Cause::RollBesideFigure.at(node.span)));
        }
        Ok(())
    }

    fn without_figures(&self, node: &Node, around: &Node) -> Result<()> {
        if !self.is_figure(node) {
            return Ok(());
        }
        let inner = node.parts().find(|part| self.is_figure(part));
        match (&node.form, inner) {
            (Form::Figure(_), _) | (_, None) => {
                Err(self.stray_decimal(around).unwrap_or(Cause::FigureInRoll.at(node.span)))
            }
            (Form::Sum(_) | Form::Abs(_) | Form::Chain { .. }, Some(inner)) => {
                self.without_figures(inner, around)
            }
            (_, Some(inner)) => self.without_figures(inner, inner),
        }
    }

    /// Where decimals are the only figures in `node`, a roll was meant, and it lacks a rounding.
    fn stray_decimal(&self, node: &Node) -> Option<SyntaxError> {
        let mut decimals = Vec::new();
        node.walk(&mut |part| {
            decimals.extend(matches!(part.form, Form::Figure(Figure::Decimal(_))).then_some(part.span))
        });
        let is_measure = |part: &Node| match &part.form {
            Form::Call { callee, .. } => callee.kind.is_figure(),
            form => matches!(form, Form::Figure(Figure::Measure { .. })),
        };
        let decimal = *decimals.first().filter(|_| !node.any(&is_measure))?;
        // Rounding one side of a comparison would change it, while rounding the whole keeps it exact.
        let compares =
            matches!(&node.form, Form::Chain { steps, .. } if matches!(steps[0].0, Operator::Compare(_)));
        let (error, is_arithmetic) = (Cause::StrayDecimal.at(decimal), node.span != decimal);
        let purpose = if compares { " to compare exactly" } else { " to round down" };
        Some(if is_arithmetic { error.offering_call("floor", node.span, purpose) } else { error })
    }
}
