//! Iterative refinement with exact residuals.
//!
//! Throughout, A·Y + residual = b·2^scale holds exactly in integers. A round guesses A⁻¹ of the
//! residual, scales the guess up, rounds it and adds it to Y. A poor guess leaves a large
//! residual, never a wrong one. Y itself is not kept, only each measure of it.

use super::chain::Measure;
use super::guess::Guess;
use super::lanes::{LANES, Lanes};
use super::system::System;
use anyhow::{Result, bail};
use multiversion::multiversion;
use num_bigint::BigInt;

/// Rounds in a row that may gain nothing before the doubles are given up on.
const PATIENCE: u32 = 6;

pub struct Refinement {
    residual: Vec<Lanes<i64>>,
    /// No entry of the residual is larger in size.
    pub doubt: u64,
    pub scale: u64,
    /// For each round, its shift and what it added to each measure.
    rounds: Vec<(u32, Vec<i128>)>,
    best_accuracy: i64,
    idle_rounds: u32,
}

/// What the rounds of every refinement share.
pub struct Workshop {
    system: System,
    guess: Guess,
    /// The measures, in points per unit of y.
    measures: Vec<Vec<(usize, i128)>>,
    /// A step's ways·y is at most 2^this, which keeps every sum of a round within an i64.
    step_bits: u32,
    estimate: Vec<Lanes<f64>>,
    step: Vec<Lanes<i64>>,
}

impl Workshop {
    pub fn new(system: System, guess: Guess, measures: &[Measure]) -> Self {
        let per_y =
            |&(node, points): &(usize, u64)| (node, i128::from(points) * i128::from(system.ways[node]));
        // An equation has at most one term per node and its own; a node's sum, one per layer.
        let terms = (system.nodes + 1).max(system.blocks * LANES);
        let length = system.nodes * system.blocks;
        Self {
            measures: measures.iter().map(|measure| measure.iter().map(per_y).collect()).collect(),
            step_bits: (60 - terms.ilog2()).min(50),
            estimate: vec![[0.0; LANES]; length],
            step: vec![[0; LANES]; length],
            system,
            guess,
        }
    }

    /// Starts on the right side b that is 1 at the flat place `only`, or everywhere.
    pub fn start(&self, only: Option<usize>) -> Refinement {
        let mut residual = vec![[i64::from(only.is_none()); LANES]; self.step.len()];
        if let Some(place) = only {
            residual.as_flattened_mut()[place] = 1;
        }
        Refinement { residual, doubt: 1, scale: 0, rounds: Vec::new(), best_accuracy: -1, idle_rounds: 0 }
    }

    /// One round, which need not gain more than `wanted` bits.
    pub fn refine(&mut self, state: &mut Refinement, wanted: u64) -> Result<()> {
        to_doubles(&state.residual, &mut self.estimate);
        self.guess.solve(&mut self.estimate, wanted);
        let size = peak(&self.estimate, &self.system.ways).log2().ceil();
        let room = 62u32.saturating_sub(u64::BITS - state.doubt.leading_zeros());
        let shift = ((f64::from(self.step_bits) - size) as u32).min(room);
        let sums = to_integers(&self.estimate, shift, &self.system.ways, self.step_bits, &mut self.step);
        if room > 0 {
            self.system.subtract(&mut state.residual, shift, &self.step);
        }
        state.doubt = largest(&state.residual);
        state.scale += u64::from(shift);
        let points = |measure: &Vec<(usize, i128)>| {
            measure.iter().map(|&(node, points)| points * i128::from(sums[node])).sum()
        };
        state.rounds.push((shift, self.measures.iter().map(points).collect()));

        state.idle_rounds = if state.accuracy() > state.best_accuracy { 0 } else { state.idle_rounds + 1 };
        state.best_accuracy = state.best_accuracy.max(state.accuracy());
        if room == 0 || state.idle_rounds > PATIENCE {
            bail!(
                "some states of this game are so nearly cut off from the rest that no digit could be proved; \
                 try dice with more sides, or --deck random"
            );
        }
        Ok(())
    }
}

