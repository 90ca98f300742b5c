//! The hooks of the `irdl` dialect.

use irglot_mlir::engine::Hooks;

pub(crate) fn register(_hooks: &mut Hooks) {}
