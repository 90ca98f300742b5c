//! Finds out whether the signatures of many ops hold.

use std::ops::Range;

use irglot_ir::{Module, NameId, OpId};

use super::Verifier;
use crate::Config;
use crate::program::Extras;
use crate::signature::Signatures;

/// Few enough ops for them and their types to stay in a cache.
pub(crate) const BATCH: usize = 4096;

/// Remembers the spellings that have passed, so it is of no use after one has failed.
#[derive(Default)]
pub(crate) struct SignatureCheck {
    seen: Signatures,
    batch: Vec<(NameId, OpId)>,
}

impl SignatureCheck {
    /// Whether the signatures of these ops hold. With `has_unknown_value`, some value may have the unknown type.
    pub fn passes(
        &mut self,
        module: &Module,
        extras: &Extras,
        config: &Config,
        ops: Range<usize>,
        has_unknown_value: bool,
    ) -> bool {
        let verifier = Verifier::of(module.context(), config, has_unknown_value);
        ops.clone().step_by(2 * BATCH).all(|start| {
            self.batch.clear();
            self.seen.forget_ops();
            for op in (start..ops.end.min(start + 2 * BATCH)).map(|index| module.op(OpId::from_index(index)))
            {
                if self.seen.insert(extras, op) {
                    self.batch.push((op.name_id(), op.id()));
                }
            }
            // A processor runs the same rules again much faster than others.
            self.batch.sort_unstable_by_key(|&(name, _)| name);
            self.batch.iter().map(|&(_, op)| module.op(op)).all(|op| {
                verifier
                    .definition(op)
                    .is_none_or(|definition| definition.verify_signature(&verifier, op).is_ok())
            })
        })
    }
}
