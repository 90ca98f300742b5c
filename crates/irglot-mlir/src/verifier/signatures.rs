//! Finds out whether the signatures of many ops hold.

use std::ops::Range;

use irglot_ir::{Module, NameId, OpId};

use super::Verifier;
use crate::Config;
use crate::program::{Extras, Spelling};
use crate::signature::Signatures;

/// Few enough ops for them and their types to stay in a cache.
pub(crate) const BATCH: usize = 4096;

/// Remembers the spellings that have passed, so it is of no use after one has failed.
#[derive(Default)]
pub(crate) struct SignatureCheck {
    seen: Signatures,
    /// The ops of a batch that are to be checked, by the index of their name, and the names that have any.
    by_name: Vec<Vec<OpId>>,
    names: Vec<NameId>,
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
        let verifier = Verifier::of(module.context(), config, has_unknown_value);
        ops.clone().step_by(2 * BATCH).all(|start| {
            self.collect(module, extras, start..ops.end.min(start + 2 * BATCH));
            // A processor runs the same rules again much faster than others.
            self.names.drain(..).all(|name| {
                let mut ops = self.by_name[name.index()].drain(..).map(|op| module.op(op));
                config.registry.op(module.context().name(name)).is_none_or(|definition| {
                    ops.all(|op| op.is_opaque() || definition.verify_signature(&verifier, op).is_ok())
                })
            })
        })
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
                let name = op.name_id();
                if self.by_name.len() <= name.index() {
                    self.by_name.resize_with(name.index() + 1, Vec::new);
                }
                let namesakes = &mut self.by_name[name.index()];
                self.names.extend(namesakes.is_empty().then_some(name));
                namesakes.push(op.id());
            }
        }
    }
}
