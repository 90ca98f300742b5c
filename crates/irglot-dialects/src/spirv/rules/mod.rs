//! The rules that the dialect's ODS leaves to C++.

mod arithmetic;
mod casts;
mod composites;
mod control_flow;
mod groups;
mod images;
mod matrices;
mod memory;
mod module;

use irglot_ir::{Type, Value};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::types::same;

pub(super) fn register(hooks: &mut Hooks) {
    module::register(hooks);
    control_flow::register(hooks);
    memory::register(hooks);
    composites::register(hooks);
    arithmetic::register(hooks);
    casts::register(hooks);
    matrices::register(hooks);
    groups::register(hooks);
    images::register(hooks);
}

/// Checks that what the op calls `what` has the type that its other parts ask for.
fn verify_same<'m>(op: &OpView<'m>, what: &str, actual: Type<'m>, wanted: Type<'m>) -> Result {
    ensure!(op, same(actual, wanted), "needs {what} of {}, not {}", op.show(wanted), op.show(actual));
    Ok(())
}

/// The number of elements of a vector, or 1 for a scalar.
fn lanes(ty: Type<'_>) -> u64 {
    ty.element_count().unwrap_or(1)
}

/// The bits in a scalar or a vector.
fn total_bits(ty: Type<'_>) -> u64 {
    lanes(ty).saturating_mul(ty.element_or_self().bit_width().unwrap_or(0).into())
}

/// Whether one of these ops defines the value, or one that could be any op.
fn may_come_from(value: Value<'_>, names: &[&str]) -> bool {
    value.defining_op().is_some_and(|op| op.is_opaque() || names.contains(&op.name()))
}

/// The integer that a value holds, if a `spirv.Constant` defines it.
fn constant(value: Value<'_>) -> Option<i64> {
    value.defining_op().filter(|op| op.name() == "spirv.Constant")?.attr("value")?.as_i64()
}
