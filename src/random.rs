//! Seeded randomness that is the same on every platform and in every release.
//!
//! Users write seeds down, so the generator and the way it is drawn from are a promise.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

pub struct Random(Pcg64);

impl Random {
    pub fn new(seed: u64) -> Self {
        // The stream is the one that PCG's reference implementation uses by default.
        Self(Pcg64::new(seed.into(), 0xa02_bdbf_7bb3_c0a7_ac28_fa16_a64a_bf96))
    }

    /// A uniform number in `0..bound`, by Lemire's multiply-and-reject method.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let wide = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = wide as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (wide >> 64) as usize;
            }
        }
    }

    /// The Fisher–Yates shuffle, from the last place to the first.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
