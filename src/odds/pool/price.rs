//! What a pool will cost, by the method that it will take.

use super::Pool;
use super::die::{Dice, weight};
use super::explode::{Depth, explosions_for_sum, explosions_needed, scores};
use super::extra_dice::explosions_that_matter;
use super::keep::Window;
use super::sums::{is_sparse, selections};
use crate::odds::cost::{MOST_BYTES, Price, STEP, Shape, product};
use crate::odds::operator::Operator;
use crate::odds::span::Span;
use crate::odds::syntax::{Explosion, Keep, Pattern, Score};
use num_integer::Integer;

/// The size of so many dice alike.
#[derive(Clone, Copy)]
struct Size {
    die: Shape,
    count: f64,
    /// The spacing of its faces, and how many terms its recurrence has.
    step: i128,
    terms: f64,
}

impl Size {
    fn new(faces: &[(i128, u64)], count: f64) -> Self {
        let (first, last) = (faces[0].0, faces[faces.len() - 1].0);
        let step = faces.iter().fold(0, |step, (face, _)| (face - first).gcd(&step));
        let runs = faces.chunk_by(|a, b| a.1 == b.1 && a.0 + step == b.0).count();
        let die = Shape::new(Span::new(first, last), faces.len() as f64, (weight(faces) as f64).log2());
        Self { die, count, step, terms: faces.len().min(2 * runs) as f64 }
    }

    fn irregular(die: Shape, count: f64) -> Self {
        Self { die, count, step: 1, terms: die.outcomes }
    }

    fn span(self) -> Span {
        self.die.span.times(Span::point(self.count as i128))
    }
}

impl Pool {
    pub fn price(&self, totals: &[Shape]) -> Price {
        let by_itself = self.keep.is_none() && !matches!(self.score, Score::Pattern(_));
        let score = if by_itself { self.score } else { Score::Sum };
        let scored = |die: Shape| Shape::new(score.of(die.span), die.outcomes, die.bits);
        let mut sizes: Vec<_> = totals.iter().map(|&total| Size::irregular(scored(total), 1.0)).collect();
        let (mut chains, mut cases, mut work) = (Vec::new(), 1.0, 4.0 * STEP);
        for dice in &self.dice {
            let count = dice.count as f64;
            work += 200.0 * (dice.stops.len() + dice.triggers.len()) as f64;
            match (dice.explosion, by_itself, score) {
                (None, ..) => sizes.push(Size::new(&scores(dice, score)[0], count)),
                (Some(Explosion::NewDie), true, _) | (Some(Explosion::Compound), true, Score::Sum) => {
                    chains.push(exploding_sum(dice, dice.count, score, self.depth));
                }
                (Some(Explosion::Compound), ..) => {
                    let chain = exploding_sum(dice, 1, Score::Sum, self.depth.for_pool_of(dice.count));
                    work += chain.work;
                    sizes.push(Size::irregular(scored(chain.shape), count));
                }
                (Some(Explosion::NewDie), false, _) => {
                    let (own_cases, extra) = self.extra_dice(dice);
                    cases *= own_cases;
                    sizes.extend([Size::new(&dice.stops, count), Size::new(&dice.triggers, extra)]);
                }
            }
        }
        let mut price = match self.score {
            _ if by_itself => sum(&sizes),
            Score::Pattern(pattern) => self::pattern(&sizes, pattern),
            _ => self.kept(&sizes),
        };
        if cases > 1.0 {
            price.shape.bits *= 3.0;
            price.work = cases * (price.work + price.shape.mixed_into(price.shape.bits)) / 2.0;
        }
        chains.into_iter().fold(Price { work: price.work + work, ..price }, |sum, chain| {
            let next = sum.shape.combined(Operator::Add, chain.shape);
            Price { work: sum.work + chain.work + next.work, ..next }
        })
    }

