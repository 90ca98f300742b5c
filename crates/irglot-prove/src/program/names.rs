//! Operations and flags by their names in LLVM and in Alive.

use super::{BinaryOp, Cast, EdgeOp, FixedPoint, Flag, Flags, FloatOp, FunnelOp, Operation, OverflowOp};
use super::{Rounding, UnaryOp};

const FLAGS: [(&str, Flag); 13] = [
    ("nsw", Flag::Nsw),
    ("nuw", Flag::Nuw),
    ("exact", Flag::Exact),
    ("disjoint", Flag::Disjoint),
    ("nneg", Flag::NNeg),
    ("samesign", Flag::SameSign),
    ("nnan", Flag::NNan),
    ("ninf", Flag::NInf),
    ("nsz", Flag::Nsz),
    ("reassoc", Flag::Reassoc),
    ("arcp", Flag::Arcp),
    ("contract", Flag::Contract),
    ("afn", Flag::Afn),
];

impl Flags {
    pub fn named(word: &str) -> Option<Self> {
        let single = FLAGS.iter().find(|(name, _)| *name == word).map(|&(_, flag)| Self::of(&[flag]));
        single.or((word == "fast").then_some(Self::FAST))
    }

    pub fn words(self) -> impl Iterator<Item = &'static str> {
        FLAGS.into_iter().filter(move |&(_, flag)| self.has(flag)).map(|(name, _)| name)
    }
}

impl Operation {
    /// An instruction of LLVM that is no more than an opcode, flags, operands and types.
    pub fn of_instruction(opcode: &str) -> Option<Self> {
        Some(match opcode {
            "add" | "sub" | "mul" | "sdiv" | "udiv" | "srem" | "urem" | "shl" | "lshr" | "ashr" | "and"
            | "or" | "xor" => Self::Binary(BinaryOp::from_word(opcode)?),
            "fneg" => Self::Float(FloatOp::Neg),
            "fadd" => Self::Float(FloatOp::Add),
            "fsub" => Self::Float(FloatOp::Sub),
            "fmul" => Self::Float(FloatOp::Mul),
            "fdiv" => Self::Float(FloatOp::Div),
            "frem" => Self::Float(FloatOp::Rem),
            "bitcast" => Self::Cast(Cast::Bitcast),
            "sext" => Self::Cast(Cast::SExt),
            "zext" => Self::Cast(Cast::ZExt),
            "trunc" => Self::Cast(Cast::Trunc),
            "ptrtoint" => Self::Cast(Cast::PtrToInt),
            "sitofp" | "uitofp" => Self::Cast(Cast::FromInteger { signed: opcode == "sitofp" }),
            "fptosi" | "fptoui" => Self::Cast(Cast::ToInteger { signed: opcode == "fptosi" }),
            "fpext" => Self::Cast(Cast::FPExt),
            "fptrunc" => Self::Cast(Cast::FPTrunc),
            "select" => Self::Select,
            "freeze" => Self::Freeze,
            "extractelement" => Self::ExtractElement,
            "insertelement" => Self::InsertElement,
            _ => return None,
        })
    }

