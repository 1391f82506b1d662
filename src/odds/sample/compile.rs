//! From the typed tree to instructions. A pool whose members are not needed is only ever a total.

use super::code::{Code, Instruction, Instruction::*, Routine};
use crate::distribution::{Operator, Outcome};
use crate::lang::Program;
use crate::lang::kind::may_join;
use crate::lang::tree::{self, Binder, Form, Name, Names, Node, Query, Term};
use crate::odds::FigureError;
use crate::odds::error::{Cause, LocatedError, Result};
use crate::pool::{MOST_DICE, MOST_SIDES};
use indexmap::IndexSet;

/// What is done with a node's value.
#[derive(Clone, Copy)]
struct Use {
    as_pool: bool,
    /// Whether it is the result of its routine.
    is_last: bool,
}

const TOTAL: Use = Use { as_pool: false, is_last: false };
const POOL: Use = Use { as_pool: true, is_last: false };

struct Compiler<'a> {
    program: &'a Program,
    code: Code<'a>,
    /// The definitions that are called, each with whether its result is needed as a pool.
    called: IndexSet<(usize, bool)>,
    /// The names of the routine at hand, in the order of their slots.
    slots: IndexSet<Name>,
    pool_names: Names,
}

pub fn compile(program: &Program, question: usize) -> Result<Code<'_>> {
    let body = &program.questions[question].body;
    if body.kind.is_figure() {
        return Err(LocatedError::at(body.span, FigureError::Simulated));
    }
    let mut compiler = Compiler {
        program,
        code: Code { span: body.span, is_game: body.recurs, ..Code::default() },
        called: IndexSet::new(),
        slots: IndexSet::new(),
        pool_names: program.inference.pool_names_in(body, false),
    };
    compiler.routine(&[], body, false)?;
    while let Some(&(number, as_pool)) = compiler.called.get_index(compiler.code.routines.len() - 1) {
        let definition = &program.definitions[number];
        compiler.pool_names = program.inference.pool_names(number, as_pool).clone();
        compiler.routine(&definition.parameters, &definition.body, as_pool)?;
    }
    Ok(compiler.code)
}

impl<'a> Compiler<'a> {
    fn routine(&mut self, parameters: &[Name], body: &'a Node, as_pool: bool) -> Result<()> {
        let start = self.code.instructions.len();
        self.slots = parameters.iter().copied().collect();
        self.node(body, Use { as_pool, is_last: true })?;
        self.emit(Return, body);
        self.code.routines.push(Routine { start, arguments: parameters.len(), slots: self.slots.len() });
        Ok(())
    }

    /// Returns the instruction's place.
    fn emit(&mut self, instruction: Instruction<'a>, node: &Node) -> usize {
        self.code.instructions.push(instruction);
        self.code.spans.push(node.span);
        self.code.instructions.len() - 1
    }

    /// Aims the jump at `place` to the instruction that comes next.
    fn land(&mut self, place: usize) {
        let here = self.code.instructions.len();
        let (Jump(end) | JumpUnless(end) | Next(end) | Recall { end, .. }) =
            &mut self.code.instructions[place]
        else {
            unreachable!("only a jump lands")
        };
        *end = here;
    }

    fn all(&mut self, nodes: impl IntoIterator<Item = &'a Node>, used: Use) -> Result<()> {
        nodes.into_iter().try_for_each(|node| self.node(node, used))
    }

    fn store(&mut self, binder: &Binder<Name>, value: &Node) {
        let slots = binder.map(&mut |&name| self.slots.insert_full(name).0);
        self.emit(Store(slots), value);
    }

    fn node(&mut self, node: &'a Node, used: Use) -> Result<()> {
        let is_fixed = !node.is_random && node.free.iter().all(|name| self.program.parameters.contains(name));
        if !(is_fixed && node.form.makes_pool()) {
            return self.form(node, used);
        }
        // A deck or a list of faces is made only once.
        let constant = self.code.constants;
        self.code.constants += 1;
        let recall = self.emit(Recall { constant, end: 0 }, node);
        self.form(node, used)?;
        self.emit(Remember(constant), node);
        self.land(recall);
        Ok(())
    }

