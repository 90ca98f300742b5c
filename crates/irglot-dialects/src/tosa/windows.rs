//! The rules of convolutions and pools, which slide a window over their input.

use irglot_ir::{Attr, DYNAMIC};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_syntax::FloatFormat::{BF16, F8E4M3FN, F8E5M2, F16, F32};

use super::VERSION_1;
use super::operands::{has_width, sizes, stored, verify_size, verify_storage, verify_zero_point};
use crate::common::shaped::{shape_of, sizes_agree};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["conv2d", "conv3d"]).verify(|op| verify_convolution(op, 1));
    hooks.op("depthwise_conv2d").verify(|op| verify_convolution(op, 0));
    hooks.op("transpose_conv2d").verify(|op| verify_at_least(op, "stride", 1));
    hooks.ops(&["avg_pool2d", "max_pool2d"]).verify(verify_pool);
    let convolutions = &["conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d"];
    hooks
        .ops(convolutions)
        .since(VERSION_1)
        .verify(verify_convolved_types)
        .verify(verify_biases)
        .verify_in_context(|op, _| {
            verify_zero_point(op, "input", "input_zp")?;
            verify_zero_point(op, "weight", "weight_zp")
        });
    hooks.op("transpose_conv2d").since(VERSION_1).verify(verify_transposed);
    hooks.op("max_pool2d").since(VERSION_1).verify(|op| super::operands::verify_elements(op, &["input"]));
    hooks.op("avg_pool2d").since(VERSION_1).verify(verify_accumulator).verify_in_context(|op, _| {
        verify_zero_point(op, "input", "input_zp")?;
        verify_zero_point(op, "output", "output_zp")
    });
    hooks.op("resize").since(VERSION_1).verify_in_context(verify_resize);
}

fn verify_at_least(op: &OpView<'_>, list: &str, least: i64) -> Result {
    ensure!(op, op.i64s(list).iter().all(|&it| it >= least), "needs every `{list}` to be at least {least}");
    Ok(())
}

/// The sizes of the kernel start at `kernel_axis` of the weights.
fn verify_convolution(op: &OpView<'_>, kernel_axis: usize) -> Result {
    verify_at_least(op, "dilation", 1)?;
    let kernel = shape_of(op.ty("weight")).get(kernel_axis..).unwrap_or_default();
    verify_window(op, kernel, op.i64s("dilation"))
}

fn verify_biases(op: &OpView<'_>) -> Result {
    if let (&[bias], Some(&channels)) = (shape_of(op.ty("bias")), shape_of(op.ty("output")).last()) {
        let fits = bias == 1 || sizes_agree(bias, channels);
        ensure!(op, fits, "needs 1 or {channels} biases, not {bias}");
    }
    Ok(())
}

fn verify_pool(op: &OpView<'_>) -> Result {
    verify_at_least(op, "kernel", 1)?;
    let kernel = op.i64s("kernel");
    let fits = op.i64s("pad").chunks(2).zip(kernel).all(|(pads, size)| pads.iter().all(|pad| pad < size));
    ensure!(op, fits || op.env().predates(VERSION_1), "needs its padding to be less than its kernel");
    verify_window(op, kernel, &[1, 1])
}

/// Checks that the output has an entry for each position of the window.
fn verify_window(op: &OpView<'_>, kernel: &[i64], dilations: &[i64]) -> Result {
    verify_at_least(op, "stride", 1)?;
    verify_at_least(op, "pad", 0)?;
    let sizes = shape_of(op.ty("input")).iter().zip(shape_of(op.ty("output"))).enumerate().skip(1);
    let steps = op.i64s("stride").iter().zip(op.i64s("pad").chunks(2));
    for (((axis, (&input, _)), (&stride, pads)), (&size, &dilation)) in
        sizes.zip(steps).zip(kernel.iter().zip(dilations))
    {
        if input == DYNAMIC || size == DYNAMIC || op.env().predates(VERSION_1) {
            continue;
        }
        let padded = i128::from(input) + pads.iter().copied().map(i128::from).sum::<i128>();
        let travel = padded - 1 - (i128::from(size) - 1) * i128::from(dilation);
        ensure!(
            op,
            travel % i128::from(stride) == 0,
            "needs its stride in dimension {axis} to divide {travel}"
        );
        verify_size(op, "output", axis, travel / i128::from(stride) + 1)?;
    }
    Ok(())
}

