//! The order in which a chain of operators is worked through.

use super::operator::Operator;
use super::pool::{Depth, Pool};
use super::rolled::Rolled;
use super::syntax::{Expr, Link, Place};

/// What a chain starts from.
pub enum Start<'a> {
    Term(&'a Expr),
    /// All the plain dice of a sum, which are far cheaper to throw together.
    Dice(Pool),
}

/// An operator, its right operand, and where to point if it fails.
pub type Step<'a> = (Operator, &'a Expr, &'a Place);

pub fn plan<'a>(first: &'a Expr, links: &'a [Link], depth: Depth) -> (Start<'a>, Vec<Step<'a>>) {
    let steps = links.iter().map(|link| (link.operator, &link.operand, &link.place));
    let terms = [(Operator::Add, first, &links[0].place)].into_iter().chain(steps.clone());
    let written_out = |term: &'a Expr| match term {
        Expr::Roll(roll) if roll.is_plain() => {
            Some(Rolled::of(roll)).filter(|rolled| rolled.numbers.is_empty())
        }
        _ => None,
    };
    let is_sum = links.iter().all(|link| matches!(link.operator, Operator::Add | Operator::Subtract));
    if !is_sum || terms.clone().filter_map(|(_, term, _)| written_out(term)).count() < 2 {
        return (Start::Term(first), steps.collect());
    }
    let (mut sum, mut rest) = (Pool::empty(depth), Vec::new());
    for step @ (operator, term, _) in terms {
        let pool =
            written_out(term).filter(|_| sum.has_room()).and_then(|rolled| rolled.pool(&[], depth).ok());
        match pool.filter(Pool::is_simple) {
            Some(pool) => sum.absorb(pool, operator == Operator::Subtract),
            None => rest.push(step),
        }
    }
    (Start::Dice(sum), rest)
}
