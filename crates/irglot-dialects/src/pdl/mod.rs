//! The hooks of the `pdl` dialect.

pub(crate) mod rules;

use irglot_ir::{Attr, Context, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, Parameters};
use irglot_mlir::{Parser, Printer, Result};

/// The types that a range can hold.
const ELEMENTS: [&str; 4] = ["attribute", "operation", "type", "value"];

pub(crate) fn register(hooks: &mut Hooks) {
    rules::register(hooks);
    register_shared(hooks, "OperationOpAttributes");
    hooks.ty("range").syntax(parse_range, print_range);
    hooks.directive("ResultsValueType", parse_results_type, print_results_type);
}

/// Supplies what `pdl_interp` has too. It has another name for the directive of named attributes.
pub(crate) fn register_shared(hooks: &mut Hooks, attributes: &'static str) {
    hooks.directive(attributes, parse_attributes, print_attributes);
    hooks.directive("RangeType", parse_range_type, print_range_type);
}

pub(crate) fn value_type(context: &Context) -> Type<'_> {
    context.dialect_type("pdl.value", [])
}

pub(crate) fn range_of<'c>(context: &'c Context, element: Type<'c>) -> Type<'c> {
    context.dialect_type("pdl.range", [Some(context.type_attr(element))])
}

/// What a range holds; `None` for another type.
pub(crate) fn range_element(ty: Type<'_>) -> Option<Type<'_>> {
    ty.parameter(0).filter(|_| ty.is("pdl.range"))?.as_type()
}

/// range ::= `<` (`attribute` | `operation` | `type` | `value`) `>`
fn parse_range<'c>(parser: &mut Parser<'c>, range: &mut Parameters<'c>) -> Result {
    let element = ELEMENTS[parser.enclosed("<", ">", |parser| parser.keyword_of(&ELEMENTS))?];
    range.set_type("elementType", parser.context().dialect_type(&format!("pdl.{element}"), []));
    Ok(())
}

fn print_range<'m>(printer: &mut Printer<'m>, range: &Parameters<'m>) {
    let element = range.ty("elementType").and_then(|ty| ty.name()?.strip_prefix("pdl."));
    printer.write("<").write(element.unwrap_or_default()).write(">");
}

/// attributes ::= (`{` string `=` operand (`,` string `=` operand)* `}`)?
fn parse_attributes<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let context = op.context();
    let names = parser.optional_list("{", "}", |parser| {
        let name = context.string_attr(parser.string_bytes()?);
        parser.expect("=")?;
        op.add_operand(arguments[0], parser.operand()?);
        Ok(name)
    })?;
    op.set(arguments[1], context.array_attr(names));
    Ok(())
}

fn print_attributes<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let Some(names) = op.get(arguments[1]).and_then(Attr::as_array).filter(|it| !it.is_empty()) else {
        return;
    };
    printer.write(" {").commas(names.zip(op.values(arguments[0])), |printer, (name, value)| {
        printer.attr(name).write(" = ").value(value)
    });
    printer.write("}");
}

/// range-type ::= (`:` type)?
///
/// It is written only if there are no arguments to tell it from.
fn parse_range_type<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let range = match op.types("arguments").first() {
        Some(&first) if first.is("pdl.range") => first,
        Some(&first) => range_of(op.context(), first),
        None => parser.colon_type()?,
    };
    op.add_type("result", range);
    Ok(())
}

fn print_range_type<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if !op.has("arguments") {
        printer.write(": ").ty(op.ty("result"));
    }
}

/// results-type ::= (`->` type)?
///
/// It is written only if the op has an index.
fn parse_results_type<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let ty = if op.get("index").is_some() {
        parser.expect("->")?;
        parser.ty()?
    } else {
        range_of(op.context(), value_type(op.context()))
    };
    op.add_type("val", ty);
    Ok(())
}

fn print_results_type<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if op.get("index").is_some() {
        printer.write(" -> ").ty(op.ty("val"));
    }
}
