//! `affine.parallel`.

use std::collections::HashMap;

use irglot_ir::{AffineExpr, AffineMap, Attr, Signedness, Type, Values};
use irglot_mlir::engine::{Enum, Env, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Operand, Parser, Printer, Result, Verifier};

use super::{inputs, map_of};
use crate::common::loops;

/// The lower or the upper bounds of all loops. Each loop has a group of the results of one map.
struct Bounds {
    map: &'static str,
    groups: &'static str,
    /// How the results in a group become one.
    choice: &'static str,
}

const LOWER: Bounds = Bounds { map: "lowerBoundsMap", groups: "lowerBoundsGroups", choice: "max" };
const UPPER: Bounds = Bounds { map: "upperBoundsMap", groups: "upperBoundsGroups", choice: "min" };

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("parallel").syntax(parse, print).verify_in_context(verify);
}

fn reduction_kinds(env: Env<'_>) -> &Enum {
    env.enumeration("affine.AtomicRMWKind").expect("the definition has this enum")
}

/// parallel ::= induction-variables `=` bounds `to` bounds (`step` `(` integers `)`)?
///              (`reduce` `(` strings `)`)? (`->` types)? region dictionary?
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = op.context();
    let counters = loops::parse_induction_variables(parser)?;
    parser.expect("=")?;
    parse_bounds(parser, op, &LOWER)?;
    parser.expect_keyword("to")?;
    parse_bounds(parser, op, &UPPER)?;
    let steps = if parser.eat_keyword("step") {
        let (map, _) = parser.affine_map_of_values("(", ")")?;
        let constants: Option<Vec<i64>> = map.results().iter().map(AffineExpr::as_constant).collect();
        constants.ok_or_else(|| op.error("needs constant steps"))?
    } else {
        vec![1; counters.len()]
    };
    op.set("steps", context.array_attr(steps.into_iter().map(|step| context.i64_attr(step))));
    let kinds = reduction_kinds(op.env());
    let reductions = if parser.eat_keyword("reduce") {
        parser.list("(", ")", |parser| kinds.parse(parser))?
    } else {
        Vec::new()
    };
    op.set("reductions", context.array_attr(reductions.into_iter().map(|kind| kinds.attr(context, kind))));
    op.add_types("results", parser.optional_arrow_types()?);
    loops::parse_body(parser, op, "region", &counters)?;
    parser.optional_attr_dict(op.attributes())
}

/// The values that are the dimensions, or the symbols, of a map that is put together from several.
#[derive(Default)]
struct SharedInputs<'c> {
    operands: Vec<Operand>,
    positions: HashMap<(&'c str, u32), usize>,
}

impl<'c> SharedInputs<'c> {
    /// The input of the whole map for each of `operands`.
    fn add(
        &mut self,
        parser: &Parser<'c>,
        operands: &[Operand],
        input: fn(usize) -> AffineExpr,
    ) -> Vec<AffineExpr> {
        let position = |&operand: &Operand| {
            *self.positions.entry((parser.text(operand.span()), operand.result_number())).or_insert_with(
                || {
                    self.operands.push(operand);
                    self.operands.len() - 1
                },
            )
        };
        operands.iter().map(position).map(input).collect()
    }
}

/// bounds ::= `(` (bound (`,` bound)*)? `)`
/// bound ::= expression | (`min` | `max`) `(` expression (`,` expression)* `)`
fn parse_bounds<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, bounds: &Bounds) -> Result {
    parser.depends_on_context();
    let (mut dimensions, mut symbols) = (SharedInputs::default(), SharedInputs::default());
    let mut results = Vec::new();
    let groups = parser.list("(", ")", |parser| {
        let (group, own_dimensions, own_symbols) = if parser.eat_keyword(bounds.choice) {
            let (map, mut operands) = parser.affine_map_of_values("(", ")")?;
            let own_symbols = operands.split_off(map.dimension_count());
            (map.results().to_vec(), operands, own_symbols)
        } else {
            let (expr, own_dimensions, own_symbols) = parser.affine_expr_of_values()?;
            (vec![expr], own_dimensions, own_symbols)
        };
        let own_dimensions = dimensions.add(parser, &own_dimensions, AffineExpr::dimension);
        let own_symbols = symbols.add(parser, &own_symbols, AffineExpr::symbol);
        results.extend(group.iter().map(|expr| expr.substituted(&own_dimensions, &own_symbols)));
        Ok(group.len() as i64)
    })?;
    let context = op.context();
    let map = AffineMap::new(dimensions.operands.len(), symbols.operands.len(), results);
    op.set(bounds.map, context.affine_map_attr(map));
    let groups_type = context.tensor_type(&[groups.len() as i64], context.integer_type(32));
    op.set(bounds.groups, context.dense_integers_attr(groups_type, &groups));
    op.add_operands("mapOperands", dimensions.operands.into_iter().chain(symbols.operands));
    Ok(())
}

