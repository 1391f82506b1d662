//! An expression that has been read and priced, and the search for a deep enough answer.

use super::cost::{MOST_BYTES, MOST_WORK, Price};
use super::estimate::estimate;
use super::evaluate::Evaluator;
use super::growth::norm_bits;
use super::listing::Listing;
use super::operator::Operator;
use super::parser::{Source, parse};
use super::pool::Depth;
use super::reading;
use super::span::Span;
use super::syntax::Expr;
use crate::error::refuse;
use crate::number::Precision;
use crate::progress::Progress;
use anyhow::Result;

pub const MOST_DEPTH: u64 = 1000;
/// Beyond the digits asked for: the listed tail is 2^-40, and the summary's bounds are crude.
const EXTRA_BITS: u64 = 90;
const MOST_BITS: u64 = 1 << 17;
/// How much work a try may take that is unlikely to help: a fraction of a second.
const HOPEFUL_WORK: f64 = 3e8;

pub struct Question {
    source: Source,
    expr: Expr,
    cap: Option<u64>,
    bits: u64,
    price: Price,
}

/// What a caller makes of a listing.
pub enum Verdict<T> {
    Complete(T),
    /// Usable, but a deeper try might settle more of the summary.
    Partial(T),
    /// Some row's digits are not settled.
    Unsettled,
    /// Some row's fraction is wanted, and is not known.
    Inexact,
}

impl Question {
    /// Refuses an expression that is wrong or too costly, before any of it is computed.
    pub fn new(text: &str, cap: Option<u64>, precision: Precision) -> Result<Self> {
        let source = Source::new(text)?;
        let expr = parse(&source)?;
        let bits = precision.bits() + EXTRA_BITS;
        let price = estimate(&expr, depth(cap, bits)).map_err(|fault| source.fault(source.whole(), fault))?;
        Ok(Self { source, expr, cap, bits, price })
    }

    /// Refuses questions that are too costly when taken together.
    pub fn check_together(questions: &[Self]) -> Result<()> {
        let total =
            |part: fn(&Price) -> f64| questions.iter().map(|question| part(&question.price)).sum::<f64>();
        if total(|price| price.work) > 2.0 * MOST_WORK
            || total(|price| price.shape.bytes()) > 2.0 * MOST_BYTES
        {
            refuse!(
                "together these expressions are past the limit on work or memory; ask for fewer at a time"
            );
        }
        Ok(())
    }

    /// The expression in words.
    pub fn reading(&self) -> String {
        reading::sentence(&self.expr)
    }

    /// Remarks on spellings that may not mean what was meant.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        reading::compared_total(&self.expr).into_iter().chain(reading::idle_trigger(&self.expr))
    }

    pub fn is_comparison(&self) -> bool {
        let mut expr = &self.expr;
        while let Expr::Let { body, .. } = expr {
            expr = body;
        }
        matches!(expr, Expr::Chain(_, links) if matches!(links[0].operator, Operator::Compare(_)))
    }

    /// Follows explosions ever deeper until `judge` is content, or deeper cannot help.
    pub fn answer<T>(&self, progress: &Progress, judge: impl Fn(Listing) -> Verdict<T>) -> Result<T> {
        let (mut bits, mut expected, mut spans_before) = (self.bits, self.price.work, Vec::new());
        let mut verdict = Verdict::Unsettled;
        loop {
            let mut evaluator = Evaluator::new(&self.source, depth(self.cap, bits), expected, progress);
            let listing = match evaluator.evaluate(&self.expr) {
                Ok(distribution) => Listing::new(distribution, norm_bits(&self.expr), bits + 32),
                // Going deeper was our idea, so its limits are not the user's fault.
                Err(_) if bits > self.bits => break,
                Err(fault) => return Err(fault),
            };
            let spans: Vec<_> = listing.iter().flat_map(Listing::vague_spans).collect();
            verdict = listing.map_or(Verdict::Unsettled, &judge);
            // Rows come right if the vague weight is moving out of their way.
            let receding = spans != spans_before
                && !spans.contains(&Span::ANY)
                && spans.iter().any(|span| !span.is_bounded());
            let allowance = match verdict {
                Verdict::Complete(_) => break,
                Verdict::Unsettled | Verdict::Inexact if receding => MOST_WORK,
                Verdict::Unsettled | Verdict::Partial(_) if bits < 8 * self.bits => MOST_WORK / 10.0,
                _ => HOPEFUL_WORK,
            };
            // Twice the depth has twice the outcomes on each side, with longer weights.
            (bits, expected, spans_before) = (2 * bits, 8.0 * evaluator.spent, spans);
            if bits > MOST_BITS || expected > allowance {
                break;
            }
        }
        let fault = match verdict {
            Verdict::Complete(answer) | Verdict::Partial(answer) => return Ok(answer),
            Verdict::Unsettled => {
                "the last digits cannot be settled within the limit on work; cap explosions with --depth, \
                 or, as a value may lie exactly on a half, ask for one more of --digits"
            }
            Verdict::Inexact => {
                "these fractions depend on endlessly many explosions and cannot be proved; \
                 leave out --exact, or cap explosions with --depth"
            }
        };
        Err(self.source.fault(self.source.whole(), fault))
    }
}

fn depth(cap: Option<u64>, bits: u64) -> Depth {
    cap.map_or(Depth::Unlimited { bits }, Depth::Capped)
}
