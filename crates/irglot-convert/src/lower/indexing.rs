//! Operators that read or write at indices held in a tensor, or choose by position.

use super::Lowered;
use super::elementwise::floor_mod;
use crate::Result;
use crate::call::Call;
use crate::stablehlo::{Tensor, concatenate};

/// Lets negative indices count from the end of an axis of this size.
fn from_end(indices: Tensor<'_>, size: i64) -> Tensor<'_> {
    let indices = indices.as_indices();
    indices.compare("LT", 0).select(indices + size, indices)
}

/// For each element of `indices` its own coordinates, but with its value along `axis`.
fn coordinates<'b>(x: Tensor<'b>, axis: usize, indices: Tensor<'b>) -> Vec<Tensor<'b>> {
    (0..x.rank())
        .map(|other| if other == axis { from_end(indices, x.size(axis)) } else { indices.positions(other) })
        .collect()
}

/// The coordinates that the first axis of `indices` lists, for the axes of `x` from `first` on.
fn rows<'b>(x: Tensor<'b>, first: usize, indices: Tensor<'b>) -> Result<Vec<Tensor<'b>>> {
    let count = usize::try_from(indices.size(0)).ok().filter(|&count| count > 0 && first + count <= x.rank());
    let count = count.ok_or("the number of coordinates does not fit the data")?;
    Ok((0..count).map(|row| from_end(indices.at(0, row as i64), x.size(first + row))).collect())
}

pub(super) fn take<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, indices] = call.args()?;
    let (x, axis) = if call.has("axis")? { (x, call.axis(x)?) } else { (x.flatten(), 0) };
    let mut indices = indices.as_indices();
    if call.string("mode")? == "wrap" {
        indices = floor_mod(indices, indices.scalar(x.size(axis) as f64));
    }
    let batch = call.int("batch_dims")?;
    let batch =
        (if batch < 0 { batch + indices.rank() as i64 } else { batch }).clamp(0, axis as i64) as usize;
    let axes: Vec<usize> = (0..batch).chain([axis]).collect();
    let coordinates: Vec<_> = (0..batch).map(|axis| indices.positions(axis)).chain([indices]).collect();
    Ok(x.gather(&axes, &coordinates, |place| if place < batch { place } else { place + axis - batch }))
}

pub(super) fn gather<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, indices] = call.args()?;
    Ok(x.index(&coordinates(x, call.axis(x)?, indices)))
}

pub(super) fn gather_nd<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, indices] = call.args()?;
    let batch = call.int("batch_dims")?.clamp(0, x.rank() as i64) as usize;
    let rows = rows(x, batch, indices)?;
    Ok(x.index(&(0..batch).map(|axis| rows[0].positions(axis)).chain(rows.clone()).collect::<Vec<_>>()))
}

pub(super) fn advanced_index<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let tensors = call.tuple(0)?;
    let coordinates =
        tensors[1..].iter().enumerate().map(|(axis, &indices)| from_end(indices, tensors[0].size(axis)));
    Ok(tensors[0].index(&coordinates.collect::<Vec<_>>()))
}

/// The binary op that a scatter combines with, unless it overwrites.
fn combiner(call: &Call<'_, '_>, attribute: &str) -> Result<Option<&'static str>> {
    Ok(Some(match call.string(attribute)? {
        "update" => return Ok(None),
        "add" => "add",
        "mul" => "multiply",
        "min" => "minimum",
        "max" => "maximum",
        _ => return call.unknown(attribute),
    }))
}

pub(super) fn scatter<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, indices, updates] = call.args()?;
    let coordinates = coordinates(x, call.axis(x)?, indices);
    // There may be more updates than indices.
    let updates =
        (0..indices.rank()).fold(updates, |updates, axis| updates.narrow(axis, 0, indices.size(axis)));
    Ok(match call.name() {
        "scatter" => x.scatter(&coordinates, updates, None),
        "scatter_add" => x.scatter(&coordinates, updates, Some("add")),
        _ => x.scatter(&coordinates, updates, combiner(call, "reduction")?),
    })
}

pub(super) fn scatter_nd<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, indices, updates] = call.args()?;
    Ok(x.scatter(&rows(x, 0, indices)?, updates, combiner(call, "mode")?))
}

pub(super) fn sparse_to_dense<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [indices, values, default] = call.args()?;
    let (dense, points) =
        (default.broadcast_to(call.shape()), indices.reshape(&[indices.size(0), indices.size(1)]));
    let coordinates = rows(dense, 0, points.transpose(&[1, 0]))?;
    Ok(dense.scatter(&coordinates, values.broadcast_to(&[points.size(0)]), None))
}

pub(super) fn invert_permutation<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    Ok(x.scatter(&[from_end(x, x.size(0))], x.positions(0).cast(x.element()), None))
}

