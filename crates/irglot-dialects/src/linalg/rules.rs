//! The rules of the structured ops.

use irglot_ir::{AffineExpr, AffineMap, AffineOp, Attr, DYNAMIC, Op};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_syntax::counted;
use smallvec::{SmallVec, smallvec};

use super::{MEMOIZED_MAPS, indexed_shape, maps, mnemonic, named, scalar_of, split_operands};
use crate::common::shaped::{is_permutation, shape_of, show_sizes, verify_type};
use crate::common::verify_types;

type PerLoop<T> = SmallVec<[T; 8]>;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("map").verify(|op| verify_shapes(op, "inputs", shape_of(op.ty("init"))));
    hooks.op("reduce").verify(verify_reduce);
    hooks.op("broadcast").verify(|op| verify_dropped(op, shape_of(op.ty("init")), "input"));
    hooks.op("transpose").verify(|op| {
        let (order, input) = (op.i64s("permutation"), shape_of(op.ty("input")));
        let rank = input.len();
        ensure!(
            op,
            is_permutation(order, rank),
            "needs a permutation of {}, not {order:?}",
            counted(rank, "dimension")
        );
        verify_shapes(op, "init", &order.iter().map(|&axis| input[axis as usize]).collect::<Vec<_>>())
    });
    hooks.op("fill").verify(|op| {
        let (inputs, outputs) = split_operands(op);
        ensure!(op, inputs.len() == 1 && outputs.len() == 1, "needs one input and one output");
        verify_type(op, "value", op.operand(0).ty(), scalar_of(op.operand(1).ty()))
    });
    hooks.ops_with("ContractionOpInterface").verify(verify_contraction);
    hooks.ops(&["matmul", "batch_matmul", "batch_reduce_matmul"]).verify(verify_matmul);
    hooks.ops_with("ConvolutionOpInterface").verify(verify_convolution);
    hooks.ops(&["map", "reduce"]).verify_in_context(verify_body);
    hooks.op("contract").verify(verify_contract);

    hooks.ops_with("LinalgOp").verify(verify_destinations).verify(verify_maps).verify_regions(verify_body);
    hooks.op("yield").verify_in_context(|op, _| {
        let Some(parent) = structured_parent(op)?.and_then(|it| op.view(it)) else { return Ok(()) };
        let elements = split_operands(&parent).1.types().map(scalar_of);
        verify_types(op, "operand", op.operands().types(), "its parent's outputs take", elements)
    });
    hooks.op("index").verify_in_context(|op, _| {
        let Some(parent) = structured_parent(op)?.and_then(|it| op.view(it)) else { return Ok(()) };
        let loops = maps::loop_count(&parent, &maps::of(&parent));
        ensure!(op, op.i64("dim") < Some(loops as i64), "stands in only {}", counted(loops, "loop"));
        Ok(())
    });
}

/// The structured op around `op`; `None` if that is opaque.
fn structured_parent<'m>(op: &OpInContext<'m>) -> Result<Option<Op<'m>>> {
    match op.parent() {
        Some(parent) if parent.is_opaque() => Ok(None),
        Some(parent) if parent.name() == "linalg.generic" || op.env().has_trait(parent, "LinalgOp") => {
            Ok(Some(parent))
        }
        _ => Err(op.error("must stand in a structured op, such as `linalg.generic`")),
    }
}

fn verify_shapes(op: &OpView<'_>, group: &str, wanted: &[i64]) -> Result {
    for ty in op.types(group) {
        let fits = shape_of(ty) == wanted;
        ensure!(op, fits, "needs the sizes {} for its `{group}`, not {}", show_sizes(wanted), op.show(ty));
    }
    Ok(())
}

