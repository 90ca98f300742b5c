//! The storage of ops, regions, blocks and values.

mod block;
mod build;
mod op;
mod splice;
mod uses;
mod value;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use block::{Block, Region};
pub use build::{NewArgument, NewOp};
use irglot_syntax::{Source, Span};
pub use op::Op;
pub use splice::Spliced;
pub use uses::Use;
pub use value::{Value, Values};

use crate::{AttrId, BlockId, Context, NameId, OpId, RegionId, TypeId, ValueId};

/// The IR of one source: a [`body`](Self::body) of top-level ops, with all that nests in them.
///
/// A module only grows. Tools that change a program edit its text and parse it again.
#[derive(Clone)]
pub struct Module {
    context: Arc<Context>,
    source: Arc<Source>,
    ops: Vec<OpData>,
    blocks: Vec<BlockData>,
    regions: Vec<RegionData>,
    values: Vec<ValueData>,
    /// The operands of all ops, one list after the other.
    operands: Vec<ValueId>,
    /// Where each of `operands` is written.
    operand_spans: Vec<Span>,
    structures: Vec<Structure>,
    /// The regions of all ops, and likewise their successors.
    owned_regions: Vec<RegionId>,
    successors: Vec<BlockId>,
    /// For the regions that have several blocks, those after the entry. The first list stays empty.
    later_blocks: Vec<Vec<BlockId>>,
    /// By op, as far as the last that has one.
    op_locations: Vec<Option<AttrId>>,
    /// Sorted by value.
    argument_locations: Vec<(ValueId, AttrId)>,
    uses: OnceLock<uses::UseLists>,
}

/// The structures that every module starts with: that of most ops, and that of an opaque one.
const SHARED_STRUCTURES: usize = 2;

/// Consecutive items of one of the module's arrays.
#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    len: u32,
}

impl Run {
    #[inline]
    fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    /// The same items, once `count` others stand before the array's first.
    fn after(self, count: usize) -> Self {
        Self { start: self.start + count as u32, ..self }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

#[derive(Clone, Copy)]
struct OpData {
    name: NameId,
    properties: Option<AttrId>,
    attributes: Option<AttrId>,
    operands: Run,
    results: Run,
    /// An index into `structures`; most ops have the empty one at 0.
    structure: u32,
    parent: BlockId,
    next: Option<OpId>,
    span: Span,
    /// Where the name stands in `span`, or 0 if that is too far to say.
    name_offset: u16,
    name_len: u16,
}

/// The parts that few ops have.
#[derive(Clone, Copy, Default)]
struct Structure {
    regions: Run,
    successors: Run,
    is_opaque: bool,
}

#[derive(Clone, Copy, Default)]
struct BlockData {
    parent: Option<RegionId>,
    /// The position in the parent.
    index: u32,
    arguments: Run,
    first: Option<OpId>,
    last: Option<OpId>,
    label: Span,
}

#[derive(Clone, Copy, Default)]
struct RegionData {
    parent: Option<OpId>,
    entry: Option<BlockId>,
    /// An index into `later_blocks`.
    later_blocks: u32,
    span: Span,
}

#[derive(Clone, Copy)]
struct ValueData {
    ty: TypeId,
    owner: Owner,
    span: Span,
}

/// The index of a value's op, or of its block with the top bit set.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Owner(u32);

impl Owner {
    const BLOCK: u32 = 1 << 31;
    const NONE: Self = Self(u32::MAX);

    #[inline]
    fn op(self) -> Option<OpId> {
        (self.0 < Self::BLOCK).then(|| OpId::from_index(self.0 as usize))
    }

    #[inline]
    fn block(self) -> Option<BlockId> {
        (self.0 >= Self::BLOCK && self != Self::NONE)
            .then(|| BlockId::from_index((self.0 - Self::BLOCK) as usize))
    }
}

impl Module {
    /// A module with an empty body, whose spans point into `source`.
    pub fn new(context: Arc<Context>, source: Arc<Source>) -> Self {
        let mut module = Self {
            context,
            source,
            ops: Vec::new(),
            blocks: Vec::new(),
            regions: Vec::new(),
            values: Vec::new(),
            operands: Vec::new(),
            operand_spans: Vec::new(),
            structures: [false, true].map(|is_opaque| Structure { is_opaque, ..Structure::default() }).into(),
            owned_regions: Vec::new(),
            successors: Vec::new(),
            later_blocks: vec![Vec::new()],
            op_locations: Vec::new(),
            argument_locations: Vec::new(),
            uses: OnceLock::new(),
        };
        module.add_body();
        module
    }

    fn add_body(&mut self) {
        let top = self.add_region();
        self.add_block(top);
    }

    /// Makes it empty again, but keeps its memory.
    pub fn clear(&mut self) {
        self.forget_uses();
        self.ops.clear();
        self.blocks.clear();
        self.regions.clear();
        self.values.clear();
        self.operands.clear();
        self.operand_spans.clear();
        self.structures.truncate(SHARED_STRUCTURES);
        self.owned_regions.clear();
        self.successors.clear();
        self.later_blocks.truncate(1);
        self.op_locations.clear();
        self.argument_locations.clear();
        self.add_body();
    }

    /// The context of its types, attributes and names.
    #[inline]
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// The text that its spans point into.
    #[inline]
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The block of top-level ops.
    pub fn body(&self) -> Block<'_> {
        let top = self.region(RegionId::from_index(0));
        top.entry().unwrap_or(self.block(BlockId::from_index(0)))
    }

    /// Every op in the body at any depth, each before the ops in its regions.
    pub fn walk(&self) -> impl Iterator<Item = Op<'_>> {
        self.body().walk()
    }

    /// The op with this id.
    #[inline]
    pub fn op(&self, id: OpId) -> Op<'_> {
        Op { module: self, id }
    }

    /// The block with this id.
    #[inline]
    pub fn block(&self, id: BlockId) -> Block<'_> {
        Block { module: self, id }
    }

    /// The region with this id.
    #[inline]
    pub fn region(&self, id: RegionId) -> Region<'_> {
        Region { module: self, id }
    }

    /// The value with this id.
    #[inline]
    pub fn value(&self, id: ValueId) -> Value<'_> {
        Value { module: self, id }
    }

    /// Whether any value has this type.
    pub fn has_value_of(&self, ty: TypeId) -> bool {
        self.values.iter().any(|value| value.ty == ty)
    }

    /// The number of op ids, for sizing side tables.
    #[inline]
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// The number of block ids, for sizing side tables.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The number of region ids, for sizing side tables.
    #[inline]
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// The number of value ids, for sizing side tables.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Module({:?}, {} ops)", self.source.name(), self.ops.len())
    }
}
