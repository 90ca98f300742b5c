//! The hooks of the `builtin` dialect's ops. Its types and attributes are part of the core.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op("module").verify(verify_module);
    hooks.op("unrealized_conversion_cast").verify(|op| {
        ensure!(op, op.has("outputs"), "needs at least one result");
        Ok(())
    });
}

fn verify_module(op: &OpView<'_>) -> Result {
    let mut layouts = 0;
    for (name, value) in op.attributes() {
        ensure!(
            op,
            name.contains('.'),
            "allows only attributes with a dialect's prefix, which `{name}` lacks"
        );
        layouts += usize::from(value.is("dlti.dl_spec"));
    }
    ensure!(op, layouts <= 1, "allows one data layout, but has {layouts}");
    Ok(())
}
