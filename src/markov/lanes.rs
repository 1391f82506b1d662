//! Vectors over all states, laid out so that one instruction works on several layers.
//!
//! A vector is a run of blocks, each with one [`Lanes`] per node, for sixteen layers. A block
//! fits the fastest cache, and a sum of `Lanes` stays in registers.

pub const LANES: usize = 16;

pub type Lanes<T> = [T; LANES];

/// Where a state is in a vector read as one flat slice.
pub fn place(nodes: usize, node: usize, layer: usize) -> usize {
    (layer / LANES * nodes + node) * LANES + layer % LANES
}

#[inline(always)]
pub fn add_scaled(sum: &mut Lanes<f64>, factor: f64, term: &Lanes<f64>) {
    for lane in 0..LANES {
        sum[lane] += factor * term[lane];
    }
}

#[inline(always)]
pub fn dot(a: &[Lanes<f64>], b: &[Lanes<f64>]) -> f64 {
    let mut sum = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sum[lane] += a[lane] * b[lane];
        }
    }
    sum.iter().sum()
}

#[inline(always)]
pub fn add_scaled_all(sum: &mut [Lanes<f64>], factor: f64, terms: &[Lanes<f64>]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| add_scaled(sum, factor, term));
}

/// Zeros, enough for `length` numbers.
pub fn zeros(length: usize) -> Vec<Lanes<f64>> {
    vec![[0.0; LANES]; length.div_ceil(LANES)]
}
