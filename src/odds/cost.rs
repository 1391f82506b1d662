//! What a step will cost, in nanoseconds on an ordinary core, and the limits on that.

use super::distribution::Distribution;
use super::operator::Operator;
use super::span::Span;
use crate::error::refuse;
use crate::text::grouped;
use anyhow::Result;

pub const MOST_WORK: f64 = 6e10;
const MOST_OUTCOMES: f64 = 2e6;
/// For one distribution; a step may hold a few.
pub const MOST_BYTES: f64 = 4e8;

/// Bounds on the size of a distribution's known part.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub span: Span,
    pub outcomes: f64,
    /// The length of its total.
    pub bits: f64,
}

/// A step's result, and the work of it.
pub struct Price {
    pub shape: Shape,
    pub work: f64,
}

impl Shape {
    pub fn new(span: Span, outcomes: f64, bits: f64) -> Self {
        Self { span, outcomes: outcomes.min(span.length()).max(1.0), bits }
    }

    /// One outcome, somewhere in `span`.
    pub fn certain(span: Span) -> Self {
        Self::new(span, 1.0, 0.0)
    }

    pub fn of(distribution: &Distribution) -> Self {
        let end = |entry: Option<&(i128, _)>| entry.map_or(0, |entry| entry.0);
        let span = Span::new(end(distribution.known.first()), end(distribution.known.last()));
        Self::new(span, distribution.known.len() as f64, distribution.total.bits())
    }

    pub fn bytes(self) -> f64 {
        self.outcomes * (80.0 + self.bits / 8.0)
    }

    pub fn combined(self, operator: Operator, other: Self) -> Price {
        let (pairs, overhead) = match operator {
            Operator::Compare(_) | Operator::Min | Operator::Max => (self.outcomes + other.outcomes, 300.0),
            Operator::Add | Operator::Subtract => (self.outcomes * other.outcomes, 0.0),
            Operator::Multiply | Operator::Divide(_) => (self.outcomes * other.outcomes, 80.0),
        };
        let shape = Self::new(operator.span(self.span, other.span), pairs, self.bits + other.bits);
        Price { shape, work: STEP + pairs * (overhead + product(self.bits, other.bits)) }
    }

    /// The work of adding this to a mixture whose total has `bits`.
    pub fn mixed_into(self, bits: f64) -> f64 {
        2.0 * STEP + self.outcomes * (60.0 + product(self.bits, bits - self.bits))
    }
}

/// What any step costs, however small.
pub const STEP: f64 = 400.0;

/// Multiplying numbers of these lengths, and adding the result to another.
pub fn product(a_bits: f64, b_bits: f64) -> f64 {
    let (short, long) = (a_bits.min(b_bits).max(0.0) / 64.0 + 1.0, a_bits.max(b_bits) / 64.0 + 1.0);
    let overhead = if a_bits + b_bits < 64.0 { 20.0 } else { 60.0 };
    // Karatsuba's method takes over at 32 words.
    overhead + long * (1.0 + short.min(4.0 * short.powf(0.6)))
}

impl Price {
    /// Refuses a step that, after `spent`, passes a limit.
    pub fn check(&self, spent: f64) -> Result<()> {
        let advice = "use fewer dice or sides";
        if self.shape.outcomes > MOST_OUTCOMES {
            refuse!("this may have more outcomes than the limit of {}; {advice}", grouped(MOST_OUTCOMES));
        }
        if self.shape.bytes() > MOST_BYTES {
            refuse!("this is past the limit on memory; {advice}");
        }
        if spent + self.work > MOST_WORK || self.work.is_nan() {
            refuse!("this is past the limit on work; {advice}, or cap explosions with --depth");
        }
        Ok(())
    }
}
