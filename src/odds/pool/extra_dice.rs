//! Pools that explosions add dice to, split into cases with a fixed number of dice.
//!
//! Given how many dice stopped and how many triggered, each is an independent throw among the
//! faces of its sort. So each case is an ordinary mixed pool.

use super::die::{self, Dice, weight};
use super::explode::{Depth, capped_chain, explosions_needed, scores};
use super::sums::known_sum;
use super::{Kind, Pool};
use crate::number::Factored;
use crate::odds::distribution::{Distribution, Mixture};
use crate::odds::span::{ENDLESS, Span};
use crate::odds::syntax::{Keep, Pattern, Score};
use anyhow::Result;
use num_bigint::BigInt;
use num_traits::Zero;

/// A fraction whose denominator is kept factored.
#[derive(Clone)]
struct Chance {
    weight: BigInt,
    out_of: Factored,
}

enum Case {
    Dice(Vec<Kind>),
    /// More than so many explosions.
    Beyond(u64),
}

/// The mixture of every way that `chains` can explode beside the `fixed` dice.
pub fn distribution(pool: &Pool, chains: &[&Dice], fixed: &[Kind]) -> Result<Distribution> {
    let mut mixture = Mixture::new();
    let cases = chains.iter().map(|dice| cases(pool, dice)).collect::<Result<Vec<_>>>()?;
    let mut open = vec![(Chance::certain(), fixed.to_vec(), 0)];
    while let Some((chance, kinds, done)) = open.pop() {
        let Some(next) = cases.get(done) else {
            mixture.add(&pool.read(&kinds)?, &chance.weight, &chance.out_of);
            continue;
        };
        for (own, case) in next {
            let chance = chance.times(own);
            match case {
                Case::Dice(more) => open.push((chance, [&kinds[..], more].concat(), done + 1)),
                Case::Beyond(explosions) => {
                    let span = beyond(pool, chains, done, *explosions, fixed);
                    mixture.add(&Distribution::within(span), &chance.weight, &chance.out_of);
                }
            }
        }
    }
    Ok(mixture.finish())
}

fn cases(pool: &Pool, dice: &Dice) -> Result<Vec<(Chance, Case)>> {
    let kind = |faces: &[(i128, u64)], count| Kind { die: die::distribution(faces), count };
    let both = |stops, triggers| Case::Dice(vec![kind(&dice.stops, stops), kind(&dice.triggers, triggers)]);
    let (count, stops, triggers) = (dice.count, weight(&dice.stops), weight(&dice.triggers));
    Ok(match (pool.depth, pool.keep) {
        (Depth::Capped(depth), _) => {
            // A score of 1 for a stop and count + 1 for a trigger tallies both in one sum.
            let base = i128::from(count) + 1;
            let chain = capped_chain(&vec![(1, stops)], &vec![(base, triggers)], depth)?;
            let case = |(tally, weight): (i128, BigInt)| {
                (
                    Chance { weight, out_of: chain.total.pow(count) },
                    both((tally % base) as u64, (tally / base) as u64),
                )
            };
            known_sum(&[(&chain.known, count)])?.into_iter().map(case).collect()
        }
        (_, Some(keep @ (Keep::Highest(kept) | Keep::Lowest(kept)))) => {
            let mut faces = dice.triggers.clone();
            if matches!(keep, Keep::Highest(_)) {
                faces.reverse();
            }
            let cases = best_triggers(&faces, count, stops, kept as u64).into_iter();
            let case = |(chance, shown): (Chance, Vec<(i128, u64)>)| {
                let shown = shown.into_iter().map(|(face, so_many)| kind(&[(face, 1)], so_many));
                (chance, Case::Dice(shown.chain([kind(&dice.stops, count)]).collect()))
            };
            cases.map(case).collect()
        }
        (Depth::Unlimited { bits }, _) => {
            let enough = explosions_that_matter(pool, dice);
            let last = enough.unwrap_or_else(|| explosions_needed(count, stops, triggers, bits) + 1);
            let case = |shown| {
                if shown == last && enough.is_none() { Case::Beyond(last - 1) } else { both(count, shown) }
            };
            (0..)
                .zip(negative_binomial(count, stops, triggers, last))
                .map(|(shown, chance)| (chance, case(shown)))
                .collect()
        }
    })
}

