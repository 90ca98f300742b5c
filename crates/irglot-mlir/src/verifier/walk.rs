//! Visits every op once, and runs each check at its moment.

use std::ops::Range;

use irglot_ir::{Mark, Module, Op, Region};
use irglot_syntax::{Diagnostic, Diagnostics, with_stack};

use super::Verifier;
use super::uses::Scopes;
use crate::program::{Extras, Spelling};
use crate::registry::{Definitions, Known};
use crate::signature::Signatures;
use crate::{Config, OpTraits, Program, Result};

const NESTINGS: usize = 1 << 10;

struct Walk<'a, 'm> {
    verifier: &'a Verifier<'m>,
    extras: &'m Extras,
    diagnostics: &'a mut Diagnostics,
    /// Absent if all signatures are known to hold.
    signatures: Option<Signatures>,
    /// The ids of the ops to verify. Those around them are entered, and the others skipped.
    share: Range<usize>,
    /// Whether the ops were read just now.
    is_in_cache: bool,
    scopes: Scopes<'m>,
    symbol_users: Vec<Op<'m>>,
    /// The spellings of some recent ops and their parents.
    nestings: [Option<(Spelling, Spelling)>; NESTINGS],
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
    let (verifier, Program { module, extras, .. }) = (Verifier::new(program), program);
    let scopes = Scopes::new(module, extras, None);
    let mut walk = Walk { signatures, share, ..Walk::new(&verifier, extras, scopes, diagnostics) };
    for op in module.body().ops() {
        walk.op(op);
    }
    // A symbol may be defined below its use, and must be valid before its users look at it.
    for op in std::mem::take(&mut walk.symbol_users) {
        if let Some(definition) = verifier.definition(op) {
            walk.passes(op, definition.verify_symbol_uses(&verifier, op));
        }
    }
}

/// Whether an op is like a function: a symbol that no value enters or leaves.
pub(crate) fn stands_alone(op: Op<'_>, definitions: &Definitions<'_>) -> bool {
    let is_like_function = |Known { traits, .. }| {
        traits.has(OpTraits::ISOLATED)
            && traits.has(OpTraits::SYMBOL)
            && !traits.has(OpTraits::SYMBOL_TABLE | OpTraits::TERMINATOR)
    };
    definitions.get(op.name_id()).is_some_and(is_like_function)
        && op.operands().len() + op.results().len() + op.successors().len() == 0
}

/// Whether the ops since a mark use no symbol, and keep every rule but the one on where a symbol may stand. They
/// must [stand alone](stands_alone), and all signatures must hold.
pub(crate) fn are_valid_alone(module: &Module, extras: &Extras, config: &Config, mark: &Mark) -> bool {
    let (verifier, mut diagnostics) = (Verifier::of(module.context(), config, false), Diagnostics::new());
    let mut walk = Walk::new(&verifier, extras, Scopes::new(module, extras, Some(mark)), &mut diagnostics);
    walk.is_in_cache = true;
    module.ops_since(mark).all(|op| walk.op(op) && walk.symbol_users.is_empty()) && !diagnostics.has_errors()
}

#[inline(never)]
fn verify_annotations<'m>(verifier: &Verifier<'m>, op: Op<'m>) -> Result {
    for (name, value) in op.attributes() {
        if let Some(dialect) = verifier.registry().dialect_of(name) {
            dialect.verify_annotation(verifier, op, name, value)?;
        }
    }
    Ok(())
}

impl<'a, 'm> Walk<'a, 'm> {
    fn new(
        verifier: &'a Verifier<'m>,
        extras: &'m Extras,
        scopes: Scopes<'m>,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            verifier,
            extras,
            diagnostics,
            signatures: None,
            share: 0..usize::MAX,
            is_in_cache: false,
            scopes,
            symbol_users: Vec::new(),
            nestings: [None; _],
        }
    }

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
        if !self.is_in_cache {
            op.prefetch_later_ops();
        }
        let known = self.verifier.definitions.get(op.name_id());
        let traits = known.map_or(OpTraits::NONE, |known| known.traits);
        let has_other_rules = self.signatures.is_some()
            || traits.has(OpTraits::SYMBOL | OpTraits::SYMBOL_TABLE | OpTraits::USES_SYMBOLS)
            || (traits.has(OpTraits::TERMINATOR) && op.next().is_some())
            || !op.is_plain()
            || op.attributes_attr().is_some();
        if !has_other_rules
            && (traits.has(OpTraits::SIGNATURE_RULES_ONLY)
                || (traits.has(OpTraits::PARENT_RULES_ONLY) && self.is_like_earlier(op)))
        {
            return self.passes(op, self.scopes.check_operands(op));
        }
        self.op_in_full(op, known.filter(|_| !op.is_opaque()))
    }

    /// Whether an op with this spelling has stood in a parent with that spelling before. Only a walk that
    /// looks for any error asks, so it does not matter whether that op has passed.
    #[inline(never)]
    fn is_like_earlier(&mut self, op: Op<'m>) -> bool {
        let parent = op.parent().and_then(|parent| self.extras.spelling(parent.id()));
        let Some(pair) = self.extras.spelling(op.id()).zip(parent) else { return false };
        self.nestings[(pair.0.index() + pair.1.index()) % NESTINGS].replace(pair) == Some(pair)
    }

    #[inline(never)]
    fn op_in_full(&mut self, op: Op<'m>, known: Option<Known<'m>>) -> bool {
        let verifier = self.verifier;
        if op.has_dropped_regions() {
            return self.passes(op, verifier.check_place_of_symbol(op));
        }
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
        verifier.check_place_in_block(op, known)?;
        if op.attributes_attr().is_some() && !op.is_opaque() {
            verify_annotations(verifier, op)?;
        }
        let Some(Known { definition, traits, .. }) = known else { return Ok(()) };
        if let Some(signatures) = &mut self.signatures {
            signatures.once(self.extras, op, || definition.verify_signature(verifier, op))?;
        }
        if traits.has(OpTraits::SYMBOL | OpTraits::SYMBOL_TABLE) {
            verifier.check_symbol_traits(op, traits)?;
        }
        if traits.has(OpTraits::SYMBOL) && self.scopes.depth() > 0 {
            verifier.check_place_of_symbol(op)?;
        }
        if op.successors().len() > 0 {
            verifier.check_successor_arguments(op, definition)?;
        }
        if traits.has(OpTraits::SIGNATURE_RULES_ONLY) { Ok(()) } else { definition.verify(verifier, op) }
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
