//! Terminators and branches.

use irglot_ir::{Block, Op, Region};
use irglot_syntax::counted;

use super::{Verifier, op_error};
use crate::registry::Known;
use crate::{OpDefinition, OpTraits, Result, codes};

impl<'m> Verifier<'m> {
    #[inline]
    pub(super) fn check_place_in_block(&self, op: Op<'m>, known: Option<Known<'m>>) -> Result {
        let is_terminator = known.is_some_and(|known| known.traits.has(OpTraits::TERMINATOR));
        let branches = || op.successors().len() > 0 && !op.is_opaque();
        match op.next().filter(|_| is_terminator || branches()) {
            Some(next) => {
                let error = op_error(codes::TERMINATOR, op, "must be the last op of its block");
                Err(error.with_note(next.name_span(), "this follows it"))
            }
            None => Ok(()),
        }
    }

    #[inline]
    pub(super) fn check_blocks(&self, owner: Op<'m>, region: Region<'m>) -> Result {
        let has_branch = || {
            region
                .entry()
                .and_then(Block::last_op)
                .is_some_and(|last| !last.is_plain() && last.successors().len() > 0)
        };
        if region.block_count() > 1 || has_branch() { self.check_branches(owner, region) } else { Ok(()) }
    }

    #[inline(never)]
    fn check_branches(&self, owner: Op<'m>, region: Region<'m>) -> Result {
        if region.block_count() > 1 && self.has_trait(owner, OpTraits::GRAPH_REGIONS) {
            return Err(self.error(owner, "has a graph region, which is at most one block"));
        }
        let entry = region.entry();
        let goes_to_entry = |block: &Block<'m>| {
            block.last_op().is_some_and(|last| last.successors().any(|target| Some(target) == entry))
        };
        match region.blocks().find(goes_to_entry).and_then(Block::last_op) {
            Some(branch) => {
                let error = op_error(
                    codes::SUCCESSOR,
                    owner,
                    "has a region whose entry block is the target of a branch",
                );
                Err(error.with_note(branch.name_span(), "the branch is here"))
            }
            None => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn check_block_end(&self, owner: Op<'m>, block: Block<'m>) -> Result {
        match block.last_op() {
            None => {
                let error =
                    op_error(codes::TERMINATOR, owner, "has an empty block, which needs a terminator");
                Err(error.with_note(block.label(), "the block is here"))
            }
            Some(last) if self.may_have_trait(last, OpTraits::TERMINATOR) => Ok(()),
            Some(last) => Err(op_error(codes::TERMINATOR, last, "ends its block, but is no terminator")),
        }
    }

    #[inline(never)]
    pub(super) fn check_successor_arguments(&self, op: Op<'m>, definition: &'m dyn OpDefinition) -> Result {
        definition.check_successor_operands(self.registry(), op, &mut |target, passed| {
            // A block that was never defined has been reported by the parser.
            if target.region().is_none() {
                return Ok(());
            }
            let label = || op.module().source().slice(target.label());
            let error = |message| {
                Err(op_error(codes::SUCCESSOR, op, message).with_note(target.label(), "the block is here"))
            };
            let (given, taken) = (passed.len(), target.arguments().len());
            if given != taken {
                return error(format!(
                    "passes {} to `{}`, which takes {taken}",
                    counted(given, "value"),
                    label()
                ));
            }
            let mut pairs = passed.zip(target.arguments());
            if let Some((value, argument)) = pairs.find(|(value, argument)| value.ty() != argument.ty()) {
                let (given, taken) = (self.show_type(value.ty()), self.show_type(argument.ty()));
                return error(format!(
                    "passes `{given}` to `{}` of `{}`, which is `{taken}`",
                    argument.name(),
                    label()
                ));
            }
            Ok(())
        })
    }
}
