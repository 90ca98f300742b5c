//! The hooks of the `x86vector` dialect.

use irglot_mlir::engine::Hooks;

pub(crate) fn register(_hooks: &mut Hooks) {}
