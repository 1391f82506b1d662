//! What the text alone shows of a value: its kind, and how many members it has.

use super::names::MOST_STEPS;
use super::{Linter, addends, dice_count};
use crate::lang::span::Span;
use crate::lang::syntax::Function::{Cancel, Common, Distinct, Draw, Highest, Lowest, Nth, Repeat, Sorted};
use crate::lang::syntax::{Entry, Expr, Faces, Form, Keep};
use crate::lang::syntax_error::{Cause, SyntaxError};

/// What a value is, or the members of a pool are.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Number,
    Symbol,
    /// With its number of parts, if the text shows it.
    Tuple(Option<i128>),
}

impl<'a> Linter<'a> {
    /// A test for equality between values that can never be equal.
    pub(super) fn unlike_shapes(
        &self,
        span: Span,
        subject: &'a Expr,
        target: &'a Expr,
    ) -> Option<SyntaxError> {
        let name = |shape| match shape {
            Shape::Number => "a number",
            Shape::Symbol => "a symbol",
            Shape::Tuple(_) => "a tuple",
        };
        let (left, right) = (self.shape(subject)?, self.shape(target)?);
        let unlike = Cause::UnlikeKinds(name(left), name(right)).at(span);
        Some(match (left, right, &target.form) {
            (Shape::Tuple(Some(a)), Shape::Tuple(Some(b)), _) if a != b => Cause::TupleSizes.at(span),
            _ if name(left) == name(right) => return None,
            (Shape::Tuple(_), Shape::Number, _) => Cause::TupleAsNumber.at(span),
            (.., Form::Symbol(text)) if text.parse::<i128>().is_ok() => {
                unlike.offering_at(target.span, text, "")
            }
            (.., Form::Number(number)) => unlike.offering_at(target.span, format!("\"{number}\""), ""),
            _ => unlike,
        })
    }

    /// How many members a pool has, if the text shows it.
    pub(super) fn size(&self, pool: &'a Expr) -> Option<i128> {
        let pool = self.names.behind(pool);
        let kept = |dice, count: Option<i128>| Some(dice_count(self.names.behind(dice))?.min(count?));
        match &pool.form {
            Form::Builtin(Draw | Repeat, arguments) => arguments[0].number(),
            Form::Builtin(Highest | Lowest, arguments) => {
                kept(&arguments[0], arguments.get(1).map_or(Some(1), Expr::number))
            }
            Form::Modified(modified) if modified.successes.is_none() => match modified.keep.as_ref()? {
                Keep::Highest(count) | Keep::Lowest(count) => kept(&modified.pool, count.number()),
                Keep::Drop { highest, lowest } => {
                    let dropped = highest.iter().chain(lowest).map(Expr::number).sum::<Option<i128>>()?;
                    Some((dice_count(&modified.pool)? - dropped).max(0))
                }
            },
            Form::Chain(..) => addends(pool)?
                .into_iter()
                .map(|term| dice_count(self.names.behind(term)))
                .try_fold(0i128, |size, more| size.checked_add(more?)),
            _ => dice_count(pool),
        }
    }

    pub(super) fn shape(&self, expr: &'a Expr) -> Option<Shape> {
        self.shape_within(expr, &mut { MOST_STEPS })
    }

    fn shape_within(&self, expr: &'a Expr, steps: &mut usize) -> Option<Shape> {
        *steps = steps.checked_sub(1)?;
        let expr = self.names.behind(expr);
        let firsts = |entries: &'a [Entry]| entries.iter().map(|entry| &entry.first).collect();
        let sources: Vec<_> = match &expr.form {
            Form::Symbol(_) => return Some(Shape::Symbol),
            Form::Tuple(parts, _) => return Some(Shape::Tuple(Some(parts.len() as i128))),
            Form::Builtin(Sorted, pool) => return Some(Shape::Tuple(self.size(&pool[0]))),
            Form::Dice(dice) => match &dice.faces {
                Faces::Listed(entries) => firsts(entries),
                _ => return Some(Shape::Number),
            },
            Form::List(entries) => firsts(entries),
            Form::Each(each) => vec![&each.value],
            Form::Modified(modified) if modified.successes.is_none() => vec![&modified.pool],
            Form::Builtin(Repeat | Draw, arguments) => vec![&arguments[1]],
            Form::Builtin(Highest | Lowest | Nth | Distinct | Cancel | Common, arguments) => {
                vec![&arguments[0]]
            }
            Form::Chain(..) if !expr.is_condition() => expr.parts(),
            Form::Decision(decision) => decision.options().collect(),
            Form::Number(_) | Form::Count(..) | Form::Modified(_) | Form::Builtin(..) => {
                return Some(Shape::Number);
            }
            _ => return expr.is_condition().then_some(Shape::Number),
        };
        let mut shapes = sources.into_iter().map(|source| self.shape_within(source, steps));
        let first = shapes.next()??;
        shapes.all(|shape| shape == Some(first)).then_some(first)
    }
}
