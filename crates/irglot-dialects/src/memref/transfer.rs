//! DMA, whose syntax `affine` shares.

use irglot_ir::Type;
use irglot_mlir::engine::{Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Operand, Parser, Printer, Result, TypedValue, TypedValues};

use crate::common::shaped::verify_index_count;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("dma_start").syntax(parse_dma_start, print_dma_start).verify(verify_dma_start);
    hooks.op("dma_wait").verify(|op| verify_index_count(op, "tagMemRef", "tagIndices"));
}

/// Adds values of type `index` to the op's only group of operands.
pub(crate) fn add_indices(op: &mut OpBuilder<'_>, indices: Vec<Operand>) {
    op.add_types("operands", std::iter::repeat_n(op.context().index_type(), indices.len()));
    op.add_operands("operands", indices);
}

/// Adds a memref and its subscripts to the op's only group of operands.
pub(crate) fn add_access<'c>(op: &mut OpBuilder<'c>, memref: Operand, ty: Type<'c>, indices: Vec<Operand>) {
    op.add_operand("operands", memref);
    op.add_type("operands", ty);
    add_indices(op, indices);
}

/// access ::= operand `[` operands `]`
fn parse_access(parser: &mut Parser<'_>) -> Result<(Operand, Vec<Operand>)> {
    Ok((parser.operand()?, parser.list("[", "]", Parser::operand)?))
}

/// dma-start ::= access `,` access `,` operand `,` access (`,` operand `,` operand)? `:` type `,` type `,` type
fn parse_dma_start<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let source = parse_access(parser)?;
    parser.expect(",")?;
    let destination = parse_access(parser)?;
    let count = parser.enclosed(",", ",", Parser::operand)?;
    let tag = parse_access(parser)?;
    let strides = if parser.eat(",") { parser.comma_separated(Parser::operand)? } else { Vec::new() };
    ensure!(op, matches!(strides.len(), 0 | 2), "needs both a stride and a count for each stride");
    parser.expect(":")?;
    let [source_type, destination_type, tag_type] = parser.types()?[..] else {
        return Err(op.error("needs 3 types"));
    };
    add_access(op, source.0, source_type, source.1);
    add_access(op, destination.0, destination_type, destination.1);
    add_indices(op, vec![count]);
    add_access(op, tag.0, tag_type, tag.1);
    add_indices(op, strides);
    Ok(())
}

/// The operands of `memref.dma_start`, which only the ranks of its memrefs divide.
struct DmaStart<'m> {
    /// The source, the destination and the tag, each with its subscripts.
    accesses: [(TypedValue<'m>, TypedValues<'m>); 3],
    count: TypedValue<'m>,
    strides: TypedValues<'m>,
}

impl<'m> DmaStart<'m> {
    fn of(op: &OpView<'m>) -> Result<Self> {
        let too_few = || op.error("has too few operands");
        let access = |rest: &mut TypedValues<'m>| {
            let memref = rest.next().ok_or_else(too_few)?;
            let ty = memref.ty();
            let rank = ty.rank().filter(|_| ty.is_memref());
            let rank =
                rank.ok_or_else(|| op.error(format_args!("needs a ranked memref, not {}", op.show(ty))))?;
            ensure!(op, rest.len() >= rank, "has too few subscripts for {}", op.show(ty));
            let indices = rest.slice(0..rank);
            *rest = rest.slice(rank..rest.len());
            Ok((memref, indices))
        };
        let mut rest = op.operands();
        let (source, destination) = (access(&mut rest)?, access(&mut rest)?);
        let count = rest.next().ok_or_else(too_few)?;
        Ok(Self { accesses: [source, destination, access(&mut rest)?], count, strides: rest })
    }
}

fn print_dma_start<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let Ok(DmaStart { accesses, count, strides }) = DmaStart::of(op) else { return };
    printer.write(" ").commas(accesses.iter().enumerate(), |printer, (position, (memref, indices))| {
        if position == 2 {
            printer.value(count).write(", ");
        }
        printer.value(*memref).write("[").values(indices.clone()).write("]")
    });
    if !strides.is_empty() {
        printer.write(", ").values(strides);
    }
    printer.attr_dict(op, &[]).write(" : ").types(accesses.iter().map(|(memref, _)| memref.ty()));
}

fn verify_dma_start(op: &OpView<'_>) -> Result {
    let DmaStart { accesses, count, strides } = DmaStart::of(op)?;
    ensure!(op, matches!(strides.len(), 0 | 2), "needs both a stride and a count for each stride");
    let mut numbers = accesses.into_iter().flat_map(|(_, indices)| indices).chain([count]).chain(strides);
    ensure!(op, numbers.all(|it| it.ty().is_index()), "needs `index` subscripts, counts and strides");
    Ok(())
}
