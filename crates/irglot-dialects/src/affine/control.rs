//! `affine.for`, `affine.if` and `affine.yield`.

use irglot_ir::{AffineExpr, AffineMap, Attr};
use irglot_mlir::engine::{Hooks, Key, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use super::{input_counts, inputs, map_of, parse_inputs, print_inputs};
use crate::common::loops::{self, Carried};
use crate::common::verify_types;

/// One end of the range of an `affine.for`.
struct Bound {
    map: Key<'static>,
    operands: Key<'static>,
    /// How several results of the map become one.
    choice: &'static str,
}

const LOWER: Bound =
    Bound { map: Key::named("lowerBoundMap"), operands: Key::named("lowerBoundOperands"), choice: "max" };
const UPPER: Bound =
    Bound { map: Key::named("upperBoundMap"), operands: Key::named("upperBoundOperands"), choice: "min" };

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("for").syntax(parse_for, print_for).verify(verify_for).verify_in_context(verify_bounds);
    hooks.op("if").syntax(parse_if, print_if).verify_in_context(verify_if);
    hooks.op("yield").verify_in_context(|op, _| match op.parent().filter(|parent| !parent.is_opaque()) {
        Some(parent) => {
            verify_types(op, "operand", op.operands().types(), "its parent gives", parent.results().types())
        }
        None => Ok(()),
    });
}

/// for ::= argument `=` bound `to` bound (`step` integer)? (`iter_args` carried `->` types)? region dictionary?
fn parse_for<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let index = op.context().index_type();
    let counter = parser.argument_of_type(index)?;
    parser.expect("=")?;
    parse_bound(parser, op, &LOWER)?;
    parser.expect_keyword("to")?;
    parse_bound(parser, op, &UPPER)?;
    let step = if parser.eat_keyword("step") { parser.attr_of_type(Some(index))?.as_i64() } else { Some(1) };
    let step =
        step.filter(|&step| step >= 0).ok_or_else(|| op.error("needs a positive integer as its step"))?;
    op.set("step", op.context().integer_attr(step, index));
    let mut arguments = Carried::parse_clause(parser, op, "iter_args", "inits")?;
    arguments.insert(0, counter);
    loops::parse_body(parser, op, "region", &arguments)?;
    parser.optional_attr_dict(op.attributes())
}

/// bound ::= (`min` | `max`)? (operand | integer | affine-map inputs)
fn parse_bound<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, bound: &Bound) -> Result {
    let (context, has_choice) = (op.context(), parser.eat_keyword(bound.choice));
    if let Some(operand) = parser.optional_operand()? {
        op.add_operand(bound.operands, operand);
        op.set(bound.map, context.affine_map_attr(AffineMap::new(0, 1, [AffineExpr::symbol(0)])));
        return Ok(());
    }
    let start = parser.offset();
    let attr = parser.attr_of_type(Some(context.index_type()))?;
    if let Some(constant) = attr.as_i64() {
        op.set(bound.map, context.affine_map_attr(AffineMap::new(0, 0, [constant.into()])));
        return Ok(());
    }
    let map = attr.as_affine_map();
    let map =
        map.ok_or_else(|| parser.error_from(start, "a bound is a value, an integer or an affine map"))?;
    if map.results().len() > 1 && !has_choice {
        return Err(
            parser.error_from(start, format!("a bound with several results needs `{}`", bound.choice))
        );
    }
    op.set(bound.map, attr);
    parse_inputs(parser, op, bound.operands, bound.map)
}

fn print_for<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let mut arguments = op.region_of("region").arguments();
    if let Some(counter) = arguments.next() {
        printer.write(" ").value(counter).argument_location(counter);
    }
    print_bound(printer.write(" = "), op, &LOWER);
    print_bound(printer.write(" to "), op, &UPPER);
    if let Some(step) = op.i64("step").filter(|&step| step != 1) {
        printer.write(" step ").integer(step);
    }
    loops::print_carried(printer, " iter_args", arguments, op.values("inits"));
    loops::print_body(loops::print_result_types(printer, op), op, "region");
    op.print_attr_dict(printer, &["lowerBoundMap", "upperBoundMap", "step"]);
}

fn print_bound<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, bound: &Bound) {
    let (attr, values) = (op.get(bound.map), op.values(bound.operands));
    let Some(map) = attr.and_then(Attr::as_affine_map) else { return };
    match (map.dimension_count(), map.symbol_count(), map.results()) {
        (0, 0, [only]) if only.as_constant().is_some() => _ = printer.affine_expr(only),
        (0, 1, [only]) if only.as_symbol().is_some() => _ = printer.values(values),
        (_, _, results) => {
            if results.len() != 1 {
                printer.write(bound.choice).write(" ");
            }
            print_inputs(op.print(printer, bound.map), values, attr);
        }
    }
}

fn verify_for(op: &OpView<'_>) -> Result {
    let counter = op.arguments("region").next();
    ensure!(op, counter.is_some_and(|it| it.ty().is_index()), "needs an `index` as its induction variable");
    for bound in [LOWER, UPPER] {
        let map = map_of(op, bound.map)?;
        ensure!(op, !map.results().is_empty(), "needs a result in its `{}`", bound.map);
        inputs::verify_count(op, map.input_count(), op.values(bound.operands).len())?;
    }
    loops::verify_carried(op, "inits", 1)
}

fn verify_bounds<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    if op.operands().is_empty() {
        return Ok(());
    }
    [LOWER, UPPER].iter().try_for_each(|bound| inputs::verify_map(op, bound.map, op.values(bound.operands)))
}

/// if ::= integer-set inputs (`->` types)? branches dictionary?
fn parse_if<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "condition")?;
    parse_inputs(parser, op, "operand0".into(), "condition".into())?;
    op.add_types("results", parser.optional_arrow_types()?);
    loops::parse_branches(parser, op)?;
    parser.optional_attr_dict(op.attributes())
}

fn print_if<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    print_inputs(op.print(printer.write(" "), "condition"), op.operands(), op.get("condition"));
    printer.optional_arrow_types(op.types("results"));
    loops::print_branches(printer, op).attr_dict(op, &["condition"]);
}

fn verify_if<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (dimensions, symbols) = input_counts(op.get("condition")).unwrap_or_default();
    inputs::verify_count(op, dimensions + symbols, op.operands().len())?;
    ensure!(op, op.has("elseRegion") || !op.has("results"), "has results, so it needs an `else`");
    inputs::verify(op, op.operands(), dimensions)
}
