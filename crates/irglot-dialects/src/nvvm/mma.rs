//! The shapes and registers of `nvvm.mma.sync` and its sparse and scaled kin.

use irglot_ir::{Context, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_syntax::FloatFormat;

use super::mma_syntax::implied_ptx_type;
use super::{case, shape_of, verify_case};
use crate::llvm::types::members;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["mma.sync", "mma.sp.sync"]).verify(verify_product);
    hooks.op("mma.block_scale").verify(|op| verify_scaled(op, 32));
    hooks.op("mma.sp.block_scale").verify(|op| {
        ensure!(op, op.has("orderedMetadata"), "needs `orderedMetadata`");
        verify_scaled(op, 64)
    });
}

/// The register that holds values of a PTX type.
pub(super) fn register_for<'c>(context: &'c Context, ptx_type: &str) -> Type<'c> {
    match ptx_type {
        "f16" => context.vector_type(&[2], &[], context.float_type(FloatFormat::F16)),
        "f32" => context.float_type(FloatFormat::F32),
        "f64" => context.float_type(FloatFormat::F64),
        _ => context.integer_type(32),
    }
}

/// The least `k` for a PTX type, and the types that its products add up in.
fn depth_and_sums(ptx_type: &str) -> Option<(i64, &'static [&'static str])> {
    Some(match ptx_type {
        "f64" => (4, &["f64"]),
        "tf32" => (4, &["f32"]),
        "bf16" => (8, &["f32"]),
        "f16" => (8, &["f16", "f32"]),
        "s8" | "u8" => (16, &["s32"]),
        "e4m3" | "e5m2" | "e3m2" | "e2m3" | "e2m1" => (16, &["f16", "f32"]),
        "s4" | "u4" => (32, &["s32"]),
        "b1" => (128, &["s32"]),
        _ => return None,
    })
}

fn verify_product(op: &OpView<'_>) -> Result {
    let implied = op.types("operandA").next().and_then(implied_ptx_type);
    let input = op.case("multiplicandAPtxType").or(implied).unwrap_or_default();
    let Some((depth, sums)) = depth_and_sums(input) else {
        return Err(op.error("cannot multiply this type"));
    };
    let is_sparse = op.declares("sparseMetadata");
    // The registers of A and of B, and the elements of C, that each thread holds.
    let (a_count, b_count, elements) = match (shape_of(op), input) {
        ([16, 8, k], _) if is_sparse && k == 2 * depth => (2, 2, 4),
        ([16, 8, k], _) if is_sparse && k == 4 * depth => (4, 4, 4),
        ([m, n, k], _) if is_sparse => return Err(op.error(format_args!("has no sparse shape {m}x{n}x{k}"))),
        ([8, 8, 4], "f16") => (2, 2, 8),
        ([8, 8, k], _) if k == depth && matches!(sums, ["f64" | "s32"]) => (1, 1, 2),
        ([16, 8, k], _) if k == depth && input != "f64" => (2, 1, 4),
        ([16, 8, k], _) if k == 2 * depth && input != "f64" => (4, 2, 4),
        ([m, n, k], _) => return Err(op.error(format_args!("has no shape {m}x{n}x{k} for `{input}`"))),
    };
    let register = register_for(op.context(), input);
    for (matrix, count) in [("operandA", a_count), ("operandB", b_count)] {
        let fits = op.types(matrix).eq(std::iter::repeat_n(register, count));
        ensure!(op, fits, "needs {count} of {} as its `{matrix}`", op.show(register));
    }
    let accumulator = |sum: &&str| {
        vec![register_for(op.context(), sum); if *sum == "f16" { elements / 2 } else { elements }]
    };
    let (given, result) =
        (op.types("operandC").collect::<Vec<_>>(), members(op.ty("res")).unwrap_or_default());
    for (noun, registers) in [("`operandC`", &given), ("result", &result)] {
        let fits = sums.iter().map(accumulator).any(|it| it == *registers);
        ensure!(op, fits, "needs {elements} elements of `{}` as its {noun}", sums.join("` or `"));
    }
    if is_sparse {
        ensure!(
            op,
            sums != ["s32"] || op.has("intOverflowBehavior"),
            "needs an `intOverflowBehavior` for sparse integers"
        );
        return Ok(());
    }
    ensure!(op, input != "b1" || op.has("b1Op"), "needs a `b1Op` for bits");
    ensure!(
        op,
        input == "b1" || sums != ["s32"] || op.has("intOverflowBehavior"),
        "needs an `intOverflowBehavior`"
    );
    // Only the oldest shape mixes types and layouts.
    if elements != 8 {
        ensure!(op, given == result, "must give the type of its `operandC`");
        verify_case(op, "layoutA", &["row"])?;
        verify_case(op, "layoutB", &["col"])?;
    }
    Ok(())
}

/// Four-bit kinds have twice the `depth` of the eight-bit one.
fn verify_scaled(op: &OpView<'_>, depth: i64) -> Result {
    let scaling = (case(op, "kind"), case(op, "scaleVecSize"), case(op, "blockScaleFormat"));
    let k = match scaling {
        ("mxf8f6f4", "x1", "ue8m0") => depth,
        ("mxf4" | "mxf4nvf4", "x2", "ue8m0") | ("mxf4nvf4", "x4", "ue4m3") => {
            verify_case(op, "multiplicandAPtxType", &["e2m1"])?;
            verify_case(op, "multiplicandBPtxType", &["e2m1"])?;
            2 * depth
        }
        (kind, size, format) => {
            return Err(op.error(format_args!("cannot scale `{kind}` by `{size}` of `{format}`")));
        }
    };
    ensure!(op, shape_of(op) == [16, 8, k], "needs the shape 16x8x{k}");
    Ok(())
}
