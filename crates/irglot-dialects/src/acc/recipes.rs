//! The symbols that say how to privatize and reduce a type.

use irglot_ir::Attr;
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{Result, Verifier};

use crate::omp::declarations::verify_yields;

/// The regions that a recipe may have, each with how many of its first arguments have the recipe's type.
const REGIONS: [(&str, usize); 4] =
    [("initRegion", 1), ("copyRegion", 2), ("combinerRegion", 2), ("destroyRegion", 1)];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["private.recipe", "firstprivate.recipe", "reduction.recipe"]).verify_regions(verify);
}

fn verify<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(ty) = op.get("type").and_then(Attr::as_type).filter(|it| !op.env().doubts_part_of(*it)) else {
        return Ok(());
    };
    for (name, count) in REGIONS.into_iter().filter(|it| op.declares(it.0)) {
        let arguments = op.region_of(name).arguments();
        // A copy may be to a variable of another type.
        let typed = if name == "copyRegion" { 1 } else { count };
        let fits = arguments.len() >= count && arguments.types().take(typed).all(|it| it == ty);
        let is_left_out = name == "destroyRegion" && !op.has(name);
        ensure!(
            op,
            fits || is_left_out,
            "needs its `{name}` to start with {}, the first of type {}",
            irglot_syntax::counted(count, "argument"),
            op.show(ty)
        );
    }
    if op.declares("combinerRegion") { verify_yields(op, "combinerRegion", ty) } else { Ok(()) }
}
