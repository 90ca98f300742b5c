//! What an instruction does, which flags it takes, and which types.

use super::{BinaryOp, BlockId, EdgeOp, FloatCondition, FunnelOp, IntCondition, Memory, OverflowOp, Type};
use super::{UnaryOp, lane_count, scalars, shaped_like};
use crate::term::Bits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Binary(BinaryOp),
    Overflow(OverflowOp),
    Edge(EdgeOp),
    Unary(UnaryOp),
    Funnel(FunnelOp),
    FixedPoint(FixedPoint),
    ThreeWay {
        signed: bool,
    },
    /// A division that rounds toward an infinity.
    RoundedDiv {
        signed: bool,
        upward: bool,
    },
    /// The upper half of a full product.
    HighProduct {
        signed: bool,
    },
    CarrylessProduct,
    Float(FloatOp),
    Ldexp,
    Frexp,
    IsClass,
    Cast(Cast),
    Reduce(BinaryOp),
    /// Folds the lanes of all its operands, in order.
    FloatReduce(FloatOp),
    ICmp(IntCondition),
    /// Its third operand is an index into [`IntCondition::ALL`].
    AnyICmp,
    FCmp(FloatCondition),
    Select,
    /// Each operand comes from the block at its place in the list.
    Phi(Vec<BlockId>),
    Freeze,
    Copy,
    /// Picks among the lanes of all its operands. `None` is poison.
    Gather(Vec<Option<usize>>),
    ExtractElement,
    InsertElement,
    Call(Box<Callee>),
    /// Its operand, or poison where that is not allowed.
    Restrict(Restriction),
    /// Its operand, which must be neither undef nor poison.
    WellDefined,
    /// It is undefined behaviour unless the operand is true.
    Assume,
    /// Only inputs that make the operand true, whatever the source chooses, are proved for.
    Suppose,
    /// One of the values that an undef operand can have, for all uses. Poison stays poison.
    Sample,
    /// True where the operand is true or poison.
    TrueIfPoison,
}

/// Two integers and a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FixedPoint {
    pub signed: bool,
    pub saturates: bool,
    pub divides: bool,
}

/// Floats to a float, all of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatOp {
    Neg,
    Abs,
    CopySign,
    Canonicalize,
    Sqrt,
    Round(Rounding),
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    MinimumNum,
    MaximumNum,
    Fma,
    /// Fused or not.
    MulAdd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    TowardZero,
    Down,
    Up,
    TiesToEven,
    TiesAway,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cast {
    Bitcast,
    SExt,
    ZExt,
    Trunc,
    PtrToInt,
    FromInteger {
        signed: bool,
    },
    ToInteger {
        signed: bool,
    },
    ToIntegerSaturating {
        signed: bool,
    },
    /// What does not fit gives any value.
    ToNearestInteger(Rounding),
    FPExt,
    FPTrunc,
}

/// A function of which only its attributes are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Callee {
    pub name: Box<str>,
    pub memory: Memory,
    /// Whether it returns, if that is promised.
    pub returns: Option<bool>,
    /// Whether it may be called anywhere, with any arguments.
    pub is_speculatable: bool,
    /// Its other attributes, which a call in the target may only repeat.
    pub promises: Vec<Box<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Restriction {
    /// Each from its first bound up to its second, perhaps wrapping.
    Ranges(Vec<(Bits, Bits)>),
    /// The classes that a float must not have, as in `llvm.is.fpclass`.
    NoClasses(u16),
    NonNull,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    Nsw,
    Nuw,
    Exact,
    Disjoint,
    NNeg,
    SameSign,
    NNan,
    NInf,
    Nsz,
    Reassoc,
    Arcp,
    Contract,
    Afn,
    /// A shift or a division that is defined for all operands, as in a constant expression.
    Total,
    /// A minimum or maximum for which the zeros are equal.
    EitherZero,
    /// A bitcast in which lane 0 is the most significant.
    BigEndian,
}

