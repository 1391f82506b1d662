//! Ties that follow from the chain's shape, which no enclosure could prove.
//!
//! A node's visits are the sum of what flows in. Two measures are equal if they expand into the
//! same flows, using two facts about decks. Each card of a deck is drawn equally often, over all
//! that deck's draw nodes together. And two draw nodes fed alike are visited alike in every
//! layer. A tie that this misses is still settled, by the exact fractions.

use super::chain::{Chain, Measure, Node};
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub struct Ties {
    chain: Chain,
    measures: Vec<Measure>,
    expansions: OnceLock<Vec<Expansion>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Flow {
    /// One unit of weight out of a node.
    Move {
        source: usize,
    },
    Card {
        draw: usize,
        card: usize,
    },
    /// Any one card of a deck, wherever it is drawn.
    AnyCard {
        deck: usize,
    },
}

type Expansion = BTreeMap<Flow, u128>;

impl Ties {
    pub fn new(chain: Chain, measures: Vec<Measure>) -> Self {
        Self { chain, measures, expansions: OnceLock::new() }
    }

    pub fn are_equal(&self, a: usize, b: usize) -> bool {
        let expansions = self.expansions.get_or_init(|| self.expand_all());
        expansions[a] == expansions[b]
    }

    fn expand_all(&self) -> Vec<Expansion> {
        let nodes = &self.chain.nodes;
        let inflows = self.chain.inflows();
        let mut decks = vec![Vec::new(); self.chain.decks.len()];
        let mut fed_by_cards = vec![false; nodes.len()];
        for (draw, node) in nodes.iter().enumerate() {
            if let Node::Draw { deck, targets } = node {
                decks[*deck].push((draw, targets));
                targets.iter().for_each(|&target| fed_by_cards[target] = true);
            }
        }
        let mut first_fed_alike: Vec<_> = (0..nodes.len()).collect();
        for draws in &decks {
            let plain = || draws.iter().map(|&(draw, _)| draw).filter(|&draw| !fed_by_cards[draw]);
            for draw in plain() {
                first_fed_alike[draw] =
                    plain().find(|&other| inflows[other] == inflows[draw]).unwrap_or(draw);
            }
        }
        let expand = |measure: &Measure| {
            let mut points = vec![0u128; nodes.len()];
            let mut expansion = Expansion::new();
            let mut add = |flow, amount: u128| {
                if amount > 0 {
                    *expansion.entry(flow).or_default() += amount;
                }
            };
            for &(node, own) in measure {
                points[node] += u128::from(own);
                for &(source, weight) in &inflows[node] {
                    add(Flow::Move { source }, u128::from(own) * u128::from(weight));
                }
            }
            for (deck, draws) in decks.iter().enumerate() {
                for card in 0..self.chain.decks[deck] {
                    let everywhere =
                        draws.iter().map(|(_, targets)| points[targets[card]]).min().unwrap_or(0);
                    add(Flow::AnyCard { deck }, everywhere);
                    for &(draw, targets) in draws {
                        add(
                            Flow::Card { draw: first_fed_alike[draw], card },
                            points[targets[card]] - everywhere,
                        );
                    }
                }
            }
            expansion
        };
        self.measures.iter().map(expand).collect()
    }
}
