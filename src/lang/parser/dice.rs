//! Dice and groups.

use super::state::Parser;
use crate::distribution::Operator;
use crate::lang::syntax::{Dice, Expr, Faces, Form};
use crate::lang::syntax_error::{Cause, Result};

impl Parser<'_> {
    /// Reads dice from their `d` on.
    pub(super) fn dice(&mut self, count: Expr) -> Result<Expr> {
        let start = count.span.start;
        self.eat("d");
        let from = self.at;
        // `dF` is the Fate die even where `f` is a name.
        let faces = if self.sees("f") && self.name_at(from).is_none_or(|end| end == from + 1) && self.eat("f")
        {
            Faces::Fate
        } else if let Some(sides) = self.number()? {
            Faces::Sides(sides)
        } else if self.eat("%") {
            self.percentile_faces(from)
        } else {
            self.expect("{")?;
            Faces::Listed(self.list("}", Self::entry)?.0)
        };
        let dice = Dice { count, faces, reroll: None, least: None, most: None, explode: None };
        self.modified(self.expr(start, Form::Dice(dice.into())))
    }

    pub(super) fn group(&mut self) -> Result<Expr> {
        let start = self.at;
        self.eat("{");
        let (mut items, has_comma) = self.list("}", Self::expression)?;
        if items.is_empty() {
            return self.fail(start, Cause::EmptyGroup);
        }
        if has_comma {
            return self.modified(self.expr(start, Form::Group(items)));
        }
        // In a group with no commas, each die is a member by itself.
        let mut inner = items.remove(0);
        let mut group = self.modified(self.expr(start, Form::Group(Vec::new())))?;
        if let Form::Modified(modified) = &mut group.form
            && modified.keep.is_none()
        {
            self.move_bonus_to_tests(&mut inner, [&mut modified.successes, &mut modified.failures]);
        }
        if let Form::Each(each) = &mut group.form {
            each.clauses[0].pool = inner;
            return Ok(group);
        }
        match &mut group.form {
            Form::Modified(_) if !may_be_dice(&inner) => return self.fail(start, Cause::GroupOfTotals),
            Form::Modified(modified) => modified.pool.form = inner.form,
            _ => return Ok(Expr { span: group.span, ..inner }),
        }
        Ok(group)
    }
}

fn may_be_dice(expr: &Expr) -> bool {
    match &expr.form {
        Form::Chain(first, steps) => {
            may_be_dice(first) && steps.iter().all(|step| step.0 == Operator::Add && may_be_dice(&step.1))
        }
        Form::Number(_) | Form::Negate(_) => false,
        _ => true,
    }
}
