//! The hooks of the `xegpu` dialect.

mod blocks;
mod descriptors;
mod layouts;
mod matrices;
mod scattered;

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks
        .ops(&["load", "load_nd", "prefetch", "prefetch_nd"])
        .verify(|op| verify_hints(op, ["write_back", "write_through"]));
    hooks.ops(&["store", "store_nd"]).verify(|op| verify_hints(op, ["streaming", "read_invalidate"]));
    blocks::register(hooks);
    descriptors::register(hooks);
    layouts::register(hooks);
    matrices::register(hooks);
    scattered::register(hooks);
}

/// `opposite` has the policies for accesses in the other direction.
fn verify_hints(op: &OpView<'_>, opposite: [&str; 2]) -> Result {
    for policy in ["l1_hint", "l2_hint", "l3_hint"].into_iter().filter_map(|level| op.case(level)) {
        ensure!(op, !opposite.contains(&policy), "cannot have the cache hint `{policy}`");
    }
    Ok(())
}
