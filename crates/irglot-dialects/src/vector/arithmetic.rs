//! Products, reductions and scans.

use irglot_ir::{AffineMap, Attr, Type};
use irglot_mlir::engine::{Hooks, Key, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::counted;

use super::{Dimension, dimensions, vector_of, vector_or_scalar};
use crate::common::iterators;
use crate::common::shaped::{shape_of, show_sizes, verify_type};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("contract").syntax(parse_contract, print_contract).ignores_sizes().verify(verify_contract);
    hooks.op("outerproduct").syntax(parse_outer_product, print_outer_product).verify(verify_outer_product);
    hooks.op("reduction").verify(|op| {
        ensure!(op, shape_of(op.ty("vector")).len() <= 1, "reduces at most one dimension");
        Ok(())
    });
    hooks.op("multi_reduction").verify(|op| {
        let (source, reduced) = (op.ty("source"), op.i64s("reduction_dims"));
        let kept = (0..).zip(dimensions(source)).filter(|(axis, _)| !reduced.contains(axis));
        let kept: Vec<_> = kept.map(|(_, dimension)| dimension).collect();
        verify_type(
            op,
            "result",
            op.ty("dest"),
            vector_or_scalar(op.context(), &kept, source.element_or_self()),
        )
    });
    hooks.op("scan").verify(|op| {
        let mut sizes = shape_of(op.ty("source")).to_vec();
        let axis =
            op.i64("reduction_dim").and_then(|it| usize::try_from(it).ok()).filter(|&it| it < sizes.len());
        sizes.remove(axis.ok_or_else(|| op.error("needs a `reduction_dim` below the rank of its source"))?);
        let fits = shape_of(op.ty("initial_value")) == sizes;
        ensure!(op, fits, "needs an initial value with the sizes {}", show_sizes(&sizes));
        Ok(())
    });
    hooks.ops(&["contract", "outerproduct", "reduction", "scan"]).verify(verify_kind);
}

fn verify_kind(op: &OpView<'_>) -> Result {
    let (element, Some(kind)) = (op.result(0).ty().element_or_self(), op.case("kind")) else { return Ok(()) };
    let is_integer = element.is_integer() || element.is_index();
    let applies = match kind {
        "add" | "mul" => is_integer || element.is_float(),
        "minnumf" | "maxnumf" | "minimumf" | "maximumf" => element.is_float(),
        _ => is_integer,
    };
    ensure!(op, applies || op.env().doubts(element), "cannot combine {} by `{kind}`", op.show(element));
    Ok(())
}

/// factor-types ::= dictionary? `:` type `,` type
fn parse_factor_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<[Type<'c>; 2]> {
    parser.optional_attr_dict(op.attributes())?;
    let left = parser.colon_type()?;
    parser.expect(",")?;
    let right = parser.ty()?;
    op.add_type("lhs", left);
    op.add_type("rhs", right);
    Ok([left, right])
}

/// contract ::= dictionary operand `,` operand `,` operand factor-types `into` type
fn parse_contract<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    iterators::parse(parser, op, "vector.iterator_type")?;
    op.parse(parser, "lhs")?;
    for name in ["rhs", "acc"] {
        parser.expect(",")?;
        op.parse(parser, name)?;
    }
    parse_factor_types(parser, op)?;
    // MLIR reads a list of types, and ignores those after the factors'.
    while parser.eat(",") {
        parser.ty()?;
    }
    parser.expect_keyword("into")?;
    let result = parser.ty()?;
    op.add_type("acc", result);
    op.add_type(Key::RESULTS, result);
    Ok(())
}

fn print_contract<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let names = ["fastmath", "indexing_maps", "iterator_types", "kind"];
    let has_flags = op.declares("fastmath") && op.has("fastmath");
    iterators::print(printer, op, &names[usize::from(!has_flags)..]);
    printer.write(" ").values(op.operands()).optional_dictionary(op.attributes());
    printer.write(" : ").types([op.ty("lhs"), op.ty("rhs")]).write(" into ").ty(op.result(0).ty());
}

fn indexing_maps<'m>(op: &OpView<'m>) -> Vec<&'m AffineMap> {
    op.get("indexing_maps")
        .and_then(Attr::as_array)
        .into_iter()
        .flatten()
        .filter_map(Attr::as_affine_map)
        .collect()
}

