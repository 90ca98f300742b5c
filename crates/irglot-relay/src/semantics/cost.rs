//! Operators as tensor ops, and how often functions run.

use irglot_ir::semantics::{Cost, Runs, dims, operand_dims};
use irglot_ir::{Attr, Op, Region, Value};
use irglot_shapes::{
    Convolution, ConvolutionDimensions, Dim, DotDimensions, Extent, TensorOp, WindowDim, element_count,
};

use super::Semantics;
use crate::parameters::{Einsum, Layout, padding_pairs, spatial_letters};

impl Cost for &Semantics {
    fn describe(&self, op: Op<'_>) -> Option<TensorOp> {
        let name = op.name().strip_prefix("nn.").or(op.name().strip_prefix("qnn.")).unwrap_or(op.name());
        let described = match name {
            "dense" => matmul(op, false, true),
            "matmul" => matmul(op, flag(op, "transpose_a"), flag(op, "transpose_b")),
            "batch_matmul" => batch_matmul(op),
            "contrib_dense_pack" => dense_pack(op),
            "einsum" => einsum(op),
            "conv2d_backward_weight" => weight_gradient(op),
            "deformable_conv2d" => deformable_convolution(op),
            "conv1d" | "conv1d_transpose" => convolution(op, 1),
            "conv2d" | "conv2d_transpose" | "contrib_conv2d_NCHWc" | "contrib_depthwise_conv2d_NCHWc" => {
                convolution(op, 2)
            }
            "conv3d" | "conv3d_transpose" => convolution(op, 3),
            _ if name.ends_with("_transform") && !name.contains("without") => return None,
            _ if ["conv", "_dense"].iter().any(|kind| name.contains(kind))
                && !name.ends_with("sparse_to_dense") =>
            {
                Some(TensorOp::NO_RULE)
            }
            _ => return None,
        };
        Some(described.unwrap_or(TensorOp::Unknown(TensorOp::DYNAMIC)))
    }

    fn is_fusion(&self, op: Op<'_>) -> bool {
        op.name() == "fn" && flag(op, "Primitive")
    }

    fn runs(&self, op: Op<'_>, _: Region<'_>) -> Runs {
        match op.name() {
            "if" | "match" => Runs::Maybe,
            "fn" => calls_of(op.result(0)).map_or(Runs::Unknown, Runs::Times),
            "global" => Runs::Unknown,
            _ => Runs::Times(1),
        }
    }
}

/// A function that is only called where it is defined, or bound there by a `let`, runs once for each call.
fn calls_of(function: Value<'_>) -> Option<u128> {
    let (mut calls, mut names) = (0, vec![function]);
    while let Some(name) = names.pop() {
        for used in name.uses() {
            let user = Some(used.op()).filter(|user| Some(user.block()) == function.block())?;
            match user.name() {
                "call" if used.index() == 0 && user.attr("callee").is_none() => calls += 1,
                "let" => names.push(user.result(0)),
                _ => return None,
            }
        }
    }
    Some(calls)
}

fn flag(op: Op<'_>, name: &str) -> bool {
    op.attr(name).and_then(Attr::as_i64).is_some_and(|value| value != 0)
}

fn integers(op: Op<'_>, name: &str) -> Option<Vec<i64>> {
    op.attr(name)?.as_array()?.map(Attr::as_i64).collect()
}

fn matmul(op: Op<'_>, transpose_lhs: bool, transpose_rhs: bool) -> Option<TensorOp> {
    let (lhs, rhs) = (operand_dims(op, 0)?, operand_dims(op, 1)?);
    let lhs_contracting = vec![lhs.len() as i64 - 1 - i64::from(transpose_lhs)];
    let dimensions =
        DotDimensions { lhs_contracting, rhs_contracting: vec![transpose_rhs.into()], ..Default::default() };
    Some(TensorOp::Dot { lhs, rhs, dimensions })
}

/// A batch of 1 is broadcast.
fn batch_matmul(op: Op<'_>) -> Option<TensorOp> {
    let (mut lhs, mut rhs) = (operand_dims(op, 0)?, operand_dims(op, 1)?);
    let batch = *dims(op.result(0).ty())?.first()?;
    (*lhs.first_mut()?, *rhs.first_mut()?) = (batch, batch);
    let dimensions = DotDimensions {
        lhs_batch: vec![0],
        rhs_batch: vec![0],
        lhs_contracting: vec![2 - i64::from(flag(op, "transpose_a"))],
        rhs_contracting: vec![1 + i64::from(flag(op, "transpose_b"))],
    };
    Some(TensorOp::Dot { lhs, rhs, dimensions })
}

/// The weights are in blocks of units, as `NC8n`.
fn dense_pack(op: Op<'_>) -> Option<TensorOp> {
    let dimensions =
        DotDimensions { lhs_contracting: vec![1], rhs_contracting: vec![1], ..Default::default() };
    let (lhs, units) = (operand_dims(op, 0)?, *dims(op.result(0).ty())?.last()?);
    Some(TensorOp::Dot { rhs: vec![units, *lhs.last()?], lhs, dimensions })
}

fn einsum(op: Op<'_>) -> Option<TensorOp> {
    let shapes: Vec<Vec<Dim>> = op.operands().next()?.ty().as_tuple()?.map(dims).collect::<Option<_>>()?;
    let einsum = Einsum::parse(op.attr("equation")?.as_str()?, &shapes).ok()?;
    let steps = einsum.contractions().iter().try_fold(0i64, |sum, step| {
        sum.checked_add(element_count(&einsum.shape(step.lhs.union(&step.rhs))).ok()??)
    });
    Some(TensorOp::LoopNest { bounds: vec![steps.into()], is_convolution: false })
}