    /// An intrinsic whose arguments are the operands, by its name without `llvm.` and without types.
    pub fn of_intrinsic(name: &str) -> Option<Self> {
        if let Some(step) = name.strip_prefix("vector.reduce.") {
            return Self::reduction(step);
        }
        let signed = name.starts_with('s');
        Some(match name {
            "smin" | "smax" | "umin" | "umax" | "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat"
            | "sshl.sat" | "ushl.sat" => Self::Binary(BinaryOp::from_word(&name.replace('.', "_"))?),
            _ if name.ends_with(".with.overflow") => {
                Self::Overflow(OverflowOp::from_word(&name.replace(".with.", "_"))?)
            }
            "abs" | "ctlz" | "cttz" => Self::Edge(EdgeOp::from_word(name)?),
            "bitreverse" | "bswap" | "ctpop" => Self::Unary(UnaryOp::from_word(name)?),
            "fshl" | "fshr" => Self::Funnel(FunnelOp::from_word(name)?),
            "smul.fix" | "umul.fix" | "sdiv.fix" | "udiv.fix" | "smul.fix.sat" | "umul.fix.sat"
            | "sdiv.fix.sat" | "udiv.fix.sat" => Self::FixedPoint(FixedPoint {
                signed,
                saturates: name.ends_with(".sat"),
                divides: name.contains("div"),
            }),
            "scmp" | "ucmp" => Self::ThreeWay { signed },
            "clmul" => Self::CarrylessProduct,
            "fabs" => Self::Float(FloatOp::Abs),
            "copysign" => Self::Float(FloatOp::CopySign),
            "canonicalize" => Self::Float(FloatOp::Canonicalize),
            "sqrt" => Self::Float(FloatOp::Sqrt),
            "trunc" => Self::Float(FloatOp::Round(Rounding::TowardZero)),
            "floor" => Self::Float(FloatOp::Round(Rounding::Down)),
            "ceil" => Self::Float(FloatOp::Round(Rounding::Up)),
            "round" => Self::Float(FloatOp::Round(Rounding::TiesAway)),
            "roundeven" | "rint" | "nearbyint" => Self::Float(FloatOp::Round(Rounding::TiesToEven)),
            "minnum" => Self::Float(FloatOp::MinNum),
            "maxnum" => Self::Float(FloatOp::MaxNum),
            "minimum" => Self::Float(FloatOp::Minimum),
            "maximum" => Self::Float(FloatOp::Maximum),
            "minimumnum" => Self::Float(FloatOp::MinimumNum),
            "maximumnum" => Self::Float(FloatOp::MaximumNum),
            "fma" => Self::Float(FloatOp::Fma),
            "fmuladd" => Self::Float(FloatOp::MulAdd),
            "ldexp" => Self::Ldexp,
            "frexp" => Self::Frexp,
            "is.fpclass" => Self::IsClass,
            "fptosi.sat" | "fptoui.sat" => {
                Self::Cast(Cast::ToIntegerSaturating { signed: name == "fptosi.sat" })
            }
            "lround" | "llround" => Self::Cast(Cast::ToNearestInteger(Rounding::TiesAway)),
            "lrint" | "llrint" => Self::Cast(Cast::ToNearestInteger(Rounding::TiesToEven)),
            "assume" => Self::Assume,
            "ssa.copy" | "arithmetic.fence" => Self::Copy,
            _ => return None,
        })
    }

    fn reduction(step: &str) -> Option<Self> {
        Some(match step {
            "add" | "mul" | "and" | "or" | "xor" | "smin" | "smax" | "umin" | "umax" => {
                Self::Reduce(BinaryOp::from_word(step)?)
            }
            "fadd" => Self::FloatReduce(FloatOp::Add),
            "fmul" => Self::FloatReduce(FloatOp::Mul),
            "fmin" => Self::FloatReduce(FloatOp::MinNum),
            "fmax" => Self::FloatReduce(FloatOp::MaxNum),
            "fminimum" => Self::FloatReduce(FloatOp::Minimum),
            "fmaximum" => Self::FloatReduce(FloatOp::Maximum),
            _ => return None,
        })
    }

    /// An opcode of Alive, which writes intrinsics as instructions.
    pub fn of_alive(opcode: &str) -> Option<Self> {
        let intrinsic = match opcode {
            "ffs" => return Some(Self::Unary(UnaryOp::Ffs)),
            "fmin" | "fmax" => format!("{}num", &opcode[1..]),
            "fminimum" | "fmaximum" | "fminimumnum" | "fmaximumnum" => opcode[1..].to_owned(),
            _ => opcode.replace("_overflow", "_with_overflow").replace("reduce_", "vector_reduce_"),
        };
        Self::of_instruction(opcode).or_else(|| Self::of_intrinsic(&intrinsic.replace('_', ".")))
    }
}
