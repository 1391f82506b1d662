//! Dice and groups.

use super::scanner::Parser;
use crate::odds::operator::Operator;
use crate::odds::syntax::{Dice, Expr, Faces, Member, Roll, Score};
use anyhow::Result;

impl Parser<'_> {
    /// From the `d` on; the count began at `start`.
    pub(super) fn dice(&mut self, count: Expr, start: usize) -> Result<Expr> {
        self.eat("d");
        let faces = if let Some(sides) = self.number()? {
            Faces::Sides(sides)
        } else if self.eat("%") {
            Faces::Sides(Expr::Number(100))
        } else if self.eat("f") {
            Faces::Fate
        } else {
            self.expect("{")?;
            Faces::Listed(self.list("}")?)
        };
        let mut dice = Dice { count, faces, reroll: None, least: None, most: None, explode: None };
        let (keep, score) = self.modifiers(Some(&mut dice), start)?;
        Ok(Expr::Roll(
            Roll { members: vec![Member::Dice(dice.into())], keep, score, place: start..self.at }.into(),
        ))
    }

    pub(super) fn group(&mut self) -> Result<Expr> {
        let start = self.at;
        self.eat("{");
        let mut items = self.list("}")?;
        let (keep, score) = self.modifiers(None, start)?;
        let members = match items.len() {
            1 if keep.is_none() && matches!(score, Score::Sum) => return Ok(items.remove(0)),
            1 => match single_dice(items.remove(0)) {
                Some(members) => members,
                None => {
                    return self.fail(
                        start,
                        "a group with no commas chooses among single dice, so it holds only dice joined by +; \
                         to choose among totals, write {2d6+1, d12}kh1",
                    );
                }
            },
            _ => items.into_iter().map(Member::Total).collect(),
        };
        Ok(Expr::Roll(Roll { members, keep, score, place: start..self.at }.into()))
    }
}

/// The dice of an expression that only adds dice up.
pub fn single_dice(expr: Expr) -> Option<Vec<Member>> {
    match expr {
        Expr::Roll(roll) if roll.is_plain() => Some(roll.members),
        Expr::Chain(first, links) if links.iter().all(|link| link.operator == Operator::Add) => {
            let terms = [*first].into_iter().chain(links.into_iter().map(|link| link.operand));
            Some(terms.map(single_dice).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
        }
        _ => None,
    }
}
