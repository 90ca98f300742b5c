//! The steps that drop whole functions. They take runs of a call chain at once, not one link after another.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use irglot_ir::Op;

use super::Remover;
use super::edits::apply;
use crate::index::Index;
use crate::slice::{extract, write};

/// The definitions, each after those that it uses as far as recursion allows, and the position of its last user.
fn callees_first<'m>(index: &Index<'m>) -> Vec<(Op<'m>, Option<usize>)> {
    let callees = |definition: Op<'m>| definition.walk().flat_map(|op| index.references(op)).copied();
    let (mut order, mut seen) = (Vec::new(), HashSet::default());
    let all = index.ops.iter().rev().filter(|&&op| index.is_global(op));
    let mut pending: Vec<(Op<'m>, bool)> = all.map(|&op| (op, false)).collect();
    while let Some((op, has_its_callees)) = pending.pop() {
        if has_its_callees {
            order.push((op, None));
        } else if seen.insert(op) {
            pending.push((op, true));
            pending.extend(callees(op).filter(|callee| !seen.contains(callee)).map(|callee| (callee, false)));
        }
    }
    let positions: HashMap<Op<'m>, usize> = order.iter().map(|&(op, _)| op).zip(0..).collect();
    for &user in &index.ops {
        let place =
            index.definition_around(user).and_then(|it| positions.get(&it).copied()).unwrap_or(usize::MAX);
        for &callee in index.references(user).iter().filter_map(|callee| positions.get(callee)) {
            order[callee].1 = order[callee].1.max(Some(place));
        }
    }
    order
}

/// Removes those of a run of definitions that only the removed ones use.
pub(super) fn unused_definitions<'r>(index: &'r Index<'_>) -> (usize, Remover<'r>) {
    let order = callees_first(index);
    let count = order.len();
    let remove = move |run: Range<usize>| {
        let can_go = |op: Op<'_>| !index.is_entry(op) && index.statement(op).is_some();
        let mut staying = HashSet::default();
        let mut edit = Vec::new();
        for &(op, last_user) in order[run.clone()].iter().rev() {
            if !can_go(op) || last_user.is_some_and(|user| user >= run.end) || staying.contains(&op) {
                let own = op.walk().filter(|_| op.parent().is_some() || !op.span().is_empty());
                staying.extend(own.flat_map(|op| index.references(op)).copied());
            } else {
                edit.extend(index.statement(op).map(|span| (span, String::new())));
            }
        }
        (!edit.is_empty()).then(|| apply(index.module().source().text(), edit.iter()))
    };
    (count, Box::new(remove))
}

/// Where one definition is the entry, makes a callee the entry in place of the last so many definitions.
pub(super) fn outer_callers<'r>(index: &'r Index<'_>) -> (usize, Remover<'r>) {
    let mut order = callees_first(index);
    order.truncate(order.iter().position(|&(op, _)| index.is_entry(op)).map_or(0, |entry| entry + 1));
    let count = order.len();
    let remove = move |run: Range<usize>| {
        let (entry, _) = order[run.start.checked_sub(1).filter(|_| run.end == count)?];
        write(index, &extract(index, entry, Vec::new(), Vec::new()))
    };
    (count, Box::new(remove))
}
