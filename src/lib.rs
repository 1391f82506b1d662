//! Exact dice odds: every digit is proved, and every fraction is in lowest terms.
//!
//! - [`Spelling`]: the chance that dice show the faces of a word, in one throw or with rerolls.
//! - [`Monopoly`]: the long-run odds of each square, on any board.
//!
//! Errors are messages for a person, which name the cause and the way out.

mod cli;
mod error;
mod markov;
mod monopoly;
#[cfg(test)]
mod naive;
mod number;
mod parallel;
mod progress;
mod random;
mod report;
mod spell;
mod text;

pub use cli::run_command_line;
pub use monopoly::{Draws, Jail, Monopoly};
pub use spell::Spelling;
