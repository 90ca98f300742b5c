//! Finds out whether the signatures of many ops hold.

use std::ops::Range;

use irglot_ir::{Module, OpId};

use super::Verifier;
use super::passed::Passed;
use crate::Config;
use crate::program::{Extras, Spelling};
use crate::signature::Signatures;

/// Few enough ops for them and their types to stay in a cache.
pub(crate) const BATCH: usize = 4096;

/// Remembers the spellings that have passed, so it is of no use after one has failed.
pub(crate) struct SignatureCheck {
    seen: Signatures,
    passed: Passed,
    /// The ops of a batch that are to be checked, by the remainder of their name's index. A processor runs the same
    /// rules again much faster than others.
    by_name: [Vec<OpId>; GROUPS],
}

const GROUPS: usize = 128;

impl Default for SignatureCheck {
    fn default() -> Self {
        Self { seen: Signatures::default(), passed: Passed::default(), by_name: [const { Vec::new() }; _] }
    }
}

impl SignatureCheck {
    /// Whether the signatures of these ops hold. With `has_unknown_value`, a type may be unknown.
    pub fn passes(
        &mut self,
        module: &Module,
        extras: &Extras,
        config: &Config,
        ops: Range<usize>,
        has_unknown_value: bool,
    ) -> bool {
        let mut verifier = Verifier::of(module.context(), config, has_unknown_value);
        std::mem::swap(&mut verifier.passed, &mut self.passed);
        let holds = |op| verifier.definition(op).is_none_or(|it| it.verify_signature(&verifier, op).is_ok());
        let all_hold = ops.clone().step_by(2 * BATCH).all(|start| {
            self.collect(module, extras, start..ops.end.min(start + 2 * BATCH));
            self.by_name.iter_mut().all(|group| group.drain(..).all(|op| holds(module.op(op))))
        });
        self.passed = verifier.passed;
        all_hold
    }

    /// Lets a spelling pass if an `earlier` one has, whose rules say the same.
    #[inline]
    pub fn pass_like(&mut self, spelling: Spelling, earlier: Spelling) {
        if self.seen.has(earlier) {
            self.seen.add(spelling);
        }
    }

    /// Finds the ops with a new signature.
    fn collect(&mut self, module: &Module, extras: &Extras, ops: Range<usize>) {
        self.seen.forget_ops();
        for op in ops.map(|index| module.op(OpId::from_index(index))) {
            let is_seen = extras.spelling(op.id()).is_some_and(|spelling| self.seen.has(spelling));
            if !is_seen && !op.has_dropped_regions() && self.seen.insert(extras, op) {
                self.by_name[op.name_id().index() % GROUPS].push(op.id());
            }
        }
    }
}