fn layout(op: Op<'_>, name: &str) -> Option<Layout> {
    Layout::parse(op.attr(name)?.as_str()?).ok()
}

/// The dimensions that a value has in another layout.
fn arranged(value: Value<'_>, from: &Layout, to: &Layout) -> Option<Vec<Dim>> {
    let extent = |dim: &Dim| dim.size().map_or(crate::Dim::Any, Into::into);
    let shape: Vec<crate::Dim> = dims(value.ty())?.iter().map(extent).collect();
    Some(from.convert(&shape, to).ok()?.into_iter().map(Extent::dim).collect())
}

/// Every tap of every output is computed, as the offsets decide what is padding.
fn deformable_convolution(op: Op<'_>) -> Option<TensorOp> {
    let weights = arranged(op.operands().get(2)?, &layout(op, "kernel_layout")?, &Layout::standard("OI", 2))?;
    Some(TensorOp::LoopNest {
        bounds: [&dims(op.result(0).ty())?, &weights[1..]].concat(),
        is_convolution: true,
    })
}

/// The data convolved with the gradient, both as `CNHW`, which gives the weights' gradient as `IOHW`. Strides and
/// dilations change places.
fn weight_gradient(op: Op<'_>) -> Option<TensorOp> {
    let channels_first = Layout::standard("CN", 2);
    let kernel = arranged(op.operands().get(0)?, &layout(op, "data_layout")?, &channels_first)?;
    let input = arranged(op.operands().get(1)?, &layout(op, "kernel_layout")?, &channels_first)?;
    let output = arranged(op.result(0), &layout(op, "out_layout")?, &Layout::standard("IO", 2))?;
    let mut window = WindowDim::from_lists(
        &kernel[2..],
        &integers(op, "dilation")?,
        &padding(op, 2)?,
        &[],
        &integers(op, "strides")?,
    );
    for (axis, dim) in window.iter_mut().enumerate() {
        // Exactly what the forward convolution reads.
        let reach = |count: Dim, step: i64| count.size()?.checked_sub(1)?.checked_mul(step);
        let last = reach(output[axis + 2], dim.stride)?.checked_add(reach(dim.size, dim.window_dilation)?)?;
        dim.padding_high = last.checked_sub(dim.padding_low)?.checked_sub(reach(input[axis + 2], 1)?)?;
    }
    let (dimensions, batch_groups) = (ConvolutionDimensions::channels_first(2), op.attr("groups")?.as_i64()?);
    let convolution = Box::new(Convolution { dimensions, window, feature_groups: 1, batch_groups });
    Some(TensorOp::Convolution { input, kernel, output, convolution })
}

/// Low and high in turn.
fn padding(op: Op<'_>, spatial: usize) -> Option<Vec<i64>> {
    Some(padding_pairs(&integers(op, "padding")?, spatial)?.flat_map(<[i64; 2]>::from).collect())
}

/// The input and the output keep the order of their layouts, without blocks. The kernel is described as `OIHW`,
/// with the inputs of one group. A transposed convolution is a plain one on a dilated input.
fn convolution(op: Op<'_>, spatial: usize) -> Option<TensorOp> {
    let data_layout = layout(op, "data_layout")?;
    let out_layout = layout(op, "out_layout").unwrap_or_else(|| data_layout.clone());
    let (input_order, output_order) = (data_layout.unsplit(), out_layout.unsplit());
    let input = arranged(op.operands().get(0)?, &data_layout, &input_order)?;
    let output = arranged(op.result(0), &out_layout, &output_order)?;
    let mut kernel =
        arranged(op.operands().get(1)?, &layout(op, "kernel_layout")?, &Layout::standard("OI", spatial))?;

    let place = |layout: &Layout, letter: u8| layout.position(letter).map(|index| index as i64);
    let places = |layout: &Layout| {
        spatial_letters(spatial).iter().map(|&letter| place(layout, letter)).collect::<Option<_>>()
    };
    let dimensions = ConvolutionDimensions {
        input_batch: place(&input_order, b'N')?,
        input_feature: place(&input_order, b'C')?,
        input_spatial: places(&input_order)?,
        output_batch: place(&output_order, b'N')?,
        output_feature: place(&output_order, b'C')?,
        output_spatial: places(&output_order)?,
        ..ConvolutionDimensions::channels_first(spatial)
    };
    let feature_groups = op.attr("groups")?.as_i64()?;
    // Depthwise and transposed weights have the same elements in another order. The output may have more channels,
    // to fill its last block.
    let inputs = input[dimensions.input_feature as usize].size()?.checked_div(feature_groups)?;
    let outputs = element_count(&kernel[..2]).ok()??.checked_div(inputs).map(Dim::Known);
    kernel[0] = outputs.unwrap_or(output[dimensions.output_feature as usize]);
    kernel[1] = inputs.into();

    let padding = padding(op, spatial)?;
    let mut window = WindowDim::from_lists(
        &kernel[2..],
        &integers(op, "strides")?,
        &padding,
        &[],
        &integers(op, "dilation")?,
    );
    for (dim, extra) in window.iter_mut().zip(integers(op, "output_padding").unwrap_or_default()) {
        let reach = dim.size.size()?.checked_sub(1)?.checked_mul(dim.window_dilation)?;
        let (padding_low, padding_high) =
            (reach.checked_sub(dim.padding_low)?, reach.checked_sub(dim.padding_high)?.checked_add(extra)?);
        *dim = WindowDim { stride: 1, base_dilation: dim.stride, padding_low, padding_high, ..*dim };
    }
    let convolution = Box::new(Convolution { dimensions, window, feature_groups, batch_groups: 1 });
    Some(TensorOp::Convolution { input, kernel, output, convolution })
}
