//! The hooks of the `nvvm` dialect.

mod mma_syntax;

use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    crate::llvm::types::register_predicates(hooks);
    mma_syntax::register(hooks);
}
