//! The text of an expression, and errors that point into it.

use crate::error::{Refusal, refuse};
use crate::odds::syntax::Place;
use crate::text::{self, grouped};
use anyhow::{Error, Result};
use std::fmt::Display;
use unicode_width::UnicodeWidthStr;

const LONGEST: usize = 10_000;
/// How many characters to show on each side of a fault's start.
const CONTEXT: usize = 34;

pub struct Source {
    typed: Vec<char>,
    /// One for each character typed, with the differences that do not matter removed.
    pub(super) plain: Vec<char>,
}

impl Source {
    pub fn new(text: &str) -> Result<Self> {
        let typed: Vec<char> = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
        if typed.len() > LONGEST {
            refuse!("the expression is past the limit of {} characters", grouped(LONGEST));
        }
        let plain = |&c: &char| match text::narrow_char(c) {
            '×' => '*',
            '÷' => '/',
            '、' => ',',
            '\u{feff}' => ' ',
            c => c.to_lowercase().next().unwrap_or(c),
        };
        Ok(Self { plain: typed.iter().map(plain).collect(), typed })
    }

    pub fn whole(&self) -> Place {
        0..self.typed.len()
    }

    pub(super) fn slice(&self, place: Place) -> String {
        self.plain[place].iter().collect()
    }

    /// A refusal that shows the expression with carets under `place`.
    pub fn fault(&self, place: Place, cause: impl Display) -> Error {
        let shown = |place: Place| text::visible(&self.typed[place].iter().collect::<String>()).into_owned();
        let (from, to) =
            (place.start.saturating_sub(CONTEXT), self.typed.len().min(place.start.max(CONTEXT) + CONTEXT));
        let before = format!("{}{}", if from > 0 { "…" } else { "" }, shown(from..place.start));
        let carets = "^".repeat(shown(place.start..place.end.min(to)).trim_end().width().max(1));
        let more = if to < self.typed.len() { "…" } else { "" };
        Refusal(format!(
            "{cause}\n  {before}{}{more}\n  {}{carets}",
            shown(place.start..to),
            " ".repeat(before.width())
        ))
        .into()
    }
}
