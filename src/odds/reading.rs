//! An expression in words, so that a player can see how it was understood.

use super::operator::{Operator, Relation, Rounding};
use super::syntax::{Dice, Explosion, Expr, Faces, Keep, Member, Pattern, Reroll, Roll, Score, Test};

pub fn sentence(expr: &Expr) -> String {
    match expr {
        Expr::Number(number) => number.to_string(),
        Expr::Name { name, .. } => name.clone(),
        Expr::Negate(inner) => format!("minus {}", phrase(inner)),
        Expr::Abs(inner) => format!("the absolute value of {}", phrase(inner)),
        Expr::Roll(roll) => of_roll(roll),
        Expr::Let { name, value, body } => format!("with {name} as {}: {}", phrase(value), sentence(body)),
        Expr::If(parts) => {
            let test = sentence(&parts[0]);
            let test = test
                .strip_prefix("whether ")
                .map_or_else(|| format!("{} is not 0", phrase(&parts[0])), String::from);
            format!("if {test}, {}, otherwise {}", phrase(&parts[1]), phrase(&parts[2]))
        }
        Expr::Chain(first, links) => {
            let others = || links.iter().map(|link| phrase(&link.operand)).collect::<Vec<_>>().join(" and ");
            match links[0].operator {
                Operator::Min => format!("the lowest of {} and {}", phrase(first), others()),
                Operator::Max => format!("the highest of {} and {}", phrase(first), others()),
                Operator::Compare(relation) => {
                    format!("whether {} is {}{}", phrase(first), of_relation(relation), others())
                }
                _ => links.iter().fold(phrase(first), |so_far, link| {
                    so_far + &of_step(link.operator, &phrase(&link.operand))
                }),
            }
        }
    }
}

/// If a few dice are compared with a number that one die could show, Roll20 would count them.
pub fn compared_total(expr: &Expr) -> Option<String> {
    let Expr::Chain(first, links) = expr else { return None };
    let (Expr::Roll(roll), Operator::Compare(relation), Expr::Number(target)) =
        (&**first, links[0].operator, &links[0].operand)
    else {
        return None;
    };
    let Dice { count: Expr::Number(2..), faces: Faces::Sides(Expr::Number(sides)), .. } =
        roll.dice().next()?
    else {
        return None;
    };
    let sign = match relation {
        Relation::AtLeast | Relation::More => ">=",
        Relation::AtMost | Relation::Less => "<=",
        Relation::Equal => "=",
        Relation::Unequal => return None,
    };
    (roll.is_plain() && (1..=*sides).contains(target))
        .then(|| format!("this compares the total of the dice. To count dice one by one, write cs{sign}{target} after them."))
}

/// A trigger above every face was almost surely meant as a comparison.
pub fn idle_trigger(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Chain(_, links) => idle_trigger(&links[links.len() - 1].operand),
        Expr::Roll(roll) => match roll.dice().last()? {
            Dice {
                faces: Faces::Sides(Expr::Number(sides)),
                explode:
                    Some((
                        _,
                        Some(Test {
                            relation: Relation::AtLeast | Relation::Equal,
                            target: Expr::Number(target),
                        }),
                    )),
                least: None,
                ..
            } if target > sides => Some(format!(
                "the trigger {target} is above every face, so nothing explodes. To compare, put a space before the >= or !=."
            )),
            _ => None,
        },
        _ => None,
    }
}

/// A sentence as part of another, bracketed unless it is short.
fn phrase(expr: &Expr) -> String {
    let words = sentence(expr);
    let simple = matches!(expr, Expr::Number(_) | Expr::Name { .. } | Expr::Roll(_)) && !words.contains(',');
    if simple { words } else { format!("({words})") }
}

