//! Questions about an op.

use irglot_syntax::{Span, prefetch_ahead};

use super::{OpData, SHARED_STRUCTURES, Structure};
use crate::id::handle;
use crate::{
    Attr, Block, Context, Dictionary, Module, NameId, OpId, Region, RegionId, Value, ValueId, Values,
};

/// About as many ops as a small function has.
const FUNCTION: usize = 128;

handle! {
    /// An operation.
    Op(OpId) in module: Module
}

impl<'m> Op<'m> {
    #[inline]
    pub(super) fn data(self) -> &'m OpData {
        &self.module.ops[self.id.index()]
    }

    #[inline]
    fn structure(self) -> &'m Structure {
        &self.module.structures[self.data().structure as usize]
    }

    /// Starts to fetch the ops that are written some way after this one, for a walk through a large module.
    #[inline(always)]
    pub fn prefetch_later_ops(self) {
        let (module, data) = (self.module, self.data());
        // An op stands after those in its regions, so a walk jumps ahead by a whole function.
        prefetch_ahead(&module.ops, self.id.index() + FUNCTION);
        prefetch_ahead(&module.operands, data.operands.start as usize);
        prefetch_ahead(&module.values, data.results.start as usize);
        if data.structure as usize >= SHARED_STRUCTURES {
            prefetch_ahead(&module.structures, data.structure as usize);
            if let Some(region) = self.region(0) {
                prefetch_ahead(&module.regions, region.id().index());
                prefetch_ahead(&module.blocks, region.entry().map_or(0, |entry| entry.id().index()));
            }
        }
    }

    /// The context of its types and attributes.
    #[inline]
    pub fn context(self) -> &'m Context {
        &self.module.context
    }

    /// The full name, such as `arith.addi`.
    #[inline]
    pub fn name(self) -> &'m str {
        self.context().name(self.data().name)
    }

    /// The id of the name.
    #[inline]
    pub fn name_id(self) -> NameId {
        self.data().name
    }

    /// The part of the name before the first dot; empty without a dot.
    pub fn dialect(self) -> &'m str {
        self.name().split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// Whether it was read without a definition, so that its parts are a guess and its text is
    /// the only full record of it.
    #[inline]
    pub fn is_opaque(self) -> bool {
        self.structure().is_opaque
    }

    /// Whether it has no regions and no successors, and is not opaque.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.data().structure == 0
    }

    /// The ids of the operands.
    #[inline]
    pub fn operand_ids(self) -> &'m [ValueId] {
        &self.module.operands[self.data().operands.range()]
    }

    /// The operands.
    #[inline]
    pub fn operands(self) -> Values<'m> {
        Values::listed(self.module, self.operand_ids())
    }

    /// One operand.
    ///
    /// # Panics
    /// If there is none at `index`; `operands().get(index)` does not.
    #[inline]
    pub fn operand(self, index: usize) -> Value<'m> {
        self.module.value(self.operand_ids()[index])
    }

    /// Where each operand is written.
    #[inline]
    pub fn operand_spans(self) -> &'m [Span] {
        &self.module.operand_spans[self.data().operands.range()]
    }

    /// The results.
    #[inline]
    pub fn results(self) -> Values<'m> {
        Values::consecutive(self.module, self.data().results.range())
    }

    /// One result.
    ///
    /// # Panics
    /// If there is none at `index`; `results().get(index)` does not.
    #[inline]
    pub fn result(self, index: usize) -> Value<'m> {
        self.results().get(index).expect("the op has a result at this index")
    }

    #[inline(always)]
    fn region_ids(self) -> &'m [RegionId] {
        &self.module.owned_regions[self.structure().regions.range()]
    }

    /// The regions.
    #[inline]
    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'m>> + DoubleEndedIterator + Clone {
        self.region_ids().iter().map(move |&id| self.module.region(id))
    }

    /// One region.
    #[inline]
    pub fn region(self, index: usize) -> Option<Region<'m>> {
        self.region_ids().get(index).map(|&id| self.module.region(id))
    }

    /// The entry block of the first region.
    #[inline]
    pub fn body(self) -> Option<Block<'m>> {
        self.region(0)?.entry()
    }

    /// The blocks that control may pass to.
    #[inline]
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'m>> + DoubleEndedIterator + Clone {
        self.module.successors[self.structure().successors.range()]
            .iter()
            .map(move |&id| self.module.block(id))
    }

    /// The attributes that are part of the op's meaning.
    #[inline]
    pub fn properties(self) -> Dictionary<'m> {
        Dictionary::of(self.context(), self.data().properties)
    }

    /// The properties as one attribute. For an op of an unknown dialect it need not be a dictionary.
    #[inline]
    pub fn properties_attr(self) -> Option<Attr<'m>> {
        self.data().properties.map(|id| self.context().attr(id))
    }

    /// The attributes that merely annotate the op.
    #[inline]
    pub fn attributes(self) -> Dictionary<'m> {
        Dictionary::of(self.context(), self.data().attributes)
    }

    /// The annotations as one dictionary attribute.
    #[inline]
    pub fn attributes_attr(self) -> Option<Attr<'m>> {
        self.data().attributes.map(|id| self.context().attr(id))
    }

    /// The property or, failing that, the annotation called `name`.
    pub fn attr(self, name: &str) -> Option<Attr<'m>> {
        self.properties().get(name).or_else(|| self.attributes().get(name))
    }

    /// The name of the symbol that the op defines: its `sym_name`.
    pub fn symbol_name(self) -> Option<&'m str> {
        self.attr("sym_name")?.as_str()
    }

    /// The place in the program that the op came from, if the text gives one.
    #[inline]
    pub fn location(self) -> Option<Attr<'m>> {
        self.module.op_locations.get(self.id.index())?.map(|id| self.context().attr(id))
    }

    /// Where the whole op is written, from its results to its last token.
    #[inline]
    pub fn span(self) -> Span {
        self.data().span
    }

    /// Where the name is written. Errors about the op point here.
    #[inline]
    pub fn name_span(self) -> Span {
        let data = self.data();
        let start = data.span.start() + usize::from(data.name_offset);
        Span::new(start, start + usize::from(data.name_len))
    }

    /// The op as it is written.
    pub fn text(self) -> &'m str {
        self.module.source.slice(self.span())
    }

    /// The block that holds the op.
    #[inline]
    pub fn block(self) -> Block<'m> {
        self.module.block(self.data().parent)
    }

    /// The op whose region holds this one.
    #[inline]
    pub fn parent(self) -> Option<Op<'m>> {
        self.block().parent_op()
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Op<'m>> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    /// The next op in the block.
    #[inline]
    pub fn next(self) -> Option<Op<'m>> {
        self.data().next.map(|id| self.module.op(id))
    }

    /// This op and every op in its regions at any depth, each before the ops in its own regions.
    #[inline]
    pub fn walk(self) -> impl Iterator<Item = Op<'m>> {
        let mut pending = Vec::new();
        if !self.is_plain() {
            self.push_first_ops(&mut pending);
        }
        std::iter::once(self).chain(walk_from(pending))
    }

    /// Pushes the first op of each of its blocks, so that the first block's is on top.
    fn push_first_ops(self, pending: &mut Vec<Op<'m>>) {
        for region in self.regions().rev() {
            pending.extend(region.blocks().rev().filter_map(Block::first_op));
        }
    }
}

/// Visits each of `pending`, last first, with what nests in it and follows it in its block.
#[inline]
pub(super) fn walk_from(mut pending: Vec<Op<'_>>) -> impl Iterator<Item = Op<'_>> {
    let mut next = None;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let op = next.or_else(|| pending.pop())?;
            next = op.next();
            if !op.is_plain() && op.regions().len() > 0 {
                pending.extend(next.take());
                op.push_first_ops(&mut pending);
            }
            Some(op)
        },
    )
}