/// A set of [`Flag`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    /// The flags that allow another result than IEEE's, without saying which.
    pub const INEXACT: Self = Self::of(&[Flag::Reassoc, Flag::Arcp, Flag::Contract, Flag::Afn]);
    pub const FAST: Self = Self::of(&[Flag::NNan, Flag::NInf, Flag::Nsz]).union(Self::INEXACT);

    pub const fn of(mut flags: &[Flag]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = flags {
            (bits, flags) = (bits | 1 << *first as u16, rest);
        }
        Self(bits)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn with(self, flag: Flag) -> Self {
        self.union(Self::of(&[flag]))
    }

    pub fn has(self, flag: Flag) -> bool {
        self.includes(Self::of(&[flag]))
    }

    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl FloatOp {
    fn arity(self) -> usize {
        match self {
            Self::Neg | Self::Abs | Self::Canonicalize | Self::Sqrt | Self::Round(_) => 1,
            Self::Fma | Self::MulAdd => 3,
            _ => 2,
        }
    }
}

fn is_integer(ty: &Type) -> bool {
    matches!(ty.element(), Type::Int(_))
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.element(), Type::Float(_))
}

fn is_pointer(ty: &Type) -> bool {
    *ty.element() == Type::Pointer
}

fn is_vector(ty: &Type) -> bool {
    matches!(ty, Type::Vector(..))
}

fn have_one_shape(a: &Type, b: &Type) -> bool {
    is_vector(a) == is_vector(b) && lane_count(a) == lane_count(b)
}

impl Cast {
    fn converts(self, from: &Type, to: &Type) -> bool {
        let Some((from_width, to_width)) = from.element().width().zip(to.element().width()) else {
            return false;
        };
        let fits = match self {
            Cast::Bitcast => {
                let same_size = from_width as usize * lane_count(from) == to_width as usize * lane_count(to);
                return same_size && is_pointer(from) == is_pointer(to);
            }
            Cast::SExt | Cast::ZExt => is_integer(from) && is_integer(to) && from_width < to_width,
            Cast::Trunc => is_integer(from) && is_integer(to) && from_width > to_width,
            Cast::PtrToInt => is_pointer(from) && is_integer(to),
            Cast::FromInteger { .. } => is_integer(from) && is_float(to),
            Cast::ToInteger { .. } | Cast::ToIntegerSaturating { .. } | Cast::ToNearestInteger(_) => {
                is_float(from) && is_integer(to)
            }
            Cast::FPExt => is_float(from) && is_float(to) && from_width < to_width,
            Cast::FPTrunc => is_float(from) && is_float(to) && from_width > to_width,
        };
        fits && have_one_shape(from, to)
    }
}

impl Restriction {
    fn applies_to(&self, scalar: &Type) -> bool {
        match self {
            Restriction::Ranges(ranges) => ranges
                .iter()
                .all(|(low, high)| *scalar == Type::Int(low.width()) && low.width() == high.width()),
            Restriction::NoClasses(_) => is_float(scalar),
            Restriction::NonNull => is_pointer(scalar),
        }
    }
}

