//! One roll, where the wording suggests several.

use super::names::Origin;
use super::{Linter, addends, dice_count, only_if, within};
use crate::distribution::Operator;
use crate::lang::span::Span;
use crate::lang::syntax::{Comprehension, Dice, Entry, Expr, Faces, Form, Function};
use crate::lang::syntax_error::{Cause, SyntaxError};

const FRESH: &str = " for fresh rolls";
pub const ONCE: &str = " for one roll";

impl<'a> Linter<'a> {
    pub(super) fn rolled_once(&self, expr: &'a Expr) -> Option<SyntaxError> {
        match &expr.form {
            Form::Dice(dice) => self.shared_faces(expr, dice),
            Form::Builtin(Function::Repeat, arguments) => self.repeat(expr, &arguments[0], &arguments[1]),
            Form::Each(each) => self.comprehension(expr, each),
            Form::List(entries) => {
                let copies = entries.iter().find_map(|entry| self.copies(expr, entry, entries.len() == 1));
                copies.or_else(|| self.twice(expr, entries.iter().map(|entry| &entry.first).collect(), false))
            }
            Form::Builtin(Function::Highest | Function::Lowest, arguments) => {
                only_if(
                    matches!(&arguments[..], [Expr { form: Form::List(entries), .. }] if entries.len() == 2),
                )?;
                self.twice(expr, arguments[0].parts(), true)
            }
            Form::Chain(_, steps) if matches!(steps[0].0, Operator::Min | Operator::Max) => {
                self.twice(expr, expr.parts(), true)
            }
            _ => self.twice(expr, addends(expr)?, false),
        }
    }

    /// In AnyDice, `3dX` and `2d{d6}` roll a die several times.
    fn shared_faces(&self, expr: &'a Expr, dice: &'a Dice) -> Option<SyntaxError> {
        let is_one = dice.count.number() == Some(1);
        let (cause, roll, die) = match &dice.faces {
            Faces::Sides(sides) => {
                let is_def = |part: &Expr| self.names.callee(part).is_some_and(|callee| callee.is_random);
                let has_faces = |part: &Expr| matches!(&part.form, Form::Dice(dice) if !matches!(dice.faces, Faces::Sides(_)));
                only_if(within(sides).into_iter().any(|part| is_def(part) || (!is_one && has_faces(part))))?;
                let (cause, die) =
                    (if is_one { Cause::RolledSides } else { Cause::SharedSides }, self.unbracketed(sides));
                (cause(die.clone()), sides, die)
            }
            Faces::Listed(entries) if !is_one => {
                let roll = entries.iter().flat_map(Entry::parts).find(|part| self.names.is_random(part))?;
                let is_bare = matches!(entries[..], [Entry { last: None, .. }])
                    && dice.reroll.is_none()
                    && dice.explode.is_none();
                let die = if is_bare { roll.span } else { Span::new(dice.count.span.end, expr.span.end) };
                (Cause::SharedFaces, roll, self.source.quote(die))
            }
            _ => return None,
        };
        let has_modifiers = expr.span.end > roll.span.end && matches!(dice.faces, Faces::Sides(_));
        let fresh = format!("repeat({}, {die})", self.quote(&dice.count));
        let finding = cause.at(expr.span).offering(fresh, FRESH).only_if(!has_modifiers);
        Some(finding.offering(self.with_named_roll(expr, &[roll]), ONCE))
    }

    /// Offers to make `name` a `roll` parameter, or else to write `roll` in its place in `expr`.
    fn roll_again(
        &self,
        finding: SyntaxError,
        expr: &Expr,
        name: &Expr,
        roll: &Expr,
        purpose: &'static str,
    ) -> SyntaxError {
        if let Some((head, marked)) =
            self.names.binding(name).and_then(|binding| self.marked_as_roll(binding))
        {
            return finding.offering_at(head, marked, purpose);
        }
        let is_tight = matches!(
            roll.form,
            Form::Dice(_) | Form::Modified(_) | Form::Name(_) | Form::Call(..) | Form::Builtin(..)
        );
        let text = if is_tight { self.quote(roll) } else { format!("({})", self.quote(roll)) };
        finding.offering(self.rewrite(expr, [(name.span, text)]), purpose)
    }

