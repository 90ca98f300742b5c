//! What an instruction does, and the syntax that follows from it.

use super::keywords::*;

const FAST_MATH: &[Flag] = &[Flag::NNan, Flag::NInf, Flag::Nsz];

/// An opcode, with whatever the instruction holds besides flags, types and operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    Binary(BinaryOp),
    Overflow(OverflowOp),
    Edge(EdgeOp),
    Unary(UnaryOp),
    Funnel(FunnelOp),
    FixedPoint(FixedPointOp),
    ThreeWay(ThreeWayOp),
    Float(FloatOp),
    Cast(CastOp),
    Reduce(ReduceOp),
    FloatReduce(FloatReduceOp),
    ICmp(Comparison),
    FCmp(FloatCondition),
    Frexp,
    Select,
    Freeze,
    ExtractValue(Vec<u32>),
    InsertValue(Vec<u32>),
    ExtractElement,
    InsertElement,
    /// An index that is negative or past both vectors gives poison.
    ShuffleVector(Vec<i64>),
    Call {
        callee: Box<str>,
        memory: Memory,
    },
    /// An operand alone.
    Copy,
    Assume,
    Unreachable,
    Return,
    Label(Box<str>),
}

/// The condition of an `icmp`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    Known(IntCondition),
    /// Any condition, the same wherever this name (`CC`) stands.
    Named(Box<str>),
    /// Any condition, the same for the source's and the target's instruction of one name.
    Omitted,
}

impl Operation {
    /// Each operation that starts with its opcode, its details left empty.
    pub fn all() -> impl Iterator<Item = Self> {
        fn each<T: Copy>(ops: &'static [T], wrap: fn(T) -> Operation) -> impl Iterator<Item = Operation> {
            ops.iter().copied().map(wrap)
        }
        let singles = [
            Self::ICmp(Comparison::Omitted),
            Self::FCmp(FloatCondition::False),
            Self::Frexp,
            Self::Select,
            Self::Freeze,
            Self::ExtractValue(Vec::new()),
            Self::InsertValue(Vec::new()),
            Self::ExtractElement,
            Self::InsertElement,
            Self::ShuffleVector(Vec::new()),
            Self::Call { callee: Box::default(), memory: Memory::ReadWrite },
            Self::Assume,
            Self::Unreachable,
            Self::Return,
        ];
        each(BinaryOp::ALL, Self::Binary)
            .chain(each(OverflowOp::ALL, Self::Overflow))
            .chain(each(EdgeOp::ALL, Self::Edge))
            .chain(each(UnaryOp::ALL, Self::Unary))
            .chain(each(FunnelOp::ALL, Self::Funnel))
            .chain(each(FixedPointOp::ALL, Self::FixedPoint))
            .chain(each(ThreeWayOp::ALL, Self::ThreeWay))
            .chain(each(FloatOp::ALL, Self::Float))
            .chain(each(CastOp::ALL, Self::Cast))
            .chain(each(ReduceOp::ALL, Self::Reduce))
            .chain(each(FloatReduceOp::ALL, Self::FloatReduce))
            .chain(singles)
    }

    pub fn opcode(&self) -> &'static str {
        match self {
            Self::Binary(op) => op.word(),
            Self::Overflow(op) => op.word(),
            Self::Edge(op) => op.word(),
            Self::Unary(op) => op.word(),
            Self::Funnel(op) => op.word(),
            Self::FixedPoint(op) => op.word(),
            Self::ThreeWay(op) => op.word(),
            Self::Float(op) => op.word(),
            Self::Cast(op) => op.word(),
            Self::Reduce(op) => op.word(),
            Self::FloatReduce(op) => op.word(),
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Frexp => "frexp",
            Self::Select => "select",
            Self::Freeze => "freeze",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector(_) => "shufflevector",
            Self::Call { .. } => "call",
            Self::Copy => "copy",
            Self::Assume => "assume",
            Self::Unreachable => "unreachable",
            Self::Return => "ret",
            Self::Label(_) => "label",
        }
    }

    /// The number of operands. A call has any number.
    pub fn arity(&self) -> usize {
        match self {
            Self::Unreachable | Self::Label(_) | Self::Call { .. } => 0,
            Self::Unary(_) | Self::Cast(_) | Self::Reduce(_) | Self::FloatReduce(_) => 1,
            Self::Float(FloatOp::Neg | FloatOp::Abs) | Self::Frexp | Self::Freeze | Self::ExtractValue(_) => {
                1
            }
            Self::Copy | Self::Assume | Self::Return => 1,
            Self::Funnel(_) | Self::FixedPoint(_) | Self::Float(FloatOp::MulAdd) => 3,
            Self::Select | Self::InsertElement => 3,
            _ => 2,
        }
    }

    pub fn allowed_flags(&self) -> &'static [Flag] {
        use {BinaryOp as B, CastOp as C};
        match self {
            Self::Binary(B::Add | B::Sub | B::Mul | B::Shl) | Self::Cast(C::Trunc) => &[Flag::Nsw, Flag::Nuw],
            Self::Binary(B::SDiv | B::UDiv | B::LShr | B::AShr) => &[Flag::Exact],
            Self::Binary(B::Or) => &[Flag::Disjoint],
            Self::Cast(C::ZExt) => &[Flag::NNeg],
            Self::Cast(C::UIToFP) => &[Flag::NNeg, Flag::NNan, Flag::NInf, Flag::Nsz],
            Self::Cast(C::SIToFP | C::FPToSI | C::FPToUI) => FAST_MATH,
            Self::ICmp(_) => &[Flag::SameSign],
            Self::Float(_) | Self::FloatReduce(_) | Self::FCmp(_) | Self::Cast(C::FPExt | C::FPTrunc) => {
                FAST_MATH
            }
            Self::Call { .. } => &[Flag::NoReturn, Flag::WillReturn],
            _ => &[],
        }
    }

    /// Whether flags end the instruction, instead of following the opcode.
    pub fn has_trailing_flags(&self) -> bool {
        use CastOp::*;
        matches!(
            self,
            Self::FCmp(_)
                | Self::Call { .. }
                | Self::Cast(FPExt | FPTrunc | SIToFP | UIToFP | FPToSI | FPToUI)
        )
    }

    pub fn has_result(&self) -> bool {
        !matches!(self, Self::Assume | Self::Unreachable | Self::Return | Self::Label(_))
    }
}
