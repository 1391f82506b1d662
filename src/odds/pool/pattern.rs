//! Sets and straights, by a DP over faces in ascending order.
//!
//! A state is the pattern so far and how many dice of each kind have yet to show.

use super::keep::faces;
use super::{Kind, all_throws};
use crate::number::{binomials, powers};
use crate::odds::distribution::{Distribution, collect};
use crate::odds::span::Span;
use crate::odds::syntax::Pattern;
use num_bigint::BigInt;
use num_traits::Zero;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    best: usize,
    /// The straight that ends on the last face.
    run: usize,
}

/// Some dice showing a face: the dice left before and after, each numbered in mixed radix.
struct Showing {
    before: usize,
    after: usize,
    ways: BigInt,
}

pub(super) fn distribution(kinds: &[&Kind], pattern: Pattern) -> Distribution {
    let size: usize = kinds.iter().map(|kind| kind.count as usize + 1).product();
    let mut start = vec![BigInt::ZERO; size];
    start[size - 1] = BigInt::ONE;
    let mut states = BTreeMap::from([(Progress::default(), start)]);
    let faces: Vec<_> = faces(kinds).into_iter().filter(|(face, _)| face.is_bounded()).collect();
    let mut showings = Vec::new();
    for (index, (face, weights)) in faces.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| &faces[index]);
        if previous.is_none_or(|(_, same)| same != weights) {
            showings = showings_by_count(kinds, weights);
        }
        let adjoins = previous.is_some_and(|(previous, _)| previous.low + 1 == face.low);
        let mut next = BTreeMap::new();
        for (progress, ways) in &states {
            for (count, showings) in showings.iter().enumerate() {
                let run = if count == 0 { 0 } else { 1 + if adjoins { progress.run } else { 0 } };
                let after = match pattern {
                    Pattern::LargestSet => Progress { best: progress.best.max(count), run: 0 },
                    Pattern::LongestStraight => Progress { best: progress.best.max(run), run },
                };
                let mut possible =
                    showings.iter().filter(|showing| !ways[showing.before].is_zero()).peekable();
                if possible.peek().is_some() {
                    let target = next.entry(after).or_insert_with(|| vec![BigInt::ZERO; size]);
                    possible
                        .for_each(|showing| target[showing.after] += &ways[showing.before] * &showing.ways);
                }
            }
        }
        states = next;
    }
    let known =
        collect(states.into_iter().map(|(progress, mut ways)| (progress.best as i128, ways.swap_remove(0))));
    let dice = kinds.iter().map(|kind| i128::from(kind.count)).sum();
    Distribution::new(known, all_throws(kinds.iter().copied())).with_rest_in(Span::new(1, dice))
}

/// Every way for some of the dice left to show one face, listed by how many do.
fn showings_by_count(kinds: &[&Kind], weights: &[BigInt]) -> Vec<Vec<Showing>> {
    let mut by_count = vec![vec![Showing { before: 0, after: 0, ways: BigInt::ONE }]];
    for (kind, weight) in kinds.iter().zip(weights) {
        let count = kind.count as usize;
        let mut wider: Vec<Vec<_>> = std::iter::repeat_with(Vec::new).take(by_count.len() + count).collect();
        let here = powers(weight, if weight.is_zero() { 0 } else { count });
        for left in 0..=count {
            for (more, (choose, here)) in binomials(left as u64, left as u64).iter().zip(&here).enumerate() {
                for (so_far, showings) in by_count.iter().enumerate() {
                    wider[so_far + more].extend(showings.iter().map(|showing| Showing {
                        before: showing.before * (count + 1) + left,
                        after: showing.after * (count + 1) + left - more,
                        ways: &showing.ways * choose * here,
                    }));
                }
            }
        }
        by_count = wider;
    }
    by_count
}
