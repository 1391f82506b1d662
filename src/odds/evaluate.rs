//! From an expression to its distribution.

use super::combine::{self, combine};
use super::cost::{Price, Shape};
use super::distribution::{Distribution, Mixture};
use super::operator::{Operator, Relation};
use super::parser::Source;
use super::pool::{Depth, Pool};
use super::span::{ENDLESS, Span};
use super::syntax::{Dice, Expr, Faces, Link, Member, Roll, Score};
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
        let (mut so_far, rest) = match simple_sum(first, links, self.depth) {
            Some((pool, rest)) => (self.throw(&pool, Vec::new())?, rest),
            None => {
                (self.evaluate(first)?, links.iter().map(|link| (link.operator, &link.operand)).collect())
            }
        };
        for (operator, written) in rest {
            let operand = self.evaluate(written)?;
            self.spend(&combine::price(&so_far, operator, &operand))?;
            so_far = combine(&so_far, operator, &operand).map_err(|fault| {
                let link =
                    links.iter().find(|link| std::ptr::eq(&link.operand, written)).unwrap_or(&links[0]);
                self.source.fault(link.place.clone(), fault)
            })?;
        }
        Ok(so_far)
    }

    fn roll(&mut self, roll: &Roll) -> Result<Distribution> {
        let rolled = roll.rolled_numbers();
        let numbers = rolled.iter().map(|number| self.evaluate(number)).collect::<Result<Vec<_>>>()?;
        let totals = roll.totals().map(|total| self.evaluate(total)).collect::<Result<Vec<_>>>()?;
        let mut result = self.for_each_case(&numbers, |this, spans| {
            let Some(values) = spans.iter().map(|span| span.as_point()).collect::<Option<Vec<_>>>() else {
                return Ok(Distribution::within(vague_roll(roll, &rolled, spans)));
            };
            let pool = Pool::new(roll, lookup(&rolled, &values), this.depth);
            let result = pool.and_then(|pool| this.throw(&pool, totals.clone()));
            result.map_err(|fault| this.source.fault(roll.place.clone(), fault))
        })?;
        // An exploding count of dice leaves weight vague, but Wald's identities give the moments.
        if let ([Member::Dice(dice)], [count]) = (&roll.members[..], &numbers[..])
            && std::ptr::eq(rolled[0], &dice.count)
            && !count.vague.is_empty()
            && roll.keep.is_none()
            && !matches!(roll.score, Score::Pattern(_))
        {
            let one = self.throw(&Pool::new(roll, lookup(&rolled, &[1]), self.depth)?, Vec::new())?;
            result.moments =
                one.exact_moments().zip(count.exact_moments()).map(|(one, count)| one.repeated(&count));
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

/// The value of each number of a roll: written out, or else the one in `values` for its place
/// in `rolled`.
pub fn lookup<'a>(rolled: &'a [&Expr], values: &'a [i128]) -> impl FnMut(&Expr) -> i128 + 'a {
    move |number| match number {
        Expr::Number(written) => *written,
        _ => {
            values[rolled
                .iter()
                .position(|other| std::ptr::eq(*other, number))
                .expect("every number is listed")]
        }
    }
}

/// Where a roll lies when some of its numbers are themselves vague. Each ordinary die is worth
/// at least 1, and little more can be said.
fn vague_roll(roll: &Roll, rolled: &[&Expr], spans: &[Span]) -> Span {
    let span_of = |number: &Expr| match rolled.iter().position(|other| std::ptr::eq(*other, number)) {
        Some(index) => spans[index],
        None => Span::point(lookup(&[], &[])(number)),
    };
    let ordinary = |dice: &Dice| {
        matches!(dice.faces, Faces::Sides(_)) && dice.most.as_ref().is_none_or(|most| span_of(most).low > 0)
    };
    let positive = roll.totals().next().is_none() && roll.dice().all(ordinary);
    match roll.score {
        Score::Sum if positive && roll.keep.is_none() => Span::new(
            roll.dice().fold(0, |least, dice| span_of(&dice.count).low.max(0).saturating_add(least)),
            ENDLESS,
        ),
        Score::Sum if positive => Span::new(0, ENDLESS),
        Score::Count { failure: None, .. } | Score::Pattern(_) => Span::new(0, ENDLESS),
        _ => Span::ANY,
    }
}

/// If a chain adds and subtracts several simple pools: those as one pool, and the other terms.
pub fn simple_sum<'a>(
    first: &'a Expr,
    links: &'a [Link],
    depth: Depth,
) -> Option<(Pool, Vec<(Operator, &'a Expr)>)> {
    let terms =
        [(Operator::Add, first)].into_iter().chain(links.iter().map(|link| (link.operator, &link.operand)));
    let written_out = |term: &'a Expr| match term {
        Expr::Roll(roll) if roll.is_plain() && roll.rolled_numbers().is_empty() => Some(&**roll),
        _ => None,
    };
    let is_sum = links.iter().all(|link| matches!(link.operator, Operator::Add | Operator::Subtract));
    if !is_sum || terms.clone().filter_map(|(_, term)| written_out(term)).count() < 2 {
        return None;
    }
    let (mut sum, mut rest) = (Pool::empty(depth), Vec::new());
    for (operator, term) in terms {
        let pool = written_out(term).and_then(|roll| Pool::new(roll, lookup(&[], &[]), depth).ok());
        match pool.filter(|pool| pool.is_simple() && sum.has_room()) {
            Some(pool) => sum.absorb(pool, operator == Operator::Subtract),
            None => rest.push((operator, term)),
        }
    }
    Some((sum, rest))
}
