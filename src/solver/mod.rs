//! The search for an answer that goes deep enough into what has no end.
//!
//! Each attempt evaluates a question to one depth, with [`crate::game`] for the calls that recur. [`figure`] does
//! arithmetic on means and percentiles.

mod figure;

pub use figure::Part;

use crate::budget::{Budget, MOST_WORK};
use crate::distribution::{Interval, Outcome, Roll};
use crate::game::{Explorer, Graph};
use crate::lang::tree::{Binder, Name, Node};
use crate::listing::{Listing, Summary};
use crate::number::{Fraction, Precision};
use crate::odds::{
    self, Accuracy, At, Cause, Decision, Evaluator, FigureError, Findings, LocatedError, Need, OddsError,
    Prepared,
};
use crate::parallel::with_stack_for;
use crate::pool::Depth;

pub const MOST_DEPTH: u64 = 1000;
/// The first try goes just past the listed tail, which is 2^-40. Often what is left cannot reach a row.
const FIRST_BITS: u64 = 56;
/// Beyond the digits asked for: that tail, and the summary's crude bounds.
const EXTRA_BITS: u64 = 90;
const MOST_TRIES_TO_DECIDE: usize = 4;
const MOST_BITS: u64 = 1 << 17;
const CHEAP_WORK: f64 = 3e5;
/// How much work a try may take that is unlikely to help: a fraction of a second.
const HOPEFUL_WORK: f64 = 3e8;
/// The same for a try that only looks for an error in a tail. Most are guarded, and never show.
const FOLLOWING_WORK: f64 = 3e7;

#[derive(Clone, Copy)]
pub struct Settings {
    /// Each die explodes at most this many times.
    pub cap: Option<u64>,
    pub precision: Precision,
    /// Whether fractions are wanted, however long.
    pub exact: bool,
}

/// How much of what a caller needs is proved by a listing.
pub enum Settled<T> {
    Fully(T),
    /// It is usable, but a deeper try might prove more of the summary.
    Partly(T),
    /// Some row's digits are not proved.
    No,
    /// Some row's fraction is needed, and is not known.
    OnlyAsDecimals,
}

/// Answers the questions of one program, and remembers what they share.
#[derive(Clone)]
pub struct Solver<'a> {
    prepared: &'a Prepared,
    settings: Settings,
    pub budget: Budget,
    /// One for each depth that has been tried.
    attempts: Vec<Attempt<'a>>,
    /// The graph of the games, for as long as it serves every depth.
    graph: Graph,
}

/// What holds at one depth.
#[derive(Clone)]
struct Attempt<'a> {
    evaluator: Evaluator<'a>,
    /// Set once a tail has gone into the graph.
    graph: Option<Graph>,
    /// Why some states were left unexplored, if any were.
    unexplored: Option<Box<LocatedError>>,
}

impl<'a> Solver<'a> {
    pub fn new(prepared: &'a Prepared, settings: Settings, budget: Budget) -> Self {
        Self { prepared, settings, budget, attempts: Vec::new(), graph: Graph::default() }
    }

    /// Like [`Self::answer`], but lists no outcome that the mean and variance can do without.
    pub fn summary<T>(
        &mut self,
        question: usize,
        parameters: &[Outcome],
        judge: impl Fn(Option<Summary>) -> Settled<T>,
    ) -> Result<T, OddsError> {
        for attempt in 0..MOST_TRIES_TO_DECIDE {
            let roll = self.attempt(attempt, question, parameters, Need::Moments);
            let roll = roll.map_err(|error| self.error(&error))?;
            let numbers = roll
                .as_ref()
                .and_then(|roll| roll.numbers())
                .filter(|_| !self.attempts[attempt].evaluator.findings.may_fail);
            let Some(summary) =
                numbers.and_then(|numbers| Some(Summary::new(numbers.moments()?, numbers.interval())))
            else {
                break;
            };
            if let Settled::Fully(answer) = judge(Some(summary)) {
                return Ok(answer);
            }
        }
        self.answer(question, parameters, |listing| match listing.summary() {
            None if listing.has_only_numbers() => Settled::No,
            summary => judge(summary),
        })
    }

