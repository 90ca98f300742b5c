//! Pools.

use irglot_relay::parameters::{Layout, padding_pairs, spatial_letters};
use irglot_shapes::{Padding, WindowDim, known};

use super::Lowered;
use super::layout::{as_nchw, rearrange};
use crate::Result;
use crate::call::Call;
use crate::stablehlo::Tensor;

/// The axes that are pooled or resized, for an operator whose name ends in their number and a `d`, or else two.
pub(super) fn spatial_axes(call: &Call<'_, '_>) -> Result<Vec<usize>> {
    let count = [1, 3].into_iter().find(|count| call.name().ends_with(&format!("{count}d"))).unwrap_or(2);
    let layout = call.layout("layout")?;
    let axis = |&letter: &u8| {
        layout.position(letter).filter(|&axis| axis < call.shape().len() && !layout.is_split(letter))
    };
    spatial_letters(count)
        .iter()
        .map(axis)
        .collect::<Option<_>>()
        .ok_or(format!("the layout {layout} does not fit it"))
}

/// The window for each of the attribute's entries.
pub(super) fn window(call: &Call<'_, '_>, sizes: &[i64], dilation: &str) -> Result<Vec<WindowDim>> {
    let padding = call.sizes("padding")?;
    let padding = padding_pairs(&padding, sizes.len()).ok_or("`padding` has the wrong length")?;
    let padding: Vec<i64> = padding.flat_map(<[i64; 2]>::from).collect();
    Ok(WindowDim::from_lists(&known(sizes), &call.sizes("strides")?, &padding, &[], &call.sizes(dilation)?))
}

/// Each pooled axis, with its window.
fn windows(call: &Call<'_, '_>) -> Result<Vec<(usize, WindowDim)>> {
    Ok(spatial_axes(call)?.into_iter().zip(window(call, &call.sizes("pool_size")?, "dilation")?).collect())
}

/// The window for each axis of the data, with the room that `ceil_mode` adds.
fn whole_window(call: &Call<'_, '_>) -> Result<Vec<WindowDim>> {
    let (mut whole, rounds_up) = (vec![WindowDim::default(); call.shape().len()], call.flag("ceil_mode")?);
    for (axis, dim) in windows(call)? {
        whole[axis] =
            WindowDim { padding_high: dim.padding_high + if rounds_up { dim.stride - 1 } else { 0 }, ..dim };
    }
    Ok(whole)
}

fn pool<'b>(call: &Call<'_, 'b>, x: Tensor<'b>, name: &str) -> Lowered<'b> {
    let window = whole_window(call)?;
    Ok(x.reduce_window(name, |axis| window.get(axis).copied().unwrap_or_default()))
}

pub(super) fn max<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    pool(call, call.arg(0)?, "maximum")
}

/// Divides by the product of a count for each axis, which may vary along it.
fn divide<'b>(sum: Tensor<'b>, counts: impl IntoIterator<Item = (usize, impl Fn(i64) -> i64)>) -> Tensor<'b> {
    let (mut common, mut varying) = (1f64, None);
    for (axis, count) in counts {
        let size = sum.size(axis);
        if size <= irglot_syntax::limits::EXPANSION as i64 && (1..size).all(|index| count(index) == count(0))
        {
            common *= count(0) as f64;
        } else {
            let table =
                sum.builder().table(sum.element(), size, |index| count(index) as f64).along(axis, sum);
            varying = Some(varying.map_or(table, |others| table * others));
        }
    }
    match varying {
        Some(counts) => sum / (counts * common).max(1),
        None => sum / common.max(1.0),
    }
}

pub(super) fn average<'b>(call: &Call<'_, 'b>, x: Tensor<'b>) -> Lowered<'b> {
    divide_by_windows(call, pool(call, x, "add")?, x)
}

/// Divides by the number of elements of `x` that count in each window.
fn divide_by_windows<'b>(call: &Call<'_, 'b>, pooled: Tensor<'b>, x: Tensor<'b>) -> Lowered<'b> {
    let counts_padding = call.flag("count_include_pad")?;
    let count = |(axis, dim): (usize, WindowDim)| {
        let (before, after) = if counts_padding { (dim.padding_low, dim.padding_high) } else { (0, 0) };
        (axis, move |index: i64| {
            // The taps of the window that fall between the first and the last element that counts.
            let (start, spread) = (index * dim.stride - dim.padding_low, dim.window_dilation.max(1));
            let first = (spread - 1 - before - start).div_euclid(spread).max(0);
            let last =
                (x.size(axis) + after - 1 - start).div_euclid(spread).min(dim.size.size().unwrap_or(1) - 1);
            (last - first + 1).max(0)
        })
    };
    Ok(divide(pooled, windows(call)?.into_iter().map(count)))
}

