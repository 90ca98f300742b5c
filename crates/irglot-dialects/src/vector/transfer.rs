//! `vector.transfer_read` and `vector.transfer_write`.

use irglot_ir::{AffineExpr, AffineMap, Attr, Context, Type};
use irglot_mlir::engine::{Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::counted;

use super::{Dimension, dimensions, row_bits, vector_of};
use crate::common::shaped::{shape_of, verify_index_count, verify_type};
use crate::common::verify_types;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["transfer_read", "transfer_write"]).syntax(parse, print).ignores_sizes().verify(verify);
    hooks
        .op("transfer_read")
        .verify(|op| verify_type(op, "padding", op.ty("padding"), op.ty("base").element_or_self()));
    hooks.op("transfer_write").verify(|op| {
        let tensor = Some(op.ty("base")).filter(|ty| ty.is_tensor());
        verify_types(op, "result", op.results().types(), "its destination gives", tensor.into_iter())
    });
}

/// The vector that an op reads or writes.
pub(super) fn vector_type<'m>(op: &OpView<'m>) -> Option<Type<'m>> {
    if op.declares("padding") { op.results() } else { op.operands() }.types().next()
}

/// A mask has the dimensions of the vector that are not broadcast, in the order of those of the base.
pub(super) fn mask_type<'c>(context: &'c Context, vector: Type<'_>, map: &AffineMap) -> Option<Type<'c>> {
    let dimensions =
        Some(dimensions(vector)).filter(|it| vector.is_vector() && it.len() == map.results().len())?;
    let axes = map.results().iter().map(AffineExpr::as_dimension);
    let mut masked: Vec<_> = axes.zip(dimensions).filter(|(axis, _)| axis.is_some()).collect();
    masked.sort_by_key(|&(axis, _)| axis);
    let masked: Vec<_> = masked.into_iter().map(|(_, dimension)| dimension).collect();
    Some(vector_of(
        context,
        if masked.is_empty() { &[Dimension::ONE] } else { &masked },
        context.integer_type(1),
    ))
}

fn last_dimensions(rank: usize, count: usize) -> Option<AffineMap> {
    Some(AffineMap::picking(rank, rank.checked_sub(count)?..rank))
}

/// The rank of the vector, less that of the elements of the base.
fn transfer_rank(base: Type<'_>, vector: Type<'_>) -> Option<usize> {
    shape_of(vector).len().checked_sub(dimensions(base.element_or_self()).len())
}

fn default_map(base: Type<'_>, vector: Type<'_>) -> Option<AffineMap> {
    if base.rank() == Some(0) && shape_of(vector) == [1] && !base.element_or_self().is_vector() {
        return Some(AffineMap::new(0, 0, [AffineExpr::from(0)]));
    }
    last_dimensions(base.rank()?, transfer_rank(base, vector)?)
}