    /// Like [`Self::answer`], for the decisions that a question meets. It makes do with what is partly
    /// settled where a deeper try would take long.
    pub fn decisions<T>(
        &mut self,
        question: usize,
        parameters: &[Outcome],
        judge: impl Fn(Vec<Decision>, Findings) -> Settled<T>,
    ) -> Result<T, OddsError> {
        let mut closest = None;
        for attempt in 0..MOST_TRIES_TO_DECIDE {
            // What is remembered would hide its decisions.
            self.forget();
            let spent = self.budget.spent();
            match self.attempt(attempt, question, parameters, Need::Mean) {
                Err(error) if closest.is_some() && !error.is_in_program() => break,
                roll => roll.map_err(|error| self.error(&error))?,
            };
            let evaluator = &mut self.attempts[attempt].evaluator;
            let met = Vec::from_iter(std::mem::take(&mut evaluator.decisions).into_values());
            match judge(met, evaluator.findings) {
                Settled::Fully(answer) => return Ok(answer),
                Settled::Partly(answer) => closest = Some(answer),
                Settled::No | Settled::OnlyAsDecimals => {}
            }
            if closest.is_some() && self.budget.spent() - spent > HOPEFUL_WORK * self.patience() {
                break;
            }
        }
        let span = self.prepared.questions[question].span;
        closest.ok_or_else(|| self.error(&LocatedError { span, cause: Cause::Unsettled }))
    }

