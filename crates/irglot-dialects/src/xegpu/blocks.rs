//! Ops on descriptors of blocks.

use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

use super::descriptors::{Descriptor, is_in_shared_memory};
use crate::common::index_list::{self, Style};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("OptionalDynamicIndexList", parse_offsets, print_offsets);
    hooks.op("create_nd_tdesc").verify(verify_creation);
    hooks.ops(&["prefetch_nd", "load_nd", "store_nd", "update_nd_offset"]).verify(|op| {
        let (rank, count) =
            (Descriptor::in_op(op, "TensorDesc", false)?.shape.len(), op.i64s("const_offsets").len());
        let is_left_out = count == 0 && op.name() != "xegpu.update_nd_offset";
        ensure!(op, count == rank || is_left_out, "needs {rank} offsets, but has {count}");
        Ok(())
    });
    hooks.ops(&["load_nd", "store_nd"]).verify(verify_transfer);
}

/// offsets ::= index-list?
fn parse_offsets<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    if parser.at("[") {
        index_list::parse(parser, op, arguments[0], arguments[1], Style::SQUARE)?;
    }
    Ok(())
}

fn print_offsets<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if !op.i64s(arguments[1]).is_empty() {
        index_list::print(printer, op.values(arguments[0]), op.i64s(arguments[1]), &[], Style::SQUARE);
    }
}

/// Checks that a new descriptor is for the memory that its source is in.
pub(super) fn verify_memory_space(op: &OpView<'_>, descriptor: &Descriptor<'_>) -> Result {
    let source = op.ty("source");
    let agree = source.has_unknown_part() || is_in_shared_memory(source) == descriptor.is_shared();
    ensure!(op, agree, "needs its source and its descriptor in the same memory");
    Ok(())
}

fn verify_creation(op: &OpView<'_>) -> Result {
    let (source, descriptor) = (op.ty("source"), Descriptor::in_op(op, "TensorDesc", false)?);
    verify_memory_space(op, &descriptor)?;
    let length = |list: &str| if op.has(list) { op.i64s(list).len() } else { source.rank().unwrap_or(0) };
    let rank = length("const_shape");
    ensure!(op, rank > 0, "needs a shape and strides for an address");
    let agree =
        length("const_strides") == rank && (!op.has("const_offsets") || length("const_offsets") == rank);
    ensure!(op, agree, "needs as many offsets, sizes and strides");
    ensure!(op, descriptor.shape.len() <= rank, "cannot describe more dimensions than its source has");
    ensure!(
        op,
        source.element().is_none_or(|it| it == descriptor.element),
        "cannot change the type of the elements"
    );
    Ok(())
}

fn verify_transfer(op: &OpView<'_>) -> Result {
    let (descriptor, value) = (Descriptor::in_op(op, "TensorDesc", false)?, op.ty("value"));
    let (is_load, blocks, actual) =
        (op.declares("packed"), descriptor.repetition(), value.shape().unwrap_or_default());
    ensure!(op, descriptor.shape.len() <= 2, "needs a descriptor of one or two dimensions");
    ensure!(op, is_load || blocks <= 1, "cannot store an array of blocks");
    let total = descriptor.shape.iter().fold(blocks, |total, &size| total.saturating_mul(size));
    // A shorter flat vector is one lane's share.
    if let &[share] = actual
        && share < total
    {
        ensure!(
            op,
            descriptor.layout.is_none(),
            "works on one lane's share, so its descriptor needs no layout"
        );
        ensure!(
            op,
            total.checked_rem(share) == Some(0),
            "cannot divide {total} elements into shares of {share}"
        );
        return Ok(());
    }
    let mut wanted = descriptor.shape.to_vec();
    if is_load && op.has("transpose") {
        let size = |&axis: &i64| wanted.get(usize::try_from(axis).ok()?).copied();
        wanted = op.i64s("transpose").iter().map(size).collect::<Option<_>>().unwrap_or(wanted);
    }
    if is_load
        && op.has("packed")
        && let (&[rows, columns], Some(&packed @ 1..)) = (&wanted[..], actual.last())
    {
        wanted = vec![rows / packed, columns, packed];
    }
    if blocks > 1 {
        wanted.insert(0, blocks);
    }
    ensure!(op, wanted == actual, "needs a value of the shape {wanted:?}, not {}", op.show(value));
    Ok(())
}