impl Refinement {
    /// The residual is below 2^-accuracy, measured against b.
    pub fn accuracy(&self) -> i64 {
        match self.doubt {
            0 => i64::MAX,
            doubt => self.scale as i64 - i64::from(doubt.ilog2() + 1),
        }
    }

    /// Each measure of Y.
    pub fn totals(&self) -> Vec<BigInt> {
        let count = self.rounds.first().map_or(0, |(_, added)| added.len());
        (0..count).map(|measure| total(&self.rounds, measure).0).collect()
    }
}

/// One measure over some rounds, and their total shift. Halving avoids quadratic time.
fn total(rounds: &[(u32, Vec<i128>)], measure: usize) -> (BigInt, u64) {
    if let [(shift, added)] = rounds {
        return (added[measure].into(), u64::from(*shift));
    }
    let (early, late) = rounds.split_at(rounds.len() / 2);
    let ((high, before), (low, after)) = (total(early, measure), total(late, measure));
    ((high << after) + low, before + after)
}

/// Adding this to a double below 2^51 leaves the nearest integer in its low bits. Unlike `as`,
/// that has a vector form on every processor.
const ROUNDER: f64 = (3u64 << 51) as f64;

#[multiversion(targets("x86_64+avx2"))]
fn to_doubles(integers: &[Lanes<i64>], doubles: &mut [Lanes<f64>]) {
    let convert = |part: i64| f64::from_bits(ROUNDER.to_bits().wrapping_add_signed(part)) - ROUNDER;
    for (&integer, double) in integers.as_flattened().iter().zip(doubles.as_flattened_mut()) {
        *double = convert(integer >> 32) * 4_294_967_296.0 + convert(integer & 0xffff_ffff);
    }
}

/// The largest size of ways·y.
#[multiversion(targets("x86_64+avx2"))]
fn peak(estimate: &[Lanes<f64>], ways: &[u32]) -> f64 {
    let mut peaks = [0.0; LANES];
    for block in estimate.chunks(ways.len()) {
        for (lanes, &ways) in block.iter().zip(ways) {
            for lane in 0..LANES {
                let size = lanes[lane].abs() * f64::from(ways);
                peaks[lane] = if size > peaks[lane] { size } else { peaks[lane] };
            }
        }
    }
    peaks.into_iter().fold(0.0, f64::max)
}

/// Rounds `estimate`·2^`shift` into `step`, and returns each node's sum over the layers.
/// Clamping keeps ways·y within 2^`step_bits` whatever the doubles hold, NaN included.
#[multiversion(targets("x86_64+avx2"))]
fn to_integers(
    estimate: &[Lanes<f64>],
    shift: u32,
    ways: &[u32],
    step_bits: u32,
    step: &mut [Lanes<i64>],
) -> Vec<i64> {
    let factor = (1u64 << shift) as f64;
    let mut sums = Vec::with_capacity(ways.len());
    for (node, &own_ways) in ways.iter().enumerate() {
        let cap = ((1u64 << step_bits) / u64::from(own_ways)) as f64;
        let mut sum = [0i64; LANES];
        for index in (node..step.len()).step_by(ways.len()) {
            let (estimate, step) = (&estimate[index], &mut step[index]);
            for lane in 0..LANES {
                let scaled = estimate[lane] * factor;
                let below = if scaled < cap { scaled } else { cap };
                let clamped = if below > -cap { below } else { -cap };
                step[lane] = (clamped + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64;
                sum[lane] += step[lane];
            }
        }
        sums.push(sum.iter().sum());
    }
    sums
}

#[multiversion(targets("x86_64+avx2"))]
fn largest(residual: &[Lanes<i64>]) -> u64 {
    // The bitwise or of the sizes is at least their maximum, and less than twice it.
    residual.as_flattened().iter().fold(0, |bits, entry| bits | entry.unsigned_abs())
}
