//! The hooks of the `amx` dialect.

use irglot_ir::{Attr, DYNAMIC, Type};
use irglot_mlir::engine::{Hooks, OpView, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

use crate::common::shaped::verify_index_count;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.ty("tile").syntax(parse_tile, print_tile);
    hooks.ops(&["tile_load", "tile_store"]).verify(|op| verify_index_count(op, "base", "indices"));
    hooks.ops_with("has_verifier").verify(|op| {
        op.operands().types().chain(op.results().types()).try_for_each(|ty| verify_size(op, ty))
    });
    hooks.ops(&["tile_mulf", "tile_muli"]).verify(verify_product);
    hooks.ops(&["tile_load", "tile_store"]).since(22).verify(|op| {
        let base = op.ty("base");
        let has_rows = base.rank() >= Some(2) && crate::gpu::memory::has_unit_stride(base);
        ensure!(
            op,
            has_rows || op.has("stride"),
            "needs a stride, unless its memref has rows of adjacent elements"
        );
        Ok(())
    });
}

/// The rows, the columns and the bits of an element.
fn measure(tile: Type<'_>) -> Option<[i64; 3]> {
    let mut shape = tile.parameter(0).filter(|_| tile.is("amx.tile"))?.as_array()?;
    Some([
        shape.next()?.as_i64()?,
        shape.next()?.as_i64()?,
        tile.parameter(1)?.as_type()?.bit_width()?.into(),
    ])
}

fn verify_size(op: &OpView<'_>, ty: Type<'_>) -> Result {
    let rank =
        ty.parameter(0).filter(|_| ty.is("amx.tile")).and_then(Attr::as_array).map_or(2, |shape| shape.len());
    ensure!(op, rank == 2, "needs tiles of rows and columns");
    let Some([rows, columns, bits]) = measure(ty) else { return Ok(()) };
    let row = columns.saturating_mul(bits);
    ensure!(
        op,
        rows <= 16 && row <= 512 && row % 32 == 0,
        "allows 16 rows of up to 16 words, which {} is not",
        op.show(ty)
    );
    Ok(())
}

/// Each word of B packs the elements of several rows.
fn verify_product(op: &OpView<'_>) -> Result {
    let [Some([m, k, bits]), Some([depth, n, _]), Some([rows, columns, _])] =
        ["lhs", "rhs", "acc"].map(|name| measure(op.ty(name)))
    else {
        return Ok(());
    };
    let packed = (32 / bits.max(1)).max(1);
    ensure!(
        op,
        (m, k / packed, n / packed) == (rows, depth, columns),
        "has tiles that cannot be multiplied and added"
    );
    ensure!(
        op,
        op.ty("lhs").parameter(1) == op.ty("rhs").parameter(1),
        "needs factors with the same elements"
    );
    Ok(())
}

/// tile ::= `<` (integer `x`)* type `>`
fn parse_tile<'c>(parser: &mut Parser<'c>, tile: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    let (context, start) = (parser.context(), parser.offset());
    let shape = parser.leading_dimensions()?;
    if shape.contains(&DYNAMIC) {
        return Err(parser.error_from(start, "a tile's sizes must be static"));
    }
    tile.set("shape", context.array_attr(shape.into_iter().map(|size| context.i64_attr(size))));
    tile.set_type("elementType", parser.ty()?);
    parser.expect(">")
}

fn print_tile<'m>(printer: &mut Printer<'m>, tile: &Parameters<'m>) {
    printer.write("<");
    for size in tile.list("shape") {
        printer.attr_without_type(size).write("x");
    }
    printer.types(tile.ty("elementType")).write(">");
}
