//! Operators that read images at coordinates held in a tensor.

use irglot_relay::parameters::Layout;
use irglot_shapes::{Convolution, ConvolutionDimensions, WindowDim};

use super::elementwise::floor_mod;
use super::layout::{as_nchw, rearrange};
use super::pooling::window;
use super::{Lowered, as_f32};
use crate::call::Call;
use crate::stablehlo::Tensor;

/// Images with channels on axis 1, to be read at whole coordinates. The result has its channels there too.
#[derive(Clone, Copy)]
struct Images<'b> {
    pixels: Tensor<'b>,
    /// The image that each coordinate is in.
    batch: Tensor<'b>,
    /// Whether what lies outside is 0, and not the nearest edge.
    has_zeros_outside: bool,
}

/// Lets a value for each coordinate apply to all channels.
fn for_all_channels(x: Tensor<'_>) -> Tensor<'_> {
    x.reshape_axes(1..1, &[1])
}

impl<'b> Images<'b> {
    fn read(self, coordinates: &[Tensor<'b>]) -> Tensor<'b> {
        let axes: Vec<usize> = [0].into_iter().chain(2..self.pixels.rank()).collect();
        let pixels =
            self.pixels.gather(&axes, &[&[self.batch], coordinates].concat(), |place| place + place.min(1));
        let bounded = coordinates.iter().enumerate().filter(|_| self.has_zeros_outside);
        let is_inside = bounded
            .map(|(index, it)| it.is_within(self.pixels.size(index + 2)))
            .reduce(|all, next| all & next);
        is_inside.map_or(pixels, |is_inside| for_all_channels(is_inside).select(pixels, 0))
    }

    /// Interpolates linearly along each of the axes that `whole` does not cover yet.
    fn interpolate(self, whole: &[Tensor<'b>], places: &[Tensor<'b>]) -> Tensor<'b> {
        let Some((&place, rest)) = places.split_first() else { return self.read(whole) };
        let below = place.unary("floor");
        let [low, high] = [below, below + 1].map(|index| self.interpolate(&[whole, &[index]].concat(), rest));
        let fraction = for_all_channels(place - below);
        low * (-fraction + 1) + high * fraction
    }

    fn sample(self, call: &Call<'_, 'b>, places: &[Tensor<'b>]) -> Lowered<'b> {
        match call.string("method")? {
            "bilinear" => Ok(self.interpolate(&[], places)),
            "nearest" | "nearest_neighbor" => {
                Ok(self
                    .read(&places.iter().map(|place| place.unary("round_nearest_afz")).collect::<Vec<_>>()))
            }
            _ => call.unknown("method"),
        }
    }
}

pub(super) fn affine_grid<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let matrices = call.arg(0)?;
    let column = |index| matrices.at(2, index).broadcast_in(call.shape(), &[0, 1]);
    let place = |axis| {
        call.builder.iota(call.element(), call.shape(), axis) * (2.0 / (call.size(axis) - 1).max(1) as f64)
            - 1
    };
    Ok(column(0) * place(3) + column(1) * place(2) + column(2))
}

pub(super) fn grid_sample<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [pixels, grid] = call.args()?;
    if !call.string("layout")?.starts_with("NC") || !(4..=5).contains(&pixels.rank()) {
        return call.unknown("layout");
    }
    let (aligns_corners, padding) = (call.flag("align_corners")?, call.string("padding_mode")?);
    let place = |axis: usize| {
        // The grid lists coordinates from the last axis to the first, each from -1 to 1.
        let (unit, size) = (grid.at(1, (pixels.rank() - 1 - axis) as i64), pixels.size(axis) as f64);
        let (start, length) = if aligns_corners { (0.0, size - 1.0) } else { (-0.5, size) };
        let mut offset = (unit + 1) * length / 2;
        if padding == "reflection" && length > 0.0 {
            offset = -(floor_mod(offset, offset.scalar(2.0 * length)) - length).abs() + length;
        }
        if padding == "zeros" { offset + start } else { (offset + start).max(0).min(size - 1.0) }
    };
    let places: Vec<_> = (2..pixels.rank()).map(place).collect();
    Images { pixels, batch: places[0].positions(0), has_zeros_outside: true }.sample(call, &places)
}

pub(super) fn crop_and_resize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let ([_, boxes, batch], counts) = (call.args()?, call.sizes("crop_size")?);
    let (boxes, shape) = (as_f32(boxes), [&[boxes.size(0)], &counts[..]].concat());
    as_nchw(call, "layout", |pixels| {
        let place = |axis: usize| {
            let [start, end] =
                [axis - 1, axis + 1].map(|entry| boxes.at(1, entry as i64).broadcast_in(&shape, &[0]));
            let (last, steps) = (pixels.size(axis + 1) - 1, shape.get(axis).map_or(0, |count| count - 1));
            match steps {
                0 => (start + end) * 0.5 * last,
                _ => {
                    start * last
                        + call.builder.iota(boxes.element(), &shape, axis) * (end - start) * last / steps
                }
            }
        };
        let places = [place(1), place(2)];
        let images = Images {
            pixels: as_f32(pixels),
            batch: batch.broadcast_in(&shape, &[0]),
            has_zeros_outside: false,
        };
        let is_inside = |axis: usize| {
            places[axis].compare("GE", 0) & places[axis].compare("LE", pixels.size(axis + 2) - 1)
        };
        let crops = for_all_channels(is_inside(0) & is_inside(1))
            .select(images.sample(call, &places)?, call.float("extrapolation_value")?);
        Ok(crops.cast(call.element()))
    })
}

pub(super) fn roi_align<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let ([pixels, regions], samples) = (call.args()?, call.int("sample_ratio")?);
    let (&[rows, columns], 1..) = (&call.sizes("pooled_size")?[..], samples) else {
        return Err("without a `sample_ratio`, the number of samples depends on the data".to_owned());
    };
    let (layout, standard, scale) =
        (call.layout("layout")?, Layout::standard("NC", 2), call.float("spatial_scale")?);
    let (pixels, shape) =
        (rearrange(pixels, &layout, &standard)?, [regions.size(0), rows, columns, samples, samples]);
    // A region is its image, and then x and y of two corners.
    let entry = |index: usize| regions.at(1, index as i64).broadcast_in(&shape, &[0]);
    let iota = |axis| call.builder.iota(regions.element(), &shape, axis);
    let places = [1, 2].map(|axis| {
        let (start, end) = (entry(3 - axis) * scale, entry(5 - axis) * scale);
        let bin = (end - start).max(1) / shape[axis];
        start + iota(axis) * bin + (iota(axis + 2) + 0.5) * bin / samples
    });
    // A sample counts if it is within one pixel of the image.
    let is_near =
        |axis: usize| places[axis].compare("GE", -1) & places[axis].compare("LE", pixels.size(axis + 2));
    let clamped = [0, 1].map(|axis| places[axis].max(0).min(pixels.size(axis + 2) - 1));
    let values = Images { pixels, batch: entry(0), has_zeros_outside: false }.interpolate(&[], &clamped);
    let values = for_all_channels(is_near(0) & is_near(1)).select(values, 0);
    let pooled = match call.string("mode")? {
        "avg" => values.reduce("add", &[4, 5]) / values.count_along(&[4, 5]),
        "max" => values.reduce("maximum", &[4, 5]),
        _ => return call.unknown("mode"),
    };
    rearrange(pooled, &standard, &layout)
}