fn of_step(operator: Operator, operand: &str) -> String {
    match operator {
        Operator::Subtract => format!(" minus {operand}"),
        Operator::Multiply => format!(" times {operand}"),
        Operator::Divide(Rounding::Down) => format!(" divided by {operand} rounding down"),
        Operator::Divide(Rounding::Up) => format!(" divided by {operand} rounding up"),
        Operator::Divide(Rounding::Nearest) => {
            format!(" divided by {operand} rounding to the nearest, halves up")
        }
        _ => format!(" plus {operand}"),
    }
}

fn of_relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "",
        Relation::Unequal => "not ",
        Relation::Less => "less than ",
        Relation::AtMost => "at most ",
        Relation::More => "more than ",
        Relation::AtLeast => "at least ",
    }
}

fn of_test(test: &Test<Expr>) -> String {
    format!("{}{}", of_relation(test.relation), phrase(&test.target))
}

fn of_roll(roll: &Roll) -> String {
    let member = |member: &Member| match member {
        Member::Dice(dice) if roll.members.len() > 1 && of_dice(dice).contains(',') => {
            format!("({})", of_dice(dice))
        }
        Member::Dice(dice) => of_dice(dice),
        Member::Total(total) => phrase(total),
    };
    let mut words = roll.members.iter().map(member).collect::<Vec<_>>().join(" and ");
    if roll.members.len() > 1 {
        words += if roll.totals().next().is_some() { ", each as one total" } else { ", as one pool" };
    }
    words += &match &roll.keep {
        None => String::new(),
        Some(Keep::Highest(count)) => format!(", keeping the highest {}", phrase(count)),
        Some(Keep::Lowest(count)) => format!(", keeping the lowest {}", phrase(count)),
        Some(Keep::Drop { highest: Expr::Number(0), lowest }) => {
            format!(", dropping the lowest {}", phrase(lowest))
        }
        Some(Keep::Drop { highest, lowest: Expr::Number(0) }) => {
            format!(", dropping the highest {}", phrase(highest))
        }
        Some(Keep::Drop { highest, lowest }) => {
            format!(", dropping the highest {} and the lowest {}", phrase(highest), phrase(lowest))
        }
    };
    match &roll.score {
        Score::Sum => words,
        Score::Pattern(Pattern::LargestSet) => format!("the most dice alike among {words}"),
        Score::Pattern(Pattern::LongestStraight) => format!("the longest straight among {words}"),
        Score::Count { success, failure } => {
            let less = failure.as_ref().map(|failure| format!(", less those that show {}", of_test(failure)));
            format!("{words}, counting those that show {}{}", of_test(success), less.unwrap_or_default())
        }
    }
}

fn of_dice(dice: &Dice) -> String {
    let (count, noun) = match &dice.count {
        Expr::Number(1) => ("one".into(), "die"),
        count => (phrase(count), "dice"),
    };
    let mut words = match &dice.faces {
        Faces::Sides(Expr::Number(1)) => format!("{count} {noun} with one side"),
        Faces::Sides(sides) => format!("{count} {noun} with {} sides", phrase(sides)),
        Faces::Fate => format!("{count} Fate {noun}"),
        Faces::Listed(faces) => format!(
            "{count} {noun} with the faces {}",
            faces.iter().map(phrase).collect::<Vec<_>>().join(", ")
        ),
    };
    if let Some((reroll, test)) = &dice.reroll {
        words += &format!(
            ", rerolling {} {}",
            of_test(test),
            if *reroll == Reroll::Once { "once" } else { "as often as it shows" }
        );
    }
    words.extend(dice.least.iter().map(|least| format!(", each raised to at least {}", phrase(least))));
    words.extend(dice.most.iter().map(|most| format!(", each lowered to at most {}", phrase(most))));
    if let Some((explosion, test)) = &dice.explode {
        let into = if *explosion == Explosion::NewDie { "a new die" } else { "the same die" };
        words +=
            &format!(", exploding into {into} on {}", test.as_ref().map_or("the top face".into(), of_test));
    }
    words
}
