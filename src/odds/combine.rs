//! An operator on two independent rolls.

use super::cost::{Price, Shape};
use super::distribution::{Distribution, Weights, add_scaled, collect, sum};
use super::operator::{Operator, within_limit};
use super::span::{ENDLESS, Span};
use crate::error::refuse;
use anyhow::Result;
use num_bigint::BigInt;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The pairs that a product of two unbounded rolls can leave vague: those that are very rare,
/// and land where vague weight does anyway. A prime outcome needs one factor followed all the
/// way, and without this the pairs would grow as the square of that depth.
#[derive(Clone, Copy)]
struct Negligible {
    from: i128,
    /// The length of a weight that is rare enough.
    bits: u64,
}

impl Negligible {
    fn of(a: &Distribution, operator: Operator, b: &Distribution) -> Option<Self> {
        let ([(x, x_weight)], [(y, y_weight)]) = (&a.vague[..], &b.vague[..]) else { return None };
        let (a_least, b_least) = (a.span().low, b.span().low);
        let rarity = (a.total.bits() - x_weight.bits() as f64).min(b.total.bits() - y_weight.bits() as f64);
        (operator == Operator::Multiply && a_least > 0 && b_least > 0).then(|| Self {
            from: x.low.saturating_mul(b_least).min(y.low.saturating_mul(a_least)),
            bits: (a.total.bits() + b.total.bits() - 180.0 - rarity / 8.0) as u64,
        })
    }

    fn covers(self, x: &(i128, BigInt), y: &(i128, BigInt)) -> bool {
        x.1.bits() + y.1.bits() < self.bits && x.0.saturating_mul(y.0) >= self.from
    }
}

/// What [`combine`] will cost.
pub fn price(a: &Distribution, operator: Operator, b: &Distribution) -> Price {
    let mut price = Shape::of(a).combined(operator, Shape::of(b));
    let pairs = (a.known.len() * b.known.len()) as f64;
    if let Some(skip) = Negligible::of(a, operator, b).filter(|_| pairs < 1e9) {
        let kept =
            a.known.iter().map(|x| b.known.iter().filter(|y| !skip.covers(x, y)).count()).sum::<usize>()
                as f64;
        price = Price {
            shape: Shape::new(price.shape.span, kept, price.shape.bits),
            work: price.work * kept / pairs + 8.0 * pairs,
        };
    }
    price
}

pub fn combine(a: &Distribution, operator: Operator, b: &Distribution) -> Result<Distribution> {
    let skip = Negligible::of(a, operator, b);
    let known = match operator {
        Operator::Subtract => return combine(a, Operator::Add, &b.negated()),
        Operator::Add => convolve(&a.known, &b.known)?,
        Operator::Compare(_) | Operator::Min | Operator::Max => by_order(&a.known, operator, &b.known),
        Operator::Multiply | Operator::Divide(_) => by_pairs(&a.known, operator, &b.known, skip)?,
    };
    if matches!(operator, Operator::Divide(_)) && b.entries().any(|(span, _)| span.contains(0)) {
        refuse!("this may divide by zero after enough explosions; guard the divisor, as in max(1, …)");
    }
    let mut result = Distribution::new(known, a.total.times(&b.total));
    for (span, weight) in &a.vague {
        b.entries().for_each(|(other, its)| result.add(operator.span(*span, other), weight * its));
    }
    for (span, weight) in &b.vague {
        a.entries()
            .take(a.known.len())
            .for_each(|(other, its)| result.add(operator.span(other, *span), weight * its));
    }
    if let Some(skip) = skip {
        result = result.with_rest_in(Span::new(skip.from, ENDLESS));
    }
    if !result.vague.is_empty() && matches!(operator, Operator::Add | Operator::Multiply) {
        let moments = a.exact_moments().zip(b.exact_moments());
        result.moments =
            moments.map(|(a, b)| if operator == Operator::Add { a.plus(&b) } else { a.times(&b) });
    }
    Ok(result)
}

pub fn convolve(a: &Weights, b: &Weights) -> Result<Weights> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let mut sums = Weights::new();
    for (outcome, weight) in short {
        within_limit(outcome + long[0].0)?;
        within_limit(outcome + long[long.len() - 1].0)?;
        // Merging into a far longer list, as with d100*100 + d100, would cost more than the terms.
        if sums.len() > 16 * long.len() + 1000 {
            return by_pairs(a, Operator::Add, b, None);
        }
        add_scaled(&mut sums, long, *outcome, weight);
    }
    Ok(sums)
}

fn by_pairs(a: &Weights, operator: Operator, b: &Weights, skip: Option<Negligible>) -> Result<Weights> {
    let mut results: BTreeMap<i128, BigInt> = BTreeMap::new();
    for x in a {
        for y in b.iter().filter(|y| !skip.is_some_and(|skip| skip.covers(x, y))) {
            *results.entry(operator.apply(x.0, y.0)?).or_default() += &x.1 * &y.1;
        }
    }
    Ok(results.into_iter().collect())
}

/// For operators that ask only which side is larger: one pass, with running sums.
fn by_order(a: &Weights, operator: Operator, b: &Weights) -> Weights {
    let mut results = Weights::new();
    let mut truths = [BigInt::ZERO, BigInt::ZERO];
    // A pair is counted at its larger outcome, or for a minimum at its smaller one.
    let mut entries: Vec<_> =
        a.iter().map(|entry| (entry, 0)).chain(b.iter().map(|entry| (entry, 1))).collect();
    entries.sort_by_key(|(entry, _)| if operator == Operator::Min { -entry.0 } else { entry.0 });
    let mut passed = [BigInt::ZERO, BigInt::ZERO];
    for run in entries.chunk_by(|x, y| x.0.0 == y.0.0) {
        let here = [0, 1].map(|side| {
            run.iter().filter(|entry| entry.1 == side).map(|(entry, _)| &entry.1).sum::<BigInt>()
        });
        let pairs = [
            (Ordering::Greater, &here[0] * &passed[1]),
            (Ordering::Equal, &here[0] * &here[1]),
            (Ordering::Less, &passed[0] * &here[1]),
        ];
        match operator {
            Operator::Compare(relation) => {
                pairs
                    .into_iter()
                    .for_each(|(order, ways)| truths[usize::from(relation.allows(order))] += ways);
            }
            _ => results.push((run[0].0.0, sum(&pairs))),
        }
        passed.iter_mut().zip(here).for_each(|(passed, here)| *passed += here);
    }
    collect(results.into_iter().chain((0..).zip(truths)))
}