/// Checks that the operands in `group` have the sizes of `whole` without the op's `dimensions`.
fn verify_dropped(op: &OpView<'_>, whole: &[i64], group: &str) -> Result {
    let (dropped, rank) = (op.i64s("dimensions"), whole.len());
    let kept: Vec<i64> = (0..).zip(whole).filter(|it| !dropped.contains(&it.0)).map(|it| *it.1).collect();
    ensure!(op, kept.len() + dropped.len() == rank, "needs distinct `dimensions` below the rank, {rank}");
    verify_shapes(op, group, &kept)
}

fn verify_reduce(op: &OpView<'_>) -> Result {
    ensure!(op, op.i64s("dimensions").is_sorted_by(|a, b| a < b), "needs its `dimensions` to increase");
    let input = op.types("inputs").next().map(shape_of).ok_or_else(|| op.error("needs an input"))?;
    verify_shapes(op, "inputs", input)?;
    verify_dropped(op, input, "inits")
}

fn verify_contraction(op: &OpView<'_>) -> Result {
    let (inputs, outputs) = split_operands(op);
    ensure!(op, inputs.len() == 2 && outputs.len() == 1, "needs two inputs and one output");
    let maps = maps::of(op);
    ensure!(op, maps.len() == 3, "needs 3 indexing maps, but has {}", maps.len());
    ensure!(op, maps.iter().all(|map| map.is_projected_permutation()), "needs maps that only pick loops");
    Ok(())
}

/// The maps of a matrix product may transpose or broadcast its inputs, and no more.
fn verify_matmul(op: &OpView<'_>) -> Result {
    let Some((letters, usual)) = named::layout(mnemonic(op.name())) else { return Ok(()) };
    let (loops, is_batched) = (letters.len(), op.name() != "linalg.matmul");
    for (index, (map, usual)) in maps::of(op).iter().zip(usual).enumerate() {
        ensure!(op, map.dimension_count() == loops, "needs maps of {loops} dimensions");
        let axes: PerLoop<usize> = map.results().iter().filter_map(AffineExpr::as_dimension).collect();
        let usual: PerLoop<usize> =
            usual.bytes().filter_map(|it| letters.bytes().position(|own| own == it)).collect();
        let is_allowed = match index {
            2 => !is_batched || axes == usual,
            _ if !axes.iter().all(|axis| usual.contains(axis)) => false,
            _ if axes.len() == usual.len() => !is_batched || axes[0] == 0,
            _ => axes[..] == [loops - 1] || is_batched && matches!(axes[..], [0 | 1, 3] | [3, 2]),
        };
        ensure!(op, is_allowed, "has a map for operand {index} that does not fit a matrix product");
    }
    Ok(())
}

fn verify_contract(op: &OpView<'_>) -> Result {
    let [left, right, output] = &maps::of(op)[..] else { return Ok(()) };
    let mut contracts = false;
    for axis in 0..left.dimension_count() {
        match [left, right, output].map(|map| map.results().iter().any(|it| it.uses_dimension(axis))) {
            [true, true, false] => contracts = true,
            [_, _, true] => {}
            _ => return Err(op.error(format_args!("needs loop {axis} in its output or in both inputs"))),
        }
    }
    ensure!(op, contracts, "needs a loop that is in both inputs and not in its output");
    Ok(())
}

/// The generic form may bring its own maps.
fn verify_convolution(op: &OpView<'_>) -> Result {
    let maps = op.attr(MEMOIZED_MAPS).and_then(Attr::as_array).into_iter().flatten();
    let mut maps = maps.filter_map(Attr::as_affine_map);
    let is_scaled = |term: &AffineExpr| {
        term.with_constant(AffineOp::Mul).map_or(term, |(counter, _)| counter).as_dimension().is_some()
    };
    let is_window = |index: &AffineExpr| {
        index.operands_of(AffineOp::Add).is_some_and(|(start, offset)| is_scaled(start) && is_scaled(offset))
    };
    let mut input = maps.next().into_iter().flat_map(AffineMap::results);
    let slides = input.all(|index| index.as_dimension().is_some() || is_window(index));
    ensure!(op, slides, "needs to index its input by loops, or by sums of two scaled loops");
    ensure!(
        op,
        maps.all(AffineMap::is_projected_permutation),
        "needs to index its filter and output by loops"
    );
    Ok(())
}

