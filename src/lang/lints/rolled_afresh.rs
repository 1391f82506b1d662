//! Several rolls, where the wording suggests one.

use super::names::{MOST_STEPS, Origin};
use super::{Linter, arguments_of, dice_count, only_if, within};
use crate::distribution::{Operator, Relation};
use crate::lang::syntax::{Expr, Form, Function, Test};
use crate::lang::syntax_error::{Cause, SyntaxError};

/// An expression passes no more mentions than this up to those around it.
const MOST_MENTIONS: usize = 30;

/// A pool or a deck, which a second mention could be taken to share.
pub struct Mention<'a> {
    expr: &'a Expr,
    key: String,
    role: Role<'a>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    Total,
    /// With the question that is asked of it.
    Pool(&'a Expr),
    Deck,
}

impl<'a> Linter<'a> {
    pub(super) fn rolled_afresh(&self, expr: &'a Expr) -> Option<SyntaxError> {
        match &expr.form {
            Form::Given(parts) => self.given(expr, &parts[0], &parts[1]),
            Form::And(_) | Form::Or(_) => self.conditions(expr.parts()),
            Form::If(..) | Form::Match(..) => {
                self.conditions(self.chain_of_conditions(expr)).or_else(|| self.tested_def(expr))
            }
            _ => None,
        }
    }

    /// The same for `1D20` and `(d20)`.
    fn key(&self, expr: &Expr) -> String {
        let text = self.source.plain[expr.span.start..expr.span.end].iter();
        let text: String = text.filter(|c| !c.is_whitespace() && !"()".contains(**c)).collect();
        let text = if text.contains('"') { self.quote(expr) } else { text.replace("d%", "d100") };
        if text.starts_with("1d") { text[1..].into() } else { text }
    }

    fn is_rolled_def(&self, expr: &Expr) -> bool {
        matches!(expr.form, Form::Name(_))
            && (self.names.plain_body(expr).is_some() || self.names.is_roll(expr))
            && self.names.is_random(expr)
    }

