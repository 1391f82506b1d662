//! Exact distributions for dice notation.
//!
//! [`parser`] reads an expression, [`estimate`] prices it, [`evaluate`] finds its distribution
//! and [`listing`] reads the answers off that. Explosions are followed until what is left is
//! tiny. That rest is carried along as *vague* weight, known only to lie in a span of outcomes,
//! so each answer comes with bounds, and is exact wherever no vague weight can reach.

mod api;
mod combine;
mod cost;
mod distribution;
mod estimate;
mod evaluate;
mod growth;
mod listing;
mod operator;
mod parser;
mod pool;
mod question;
mod reading;
mod rolled;
mod span;
mod syntax;
mod terms;
#[cfg(test)]
mod tests;

pub use api::Odds;
pub(crate) use listing::{Line, Listing};
pub(crate) use question::{MOST_DEPTH, Question, Verdict};
