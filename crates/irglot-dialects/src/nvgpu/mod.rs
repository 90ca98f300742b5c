//! The hooks of the `nvgpu` dialect.

mod copies;
mod matrices;

use irglot_ir::Type;
use irglot_mlir::engine::{Hooks, ensure};

pub(crate) fn register(hooks: &mut Hooks) {
    copies::register(hooks);
    matrices::register(hooks);
    hooks.op("rcp").verify(|op| {
        ensure!(op, !op.has("rounding") && op.has("ftz"), "exists only as `approx` with `ftz`");
        Ok(())
    });
}

/// The memref or the vector that a descriptor or an accumulator stands for.
fn described(ty: Type<'_>) -> Type<'_> {
    ty.parameter(0).and_then(|it| it.as_type()).unwrap_or(ty)
}

fn element_bits(ty: Type<'_>) -> i64 {
    ty.element_or_self().bit_width().map_or(0, i64::from)
}