/// read ::= operand `[` operands `]` `,` operand (`,` operand)? dictionary? `:` type `,` type
/// write ::= operand `,` operand `[` operands `]` (`,` operand)? dictionary? `:` type `,` type
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let (is_read, context) = (op.declares("padding"), op.context());
    if !is_read {
        op.parse(parser, "valueToStore")?;
        parser.expect(",")?;
    }
    op.parse(parser, "base")?;
    parser.list("[", "]", |parser| parser.operand().map(|index| op.add_operand("indices", index)))?;
    if is_read {
        parser.expect(",")?;
        op.parse(parser, "padding")?;
    }
    if parser.eat(",") {
        op.add_operand("mask", parser.operand()?);
    }
    parser.optional_attr_dict(op.attributes())?;
    parser.expect(":")?;
    let start = parser.offset();
    let (base, vector) = match parser.types()?[..] {
        [base, vector] if is_read => (base, vector),
        [vector, base] => (base, vector),
        _ => return Err(parser.error_from(start, "expected two types")),
    };
    if base.rank().is_none() || base.is_vector() || !vector.is_vector() {
        return Err(parser.error_from(start, "expected a vector, and a ranked memref or tensor"));
    }
    op.add_type("base", base);
    op.add_type_for_each("indices", context.index_type());
    if is_read {
        op.add_type("padding", base.element_or_self());
        op.add_type("vector", vector);
    } else {
        op.add_type("valueToStore", vector);
        op.add_types("result", Some(base).filter(|ty| ty.is_tensor()));
    }

    if base.rank() == Some(0) {
        parser.depends_on_sizes();
    }
    let map = op.get("permutation_map").or_else(|| Some(context.affine_map_attr(default_map(base, vector)?)));
    let Some((attribute, map)) = map.and_then(|it| Some((it, it.as_affine_map()?))) else {
        return Err(parser.error_from(
            start,
            "where the ranks of these types give no default map, an affine `permutation_map` is needed",
        ));
    };
    op.set("permutation_map", attribute);
    if op.get("in_bounds").is_none() {
        op.set("in_bounds", context.array_attr(map.results().iter().map(|_| context.bool_attr(false))));
    }
    if op.count("mask") > 0 {
        parser.depends_on_sizes();
        let mask = mask_type(context, vector, map);
        let message = "a mask needs a `permutation_map` with a result for each dimension of the vector";
        op.add_type("mask", mask.ok_or_else(|| parser.error_from(start, message))?);
    }
    Ok(())
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let is_read = op.declares("padding");
    if !is_read {
        printer.write(" ").value(op.value("valueToStore")).write(",");
    }
    printer.write(" ").value(op.value("base")).write("[").values(op.values("indices")).write("]");
    for value in is_read.then(|| op.value("padding")).into_iter().chain(op.values("mask")) {
        printer.write(", ").value(value);
    }
    let mut elided = vec!["operandSegmentSizes"];
    let map = op.get("permutation_map").and_then(Attr::as_affine_map);
    if map
        .is_some_and(|map| last_dimensions(map.dimension_count(), map.results().len()).as_ref() == Some(map))
    {
        elided.push("permutation_map");
    }
    if !op
        .get("in_bounds")
        .and_then(Attr::as_array)
        .into_iter()
        .flatten()
        .any(|it| it.as_bool() == Some(true))
    {
        elided.push("in_bounds");
    }
    let types = if is_read { ["base", "vector"] } else { ["valueToStore", "base"] };
    printer.attr_dict(op, &elided).write(" : ").types(types.map(|name| op.ty(name)));
}

fn verify(op: &OpView<'_>) -> Result {
    let map = op.get("permutation_map").and_then(Attr::as_affine_map);
    let (base, Some(vector), Some(map)) = (op.ty("base"), vector_type(op), map) else { return Ok(()) };
    ensure!(op, base.rank().is_some() && !base.is_vector(), "needs a memref or a ranked tensor as its base");
    verify_index_count(op, "base", "indices")?;
    let element = base.element_or_self();
    let rest = row_bits(vector).zip(row_bits(element)).and_then(|(row, element)| row.checked_rem(element));
    ensure!(op, rest.unwrap_or(0) == 0, "needs each row of its vector to hold whole elements of its base");
    let rank = transfer_rank(base, vector)
        .ok_or_else(|| op.error("has a vector of lower rank than its elements"))?;
    ensure!(op, map.results().len() == rank, "needs {} in its `permutation_map`", counted(rank, "result"));
    let inputs = shape_of(base).len();
    let fits = map.symbol_count() == 0 && map.dimension_count() == inputs;
    ensure!(op, fits, "needs {} and no symbols in its `permutation_map`", counted(inputs, "dimension"));

    let is_broadcast = |result: &AffineExpr| op.declares("padding") && result.as_constant() == Some(0);
    let picked = || AffineMap::new(inputs, 0, map.results().iter().filter(|it| !is_broadcast(it)).cloned());
    let is_valid = map.is_projected_permutation() || picked().is_projected_permutation();
    ensure!(op, is_valid, "needs a `permutation_map` that picks distinct dimensions");
    let flags = op.get("in_bounds").and_then(Attr::as_array).map_or(0, |it| it.len());
    ensure!(op, flags == rank, "needs {} in `in_bounds`, but has {flags}", counted(rank, "flag"));
    let Some(mask) = op.optional_value("mask") else { return Ok(()) };
    ensure!(op, !element.is_vector(), "cannot mask elements that are vectors");
    mask_type(op.context(), vector, map).map_or(Ok(()), |wanted| verify_type(op, "mask", mask.ty(), wanted))
}
