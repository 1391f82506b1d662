//! Whole-number weights over one total; nothing is divided until it is printed.

use super::span::Span;
use crate::number::{Factored, Fraction};
use num_bigint::BigInt;
use num_traits::{One, Zero};
use std::collections::BTreeMap;

/// Outcomes in ascending order, each with a positive weight.
pub type Weights = Vec<(i128, BigInt)>;

#[derive(Clone, Debug, Default)]
pub struct Distribution {
    pub known: Weights,
    /// Weight whose outcome is known only to lie in a span: one entry for each kind of ends.
    pub vague: Vec<(Span, BigInt)>,
    /// The sum of all the weights.
    pub total: Factored,
    /// Exact in spite of vague weight, where the way that this was built gives them.
    pub moments: Option<Moments>,
}

#[derive(Clone, Debug)]
pub struct Moments {
    pub mean: Fraction,
    /// The mean of the square.
    pub square: Fraction,
}

impl Distribution {
    /// `weights` must add up to `total`.
    pub fn new(known: Weights, total: Factored) -> Self {
        Self { known, total, ..Self::default() }
    }

    /// Certain to lie in `span`.
    pub fn within(span: Span) -> Self {
        Self::default().with_rest_in(span)
    }

    /// The distribution with all the weight that its total still lacks put in `span`.
    pub fn with_rest_in(mut self, span: Span) -> Self {
        let rest = self.total.value() - sum(&self.known) - sum(&self.vague);
        self.add(span, rest);
        self
    }

    pub fn add(&mut self, span: Span, weight: BigInt) {
        if weight.is_zero() {
            return;
        }
        if let Some(outcome) = span.as_point() {
            match self.known.binary_search_by_key(&outcome, |entry| entry.0) {
                Ok(index) => self.known[index].1 += weight,
                Err(index) => self.known.insert(index, (outcome, weight)),
            }
        } else if let Some(alike) =
            self.vague.iter_mut().find(|entry| entry.0.open_ends() == span.open_ends())
        {
            *alike = (alike.0.hull(span), &alike.1 + weight);
        } else {
            self.vague.push((span, weight));
        }
    }

    /// Every weight, known or vague, with its span.
    pub fn entries(&self) -> impl Iterator<Item = (Span, &BigInt)> {
        let known = self.known.iter().map(|(outcome, weight)| (Span::point(*outcome), weight));
        known.chain(self.vague.iter().map(|(span, weight)| (*span, weight)))
    }

    pub fn span(&self) -> Span {
        self.entries().map(|(span, _)| span).reduce(Span::hull).expect("a distribution has weight")
    }

    /// The distribution of a function, which must take a single outcome to a single outcome.
    pub fn map(&self, function: impl Fn(Span) -> Span) -> Self {
        let known =
            self.known.iter().map(|(outcome, weight)| (function(Span::point(*outcome)).low, weight.clone()));
        let mut mapped = Self::new(collect(known), self.total.clone());
        self.vague.iter().for_each(|(span, weight)| mapped.add(function(*span), weight.clone()));
        mapped
    }

    pub fn negated(&self) -> Self {
        Self { moments: self.moments.as_ref().map(Moments::negated), ..self.map(Span::negated) }
    }

    pub fn exact_moments(&self) -> Option<Moments> {
        if !self.vague.is_empty() {
            return self.moments.clone();
        }
        let ([first, second], total) = (power_sums(&self.known), self.total.value());
        Some(Moments { mean: Fraction::new(first, total.clone()), square: Fraction::new(second, total) })
    }
}

impl Moments {
    /// Of a count that is not rolled.
    pub fn certain(count: u64) -> Self {
        Self { mean: i128::from(count).into(), square: i128::from(count).pow(2).into() }
    }

    pub fn variance(&self) -> Fraction {
        self.square.minus(&self.mean.times(&self.mean))
    }

    pub fn negated(&self) -> Self {
        Self { mean: self.mean.clone().negated(), square: self.square.clone() }
    }

    /// Of the sum with an independent roll.
    pub fn plus(&self, other: &Self) -> Self {
        let cross = self.mean.times(&other.mean).scaled(2);
        Self {
            mean: self.mean.plus(&other.mean).reduced(),
            square: self.square.plus(&other.square).plus(&cross).reduced(),
        }
    }

    /// Of the sum of independent copies, as many as an independent `count`.
    pub fn repeated(&self, count: &Self) -> Self {
        let square =
            count.mean.times(&self.variance()).plus(&count.square.times(&self.mean).times(&self.mean));
        Self { mean: count.mean.times(&self.mean).reduced(), square: square.reduced() }
    }

