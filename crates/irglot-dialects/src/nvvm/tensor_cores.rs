//! The tensor cores of Hopper (`wgmma`) and Blackwell (`tcgen05`).

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{case, shape_of, verify_absent, verify_case};
use crate::llvm::types::members;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("wgmma.mma_async").verify(verify_warpgroup);
    hooks.op("tcgen05.cp").verify(|op| match case(op, "shape") {
        "shape_64x128b" => verify_case(op, "multicast", &["warpx2_01_23", "warpx2_02_13"]),
        "shape_32x128b" => verify_case(op, "multicast", &["warpx4"]),
        _ => verify_case(op, "multicast", &["none"]),
    });
    hooks.op("tcgen05.ld").verify(|op| verify_transfer(op, "res"));
    hooks.op("tcgen05.ld").since(22).verify(|op| match case(op, "shape") {
        "shape_16x32bx2" => Ok(()),
        _ => verify_absent(op, &["offset"], "for this shape"),
    });
    hooks.op("tcgen05.st").verify(|op| verify_transfer(op, "val"));
    hooks.ops(&["tcgen05.mma", "tcgen05.mma.sp"]).verify(verify_multiplication);
    hooks.ops(&["tcgen05.mma.block_scale", "tcgen05.mma.sp.block_scale"]).verify(|op| {
        match case(op, "kind") {
            "mxf4nvf4" => verify_case(op, "blockScale", &["block16", "block32"]),
            _ => verify_case(op, "blockScale", &["default", "block32"]),
        }
    });
}

/// Whether a warpgroup can multiply with this many columns.
pub(crate) fn is_warpgroup_width(columns: i64, is_integer: bool) -> bool {
    let step = if is_integer && columns > 32 { 16 } else { 8 };
    (8..=256).contains(&columns) && columns % step == 0
}

fn verify_warpgroup(op: &OpView<'_>) -> Result {
    let (input, sum) = (case(op, "typeA"), case(op, "typeD"));
    let (depth, others, sums): (i64, &[&str], &[&str]) = match input {
        "tf32" => (8, &["tf32"], &["f32"]),
        "f16" => (16, &["f16"], &["f16", "f32"]),
        "bf16" => (16, &["bf16"], &["f16", "f32"]),
        "e4m3" | "e5m2" => (32, &["e4m3", "e5m2"], &["f16", "f32"]),
        "s8" | "u8" => (32, &["s8", "u8"], &["s32"]),
        "b1" => (256, &["b1"], &["s32"]),
        _ => return Err(op.error(format_args!("cannot multiply `{input}`"))),
    };
    verify_case(op, "typeB", others)?;
    verify_case(op, "typeD", sums)?;
    let [m, n, k] = shape_of(op);
    ensure!(
        op,
        m == 64 && k == depth && is_warpgroup_width(n, sum == "s32"),
        "has no shape {m}x{n}x{k} for `{input}`"
    );
    if !matches!(input, "f16" | "bf16") {
        verify_case(op, "layoutA", &["row"])?;
        verify_case(op, "layoutB", &["col"])?;
    }
    if sum == "s32" {
        verify_case(op, "scaleA", &["one"])?;
        verify_case(op, "scaleB", &["one"])?;
    } else {
        ensure!(op, op.case("satfinite") != Some("satfinite"), "can saturate only `s32`");
    }
    let (registers, wanted) =
        (members(op.ty("results")).unwrap_or_default(), n / if sum == "f16" { 4 } else { 2 });
    let are_alike = registers.windows(2).all(|pair| pair[0] == pair[1]);
    ensure!(op, are_alike && registers.len() as i64 == wanted, "must give {wanted} registers of one type");
    Ok(())
}

fn verify_transfer(op: &OpView<'_>, value: &str) -> Result {
    let shape = case(op, "shape");
    ensure!(op, shape != "shape_16x32bx2" || op.has("offset"), "needs an offset for `{shape}`");
    let least = match shape {
        "shape_16x128b" => 2,
        "shape_16x256b" => 4,
        _ => 1,
    };
    ensure!(
        op,
        op.ty(value).element_count().unwrap_or(1) >= least,
        "needs at least {least} elements for `{shape}`"
    );
    Ok(())
}

fn verify_multiplication(op: &OpView<'_>) -> Result {
    let lanes = if case(op, "ctaGroup") == "cta_1" { 4 } else { 8 };
    let fits = op.types("disableOutputLane").all(|mask| mask.element_count() == Some(lanes));
    ensure!(op, fits, "needs {lanes} elements in `disableOutputLane` for its group");
    let can_shift = op.ty("matrixA").is("llvm.ptr") && !matches!(case(op, "collectorOp"), "fill" | "use");
    if can_shift { Ok(()) } else { verify_absent(op, &["aShift"], "with this matrix A or collector") }
}
