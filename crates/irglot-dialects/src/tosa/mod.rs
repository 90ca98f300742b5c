//! The hooks of the `tosa` dialect.

mod arithmetic;
mod control;
mod movement;
mod operands;
pub(crate) mod releases;
mod shapes;
mod syntax;
mod windows;

use irglot_mlir::engine::Hooks;

/// The release that brought TOSA 1.0, with its operands and most of its rules.
const VERSION_1: u32 = 21;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.predicate("has_tosa_storage", |ty| {
        matches!(operands::stored(ty).bit_width(), Some(4 | 8 | 16 | 32))
    });
    arithmetic::register(hooks);
    control::register(hooks);
    movement::register(hooks);
    shapes::register(hooks);
    syntax::register(hooks);
    windows::register(hooks);
}
