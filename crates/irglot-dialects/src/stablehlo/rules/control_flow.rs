//! Branches, loops and asynchronous ops.

use irglot_ir::{Attr, Op, Type, Values};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::{Body, result};
use crate::common::verify_types;
use crate::stablehlo::types::{compatible, verify_results};

const ASYNCHRONOUS: [&str; 10] = [
    "stablehlo.all_gather",
    "stablehlo.all_reduce",
    "stablehlo.all_to_all",
    "stablehlo.collective_broadcast",
    "stablehlo.collective_permute",
    "stablehlo.collective_reduce",
    "stablehlo.dynamic_slice",
    "stablehlo.dynamic_update_slice",
    "stablehlo.reduce_scatter",
    "stablehlo.slice",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["if", "case"]).verify_in_context(verify_branches);
    hooks.op("while").verify(|op| verify_results(op, op.operands().types())).verify_in_context(verify_while);
    hooks.op("async_start").verify_in_context(verify_async_start);
    hooks.op("async_done").verify(|op| verify_results(op, promised(op.ty("operand"))));
}

/// Checks that `values` are compatible with `wanted`. `place` completes "needs its".
fn verify_flow<'m>(op: &OpView<'m>, place: &str, values: &Values<'m>, wanted: &Values<'m>) -> Result {
    ensure!(
        op,
        values.len() == wanted.len(),
        "needs its {place} {} values, not {}",
        wanted.len(),
        values.len()
    );
    for (actual, wanted) in values.types().zip(wanted.types()) {
        ensure!(
            op,
            compatible(actual, wanted),
            "needs its {place} {}, not {}",
            op.show(wanted),
            op.show(actual)
        );
    }
    Ok(())
}

fn verify_branches<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(op, op.regions().len() > 0, "needs a branch");
    let branches: Vec<_> = op.regions().filter_map(|region| Body::of(op, region)).collect();
    for branch in &branches {
        ensure!(op, branch.arguments.is_empty(), "passes no arguments to its branches");
        verify_flow(op, "branches all to return", &branch.returned, &branches[0].returned)?;
        ensure!(op, branch.returned.len() == op.results().len(), "needs a result for each value returned");
    }
    // A result need only fit the least specific of the types that the branches return.
    for result in op.results() {
        let fits = |branch: &Body<'m>| {
            branch.returned.get(result.index()).is_some_and(|it| compatible(it.ty(), result.ty()))
        };
        let is_returned = branches.len() < op.regions().len() || branches.iter().any(fits);
        ensure!(op, is_returned, "has a result of {}, which no branch returns", op.show(result.ty()));
    }
    Ok(())
}

fn verify_while<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    if let Some(condition) = Body::of(op, op.region_of("cond")) {
        verify_flow(op, "condition to take", &condition.arguments, &op.operands())?;
        condition.expect_predicate(op)?;
    }
    let Some(body) = Body::of(op, op.region_of("body")) else { return Ok(()) };
    verify_flow(op, "body to take", &body.arguments, &op.operands())?;
    verify_flow(op, "body to return", &body.returned, &op.operands())
}

/// The types in a `!stablehlo.future`.
fn promised(future: Type<'_>) -> Vec<Type<'_>> {
    future.parameter(0).and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_type).collect()
}

fn verify_async_start<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let ops: Vec<Op<'m>> = op.body().into_iter().flat_map(|block| block.ops()).take(3).collect();
    let is_one_transfer =
        matches!(ops[..], [first, _] if ASYNCHRONOUS.contains(&first.name()) || first.is_opaque());
    ensure!(op, is_one_transfer, "must hold one collective or slicing op, and a return");
    let Some(body) = Body::of(op, op.region_of("body")) else { return Ok(()) };
    body.expect_counts(op, op.operands().len(), 1)?;
    verify_types(op, "operand", op.operands().types(), "its region takes", body.arguments.types())?;
    verify_types(
        op,
        "promised value",
        promised(result(op)).into_iter(),
        "its region returns",
        body.returned.types(),
    )
}
