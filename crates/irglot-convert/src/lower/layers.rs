//! Activations, norms and losses, all as in inference.

use irglot_shapes::WindowDim;

use super::Lowered;
use super::movement::positions;
use crate::Result;
use crate::call::Call;
use crate::program::Item;
use crate::stablehlo::Tensor;

pub(super) fn bias_add<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, bias] = call.args()?;
    Ok(x + bias.along(call.axis(x)?, x))
}

pub(super) fn leak<'b>(x: Tensor<'b>, slope: Tensor<'b>) -> Tensor<'b> {
    x.compare("GT", 0).select(x, x * slope)
}

pub(super) fn prelu<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, slopes] = call.args()?;
    Ok(leak(x, slopes.along(call.axis(x)?, x)))
}

/// The first argument less its maximum along the axis, so that no exponential overflows.
fn shifted<'b>(call: &Call<'_, 'b>) -> Result<(Tensor<'b>, [usize; 1])> {
    let x = call.arg(0)?;
    let axes = [call.axis(x)?];
    Ok((x - x.reduce_keeping("maximum", &axes), axes))
}

pub(super) fn softmax<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, axes) = shifted(call)?;
    let weights = x.unary("exponential");
    Ok(weights / weights.reduce_keeping("add", &axes))
}

pub(super) fn log_softmax<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, axes) = shifted(call)?;
    Ok(x - x.unary("exponential").reduce_keeping("add", &axes).unary("log"))
}

/// Applies gamma and beta, the arguments after the data, as far as the attributes ask for them.
fn affine<'b>(call: &Call<'_, 'b>, mut x: Tensor<'b>) -> Lowered<'b> {
    let axis = call.axis(x)?;
    if call.flag("scale")? {
        x = x * call.arg(1)?.along(axis, x);
    }
    Ok(if call.flag("center")? { x + call.arg(2)?.along(axis, x) } else { x })
}

fn standardize<'b>(call: &Call<'_, 'b>, x: Tensor<'b>, axes: &[usize]) -> Lowered<'b> {
    let deviation = x - x.mean(axes);
    Ok(deviation / ((deviation * deviation).mean(axes) + call.float("epsilon")?).unary("sqrt"))
}

pub(super) fn batch_norm<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let [x, _, _, mean, variance] = call.args()?;
    let (axis, spread) = (call.axis(x)?, (variance + call.float("epsilon")?).unary("sqrt"));
    Ok(Item::tuple([affine(call, (x - mean.along(axis, x)) / spread.along(axis, x))?, mean, variance]))
}

pub(super) fn layer_norm<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    affine(call, standardize(call, x, &[call.axis(x)?])?)
}

pub(super) fn instance_norm<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    let channels = call.axis(x)?;
    affine(call, standardize(call, x, &(1..x.rank()).filter(|&axis| axis != channels).collect::<Vec<_>>())?)
}

pub(super) fn group_norm<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, groups) = (call.arg(0)?, call.int("num_groups")?);
    let channels = call.axis(x)?;
    let size =
        x.size(channels).checked_div(groups).filter(|_| groups > 0).ok_or("`num_groups` must be positive")?;
    let grouped = x.reshape_axes(channels..channels + 1, &[groups, size]);
    let axes: Vec<usize> = (1..grouped.rank()).filter(|&axis| axis != channels).collect();
    affine(call, standardize(call, grouped, &axes)?.reshape(x.shape()))
}

pub(super) fn l2_normalize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    let axes = match &call.ints("axis")?[..] {
        [] => (0..x.rank()).collect(),
        axes => positions(axes, x)?,
    };
    Ok(x / (x * x).reduce_keeping("add", &axes).max(call.float("eps")?).unary("sqrt"))
}

pub(super) fn local_response_norm<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, size) = (call.arg(0)?, call.int("size")?);
    let (channels, half) = (call.axis(x)?, size / 2);
    let neighbours = WindowDim {
        size: size.into(),
        padding_low: half,
        padding_high: size - 1 - half,
        ..WindowDim::default()
    };
    let squares =
        (x * x).reduce_window("add", |axis| if axis == channels { neighbours } else { WindowDim::default() });
    Ok(x / (squares * call.float("alpha")? / size + call.float("bias")?).binary("power", call.float("beta")?))
}

pub(super) fn cross_entropy<'b>(logits: Tensor<'b>, targets: Tensor<'b>) -> Tensor<'b> {
    -(logits * targets).reduce("add", &[0, 1]) / logits.size(0)
}

pub(super) fn nll_loss<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [predictions, targets, weights] = call.args()?;
    let mut coordinates: Vec<_> = (0..targets.rank()).map(|axis| targets.positions(axis)).collect();
    coordinates.insert(targets.rank().min(1), targets);
    let counts = targets.as_indices().compare("NE", call.int("ignore_index")?);
    let weights = counts.select(weights.take(0, targets), 0);
    let losses = counts.select(-predictions.index(&coordinates) * weights, 0);
    let total = |x: Tensor<'b>| x.flatten().reduce("add", &[0]);
    Ok(match call.string("reduction")? {
        "mean" => total(losses) / total(weights),
        "sum" => total(losses),
        _ => losses,
    })
}
