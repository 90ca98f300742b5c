//! The hooks of the `transform` dialect and of its upstream extensions.

mod control;
mod options;
mod structured;

use irglot_mlir::engine::Hooks;

use crate::common::function;

pub(crate) fn register(hooks: &mut Hooks) {
    // Projects add their own ops, types and attributes to this dialect.
    hooks.extensible();
    hooks.closed(false);
    hooks.op("named_sequence").syntax(function::parse, function::print);
    control::register(hooks);
    options::register(hooks);
    structured::register(hooks);
}
