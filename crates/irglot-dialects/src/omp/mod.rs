//! The hooks of the `omp` dialect.

pub(crate) mod atomics;
mod bindings;
mod canonical_loops;
mod clause_rules;
pub(crate) mod clauses;
pub(crate) mod declarations;
mod loops;
mod maps;
mod nesting;

use irglot_ir::Op;
use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.predicate("isPointerLike", |ty| ty.is_memref() || ty.is("llvm.ptr"));
    atomics::register(hooks);
    bindings::register(hooks);
    canonical_loops::register(hooks);
    clause_rules::register(hooks);
    clauses::register(hooks);
    declarations::register(hooks);
    loops::register(hooks);
    maps::register(hooks);
    nesting::register(hooks);
}

/// Whether an op is known to be one of these of OpenMP.
fn is(op: Op<'_>, mnemonics: &[&str]) -> bool {
    op.name().strip_prefix("omp.").is_some_and(|name| mnemonics.contains(&name))
}

/// Whether an op is one of these of OpenMP, or is opaque.
fn may_be(op: Op<'_>, mnemonics: &[&str]) -> bool {
    op.is_opaque() || is(op, mnemonics)
}
