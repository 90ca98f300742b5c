//! The hooks of the `wasmssa` dialect.

use irglot_ir::{Attr, Op, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

use crate::common::function::{self, Signature};
use crate::common::verify_types;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op("func").syntax(parse_function, print_function);
    hooks.directive("ElseRegion", parse_else, |printer, op, _| {
        if op.has("else") {
            op.print(printer.string("else "), "else");
        }
    });
    hooks.directive(
        "Visibility",
        |parser, _, _| {
            parser.eat_keyword("nested");
            Ok(())
        },
        |_, _, _| {},
    );
    hooks.op("local").infer(|op| {
        op.add_type("result", op.context().dialect_type("wasmssa.local", [op.get("type")]));
        Ok(())
    });
    hooks.op("global_get").verify_symbols(|op, verifier| {
        let is_initializer = op.parent().is_some_and(|parent| parent.name() == "wasmssa.global");
        if is_initializer {
            function::resolve(op, verifier, "global", "wasmssa.import_global")?;
        }
        Ok(())
    });
    hooks.op("extend").verify(|op| {
        let width = i64::from(op.ty("input").bit_width().unwrap_or_default());
        let is_valid = matches!(op.i64("bitsToTake"), Some(bits @ (8 | 16 | 32)) if bits < width);
        ensure!(op, is_valid, "must take 8, 16 or 32 bits, and fewer than its input has");
        Ok(())
    });
    hooks.op("reinterpret").verify(|op| {
        let (from, to) = (op.ty("input"), op.ty("result"));
        ensure!(
            op,
            from != to && from.bit_width() == to.bit_width(),
            "needs another type as wide as {}",
            op.show(from)
        );
        Ok(())
    });
    hooks.op("func").verify_in_context(|op, _| {
        let Some((body, (inputs, _))) =
            op.body().zip(op.get("functionType").and_then(|ty| ty.as_type()?.as_function()))
        else {
            return Ok(());
        };
        let locals =
            inputs.map(|ty| op.context().dialect_type("wasmssa.local", [Some(op.context().type_attr(ty))]));
        verify_types(op, "block argument", body.arguments().types(), "its signature has", locals)
    });
    hooks.op("branch_if").verify_in_context(|op, _| {
        let is_label = |it: &Op<'_>| it.is_opaque() || op.env().has_trait(*it, "LabelLevelOpInterface");
        let levels = op.ancestors().take_while(is_label).count() as i64;
        ensure!(op, op.i64("exitLevel") < Some(levels), "leaves more than the {levels} blocks around it");
        Ok(())
    });
    hooks.op("global").verify_in_context(|op, _| {
        let is_constant = |it: Op<'_>| {
            it.is_opaque() || matches!(it.name(), "wasmssa.const" | "wasmssa.global_get" | "wasmssa.return")
        };
        ensure!(
            op,
            op.op().walk().skip(1).all(is_constant),
            "needs a constant expression as its initializer"
        );
        Ok(())
    });
}

/// function ::= `exported`? symbol-name signature (`attributes` dictionary)? region?
///
/// The arguments are references to locals, but the function's type has their values.
fn parse_function<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = op.context();
    if parser.eat_keyword("exported") {
        op.set("exported", context.unit_attr());
    }
    op.parse(parser, "sym_name")?;
    let signature = Signature::parse(parser, false)?;
    let value_type = |ty: Type<'c>| ty.parameter(0).and_then(Attr::as_type).unwrap_or(ty);
    let inputs = signature.arguments.iter().map(|argument| value_type(argument.ty));
    op.set(
        "functionType",
        context.type_attr(context.function_type(inputs, signature.results.iter().copied())),
    );
    signature.set_attributes(op);
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    function::parse_body(parser, op, &signature.arguments)
}

fn print_function<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    op.print(printer.write(if op.has("exported") { " exported " } else { " " }), "sym_name");
    if let Some((inputs, results)) = op.get("functionType").and_then(|ty| ty.as_type()?.as_function()) {
        function::print_signature(printer, op.op(), inputs, false, results);
    }
    printer.attr_dict_with_keyword(op, &["sym_name", "functionType", "arg_attrs", "res_attrs", "exported"]);
    function::print_body(printer, op.op());
}

/// else ::= ((`else` | `"else "`) region)?
///
/// MLIR reads the first and prints the second.
fn parse_else<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let start = parser.offset();
    match parser.optional_keyword_or_string()?.as_deref() {
        Some("else" | "else ") => op.parse(parser, "else"),
        Some(_) => Err(parser.error_from(start, "expected `else` or `>`")),
        None => Ok(()),
    }
}
