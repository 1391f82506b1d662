//! Sums of many dice, with a few operations for each outcome.
//!
//! The weights are the coefficients of F = Π Pᵢ^nᵢ, where Pᵢ is a die's polynomial. Its
//! logarithmic derivative gives x·F′ = Σ nᵢ·Gᵢ with Gᵢ·Pᵢ = x·Pᵢ′·F. Read coefficient by
//! coefficient, that yields each weight from the few before it; every division is exact. A die
//! with runs of equal weights is written as a sparse polynomial over 1 − x.

use super::{Kind, all_throws};
use crate::odds::combine::convolve;
use crate::odds::distribution::{Distribution, Moments, Weights, collect};
use crate::odds::operator::within_limit;
use crate::odds::span::Span;
use anyhow::Result;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

pub fn total(kinds: &[Kind]) -> Result<Distribution> {
    let known = known_sum(&kinds.iter().map(|kind| (&kind.die.known, kind.count)).collect::<Vec<_>>())?;
    let mut sum = Distribution::new(known, all_throws(kinds));
    // The rest has one vague die at least, and any faces on the others.
    let times = |kind: &Kind, count: u64| kind.die.span().times(Span::point(count.into()));
    let rest = kinds.iter().enumerate().flat_map(|(index, kind)| {
        let others = move || {
            kinds
                .iter()
                .enumerate()
                .map(move |(other, kind)| times(kind, kind.count - u64::from(other == index)))
        };
        kind.die.vague.iter().map(move |(span, _)| others().fold(*span, Span::plus))
    });
    if let Some(rest) = rest.reduce(Span::hull) {
        sum = sum.with_rest_in(rest);
        let each =
            kinds.iter().map(|kind| Some(kind.die.exact_moments()?.repeated(&Moments::certain(kind.count))));
        sum.moments = each.reduce(|a, b| Some(Moments::plus(&a?, &b?))).flatten();
    }
    Ok(sum)
}

/// The weights of the sum of so many of each die.
pub fn known_sum(dice: &[(&Weights, u64)]) -> Result<Weights> {
    let dice: Vec<_> = dice.iter().copied().filter(|&(_, count)| count > 0).collect();
    match dice[..] {
        [(only, 1)] => return Ok(only.clone()),
        _ if dice.iter().any(|(die, _)| die.is_empty()) => return Ok(Weights::new()),
        _ => {}
    }
    let (mut least, mut most, mut step) = (0, 0, 0);
    for &(die, count) in &dice {
        least = within_limit(die[0].0.saturating_mul(count.into()).saturating_add(least))?;
        most = within_limit(die[die.len() - 1].0.saturating_mul(count.into()).saturating_add(most))?;
        step = die.iter().fold(step, |step, (face, _)| (face - die[0].0).gcd(&step));
    }
    let step = step.max(1);
    let length = (most - least) / step + 1;
    if is_sparse(length as f64, dice.iter().map(|(die, count)| (die.len() as f64, *count as f64))) {
        let mut each = dice.iter().flat_map(|&(die, count)| std::iter::repeat_n(die, count as usize));
        return each.try_fold(vec![(0, BigInt::ONE)], |sum, die| convolve(&sum, die));
    }
    let mut weights = product_of_powers(&dice, step, length as usize);
    weights.iter_mut().for_each(|(outcome, _)| *outcome = least + *outcome * step);
    weights.retain(|(_, weight)| !weight.is_zero());
    Ok(weights)
}

/// How many ways there are to choose `count` faces with repeats, for each kind in turn.
pub fn selections(kinds: impl Iterator<Item = (f64, f64)>) -> f64 {
    let own = |(faces, count): (f64, f64)| {
        let (few, many) = (count.min(faces - 1.0), count.max(faces - 1.0));
        (1..=few.min(200.0) as u32).map(|k| (many + f64::from(k)) / f64::from(k)).product::<f64>()
    };
    kinds.map(own).product()
}

