//! The rules of patterns and their rewrites.

use std::collections::HashSet;

use irglot_ir::{Attr, Block, Op, Use, Value};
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
    hooks
        .ops(&["attribute", "operand", "operands", "operation", "type", "types"])
        .verify_in_context(verify_bound);
    hooks.op("operation").verify_in_context(verify_result_types);
    hooks.op("apply_native_constraint").verify(|op| {
        ensure!(op, op.has("args"), "needs an argument");
        ensure!(op, !op.types("results").any(|ty| ty.is("pdl.operation")), "cannot give an op");
        Ok(())
    });
}

fn is_in_rewrite(op: Op<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.name() == "pdl.rewrite")
}

fn verify_pattern<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(body) = op.body() else { return Ok(()) };
    if loops::terminator(op, op.region_of("bodyRegion"), "pdl.rewrite")?.is_some() {
        ensure!(op, body.walk().all(|it| it.dialect() == "pdl"), "can hold only ops of `pdl`");
        ensure!(op, body.ops().any(|it| it.name() == "pdl.operation"), "needs a `pdl.operation` to match");
        verify_connected(op, body)?;
    }
    Ok(())
}

/// Checks an op that joins its `arguments` into one range.
pub(crate) fn verify_range(op: &OpView<'_>) -> Result {
    let Some(element) = range_element(op.ty("result")) else { return Ok(()) };
    op.types("arguments")
        .try_for_each(|ty| verify_type(op, "elements", range_element(ty).unwrap_or(ty), element))
}

fn users(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    op.results().flat_map(Value::uses).map(Use::op)
}

fn is_result(op: Op<'_>) -> bool {
    matches!(op.name(), "pdl.result" | "pdl.results")
}

/// A part of a pattern that nothing uses would match anything.
fn verify_bound<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let is_constant = ["value", "constantType", "constantTypes"]
        .into_iter()
        .any(|name| op.properties().get(name).is_some());
    let is_matched = op.parent().is_some_and(|parent| parent.name() == "pdl.pattern");
    let is_bound = users(op.op()).any(|user| !is_result(user) || users(user).next().is_some());
    ensure!(op, is_bound || is_constant || !is_matched, "needs a user that binds it");
    Ok(())
}

/// The parts of a pattern that its rewrite uses must be reachable from each other.
fn verify_connected<'m>(op: &OpInContext<'m>, body: Block<'m>) -> Result {
    let is_part =
        |it: Op<'m>| is_result(it) || matches!(it.name(), "pdl.operand" | "pdl.operands" | "pdl.operation");
    let is_needed = |it: Op<'m>| users(it).any(|user| user.name() == "pdl.rewrite" || is_in_rewrite(user));
    let mut needed = body.ops().filter(|&it| is_part(it) && is_needed(it));
    let (mut pending, mut reached) = (Vec::from_iter(needed.next()), HashSet::new());
    while let Some(part) = pending.pop() {
        if part.block() == body && part.name() != "pdl.rewrite" && reached.insert(part.id()) {
            let sources = part.operands().filter_map(Value::defining_op).filter(|&it| is_part(it));
            pending.extend(sources.filter(|_| is_part(part)).chain(users(part)));
        }
    }
    match needed.find(|it| !reached.contains(&it.id())) {
        Some(apart) => {
            Err(op.error("needs its ops to be connected").with_note(apart.name_span(), "this one is not"))
        }
        None => Ok(()),
    }
}

/// An op that a rewrite makes gets its result types from the op that it replaces, or from what was matched.
fn verify_result_types<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let replaces = |usage: Use<'m>| {
        let replaced = usage.op().operands().next().and_then(Value::defining_op);
        let comes_first = |it: Op<'m>| it.block() != op.op().block() || it.id() < op.op().id();
        usage.op().name() == "pdl.replace" && usage.index() > 0 && replaced.is_some_and(comes_first)
    };
    // An op that is not defined may infer its types.
    let name = op.get("opName").and_then(Attr::as_str).unwrap_or_default();
    let has_no_inference =
        ["infers_results", "same_type"].iter().all(|it| op.env().op_has_trait(name, it) == Some(false));
    if !is_in_rewrite(op.op()) || !has_no_inference || op.result(0).uses().any(replaces) {
        return Ok(());
    }
    let is_known = |source: Op<'m>| {
        let is_matched = |user: Op<'m>| {
            user.block() != op.op().block()
                && matches!(user.name(), "pdl.operand" | "pdl.operands" | "pdl.operation")
        };
        !matches!(source.name(), "pdl.type" | "pdl.types")
            || !source.properties().is_empty()
            || users(source).any(is_matched)
    };
    let are_known = op.values("typeValues").filter_map(Value::defining_op).all(is_known);
    ensure!(op, are_known, "needs result types that are constant, matched or inferred");
    Ok(())
}
