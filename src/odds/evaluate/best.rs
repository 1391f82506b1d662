//! A player's decision: the option with the highest or lowest mean, the first on a tie.

use super::evaluator::Evaluator;
use super::need::Need;
use super::values::Values;
use crate::distribution::{self, EvalError, Outcome, Roll};
use crate::lang::Span;
use crate::lang::tree::{self, Choice, Clause, Name, Node};
use crate::number::Value;
use crate::odds::error::{At, Cause, LocatedError, Result};
use crate::odds::prepare::Listed;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The names that a decision depends on, with their values.
pub type Position = Arc<[(String, Outcome)]>;
/// Each decision that was met, by its place and the values of the names that it depends on.
pub type Decisions = BTreeMap<(Span, Position), Decision>;

#[derive(Clone)]
pub struct Decision {
    pub span: Span,
    pub takes_lowest: bool,
    pub names: Position,
    /// Each option's text, and the means of its parts.
    pub options: Vec<(String, Vec<Value>)>,
    pub taken: usize,
}

struct Candidate {
    values: Values,
    /// None if a tail hides them.
    means: Option<Vec<Value>>,
    text: String,
}

/// Such as `keep = [2, 2], n = 3`.
pub fn with_values(names: &[(String, Outcome)]) -> String {
    Vec::from_iter(names.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
}

impl Evaluator<'_> {
    pub(super) fn best(&mut self, node: &Node, decision: &tree::Decision, need: Need) -> Result<Values> {
        let (need, misses) = (if need.is_summary() { need } else { Need::All }, self.calls.misses);
        let mut options = Vec::new();
        let are_known = self.each_option(node, decision, &mut |evaluator, choice, option| {
            let (values, means) = evaluator.rated(option, need, misses)?;
            let text = if evaluator.prepared.listed == Listed::None {
                String::new()
            } else {
                evaluator.text_of(choice, option)
            };
            options.push(Candidate { values, means, text });
            evaluator.budget.make_room(10.0 * options.len() as f64, 0.0).at(node)
        })?;
        self.findings.has_decision_in_tail |= !self.calls.is_waiting() && !self.are_known(&node.free);
        if are_known && self.calls.misses == misses {
            self.choose(node, decision.takes_lowest, options)
        } else {
            Ok(Values::unknown())
        }
    }

    /// Runs `visit` on each option, with its names bound. False if a tail leaves open which there are.
    fn each_option(
        &mut self,
        node: &Node,
        decision: &tree::Decision,
        visit: &mut dyn FnMut(&mut Self, &Choice, &Node) -> Result<()>,
    ) -> Result<bool> {
        let (was_after, mut count) = (std::mem::replace(&mut self.is_after_a_decision, true), 0);
        let mut visit_all = || {
            for choice in &decision.choices {
                let before = count;
                if !self.each_way(&choice.clauses, &mut |evaluator| {
                    count += 1;
                    visit(evaluator, choice, &choice.value)
                })? {
                    return Ok(false);
                }
                if let Some(otherwise) = choice.otherwise.as_ref().filter(|_| count == before) {
                    count += 1;
                    visit(self, choice, otherwise)?;
                }
            }
            Ok(true)
        };
        let are_known = visit_all();
        self.is_after_a_decision = was_after;
        match are_known {
            Ok(true) if count == 0 => Err(self.no_options(node)),
            are_known => are_known,
        }
    }

    /// Whether advice is wanted, and a decision met now would come first.
    #[inline]
    pub fn is_advised(&self) -> bool {
        self.prepared.listed == Listed::First && !self.is_after_a_decision
    }

    pub fn no_options(&self, node: &Node) -> Box<LocatedError> {
        // Every error names the program's parameters anyway.
        let names = node.free.iter().copied().filter(|name| !self.prepared.program.parameters.contains(name));
        LocatedError::at(node.span, Cause::NoOptions(self.with_values(&Vec::from_iter(names))))
    }

    pub fn option_texts(&mut self, node: &Node, decision: &tree::Decision) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        self.each_option(node, decision, &mut |evaluator, choice, option| {
            texts.push(evaluator.text_of(choice, option));
            Ok(())
        })?;
        Ok(texts)
    }

    /// Lists the decision with the values that its names have now.
    pub fn record(
        &mut self,
        node: &Node,
        takes_lowest: bool,
        mut options: Vec<(String, Vec<Value>)>,
        taken: usize,
    ) -> Result<()> {
        // A strategy can have a million of these.
        options.shrink_to_fit();
        options.iter_mut().for_each(|(_, means)| means.shrink_to_fit());
        self.budget.reserve((200 + 100 * node.free.len() + 300 * options.len()) as f64);
        self.budget.check_memory(1e6).at(node)?;
        let names = Position::from(self.named_values(&node.free));
        self.decisions.insert(
            (node.span, names.clone()),
            Decision { span: node.span, takes_lowest, names, options, taken },
        );
        Ok(())
    }

    /// An option's label, the values of the names that tell it from the others, or else its text.
    fn text_of(&self, choice: &Choice, option: &Node) -> String {
        let names = Vec::from_iter(choice.clauses.iter().flat_map(|clause| clause.binder.names()).copied());
        let is_generated = !names.is_empty() && std::ptr::eq(option, &choice.value);
        match &choice.label {
            Some(label) if is_generated => format!("{label}: {}", self.with_values(&names)),
            Some(label) if names.is_empty() => label.clone(),
            None if is_generated => self.with_values(&names),
            _ => self.prepared.program.source.quote(option.span),
        }
    }

    fn with_values(&self, names: &[Name]) -> String {
        with_values(&self.named_values(names))
    }

    /// Runs `visit` with the clauses' names bound in each different way that passes their
    /// conditions. False if a tail leaves open which those are.
    fn each_way(
        &mut self,
        clauses: &[Clause],
        visit: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        let Some((clause, later)) = clauses.split_first() else { return visit(self).map(|()| true) };
        let members = match self.outcome(&clause.source)? {
            Outcome::Pool(members) => members,
            other if other.is_unknown() => return Ok(false),
            other => return Err(EvalError::NotAPool(other.into())).at(&clause.source),
        };
        for (member, _) in members.iter() {
            self.bind(&clause.binder, member).at(&clause.source)?;
            match self.truth(&clause.condition)?.certain().and_then(Outcome::number) {
                Some(0) => {}
                Some(_) if self.each_way(later, visit)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// `misses` is the count of missing calls from before the decision. One more leaves it open.
    fn rated(&mut self, option: &Node, mut need: Need, misses: u64) -> Result<(Values, Option<Vec<Value>>)> {
        loop {
            let values = self.evaluate(option, need)?;
            if self.calls.misses != misses {
                return Ok((values, None));
            }
            let totals = self.totals(option, values.clone())?;
            match self.means(option, &totals).at(option)? {
                None if need.is_summary() => need = Need::All,
                means => return Ok((values, means)),
            }
        }
    }

    /// The mean of a roll, or of each of its parts.
    fn means(&mut self, option: &Node, roll: &Roll) -> distribution::Result<Option<Vec<Value>>> {
        self.budget.count(500.0 + roll.bytes())?;
        let mut parts = Vec::new();
        if roll.numbers().is_none() {
            let width = |(outcome, _)| if let Outcome::Tuple(parts) = outcome { parts.len() } else { 1 };
            let width = roll.entries().map(width).max().unwrap_or(1);
            for index in 0..width {
                parts.push(roll.map(|outcome| match outcome {
                    Outcome::Tuple(tuple) if tuple.len() == width => Ok(tuple[index].clone()),
                    _ if outcome.is_unknown() || *outcome == Outcome::ZERO => Ok(outcome.clone()),
                    _ => Err(EvalError::not_a_number(outcome)),
                })?);
            }
        }
        let mut each =
            if parts.is_empty() { std::slice::from_ref(roll) } else { &parts }.iter().map(|part| {
                let numbers =
                    part.numbers().ok_or_else(|| EvalError::not_a_number(&part.entry(part.len() - 1).0))?;
                Ok(crate::listing::enclosed_moments(&numbers, || self.norm_bits(option), self.accuracy.bits)
                    .map(|moments| moments.mean))
            });
        // A later part that is a symbol only reports, and the parts after it are not aimed at either.
        let first = each.next().transpose()?;
        Ok(first.into_iter().chain(each.map_while(distribution::Result::ok)).collect())
    }

    fn choose(&mut self, node: &Node, takes_lowest: bool, options: Vec<Candidate>) -> Result<Values> {
        // The total of an empty pool is 0 in every part.
        let zero = Value::from(0);
        let order = |first: usize, second: usize| {
            let (first, second) = if takes_lowest { (second, first) } else { (first, second) };
            let (first, second) = (options[first].means.as_ref()?, options[second].means.as_ref()?);
            let compare = |part| first.get(part).unwrap_or(&zero).compare(second.get(part).unwrap_or(&zero));
            let mut parts = (0..first.len().max(second.len())).map(compare);
            parts.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(Ordering::Equal))
        };
        // A decision that depends on a tail has no values to be listed by.
        let is_listed = self.are_known(&node.free);
        // Two options that cannot be told apart do not matter if a third beats both.
        let leader = (1..options.len()).fold(0, |leader, next| {
            if order(next, leader) == Some(Ordering::Greater) { next } else { leader }
        });
        let yields = |other: usize| {
            other == leader
                || order(other, leader)
                    .is_some_and(|order| order.is_lt() || (order.is_eq() && other > leader))
        };
        let is_decided = (0..options.len()).all(yields);
        let is_advised = self.is_advised();
        let is_wanted = is_listed && (is_advised || self.prepared.listed == Listed::All);
        // Advice ranks the options by their means, so it can show a choice that is left open.
        let may_be_shown = is_decided || (is_advised && options.iter().all(|option| option.means.is_some()));
        if is_wanted && may_be_shown {
            let listed =
                options.iter().map(|option| (option.text.clone(), option.means.clone().unwrap_or_default()));
            self.record(node, takes_lowest, listed.collect(), leader)?;
        }
        self.findings.is_undecided |= is_wanted && !may_be_shown && !self.calls.is_waiting();
        Ok(if is_decided {
            options[leader].values.clone()
        } else {
            Values::any_of(&Vec::from_iter(options.into_iter().map(|option| option.values)))
        })
    }

    fn named_values(&self, names: &[Name]) -> Vec<(String, Outcome)> {
        let named = |&name: &Name| {
            (self.prepared.names[name as usize].clone(), self.values[name as usize].total().clone())
        };
        names.iter().map(named).collect()
    }
}
