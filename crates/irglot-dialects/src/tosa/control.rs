//! The rules of control flow and of variables.

use irglot_ir::{Attr, Op, Region, Type};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Lookup, Result, Verifier};

use super::VERSION_1;
use crate::common::shaped::shapes_agree;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("cond_if").verify(|op| verify_condition(op, op.ty("condition")));
    hooks.op("cond_if").since(VERSION_1).verify_in_context(|op, _| {
        verify_arguments(op)?;
        for end in op.regions().filter_map(yield_of) {
            verify_alike(op, "yielded values", end.operands().types(), "output_list")?;
        }
        Ok(())
    });
    hooks.op("while_loop").since(VERSION_1).verify_in_context(verify_loop);
    hooks.ops(&["variable_read", "variable_write"]).since(22).verify_symbols(verify_access);
}

fn yield_of(region: Region<'_>) -> Option<Op<'_>> {
    region.entry()?.last_op().filter(|last| last.name() == "tosa.yield" && !last.is_opaque())
}

fn verify_condition(op: &OpView<'_>, ty: Type<'_>) -> Result {
    let is_single =
        ty.shape().is_none_or(|shape| shape.iter().all(|&size| size == 1 || size == irglot_ir::DYNAMIC));
    let fits = is_single && ty.element_or_self().is_signless(1);
    ensure!(op, fits || ty.has_unknown_part(), "needs one `i1` as its condition, not {}", op.show(ty));
    Ok(())
}

fn verify_arguments(op: &OpInContext<'_>) -> Result {
    op.regions()
        .try_for_each(|region| verify_alike(op, "block arguments", region.arguments().types(), "input_list"))
}

fn verify_loop<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    verify_alike(op, "results", op.types("output_list"), "input_list")?;
    verify_arguments(op)?;
    if let Some(end) = yield_of(op.region_of("body_graph")) {
        verify_alike(op, "yielded values", end.operands().types(), "input_list")?;
    }
    let Some(end) = yield_of(op.region_of("cond_graph")) else { return Ok(()) };
    ensure!(op, end.operands().len() == 1, "needs its condition to yield one value");
    verify_condition(op, end.operand(0).ty())
}

fn are_alike<'m>(a: Type<'m>, b: Type<'m>) -> bool {
    (a.element() == b.element() && shapes_agree(a, b)) || a.has_unknown_part() || b.has_unknown_part()
}

fn verify_alike<'m>(
    op: &OpView<'m>,
    what: &str,
    types: impl ExactSizeIterator<Item = Type<'m>>,
    group: &str,
) -> Result {
    let count = op.values(group).len();
    ensure!(op, types.len() == count, "has {} {what}, but {count} in its `{group}`", types.len());
    for (ty, wanted) in types.zip(op.types(group)) {
        ensure!(
            op,
            are_alike(ty, wanted),
            "has {} among its {what}, where its `{group}` has {}",
            op.show(ty),
            op.show(wanted)
        );
    }
    Ok(())
}

fn declared_type(variable: Op<'_>) -> Option<Type<'_>> {
    let shape = variable.attr("var_shape")?.as_dense().filter(|dense| dense.count() <= 1 << 16)?.to_i64s()?;
    let shape: Vec<i64> =
        shape.into_iter().map(|size| if size < 0 { irglot_ir::DYNAMIC } else { size }).collect();
    Some(variable.context().tensor_type(&shape, variable.attr("type")?.as_type()?))
}

fn verify_access<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let name = op.get("name").and_then(Attr::as_str).unwrap_or_default();
    let variable = match verifier.lookup_symbol(op.op(), op.context().symbol_attr(name)) {
        Lookup::Found(variable) if variable.name() == "tosa.variable" => variable,
        Lookup::Unknown => return Ok(()),
        _ => return Err(op.error(format_args!("uses `@{name}`, which no `tosa.variable` declares"))),
    };
    let Some(declared) = declared_type(variable) else { return Ok(()) };
    for used in op.operands().types().chain(op.results().types()) {
        ensure!(
            op,
            are_alike(used, declared),
            "uses a variable of {} as {}",
            op.show(declared),
            op.show(used)
        );
    }
    Ok(())
}
