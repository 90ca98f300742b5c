//! Matrix multiplications by a warp or a warpgroup.

use irglot_ir::{Attr, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_syntax::FloatFormat::{BF16, F8E4M3FN, F8E5M2, F16, F32, F64, TF32};

use super::{described, element_bits};
use crate::gpu::memory::verify_shared;
use crate::nvvm::tensor_cores::is_warpgroup_width;

const WARP: i128 = 32;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("mma.sync").verify(|op| verify_warp(op, 1));
    hooks.op("mma.sp.sync").verify(|op| {
        ensure!(
            op,
            matches!(op.i64("sparsitySelector"), Some(0 | 1)),
            "needs 0 or 1 as its `sparsitySelector`"
        );
        verify_warp(op, 2)
    });
    hooks.op("ldmatrix").verify(verify_load);
    hooks.op("warpgroup.mma").verify(verify_warpgroup);
    hooks.op("warpgroup.mma.store").verify(|op| {
        let (sums, target) = (described(op.ty("matrixD")), op.ty("dstMemref"));
        ensure!(op, sums.element_or_self().as_float() == Some(F32), "can store only `f32`");
        ensure!(op, sums.shape() == target.shape(), "cannot store {} in {}", op.show(sums), op.show(target));
        Ok(())
    });
    hooks.op("warpgroup.mma.init.accumulator").verify(|op| {
        let sums = described(op.ty("matrixC"));
        let is_integer = sums.element_or_self().is_integer();
        let fits = matches!(sums.shape(), Some(&[m, n]) if m % 64 == 0 && is_warpgroup_width(n, is_integer))
            && (!is_integer || element_bits(sums) <= 8);
        ensure!(op, fits, "cannot spread {} over a warpgroup", op.show(sums));
        Ok(())
    });
}

/// Each thread holds one row of its vectors for each tile of 8 by 8 by 128 bits. A sparse A is `thinning`
/// times smaller.
fn verify_warp(op: &OpView<'_>, thinning: i128) -> Result {
    let element = op.ty("matrixA").element_or_self();
    let bits = i128::from(element_bits(element));
    let (depth, packed) = match element.as_float() {
        Some(F64) if thinning == 1 => (4, 1),
        Some(F32 | BF16 | F16) => (128 / bits, 32 / bits),
        None if matches!(bits, 4 | 8) => (128 / bits, 32 / bits),
        _ => return Err(op.error(format_args!("cannot multiply {}", op.show(element)))),
    };
    ensure!(op, !op.has("tf32Enabled") || element.as_float() == Some(F32), "needs `f32` for `tf32Enabled`");
    let sizes = op.get("mmaShape").and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_i64);
    let [m, n, k] = sizes.map(i128::from).collect::<Vec<_>>()[..] else {
        return Err(op.error("needs three sizes"));
    };
    let matrices = [
        ("matrixA", m * k / thinning, [(m / 8) * (k / depth) / thinning, packed]),
        ("matrixB", k * n, [(k / depth) * (n / 8), packed]),
        ("matrixC", m * n, [(m / 8) * (n / 8), 2]),
    ];
    for (name, elements, [rows, columns]) in matrices {
        let shape = op.ty(name).shape().unwrap_or_default().iter().map(|&size| i128::from(size));
        let fits = shape.eq([rows, columns]) && rows * columns * WARP == elements;
        ensure!(op, fits, "needs its `{name}` to be {rows}x{columns}, as its share of {elements} elements");
    }
    Ok(())
}

fn verify_load(op: &OpView<'_>) -> Result {
    verify_shared(op, op.ty("srcMemref"))?;
    let bits = element_bits(op.ty("res"));
    ensure!(op, (1..=32).contains(&bits), "needs elements of up to 32 bits");
    ensure!(
        op,
        bits == 16 || op.get("transpose").and_then(Attr::as_bool) == Some(false),
        "transposes only 16 bits"
    );
    let shape = [op.i64("numTiles").unwrap_or(0), 32 / bits];
    ensure!(
        op,
        op.ty("res").shape() == Some(&shape),
        "must give {}x{} elements, a row for each of its `numTiles`, not {}",
        shape[0],
        shape[1],
        op.show(op.ty("res"))
    );
    Ok(())
}

fn can_accumulate(a: Type<'_>, b: Type<'_>, sum: Type<'_>) -> bool {
    match [a, b, sum].map(Type::as_float) {
        [Some(F16), Some(F16), Some(F16 | F32)] | [Some(BF16), Some(BF16), Some(F32)] => true,
        [Some(TF32), Some(TF32), Some(F32)] => true,
        [Some(F8E5M2 | F8E4M3FN), Some(F8E5M2 | F8E4M3FN), Some(F16 | F32)] => true,
        [None, None, None] => a == b && sum.bit_width() == Some(32),
        _ => false,
    }
}

fn verify_warpgroup(op: &OpView<'_>) -> Result {
    ensure!(op, !op.has("transposeA") || op.has("transposeB"), "cannot transpose only A");
    ensure!(op, op.ty("matrixC") == op.ty("matrixD"), "must give the type of its accumulator");
    let matrices = ["descriptorA", "descriptorB", "matrixC"].map(|name| described(op.ty(name)));
    let [a, b, sum] = matrices.map(Type::element_or_self);
    let fit = matches!(matrices.map(Type::shape), [Some([m, k]), Some([depth, n]), Some([rows, columns])]
        if (m, n, k) == (rows, columns, depth) && is_warpgroup_width(*n, a.is_integer()));
    ensure!(
        op,
        fit,
        "needs MxK, KxN and MxN matrices with an N that a warpgroup has, not {}",
        matrices.map(|it| op.show(it)).join(", ")
    );
    ensure!(
        op,
        can_accumulate(a, b, sum),
        "cannot add {} times {} to {}",
        op.show(a),
        op.show(b),
        op.show(sum)
    );
    Ok(())
}
