//! The hooks of the `scf` dialect.

mod parallel;
mod sequential;

use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};

use crate::common::loops;

pub(crate) fn register(hooks: &mut Hooks) {
    sequential::register(hooks);
    parallel::register(hooks);
    hooks.op("if").syntax(parse_if, print_if).verify_in_context(|op, _| {
        ensure!(op, op.has("elseRegion") || !op.has("results"), "has results, so it needs an `else`");
        Ok(())
    });
    hooks.directive("SwitchCases", parse_cases, print_cases);
    hooks.op("index_switch").verify_in_context(verify_switch);
    hooks
        .ops(&["execute_region", "for", "if", "index_switch"])
        .verify_regions(|op, _| loops::verify_yields(op, "scf.yield"));
}

/// if ::= operand (`->` types)? branches dictionary?
fn parse_if<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "condition")?;
    op.add_types("results", parser.optional_arrow_types()?);
    loops::parse_branches(parser, op)?;
    parser.optional_attr_dict(op.attributes())
}

fn print_if<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    loops::print_result_types(printer.write(" ").value(op.value("condition")), op);
    loops::print_branches(printer, op).attr_dict(op.op(), &[]);
}

/// cases ::= (`case` integer region)*
fn parse_cases<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let mut values = Vec::new();
    while parser.eat_keyword("case") {
        values.push(parser.integer()?);
        op.add_region("caseRegions", parser.region(&[])?);
    }
    op.set("cases", op.context().dense_array_attr(64, &values));
    Ok(())
}

fn print_cases<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    for (&value, region) in op.i64s("cases").iter().zip(op.regions_of("caseRegions")) {
        printer.newline().write("case ").integer(value).write(" ");
        printer.region(region, RegionStyle::default().without_arguments());
    }
}

fn verify_switch<'m>(op: &OpView<'m>, _: &Verifier<'m>) -> Result {
    let mut values = op.i64s("cases").to_vec();
    let regions = op.regions_of("caseRegions").len();
    ensure!(op, values.len() == regions, "has {} case values, but {regions} case regions", values.len());
    values.sort_unstable();
    if let Some(pair) = values.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(op.error(format_args!("has the case {} twice", pair[0])));
    }
    Ok(())
}
