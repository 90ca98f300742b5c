//! The text of functions, entry points and control flow.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, RegionStyle, Result};

use super::attributes::{parse_case, parse_quoted_case, spell};
use crate::common::{branch, function};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["func", "ARM.Graph"]).syntax(parse_function, print_function);
    hooks.directive("Interface", parse_interface, |printer, op, arguments| {
        for variable in members(op.get(arguments[0])) {
            printer.write(", ").attr(variable);
        }
    });
    hooks.directive("Literals", parse_literals, |printer, op, arguments| {
        for literal in members(op.get(arguments[0])) {
            printer.write(", ").attr_without_type(literal);
        }
    });
    hooks.ops(&["mlir.loop", "mlir.selection"]).syntax(parse_construct, print_construct);
    hooks.op("BranchConditional").syntax(parse_branch, print_branch);
    hooks.directive("SwitchOpCases", branch::parse_cases, branch::print_cases);
}

/// The members of an array attribute; none if it is absent.
pub(super) fn members(array: Option<Attr<'_>>) -> impl Iterator<Item = Attr<'_>> {
    array.and_then(Attr::as_array).into_iter().flatten()
}

/// Reads an integer without a type, as one of `i32`.
pub(super) fn parse_i32<'c>(parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    let start = parser.offset();
    let value = parser.attr_of_type(Some(parser.context().integer_type(32)))?;
    value.as_integer().map(|_| value).ok_or_else(|| parser.error_from(start, "this must be an integer"))
}

/// function ::= symbol-name signature control? (`attributes` dictionary)? region?
///
/// A graph has no control.
fn parse_function<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = parser.context();
    op.set("sym_name", context.string_attr(&*parser.symbol_name()?));
    let signature = function::Signature::parse(parser, false)?;
    op.set("function_type", context.type_attr(signature.function_type(context)));
    signature.set_attributes(op);
    if op.declares("function_control") {
        op.set("function_control", parse_quoted_case(parser, "spirv.function_control")?);
    }
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    op.add_region("body", parser.optional_region(&signature.arguments)?);
    Ok(())
}

fn print_function<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.write(" ").symbol_name(op.symbol_name().unwrap_or_default());
    if let Some((inputs, results)) = function::type_of(op.op()).and_then(Type::as_function) {
        function::print_signature(printer, op.op(), inputs, false, results);
    }
    if op.declares("function_control") {
        printer.write(" ").string(spell(op, op.get("function_control")));
    }
    let shown = ["sym_name", "function_type", "function_control", "arg_attrs", "res_attrs"];
    function::print_body(printer.attr_dict_with_keyword(op, &shown), op.op());
}

fn parse_after_commas<'c>(
    parser: &mut Parser<'c>,
    item: fn(&mut Parser<'c>) -> Result<Attr<'c>>,
) -> Result<Attr<'c>> {
    let items = if parser.eat(",") { parser.comma_separated(item)? } else { Vec::new() };
    Ok(parser.context().array_attr(items))
}

/// interface ::= (`,` symbol-ref)*
fn parse_interface<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    op.set(arguments[0], parse_after_commas(parser, Parser::symbol_ref)?);
    Ok(())
}

/// literals ::= (`,` integer)*
fn parse_literals<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    op.set(arguments[0], parse_after_commas(parser, parse_i32)?);
    Ok(())
}

fn control_of(op_name: &str) -> &'static str {
    if op_name == "spirv.mlir.loop" { "loop_control" } else { "selection_control" }
}

/// construct ::= (`control` `(` keyword `)`)? (`->` types)? region
fn parse_construct<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let name = control_of(op.name());
    let attribute = format!("spirv.{name}");
    let control = match parser.eat_keyword("control") {
        true => Some(parser.enclosed("(", ")", |parser| parse_case(parser, &attribute))?),
        false => op.env().enum_attr(&attribute, "None"),
    };
    control.inspect(|&control| op.set(name, control));
    if parser.eat("->") {
        op.add_types("results", parser.types()?);
    }
    op.add_region("body", parser.region(&[])?);
    Ok(())
}

fn print_construct<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let control = spell(op, op.get(control_of(op.name())));
    if control != "None" {
        printer.write(" control(").write(&control).write(")");
    }
    if !op.results().is_empty() {
        printer.write(" -> ").types(op.results().types());
    }
    printer.write(" ").region(op.region_of("body"), RegionStyle::default().without_arguments());
}

const DESTINATIONS: [(&str, &str); 2] =
    [("trueTarget", "trueTargetOperands"), ("falseTarget", "falseTargetOperands")];

/// branch ::= operand (`[` integer `,` integer `]`)? `,` destination `,` destination
fn parse_branch<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.add_operand("condition", parser.operand()?);
    op.add_type("condition", op.context().integer_type(1));
    if parser.at("[") {
        let weights = [parser.enclosed("[", ",", parse_i32)?, parse_i32(parser)?];
        parser.expect("]")?;
        op.set("branch_weights", op.context().array_attr(weights));
    }
    DESTINATIONS.into_iter().try_for_each(|(target, operands)| {
        parser.expect(",")?;
        branch::parse_destination(parser, op, target, operands)
    })
}

fn print_branch<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(" ").value(op.value("condition"));
    if op.has("branch_weights") {
        printer.write(" [").commas(members(op.get("branch_weights")), Printer::attr_without_type).write("]");
    }
    for ((_, operands), block) in DESTINATIONS.into_iter().zip(op.successors()) {
        branch::print_destination(printer.write(", "), block, op.values(operands));
    }
}
