//! Checks a large file's ops soon after they are read, while they and their types are still in the processor's
//! cache: the signatures of all, and for an [outline](crate::Outline) every rule of its functions.
//!
//! This only spares the verifier work. At the first doubt it stops, and leaves the rest to the verifier.

use irglot_ir::BlockId;

use super::Parser;
use crate::verifier::{self, BATCH};

/// Until it has more ops, an outline gets no room for the whole file, which would cost a huge page for each array.
const LARGE_OUTLINE: usize = 3 * BATCH;

/// What a parser keeps of the IR.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    All,
    /// What the verifier has yet to look at.
    Outline,
}

impl Parser<'_> {
    /// Starts to check the ops of a module that has none yet.
    pub(super) fn start_early_check(&mut self) {
        self.early_check.get_or_insert_default();
    }

    /// Follows an op that the full parser has added to `block`, as it does each function.
    #[inline]
    pub(super) fn check_early_if_due(&mut self, block: BlockId, has_regions: bool) {
        if self.keep == Keep::Outline && has_regions {
            self.drop_bodies_if_due(block);
        }
        if self.module.op_count() - self.extras.checked_ops >= BATCH {
            self.check_early();
        }
    }

    /// Says whether all ops so far have passed.
    #[inline(never)]
    pub(super) fn check_early(&mut self) -> bool {
        if self.module.op_count() > LARGE_OUTLINE && !self.reading.is_fragment {
            self.make_room();
        }
        let Some(check) = &mut self.early_check else { return false };
        let (module, extras) = (&self.module, &self.extras);
        // An unknown type may be learnt later, and then the signatures of its users change.
        let has_passed = !self.diagnostics.has_errors()
            && !module.has_value_of(self.context.unknown_type().id(), extras.typed_values)
            && check.passes(module, extras, self.config, extras.checked_ops..module.op_count(), false);
        if has_passed {
            self.note_all_checked();
        } else {
            self.early_check = None;
        }
        has_passed
    }

    #[inline(never)]
    fn drop_bodies_if_due(&mut self, block: BlockId) {
        let last = self.module.block(block).last_op();
        if !last.is_some_and(|op| verifier::is_function(op, &self.definitions)) {
            return;
        }
        match self.functions.filter(|mark| mark.block() == block) {
            Some(mark) if self.module.op_count() - mark.first_op().index() < BATCH / 2 => return,
            Some(_) => self.drop_bodies_in(block),
            None => {}
        }
        self.start_run_of_functions(block);
    }

    pub(super) fn start_run_of_functions(&mut self, block: BlockId) {
        self.functions = (self.keep == Keep::Outline).then(|| self.module.mark(block));
    }

    /// Ends the run of functions. If it is in `block`, which is being read, and all are valid, drops their bodies.
    pub(super) fn drop_bodies_in(&mut self, block: BlockId) {
        let Some(mark) = self.functions.take().filter(|mark| mark.block() == block) else { return };
        let are_functions =
            self.module.ops_since(&mark).all(|op| verifier::is_function(op, &self.definitions));
        if !are_functions || self.module.op_count() == mark.first_op().index() || self.has_loose_ends() {
            return;
        }
        if !self.check_early() {
            return;
        }
        match self
            .module
            .look_early(|module| verifier::are_valid_functions(module, &self.extras, self.config, &mark))
        {
            Some(true) => {
                self.module.drop_regions_since(&mark);
                self.extras.spellings.truncate(mark.first_op().index());
                self.extras.has_dropped_bodies = true;
                self.note_all_checked();
            }
            Some(false) => {}
            // Such a rule may take long, and would likely run again.
            None => self.keep = Keep::All,
        }
    }

    pub(super) fn make_room(&mut self) {
        if !std::mem::replace(&mut self.has_room, true) {
            self.module.reserve_for_source();
        }
    }

    /// Whether anything that was read is settled only at the end of the file.
    fn has_loose_ends(&self) -> bool {
        !(self.recovery.forward_uses.is_empty()
            && self.recovery.settled.is_empty()
            && !self.reading.has_imports()
            && self.aliases.of_ops.is_empty()
            && self.aliases.stand_ins.is_empty()
            && self.extras.first_opaque.is_none())
    }

    /// Notes that the signatures of all ops so far hold.
    pub(super) fn note_all_checked(&mut self) {
        self.extras.checked_ops = self.module.op_count();
        self.extras.typed_values = self.module.value_count();
    }
}
