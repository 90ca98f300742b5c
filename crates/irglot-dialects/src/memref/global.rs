//! `memref.global` and `memref.get_global`.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use crate::common::function;
use crate::common::shaped::{shape_of, verify_same_element, verify_type};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("GlobalMemrefOpTypeAndInitialValue", parse_contents, print_contents);
    hooks.op("global").verify(verify_global);
    hooks.op("get_global").verify_symbols(verify_get_global);
}

fn is_elements(value: Attr<'_>) -> bool {
    value.is_unknown() || (value.ty().is_some_and(Type::is_shaped) && value.as_bytes().is_none())
}

/// contents ::= memref-type (`=` (`uninitialized` | elements))?
fn parse_contents<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let (context, ty) = (op.context(), parser.ty()?);
    ensure!(
        op,
        ty.is_memref() && ty.has_static_shape(),
        "needs a memref of static shape, not {}",
        op.show(ty)
    );
    op.set("type", context.type_attr(ty));
    if !parser.eat("=") {
        return Ok(());
    }
    if parser.eat_keyword("uninitialized") {
        op.set("initial_value", context.unit_attr());
        return Ok(());
    }
    let value = parser.attr_of_type(Some(context.tensor_type(shape_of(ty), ty.element_or_self())))?;
    ensure!(op, is_elements(value), "needs elements or `uninitialized` as its value");
    op.set("initial_value", value);
    Ok(())
}

fn print_contents<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.types(op.get("type").and_then(Attr::as_type));
    match op.get("initial_value") {
        Some(value) if value.is_unit() => printer.write(" = uninitialized"),
        Some(value) => printer.write(" = ").attr_without_type(value),
        None => printer,
    };
}

fn verify_global(op: &OpView<'_>) -> Result {
    let Some(ty) = op.get("type").and_then(Attr::as_type) else { return Ok(()) };
    ensure!(op, ty.has_static_shape(), "needs a memref of static shape, not {}", op.show(ty));
    let Some(value) = op.get("initial_value").filter(|value| !value.is_unit()) else { return Ok(()) };
    ensure!(op, is_elements(value), "needs elements or `unit` as its value");
    let Some(given) = value.ty() else { return Ok(()) };
    ensure!(op, given.shape() == ty.shape(), "cannot fill {} with {}", op.show(ty), op.show(given));
    verify_same_element(op, ty, given)
}

fn verify_get_global<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(global) = function::resolve(op, verifier, "name", "memref.global")? else { return Ok(()) };
    let Some(declared) = global.attr("type").and_then(Attr::as_type) else { return Ok(()) };
    verify_type(op, "result", op.ty("result"), declared)
        .map_err(|error| error.with_note(global.name_span(), "the global is declared here"))
}
