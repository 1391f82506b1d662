//! All the positions that some lead to, and their means from the last to the first.
//!
//! The bound on rounding: a maximum or minimum adds no error, and every other step multiplies each of its terms by
//! at most so many factors within 1 ± 2⁻⁵³ as its [`Extent`] counts. Let n be the most on any way to the end. If nothing
//! is subtracted, the mean is then off by a share of about n·2⁻⁵³ at most. Otherwise it is off by that share of the
//! sizes of the gains together, which no mean on the way exceeds.

use super::columns::Columns;
use super::sweep::{WIDTH, sweep};
use super::turn::{Extent, gain_of, shares};
use super::{Result, Staging, Stop};
use crate::budget::Limit;
use crate::components::Components;
use crate::distribution::{Moments, Outcome};
use crate::game::found::Found;
use crate::game::graph::{Edge, Turn};
use crate::game::schedule::Explorer;
use crate::game::states::{Key, State, Word};
use crate::lang::Span;
use crate::markov::absorbing::Move;
use crate::number::{Ball, Fraction, Value};
use crate::odds::{self, At};
use crate::parallel;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// One rounding, with room for the compounding of up to [`MOST_ROUNDINGS`] and for the rounding of the bound itself.
const ROUNDING: f64 = 1.01 * f64::EPSILON / 2.0;
const MOST_ROUNDINGS: f64 = 1e12;
/// More than all underflow together can lose.
const UNDERFLOW: f64 = 1e-250;
/// Up to this rarity, a gain of 1 cannot underflow.
const MOST_RARITY: f64 = 1000.0;
/// Past this share of the memory, the positions could not also be solved.
const MOST_FULLNESS: f64 = 0.7;
/// So many positions go to a core at a time.
const BATCH: usize = 32 * WIDTH;
const LONG_WORK: f64 = 2e7;

/// A state that is kept.
enum Stored {
    Position {
        turn: u32,
        first_exit: u32,
        targets: Range<u32>,
    },
    /// It has a row of its own.
    Plain,
}

impl Explorer<'_, '_> {
    /// Makes each of the `entries` an end, of which only the mean is known. False if this game must be solved state by state.
    pub(in crate::game) fn solve_positions(&mut self, entries: &[State], span: Span) -> odds::Result<bool> {
        let means = match self.staged(span, |staging| staging.solve(entries)) {
            Ok(means) => means,
            Err(Stop::Unfit) => return Ok(false),
            Err(Stop::Limit(limit)) => return Err(limit).at_span(span),
        };
        self.graph.words.has_tails = true;
        for (&state, mean) in entries.iter().zip(means) {
            let label = self.graph.label(Outcome::unknown().into(), Some(Moments { mean, square: None }));
            let end = Move { to: Move::END, label, weight: BigInt::ONE };
            self.graph.set_row(state, Turn::Chance, [end], &mut self.evaluator.budget);
        }
        Ok(true)
    }

    /// Whether the turns of the positions that `entries` lead to are sure not to fit in memory, state by state.
    pub(in crate::game) fn needs_stages(&mut self, entries: &[State], span: Span) -> bool {
        let most_bytes = self.evaluator.budget.most_bytes();
        let found = self.staged(span, |staging| staging.find_all(entries, most_bytes));
        found.is_ok_and(|(found, stored)| stored.len() < found.len())
    }

    fn staged<T>(&mut self, span: Span, work: impl FnOnce(&mut Staging) -> T) -> T {
        let prepared = self.evaluator.prepared;
        let (columns, plans) = (Columns::new(prepared.names.len()), Default::default());
        let mut staging = Staging { explorer: self, span, columns, plans, turns: Vec::new(), reserved: 0.0 };
        let (result, reserved) = (work(&mut staging), staging.reserved);
        self.evaluator.budget.reserve(-reserved);
        result
    }
}