    fn form(&mut self, node: &'a Node, used: Use) -> Result<()> {
        let last = match &node.form {
            Form::Constant(value) => Push(value.clone()),
            Form::Name(name) => match self.slots.get_index_of(name) {
                Some(slot) => Load(slot),
                None => {
                    let place = self.program.parameters.iter().position(|parameter| parameter == name);
                    Parameter(place.expect("a name is bound, or is a parameter"))
                }
            },
            Form::Sum(terms) if used.as_pool && may_join(&node.form) => {
                self.node(&terms[0].value, POOL)?;
                return terms[1..].iter().try_for_each(|term| {
                    self.node(&term.value, POOL)?;
                    self.emit(Join, node);
                    Ok(())
                });
            }
            Form::Sum(terms) => return self.sum(node, terms, used),
            Form::Chain { first, steps } => {
                self.node(first, TOTAL)?;
                return steps.iter().try_for_each(|(operator, right)| self.apply(*operator, right, node));
            }
            Form::If { branches, otherwise } => {
                let mut ends = Vec::new();
                for branch in branches {
                    self.node(&branch.condition, TOTAL)?;
                    let skip = self.emit(JumpUnless(0), &branch.condition);
                    self.node(&branch.result, used)?;
                    ends.push(self.emit(if used.is_last { Return } else { Jump(0) }, node));
                    self.land(skip);
                }
                self.node(otherwise, used)?;
                ends.into_iter().filter(|_| !used.is_last).for_each(|end| self.land(end));
                return Ok(());
            }
            Form::Let(binding) => {
                let as_pool = matches!(binding.binder, Binder::Name(name) if self.pool_names.contains(&name));
                self.node(&binding.value, Use { as_pool, is_last: false })?;
                self.store(&binding.binder, &binding.value);
                return self.node(&binding.body, used);
            }
            Form::Given { value, condition } => {
                self.node(condition, TOTAL)?;
                self.emit(Require, condition);
                return self.node(value, used);
            }
            Form::Call { callee, arguments } => {
                let pool_names = self.program.inference.pool_names(callee.definition, used.as_pool);
                for (name, argument) in
                    self.program.definitions[callee.definition].parameters.iter().zip(arguments)
                {
                    self.node(argument, Use { as_pool: pool_names.contains(name), is_last: false })?;
                }
                let routine = 1 + self.called.insert_full((callee.definition, used.as_pool)).0;
                if used.is_last { Move(routine) } else { Call(routine) }
            }
            Form::Best(_) => return Err(LocatedError::at(node.span, Cause::SimulatedDecision)),
            Form::Dice(dice) => {
                let instruction = self.dice(dice, used.as_pool)?;
                self.emit(instruction, node);
                return Ok(());
            }
            Form::Entry { .. } | Form::Join(_) | Form::Repeat { .. } | Form::Each { .. } => {
                self.emit(Open, node);
                self.members(node)?;
                Close
            }
            Form::Abs(value) => self.node(value, TOTAL).map(|()| Abs)?,
            Form::NoMatch { subject } => self.node(subject, TOTAL).map(|()| NoMatch)?,
            Form::InRange { value, low, high } => self.all([&**value, low, high], TOTAL).map(|()| InRange)?,
            Form::Tuple { parts, .. } => self.all(parts, TOTAL).map(|()| Tuple(parts.len()))?,
            Form::SameMembers { left, right } => self.all([&**left, right], POOL).map(|()| SameMembers)?,
            Form::Draw { count, deck } => {
                self.node(count, TOTAL)?;
                self.node(deck, POOL).map(|()| Draw)?
            }
            Form::Keep { pool, count, from_top, drops } => {
                self.node(pool, POOL)?;
                self.node(count, TOTAL).map(|()| Keep { from_top: *from_top, drops: *drops })?
            }
            Form::Subsets { pool, size } => {
                self.node(pool, POOL)?;
                self.all(size.as_deref(), TOTAL).map(|()| Subsets { has_size: size.is_some() })?
            }
            Form::Multiset { operator, pools } => {
                self.all(pools, POOL).map(|()| Multiset(*operator, pools.len()))?
            }
            Form::Query(Query::Pattern { pattern, pools }) => {
                self.all(pools, POOL).map(|()| Pattern(*pattern, pools.len()))?
            }
            Form::Query(Query::Sets(pool)) => self.node(pool, POOL).map(|()| Sets)?,
            Form::Query(Query::Sorted(pool)) => self.node(pool, POOL).map(|()| Sorted)?,
            Form::Query(Query::Scores(terms)) if terms.len() == 1 => {
                if let tree::Score::Count { success, failure } = &terms[0].score {
                    [success].into_iter().chain(failure).try_for_each(|test| self.test(test))?;
                }
                self.node(&terms[0].pool, POOL).map(|()| Score(&terms[0].score))?
            }
            Form::Figure(_) => unreachable!("no roll holds a figure"),
            Form::Unrolled(_) | Form::Ask(_) | Form::Query(_) => unreachable!("only a rewrite makes these"),
        };
        self.emit(last, node);
        let is_pool = matches!(node.form, Form::Name(name) if self.pool_names.contains(&name));
        if !used.as_pool && (is_pool || node.form.makes_pool()) {
            self.emit(Total, node);
        }
        Ok(())
    }

