//! Tests that can never pass, or that look at something other than they seem to.

use super::names::MOST_STEPS;
use super::shapes::Shape;
use super::{Linter, addends, arguments_of, dice_count, only_if, plain_sides, within};
use crate::distribution::{ENDLESS, Interval, Operator, Relation};
use crate::lang::lexer::sign_of;
use crate::lang::span::Span;
use crate::lang::syntax::{Arm, Entry, Expr, Form, Function, Test};
use crate::lang::syntax_error::{Cause, SyntaxError};

/// A comparison, or one case of a `match`, whose `span` is then that of its target.
#[derive(Clone, Copy)]
struct Comparison<'a> {
    subject: &'a Expr,
    relation: Relation,
    target: &'a Expr,
    span: Span,
}

impl<'a> Linter<'a> {
    pub(super) fn comparisons(&self, expr: &'a Expr) -> Option<SyntaxError> {
        if let Some((left, relation, right)) = expr.comparison() {
            let check =
                |subject, target| self.comparison(Comparison { subject, relation, target, span: expr.span });
            return check(left, right).or_else(|| check(right, left)).or_else(|| self.best(expr));
        }
        match &expr.form {
            // A sum may be a join of pools, which only its place can tell.
            Form::Chain(..) if addends(expr).is_none() => {
                expr.parts().iter().find_map(|part| self.sets_total(part, false))
            }
            Form::Match(subject, arms) => self.cases(subject, arms),
            Form::Count(pool, test) => test.each().iter().find_map(|test| self.count(expr, pool, test)),
            Form::Modified(modified) => self.count(expr, &modified.pool, modified.successes.as_ref()?),
            Form::If(branches, _) => branches.iter().find_map(|branch| self.always_true(&branch.0)),
            Form::Not(condition) => self.always_true(condition),
            Form::And(parts) | Form::Or(parts) => (0..parts.len()).find_map(|index| {
                self.bare_values(expr, &parts[index..]).or_else(|| self.always_true(&parts[index]))
            }),
            _ => None,
        }
    }

    /// `sets(5d6)` where one value is needed. As an answer, that value may be a tuple.
    pub(super) fn sets_total(&self, expr: &'a Expr, is_answer: bool) -> Option<SyntaxError> {
        match &expr.form {
            Form::Let(_, body) => self.sets_total(body, is_answer),
            Form::Given(parts) => self.sets_total(&parts[0], is_answer),
            Form::If(..) => super::results(expr).iter().find_map(|result| self.sets_total(result, is_answer)),
            Form::Chain(_, steps) if steps[0].0 == Operator::Add => {
                expr.parts().iter().find_map(|term| self.sets_total(term, false))
            }
            _ => {
                let sets = self.sets_of(expr).map(|_| self.quote(expr))?;
                let finding = Cause::SetsAsTotal
                    .at(expr.span)
                    .offering(format!("sorted({sets})"), " to list the hands");
                let finding =
                    finding.only_if(is_answer).offering(format!("highest({sets})"), " for the largest set");
                Some(finding.offering(format!("size({sets})"), " for the number of sets"))
            }
        }
    }

