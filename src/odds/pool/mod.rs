//! A roll whose numbers are all known: dice thrown together, and how they are read.

mod die;
mod explode;
mod extra_dice;
mod keep;
mod pattern;
mod price;
mod sums;
mod uniform;

use super::combine::combine;
use super::distribution::Distribution;
use super::operator::{Operator, within_limit};
use super::span::Span;
use super::syntax::{Explosion, Expr, Keep, Roll, Score};
use crate::error::refuse;
use crate::number::Factored;
use anyhow::Result;
use die::Dice;
pub use die::MOST_DICE;
pub use explode::Depth;

pub struct Pool {
    dice: Vec<Dice>,
    keep: Option<Keep<i128>>,
    score: Score<i128>,
    depth: Depth,
}

/// So many dice alike, none of which adds a die.
#[derive(Clone)]
struct Kind {
    die: Distribution,
    count: u64,
}

impl Pool {
    pub fn new(roll: &Roll, mut value_of: impl FnMut(&Expr) -> i128, depth: Depth) -> Result<Self> {
        let dice = roll.dice().map(|dice| Dice::new(dice, &mut value_of)).collect::<Result<_>>()?;
        let keep = roll.keep.as_ref().map(|keep| keep.map(&mut value_of));
        if let Some(
            Keep::Highest(..0)
            | Keep::Lowest(..0)
            | Keep::Drop { highest: ..0, .. }
            | Keep::Drop { lowest: ..0, .. },
        ) = keep
        {
            refuse!("the number of dice to keep or drop can be negative; guard it, as in (max(0, …))");
        }
        Ok(Self { dice, keep, score: roll.score.map(&mut value_of), depth })
    }

    pub fn empty(depth: Depth) -> Self {
        Self { dice: Vec::new(), keep: None, score: Score::Sum, depth }
    }

    /// Whether more dice may be absorbed; faces take memory before anything is priced.
    pub fn has_room(&self) -> bool {
        self.dice.iter().map(|dice| dice.stops.len()).sum::<usize>() < 2_000_000
    }

    /// Whether this is a sum of dice that never explode, which [`Self::absorb`] can take in.
    pub fn is_simple(&self) -> bool {
        self.keep.is_none()
            && matches!(self.score, Score::Sum)
            && self.dice.iter().all(|dice| dice.explosion.is_none())
    }

    /// Adds or subtracts another simple pool. One recurrence for both is far cheaper than
    /// convolving their distributions.
    pub fn absorb(&mut self, other: Self, subtract: bool) {
        self.dice.extend(other.dice.into_iter().map(|dice| if subtract { dice.negated() } else { dice }));
    }

    /// `totals` are the distributions of the roll's members that are not dice.
    pub fn distribution(&self, totals: Vec<Distribution>) -> Result<Distribution> {
        let mut kinds: Vec<Kind> = Vec::new();
        for die in totals {
            match kinds.iter_mut().find(|kind| (&kind.die.known, &kind.die.vague) == (&die.known, &die.vague))
            {
                Some(alike) => alike.count += 1,
                None => kinds.push(Kind { die, count: 1 }),
            }
        }
        let mut chains = Vec::new();
        for dice in self.dice.iter().filter(|dice| dice.count > 0) {
            match (dice.explosion, self.score) {
                (None, _) => kinds.push(Kind { die: dice.die(), count: dice.count }),
                (Some(Explosion::NewDie), _) => chains.push(dice),
                (Some(Explosion::Compound), Score::Sum) if self.keep.is_none() => chains.push(dice),
                (Some(Explosion::Compound), _) => {
                    let depth = self.depth.for_pool_of(dice.count);
                    kinds.push(Kind { die: explode::sum(dice, 1, Score::Sum, depth)?, count: dice.count });
                }
            }
        }
        if self.keep.is_none() && !matches!(self.score, Score::Pattern(_)) {
            // Each die scores by itself, so the scores simply add up.
            let scored = |kind: &Kind| match self.score {
                Score::Sum => kind.clone(),
                score => Kind { die: kind.die.map(|face| score.of(face)), count: kind.count },
            };
            let fixed = sums::total(&kinds.iter().map(scored).collect::<Vec<_>>())?;
            return chains.iter().try_fold(fixed, |sum, dice| {
                combine(&sum, Operator::Add, &explode::sum(dice, dice.count, self.score, self.depth)?)
            });
        }
        if chains.is_empty() {
            return self.read(&kinds);
        }
        extra_dice::distribution(self, &chains, &kinds)
    }

    /// Keeps and scores a fixed number of dice.
    fn read(&self, kinds: &[Kind]) -> Result<Distribution> {
        let kinds: Vec<_> = kinds.iter().filter(|kind| kind.count > 0).collect();
        match self.score {
            Score::Pattern(pattern) => Ok(pattern::distribution(&kinds, pattern)),
            score => keep::distribution(
                &kinds,
                keep::Window::new(self.keep, kinds.iter().map(|kind| kind.count).sum()),
                score,
            ),
        }
    }
}

impl Score<i128> {
    /// What one die scores if its face is in `face`.
    fn of(self, face: Span) -> Span {
        let Self::Count { success, failure } = self else { return face };
        let lost =
            failure.map_or(Span::point(0), |test| test.relation.between(face, Span::point(test.target)));
        success.relation.between(face, Span::point(success.target)).plus(lost.negated())
    }
}

fn all_throws<'a>(kinds: impl IntoIterator<Item = &'a Kind>) -> Factored {
    kinds.into_iter().fold(Factored::default(), |total, kind| total.times(&kind.die.total.pow(kind.count)))
}

/// Refuses if `count` of these outcomes could add up past the limit.
fn check_sum(weights: &[(i128, num_bigint::BigInt)], count: u64) -> Result<()> {
    let mut ends = weights.first().into_iter().chain(weights.last());
    ends.try_for_each(|(face, _)| within_limit(face.saturating_mul(count.into())).map(drop))
}
