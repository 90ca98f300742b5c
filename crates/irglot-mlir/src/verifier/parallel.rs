//! Verifies a large module on all cores.
//!
//! This only finds out whether the module is valid. If it is not, one walk in order finds the
//! errors, which so cannot depend on the number of threads.

use std::ops::Range;

use irglot_syntax::Diagnostics;
use rayon::prelude::*;

use super::{SignatureCheck, walk};
use crate::Program;

/// A smaller module is verified before another thread would have started.
const FEWEST_OPS: usize = 4096;

pub(crate) fn verify(program: &Program, diagnostics: &mut Diagnostics) {
    let count = program.module.op_count();
    if count < FEWEST_OPS || !program.extras.is_in_post_order || !is_valid(program) {
        walk::verify_all(program, diagnostics);
    }
}

/// Each thread takes a range of ids, wherever in the nesting it starts, so one huge function is shared too.
fn shares(ops: Range<usize>) -> impl ParallelIterator<Item = Range<usize>> {
    let (size, end) = (ops.len().div_ceil(rayon::current_num_threads()).max(1), ops.end);
    ops.into_par_iter().step_by(size).map(move |start| start..end.min(start + size))
}

fn is_valid(program: &Program) -> bool {
    let Program { module, extras, config, .. } = program;
    let signatures_hold =
        |share| SignatureCheck::default().passes(module, extras, config, share, program.has_unknown_value());
    // The other rules rely on the signatures, also on those of ops in another share.
    shares(extras.checked_ops..module.op_count()).all(signatures_hold)
        && shares(0..module.op_count()).all(|share| walk::share_is_valid(program, share))
}
