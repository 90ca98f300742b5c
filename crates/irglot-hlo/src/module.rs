//! A module, as flat arrays of instructions and operands.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use irglot_ir::{Op, ValueId};
use irglot_syntax::{Source, Span};
use smallvec::SmallVec;

use crate::lower::Lowered;
use crate::opcode::Operation;
use crate::users::Users;
use crate::{Attribute, Attributes, BufferAssignment, Instruction, Opcode, Shape, Snapshot};

/// A parsed HLO module.
pub struct Module {
    source: Arc<Source>,
    /// Checking and printing never ask for the shared IR, so it is built on demand.
    lowered: OnceLock<Lowered>,
    users: OnceLock<Users>,
    pub(crate) assignment: OnceLock<BufferAssignment>,
    pub(crate) name: String,
    pub(crate) header: Attributes,
    pub(crate) header_span: Span,
    /// Where the attributes after `header_span` end.
    pub(crate) header_end: usize,
    pub(crate) frames: FrameTables,
    pub(crate) computations: Vec<ComputationData>,
    pub(crate) entry: Option<ComputationId>,
    /// Indexed by [`ValueId`]: every value in the IR is the result of an instruction.
    pub(crate) instructions: Vec<InstructionData>,
    /// The operands of all instructions, and where each is written.
    pub(crate) operands: Vec<ValueId>,
    pub(crate) operand_spans: Vec<Span>,
    /// Each shape once.
    pub(crate) shapes: Vec<Shape>,
    /// Instructions that spell their attributes alike share a list. The first is empty.
    pub(crate) lists: Vec<AttributeList>,
    /// What to print for instructions that have no name, or one that today's XLA refuses.
    pub(crate) made_up_names: HashMap<ValueId, String>,
    /// The start of each asynchronous update and end that has one.
    pub(crate) async_starts: HashMap<ValueId, ValueId>,
    pub(crate) uses_2018_syntax: bool,
    /// Whether a syntax error left holes, so that rules about the whole module would misfire.
    pub(crate) is_damaged: bool,
    pub(crate) takes_shortcuts: bool,
    /// Whether its text was made from a protobuf. Then its names print as they are, and `-0` is not 0.
    pub(crate) is_of_protobuf: bool,
    pub(crate) has_attached_constants: bool,
    pub(crate) snapshot: Option<Snapshot>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ShapeId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ListId(pub u32);

impl ListId {
    pub const EMPTY: Self = Self(0);
}

#[derive(Default)]
pub(crate) struct AttributeList {
    pub attributes: Attributes,
    pub has_calls: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct InstructionData {
    pub span: Span,
    /// With its `%`. It is empty for an instruction that is written as an operand.
    pub name: Span,
    pub opcode_span: Span,
    pub operation: Operation,
    /// Where its operands end in [`Module::operands`]. They start where the previous instruction's end.
    pub operands_end: u32,
    pub shape: ShapeId,
    pub list: ListId,
    /// The braces after `metadata=`, or empty.
    pub metadata: Span,
    /// Whether `calls` is what an `async-start` wraps, rather than the attribute of a `fusion-start`.
    pub calls_wrapper: bool,
}

/// The position of a computation in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComputationId(pub(crate) u32);

impl ComputationId {
    /// A dense index from 0, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct ComputationData {
    pub span: Span,
    pub body_span: Span,
    pub name_span: Span,
    /// Its name, if that is not the written one.
    pub made_up_name: Option<Box<str>>,
    /// The indices of its instructions, which a computation that is written inline interrupts.
    pub runs: SmallVec<[Range<u32>; 1]>,
    pub root: Option<ValueId>,
    pub parameters: SmallVec<[ValueId; 4]>,
    /// `None` is the main thread.
    pub thread: Option<Arc<[u8]>>,
    /// Whether it has nothing but parameters and the root, so that it can be printed as `dot-start`.
    pub is_one_instruction: bool,
    pub is_damaged: bool,
}

/// The tables that `stack_frame_id` leads into, each entry with its written number.
#[derive(Default)]
pub(crate) struct FrameTables {
    pub span: Span,
    pub file_names: Vec<(i64, Vec<u8>)>,
    pub function_names: Vec<(i64, Vec<u8>)>,
    pub locations: Vec<(i64, Attributes)>,
    pub frames: Vec<(i64, Attributes)>,
}

/// One call in the stack that made an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackFrame {
    /// The source file.
    pub file: String,
    /// The function in it.
    pub function: String,
    /// The line, from 1.
    pub line: i64,
    /// The column, as the front end counts them.
    pub column: i64,
    /// The caller's frame.
    pub parent: Option<i64>,
}

impl Module {
    pub(crate) fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            lowered: OnceLock::new(),
            users: OnceLock::new(),
            assignment: OnceLock::new(),
            name: String::new(),
            header: Attributes::default(),
            header_span: Span::default(),
            header_end: 0,
            frames: FrameTables::default(),
            computations: Vec::new(),
            entry: None,
            instructions: Vec::new(),
            operands: Vec::new(),
            operand_spans: Vec::new(),
            shapes: Vec::new(),
            lists: vec![AttributeList::default()],
            made_up_names: HashMap::default(),
            async_starts: HashMap::default(),
            uses_2018_syntax: false,
            is_damaged: false,
            takes_shortcuts: true,
            is_of_protobuf: false,
            has_attached_constants: false,
            snapshot: None,
        }
    }

    /// Makes room for what a dump of this size holds, so that the arrays need not move as they grow. Room
    /// that is not used is never touched.
    pub(crate) fn reserve_for_source(&mut self) {
        const BYTES_FOR_AN_INSTRUCTION: usize = 40;
        const MOST: usize = 1 << 19;
        let count = (self.source.text().len() / BYTES_FOR_AN_INSTRUCTION).min(MOST);
        self.instructions.reserve(count);
        self.operands.reserve(2 * count);
        self.operand_spans.reserve(2 * count);
    }

    /// The module in the shared IR. Its body has a `computation` op for each computation.
    pub fn ir(&self) -> &irglot_ir::Module {
        &self.lowered().ir
    }

    pub(crate) fn lowered(&self) -> &Lowered {
        self.lowered.get_or_init(|| Lowered::of(self))
    }

    pub(crate) fn users(&self) -> &Users {
        self.users.get_or_init(|| Users::of(self))
    }

    /// The text that it was read from.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The name after `HloModule`, or the one that XLA makes up.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The attributes after the name.
    pub fn header(&self) -> &Attributes {
        &self.header
    }

    /// Whether the instructions run in the order of the text.
    pub fn is_scheduled(&self) -> bool {
        self.header.flag("is_scheduled")
    }

    /// By computation: whether its instructions do. A fusion has no schedule, even in a scheduled module.
    /// `callers` has at least the instructions that name a computation.
    pub(crate) fn scheduled_computations<'m>(
        &'m self,
        callers: impl Iterator<Item = Instruction<'m>>,
    ) -> Vec<bool> {
        let mut has_schedule = vec![self.is_scheduled(); self.computations.len()];
        let is_fusion = |caller: &Instruction<'_>| {
            caller.opcode() == Opcode::Fusion
                || (caller.wrapped_opcode() == Some(Opcode::Fusion) && caller.wrapper().is_none())
        };
        for fused in callers.filter(is_fusion).flat_map(Instruction::called_computations) {
            has_schedule[fused.id().index()] = false;
        }
        has_schedule
    }

    /// The `entry_computation_layout` of a header without one.
    pub(crate) fn implied_layout(&self) -> Option<Attribute> {
        let entry = self.entry()?;
        let parameters = Shape::tuple(entry.parameters().map(|parameter| parameter.shape().clone()));
        Some(Attribute::Signature(parameters, entry.root()?.shape().clone()))
    }

    /// Whether the text has something that only the syntax of 2018 allows.
    pub fn uses_2018_syntax(&self) -> bool {
        self.uses_2018_syntax
    }

    /// The computations, each after those that it calls.
    pub fn computations(&self) -> impl ExactSizeIterator<Item = Computation<'_>> + DoubleEndedIterator {
        (0..self.computations.len() as u32).map(|index| self.computation(ComputationId(index)))
    }

    /// The computation with an id from this module.
    pub fn computation(&self, id: ComputationId) -> Computation<'_> {
        Computation { module: self, id }
    }

    /// The computation marked `ENTRY`, or else the last.
    pub fn entry(&self) -> Option<Computation<'_>> {
        self.entry.map(|id| self.computation(id))
    }

    /// The instructions of all computations, in the order of the text.
    pub fn instructions(&self) -> impl ExactSizeIterator<Item = Instruction<'_>> + Clone {
        (0..self.instructions.len()).map(|index| self.instruction(ValueId::from_index(index)))
    }

    /// The instruction whose result in [`ir`](Self::ir) has this id.
    #[inline]
    pub fn instruction(&self, id: ValueId) -> Instruction<'_> {
        Instruction { module: self, id }
    }

    /// The frame that a `stack_frame_id` or another frame's `parent` names.
    pub fn stack_frame(&self, id: i64) -> Option<StackFrame> {
        fn row<T>(table: &[(i64, T)], id: i64) -> Option<&T> {
            table.get(usize::try_from(id).ok()?.checked_sub(1)?).map(|(_, row)| row)
        }
        let frame = row(&self.frames.frames, id)?;
        let location = row(&self.frames.locations, frame.integer("file_location_id")?)?;
        let name =
            |table, field| Some(String::from_utf8_lossy(row::<Vec<u8>>(table, location.integer(field)?)?));
        Some(StackFrame {
            file: name(&self.frames.file_names, "file_name_id")?.into_owned(),
            function: name(&self.frames.function_names, "function_name_id")?.into_owned(),
            line: location.integer("line")?,
            column: location.integer("column")?,
            // XLA prints a parent's number one too high, so that 1 stands for no parent.
            parent: frame
                .integer("parent_frame_id")?
                .checked_sub(1)
                .filter(|&parent| 0 < parent && parent < id),
        })
    }

    #[inline]
    pub(crate) fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.0 as usize]
    }

    /// The name that is written at `span`, without its `%`.
    #[inline]
    pub(crate) fn name_at(&self, span: Span) -> &str {
        let written = self.source.slice(span);
        written.strip_prefix('%').unwrap_or(written)
    }

    #[inline]
    pub(crate) fn list(&self, id: ListId) -> &AttributeList {
        &self.lists[id.0 as usize]
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A function from parameters to the value of its root.
#[derive(Clone, Copy)]
pub struct Computation<'m> {
    module: &'m Module,
    id: ComputationId,
}

