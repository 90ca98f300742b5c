//! Adds to a module.

use irglot_syntax::Span;

use super::{BlockData, Module, OpData, Owner, RegionData, Run, Structure, ValueData};
use crate::{AttrId, BlockId, NameId, OpId, RegionId, TypeId, ValueId};

/// An op to add. All but its name is optional.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewOp<'a> {
    name: NameId,
    operands: &'a [ValueId],
    operand_spans: &'a [Span],
    results: &'a [TypeId],
    result_spans: &'a [Span],
    regions: &'a [RegionId],
    successors: &'a [BlockId],
    properties: Option<AttrId>,
    attributes: Option<AttrId>,
    location: Option<AttrId>,
    span: Span,
    name_span: Span,
    is_opaque: bool,
}

impl<'a> NewOp<'a> {
    /// An op with this full name, such as `arith.addi`.
    #[inline]
    pub fn new(name: NameId) -> Self {
        Self {
            name,
            operands: &[],
            operand_spans: &[],
            results: &[],
            result_spans: &[],
            regions: &[],
            successors: &[],
            properties: None,
            attributes: None,
            location: None,
            span: Span::default(),
            name_span: Span::default(),
            is_opaque: false,
        }
    }

    /// Sets the operands.
    #[inline]
    pub fn operands(self, operands: &'a [ValueId]) -> Self {
        Self { operands, ..self }
    }

    /// Says where the operands are written.
    #[inline]
    pub fn operand_spans(self, operand_spans: &'a [Span]) -> Self {
        Self { operand_spans, ..self }
    }

    /// Sets the types of the results.
    #[inline]
    pub fn results(self, results: &'a [TypeId]) -> Self {
        Self { results, ..self }
    }

    /// Says where the results' names are written.
    #[inline]
    pub fn result_spans(self, result_spans: &'a [Span]) -> Self {
        Self { result_spans, ..self }
    }

    /// Sets the regions, which no other op may have.
    #[inline]
    pub fn regions(self, regions: &'a [RegionId]) -> Self {
        Self { regions, ..self }
    }

    /// Sets the blocks that control may pass to.
    #[inline]
    pub fn successors(self, successors: &'a [BlockId]) -> Self {
        Self { successors, ..self }
    }

    /// Sets the attributes that are part of the op's meaning, usually a dictionary.
    #[inline]
    pub fn properties(self, properties: Option<AttrId>) -> Self {
        Self { properties, ..self }
    }

    /// Sets the dictionary of attributes that merely annotate the op.
    #[inline]
    pub fn attributes(self, attributes: Option<AttrId>) -> Self {
        Self { attributes, ..self }
    }

    /// Sets the place in the program that the op came from.
    #[inline]
    pub fn location(self, location: Option<AttrId>) -> Self {
        Self { location, ..self }
    }

    /// Says where the whole op is written, and where in that its name is.
    #[inline]
    pub fn spans(self, span: Span, name_span: Span) -> Self {
        Self { span, name_span, ..self }
    }

    /// Marks the op as read without a definition.
    #[inline]
    pub fn opaque(self, is_opaque: bool) -> Self {
        Self { is_opaque, ..self }
    }
}

/// A block argument to add.
#[derive(Clone, Copy, Debug)]
pub struct NewArgument {
    ty: TypeId,
    span: Span,
    location: Option<AttrId>,
}

impl NewArgument {
    /// An argument of type `ty`, whose name is written at `span`.
    #[inline]
    pub fn new(ty: TypeId, span: Span) -> Self {
        Self { ty, span, location: None }
    }

    /// Sets the place in the program that the argument came from.
    #[inline]
    pub fn location(self, location: Option<AttrId>) -> Self {
        Self { location, ..self }
    }
}

#[inline]
fn with_spans<T: Copy>(items: &[T], spans: &[Span]) -> impl Iterator<Item = (T, Span)> {
    items.iter().enumerate().map(|(index, &item)| (item, spans.get(index).copied().unwrap_or_default()))
}

impl Module {
    /// Makes room for as many ops as its source is likely to hold, so that a parser's arrays need
    /// not move as they grow. Room that is not used is never touched.
    pub fn reserve_for_source(&mut self) {
        self.reserve_for_text(self.source.text().len());
    }

