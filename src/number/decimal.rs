//! A rounded number, and how it is written.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Decimal {
    /// Zero or a normal double, written as the shortest text that reads back as it.
    Double(f64),
    /// `digits`, with the point after the first, times 10^`exponent`.
    Digits { negative: bool, digits: String, exponent: i64 },
}

/// The exponents written out in full. They are those of `zmij`, so both kinds look alike.
const ORDINARY: std::ops::Range<i64> = -5..16;

impl Decimal {
    /// Appends the number. Long tables spend much of their time here, so it avoids `fmt`.
    pub fn push_to(&self, text: &mut String) {
        let (digits, exponent) = match self {
            // Much of a cumulative column is exactly this.
            Self::Double(1.0) => return text.push_str("1.0"),
            Self::Double(value) => return text.push_str(zmij::Buffer::new().format_finite(*value)),
            Self::Digits { negative, digits, exponent } => {
                text.extend(negative.then_some('-'));
                (digits.as_str(), *exponent)
            }
        };
        let zeros = |count: usize| "0".repeat(count);
        if !ORDINARY.contains(&exponent) {
            let (first, rest) = digits.split_at(1);
            let (point, e) = (if rest.is_empty() { "" } else { "." }, if exponent < 0 { "e" } else { "e+" });
            return text.extend([first, point, rest, e, itoa::Buffer::new().format(exponent)]);
        }
        match usize::try_from(exponent).map(|exponent| exponent + 1) {
            Err(_) => text.extend(["0.", &zeros((-exponent - 1) as usize), digits]),
            Ok(whole) if whole >= digits.len() => text.extend([digits, &zeros(whole - digits.len())]),
            Ok(whole) => text.extend([&digits[..whole], ".", &digits[whole..]]),
        }
    }

    /// The nearest double, for drawing: zero or infinite outside its range.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Double(value) => *value,
            Self::Digits { .. } => self.to_string().parse().unwrap_or(f64::NAN),
        }
    }

    /// Whether a double can stand for this number without losing a digit.
    pub fn fits_double(&self) -> bool {
        let Self::Digits { digits, .. } = self else { return true };
        let value = self.to_f64().abs();
        let digits = digits.trim_end_matches('0');
        let read_back = format!("{value:.*e}", digits.len().saturating_sub(1)).replace('.', "");
        digits.is_empty() || (value.is_normal() && digits.len() <= 17 && read_back.starts_with(digits))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.push_to(&mut text);
        f.write_str(&text)
    }
}
