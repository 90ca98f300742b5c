//! The hooks of the `rocdl` dialect.

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::Hooks;
use irglot_mlir::{Result, Verifier};

pub(crate) fn register(hooks: &mut Hooks) {
    crate::llvm::types::register_predicates(hooks);
    hooks.annotations(verify_kernel_mark);
}

/// Only a `llvm.func` can be a `rocdl.kernel` or a `nvvm.kernel`.
pub(crate) fn verify_kernel_mark<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, _: Attr<'m>) -> Result {
    if matches!(name, "rocdl.kernel" | "nvvm.kernel") && op.name() != "llvm.func" {
        return Err(verifier.error(op, format_args!("cannot be a `{name}`, as only a `llvm.func` can")));
    }
    Ok(())
}
