//! The rules of `!tosa.shape` and of the ops that compute one.

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{Result, Verifier};

use super::VERSION_1;
use super::operands::{length, scalar, verify_axis};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ty("shape").verify(|shape| {
        ensure!(shape, shape.i64("rank") >= Some(0), "cannot have a negative rank");
        Ok(())
    });
    hooks
        .ops(&["pad", "reshape", "resize", "slice", "tile"])
        .since(VERSION_1)
        .verify_in_context(verify_resolvable);
    hooks.ops_with("TosaShapeOperator").verify_in_context(verify_resolvable);
    hooks.ops_with("TosaShapeOperatorWithSameRanks").verify(|op| {
        ensure!(op, op.operands().types().all(|ty| ty == op.ty("output")), "needs shapes of one rank");
        Ok(())
    });
    hooks.op("const_shape").since(VERSION_1).verify(|op| {
        let Some(values) = op.get("values").and_then(Attr::as_dense) else { return Ok(()) };
        ensure!(op, values.ty().rank() == Some(1), "needs its values in one dimension");
        let (count, rank) = (values.count(), length(op.ty("output")) as u64);
        ensure!(op, count == rank || (count, rank) == (1, 0), "has {count} values for the rank {rank}");
        Ok(())
    });
    hooks.op("concat_shape").verify(|op| {
        let total: i64 = op.types("input").map(length).sum();
        ensure!(op, total == length(op.ty("output")), "gives a shape of rank {total}");
        Ok(())
    });
    hooks.op("dim").verify(|op| {
        ensure!(op, length(op.ty("output")) == 1, "must give a `!tosa.shape<1>`");
        verify_axis(op, op.ty("input1")).map(drop)
    });
    hooks.op("slice_shape").verify_in_context(verify_slice);
}

fn verify_resolvable<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let computes_shape =
        |source: Op<'m>| source.is_opaque() || op.env().has_trait(source, "TosaShapeOperator");
    let mut shapes = op.operands().filter(|operand| operand.ty().is("tosa.shape"));
    let are_known = shapes.all(|shape| shape.defining_op().is_some_and(computes_shape));
    ensure!(op, are_known, "needs each shape to come from an op on shapes, such as `tosa.const_shape`");
    Ok(())
}

fn verify_slice<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let [start, size] = ["start", "size"].map(|name| scalar(op, name, true));
    ensure!(op, start.is_none_or(|start| start >= 0), "cannot start below 0");
    let Some(size) = size else { return Ok(()) };
    ensure!(
        op,
        size > 0 && size == length(op.ty("output")),
        "needs a positive size, which is the rank of its result"
    );
    let rank = length(op.ty("input"));
    ensure!(
        op,
        start.is_none_or(|start| start.saturating_add(size) <= rank),
        "reaches past the {rank} sizes of its input"
    );
    Ok(())
}
