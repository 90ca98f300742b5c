//! The hooks of the `scf` dialect.

mod parallel;
pub(crate) mod releases;
mod sequential;

use irglot_mlir::engine::{Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

use crate::common::{loops, switch};

pub(crate) fn register(hooks: &mut Hooks) {
    sequential::register(hooks);
    parallel::register(hooks);
    hooks.op("if").syntax(parse_if, print_if).verify_in_context(|op, _| {
        ensure!(op, op.has("elseRegion") || !op.has("results"), "has results, so it needs an `else`");
        Ok(())
    });
    switch::register(hooks, "index_switch");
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
    loops::print_branches(printer, op).attr_dict(op, &[]);
}
