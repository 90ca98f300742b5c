//! What Relay's operators cost.

use irglot_ir::semantics::{Cost, Runs, Sweep, Work, product, total_bytes};
use irglot_ir::{Attr, Op, Region, Value};

use super::Semantics;

impl Cost for Semantics {
    fn work(&self, op: Op<'_>) -> Option<Work> {
        let name = op.name().strip_prefix("nn.").or(op.name().strip_prefix("qnn.")).unwrap_or(op.name());
        Some(match name {
            "constant" => Work::Constant(total_bytes(op.results())?),
            "dense" | "matmul" | "batch_matmul" | "contrib_dense_pack" => dot(op).unwrap_or(Work::DYNAMIC),
            "conv1d" | "conv2d" | "conv3d" => convolution(op).unwrap_or(Work::DYNAMIC),
            _ if name.ends_with("_transform") => return None,
            _ if ["conv", "dense", "einsum"].iter().any(|kind| name.contains(kind))
                && name != "sparse_to_dense" =>
            {
                Work::Unknown("there is no rule for its FLOPs")
            }
            _ => return None,
        })
    }

    fn runs(&self, op: Op<'_>, _: Region<'_>) -> Runs {
        match op.name() {
            "if" | "match" => Runs::Maybe,
            "fn" => calls_of(op.result(0)),
            "global" => Runs::Unknown,
            _ => Runs::Times(1),
        }
    }
}

/// A function that is only called where it is defined runs once for each call.
fn calls_of(function: Value<'_>) -> Runs {
    let is_call = |used: irglot_ir::Use<'_>| {
        let call = used.op();
        call.name() == "call"
            && used.index() == 0
            && call.attr("callee").is_none()
            && Some(call.block()) == function.block()
    };
    if function.uses().all(is_call) { Runs::Times(function.uses().len() as u128) } else { Runs::Unknown }
}

fn operand_shape(op: Op<'_>, index: usize) -> Option<&[i64]> {
    op.operands().get(index)?.ty().shape()
}

fn dot(op: Op<'_>) -> Option<Work> {
    let is_transposed = op.attr("transpose_a").is_some_and(|flag| flag.as_i64() != Some(0));
    let contracted = operand_shape(op, 0)?.iter().rev().nth(is_transposed.into())?;
    Some(Work::Dot(product(op.result(0).ty().shape()?.iter().chain([contracted]))?))
}

fn convolution(op: Op<'_>) -> Option<Work> {
    let layout = |name| op.attr(name).and_then(Attr::as_str).filter(|layout| !layout.is_empty());
    let (data_layout, kernel_layout) = (layout("data_layout")?, layout("kernel_layout")?);
    let output_layout = layout("out_layout").unwrap_or(data_layout);
    let (input, kernel, output) = (operand_shape(op, 0)?, operand_shape(op, 1)?, op.result(0).ty().shape()?);
    // A layout such as `NCHW8c` splits an axis in two.
    let size = |shape: &[i64], layout: &str, axis: char| {
        let axes = layout.chars().filter(char::is_ascii_alphabetic).zip(shape);
        i64::try_from(product(axes.filter(|(own, _)| own.eq_ignore_ascii_case(&axis)).map(|(_, size)| size))?)
            .ok()
    };
    let setting = |name, index: usize, default| {
        let values = op.attr(name).and_then(Attr::as_array).filter(|values| !values.is_empty());
        values.and_then(|values| values.get(index % values.len())?.as_i64()).unwrap_or(default)
    };
    let groups = op.attr("groups").and_then(Attr::as_i64).unwrap_or(1);
    let channels = size(input, data_layout, 'C')?.checked_div(groups)?;
    let depth = product(&[channels, size(output, output_layout, 'N')?, size(output, output_layout, 'C')?])?;
    let sweeps = "DHW".chars().filter(|&axis| data_layout.contains(axis)).enumerate().map(|(index, axis)| {
        Some(Sweep {
            input: size(input, data_layout, axis)?,
            kernel: size(kernel, kernel_layout, axis)?,
            output: size(output, output_layout, axis)?,
            stride: setting("strides", index, 1),
            padding_low: setting("padding", index, 0),
            input_dilation: 1,
            kernel_dilation: setting("dilation", index, 1),
        })
    });
    Some(Work::Convolution { depth, sweeps: sweeps.collect::<Option<_>>()? })
}
