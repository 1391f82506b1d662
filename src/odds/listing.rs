//! The answers that a distribution gives: its rows and its summary, exact or enclosed.

use super::distribution::{Distribution, power_sums, sum};
use super::span::Span;
use crate::number::{Ball, Decimal, Divisor, Fraction, Precision, Value};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::ops::{Deref, Range, RangeInclusive};

/// An unbounded roll is listed until less than one part in this remains.
const UNLISTED_PARTS: u64 = 1_000_000_000_000;

pub struct Listing {
    distribution: Distribution,
    total: BigInt,
    known_weight: BigInt,
    /// Which of the known outcomes get a row.
    listed: Range<usize>,
    /// Bounds log₂ ‖X‖₁₆; see [`super::growth`].
    norm_bits: u32,
    /// The working precision.
    bits: u64,
}

/// A run of outcomes, often just one, and its chances.
pub struct Line {
    pub outcome: i128,
    pub probability: Value,
    pub at_least: Value,
    pub at_most: Value,
}

/// How many known outcomes have been passed, and their weight.
#[derive(Default)]
struct Cursor {
    passed: usize,
    weight: BigInt,
}

impl Listing {
    /// None if so much weight is vague that it is not clear what to list.
    pub(super) fn new(distribution: Distribution, norm_bits: u32, bits: u64) -> Option<Self> {
        let total = distribution.total.value();
        let (below, above) = distribution
            .vague
            .iter()
            .map(|(span, _)| span.open_ends())
            .fold((false, false), |a, b| (a.0 || b.0, a.1 || b.1));
        let parts = UNLISTED_PARTS * if below && above { 2 } else { 1 };
        let (known, vague) = (&distribution.known, sum(&distribution.vague));
        if &vague * parts >= total {
            return None;
        }
        let negligible = |tail: &mut dyn Iterator<Item = &(i128, BigInt)>| {
            let mut rest = vague.clone();
            let still_small = |(_, weight): &&(i128, BigInt)| {
                rest += weight;
                &rest * parts < total
            };
            tail.take_while(still_small).count()
        };
        let start = if below { negligible(&mut known.iter()) } else { 0 };
        let end = known.len() - if above { negligible(&mut known.iter().rev()) } else { 0 };
        Some(Self { listed: start..end, known_weight: &total - vague, distribution, total, norm_bits, bits })
    }

    /// Whether no weight is vague, so that every value is exact.
    pub fn is_finite(&self) -> bool {
        self.distribution.vague.is_empty()
    }

    /// Whether a rare outcome may be missing from a roll that has no open end.
    pub fn may_lack_an_outcome(&self) -> bool {
        let known_in =
            |span: Span| self.distribution.known.iter().filter(|entry| span.contains(entry.0)).count();
        self.vague_spans().any(|span| span.is_bounded() && (known_in(span) as f64) < span.length())
    }

    pub(super) fn vague_spans(&self) -> impl Iterator<Item = Span> {
        self.distribution.vague.iter().map(|(span, _)| *span)
    }

    /// The listed outcomes with their weights, out of [`Self::total`].
    pub fn weights(&self) -> &[(i128, BigInt)] {
        &self.distribution.known[self.listed.clone()]
    }

    pub fn total(&self) -> &BigInt {
        &self.total
    }

    /// A line for each listed outcome. `this` may own the listing, for the sake of streaming.
    pub fn lines(this: impl Deref<Target = Self>) -> impl Iterator<Item = Line> {
        let mut cursor = Cursor::default();
        this.listed.clone().map(move |index| {
            let outcome = this.distribution.known[index].0;
            this.line(&mut cursor, outcome..=outcome)
        })
    }

    /// For a finite roll, a quicker way to what [`Self::lines`] would round to: each outcome with
    /// its probability, percentage, `at_least` and `at_most`.
    pub fn rounded_lines(
        this: impl Deref<Target = Self>,
        precision: Precision,
    ) -> impl Iterator<Item = (i128, [Decimal; 4])> {
        debug_assert!(this.is_finite());
        let (divisor, mut at_least, mut at_most) =
            (Divisor::new(this.total.clone()), this.total.clone(), BigInt::ZERO);
        this.listed.clone().map(move |index| {
            let (outcome, weight) = &this.distribution.known[index];
            at_most += weight;
            let round = |ways, scale| precision.round_share(ways, scale, &divisor);
            let shares = [round(weight, 1), round(weight, 100), round(&at_least, 1), round(&at_most, 1)];
            at_least -= weight;
            (*outcome, shares)
        })
    }

    /// A line for each of `runs`, which ascend.
    pub fn lines_for(
        &self,
        runs: impl IntoIterator<Item = RangeInclusive<i128>>,
    ) -> impl Iterator<Item = Line> {
        let mut cursor = Cursor::default();
        runs.into_iter().map(move |run| self.line(&mut cursor, run))
    }

