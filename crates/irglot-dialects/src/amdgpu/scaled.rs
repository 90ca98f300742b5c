//! The matrix ops that take scales or a sparse operand.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_syntax::FloatFormat::{F4E2M1FN, F8E4M3FN, F8E8M0FNU};

use super::{WAVE, measure};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("scaled_ext_packed_matrix").verify(verify_extension);
    hooks.op("scaled_wmma").verify(verify_scaled);
    hooks.op("sparse_mfma").verify(verify_sparse);
}

fn verify_extension(op: &OpView<'_>) -> Result {
    let [block, lane, byte] =
        ["blockSize", "firstScaleLane", "firstScaleByte"].map(|name| op.i64(name).unwrap_or(0));
    let fits = match (measure(op.ty("source")).0, block) {
        (8, 16) => matches!((lane, byte), (0, 0) | (16, 2)),
        (8, _) => true,
        (_, 16) => byte <= 1,
        _ => byte % 2 == 0,
    };
    ensure!(op, fits, "cannot start the scales of blocks of {block} at lane {lane} and byte {byte}");
    Ok(())
}

fn verify_count(op: &OpView<'_>, part: &str, wanted: i128) -> Result {
    ensure!(op, i128::from(measure(op.ty(part)).1) == wanted, "needs {wanted} elements in its `{part}`");
    Ok(())
}

fn verify_scaled(op: &OpView<'_>) -> Result {
    let rows = i128::from(op.i64("m").unwrap_or(0));
    [("sourceA", 4 * rows), ("sourceB", 64), ("destC", rows / 2)]
        .into_iter()
        .try_for_each(|(part, wanted)| verify_count(op, part, wanted))?;
    let [a, b, scale_a, scale_b] =
        ["sourceA", "sourceB", "scaleA", "scaleB"].map(|it| op.ty(it).element_or_self().as_float());
    ensure!(op, rows == 16 || [a, b] == [Some(F4E2M1FN); 2], "has 32 rows only for `f4E2M1FN`");
    let fits = match [scale_a, scale_b].map(|scale| scale == Some(F8E8M0FNU)) {
        [true, true] => true,
        [true, false] => a != Some(F4E2M1FN) && b == Some(F4E2M1FN),
        [false, true] => a == Some(F4E2M1FN) && b != Some(F4E2M1FN),
        [false, false] => [a, b] == [Some(F4E2M1FN); 2] && scale_a == Some(F8E4M3FN),
    };
    ensure!(op, fits, "cannot scale its matrices by these types");
    Ok(())
}

fn verify_sparse(op: &OpView<'_>) -> Result {
    let [m, n, k] = ["m", "n", "k"].map(|size| i128::from(op.i64(size).unwrap_or(0)));
    let (bits, count) = measure(op.ty("sourceA"));
    verify_count(op, "sourceB", 2 * i128::from(count))?;
    let [a, b] = ["sourceA", "sourceB"].map(|name| op.ty(name).element_or_self());
    let are_small = bits == 8 && a.is_float() && b.is_float() && b.bit_width() == Some(8);
    ensure!(op, a == b || are_small, "cannot multiply sparse {} by {}", op.show(a), op.show(b));
    let sets = if bits == 8 { 2 } else { 4 };
    ensure!(op, op.has("cbsz") || op.i64("abid") < Some(sets), "needs an `abid` below {sets}");
    ensure!(
        op,
        measure(op.ty("sparseIdx")).1 as i64 == sets,
        "needs {sets} sets of indices for elements of {bits} bits"
    );
    verify_count(op, "sourceB", m * k / WAVE)?;
    verify_count(op, "destC", m * n / WAVE)
}
