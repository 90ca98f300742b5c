//! The rules of convolutions and pools, which slide a window over their input.

use irglot_ir::DYNAMIC;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::common::shaped::{shape_of, sizes_agree};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["conv2d", "conv3d"]).verify(|op| verify_convolution(op, 1));
    hooks.op("depthwise_conv2d").verify(|op| verify_convolution(op, 0));
    hooks.op("transpose_conv2d").verify(|op| verify_at_least(op, "stride", 1));
    hooks.ops(&["avg_pool2d", "max_pool2d"]).verify(verify_pool);
}

fn verify_at_least(op: &OpView<'_>, list: &str, least: i64) -> Result {
    ensure!(op, op.i64s(list).iter().all(|&it| it >= least), "needs every `{list}` to be at least {least}");
    Ok(())
}

/// The sizes of the kernel start at `kernel_axis` of the weights.
fn verify_convolution(op: &OpView<'_>, kernel_axis: usize) -> Result {
    verify_at_least(op, "dilation", 1)?;
    let kernel = shape_of(op.ty("weight")).get(kernel_axis..).unwrap_or_default();
    verify_window(op, kernel, op.i64s("dilation"))?;
    if let (&[bias], Some(&channels)) = (shape_of(op.ty("bias")), shape_of(op.ty("output")).last()) {
        let fits = bias == 1 || sizes_agree(bias, channels) || op.env().predates(21);
        ensure!(op, fits, "needs 1 or {channels} biases, not {bias}");
    }
    Ok(())
}

fn verify_pool(op: &OpView<'_>) -> Result {
    verify_at_least(op, "kernel", 1)?;
    let kernel = op.i64s("kernel");
    let fits = op.i64s("pad").chunks(2).zip(kernel).all(|(pads, size)| pads.iter().all(|pad| pad < size));
    ensure!(op, fits || op.env().predates(21), "needs its padding to be less than its kernel");
    verify_window(op, kernel, &[1, 1])
}

/// Checks that the output has an entry for each position of the window.
fn verify_window(op: &OpView<'_>, kernel: &[i64], dilations: &[i64]) -> Result {
    verify_at_least(op, "stride", 1)?;
    verify_at_least(op, "pad", 0)?;
    let sizes = shape_of(op.ty("input")).iter().zip(shape_of(op.ty("output"))).enumerate().skip(1);
    let steps = op.i64s("stride").iter().zip(op.i64s("pad").chunks(2));
    for (((axis, (&input, &output)), (&stride, pads)), (&size, &dilation)) in
        sizes.zip(steps).zip(kernel.iter().zip(dilations))
    {
        if input == DYNAMIC || size == DYNAMIC || op.env().predates(21) {
            continue;
        }
        let padded = i128::from(input) + pads.iter().copied().map(i128::from).sum::<i128>();
        let travel = padded - 1 - (i128::from(size) - 1) * i128::from(dilation);
        ensure!(
            op,
            travel % i128::from(stride) == 0,
            "needs its stride in dimension {axis} to divide {travel}"
        );
        let positions = travel / i128::from(stride) + 1;
        let fits = output == DYNAMIC || positions == output.into();
        ensure!(op, fits, "needs dimension {axis} of its output to be {positions}, not {output}");
    }
    Ok(())
}
