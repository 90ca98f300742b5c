//! Operators that move blocks of one axis into another.

use irglot_relay::parameters::{Axis, Layout};
use irglot_shapes::Padding;

use super::Lowered;
use super::movement::edges;
use crate::call::Call;
use crate::stablehlo::Tensor;

/// The same data in another layout. An axis that does not fill its last block is padded with zeros.
pub(super) fn rearrange<'b>(x: Tensor<'b>, from: &Layout, to: &Layout) -> Lowered<'b> {
    let (old, new) = (from.unsplit(), to.unsplit());
    let has_all = new.axes().iter().all(|axis| old.axes().contains(axis));
    if from.rank() != x.rank() || old.rank() != new.rank() || !has_all {
        return Err(format!("the layout {from} of a tensor of rank {} cannot become {to}", x.rank()));
    } else if from == to {
        return Ok(x);
    }
    // The axes in the new order, each followed by its block if the layout has one.
    let paired = |layout: &Layout| -> Vec<Axis> {
        let block = |axis: &Axis| layout.block(axis.letter).map(|block| Axis { block: Some(block), ..*axis });
        new.axes().iter().flat_map(|axis| [Some(*axis), block(axis)]).flatten().collect()
    };
    let order = |wanted: &[Axis], present: &[Axis]| -> Vec<usize> {
        wanted.iter().filter_map(|axis| present.iter().position(|other| other == axis)).collect()
    };
    let extent = |axis: &Axis| {
        from.position(axis.letter).map_or(1, |at| x.size(at)) * from.block(axis.letter).unwrap_or(1)
    };
    let extents: Vec<i64> = new.axes().iter().map(extent).collect();
    let mut x = x.transpose(&order(&paired(from), from.axes())).reshape(&extents);

    let block = |axis: usize| to.block(new.axes()[axis].letter);
    let missing = |axis: usize| (-extents[axis]).rem_euclid(block(axis).unwrap_or(1));
    if (0..x.rank()).any(|axis| missing(axis) > 0) {
        x = x.pad(x.scalar(0.0), |axis| Padding { high: missing(axis), ..Padding::default() });
    }
    let split =
        (0..x.rank()).flat_map(|axis| [Some(x.size(axis) / block(axis).unwrap_or(1)), block(axis)]).flatten();
    Ok(x.reshape(&split.collect::<Vec<_>>()).transpose(&order(to.axes(), &paired(to))))
}

/// Applies `change` to the first argument as `NCHW`, whatever the attribute of this name says.
pub(super) fn as_nchw<'b>(
    call: &Call<'_, 'b>,
    attribute: &str,
    change: impl FnOnce(Tensor<'b>) -> Lowered<'b>,
) -> Lowered<'b> {
    let (layout, standard) = (call.layout(attribute)?, Layout::standard("NC", 2));
    rearrange(change(rearrange(call.arg(0)?, &layout, &standard)?)?, &standard, &layout)
}

pub(super) fn transform<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    rearrange(call.arg(0)?, &call.layout("src_layout")?, &call.layout("dst_layout")?)
}

pub(super) fn depth_to_space<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (block, is_depth_last) = (call.int("block_size")?, call.string("mode")? == "DCR");
    as_nchw(call, "layout", |x| {
        let depth = x.size(1) / block.saturating_mul(block).max(1);
        let blocks = match is_depth_last {
            true => x.reshape_axes(1..2, &[block, block, depth]).transpose(&[0, 3, 4, 1, 5, 2]),
            false => x.reshape_axes(1..2, &[depth, block, block]).transpose(&[0, 1, 4, 2, 5, 3]),
        };
        Ok(blocks.merge_axes(4..6).merge_axes(2..4))
    })
}

pub(super) fn space_to_depth<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let block = call.int("block_size")?.max(1);
    as_nchw(call, "layout", |x| {
        let (rows, columns) = (x.size(2) / block, x.size(3) / block);
        let whole_blocks = x.narrow(2, 0, rows * block).narrow(3, 0, columns * block);
        Ok(whole_blocks
            .reshape_axes(2..4, &[rows, block, columns, block])
            .transpose(&[0, 3, 5, 1, 2, 4])
            .merge_axes(1..4))
    })
}

pub(super) fn space_to_batch<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, blocks) = (call.arg(0)?, call.sizes("block_shape")?);
    let padded = x.pad(x.scalar(call.float("pad_value")?), edges(&call.pairs("paddings")?, 1));
    let pairs: Vec<i64> =
        blocks.iter().enumerate().flat_map(|(index, &block)| [call.size(index + 1), block]).collect();
    let split = padded.reshape_axes(1..blocks.len() + 1, &pairs);
    let (within, between) = ((2..=pairs.len()).step_by(2), (1..pairs.len()).step_by(2));
    let order: Vec<usize> = within.chain([0]).chain(between).chain(pairs.len() + 1..split.rank()).collect();
    Ok(split.transpose(&order).reshape(call.shape()))
}

pub(super) fn batch_to_space<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, blocks) = (call.arg(0)?, call.sizes("block_shape")?);
    let (split, count) = (x.reshape_axes(0..1, &[&blocks[..], &[call.size(0)]].concat()), blocks.len());
    let pairs = (0..count).flat_map(|index| [count + 1 + index, index]);
    let order: Vec<usize> = [count].into_iter().chain(pairs).chain(2 * count + 1..split.rank()).collect();
    let sizes: Vec<i64> =
        blocks.iter().enumerate().map(|(index, &block)| block * x.size(index + 1)).collect();
    let crops: Vec<[i64; 2]> =
        call.pairs("crops")?.into_iter().map(|pair| pair.map(|width| -width)).collect();
    Ok(split.transpose(&order).reshape_axes(1..2 * count + 1, &sizes).pad(x.scalar(0.0), edges(&crops, 1)))
}
