//! Random expressions against throwing every die in every way.

use super::operator::{Operator, Rounding};
use super::parser::{Source, parse};
use super::syntax::*;
use super::{Listing, Odds, Question, Verdict};
use crate::number::{Fraction, Precision};
use crate::progress::Progress;
use crate::random::Random;
use num_bigint::BigInt;
use num_rational::BigRational;
use std::collections::BTreeMap;

type Chances<T> = BTreeMap<T, BigRational>;

fn certain<T: Ord>(value: T) -> Chances<T> {
    [(value, BigRational::from_integer(1.into()))].into()
}

fn then<T, U: Ord>(chances: &Chances<T>, mut next: impl FnMut(&T) -> Chances<U>) -> Chances<U> {
    let mut result = Chances::new();
    for (value, chance) in chances {
        next(value).into_iter().for_each(|(value, own)| *result.entry(value).or_default() += own * chance);
    }
    result
}

fn one_of(faces: &[i128]) -> Chances<i128> {
    let each: Chances<usize> =
        (0..faces.len()).map(|index| (index, BigRational::new(1.into(), faces.len().into()))).collect();
    then(&each, |&index| certain(faces[index]))
}

fn joined(a: &Chances<Vec<i128>>, b: &Chances<Vec<i128>>) -> Chances<Vec<i128>> {
    then(a, |x| {
        then(b, |y| {
            let mut both = [&x[..], y].concat();
            both.sort_unstable();
            certain(both)
        })
    })
}

struct BruteForce {
    depth: u32,
    names: Vec<i128>,
}

impl BruteForce {
    fn of(&mut self, expr: &Expr) -> Chances<i128> {
        match expr {
            Expr::Number(number) => certain(*number),
            Expr::Name { level, .. } => certain(self.names[*level]),
            Expr::Negate(inner) => then(&self.of(inner), |x| certain(-x)),
            Expr::Abs(inner) => then(&self.of(inner), |x| certain(x.abs())),
            Expr::If(parts) => {
                then(&self.of(&parts[0]), |&test| self.of(&parts[if test == 0 { 2 } else { 1 }]))
            }
            Expr::Let { value, body, .. } => then(&self.of(value), |&value| {
                self.names.push(value);
                let result = self.of(body);
                self.names.pop();
                result
            }),
            Expr::Chain(first, links) => links.iter().fold(self.of(first), |left, link| {
                let right = self.of(&link.operand);
                then(&left, |&a| then(&right, |&b| certain(apply(link.operator, a, b))))
            }),
            Expr::Roll(roll) => {
                let pool = roll.members.iter().fold(certain(vec![]), |pool, member| match member {
                    Member::Total(total) => {
                        joined(&pool, &then(&self.of(total), |&total| certain(vec![total])))
                    }
                    Member::Dice(dice) => joined(&pool, &self.dice(dice)),
                });
                then(&pool, |dice| certain(self.read(roll, dice)))
            }
        }
    }

    /// The samples roll only a die's count; every other number is written out or named.
    fn fixed(&mut self, number: &Expr) -> i128 {
        *self.of(number).keys().next().unwrap()
    }

    fn passes(&mut self, test: &Test<Expr>, face: i128) -> bool {
        test.relation.allows(face.cmp(&self.fixed(&test.target)))
    }

    fn dice(&mut self, dice: &Dice) -> Chances<Vec<i128>> {
        let faces: Vec<_> = match &dice.faces {
            Faces::Sides(sides) => (1..=self.fixed(sides)).collect(),
            Faces::Fate => vec![-1, 0, 1],
            Faces::Listed(faces) => faces.iter().map(|face| self.fixed(face)).collect(),
        };
        let die = then(&one_of(&faces), |&face| match &dice.reroll {
            Some((Reroll::Once, test)) if self.passes(test, face) => one_of(&faces),
            Some((_, test)) if self.passes(test, face) => {
                one_of(&faces.iter().copied().filter(|&own| !self.passes(test, own)).collect::<Vec<_>>())
            }
            _ => certain(face),
        });
        let least = dice.least.as_ref().map_or(-99, |least| self.fixed(least));
        let most = dice.most.as_ref().map_or(99, |most| self.fixed(most));
        let die = then(&die, |face| certain(*face.max(&least).min(&most)));
        let mut chain = then(&die, |&face| certain(vec![face]));
        if let Some((explosion, test)) = &dice.explode {
            let top = *die.keys().last().unwrap();
            for _ in 0..self.depth {
                chain = then(&die, |&face| {
                    match test.as_ref().map_or(face == top, |test| self.passes(test, face)) {
                        false => certain(vec![face]),
                        true if *explosion == Explosion::Compound => {
                            then(&chain, |rest| certain(vec![face + rest[0]]))
                        }
                        true => joined(&certain(vec![face]), &chain),
                    }
                });
            }
        }
        then(&self.of(&dice.count), |&count| {
            (0..count).fold(certain(vec![]), |pool, _| joined(&pool, &chain))
        })
    }

