//! Keeping some dice of any mixed pool, by a DP over faces (as in Liu's Icepool).
//!
//! Faces are taken from one end. A state is how many dice of each kind have shown so far, and
//! holds the weights of the kept dice's score. Once the last kept die has shown, the others need
//! only show later faces, which is a plain power. So states never count more than the window.

use super::{Kind, all_throws, check_sum, uniform};
use crate::number::{binomials, powers};
use crate::odds::distribution::{Distribution, Weights, add_scaled};
use crate::odds::span::{ENDLESS, Span};
use crate::odds::syntax::{Keep, Score};
use anyhow::Result;
use num_bigint::BigInt;
use num_traits::Zero;
use std::collections::BTreeMap;

/// The dice that count: in order from one end, those from `start` and before `end`.
#[derive(Clone, Copy)]
pub struct Window {
    pub from_top: bool,
    pub start: u64,
    pub end: u64,
}

impl Window {
    pub fn new(keep: Option<Keep<i128>>, dice: u64) -> Self {
        let up_to = |count: i128, most: u64| count.min(most.into()) as u64;
        let (above, below) = match keep {
            None => (0, 0),
            Some(Keep::Highest(count)) => (0, dice - up_to(count, dice)),
            Some(Keep::Lowest(count)) => (dice - up_to(count, dice), 0),
            Some(Keep::Drop { highest, lowest }) => {
                (up_to(highest, dice), up_to(lowest, dice - up_to(highest, dice)))
            }
        };
        Self { from_top: above <= below, start: above.min(below), end: dice - above.max(below) }
    }

    pub fn length(self) -> u64 {
        self.end - self.start
    }

    /// How many of the first `dice` count.
    fn kept(self, dice: u64) -> i128 {
        (dice.clamp(self.start, self.end) - self.start).into()
    }
}

/// One face, and the weight that each kind of die gives it.
pub(super) type Face = (Span, Vec<BigInt>);

/// Every face in ascending order. Vague weight with a lower end but no upper one becomes a top
/// face, along with the faces that it overlaps. Other vague weight has no place, and is left out.
pub(super) fn faces(kinds: &[&Kind]) -> Vec<Face> {
    let vague = kinds.iter().flat_map(|kind| &kind.die.vague).map(|(span, _)| *span);
    let top = vague.filter(|span| span.open_ends() == (false, true)).reduce(Span::hull);
    let mut faces = BTreeMap::new();
    for (index, kind) in kinds.iter().enumerate() {
        for (span, weight) in kind.die.entries() {
            let span = top.filter(|top| top.low <= span.low).unwrap_or(span);
            if span.as_point().is_some() || Some(span) == top {
                faces.entry(span.low).or_insert_with(|| (span, vec![BigInt::ZERO; kinds.len()])).1[index] +=
                    weight;
            }
        }
    }
    faces.into_values().collect()
}