impl Operation {
    /// The type of the result, if the operands fit. Casts, calls and the like need a `declared` one.
    pub(super) fn result_type(&self, operands: &[&Type], declared: Option<&Type>) -> Option<Type> {
        let boolean = Type::Int(1);
        let booleans = |shape: &Type| shaped_like(shape, Type::Int(1));
        let alike = operands.windows(2).all(|pair| pair[0] == pair[1]);
        let integers = alike && operands.iter().all(|ty| is_integer(ty));
        let floats = alike && operands.iter().all(|ty| is_float(ty));
        let comparable = |a: &Type, b: &Type| a == b && (is_integer(a) || is_pointer(a));
        let result = match (self, operands) {
            (Self::Call(_), _) => declared?.clone(),
            (Self::Gather(picks), _) => {
                let offered: Vec<&Type> = operands.iter().flat_map(|ty| scalars(ty)).collect();
                let wanted = scalars(declared?);
                let fits =
                    |(pick, ty): (&Option<usize>, &&Type)| pick.is_none_or(|at| offered.get(at) == Some(ty));
                (picks.len() == wanted.len() && picks.iter().zip(&wanted).all(fits))
                    .then_some(declared?)?
                    .clone()
            }
            (Self::Binary(_) | Self::RoundedDiv { .. }, &[a, _]) if integers => a.clone(),
            (Self::HighProduct { .. } | Self::CarrylessProduct, &[a, _]) if integers => a.clone(),
            (Self::Overflow(_), &[a, _]) if integers => Type::Struct(vec![a.clone(), booleans(a)]),
            (Self::Edge(_), &[a, flag]) if is_integer(a) && *flag == boolean => a.clone(),
            (Self::Unary(op), &[a]) if integers => {
                (*op != UnaryOp::BSwap || a.element().width()? % 16 == 0).then_some(a)?.clone()
            }
            (Self::Funnel(_), &[a, _, _]) if integers => a.clone(),
            (Self::FixedPoint(_), &[a, b, Type::Int(_)]) if is_integer(a) && a == b => a.clone(),
            (Self::ThreeWay { .. }, &[a, _]) if integers => declared
                .filter(|ty| is_integer(ty) && *ty.element() != boolean && have_one_shape(a, ty))?
                .clone(),
            (Self::Float(op), &[a, ..]) if floats && operands.len() == op.arity() => a.clone(),
            (Self::Ldexp, &[a, power]) if is_float(a) && is_integer(power) && have_one_shape(a, power) => {
                a.clone()
            }
            (Self::Frexp, &[a]) if floats => Type::Struct(vec![a.clone(), shaped_like(a, Type::Int(32))]),
            (Self::IsClass, &[a, Type::Int(32)]) if is_float(a) => booleans(a),
            (Self::Cast(cast), &[a]) => declared.filter(|ty| cast.converts(a, ty))?.clone(),
            (Self::Reduce(_), &[a]) if integers && is_vector(a) => a.element().clone(),
            (Self::FloatReduce(_), &[a]) if floats && is_vector(a) => a.element().clone(),
            (Self::FloatReduce(_), &[start, a]) if is_float(a) && is_vector(a) && start == a.element() => {
                start.clone()
            }
            (Self::ICmp(_), &[a, b]) | (Self::AnyICmp, &[a, b, _]) if comparable(a, b) => booleans(a),
            (Self::FCmp(_), &[a, _]) if floats => booleans(a),
            (Self::Select, &[condition, a, b])
                if a == b && (*condition == boolean || *condition == booleans(a)) =>
            {
                a.clone()
            }
            (Self::Phi(blocks), &[a, ..]) if alike && blocks.len() == operands.len() => a.clone(),
            (Self::Freeze | Self::Copy | Self::WellDefined | Self::Sample, &[a]) => a.clone(),
            (Self::ExtractElement, &[a, Type::Int(_)]) if is_vector(a) => a.element().clone(),
            (Self::InsertElement, &[a, element, Type::Int(_)]) if is_vector(a) && element == a.element() => {
                a.clone()
            }
            (Self::Restrict(restriction), &[a]) if scalars(a).iter().all(|it| restriction.applies_to(it)) => {
                a.clone()
            }
            (Self::Assume | Self::Suppose, &[a]) if *a.element() == boolean => Type::Void,
            (Self::TrueIfPoison, &[a]) if *a.element() == boolean => a.clone(),
            _ => return None,
        };
        declared.is_none_or(|declared| *declared == result).then_some(result)
    }

    /// Those of the flags that have names which this operation takes.
    pub(super) fn allowed_flags(&self, result: &Type) -> Flags {
        use {BinaryOp as B, Flag as F};
        match self {
            Self::Binary(B::Add | B::Sub | B::Mul | B::Shl) | Self::Cast(Cast::Trunc) => {
                Flags::of(&[F::Nsw, F::Nuw])
            }
            Self::Binary(B::SDiv | B::UDiv | B::LShr | B::AShr) => Flags::of(&[F::Exact]),
            Self::Binary(B::Or) => Flags::of(&[F::Disjoint]),
            Self::Cast(Cast::ZExt) => Flags::of(&[F::NNeg]),
            Self::Cast(Cast::FromInteger { signed: false }) => Flags::FAST.with(F::NNeg),
            Self::Cast(Cast::FromInteger { .. } | Cast::ToInteger { .. } | Cast::FPExt | Cast::FPTrunc) => {
                Flags::FAST
            }
            Self::ICmp(_) | Self::AnyICmp => Flags::of(&[F::SameSign]),
            Self::Float(_) | Self::FloatReduce(_) | Self::FCmp(_) | Self::Ldexp => Flags::FAST,
            Self::Select | Self::Phi(_) | Self::Call(_) if scalars(result).into_iter().all(is_float) => {
                Flags::FAST
            }
            _ => Flags::NONE,
        }
    }

    /// Whether it rounds, and so can give another result under [`Flags::INEXACT`].
    pub fn rounds(&self) -> bool {
        use FloatOp::*;
        match self {
            Self::Float(op) | Self::FloatReduce(op) => {
                matches!(op, Sqrt | Add | Sub | Mul | Div | Rem | Fma | MulAdd)
            }
            Self::Ldexp | Self::Cast(Cast::FPTrunc | Cast::FromInteger { .. }) => true,
            _ => false,
        }
    }
}
