//! Spellings that rulebooks and other rollers read differently.

use super::{Linter, addends, dice_count, only_if, plain_sides};
use crate::distribution::{Operator, Relation, Rounding};
use crate::lang::lexer::{is_word_char, sign_of};
use crate::lang::source::plain;
use crate::lang::span::Span;
use crate::lang::syntax::{Dice, Entry, Expr, Faces, Form, Function, Keep, Roller, Test};
use crate::lang::syntax_error::{Cause, SyntaxError};
use crate::pool::{Explosion, Reroll};

impl<'a> Linter<'a> {
    pub(super) fn notation(&self, expr: &'a Expr) -> Option<SyntaxError> {
        match &expr.form {
            Form::Name(_) => self.letter_case(expr),
            Form::List(entries) => entries.iter().find_map(|entry| self.entry(entry)),
            Form::Dice(dice) => match &dice.faces {
                Faces::Listed(entries) => entries.iter().find_map(|entry| self.entry(entry)),
                Faces::Sides(sides) => self
                    .digit_die(expr, dice, sides)
                    .or_else(|| self.trigger(expr, dice, sides))
                    .or_else(|| lost_trigger(expr, dice, sides.number()?)),
                Faces::Fate => None,
            },
            Form::Modified(modified) if modified.successes.is_some() && modified.failures.is_none() => {
                only_if(self.roller == Some(Roller::Tabletop) || dice_count(&modified.pool) == Some(1))?;
                let text = self.quote(expr);
                Some(
                    Cause::CountedCritical(text[..text.to_ascii_lowercase().rfind("cs")?].into())
                        .at(expr.span),
                )
            }
            Form::Chain(..) => self.fractions(expr).or_else(|| self.bare_keep(expr)),
            Form::Builtin(Function::Highest, arguments) => self.rolled_keep(expr, arguments, "max", "kh"),
            Form::Builtin(Function::Lowest, arguments) => self.rolled_keep(expr, arguments, "min", "kl"),
            _ => None,
        }
    }

    /// `HP` is read as `hp`, even where it is spelt as another name that `hp` hides.
    fn letter_case(&self, name: &Expr) -> Option<SyntaxError> {
        let (bindings, typed) = (&self.names.bindings, self.quote(name));
        let mention = typed.trim_matches(|c| !is_word_char(plain(c)));
        let alike = std::iter::successors(self.names.binding(name), |&inner| bindings[inner].hides);
        let mut spellings = alike.map(|binding| &bindings[binding].spelling);
        let nearer = spellings.next().filter(|nearer| *nearer != mention)?;
        spellings
            .any(|hidden| hidden == mention)
            .then(|| Cause::LetterCase(mention.into(), nearer.clone()).at(name.span))
    }

    /// `d{1-4}`, and a signed entry on a new line with no comma before it.
    fn entry(&self, Entry { first, last, .. }: &Entry) -> Option<SyntaxError> {
        if let Some((low, high)) = first.hyphenated().filter(|_| last.is_none())
            && !self.source.has_line_end(first.span)
        {
            let finding =
                Cause::HyphenRange.at(first.span).offering(format!("{low}..{high}"), " for the range");
            return Some(finding.offering(low - high, " for the difference"));
        }
        only_if(matches!(first.form, Form::Chain(..)))?;
        first.parts().windows(2).find_map(|pair| {
            let gap = Span::new(pair[0].span.end, pair[1].span.start);
            only_if(self.source.has_line_end(gap) && matches!(self.source.plain[gap.end - 1], '-' | '+'))?;
            Some(Cause::SignedLine.at(pair[1].span))
        })
    }

    fn digit_die(&self, expr: &Expr, dice: &Dice, sides: &Expr) -> Option<SyntaxError> {
        let (number, count) = (self.quote(sides), self.quote(&dice.count));
        let (_, digits) =
            [("66", "d6*10+d6"), ("666", "d6*100+d6*10+d6")].into_iter().find(|die| die.0 == number)?;
        let is_modified =
            self.source.plain.get(sides.span.end).is_some_and(|&c| c.is_alphabetic() || c == '!');
        let spelling = match dice.count.number() {
            Some(1) => self.bracketed(expr.span, digits.into()),
            _ if number == "66" && is_modified => count + "d{11..16, 21..26, 31..36, 41..46, 51..56, 61..66}",
            _ => format!("repeat({count}, {digits})"),
        };
        let finding = Cause::DigitDie(number.clone()).at(Span::new(dice.count.span.start, sides.span.end));
        let listed = format!("{{1..{number}}}");
        Some(finding.offering(spelling, " for that").offering_at(sides.span, listed, " for so many sides"))
    }

