//! The hooks of the `index` dialect.

use irglot_mlir::engine::{Hooks, ensure};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op("constant").result_names(|op, name| {
        name(op.result(0), &format!("idx{}", op.i64("value").unwrap_or_default()));
    });
    hooks.op("bool.constant").result_names(|op, name| {
        name(op.result(0), if op.i64("value") == Some(0) { "false" } else { "true" });
    });
    hooks.ops(&["casts", "castu"]).verify(|op| {
        let is_cast = op.ty("input").is_index() != op.ty("output").is_index();
        ensure!(op, is_cast, "must cast between `index` and an integer");
        Ok(())
    });
}