impl<'m> Computation<'m> {
    pub(crate) fn data(self) -> &'m ComputationData {
        &self.module.computations[self.id.index()]
    }

    /// Its id.
    pub fn id(self) -> ComputationId {
        self.id
    }

    /// Its op in the shared IR.
    pub fn op(self) -> Op<'m> {
        self.module.ir().op(self.module.lowered().computations[self.id.index()])
    }

    /// Its name, which is unique in the module. One that is written inline is called `_`, `_.1`, ….
    pub fn name(self) -> &'m str {
        self.data().made_up_name.as_deref().unwrap_or_else(|| self.module.name_at(self.data().name_span))
    }

    /// Whether it is the module's entry.
    pub fn is_entry(self) -> bool {
        self.module.entry == Some(self.id)
    }

    /// Its instructions in the order of the text.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> + Clone {
        let indices = self.data().runs.iter().cloned().flatten();
        indices.map(move |index| self.module.instruction(ValueId::from_index(index as usize)))
    }

    /// Its parameters by number.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = Instruction<'m>> + Clone {
        self.data().parameters.iter().map(move |&id| self.module.instruction(id))
    }

    /// The instruction marked `ROOT`, or else the last. Only a computation with errors has none.
    pub fn root(self) -> Option<Instruction<'m>> {
        self.data().root.map(|id| self.module.instruction(id))
    }

    /// The thread that it runs on, unless that is `main`.
    pub fn execution_thread(self) -> Option<&'m [u8]> {
        self.data().thread.as_deref()
    }
}

impl fmt::Debug for Computation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.name())
    }
}