fn verify_destinations(op: &OpView<'_>) -> Result {
    let (types, outputs) = (op.operands().types(), split_operands(op).1.types());
    let is_mixed = types.clone().any(|ty| ty.is_tensor()) && types.clone().any(|ty| ty.is_memref());
    ensure!(op, !is_mixed || op.env().predates(19), "cannot mix tensors and memrefs");
    ensure!(op, !outputs.clone().any(|ty| ty.is_vector()), "needs tensors or memrefs as outputs");
    let tensors: SmallVec<[_; 2]> = outputs.filter(|ty| ty.is_tensor()).collect();
    verify_types(op, "result", op.results().types(), "its tensor outputs give", tensors.into_iter())
}

fn verify_maps(op: &OpView<'_>) -> Result {
    // Its own rule leaves only a scalar and one output, and its maps are made to fit those.
    if op.name() == "linalg.fill" && maps::written(op).is_none() {
        return Ok(());
    }
    let (maps, operands) = (maps::of(op), op.operands().len());
    let loops = maps::loop_count(op, &maps);
    ensure!(
        op,
        maps.len() == operands,
        "needs {}, but has {}",
        counted(operands, "indexing map"),
        maps.len()
    );
    if op.operands().types().any(|ty| op.env().doubts(ty)) {
        return Ok(());
    }
    let mut extents: PerLoop<_> = smallvec![None; loops];
    for (index, (map, ty)) in maps.iter().zip(op.operands().types()).enumerate() {
        let shape = indexed_shape(ty);
        ensure!(op, map.symbol_count() == 0, "cannot have symbols in map {index}");
        ensure!(op, map.dimension_count() == loops, "needs {} in map {index}", counted(loops, "dimension"));
        let fits = map.results().len() == shape.len();
        ensure!(op, fits, "needs {} in map {index}, for {}", counted(shape.len(), "result"), op.show(ty));
        for (result, &size) in map.results().iter().zip(shape) {
            if let Some(extent) = result.as_dimension().and_then(|axis| extents.get_mut(axis)) {
                extent.get_or_insert(size);
            }
        }
    }
    let extents: Option<PerLoop<i64>> = extents.into_iter().collect();
    let extents = extents.ok_or_else(|| op.error("has a loop whose extent no operand gives"))?;
    if extents.contains(&DYNAMIC) { Ok(()) } else { verify_bounds(op, &maps, &extents) }
}

/// Checks the elements that the first and the last iteration touch.
fn verify_bounds(op: &OpView<'_>, maps: &maps::Maps<'_>, extents: &[i64]) -> Result {
    let (first, last): (PerLoop<i64>, PerLoop<i64>) = extents.iter().map(|extent| (0, extent - 1)).unzip();
    for (index, (map, ty)) in maps.iter().zip(op.operands().types()).enumerate() {
        for (axis, (result, &size)) in map.results().iter().zip(indexed_shape(ty)).enumerate() {
            let ends = maps::evaluate(result, &first).zip(maps::evaluate(result, &last));
            let Some((start, end)) = ends.filter(|_| size > 0) else { continue };
            ensure!(op, start.min(end) >= 0, "has a negative index in dimension {axis} of operand {index}");
            let needed = start.max(end).saturating_add(1);
            let fits = if result.as_dimension().is_some() { needed == size } else { needed <= size };
            ensure!(op, fits, "needs the size {needed} in dimension {axis} of operand {index}, not {size}");
        }
    }
    Ok(())
}

fn verify_body<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let body = op.body().ok_or_else(|| op.error("needs a region with one block"))?;
    let elements = op.operands().types().map(scalar_of);
    verify_types(op, "block argument", body.arguments().types(), "its operands give", elements)
}
