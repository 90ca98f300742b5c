//! The hooks of the `tosa` dialect.

mod rules;
mod syntax;
mod windows;

use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(hooks);
    rules::register(hooks);
    windows::register(hooks);
}
