//! The hooks of the `arm_sme` dialect.

use irglot_ir::Type;
use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_function("insert_tile_slice.vector", slice_of);
    hooks.type_function("outerproduct.result", tile_of);
    hooks.type_function("outerproduct.acc", tile_of);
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