    fn read(&mut self, roll: &Roll, sorted: &[i128]) -> i128 {
        let all = sorted.len() as i128;
        let kept = match roll.keep.as_ref().map(|keep| keep.map(&mut |count| self.fixed(count))) {
            None => 0..all,
            Some(Keep::Highest(count)) => all - count..all,
            Some(Keep::Lowest(count)) => 0..count,
            Some(Keep::Drop { highest, lowest }) => lowest..all - highest,
        };
        let dice: Vec<_> =
            (0..).zip(sorted).filter(|(place, _)| kept.contains(place)).map(|(_, &face)| face).collect();
        let most =
            |count: &dyn Fn(i128) -> usize| dice.iter().map(|&face| count(face)).max().unwrap_or(0) as i128;
        match &roll.score {
            Score::Sum => dice.iter().sum(),
            Score::Pattern(Pattern::LargestSet) => {
                most(&|face| dice.iter().filter(|&&other| other == face).count())
            }
            Score::Pattern(Pattern::LongestStraight) => {
                most(&|face| (face..).take_while(|next| dice.contains(next)).count())
            }
            Score::Count { success, failure } => {
                let mut count = |test| dice.iter().filter(|&&face| self.passes(test, face)).count() as i128;
                count(success) - failure.as_ref().map_or(0, count)
            }
        }
    }
}

fn apply(operator: Operator, a: i128, b: i128) -> i128 {
    let quotient = || num_rational::Ratio::new(a, b);
    match operator {
        Operator::Divide(Rounding::Down) => quotient().floor().to_integer(),
        Operator::Divide(Rounding::Up) => quotient().ceil().to_integer(),
        Operator::Divide(Rounding::Nearest) => {
            (quotient() + num_rational::Ratio::new(1, 2)).floor().to_integer()
        }
        _ => operator.apply(a, b).unwrap(),
    }
}

struct Sampler(Random);

impl Sampler {
    fn pick(&mut self, choices: &str) -> String {
        let choices: Vec<_> = choices.split('|').collect();
        choices[self.0.below(choices.len())].into()
    }

    fn dice(&mut self) -> String {
        let parts = [
            "|2|3|0|2|(d3-1)|(n)",
            "d",
            "3|4|2|F|{1,1,5}|{-2,0,3,9}|n",
            "||||ro1|rr<=1|ro>=n",
            "|||||min2|max3",
            "|||!|!!|!>=3|!!=1|x",
        ];
        parts.map(|part| self.pick(part)).concat()
    }

    fn expression(&mut self, levels: u32) -> String {
        let reading = ["|||kh|kh2|kl2|dl1|dh1|dh1dl1|kh0|kh(n)", "||||cs>=2|cs<=n|cs>=3df1"]
            .map(|part| self.pick(part))
            .concat();
        let shape = self.pick(match levels {
            0 => "D~|D~|D~|{D+D}~|largest_set(D)|longest_straight(D+D)|n|-2",
            _ => "E+E|E-E-E|E*E|(E>=E)|(E!=E)|E/(d2+1)|ceil((n-d9)/-2)+E|round((d9-5)/d{-2,2,4})|min(E,E)|max(E,E,1)|abs(E)|-E\
                  |{E,E,E}~|if(E,E,E)|(let m = E in m*m-E)|D+D-D",
        });
        let expand = |c: char| match c {
            'D' => self.dice(),
            'E' => format!("({})", self.expression(levels - 1)),
            '~' => reading.clone(),
            c => c.into(),
        };
        shape.chars().map(expand).collect()
    }

    fn sample(&mut self, levels: u32) -> String {
        format!("let n = {} in {}", self.pick("2|3|d2+1"), self.expression(levels))
    }
}

fn is_fair_refusal(error: &anyhow::Error) -> bool {
    ["never ends", "limit on work"].iter().any(|cause| error.to_string().contains(cause))
}

