//! Operators of detection and optical flow.

use irglot_relay::parameters::padding_pairs;

use super::Lowered;
use super::movement::edges;
use crate::call::Call;
use crate::stablehlo::concatenate;

/// Compares each patch of one image with those around the same place in another.
pub(super) fn correlation<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let padding = call.sizes("padding")?;
    let padding: Vec<[i64; 2]> =
        padding_pairs(&padding, 2).ok_or("`padding` has the wrong length")?.map(Into::into).collect();
    let [first, second] = call.args()?.map(|x| x.pad(x.scalar(0.0), edges(&padding, 2)));
    let (kernel, reach, step) =
        (call.int("kernel_size")?, call.int("max_displacement")?, call.int("stride2")?.max(1));
    let (stride, radius) = (call.int("stride1")?, reach / step);
    // Displacements, outputs and taps, each down and across.
    let shape = [2 * radius + 1, 2 * radius + 1, call.size(2), call.size(3), kernel, kernel];
    let iota = |axis| call.builder.iota(call.builder.int(32), &shape, axis);
    let own = [0, 1].map(|axis| iota(axis + 2) * stride + iota(axis + 4) + reach);
    let displaced = [0, 1].map(|axis| own[axis] + (iota(axis) - radius) * step);
    let [x, y] =
        [(first, own), (second, displaced)].map(|(image, at)| image.gather(&[2, 3], &at, |place| place + 2));
    let scores = if call.flag("is_multiply")? { x * y } else { (x - y).abs() };
    Ok(scores.mean(&[1, 6, 7]).reshape(call.shape()))
}

/// The corners of boxes around each pixel: one for each size, and one for each ratio but the first.
pub(super) fn multibox_prior<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (image, sizes, ratios) = (call.arg(0)?, call.floats("sizes")?, call.floats("ratios")?);
    let (&[step_y, step_x], &[offset_y, offset_x], Some(&first)) =
        (&call.floats("steps")?[..], &call.floats("offsets")?[..], sizes.first())
    else {
        return Err("it needs a size, two steps and two offsets".to_owned());
    };
    let boxes: Vec<(f64, f64)> = sizes
        .iter()
        .map(|&size| (size, 1.0))
        .chain(ratios.iter().skip(1).map(|ratio| (first, ratio.sqrt())))
        .collect();
    let shape = [image.size(2), image.size(3), boxes.len() as i64, 1];
    let centre = |axis: usize, step: f64, offset: f64| {
        (call.builder.iota(call.element(), &shape, axis) + offset)
            * if step > 0.0 { step } else { 1.0 / shape[axis] as f64 }
    };
    let half = |extent: &dyn Fn((f64, f64)) -> f64| {
        call.builder
            .table(call.element(), shape[2], |index| extent(boxes[index as usize]) / 2.0)
            .broadcast_in(&shape, &[2])
    };
    let (x, width) =
        (centre(1, step_x, offset_x), half(&|(size, skew)| size * skew * shape[0] as f64 / shape[1] as f64));
    let (y, height) = (centre(0, step_y, offset_y), half(&|(size, skew)| size / skew));
    let corners = concatenate(&[x - width, y - height, x + width, y + height], 3).reshape(call.shape());
    Ok(if call.flag("clip")? { corners.max(0).min(1) } else { corners })
}

/// The maximum in each bin of each region, or 0 in an empty bin.
pub(super) fn roi_pool<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    const EPSILON: f64 = 1e-5;
    let ([images, regions], scale) = (call.args()?, call.float("spatial_scale")?);
    if call.string("layout")? != "NCHW" {
        return call.unknown("layout");
    }
    let (mut x, mut is_filled) =
        (images.take(0, regions.at(1, 0)), call.builder.scalar(call.builder.int(1), 1.0));
    for axis in [2, 3] {
        // A region is its image, and then x and y of two corners.
        let shape = [regions.size(0), call.size(axis), x.size(axis)];
        let [start, end] = [4, 6].map(|entry| {
            (regions.at(1, entry - axis as i64) * scale).unary("round_nearest_afz").broadcast_in(&shape, &[0])
        });
        let [bin, place] = [1, 2].map(|along| call.builder.iota(regions.element(), &shape, along));
        let length = (end - start + 1).max(1) / call.size(axis);
        let is_inside = place.compare("GE", (bin * length + EPSILON).unary("floor") + start)
            & place.compare("LT", ((bin + 1) * length - EPSILON).unary("ceil") + start);
        let spread = [
            x.shape().get(..axis).ok_or("the data must have rank 4")?,
            &[call.size(axis)],
            &x.shape()[axis..],
        ]
        .concat();
        let pixels = is_inside
            .broadcast_in(&spread, &[0, axis, axis + 1])
            .select(x.reshape_axes(axis..axis, &[1]), f64::NEG_INFINITY);
        x = pixels.reduce("maximum", &[axis + 1]);
        is_filled = is_filled & is_inside.reduce("or", &[2]).broadcast_in(call.shape(), &[0, axis]);
    }
    Ok(is_filled.select(x, 0))
}

/// Darknet's `reorg`, which reads its input as if that had fewer channels and larger images.
pub(super) fn reorganize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, stride) = (call.arg(0)?, call.int("stride")?);
    let area = stride.saturating_mul(stride).max(1);
    if x.size(1) % area != 0 {
        return Err("the channels must be a multiple of the square of `stride`".to_owned());
    }
    let blocks = x.reshape(&[x.size(0), x.size(1) / area, x.size(2), stride, x.size(3), stride]);
    Ok(blocks.transpose(&[0, 3, 5, 1, 2, 4]).reshape(call.shape()))
}
