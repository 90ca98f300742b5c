//! The hooks of the `tosa` dialect.

pub(crate) mod releases;
mod rules;
mod syntax;
mod windows;

use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(hooks);
    rules::register(hooks);
    windows::register(hooks);
}