/// Whether most of `length` outcomes cannot occur, so that adding die by die is cheaper.
pub fn is_sparse(length: f64, kinds: impl Iterator<Item = (f64, f64)>) -> bool {
    length > 50.0 * selections(kinds)
}

/// One polynomial of the product, and the latest coefficients of its G.
struct Factor {
    constant: BigInt,
    terms: Vec<(usize, BigInt)>,
    exponent: i64,
    recent: Vec<BigInt>,
}

impl Factor {
    fn new(mut polynomial: Weights, exponent: i64) -> Self {
        let recent = vec![BigInt::ZERO; polynomial[polynomial.len() - 1].0 as usize + 1];
        let constant = polynomial.remove(0).1;
        Self {
            constant,
            terms: polynomial.into_iter().map(|(power, p)| (power as usize, p)).collect(),
            exponent,
            recent,
        }
    }

    /// Adds this factor's share of k·F[k] to `sum`, given F up to k − 1.
    fn advance(&mut self, so_far: &Weights, sum: &mut BigInt, scratch: &mut BigInt) {
        let (k, period) = (so_far.len(), self.recent.len());
        let mut own = std::mem::take(&mut self.recent[k % period]);
        own.set_zero();
        for (power, coefficient) in self.terms.iter().take_while(|(power, _)| *power <= k) {
            scratch.clone_from(&so_far[k - power].1);
            *scratch *= *power;
            *scratch -= &self.recent[(k - power) % period];
            if !coefficient.magnitude().is_one() {
                *scratch *= coefficient;
            } else if coefficient.is_negative() {
                *scratch = -std::mem::take(scratch);
            }
            if own.is_zero() { std::mem::swap(&mut own, scratch) } else { own += &*scratch }
        }
        if !self.constant.is_one() {
            own /= &self.constant;
        }
        scratch.clone_from(&own);
        *scratch *= self.exponent;
        *sum += &*scratch;
        self.recent[k % period] = own;
    }
}

fn product_of_powers(dice: &[(&Weights, u64)], step: i128, length: usize) -> Weights {
    let mut alike: Vec<(Weights, u64)> = Vec::new();
    for &(die, count) in dice {
        let polynomial: Weights =
            die.iter().map(|(face, weight)| ((face - die[0].0) / step, weight.clone())).collect();
        match alike.iter_mut().find(|(other, _)| *other == polynomial) {
            Some((_, so_many)) => *so_many += count,
            None => alike.push((polynomial, count)),
        }
    }
    let (mut factors, mut first, mut divisions, mut symmetric) = (Vec::new(), BigInt::ONE, 0, true);
    for (polynomial, count) in alike {
        first *= num_traits::pow(polynomial[0].1.clone(), count as usize);
        let degree = polynomial[polynomial.len() - 1].0;
        symmetric &=
            polynomial.iter().zip(polynomial.iter().rev()).all(|(a, b)| a.0 + b.0 == degree && a.1 == b.1);
        let mut changes =
            collect(polynomial.iter().flat_map(|(power, p)| [(*power, p.clone()), (power + 1, -p)]));
        changes.retain(|(_, change)| !change.is_zero());
        let by_changes = changes.len() < polynomial.len();
        divisions += if by_changes { count as i64 } else { 0 };
        factors.push(Factor::new(if by_changes { changes } else { polynomial }, count as i64));
    }
    if divisions > 0 {
        factors.push(Factor::new(vec![(0, BigInt::ONE), (1, -BigInt::ONE)], -divisions));
    }
    let mut weights = Weights::with_capacity(length);
    weights.push((0, first));
    let (mut sum, mut scratch) = (BigInt::ZERO, BigInt::ZERO);
    for k in 1..length {
        if symmetric && 2 * k >= length {
            weights.push((k as i128, weights[length - 1 - k].1.clone()));
            continue;
        }
        sum.set_zero();
        factors.iter_mut().for_each(|factor| factor.advance(&weights, &mut sum, &mut scratch));
        weights.push((k as i128, &sum / k));
    }
    weights
}
