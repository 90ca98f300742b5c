//! The ops that address memrefs through affine maps.

use irglot_ir::{AffineMap, Attr};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, TypedValue, TypedValues, Verifier};
use irglot_syntax::counted;

use super::{as_map, inputs, map_of};
use crate::common::shaped::{shape_of, verify_same_element};
use crate::memref::transfer;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("Subscripts", parse_subscripts, print_subscripts);
    hooks.ops_with("AffineMapAccessInterface").verify(|op| {
        let (ty, count) = (op.ty("memref"), map_of(op, "map")?.results().len());
        let rank = shape_of(ty).len();
        ensure!(
            op,
            count == rank,
            "needs {} for {}, but has {count}",
            counted(rank, "subscript"),
            op.show(ty)
        );
        Ok(())
    });
    hooks
        .ops(&["load", "store", "vector_load", "vector_store"])
        .verify_in_context(|op, _| inputs::verify_map(op, "map".into(), op.values("indices")));
    hooks.op("prefetch").verify_in_context(|op, _| {
        inputs::verify_count(op, map_of(op, "map")?.input_count(), op.values("indices").len())?;
        inputs::verify(op, op.values("indices"), usize::MAX)
    });
    hooks.op("vector_load").verify(|op| verify_same_element(op, op.ty("memref"), op.ty("result")));
    hooks.op("vector_store").verify(|op| verify_same_element(op, op.ty("memref"), op.ty("value")));
    hooks.ops(&["dma_start", "dma_wait"]).syntax(parse_dma, print_dma).verify_in_context(verify_dma);
}

/// subscripts ::= `[` (expression (`,` expression)*)? `]`
fn parse_subscripts<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let (map, operands) = parser.affine_map_of_values("[", "]")?;
    op.add_operands(arguments[0], operands);
    op.set(arguments[1], op.context().affine_map_attr(map));
    Ok(())
}

fn print_subscripts<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if let Some(map) = op.get(arguments[1]).and_then(Attr::as_affine_map) {
        printer.write("[").affine_map_of_values(map, op.values(arguments[0])).write("]");
    }
}

/// The maps of a DMA op, one for each memref. They are annotations, not properties.
fn dma_maps(op_name: &str) -> &'static [&'static str] {
    if op_name == "affine.dma_start" { &["src_map", "dst_map", "tag_map"] } else { &["tag_map"] }
}

/// dma ::= (operand subscripts `,`)+ operands `:` types
fn parse_dma<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let mut accesses = Vec::new();
    for name in dma_maps(op.name()) {
        let memref = parser.operand()?;
        let (map, indices) = parser.affine_map_of_values("[", "]")?;
        let map = op.context().affine_map_attr(map);
        op.attributes().set(name, map);
        accesses.push((memref, indices));
        parser.expect(",")?;
    }
    let mut sizes = vec![parser.operand()?];
    // MLIR lets a comma stand for no strides.
    if parser.eat(",") {
        sizes.extend(parser.operands()?);
    }
    parser.expect(":")?;
    let types = parser.types()?;
    ensure!(op, types.len() == accesses.len(), "needs {}", counted(accesses.len(), "type"));
    for ((memref, indices), ty) in accesses.into_iter().zip(types) {
        transfer::add_access(op, memref, ty, indices);
    }
    transfer::add_indices(op, sizes);
    Ok(())
}

/// A memref, with the map and the values that address it.
type Access<'m> = (TypedValue<'m>, &'m AffineMap, TypedValues<'m>);

/// Divides the operands into the accesses, and the sizes after them.
fn dma_operands<'m>(op: &OpView<'m>) -> Result<(Vec<Access<'m>>, TypedValues<'m>)> {
    let (mut accesses, mut rest) = (Vec::new(), op.operands());
    for name in dma_maps(op.name()) {
        let map = as_map(op, op.attr(name), name)?;
        let memref = rest.next().ok_or_else(|| op.error("has too few operands for its maps"))?;
        accesses.push((memref, map, rest.slice(0..map.input_count())));
        rest = rest.slice(map.input_count()..rest.len());
    }
    Ok((accesses, rest))
}

fn print_dma<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let Ok((accesses, sizes)) = dma_operands(op) else { return };
    printer.write(" ");
    for (memref, map, indices) in &accesses {
        printer.value(*memref).write("[").affine_map_of_values(map, indices.clone()).write("], ");
    }
    printer.values(sizes).write(" : ").types(accesses.iter().map(|(memref, ..)| memref.ty()));
}

fn verify_dma<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (accesses, sizes) = dma_operands(op)?;
    let is_strided = accesses.len() > 1 && sizes.len() == 3;
    ensure!(op, sizes.len() == 1 || is_strided, "has the wrong number of operands for its maps");
    let mut start = 0;
    for (memref, _, indices) in accesses {
        let ty = memref.ty();
        ensure!(op, ty.is_memref() && ty.rank().is_some(), "needs a ranked memref, not {}", op.show(ty));
        let end = start + 1 + indices.len();
        inputs::verify(op, op.operands().slice(start + 1..end), usize::MAX)?;
        start = end;
    }
    Ok(())
}
