//! The options of `transform.apply_registered_pass`: a dictionary in which operands may stand.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{NamedAttrs, Parser, Printer, Result, TypedValues};

/// Stands in the dictionary for one of the `dynamic_options`.
const PLACEHOLDER: &str = "transform.param_operand";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("ApplyRegisteredPassOptions", parse, print);
    hooks.op("apply_registered_pass").since(super::SINCE).verify(verify);
}

/// options ::= `{` (option (`,` option)*)? `}`
/// option ::= (keyword | string) `=` value
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let mut options = NamedAttrs::new(op.context());
    parser.list("{", "}", |parser| {
        let start = parser.offset();
        let name = parser.keyword_or_string()?;
        if name.is_empty() || options.get(&name).is_some() {
            return Err(parser.error_from(start, "each option needs a name of its own"));
        }
        parser.expect("=")?;
        options.push(&name, parse_value(parser, op)?);
        Ok(())
    })?;
    op.set("options", options.to_attr());
    Ok(())
}

/// value ::= operand | `[` (value (`,` value)*)? `]` | attribute
fn parse_value<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<Attr<'c>> {
    let (context, start) = (op.context(), parser.offset());
    if parser.at("[") {
        let items = parser.nested(|parser| parser.list("[", "]", |parser| parse_value(parser, op)))?;
        return Ok(context.array_attr(items));
    }
    if let Some(operand) = parser.optional_operand()? {
        let index = context.i64_attr(op.count("dynamic_options") as i64);
        op.add_operand("dynamic_options", operand);
        return Ok(context.dialect_attr(PLACEHOLDER, [Some(index)]));
    }
    let value = parser.attr()?;
    if value.is(PLACEHOLDER) {
        return Err(parser.error_from(start, "write the operand itself here"));
    }
    Ok(value)
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let options = op.get("options").and_then(Attr::as_dictionary).into_iter().flatten();
    printer.write("{").commas(options, |printer, (name, value)| {
        print_value(printer.string(name).write(" = "), value, &op.values("dynamic_options"))
    });
    printer.write("}");
}

fn print_value<'p, 'm>(
    printer: &'p mut Printer<'m>,
    value: Attr<'m>,
    operands: &TypedValues<'m>,
) -> &'p mut Printer<'m> {
    if let Some(items) = value.as_array() {
        return printer
            .write("[")
            .commas(items, |printer, item| print_value(printer, item, operands))
            .write("]");
    }
    let index = value.is(PLACEHOLDER).then(|| usize::try_from(value.parameter(0)?.as_i64()?).ok()).flatten();
    match index.and_then(|index| operands.get(index)) {
        Some(operand) => printer.value(operand),
        None => printer.attr(value),
    }
}

fn verify(op: &OpView<'_>) -> Result {
    let options = op.get("options").and_then(Attr::as_dictionary).into_iter().flatten();
    let (mut pending, mut indices): (Vec<_>, Vec<_>) =
        (options.map(|(_, value)| value).collect(), Vec::new());
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        indices.extend(value.parameter(0).filter(|_| value.is(PLACEHOLDER)).and_then(Attr::as_i64));
    }
    let fits = crate::common::shaped::is_permutation(&indices, op.values("dynamic_options").len());
    ensure!(op, fits, "needs each dynamic option to stand once in its `options`");
    Ok(())
}
