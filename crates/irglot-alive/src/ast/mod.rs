//! The tree of a transformation, with its names resolved.

mod keywords;
mod operation;

use std::ops::Index;

use irglot_syntax::{Diagnostic, Span};
use num_bigint::BigInt;

pub use keywords::*;
pub use operation::{Comparison, Operation};

/// The width of a pointer's address.
pub const POINTER_WIDTH: u32 = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Int(u32),
    Float(FloatType),
    Pointer,
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    Struct(Vec<Type>),
    /// Any type, the same wherever this name (`Ty`) stands. A typing has none of these.
    Named(Box<str>),
    /// Of a statement without a result. It cannot be written.
    Void,
}

impl Type {
    /// The element of a vector, or else the type itself.
    pub fn element(&self) -> &Type {
        match self {
            Type::Vector(_, element) => element,
            other => other,
        }
    }

    /// The width of a scalar.
    pub fn width(&self) -> Option<u32> {
        match self {
            Type::Int(width) => Some(*width),
            Type::Float(format) => Some(format.width()),
            Type::Pointer => Some(POINTER_WIDTH),
            _ => None,
        }
    }
}

/// An index into [`Tree::values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId(pub u32);

/// An index into [`Tree::expressions`]. The parts of an expression come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprId(pub u32);

/// An input, a symbolic constant or a statement.
#[derive(Clone, Debug)]
pub struct Value {
    /// With its `%`, if it is a register.
    pub name: Option<Box<str>>,
    /// The statement, or the first use of an input or constant.
    pub span: Span,
    pub definition: Definition,
}

#[derive(Clone, Debug)]
pub enum Definition {
    Input,
    Constant,
    Instruction(Instruction),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub flags: Flags,
    pub operands: Vec<Operand>,
    /// The type after `to`, or the first of a call or a three-way comparison.
    pub result_type: Option<Type>,
    /// The source instruction, if the target has this one only because it left that out.
    pub copy_of: Option<ValueId>,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Option<Type>,
    pub expr: ExprId,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A register or a symbolic constant.
    Value(ValueId),
    Integer {
        value: BigInt,
        hexadecimal: bool,
    },
    /// As written: only a typing tells how to round it.
    Decimal(Box<str>),
    Bool(bool),
    Undef,
    Poison,
    Null,
    Vector(Vec<Operand>),
    Array(Vec<Operand>),
    /// In square brackets too, but behind a struct type.
    Struct(Vec<Operand>),
    Prefix(Prefix, ExprId),
    Infix(Infix, ExprId, ExprId),
    Function(Function, Vec<Operand>),
    Predicate(Predicate, Vec<Operand>),
}

/// Everything in one transformation.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub name: Option<Box<str>>,
    pub span: Span,
    /// The first line.
    pub heading: Span,
    pub arrow: Span,
    pub precondition: Option<ExprId>,
    pub source: Vec<ValueId>,
    pub target: Vec<ValueId>,
    pub values: Vec<Value>,
    pub expressions: Vec<Expr>,
    /// The first syntax error. With one, the rest holds only what could be read.
    pub fault: Option<Diagnostic>,
}

impl Index<ValueId> for Tree {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id.0 as usize]
    }
}

impl Index<ExprId> for Tree {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.expressions[id.0 as usize]
    }
}

impl Value {
    pub fn instruction(&self) -> Option<&Instruction> {
        match &self.definition {
            Definition::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }
}

impl Tree {
    /// The inputs and symbolic constants.
    pub fn inputs(&self) -> impl Iterator<Item = ValueId> {
        (0..self.values.len() as u32).map(ValueId).filter(|&id| self[id].instruction().is_none())
    }

    /// The instructions of one side.
    pub fn instructions<'t>(
        &'t self,
        side: &'t [ValueId],
    ) -> impl Iterator<Item = (ValueId, &'t Instruction)> {
        side.iter().filter_map(|&id| Some((id, self[id].instruction()?)))
    }

    /// The statement that gives a side its result: the first `ret`, or else the last one written.
    pub fn root(&self, side: &[ValueId]) -> Option<ValueId> {
        let mut last = None;
        for (id, instruction) in self.instructions(side) {
            match instruction.operation {
                Operation::Return => return Some(id),
                Operation::Label(_) => {}
                _ if instruction.copy_of.is_some() => {}
                _ => last = Some(id),
            }
        }
        last
    }

    /// Each named source value, with the target's value of that name.
    pub fn namesakes(&self) -> Vec<(ValueId, ValueId)> {
        let named = |&id: &ValueId| Some((self[id].name.as_deref()?, id));
        let target: foldhash::HashMap<&str, ValueId> = self.target.iter().filter_map(named).collect();
        self.source.iter().filter_map(named).filter_map(|(name, id)| Some((id, *target.get(name)?))).collect()
    }

    /// The registers and constants in an expression, from left to right.
    pub fn mentions(&self, expr: ExprId) -> impl Iterator<Item = ValueId> {
        self.uses(expr).into_iter().map(|(value, _)| value)
    }

    /// The same, with where each is written.
    pub fn uses(&self, expr: ExprId) -> Vec<(ValueId, Span)> {
        let mut found = Vec::new();
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            match &self[expr].kind {
                ExprKind::Value(value) => found.push((*value, self[expr].span)),
                ExprKind::Prefix(_, operand) => pending.push(*operand),
                ExprKind::Infix(_, left, right) => pending.extend([right, left]),
                ExprKind::Vector(parts)
                | ExprKind::Array(parts)
                | ExprKind::Struct(parts)
                | ExprKind::Function(_, parts)
                | ExprKind::Predicate(_, parts) => pending.extend(parts.iter().rev().map(|part| part.expr)),
                _ => {}
            }
        }
        found
    }
}
