//! Products and convolutions, from the description that also gives their FLOPs.

use std::collections::BTreeSet;

use irglot_relay::parameters::{Einsum, Label, Layout};
use irglot_shapes::{Dim, DotDimensions, TensorOp, known};

use super::layout::rearrange;
use super::{Lowered, as_f32};
use crate::call::Call;
use crate::stablehlo::{Tensor, concatenate};

fn sizes(dims: &[Dim]) -> Vec<i64> {
    dims.iter().filter_map(|dim| dim.size()).collect()
}

/// Factor `index` in the type of the result. A quantized one loses its zero point, which may vary along `axis`.
fn factor<'b>(call: &Call<'_, 'b>, index: usize, x: Tensor<'b>, axis: usize) -> Lowered<'b> {
    let x = x.cast(call.element());
    Ok(if call.name().starts_with("qnn.") {
        x - call.arg(index + 2)?.cast(call.element()).along(axis, x)
    } else {
        x
    })
}

pub(super) fn dot<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let TensorOp::Dot { lhs, rhs, dimensions } = call.described()? else {
        return Err(TensorOp::INVALID.to_owned());
    };
    let [left, mut right] = call.args()?;
    if call.name().ends_with("dense_pack") {
        right = rearrange(right, &call.layout("weight_layout")?, &Layout::parse("NC")?)?;
    }
    let left = factor(call, 0, left, 0)?.broadcast_to(&sizes(&lhs));
    Ok(left.dot(factor(call, 1, right, 0)?.broadcast_to(&sizes(&rhs)), &dimensions))
}

pub(super) fn convolution<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let TensorOp::Convolution { kernel, convolution, .. } = call.described()? else {
        return Err(TensorOp::INVALID.to_owned());
    };
    let (spatial, is_transposed) = (convolution.window.len(), call.name().ends_with("transpose"));
    let data_layout = call.layout("data_layout")?;
    let out_layout =
        if call.string("out_layout")?.is_empty() { data_layout.clone() } else { call.layout("out_layout")? };
    let input = rearrange(call.arg(0)?, &data_layout, &data_layout.unsplit())?;

    // Transposed weights start with the input's channels, which only the 2-D operator calls `I`.
    let standard = Layout::standard(if is_transposed && spatial == 2 { "IO" } else { "OI" }, spatial);
    let mut weights = rearrange(call.arg(1)?, &call.layout("kernel_layout")?, &standard)?;
    if is_transposed {
        let groups = convolution.feature_groups.max(1);
        let grouped = weights.reshape_axes(0..1, &[groups, weights.size(0) / groups]);
        let taps: Vec<usize> = (3..grouped.rank()).collect();
        weights = grouped.transpose(&[&[0, 2, 1], &taps[..]].concat()).reverse(&taps);
    }
    let weights = factor(call, 1, weights.reshape(&sizes(&kernel)), 0)?;
    rearrange(factor(call, 0, input, 0)?.convolve(weights, &convolution), &out_layout.unsplit(), &out_layout)
}

/// A tensor with a label for each axis.
struct Term<'b> {
    tensor: Tensor<'b>,
    labels: Vec<Label>,
}

impl<'b> Term<'b> {
    fn axis(&self, label: &Label) -> Option<usize> {
        self.labels.iter().position(|own| own == label)
    }

    /// Takes the diagonal where a label is repeated, and sums over the labels that are not `kept`.
    fn keeping(self, kept: &BTreeSet<Label>) -> Self {
        let (mut tensor, mut summed, mut labels) = (self.tensor, Vec::new(), Vec::new());
        for (axis, label) in self.labels.iter().enumerate() {
            match self.axis(label).filter(|&first| first < axis) {
                Some(first) => {
                    tensor = tensor.positions(first).compare("EQ", tensor.positions(axis)).select(tensor, 0)
                }
                None if kept.contains(label) => {
                    labels.push(*label);
                    continue;
                }
                None => {}
            }
            summed.push(axis);
        }
        Self { tensor: tensor.reduce("add", &summed), labels }
    }

    fn times(self, other: Self, kept: &BTreeSet<Label>) -> Self {
        let shared = self.labels.iter().filter(|label| other.labels.contains(label));
        let (batch, summed): (Vec<Label>, Vec<Label>) = shared.partition(|label| kept.contains(label));
        let axes = |term: &Self, labels: &[Label]| {
            labels.iter().filter_map(|it| Some(term.axis(it)? as i64)).collect()
        };
        let dimensions = DotDimensions {
            lhs_batch: axes(&self, &batch),
            rhs_batch: axes(&other, &batch),
            lhs_contracting: axes(&self, &summed),
            rhs_contracting: axes(&other, &summed),
        };
        let own = self
            .labels
            .iter()
            .chain(&other.labels)
            .filter(|label| !batch.contains(label) && !summed.contains(label));
        Self {
            tensor: self.tensor.dot(other.tensor, &dimensions),
            labels: batch.iter().chain(own).copied().collect(),
        }
    }
}

pub(super) fn einsum<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let operands = call.tuple(0)?;
    let shapes: Vec<Vec<Dim>> = operands.iter().map(|operand| known(operand.shape())).collect();
    let einsum = Einsum::parse(call.string("equation")?, &shapes)?;
    let term = |index: usize| {
        let labels = einsum.inputs[index].clone();
        Term { tensor: operands[index].broadcast_to(&sizes(&einsum.shape(&labels))), labels }
    };
    let steps = einsum.contractions().into_iter().enumerate();
    let product = steps.fold(term(0), |so_far, (index, step)| {
        so_far.keeping(&step.lhs).times(term(index + 1).keeping(&step.rhs), &step.result)
    });
    let result = product.keeping(&einsum.output.iter().copied().collect());
    Ok(result
        .tensor
        .transpose(&einsum.output.iter().filter_map(|label| result.axis(label)).collect::<Vec<_>>()))
}

pub(super) fn short_time_fourier<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let ([signal, window], length, hop) = (call.args()?, call.int("n_fft")?, call.int("hop_length")?);
    let iota = |axis| call.builder.iota(call.builder.int(32), &[call.size(2), length], axis);
    if call.int("win_length")? != length {
        return Err("there is no lowering for a `win_length` other than `n_fft`".to_owned());
    }
    let frames = signal.take(1, iota(0) * hop + iota(1)) * window;
    let frames = if frames.element().bit_width() < Some(32) { as_f32(frames) } else { frames };
    let parts = frames.fourier(frames.filled(0.0), false);
    let parts =
        parts.map(|part| part.narrow(2, 0, call.size(1)).transpose(&[0, 2, 1]).reshape_axes(3..3, &[1]));
    let spectrum = concatenate(&parts, 3);
    Ok(if call.flag("normalized")? { spectrum / (length as f64).sqrt() } else { spectrum }
        .cast(call.element()))
}

pub(super) fn weight_gradient<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let TensorOp::Convolution { convolution, .. } = call.described()? else {
        return Err(TensorOp::INVALID.to_owned());
    };
    let channels_first = Layout::standard("CN", 2);
    let gradient =
        rearrange(call.arg(0)?, &call.layout("data_layout")?, &channels_first)?.cast(call.element());
    let data = rearrange(call.arg(1)?, &call.layout("kernel_layout")?, &channels_first)?.cast(call.element());
    rearrange(data.convolve(gradient, &convolution), &Layout::standard("IO", 2), &call.layout("out_layout")?)
}
