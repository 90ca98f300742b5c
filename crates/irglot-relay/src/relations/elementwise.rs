//! Operators that work on each element, with or without broadcasting.

use irglot_shapes as shapes;

use super::{Call, Outcome};
use crate::tree::{DType, Dim, Shape, TensorType};

/// The result has the very type of the first argument, whatever it is.
pub(crate) fn identity(call: &mut Call) -> Outcome {
    Ok(call.args[0])
}

/// The result is a tensor like the first argument.
pub(crate) fn like_first(call: &mut Call) -> Outcome {
    call.returns_like(0)
}

pub(crate) fn predicate(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.returns(&data.shape, DType::BOOL)
}

pub(crate) fn broadcast(call: &mut Call) -> Outcome {
    let result = broadcast_arguments(call, 0, 1)?;
    Ok(call.solver.tensor(result))
}

pub(crate) fn comparison(call: &mut Call) -> Outcome {
    let result = broadcast_arguments(call, 0, 1)?;
    call.returns(&result.shape, DType::BOOL)
}

pub(crate) fn select(call: &mut Call) -> Outcome {
    let condition = call.tensor(0)?;
    let values = broadcast_arguments(call, 1, 2)?;
    call.returns(&shapes::broadcast(&condition.shape, &values.shape)?, values.dtype)
}

pub(crate) fn cast(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.returns(&data.shape, call.dtype("dtype")?)
}

pub(crate) fn cast_like(call: &mut Call) -> Outcome {
    let (data, like) = (call.tensor(0)?, call.tensor(1)?);
    call.returns(&data.shape, like.dtype)
}

pub(crate) fn broadcast_to(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.returns(&call.dims("shape")?, data.dtype)
}

pub(crate) fn broadcast_to_like(call: &mut Call) -> Outcome {
    let widened = broadcast_arguments(call, 0, 1)?;
    call.expect(1, &widened.shape, widened.dtype)?;
    Ok(call.args[1])
}

pub(crate) fn collapse_sum_like(call: &mut Call) -> Outcome {
    let widened = broadcast_arguments(call, 0, 1)?;
    call.expect(0, &widened.shape, widened.dtype)?;
    Ok(call.args[1])
}

pub(crate) fn collapse_sum_to(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let rank = call.static_length(1)?;
    let shape = call.optional_dims("shape")?.unwrap_or_else(|| Shape::from_elem(Dim::Any, rank));
    call.returns(&shape, data.dtype)
}

fn broadcast_arguments(call: &mut Call, first: usize, second: usize) -> Outcome<TensorType> {
    let (left, right) = (call.tensor(first)?, call.tensor(second)?);
    ensure!(left.dtype == right.dtype, "the element types differ: {} and {}", left.dtype, right.dtype);
    Ok(TensorType { shape: shapes::broadcast(&left.shape, &right.shape)?.into(), dtype: left.dtype })
}