fn group_sizes(op: &OpView<'_>, bounds: &Bounds) -> Vec<i64> {
    op.get(bounds.groups).and_then(Attr::as_dense).and_then(|dense| dense.to_i64s()).unwrap_or_default()
}

fn integers(op: &OpView<'_>, name: &str) -> Vec<i64> {
    op.get(name).and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_i64).collect()
}

/// The lower and the upper bounds, each with its inputs.
fn both_bounds<'m>(op: &OpInContext<'m>) -> [(Bounds, Values<'m>); 2] {
    let (split, all) = (map_of(op, LOWER.map).map_or(0, AffineMap::input_count), op.operands());
    [(LOWER, all.slice(0..split)), (UPPER, all.slice(split..all.len()))]
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.write(" (").values(op.region_of("region").arguments());
    for (lead, (bounds, values)) in [") = (", ") to ("].into_iter().zip(both_bounds(op)) {
        print_bounds(printer.write(lead), op, &bounds, values);
    }
    printer.write(")");
    let steps = integers(op, "steps");
    if steps.iter().any(|&step| step != 1) {
        printer.write(" step (").integers(&steps).write(")");
    }
    if op.has("results") {
        let kinds = reduction_kinds(op.env());
        printer
            .write(" reduce (")
            .commas(integers(op, "reductions"), |printer, kind| printer.string(kinds.spell(kind)));
        printer.write(")");
    }
    loops::print_body(loops::print_result_types(printer, op), op, "region");
    printer.attr_dict(op, &["reductions", "steps", LOWER.map, LOWER.groups, UPPER.map, UPPER.groups]);
}

fn print_bounds<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, bounds: &Bounds, values: Values<'m>) {
    let Ok(map) = map_of(op, bounds.map) else { return };
    let mut results = map.results().iter().cloned();
    printer.commas(group_sizes(op, bounds), |printer, size| {
        let group = results.by_ref().take(size as usize);
        let group = AffineMap::new(map.dimension_count(), map.symbol_count(), group);
        if size == 1 {
            printer.affine_map_of_values(&group, values.clone())
        } else {
            printer.write(bounds.choice).write("(").affine_map_of_values(&group, values.clone()).write(")")
        }
    });
}

fn verify<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let rank = op.region_of("region").arguments().len();
    ensure!(op, integers(op, "steps").len() == rank, "needs one step for each induction variable");
    for (bounds, values) in both_bounds(op) {
        let (name, sizes) = (bounds.map, group_sizes(op, &bounds));
        ensure!(op, sizes.len() == rank, "needs one lower and one upper bound for each induction variable");
        ensure!(op, sizes.iter().all(|&size| size > 0), "needs a result in `{name}` for each loop");
        let results = map_of(op, name)?.results().len();
        ensure!(op, sizes.iter().sum::<i64>() == results as i64, "needs its groups to add up to `{name}`");
        inputs::verify_map(op, name.into(), values)?;
    }
    let reductions = integers(op, "reductions");
    ensure!(op, reductions.len() == op.results().len(), "needs one reduction for each result");
    for (kind, ty) in reductions.into_iter().zip(op.results().types()) {
        let kind = reduction_kinds(op.env()).spell(kind);
        ensure!(op, can_reduce(&kind, ty), "cannot reduce {} by `{kind}`", op.show(ty));
    }
    Ok(())
}

fn can_reduce(kind: &str, ty: Type<'_>) -> bool {
    match kind {
        "assign" => true,
        "maxs" | "mins" => ty.as_integer().is_some_and(|(_, sign)| sign == Signedness::Signed),
        "maxu" | "minu" => ty.is_unsigned(),
        "addf" | "mulf" | "maximumf" | "minimumf" => ty.is_float(),
        "addi" | "muli" | "andi" | "ori" => ty.is_integer(),
        _ => false,
    }
}
