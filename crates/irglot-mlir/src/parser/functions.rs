//! Verifies runs of functions as soon as they are read and drops their bodies, for an [outline](crate::Outline).
//!
//! A run with any doubt in it is kept whole, and left to the verifier.

use irglot_ir::{BlockId, Mark, Module};

use super::Parser;
use crate::verifier::{BATCH, are_valid_functions, is_function};

/// The ops in a run. A processor checks many functions much faster than one at a time.
const SHORTEST_RUN: usize = BATCH / 2;

/// What a parser keeps of the IR.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    All,
    /// What the verifier has yet to look at.
    Outline,
}

impl Parser<'_> {
    pub(super) fn start_run_of_functions(&mut self, block: BlockId) {
        self.functions = (self.keep == Keep::Outline).then(|| self.module.mark(block));
    }

    /// If the last op of `block` is a function, starts a run after it, unless it is part of one that is still short.
    #[inline(never)]
    pub(super) fn drop_bodies_if_due(&mut self, block: BlockId) {
        let is_short = |mark: Mark| self.module.op_count() - mark.first_op().index() < SHORTEST_RUN;
        if self.module.block(block).last_op().is_some_and(|op| is_function(op, &self.definitions))
            && !self.functions.is_some_and(|mark| mark.block() == block && is_short(mark))
        {
            self.drop_bodies_in(block);
            self.start_run_of_functions(block);
        }
    }

    /// Ends the run. If it is in `block`, which is being read, and its functions are valid, drops their bodies.
    pub(super) fn drop_bodies_in(&mut self, block: BlockId) {
        let Some(mark) = self.functions.take().filter(|mark| mark.block() == block) else { return };
        let are_functions = self.module.op_count() > mark.first_op().index()
            && self.module.ops_since(&mark).all(|op| is_function(op, &self.definitions));
        if !are_functions || !self.is_all_settled() || !self.check_early() {
            return;
        }
        let are_valid = |module: &Module| are_valid_functions(module, &self.extras, self.config, &mark);
        match self.module.look_early(are_valid) {
            Some(true) => {
                self.module.drop_regions_since(&mark);
                self.extras.spellings.truncate(mark.first_op().index());
                self.extras.has_dropped_bodies = true;
                self.note_all_checked();
            }
            Some(false) => {}
            // A rule that looks so far may take long, and would likely run again.
            None => self.keep = Keep::All,
        }
    }

    /// Whether nothing that was read waits for the end of the file.
    fn is_all_settled(&self) -> bool {
        self.recovery.forward_uses.is_empty()
            && self.recovery.settled.is_empty()
            && !self.reading.has_imports()
            && self.aliases.of_ops.is_empty()
            && self.aliases.stand_ins.is_empty()
            && self.extras.first_opaque.is_none()
    }
}
