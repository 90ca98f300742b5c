//! Reductions, scans, sorting and searching.

use irglot_relay::parameters::reduced_axes;
use irglot_shapes::WindowDim;

use super::Lowered;
use crate::Result;
use crate::call::Call;
use crate::program::Item;
use crate::stablehlo::Tensor;

/// The first argument, and the axes that are reduced.
fn reduced<'b>(call: &Call<'_, 'b>) -> Result<(Tensor<'b>, Vec<usize>)> {
    let x = call.arg(0)?;
    let is_reduced = reduced_axes(x.rank(), &call.ints("axis")?, call.flag("exclude")?)?;
    Ok((x, (0..x.rank()).filter(|&axis| is_reduced[axis]).collect()))
}

pub(super) fn reduce<'b>(call: &Call<'_, 'b>, name: &str) -> Lowered<'b> {
    let (x, axes) = reduced(call)?;
    Ok(x.reduce(name, &axes).reshape(call.shape()))
}

pub(super) fn mean<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, axes) = reduced(call)?;
    Ok(x.reduce("add", &axes).reshape(call.shape()) / x.count_along(&axes))
}

pub(super) fn variance<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, axes) = reduced(call)?;
    let deviation = x - call.arg(1)?;
    let count = x.count_along(&axes) - i64::from(call.flag("unbiased")?);
    Ok((deviation * deviation).reduce("add", &axes).reshape(call.shape()) / count)
}

/// Where the `maximum` or `minimum` is, counted through all reduced axes.
pub(super) fn position_of<'b>(call: &Call<'_, 'b>, name: &str) -> Lowered<'b> {
    let (x, axes) = reduced(call)?;
    let (sizes, count) = (axes.iter().map(|&axis| x.size(axis)).collect::<Vec<_>>(), x.count_along(&axes));
    let positions =
        call.builder.iota(call.element(), &[count], 0).reshape(&sizes).broadcast_in(x.shape(), &axes);
    let is_best = x.compare("EQ", x.reduce_keeping(name, &axes)) | x.compare("NE", x);
    let found = match call.flag("select_last_index")? {
        true => is_best.select(positions, 0).reduce("maximum", &axes),
        false => is_best.select(positions, count).reduce("minimum", &axes),
    };
    Ok(found.reshape(call.shape()))
}

pub(super) fn collapse_sum<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    let leading = x.rank().saturating_sub(call.shape().len());
    let axes: Vec<usize> =
        (0..x.rank()).filter(|&axis| axis < leading || call.size(axis - leading) != x.size(axis)).collect();
    Ok(x.reduce("add", &axes).reshape(call.shape()))
}

pub(super) fn scan<'b>(call: &Call<'_, 'b>, name: &str) -> Lowered<'b> {
    let x = call.arg(0)?.cast(call.element());
    let (x, axis) = if call.has("axis")? { (x, call.axis(x)?) } else { (x.flatten(), 0) };
    let size = x.size(axis).max(1);
    let prefix = WindowDim {
        size: size.into(),
        padding_low: size - 1 + i64::from(call.flag("exclusive")?),
        ..WindowDim::default()
    };
    Ok(x.reduce_window(name, |other| if other == axis { prefix } else { WindowDim::default() }).narrow(
        axis,
        0,
        x.size(axis),
    ))
}

/// The sorted values, and their former positions.
pub(super) fn sort<'b>(call: &Call<'_, 'b>) -> Result<[Tensor<'b>; 2]> {
    let x = call.arg(0)?;
    Ok(x.sort(call.axis(x)?, call.flag("is_ascend")?))
}

pub(super) fn top_k<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let (axis, [values, positions]) = (call.axis(call.arg(0)?)?, sort(call)?);
    let top = |sorted: Tensor<'b>| sorted.narrow(axis, 0, call.size(axis));
    Ok(match (call.results, call.string("ret_type")?) {
        ([_, index_type], _) => Item::tuple([top(values), top(positions).cast(index_type.element_or_self())]),
        (_, "values") => Item::Tensor(top(values)),
        _ => Item::Tensor(top(positions).cast(call.element())),
    })
}

/// A value belongs after all the elements that are smaller.
pub(super) fn search_sorted<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [sorted, values] = call.args()?;
    let (last, rank) = (sorted.rank().saturating_sub(1), values.rank());
    let (sorted, values) = (sorted.reshape_axes(last..last, &[1]), values.reshape_axes(rank..rank, &[1]));
    let is_before = sorted.compare(if call.flag("right")? { "LE" } else { "LT" }, values);
    Ok(is_before.cast(call.element()).reduce("add", &[rank]))
}
