//! Elementwise operators that StableHLO has no op for, and operators that make tensors.

use super::Lowered;
use crate::call::Call;
use crate::stablehlo::Tensor;

pub(super) fn is_finite(x: Tensor<'_>) -> Tensor<'_> {
    if x.is_float() { x.unary_to("is_finite", x.builder().int(1)) } else { x.compare("EQ", x) }
}

/// That of a NaN is 0.
pub(super) fn sign(x: Tensor<'_>) -> Tensor<'_> {
    x.compare("GT", 0).cast(x.element()) - x.compare("LT", 0).cast(x.element())
}

pub(super) fn truncate(x: Tensor<'_>) -> Tensor<'_> {
    if x.is_float() { x.compare("LT", 0).select(x.unary("ceil"), x.unary("floor")) } else { x }
}

pub(super) fn floor_divide<'b>(x: Tensor<'b>, y: Tensor<'b>) -> Tensor<'b> {
    if x.is_float() || x.is_unsigned() {
        return (x / y).rounded("floor");
    }
    let remainder = x % y;
    let was_rounded_up =
        remainder.compare("NE", 0) & remainder.compare("LT", 0).compare("NE", y.compare("LT", 0));
    x / y - was_rounded_up.cast(x.element())
}

pub(super) fn floor_mod<'b>(x: Tensor<'b>, y: Tensor<'b>) -> Tensor<'b> {
    x - floor_divide(x, y) * y
}

pub(super) fn arange<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [start, _, step] = call.args()?;
    Ok(start + step * call.builder.iota(call.element(), call.shape(), 0))
}

pub(super) fn shape_of<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    match call.arg(0)?.shape() {
        [] => Ok(call.builder.scalar(call.element(), 0.0)),
        shape => {
            Ok(call.builder.table(call.element(), shape.len() as i64, |axis| shape[axis as usize] as f64))
        }
    }
}
