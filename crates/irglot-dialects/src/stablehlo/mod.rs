//! The hooks of the `stablehlo` dialect.

pub(crate) mod attributes;
mod convolution;
pub(crate) mod dimensions;
mod directives;
mod rules;
mod syntax;
pub(crate) mod types;

use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    types::register(hooks);
    attributes::register(hooks);
    convolution::register(hooks);
    directives::register(hooks);
    syntax::register(hooks);
    rules::register(hooks);
}