fn verify_accumulator(op: &OpView<'_>) -> Result {
    let (input, Some(sum)) = (stored(op.ty("input")), op.get("acc_type").and_then(Attr::as_type)) else {
        return Ok(());
    };
    let is_pool = op.name() == "tosa.avg_pool2d";
    let fits = match input.as_float() {
        Some(F16) => sum.is_float(),
        Some(BF16 | F32) => sum.as_float() == Some(F32),
        Some(F8E5M2 | F8E4M3FN) => is_pool || sum.as_float() == Some(F16),
        None if has_width(input, 8) || (is_pool && input.is_integer()) => has_width(sum, 32),
        None if has_width(input, 16) => has_width(sum, 48),
        _ => true,
    };
    ensure!(op, fits, "cannot accumulate {} in {}", op.show(input), op.show(sum));
    Ok(())
}

fn verify_convolved_types(op: &OpView<'_>) -> Result {
    let [input, weight, bias, output] = ["input", "weight", "bias", "output"].map(|name| stored(op.ty(name)));
    if bias.is_float() && output.is_float() {
        verify_storage(op, "bias", "output")?;
    }
    if [input, weight].iter().any(|ty| matches!(ty.as_float(), Some(F8E5M2 | F8E4M3FN))) {
        verify_storage(op, "input", "weight")?;
    }
    ensure!(
        op,
        input.is_float() == weight.is_float(),
        "cannot convolve {} with {}",
        op.show(input),
        op.show(weight)
    );
    verify_accumulator(op)
}

fn verify_transposed(op: &OpView<'_>) -> Result {
    let size = |part: &str, axis: usize| {
        shape_of(op.ty(part)).get(axis).filter(|&&it| it != DYNAMIC).map(|&it| i128::from(it))
    };
    for (axis, (&stride, pads)) in (1..).zip(op.i64s("stride").iter().zip(op.i64s("out_pad").chunks(2))) {
        let (Some(kernel), pads) = (size("weight", axis), pads.iter().map(|&pad| i128::from(pad))) else {
            continue;
        };
        ensure!(
            op,
            pads.clone().all(|pad| pad > -kernel),
            "needs its `out_pad` in dimension {axis} to be above -{kernel}"
        );
        if let Some(input) = size("input", axis) {
            verify_size(op, "output", axis, (input - 1) * i128::from(stride) + pads.sum::<i128>() + kernel)?;
        }
    }
    Ok(())
}

fn verify_resize<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let is_ranked = op.ty("input").rank().and(op.ty("output").rank()).is_some();
    let Some(scale) = sizes(op, "scale").filter(|_| is_ranked) else { return Ok(()) };
    ensure!(op, scale.iter().all(|&it| it > 0), "needs a positive `scale`");
    let Some((offsets, borders)) = sizes(op, "offset").zip(sizes(op, "border")) else { return Ok(()) };
    let inputs = shape_of(op.ty("input")).iter().enumerate().skip(1);
    for (((axis, &input), ratio), (offset, border)) in
        inputs.zip(scale.chunks_exact(2)).zip(offsets.into_iter().zip(borders))
    {
        // A single row or column is broadcast.
        if input != DYNAMIC && input != 1 {
            let [input, up, down, offset, border] =
                [input, ratio[0], ratio[1], offset, border].map(i128::from);
            let span = (input - 1) * up - offset + border;
            ensure!(
                op,
                span % down == 0,
                "needs the denominator of its scale in dimension {axis} to divide {span}"
            );
            verify_size(op, "output", axis, span / down + 1)?;
        }
    }
    Ok(())
}
