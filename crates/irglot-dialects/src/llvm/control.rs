//! Branches, returns and landing pads.

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use super::types::FunctionType;
use crate::common::{branch, verify_types};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("SwitchOpCases", parse_cases, print_cases);
    hooks.directive("IndirectBrOpSucessors", parse_targets, print_targets);
    hooks.op("cond_br").verify(|op| branch::verify_weights(op, op.get("branch_weights")));
    hooks.op("switch").verify(verify_cases);
    hooks.op("switch").verify_in_context(|op, _| branch::verify_weights(op, op.get("branch_weights")));
    hooks.op("return").verify_in_context(verify_return);
    hooks.op("landingpad").syntax(parse_landing_pad, print_landing_pad).verify_in_context(verify_landing_pad);
    hooks.op("blockaddress").verify_symbols(verify_block_address);
}

/// cases ::= `[` (integer `:` destination (`,` integer `:` destination)*)? `]`
fn parse_cases<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let values = parser.list("[", "]", |parser| {
        let value = parser.optional_integer()?.ok_or_else(|| parser.mistaken("a case"))?;
        parser.expect(":")?;
        branch::parse_destination(parser, op, "caseDestinations", "caseOperands").map(|()| value)
    })?;
    let Some(flag) = op.ty("value").filter(|_| !values.is_empty()) else { return Ok(()) };
    ensure!(op, flag.is_integer(), "needs an integer to switch on, not {}", op.show(flag));
    let ty = op.context().vector_type(&[values.len() as i64], &[], flag);
    op.set("case_values", op.context().dense_integers_attr(ty, &values));
    Ok(())
}

fn print_cases<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.write("[");
    let values = op.get("case_values").and_then(|it| it.as_dense()?.integers());
    let width = op.ty("value").bit_width().unwrap_or(64);
    // A splat stores its value once.
    let values: Vec<_> = values.into_iter().flatten().map(|value| value.wrapped(width, true)).collect();
    let cases = values.iter().cycle().zip(op.successors_of("caseDestinations")).zip(op.lists("caseOperands"));
    printer.separated(",", cases, |printer, ((value, block), operands)| {
        branch::print_destination(printer.newline().write("  ").display(value).write(": "), block, operands)
    });
    printer.newline().write("]");
}

fn verify_cases(op: &OpView<'_>) -> Result {
    let values = op.get("case_values").and_then(Attr::as_dense);
    let (cases, blocks) = (values.map_or(0, |it| it.count()), op.successors_of("caseDestinations").len());
    ensure!(op, cases == blocks as u64, "has {cases} case values, but {blocks} case destinations");
    let flag = op.ty("value");
    let element = values.and_then(|it| it.ty().element()).unwrap_or(flag);
    ensure!(op, element == flag, "switches on {}, but has cases of {}", op.show(flag), op.show(element));
    Ok(())
}

/// targets ::= `[` (destination (`,` destination)*)? `]`
fn parse_targets<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    parser
        .list("[", "]", |parser| branch::parse_destination(parser, op, "successors", "succOperands"))
        .map(drop)
}

fn print_targets<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.write("[").separated(
        ",",
        op.successors().zip(op.lists("succOperands")),
        |printer, (block, operands)| branch::print_destination(printer.newline(), block, operands),
    );
    if op.has("successors") {
        printer.newline();
    }
    printer.write("]");
}

fn enclosing_function(op: Op<'_>) -> Option<Op<'_>> {
    op.ancestors().take_while(|it| !it.is_opaque()).find(|it| it.name() == "llvm.func")
}

fn verify_return<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(function) = enclosing_function(op.op()) else { return Ok(()) };
    let Some(ty) = FunctionType::in_attr(function.attr("function_type")) else { return Ok(()) };
    verify_types(op, "operand", op.operands().types(), "its function returns", ty.result.into_iter())
        .map_err(|error| error.with_note(function.name_span(), "the function is declared here"))
}

/// landing-pad ::= `cleanup`? (`(` (`catch` | `filter`) operand `:` type `)`)* dictionary? `:` type
fn parse_landing_pad<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if parser.eat_keyword("cleanup") {
        op.set("cleanup", op.context().unit_attr());
    }
    while parser.eat("(") {
        parser.keyword_of(&["catch", "filter"])?;
        op.add_operand("operand0", parser.operand()?);
        op.add_type("operand0", parser.colon_type()?);
        parser.expect(")")?;
    }
    parser.optional_attr_dict(op.attributes())?;
    op.add_type("res", parser.colon_type()?);
    Ok(())
}

fn print_landing_pad<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(if op.has("cleanup") { " cleanup " } else { " " });
    for clause in op.operands() {
        printer.write(if clause.ty().is("llvm.array") { "(filter " } else { "(catch " });
        printer.value(clause).write(" : ").ty(clause.ty()).write(") ");
    }
    printer.attr_dict(op, &["cleanup"]).write(": ").ty(op.ty("res"));
}

fn verify_landing_pad<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let has_personality = enclosing_function(op.op()).is_none_or(|it| it.attr("personality").is_some());
    ensure!(op, has_personality, "needs a function with a `personality`");
    ensure!(op, op.has("cleanup") || op.has("operand0"), "needs a clause or `cleanup`");
    let is_address = |source: Op<'_>| source.is_opaque() || source.name() == "llvm.mlir.addressof";
    for (index, clause) in op.operands().enumerate().filter(|(_, it)| !it.ty().is("llvm.array")) {
        let is_constant = clause.defining_op().is_some_and(|source| match source.name() {
            "llvm.mlir.zero" => true,
            "llvm.bitcast" => source.operands().filter_map(|it| it.defining_op()).any(is_address),
            _ => is_address(source),
        });
        ensure!(op, is_constant, "needs clause {index} to be null, or the address of a global");
    }
    Ok(())
}

fn verify_block_address<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(address) = op.get("block_addr") else { return Ok(()) };
    let (Some(reference), tag) = (address.parameter(0), address.parameter(1)) else { return Ok(()) };
    let Some(target) = super::globals::resolve(op, verifier, reference)? else { return Ok(()) };
    let is_tag = |it: Op<'m>| it.name() == "llvm.blocktag" && it.attr("tag") == tag;
    let is_function = target.name() == "llvm.func";
    ensure!(op, is_function && target.walk().any(is_tag), "needs a `llvm.func` with a block of this tag");
    Ok(())
}
