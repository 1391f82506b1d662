//! An expression, as it was read.

use super::operator::{Operator, Relation};
use std::ops::Range;

/// Where something stands in the expression, in characters.
pub type Place = Range<usize>;

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i128),
    /// `level` counts the `let`s outside the one that binds it.
    Name {
        name: String,
        level: usize,
    },
    Negate(Box<Expr>),
    Abs(Box<Expr>),
    /// Applied from the left. A list, so that a long sum does not nest.
    Chain(Box<Expr>, Vec<Link>),
    If(Box<[Expr; 3]>),
    Let {
        name: String,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    Roll(Box<Roll>),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub operator: Operator,
    pub operand: Expr,
    pub place: Place,
}

/// Dice thrown together, and how they are read.
#[derive(Clone, Debug)]
pub struct Roll {
    pub members: Vec<Member>,
    pub keep: Option<Keep<Expr>>,
    pub score: Score<Expr>,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Member {
    Dice(Box<Dice>),
    /// In a group: a total that counts as one die.
    Total(Expr),
}

#[derive(Clone, Debug)]
pub struct Dice {
    pub count: Expr,
    pub faces: Faces,
    pub reroll: Option<(Reroll, Test<Expr>)>,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
    /// With no test, on the top face.
    pub explode: Option<(Explosion, Option<Test<Expr>>)>,
}

#[derive(Clone, Debug)]
pub enum Faces {
    Sides(Expr),
    Fate,
    Listed(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reroll {
    Once,
    Repeatedly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explosion {
    /// Adds a new die to the pool.
    NewDie,
    /// Adds to the same die.
    Compound,
}

/// In these three, `N` is an expression as read, and an integer once it is rolled.
#[derive(Clone, Copy, Debug)]
pub struct Test<N> {
    pub relation: Relation,
    pub target: N,
}

#[derive(Clone, Copy, Debug)]
pub enum Keep<N> {
    Highest(N),
    Lowest(N),
    Drop { highest: N, lowest: N },
}

#[derive(Clone, Copy, Debug)]
pub enum Score<N> {
    Sum,
    Count { success: Test<N>, failure: Option<Test<N>> },
    Pattern(Pattern),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    LargestSet,
    LongestStraight,
}

impl<N> Test<N> {
    pub fn map<'a, M>(&'a self, convert: &mut impl FnMut(&'a N) -> M) -> Test<M> {
        Test { relation: self.relation, target: convert(&self.target) }
    }
}

impl<N> Keep<N> {
    pub fn map<'a, M>(&'a self, convert: &mut impl FnMut(&'a N) -> M) -> Keep<M> {
        match self {
            Self::Highest(count) => Keep::Highest(convert(count)),
            Self::Lowest(count) => Keep::Lowest(convert(count)),
            Self::Drop { highest, lowest } => {
                Keep::Drop { highest: convert(highest), lowest: convert(lowest) }
            }
        }
    }
}

impl<N> Score<N> {
    pub fn map<'a, M>(&'a self, convert: &mut impl FnMut(&'a N) -> M) -> Score<M> {
        match self {
            Self::Sum => Score::Sum,
            Self::Pattern(pattern) => Score::Pattern(*pattern),
            Self::Count { success, failure } => Score::Count {
                success: success.map(convert),
                failure: failure.as_ref().map(|test| test.map(convert)),
            },
        }
    }
}

impl Roll {
    pub fn dice(&self) -> impl Iterator<Item = &Dice> {
        self.members.iter().filter_map(|member| match member {
            Member::Dice(dice) => Some(&**dice),
            Member::Total(_) => None,
        })
    }

    pub fn totals(&self) -> impl Iterator<Item = &Expr> {
        self.members.iter().filter_map(|member| match member {
            Member::Total(total) => Some(total),
            Member::Dice(_) => None,
        })
    }

    /// Every number that must be known before the dice are thrown.
    pub fn numbers(&self) -> Vec<&Expr> {
        let mut numbers = Vec::new();
        for dice in self.dice() {
            numbers.push(&dice.count);
            match &dice.faces {
                Faces::Sides(sides) => numbers.push(sides),
                Faces::Listed(faces) => numbers.extend(faces),
                Faces::Fate => {}
            }
            numbers.extend(
                dice.reroll.iter().map(|(_, test)| &test.target).chain(&dice.least).chain(&dice.most),
            );
            numbers.extend(dice.explode.iter().flat_map(|(_, test)| test).map(|test| &test.target));
        }
        if let Some(keep) = &self.keep {
            keep.map(&mut |number| numbers.push(number));
        }
        self.score.map(&mut |number| numbers.push(number));
        numbers
    }

    /// Whether this is only dice added up, so that they can join another pool one by one.
    pub fn is_plain(&self) -> bool {
        self.keep.is_none() && matches!(self.score, Score::Sum) && self.totals().next().is_none()
    }
}
