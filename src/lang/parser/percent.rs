//! The sign `%`: a chance here, and a share or a remainder elsewhere.

use super::foreign::KEYWORDS;
use super::state::Parser;
use crate::distribution::Operator;
use crate::lang::span::Span;
use crate::lang::syntax::{Decimal, Expr, Form};
use crate::lang::syntax_error::{Cause, Result, SyntaxError};

impl Parser<'_> {
    /// `atom`, with the `%` after it if there is one.
    pub(super) fn percent(&mut self, atom: Expr) -> Result<Expr> {
        let is_dice =
            matches!(atom.form, Form::Dice(_) | Form::Modified(_)) && !self.has_at(atom.span.start, "(");
        if is_dice || self.is_remainder() || !self.eat_sign("%") {
            return Ok(atom);
        }
        let share = atom.decimal().map(|percent| percent.hundredths().ratio());
        if share.is_some_and(|(chances, all)| !(0..=all).contains(&chances)) && !self.is_beside_a_sign(&atom)
        {
            return self.fail(atom.span.start, Cause::ChanceOutOfRange);
        }
        Ok(self.expr(atom.span.start, Form::Percent(atom.into())))
    }

    /// `2d6 * 150%` is refused as a share, which has the more useful message.
    fn is_beside_a_sign(&self, atom: &Expr) -> bool {
        let before = self.source.plain[..atom.span.start].iter().rfind(|c| **c != ' ').copied();
        [before, self.char_at(self.next_sign())].into_iter().flatten().any(|c| "+-*/^".contains(c))
            && !self.has_at(self.next_sign(), "->")
    }

    /// Whether a `%` comes next that stands between two operands, spaced as an operator is.
    fn is_remainder(&self) -> bool {
        let sign = self.next_sign();
        let next = self.end_of(sign + 1, |c| c == ' ');
        let word = self.word_at(next);
        self.has_at(sign, "%")
            && (sign > self.at || next == sign + 1)
            && self.char_at(next).is_some_and(|c| c.is_alphanumeric() || c == '(')
            && !(KEYWORDS.contains(&word.as_str()) || word == "in")
    }

    /// Refuses `a % b`, where `a` began at `start` and has just been read.
    pub(super) fn check_remainder(&mut self, start: usize) -> Result<()> {
        if !self.is_remainder() {
            return Ok(());
        }
        let dividend = self.since(start);
        self.eat_sign("%");
        let divisor = self.signed()?.span;
        let remainder = format!("mod({}, {})", self.source.quote(dividend), self.source.quote(divisor));
        let error = Cause::RemainderSign.at(Span::new(dividend.end, divisor.start));
        Err(error.offering_at(self.since(start), remainder, ""))
    }

    /// Refuses a percentage among the operands of some arithmetic.
    pub(super) fn check_shares(&self, first: &Expr, steps: &[(Operator, Expr)]) -> Result<()> {
        let Some(&(operator, _)) = steps.first() else { return Ok(()) };
        for operand in [first].into_iter().chain(steps.iter().map(|step| &step.1)) {
            let Form::Percent(percent) = &operand.form else { continue };
            let share = percent.decimal().map(Decimal::hundredths);
            let (span, factor) = match (operator, share) {
                (Operator::Multiply | Operator::Divide(_), Some(share)) => (operand.span, share.to_string()),
                (Operator::Multiply | Operator::Divide(_), None) => {
                    (operand.span, format!("({} * 0.01)", self.source.quote(percent.span)))
                }
                (Operator::Add | Operator::Subtract, Some(Decimal { digits, places }))
                    if steps.len() == 1 && !matches!(first.form, Form::Percent(_)) =>
                {
                    let change = if operator == Operator::Add { digits } else { -digits };
                    let factor = Decimal { digits: 10i128.pow(places) + change, places };
                    (Span::new(first.span.end, operand.span.end), format!(" * {factor}"))
                }
                _ => return self.check_share(operand),
            };
            let error = Cause::ChanceAsShare.at(operand.span).offering_at(span, factor, " for a share");
            return Err(self.offer_to_count(error, operand));
        }
        Ok(())
    }

    pub(super) fn check_share(&self, operand: &Expr) -> Result<()> {
        if !matches!(operand.form, Form::Percent(_)) {
            return Ok(());
        }
        Err(self.offer_to_count(Cause::ChanceInArithmetic.at(operand.span), operand))
    }

    /// Refuses a percentage where a rulebook means its number, as in `d100 <= 45%` or `d{"hit": 45%}`.
    pub(super) fn check_bare_number(&self, number: &Expr) -> Result<()> {
        let Form::Percent(percent) = &number.form else { return Ok(()) };
        Err(Cause::ChanceAsNumber
            .at(number.span)
            .offering(self.source.quote(percent.span), " for that number"))
    }

    fn offer_to_count(&self, error: SyntaxError, chance: &Expr) -> SyntaxError {
        let counted = format!("(if {} then 1 else 0)", self.source.quote(chance.span));
        error.offering_at(chance.span, counted, " to count it as 1 or 0")
    }
}
