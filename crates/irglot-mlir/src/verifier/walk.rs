//! Visits every op once, and runs each check at its moment.

use std::ops::Range;

use irglot_ir::{Op, Region};
use irglot_syntax::{Diagnostic, Diagnostics, with_stack};

use super::Verifier;
use super::place::is_ordinary;
use super::uses::Scopes;
use crate::program::Extras;
use crate::registry::Known;
use crate::signature::Signatures;
use crate::{OpTraits, Program, Result};

struct Walk<'a, 'm> {
    verifier: &'a Verifier<'m>,
    extras: &'m Extras,
    diagnostics: &'a mut Diagnostics,
    /// Absent if all signatures are known to hold.
    signatures: Option<Signatures>,
    /// The ids of the ops to verify. Those around them are entered, and the others skipped.
    share: Range<usize>,
    scopes: Scopes<'m>,
    symbol_users: Vec<Op<'m>>,
}

pub(super) fn verify_all(program: &Program, diagnostics: &mut Diagnostics) {
    run(program, diagnostics, Some(Signatures::default()), 0..usize::MAX);
}

/// Verifies some ops of a module that is numbered in post-order, and whose signatures all hold.
pub(super) fn share_is_valid(program: &Program, share: Range<usize>) -> bool {
    let mut diagnostics = Diagnostics::new();
    run(program, &mut diagnostics, None, share);
    !diagnostics.has_errors()
}

fn run(
    program: &Program,
    diagnostics: &mut Diagnostics,
    signatures: Option<Signatures>,
    share: Range<usize>,
) {
    let verifier = Verifier::new(program);
    let scopes = Scopes::new(&program.module, &program.extras);
    let mut walk = Walk {
        verifier: &verifier,
        extras: &program.extras,
        diagnostics,
        signatures,
        share,
        scopes,
        symbol_users: Vec::new(),
    };
    for op in program.module.body().ops() {
        walk.op(op);
    }
    // A symbol may be defined below its use, and must be valid before its users look at it.
    for op in std::mem::take(&mut walk.symbol_users) {
        if let Some(definition) = verifier.definition(op) {
            walk.passes(op, definition.verify_symbol_uses(&verifier, op));
        }
    }
}

impl<'m> Walk<'_, 'm> {
    #[inline]
    fn passes(&mut self, op: Op<'m>, check: Result) -> bool {
        check.map_err(|error| self.report(op, error)).is_ok()
    }

    #[cold]
    fn report(&mut self, op: Op<'m>, error: Diagnostic) {
        self.diagnostics.push(error);
        self.verifier.faulty.borrow_mut().insert(op.id());
    }

    /// Verifies an op with all in it, and says whether it is valid.
    #[inline(always)]
    fn op(&mut self, op: Op<'m>) -> bool {
        op.prefetch_later_ops();
        let known = self.verifier.definitions.get(op.name_id());
        let traits = known.map_or(OpTraits::NONE, |known| known.traits);
        if self.signatures.is_none() && is_ordinary(op, traits) && traits.has(OpTraits::SIGNATURE_RULES_ONLY)
        {
            return self.passes(op, self.scopes.check_operands(op));
        }
        self.op_in_full(op, known.filter(|_| !op.is_opaque()))
    }

    #[inline(never)]
    fn op_in_full(&mut self, op: Op<'m>, known: Option<Known<'m>>) -> bool {
        let verifier = self.verifier;
        let uses = self.scopes.check_operands(op);
        let before_regions = uses.and_then(|()| self.before_regions(op, known));
        if !self.passes(op, before_regions) {
            return false;
        }

        let traits = known.map_or(OpTraits::NONE, |known| known.traits);
        let mut is_valid = true;
        for region in op.regions() {
            is_valid &= self.nested(|walk| walk.region(op, known.map(|known| known.traits), region));
        }
        if op.id().index() >= self.share.end {
            return is_valid;
        }
        if traits.has(OpTraits::SYMBOL_TABLE) {
            self.diagnostics.extend(verifier.redefined_symbols(op));
        }
        if let Some(Known { definition, .. }) =
            known.filter(|_| is_valid && !traits.has(OpTraits::SIGNATURE_RULES_ONLY))
        {
            is_valid = self.passes(op, definition.verify_regions(verifier, op));
        }
        if is_valid && traits.has(OpTraits::USES_SYMBOLS) {
            self.symbol_users.push(op);
        }
        is_valid
    }

    /// Asking for the stack's size costs more than a shallow module's whole nesting.
    #[inline]
    fn nested(&mut self, walk: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.scopes.depth() < 16 { walk(self) } else { self.with_more_stack(walk) }
    }

    #[inline(never)]
    fn with_more_stack(&mut self, walk: impl FnOnce(&mut Self) -> bool) -> bool {
        with_stack(|| walk(self))
    }

    #[inline]
    fn before_regions(&mut self, op: Op<'m>, known: Option<Known<'m>>) -> Result {
        let verifier = self.verifier;
        verifier.check_before_signature(op, known)?;
        let Some(known) = known else { return Ok(()) };
        if let Some(signatures) = &mut self.signatures {
            let check = || known.definition.verify_signature(verifier, op);
            if verifier.config.shortcuts { signatures.once(self.extras, op, check)? } else { check()? }
        }
        verifier.check_after_signature(op, known)
    }

    /// `traits` are those of `owner`, if it is known.
    fn region(&mut self, owner: Op<'m>, traits: Option<OpTraits>, region: Region<'m>) -> bool {
        let verifier = self.verifier;
        let may_have = |wanted| traits.is_none_or(|traits| traits.has(wanted));
        let has_one_block = region.block_count() == 1;
        let is_isolated = traits.is_some_and(|traits| traits.has(OpTraits::ISOLATED));
        self.scopes.enter(region, has_one_block && may_have(OpTraits::GRAPH_REGIONS), is_isolated);
        let needs_terminators = !(has_one_block && may_have(OpTraits::NO_TERMINATOR));
        let mut is_valid = self.passes(owner, verifier.check_blocks(owner, region));
        let (start, mut is_past_share) = (self.share.start, false);
        for block in region.blocks() {
            self.scopes.enter_block(block);
            for op in block.ops() {
                if op.id().index() < start {
                    continue;
                }
                if is_past_share || (!is_valid && self.diagnostics.is_full()) {
                    break;
                }
                self.scopes.move_to(op);
                is_valid &= self.op(op);
                is_past_share = op.id().index() >= self.share.end;
            }
            if needs_terminators {
                is_valid &= self.passes(owner, verifier.check_block_end(owner, block));
            }
        }
        self.scopes.leave();
        is_valid && !self.diagnostics.is_full()
    }
}
