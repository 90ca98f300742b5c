//! The typed view of an instruction.

use std::fmt;
use std::ops::Range;

use irglot_ir::{Op, ValueId};
use irglot_syntax::Span;

use crate::module::InstructionData;
use crate::{
    Attribute, Attributes, Computation, Literal, Metadata, Module, Opcode, ReplicaGroups, Shape, Sharding,
};

/// The names under which the parentheses of `parameter(0)` and `constant(1)` count as attributes.
pub(crate) const PARAMETER_NUMBER: &str = "parameter_number";
pub(crate) const VALUE: &str = "value";

/// An instruction in a module.
#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub(crate) module: &'m Module,
    pub(crate) id: ValueId,
}

impl<'m> Instruction<'m> {
    #[inline]
    pub(crate) fn data(self) -> &'m InstructionData {
        &self.module.instructions[self.id.index()]
    }

    /// The id of its result in the shared IR.
    pub fn id(self) -> ValueId {
        self.id
    }

    /// Its op in the shared IR.
    pub fn op(self) -> Op<'m> {
        self.module.ir().value(self.id).defining_op().expect("every value is an instruction's result")
    }

    /// Its name as written, without `%`. One that is written as an operand has the empty name.
    #[inline]
    pub fn name(self) -> &'m str {
        self.module.name_at(self.data().name)
    }

    /// What it does. That of `dot-start` is [`Opcode::AsyncStart`].
    #[inline]
    pub fn opcode(self) -> Opcode {
        self.data().operation.opcode
    }

    /// What an asynchronous instruction runs, if that is one instruction: the `dot` of `dot-start`.
    pub fn wrapped_opcode(self) -> Option<Opcode> {
        self.data().operation.wrapped
    }

    /// The computation of an `async-start` that is written as such.
    pub(crate) fn wrapper(self) -> Option<Computation<'m>> {
        let callee = self.data().calls_wrapper.then(|| self.attributes().computation("calls"))??;
        Some(self.module.computation(callee))
    }

    /// The shape of its result.
    #[inline]
    pub fn shape(self) -> &'m Shape {
        self.module.shape(self.data().shape)
    }

    /// Where its operands are among those of the module.
    #[inline]
    pub(crate) fn operand_range(self) -> Range<usize> {
        let previous = self.id.index().checked_sub(1).map(|index| &self.module.instructions[index]);
        previous.map_or(0, |previous| previous.operands_end as usize)..self.data().operands_end as usize
    }

    #[inline]
    pub(crate) fn operand_ids(self) -> &'m [ValueId] {
        &self.module.operands[self.operand_range()]
    }

    /// Its operands.
    #[inline]
    pub fn operands(self) -> impl ExactSizeIterator<Item = Instruction<'m>> + DoubleEndedIterator + Clone {
        self.operand_ids().iter().map(move |&id| self.module.instruction(id))
    }

    /// The operand at `index`.
    pub fn operand(self, index: usize) -> Option<Instruction<'m>> {
        self.operand_ids().get(index).map(|&id| self.module.instruction(id))
    }

    /// The instructions that have it as an operand, once for each time they do.
    pub fn users(self) -> impl ExactSizeIterator<Item = Instruction<'m>> + Clone {
        self.module.users().get(self.id).iter().map(move |&id| self.module.instruction(id))
    }

    /// Its attributes but `metadata`. A parameter's number is `parameter_number`, and a constant's
    /// literal is `value`.
    #[inline]
    pub fn attributes(self) -> &'m Attributes {
        &self.module.list(self.data().list).attributes
    }

    /// The computations that its attributes name.
    pub fn called_computations(self) -> impl Iterator<Item = Computation<'m>> {
        self.attributes().computations().map(move |id| self.module.computation(id))
    }

    /// The instructions that must run before it, though it does not use them.
    pub fn control_predecessors(self) -> impl DoubleEndedIterator<Item = Instruction<'m>> {
        let ids = match self.attributes().get("control-predecessors") {
            Some(Attribute::Instructions(ids)) => ids.as_slice(),
            _ => &[],
        };
        ids.iter().map(move |&id| self.module.instruction(id))
    }

    /// A parameter's number.
    pub fn parameter_number(self) -> Option<i64> {
        self.attributes().integer(PARAMETER_NUMBER)
    }

    /// A constant's value.
    pub fn literal(self) -> Option<&'m Literal> {
        match self.attributes().get(VALUE)? {
            Attribute::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// How its result is spread over devices.
    pub fn sharding(self) -> Option<&'m Sharding> {
        self.attributes().sharding("sharding")
    }

    /// A collective's groups of devices.
    pub fn replica_groups(self) -> Option<&'m ReplicaGroups> {
        self.attributes().replica_groups("replica_groups")
    }

    /// Its `backend_config`, which is usually JSON.
    pub fn backend_config(self) -> Option<&'m [u8]> {
        match self.attributes().get("backend_config")? {
            Attribute::Json(json) => Some(json.text().as_bytes()),
            Attribute::Config(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The value of one of its `frontend_attributes`.
    pub fn frontend_attribute(self, key: &str) -> Option<&'m [u8]> {
        let entries = self.attributes().strings("frontend_attributes")?;
        entries.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_slice())
    }

    /// Its `metadata`, decoded from the text.
    pub fn metadata(self) -> Option<Metadata<'m>> {
        let span = Some(self.data().metadata).filter(|span| !span.is_empty())?;
        crate::parse::metadata(self.module.source().slice(span))
    }

    /// Where an error about it points: from its name to its opcode.
    pub(crate) fn head_span(self) -> Span {
        let (op, opcode) = (self.data().span, self.data().opcode_span);
        if opcode.is_empty() { op } else { Span::new(op.start(), opcode.end()) }
    }
}

impl PartialEq for Instruction<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.module, other.module)
    }
}

impl Eq for Instruction<'_> {}

impl fmt::Debug for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{} = {} {}", self.name(), self.shape(), self.data().operation)
    }
}
