//! `scf.for` and `scf.while`.

use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};

use crate::common::loops::{self, Carried};
use crate::common::shaped::verify_type;
use crate::common::verify_types;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("for").syntax(parse_for, print_for).verify(verify_for);
    hooks.op("while").syntax(parse_while, print_while).verify_in_context(verify_while);
}

/// for ::= `unsigned`? argument `=` operand `to` operand `step` operand (`iter_args` carried `->` types)?
///         (`:` type)? region dictionary?
fn parse_for<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if parser.eat_keyword("unsigned") {
        op.set("unsignedCmp", op.context().unit_attr());
    }
    let mut counter = loops::parse_range(parser, op)?;
    let mut arguments = Carried::parse_clause(parser, op, "iter_args", "initArgs")?;
    loops::parse_counter_type(parser, op, &mut counter)?;
    arguments.insert(0, counter);
    loops::parse_body(parser, op, "region", &arguments)?;
    parser.optional_attr_dict(op.attributes())
}

fn print_for<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    loops::print_range(printer.write(if op.has("unsignedCmp") { " unsigned" } else { "" }), op);
    loops::print_carried(
        printer,
        " iter_args",
        op.region_of("region").arguments().skip(1),
        op.values("initArgs"),
    );
    loops::print_counter_type(loops::print_result_types(printer, op), op);
    loops::print_body(printer, op, "region").attr_dict(op, &["unsignedCmp"]);
}

fn verify_for(op: &OpView<'_>) -> Result {
    let counter = op.arguments("region").next();
    let counter = counter.ok_or_else(|| op.error("needs an induction variable"))?;
    verify_type(op, "induction variable", counter.ty(), op.ty("step"))?;
    loops::verify_carried(op, "initArgs", 1)
}

/// while ::= carried? `:` function-type region `do` region (`attributes` dictionary)?
fn parse_while<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let carried = if parser.at("(") { Carried::parse(parser)? } else { Carried::default() };
    parser.expect(":")?;
    let (inputs, results) = parser.signature()?;
    op.add_types("results", results);
    let arguments = carried.add_to(op, "inits", &inputs)?;
    op.add_region("before", parser.region(&arguments)?);
    parser.expect_keyword("do")?;
    op.add_region("after", parser.region(&[])?);
    parser.optional_attr_dict_with_keyword(op.attributes())
}

fn print_while<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let before = op.region_of("before");
    loops::print_carried(printer, " ", before.arguments(), op.values("inits"));
    printer.write(" : ").signature(op.types("inits"), op.types("results"));
    printer.write(" ").region(before, RegionStyle::default().without_arguments());
    printer.write(" do ").region(op.region_of("after"), RegionStyle::default());
    printer.attr_dict_with_keyword(op, &[]);
}

fn verify_while<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (before, after) = (op.region_of("before"), op.region_of("after"));
    let inputs = || before.arguments().types();
    verify_types(op, "operand", op.types("inits"), "its first region takes", inputs())?;
    verify_types(op, "result", op.types("results"), "its second region takes", after.arguments().types())?;
    if let Some(condition) = loops::terminator(op, before, "scf.condition")? {
        let passed = condition.operands().types().skip(1);
        verify_types(op, "result", op.types("results"), "its condition passes", passed)?;
    }
    let Some(end) = loops::terminator(op, after, "scf.yield")? else { return Ok(()) };
    verify_types(op, "operand", inputs(), "its second region yields", end.operands().types())
}
