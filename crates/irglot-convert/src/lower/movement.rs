//! Operators that cut, join, pad and repeat.

use irglot_relay::parameters::StridedRange;
use irglot_shapes::{Padding, SliceRange, signed_axis};

use super::Lowered;
use crate::Result;
use crate::call::Call;
use crate::program::Item;
use crate::stablehlo::{Tensor, concatenate};

/// The positions that a list of axes names in a tensor.
pub(super) fn positions(axes: &[i64], tensor: Tensor<'_>) -> Result<Vec<usize>> {
    axes.iter().map(|&axis| Ok(signed_axis("the axis", axis, tensor.rank())?)).collect()
}

pub(super) fn transpose<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    Ok(x.transpose(&if call.has("axes")? {
        positions(&call.ints("axes")?, x)?
    } else {
        (0..x.rank()).rev().collect()
    }))
}

pub(super) fn concatenate_tuple<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let parts = call.tuple(0)?;
    Ok(concatenate(&parts, call.axis(parts[0])?))
}

pub(super) fn stack<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let axis = call.axis_named("axis", call.shape().len())?;
    let parts: Vec<_> = call.tuple(0)?.iter().map(|part| part.reshape_axes(axis..axis, &[1])).collect();
    Ok(concatenate(&parts, axis))
}

pub(super) fn split<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let x = call.arg(0)?;
    let axis = call.axis(x)?;
    let lengths = call.results.iter().filter_map(|ty| ty.shape()?.get(axis));
    Ok(Item::tuple(
        lengths.scan(0, |start, &length| {
            Some(x.narrow(axis, std::mem::replace(start, *start + length), length))
        }),
    ))
}

pub(super) fn strided_slice<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    let axes = if call.has("axes")? { positions(&call.ints("axes")?, x)? } else { (0..x.rank()).collect() };
    let lists = [call.ints("begin")?, call.ints("end")?, call.ints("strides")?];
    let (mut ranges, mut reversed) = (x.whole(), Vec::new());
    for (index, axis) in axes.into_iter().enumerate() {
        let [begin, end, stride] = lists.each_ref().map(|list| list.get(index).copied());
        let range = StridedRange::new(x.size(axis), begin, end, stride, call.string("slice_mode")? == "size");
        // Going back is going forward in the reversed axis.
        let place = |index: i64| if range.stride < 0 { x.size(axis) - 1 - index } else { index };
        ranges[axis] = SliceRange {
            start: place(range.begin),
            limit: place(range.end),
            stride: range.stride.saturating_abs(),
        };
        reversed.extend((range.stride < 0).then_some(axis));
    }
    Ok(x.reverse(&reversed).slice(&ranges))
}

pub(super) fn slice_like<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let ranges: Vec<_> =
        call.shape().iter().map(|&limit| SliceRange { start: 0, limit, stride: 1 }).collect();
    Ok(call.arg(0)?.slice(&ranges))
}

pub(super) fn fifo_buffer<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [new, buffer] = call.args()?;
    let axis = call.axis(buffer)?;
    Ok(concatenate(&[buffer, new], axis).narrow(axis, new.size(axis), buffer.size(axis)))
}

pub(super) fn sliding_window<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, strides) = (call.arg(0)?, call.sizes("strides")?);
    let first = call.axis(x)?;
    let grid = call.shape().get(first..).unwrap_or_default();
    let iota = |axis| call.builder.iota(call.builder.int(32), grid, axis);
    let coordinates: Vec<_> = strides
        .iter()
        .enumerate()
        .map(|(axis, &stride)| iota(axis) * stride + iota(strides.len() + axis))
        .collect();
    Ok(x.gather(&(first..x.rank()).collect::<Vec<_>>(), &coordinates, |place| first + place))
}

pub(super) fn repeat<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    let axis = call.axis(x)?;
    let mut shape = x.shape().to_vec();
    shape.insert(axis + 1, call.int("repeats")?);
    let axes: Vec<usize> = (0..shape.len()).filter(|&other| other != axis + 1).collect();
    Ok(x.broadcast_in(&shape, &axes).reshape(call.shape()))
}

pub(super) fn tile<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    let x = x.reshape_axes(0..0, &vec![1; call.shape().len().saturating_sub(x.rank())]);
    let pairs = x.shape().iter().zip(call.shape()).flat_map(|(&size, &tiled)| [tiled / size.max(1), size]);
    let axes: Vec<usize> = (0..x.rank()).map(|axis| 2 * axis + 1).collect();
    Ok(x.broadcast_in(&pairs.collect::<Vec<_>>(), &axes).reshape(call.shape()))
}

pub(super) fn meshgrid<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let vectors = call.tuple(0)?;
    let is_swapped = call.string("indexing")? == "xy" && vectors.len() > 1;
    let axis = |index: usize| if is_swapped && index < 2 { 1 - index } else { index };
    Ok(Item::tuple(
        vectors.iter().enumerate().map(|(index, it)| it.flatten().broadcast_in(call.shape(), &[axis(index)])),
    ))
}

pub(super) fn dilate<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, strides) = (call.arg(0)?, call.sizes("strides")?);
    let between =
        |axis| Padding { interior: strides.get(axis).map_or(0, |stride| stride - 1), ..Padding::default() };
    Ok(x.pad(x.scalar(call.float("dilation_value")?), between))
}

/// The padding of an axis, given `[before, after]` for those from `first` on.
pub(super) fn edges(widths: &[[i64; 2]], first: usize) -> impl Fn(usize) -> Padding {
    move |axis| {
        let [low, high] =
            axis.checked_sub(first).and_then(|index| widths.get(index).copied()).unwrap_or_default();
        Padding { low, high, interior: 0 }
    }
}

pub(super) fn pad<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (mut x, widths) = (call.arg(0)?, call.pairs("pad_width")?);
    let mode = if call.name() == "nn.pad" { "pad_mode" } else { "mode" };
    // The element that stands for an index outside the axis. Indices are clamped, which repeats the edge.
    let source: fn(i64, i64) -> i64 = match call.string(mode)? {
        "constant" => return Ok(x.pad(call.arg(1)?.cast(x.element()).reshape(&[]), edges(&widths, 0))),
        "edge" => |index, _| index,
        "reflect" | "REFLECT" => |index, size| index.abs().min(2 * size - 2 - index),
        "SYMMETRIC" => |index, size| index.max(-index - 1).min(2 * size - 1 - index),
        _ => return call.unknown(mode),
    };
    for (axis, &[before, _]) in widths.iter().enumerate().filter(|&(_, &width)| width != [0, 0]) {
        let size = x.size(axis);
        x = x.take_each(axis, call.size(axis), |index| source(index - before, size));
    }
    Ok(x)
}
