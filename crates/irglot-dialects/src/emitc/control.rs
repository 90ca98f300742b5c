//! The ops with regions.

use std::collections::HashSet;

use irglot_ir::{Block, Op, Value};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Argument, Parser, Printer, RegionStyle, Result, Verifier};

use super::types::{is_array, is_lvalue};
use crate::common::shaped::verify_type;
use crate::common::{function, loops, switch, verify_types};

const YIELD: &str = "emitc.yield";

pub(super) fn register(hooks: &mut Hooks) {
    // Unlike other functions, a declaration may be public.
    hooks.op("func").syntax(function::parse, function::print).verify_in_context(verify_function);
    hooks.op("return").verify_in_context(function::verify_return);
    hooks.op("call").verify_symbols(|op, verifier| function::verify_call(op, verifier, "emitc.func"));
    hooks
        .op("declare_func")
        .verify_symbols(|op, verifier| function::resolve(op, verifier, "sym_name", "emitc.func").map(drop));
    switch::register(hooks, "switch");
    hooks.op("if").syntax(
        |parser, op| {
            op.parse(parser, "condition")?;
            loops::parse_branches(parser, op)?;
            parser.optional_attr_dict(op.attributes())
        },
        |printer, op| {
            loops::print_branches(printer.write(" ").value(op.value("condition")), op).attr_dict(op, &[]);
        },
    );
    hooks.op("for").syntax(parse_for, print_for).verify_in_context(|op, _| {
        let arguments = op.region_of("region").arguments();
        verify_types(op, "block argument", arguments.types(), "it counts with", op.types("step"))
    });
    hooks.op("do").finish(|parser, op| {
        op.region("bodyRegion").into_iter().for_each(|body| parser.ensure_block(body));
        Ok(())
    });
    hooks.op("do").verify_regions(verify_do);
    hooks.op("expression").syntax(parse_expression, print_expression).verify_regions(verify_expression);
    hooks.op("yield").verify_in_context(|op, _| match op.parent() {
        Some(parent) if !parent.is_opaque() && parent.name() != "emitc.do" => {
            ensure!(
                op,
                op.operands().len() == parent.results().len(),
                "must yield as many values as its parent gives"
            );
            Ok(())
        }
        _ => Ok(()),
    });
}

fn verify_function<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some((mut inputs, mut results)) = function::type_of(op.op()).and_then(|ty| ty.as_function()) else {
        return Ok(());
    };
    function::verify(op, verifier, inputs.clone(), results.len())?;
    ensure!(op, !inputs.any(is_lvalue), "cannot take an lvalue");
    ensure!(op, results.len() <= 1, "can return one value at most");
    ensure!(op, !results.any(is_array), "cannot return an array");
    Ok(())
}

/// for ::= argument `=` operand `to` operand `step` operand (`:` type)? region dictionary?
fn parse_for<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let mut counter = loops::parse_range(parser, op)?;
    loops::parse_counter_type(parser, op, &mut counter)?;
    loops::parse_body(parser, op, "region", &[counter])?;
    parser.optional_attr_dict(op.attributes())
}

fn print_for<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    loops::print_counter_type(loops::print_range(printer, op), op);
    loops::print_body(printer, op, "region").attr_dict(op, &[]);
}

fn verify_do<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let last = op.body().and_then(Block::last_op);
    ensure!(
        op,
        !last.is_some_and(|last| op.env().has_trait(last, "terminator")),
        "allows no terminator in its body"
    );
    let ops: Vec<Op<'m>> = op.region_of("conditionRegion").blocks().flat_map(Block::ops).take(3).collect();
    let is_valid = matches!(ops[..], [test, end]
        if test.name() == "emitc.expression"
            && test.results().types().all(|ty| ty.is_signless(1))
            && end.name() == YIELD
            && end.operands().eq(test.results()));
    ensure!(op, is_valid, "needs a condition that is one `emitc.expression` of `i1`, and yields it");
    Ok(())
}

/// expression ::= operands `noinline`? `:` function-type region
///
/// The region's arguments have the names of the operands.
fn parse_expression<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let operands = parser.operands()?;
    if parser.eat_keyword("noinline") {
        op.set("do_not_inline", op.context().unit_attr());
    }
    parser.expect(":")?;
    let (inputs, results) = parser.signature()?;
    ensure!(op, results.len() == 1, "needs one result");
    let arguments: Vec<_> =
        operands.iter().zip(&inputs).map(|(name, &ty)| Argument::new(name.span(), ty)).collect();
    op.add_operands("defs", operands);
    op.add_types("defs", inputs);
    op.add_types("result", results);
    op.add_region("region", parser.isolated_region(&arguments)?);
    Ok(())
}

fn print_expression<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let body = op.region_of("region");
    printer.write(" ").values(op.operands());
    printer.write(if op.has("do_not_inline") { " noinline : " } else { " : " });
    printer.signature(op.operands().types(), op.results().types()).write(" ");
    printer.shadow_arguments(body, op.operands()).region(body, RegionStyle::default().without_arguments());
}

fn verify_expression<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(end) = loops::terminator(op, op.region_of("region"), YIELD)? else { return Ok(()) };
    let root = end.operands().next().filter(|value| value.defining_op().is_some());
    let root = root.ok_or_else(|| op.error("must yield the result of an op"))?;
    verify_type(op, "yielded value", root.ty(), op.ty("result"))?;
    for part in end.block().ops().filter(|&part| part != end && !part.is_opaque()) {
        ensure!(op, op.env().has_trait(part, "CExpressionInterface"), "cannot hold `{}`", part.name());
        let is_used = part.results().len() == 1 && part.results().all(|value| value.uses().len() > 0);
        ensure!(op, is_used, "needs its `{}` to have one result, which is used", part.name());
    }
    // Each use of a value repeats the text of its op, and so its effects.
    let (mut pending, mut seen) = (Vec::from_iter(root.defining_op()), HashSet::new());
    while let Some(part) = pending.pop() {
        if seen.insert(part.id()) {
            pending.extend(part.operands().filter_map(Value::defining_op));
        } else {
            ensure!(
                op,
                !has_effects(part),
                "uses the result of `{}` twice, which has side effects",
                part.name()
            );
        }
    }
    Ok(())
}

fn has_effects(op: Op<'_>) -> bool {
    let is_dereference = op.attr("applicableOperator").and_then(|it| it.as_str()) == Some("*");
    is_dereference || matches!(op.name(), "emitc.call_opaque" | "emitc.load")
}
