//! Questions about blocks and regions.

use irglot_syntax::Span;

use super::op::walk_from;
use super::{BlockData, RegionData};
use crate::id::handle;
use crate::{BlockId, Module, Op, RegionId, Values};

handle! {
    /// A list of ops, with the arguments that control brings to it.
    Block(BlockId) in module: Module
}

handle! {
    /// A list of blocks that belongs to an op.
    Region(RegionId) in module: Module
}

impl<'m> Block<'m> {
    #[inline]
    pub(super) fn data(self) -> &'m BlockData {
        &self.module.blocks[self.id.index()]
    }

    /// The arguments.
    #[inline]
    pub fn arguments(self) -> Values<'m> {
        Values::consecutive(self.module, self.data().arguments.range())
    }

    /// The ops, in order.
    #[inline]
    pub fn ops(self) -> impl Iterator<Item = Op<'m>> + Clone {
        std::iter::successors(self.first_op(), |op| op.next())
    }

    /// The first op.
    #[inline]
    pub fn first_op(self) -> Option<Op<'m>> {
        self.data().first.map(|id| self.module.op(id))
    }

    /// The last op, which is the terminator if the block has one.
    #[inline]
    pub fn last_op(self) -> Option<Op<'m>> {
        self.data().last.map(|id| self.module.op(id))
    }

    /// Every op in the block at any depth, each before the ops in its regions.
    pub fn walk(self) -> impl Iterator<Item = Op<'m>> {
        walk_from(self.first_op().into_iter().collect())
    }

    /// The blocks that its last op may pass control to.
    pub fn successors(self) -> impl Iterator<Item = Block<'m>> + Clone {
        self.last_op().into_iter().flat_map(Op::successors)
    }

    /// The region that holds the block. Only a branch target that was never defined has none.
    #[inline]
    pub fn region(self) -> Option<Region<'m>> {
        self.data().parent.map(|id| self.module.region(id))
    }

    /// The op whose region holds the block.
    #[inline]
    pub fn parent_op(self) -> Option<Op<'m>> {
        self.region()?.parent_op()
    }

    /// The position in its region; the entry block is 0.
    #[inline]
    pub fn index(self) -> usize {
        self.data().index as usize
    }

    /// Where the label is written; empty for a block without one.
    pub fn label(self) -> Span {
        self.data().label
    }
}

impl<'m> Region<'m> {
    #[inline]
    fn data(self) -> &'m RegionData {
        &self.module.regions[self.id.index()]
    }

    #[inline]
    fn later_blocks(self) -> &'m [BlockId] {
        &self.module.later_blocks[self.data().later_blocks as usize]
    }

    /// The blocks, in order.
    #[inline]
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Block<'m>> + Clone {
        self.data().entry.iter().chain(self.later_blocks()).map(move |&id| self.module.block(id))
    }

    /// The number of blocks.
    #[inline]
    pub fn block_count(self) -> usize {
        usize::from(self.data().entry.is_some()) + self.later_blocks().len()
    }

    /// Whether it has no block.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.data().entry.is_none()
    }

    /// The first block.
    #[inline]
    pub fn entry(self) -> Option<Block<'m>> {
        self.data().entry.map(|id| self.module.block(id))
    }

    /// The arguments of the first block.
    #[inline]
    pub fn arguments(self) -> Values<'m> {
        self.entry().map_or(Values::listed(self.module, &[]), Block::arguments)
    }

    /// The op that the region belongs to. The region of a module's body has none.
    #[inline]
    pub fn parent_op(self) -> Option<Op<'m>> {
        self.data().parent.map(|id| self.module.op(id))
    }

    /// Whether `other` is this region or nests in it.
    pub fn contains(self, other: Region<'m>) -> bool {
        std::iter::successors(Some(other), |region| region.parent_op()?.block().region())
            .any(|region| region == self)
    }

    /// Where the region is written, with its braces; empty for one that the syntax hides.
    pub fn span(self) -> Span {
        self.data().span
    }
}