/// If more than some number of explosions cannot change the result, that number.
pub(super) fn explosions_that_matter(pool: &Pool, dice: &Dice) -> Option<u64> {
    let [(face, _)] = dice.triggers[..] else { return None };
    match (pool.score, pool.keep) {
        (Score::Pattern(Pattern::LongestStraight), _) => Some(1),
        (score, Some(Keep::Drop { highest, lowest })) if score.of(Span::point(face)) == Span::point(0) => {
            u64::try_from(highest + lowest).ok()
        }
        _ => None,
    }
}

/// How often each trigger face shows, best face first, until `kept` dice are found; no later
/// one can be kept, so finitely many cases cover the unlimited game exactly.
///
/// For one face, the faces after it are mere rerolls, and every die found so far is a stop.
fn best_triggers(
    faces: &[(i128, u64)],
    count: u64,
    mut stops: u64,
    kept: u64,
) -> Vec<(Chance, Vec<(i128, u64)>)> {
    let (mut open, mut full) = (vec![(Chance::certain(), Vec::new())], Vec::new());
    for &(face, own) in faces {
        for (chance, shown) in std::mem::take(&mut open) {
            let found = weight(&shown);
            for (more, next) in (0..).zip(negative_binomial(count + found, stops, own, kept - found)) {
                let shown = shown.iter().copied().chain((more > 0).then_some((face, more))).collect();
                if found + more == kept { &mut full } else { &mut open }.push((chance.times(&next), shown));
            }
        }
        stops += own;
    }
    [open, full].concat()
}

/// The chances of 0, 1, 2… triggers before the `count`th stop; the last is of `last` or more.
fn negative_binomial(count: u64, stops: u64, triggers: u64, last: u64) -> Vec<Chance> {
    let ways = stops + triggers;
    let out_of = Factored::new(ways).pow(count + last);
    let mut left = out_of.value();
    let mut weight = num_traits::pow(BigInt::from(stops), count as usize)
        * num_traits::pow(BigInt::from(ways), last as usize);
    let mut weights = Vec::new();
    for shown in 0..last {
        left -= &weight;
        let next = &weight * triggers * (count + shown) / (u128::from(shown + 1) * u128::from(ways));
        weights.push(std::mem::replace(&mut weight, next));
    }
    debug_assert!(!left.is_zero());
    weights.into_iter().chain([left]).map(|weight| Chance { weight, out_of: out_of.clone() }).collect()
}

/// Where the result lies if the chain numbered `which` explodes more than `explosions` times.
fn beyond(pool: &Pool, chains: &[&Dice], which: usize, explosions: u64, fixed: &[Kind]) -> Span {
    let stops = chains.iter().map(|dice| (die::distribution(&dice.stops).span(), i128::from(dice.count)));
    let triggers = chains.iter().map(|dice| (die::distribution(&dice.triggers).span(), ENDLESS));
    let sorts = fixed.iter().map(|kind| (kind.die.span(), kind.count.into())).chain(stops).chain(triggers);
    let dropped = match (pool.score, pool.keep) {
        (Score::Pattern(Pattern::LargestSet), _) => {
            return Span::new((explosions / chains[which].triggers.len() as u64 + 1).into(), ENDLESS);
        }
        (Score::Pattern(Pattern::LongestStraight), _) => {
            let faces = |span: Span| span.high.saturating_sub(span.low).saturating_add(1);
            let different =
                sorts.clone().fold(0, |sum, (span, most)| faces(span).min(most).saturating_add(sum));
            return Span::new(
                1,
                sorts.map(|(span, _)| span).reduce(Span::hull).map_or(1, faces).min(different),
            );
        }
        (_, Some(Keep::Drop { highest, lowest })) => highest + lowest,
        _ => 0,
    };
    // Some of the triggers are surely kept, and of each sort of die any number may be.
    let [_, scores] = scores(chains[which], pool.score);
    let surely =
        die::distribution(&scores).span().times(Span::point((i128::from(explosions) + 1 - dropped).max(0)));
    sorts.fold(surely, |sum, (faces, most)| sum.plus(pool.score.of(faces).times(Span::new(0, most))))
}

impl Chance {
    fn certain() -> Self {
        Self { weight: BigInt::ONE, out_of: Factored::default() }
    }

    fn times(&self, other: &Self) -> Self {
        Self { weight: &self.weight * &other.weight, out_of: self.out_of.times(&other.out_of) }
    }
}
