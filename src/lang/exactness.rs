//! Which arithmetic in a figure is exact, and which is a whole number that is found as in a roll.

use super::parts::{Place, Role};
use super::source::Source;
use super::span::Span;
use super::tree::{Binder, Form, Name, Node};
use crate::distribution::{Operator, Rounding};

pub struct Exactness<'a> {
    source: &'a Source,
    /// The names that stand for figures in the call at hand, although their kinds do not say so.
    pub figure_names: Vec<Name>,
    /// The places of the quotients that are taken to be rounded, to see whether they cause an error.
    on_trial: &'a [Span],
}

impl<'a> Exactness<'a> {
    pub fn new(source: &'a Source, on_trial: &'a [Span]) -> Self {
        Self { source, figure_names: Vec::new(), on_trial }
    }

    pub fn is_figure(&self, node: &Node) -> bool {
        node.kind.is_figure() || node.uses(&self.figure_names)
    }

    /// Whether it is worked out exactly where a figure stands.
    pub fn is_exact(&self, node: &Node) -> bool {
        !node.is_rounded
            && match &node.form {
                Form::Figure(_) | Form::Sum(_) | Form::Abs(_) | Form::If { .. } | Form::Let(_) => true,
                Form::Chain { steps, .. } => steps.iter().all(|step| is_for_figures(step.0)),
                Form::Name(_) | Form::Call { .. } => self.names_a_figure(node),
                _ => false,
            }
    }

    /// For each part of a node that is exact, whether a figure stands there too.
    pub fn of_parts(&self, node: &Node) -> Vec<bool> {
        let takes_figure = |(place, part): (Place, &Node)| match (place.role, &node.form) {
            (Role::Named, Form::Let(binding)) if matches!(binding.binder, Binder::Parts(_)) => false,
            (Role::Named | Role::Argument(_), _) => self.names_a_figure(part),
            (Role::Number, Form::If { .. }) | (Role::Value, Form::Figure(_)) => false,
            _ => true,
        };
        node.form.parts().into_iter().map(takes_figure).collect()
    }

    /// Whether a name or a parameter that is given this value stands for a figure: `rate(3/2)` is `rate(1.5)`.
    pub fn names_a_figure(&self, value: &Node) -> bool {
        self.is_figure(value) || self.is_quotient(value)
    }

    /// Whether its arithmetic has a `/` that no rounding encloses.
    fn is_quotient(&self, node: &Node) -> bool {
        self.find_in_arithmetic(node, &|part| self.divides(part).then_some(())).is_some()
    }

    /// Whether it is a product with a `/` of its own.
    pub fn divides(&self, node: &Node) -> bool {
        let is_slash =
            |step: &(Operator, Node)| matches!(step.0, Operator::Divide(_)) && !self.is_doubled(step);
        matches!(&node.form, Form::Chain { steps, .. } if steps.iter().any(is_slash))
    }

    /// Searches the operations that its value is worked out by, but none inside a rounding, a condition or a pool.
    pub fn find_in_arithmetic<T>(&self, node: &Node, find: &impl Fn(&Node) -> Option<T>) -> Option<T> {
        let inside = |part| self.find_in_arithmetic(part, find);
        match &node.form {
            _ if node.is_rounded || self.on_trial.contains(&node.span) => None,
            Form::Chain { steps, .. } if !steps.iter().all(|step| is_for_figures(step.0)) => None,
            Form::Chain { .. } | Form::Sum(_) | Form::Abs(_) | Form::Call { .. } | Form::Let(_) => {
                find(node).or_else(|| node.parts().find_map(inside))
            }
            Form::If { branches, otherwise } => {
                branches.iter().map(|branch| &branch.result).chain([&**otherwise]).find_map(inside)
            }
            _ => None,
        }
    }

    /// Whether this step is a division written `//`, which asks for a whole quotient.
    pub fn is_doubled(&self, (operator, divisor): &(Operator, Node)) -> bool {
        let before = self.source.plain[..divisor.span.start].iter().rev();
        let signs = before.skip_while(|&&c| c == '(' || c.is_whitespace());
        matches!(operator, Operator::Divide(_)) && signs.take(2).eq(&['/', '/'])
    }
}

/// Whether figures take this operator. For them, `/` is exact.
fn is_for_figures(operator: Operator) -> bool {
    use Operator::*;
    matches!(operator, Multiply | Divide(Rounding::Down) | Power | Min | Max)
}
