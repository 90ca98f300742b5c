//! The hooks of the `acc` dialect.

use irglot_mlir::engine::Hooks;

pub(crate) fn register(_hooks: &mut Hooks) {}
