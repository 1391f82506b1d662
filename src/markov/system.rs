//! The linear system, in integers.
//!
//! The unknown y of a state is its visits divided by its node's ways, so that each equation
//! reads: ways·y − Σ weight·y(source) = b. The links that wrap a deck round are dropped outside
//! the closed class, as is the cut. Every cycle through layers needs such a link, so a token
//! anywhere falls off in the end. A is therefore a nonsingular M-matrix: A⁻¹ ≥ 0.

use super::chain::{Chain, Node};
use super::closed_class::Events;
use super::lanes::{LANES, Lanes, place};
use multiversion::multiversion;

pub struct System {
    pub nodes: usize,
    pub blocks: usize,
    pub ways: Vec<u32>,
    inflows: Vec<Vec<(u32, u32)>>,
    /// The links kept, from place to place in a flat vector.
    links: Vec<(u32, u32)>,
}

impl System {
    /// `wraps` are the events whose wrapping links are kept.
    pub fn new(chain: &Chain, events: &Events, wraps: &[usize]) -> Self {
        let (nodes, width) = (chain.nodes.len(), events.draws.len());
        let forward = (0..events.links.len()).filter(|&event| !events.links[event].wraps);
        let link = |event: usize| {
            let to = events.links[event];
            (
                place(nodes, events.draws[event % width], event / width) as u32,
                place(nodes, to.node, to.layer) as u32,
            )
        };
        let narrow = |moves: Vec<(usize, u32)>| {
            moves.into_iter().map(|(source, weight)| (source as u32, weight)).collect()
        };
        Self {
            nodes,
            blocks: chain.layers().div_ceil(LANES),
            ways: chain.nodes.iter().map(Node::ways).map(|ways| ways as u32).collect(),
            inflows: chain.inflows().into_iter().map(narrow).collect(),
            links: forward.chain(wraps.iter().copied()).map(link).collect(),
        }
    }

    /// Replaces `residual` by `residual`·2^`shift` − A·`step`. The caller rules out overflow.
    pub fn subtract(&self, residual: &mut [Lanes<i64>], shift: u32, step: &[Lanes<i64>]) {
        for (residual, step) in residual.chunks_mut(self.nodes).zip(step.chunks(self.nodes)) {
            subtract_moves(self, residual, shift, step);
        }
        let (residual, step) = (residual.as_flattened_mut(), step.as_flattened());
        for &(from, to) in &self.links {
            residual[to as usize] += step[from as usize];
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn subtract_moves(system: &System, residual: &mut [Lanes<i64>], shift: u32, step: &[Lanes<i64>]) {
    for (node, (inflow, &ways)) in system.inflows.iter().zip(&system.ways).enumerate() {
        let mut sum: Lanes<i64> =
            std::array::from_fn(|lane| (residual[node][lane] << shift) - i64::from(ways) * step[node][lane]);
        for &(source, weight) in inflow {
            let term = &step[source as usize];
            for lane in 0..LANES {
                sum[lane] += i64::from(weight) * term[lane];
            }
        }
        residual[node] = sum;
    }
}
