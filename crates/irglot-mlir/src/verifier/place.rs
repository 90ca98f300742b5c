//! The rules of one op that look beyond its signature, but not into its regions.

use irglot_ir::Op;

use super::Verifier;
use crate::registry::Known;
use crate::{OpTraits, Result};

/// Whether an op has no rules but those on its operands, its signature, and those of its definition.
#[inline(always)]
pub(super) fn is_ordinary(op: Op<'_>, traits: OpTraits) -> bool {
    let has_other_rules = traits.has(OpTraits::SYMBOL | OpTraits::SYMBOL_TABLE | OpTraits::USES_SYMBOLS)
        | (traits.has(OpTraits::TERMINATOR) & op.next().is_some())
        | op.attributes_attr().is_some();
    op.is_plain() & !has_other_rules
}

impl<'m> Verifier<'m> {
    /// The rules that need no valid signature.
    #[inline]
    pub(super) fn check_before_signature(&self, op: Op<'m>, known: Option<Known<'m>>) -> Result {
        self.check_place_in_block(op, known)?;
        if op.attributes_attr().is_some() && !op.is_opaque() { self.check_annotations(op) } else { Ok(()) }
    }

    #[inline(never)]
    fn check_annotations(&self, op: Op<'m>) -> Result {
        for (name, value) in op.attributes() {
            if let Some(dialect) = self.registry().dialect_of(name) {
                dialect.verify_annotation(self, op, name, value)?;
            }
        }
        Ok(())
    }

    /// The other rules.
    #[inline]
    pub(super) fn check_after_signature(&self, op: Op<'m>, known: Known<'m>) -> Result {
        let Known { definition, traits } = known;
        if traits.has(OpTraits::SYMBOL | OpTraits::SYMBOL_TABLE) {
            self.check_symbol_traits(op, traits)?;
        }
        if traits.has(OpTraits::SYMBOL) {
            self.check_place_of_symbol(op)?;
        }
        if op.successors().len() > 0 {
            self.check_successor_arguments(op, definition)?;
        }
        if traits.has(OpTraits::SIGNATURE_RULES_ONLY) { Ok(()) } else { definition.verify(self, op) }
    }
}
