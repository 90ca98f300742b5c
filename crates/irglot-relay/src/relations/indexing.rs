//! Operators that read or write at indices held in a tensor.

use super::call::agree;
use super::{Call, Outcome, axis_index};
use crate::tree::{Dim, Shape, TensorType};

pub(crate) fn take(call: &mut Call) -> Outcome {
    let (data, indices) = (call.tensor(0)?, call.indices(1)?);
    let Some(axis) = call.optional_int("axis")? else {
        return call.returns(&indices.shape, data.dtype);
    };
    let axis = axis_index(axis, data.rank())?;
    let batch = call.int("batch_dims")?;
    let batch = if batch < 0 { batch + indices.rank() as i64 } else { batch };
    let fits = (0..=axis.min(indices.rank()) as i64).contains(&batch);
    ensure!(fits, "`batch_dims` must exceed neither the axis nor the rank of the indices");
    let shape = [&data.shape[..axis], &indices.shape[batch as usize..], &data.shape[axis + 1..]].concat();
    call.returns(&shape, data.dtype)
}

pub(crate) fn gather(call: &mut Call) -> Outcome {
    let (data, indices) = (call.tensor(0)?, call.indices(1)?);
    ensure!(data.rank() == indices.rank(), "the data and the indices must have one rank");
    let gathered = call.axis_of(&data)?;
    for axis in (0..data.rank()).filter(|&axis| axis != gathered) {
        agree(data.shape[axis], indices.shape[axis], "the extents of the data and of the indices")?;
    }
    call.returns(&indices.shape, data.dtype)
}

/// The first axis of `indices` holds coordinates. Gives the axes of `data` after those and `skipped` more.
fn unindexed_axes<'a>(data: &'a TensorType, indices: &TensorType, skipped: usize) -> Outcome<&'a [Dim]> {
    let Some(coordinates) = indices.shape.first().and_then(|dim| dim.value()) else {
        refuse!("the first extent of the indices must be known");
    };
    match usize::try_from(coordinates).ok().and_then(|count| data.shape.get(count.saturating_add(skipped)..))
    {
        Some(axes) => Ok(axes),
        None => refuse!("{coordinates} coordinates are too many for data of rank {}", data.rank()),
    }
}

pub(crate) fn gather_nd(call: &mut Call) -> Outcome {
    let (data, indices) = (call.tensor(0)?, call.at_least(1, 1)?);
    let batch = call.int("batch_dims")?;
    ensure!((0..indices.rank() as i64).contains(&batch), "`batch_dims` does not fit the indices");
    let rest = unindexed_axes(&data, &indices, batch as usize)?;
    for axis in 0..batch as usize {
        agree(data.shape[axis], indices.shape[axis + 1], "the batches of the data and of the indices")?;
    }
    call.returns(&[&indices.shape[1..], rest].concat(), data.dtype)
}

pub(crate) fn scatter(call: &mut Call) -> Outcome {
    call.indices(1)?;
    call.tensor(2)?;
    call.int("axis")?;
    call.returns_like(0)
}

pub(crate) fn scatter_nd(call: &mut Call) -> Outcome {
    let (data, indices, updates) = (call.tensor(0)?, call.indices(1)?, call.tensor(2)?);
    let rest = unindexed_axes(&data, &indices, 0)?;
    let rank = indices.rank() - 1 + rest.len();
    ensure!(updates.rank() >= rank, "the updates must have rank {rank}, not {}", updates.rank());
    call.returns_like(0)
}

pub(crate) fn advanced_index(call: &mut Call) -> Outcome {
    let tensors = call.tensors(0)?;
    let (data, indices) = (&tensors[0], &tensors[1..]);
    ensure!(indices.len() <= data.rank(), "there are more index tensors than the data has axes");
    let mut shape = Vec::new();
    for index in indices {
        ensure!(index.dtype.is_integer(), "an index tensor must hold integers, not {}", index.dtype);
        shape = irglot_shapes::broadcast(&shape, &index.shape)?;
    }
    shape.extend_from_slice(&data.shape[indices.len()..]);
    call.returns(&shape, data.dtype)
}

pub(crate) fn unravel_index(call: &mut Call) -> Outcome {
    let indices = call.indices(0)?;
    call.indices(1)?;
    let ([rank], _) = call.ranked(1)?;
    let shape: Shape = std::iter::once(rank).chain(indices.shape.first().copied()).collect();
    call.returns(&shape, indices.dtype)
}
