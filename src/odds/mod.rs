//! The answers to a program's questions.
//!
//! [`prepare`] rewrites the program so that no more is worked out than its questions can tell
//! apart, [`evaluate`] finds a question's distribution, and [`crate::listing`] reads the answers off
//! that. [`solver`] goes deeper into what has no end until the printed digits are settled.
//! [`figure`] does arithmetic on means and percentiles, and [`sample`] only estimates, by playing the program.

mod error;
mod evaluate;
mod figure;
pub(crate) mod growth;
mod messages;
mod prepare;
mod sample;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use error::{At, Cause, LocatedError, Result, Traits, Within};
pub use error::{OddsError, OddsErrorKind};
pub(crate) use evaluate::{
    Accuracy, Call, Cases, Decision, Evaluator, Need, Position, Value, Values, Wanted, Weighted,
};

pub(crate) use figure::Part;
pub(crate) use prepare::{Listed, Prepared};
pub(crate) use sample::{MOST_RUNS, Plan, Sampler};
pub(crate) use solver::{MOST_DEPTH, Settings, Settled, Solver};