/// Reads each tap at its own offset, which leaves a pointwise convolution over channels and taps.
pub(super) fn deformable_convolution<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (layout, standard) = (call.layout("data_layout")?, Layout::standard("NC", 2));
    let (pixels, offsets) =
        (rearrange(call.arg(0)?, &layout, &standard)?, rearrange(call.arg(1)?, &layout, &standard)?);
    let weights = rearrange(call.arg(2)?, &call.layout("kernel_layout")?, &Layout::standard("OI", 2))?;
    let (window, groups) =
        (window(call, &weights.shape()[2..], "dilation")?, call.int("deformable_groups")?.max(1));
    // Each group of channels has offsets of its own, and so counts as an image.
    let pixels = pixels.reshape_axes(0..2, &[pixels.size(0) * groups, pixels.size(1) / groups]);
    let offsets = offsets.reshape_axes(0..2, &[pixels.size(0), weights.size(2), weights.size(3), 2]);
    let places = [0, 1].map(|axis| {
        let (offset, dim) = (offsets.at(3, axis as i64), window[axis]);
        let iota = |along| call.builder.iota(offset.element(), offset.shape(), along);
        iota(axis + 3) * dim.stride - dim.padding_low + iota(axis + 1) * dim.window_dilation + offset
    });
    let is_inside = places[0].is_within(pixels.size(2)) & places[1].is_within(pixels.size(3));
    let taps =
        Images { pixels, batch: is_inside.positions(0), has_zeros_outside: false }.interpolate(&[], &places);
    let taps = for_all_channels(is_inside).select(taps, 0).merge_axes(1..4);
    let taps = taps
        .reshape_axes(0..2, &[taps.size(0) / groups, taps.size(1).saturating_mul(groups)])
        .cast(call.element());

    let (window, feature_groups) = (vec![WindowDim::default(); 2], call.int("groups")?);
    let pointwise = Convolution {
        dimensions: ConvolutionDimensions::channels_first(2),
        window,
        feature_groups,
        batch_groups: 1,
    };
    let result =
        taps.convolve(weights.merge_axes(1..4).reshape_axes(2..2, &[1, 1]).cast(call.element()), &pointwise);
    rearrange(
        result,
        &standard,
        &if call.string("out_layout")?.is_empty() { layout } else { call.layout("out_layout")? },
    )
}
