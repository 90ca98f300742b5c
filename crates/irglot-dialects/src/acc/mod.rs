//! The hooks of the `acc` dialect.

mod constructs;
mod data;
mod device_clauses;
mod loops;
mod recipes;
mod routines;

use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.predicate("isPointerLike", data::is_pointer_like);
    crate::omp::atomics::register_shared(hooks);
    constructs::register(hooks);
    data::register(hooks);
    device_clauses::register(hooks);
    loops::register(hooks);
    recipes::register(hooks);
    routines::register(hooks);
}
