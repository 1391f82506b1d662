//! The price of a whole expression, before any of it is computed.
//!
//! A name stands for its whole span at once, and dice are priced with each rolled number at its
//! greatest. That can miss a costlier case, so evaluation checks each real step again.

use super::cost::{Price, STEP, Shape};
use super::operator::Operator;
use super::pool::{Depth, MOST_DICE};
use super::rolled::Rolled;
use super::span::Span;
use super::syntax::{Expr, Link, Roll};
use super::terms::{self, Start};
use anyhow::Result;

pub fn estimate(expr: &Expr, depth: Depth) -> Result<Price> {
    Estimator { depth, names: Vec::new() }.price(expr)
}

struct Estimator {
    depth: Depth,
    names: Vec<Span>,
}

impl Estimator {
    fn price(&mut self, expr: &Expr) -> Result<Price> {
        let mapped = |own: Price, function: fn(Span) -> Span| Price {
            shape: Shape { span: function(own.shape.span), ..own.shape },
            work: own.work + own.shape.mixed_into(0.0),
        };
        let price = match expr {
            Expr::Number(number) => Price { shape: Shape::certain(Span::point(*number)), work: STEP },
            Expr::Name { level, .. } => Price { shape: Shape::certain(self.names[*level]), work: STEP },
            Expr::Negate(inner) => mapped(self.price(inner)?, Span::negated),
            Expr::Abs(inner) => mapped(self.price(inner)?, Span::abs),
            Expr::Chain(first, links) => self.chain(first, links)?,
            Expr::Roll(roll) => self.roll(roll)?,
            Expr::If(parts) => {
                let [test, yes, no] =
                    [self.price(&parts[0])?, self.price(&parts[1])?, self.price(&parts[2])?];
                let (span, bits) = (yes.shape.span.hull(no.shape.span), yes.shape.bits + no.shape.bits);
                // A test of names alone takes one branch each time.
                let join = |a: f64, b: f64| if test.shape.outcomes > 1.0 { a + b } else { a.max(b) };
                let shape =
                    Shape::new(span, join(yes.shape.outcomes, no.shape.outcomes), test.shape.bits + bits);
                Price { shape, work: test.work + join(yes.work, no.work) + shape.mixed_into(shape.bits) }
            }
            Expr::Let { value, body, .. } => {
                let value = self.price(value)?;
                self.names.push(value.shape.span);
                let body = self.price(body);
                self.names.pop();
                for_each_case(&[value], body?)
            }
        };
        price.check(0.0)?;
        Ok(price)
    }

    fn chain(&mut self, first: &Expr, links: &[Link]) -> Result<Price> {
        let (start, steps) = terms::plan(first, links, self.depth);
        let mut so_far = match start {
            Start::Term(term) => self.price(term)?,
            Start::Dice(pool) => pool.price(&[]),
        };
        for (operator, operand, _) in steps {
            so_far.check(0.0)?;
            let operand = self.price(operand)?;
            let next = so_far.shape.combined(operator, operand.shape);
            let moving = if operator == Operator::Subtract { operand.shape.mixed_into(0.0) } else { 0.0 };
            so_far = Price { work: so_far.work + operand.work + next.work + moving, ..next };
        }
        Ok(so_far)
    }

    fn roll(&mut self, roll: &Roll) -> Result<Price> {
        let rolled = Rolled::of(roll);
        let numbers = rolled.numbers.iter().map(|number| self.price(number)).collect::<Result<Vec<_>>>()?;
        let totals = roll.totals().map(|total| self.price(total)).collect::<Result<Vec<_>>>()?;
        let greatest: Vec<_> = numbers.iter().map(|number| number.shape.span.high.min(MOST_DICE)).collect();
        let shapes: Vec<_> = totals.iter().map(|total| total.shape).collect();
        // A fault may lie in a case that cannot happen; evaluation reports the real ones.
        let mut each = rolled
            .pool(&greatest, self.depth)
            .map_or(Price { shape: Shape::certain(Span::point(0)), work: STEP }, |pool| pool.price(&shapes));
        each.work += totals.iter().map(|total| total.work).sum::<f64>();
        if numbers.is_empty() {
            return Ok(each);
        }
        each.shape.span = each.shape.span.hull(Span::point(0));
        Ok(for_each_case(&numbers, each))
    }
}

/// The price of mixing `each` over all the outcomes of `choices`.
fn for_each_case(choices: &[Price], each: Price) -> Price {
    let cases: f64 = choices.iter().map(|choice| choice.shape.outcomes).product();
    let bits = each.shape.bits + choices.iter().map(|choice| choice.shape.bits).sum::<f64>();
    let work = cases * (each.work + each.shape.mixed_into(bits))
        + choices.iter().map(|choice| choice.work).sum::<f64>();
    Price { shape: Shape::new(each.shape.span, cases * each.shape.outcomes, bits), work }
}
