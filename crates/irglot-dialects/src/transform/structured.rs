//! The syntax of the ops that match and transform structured ops.

use irglot_ir::DYNAMIC;
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

use crate::common::index_list::{self, Style};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("SemiFunctionType", parse_handle_types, print_handle_types);
    hooks.directive("TransformMatchDims", parse_positions, print_positions);
    hooks.directive("PackedOrDynamicIndexList", parse_sizes, print_sizes);
    hooks.directive("MultitileSizesTypes", parse_size_types, print_size_types);
    hooks.directive("ContinuousTileSizeTypes", parse_size_types, print_size_types);
    hooks.op("structured.split").syntax(parse_split, print_split);
}

/// handle-types ::= type | `(` type `)` `->` types
///
/// A third argument, `"false"`, rules out the first form.
fn parse_handle_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    if parser.at("(") || arguments.keys().len() > 2 {
        op.add_type(arguments[0], parser.enclosed("(", ")", Parser::ty)?);
        op.add_types(arguments[1], parser.arrow_types()?);
    } else {
        op.add_type(arguments[0], parser.ty()?);
    }
    Ok(())
}

fn print_handle_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if op.values(arguments[1]).is_empty() {
        printer.types(op.types(arguments[0]));
    } else {
        printer.signature(op.types(arguments[0]), op.types(arguments[1]));
    }
}

/// positions ::= `all` | `except` `(` integers `)` | integers
fn parse_positions<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let context = op.context();
    let positions = if parser.eat_keyword("all") {
        op.set(arguments[2], context.unit_attr());
        Vec::new()
    } else if parser.eat_keyword("except") {
        op.set(arguments[1], context.unit_attr());
        parser.enclosed("(", ")", |parser| parser.comma_separated(Parser::integer))?
    } else {
        parser.comma_separated(Parser::integer)?
    };
    op.set(arguments[0], context.dense_array_attr(64, &positions));
    Ok(())
}

fn print_positions<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if op.has(arguments[2]) {
        printer.write("all");
        return;
    }
    let (open, close) = if op.has(arguments[1]) { ("except(", ")") } else { ("", "") };
    printer.write(open).commas(op.i64s(arguments[0]).iter().copied(), Printer::integer).write(close);
}

/// sizes ::= `*` `(` operand `)` | index-list
fn parse_sizes<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    if !parser.eat("*") {
        return index_list::parse(parser, op, arguments[1], arguments[2], Style::SQUARE).map(drop);
    }
    op.add_operand(arguments[0], parser.enclosed("(", ")", Parser::operand)?);
    op.set(arguments[2], op.context().dense_array_attr(64, &[]));
    Ok(())
}

fn print_sizes<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    match op.optional_value(arguments[0]) {
        Some(packed) => printer.write("*(").value(packed).write(")"),
        None => {
            index_list::print(printer, op.values(arguments[1]), op.i64s(arguments[2]), &[], Style::SQUARE)
        }
    };
}

/// size-types ::= `(` type `)` `->` type
///
/// The second type is that of every result.
fn parse_size_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let start = parser.offset();
    let (inputs, results) = parser.signature()?;
    let (&[target], &[size]) = (&*inputs, &*results) else {
        return Err(parser.error_from(start, "this type needs one input and one result"));
    };
    op.add_type(arguments[0], target);
    arguments.keys().skip(1).for_each(|result| op.add_type(result, size));
    Ok(())
}

fn print_size_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    printer.signature(op.types(arguments[0]), op.types(arguments[1]));
}

/// split ::= operand `after` (integer dictionary? `:` type | operand dictionary? `:` type `,` type)
fn parse_split<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "target")?;
    parser.expect_keyword("after")?;
    let operand = parser.optional_operand()?;
    let size = if operand.is_some() { DYNAMIC } else { parser.integer()? };
    op.set("static_chunk_sizes", op.context().i64_attr(size));
    parser.optional_attr_dict(op.attributes())?;
    let handle = parser.colon_type()?;
    op.add_type("target", handle);
    op.add_type("split_list", handle);
    if let Some(operand) = operand {
        parser.expect(",")?;
        op.add_operand("dynamic_chunk_sizes", operand);
        op.add_type("dynamic_chunk_sizes", parser.ty()?);
    }
    Ok(())
}

fn print_split<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(" ").value(op.value("target")).write(" after ");
    match op.i64("static_chunk_sizes").filter(|&size| size != DYNAMIC) {
        Some(size) => printer.integer(size),
        None => printer.values(op.values("dynamic_chunk_sizes")),
    };
    printer.write(" ").attr_dict(op, &["static_chunk_sizes"]).write(" : ").types(op.operands().types());
}
