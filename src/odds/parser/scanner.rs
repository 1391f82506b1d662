//! The parser's place in the text, its smallest pieces, and its guesses at what was meant.

use super::calls::FUNCTIONS;
use super::source::Source;
use crate::odds::operator::Relation;
use crate::odds::span::LARGEST;
use crate::odds::syntax::Expr;
use anyhow::Result;
use std::fmt::Display;

const RELATIONS: [(&str, Relation); 9] = [
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("≠", Relation::Unequal),
    ("<=", Relation::AtMost),
    ("≤", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("≥", Relation::AtLeast),
    ("<", Relation::Less),
    (">", Relation::More),
];

pub struct Parser<'a> {
    pub source: &'a Source,
    pub at: usize,
    pub level: usize,
    /// The names in scope, outermost first.
    pub names: Vec<String>,
    /// How many `/` have been read that no rounding function has claimed.
    pub divisions: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, at: 0, level: 0, names: Vec::new(), divisions: 0 }
    }

    pub fn char_at(&self, at: usize) -> Option<char> {
        self.source.plain.get(at).copied()
    }

    pub fn peek(&self) -> Option<char> {
        self.char_at(self.at)
    }

    pub fn has_at(&self, at: usize, text: &str) -> bool {
        text.chars().zip(at..).all(|(c, at)| self.char_at(at) == Some(c))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.has_at(self.at, text);
        self.at += if found { text.chars().count() } else { 0 };
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        self.skip_spaces();
        if self.eat(text) { Ok(()) } else { self.unexpected(&format!("'{text}'")) }
    }

    /// The first place from `at` whose character is not `wanted`.
    pub fn end_of(&self, at: usize, wanted: impl Fn(char) -> bool) -> usize {
        at + self.source.plain[at..].iter().take_while(|&&c| wanted(c)).count()
    }

    pub fn skip_spaces(&mut self) -> usize {
        self.at = self.end_of(self.at, |c| c == ' ');
        self.at
    }

    /// The word ahead, which is not consumed.
    pub fn word(&self) -> String {
        let starts = self.peek().is_some_and(|c| c.is_alphabetic() || c == '_');
        self.source.slice(self.at..self.end_of(self.at, |c| starts && (c.is_alphanumeric() || c == '_')))
    }

    /// The level of the longest name in scope that stands at `at`; the innermost, if several.
    pub fn name_at(&self, at: usize) -> Option<usize> {
        (0..self.names.len())
            .filter(|&level| self.has_at(at, &self.names[level]))
            .max_by_key(|&level| self.names[level].len())
    }

    pub fn dice_start_at(&self, at: usize) -> bool {
        let faces = self.char_at(at + 1).is_some_and(|c| c.is_ascii_digit() || "%f{(".contains(c));
        self.char_at(at) == Some('d') && (faces || self.name_at(at + 1).is_some())
    }

    pub fn relation(&mut self) -> Option<Relation> {
        RELATIONS.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, relation)| relation)
    }

    /// Digits, a name or a bracketed expression, if one stands here.
    pub fn number(&mut self) -> Result<Option<Expr>> {
        let start = self.at;
        if self.eat("(") {
            let inner = self.inner()?;
            return self.expect(")").map(|()| Some(inner));
        }
        if let Some(level) = self.name_at(start) {
            let name = self.names[level].clone();
            self.eat(&name);
            return Ok(Some(Expr::Name { name, level }));
        }
        if !self.peek().is_some_and(|c| c.is_ascii_digit()) {
            return Ok(None);
        }
        self.at = self.end_of(start, |c| c.is_ascii_digit() || c == '_');
        match self.source.slice(start..self.at).replace('_', "").parse() {
            Ok(number) if number <= LARGEST => Ok(Some(Expr::Number(number))),
            _ => self.fail(start, "this number is past the limit of 10^36"),
        }
    }

    /// An error about the text from `start` to here.
    pub fn fail<T>(&self, start: usize, cause: impl Display) -> Result<T> {
        Err(self.source.fault(start..self.at.max(start), cause))
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let ahead = |texts: &[&str]| texts.iter().any(|text| self.has_at(self.at, text));
        let hint = match self.peek() {
            None => return self.fail(self.at, format!("the expression ends where {wanted} should be")),
            _ if ahead(&["=>", "=<"]) => "; write >= or <=",
            Some('=') => "; to compare, write ==",
            Some('.') => "; numbers are whole, so for 1.5 times a roll write *3/2",
            Some('x') => "; to multiply, write *",
            Some('/') if self.at == 0 => "; leave out the chat command, and give only the roll",
            Some('(') if self.at > 0 => "; to multiply, write * before the bracket",
            Some('[') => "; faces go in braces, as in d{1,2,3}, and labels are left out",
            _ if ahead(&["k", "dl", "dh", "r", "!", "cs", "df", "min", "max"]) => {
                "; a modifier follows its dice or a {group} directly, with no space or bracket between"
            }
            Some('d') => "; dice are written like 3d6, and joined by +",
            Some(_) => "",
        };
        self.fail(self.at, format!("expected {wanted} here{hint}"))
    }

    pub fn unknown_word<T>(&mut self) -> Result<T> {
        let (start, word) = (self.at, self.word());
        self.at += word.chars().count();
        let known = self.names.iter().map(String::as_str).chain(FUNCTIONS);
        let nearest =
            known.map(|known| (strsim::jaro_winkler(&word, known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = match nearest {
            _ if word == "d" => "a die needs its sides right after the d, as in d6".into(),
            _ if word.starts_with("adv") || word.starts_with("dis") => {
                "advantage is 2d20kh1, and disadvantage 2d20kl1".into()
            }
            Some((likeness, known)) if likeness > 0.8 => format!("did you mean {known}?"),
            _ => format!("give it a value, as in let {word} = 3 in …"),
        };
        self.fail(start, format!("'{word}' is not known; {hint}"))
    }
}
