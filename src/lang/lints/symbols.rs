//! Symbols that are asked for and never made.

use super::{Linter, within};
use crate::distribution::Relation::{Equal, Unequal};
use crate::lang::characters;
use crate::lang::syntax::{Expr, Form, Statement, Test};
use crate::lang::syntax_error::{Cause, SyntaxError};
use std::collections::{BTreeMap, BTreeSet};

/// No more symbols than this are compared with all the others.
const MOST_ABSENT: usize = 20;

impl<'a> Linter<'a> {
    /// A table of weapons may list more than the questions use, and values from outside may be any symbol.
    pub(super) fn absent_symbols(&self, statements: &'a [Statement], has_outside: bool) -> Vec<SyntaxError> {
        let (mut made, mut tests) = (BTreeSet::new(), BTreeMap::new());
        // The walk meets a test before the symbol in it.
        for expr in statements.iter().map(Statement::body).flat_map(within) {
            for (subject, target) in equalities(expr) {
                let Form::Symbol(symbol) = &target.form else { continue };
                tests.insert(target.span, (symbol, subject, matches!(expr.form, Form::Match(..))));
            }
            if let (Form::Symbol(symbol), false) = (&expr.form, tests.contains_key(&expr.span)) {
                made.insert(symbol);
            }
        }
        let absent = tests.iter().filter(|(_, test)| !made.contains(test.0)).take(MOST_ABSENT);
        let findings = absent.filter_map(|(&span, &(symbol, subject, is_case))| {
            let subject = self.names.behind(subject);
            let is_rolled = self.names.is_random(subject);
            let is_slip = |meant: &&&String| {
                let (a, b) = (meant.to_lowercase(), symbol.to_lowercase());
                let is_near = b.chars().count() > 2 && a.len() < 100 && strsim::osa_distance(&a, &b) == 1;
                a == b || (is_near && (is_rolled || tests.values().all(|other| other.0 != **meant)))
            };
            let unusual = symbol.chars().find(|&c| crate::unusual::plain(c).is_some());
            let meant = made.iter().find(is_slip).copied();
            let finding =
                Cause::AbsentSymbol(symbol.clone(), unusual.map(characters::name), meant.cloned()).at(span);
            let Some(meant) = meant else {
                return (is_rolled && !has_outside).then(|| finding.sure(!is_case));
            };
            let is_sure = !has_outside || matches!(subject.form, Form::Dice(_));
            Some(finding.sure(is_sure).offering(format!("\"{meant}\""), ""))
        });
        findings.collect()
    }
}

/// What `expr` tests for equality, each with its target.
fn equalities(expr: &Expr) -> Vec<(&Expr, &Expr)> {
    let (subject, tests) = match (&expr.form, expr.comparison()) {
        (_, Some((left, Equal | Unequal, right))) => return vec![(left, right), (right, left)],
        (Form::Match(subject, arms), _) => (&**subject, arms.iter().flat_map(|arm| &arm.tests).collect()),
        (Form::Count(pool, test), _) => (&**pool, Vec::from_iter(test.each())),
        (Form::Modified(modified), _) => (&modified.pool, modified.successes.iter().collect()),
        _ => return Vec::new(),
    };
    let tests = tests.into_iter().filter(|test| matches!(test, Test::Compare(Equal | Unequal, _)));
    tests.map(|test| (subject, test.parts()[0])).collect()
}
