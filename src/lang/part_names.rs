//! What the parts of a question's tuples are called.
//!
//! The names are only for showing. They are those of the written tuples that can become the result.

use super::kind::TUPLE;
use super::parts::Role;
use super::syntax_error::{Cause, Result};
use super::tree::{Binder, Definition, Form, Name, Node, Query};
use rustc_hash::{FxHashMap, FxHashSet};

/// Empty if no such tuple has names.
pub fn find(question: &Node, definitions: &[Definition]) -> Result<Vec<String>> {
    let (mut waiting, mut found) = (vec![question], &[][..]);
    let (mut called, mut sources) = (FxHashSet::default(), FxHashMap::<Name, Vec<&Node>>::default());
    let mut followed = FxHashSet::default();
    while let Some(node) = waiting.pop() {
        let mut bound = Vec::new();
        match &node.form {
            _ if !node.kind.total().can_be(TUPLE) => {}
            Form::Tuple { names, .. } if names.is_empty() => {}
            Form::Tuple { names, .. } if found.is_empty() || found == &names[..] => found = names,
            Form::Tuple { .. } => return Err(Cause::OtherPartNames(found.to_vec()).at(node.span)),
            Form::Name(name) if followed.insert(*name) => {
                waiting.extend(sources.get(name).into_iter().flatten())
            }
            Form::Call { callee, arguments } => {
                let definition = &definitions[callee.definition];
                bound.extend(definition.parameters.iter().copied().zip(arguments));
                waiting.extend(called.insert(callee.definition).then_some(&definition.body));
            }
            // The members of a pool are the parts here, and not the tuples.
            Form::Query(Query::Sorted(_)) => {}
            form => {
                let mut binders = form.binders().into_iter();
                for (place, part) in form.parts() {
                    match place.role {
                        Role::Named | Role::Source => {
                            if let Some(Binder::Name(name)) = binders.next() {
                                bound.push((name, part));
                            }
                        }
                        Role::Number => {}
                        _ => waiting.push(part),
                    }
                }
            }
        }
        for (name, value) in bound {
            sources.entry(name).or_default().push(value);
            waiting.extend(followed.contains(&name).then_some(value));
        }
    }
    Ok(found.to_vec())
}
