//! Older ops of `scf`.

use irglot_ir::{Attr, DYNAMIC, Op};
use irglot_mlir::engine::{Draft, DraftValue, Hooks};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.upgrade("EarlyReduction", |op| is_gathered(op.original()).then(|| op.erase()));
    hooks.upgrade("JoinedReductions", join_reductions);
    hooks.upgrade("ThreadCounts", add_bounds);
}

/// Whether an op stands in an `scf.parallel` that ends with `scf.yield`.
fn is_gathered(op: Op<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.name() == "scf.parallel")
        && op.block().last_op().is_some_and(|last| last.name() == "scf.yield" && last.operands().is_empty())
}

/// Turns the `scf.yield` of an `scf.parallel` into one `scf.reduce` for all reductions.
fn join_reductions(op: &mut Draft<'_>) -> Option<()> {
    let end = Some(op.original()).filter(|&end| end.next().is_none() && is_gathered(end))?;
    op.rename("scf.reduce");
    for reduction in end.block().ops().filter(|it| it.name() == "scf.reduce") {
        op.operands_mut().extend(reduction.operands().map(DraftValue::from));
        op.regions_mut().extend(reduction.regions());
    }
    Some(())
}

/// `scf.foreach_thread` counted from 0 in steps of 1.
fn add_bounds(op: &mut Draft<'_>) -> Option<()> {
    if op.take("thread_dim_mapping").and_then(Attr::as_array).is_some_and(|mapping| !mapping.is_empty()) {
        return op.give_up("its `thread_dim_mapping` does not say which device is meant");
    }
    let outputs = op.results().len();
    let rank = op.operands().len().checked_sub(outputs).filter(|_| op.get("staticUpperBound").is_none())?;
    for (name, value) in [("staticLowerBound", 0), ("staticUpperBound", DYNAMIC), ("staticStep", 1)] {
        op.set(name, op.context().dense_array_attr(64, &vec![value; rank]));
    }
    op.take("operand_segment_sizes");
    op.set_segments(&[0, rank, 0, outputs]);
    Some(())
}
