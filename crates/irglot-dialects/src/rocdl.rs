//! The hooks of the `rocdl` dialect.

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Hooks, Parameters, ensure};
use irglot_mlir::{Result, Verifier};

pub(crate) fn register(hooks: &mut Hooks) {
    crate::llvm::types::register_predicates(hooks);
    hooks.attribute("target").verify(verify_target).verify(|target| {
        let version = target.get("abi").and_then(Attr::as_str);
        ensure!(target, matches!(version, Some("400" | "500" | "600")), "needs 400, 500 or 600 as its `abi`");
        Ok(())
    });
    hooks.annotations(verify_kernel_mark);
}

/// The rules that the `target` attributes of all GPUs share.
pub(crate) fn verify_target(target: &Parameters<'_>) -> Result {
    ensure!(target, matches!(target.i64("O"), Some(0..=3)), "needs a level of optimization from 0 to 3");
    for name in ["triple", "chip"] {
        ensure!(target, target.get(name).and_then(Attr::as_bytes) != Some(b""), "needs a `{name}`");
    }
    Ok(())
}

/// Only a `llvm.func` can be a `rocdl.kernel` or a `nvvm.kernel`.
pub(crate) fn verify_kernel_mark<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, _: Attr<'m>) -> Result {
    if matches!(name, "rocdl.kernel" | "nvvm.kernel") && op.name() != "llvm.func" {
        return Err(verifier.error(op, format_args!("cannot be a `{name}`, as only a `llvm.func` can")));
    }
    Ok(())
}
