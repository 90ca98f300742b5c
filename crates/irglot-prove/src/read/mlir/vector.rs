//! The ops of `vector` that need no memory and no mask.

use irglot_ir::{self as ir, Attr, Op};

use super::Reader;
use super::attributes::{enum_value, flags};
use crate::program::{BinaryOp, Cast, Flag, Flags, FloatOp, Operation, Read, Type, ValueId, lane_count};
use crate::read::intrinsics;

/// In the order of `#vector.kind`.
const INTEGER_KINDS: [Option<BinaryOp>; 11] = {
    use BinaryOp::*;
    [
        Some(Add),
        Some(Mul),
        Some(UMin),
        Some(SMin),
        None,
        Some(UMax),
        Some(SMax),
        None,
        Some(And),
        Some(Or),
        Some(Xor),
    ]
};
const FLOAT_KINDS: [(i64, FloatOp); 6] = [
    (0, FloatOp::Add),
    (1, FloatOp::Mul),
    (4, FloatOp::MinNum),
    (7, FloatOp::MaxNum),
    (11, FloatOp::Minimum),
    (12, FloatOp::Maximum),
];

fn shape_of(value: ir::Value) -> Vec<usize> {
    value.ty().shape().unwrap_or_default().iter().map(|&size| size as usize).collect()
}

/// The first lane at a position. An index that is poison or out of range has none.
fn offset_of(shape: &[usize], position: &[i64]) -> Option<usize> {
    let mut offset = 0;
    for (dimension, &size) in shape.iter().enumerate() {
        let index = usize::try_from(position.get(dimension).copied().unwrap_or(0)).ok()?;
        offset = offset * size + (index < size).then_some(index)?;
    }
    Some(offset)
}

/// The lane of `from` that a broadcast to `to` puts at `lane`. The shapes agree at their ends.
fn broadcast_lane(from: &[usize], to: &[usize], mut lane: usize) -> usize {
    let (mut offset, mut stride) = (0, 1);
    for (from, to) in from.iter().rev().zip(to.iter().rev()) {
        offset += lane % to % from * stride;
        (lane, stride) = (lane / to, stride * from);
    }
    offset
}

impl Reader<'_, '_> {
    pub(super) fn vector_op(&mut self, op: Op, operands: &[ValueId], ty: &Type) -> Read<ValueId> {
        let numbers = |name| op.attr(name).and_then(Attr::as_i64s).unwrap_or_default();
        let (count, position) = (lane_count(ty), numbers("static_position"));
        let shape = |index| shape_of(op.operand(index));
        let builder = &mut self.builder;
        match (&op.name()["vector.".len()..], operands) {
            ("from_elements" | "to_elements" | "shape_cast", _) => builder.gather(operands, 0..count, ty),
            ("broadcast" | "splat", [_]) => {
                let (from, to) = (shape(0), shape_of(op.result(0)));
                builder.gather(operands, (0..count).map(|lane| broadcast_lane(&from, &to, lane)), ty)
            }
            ("extract", [_]) => match offset_of(&shape(0), position) {
                Some(start) => builder.gather(operands, start..start + count, ty),
                None => Ok(builder.poison(ty.clone())),
            },
            ("insert", &[part, whole]) => match offset_of(&shape(1), position) {
                Some(start) => builder.overwrite(whole, part, start),
                None => Ok(builder.poison(ty.clone())),
            },
            ("extract", [_, _]) if shape(0).len() == 1 => builder.apply(Operation::ExtractElement, operands),
            ("insert", &[element, whole, index]) if shape(1).len() == 1 => {
                builder.apply(Operation::InsertElement, &[whole, element, index])
            }
            ("shuffle", [_, _]) if !numbers("mask").is_empty() => {
                let row = count / numbers("mask").len();
                let lanes =
                    |&index: &i64| (0..row).map(move |lane| Some(usize::try_from(index).ok()? * row + lane));
                let picks = numbers("mask").iter().flat_map(lanes).collect();
                builder.emit(Operation::Gather(picks), Flags::NONE, operands, Some(ty))
            }
            ("interleave", [_, _]) => {
                intrinsics::call(builder, "vector.interleave2", Flags::NONE, operands, ty)
            }
            ("deinterleave", [_]) => {
                intrinsics::call(builder, "vector.deinterleave2", Flags::NONE, operands, ty)
            }
            ("step", []) => intrinsics::call(builder, "stepvector", Flags::NONE, operands, ty),
            ("fma", _) => builder.apply(Operation::Float(FloatOp::MulAdd), operands),
            ("bitcast", _) => {
                let flags = if self.is_big_endian { Flags::NONE.with(Flag::BigEndian) } else { Flags::NONE };
                builder.emit(Operation::Cast(Cast::Bitcast), flags, operands, Some(ty))
            }
            ("reduction", &[vector, ref start @ ..]) => {
                self.reduction(op, vector, start.first().copied(), ty)
            }
            _ => Err(self.unknown(op)),
        }
    }

    fn reduction(&mut self, op: Op, vector: ValueId, start: Option<ValueId>, ty: &Type) -> Read<ValueId> {
        let kind = enum_value(op, "kind").unwrap_or(-1);
        let &Type::Float(format) = ty else {
            let step = INTEGER_KINDS.get(kind as usize).copied().flatten().ok_or_else(|| self.unknown(op))?;
            let reduced = self.builder.apply(Operation::Reduce(step), &[vector])?;
            return start
                .map_or(Ok(reduced), |it| self.builder.apply(Operation::Binary(step), &[it, reduced]));
        };
        let step = FLOAT_KINDS.iter().find(|it| it.0 == kind).ok_or_else(|| self.unknown(op))?.1;
        // The lowering starts a sum at +0 and a product at 1.
        let neutral = match step {
            FloatOp::Add => Some(0),
            FloatOp::Mul => Some(u128::from(format.bias()) << format.fraction_bits()),
            _ => None,
        };
        let start =
            start.or_else(|| Some(self.builder.constant(ty.clone(), &crate::term::Bits::new(128, neutral?))));
        let operands: Vec<ValueId> = start.into_iter().chain([vector]).collect();
        let is_like_arith = matches!(step, FloatOp::MinNum | FloatOp::MaxNum);
        let flags = if is_like_arith { flags(op).with(Flag::EitherZero) } else { flags(op) };
        self.builder.emit(Operation::FloatReduce(step), flags, &operands, Some(ty))
    }
}
