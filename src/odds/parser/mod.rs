//! Dice notation, read by recursive descent.
//!
//! ```text
//! expression = sum [relation sum]
//! sum        = product {("+" | "-") product}
//! product    = signed {("*" | "/") signed}
//! signed     = ("-" | "+") signed | atom
//! atom       = [number] "d" faces {modifier} | number | group | call
//!            | "let" name "=" expression "in" expression
//! number     = digits | name | "(" expression ")"
//! faces      = number | "%" | "f" | "{" expression {"," expression} "}"
//! group      = "{" expression {"," expression} "}" {modifier}
//! call       = function "(" expression {"," expression} ")"
//! modifier   = ("ro" | "rr" | "cs" | "df") test | ("min" | "max") number
//!            | ("!" | "!!" | "x") [test] | ("k" | "kh" | "kl" | "dh" | "dl") [number]
//! test       = ["=" | "==" | "!=" | ">=" | "<="] number
//! ```

mod calls;
mod dice;
mod modifiers;
mod scanner;
mod source;

use super::operator::{Operator, Rounding};
use super::syntax::{Expr, Link};
use anyhow::Result;
use scanner::Parser;
pub use source::Source;

const MOST_LEVELS: usize = 100;

pub fn parse(source: &Source) -> Result<Expr> {
    let mut parser = Parser::new(source);
    let expr = parser.comparison()?;
    parser.skip_spaces();
    if parser.peek().is_some() {
        return parser.unexpected("an operator");
    }
    Ok(expr)
}

impl Parser<'_> {
    /// An expression inside another.
    fn inner(&mut self) -> Result<Expr> {
        self.nested(Self::comparison)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.level == MOST_LEVELS {
            return self
                .fail(self.at - 1, format!("this is past the limit of {MOST_LEVELS} levels of nesting"));
        }
        self.level += 1;
        let expr = read(self);
        self.level -= 1;
        expr
    }

    fn comparison(&mut self) -> Result<Expr> {
        let left = self.sum()?;
        let start = self.skip_spaces();
        let Some(relation) = self.relation() else { return Ok(left) };
        let link =
            Link { operator: Operator::Compare(relation), place: start..self.at, operand: self.sum()? };
        let second = self.skip_spaces();
        if self.relation().is_some() {
            return self.fail(
                second,
                "comparisons do not chain; for both at once, write (a < b) * (b < c) with let",
            );
        }
        Ok(Expr::Chain(left.into(), vec![link]))
    }

    fn sum(&mut self) -> Result<Expr> {
        self.chain([("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Expr> {
        self.chain([("*", Operator::Multiply), ("/", Operator::Divide(Rounding::Down))], Self::signed)
    }

    fn chain(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let first = operand(self)?;
        let mut links = Vec::new();
        loop {
            let start = self.skip_spaces();
            let Some((sign, operator)) = operators.into_iter().find(|(sign, _)| self.eat(sign)) else {
                break;
            };
            self.divisions += usize::from(sign == "/");
            links.push(Link { operator, operand: operand(self)?, place: start..self.at });
        }
        Ok(if links.is_empty() { first } else { Expr::Chain(first.into(), links) })
    }

    fn signed(&mut self) -> Result<Expr> {
        self.skip_spaces();
        if self.eat("+") {
            return self.nested(Self::signed);
        }
        if !self.eat("-") {
            return self.atom();
        }
        Ok(match self.nested(Self::signed)? {
            Expr::Number(number) => Expr::Number(-number),
            other => Expr::Negate(other.into()),
        })
    }

    fn atom(&mut self) -> Result<Expr> {
        let (start, word) = (self.at, self.word());
        if self.peek() == Some('{') {
            return self.group();
        }
        if !self.names.contains(&word) {
            if word == "let" {
                return self.binding();
            }
            if calls::FUNCTIONS.contains(&word.as_str()) {
                return self.call(&word);
            }
            if self.dice_start_at(start) {
                return self.dice(Expr::Number(1), start);
            }
        }
        let Some(number) = self.number()? else {
            return if word.is_empty() { self.unexpected("a number or dice") } else { self.unknown_word() };
        };
        let after = self.at;
        self.skip_spaces();
        if self.dice_start_at(self.at) && !self.names.contains(&self.word()) {
            return self.dice(number, start);
        }
        if !word.is_empty() && after < start + word.chars().count() {
            self.at = start;
            return self.unknown_word();
        }
        self.at = after;
        Ok(number)
    }

    fn binding(&mut self) -> Result<Expr> {
        self.eat("let");
        let (start, name) = (self.skip_spaces(), self.word());
        if name.is_empty() {
            return self.unexpected("a name, as in let r = d20 in …");
        }
        self.at += name.chars().count();
        let is_die = name
            .strip_prefix('d')
            .is_some_and(|sides| sides == "f" || sides.starts_with(|c: char| c.is_ascii_digit()));
        if is_die || ["let", "in", "f"].iter().chain(&calls::FUNCTIONS).any(|taken| *taken == name) {
            return self.fail(start, format!("'{name}' already means something; choose another name"));
        }
        self.expect("=")?;
        let value = self.inner()?;
        self.expect("in")?;
        self.names.push(name.clone());
        let body = self.inner()?;
        self.names.pop();
        Ok(Expr::Let { name, value: value.into(), body: body.into() })
    }

    /// Expressions between commas, up to the bracket `close`.
    fn list(&mut self, close: &str) -> Result<Vec<Expr>> {
        let mut items = vec![self.inner()?];
        while self.eat(",") {
            items.push(self.inner()?);
        }
        self.expect(close)?;
        Ok(items)
    }
}
