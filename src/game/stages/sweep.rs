//! One turn of best play, for several positions side by side.

use super::exits::{ExitPlan, Plans};
use super::floats::{Float, Pair};
use super::turn::{Step, TurnGraph};
use crate::game::graph::Turn;
use multiversion::multiversion;

/// So many fill a few vector registers, and leave a turn's slots in the processor's cache.
pub const WIDTH: usize = 16;
type Slot<F> = [F; WIDTH];

/// What an option that is not open loses. Gains are below 2⁵³, so no mean comes near it.
const CLOSED: f64 = 1e200;

/// The means of `positions`, each given by its first exit's plan. `means` has those of the states that they
/// lead to. None if a decision has no option.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn sweep<F: Float>(turn: &TurnGraph, plans: &Plans, positions: &[u32], means: &[F]) -> Option<Vec<F>> {
    let mut slots = vec![[F::from(0.0); WIDTH]; turn.lanes + turn.steps.len()];
    let (mut found, mut lanes, mut by_class) = (Vec::with_capacity(positions.len()), Vec::new(), Vec::new());
    for batch in positions.chunks(WIDTH) {
        for (column, &first_exit) in batch.iter().enumerate() {
            let mut slots = slots.iter_mut();
            for (exit, plan) in turn.exits.iter().zip(&plans.exits[first_exit as usize..]) {
                lanes.resize(exit.count, F::from(0.0));
                take_options(plan, plans, means, &mut lanes, &mut by_class);
                lanes.iter().zip(&mut slots).for_each(|(&mean, slot)| slot[column] = mean);
            }
        }
        for (place, step) in (turn.lanes..).zip(&turn.steps) {
            let slot = take_step(step, &turn.links, &slots);
            if !slot.iter().fold(true, |are_open, mean| are_open & (mean.pair().high.abs() < CLOSED / 2.0)) {
                return None;
            }
            slots[place] = slot;
        }
        found.extend(&slots[turn.start as usize][..batch.len()]);
    }
    Some(found)
}

/// Sets each lane to its best option.
#[inline(always)]
fn take_options<F: Float>(
    plan: &ExitPlan,
    plans: &Plans,
    means: &[F],
    lanes: &mut [F],
    by_class: &mut Vec<F>,
) {
    let closed = F::from(if plan.takes_lowest { CLOSED } else { -CLOSED });
    lanes.fill(closed);
    for option in &plans.options[plan.options.start as usize..plan.options.end as usize] {
        let (shape, sign) =
            (&plans.shapes[option.shape as usize], if option.is_negated { -1.0 } else { 1.0 });
        by_class.clear();
        by_class.push(closed);
        for &to in &plans.targets[option.first_target as usize..][..shape.samples.len()] {
            by_class.push(means.get(to as usize).map_or(F::from(0.0), |mean| mean.signed(sign)));
        }
        let (gains, last) = (&plans.gains[option.gains as usize], by_class.len() - 1);
        for (best, (&gain, &class)) in lanes.iter_mut().zip(gains.iter().zip(&shape.classes)) {
            // With no check of the index that could fail, this loop runs in vector lanes.
            let worth = by_class[last.min(class as usize)].plus(gain.into());
            *best = if plan.takes_lowest { best.lower(worth) } else { best.higher(worth) };
        }
    }
}

#[inline(always)]
fn take_step<F: Float>(step: &Step, links: &[(u32, Pair)], slots: &[Slot<F>]) -> Slot<F> {
    match *step {
        Step::Gain(gain, None) => [gain.into(); WIDTH],
        Step::Gain(gain, Some((later, sign))) => {
            slots[later as usize].map(|mean| mean.signed(sign).plus(gain.into()))
        }
        Step::Links(turn, ref range) => match (turn, &links[range.clone()]) {
            (Turn::Chance, links) => fold(links, slots, 0.0, |sum, mean, share| sum.plus(mean.times(share))),
            (Turn::Highest, links) => fold(links, slots, -CLOSED, |best, mean, _| best.higher(mean)),
            (Turn::Lowest, links) => fold(links, slots, CLOSED, |best, mean, _| best.lower(mean)),
        },
    }
}

#[inline(always)]
fn fold<F: Float>(
    links: &[(u32, Pair)],
    slots: &[Slot<F>],
    start: f64,
    join: impl Fn(F, F, F) -> F,
) -> Slot<F> {
    let mut joined = [start.into(); WIDTH];
    for &(slot, share) in links {
        let slot = &slots[slot as usize];
        for column in 0..WIDTH {
            joined[column] = join(joined[column], slot[column], F::of(share));
        }
    }
    joined
}