impl Staging<'_, '_, '_> {
    fn solve(&mut self, entries: &[State]) -> Result<Vec<Value>> {
        let (found, stored) = self.find_all(entries, f64::INFINITY)?;
        let (levels, extents) = self.levels(&found, &stored)?;
        let (graph, budget) = (&*self.explorer.graph, &mut self.explorer.evaluator.budget);
        let work_of = |turn: u32| self.turns[turn as usize].links.len() as f64 * 0.3;
        let each_work = stored
            .iter()
            .map(|stored| if let Stored::Position { turn, .. } = stored { work_of(*turn) } else { 0.0 });
        let lanes =
            self.plans.options.iter().map(|option| self.plans.gains[option.gains as usize].len() as f64);
        let work = each_work.chain(lanes).sum();
        budget.foresee(work)?;
        budget.count(work)?;

        let (mut means, mut done) = (vec![0.0; graph.states.len()], 0);
        for level in levels {
            let mut by_turn = FxHashMap::<u32, (Vec<State>, Vec<u32>)>::default();
            for &place in &level {
                let state = found.get(place as usize);
                if let Stored::Position { turn, first_exit, .. } = stored[place as usize] {
                    by_turn.entry(turn).or_default().extend([(state, first_exit)]);
                    continue;
                }
                let (edges, turn) = (graph.row(state), graph.turn(state));
                let later = |edge: &Edge| edge.target().map_or(0.0, |to| means[to as usize]);
                let worth = |edge| {
                    Ok(gain_of(graph, edge)? + if edge.is_negated() { -later(edge) } else { later(edge) })
                };
                let worths = edges.iter().map(worth).collect::<Result<Vec<_>>>()?.into_iter();
                means[state as usize] = match turn {
                    Turn::Chance => {
                        worths.zip(shares(graph, turn, edges)?).map(|(worth, share)| share * worth).sum()
                    }
                    Turn::Highest => worths.fold(f64::NEG_INFINITY, f64::max),
                    Turn::Lowest => worths.fold(f64::INFINITY, f64::min),
                };
            }
            for (turn, (states, positions)) in by_turn {
                let (graph, plans, later) = (&self.turns[turn as usize], &self.plans, &means);
                let swept = parallel::on_all_cores(work_of(turn) * states.len() as f64 > LONG_WORK, || {
                    parallel::map(positions.chunks(BATCH), |batch| sweep(graph, plans, batch, later))
                });
                let swept = swept.into_iter().collect::<Option<Vec<_>>>().ok_or(Stop::Unfit)?;
                states
                    .iter()
                    .zip(swept.into_iter().flatten())
                    .for_each(|(&state, mean)| means[state as usize] = mean);
            }
            done += level.len();
            budget.show(0.5 + 0.5 * done as f64 / found.len() as f64);
        }
        let enclosed = |&state: &State| {
            enclose(means[state as usize], extents[found.place(state) as usize]).ok_or(Stop::Unfit)
        };
        entries.iter().map(enclosed).collect()
    }

    /// Stops early once the turns so far would take more than `room` if each had its own states.
    fn find_all(&mut self, entries: &[State], mut room: f64) -> Result<(Found, Vec<Stored>)> {
        let stages = &self.explorer.evaluator.prepared.stages;
        let (mut found, mut stored, mut turns) = (Found::default(), Vec::new(), FxHashMap::default());
        entries.iter().for_each(|&state| found.insert(state));
        while stored.len() < found.len() && room > 0.0 {
            if stored.len() % 256 == 0 {
                self.account(found.len())?;
                self.explorer
                    .evaluator
                    .budget
                    .show(0.5 * stored.len() as f64 / (found.len() + 50_000) as f64);
            }
            let state = found.get(stored.len());
            let key = Key::from_slice(self.explorer.graph.states.get(state));
            let Some(entry) = stages.entries.get(&(key[0] as usize)) else {
                self.explore(state)?;
                self.explorer
                    .graph
                    .row(state)
                    .iter()
                    .filter_map(Edge::target)
                    .for_each(|to| found.insert(to));
                stored.push(Stored::Plain);
                continue;
            };
            let (position, others) = key[1..].split_at(entry.carried);
            let start = self.explorer.graph.states.number(&[&[entry.blind as Word], others].concat());
            let turn = *turns.entry(start).or_insert(self.turns.len());
            if turn == self.turns.len() {
                let graph = self.turn_graph(start)?;
                self.turns.push(graph);
            }
            room -= self.turns[turn].bytes();
            let (first_exit, first_target) = (self.plans.exits.len() as u32, self.plans.targets.len());
            self.turns[turn].exits.clone().iter().try_for_each(|lanes| self.plan_exit(lanes, position))?;
            self.plans.targets[first_target..]
                .iter()
                .filter(|&&to| to != Move::END)
                .for_each(|&to| found.insert(to));
            let targets = first_target as u32..self.plans.targets.len() as u32;
            stored.push(Stored::Position { turn: turn as u32, first_exit, targets });
        }
        Ok((found, stored))
    }

    /// Tells the budget what is held now, with what solving so many `states` will take.
    fn account(&mut self, states: usize) -> Result<()> {
        let turns: f64 = self.turns.iter().map(|turn| turn.bytes()).sum();
        let bytes = self.columns.bytes() + self.plans.bytes() + turns + 150.0 * states as f64;
        let budget = &mut self.explorer.evaluator.budget;
        budget.reserve(bytes - std::mem::replace(&mut self.reserved, bytes));
        if budget.fullness() > MOST_FULLNESS { Err(Limit::Memory.into()) } else { Ok(()) }
    }

    /// The places of the states in lists, each of which leads only to earlier ones. Also each state's extent.
    fn levels(&self, found: &Found, stored: &[Stored]) -> Result<(Vec<Vec<u32>>, Vec<Extent>)> {
        let graph = &*self.explorer.graph;
        let successors = |place: usize| {
            let (targets, edges) = match &stored[place] {
                Stored::Position { targets, .. } => {
                    (&self.plans.targets[targets.start as usize..targets.end as usize], &[][..])
                }
                Stored::Plain => (&[][..], graph.row(found.get(place))),
            };
            let all = targets.iter().copied().chain(edges.iter().map(|edge| edge.to));
            all.filter(|&to| to != Move::END).map(|to| found.place(to) as usize)
        };
        let gains = self.plans.gains.values().flatten().map(|&gain| Extent::of_gain(gain, false));
        let negates = self.plans.options.iter().any(|option| option.is_negated);
        let of_exit = gains.fold(Extent::of_gain(0.0, negates), Extent::or);

        let (mut levels, mut heights) = (Vec::<Vec<u32>>::new(), vec![None::<u32>; found.len()]);
        let mut extents = vec![Extent::default(); found.len()];
        for &place in Components::find(found.len(), 0..found.len(), successors).iter().flatten() {
            let (mut height, mut later) = (0, Extent::default());
            for to in successors(place as usize) {
                // Only in a loop can a state come before one that it leads to.
                height = height.max(1 + heights[to].ok_or(Stop::Unfit)?);
                later = later.or(extents[to]);
            }
            let state = found.get(place as usize);
            let here = match stored[place as usize] {
                Stored::Position { turn, .. } => self.turns[turn as usize].extent.then(of_exit),
                Stored::Plain => {
                    let (edges, turn) = (graph.row(state), graph.turn(state));
                    let widen = |extent: Extent, edge| {
                        Ok::<_, Stop>(extent.or(Extent::of_gain(gain_of(graph, edge)?, edge.is_negated())))
                    };
                    Extent::of_links(turn, &shares(graph, turn, edges)?)
                        .then(edges.iter().try_fold(Extent::default(), widen)?)
                }
            };
            (heights[place as usize], extents[place as usize]) = (Some(height), here.then(later));
            levels.resize(levels.len().max(height as usize + 1), Vec::new());
            levels[height as usize].push(place);
        }
        Ok((levels, extents))
    }
}

fn enclose(mean: f64, extent: Extent) -> Option<Value> {
    // No enclosure of zero has digits. Where nothing cancels or underflows, any chance of a gain would have shown.
    if mean == 0.0 && !extent.subtracts && extent.rarity < MOST_RARITY && extent.roundings < MOST_ROUNDINGS {
        return Some(0.into());
    }
    let size = if extent.subtracts { extent.gains } else { mean };
    let radius = Fraction::of_double(extent.roundings * ROUNDING * size + UNDERFLOW)?;
    let mean = Fraction::of_double(mean).filter(|_| extent.roundings < MOST_ROUNDINGS)?;
    Some(Ball::hull(&mean.plus(&radius).enclose(128), &mean.minus(&radius).enclose(128)).into())
}
