//! The hooks of the `amx` dialect.

use irglot_mlir::engine::Hooks;

pub(crate) fn register(_hooks: &mut Hooks) {}
