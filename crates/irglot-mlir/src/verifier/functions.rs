//! Finds out whether the functions that were just read are valid, before the ops around them exist.
//!
//! It takes only the usual kind, whose regions have at most one block and whose ops use no symbol. In those, a name
//! that the parser has found reaches its use. So there is no need to walk the nesting: most ops have no rule left,
//! and the others are checked from a list.

use irglot_ir::{Mark, Module, Op, OpId, Region, Value};

use super::Verifier;
use super::place::{Nestings, is_ordinary};
use crate::program::Extras;
use crate::registry::{Definitions, Known};
use crate::{Config, OpTraits};

/// Whether an op is like a function: a symbol that no value enters or leaves.
pub(crate) fn is_function(op: Op<'_>, definitions: &Definitions<'_>) -> bool {
    let has_traits =
        |known: Known<'_>| known.traits.has(OpTraits::ISOLATED) && known.traits.has(OpTraits::SYMBOL);
    definitions.get(op.name_id()).is_some_and(has_traits) && op.operands().len() + op.results().len() == 0
}

/// Whether the [functions](is_function) since a mark are known to keep every rule but the one on where a symbol
/// may stand. All signatures must hold, no op be opaque, and no name be used before its definition.
pub(crate) fn are_valid_functions(module: &Module, extras: &Extras, config: &Config, mark: &Mark) -> bool {
    let verifier = Verifier::of(module.context(), config, false);
    let mut check = Check { verifier, extras, mark, nestings: Nestings::default(), holders: Vec::new() };
    // An op stands after those in its regions. Its rules come before theirs, and those on its regions after.
    !module.has_use_from_before(mark)
        && check.ops_with_rules(module).into_iter().rev().all(|op| check.passes_before_regions(module.op(op)))
        && check
            .holders
            .iter()
            .rev()
            .all(|&(op, known)| known.definition.verify_regions(&check.verifier, op).is_ok())
}

struct Check<'m> {
    verifier: Verifier<'m>,
    extras: &'m Extras,
    mark: &'m Mark,
    nestings: Nestings,
    /// The ops that may have rules on their regions.
    holders: Vec<(Op<'m>, Known<'m>)>,
}

impl<'m> Check<'m> {
    /// Which ops those are cannot be predicted, so this does not branch on it.
    fn ops_with_rules(&self, module: &Module) -> Vec<OpId> {
        let ids = self.mark.first_op().index()..module.op_count();
        let (mut found, mut count) = (vec![self.mark.first_op(); ids.len()], 0);
        for op in ids.map(|index| module.op(OpId::from_index(index))) {
            let traits =
                self.verifier.definitions.get(op.name_id()).map_or(OpTraits::NONE, |known| known.traits);
            let is_done = is_ordinary(op, traits)
                & traits.has(OpTraits::SIGNATURE_RULES_ONLY)
                & self.extras.spelling(op.id()).is_some();
            found[count] = op.id();
            count += usize::from(!is_done);
        }
        found.truncate(count);
        found
    }

    #[inline]
    fn passes_before_regions(&mut self, op: Op<'m>) -> bool {
        let (verifier, known) = (&self.verifier, self.verifier.definitions.get(op.name_id()));
        let traits = known.map_or(OpTraits::NONE, |known| known.traits);
        if self.extras.spelling(op.id()).is_none() && !has_operands_in_reach(op) {
            return false;
        }
        if traits.has(OpTraits::PARENT_RULES_ONLY)
            && is_ordinary(op, traits)
            && self.nestings.has_met(self.extras, op)
        {
            return true;
        }
        let is_inside = op.block().id() != self.mark.block();
        let is_unusual = traits.has(OpTraits::SYMBOL_TABLE | OpTraits::USES_SYMBOLS)
            || traits.has(if is_inside { OpTraits::ISOLATED } else { OpTraits::TERMINATOR })
            || op.successors().len() > 0;
        let needs_terminator = known.is_some() && !traits.has(OpTraits::NO_TERMINATOR);
        let is_usual = |region: Region<'m>| {
            let ends_well = |block| !needs_terminator || verifier.check_block_end(op, block).is_ok();
            region.block_count() <= 1 && region.entry().is_none_or(ends_well)
        };
        if is_unusual || !op.regions().all(is_usual) || verifier.check_before_signature(op, known).is_err() {
            return false;
        }
        let Some(known) = known else { return true };
        if !traits.has(OpTraits::SIGNATURE_RULES_ONLY) {
            self.holders.push((op, known));
        }
        verifier.check_after_signature(op, known, is_inside).is_ok()
    }
}

/// Whether each operand is a name, or is defined earlier in the op's block, as those in a hidden region are.
#[inline(never)]
fn has_operands_in_reach(op: Op<'_>) -> bool {
    let is_earlier = |value: Value<'_>| {
        value.block() == Some(op.block()) && value.defining_op().map(Op::id) < Some(op.id())
    };
    op.operands().zip(op.operand_spans()).all(|(value, name)| !name.is_empty() || is_earlier(value))
}
