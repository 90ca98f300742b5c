//! Pooling, and the arithmetic of sliding windows.

use irglot_shapes::Dim::Known;
use irglot_shapes::WindowDim;

use super::{Call, Outcome};
use crate::parameters::{padding_pairs, spatial_letters};
use crate::tree::{Dim, Shape, TensorType};

/// The padding on both sides of each axis together.
pub(super) fn padding(call: &Call, spatial: usize) -> Outcome<Shape> {
    let given = call.dims("padding")?;
    match padding_pairs(&given, spatial) {
        Some(pairs) => Ok(pairs.map(|(before, after)| before + after).collect()),
        None => refuse!("`padding` needs 1, {spatial} or {} entries, not {}", 2 * spatial, given.len()),
    }
}

/// How many windows fit in an axis that is already padded.
pub(super) fn window_count(extent: Dim, size: Dim, dilation: Dim, stride: Dim) -> Outcome<Dim> {
    let (Some(length), Some(size), Some(window_dilation), Some(stride)) =
        (extent.value(), size.value(), dilation.value(), stride.value())
    else {
        return Ok(Dim::Any);
    };
    let window = WindowDim { size: Known(size), stride, window_dilation, ..WindowDim::default() };
    let count = window.positions(Known(length))?;
    Ok(match (count.size(), extent) {
        (Some(count), Dim::Int64(_)) => Dim::Int64(count),
        (count, _) => count.map_or(Dim::Any, Dim::from),
    })
}

/// The data, and where its spatial axes stand.
fn spatial_axes(call: &mut Call, spatial: usize) -> Outcome<(TensorType, Vec<usize>)> {
    let (data, layout) = (call.tensor(0)?, call.layout("layout")?);
    let locate = |&letter: &u8| match layout.position(letter) {
        Some(axis) if layout.is_split(letter) => refuse!("the layout {layout} splits the pooled axis {axis}"),
        Some(axis) if axis < data.rank() => Ok(axis),
        Some(_) => refuse!("the layout {layout} needs rank {}, not {}", layout.rank(), data.rank()),
        None => refuse!("the layout {layout} has no axis {}", letter as char),
    };
    let axes = spatial_letters(spatial).iter().map(locate).collect::<Outcome<_>>()?;
    Ok((data, axes))
}

pub(crate) fn pool<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    let (mut data, axes) = spatial_axes(call, SPATIAL)?;
    let size = call.dims_for("pool_size", SPATIAL)?;
    let strides = call.dims_for("strides", SPATIAL)?;
    let dilation = call.dims_for("dilation", SPATIAL)?;
    let padding = padding(call, SPATIAL)?;
    for (index, axis) in axes.into_iter().enumerate() {
        let overhang = if call.flag("ceil_mode")? { strides[index] - 1 } else { 0.into() };
        let padded = data.shape[axis] + padding[index] + overhang;
        data.shape[axis] = window_count(padded, size[index], dilation[index], strides[index])?;
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn global(call: &mut Call) -> Outcome {
    let (mut data, axes) = spatial_axes(call, 2)?;
    for axis in axes {
        data.shape[axis] = Dim::ONE;
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn adaptive<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    let (mut data, axes) = spatial_axes(call, SPATIAL)?;
    let size = call.optional_dims("output_size")?.unwrap_or_default();
    for (index, axis) in axes.into_iter().enumerate() {
        data.shape[axis] = match size.len() {
            0 => data.shape[axis],
            1 => size[0],
            count if count == SPATIAL => size[index],
            count => refuse!("`output_size` needs 0, 1 or {SPATIAL} entries, not {count}"),
        };
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn gradient(call: &mut Call) -> Outcome {
    call.tensor(1)?;
    Ok(call.args[1])
}

pub(crate) fn sliding_window(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let axis = call.axis_of(&data)?;
    let window = call.dims_for("window_shape", data.rank() - axis)?;
    let strides = call.dims_for("strides", window.len())?;
    let mut shape = Shape::from_slice(&data.shape[..axis]);
    for (index, &extent) in data.shape[axis..].iter().enumerate() {
        shape.push(window_count(extent, window[index], Dim::ONE, strides[index])?);
    }
    shape.extend(window);
    call.returns(&shape, data.dtype)
}

pub(crate) fn stft(call: &mut Call) -> Outcome {
    let ([batch, samples], dtype) = call.ranked(0)?;
    let size = Dim::from(call.int("n_fft")?);
    let bins = if call.flag("onesided")? { size.floor_div(2) + 1 } else { size };
    let frames = window_count(samples, size, Dim::ONE, call.int("hop_length")?.into())?;
    call.returns(&[batch, bins, frames, 2.into()], dtype)
}
