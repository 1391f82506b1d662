//! The numbers of a roll that are not written out, such as the count of `(1d4)d6`.

use super::pool::{Depth, Pool};
use super::span::{ENDLESS, Span};
use super::syntax::{Dice, Expr, Faces, Member, Roll, Score};
use anyhow::Result;

pub struct Rolled<'a> {
    roll: &'a Roll,
    /// Values and spans are given in this order.
    pub numbers: Vec<&'a Expr>,
}

impl<'a> Rolled<'a> {
    pub fn of(roll: &'a Roll) -> Self {
        let numbers =
            roll.numbers().into_iter().filter(|number| !matches!(number, Expr::Number(_))).collect();
        Self { roll, numbers }
    }

    /// The dice to throw when the numbers have these values.
    pub fn pool(&self, values: &[i128], depth: Depth) -> Result<Pool> {
        Pool::new(self.roll, |number| self.look_up(number, values, i128::from), depth)
    }

    /// Where the roll lies when some of its numbers are vague. Each ordinary die is worth at
    /// least 1, and little more can be said.
    pub fn vague_result(&self, spans: &[Span]) -> Span {
        let least = |number| self.look_up(number, spans, Span::point).low;
        let ordinary = |dice: &'a Dice| {
            matches!(dice.faces, Faces::Sides(_)) && dice.most.as_ref().is_none_or(|most| least(most) > 0)
        };
        let positive = self.roll.totals().next().is_none() && self.roll.dice().all(ordinary);
        match self.roll.score {
            Score::Sum if positive && self.roll.keep.is_none() => Span::new(
                self.roll.dice().fold(0, |sum, dice| least(&dice.count).max(0).saturating_add(sum)),
                ENDLESS,
            ),
            Score::Sum if !positive => Span::ANY,
            Score::Count { failure: Some(_), .. } => Span::ANY,
            _ => Span::new(0, ENDLESS),
        }
    }

    /// Whether the roll adds up the scores of like dice, and only their count is rolled.
    pub fn is_only_the_count(&self) -> bool {
        let adds_up = self.roll.keep.is_none() && !matches!(self.roll.score, Score::Pattern(_));
        adds_up
            && matches!((&self.roll.members[..], &self.numbers[..]), ([Member::Dice(dice)], [only]) if std::ptr::eq(*only, &dice.count))
    }

    /// Two numbers that read alike are still rolled apart, so they are told apart by address.
    fn look_up<T: Copy>(&self, number: &Expr, given: &[T], written: fn(i128) -> T) -> T {
        match number {
            Expr::Number(number) => written(*number),
            _ => {
                given[self
                    .numbers
                    .iter()
                    .position(|own| std::ptr::eq(*own, number))
                    .expect("every number is listed")]
            }
        }
    }
}
