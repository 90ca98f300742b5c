//! Asynchronous copies and prefetches.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{case, space, space_of, verify_absent, verify_case};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("cp.async.shared.global").verify(|op| {
        verify_case(op, "modifier", if op.i64("size") == Some(16) { &["ca", "cg"] } else { &["ca"] })
    });
    hooks.op("cp.async.bulk.shared.cluster.global").verify(verify_multicast);
    hooks
        .op("cp.async.bulk.tensor.shared.cluster.global")
        .verify(verify_tensor_load)
        .verify(verify_coordinates);
    hooks.op("cp.async.bulk.tensor.prefetch").verify(verify_coordinates);
    hooks
        .op("cp.async.bulk.tensor.reduce")
        .verify(verify_coordinates)
        .verify(|op| verify_case(op, "mode", &["tile", "im2col"]));
    hooks.op("cp.async.bulk.tensor.global.shared.cta").verify(verify_coordinates).verify(|op| {
        if op.has("predicate") {
            verify_absent(op, &["mode", "l2CacheHint"], "with a predicate")
        } else {
            Ok(())
        }
    });
    hooks.op("prefetch").verify(verify_prefetch);
}

fn verify_multicast(op: &OpView<'_>) -> Result {
    if space_of(op, "dstMem") != space::SHARED {
        return Ok(());
    }
    verify_absent(op, &["multicastMask", "group"], "when it copies to one block's memory")
}

fn verify_tensor_load(op: &OpView<'_>) -> Result {
    if op.has("predicate") {
        verify_absent(op, &["isCTAOnly"], "with a predicate")?;
        return verify_case(op, "mode", &["tile", "im2col"]);
    }
    let wanted = if op.has("isCTAOnly") { space::SHARED } else { space::SHARED_CLUSTER };
    ensure!(op, space_of(op, "dstMem") == wanted, "needs its destination in address space {wanted}");
    verify_multicast(op)
}

fn verify_coordinates(op: &OpView<'_>) -> Result {
    let (rank, mode) = (op.values("coordinates").len(), case(op, "mode"));
    let (least, offsets) = match mode {
        "tile" => (1, 0),
        "im2col" => (3, rank.saturating_sub(2)),
        "im2col_w" | "im2col_w_128" => (3, 2),
        _ => (5, 0),
    };
    ensure!(op, (least..=5).contains(&rank), "needs {least} to 5 coordinates for `{mode}`, but has {rank}");
    let fits = !op.declares("im2colOffsets") || op.values("im2colOffsets").len() == offsets;
    ensure!(op, fits, "needs {offsets} `im2col` offsets");
    Ok(())
}

fn verify_prefetch(op: &OpView<'_>) -> Result {
    ensure!(op, op.has("tensormap") != op.has("cacheLevel"), "needs either a cache level or `tensormap`");
    let place = space_of(op, "addr");
    if op.has("tensormap") {
        let fits = place == space::GENERIC || (place == space::CONSTANT && !op.has("in_param_space"));
        ensure!(op, fits, "cannot fetch this tensor map from address space {place}");
        return verify_absent(op, &["evictPriority"], "for a tensor map");
    }
    ensure!(op, place != space::CONSTANT, "cannot fetch constant memory into a cache");
    let source = (case(op, "cacheLevel"), place);
    ensure!(
        op,
        !op.has("uniform") || source == ("L1", space::GENERIC),
        "is `uniform` only for L1 and a generic pointer"
    );
    if op.has("evictPriority") {
        ensure!(op, source == ("L2", space::GLOBAL), "has a priority only for L2 and a global pointer");
        verify_case(op, "evictPriority", &["evict_normal", "evict_last"])?;
    }
    verify_absent(op, &["predicate"], "with a cache level")
}
