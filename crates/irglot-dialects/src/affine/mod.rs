//! The hooks of the `affine` dialect.

mod control;
mod inputs;
mod memory;
mod parallel;

use std::fmt::Display;

use irglot_ir::{AffineMap, Attr, DYNAMIC};
use irglot_mlir::engine::{Arguments, Hooks, Key, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, TypedValues};
use irglot_syntax::counted;

use crate::common::index_list;

pub(crate) fn register(hooks: &mut Hooks) {
    control::register(hooks);
    parallel::register(hooks);
    memory::register(hooks);

    hooks.directive(
        "Inputs",
        |parser, op, arguments| parse_inputs(parser, op, arguments[0], arguments[1]),
        print_map_inputs,
    );
    hooks.directive(
        "UncountedInputs",
        |parser, op, arguments| parse_input_lists(parser, op, arguments[0]).map(drop),
        print_map_inputs,
    );
    hooks.ops(&["apply", "min", "max"]).verify(|op| {
        let map = map_of(op, "map")?;
        inputs::verify_count(op, map.input_count(), op.operands().len())?;
        ensure!(op, !map.results().is_empty(), "needs a map with a result");
        Ok(())
    });
    hooks.op("apply").verify_in_context(inputs::verify_apply).verify(|op| {
        ensure!(op, map_of(op, "map")?.results().len() == 1, "needs a map with just one result");
        Ok(())
    });
    hooks.op("linearize_index").verify(verify_basis);
    hooks.op("delinearize_index").verify(verify_basis).verify(|op| {
        let is_positive = op.i64s("static_basis").iter().all(|&size| size > 0 || size == DYNAMIC);
        ensure!(op, is_positive, "needs a positive basis");
        Ok(())
    });
}

#[inline(always)]
fn map_of<'m, 'k>(op: &OpView<'m>, key: impl Into<Key<'k>>) -> Result<&'m AffineMap> {
    let key = key.into();
    as_map(op, op.get(key), key)
}

#[inline]
fn as_map<'m>(op: &OpView<'m>, attr: Option<Attr<'m>>, name: impl Display) -> Result<&'m AffineMap> {
    attr.and_then(Attr::as_affine_map)
        .ok_or_else(|| op.error(format_args!("needs an affine map as `{name}`")))
}

/// How many dimensions and symbols a map or a set has.
fn input_counts(attr: Option<Attr<'_>>) -> Option<(usize, usize)> {
    match attr?.as_affine_map() {
        Some(map) => Some((map.dimension_count(), map.symbol_count())),
        None => attr?.as_integer_set().map(|set| (set.dimension_count(), set.symbol_count())),
    }
}

/// inputs ::= `(` operands `)` (`[` operands `]`)?
///
/// Gives the length of each list.
fn parse_input_lists<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    group: Key<'_>,
) -> Result<(usize, usize)> {
    let mut operand =
        |parser: &mut Parser<'c>| parser.operand().map(|operand| op.add_operand(group, operand));
    let counts =
        (parser.list("(", ")", &mut operand)?.len(), parser.optional_list("[", "]", &mut operand)?.len());
    op.add_type_for_each(group, op.context().index_type());
    Ok(counts)
}

/// Reads the inputs of the map or set that the op has as `attribute`.
fn parse_inputs<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    group: Key<'_>,
    attribute: Key<'_>,
) -> Result {
    let given = parse_input_lists(parser, op, group)?;
    let (dimensions, symbols) = input_counts(op.get(attribute)).unwrap_or(given);
    ensure!(
        op,
        given == (dimensions, symbols),
        "needs {} and {}, but has {} and {}",
        counted(dimensions, "dimension"),
        counted(symbols, "symbol"),
        given.0,
        given.1
    );
    Ok(())
}

fn print_inputs<'m>(printer: &mut Printer<'m>, values: TypedValues<'m>, attribute: Option<Attr<'m>>) {
    let (dimensions, _) = input_counts(attribute).unwrap_or_default();
    printer.write("(").values(values.slice(0..dimensions)).write(")");
    if values.len() > dimensions {
        printer.write("[").values(values.skip(dimensions)).write("]");
    }
}

fn print_map_inputs<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    print_inputs(printer, op.values(arguments[0]), op.get(arguments[1]));
}

fn verify_basis(op: &OpView<'_>) -> Result {
    let (basis, indices) = (op.i64s("static_basis").len(), op.values("multi_index").len());
    let fits = indices == basis || indices == basis + 1;
    ensure!(op, fits, "has a basis of {basis}, so it needs {basis} or {} indices, not {indices}", basis + 1);
    index_list::verify(op, "dynamic_basis", "static_basis", None).map(drop)
}
