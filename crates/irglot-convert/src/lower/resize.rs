//! Resizing, one axis at a time. Indices and weights are worked out beforehand, in `float32` as in TVM.

use super::pooling::spatial_axes;
use super::{Lowered, as_f32};
use crate::Result;
use crate::call::Call;
use crate::stablehlo::Tensor;

/// What TVM adds before it rounds down, and subtracts before it rounds up.
const EPSILON: f32 = 1e-5;

#[derive(Clone, Copy)]
enum Method {
    Nearest(fn(f32) -> f32),
    Linear,
    Cubic { alpha: f32, excludes_outside: bool },
}

/// Where in an input of `size` elements output `index` of `count` lies.
type Transformation = fn(f32, f32, f32) -> f32;

fn transformation(mode: &str) -> Option<Transformation> {
    Some(match mode {
        "half_pixel" => |index, size, count| (index + 0.5) * (size / count) - 0.5,
        "pytorch_half_pixel" => {
            |index, size, count| if count > 1.0 { (index + 0.5) * (size / count) - 0.5 } else { 0.0 }
        }
        "tf_half_pixel_for_nn" => |index, size, count| (index + 0.5) * (size / count),
        "asymmetric" => |index, size, count| size / count * index,
        "align_corners" | "tf_crop_and_resize" => {
            |index, size, count| (size - 1.0) / (count - 1.0).max(1.0) * index
        }
        _ => return None,
    })
}

fn method(call: &Call<'_, '_>, mode: &str) -> Result<Method> {
    Ok(match call.string("method")?.to_lowercase().as_str() {
        "linear" | "bilinear" | "trilinear" => Method::Linear,
        "cubic" | "bicubic" => Method::Cubic {
            alpha: if call.has("cubic_alpha")? { call.float("cubic_alpha")? as f32 } else { -0.5 },
            excludes_outside: call.flag("cubic_exclude")?,
        },
        "nearest_neighbor" => Method::Nearest(match (call.string("rounding_method")?, mode) {
            ("round", _) | ("", "align_corners") => f32::round,
            ("floor" | "", _) => |place| (place + EPSILON).floor(),
            ("ceil", _) => |place| (place - EPSILON).ceil(),
            ("round_prefer_floor", _) => |place| (place - 0.5).ceil(),
            ("round_prefer_ceil", _) => |place| (place + 0.5).floor(),
            _ => return call.unknown("rounding_method"),
        }),
        _ => return call.unknown("method"),
    })
}

/// The weight of an element at this distance in Keys' cubic convolution.
fn cubic(distance: f32, alpha: f32) -> f32 {
    match distance.abs() {
        near @ ..=1.0 => ((alpha + 2.0) * near - (alpha + 3.0)) * near * near + 1.0,
        far => alpha * (((far - 5.0) * far + 8.0) * far - 4.0),
    }
}

/// Gives an axis `count` elements, each read at its `place` in the input. Indices past the edges are clamped.
fn resample<'b>(
    x: Tensor<'b>,
    axis: usize,
    count: i64,
    method: Method,
    place: impl Fn(i64) -> f32,
) -> Tensor<'b> {
    let taps = match method {
        Method::Nearest(round) => return x.take_each(axis, count, |index| round(place(index)) as i64),
        Method::Linear => 0..=1,
        Method::Cubic { .. } => -1..=2,
    };
    let source = |index: i64, tap: i64| (place(index).floor() as i64).saturating_add(tap);
    let weight = |index: i64, tap: i64| {
        let distance = source(index, tap) as f32 - place(index);
        match method {
            Method::Cubic { excludes_outside: true, .. }
                if !(0..x.size(axis)).contains(&source(index, tap)) =>
            {
                0.0
            }
            Method::Cubic { alpha, .. } => cubic(distance, alpha),
            _ => 1.0 - distance.abs(),
        }
    };
    let (x, total) = (as_f32(x), |index| taps.clone().map(|tap| weight(index, tap)).sum::<f32>());
    let terms = taps.clone().map(|tap| {
        let values = x.take_each(axis, count, |index| source(index, tap));
        values
            * x.builder()
                .table(x.element(), count, |index| (weight(index, tap) / total(index)).into())
                .along(axis, values)
    });
    terms.reduce(|sum, term| sum + term).unwrap_or(x)
}

fn resize_by<'b>(call: &Call<'_, 'b>, mode: &str) -> Lowered<'b> {
    let Some(transformation) = transformation(mode) else {
        return call.unknown("coordinate_transformation_mode");
    };
    let (mut x, method, axes) = (call.arg(0)?, method(call, mode)?, spatial_axes(call)?);
    let (region, mut is_inside) = (call.floats("roi")?, Vec::new());
    for (index, &axis) in axes.iter().enumerate() {
        let (size, count) = (x.size(axis), call.size(axis));
        // The 3-D operator lists its region from the width to the depth.
        let entry = if axes.len() == 3 { 2 - index } else { index };
        let crop =
            region.get(entry).zip(region.get(axes.len() + entry)).filter(|_| mode == "tf_crop_and_resize");
        let place = move |index: i64| match crop
            .map(|(&start, &end)| (start as f32, end as f32, size as f32 - 1.0))
        {
            Some((start, end, last)) if count > 1 => {
                start * last + index as f32 * (end - start) * last / (count - 1) as f32
            }
            Some((start, end, last)) => 0.5 * (start + end) * last,
            None => transformation(index as f32, size as f32, count as f32),
        };
        x = match method {
            // In two dimensions a whole scale repeats each element, whatever the rounding.
            Method::Nearest(_)
                if mode == "asymmetric" && axes.len() == 2 && count.checked_rem(size) == Some(0) =>
            {
                x.take_each(axis, count, |index| index / (count / size))
            }
            _ => resample(x, axis, count, method, place),
        };
        let lies_inside = move |index| u8::from((0.0..=size as f32 - 1.0).contains(&place(index))).into();
        is_inside.extend(crop.map(|_| (axis, call.builder.table(call.builder.int(1), count, lies_inside))));
    }
    for (axis, is_inside) in is_inside {
        x = is_inside.along(axis, x).select(x, call.float("extrapolation_value")?);
    }
    Ok(x.cast(call.element()))
}

pub(super) fn resize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    resize_by(call, call.string("coordinate_transformation_mode")?)
}

pub(super) fn upsample<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    match call.name() {
        "nn.upsampling" => {
            resize_by(call, if call.flag("align_corners")? { "align_corners" } else { "asymmetric" })
        }
        _ => resize(call),
    }
}
