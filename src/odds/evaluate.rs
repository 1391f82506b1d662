//! From an expression to its distribution.

use super::combine::{self, combine};
use super::cost::{Price, Shape};
use super::distribution::{Distribution, Mixture};
use super::operator::Relation;
use super::parser::Source;
use super::pool::{Depth, Pool};
use super::rolled::Rolled;
use super::span::Span;
use super::syntax::{Expr, Link, Roll};
use super::terms::{self, Start};
use crate::number::Factored;
use crate::progress::Progress;
use anyhow::Result;
use num_bigint::BigInt;

pub struct Evaluator<'a> {
    source: &'a Source,
    depth: Depth,
    /// What each name stands for in the case at hand.
    names: Vec<Span>,
    /// The work priced so far.
    pub spent: f64,
    expected: f64,
    progress: &'a Progress,
}

impl<'a> Evaluator<'a> {
    pub fn new(source: &'a Source, depth: Depth, expected: f64, progress: &'a Progress) -> Self {
        Self { source, depth, names: Vec::new(), spent: 0.0, expected, progress }
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<Distribution> {
        match expr {
            Expr::Number(number) => Ok(Distribution::within(Span::point(*number))),
            Expr::Name { level, .. } => Ok(Distribution::within(self.names[*level])),
            Expr::Negate(inner) => Ok(self.evaluate(inner)?.negated()),
            Expr::Abs(inner) => Ok(self.evaluate(inner)?.map(Span::abs)),
            Expr::Chain(first, links) => self.chain(first, links),
            Expr::Roll(roll) => self.roll(roll),
            Expr::If(parts) => {
                let truth =
                    self.evaluate(&parts[0])?.map(|span| Relation::Unequal.between(span, Span::point(0)));
                self.for_each_case(&[truth], |this, truth| match truth[0].as_point() {
                    Some(truth) => this.evaluate(&parts[2 - truth as usize]),
                    // A fault here may be one that the test guards against; if not, a known case shows it.
                    None => {
                        let [yes, no] = [1, 2]
                            .map(|part| this.evaluate(&parts[part]).map_or(Span::ANY, |own| own.span()));
                        Ok(Distribution::within(yes.hull(no)))
                    }
                })
            }
            Expr::Let { value, body, .. } => {
                let value = self.evaluate(value)?;
                self.for_each_case(&[value], |this, value| {
                    this.names.push(value[0]);
                    let result = this.evaluate(body);
                    this.names.pop();
                    result
                })
            }
        }
    }

    fn chain(&mut self, first: &Expr, links: &[Link]) -> Result<Distribution> {
        let (start, steps) = terms::plan(first, links, self.depth);
        let mut so_far = match start {
            Start::Term(term) => self.evaluate(term)?,
            Start::Dice(pool) => self.throw(&pool, Vec::new())?,
        };
        for (operator, operand, place) in steps {
            let operand = self.evaluate(operand)?;
            let result = self
                .spend(&combine::price(&so_far, operator, &operand))
                .and_then(|()| combine(&so_far, operator, &operand));
            so_far = result.map_err(|fault| self.source.fault(place.clone(), fault))?;
        }
        Ok(so_far)
    }

    fn roll(&mut self, roll: &Roll) -> Result<Distribution> {
        let rolled = Rolled::of(roll);
        let numbers =
            rolled.numbers.iter().map(|number| self.evaluate(number)).collect::<Result<Vec<_>>>()?;
        let totals = roll.totals().map(|total| self.evaluate(total)).collect::<Result<Vec<_>>>()?;
        let mut result = self.for_each_case(&numbers, |this, spans| {
            let Some(values) = spans.iter().map(|span| span.as_point()).collect::<Option<Vec<_>>>() else {
                return Ok(Distribution::within(rolled.vague_result(spans)));
            };
            let result = rolled.pool(&values, this.depth).and_then(|pool| this.throw(&pool, totals.clone()));
            result.map_err(|fault| this.source.fault(roll.place.clone(), fault))
        })?;
        // An exploding count of dice leaves weight vague, but Wald's identities give the moments.
        if rolled.is_only_the_count() && !numbers[0].vague.is_empty() {
            let one = self.throw(&rolled.pool(&[1], self.depth)?, Vec::new())?.exact_moments();
            result.moments = one.zip(numbers[0].exact_moments()).map(|(one, count)| one.repeated(&count));
        }
        Ok(result)
    }

    fn throw(&mut self, pool: &Pool, totals: Vec<Distribution>) -> Result<Distribution> {
        self.spend(&pool.price(&totals.iter().map(Shape::of).collect::<Vec<_>>()))?;
        pool.distribution(totals)
    }

    /// Mixes `result` over every combination of outcomes of the independent `choices`.
    fn for_each_case(
        &mut self,
        choices: &[Distribution],
        mut result: impl FnMut(&mut Self, &[Span]) -> Result<Distribution>,
    ) -> Result<Distribution> {
        let entries: Vec<Vec<_>> = choices.iter().map(|choice| choice.entries().collect()).collect();
        if entries.iter().all(|entries| entries.len() == 1) {
            return result(self, &entries.iter().map(|entries| entries[0].0).collect::<Vec<_>>());
        }
        let out_of = choices.iter().fold(Factored::default(), |total, choice| total.times(&choice.total));
        let mut mixture = Mixture::new();
        let mut case = vec![0; choices.len()];
        loop {
            let (spans, weights): (Vec<_>, Vec<_>) =
                entries.iter().zip(&case).map(|(entries, &index)| entries[index]).unzip();
            let part = result(self, &spans)?;
            let (outcomes, bits) = mixture.size();
            let shape = Shape::new(Span::ANY, outcomes, bits);
            self.spend(&Price { shape, work: Shape::of(&part).mixed_into(shape.bits) })?;
            mixture.add(&part, &weights.into_iter().product::<BigInt>(), &out_of);
            let Some(turning) = (0..case.len()).find(|&digit| case[digit] + 1 < entries[digit].len()) else {
                return Ok(mixture.finish());
            };
            case[..turning].fill(0);
            case[turning] += 1;
        }
    }

    fn spend(&mut self, price: &Price) -> Result<()> {
        // What was accepted on its estimate is allowed to run somewhat over.
        price.check(self.spent / 2.0)?;
        self.progress.set(self.spent, self.expected);
        self.spent += price.work;
        Ok(())
    }
}
