//! What a language says about the cost of its ops. Counts stop at `u128::MAX`.

use irglot_shapes::{Dim, Scalar, TensorOp};

use super::Liveness;
use crate::{Attr, Op, OpId, Region, Signedness, Type, Value, ValueId};

/// What the ops of a program cost.
#[allow(unused_variables)]
pub trait Cost {
    /// What an op does, apart from its regions and callees, if that costs something.
    fn describe(&self, op: Op<'_>) -> Option<TensorOp> {
        None
    }

    /// The bytes of a constant, as if it were written out.
    fn constant_bytes(&self, op: Op<'_>) -> Option<u128> {
        total_bytes(op.results().filter(|_| op.name() == "constant"))
    }

    /// The bytes that a value takes in memory, with the padding of its layout.
    fn padded_bytes(&self, value: Value<'_>) -> Option<u128> {
        byte_size(value.ty())
    }

    /// Whether the ops in this one are fused, so that their results are never stored.
    fn is_fusion(&self, op: Op<'_>) -> bool {
        false
    }

    /// How often one run of `op` runs `body`, which is a region of its own or of a callee.
    fn runs(&self, op: Op<'_>, body: Region<'_>) -> Runs {
        Runs::Times(1)
    }

    /// Whether an op only copies its operand, perhaps into another layout.
    fn is_copy(&self, op: Op<'_>) -> bool {
        false
    }

    /// The parameters whose memory the results may take over.
    fn donated(&self) -> Vec<ValueId> {
        Vec::new()
    }

    /// The asynchronous ops during which other work runs, if the program has a schedule.
    fn overlapped(&self) -> Option<Vec<OpId>> {
        None
    }

    /// The buffers, if the program has a schedule.
    fn liveness(&self) -> Option<Liveness> {
        None
    }

    /// False if the program is still to be divided among devices, so that its shapes are global.
    fn is_partitioned(&self) -> bool {
        true
    }

    /// In a program that is not partitioned: how many devices each run `op`, and all that it calls, on a part of
    /// their own. That is 1 but for manual sharding, and `None` if it cannot be told.
    fn manual_devices(&self, op: Op<'_>) -> Option<u128> {
        Some(1)
    }
}

/// How often an op runs a region or a callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    /// Just so often.
    Times(u128),
    /// Once or not at all.
    Maybe,
    /// Any number of times.
    Unknown,
}

impl Runs {
    /// The runs of a loop's body or of its condition, which has one more.
    pub fn of_loop(trips: Option<u128>, is_condition: bool) -> Self {
        trips.map_or(Self::Unknown, |trips| Self::Times(trips.saturating_add(is_condition.into())))
    }
}

/// The dimensions of a ranked type.
pub fn dims(ty: Type<'_>) -> Option<Vec<Dim>> {
    Some(ty.shape()?.iter().map(|&size| Dim::from(Some(size).filter(|&size| size >= 0))).collect())
}

/// The dimensions of an op's operand.
pub fn operand_dims(op: Op<'_>, index: usize) -> Option<Vec<Dim>> {
    dims(op.operands().get(index)?.ty())
}

/// The bytes in a number, an array of static shape, or a flat tuple of those. Elements under 8 bits are packed,
/// except for Booleans.
pub fn byte_size(ty: Type<'_>) -> Option<u128> {
    match ty.as_tuple() {
        Some(members) => sum(members.map(array_bytes)),
        None => array_bytes(ty),
    }
}

fn sum(mut counts: impl Iterator<Item = Option<u128>>) -> Option<u128> {
    counts.try_fold(0u128, |sum, count| Some(sum.saturating_add(count?)))
}

fn array_bytes(ty: Type<'_>) -> Option<u128> {
    let mut sizes = if ty.is_shaped() { ty.shape()? } else { &[] }.iter();
    let count = sizes.try_fold(1u128, |count, &size| Some(count.saturating_mul(size.try_into().ok()?)))?;
    let element = ty.element_or_self();
    Some(match element.bit_width() {
        Some(bits @ 2..8) => count.checked_mul(bits.into()).map_or(u128::MAX, |bits| bits.div_ceil(8)),
        _ => count.saturating_mul(element.storage_bytes()? as u128),
    })
}

/// The bytes in all of `values`.
pub fn total_bytes<'m>(values: impl Iterator<Item = Value<'m>>) -> Option<u128> {
    sum(values.map(|value| byte_size(value.ty())))
}

/// An integer of up to 64 bits, or a tensor of just one. With `as_unsigned` it is read without a sign.
pub fn constant_scalar<V>(attr: Attr<'_>, as_unsigned: bool) -> Option<Scalar<V>> {
    let element = attr.ty()?.element_or_self();
    let (width, signedness) =
        if element.is_index() { (64, Signedness::Signless) } else { element.as_integer()? };
    let value =
        attr.as_i64().or_else(|| attr.as_dense().filter(|dense| dense.count() == 1)?.to_i64s()?.pop())?;
    let values = (1..=64).contains(&width).then(|| 1i128 << width)?;
    Some(match as_unsigned || signedness == Signedness::Unsigned {
        true => Scalar::Constant(i128::from(value).rem_euclid(values), 0..=values - 1),
        false => Scalar::Constant(value.into(), -values / 2..=values / 2 - 1),
    })
}
