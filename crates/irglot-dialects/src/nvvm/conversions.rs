//! Conversions between floats.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_syntax::FloatFormat;

use super::{case, verify_absent, verify_case};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("convert.float.to.tf32").verify(|op| {
        verify_case(op, "rnd", &["rn", "rz", "rna"])?;
        if case(op, "rnd") == "rna" {
            verify_absent(op, &["relu"], "when it rounds with `rna`")
        } else {
            Ok(())
        }
    });
    hooks.ops(&["convert.f32x2.to.f8x2", "convert.bf16x2.to.f8x2"]).verify(verify_to_eight_bits);
    hooks.ops(&["convert.f32x2.to.f16x2", "convert.f32x2.to.bf16x2"]).verify(|op| {
        verify_case(op, "rnd", &["rn", "rz", "rs"])?;
        ensure!(
            op,
            op.has("random_bits") == (case(op, "rnd") == "rs"),
            "takes `random_bits` exactly with `rs`"
        );
        Ok(())
    });
}

fn verify_to_eight_bits(op: &OpView<'_>) -> Result {
    if op.get("dstTy").and_then(|it| it.as_type()?.as_float()) == Some(FloatFormat::F8E8M0FNU) {
        verify_case(op, "rnd", &["rz", "rp"])?;
        return verify_absent(op, &["relu"], "for `f8E8M0FNU`");
    }
    verify_case(op, "rnd", &["rn"])?;
    verify_case(op, "sat", &["satfinite"])
}
