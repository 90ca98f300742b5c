//! The hooks of the `arith` dialect.

use irglot_ir::{AttrKind, Signedness, Type, Value};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op("muli").result_names(|op, name| {
        if let Some(factor) = vscale_factor(op) {
            name(op.result(0), &format!("c{factor}_vscale"));
        }
    });
    hooks.op("constant").verify(verify_constant).result_names(name_constant);
    hooks.directive("SelectTypes", parse_select_types, print_select_types);
    hooks.op("select").ignores_sizes().verify(verify_select);

    hooks.ops_with("CastOpInterface").verify(verify_cast_shape);
    hooks
        .ops(&["extf", "extsi", "extui", "scaling_extf"])
        .verify(|op| verify_widths(op, "wider than", u32::gt));
    hooks
        .ops(&["truncf", "trunci", "scaling_truncf"])
        .verify(|op| verify_widths(op, "narrower than", u32::lt));
    hooks.op("bitcast").verify(|op| verify_widths(op, "as wide as", u32::eq));
    hooks.ops(&["index_cast", "index_castui"]).verify(|op| {
        let [from, to] = cast_types(op).map(Type::element_or_self);
        ensure!(op, from.is_index() != to.is_index(), "must cast between `index` and an integer");
        Ok(())
    });
}

fn verify_constant(op: &OpView<'_>) -> Result {
    let (ty, Some(value)) = (op.ty("result"), op.get("value")) else { return Ok(()) };
    let is_signless = ty.element_or_self().as_integer().is_none_or(|(_, sign)| sign == Signedness::Signless);
    ensure!(op, is_signless || ty.is_shaped(), "needs a signless integer type, not {}", op.show(ty));
    let is_constant = !matches!(value.kind(), AttrKind::String { .. } | AttrKind::Dialect { .. });
    ensure!(op, is_constant, "needs an integer, a float or elements as its value");
    let is_splat = value.as_dense().is_some_and(|dense| dense.is_splat());
    ensure!(op, is_splat || !ty.is_scalable(), "can fill a scalable vector only with a splat");
    Ok(())
}

fn name_constant<'m>(op: &OpInContext<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
    let result = op.result(0);
    let Some(value) = op.get("value").and_then(|value| value.as_integer()) else {
        return name(result, "cst");
    };
    match result.ty().as_integer() {
        Some((1, _)) => name(result, if value.is_zero() { "false" } else { "true" }),
        Some((width, _)) => name(result, &format!("c{value}_i{width}")),
        None => name(result, &format!("c{value}")),
    }
}

/// select-types ::= (condition-type `,`)? type
fn parse_select_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let first = parser.ty()?;
    let (condition, result) =
        if parser.eat(",") { (first, parser.ty()?) } else { (op.context().integer_type(1), first) };
    op.add_type("condition", condition);
    op.add_type("result", result);
    Ok(())
}

fn print_select_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if !op.ty("condition").is_signless(1) {
        printer.ty(op.ty("condition")).write(", ");
    }
    printer.ty(op.ty("result"));
}

fn verify_select(op: &OpView<'_>) -> Result {
    let (condition, result) = (op.ty("condition"), op.ty("result"));
    if condition.is_signless(1) {
        return Ok(());
    }
    ensure!(
        op,
        result.is_vector() || result.is_tensor(),
        "needs an `i1` condition to select {}",
        op.show(result)
    );
    let wanted = result.with_element(op.context().integer_type(1));
    ensure!(
        op,
        condition == wanted,
        "needs `i1` or {} as its condition, not {}",
        op.show(wanted),
        op.show(condition)
    );
    Ok(())
}

fn cast_types<'m>(op: &OpView<'m>) -> [Type<'m>; 2] {
    [op.ty("in"), op.ty("out")]
}

/// Tensors must agree even in which dimensions are dynamic.
fn verify_cast_shape(op: &OpView<'_>) -> Result {
    let [from, to] = cast_types(op);
    let agree = !(from.is_tensor() || to.is_tensor())
        || (from.shape(), from.encoding()) == (to.shape(), to.encoding());
    ensure!(op, agree, "cannot change the dimensions or the encoding of {}", op.show(from));
    Ok(())
}

fn verify_widths(op: &OpView<'_>, relation: &str, holds: fn(&u32, &u32) -> bool) -> Result {
    let [from, to] = cast_types(op).map(Type::element_or_self);
    let fits = to.bit_width().zip(from.bit_width()).is_none_or(|(to, from)| holds(&to, &from));
    ensure!(op, fits, "needs a result {relation} {}, but has {}", op.show(from), op.show(to));
    Ok(())
}

/// The constant by which an op multiplies `vector.vscale`, if that is what it does.
fn vscale_factor(op: &OpInContext<'_>) -> Option<i64> {
    let [left, right] = [0, 1].map(|index| op.operands().get(index)?.defining_op());
    let (left, right) = (left?, right?);
    let (scale, factor) = if left.name() == "vector.vscale" { (left, right) } else { (right, left) };
    let is_multiple = scale.name() == "vector.vscale" && op.env().has_trait(factor, "constant");
    is_multiple.then(|| factor.attr("value")?.as_i64())?
}