    /// `d20!=1` and `2d6!>=8`.
    fn trigger(&self, expr: &Expr, dice: &Dice, sides: &Expr) -> Option<SyntaxError> {
        let (explosion, Some(Test::Compare(relation, target))) = dice.explode.as_ref()? else { return None };
        let before = &self.source.plain[expr.span.start..target.span.start];
        let sign = before.iter().rev().take_while(|c| "<>=≥ ".contains(**c)).count();
        let sign = Span::new(target.span.start - sign, target.span.start);
        if before.ends_with(&['!', '=']) && !before.ends_with(&['!', '!', '=']) && self.roller.is_none() {
            let both = Span::new(sign.start - 1, sign.end);
            let explode = if target.number().is_some_and(|face| face >= 0) { "!" } else { "x=" };
            let finding = Cause::NotEqualTrigger.at(expr.span).offering_at(both, " != ", " for 'not equal'");
            return Some(finding.offering_at(both, explode, " to explode on that face"));
        }
        let (trigger, start) = (target.number()?, dice.count.span.start);
        only_if(trigger > sides.number()? && dice.least.is_none())?;
        only_if(matches!(relation, Relation::AtLeast | Relation::Equal))?;
        let total = format!("{} {} ", self.total(Span::new(start, sign.start)), sign_of(*relation));
        let finding = Cause::IdleTrigger(trigger)
            .at(expr.span)
            .offering_at(Span::new(start, sign.end), total, " to compare the total")
            .offering_at(sign, format!("cs{}", sign_of(*relation)), " to count dice");
        Some(finding.only_if(dice.count.number() != Some(1) && *explosion == Explosion::Compound))
    }

    /// The two numbers, if a product starts with a division of them that has a remainder.
    fn fraction(&self, product: &Expr) -> Option<(i128, i128)> {
        let Form::Chain(first, steps) = &product.form else { return None };
        let (Operator::Divide(Rounding::Down), divisor) = &steps[0] else { return None };
        let (top, bottom) = (first.number()?, divisor.number()?);
        // `floor` and `//` ask for the rounding.
        let around = (product.span.start..first.span.start).chain(first.span.end..divisor.span.start);
        let signs = around.map(|at| self.source.plain[at]).filter(|&c| !"( ".contains(c));
        (signs.eq(['/']) && !self.exact.contains(&product.span) && bottom > 0 && top % bottom != 0)
            .then_some((top, bottom))
    }

    /// `d20 + 7/2` is half a level rounded down, but nobody writes `1/2` for 0 or multiplies by `3/2` for 1.
    fn fractions(&self, expr: &'a Expr) -> Option<SyntaxError> {
        let is_product = matches!(&expr.form, Form::Chain(_, steps) if steps.iter().any(|step| step.0 == Operator::Multiply));
        only_if(!self.exact.contains(&expr.span))?;
        let factors = if is_product { expr.parts() } else { Vec::new() };
        factors.into_iter().chain([expr]).find_map(|factor| {
            let written = self.names.behind(factor);
            let (top, bottom) = self.fraction(written)?;
            // A name may well stand for a rounded number, as in `let bonus = 7/2`.
            if !is_product || written.span != factor.span {
                return (top.abs() < bottom).then(|| Cause::WholeFraction(top, bottom).at(factor.span));
            }
            let exact = format!("floor({})", self.quote(expr));
            Some(Cause::WholeFactor(top, bottom).at(factor.span).offering_at(
                expr.span,
                exact,
                " to round down at the end",
            ))
        })
    }

    /// Avrae's `4d6k>3`.
    fn bare_keep(&self, expr: &Expr) -> Option<SyntaxError> {
        let (left, relation, right) = expr.comparison()?;
        let Form::Modified(modified) = &left.form else { return None };
        only_if(matches!(&modified.keep, Some(Keep::Highest(count)) if count.span.start == count.span.end))?;
        only_if(matches!(self.source.plain[left.span.end - 1..], ['k', '<' | '>', ..]))?;
        let (name, pool) = (self.names.unused(), self.quote(&modified.pool));
        let test = format!("{} {}", sign_of(relation), self.quote(right));
        let passing = format!("[{name} for {name} in {pool} if {name} {test}]");
        let finding = Cause::AvraeKeep.at(expr.span).offering(passing, " as in Avrae");
        Some(finding.offering(format!("highest({pool}) {test}"), " to compare the highest"))
    }

