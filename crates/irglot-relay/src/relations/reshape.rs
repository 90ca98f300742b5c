//! Operators that rearrange axes.

use super::{Call, Outcome, axis_index, bounded_count};
use crate::tree::{Dim, Shape};

// The codes that `newshape` may hold in place of an extent.
const COPY: i64 = 0;
const INFER: i64 = -1;
const COPY_REST: i64 = -2;
const MERGE: i64 = -3;
const SPLIT: i64 = -4;

pub(crate) fn reshape(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.returns(&apply_codes(&data.shape, &call.dims("newshape")?, call.flag("allowzero")?)?, data.dtype)
}

/// Reads the codes from right to left.
pub(crate) fn reverse_reshape(call: &mut Call) -> Outcome {
    let (mut data, mut codes) = (call.tensor(0)?, call.dims("newshape")?);
    data.shape.reverse();
    codes.reverse();
    let mut shape = apply_codes(&data.shape, &codes, call.flag("allowzero")?)?;
    shape.reverse();
    call.returns(&shape, data.dtype)
}

fn apply_codes(input: &[Dim], codes: &[Dim], allow_zero: bool) -> Outcome<Shape> {
    let mut shape = Shape::new();
    let mut inferred = None;
    // Axes that a code carries over cancel out, so `-1` can be known even when they are not.
    let (mut free_input, mut free_output) = (Dim::ONE, Dim::ONE);
    let (mut axes, mut codes) = (input.iter().copied(), codes.iter().copied());
    let take = |axes: &mut dyn Iterator<Item = Dim>| match axes.next() {
        Some(dim) => Ok(dim),
        None => refuse!("`newshape` refers to more axes than there are"),
    };
    while let Some(code) = codes.next() {
        match code.value() {
            Some(COPY) if !allow_zero => shape.push(take(&mut axes)?),
            Some(COPY_REST) => shape.extend(axes.by_ref()),
            Some(MERGE) => shape.push(take(&mut axes)? * take(&mut axes)?),
            Some(SPLIT) => shape.extend(split_axis(take(&mut axes)?, take(&mut codes)?, take(&mut codes)?)?),
            Some(..SPLIT) => refuse!("{code} is not a code of `newshape`"),
            value => {
                if value == Some(INFER) {
                    ensure!(inferred.replace(shape.len()).is_none(), "`newshape` may hold only one -1");
                } else {
                    free_output = free_output * code;
                }
                free_input = free_input * axes.next().unwrap_or(Dim::ONE);
                shape.push(code);
            }
        }
    }
    if let Some(index) = inferred {
        ensure!(!free_output.is(0), "-1 cannot be inferred beside an extent of 0");
        shape[index] = axes.fold(free_input, |product, dim| product * dim).floor_div(free_output);
    }
    irglot_shapes::reshape(input, &shape)?;
    Ok(shape)
}

fn split_axis(whole: Dim, first: Dim, second: Dim) -> Outcome<[Dim; 2]> {
    match (first.is(INFER), second.is(INFER)) {
        (true, true) => refuse!("-4 may be followed by only one -1"),
        (true, false) => Ok([whole.floor_div(second), second]),
        (false, true) => Ok([first, whole.floor_div(first)]),
        (false, false) => Ok([first, second]),
    }
}

pub(crate) fn reshape_like(call: &mut Call) -> Outcome {
    let (data, like) = (call.tensor(0)?, call.tensor(1)?);
    let range = |begin: &str, end: &str, rank: usize| {
        let bound = |index: i64| if index < 0 { index + rank as i64 } else { index };
        let (from, to) = (bound(call.int(begin)?), call.optional_int(end)?.map_or(rank as i64, bound));
        ensure!(0 <= from && from <= to && to <= rank as i64, "`{begin}` and `{end}` name no range of axes");
        Ok(from as usize..to as usize)
    };
    let replaced = range("lhs_begin", "lhs_end", data.rank())?;
    let inserted = range("rhs_begin", "rhs_end", like.rank())?;
    let shape = [&data.shape[..replaced.start], &like.shape[inserted], &data.shape[replaced.end..]].concat();
    irglot_shapes::reshape(&data.shape, &shape)?;
    call.returns(&shape, data.dtype)
}

pub(crate) fn expand_dims(call: &mut Call) -> Outcome {
    let mut data = call.tensor(0)?;
    let axis = axis_index(call.int("axis")?, data.rank() + 1)?;
    let count = bounded_count(call.int("num_newaxis")?, "`num_newaxis`")?;
    data.shape.insert_many(axis, std::iter::repeat_n(Dim::ONE, count));
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn squeeze(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let mut dropped = vec![false; data.rank()];
    match call.optional_ints("axis")?.filter(|axes| !axes.is_empty()) {
        Some(axes) => {
            for axis in axes {
                let index = axis_index(axis, data.rank())?;
                ensure!(
                    data.shape[index].may_equal(1),
                    "axis {axis} has extent {}, not 1",
                    data.shape[index]
                );
                dropped[index] = true;
            }
        }
        None => {
            ensure!(data.shape.iter().all(|dim| dim.value().is_some()), "a dynamic shape needs `axis`");
            dropped = data.shape.iter().map(|dim| dim.is(1)).collect();
        }
    }
    let shape: Shape =
        data.shape.iter().zip(dropped).filter(|(_, dropped)| !dropped).map(|(&dim, _)| dim).collect();
    call.returns(&shape, data.dtype)
}

pub(crate) fn transpose(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let axes = call.optional_ints("axes")?.unwrap_or_else(|| (0..data.rank() as i64).rev().collect());
    let axes: Vec<i64> =
        axes.into_iter().map(|axis| Ok(axis_index(axis, data.rank())? as i64)).collect::<Outcome<_>>()?;
    call.returns(&irglot_shapes::transpose(&data.shape, &axes)?, data.dtype)
}

pub(crate) fn repeat(call: &mut Call) -> Outcome {
    let mut data = call.tensor(0)?;
    let axis = call.axis_of(&data)?;
    data.shape[axis] = data.shape[axis] * call.positive("repeats")?;
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn tile(call: &mut Call) -> Outcome {
    let (mut data, repeats) = (call.tensor(0)?, call.dims("reps")?);
    ensure!(!repeats.is_empty(), "`reps` must not be empty");
    let missing = repeats.len().saturating_sub(data.rank());
    data.shape.insert_many(0, std::iter::repeat_n(Dim::ONE, missing));
    for (dim, &count) in data.shape.iter_mut().rev().zip(repeats.iter().rev()) {
        ensure!(count.value().is_none_or(|count| count > 0), "`reps` must be positive, not {count}");
        *dim = *dim * count;
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn layout_transform(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.returns(&call.layout("src_layout")?.convert(&data.shape, &call.layout("dst_layout")?)?, data.dtype)
}

/// These layouts spell out every extent, as in `2i16j4i`.
pub(crate) fn auto_scheduler_layout_transform(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let layout = call.string("dst_layout")?;
    let numbers = layout.split(|letter: char| !letter.is_ascii_digit()).filter(|number| !number.is_empty());
    match numbers.map(|number| number.parse::<i64>().map(Dim::from)).collect::<Result<Shape, _>>() {
        Ok(shape) => call.returns(&shape, data.dtype),
        Err(_) => refuse!("{layout:?} is not a layout"),
    }
}
