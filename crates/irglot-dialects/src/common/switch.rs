//! Ops like `scf.index_switch`, which have a region in `caseRegions` for each of their `cases`.

use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};

use super::loops;

/// Supplies `custom<SwitchCases>`, and the rules of the op called `name`.
pub fn register(hooks: &mut Hooks, name: &'static str) {
    hooks.directive("SwitchCases", parse_cases, print_cases);
    hooks.op(name).verify_in_context(verify_switch);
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
    let op = &printer.in_context(op);
    for (&value, region) in op.i64s("cases").iter().zip(op.regions_of("caseRegions")) {
        printer.newline().write("case ").integer(value).write(" ");
        printer.region(region, RegionStyle::default().without_arguments());
    }
}

fn verify_switch<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let mut values = op.i64s("cases").to_vec();
    let regions = op.regions_of("caseRegions").len();
    ensure!(op, values.len() == regions, "has {} case values, but {regions} case regions", values.len());
    values.sort_unstable();
    let terminator = format!("{}.yield", op.dialect());
    op.regions().try_for_each(|region| loops::terminator(op, region, &terminator).map(drop))?;
    if let Some(pair) = values.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(op.error(format_args!("has the case {} twice", pair[0])));
    }
    Ok(())
}
