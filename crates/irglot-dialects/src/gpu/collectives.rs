//! Ops in which the threads of a group work together.

use irglot_ir::{Type, Values};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use crate::common::verify_types;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive(
        "AllReduceOperation",
        |parser, op, _| if parser.peek_keyword().is_some() { op.parse(parser, "op") } else { Ok(()) },
        |printer, op, _| _ = op.print(printer, "op"),
    );
    hooks.ops(&["all_reduce", "subgroup_reduce"]).verify(verify_operation);
    hooks.op("all_reduce").verify_regions(verify_combiner);
    hooks.op("subgroup_reduce").verify(|op| {
        for name in ["cluster_size", "cluster_stride"] {
            let is_power = op.i64(name).is_none_or(|it| (it as u32).is_power_of_two());
            ensure!(op, is_power, "needs a power of two as its `{name}`");
        }
        ensure!(
            op,
            op.has("cluster_size") || !op.has("cluster_stride"),
            "needs a cluster size to have a stride"
        );
        Ok(())
    });
    hooks.op("rotate").verify(|op| {
        ensure!(op, op.i64("offset") < op.i64("width"), "needs an offset below its width");
        Ok(())
    });
    hooks.op("subgroup_broadcast").verify(|op| {
        let needs_lane = op.case("broadcast_type") == Some("specific_lane");
        ensure!(op, op.has("lane") == needs_lane, "takes a lane exactly when it is `specific_lane`");
        Ok(())
    });
    hooks.directive("ResultTypes", parse_result_types, print_result_types);
    hooks.op("warp_execute_on_lane_0").verify_regions(verify_warp);
}

fn verify_operation(op: &OpView<'_>) -> Result {
    let (Some(operation), ty) = (op.case("op"), op.ty("value").element_or_self()) else { return Ok(()) };
    let fits = matches!(operation, "add" | "mul") || operation.ends_with('f') == ty.is_float();
    ensure!(op, fits, "cannot reduce {} with `{operation}`", op.show(ty));
    Ok(())
}

fn verify_combiner<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(op, op.has("op") != op.has("body"), "needs either an operation or a body");
    let (Some(entry), ty) = (op.body(), op.ty("result")) else { return Ok(()) };
    verify_types(op, "block argument", entry.arguments().types(), "it combines", [ty, ty].into_iter())?;
    let lasts = || op.region_of("body").blocks().filter_map(|block| block.last_op());
    ensure!(
        op,
        lasts().any(|it| it.name() == "gpu.yield" || it.is_opaque()),
        "needs a `gpu.yield` in its body"
    );
    lasts().filter(|last| last.name() == "gpu.yield").try_for_each(|last| {
        verify_types(op, "yielded value", last.operands().types(), "it gives", [ty].into_iter())
    })
}

/// result-types ::= (`->` (type | `(` types `)`))?
fn parse_result_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    op.add_types(arguments[0], parser.optional_arrow_types()?);
    Ok(())
}

fn print_result_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if op.has(arguments[0]) {
        printer.write(" -> (").types(op.types(arguments[0])).write(")");
    }
}

fn verify_warp<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(body) = op.body() else { return Ok(()) };
    verify_shares(op, "block arguments", body.arguments(), op.values("args"))?;
    match body.last_op().filter(|last| !last.is_opaque()) {
        Some(last) => verify_shares(op, "yielded values", last.operands(), op.results()),
        None => Ok(()),
    }
}

fn verify_shares<'m>(op: &OpView<'m>, noun: &str, wholes: Values<'m>, shares: Values<'m>) -> Result {
    ensure!(op, wholes.len() == shares.len(), "needs {} {noun}, but has {}", shares.len(), wholes.len());
    let lanes = op.i64("warp_size").unwrap_or(0);
    for (whole, share) in wholes.types().zip(shares.types()) {
        let fits =
            whole == share || op.env().doubts_part_of(whole) || share_count(whole, share) == Some(lanes);
        ensure!(op, fits, "cannot deal {} out to {lanes} lanes as {}", op.show(whole), op.show(share));
    }
    Ok(())
}

/// How many times one vector fits in another, if it tiles it.
fn share_count(whole: Type<'_>, share: Type<'_>) -> Option<i64> {
    let are_alike = whole.is_vector() && share.is_vector() && whole.rank() == share.rank();
    let mut sizes =
        whole.shape().filter(|_| are_alike && whole.element() == share.element())?.iter().zip(share.shape()?);
    sizes.try_fold(1_i64, |count, (&whole, &share)| {
        count.checked_mul((whole.checked_rem(share)? == 0).then(|| whole / share)?)
    })
}
