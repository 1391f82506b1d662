//! The summed scores of exploding dice.
//!
//! However they explode, N dice end with N faces that stop. Before the last of those come m
//! faces that trigger, in C(N + m − 1, m) orders. Counting every m up to some bound is exact for
//! all the outcomes that more explosions cannot reach; the rest of the weight is left vague.

use super::check_sum;
use super::die::{self, Dice, Faces, weight};
use super::sums::known_sum;
use crate::number::{Factored, Fraction};
use crate::odds::combine::convolve;
use crate::odds::distribution::{Distribution, Moments, Weights, add_scaled, power_sums};
use crate::odds::span::{ENDLESS, Span};
use crate::odds::syntax::Score;
use anyhow::Result;
use num_bigint::BigInt;

/// How far explosions are followed.
#[derive(Clone, Copy, Debug)]
pub enum Depth {
    /// The capped game: each die explodes at most this many times.
    Capped(u64),
    /// The unlimited game, until the chance of going further is about 2^-bits.
    Unlimited { bits: u64 },
}

impl Depth {
    /// The depth for one die of `count`, whose explosions can pile up in many ways.
    pub fn for_pool_of(self, count: u64) -> Self {
        match self {
            Self::Unlimited { bits } => Self::Unlimited { bits: bits + 3 * count.min(16) },
            capped => capped,
        }
    }
}

/// How many explosions among `count` dice leave a chance of about 2^-`bits`. This only guesses
/// how far to go: the weight that is really left is counted exactly.
pub fn explosions_needed(count: u64, stops: u64, triggers: u64, bits: u64) -> u64 {
    const HOPELESS: u64 = 10_000_000;
    let (count, chance) = (count as f64, triggers as f64 / (stops + triggers) as f64);
    let (mut log_term, mut explosions) = (count * (1.0 - chance).log2(), 0);
    while triggers > 0 && explosions < HOPELESS {
        let ratio = chance * (count + explosions as f64) / (explosions + 1) as f64;
        log_term += ratio.log2();
        if ratio < 1.0 && log_term - (1.0 - ratio).log2() < -(bits as f64) {
            break;
        }
        explosions += 1;
    }
    explosions
}

/// The same for a sum. With many dice, the least total that one more explosion allows can lie
/// among the likely totals, so this goes on, within reason, until it is past them.
pub fn explosions_for_sum(count: u64, stops: &Faces, triggers: &Faces, bits: u64) -> u64 {
    const LISTED_BITS: u64 = 44;
    let needed = |bits| explosions_needed(count, weight(stops), weight(triggers), bits);
    let Some(&(least_trigger @ 1.., _)) = triggers.first() else { return needed(bits) };
    let (dice, range) = (count as f64, (stops[stops.len() - 1].0 - stops[0].0) as f64);
    let likely_from_stops = range * (dice / 2.0 + 4.0 * dice.sqrt()).min(dice);
    let past_them = needed(LISTED_BITS) + (likely_from_stops / least_trigger as f64).min(1e9) as u64;
    past_them.clamp(needed(bits), 3 * needed(bits))
}

/// The scores of the faces that stop, and of those that trigger.
pub fn scores(dice: &Dice, score: Score<i128>) -> [Faces; 2] {
    [&dice.stops, &dice.triggers].map(|faces| {
        die::merged(faces.iter().map(|&(face, weight)| (score.of(Span::point(face)).low, weight)).collect())
    })
}

pub fn sum(dice: &Dice, count: u64, score: Score<i128>, depth: Depth) -> Result<Distribution> {
    let [stops, mut triggers] = scores(dice, score);
    match depth {
        Depth::Capped(depth) => {
            let chain = capped_chain(&stops, &triggers, depth)?;
            Ok(Distribution::new(known_sum(&[(&chain.known, count)])?, chain.total.pow(count)))
        }
        Depth::Unlimited { bits } => {
            // A trigger that scores nothing is merely a reroll.
            triggers.retain(|&(score, _)| score != 0);
            unlimited(&stops, &triggers, count, bits)
        }
    }
}

/// One die that explodes at most `depth` times; its last throw stands, whatever it shows.
pub fn capped_chain(stops: &Faces, triggers: &Faces, depth: u64) -> Result<Distribution> {
    let (mut chain, triggers) =
        (die::distribution(&die::merged([&stops[..], triggers].concat())), die::distribution(triggers));
    let (stops, ways) = (die::distribution(stops), chain.total.clone());
    for _ in 0..depth {
        let mut longer = convolve(&chain.known, &triggers.known)?;
        add_scaled(&mut longer, &stops.known, 0, &chain.total.value());
        chain = Distribution::new(longer, chain.total.times(&ways));
    }
    Ok(chain)
}

fn unlimited(stops: &Faces, triggers: &Faces, count: u64, bits: u64) -> Result<Distribution> {
    let ways = weight(stops) + weight(triggers);
    let most = explosions_for_sum(count, stops, triggers, bits);
    let (stop, trigger) = (die::distribution(stops), die::distribution(triggers));
    check_sum(&trigger.known, most + 1)?;
    let ends = known_sum(&[(&stop.known, count)])?;
    if triggers.is_empty() {
        return Ok(Distribution::new(ends, stop.total.pow(count)));
    }
    // Σ C(N + m − 1, m) · ways^(most − m) · triggers^m
    let (mut extras, mut power) = (Weights::new(), vec![(0, BigInt::ONE)]);
    let mut factor = num_traits::pow(BigInt::from(ways), most as usize);
    for explosions in 0..=most {
        add_scaled(&mut extras, &power, 0, &factor);
        power = convolve(&power, &trigger.known)?;
        factor = factor * (count + explosions) / (u128::from(explosions + 1) * u128::from(ways));
    }
    let further = trigger.span().times(Span::new((most + 1).into(), ENDLESS));
    let rest = stop.span().times(Span::point(count.into())).plus(further);
    let sum = Distribution::new(convolve(&ends, &extras)?, Factored::new(ways).pow(count + most))
        .with_rest_in(rest);
    Ok(Distribution { moments: Some(moments(&stop.known, &trigger.known, weight(stops), count)), ..sum })
}

/// A die is its first face, plus a fresh die if that triggers. Taking means of that, and of its
/// square, gives two linear equations.
fn moments(stops: &Weights, triggers: &Weights, stop_weight: u64, count: u64) -> Moments {
    let ([stop, stop_square], [trigger, trigger_square]) = (power_sums(stops), power_sums(triggers));
    let mean = Fraction::new(stop + &trigger, stop_weight);
    let cross = Fraction::new(trigger * 2, stop_weight).times(&mean);
    let one = Moments { square: Fraction::new(stop_square + trigger_square, stop_weight).plus(&cross), mean };
    one.repeated(&Moments::certain(count))
}
