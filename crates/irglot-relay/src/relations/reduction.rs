//! Reductions, scans, sorting and searching.

use super::call::agree;
use super::{Call, Outcome};
use crate::parameters::reduced_axes;
use crate::tree::{DType, Dim, Shape};

fn reduced_shape(call: &Call, shape: &[Dim]) -> Outcome<Shape> {
    let axes = call.optional_ints("axis")?.unwrap_or_default();
    let reduced = reduced_axes(shape.len(), &axes, call.flag("exclude")?)?;
    let kept = call.flag("keepdims")?.then_some(Dim::ONE);
    Ok(shape
        .iter()
        .zip(reduced)
        .filter_map(|(&dim, reduced)| if reduced { kept } else { Some(dim) })
        .collect())
}

pub(crate) fn reduce(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.returns(&reduced_shape(call, &data.shape)?, data.dtype)
}

pub(crate) fn arg_reduce(call: &mut Call) -> Outcome {
    let data = call.at_least(0, 1)?;
    // The indices are as wide as the type of the first extent.
    let dtype = if matches!(data.shape[0], Dim::Int64(_)) { DType::INT64 } else { DType::INT32 };
    call.returns(&reduced_shape(call, &data.shape)?, dtype)
}

pub(crate) fn variance(call: &mut Call) -> Outcome {
    let (data, mean) = (call.at_least(0, 1)?, call.tensor(1)?);
    ensure!(data.rank() == mean.rank(), "the data and the mean must have one rank");
    reduce(call)
}

pub(crate) fn scan(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let dtype = call.dtype("dtype")?.or(data.dtype);
    match call.optional_int("axis")? {
        Some(_) => call.returns(&data.shape, dtype),
        None => call.returns(&[Dim::product(&data.shape)], dtype),
    }
}

pub(crate) fn top_k(call: &mut Call) -> Outcome {
    let count = match call.optional_int("k")? {
        Some(count) => (count > 0).then(|| count.into()),
        None => Some(Dim::Any),
    };
    top(call, count)
}

/// The largest `count` elements along the axis, or all of them.
pub(super) fn top(call: &mut Call, count: Option<Dim>) -> Outcome {
    let mut data = call.tensor(0)?;
    let axis = call.axis_of(&data)?;
    data.shape[axis] = count.unwrap_or(data.shape[axis]);
    let index_type = call.dtype("dtype")?;
    match call.string("ret_type")?.as_str() {
        "both" => call.returns_tuple(&[(&data.shape, data.dtype), (&data.shape, index_type)]),
        "values" => call.returns(&data.shape, data.dtype),
        "indices" => call.returns(&data.shape, index_type),
        other => refuse!("`ret_type` must be \"both\", \"values\" or \"indices\", not {other:?}"),
    }
}

pub(crate) fn search_sorted(call: &mut Call) -> Outcome {
    let (sorted, values) = (call.at_least(0, 1)?, call.at_least(1, 1)?);
    if sorted.rank() > 1 {
        ensure!(sorted.rank() == values.rank(), "the sequences and the values must have one rank");
        for axis in 0..sorted.rank() - 1 {
            agree(sorted.shape[axis], values.shape[axis], "the batches of the sequences and of the values")?;
        }
    }
    call.returns(&values.shape, call.dtype("dtype")?)
}

pub(crate) fn unique(call: &mut Call) -> Outcome {
    let (shape, dtype) = call.ranked::<1>(0)?;
    let indices = (&shape[..], DType::INT32);
    let fields = [(&shape[..], dtype), indices, indices, (&[Dim::ONE], DType::INT32), indices];
    call.returns_tuple(&fields[..if call.flag("return_counts")? { 5 } else { 4 }])
}

pub(crate) fn arg_where(call: &mut Call) -> Outcome {
    let rank = call.tensor(0)?.rank() as i64;
    call.returns(&[Dim::Any, rank.into()], DType::INT32)
}

pub(crate) fn dft(call: &mut Call) -> Outcome {
    let (real, imaginary) = (call.returns_like(0)?, call.returns_like(1)?);
    call.expect_term(1, real)?;
    Ok(call.solver.tuple(&[real, imaginary]))
}
