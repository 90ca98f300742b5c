//! Verifies a large module on all cores.
//!
//! This only finds out whether the module is valid. If it is not, one walk in order finds the
//! errors, which so cannot depend on the number of threads.

use std::ops::Range;

use irglot_syntax::Diagnostics;
use rayon::prelude::*;

use super::{signatures, walk};
use crate::Program;

/// A smaller module is verified before another thread would have started.
const FEWEST_OPS: usize = 4096;

pub(crate) fn verify(program: &Program, diagnostics: &mut Diagnostics) {
    let count = program.module.op_count();
    let may_share = count >= FEWEST_OPS && program.config.shortcuts && program.extras.is_in_post_order;
    if !may_share || !is_valid(program) {
        walk::verify_all(program, diagnostics);
    }
}

/// Each thread takes a range of ids, wherever in the nesting it starts, so one huge function is shared too.
fn shares(count: usize) -> impl ParallelIterator<Item = Range<usize>> {
    let size = count.div_ceil(rayon::current_num_threads()).max(1);
    (0..count).into_par_iter().step_by(size).map(move |start| start..count.min(start + size))
}

fn is_valid(program: &Program) -> bool {
    let count = program.module.op_count();
    // The other rules rely on the signatures, also on those of ops in another share.
    shares(count).all(|share| signatures::all_hold(program, share))
        && shares(count).all(|share| walk::share_is_valid(program, share))
}