    /// The least outcome whose `at_most` reaches `share`, if that can be proved. A game need not be
    /// listed for this, however long it runs.
    pub fn quantile(
        &mut self,
        question: usize,
        parameters: &[Outcome],
        share: &Fraction,
    ) -> Result<Option<i128>, OddsError> {
        let need = Need::quantile(share);
        for attempt in 0..MOST_TRIES_TO_DECIDE - 1 {
            let roll =
                self.attempt(attempt, question, parameters, need).map_err(|error| self.error(&error))?;
            if let Some(outcome) = roll.and_then(|roll| roll.numbers()?.quantile(share)) {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    /// Drops all that is remembered.
    pub fn forget(&mut self) {
        for mut attempt in self.attempts.drain(..) {
            std::mem::swap(&mut attempt.evaluator.budget, &mut self.budget);
            attempt.evaluator.forget();
            self.budget = attempt.evaluator.budget;
            attempt.graph.iter_mut().for_each(|graph| graph.clear(&mut self.budget));
        }
        self.graph.clear(&mut self.budget);
    }

    /// Goes ever deeper until `judge` is content, or deeper cannot help. `parameters` are the
    /// values of the program's.
    pub fn answer<T>(
        &mut self,
        question: usize,
        parameters: &[Outcome],
        judge: impl Fn(Listing) -> Settled<T>,
    ) -> Result<T, OddsError> {
        let node = self.roll_asked(question).map_err(|error| self.error(&error))?;
        let (mut settled, mut tails_before) = (Settled::No, Vec::new());
        for attempt in 0.. {
            let (bits, spent) = (self.accuracy(attempt).bits, self.budget.spent());
            let roll = self.attempt(attempt, question, parameters, Need::All);
            let Attempt { evaluator, unexplored, .. } = &self.attempts[attempt];
            let (findings, is_endless) = (evaluator.findings, unexplored.is_some());
            let norm = || self.norm_bits(attempt, node);
            let listing = roll.map(|roll| {
                Some(
                    Listing::new(roll?, findings.is_cut_off, norm, bits + 32)?
                        .with_endless_states(is_endless),
                )
            });
            let listing = match listing {
                Ok(listing) => listing,
                // Going deeper was our idea, so its limits are not the user's fault.
                Err(error) if attempt > 1 && !error.is_in_program() => break,
                Err(error)
                    if matches!(settled, Settled::Fully(_) | Settled::Partly(_))
                        && !error.is_in_program() =>
                {
                    break;
                }
                Err(error) => return Err(self.error(&error)),
            };
            let tails: Vec<_> = listing.iter().flat_map(Listing::tails).collect();
            let is_listed = listing.is_some();
            if !matches!(settled, Settled::Fully(_)) {
                settled = listing.map_or(Settled::No, &judge);
            }
            // A tail that starts further out each time will in the end overlap no row.
            let receding = tails != tails_before
                && !tails.contains(&Interval::ANY)
                && tails.iter().any(|tail| !tail.is_bounded());
            let allowance = match settled {
                Settled::Fully(_) if findings.may_fail => FOLLOWING_WORK,
                Settled::Fully(_) => break,
                Settled::Partly(_) if is_endless => break,
                Settled::No if attempt == 0 && is_listed => f64::INFINITY,
                Settled::No if attempt == 0 => MOST_WORK,
                Settled::No | Settled::OnlyAsDecimals if receding => MOST_WORK,
                Settled::No | Settled::Partly(_) if attempt < 4 => MOST_WORK / 10.0,
                _ => HOPEFUL_WORK,
            };
            tails_before = tails;
            // Twice the depth has twice the outcomes on each side, with longer weights.
            if 2 * bits > MOST_BITS || 8.0 * (self.budget.spent() - spent) > allowance * self.patience() {
                break;
            }
        }
        let cause = match settled {
            Settled::Fully(answer) | Settled::Partly(answer) => return Ok(answer),
            Settled::No => match self.attempts.iter().find_map(|attempt| attempt.unexplored.as_ref()) {
                Some(error) => return Err(self.error(error)),
                None => Cause::Unsettled,
            },
            Settled::OnlyAsDecimals => Cause::Inexact,
        };
        Err(self.error(&LocatedError { span: node.span, cause }))
    }

    /// Repeats `job` ever deeper, until it is settled or deeper would cost too much. `job` also tells whether a
    /// case in a tail may have no meaning.
    fn deepen<T>(
        &mut self,
        node: &Node,
        unsettled: Cause,
        mut job: impl FnMut(&mut Self, usize) -> odds::Result<(Settled<T>, bool)>,
    ) -> Result<T, OddsError> {
        let mut answer = None;
        for attempt in 0.. {
            let spent = self.budget.spent();
            let allowance = match job(self, attempt) {
                Ok((Settled::Fully(found), false)) => return Ok(found),
                Ok((Settled::Fully(found), true)) => {
                    answer = Some(found);
                    FOLLOWING_WORK
                }
                Ok(_) if answer.is_some() => break,
                Ok(_) if attempt == 0 => f64::INFINITY,
                Ok(_) if attempt < 4 => MOST_WORK / 10.0,
                Ok(_) => HOPEFUL_WORK,
                // Going deeper was our idea, so its limits are not the user's fault.
                Err(error) if (attempt > 1 || answer.is_some()) && !error.is_in_program() => break,
                Err(error) => return Err(self.error(&error)),
            };
            if 2 * self.accuracy(attempt).bits > MOST_BITS
                || 8.0 * (self.budget.spent() - spent) > allowance * self.patience()
            {
                break;
            }
        }
        answer.ok_or_else(|| match self.attempts.iter().find_map(|attempt| attempt.unexplored.as_ref()) {
            Some(error) => self.error(error),
            None => self.error(&LocatedError { span: node.span, cause: unsettled }),
        })
    }

    /// How many times the usual work the caller has allowed. A lower limit needs no help to hold.
    fn patience(&self) -> f64 {
        (self.budget.most_work() / MOST_WORK).max(1.0)
    }

    fn accuracy(&self, attempt: usize) -> Accuracy {
        let bits = (self.settings.precision.bits() + EXTRA_BITS) << attempt.saturating_sub(1);
        let depth = Depth::Unlimited { bits: if attempt == 0 { FIRST_BITS } else { bits } };
        let exact_work = match attempt {
            _ if self.settings.exact => f64::INFINITY,
            0 | 1 => CHEAP_WORK,
            // What is still unsettled may be a tie.
            _ => MOST_WORK / 20.0 * self.patience(),
        };
        let summary_bits = if attempt == 0 { self.settings.precision.bits() + 24 } else { bits };
        Accuracy {
            depth: self.settings.cap.map_or(depth, Depth::Capped),
            bits,
            summary_bits,
            exact_work,
            tries_doubles: attempt == 0 && !self.settings.exact,
        }
    }

    /// The question's distribution at one depth. None if that leaves open whether its `given` ever holds.
    fn attempt(
        &mut self,
        attempt: usize,
        question: usize,
        parameters: &[Outcome],
        need: Need,
    ) -> odds::Result<Option<Roll>> {
        let node = self.roll_asked(question)?;
        self.roll(attempt, node, &self.parameters(parameters), need)
    }

    /// Refuses a question that is a figure.
    fn roll_asked(&self, question: usize) -> odds::Result<&'a Node> {
        let node = &self.prepared.questions[question];
        if node.kind.is_figure() {
            Err(LocatedError::at(node.span, FigureError::NoOutcomes))
        } else {
            Ok(node)
        }
    }

    /// The program's parameters with their `values`.
    fn parameters(&self, values: &[Outcome]) -> Vec<(Binder<Name>, Outcome)> {
        self.prepared
            .program
            .parameters
            .iter()
            .copied()
            .map(Binder::Name)
            .zip(values.iter().cloned())
            .collect()
    }

    /// Whether a case in a tail of the last roll at this depth may have no meaning.
    fn may_fail(&self, attempt: usize) -> bool {
        self.attempts[attempt].evaluator.findings.may_fail
    }

    /// Bounds how much the tail of `node`, the last roll at this depth, can add to its moments.
    fn norm_bits(&self, attempt: usize, node: &Node) -> u32 {
        let evaluator = &self.attempts[attempt].evaluator;
        with_stack_for(self.prepared.levels, || evaluator.norm_bits(node))
            .saturating_add(evaluator.findings.rarity_of_given.div_ceil(16) as u32)
    }

    /// Like [`Self::attempt`], for any whole roll whose free names are among `names`.
    fn roll(
        &mut self,
        attempt: usize,
        node: &Node,
        names: &[(Binder<Name>, Outcome)],
        need: Need,
    ) -> odds::Result<Option<Roll>> {
        while attempt >= self.attempts.len() {
            let evaluator = Evaluator::new(self.prepared, self.accuracy(self.attempts.len()));
            self.attempts.push(Attempt { evaluator, graph: None, unexplored: None });
        }
        let (prepared, Attempt { evaluator, graph, unexplored }) =
            (self.prepared, &mut self.attempts[attempt]);
        names.iter().try_for_each(|(binder, value)| evaluator.bind(binder, value)).at(node)?;
        std::mem::swap(&mut evaluator.budget, &mut self.budget);
        evaluator.start_question();
        let mut explorer =
            Explorer { evaluator, graph: graph.as_mut().unwrap_or(&mut self.graph), unexplored };
        let roll =
            with_stack_for(prepared.levels, || explorer.evaluate(|evaluator| evaluator.question(node, need)));
        if self.graph.has_tails() {
            *graph = Some(std::mem::take(&mut self.graph));
        }
        std::mem::swap(&mut evaluator.budget, &mut self.budget);
        roll
    }

    fn error(&self, error: &LocatedError) -> OddsError {
        OddsError::of_evaluation(error, &self.prepared.program.source)
    }
}
