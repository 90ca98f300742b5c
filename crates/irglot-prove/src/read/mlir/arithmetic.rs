//! The ops of `arith`, `math`, `ub` and `llvm` that compute values.

use irglot_ir::{Attr, Op};

use super::Reader;
use super::attributes::{enum_value, flags};
use crate::program::{
    BinaryOp, Cast, Flag, Flags, FloatCondition, IntCondition, Operation, OverflowOp, Read,
};
use crate::program::{Type, ValueId};
use crate::read::intrinsics;

/// In the order of the predicates of `arith.cmpf` and `llvm.fcmp`.
const FLOAT_CONDITIONS: &str = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";

/// What LLVM calls an op of `arith` or `math`. An intrinsic has `intr.` in front, as in the `llvm` dialect.
fn lowered(name: &str) -> Option<&str> {
    Some(match name {
        "addi" => "add",
        "subi" => "sub",
        "muli" => "mul",
        "divsi" => "sdiv",
        "divui" => "udiv",
        "remsi" => "srem",
        "remui" => "urem",
        "andi" => "and",
        "ori" => "or",
        "xori" => "xor",
        "shli" => "shl",
        "shrsi" => "ashr",
        "shrui" => "lshr",
        "negf" => "fneg",
        "addf" => "fadd",
        "subf" => "fsub",
        "mulf" => "fmul",
        "divf" => "fdiv",
        "remf" => "frem",
        "extsi" => "sext",
        "extui" => "zext",
        "trunci" => "trunc",
        "extf" => "fpext",
        "truncf" => "fptrunc",
        "cmpi" => "icmp",
        "cmpf" => "fcmp",
        "constant" => "mlir.constant",
        "sitofp" | "uitofp" | "fptosi" | "fptoui" | "bitcast" | "select" => name,
        "minsi" => "intr.smin",
        "maxsi" => "intr.smax",
        "minui" => "intr.umin",
        "maxui" => "intr.umax",
        "minimumf" => "intr.minimum",
        "maximumf" => "intr.maximum",
        "minnumf" => "intr.minnum",
        "maxnumf" => "intr.maxnum",
        "absi" => "intr.abs",
        "absf" => "intr.fabs",
        "powf" => "intr.pow",
        _ => return None,
    })
}

/// The ops of `math` that have the name of their intrinsic.
const MATH: &str = "copysign sqrt fma ceil floor round roundeven trunc ctlz cttz ctpop sin cos tan asin acos atan \
    atan2 sinh cosh tanh exp exp2 log log2 log10";

impl Reader<'_, '_> {
    pub(super) fn arithmetic(&mut self, op: Op, operands: &[ValueId], ty: &Type) -> Read<ValueId> {
        let (dialect, name) = op.name().split_once('.').unwrap_or_default();
        let mut emit = |operation| self.builder.emit(operation, Flags::NONE, operands, Some(ty));
        match (dialect, name) {
            ("ub", "poison") => Ok(self.builder.poison(ty.clone())),
            ("arith", "ceildivsi") => emit(Operation::RoundedDiv { signed: true, upward: true }),
            ("arith", "ceildivui") => emit(Operation::RoundedDiv { signed: false, upward: true }),
            ("arith", "floordivsi") => emit(Operation::RoundedDiv { signed: true, upward: false }),
            ("arith", "addui_extended") => emit(Operation::Overflow(OverflowOp::UAdd)),
            ("arith", "mulsi_extended" | "mului_extended") => {
                let low = self.builder.apply(Operation::Binary(BinaryOp::Mul), operands)?;
                let high = self
                    .builder
                    .apply(Operation::HighProduct { signed: name == "mulsi_extended" }, operands)?;
                self.packed(&[low, high])
            }
            ("arith", "index_cast" | "index_castui") if flags(op) == Flags::NONE && !operands.is_empty() => {
                self.builder.resize(
                    operands[0],
                    ty,
                    if name == "index_cast" { Cast::SExt } else { Cast::ZExt },
                )
            }
            ("math", "isnan") => self.has_class(operands, 0b00_0000_0011, op),
            ("math", "isinf") => self.has_class(operands, 0b10_0000_0100, op),
            ("math", "isfinite") => self.has_class(operands, 0b01_1111_1000, op),
            ("math", "isnormal") => self.has_class(operands, 0b01_0000_1000, op),
            ("math", _) if MATH.split(' ').any(|known| known == name) => {
                self.intrinsic(op, name, operands, ty)
            }
            ("arith" | "math", _) if let Some(name) = lowered(name) => self.llvm_op(op, name, operands, ty),
            ("llvm", _) => self.llvm_op(op, name, operands, ty),
            _ => Err(self.unknown(op)),
        }
    }

