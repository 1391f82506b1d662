//! `fight(20, d6)`: a game that adds or subtracts one rolled argument in every round.

use super::names::{Argument, MOST_STEPS, Origin};
use super::rolled_once::ONCE;
use super::{Linter, only_if, results, within};
use crate::distribution::Operator;
use crate::lang::syntax::{Expr, Form};
use crate::lang::syntax_error::{Cause, SyntaxError};

impl<'a> Linter<'a> {
    /// A finding for each call that starts a game with a roll for this parameter.
    pub(super) fn every_round(&self, parameter: usize) -> Option<Vec<SyntaxError>> {
        let binding = &self.names.bindings[parameter];
        let game = self.game_of(parameter).filter(|_| !binding.is_roll)?;
        // A definition may only pass its own argument on to the game.
        let rolled = |argument: &Argument<'a>| match self.names.binding(argument.value) {
            _ if self.names.is_random(argument.value) => Some(*argument),
            outer => self.names.bindings[outer.filter(|&outer| self.game_of(outer).is_none())?].rolled,
        };
        let starts = Vec::from_iter(binding.arguments.iter().filter_map(rolled));
        only_if(!starts.is_empty())?;
        let holders = self.passed_unchanged(parameter, game)?;
        let is_sure = holders.iter().filter_map(|&holder| self.is_added_alone(holder, game)).max()?;
        let report = |&Argument { value: roll, call, .. }: &Argument| {
            let mut finding = Cause::SameEveryRound(binding.spelling.clone()).at(roll.span).sure(is_sure);
            // Where other parameters hold the value too, marking this one would change nothing.
            if holders.len() == 1
                && binding.arguments.iter().any(|given| given.value.span == roll.span)
                && let Some((head, marked)) = self.marked_as_roll(parameter)
            {
                finding = finding.offering_at(head, marked, " to roll again each round");
            }
            finding.offering_at(call.span, self.with_named_roll(call, &[roll]), ONCE)
        };
        Some(starts.iter().map(report).collect())
    }

    fn game_of(&self, parameter: usize) -> Option<usize> {
        let Origin::Parameter(definition) = self.names.bindings[parameter].origin else { return None };
        self.names.definitions[definition].game
    }

    /// If a game only ever passes this value on: the parameters that hold it.
    fn passed_unchanged(&self, parameter: usize, game: usize) -> Option<Vec<usize>> {
        let (mut holders, mut passes, mut next) = (vec![parameter], 0, 0);
        let is_in_game = |caller: usize| self.names.definitions[caller].game == Some(game);
        while let Some(&holder) = holders.get(next) {
            self.game_of(holder)?;
            for pass in self.names.bindings[holder]
                .arguments
                .iter()
                .filter(|pass| pass.caller.is_some_and(is_in_game))
            {
                let passed = self.names.binding(pass.value).filter(|_| passes < MOST_STEPS)?;
                holders.extend((!holders.contains(&passed)).then_some(passed));
                passes += 1;
            }
            next += 1;
        }
        Some(holders)
    }

    /// None if no round adds the parameter to anything. Beside fresh dice, it may be a bonus for the whole game.
    fn is_added_alone(&self, parameter: usize, game: usize) -> Option<bool> {
        let Origin::Parameter(definition) = self.names.bindings[parameter].origin else { return None };
        let is_round = |part: &Expr| self.names.callee(part).is_some_and(|callee| callee.game == Some(game));
        let amounts =
            within(self.names.definitions[definition].body).into_iter().flat_map(|part| match part {
                _ if is_round(part) => part.parts(),
                _ if is_sum(part) && part.parts().into_iter().any(is_round) => vec![part],
                _ => Vec::new(),
            });
        let each = amounts.filter_map(|amount| {
            let terms = self.terms(amount, false, &mut { MOST_STEPS });
            only_if(terms.iter().any(|term| self.names.binding(term) == Some(parameter)))?;
            Some(terms.iter().all(|term| is_round(term) || !self.names.is_random(term)))
        });
        each.max()
    }

    /// The values that `expr` adds or subtracts. A target, a limit or a number of dice is none of them.
    fn terms(&self, expr: &'a Expr, in_sum: bool, steps: &mut usize) -> Vec<&'a Expr> {
        *steps = steps.saturating_sub(1);
        if let Some(body) =
            self.names.plain_body(expr).filter(|_| *steps > 0 && matches!(expr.form, Form::Call(..)))
        {
            let inner = self.terms(body, in_sum, steps).into_iter();
            let outer = |term| {
                self.names.argument_for(expr, term).map_or(vec![term], |value| self.terms(value, true, steps))
            };
            return inner.flat_map(outer).collect();
        }
        let parts = match (&expr.form, self.names.origin(expr), expr.comparison()) {
            _ if *steps == 0 => Vec::new(),
            (_, Some(Origin::Let(value)), _) => vec![value],
            (_, _, Some((left, _, right))) => Vec::from_iter(right.number().map(|_| left)),
            (Form::Let(_, body), ..) => vec![&**body],
            (Form::If(..) | Form::Match(..), ..) => results(expr),
            (Form::Chain(..), ..) => expr.parts(),
            _ => return Vec::from_iter(in_sum.then_some(expr)),
        };
        parts.into_iter().flat_map(|part| self.terms(part, in_sum || is_sum(expr), steps)).collect()
    }
}

fn is_sum(expr: &Expr) -> bool {
    matches!(&expr.form, Form::Chain(_, steps) if matches!(steps[0].0, Operator::Add | Operator::Subtract))
}
