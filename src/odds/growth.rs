//! How much the unlisted tail of a roll can add to its mean and variance.
//!
//! Every roll X has ‖X‖ₚ ≤ 2^bits·p^degree for all p ≥ 1, which follows from its form alone.
//! By Hölder's inequality, an event of chance ε then adds at most ‖X‖₁₆^k·ε^(7/8) to the mean
//! of |X|^k, for k of 1 or 2. The bound is crude, and costs only a little more depth.

use super::operator::Operator;
use super::syntax::{Expr, Roll};

#[derive(Clone, Copy, Default)]
struct Growth {
    bits: u32,
    degree: u32,
}

/// An upper bound on log₂ ‖X‖₁₆.
pub fn norm_bits(expr: &Expr) -> u32 {
    let growth = growth(expr, &mut Vec::new());
    growth.bits.saturating_add(growth.degree.saturating_mul(4))
}

impl Growth {
    fn of(number: u128) -> Self {
        Self { bits: number.next_power_of_two().ilog2(), degree: 0 }
    }

    /// Minkowski's inequality, for any dependence.
    fn sum(terms: &[Self]) -> Self {
        let most = |part: fn(&Self) -> u32| terms.iter().map(part).max().unwrap_or(0);
        Self {
            bits: most(|term| term.bits).saturating_add(Self::of(terms.len() as u128).bits),
            degree: most(|term| term.degree),
        }
    }

    /// Cauchy–Schwarz: ‖XY‖ₚ ≤ ‖X‖₂ₚ·‖Y‖₂ₚ, for any dependence.
    fn times(self, other: Self) -> Self {
        let degree = self.degree.saturating_add(other.degree);
        Self { bits: self.bits.saturating_add(other.bits).saturating_add(degree), degree }
    }
}

fn growth(expr: &Expr, names: &mut Vec<Growth>) -> Growth {
    match expr {
        Expr::Number(number) => Growth::of(number.unsigned_abs()),
        Expr::Name { level, .. } => names[*level],
        Expr::Negate(inner) | Expr::Abs(inner) => growth(inner, names),
        Expr::If(parts) => Growth::sum(&[growth(&parts[1], names), growth(&parts[2], names)]),
        Expr::Roll(roll) => of_roll(roll, names),
        Expr::Let { value, body, .. } => {
            let value = growth(value, names);
            names.push(value);
            let body = growth(body, names);
            names.pop();
            body
        }
        Expr::Chain(first, links) => {
            let mut terms = vec![growth(first, names)];
            for link in links {
                match link.operator {
                    Operator::Multiply => {
                        terms = vec![Growth::sum(&terms).times(growth(&link.operand, names))]
                    }
                    Operator::Compare(_) => terms = vec![Growth::default()],
                    // An integer divisor never makes an integer larger.
                    Operator::Divide(_) => {}
                    _ => terms.push(growth(&link.operand, names)),
                }
            }
            Growth::sum(&terms)
        }
    }
}

/// Let s bound the count, the faces and their number. A die stops with a chance of at least
/// 1/s² a throw, even after a reroll, so its throws have a p-norm of at most p·s².
fn of_roll(roll: &Roll, names: &mut Vec<Growth>) -> Growth {
    let mut parts: Vec<_> = roll.numbers().into_iter().map(|number| growth(number, names)).collect();
    parts.push(Growth::of(3));
    let size = Growth::sum(&parts);
    let mut dice = size.times(size);
    if roll.dice().any(|dice| dice.explode.is_some()) {
        dice = dice.times(dice);
        dice.degree = dice.degree.saturating_add(1);
    }
    Growth::sum(&roll.totals().map(|total| growth(total, names)).chain([dice]).collect::<Vec<_>>())
}
