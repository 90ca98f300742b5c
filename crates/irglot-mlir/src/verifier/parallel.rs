//! Verifies a large module on all cores.
//!
//! This only finds out whether the module is valid. If it is not, one walk in order finds the
//! errors, which so cannot depend on the number of threads.

use std::ops::Range;

use irglot_ir::OpId;
use irglot_syntax::Diagnostics;
use rayon::prelude::*;

use super::{Verifier, walk};
use crate::Program;
use crate::signature::Signatures;

/// A smaller module is verified before another thread would have started.
const FEWEST_OPS: usize = 4096;

/// Few enough ops for them and their types to stay in a cache.
const BATCH: usize = 1024;

pub(crate) fn verify(program: &Program, diagnostics: &mut Diagnostics) {
    let count = program.module.op_count();
    if count < FEWEST_OPS || !program.extras.is_in_post_order || !is_valid(program) {
        walk::verify_all(program, diagnostics);
    }
}

/// Each thread takes a range of ids, wherever in the nesting it starts, so one huge function is shared too.
fn is_valid(program: &Program) -> bool {
    let count = program.module.op_count();
    let size = count.div_ceil(rayon::current_num_threads());
    let shares = || (0..count).into_par_iter().step_by(size).map(|start| start..(start + size).min(count));
    // The other rules rely on the signatures, also on those of ops in another share.
    shares().all(|share| signatures_hold(program, share))
        && shares().all(|share| walk::share_is_valid(program, share))
}

/// Checks ops of one name together, as a processor runs the same rules again much faster than others.
fn signatures_hold(program: &Program, share: Range<usize>) -> bool {
    let (verifier, mut signatures) = (Verifier::new(program), Signatures::new(&program.extras));
    let ops = share.map(|index| program.module.op(OpId::from_index(index)));
    let mut new_ops = ops.filter(|&op| signatures.insert(op)).map(|op| (op.name_id(), op.id())).peekable();
    let mut batch = Vec::new();
    while new_ops.peek().is_some() {
        batch.extend(new_ops.by_ref().take(BATCH));
        batch.sort_unstable();
        let holds = |op: OpId| {
            let op = program.module.op(op);
            verifier
                .definition(op)
                .is_none_or(|definition| definition.verify_signature(&verifier, op).is_ok())
        };
        if !batch.drain(..).all(|(_, op)| holds(op)) {
            return false;
        }
    }
    true
}