    /// Likewise, for a part of the source that has this many bytes.
    pub fn reserve_for_text(&mut self, bytes: usize) {
        const BYTES_FOR_AN_OP: usize = 40;
        const MOST_OPS: usize = 1 << 19;
        let ops = (bytes / BYTES_FOR_AN_OP).min(MOST_OPS);
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.operands.reserve(3 * ops);
        self.operand_spans.reserve(3 * ops);
        self.blocks.reserve(ops / 4);
        self.regions.reserve(ops / 4);
        self.structures.reserve(ops / 4);
        self.owned_regions.reserve(ops / 4);
    }

    #[inline]
    pub(super) fn forget_uses(&mut self) {
        if self.uses.get().is_some() {
            self.drop_uses();
        }
    }

    #[cold]
    fn drop_uses(&mut self) {
        self.uses.take();
    }

    /// Adds an empty region, to be given to an op before or after it is filled.
    #[inline]
    pub fn add_region(&mut self) -> RegionId {
        self.regions.push(RegionData::default());
        RegionId::from_index(self.regions.len() - 1)
    }

    /// Says where a region is written.
    #[inline]
    pub fn set_region_span(&mut self, region: RegionId, span: Span) {
        self.regions[region.index()].span = span;
    }

    /// Adds an empty block at the end of `region`.
    #[inline]
    pub fn add_block(&mut self, region: RegionId) -> BlockId {
        let block = self.declare_block();
        self.place_block(block, region);
        block
    }

    /// Adds a block that is in no region yet, such as the target of a forward branch.
    #[inline]
    pub fn declare_block(&mut self) -> BlockId {
        self.blocks.push(BlockData::default());
        BlockId::from_index(self.blocks.len() - 1)
    }

    /// Puts a declared block at the end of `region`.
    #[inline]
    pub fn place_block(&mut self, block: BlockId, region: RegionId) {
        let (parent, data) = (&mut self.regions[region.index()], &mut self.blocks[block.index()]);
        (data.parent, data.index) = (Some(region), 0);
        if parent.entry.is_none() {
            parent.entry = Some(block);
            return;
        }
        if parent.later_blocks == 0 {
            parent.later_blocks = self.later_blocks.len() as u32;
            self.later_blocks.push(Vec::new());
        }
        let later_blocks = &mut self.later_blocks[parent.later_blocks as usize];
        later_blocks.push(block);
        data.index = later_blocks.len() as u32;
    }

    /// Says where a block's label is written.
    pub fn set_block_label(&mut self, block: BlockId, label: Span) {
        self.blocks[block.index()].label = label;
    }

    /// Gives a block all its arguments.
    pub fn set_arguments(&mut self, block: BlockId, arguments: impl IntoIterator<Item = NewArgument>) {
        self.forget_uses();
        let start = self.values.len();
        let owner = Owner(block.index() as u32 | Owner::BLOCK);
        for NewArgument { ty, span, location } in arguments {
            let id = ValueId::from_index(self.values.len());
            if let Some(location) = location {
                self.argument_locations.push((id, location));
            }
            self.values.push(ValueData { ty, owner, span });
        }
        self.blocks[block.index()].arguments = Run::new(start, self.values.len() - start);
    }

    /// Adds an op at the end of `block`.
    #[inline]
    pub fn add_op(&mut self, block: BlockId, new: NewOp<'_>) -> OpId {
        let operands = with_spans(new.operands, new.operand_spans);
        self.add_op_with(block, new, operands, with_spans(new.results, new.result_spans))
    }

