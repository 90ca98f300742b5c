//! Checks the signatures of a large file's ops soon after they are read, while they and their types are
//! still in the processor's cache.
//!
//! This only spares the verifier work. At the first doubt it stops, and leaves the rest to the verifier.

use super::Parser;
use crate::verifier::BATCH;

impl Parser<'_> {
    /// Starts to check the ops of a module that has none yet.
    pub(super) fn start_early_check(&mut self) {
        self.early_check.get_or_insert_default();
    }

    #[inline]
    pub(super) fn check_early_if_due(&mut self) {
        if self.module.op_count() - self.extras.checked_ops >= BATCH {
            self.check_early();
        }
    }

    /// Says whether all ops so far have passed.
    #[inline(never)]
    pub(super) fn check_early(&mut self) -> bool {
        self.make_room_if_large();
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

    /// Notes that the signatures of all ops so far hold.
    pub(super) fn note_all_checked(&mut self) {
        self.extras.checked_ops = self.module.op_count();
        self.extras.typed_values = self.module.value_count();
    }
}
