//! Constants, variables, globals and the fields of classes.

use irglot_ir::{Attr, Op, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use super::types::{content, initializer_type, is_array, is_lvalue, is_pointer_wide, is_supported};
use crate::common::function;
use crate::common::shaped::verify_type;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("EmitCGlobalOpTypeAndInitialValue", parse_declaration, print_declaration);
    hooks.directive("EmitCFieldOpTypeAndInitialValue", parse_declaration, print_declaration);
    hooks.ops(&["constant", "variable"]).verify(verify_initializer);
    hooks.op("constant").verify(|op| {
        let text = op.get("value").and_then(|value| value.parameter(0)?.as_bytes());
        ensure!(op, text.is_none_or(|text| !text.is_empty()), "cannot be empty");
        Ok(())
    });
    hooks.op("assign").verify_in_context(|op, _| {
        ensure!(op, op.value("var").defining_op().is_some(), "cannot assign to a block argument");
        verify_type(op, "value", op.ty("value"), held_type(op.ty("var")))
    });
    hooks.op("global").verify(verify_global);
    hooks.op("field").verify_in_context(|op, _| {
        ensure!(
            op,
            op.get("type").and_then(Attr::as_type).is_some_and(is_supported),
            "needs a type that C has"
        );
        ensure!(op, op.symbol_name() != Some(""), "needs a name");
        Ok(())
    });
    hooks.op("get_global").verify_symbols(|op, verifier| {
        verify_declared(op, verifier, "name", "emitc.global", held_type(op.ty("result")))
    });
    hooks.ops(&["field", "get_field"]).verify_in_context(|op, _| {
        let is_class = |parent: Op<'_>| parent.is_opaque() || parent.name() == "emitc.class";
        ensure!(op, op.ancestors().any(is_class), "must stand in an `emitc.class`");
        Ok(())
    });
    hooks.op("get_field").verify_symbols(|op, verifier| {
        verify_declared(op, verifier, "field_name", "emitc.field", op.ty("result"))
    });
}

fn held_type(ty: Type<'_>) -> Type<'_> {
    content(ty).filter(|_| is_lvalue(ty)).unwrap_or(ty)
}

/// declaration ::= type (`=` attribute)?
fn parse_declaration<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let ty = parser.ty()?;
    op.set("type", op.context().type_attr(ty));
    if parser.eat("=") {
        let value = parser.attr_of_type(Some(initializer_type(ty)))?;
        let is_valid = value.is("emitc.opaque") || (value.ty().is_some() && value.as_bytes().is_none());
        ensure!(op, is_valid, "needs a number, elements or `#emitc.opaque` as its value");
        op.set("initial_value", value);
    }
    Ok(())
}

fn print_declaration<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.types(op.get("type").and_then(Attr::as_type));
    if let Some(value) = op.get("initial_value") {
        printer.write(" = ").attr_without_type(value);
    }
}

fn verify_initializer(op: &OpView<'_>) -> Result {
    let Some(value) = op.get("value").filter(|value| !value.is("emitc.opaque")) else { return Ok(()) };
    ensure!(op, value.as_bytes().is_none(), "cannot hold a string; that is `#emitc.opaque`");
    let wanted = held_type(op.ty("result0"));
    match op.env().type_of(value) {
        Some(given) if !(given.is_index() && is_pointer_wide(wanted)) => {
            verify_type(op, "value", given, wanted)
        }
        _ => Ok(()),
    }
}

fn verify_global(op: &OpView<'_>) -> Result {
    let Some(ty) = op.get("type").and_then(Attr::as_type) else { return Ok(()) };
    ensure!(op, is_supported(ty), "needs a type that C has, not {}", op.show(ty));
    ensure!(
        op,
        !(op.has("static_specifier") && op.has("extern_specifier")),
        "cannot be both `static` and `extern`"
    );
    let Some(given) = op.get("initial_value").and_then(Attr::ty) else { return Ok(()) };
    ensure!(op, is_array(ty) || !given.is_shaped(), "is no array, so it cannot hold elements");
    verify_type(op, "value", given, initializer_type(ty))
}

/// Checks that the op called `kind`, which `reference` names, declares the type `used`.
fn verify_declared<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    reference: &str,
    kind: &str,
    used: Type<'m>,
) -> Result {
    let declared =
        function::resolve(op, verifier, reference, kind)?.and_then(|it| it.attr("type")?.as_type());
    declared.map_or(Ok(()), |declared| verify_type(op, "value", used, declared))
}
