//! Going through the cases of rolls, and mixing what each gives.

use super::evaluator::Evaluator;
use super::values::{Mixer, Values, Weighted};
use crate::lang::tree::Node;
use crate::number::Factored;
use crate::odds::error::{At, Result};
use num_bigint::BigInt;
use smallvec::SmallVec;

/// The least that a case can cost.
const CASE: f64 = 60.0;
/// The growth in a case's cost, as the cases done double, from which it is expected to continue, and
/// the most that is believed.
const STEEP: f64 = 4.0;
const STEEPEST: f64 = 64.0;
/// The least by which twice the depth then multiplies the work.
const DEEPER: f64 = 8.0;
/// Less work than this shows no trend.
const NOTICEABLE: f64 = 5e7;

impl Evaluator<'_> {
    /// Mixes `result` over every combination of cases of the independent `rolls`.
    #[inline]
    pub(super) fn cases<W: Weighted>(
        &mut self,
        node: &Node,
        rolls: &[W],
        mut result: impl FnMut(&mut Self, &[W::Case]) -> Result<Values>,
    ) -> Result<Values> {
        if rolls.iter().all(|roll| roll.is_certain()) {
            return result(self, &rolls.iter().map(|roll| roll.entry(0).0).collect::<SmallVec<[_; 4]>>());
        }
        let outer = self.rounds_to_come;
        let mixed = self.mix(node, rolls, &mut result);
        self.rounds_to_come = outer;
        mixed
    }

    #[expect(clippy::type_complexity, reason = "one copy of this loop serves every caller")]
    fn mix<W: Weighted>(
        &mut self,
        node: &Node,
        rolls: &[W],
        result: &mut dyn FnMut(&mut Self, &[W::Case]) -> Result<Values>,
    ) -> Result<Values> {
        let count: f64 = rolls.iter().map(|roll| roll.len() as f64).product();
        self.budget.foresee(CASE * count).at(node)?;
        let mut mixer =
            Mixer::new(rolls.iter().fold(Factored::default(), |total, roll| total.times(&roll.total())));
        let mut places: SmallVec<[usize; 4]> = SmallVec::from_elem(0, rolls.len());
        let (outer, mut mark) = (self.rounds_to_come, (self.budget.spent(), self.cache.work));
        let mut halfway = f64::INFINITY;
        for done in 1u64.. {
            let (mut case, mut weight) = (SmallVec::<[W::Case; 4]>::new(), BigInt::ONE);
            for (roll, &place) in rolls.iter().zip(&places) {
                let (value, ways) = roll.entry(place);
                case.push(value);
                weight *= ways;
            }
            self.rounds_to_come = (outer - 1.0) * count + count - (done - 1) as f64;
            let part = result(self, &case)?;
            mixer.add(&part, &weight, &mut self.budget).at(node)?;
            if done.is_power_of_two() || done.is_multiple_of(1 << 16) {
                // The latest cases tell what the others will cost. The loops round this one will
                // run it again, and pay again for whatever was not remembered.
                let last = std::mem::replace(&mut mark, (self.budget.spent(), self.cache.work));
                let latest = (done / 2).clamp(1, 1 << 16) as f64;
                let (each, remembered) = ((mark.0 - last.0) / latest, (mark.1 - last.1) / latest);
                // Cases that have become far dearer, as those with ever more dice do, will go on so.
                let growth = (each / std::mem::replace(&mut halfway, each)).max(1.0);
                let is_a_trend =
                    growth > STEEP && done >= 16 && 8.0 * done as f64 >= count && each * latest > NOTICEABLE;
                let dearer =
                    if is_a_trend { (count / done as f64).powf(growth.min(STEEPEST).log2()) } else { 1.0 };
                // Such a series that was cut off will most likely have to be followed deeper too.
                let deeper = if is_a_trend && self.findings.may_lack_outcomes() { DEEPER } else { 1.0 };
                let to_come = deeper * dearer * each * (count - done as f64)
                    + (each - remembered) * count * (outer - 1.0);
                self.budget.foresee(if done >= 8 { to_come / 2.0 } else { 0.0 }).at(node)?;
            }
            let Some(turning) = (0..places.len()).find(|&digit| places[digit] + 1 < rolls[digit].len())
            else {
                break;
            };
            places[..turning].fill(0);
            places[turning] += 1;
        }
        mixer.finish(&mut self.budget).at(node)
    }
}