#[test]
fn capped_games_match_brute_force() {
    let mut sampler = Sampler(Random::new(40));
    let mut refused = 0;
    for case in 0..900 {
        let (text, depth) = (sampler.sample(u32::from(case % 3 == 0)), sampler.0.below(3) as u32);
        match Odds::to_depth(&text, depth) {
            Err(error) if is_fair_refusal(&error) => refused += 1,
            Err(error) => panic!("{error}"),
            Ok(odds) => {
                let expected =
                    BruteForce { depth, names: vec![] }.of(&parse(&Source::new(&text).unwrap()).unwrap());
                assert_eq!(odds.outcomes(), Vec::from_iter(expected), "{text} at depth {depth}");
            }
        }
    }
    assert!(refused < 200, "{refused} samples were refused");
}

/// A cap of 45 changes each chance by far less than the six digits compared, and vague weight
/// put in a wrong span would show as a row that is wrong outright.
#[test]
fn unlimited_games_match_deeply_capped_ones() {
    let mut sampler = Sampler(Random::new(41));
    let solve = |text: &str, cap| {
        Question::new(text, cap, Precision::Digits(6))?.answer(&Progress::default(), Verdict::Complete)
    };
    let near =
        |value: &crate::number::Value| Precision::Digits(12).round(value).map(|rounded| rounded.to_f64());
    let mut compared = 0;
    for case in 0..400 {
        let text = sampler
            .sample(u32::from(case % 4 == 0))
            .replace("!>=3", "!")
            .replace("let n = d2+1", "let n = 3");
        let simple = text.matches(['!', 'x']).count() - text.matches("max").count() <= 2;
        let (true, Some(Ok(unlimited)), Some(Ok(capped))) =
            (simple, simple.then(|| solve(&text, None)), simple.then(|| solve(&text, Some(45))))
        else {
            continue;
        };
        let rows: Vec<_> = Listing::lines(&unlimited).collect();
        for (own, other) in
            rows.iter().zip(capped.lines_for(rows.iter().map(|line| line.outcome..=line.outcome)))
        {
            for (own, other) in [(&own.probability, &other.probability), (&own.at_least, &other.at_least)] {
                assert!(near(own).is_none_or(|own| (own - near(other).unwrap()).abs() < 1e-6), "{text}");
            }
        }
        for (own, other) in unlimited.moments().into_iter().flatten().zip(capped.moments().unwrap()) {
            let other = near(&other).unwrap();
            assert!(near(&own).is_none_or(|own| (own - other).abs() <= 1e-3 * (1.0 + other.abs())), "{text}");
        }
        compared += usize::from(!unlimited.is_finite());
    }
    assert!(compared > 30, "only {compared} had explosions");
}

#[test]
fn large_pools_agree_between_the_fast_and_the_general_method() {
    // Doubled faces are no longer consecutive, and a comma group is convolved die by die.
    for (fast, general) in [
        ("40d6kh17", "40d{2,4,6,8,10,12}kh17/2"),
        ("25d4kl9", "25d{2,4,6,8}kl9/2"),
        ("30d6-20d4", "30d6*1-20d4*1"),
    ] {
        assert_eq!(Odds::of(fast).unwrap().outcomes(), Odds::of(general).unwrap().outcomes());
    }
    let chance = Fraction::new(1, BigInt::from(6).pow(300)).into_ratio();
    assert_eq!(
        Odds::of("300d6").unwrap().outcomes()[1].1.clone().into_raw(),
        (chance * BigInt::from(300)).into_raw()
    );
}

#[test]
fn random_text_is_answered_or_refused() {
    let pieces = "d|d|6|2|0|20|%|f|(|)|{|}|,|+|-|*|/|!|!!|x|k|kh|dl|ro|rr|r|cs|df|min|max|>=|<|=|==| |let a=| in |a|if(|ceil(|largest_set(|é|１|×|\u{1b}|.|²|99999999999";
    let mut sampler = Sampler(Random::new(42));
    for _ in 0..20_000 {
        let text: String = (0..sampler.0.below(9)).map(|_| sampler.pick(pieces)).collect();
        match Question::new(&text, Some(1), Precision::Double) {
            Ok(question) => assert!(!question.reading().is_empty()),
            Err(error) => assert!(error.to_string().contains('^'), "{text}: {error}"),
        }
    }
}
