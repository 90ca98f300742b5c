//! The hooks of the `amx` dialect.

use irglot_ir::DYNAMIC;
use irglot_mlir::engine::{Hooks, Parameters};
use irglot_mlir::{Parser, Printer, Result};

use crate::common::shaped::verify_index_count;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.ty("tile").syntax(parse_tile, print_tile);
    hooks.ops(&["tile_load", "tile_store"]).verify(|op| verify_index_count(op, "base", "indices"));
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
