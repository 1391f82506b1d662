//! An operator on two independent rolls.

use super::distribution::{Distribution, Weights, add_scaled, collect, sum};
use super::operator::{Operator, within_limit};
use crate::error::refuse;
use anyhow::Result;
use num_bigint::BigInt;
use std::cmp::Ordering;
use std::collections::BTreeMap;

pub fn combine(a: &Distribution, operator: Operator, b: &Distribution) -> Result<Distribution> {
    let known = match operator {
        Operator::Subtract => return combine(a, Operator::Add, &b.negated()),
        Operator::Add => convolve(&a.known, &b.known)?,
        Operator::Compare(_) | Operator::Min | Operator::Max => by_order(&a.known, operator, &b.known),
        Operator::Multiply | Operator::Divide(_) => by_pairs(&a.known, operator, &b.known)?,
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
            return by_pairs(a, Operator::Add, b);
        }
        add_scaled(&mut sums, long, *outcome, weight);
    }
    Ok(sums)
}

fn by_pairs(a: &Weights, operator: Operator, b: &Weights) -> Result<Weights> {
    let mut results: BTreeMap<i128, BigInt> = BTreeMap::new();
    for (x, weight) in a {
        for (y, its) in b {
            *results.entry(operator.apply(*x, *y)?).or_default() += weight * its;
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
