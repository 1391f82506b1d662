//! Exact dice odds: every digit is proved, and every fraction is in lowest terms.
//!
//! - [`Spelling`]: the chance that dice show the faces of a word, in one throw or with rerolls.
//! - [`Monopoly`]: the long-run odds of each square, on any board.
//! - [`Odds`]: the distribution of a roll in dice notation.
//!
//! Errors are messages for a person, which name the cause and the way out.

mod cli;
mod error;
mod markov;
mod monopoly;
#[cfg(test)]
mod naive;
mod number;
mod odds;
mod parallel;
mod progress;
mod random;
mod report;
mod spell;
mod text;

pub use cli::run_command_line;
pub use monopoly::{Draws, Jail, Monopoly};
pub use odds::Odds;
pub use spell::Spelling;
