//! The rules of patterns and their rewrites.

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::range_element;
use crate::common::loops;
use crate::common::shaped::verify_type;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("pattern").verify_regions(verify_pattern);
    hooks.op("rewrite").verify_in_context(|op, _| {
        let is_external = op.has("name");
        ensure!(op, is_external != op.has("bodyRegion"), "needs either a name or a body");
        ensure!(op, is_external || !op.has("externalArgs"), "can pass arguments only to a named rewrite");
        Ok(())
    });
    hooks.op("attribute").verify_in_context(|op, _| {
        ensure!(op, !(op.has("value") && op.has("valueType")), "cannot have both a type and a value");
        ensure!(op, op.has("value") || !is_in_rewrite(op.op()), "needs a value in a rewrite");
        Ok(())
    });
    hooks.op("operation").verify_in_context(|op, _| {
        ensure!(op, op.has("opName") || !is_in_rewrite(op.op()), "needs a name in a rewrite");
        let names = op.get("attributeValueNames").and_then(Attr::as_array).map_or(0, |names| names.len());
        ensure!(op, names == op.values("attributeValues").len(), "needs one name for each attribute");
        Ok(())
    });
    hooks.op("apply_native_rewrite").verify(|op| {
        ensure!(op, op.has("args") || op.has("results"), "needs an argument or a result");
        Ok(())
    });
    hooks.op("replace").verify(|op| {
        ensure!(op, !(op.has("replOperation") && op.has("replValues")), "takes an op or values, not both");
        Ok(())
    });
    hooks.op("results").verify(|op| {
        let fits = op.get("index").is_some() || op.ty("val").is("pdl.range");
        ensure!(op, fits, "has no index, so it must give a range");
        Ok(())
    });
    hooks.op("range").verify(verify_range);
}

fn is_in_rewrite(op: Op<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.name() == "pdl.rewrite")
}

fn verify_pattern<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(body) = op.body() else { return Ok(()) };
    if loops::terminator(op, op.region_of("bodyRegion"), "pdl.rewrite")?.is_some() {
        ensure!(op, body.ops().all(|it| it.dialect() == "pdl"), "can hold only ops of `pdl`");
        ensure!(op, body.ops().any(|it| it.name() == "pdl.operation"), "needs a `pdl.operation` to match");
    }
    Ok(())
}

/// Checks an op that joins its `arguments` into one range.
pub(crate) fn verify_range(op: &OpView<'_>) -> Result {
    let Some(element) = range_element(op.ty("result")) else { return Ok(()) };
    op.types("arguments")
        .try_for_each(|ty| verify_type(op, "elements", range_element(ty).unwrap_or(ty), element))
}
