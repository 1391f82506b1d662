//! Functions.

use super::dice::single_dice;
use super::scanner::Parser;
use crate::odds::operator::{Operator, Rounding};
use crate::odds::syntax::{Expr, Link, Pattern, Roll, Score};
use anyhow::Result;

pub const FUNCTIONS: [&str; 9] =
    ["min", "max", "abs", "if", "floor", "ceil", "round", "largest_set", "longest_straight"];

impl Parser<'_> {
    pub(super) fn call(&mut self, name: &str) -> Result<Expr> {
        let (start, divisions) = (self.at, self.divisions);
        self.eat(name);
        self.expect("(")?;
        let mut arguments = self.list(")")?;
        let place = start..self.at;
        let usage = match (name, arguments.len()) {
            ("min" | "max", 2..) => {
                let (first, operator) =
                    (arguments.remove(0), if name == "min" { Operator::Min } else { Operator::Max });
                let links =
                    arguments.into_iter().map(|operand| Link { operator, operand, place: place.clone() });
                return Ok(Expr::Chain(first.into(), links.collect()));
            }
            ("min" | "max", _) => {
                "takes two or more values, as in max(d8, 3); for the best of several dice, write 2d20kh1"
            }
            ("abs", 1) => return Ok(Expr::Abs(arguments.remove(0).into())),
            ("abs", _) => "takes one value",
            ("if", _) => match Box::<[Expr; 3]>::try_from(arguments) {
                Ok(parts) => return Ok(Expr::If(parts)),
                Err(_) => "takes a test and two values, as in if(d20 >= 11, 2d6, 0)",
            },
            ("floor" | "ceil" | "round", count) => {
                let mut inner = arguments.remove(0);
                // Other rollers keep fractions inside, so any other division here is ambiguous.
                if let (Expr::Chain(_, links), true) =
                    (&mut inner, count == 1 && self.divisions == divisions + 1)
                    && let Some(Link { operator: Operator::Divide(rounding), .. }) = links.last_mut()
                {
                    *rounding = match name {
                        "floor" => Rounding::Down,
                        "ceil" => Rounding::Up,
                        _ => Rounding::Nearest,
                    };
                    self.divisions = divisions;
                    return Ok(inner);
                }
                "wraps exactly one division, as in ceil((d6+1)/2); move everything else outside"
            }
            (_, count) => match single_dice(arguments.remove(0)).filter(|_| count == 1) {
                Some(members) => {
                    let pattern =
                        if name == "largest_set" { Pattern::LargestSet } else { Pattern::LongestStraight };
                    return Ok(Expr::Roll(
                        Roll { members, keep: None, score: Score::Pattern(pattern), place }.into(),
                    ));
                }
                None => "takes dice that are not yet kept or counted, such as 5d6 or 3d6+2d8",
            },
        };
        self.fail(start, format!("{name} {usage}"))
    }
}