pub(super) fn distribution(kinds: &[&Kind], window: Window, score: Score<i128>) -> Result<Distribution> {
    if window.length() == 0 {
        return Ok(Distribution::within(Span::point(0)));
    }
    kinds.iter().try_for_each(|kind| check_sum(&kind.die.known, window.length()))?;
    if let ([kind], Score::Sum, 0) = (kinds, score, window.start)
        && let Some(weights) = uniform::keep(kind, window)
    {
        return Ok(Distribution::new(weights, all_throws(kinds.iter().copied())));
    }
    let mut faces = faces(kinds);
    let any =
        kinds.iter().map(|kind| score.of(kind.die.span())).reduce(Span::hull).expect("some die is kept");
    let all_placed =
        kinds.iter().flat_map(|kind| &kind.die.vague).all(|(span, _)| span.open_ends() == (false, true));
    // If weight is lost only by keeping the top face, nothing need be known beyond where that
    // lands. Giving up those sums as well saves most of the work.
    let (lost, ceiling) = match faces.last() {
        Some((top, _)) if all_placed && !top.is_bounded() && matches!(score, Score::Sum) => {
            let lost = top.plus(any.times(Span::point(window.kept(window.end) - 1)));
            (lost, lost.low)
        }
        _ => (any.times(Span::point(window.length().into())), ENDLESS),
    };
    if window.from_top {
        faces.reverse();
    }
    let mut later: Vec<BigInt> =
        (0..kinds.len()).map(|index| faces.iter().map(|face| &face.1[index]).sum()).collect();
    let mut states = BTreeMap::from([(vec![0; kinds.len()], vec![(0, BigInt::ONE)])]);
    let mut finished = Weights::new();
    for (face, weights) in &faces {
        later.iter_mut().zip(weights).for_each(|(later, weight)| *later -= weight);
        let tables: Vec<_> = (0..kinds.len())
            .map(|index| Powers::new(kinds[index].count, &weights[index], &later[index], window.end))
            .collect();
        let points = score.of(*face).as_point();
        // Moves go to greater states, so taking those first lets each be updated in place.
        for shown in states.keys().rev().cloned().collect::<Vec<_>>() {
            let sums = states.remove(&shown).unwrap_or_default();
            let before: u64 = shown.iter().sum();
            let add = |target: &mut Weights, after: u64, ways: &BigInt| {
                let more = window.kept(after) - window.kept(before);
                if let Some(shift) = points.map(|points| points * more).or((more == 0).then_some(0)) {
                    let least_to_come = any.low.saturating_mul(window.kept(window.end) - window.kept(after));
                    let below = ceiling.saturating_sub(shift).saturating_sub(least_to_come);
                    add_scaled(target, &sums[..sums.partition_point(|sum| sum.0 < below)], shift, ways);
                }
            };
            let mut finishing: BigInt = tables
                .iter()
                .zip(&shown)
                .map(|(table, &shown)| &table.here_or_later[shown as usize])
                .product();
            let mut stays = false;
            for (next, ways) in moves(&tables, &shown, window.end - before - 1) {
                finishing -= tables
                    .iter()
                    .zip(&next)
                    .fold(ways.clone(), |ways, (table, &shown)| ways * &table.later[shown as usize]);
                if next == shown {
                    stays = true;
                } else {
                    let after = next.iter().sum();
                    add(states.entry(next).or_default(), after, &ways);
                }
            }
            if !finishing.is_zero() {
                add(&mut finished, window.end, &finishing);
            }
            if stays {
                states.insert(shown, sums);
            }
        }
    }
    Ok(Distribution::new(finished, all_throws(kinds.iter().copied())).with_rest_in(lost))
}

/// For one kind of die at one face.
struct Powers {
    count: u64,
    /// The ways for 0, 1, 2… given dice to show this face.
    here: Vec<BigInt>,
    /// With 0, 1, 2… dice shown, the ways for all the others to show later faces.
    later: Vec<BigInt>,
    here_or_later: Vec<BigInt>,
}

impl Powers {
    fn new(count: u64, weight: &BigInt, later: &BigInt, end: u64) -> Self {
        let most = count.min(end - 1);
        let for_the_others = |base: &BigInt| {
            let least = num_traits::pow(base.clone(), (count - most) as usize);
            let mut row: Vec<_> = std::iter::successors(Some(least), |power| Some(power * base))
                .take(most as usize + 1)
                .collect();
            row.reverse();
            row
        };
        let here = powers(weight, if weight.is_zero() { 0 } else { most as usize });
        Self { count, here, later: for_the_others(later), here_or_later: for_the_others(&(weight + later)) }
    }
}

/// The states that at most `room` more dice on this face lead to, with their ways.
fn moves(tables: &[Powers], shown: &[u64], room: u64) -> Vec<(Vec<u64>, BigInt)> {
    let mut moves = vec![(shown.to_vec(), BigInt::ONE, room)];
    for (index, table) in tables.iter().enumerate() {
        let most = (table.count - shown[index]).min(room).min(table.here.len() as u64 - 1);
        let choose = binomials(table.count - shown[index], most);
        for (state, ways, room) in std::mem::take(&mut moves) {
            // Dice with no later face to show must all have shown by now.
            for more in
                (0..=most.min(room)).filter(|more| !table.later[(shown[index] + more) as usize].is_zero())
            {
                let mut state = state.clone();
                state[index] += more;
                moves.push((state, &ways * &choose[more as usize] * &table.here[more as usize], room - more));
            }
        }
    }
    moves.into_iter().map(|(state, ways, _)| (state, ways)).collect()
}