pub(super) fn unravel<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [mut rest, shape] = call.args()?;
    let mut rows = Vec::new();
    for axis in (0..shape.size(0).clamp(1, irglot_syntax::limits::RELAY_INFERRED_COUNT as i64)).rev() {
        let size = shape.at(0, axis).cast(rest.element());
        rows.push(floor_mod(rest, size).reshape_axes(0..0, &[1]));
        rest = rest / size;
    }
    rows.reverse();
    Ok(concatenate(&rows, 0))
}

pub(super) fn one_hot<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [indices, on, off] = call.args()?;
    let (axis, indices) = (call.axis_named("axis", call.shape().len())?, indices.as_indices());
    let classes = call.builder.iota(indices.element(), call.shape(), axis);
    let is_on = classes.compare("EQ", indices.reshape_axes(axis..axis, &[1]));
    Ok(is_on.select(on.cast(call.element()), off.cast(call.element())))
}

/// The row and the column of each element in a batch of matrices.
fn rows_and_columns(x: Tensor<'_>) -> Result<[Tensor<'_>; 2]> {
    let rows = x.rank().checked_sub(2).ok_or("the data must have rank 2 or more")?;
    Ok([x.positions(rows), x.positions(rows + 1)])
}

pub(super) fn triangle<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, offset] = call.args()?;
    let [row, column] = rows_and_columns(x)?;
    let diagonal = offset.reshape(&[]).cast(row.element());
    Ok((column - row).compare(if call.flag("upper")? { "GE" } else { "LE" }, diagonal).select(x, 0))
}

pub(super) fn set_diagonals<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let ([x, diagonals], first, last) = (call.args()?, call.int("k1")?, call.int("k2")?);
    let [row, column] = rows_and_columns(x)?;
    let (batch, offset) = (x.rank() - 2, column - row);
    let mut coordinates: Vec<_> = (0..batch).map(|axis| x.positions(axis)).collect();
    let mut position = row.min(column);
    if first != last {
        // A diagonal that is shorter than the longest may be aligned to the right.
        let length = (offset.min(0) + x.size(batch)).min(-offset.max(0) + x.size(batch + 1));
        let slack = -length + diagonals.size(batch + 1);
        let [above, below] =
            [call.flag("super_diag_right_align")?, call.flag("sub_diag_right_align")?].map(i64::from);
        position = position + offset.compare("GE", 0).select(slack * above, slack * below);
        coordinates.push(-offset + last);
    }
    coordinates.push(position);
    Ok((offset.compare("GE", first) & offset.compare("LE", last)).select(diagonals.index(&coordinates), x))
}

pub(super) fn sequence_mask<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, lengths] = call.args()?;
    let axis = call.axis_named("axis", 2)?;
    let is_kept = x.positions(axis).cast(lengths.element()).compare("LT", lengths.along(1 - axis, x));
    Ok(is_kept.select(x, call.float("mask_value")?))
}

pub(super) fn reverse_sequence<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, lengths] = call.args()?;
    let (axis, batch) = (call.axis_named("seq_axis", x.rank())?, call.axis_named("batch_axis", x.rank())?);
    let position = x.positions(axis);
    let length = lengths.as_indices().min(x.size(axis)).cast(position.element()).along(batch, x);
    Ok(x.index(&coordinates(x, axis, position.compare("LT", length).select(length - position - 1, position))))
}

pub(super) fn strided_set<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, values, begins, ends, strides] = call.args()?;
    let (mut is_set, mut coordinates) = (call.builder.scalar(call.builder.int(1), 1.0), Vec::new());
    for axis in 0..x.rank() {
        let (position, size) = (x.positions(axis), x.size(axis));
        let entry = |list: Tensor<'b>| {
            ((axis as i64) < list.size(0)).then(|| list.at(0, axis as i64).cast(position.element()))
        };
        let stride = entry(strides).unwrap_or_else(|| position.scalar(1.0));
        let is_forward = stride.compare("GT", 0);
        let begin = entry(begins)
            .map_or_else(|| is_forward.select(stride.scalar(0.0), size - 1), |it| from_end(it, size));
        let end = entry(ends)
            .map_or_else(|| is_forward.select(stride.scalar(size as f64), -1), |it| from_end(it, size));
        let distance = position - begin.max(0).min(is_forward.select(stride.scalar(size as f64), size - 1));
        let is_before_end = is_forward.select(position.compare("LT", end), position.compare("GT", end));
        is_set = is_set
            & is_before_end
            & (distance % stride).compare("EQ", 0)
            & (distance / stride).compare("GE", 0);
        coordinates.push(distance / stride);
    }
    Ok(is_set.select(values.index(&coordinates), x))
}