    /// How many cases the explosions of `dice` split into, and the most dice that they add.
    fn extra_dice(&self, dice: &Dice) -> (f64, f64) {
        let count = dice.count as f64;
        match (self.depth, self.keep) {
            (Depth::Capped(depth), _) => {
                ((count + 1.0) * (count * depth as f64 / 2.0 + 1.0), count * (depth + 1) as f64)
            }
            (_, Some(Keep::Highest(kept) | Keep::Lowest(kept))) => {
                (selections([(dice.triggers.len() as f64 + 1.0, kept as f64)].into_iter()), kept as f64)
            }
            (Depth::Unlimited { bits }, _) => {
                let needed =
                    || explosions_needed(dice.count, weight(&dice.stops), weight(&dice.triggers), bits);
                let most = explosions_that_matter(self, dice).unwrap_or_else(needed) as f64;
                (most + 1.0, most)
            }
        }
    }

    fn kept(&self, sizes: &[Size]) -> Price {
        let (faces, span, bits) = spread(sizes);
        let dice: f64 = sizes.iter().map(|size| size.count).sum();
        let window = Window::new(self.keep, dice as u64);
        let (kept, end) = (window.length() as f64, window.end as f64);
        let choices = selections([(faces, kept)].into_iter());
        let shape = Shape::new(
            self.score.of(span).times(Span::new(window.length().min(1).into(), window.length().into())),
            choices,
            bits,
        );
        // Each face raises a number to the power of nearly all the dice.
        let powers = 2.0 * faces * product(bits / 2.0, bits / 2.0);
        if let ([size], Score::Sum, 0) = (sizes, self.score, window.start)
            && size.terms <= 2.0
            && size.step == 1
        {
            let work = kept * shape.outcomes * product(bits, 0.0) / 2.0
                + faces * (kept * kept / 2.0 + 8.0) * product(bits, end);
            return Price { shape, work: work + powers };
        }
        let (states, moves) = states_and_moves(sizes, faces, end);
        // On average a state holds a third of the dice, over half of the faces.
        let compounds = matches!(self.depth, Depth::Unlimited { .. })
            && self.dice.iter().any(|dice| dice.explosion == Some(Explosion::Compound));
        let length = if compounds { shape.outcomes.min(faces) / 3.0 } else { shape.outcomes / 5.0 }
            + 4.0 * sizes.len() as f64;
        let held = bits * end / dice.max(1.0) / 3.0;
        let work = length * (moves * product(held, held) + states * product(held, bits));
        Price { shape, work: work + powers + holding(states / faces * shape.bytes() / 8.0) }
    }
}

/// The states and the moves of the keeping DP, summed over its faces.
fn states_and_moves(sizes: &[Size], faces: f64, end: f64) -> (f64, f64) {
    let (states_of, moves_of) = (|n: f64| n + 1.0, |n: f64| (n + 1.0) * (n + 2.0) / 2.0);
    let apart = |(index, a): (usize, &Size)| {
        sizes[..index].iter().all(|b| a.die.span.high < b.die.span.low || b.die.span.high < a.die.span.low)
    };
    if sizes.iter().enumerate().all(apart) {
        // One kind is done before the next starts. Its first face has one state, its last one move.
        let own = |size: &Size| {
            let (dice, faces) = (size.count.min(end), size.die.outcomes);
            let states = 1.0 + (faces - 1.0) * states_of(dice);
            (states, states + (faces - 2.0).max(0.0) * moves_of(dice))
        };
        return sizes.iter().map(own).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    }
    // Dice with a single face all show at once, so they add no states.
    let free = sizes.iter().filter(|size| size.die.outcomes > 1.0).map(|size| size.count.min(end));
    let each = |per_kind: fn(f64) -> f64, dimensions: f64| {
        let within_window =
            selections([(dimensions * free.clone().count() as f64 + 1.0, (end - 1.0).max(0.0))].into_iter());
        faces * free.clone().map(per_kind).product::<f64>().min(within_window)
    };
    (each(states_of, 1.0), each(moves_of, 2.0))
}

