//! One kind of die, after its rerolls and clamps.

use crate::error::refuse;
use crate::number::Factored;
use crate::odds::distribution::Distribution;
use crate::odds::operator::Relation;
use crate::odds::syntax::{self, Explosion, Expr, Reroll, Test};
use crate::text::grouped;
use anyhow::Result;
use num_integer::Integer;

pub const MOST_DICE: i128 = 1_000_000;
const MOST_SIDES: i128 = 1_000_000;

/// Faces in ascending order, with their weights.
pub type Faces = Vec<(i128, u64)>;

pub struct Dice {
    pub count: u64,
    /// The faces that do not explode.
    pub stops: Faces,
    /// The faces that do; there are some only if there is an `explosion`.
    pub triggers: Faces,
    pub explosion: Option<Explosion>,
}

impl Test<i128> {
    fn matches(self, face: i128) -> bool {
        self.relation.allows(face.cmp(&self.target))
    }
}

impl Dice {
    pub fn new(written: &syntax::Dice, value_of: &mut impl FnMut(&Expr) -> i128) -> Result<Self> {
        let count = match value_of(&written.count) {
            ..0 => refuse!("the number of dice can be negative; guard it, as in (max(0, …))d6"),
            count @ 0..=MOST_DICE => count as u64,
            _ => refuse!("this is past the limit of {} dice; use fewer", grouped(MOST_DICE)),
        };
        let mut faces: Faces = match &written.faces {
            syntax::Faces::Fate => vec![(-1, 1), (0, 1), (1, 1)],
            syntax::Faces::Listed(faces) => faces.iter().map(|face| (value_of(face), 1)).collect(),
            syntax::Faces::Sides(sides) => match value_of(sides) {
                sides @ 1..=MOST_SIDES => (1..=sides).map(|face| (face, 1)).collect(),
                sides @ ..1 => refuse!("a die needs at least one side, and this can have {sides}"),
                _ => refuse!("this is past the limit of {} sides; use fewer", grouped(MOST_SIDES)),
            },
        };
        if let Some((reroll, test)) = &written.reroll {
            faces = rerolled(faces, *reroll, test.map(value_of))?;
        }
        let least = written.least.as_ref().map_or(i128::MIN, &mut *value_of);
        let most = written.most.as_ref().map_or(i128::MAX, &mut *value_of);
        if least > most {
            refuse!("min{least} is above max{most}; swap them");
        }
        let faces =
            tidied(faces.into_iter().map(|(face, weight)| (face.clamp(least, most), weight)).collect());
        let Some((explosion, test)) = &written.explode else {
            return Ok(Self { count, stops: faces, triggers: Faces::new(), explosion: None });
        };
        let top = Test { relation: Relation::Equal, target: faces[faces.len() - 1].0 };
        let test = test.as_ref().map_or(top, |test| test.map(value_of));
        let (triggers, stops): (Faces, Faces) = faces.into_iter().partition(|&(face, _)| test.matches(face));
        if stops.is_empty() {
            refuse!("every face explodes, so the roll never ends; leave at least one face that does not");
        }
        Ok(Self { count, explosion: Some(*explosion).filter(|_| !triggers.is_empty()), stops, triggers })
    }

    /// One throw, with no explosion.
    pub fn die(&self) -> Distribution {
        distribution(&tidied([&self.stops[..], &self.triggers].concat()))
    }

    pub fn negated(self) -> Self {
        Self { stops: self.stops.iter().rev().map(|&(face, weight)| (-face, weight)).collect(), ..self }
    }
}

pub fn weight(faces: &[(i128, u64)]) -> u64 {
    faces.iter().map(|&(_, weight)| weight).sum()
}

pub fn distribution(faces: &[(i128, u64)]) -> Distribution {
    Distribution::new(
        faces.iter().map(|&(face, weight)| (face, weight.into())).collect(),
        Factored::new(weight(faces)),
    )
}

/// Sorted, with equal faces merged.
pub fn merged(mut faces: Faces) -> Faces {
    faces.sort_unstable();
    faces.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, weight(run))).collect()
}

fn tidied(faces: Faces) -> Faces {
    let mut faces = merged(faces);
    let common = faces.iter().fold(0, |common, (_, weight)| weight.gcd(&common));
    faces.iter_mut().for_each(|(_, weight)| *weight /= common);
    faces
}

/// `faces` all have weight 1.
fn rerolled(mut faces: Faces, reroll: Reroll, test: Test<i128>) -> Result<Faces> {
    let (all, matching) =
        (faces.len() as u64, faces.iter().filter(|(face, _)| test.matches(*face)).count() as u64);
    match reroll {
        Reroll::Repeatedly if matching == all => {
            refuse!("rr matches every face, so the roll never ends; use ro to reroll once")
        }
        Reroll::Repeatedly => faces.retain(|(face, _)| !test.matches(*face)),
        // Of all² pairs of throws, a face comes from any rerolled first throw, or by standing.
        Reroll::Once => faces
            .iter_mut()
            .for_each(|(face, weight)| *weight = matching + if test.matches(*face) { 0 } else { all }),
    }
    Ok(faces)
}
