//! Gather and scatter.

use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_shapes::{self as shapes, Dim, GatherDimensions, ScatterDimensions};

use super::reduction::verify_reducer;
use super::{constant_integers, parameters, verify_result};
use crate::stablehlo::attributes::integers;
use crate::stablehlo::types::{checked, compatible_shapes, dims, verify_alike, verify_dims};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("gather").verify(|op| verify_gather(op, &shapes::known(op.i64s("slice_sizes"))));
    hooks.op("dynamic_gather").verify_in_context(verify_dynamic_gather);
    hooks.op("scatter").verify(verify_scatter).verify_in_context(|op, _| {
        let elements = op.types("inputs").zip(op.types("updates").map(|ty| ty.element_or_self()));
        verify_reducer(op, op.region_of("update_computation"), elements, op.results().types(), &[])
    });
}

/// What StableHLO asks of batching dimensions, beyond the rules that it shares with HLO.
fn verify_batching(op: &OpView<'_>, batching: &[i64], index_map: &[i64]) -> Result {
    ensure!(op, batching.is_sorted(), "needs the operand's batching dimensions in ascending order");
    match index_map.iter().find(|axis| batching.binary_search(axis).is_ok()) {
        Some(axis) => {
            Err(op.error(format_args!("cannot index dimension {axis}, which is a batching dimension")))
        }
        None => Ok(()),
    }
}

fn verify_gather(op: &OpView<'_>, slice_sizes: &[Dim]) -> Result {
    let Some(numbers) = parameters(op, "dimension_numbers") else { return Ok(()) };
    let numbers = GatherDimensions {
        offset_dims: integers(&numbers, "offset_dims"),
        collapsed_slice_dims: integers(&numbers, "collapsed_slice_dims"),
        operand_batching_dims: integers(&numbers, "operand_batching_dims"),
        start_indices_batching_dims: integers(&numbers, "start_indices_batching_dims"),
        start_index_map: integers(&numbers, "start_index_map"),
        index_vector_dim: numbers.i64("index_vector_dim").unwrap_or(0),
    };
    verify_batching(op, numbers.operand_batching_dims, numbers.start_index_map)?;
    let (operand, indices) = (op.ty("operand"), dims(op.ty("start_indices")));
    verify_result(op, shapes::gather(&dims(operand), &indices, &numbers, slice_sizes), operand)
}

fn verify_dynamic_gather<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (sizes, rank) = (op.value("slice_sizes"), op.ty("operand").rank().unwrap_or(0));
    ensure!(op, sizes.ty().element_count() == Some(rank as u64), "needs {rank} slice sizes");
    let sizes =
        constant_integers(op, sizes).map_or_else(|| vec![Dim::Unknown; rank], |it| shapes::known(&it));
    verify_gather(op, &sizes)
}

fn verify_scatter(op: &OpView<'_>) -> Result {
    let Some(numbers) = parameters(op, "scatter_dimension_numbers") else { return Ok(()) };
    let numbers = ScatterDimensions {
        update_window_dims: integers(&numbers, "update_window_dims"),
        inserted_window_dims: integers(&numbers, "inserted_window_dims"),
        input_batching_dims: integers(&numbers, "input_batching_dims"),
        scatter_indices_batching_dims: integers(&numbers, "scatter_indices_batching_dims"),
        scatter_dims_to_operand_dims: integers(&numbers, "scatter_dims_to_operand_dims"),
        index_vector_dim: numbers.i64("index_vector_dim").unwrap_or(0),
    };
    verify_batching(op, numbers.input_batching_dims, numbers.scatter_dims_to_operand_dims)?;
    super::reduction::verify_inputs(op)?;
    verify_alike(op, op.types("updates"), "updates", compatible_shapes)?;
    let indices = dims(op.ty("scatter_indices"));
    for ((input, update), result) in op.types("inputs").zip(op.types("updates")).zip(op.results().types()) {
        checked(op, shapes::scatter(&dims(input), &indices, &dims(update), &numbers))?;
        verify_dims(op, result, &dims(input))?;
    }
    Ok(())
}
