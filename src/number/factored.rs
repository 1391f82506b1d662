//! Counts of throws kept as products of small primes, so that fractions over them reduce
//! without a big gcd.

use super::Fraction;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;
use std::collections::BTreeMap;

/// A positive integer, as each prime's exponent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Factored(BTreeMap<u64, u64>);

impl Factored {
    pub fn new(mut number: u64) -> Self {
        let mut primes = BTreeMap::new();
        let mut trial = 2;
        while number > 1 {
            if trial > number / trial {
                trial = number;
            }
            if number.is_multiple_of(trial) {
                *primes.entry(trial).or_insert(0) += 1;
                number /= trial;
            } else {
                trial += 1;
            }
        }
        Self(primes)
    }

    pub fn pow(&self, exponent: u64) -> Self {
        Self(self.0.iter().map(|(&prime, &own)| (prime, own * exponent)).collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        self.merged(other, |a, b| a + b)
    }

    pub fn lcm(&self, other: &Self) -> Self {
        self.merged(other, u64::max)
    }

    /// The quotient by a divisor of this number.
    pub fn over(&self, divisor: &Self) -> Self {
        self.merged(divisor, |a, b| a - b)
    }

    /// About how long the number is.
    pub fn bits(&self) -> f64 {
        self.0.iter().map(|(&prime, &exponent)| exponent as f64 * (prime as f64).log2()).sum()
    }

    pub fn value(&self) -> BigInt {
        let power =
            |(&prime, &exponent): (&u64, &u64)| num_traits::pow(BigInt::from(prime), exponent as usize);
        let odd: BigInt = self.0.range(3..).map(power).product();
        odd << self.0.get(&2).copied().unwrap_or(0)
    }

    /// `ways`/`total` in lowest terms, where `total` has no primes but those of this number.
    pub fn reduce(&self, mut ways: BigInt, mut total: BigInt) -> Fraction {
        if ways.is_zero() {
            return Fraction::from(0);
        }
        for &prime in self.0.keys() {
            // Squaring after each success strips a high power in few divisions.
            let mut ladder = vec![BigInt::from(prime)];
            let mut climbing = true;
            while let Some(power) = ladder.pop() {
                let divides = ways.is_multiple_of(&power) && total.is_multiple_of(&power);
                climbing &= divides;
                if divides {
                    ways /= &power;
                    total /= &power;
                }
                if climbing {
                    let square = &power * &power;
                    ladder.extend([power, square]);
                }
            }
        }
        Fraction::lowest(ways, total)
    }

    fn merged(&self, other: &Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        let mut primes = self.0.clone();
        for (&prime, &exponent) in &other.0 {
            let own = primes.entry(prime).or_insert(0);
            *own = merge(*own, exponent);
        }
        Self(primes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_rational::BigRational;

    #[test]
    fn stripping_primes_gives_lowest_terms() {
        for (base, exponent) in [(1, 3), (6, 0), (6, 21), (20, 9), (97, 13)] {
            let total = Factored::new(base).pow(exponent);
            assert_eq!(total.value(), BigInt::from(base).pow(exponent as u32));
            for power in 0..25 {
                let ways = BigInt::from(2 * 3 * 3 * 5 * 97).pow(power);
                let reduced = total.reduce(ways.clone(), total.value()).into_ratio();
                assert_eq!(reduced.into_raw(), BigRational::new(ways, total.value()).into_raw());
            }
        }
    }
}
