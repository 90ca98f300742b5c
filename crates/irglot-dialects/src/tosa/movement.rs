//! The rules of the ops that rearrange or reduce tensors.

use irglot_ir::{DYNAMIC, add_sizes};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::VERSION_1;
use super::operands::{
    agree_beside, length, sizes, unify, verify_axis, verify_elements, verify_ranks, verify_size,
};
use crate::common::shaped::{all_agree, shape_of, show_sizes, sizes_agree, verify_same_element};

const REDUCTIONS: [&str; 6] =
    ["reduce_all", "reduce_any", "reduce_max", "reduce_min", "reduce_product", "reduce_sum"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("concat").verify(verify_concat);
    hooks.op("transpose").verify(verify_transpose);
    hooks.op("reverse").verify(|op| verify_axis(op, op.ty("input1")).map(drop));
    hooks.op("argmax").since(18).verify(|op| verify_axis(op, op.ty("input")).map(drop));
    hooks.ops(&REDUCTIONS).verify(verify_reduction);

    hooks.ops(&REDUCTIONS).since(17).verify(|op| verify_same_element(op, op.ty("input"), op.ty("output")));
    hooks
        .ops(&["concat", "pad", "reshape", "reverse", "slice", "tile"])
        .since(VERSION_1)
        .verify(|op| verify_elements(op, &["input1"]));
    hooks
        .ops(&["pad", "reverse", "slice", "tile"])
        .since(VERSION_1)
        .verify(|op| verify_ranks(op, "input1", "output"));
    hooks.op("argmax").since(VERSION_1).verify(verify_argmax);
    hooks.op("concat").since(VERSION_1).verify(verify_joined);
    hooks
        .op("pad")
        .since(VERSION_1)
        .verify(|op| verify_elements(op, &["pad_const"]))
        .verify_in_context(verify_padding);
    hooks.op("reshape").since(VERSION_1).verify_in_context(verify_reshape);
    hooks.op("slice").since(VERSION_1).verify(|op| {
        verify_length(op, "start", "input1", 1)?;
        verify_length(op, "size", "input1", 1)
    });
    hooks.op("tile").since(VERSION_1).verify_in_context(|op, _| {
        verify_length(op, "multiples", "input1", 1)?;
        verify_length(op, "multiples", "output", 1)?;
        let are_valid = sizes(op, "multiples").is_none_or(|all| all.iter().all(|&it| it > 0 || it == -1));
        ensure!(op, are_valid, "needs each multiple to be positive, or -1");
        Ok(())
    });
    hooks.op("gather").since(VERSION_1).verify(|op| {
        verify_elements(op, &["values"])?;
        unify(op, &[("values", "NKC"), ("indices", "NW"), ("output", "NWC")]).map(drop)
    });
    hooks.op("scatter").since(VERSION_1).verify(|op| {
        verify_elements(op, &["values_in", "input"])?;
        let size =
            unify(op, &[("values_in", "NKC"), ("indices", "NW"), ("input", "NWC"), ("values_out", "NKC")])?;
        let (rows, written) = (size('K'), size('W'));
        ensure!(op, rows == DYNAMIC || rows >= written, "cannot write {written} rows into {rows}");
        Ok(())
    });
}

fn verify_concat(op: &OpView<'_>) -> Result {
    ensure!(op, op.has("input1"), "needs at least one input");
    let Some(first) = op.types("input1").find(|ty| ty.rank().is_some()) else { return Ok(()) };
    let axis = verify_axis(op, first)?;
    for input in op.types("input1") {
        ensure!(
            op,
            agree_beside(axis, first, input),
            "cannot join {} and {}",
            op.show(first),
            op.show(input)
        );
    }
    Ok(())
}

fn verify_joined(op: &OpView<'_>) -> Result {
    let Some(first) = op.types("input1").find(|ty| ty.rank().is_some()) else { return Ok(()) };
    let (axis, mut wanted) = (verify_axis(op, first)?, shape_of(first).to_vec());
    for (at, size) in wanted.iter_mut().enumerate() {
        let mut sizes = op.types("input1").map(|ty| shape_of(ty).get(at).copied().unwrap_or(DYNAMIC));
        *size = if at == axis {
            sizes.fold(0, add_sizes)
        } else {
            sizes.find(|&it| it != DYNAMIC).unwrap_or(DYNAMIC)
        };
    }
    verify_output(op, &wanted)
}

