//! Matrix products and their relatives.

use super::call::agree;
use super::{Call, Outcome};
use crate::parameters::Einsum;
use crate::tree::{Dim, Shape};

pub(crate) fn dense(call: &mut Call) -> Outcome {
    product(call, false, true)
}

pub(crate) fn matmul(call: &mut Call) -> Outcome {
    product(call, call.flag("transpose_a")?, call.flag("transpose_b")?)
}

fn product(call: &mut Call, transpose_left: bool, transpose_right: bool) -> Outcome {
    let mut left = call.at_least(0, if transpose_left { 2 } else { 1 })?;
    let last = left.rank() - 1;
    if transpose_left {
        left.shape.swap(last - 1, last);
    }
    let summed = left.shape[last];
    left.shape[last] = if let Some(units) = call.optional_dim("units")? {
        let dtype = call.known_tensor(1).map_or(left.dtype, |right| right.dtype);
        call.expect(1, &if transpose_right { [units, summed] } else { [summed, units] }, dtype)?;
        units
    } else {
        let ([rows, columns], _) = call.ranked(1)?;
        let (right_summed, units) = if transpose_right { (columns, rows) } else { (rows, columns) };
        agree(summed, right_summed, "the summed axes")?;
        units
    };
    call.returns(&left.shape, call.dtype("out_dtype")?.or(left.dtype))
}

pub(crate) fn dense_pack(call: &mut Call) -> Outcome {
    let ([rows, _], dtype) = call.ranked(0)?;
    let weights = call.at_least(1, 3)?;
    call.returns(&[rows, weights.shape[0] * weights.shape[2]], call.dtype("out_dtype")?.or(dtype))
}

pub(crate) fn bitserial_dense(call: &mut Call) -> Outcome {
    let mut data = call.at_least(0, 1)?;
    let last = data.rank() - 1;
    data.shape[last] = call.dim("units")?;
    call.returns(&data.shape, call.dtype("out_dtype")?.or(data.dtype))
}

pub(crate) fn batch_matmul(call: &mut Call) -> Outcome {
    let (mut left, dtype) = call.ranked::<3>(0)?;
    let (mut right, _) = call.ranked::<3>(1)?;
    if call.flag("transpose_a")? {
        left.swap(1, 2);
    }
    if call.flag("transpose_b")? {
        right.swap(1, 2);
    }
    agree(left[2], right[1], "the summed axes")?;
    let dynamic = left[0] == Dim::Any || right[0] == Dim::Any;
    let batch = if dynamic { Dim::Any } else { irglot_shapes::broadcast(&left[..1], &right[..1])?[0] };
    call.returns(&[batch, left[1], right[2]], call.dtype("out_dtype")?.or(dtype))
}

pub(crate) fn set_diagonal(call: &mut Call) -> Outcome {
    let (data, diagonal) = (call.at_least(0, 2)?, call.tensor(1)?);
    let (first, last) = (call.int("k1")?, call.int("k2")?);
    ensure!(first <= last, "`k1` must not exceed `k2`");
    let (rows, columns) = (data.shape[data.rank() - 2], data.shape[data.rank() - 1]);
    let mut expected = Shape::from_slice(&data.shape[..data.rank() - 2]);
    if first != last {
        expected.push(Dim::from(last) - first + 1);
    }
    let longest = (rows + last.min(0)).value().zip((columns - first.max(0)).value());
    expected.push(longest.map_or(Dim::Any, |(down, across)| down.min(across).into()));
    ensure!(diagonal.rank() == expected.len(), "the diagonals must have rank {}", expected.len());
    for (&expected, &actual) in expected.iter().zip(&diagonal.shape) {
        agree(expected, actual, "the extents of the matrix and of the diagonals")?;
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn einsum(call: &mut Call) -> Outcome {
    let operands = call.tensors(0)?;
    ensure!(
        operands.iter().all(|it| it.dtype == operands[0].dtype),
        "all tensors must have one element type"
    );
    let shapes: Vec<&[Dim]> = operands.iter().map(|operand| &operand.shape[..]).collect();
    let einsum = Einsum::parse(&call.string("equation")?, &shapes)?;
    call.returns(&einsum.shape(&einsum.output), operands[0].dtype)
}
