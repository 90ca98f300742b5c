//! Older ops of `gpu`.

use irglot_mlir::engine::{Draft, Hooks};

use crate::releases::case_number;

/// The numbers that the definition gives the former `min` and `max`.
const MIN: i64 = 100;
const MAX: i64 = 101;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.upgrade("ReductionByType", |op| match case_number(op.get("op"))? {
        MIN => set_reduction(op, "min"),
        MAX => set_reduction(op, "max"),
        _ => None,
    });
    hooks.upgrade("ReductionByName", |op| set_reduction(op, op.get("op")?.as_str()?));
}

fn set_reduction(op: &mut Draft<'_>, name: &str) -> Option<()> {
    // The lowerings compared integers without their sign for a workgroup, and with it for a subgroup.
    let suffix = match name {
        "min" | "max" if op.result()?.element_or_self().is_float() => "numf",
        "min" | "max" if op.name() == "gpu.all_reduce" => "ui",
        "min" | "max" => "si",
        _ => "",
    };
    op.set("op", op.env().enum_attr("gpu.all_reduce_op", &format!("{name}{suffix}"))?);
    Some(())
}