    /// Likewise, with these operands and types of results in place of those in `new`. Each comes with
    /// where it is written.
    #[inline(always)]
    pub fn add_op_with(
        &mut self,
        block: BlockId,
        new: NewOp<'_>,
        operands: impl Iterator<Item = (ValueId, Span)>,
        results: impl Iterator<Item = (TypeId, Span)>,
    ) -> OpId {
        self.forget_uses();
        let id = OpId::from_index(self.ops.len());
        let (first_operand, first_result) = (self.operands.len(), self.values.len());
        // The lists are short, so pushing is faster than extending.
        for (operand, span) in operands {
            self.operands.push(operand);
            self.operand_spans.push(span);
        }
        for (ty, span) in results {
            self.values.push(ValueData { ty, owner: Owner(id.index() as u32), span });
        }
        let operands = Run::new(first_operand, self.operands.len() - first_operand);
        let results = Run::new(first_result, self.values.len() - first_result);
        let structure = if new.regions.is_empty() && new.successors.is_empty() {
            u32::from(new.is_opaque)
        } else {
            self.add_structure(id, new.regions, new.successors, new.is_opaque)
        };

        self.link_next_op(block);
        self.ops.push(OpData {
            name: new.name,
            properties: new.properties,
            attributes: new.attributes,
            operands,
            results,
            structure,
            parent: block,
            next: None,
            span: new.span,
            name_offset: new.name_span.start().saturating_sub(new.span.start()).try_into().unwrap_or(0),
            name_len: new.name_span.len().try_into().unwrap_or(0),
        });
        if let Some(location) = new.location {
            self.set_location(id, Some(location));
        }
        id
    }

    /// Makes the op that is added next the last of `block`.
    #[inline(always)]
    fn link_next_op(&mut self, block: BlockId) {
        let (id, parent) = (OpId::from_index(self.ops.len()), &mut self.blocks[block.index()]);
        match parent.last.replace(id) {
            Some(previous) => self.ops[previous.index()].next = Some(id),
            None => parent.first = Some(id),
        }
    }

    fn add_structure(
        &mut self,
        op: OpId,
        regions: &[RegionId],
        successors: &[BlockId],
        is_opaque: bool,
    ) -> u32 {
        self.structures.push(Structure {
            regions: Run::new(self.owned_regions.len(), regions.len()),
            successors: Run::new(self.successors.len(), successors.len()),
            is_opaque,
        });
        for &region in regions {
            self.regions[region.index()].parent = Some(op);
            self.owned_regions.push(region);
        }
        successors.iter().for_each(|&block| self.successors.push(block));
        self.structures.len() as u32 - 1
    }

    /// Adds a value that nothing defines, to stand for a name that is used before its definition.
    pub fn add_placeholder(&mut self, ty: TypeId, span: Span) -> ValueId {
        self.forget_uses();
        self.values.push(ValueData { ty, owner: Owner::NONE, span });
        ValueId::from_index(self.values.len() - 1)
    }

    /// Passes every operand in the module through `replace`, as when placeholders are resolved.
    pub fn replace_operands(&mut self, mut replace: impl FnMut(ValueId) -> ValueId) {
        self.forget_uses();
        for operand in &mut self.operands {
            *operand = replace(*operand);
        }
    }

    /// Changes a value's type, as when it is learnt from a later use.
    pub fn set_type(&mut self, value: ValueId, ty: TypeId) {
        self.values[value.index()].ty = ty;
    }

    /// Changes an op's properties.
    #[inline]
    pub fn set_properties(&mut self, op: OpId, properties: Option<AttrId>) {
        self.ops[op.index()].properties = properties;
    }

    /// Changes the place in the program that an op came from.
    pub fn set_location(&mut self, op: OpId, location: Option<AttrId>) {
        if self.op_locations.len() <= op.index() {
            self.op_locations.resize(self.ops.len(), None);
        }
        self.op_locations[op.index()] = location;
    }

    /// Gives these block arguments a location, and the others none.
    pub fn set_argument_locations(&mut self, mut locations: Vec<(ValueId, AttrId)>) {
        locations.sort_unstable_by_key(|(value, _)| value.index());
        self.argument_locations = locations;
    }

    /// Passes every location of an op or argument through `replace`, as when aliases are resolved.
    pub fn replace_locations(&mut self, mut replace: impl FnMut(AttrId) -> AttrId) {
        let of_ops = self.op_locations.iter_mut().flatten();
        let of_arguments = self.argument_locations.iter_mut().map(|(_, location)| location);
        for location in of_ops.chain(of_arguments) {
            *location = replace(*location);
        }
    }

    /// Moves the body into a new region, for an op that wraps it, and starts an empty body.
    pub fn take_body(&mut self) -> RegionId {
        let (old_body, top) = (self.body().id(), RegionId::from_index(0));
        self.regions[top.index()].entry = None;
        self.add_block(top);
        let region = self.add_region();
        self.place_block(old_body, region);
        region
    }
}
