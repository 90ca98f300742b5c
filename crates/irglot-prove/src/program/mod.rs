//! The prover's own form of a rewrite: two functions in SSA, with concrete types and no loops.
//!
//! The readers make it and the semantics runs it. Only a [`Builder`] can add an instruction, and it checks the types.

mod builder;
mod flow;
mod half;
mod names;
mod operation;
mod types;

use std::ops::Index;

/// Alive spells LLVM's types, conditions and integer opcodes, so its words serve every reader.
pub(crate) use irglot_alive::ast::{
    BinaryOp, EdgeOp, FloatCondition, FloatType, FunnelOp, IntCondition, Memory, OverflowOp, POINTER_WIDTH,
    Type, UnaryOp,
};
use irglot_syntax::{Diagnostic, Span};

use crate::term::Bits;
pub(crate) use builder::Builder;
pub(crate) use operation::{
    Callee, Cast, FixedPoint, Flag, Flags, FloatOp, Operation, Restriction, Rounding,
};
pub(crate) use types::{lane_count, lane_width, scalars, shaped_like};

/// What a reader made, or why it could not.
pub(crate) type Read<T> = Result<T, Diagnostic>;

/// A transformation must be right for all of the target's choices, given some choice of the source's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Source,
    Target,
}

/// A source and a target over the same inputs.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub inputs: Vec<Input>,
    pub source: Function,
    pub target: Function,
    /// What must agree besides the results.
    pub compared: Vec<Compared>,
    /// Writes a type as the user's language does.
    pub spell: fn(&Type) -> String,
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// An input without a name is the reader's own, and is not shown.
    pub name: Option<Box<str>>,
    pub ty: Type,
    pub kind: InputKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputKind {
    /// It may be undef or poison.
    Register,
    /// It is one value.
    Defined,
    /// It selects the condition of an [`Operation::AnyICmp`].
    Condition,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Compared {
    pub source: ValueId,
    pub target: ValueId,
    /// An input of one bit that frees the two from comparison.
    pub unless: Option<usize>,
}

/// An index into [`Function::values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ValueId(u32);

/// An index into [`Function::blocks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct BlockId(u32);

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// Its heading.
    pub span: Span,
    values: Vec<Value>,
    blocks: Vec<Block>,
    /// The blocks that can be reached, each after all that lead to it.
    order: Vec<BlockId>,
    /// Something that the semantics knows too little about to trust a counterexample, as a sentence.
    pub doubt: Option<(Span, String)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub name: Option<Box<str>>,
    pub span: Span,
    pub ty: Type,
    pub definition: Definition,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Definition {
    /// An index into [`Program::inputs`].
    Input(usize),
    /// These bits in every lane.
    Constant(Bits),
    Zero,
    Undef,
    Poison,
    /// The lanes of all the parts.
    Aggregate(Vec<ValueId>),
    Instruction(Instruction),
    /// A name that was used ahead of its definition. A finished function uses none.
    Forward(Option<ValueId>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Instruction {
    pub operation: Operation,
    pub flags: Flags,
    pub operands: Vec<ValueId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub body: Vec<ValueId>,
    pub exit: Exit,
    pub exit_span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Exit {
    Return(ValueId),
    Jump(BlockId),
    /// Goes to the first case with the selector's value. A branch is a switch on one bit.
    Switch {
        selector: ValueId,
        cases: Vec<(Bits, BlockId)>,
        default: BlockId,
    },
    Unreachable,
}

impl Exit {
    pub fn branch(condition: ValueId, then: BlockId, otherwise: BlockId) -> Self {
        Exit::Switch { selector: condition, cases: vec![(Bits::from_bool(true), then)], default: otherwise }
    }

    fn successors(&self) -> Vec<BlockId> {
        match self {
            Exit::Return(_) | Exit::Unreachable => Vec::new(),
            Exit::Jump(block) => vec![*block],
            Exit::Switch { cases, default, .. } => {
                cases.iter().map(|&(_, block)| block).chain([*default]).collect()
            }
        }
    }
}

impl Index<ValueId> for Function {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id.0 as usize]
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }
}

impl Function {
    /// The entry block, and then each block after all that lead to it.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// Whether the two differ only in names and places.
    pub fn is_same_as(&self, other: &Function) -> bool {
        let [values, other_values] =
            [self, other].map(|it| it.values.iter().map(|it| (&it.ty, &it.definition)));
        let [blocks, other_blocks] = [self, other].map(|it| it.blocks.iter().map(|it| (&it.body, &it.exit)));
        values.eq(other_values) && blocks.eq(other_blocks)
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.values.iter().map(|value| &value.ty)
    }

    pub fn instructions(&self) -> impl Iterator<Item = (&Value, &Instruction)> {
        self.values.iter().filter_map(|value| match &value.definition {
            Definition::Instruction(instruction) => Some((value, instruction)),
            _ => None,
        })
    }
}

impl Program {
    /// Why a counterexample would not settle the matter, and on which side.
    pub fn doubt(&self) -> Option<(Side, Diagnostic)> {
        [Side::Source, Side::Target].into_iter().find_map(|side| {
            let (span, why) = self.function(side).doubt.clone()?;
            Some((side, crate::codes::unsupported(span, format!("the two sides seem to differ, but {why}"))))
        })
    }

    pub fn function(&self, side: Side) -> &Function {
        if side == Side::Source { &self.source } else { &self.target }
    }
}