    pub(super) fn unknown(&self, op: Op) -> irglot_syntax::Diagnostic {
        self.beyond(&format!("`{}`", op.name()))
    }

    fn has_class(&mut self, operands: &[ValueId], mask: u32, op: Op) -> Read<ValueId> {
        let mask = self.builder.number(Type::Int(32), mask);
        self.builder.emit(Operation::IsClass, flags(op), &[operands, &[mask]].concat(), None)
    }

    /// `name` is that of the op in the `llvm` dialect.
    fn llvm_op(&mut self, op: Op, name: &str, operands: &[ValueId], ty: &Type) -> Read<ValueId> {
        if let Some(name) = name.strip_prefix("intr.") {
            return self.intrinsic(op, name, operands, ty);
        }
        let numbers = |name| op.attr(name).and_then(Attr::as_i64s).unwrap_or_default().iter();
        let path: Vec<u32> = numbers("position").map(|&index| index.try_into().unwrap_or(u32::MAX)).collect();
        let predicate = enum_value(op, "predicate").and_then(|index| usize::try_from(index).ok());
        let operation = match (name, operands) {
            ("mlir.constant", _) => return self.constant(op, ty),
            ("mlir.zero", _) => return Ok(self.builder.zero(ty.clone())),
            ("mlir.undef", _) => return Ok(self.builder.undef(ty.clone())),
            ("mlir.poison", _) => return Ok(self.builder.poison(ty.clone())),
            ("extractvalue", &[aggregate]) => return self.builder.extract_value(aggregate, &path),
            ("insertvalue", &[aggregate, member]) => {
                return self.builder.insert_value(aggregate, member, &path);
            }
            ("shufflevector", &[a, b]) => {
                let mask: Vec<Option<usize>> = numbers("mask").map(|&index| index.try_into().ok()).collect();
                return self.builder.shuffle(a, b, &mask);
            }
            ("icmp", _) => {
                predicate.and_then(|index| IntCondition::ALL.get(index).copied()).map(Operation::ICmp)
            }
            ("fcmp", _) => predicate
                .and_then(|index| FloatCondition::from_word(FLOAT_CONDITIONS.split(' ').nth(index)?))
                .map(Operation::FCmp),
            _ => Operation::of_instruction(name),
        };
        let flags = if self.is_big_endian { flags(op).with(Flag::BigEndian) } else { flags(op) };
        self.builder.emit(operation.ok_or_else(|| self.unknown(op))?, flags, operands, Some(ty))
    }

    /// The op holds as attributes what the intrinsic takes as constant arguments.
    fn intrinsic(&mut self, op: Op, name: &str, operands: &[ValueId], ty: &Type) -> Read<ValueId> {
        let is_set = |name| op.attr(name).and_then(Attr::as_integer).is_some_and(|value| !value.is_zero());
        let constant = match name {
            "abs" | "ctlz" | "cttz" => {
                Some((1, u32::from(is_set("is_int_min_poison") || is_set("is_zero_poison"))))
            }
            "is.fpclass" => enum_value(op, "bit").map(|mask| (32, mask as u32)),
            "vector.insert" | "vector.extract" => enum_value(op, "pos").map(|start| (64, start as u32)),
            _ => None,
        };
        let mut arguments = operands.to_vec();
        arguments.extend(constant.map(|(width, number)| self.builder.number(Type::Int(width), number)));
        // Unlike LLVM 22, `arith` leaves open which of two zeros these give.
        let either_zero = matches!(op.name(), "arith.minnumf" | "arith.maxnumf");
        let flags = if either_zero { flags(op).with(Flag::EitherZero) } else { flags(op) };
        intrinsics::call(&mut self.builder, name, flags, &arguments, ty)
    }
}
