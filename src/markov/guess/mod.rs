//! A rough solution of A·y = b in doubles. Nothing that is printed rests on its accuracy.
//!
//! Within a layer, one small LU factorisation serves all layers at once. It gives the flow that
//! b sends into each draw. Draws pass that flow on from layer to layer, which [`flows`] solves.
//! With what the draws deliver added to b, the factorisation gives y.

mod flows;
mod layer;
mod wraps;

use super::chain::Chain;
use super::closed_class::Events;
use super::lanes::{LANES, Lanes, place};
use flows::Flows;
use layer::LayerSolver;
use wraps::WrapSolver;

pub struct Guess {
    layer: LayerSolver,
    flows: Flows,
    wrap_solver: WrapSolver,
    draws: Vec<usize>,
    /// For each link kept: the slot of its flow, and the flat place it leads to.
    deliveries: Vec<(u32, u32)>,
    block: Vec<Lanes<f64>>,
}

impl Guess {
    /// Also picks the cut, takes it out of `wraps` and returns it.
    pub fn new(chain: &Chain, events: &Events, wraps: &mut Vec<usize>) -> (Self, usize) {
        let layer = LayerSolver::new(chain, &events.draws);
        let mut flows = Flows::new(chain, events, &layer, wraps);
        let cut = wraps.remove(flows.cut_busiest_wrap());
        let nodes = chain.nodes.len();
        let forward = (0..events.links.len()).filter(|&event| !events.links[event].wraps);
        let delivery = |event: usize| {
            let link = events.links[event];
            (flows.slot(event) as u32, place(nodes, link.node, link.layer) as u32)
        };
        let deliveries = forward.chain(wraps.iter().copied()).map(delivery).collect();
        let wrap_solver = WrapSolver::new(&flows);
        (
            Self {
                layer,
                flows,
                wrap_solver,
                draws: events.draws.clone(),
                deliveries,
                block: vec![[0.0; LANES]; nodes],
            },
            cut,
        )
    }

    /// Replaces b by y, to about `wanted` bits or as many as doubles allow.
    pub fn solve(&mut self, vector: &mut [Lanes<f64>], wanted: u64) {
        let nodes = self.block.len();
        for (number, block) in vector.chunks(nodes).enumerate() {
            self.block.copy_from_slice(block);
            self.layer.forward(&mut self.block);
            for (index, &draw) in self.draws.iter().enumerate() {
                self.flows.set_direct(number * LANES, index, &self.block[draw]);
            }
        }
        let flows = self.flows.solve(|flows, reaching| self.wrap_solver.solve(flows, reaching, wanted));
        let flat = vector.as_flattened_mut();
        for &(slot, place) in &self.deliveries {
            flat[place as usize] += flows[slot as usize];
        }
        for block in vector.chunks_mut(nodes) {
            self.layer.forward(block);
            self.layer.backward(block);
        }
    }
}