    /// The conditions of a choice, and of the choices that its `else` leads to.
    fn chain_of_conditions(&self, choice: &'a Expr) -> Vec<&'a Expr> {
        let next = |choice: &&'a Expr| match &choice.form {
            Form::If(_, otherwise) => Some(&**otherwise),
            Form::Match(_, arms) => arms.last().filter(|arm| arm.tests.is_empty()).map(|arm| &arm.result),
            _ => self.names.plain_body(choice).filter(|_| self.names.is_random(choice)),
        };
        let conditions = |choice: &'a Expr| match &choice.form {
            Form::If(branches, _) => branches.iter().map(|branch| &branch.0).collect(),
            Form::Match(subject, _) => vec![&**subject],
            _ => Vec::new(),
        };
        std::iter::successors(Some(choice), next)
            .take(MOST_STEPS)
            .flat_map(conditions)
            .take(MOST_MENTIONS)
            .collect()
    }

    /// What `expr` holds, itself or in the definitions that it calls, as far as a short search goes.
    fn reached(&self, expr: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        let mut ahead = vec![expr];
        (0..MOST_STEPS).map_while(move |_| {
            let expr = ahead.pop()?;
            if !matches!(expr.form, Form::Dice(_)) {
                ahead.extend(expr.parts().into_iter().chain(self.names.plain_body(expr)));
            }
            Some(expr)
        })
    }

    fn given(&self, expr: &Expr, value: &'a Expr, condition: &'a Expr) -> Option<SyntaxError> {
        let is_roll = |part: &&Expr| matches!(part.form, Form::Dice(_)) || self.is_rolled_def(part);
        let rolls = |side| within(side).into_iter().filter(is_roll).take(MOST_MENTIONS);
        let twin =
            |first| Some([first, rolls(condition).find(|second| self.key(first) == self.key(second))?]);
        if let Some(rolls) = rolls(value).find_map(twin) {
            return Some(self.fresh_rolls(expr, rolls, true));
        }
        let is_rolled = |part| matches!(self.names.origin(part), Some(Origin::Let(_) | Origin::Part));
        (!within(condition).into_iter().any(is_rolled)).then(|| Cause::UnrelatedGiven.at(condition.span))
    }

    /// Conditions that are written alike, as in `d6 == 6 and d6 == 6`, are plainly about several rolls.
    fn conditions(&self, conditions: Vec<&'a Expr>) -> Option<SyntaxError> {
        let mut earlier: Vec<(String, String)> = Vec::new();
        conditions.into_iter().take(MOST_MENTIONS).find_map(|condition| {
            let dice = self.reached(condition).filter(|part| matches!(part.form, Form::Dice(_)));
            let (whole, dice) = (self.key(condition), Vec::from_iter(dice.take(MOST_MENTIONS)));
            let is_repeated =
                |roll: &&&Expr| earlier.iter().any(|(key, other)| *key == self.key(roll) && *other != whole);
            let repeated = dice.iter().find(is_repeated);
            earlier.extend(dice.iter().take(3).map(|roll| (self.key(roll), whole.clone())));
            Some(Cause::FreshRolls(self.quote(repeated?)).at(condition.span))
        })
    }

    /// `if r > 3 then r else 0`, where `r` is a `def`.
    fn tested_def(&self, choice: &'a Expr) -> Option<SyntaxError> {
        let parts = choice.parts();
        let tested = parts[0].comparison().map_or(parts[0], |(left, ..)| left);
        only_if(self.is_rolled_def(tested) && !self.names.behind(tested).is_condition())?;
        let mut later = parts.into_iter().skip(1).flat_map(within);
        only_if(later.any(|part| self.names.binding(part) == self.names.binding(tested)))?;
        Some(Cause::FreshRolls(self.quote(tested)).at(tested.span))
    }

    /// Compares the mentions in each part of `expr` with those in the parts before it, and returns them all.
    pub(super) fn mentions(
        &self,
        expr: &'a Expr,
        in_parts: Vec<Vec<Mention<'a>>>,
        findings: &mut Vec<SyntaxError>,
    ) -> Vec<Mention<'a>> {
        // A figure is about every way that its roll can fall, so nobody takes two of them to share one.
        if matches!(expr.form, Form::Builtin(Function::Measure(_), _)) {
            return Vec::new();
        }
        let (mut earlier, mut in_results, count): (Vec<Mention>, _, _) =
            (Vec::new(), Vec::new(), in_parts.len());
        for (index, (part, mut mentions)) in expr.parts().into_iter().zip(in_parts).enumerate() {
            mentions.extend(self.role(expr, index, part).map(|role| Mention {
                expr: part,
                key: self.key(part),
                role,
            }));
            let clash = |second| earlier.iter().find_map(|first| self.clash(expr, first, second));
            findings.extend(mentions.iter().filter_map(clash));
            // Only one result of a choice is ever rolled.
            let is_result = match &expr.form {
                Form::If(..) => index % 2 == 1 || index + 1 == count,
                Form::Match(..) => index > 0,
                Form::Decision(decision) => decision.options().any(|option| std::ptr::eq(option, part)),
                _ => false,
            };
            let list = if is_result { &mut in_results } else { &mut earlier };
            list.extend(mentions.into_iter().take(MOST_MENTIONS - list.len()));
        }
        // A `let` for what is rolled many times would change its meaning.
        if matches!(expr.form, Form::Each(_) | Form::Builtin(Function::Repeat, _)) {
            earlier.retain(|mention| match mention.role {
                Role::Pool(question) => question.span == expr.span,
                role => matches!(role, Role::Deck),
            });
        }
        let decks = self.decks(expr, &mut { MOST_STEPS }).into_iter().map(|deck| {
            let written = self.names.behind(deck);
            let key =
                self.names.binding(written).map_or_else(|| self.key(written), |binding| binding.to_string());
            Mention { expr: deck, key: format!("deck {key}"), role: Role::Deck }
        });
        decks.chain(earlier).chain(in_results).take(MOST_MENTIONS).collect()
    }

    /// The decks that a `draw` or a call draws from.
    fn decks(&self, expr: &'a Expr, steps: &mut usize) -> Vec<&'a Expr> {
        if let Some([_, deck @ Expr { form: Form::Name(_) | Form::List(_), .. }]) =
            arguments_of(expr, Function::Draw)
        {
            return vec![deck];
        }
        let callee = self.names.callee(expr).filter(|callee| callee.game.is_none() && callee.is_random);
        let (mut decks, mut ahead) = (Vec::new(), Vec::from_iter(callee.map(|callee| callee.body)));
        while let Some(part) = ahead.pop().filter(|_| *steps > 0) {
            *steps -= 1;
            ahead.extend(part.parts());
            let inner = self.decks(part, steps).into_iter();
            decks.extend(inner.map(|deck| self.names.argument_for(expr, deck).unwrap_or(deck)));
        }
        decks
    }

    fn role(&self, expr: &'a Expr, index: usize, part: &'a Expr) -> Option<Role<'a>> {
        use Function::{Abs, Beats, Cancel, Common, Draw, Repeat};
        only_if(
            self.is_rolled_def(part) || (matches!(part.form, Form::Dice(_)) && dice_count(part) != Some(1)),
        )?;
        match (&expr.form, index) {
            // Dice with a modifier, as in 2d20kh1, are plainly a roll of their own, and so are opposed pools.
            (Form::Modified(_) | Form::Builtin(Beats | Cancel | Common | Draw | Repeat, _), _) => None,
            (Form::Builtin(Abs, _), _) => Some(Role::Total),
            (Form::Builtin(..) | Form::Count(..), 0) | (Form::Each(_), 1) => Some(Role::Pool(expr)),
            _ => Some(Role::Total),
        }
    }

    /// Two mentions in `expr` that look like one roll, or like draws from one deck.
    fn clash(&self, expr: &Expr, first: &Mention, second: &Mention) -> Option<SyntaxError> {
        only_if(first.key == second.key)?;
        let is_threshold = |question: &Expr| matches!(&question.form, Form::Count(_, test) if matches!(**test, Test::Compare(Relation::AtLeast | Relation::More, _)));
        let has = |operator| matches!(&expr.form, Form::Chain(_, steps) if steps.iter().any(|step| step.0 == operator));
        let is_sure = match (first.role, second.role) {
            (Role::Deck, _) => {
                let deck = crate::text::clip(&self.quote(second.expr), 40);
                return Some(Cause::FreshDraws(deck).at(second.expr.span));
            }
            (Role::Total, Role::Total) => return None,
            // Two pools that are asked the same thing are two players' rolls.
            (Role::Pool(a), Role::Pool(b)) if self.key(a) == self.key(b) => return None,
            // The two sides of a contest may have pools of one size, and different targets.
            (Role::Pool(a), Role::Pool(b)) if is_threshold(a) && is_threshold(b) => false,
            (Role::Pool(_), Role::Pool(_)) => {
                has(Operator::Add)
                    || has(Operator::Subtract)
                    || matches!(expr.form, Form::And(_) | Form::Or(_) | Form::Tuple(..))
            }
            _ => has(Operator::Subtract),
        };
        Some(self.fresh_rolls(expr, [first.expr, second.expr], is_sure))
    }

    fn fresh_rolls(&self, expr: &Expr, [first, second]: [&Expr; 2], is_sure: bool) -> SyntaxError {
        let finding = Cause::FreshRolls(self.quote(second)).at(second.span).sure(is_sure);
        if !is_sure {
            return finding;
        }
        let mut all = within(expr);
        all.retain(|part| {
            matches!(part.form, Form::Dice(_) | Form::Name(_)) && self.key(part) == self.key(first)
        });
        all.sort_by_key(|roll| roll.span);
        let finding = finding.offering_at(expr.span, self.with_named_roll(expr, &all), " for one roll");
        finding.offering_at(expr.span, self.with_named_roll(expr, &[first]), " for two")
    }
}
