//! What a library user needs of this engine.

use super::{Listing, MOST_DEPTH, Question, Verdict};
use crate::number::{Precision, Value};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use num_rational::BigRational;

/// The exact distribution of an expression in dice notation.
///
/// ```
/// use dicecalc::Odds;
///
/// let ability = Odds::of("4d6kh3")?;
/// assert_eq!(ability.mean().unwrap().to_string(), "15869/1296");
/// let (outcome, chance) = ability.outcomes().last().unwrap();
/// assert_eq!((*outcome, chance.to_string().as_str()), (18, "7/432"));
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct Odds {
    outcomes: Vec<(i128, BigRational)>,
    mean: Option<BigRational>,
}

impl Odds {
    /// With no limit on explosions. Fails if the outcomes' fractions cannot be proved.
    pub fn of(expression: &str) -> Result<Self> {
        Self::new(expression, None)
    }

    /// In the game where each die explodes at most `depth` times.
    pub fn to_depth(expression: &str, depth: u32) -> Result<Self> {
        ensure!(u64::from(depth) <= MOST_DEPTH, "the depth is past the limit of {MOST_DEPTH}");
        Self::new(expression, Some(depth.into()))
    }

    /// Each possible outcome in ascending order, with its chance in lowest terms. An unbounded
    /// roll is listed until less than 10⁻¹² remains.
    pub fn outcomes(&self) -> &[(i128, BigRational)] {
        &self.outcomes
    }

    /// The mean, if it is known exactly.
    pub fn mean(&self) -> Option<&BigRational> {
        self.mean.as_ref()
    }

    fn new(expression: &str, cap: Option<u64>) -> Result<Self> {
        let ratio = |value: &Value| Some(value.fraction()?.clone().into_ratio());
        Question::new(expression, cap, Precision::Double)?.answer(&Progress::default(), |listing| {
            let lines = Listing::lines(&listing);
            let outcomes = lines.map(|line| Some((line.outcome, ratio(&listing.reduced(line.probability))?)));
            outcomes.collect::<Option<_>>().map_or(Verdict::Inexact, |outcomes| {
                Verdict::Complete(Self {
                    outcomes,
                    mean: listing.moments().and_then(|[mean, _]| ratio(&mean)),
                })
            })
        })
    }
}
