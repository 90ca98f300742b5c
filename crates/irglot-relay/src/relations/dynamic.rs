//! The `dyn.` operators, which take as tensors what their static twins take as attributes.

use super::{Call, Outcome, bounded_count, creation, image, reduction};
use crate::tree::{DType, Dim, Shape};

fn returns_rank(call: &mut Call, rank: usize, dtype: DType) -> Outcome {
    call.returns(&Shape::from_elem(Dim::Any, rank), dtype)
}

/// Argument 2 is the shape of the result.
pub(crate) fn reshape(call: &mut Call) -> Outcome {
    let (data, rank) = (call.tensor(0)?, call.static_length(1)?);
    returns_rank(call, rank, data.dtype)
}

pub(crate) fn filled(call: &mut Call) -> Outcome {
    let rank = call.static_length(0)?;
    returns_rank(call, rank, call.dtype("dtype")?)
}

pub(crate) fn full(call: &mut Call) -> Outcome {
    let (([], dtype), rank) = (call.ranked(0)?, call.static_length(1)?);
    returns_rank(call, rank, call.dtype("dtype")?.or(dtype))
}

pub(crate) fn tile(call: &mut Call) -> Outcome {
    let (data, repeats) = (call.tensor(0)?, call.static_length(1)?);
    returns_rank(call, data.rank().max(repeats), data.dtype)
}

pub(crate) fn expand_dims(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let added = bounded_count(call.int("num_newaxis")?, "`num_newaxis`")?;
    returns_rank(call, data.rank() + added, data.dtype)
}

pub(crate) fn squeeze(call: &mut Call) -> Outcome {
    let (data, dropped) = (call.tensor(0)?, call.static_length(1)?);
    ensure!(dropped <= data.rank(), "{dropped} axes are more than the data has");
    returns_rank(call, data.rank() - dropped, data.dtype)
}

pub(crate) fn strided_slice(call: &mut Call) -> Outcome {
    let (mut data, sliced) = (call.tensor(0)?, call.static_length(1)?);
    ensure!(sliced <= data.rank(), "{sliced} axes are more than the data has");
    data.shape[..sliced].fill(Dim::Any);
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn pad(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.ranked::<2>(1)?;
    call.ranked::<0>(2)?;
    returns_rank(call, data.rank(), data.dtype)
}

pub(crate) fn one_hot(call: &mut Call) -> Outcome {
    creation::one_hot_of_depth(call, Dim::Any)
}

pub(crate) fn top_k(call: &mut Call) -> Outcome {
    let count = call.tensor(1)?;
    ensure!(count.rank() == 0 || call.static_length(1)? == 1, "argument 2 must hold one number");
    reduction::top(call, Some(Dim::Any))
}

pub(crate) fn sparse_to_dense(call: &mut Call) -> Outcome {
    let dtype = super::sparse::scattered_values(call)?;
    let rank = call.static_length(3)?;
    returns_rank(call, rank, dtype)
}

pub(crate) fn resize(call: &mut Call) -> Outcome {
    let dtype = call.dtype("out_dtype")?;
    image::in_standard_layout(call, 2, dtype, |shape| shape[2..].fill(Dim::Any))
}

pub(crate) fn upsampling<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    image::in_standard_layout(call, SPATIAL, DType::VOID, |shape| shape[2..].fill(Dim::Any))
}