    fn apply(&mut self, operator: Operator, right: &'a Node, node: &Node) -> Result<()> {
        let instruction = match right.as_number() {
            Some(number) => ApplyTo(operator, number),
            None => self.node(right, TOTAL).map(|()| Apply(operator))?,
        };
        self.emit(instruction, node);
        Ok(())
    }

    /// In `1 + turns(next)`, the other terms are added first, which leaves the call as the last thing done.
    fn sum(&mut self, node: &Node, terms: &'a [Term], used: Use) -> Result<()> {
        let goes_on = |term: &Term| used.is_last && terms.len() > 1 && term.value.recurs && !term.subtracted;
        let onward = terms.iter().rposition(goes_on);
        let others = terms.iter().enumerate().filter(|(place, _)| Some(*place) != onward);
        for (place, (_, term)) in others.enumerate() {
            if place > 0 {
                self.apply(
                    if term.subtracted { Operator::Subtract } else { Operator::Add },
                    &term.value,
                    node,
                )?;
            } else if let Some(number) = term.value.as_number().filter(|_| term.subtracted) {
                self.emit(Push(Outcome::Number(-number)), node);
            } else {
                self.node(&term.value, TOTAL)?;
                term.subtracted.then(|| self.emit(Negate, node));
            }
        }
        let Some(onward) = onward else { return Ok(()) };
        self.emit(Gain, node);
        self.node(&terms[onward].value, Use { as_pool: false, is_last: true })
    }

    fn test(&mut self, test: &'a tree::Test) -> Result<()> {
        match test {
            tree::Test::Compare(_, target) => self.node(target, TOTAL),
            tree::Test::Range(ends) => self.all(&**ends, TOTAL),
            tree::Test::Any(tests) => tests.iter().try_for_each(|test| self.test(test)),
        }
    }

    fn dice(&mut self, dice: &'a tree::Dice, as_pool: bool) -> Result<Instruction<'a>> {
        match (dice.count.as_number(), dice.faces.as_number()) {
            _ if as_pool || !super::dice::is_plain(dice) => {}
            (Some(count @ 0..=MOST_DICE), Some(sides @ 1..=MOST_SIDES)) => {
                return Ok(Throw(count as u64, sides as u64));
            }
            _ if !dice.lists_faces => return self.all([&dice.count, &dice.faces], TOTAL).map(|()| ThrowSome),
            (Some(1), _) => return self.node(&dice.faces, POOL).map(|()| Pick),
            _ => {}
        }
        self.node(&dice.count, TOTAL)?;
        self.node(&dice.faces, if dice.lists_faces { POOL } else { TOTAL })?;
        dice.reroll.iter().try_for_each(|(_, test)| self.test(test))?;
        self.all(dice.least.iter().chain(&dice.most), TOTAL)?;
        dice.explode.iter().flat_map(|(_, test)| test).try_for_each(|test| self.test(test))?;
        Ok(Dice { dice, as_pool })
    }

    /// Adds the members of `pool` to the pool that is open.
    fn members(&mut self, pool: &'a Node) -> Result<()> {
        let next = match &pool.form {
            Form::Join(parts) => return parts.iter().try_for_each(|part| self.members(part)),
            Form::Entry { first, last, copies } => {
                self.all([first].into_iter().chain(last).chain(copies).map(|part| &**part), TOTAL)?;
                self.emit(AddEntry { is_range: last.is_some(), has_copies: copies.is_some() }, pool);
                return Ok(());
            }
            Form::Repeat { count, roll } => {
                self.node(count, TOTAL)?;
                self.emit(Times, count);
                let next = self.emit(Next(0), pool);
                self.emit(Discard, pool);
                self.node(roll, TOTAL)?;
                self.emit(Add, pool);
                next
            }
            Form::Each { clause, value, joins } => {
                self.node(&clause.source, POOL)?;
                self.emit(ForEach, &clause.source);
                let next = self.emit(Next(0), pool);
                self.store(&clause.binder, &clause.source);
                if clause.condition.as_number() != Some(1) {
                    self.node(&clause.condition, TOTAL)?;
                    self.emit(JumpUnless(next), &clause.condition);
                }
                if *joins {
                    self.members(value)?;
                } else {
                    self.node(value, TOTAL)?;
                    self.emit(Add, pool);
                }
                next
            }
            _ => {
                self.node(pool, POOL)?;
                self.emit(AddMembers, pool);
                return Ok(());
            }
        };
        self.emit(Jump(next), pool);
        self.land(next);
        Ok(())
    }
}
