//! The leading 128 bits of a positive number: the quick first try at rounding it.
//!
//! This is a [`super::Ball`] that needs no memory of its own. It gives up whenever its doubt
//! touches a rounding boundary, which is almost never, and the general method takes over.

use super::Decimal;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::f64::consts::LOG10_2;

/// The most digits whose integer fits a `u64` before a carry.
pub const MOST_DIGITS: u32 = 18;
const MOST_DOUBT: u64 = 1 << 56;

/// A number from `mantissa`·2^`exponent` up to 1 + `doubt`·2^-127 times that.
#[derive(Clone, Copy, Debug)]
pub struct Leading {
    /// Its top bit is set.
    mantissa: u128,
    exponent: i64,
    doubt: u64,
}

impl Leading {
    const TENTH: Self = Self { mantissa: u128::MAX / 5 * 4, exponent: -131, doubt: 1 };

    pub const fn small(number: u64) -> Self {
        let shift = (number as u128).leading_zeros();
        Self { mantissa: (number as u128) << shift, exponent: -(shift as i64), doubt: 0 }
    }

    /// None for zero.
    pub fn of(number: &BigUint) -> Option<Self> {
        let mut words = number.iter_u64_digits().rev().map(u128::from);
        let [first, second, third] = [words.next()?, words.next().unwrap_or(0), words.next().unwrap_or(0)];
        let shift = first.leading_zeros() - 64;
        let mantissa = (first << 64 | second) << shift | third << shift >> 64;
        Some(Self { mantissa, exponent: number.bits() as i64 - 128, doubt: 1 })
    }

    /// The numbers (`middle` ± `radius`)·2^`exponent`; none if the radius is too wide to be of use.
    pub fn around(middle: &BigUint, radius: &BigUint, exponent: i64) -> Option<Self> {
        let own = Self::of(middle)?;
        // The radius in units of the mantissa, rounded up to a power of two.
        let slack = 1u64.checked_shl((radius.bits() as i64 - own.exponent).max(0).try_into().ok()?)?;
        let low = own.mantissa - u128::from(slack);
        let shift = low.leading_zeros();
        (slack < MOST_DOUBT).then(|| Self {
            mantissa: low << shift,
            exponent: own.exponent + exponent - i64::from(shift),
            doubt: 4 * slack + 2,
        })
    }

    /// One over a positive integer.
    pub fn reciprocal(number: &BigUint) -> Self {
        let own = Self::of(number).expect("a divisor is not zero");
        // Dividing by one more than the mantissa errs low, by under two parts in 2^127.
        let quotient = ((BigUint::ONE << 255u8) / (BigUint::from(own.mantissa) + 1u8)).to_u128();
        Self { mantissa: quotient.expect("below 2^128"), exponent: -255 - own.exponent, doubt: 3 }
    }

    pub fn times(self, other: Self) -> Self {
        let halves = |mantissa: u128| (mantissa >> 64, mantissa & u128::from(u64::MAX));
        let ((a, b), (c, d)) = (halves(self.mantissa), halves(other.mantissa));
        let high = a * c + ((a * d) >> 64) + ((b * c) >> 64);
        let shift = high.leading_zeros();
        // What was dropped is under 3 units of at least 2^126, and the doubts' product under 1.
        let doubt = self.doubt.saturating_add(other.doubt).saturating_add(8);
        Self {
            mantissa: high << shift,
            exponent: self.exponent + other.exponent + 128 - i64::from(shift),
            doubt,
        }
    }

    /// The exponent of the leading bit; the true number's may be one more.
    pub fn binade(self) -> i64 {
        self.exponent + 127
    }

    /// The nearest double, which must be a normal one.
    pub fn to_double(self) -> Option<f64> {
        Some(double_from(self.nearest_integer(128 - 53)?, self.binade()))
    }

    pub fn to_digits(self, digits: u32) -> Option<Decimal> {
        let mut exponent = exponent_at_most(self.binade());
        let places = i64::from(digits) - 1 - exponent;
        let (mut scaled, mut power) = (self, if places < 0 { Self::TENTH } else { Self::small(10) });
        for bit in 0..u64::BITS - places.unsigned_abs().leading_zeros() {
            if places.unsigned_abs() >> bit & 1 == 1 {
                scaled = scaled.times(power);
            }
            power = power.times(power);
        }
        loop {
            let rounded = scaled.nearest_integer(u32::try_from(-scaled.exponent).ok()?)?;
            if rounded < 10u64.pow(digits) {
                return Some(Decimal::Digits { negative: false, digits: rounded.to_string(), exponent });
            }
            (scaled, exponent) = (scaled.times(Self::TENTH), exponent + 1);
        }
    }

    /// The integer nearest to `mantissa`/2^`point`, if the doubt reaches no half.
    fn nearest_integer(self, point: u32) -> Option<u64> {
        let point =
            point.checked_sub(2).filter(|point| (62..128).contains(point) && self.doubt < MOST_DOUBT)?;
        // A quarter of the mantissa leaves room to add; its doubt is then under `doubt` units.
        let low = (self.mantissa >> 2) + (1 << (point - 1));
        let (least, most) = ((low - 1) >> point, (low + u128::from(self.doubt) + 1) >> point);
        (least == most).then(|| u64::try_from(least).ok())?
    }
}

/// A decimal exponent for a number of at least 2^`binade`: never too high, and at most one too low.
pub fn exponent_at_most(binade: i64) -> i64 {
    (binade as f64 * LOG10_2 - 0.01).floor() as i64
}

/// The normal double with a 53-bit `mantissa` whose leading bit is worth 2^`binade`.
pub fn double_from(mantissa: u64, binade: i64) -> f64 {
    // The leading one, or a carry past it, is added into the exponent field.
    f64::from_bits((((binade + 1022) as u64) << 52) + mantissa)
}