/// For each loop of a contraction, its dimension in the left and in the right factor.
pub(super) fn contraction_loops(op: &OpView<'_>) -> Vec<[Option<Dimension>; 2]> {
    let count = op.get("iterator_types").and_then(Attr::as_array).map_or(0, |it| it.len());
    let mut loops = vec![[None; 2]; count];
    for (side, (map, ty)) in indexing_maps(op).into_iter().zip(op.operands().types()).take(2).enumerate() {
        for (result, dimension) in map.results().iter().zip(dimensions(ty)) {
            if let Some(sides) = result.as_dimension().and_then(|axis| loops.get_mut(axis)) {
                sides[side] = Some(dimension);
            }
        }
    }
    loops
}

fn verify_contract(op: &OpView<'_>) -> Result {
    let (maps, loops) = (indexing_maps(op), contraction_loops(op));
    ensure!(op, maps.len() == 3, "needs 3 indexing maps, but has {}", maps.len());
    for (index, (map, ty)) in maps.iter().zip(op.operands().types()).enumerate() {
        let (count, rank) = (loops.len(), dimensions(ty).len());
        ensure!(op, map.dimension_count() == count, "needs {} in map {index}", counted(count, "dimension"));
        ensure!(op, map.results().len() == rank, "needs {} in map {index}", counted(rank, "result"));
        ensure!(op, map.is_projected_permutation(), "needs map {index} only to pick loops");
    }
    let mut contracts = false;
    let iterators = op.get("iterator_types").and_then(Attr::as_array).into_iter().flatten();
    for (axis, (sides, iterator)) in loops.iter().zip(iterators).enumerate() {
        ensure!(op, *sides != [None; 2], "needs loop {axis} in one of its factors");
        if let [Some(left), Some(right)] = sides {
            ensure!(op, left.size == right.size, "has factors that differ in the size of loop {axis}");
            contracts |= op.env().case(iterator) == Some("reduction");
        }
    }
    ensure!(op, contracts, "needs a reduction over both factors");
    let kept = maps[2].results().iter().filter_map(|result| {
        let [left, right] = loops[result.as_dimension()?];
        left.or(right)
    });
    let (kept, result): (Vec<_>, _) = (kept.collect(), op.result(0).ty());
    let is_kept = |(sides, iterator): (&[Option<Dimension>; 2], Attr<'_>)| {
        sides.contains(&None) || op.env().case(iterator) != Some("reduction")
    };
    let iterators = op.get("iterator_types").and_then(Attr::as_array).into_iter().flatten();
    let wanted = match loops.iter().zip(iterators).any(is_kept) {
        // MLIR compares the sizes, and takes the result's word for which are scalable.
        true if result.is_vector() && shape_of(result).iter().eq(kept.iter().map(|it| &it.size)) => result,
        true => vector_of(op.context(), &kept, result.element_or_self()),
        false => result.element_or_self(),
    };
    verify_type(op, "accumulator", op.ty("acc"), wanted)?;
    verify_type(op, "result", result, wanted)
}

/// outer-product ::= operand `,` operand (`,` operand)? factor-types
fn parse_outer_product<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "lhs")?;
    parser.expect(",")?;
    op.parse(parser, "rhs")?;
    if parser.eat(",") {
        op.add_operand("acc", parser.operand()?);
    }
    let factors = parse_factor_types(parser, op)?;
    let leading: Vec<_> = factors.iter().filter_map(|&ty| dimensions(ty).first().copied()).collect();
    let result = if factors[0].is_vector() {
        vector_of(op.context(), &leading, factors[0].element_or_self())
    } else if op.env().doubts(factors[0]) {
        op.context().unknown_type()
    } else {
        return Err(op.error("needs a vector as its first operand"));
    };
    op.add_type_for_each("acc", result);
    op.add_type(Key::RESULTS, result);
    Ok(())
}

fn print_outer_product<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(" ").values(op.operands());
    if op.has("acc") {
        printer.attr_dict(op, &[]);
    }
    printer.write(" : ").types([op.ty("lhs"), op.ty("rhs")]);
}

fn verify_outer_product(op: &OpView<'_>) -> Result {
    let (left, right, result) = (dimensions(op.ty("lhs")), dimensions(op.ty("rhs")), op.result(0).ty());
    let are_flat = left.len() == 1 && (right.len() == 1 || !op.ty("rhs").is_vector());
    ensure!(op, are_flat, "needs vectors of one dimension as factors");
    let is_supported = !left[0].is_scalable || right.iter().all(|it| it.is_scalable);
    ensure!(op, is_supported, "needs its second factor to be scalable if the first is");
    let sizes: Vec<i64> = left.iter().chain(&right).map(|it| it.size).collect();
    ensure!(op, shape_of(result) == sizes, "needs a result with the sizes {}", show_sizes(&sizes));
    op.types("acc").try_for_each(|accumulator| verify_type(op, "accumulator", accumulator, result))
}