    /// `highest(d20, d20)`: a count that mostly keeps all the dice was meant as a second roll.
    fn rolled_keep(
        &self,
        expr: &Expr,
        arguments: &'a [Expr],
        choice: &str,
        keep: &str,
    ) -> Option<SyntaxError> {
        let [pool, count] = arguments else { return None };
        let (dice, written) = (self.names.behind(pool), self.names.behind(count));
        let is_total = dice.dice_and_bonus().is_some_and(|(_, bonus)| bonus != 0);
        let size = if is_total { 1 } else { dice_count(dice)? };
        let twice_mean = |term: &Expr| dice_count(term)?.checked_mul(plain_sides(term)? + 1);
        only_if(match size {
            1 => {
                (self.names.is_random(written) && !written.is_condition())
                    || (!is_total && count.number() > Some(1))
            }
            _ => {
                addends(written).unwrap_or(vec![written]).iter().any(|term| twice_mean(term) > Some(2 * size))
            }
        })?;
        let (pool, count) = (self.quote(pool), self.quote(count));
        let finding = Cause::RolledKeep
            .at(expr.span)
            .offering(format!("{choice}({pool}, {count})"), " to choose one of the two");
        Some(finding.offering(format!("{{{pool}}}{keep}({count})"), " to keep so many").only_if(!is_total))
    }

    /// Roll20 compares each die or member by itself, and its `>` and `<` include equality.
    pub(super) fn compared_total(&self, question: &Expr) -> Option<SyntaxError> {
        let (left, relation, right) = question.comparison().filter(|_| self.roller.is_none())?;
        let (pool, keep) = match &left.form {
            Form::Modified(modified) if modified.successes.is_some() => return None,
            Form::Modified(modified) => (&modified.pool, modified.keep.as_ref()),
            _ => (left, None),
        };
        let (roll, target) = (crate::text::clip(&self.quote(left), 80), right.number()?);
        let (sign, is_strict) = match relation {
            Relation::AtLeast | Relation::More => (">=", relation == Relation::More),
            Relation::AtMost | Relation::Less => ("<=", relation == Relation::Less),
            Relation::Equal => ("=", false),
            Relation::Unequal => return None,
        };
        let mut counted = format!("{roll}cs{sign}{target}");

        let is_one = match &pool.form {
            _ if roll.starts_with('(') => return None,
            Form::Group(_) => false,
            Form::Chain(..) if roll.starts_with('{') => {
                let (dice, bonus) = pool.dice_and_bonus()?;
                if bonus != 0 {
                    let sum = Vec::from_iter(dice.iter().map(|dice| self.quote(dice))).join("+");
                    counted = format!("{{{sum}}}cs{sign}{}", target.saturating_sub(bonus));
                }
                matches!(dice[..], [only] if only.is_one_die())
            }
            _ if roll.starts_with('{') => pool.is_one_die(),
            Form::Dice(dice) => {
                // A die that compounds can reach any target. Roll20 writes such a count with no spaces and no keep.
                let compounds = matches!(dice.explode, Some((Explosion::Compound, _))) && keep.is_none();
                let is_a_face = (1..=pool.sides()?.number()?).contains(&target);
                only_if(is_a_face || (compounds && !self.quote(question).contains(' ')))?;
                dice.count.number()? == 1
            }
            _ => return None,
        };
        if is_one
            || matches!(keep, Some(Keep::Highest(count) | Keep::Lowest(count)) if count.number() == Some(1))
        {
            return is_strict
                .then(|| Cause::StrictTarget(target, format!("{roll} {sign} {target}")).at(question.span));
        }
        Some(Cause::TotalNotCount(is_strict, counted).at(question.span))
    }
}

/// A die that has the face that explodes, but always clamps or rerolls it.
fn lost_trigger(expr: &Expr, dice: &Dice, top: i128) -> Option<SyntaxError> {
    let numbered = |test: &Test| match test {
        Test::Compare(relation, face) => Some((*relation, face.number()?)),
        Test::Range(..) | Test::Any(_) => None,
    };
    let fires = dice.explode.as_ref()?.1.as_ref().map_or(Some((Relation::Equal, top)), numbered)?;
    let rerolls = match &dice.reroll {
        Some((Reroll::Repeatedly, test)) => Some(numbered(test)?),
        _ => None,
    };
    let least = dice.least.as_ref().map_or(Some(i128::MIN), Expr::number)?;
    let most = dice.most.as_ref().map_or(Some(i128::MAX), Expr::number)?;
    let passes = |(relation, target): (Relation, i128), face: i128| relation.allows(face.cmp(&target));
    // The tests change only at these faces, so the others need not be tried.
    let faces = [1, top, fires.1, rerolls.map_or(1, |test| test.1)].map(|face| face - 1..=face + 1);
    let mut faces = faces.into_iter().flatten().filter(|face| (1..=top).contains(face));
    let mut firing = faces.clone().filter(|face| passes(fires, least.max(*face).min(most))).peekable();
    let is_clamped = firing.peek().is_none();
    only_if(firing.all(|face| rerolls.is_some_and(|test| passes(test, face))))?;
    faces.any(|face| passes(fires, face)).then(|| Cause::LostTrigger(is_clamped).at(expr.span))
}