fn verify_output(op: &OpView<'_>, wanted: &[i64]) -> Result {
    let output = op.ty("output");
    let fits = output.shape().is_none_or(|shape| all_agree(shape, wanted));
    ensure!(op, fits, "gives the sizes {}, but its result is {}", show_sizes(wanted), op.show(output));
    Ok(())
}

fn verify_argmax(op: &OpView<'_>) -> Result {
    ensure!(op, op.ty("output").element_or_self().is_integer(), "must give integers");
    let Some(shape) = op.ty("input").shape().filter(|shape| !shape.is_empty()) else { return Ok(()) };
    let mut kept = shape.to_vec();
    kept.remove(verify_axis(op, op.ty("input"))?);
    verify_output(op, &kept)
}

fn verify_reduction(op: &OpView<'_>) -> Result {
    let (input, output) = (op.ty("input"), op.ty("output"));
    let axis = verify_axis(op, input)?;
    let is_reduced = shape_of(output).get(axis).is_none_or(|&size| size == 1 || size == DYNAMIC);
    let fits = is_reduced && agree_beside(axis, input, output);
    ensure!(op, fits, "cannot reduce dimension {axis} of {} to give {}", op.show(input), op.show(output));
    Ok(())
}

fn verify_transpose(op: &OpView<'_>) -> Result {
    let (input, output, order) = (op.ty("input1"), op.ty("output"), op.i64s("perms"));
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    ensure!(op, sorted.into_iter().eq(0..order.len() as i64), "needs `perms` to be a permutation");
    for ty in [input, output] {
        let fits = ty.rank().is_none_or(|rank| rank == order.len());
        ensure!(op, fits, "needs `perms` to list every dimension of {}", op.show(ty));
    }
    let moved = order.iter().filter_map(|&axis| shape_of(input).get(axis as usize));
    let fits = moved.zip(shape_of(output)).all(|(&from, &to)| sizes_agree(from, to));
    ensure!(op, fits, "cannot permute {} to give {}", op.show(input), op.show(output));
    Ok(())
}

/// Checks that the operand `list` has `each` sizes for each dimension of `tensor`.
fn verify_length(op: &OpView<'_>, list: &str, tensor: &str, each: i64) -> Result {
    let Some(rank) = op.ty(tensor).rank().filter(|_| op.ty(list).is("tosa.shape")) else { return Ok(()) };
    let (wanted, given) = (each * rank as i64, length(op.ty(list)));
    ensure!(op, wanted == given, "needs {wanted} sizes in its `{list}`, but has {given}");
    Ok(())
}

fn verify_padding<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(padding) = sizes(op, "padding").filter(|_| op.ty("output").rank().is_some()) else {
        return Ok(());
    };
    verify_length(op, "padding", "input1", 2)?;
    for (axis, (&size, ends)) in shape_of(op.ty("input1")).iter().zip(padding.chunks(2)).enumerate() {
        ensure!(op, ends.iter().all(|&end| end >= -1), "cannot pad dimension {axis} by {ends:?}");
        if size != DYNAMIC {
            verify_size(op, "output", axis, ends.iter().chain([&size]).copied().map(i128::from).sum())?;
        }
    }
    Ok(())
}

fn verify_reshape<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(shape) = sizes(op, "shape") else { return Ok(()) };
    ensure!(op, shape.iter().filter(|&&size| size == -1).count() <= 1, "can infer only one size");
    let (input, output) = (op.ty("input1"), op.ty("output"));
    if output.rank().is_none() {
        return Ok(());
    }
    ensure!(op, shape.iter().all(|&size| size >= -1 || size == DYNAMIC), "needs sizes of -1 or more");
    verify_output(
        op,
        &shape.iter().map(|&size| if size == -1 { DYNAMIC } else { size }).collect::<Vec<_>>(),
    )?;
    let Some(count) = input.element_count() else { return Ok(()) };
    let least =
        shape.iter().filter(|&&size| size > 0).fold(1_u64, |all, &size| all.saturating_mul(size as u64));
    let fits = if shape.iter().all(|&size| size > 0) { least == count } else { least <= count };
    let given = output.element_count().unwrap_or(count);
    ensure!(op, fits && given == count, "cannot reshape {} to {}", op.show(input), op.show(output));
    Ok(())
}
