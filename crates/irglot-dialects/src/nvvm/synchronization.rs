//! Barriers, fences, and ops in which the threads of a warp exchange values.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{case, space, space_of, verify_absent, verify_case, verify_result};
use crate::llvm::types::struct_type;

const MEMORY_BARRIER_OPS: [&str; 8] = [
    "mbarrier.arrive",
    "mbarrier.arrive.expect_tx",
    "mbarrier.arrive_drop",
    "mbarrier.arrive_drop.expect_tx",
    "mbarrier.complete_tx",
    "mbarrier.expect_tx",
    "mbarrier.test.wait",
    "mbarrier.try_wait",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&MEMORY_BARRIER_OPS).verify(verify_memory_barrier);
    hooks.op("barrier").verify(|op| {
        ensure!(op, op.has("barrierId") || !op.has("numberOfThreads"), "needs an id to count threads");
        ensure!(
            op,
            op.has("reductionOp") == op.has("reductionPredicate"),
            "needs a reduction and its predicate, or neither"
        );
        if op.has("barrierId") { verify_absent(op, &["reductionOp"], "with an id") } else { Ok(()) }
    });
    hooks.op("fence.proxy").verify(|op| {
        verify_case(
            op,
            "kind",
            if op.has("space") { &["async.shared"] } else { &["alias", "async", "async.global"] },
        )
    });
    hooks
        .ops(&["fence.proxy.acquire", "fence.proxy.release", "fence.proxy.sync_restrict"])
        .verify(|op| verify_absent(op, &["fromProxy", "toProxy"], "other than the default"));
    hooks
        .ops(&["fence.sync_restrict", "fence.proxy.sync_restrict"])
        .verify(|op| verify_case(op, "order", &["acquire", "release"]));
    hooks.op("setmaxregister").verify(|op| {
        ensure!(
            op,
            op.i64("regCount").is_some_and(|count| count % 8 == 0),
            "needs a multiple of 8 registers"
        );
        Ok(())
    });
    hooks.op("pmevent").verify(|op| {
        ensure!(op, op.has("eventId") != op.has("maskedEventId"), "needs either an `id` or a `mask`");
        Ok(())
    });
    hooks.op("prmt").verify(|op| {
        let mode = case(op, "mode");
        ensure!(
            op,
            op.has("hi") == matches!(mode, "default" | "f4e" | "b4e"),
            "has the wrong operands for `{mode}`"
        );
        Ok(())
    });
    hooks.op("shfl.sync").verify(|op| verify_flagged(op, op.ty("val"), op.has("return_value_and_is_valid")));
    hooks
        .op("match.sync")
        .verify(|op| verify_flagged(op, op.context().integer_type(32), case(op, "kind") == "all"));
    hooks.op("vote.sync").verify(|op| verify_word_or_bit(op, case(op, "kind") == "ballot"));
    hooks
        .op("clusterlaunchcontrol.query.cancel")
        .verify(|op| verify_word_or_bit(op, case(op, "query_type") != "is_canceled"));
    hooks.op("redux.sync").verify(|op| {
        let (kind, is_float) = (case(op, "kind"), op.ty("res").is_float());
        ensure!(
            op,
            kind.starts_with('f') == is_float,
            "cannot reduce {} with `{kind}`",
            op.show(op.ty("res"))
        );
        if is_float { Ok(()) } else { verify_absent(op, &["abs", "nan"], "for integers") }
    });
}

fn verify_memory_barrier(op: &OpView<'_>) -> Result {
    verify_case(op, "scope", &["cta", "cluster"])?;
    let is_remote = space_of(op, "addr") == space::SHARED_CLUSTER;
    if op.declares("predicate") && op.has("predicate") {
        ensure!(op, !is_remote, "cannot have a predicate in a cluster's memory");
        verify_absent(op, &["scope", "res", "relaxed"], "with a predicate")?;
    }
    if is_remote { verify_absent(op, &["res"], "in a cluster's memory") } else { Ok(()) }
}

/// The result is a value, alone or in a struct with a flag.
fn verify_flagged<'m>(op: &OpView<'m>, value: Type<'m>, has_flag: bool) -> Result {
    verify_result(
        op,
        if has_flag { struct_type(op.context(), [value, op.context().integer_type(1)]) } else { value },
    )
}

fn verify_word_or_bit(op: &OpView<'_>, is_word: bool) -> Result {
    verify_result(op, op.context().integer_type(if is_word { 32 } else { 1 }))
}
