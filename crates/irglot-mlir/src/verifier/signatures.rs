//! Finds out whether the signatures of many ops hold.

use std::ops::Range;

use irglot_ir::{Op, OpId};

use super::Verifier;
use crate::Program;
use crate::signature::Signatures;

/// Few enough ops for them and their types to stay in a cache.
const BATCH: usize = 8192;

/// Ops are grouped by the remainder of their name's index, as a processor runs the same rules again much faster
/// than others.
const GROUPS: usize = 128;

/// Whether the signatures of the ops with these ids hold.
pub(super) fn all_hold(program: &Program, ids: Range<usize>) -> bool {
    let verifier = Verifier::new(program);
    let holds = |op| verifier.definition(op).is_none_or(|it| it.verify_signature(&verifier, op).is_ok());
    let mut seen = Signatures::default();
    let mut groups: [Vec<Op<'_>>; GROUPS] = [const { Vec::new() }; _];
    ids.clone().step_by(BATCH).all(|start| {
        for index in start..ids.end.min(start + BATCH) {
            let op = program.module.op(OpId::from_index(index));
            if seen.insert(&program.extras, op) {
                groups[op.name_id().index() % GROUPS].push(op);
            }
        }
        groups.iter_mut().all(|group| group.drain(..).all(holds))
    })
}