    fn sets_of(&self, expr: &'a Expr) -> Option<&'a Expr> {
        arguments_of(self.names.behind(expr), Function::Sets)?.first()
    }

    fn always_true(&self, condition: &'a Expr) -> Option<SyntaxError> {
        let roll = self.names.behind(condition);
        let text = plain_sides(roll).filter(|_| dice_count(roll) > Some(0)).map(|_| self.quote(condition))?;
        Some(Cause::AlwaysTrue(text).at(condition.span))
    }

    /// `x == 7 or 11`, where `parts` are those of `joined` from the comparison on.
    fn bare_values(&self, joined: &Expr, parts: &'a [Expr]) -> Option<SyntaxError> {
        let (subject, relation, target) = parts[0].comparison()?;
        let is_choice =
            matches!(relation, Relation::Equal | Relation::Unequal) && matches!(joined.form, Form::Or(_));
        let is_bare =
            |value: &&Expr| is_value(value) && (is_choice || !matches!(value.number(), Some(0 | 1)));
        let values = Vec::from_iter([target].into_iter().chain(parts[1..].iter().take_while(is_bare)));
        let span = Span::new(subject.span.start, values[1..].last()?.span.end);
        Some(self.spell_out_tests(Comparison { subject, relation, target: joined, span }, &values))
    }

    /// Offers a whole test for each of the `values` that the comparison's target joins by `and` or `or`.
    fn spell_out_tests(&self, comparison: Comparison, values: &[&Expr]) -> SyntaxError {
        let Comparison { subject, relation, target, span } = comparison;
        let word = if matches!(target.form, Form::Or(_)) { "or" } else { "and" };
        let is_name = matches!(subject.form, Form::Name(_)) && !self.names.is_random(subject);
        let name = if is_name { self.quote(subject) } else { self.names.unused().into() };
        let each = values.iter().map(|value| format!("{name} {} {}", sign_of(relation), self.quote(value)));
        let joint = if word == "or" && relation != Relation::Unequal { " or " } else { " and " };
        let tests = Vec::from_iter(each).join(joint);
        let named = self.bracketed(span, format!("let {name} = {} in {tests}", self.quote(subject)));
        Cause::BareValue(word).at(span).offering(if is_name { tests } else { named }, "")
    }

    /// `best(a, b) >= 10`.
    fn best(&self, expr: &'a Expr) -> Option<SyntaxError> {
        let (choice, relation, target) = expr.comparison()?;
        let best = self.names.behind(choice);
        let tested = |option: String| format!("{option} {} {}", sign_of(relation), self.quote(target));
        let Form::Decision(decision) = &best.form else { return None };
        let is_generated = decision.choices.iter().any(|choice| !choice.each.clauses.is_empty());
        let options = if is_generated {
            tested("…".into()) + " for …"
        } else {
            Vec::from_iter(decision.options().map(|option| tested(self.quote(option)))).join(", ")
        };
        // A game that is played for its mean may well be asked about a target too.
        let is_game = |part: &Expr| self.names.callee(part).is_some_and(|callee| callee.game.is_some());
        only_if(best.span == choice.span || ![choice, best].into_iter().flat_map(within).any(is_game))?;
        Some(Cause::AimsAtMean(decision.takes_lowest, crate::text::clip(&options, 200)).at(expr.span))
    }

    fn comparison(&self, comparison: Comparison<'a>) -> Option<SyntaxError> {
        let Comparison { subject, relation, target, span } = comparison;
        match (relation, &target.form) {
            (Relation::Equal | Relation::Unequal, Form::List(entries)) => self.members(comparison, entries),
            (Relation::Equal | Relation::Unequal, _) => self.equality(comparison).or_else(|| {
                only_if(!matches!(subject.form, Form::List(_)))?;
                self.sets_total(subject, false).or_else(|| self.unlike_shapes(span, subject, target))
            }),
            (_, Form::List(_) | Form::Tuple(..)) if self.sets_of(subject).is_some() => {
                let (sets, sign, sizes) = (self.quote(subject), sign_of(relation), self.descending(target));
                let ranked = format!("sorted({sets}) {sign} ({sizes},)");
                Some(Cause::SetsAsTotal.at(span).offering(ranked, " to rank hands"))
            }
            _ => self.sets_total(subject, false),
        }
    }

    fn equality(&self, comparison: Comparison<'a>) -> Option<SyntaxError> {
        let Comparison { subject, target, span, .. } = comparison;
        let (roll, written) = (self.names.behind(subject), self.names.behind(target));
        let is_pool = || {
            self.sets_of(subject).is_some() || (self.size(subject).is_some() && self.names.is_random(roll))
        };
        Some(match (&target.form, &written.form) {
            (Form::Or(values) | Form::And(values), _) if values.iter().all(is_value) => {
                self.spell_out_tests(comparison, &target.parts())
            }
            (Form::Group(values), _) if values.len() > 1 && values.iter().all(is_value) => {
                self.any_of(Cause::BracedValues.at(span), comparison, self.inside(target))
            }
            (_, Form::List(_))
                if is_pool() && !self.names.is_random(written) && !matches!(roll.form, Form::List(_)) =>
            {
                Cause::NamedList
                    .at(span)
                    .offering_at(target.span, self.quote(written), " to compare members")
                    .offering_at(target.span, self.quote(target) + " + 0", " to compare totals")
            }
            (Form::Tuple(parts, _), _) if arguments_of(roll, Function::Sorted).is_some() => {
                only_if(!parts.iter().rev().map(Expr::number).collect::<Option<Vec<_>>>()?.is_sorted())?;
                let descending = format!("({})", self.descending(target));
                Cause::SortedAscending.at(span).offering_at(target.span, descending, "")
            }
            (Form::Tuple(..), _) if is_pool() && self.shape(subject) == Some(Shape::Number) => {
                let (finding, members) =
                    (Cause::UnlikeKinds("a total", "a tuple").at(span), self.inside(target));
                let finding = self.any_of(finding, comparison, members.clone());
                finding.offering_at(target.span, format!("[{members}]"), " for those members")
            }
            _ => {
                let (low, high) = target.hyphenated().filter(|_| self.names.is_random(roll))?;
                self.any_of(Cause::HyphenRange.at(span), comparison, format!("{low}..{high}"))
            }
        })
    }

    /// The text between a list's brackets.
    fn inside(&self, list: &Expr) -> String {
        let spans = list.parts().into_iter().map(|part| part.span);
        self.source.quote(spans.reduce(|first, last| Span::new(first.start, last.end)).unwrap_or_default())
    }

    /// The parts of a list or a tuple, with the highest first.
    fn descending(&self, list: &Expr) -> String {
        let mut parts = list.parts();
        parts.sort_by_key(|part| std::cmp::Reverse(part.number()));
        Vec::from_iter(parts.iter().map(|part| self.quote(part))).join(", ")
    }

    /// Offers the reading "is one of these `values`".
    fn any_of(&self, finding: SyntaxError, comparison: Comparison, values: String) -> SyntaxError {
        let (is_case, yes) =
            (comparison.span == comparison.target.span, comparison.relation == Relation::Equal);
        let (subject, no) = (self.quote(comparison.subject), u8::from(!yes));
        let table = format!("match {subject} {{ {values} -> {}, else -> {no} }}", 1 - no);
        finding
            .offering(if is_case { values } else { table }, " for any one of these")
            .only_if(yes || !is_case)
    }

    /// A pool with too many members, too few or too small ones for a list.
    fn members(&self, comparison: Comparison<'a>, entries: &'a [Entry]) -> Option<SyntaxError> {
        let Comparison { subject, target, span, .. } = comparison;
        let members = listed_members(entries).filter(|members| !members.is_empty())?;
        if let Some(dice) = self.sets_of(subject) {
            let missing =
                members.iter().try_fold(self.size(dice)?, |left, member| left.checked_sub((*member)?))?;
            let padded = format!("[{}{}]", "1, ".repeat(missing.clamp(0, 20) as usize), self.inside(target));
            return (missing != 0)
                .then(|| Cause::ImpossibleSets.at(span).offering_at(target.span, padded, ""));
        }
        let roll = self.names.behind(subject);
        let is_too_high = plain_sides(roll).is_some_and(|top| members.iter().any(|face| *face > Some(top)));
        let is_other_size = self.size(subject).is_some_and(|size| size != members.len() as i128);
        let arguments =
            self.names.binding(subject).map(|binding| &self.names.bindings[binding].arguments[..]);
        let is_one_die = matches!(arguments, Some([only]) if dice_count(only.value) == Some(1));
        only_if(
            ((is_other_size || is_too_high) && self.names.is_random(roll))
                || (is_one_die && members.len() > 1),
        )?;
        Some(self.any_of(Cause::ImpossibleMembers.at(span), comparison, self.inside(target)))
    }

    fn count(&self, expr: &Expr, pool: &'a Expr, test: &'a Test) -> Option<SyntaxError> {
        let Test::Compare(relation, target) = test else { return backward_range(test) };
        let is_partial = match &expr.form {
            Form::Modified(dice) => dice.keep.is_some() || dice.failures.is_some(),
            Form::Count(_, tests) => tests.each().len() > 1,
            _ => false,
        };
        if matches!(relation, Relation::Equal | Relation::Unequal) {
            if let Some(finding) = self.unlike_shapes(expr.span, pool, target) {
                return Some(finding);
            } else if matches!(&target.form, Form::Group(values) if values.len() > 1) {
                let any = format!("count({}, {})", self.quote(pool), self.inside(target));
                let finding = Cause::BracedValues.at(target.span);
                let finding = finding.offering_at(expr.span, any, " to count any of these");
                return Some(finding.only_if(*relation == Relation::Equal && !is_partial));
            }
        }
        only_if(numbers(test)?.low > plain_sides(self.names.behind(pool))?)?;
        let total = format!("{} {} {}", self.total(pool.span), sign_of(*relation), self.quote(target));
        let finding = Cause::ImpossibleFace.at(expr.span);
        Some(finding.offering(self.bracketed(expr.span, total), " to compare the total").only_if(!is_partial))
    }

    fn cases(&self, subject: &'a Expr, arms: &'a [Arm]) -> Option<SyntaxError> {
        let mut taken: Vec<Interval> = Vec::new();
        arms.iter().flat_map(|arm| &arm.tests).find_map(|test| {
            let finding = match *test {
                Test::Compare(relation, ref target) => {
                    self.comparison(Comparison { subject, relation, target, span: target.span })
                }
                Test::Range(..) | Test::Any(_) => {
                    backward_range(test).or_else(|| self.sets_total(subject, false))
                }
            };
            finding.or_else(|| {
                let case = numbers(test).filter(|_| taken.len() < 1000)?;
                let first_free = taken.iter().try_fold(case.low, |next, other| {
                    if other.contains(next) {
                        (other.high < case.high).then(|| other.high + 1)
                    } else {
                        Some(next)
                    }
                });
                taken.insert(taken.partition_point(|other| other.low < case.low), case);
                first_free.is_none().then(|| Cause::CoveredCase.at(test.parts()[0].span))
            })
        })
    }
}

fn is_value(expr: &Expr) -> bool {
    matches!(expr.form, Form::Number(_) | Form::Symbol(_))
}

fn backward_range(test: &Test) -> Option<SyntaxError> {
    let Test::Range(first, last) = test else { return None };
    let Interval { low, high } = numbers(test).filter(|range| range.low > range.high)?;
    let span = Span::new(first.span.start, last.span.end);
    Some(Cause::BackwardRange.at(span).offering(format!("{high}..{low}"), ""))
}

/// Each member of a short list, with its number if that is written out.
fn listed_members(entries: &[Entry]) -> Option<Vec<Option<i128>>> {
    let mut members = Vec::new();
    for Entry { first, last, copies } in entries {
        let copies = copies.as_ref().map_or(Some(1), Expr::number)?;
        let values = match last {
            Some(last) => (first.number()?..=last.number()?).take(MOST_STEPS + 1).map(Some).collect(),
            None => vec![first.number()],
        };
        members.extend(values.repeat(usize::try_from(copies).ok()?.min(MOST_STEPS + 1)));
        only_if(members.len() <= MOST_STEPS)?;
    }
    Some(members)
}

/// The numbers that pass a test, if it is written out.
fn numbers(test: &Test) -> Option<Interval> {
    Some(match test {
        Test::Any(_) => return None,
        Test::Range(low, high) => Interval { low: low.number()?, high: high.number()? },
        Test::Compare(Relation::Equal, target) => Interval::point(target.number()?),
        Test::Compare(Relation::AtLeast, target) => Interval::at_least(target.number()?),
        Test::Compare(Relation::More, target) => Interval::at_least(target.number()? + 1),
        Test::Compare(Relation::AtMost, target) => Interval::new(-ENDLESS, target.number()?),
        Test::Compare(Relation::Less, target) => Interval::new(-ENDLESS, target.number()? - 1),
        Test::Compare(Relation::Unequal, _) => return None,
    })
}