    /// Of the product with an independent roll.
    pub fn times(&self, other: &Self) -> Self {
        Self {
            mean: self.mean.times(&other.mean).reduced(),
            square: self.square.times(&other.square).reduced(),
        }
    }
}

pub fn sum<T>(weights: &[(T, BigInt)]) -> BigInt {
    weights.iter().map(|(_, weight)| weight).sum()
}

/// Σ weight·outcome and Σ weight·outcome².
pub fn power_sums(weights: &[(i128, BigInt)]) -> [BigInt; 2] {
    let (mut first, mut second, mut term) = (BigInt::ZERO, BigInt::ZERO, BigInt::ZERO);
    for (outcome, weight) in weights {
        term.clone_from(weight);
        term *= *outcome;
        first += &term;
        term *= *outcome;
        second += &term;
    }
    [first, second]
}

/// Weights from entries in any order, with repeats.
pub fn collect(entries: impl IntoIterator<Item = (i128, BigInt)>) -> Weights {
    let mut weights: Weights = entries.into_iter().filter(|(_, weight)| !weight.is_zero()).collect();
    weights.sort_by_key(|entry| entry.0);
    weights.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1 += &later.1;
        }
        same
    });
    weights
}

/// Adds `terms`, each moved up by `shift` and multiplied by `factor`, which is positive.
pub fn add_scaled(sum: &mut Weights, terms: &[(i128, BigInt)], shift: i128, factor: &BigInt) {
    let Some(first) = terms.first() else { return };
    let (length, plain) = (sum.len(), factor.is_one());
    let mut index = sum.partition_point(|entry| entry.0 < first.0 + shift);
    for (outcome, weight) in terms {
        let outcome = outcome + shift;
        while index < length && sum[index].0 < outcome {
            index += 1;
        }
        match sum[..length].get_mut(index).filter(|entry| entry.0 == outcome) {
            Some(entry) if plain => entry.1 += weight,
            Some(entry) => entry.1 += weight * factor,
            None => sum.push((outcome, weight * factor)),
        }
    }
    if length > 0 && sum.len() > length && sum[length].0 < sum[length - 1].0 {
        // Two sorted runs, which the stable sort merges in one pass.
        sum.sort_by_key(|entry| entry.0);
    }
}

/// Distributions being added up, each taken with some chance.
pub struct Mixture {
    known: BTreeMap<i128, BigInt>,
    /// Holds the vague weights and the total so far.
    rest: Distribution,
    /// What the vague parts' moments add beyond their known weights; none once that is unknown.
    beyond: Option<[Fraction; 2]>,
}

impl Mixture {
    pub fn new() -> Self {
        Self { known: BTreeMap::new(), rest: Distribution::default(), beyond: Some([0.into(), 0.into()]) }
    }

    /// Adds `part` with the chance `weight`/`out_of`.
    pub fn add(&mut self, part: &Distribution, weight: &BigInt, out_of: &Factored) {
        let own_total = part.total.times(out_of);
        let total = self.rest.total.lcm(&own_total);
        if total != self.rest.total {
            let growth = total.over(&self.rest.total).value();
            self.known
                .values_mut()
                .chain(self.rest.vague.iter_mut().map(|entry| &mut entry.1))
                .for_each(|own| *own *= &growth);
        }
        let factor = total.over(&own_total).value() * weight;
        self.rest.total = total;
        part.known
            .iter()
            .for_each(|(outcome, own)| *self.known.entry(*outcome).or_default() += own * &factor);
        part.vague.iter().for_each(|(span, own)| self.rest.add(*span, own * &factor));
        if !part.vague.is_empty() {
            self.beyond = self.beyond.take().zip(part.moments.as_ref()).map(|(so_far, moments)| {
                let (known, chance) =
                    (power_sums(&part.known), Fraction::new(weight.clone(), out_of.value()));
                let own = |power: usize| Fraction::new(known[power].clone(), part.total.value());
                let more = [moments.mean.minus(&own(0)), moments.square.minus(&own(1))];
                [0, 1].map(|power| so_far[power].plus(&more[power].times(&chance)).reduced())
            });
        }
    }

    /// How many outcomes it has so far, and the length of their total.
    pub fn size(&self) -> (f64, f64) {
        (self.known.len() as f64, self.rest.total.bits())
    }

    pub fn finish(self) -> Distribution {
        let mut mixed = Distribution { known: self.known.into_iter().collect(), ..self.rest };
        mixed.moments = self.beyond.filter(|_| !mixed.vague.is_empty()).map(|[mean, square]| {
            let [first, second] = power_sums(&mixed.known).map(|sum| Fraction::new(sum, mixed.total.value()));
            Moments { mean: mean.plus(&first), square: square.plus(&second) }
        });
        mixed
    }
}
