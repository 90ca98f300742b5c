//! The ops whose regions compute with single elements.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{Result, Verifier};

use super::encoding::Encoding;
use crate::common::shaped::{shape_of, verify_type};
use crate::common::{loops, verify_types};

const YIELD: &str = "sparse_tensor.yield";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("binary").verify_in_context(verify_binary);
    hooks.op("unary").verify_in_context(verify_unary);
    hooks.op("reduce").verify_in_context(|op, _| verify_formula(op, "region", &[op.ty("x"); 2], op.ty("x")));
    hooks
        .op("select")
        .verify_in_context(|op, _| verify_formula(op, "region", &[op.ty("x")], op.context().integer_type(1)));
    hooks.op("foreach").verify_in_context(verify_foreach);
}

/// Checks that a region, unless it is empty, makes an `output` of `inputs`.
fn verify_formula<'m>(op: &OpInContext<'m>, name: &str, inputs: &[Type<'m>], output: Type<'m>) -> Result {
    let region = op.region_of(name);
    if region.is_empty() {
        return Ok(());
    }
    verify_types(
        op,
        "block argument",
        region.arguments().types(),
        "that region is given",
        inputs.iter().copied(),
    )?;
    let Some(end) = loops::terminator(op, region, YIELD)? else { return Ok(()) };
    verify_types(op, "yielded value", end.operands().types(), "it needs", [output].into_iter())
}

fn verify_binary<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let [left, right, output] = ["x", "y", "output"].map(|name| op.ty(name));
    verify_formula(op, "overlapRegion", &[left, right], output)?;
    for (region, identity, input) in
        [("leftRegion", "left_identity", left), ("rightRegion", "right_identity", right)]
    {
        verify_formula(op, region, &[input], output)?;
        if op.has(identity) && !op.has(region) {
            verify_type(op, "operand that `identity` passes on", input, output)?;
        }
    }
    Ok(())
}

fn verify_unary<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    verify_formula(op, "presentRegion", &[op.ty("x")], op.ty("output"))?;
    verify_formula(op, "absentRegion", &[], op.ty("output"))?;
    let absent = op.region_of("absentRegion").entry();
    let end = absent.and_then(|block| block.last_op()).filter(|end| !end.is_opaque());
    let Some(value) = end.and_then(|end| end.operands().next()) else { return Ok(()) };
    let may_be_constant =
        value.defining_op().is_some_and(|it| it.is_opaque() || op.env().has_trait(it, "constant"));
    let is_local = value.block() == absent || value.block() == Some(op.op().block());
    ensure!(op, may_be_constant || !is_local, "must yield the same value for every absent element");
    Ok(())
}

fn verify_foreach<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let tensor = op.ty("tensor");
    let rank = shape_of(tensor).len();
    let levels = Encoding::of_tensor(tensor).map_or(rank, Encoding::level_rank);
    let order = op.get("order").and_then(Attr::as_affine_map);
    ensure!(
        op,
        order.is_none_or(|it| it.dimension_count() == levels),
        "needs an `order` of its {levels} levels"
    );
    let mut wanted = vec![op.context().index_type(); rank];
    wanted.push(tensor.element_or_self());
    let arguments = op.region_of("region").arguments();
    let (count, carried) = (arguments.len(), op.values("initArgs").len());
    ensure!(op, count == rank + 1 + carried, "needs {} block arguments, but has {count}", rank + 1 + carried);
    verify_types(
        op,
        "block argument",
        arguments.types().take(rank + 1),
        "its tensor gives",
        wanted.into_iter(),
    )?;
    verify_types(op, "result", op.types("results"), "its initial values have", op.types("initArgs"))?;
    loops::verify_yields(op, YIELD)
}
