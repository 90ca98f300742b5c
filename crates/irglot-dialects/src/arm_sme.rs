//! The hooks of the `arm_sme` dialect.

use irglot_ir::Type;
use irglot_mlir::engine::{Hooks, ensure};

const FOUR_WAY: [&str; 8] = [
    "smopa_4way",
    "smops_4way",
    "umopa_4way",
    "umops_4way",
    "sumopa_4way",
    "sumops_4way",
    "usmopa_4way",
    "usmops_4way",
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_function("insert_tile_slice.vector", slice_of);
    hooks.type_function("outerproduct.result", tile_of);
    hooks.type_function("outerproduct.acc", tile_of);
    hooks.ops(&FOUR_WAY).verify(|op| {
        let [input, sum] =
            ["lhs", "result"].map(|name| op.ty(name).element_or_self().bit_width().unwrap_or(0));
        ensure!(op, sum == 4 * input, "needs a tile of {} bits, four times as wide as its inputs", 4 * input);
        Ok(())
    });
    crate::llvm::types::register_predicates(hooks);
}

/// The type of a row or a column of a tile.
fn slice_of(tile: Type<'_>) -> Option<Type<'_>> {
    let &[_, size] = tile.shape().filter(|_| tile.is_vector())? else { return None };
    Some(tile.context().vector_type(&[size], &[true], tile.element()?))
}

/// The square tile with rows like `slice`.
fn tile_of(slice: Type<'_>) -> Option<Type<'_>> {
    let &size = slice.shape().filter(|_| slice.is_vector())?.first()?;
    Some(slice.context().vector_type(&[size, size], &[true, true], slice.element()?))
}