/// Each element gets its share of every window that it is in.
pub(super) fn average_gradient<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let ([gradient, x], window) = (call.args()?, whole_window(call)?);
    let backwards = |axis: usize| {
        let dim = window.get(axis).copied().unwrap_or_default();
        let reach = (dim.size.size().unwrap_or(1) - 1) * dim.window_dilation;
        let padding_high = x.size(axis) - 1 - (gradient.size(axis) - 1) * dim.stride + dim.padding_low;
        WindowDim {
            stride: 1,
            base_dilation: dim.stride,
            padding_low: reach - dim.padding_low,
            padding_high,
            ..dim
        }
    };
    Ok(divide_by_windows(call, gradient, x)?.reduce_window("add", backwards))
}

pub(super) fn max_gradient<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    Ok(call.arg(1)?.scatter_to_maxima(call.arg(0)?, &whole_window(call)?))
}

/// Output `i` of `n` pools from `⌊i·size/n⌋` up to `⌈(i + 1)·size/n⌉`.
pub(super) fn adaptive<'b>(call: &Call<'_, 'b>, name: &str) -> Lowered<'b> {
    let (input, axes) = (call.arg(0)?, spatial_axes(call)?);
    let range = |axis: usize, index: i64| {
        let (size, count) = (i128::from(input.size(axis)), i128::from(call.size(axis).max(1)));
        let (start, end) =
            (i128::from(index) * size / count, (i128::from(index + 1) * size + count - 1) / count);
        start as i64..end as i64
    };
    let (whole, partial): (Vec<usize>, Vec<usize>) = axes.iter().partition(|&&axis| call.size(axis) == 1);
    let mut x = input.reduce_keeping(name, &whole);
    for axis in partial {
        let (count, builder) = (call.size(axis), call.builder);
        let longest = x.size(axis) / count.max(1) + 2;
        let bound = |bound: &dyn Fn(i64) -> i64| {
            builder.table(builder.int(32), count, |index| bound(index) as f64).reshape(&[count, 1])
        };
        let indices =
            bound(&|index| range(axis, index).start) + builder.iota(builder.int(32), &[count, longest], 1);
        let ends = bound(&|index| range(axis, index).end);
        // Reading the last element again changes no maximum.
        x = x.take(axis, indices.min(ends - 1));
        if name == "add" {
            x = indices.compare("LT", ends).broadcast_in(x.shape(), &[axis, axis + 1]).select(x, 0);
        }
        x = x.reduce(name, &[axis + 1]);
    }
    let count = |&axis: &usize| (axis, move |index| range(axis, index).end - range(axis, index).start);
    Ok(if name == "add" { divide(x, axes.iter().map(count)) } else { x })
}

/// The maximum of the input plus the weights. TVM pads with zeros.
pub(super) fn dilation<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let weights = rearrange(call.arg(1)?, &call.layout("kernel_layout")?, &Layout::standard("I", 2))?;
    let window = window(call, &weights.shape()[1..], "dilations")?;
    as_nchw(call, "data_layout", |x| {
        let edge = |axis: usize| axis.checked_sub(2).map_or(WindowDim::default(), |index| window[index]);
        let mut patches = x.pad(x.scalar(0.0), |axis| Padding {
            low: edge(axis).padding_low,
            high: edge(axis).padding_high,
            interior: 0,
        });
        for axis in [3, 2] {
            let count = edge(axis).positions(x.size(axis).into())?.size().unwrap_or(0);
            let iota =
                |along| call.builder.iota(call.builder.int(32), &[count, weights.size(axis - 1)], along);
            patches = patches.take(axis, iota(0) * edge(axis).stride + iota(1) * edge(axis).window_dilation);
        }
        let sums = patches.cast(call.element())
            + weights.cast(call.element()).broadcast_in(patches.shape(), &[1, 3, 5]);
        Ok(sums.reduce("maximum", &[3, 5]))
    })
}