    /// `expr` makes `count` of a `value` that rolls nothing itself, but has a name that has been rolled.
    fn repeated_name(
        &self,
        expr: &Expr,
        value: &'a Expr,
        count: String,
        is_sure: bool,
    ) -> Option<SyntaxError> {
        only_if(!self.names.is_random(value))?;
        let (name, roll) =
            within(value).into_iter().find_map(|part| Some((part, self.names.roll_for(part)?)))?;
        let finding = Cause::Copies(self.quote(name)).at(expr.span).sure(is_sure);
        let copies = format!("[{}:{count}]", self.quote(value));
        Some(self.roll_again(finding, expr, name, roll, FRESH).offering(copies, " for copies"))
    }

    fn repeat(&self, expr: &Expr, count: &'a Expr, value: &'a Expr) -> Option<SyntaxError> {
        if value.number().is_none() && !matches!(self.names.origin(value), Some(Origin::Outside)) {
            return self.repeated_name(expr, value, self.quote(count), true);
        }
        only_if(self.names.is_random(count) && !matches!(count.form, Form::Count(..)))?;
        let (count, value) = (self.quote(count), self.quote(value));
        let finding = Cause::RepeatSwapped.at(expr.span).offering(format!("repeat({value}, {count})"), FRESH);
        Some(finding.offering(format!("[{value}:{count}]"), " for a rolled number of copies"))
    }

    /// A comprehension that does not use its members only repeats its value.
    fn comprehension(&self, expr: &Expr, each: &'a Comprehension) -> Option<SyntaxError> {
        let [clause] = &each.clauses[..] else { return None };
        let mut parts = [&each.value].into_iter().chain(&clause.condition).flat_map(within);
        only_if(!parts.any(|part| matches!(self.names.origin(part), Some(Origin::Part))))?;
        let (pool, text) = (&clause.pool, self.quote(&clause.pool));
        let is_range = matches!(pool.form, Form::List(_)) && !text.starts_with('[');
        let count = if is_range { format!("size([{text}])") } else { format!("size({text})") };
        self.repeated_name(expr, &each.value, count, clause.condition.is_none()).or_else(|| {
            only_if(
                matches!(pool.form, Form::Name(_) | Form::Dice(_))
                    && dice_count(self.names.behind(pool))? == 1,
            )?;
            let finding = Cause::OneDieAsRange(text.clone()).at(expr.span);
            let finding = finding.offering_at(pool.span, format!("1..{text}"), " to count up to it");
            Some(finding.offering_at(pool.span, format!("[{text}]"), " for one member"))
        })
    }

    /// `[d6:3]`.
    fn copies(&self, list: &Expr, entry: &Entry, is_alone: bool) -> Option<SyntaxError> {
        let Entry { first: roll, last: None, copies: Some(copies) } = entry else { return None };
        only_if(
            self.names.is_random(roll)
                && !copies.is_condition()
                && copies.number().is_none_or(|count| count > 1),
        )?;
        let text = self.quote(roll);
        let finding = Cause::Copies(text.clone()).at(Span::new(roll.span.start, copies.span.end)).sure(true);
        let finding = match copies.number() {
            _ if is_alone => {
                finding.offering_at(list.span, format!("repeat({}, {text})", self.quote(copies)), FRESH)
            }
            Some(count @ ..=20) => finding.offering(vec![text; count as usize].join(", "), FRESH),
            _ => finding,
        };
        Some(finding.offering_at(list.span, self.with_named_roll(list, &[roll]), ONCE))
    }

    /// `max(x, x)` is surely a slip. `x + x` may be one, if the caller wrote dice for `x`.
    fn twice(&self, expr: &Expr, operands: Vec<&Expr>, is_sure: bool) -> Option<SyntaxError> {
        operands.windows(2).find_map(|pair| {
            only_if(self.names.binding(pair[0])? == self.names.binding(pair[1])?)?;
            only_if(is_sure || matches!(self.names.origin(pair[0])?, Origin::Parameter(_)))?;
            let finding = Cause::Copies(self.quote(pair[0])).at(expr.span).sure(is_sure);
            Some(self.roll_again(finding, expr, pair[1], self.names.roll_for(pair[0])?, " for two rolls"))
        })
    }
}
