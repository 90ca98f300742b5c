//! The hooks of the `cf` dialect.

use irglot_ir::{Attr, Elements};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

use crate::common::branch;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("SwitchOpCases", parse_cases, print_cases);
    hooks.op("cond_br").verify(|op| branch::verify_weights(op, op.get("branch_weights")));
    hooks.op("switch").verify(verify_switch);
}

/// cases ::= `default` `:` destination (`,` integer `:` destination)*
fn parse_cases<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    parser.expect_keyword("default")?;
    parser.expect(":")?;
    branch::parse_destination(parser, op, "defaultDestination", "defaultOperands")?;
    let mut values = Vec::new();
    while parser.eat(",") {
        values.push(parser.big_integer()?);
        parser.expect(":")?;
        branch::parse_destination(parser, op, "caseDestinations", "caseOperands")?;
    }
    let Some(flag) = op.ty("flag").filter(|_| !values.is_empty()) else { return Ok(()) };
    let (Some((width, _)), Some(size)) = (flag.as_integer(), flag.storage_bytes()) else {
        return Err(op.error(format_args!("needs an integer to switch on, not {}", op.show(flag))));
    };
    let context = op.context();
    let ty = context.vector_type(&[values.len() as i64], &[false], flag);
    let mut bytes = Vec::new();
    values.into_iter().for_each(|value| value.wrapped(width, false).write_le_bytes(size, &mut bytes));
    op.set("case_values", context.dense_attr(ty, Elements::Bytes(bytes.into())));
    Ok(())
}

fn print_cases<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    for default in op.successors_of("defaultDestination") {
        branch::print_destination(printer.write("  default: "), default, op.values("defaultOperands"));
    }
    let Some(values) = op.get("case_values").and_then(Attr::as_dense).and_then(|dense| dense.integers())
    else {
        return;
    };
    let width = op.ty("flag").bit_width().unwrap_or(64);
    for ((value, block), operands) in
        values.zip(op.successors_of("caseDestinations")).zip(op.lists("caseOperands"))
    {
        printer.write(",").newline().write("  ").display(value.wrapped(width, false)).write(": ");
        branch::print_destination(printer, block, operands);
    }
    printer.newline();
}

fn verify_switch(op: &OpView<'_>) -> Result {
    let values = op.get("case_values").and_then(Attr::as_dense);
    let (cases, destinations) =
        (values.map_or(0, |it| it.count()), op.successors_of("caseDestinations").len());
    ensure!(
        op,
        cases == destinations as u64,
        "has {cases} case values, but {destinations} case destinations"
    );
    let lists = op.i64s("case_operand_segments").len();
    ensure!(op, lists == destinations, "has {destinations} case destinations, but operands for {lists}");
    if let Some(element) = values.and_then(|it| it.ty().element()) {
        let flag = op.ty("flag");
        ensure!(op, element == flag, "switches on {}, but has cases of {}", op.show(flag), op.show(element));
    }
    Ok(())
}
