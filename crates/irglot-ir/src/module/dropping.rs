//! Lets a checker drop the regions of ops that it is done with, and find out whether that has misled anyone.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{DROPPED_STRUCTURE, Module, OpData, Run};
use crate::{AttrId, BlockId, Op, OpId};

/// How far a module had grown at some time, between two ops of a block.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    block: BlockId,
    last_op: Option<OpId>,
    ops: usize,
    blocks: usize,
    regions: usize,
    values: usize,
    operands: usize,
    structures: usize,
    owned_regions: usize,
    successors: usize,
    later_blocks: usize,
}

impl Mark {
    /// The block that was being filled.
    pub fn block(&self) -> BlockId {
        self.block
    }

    /// The first op that was added since.
    pub fn first_op(&self) -> OpId {
        OpId::from_index(self.ops)
    }
}

/// Notes that a question was asked.
#[derive(Default)]
pub(super) struct Asked(AtomicBool);

impl Asked {
    #[cold]
    pub fn note(&self) {
        // Threads that only read a flag do not slow each other down.
        if !self.get() {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for Asked {
    fn clone(&self) -> Self {
        Self(AtomicBool::new(self.get()))
    }
}

impl Module {
    /// Marks the present end of `block`.
    pub fn mark(&self, block: BlockId) -> Mark {
        Mark {
            block,
            last_op: self.blocks[block.index()].last,
            ops: self.ops.len(),
            blocks: self.blocks.len(),
            regions: self.regions.len(),
            values: self.values.len(),
            operands: self.operands.len(),
            structures: self.structures.len(),
            owned_regions: self.owned_regions.len(),
            successors: self.successors.len(),
            later_blocks: self.later_blocks.len(),
        }
    }

    /// The ops that were added to the mark's block since.
    pub fn ops_since(&self, mark: &Mark) -> impl Iterator<Item = Op<'_>> + Clone {
        let first = mark.last_op.map_or(self.block(mark.block).first_op(), |last| self.op(last).next());
        std::iter::successors(first, |op| op.next())
    }

    /// Whether any op that was added since a mark uses a value from before it.
    pub fn has_use_from_before(&self, mark: &Mark) -> bool {
        self.operands[mark.operands..].iter().fold(false, |has, value| has | (value.index() < mark.values))
    }

    /// Gives what `look` finds in a module that is still being built, unless it may depend on what is yet to
    /// come: on the owner of an unfinished region, or on the uses of a value.
    pub fn look_early<T>(&mut self, look: impl FnOnce(&Self) -> T) -> Option<T> {
        self.forget_uses();
        self.asked_for_owner = Asked::default();
        let found = look(self);
        (!self.asked_for_owner.get() && self.uses.get().is_none()).then_some(found)
    }

    /// Takes the regions away from the [ops since a mark](Self::ops_since), and reuses their memory. All that was
    /// added since must be in those ops, and they must have no operands, results or successors. They get new ids.
    pub fn drop_regions_since(&mut self, mark: &Mark) {
        let emptied = |op: Op<'_>| (*op.data(), op.location().map(|location| location.id()));
        let kept: Vec<(OpData, Option<AttrId>)> = self.ops_since(mark).map(emptied).collect();
        self.truncate(mark);
        for (data, location) in kept {
            let id = self.link_next_op(mark.block);
            let (operands, results) = (Run::new(mark.operands, 0), Run::new(mark.values, 0));
            self.ops.push(OpData { operands, results, structure: DROPPED_STRUCTURE, next: None, ..data });
            if location.is_some() {
                self.set_location(id, location);
            }
        }
    }

    fn truncate(&mut self, mark: &Mark) {
        self.forget_uses();
        self.ops.truncate(mark.ops);
        self.op_locations.truncate(mark.ops);
        self.blocks.truncate(mark.blocks);
        self.regions.truncate(mark.regions);
        self.values.truncate(mark.values);
        let located = self.argument_locations.partition_point(|(value, _)| value.index() < mark.values);
        self.argument_locations.truncate(located);
        self.operands.truncate(mark.operands);
        self.operand_spans.truncate(mark.operands);
        self.structures.truncate(mark.structures);
        self.owned_regions.truncate(mark.owned_regions);
        self.successors.truncate(mark.successors);
        self.later_blocks.truncate(mark.later_blocks);
        self.blocks[mark.block.index()].last = mark.last_op;
    }

    /// Whether anyone has asked for regions that were dropped, and so was told that there are none.
    pub fn has_missed_regions(&self) -> bool {
        self.asked_for_dropped.get()
    }
}

impl Op<'_> {
    /// Whether its regions [were dropped](Module::drop_regions_since).
    #[inline]
    pub fn has_dropped_regions(self) -> bool {
        self.data().structure == DROPPED_STRUCTURE
    }
}