/// The work of filling a table of this size, which is endless if there is no room for it.
fn holding(bytes: f64) -> f64 {
    if bytes > MOST_BYTES { f64::INFINITY } else { bytes }
}

/// How many different faces there are, their span, and the length of the number of throws.
fn spread(sizes: &[Size]) -> (f64, Span, f64) {
    let span = sizes.iter().map(|size| size.die.span).reduce(Span::hull).unwrap_or(Span::point(0));
    let faces = sizes.iter().map(|size| size.die.outcomes).sum::<f64>().min(span.length());
    (faces, span, sizes.iter().map(|size| size.count * size.die.bits).sum())
}

fn sum(sizes: &[Size]) -> Price {
    let span = sizes.iter().map(|size| size.span()).fold(Span::point(0), Span::plus);
    let length =
        (span.length() - 1.0) / sizes.iter().fold(0, |step, size| size.step.gcd(&step)).max(1) as f64 + 1.0;
    let kinds = || sizes.iter().map(|size| (size.die.outcomes, size.count));
    let shape = Shape::new(span, length.min(selections(kinds())), spread(sizes).2);
    let for_each_outcome = |size: &Size| match is_sparse(length, kinds()) {
        true => shape.outcomes * size.count * size.die.outcomes * product(shape.bits, size.die.bits),
        false => length * (size.terms + 3.0) * product(shape.bits, size.die.bits),
    };
    match sizes {
        [only] if only.count <= 1.0 => Price { shape, work: 100.0 * shape.outcomes },
        _ => Price {
            shape,
            work: sizes.iter().map(for_each_outcome).sum::<f64>() + product(shape.bits, shape.bits),
        },
    }
}

fn exploding_sum(dice: &Dice, count: u64, score: Score<i128>, depth: Depth) -> Price {
    let [stops, triggers] = scores(dice, score);
    let bits = ((weight(&stops) + weight(&triggers)) as f64).log2();
    let most = match depth {
        Depth::Capped(depth) => depth + 1,
        Depth::Unlimited { bits } => explosions_for_sum(count, &stops, &triggers, bits),
    } as f64;
    let trigger = Size::new(&triggers, most);
    let span = trigger.span().hull(Span::point(0));
    let extras = Shape::new(span, selections([(trigger.die.outcomes + 1.0, most)].into_iter()), most * bits);
    let stepping = most * extras.outcomes * trigger.die.outcomes / 2.0;
    let (ends, rest) = match depth {
        Depth::Capped(_) => {
            let stop = Size::new(&stops, 1.0).die;
            let chain = extras.combined(Operator::Add, Shape { bits: 0.0, ..stop }).shape;
            (
                sum(&[Size::irregular(chain, count as f64)]),
                stepping * stop.outcomes * product(extras.bits, bits),
            )
        }
        Depth::Unlimited { .. } => {
            let ends = sum(&[Size::new(&stops, count as f64)]);
            let single = if triggers.len() == 1 { 4.0 * most } else { stepping };
            (
                Shape { bits: count as f64 * bits, ..ends.shape }.combined(Operator::Add, extras),
                ends.work + single * product(extras.bits, extras.bits / 16.0),
            )
        }
    };
    Price { work: ends.work + rest, ..ends }
}

fn pattern(sizes: &[Size], pattern: Pattern) -> Price {
    let (faces, _, bits) = spread(sizes);
    let dice: f64 = sizes.iter().map(|size| size.count).sum();
    let showings: f64 = sizes.iter().map(|size| (size.count + 1.0) * (size.count + 2.0) / 2.0).product();
    let states = match pattern {
        Pattern::LargestSet => 1.5 * dice,
        Pattern::LongestStraight => (dice.min(faces) + 1.0).powi(2) / 4.0,
    };
    let work = showings * faces * states * product(bits / 2.0, dice) / 3.0
        + holding(showings * (100.0 + bits / 16.0));
    Price { shape: Shape::new(Span::new(0, dice as i128), dice, bits), work }
}