    /// `at_least` is from the run's start, and `at_most` to its end.
    fn line(&self, cursor: &mut Cursor, run: RangeInclusive<i128>) -> Line {
        let (start, end) = run.into_inner();
        let rest = &self.distribution.known[cursor.passed..];
        let before = rest.iter().take_while(|entry| entry.0 < start).count();
        let through = before + rest[before..].iter().take_while(|entry| entry.0 <= end).count();
        cursor.passed += through;
        cursor.weight += sum(&rest[..before]);
        let at_least = self.chance(&self.known_weight - &cursor.weight, Span::new(start, i128::MAX));
        let within = sum(&rest[before..through]);
        cursor.weight += &within;
        let at_most = self.chance(cursor.weight.clone(), Span::new(i128::MIN, end));
        Line { outcome: start, probability: self.chance(within, Span::new(start, end)), at_least, at_most }
    }

    /// An exact chance in lowest terms.
    pub fn reduced(&self, chance: Value) -> Value {
        match chance {
            Value::Exact(own) => {
                self.distribution.total.reduce(own.numerator().clone(), own.denominator().clone()).into()
            }
            enclosed => enclosed,
        }
    }

    /// The chance of all the outcomes that get no row; none for a roll with no open end.
    pub fn unlisted(&self) -> Option<Value> {
        self.vague_spans().any(|span| !span.is_bounded()).then(|| {
            let rows = self.weights();
            let listed = Span::new(rows[0].0, rows[rows.len() - 1].0);
            let overlapping = self
                .distribution
                .vague
                .iter()
                .filter(|(span, _)| span.low <= listed.high && listed.low <= span.high);
            let doubt: BigInt = overlapping.map(|(_, weight)| weight).sum();
            self.reduced(self.between(&self.total - sum(rows) - &doubt, doubt))
        })
    }

    /// The mean and the variance.
    pub fn moments(&self) -> Option<[Value; 2]> {
        if let Some(moments) = self.distribution.exact_moments() {
            return Some([moments.mean.clone().into(), moments.variance().into()]);
        }
        let rarity = (self.total.bits() - sum(&self.distribution.vague).bits()).saturating_sub(1) * 7 / 8;
        let [mean, square] = power_sums(&self.distribution.known)
            .map(|sum| Fraction::new(sum, self.total.clone()).enclose(self.bits));
        let with_tail = |known: Ball, power: i64| {
            let exponent = power * i64::from(self.norm_bits) - rarity as i64;
            (exponent < 0).then(|| known.plus(&Ball::new(BigInt::ZERO, BigUint::ONE, exponent, self.bits)))
        };
        let (mean, square) = (with_tail(mean, 1)?, with_tail(square, 2)?);
        let variance = square.plus(&mean.times(&mean).negated());
        Some([mean.into(), variance.into()])
    }

    /// The least outcome whose `at_most` is a half or more, if that is proved.
    pub fn median(&self) -> Option<i128> {
        let outcome = self.quantile(1, 2);
        let (around, half) = ([outcome - 1, outcome].map(|end| end..=end), Value::from(Fraction::new(1, 2)));
        let sides: Option<Vec<_>> = self.lines_for(around).map(|line| line.at_most.compare(&half)).collect();
        sides?[0].is_lt().then_some(outcome)
    }

    /// The least outcome by which the share `parts`/`whole` has surely been passed.
    pub fn quantile(&self, parts: u32, whole: u32) -> i128 {
        let needed = (&self.total * parts + (whole - 1)) / whole;
        let mut so_far = BigInt::ZERO;
        let known = &self.distribution.known;
        let reached = known.iter().find(|(outcome, weight)| {
            so_far += weight;
            let vague = self.distribution.vague.iter().filter(|(span, _)| span.high <= *outcome);
            if self.is_finite() {
                so_far >= needed
            } else {
                vague.fold(so_far.clone(), |sum, (_, weight)| sum + weight) >= needed
            }
        });
        reached.unwrap_or(&known[known.len() - 1]).0
    }

    /// The chance of `event`, given the known weight in it.
    fn chance(&self, mut certain: BigInt, event: Span) -> Value {
        let mut doubt = BigInt::ZERO;
        for (span, weight) in &self.distribution.vague {
            if event.hull(*span) == event {
                certain += weight;
            } else if span.low <= event.high && event.low <= span.high {
                doubt += weight;
            }
        }
        self.between(certain, doubt)
    }

    fn between(&self, least: BigInt, doubt: BigInt) -> Value {
        let share = |weight: BigInt| Fraction::new(weight, self.total.clone());
        if doubt.is_zero() {
            return share(least).into();
        }
        Ball::hull(&share(&least + doubt).enclose(self.bits), &share(least).enclose(self.bits)).into()
    }
}
