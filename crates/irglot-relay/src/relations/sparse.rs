//! Operators on sparse matrices, which travel as values, indices and row offsets.

use super::{Call, Outcome};
use crate::tree::{DType, Dim};

/// The rows of the matrix in arguments 2 to 4, stored by elements or by blocks.
fn sparse_rows(call: &mut Call, ranks: [usize; 2]) -> Outcome<Dim> {
    let values = call.tensor(1)?;
    let ([offsets], _) = call.ranked(3)?;
    ensure!(ranks.contains(&values.rank()), "the sparse values must have rank {} or {}", ranks[0], ranks[1]);
    Ok((offsets - 1) * values.shape.get(1).copied().unwrap_or(Dim::ONE))
}

pub(crate) fn dense(call: &mut Call) -> Outcome {
    let ([dense_rows, _], dtype) = call.ranked(0)?;
    let rows = sparse_rows(call, [1, 3])?;
    call.returns(&if call.flag("sparse_lhs")? { [rows, dense_rows] } else { [dense_rows, rows] }, dtype)
}

pub(crate) fn convolution(call: &mut Call) -> Outcome {
    let (mut shape, dtype) = call.ranked::<4>(0)?;
    let channel_axis = match call.string("layout")?.as_str() {
        "NCHW" => 1,
        "NHWC" => 3,
        other => refuse!("the layout must be NCHW or NHWC, not {other:?}"),
    };
    shape[channel_axis] = sparse_rows(call, [2, 3])?;
    call.returns(&shape, dtype)
}

pub(crate) fn add(call: &mut Call) -> Outcome {
    let dense = call.tensor(0)?;
    let ([_], dtype) = call.ranked(1)?;
    call.ranked::<1>(2)?;
    ensure!(dense.dtype == dtype, "the element types differ: {} and {dtype}", dense.dtype);
    call.returns_like(0)
}

pub(crate) fn transpose(call: &mut Call) -> Outcome {
    let (values, indices, offsets) = (call.ranked::<1>(0)?, call.ranked::<1>(1)?, call.ranked::<1>(2)?);
    call.returns_tuple(&[(&values.0, values.1), (&indices.0, indices.1), (&offsets.0, offsets.1)])
}

/// Checks indices, values and a default value, and gives the values' type.
pub(super) fn scattered_values(call: &mut Call) -> Outcome<DType> {
    let (indices, values) = (call.indices(0)?, call.tensor(1)?);
    call.ranked::<0>(2)?;
    ensure!(indices.rank() <= 3, "the indices must have rank 3 or less");
    ensure!(values.rank() <= 2, "the values must have rank 2 or less");
    Ok(values.dtype)
}

pub(crate) fn to_dense(call: &mut Call) -> Outcome {
    let dtype = scattered_values(call)?;
    call.returns(&call.dims("output_shape")?, dtype)
}

pub(crate) fn fill_empty_rows(call: &mut Call) -> Outcome {
    let ([_, rank], dtype) = call.ranked(0)?;
    call.returns_tuple(&[(&[Dim::Any, rank], dtype), (&[Dim::Any], dtype), (&[Dim::Any], dtype)])
}

pub(crate) fn reshape(call: &mut Call) -> Outcome {
    for index in 0..3 {
        call.indices(index)?;
    }
    let ([entries, _], index_type) = call.ranked(0)?;
    call.ranked::<1>(1)?;
    let ([rank], shape_type) = call.ranked(2)?;
    call.returns_tuple(&[(&[entries, rank], index_type), (&[rank], shape_type)])
}
