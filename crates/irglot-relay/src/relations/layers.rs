//! Neural network layers other than convolutions, pooling and matrix products.

use super::call::agree;
use super::{Call, Outcome, axis_index};
use crate::tree::{Dim, Shape};

/// Every further argument is a vector along `axis` of the data: biases, slopes and normalisations.
pub(crate) fn per_channel(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let channels = data.shape[call.axis_of(&data)?];
    for index in 1..call.args.len() {
        call.expect(index, &[channels], data.dtype)?;
    }
    call.returns_like(0)
}

/// Unlike the others, shares its very type with the data.
pub(crate) fn bias_add(call: &mut Call) -> Outcome {
    per_channel(call)?;
    Ok(call.args[0])
}

pub(crate) fn batch_norm(call: &mut Call) -> Outcome {
    let normalised = per_channel(call)?;
    let data = call.tensor(0)?;
    let statistic = call.tensor_term(&[data.shape[call.axis_of(&data)?]], data.dtype);
    Ok(call.solver.tuple(&[normalised, statistic, statistic]))
}

pub(crate) fn softmax(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.axis_of(&data)?;
    Ok(call.args[0])
}

pub(crate) fn dropout(call: &mut Call) -> Outcome {
    let data = call.returns_like(0)?;
    Ok(call.solver.tuple(&[data, data]))
}

pub(crate) fn batch_flatten(call: &mut Call) -> Outcome {
    let data = call.at_least(0, 1)?;
    call.returns(&[data.shape[0], Dim::product(&data.shape[1..])], data.dtype)
}

pub(crate) fn fifo_buffer(call: &mut Call) -> Outcome {
    let (input, buffer) = (call.tensor(0)?, call.tensor(1)?);
    ensure!(input.rank() == buffer.rank(), "the input and the buffer must have one rank");
    let axis = call.axis_of(&buffer)?;
    for index in (0..input.rank()).filter(|&index| index != axis) {
        agree(input.shape[index], buffer.shape[index], "the extents of the input and of the buffer")?;
    }
    call.returns_like(1)
}

pub(crate) fn cross_entropy(call: &mut Call) -> Outcome {
    let (predictions, dtype) = call.ranked::<2>(0)?;
    let (targets, _) = call.ranked::<2>(1)?;
    for (prediction, target) in predictions.into_iter().zip(targets) {
        agree(prediction, target, "the extents of the predictions and of the targets")?;
    }
    call.returns(&[], dtype)
}

pub(crate) fn nll_loss(call: &mut Call) -> Outcome {
    let (predictions, targets) = (call.at_least(0, 1)?, call.indices(1)?);
    let ([classes], dtype) = call.ranked(2)?;
    ensure!(predictions.rank() == targets.rank() + 1, "the predictions need one more axis than the targets");
    let predicted_classes = predictions.shape[if predictions.rank() == 1 { 0 } else { 1 }];
    agree(predicted_classes, classes, "the classes of the predictions and of the weights")?;
    ensure!(
        dtype == predictions.dtype && dtype.is_float(),
        "the predictions and weights need one float type"
    );
    let shape = if call.string("reduction")? == "none" { targets.shape } else { Shape::new() };
    call.returns(&shape, dtype)
}

pub(crate) fn pad(call: &mut Call) -> Outcome {
    let mut data = call.tensor(0)?;
    let widths = call.pairs("pad_width")?;
    ensure!(widths.len() == data.rank(), "`pad_width` needs {} pairs, not {}", data.rank(), widths.len());
    for (dim, (before, after)) in data.shape.iter_mut().zip(widths) {
        // Only the widths' values count, not their types.
        let width = (before + after).value().map_or(Dim::Any, Dim::from);
        *dim = *dim + width;
        ensure!(dim.value().is_none_or(|extent| extent >= 0), "the padding leaves an extent of {dim}");
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn mirror_pad(call: &mut Call) -> Outcome {
    let negative = |dim: Dim| dim.value().is_some_and(|width| width < 0);
    let shrinks =
        call.pairs("pad_width")?.into_iter().any(|(before, after)| negative(before) || negative(after));
    ensure!(!shrinks, "`pad_width` must not be negative");
    pad(call)
}

pub(crate) fn dilate(call: &mut Call) -> Outcome {
    let mut data = call.tensor(0)?;
    let strides = call.dims_for("strides", data.rank())?;
    for (dim, stride) in data.shape.iter_mut().zip(strides) {
        *dim = (*dim - 1) * stride + 1;
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn bitpack(call: &mut Call) -> Outcome {
    let mut data = call.tensor(0)?;
    let packed = call.dtype("pack_type")?;
    ensure!(packed.bits() > 0, "the attribute `pack_type` must be set");
    let pack_axis = axis_index(call.int("pack_axis")?, data.rank())?;
    data.shape[pack_axis] = data.shape[pack_axis].floor_div(i64::from(packed.bits()));
    data.shape.insert(axis_index(call.int("bit_axis")?, data.rank() + 1)?, call.int("bits")?.into());
    call.returns(&data.shape, packed)
}

pub(crate) fn space_to_batch(call: &mut Call) -> Outcome {
    let blocks = call.dims("block_shape")?;
    let mut data = call.at_least(0, blocks.len() + 1)?;
    let paddings = call.pairs("paddings")?;
    ensure!(paddings.len() == blocks.len(), "`paddings` needs one pair for each entry of `block_shape`");
    data.shape[0] = data.shape[0] * Dim::product(&blocks);
    for ((dim, &block), (before, after)) in data.shape[1..].iter_mut().zip(&blocks).zip(paddings) {
        *dim = (*dim + before + after).floor_div(block);
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn batch_to_space(call: &mut Call) -> Outcome {
    let blocks = call.dims("block_shape")?;
    let mut data = call.at_least(0, blocks.len() + 1)?;
    let crops = call.pairs("crops")?;
    ensure!(crops.len() == blocks.len(), "`crops` needs one pair for each entry of `block_shape`");
    data.shape[0] = data.shape[0].floor_div(Dim::product(&blocks));
    for ((dim, &block), (before, after)) in data.shape[1..].iter_mut().zip(&blocks).zip(crops) {
        *dim = *dim * block - before - after;
    }
    call.returns(&data.shape, data.dtype)
}
