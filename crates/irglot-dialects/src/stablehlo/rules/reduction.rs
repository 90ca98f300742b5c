//! Ops that combine, map or compare elements through a region.

use irglot_ir::{Region, Type};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_shapes as shapes;

use super::{Body, element_bits, padding, result, verify_result, window};
use crate::common::shaped::{shape_of, sizes_agree};
use crate::quant::Uniform;
use crate::stablehlo::types::{
    bounded_dims, checked, compatible_shapes, dims, verify_alike, verify_dims, verify_element, verify_results,
};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("reduce").verify(|op| {
        let wanted = shapes::reduce(&bounded_dims(verify_inputs(op)?), op.i64s("dimensions"));
        verify_each_result(op, wanted)
    });
    hooks.op("reduce_window").verify(|op| {
        let input = verify_inputs(op)?;
        let sizes = shapes::known(op.i64s("window_dimensions"));
        let window = window(op, &sizes, &padding(op)?, Some(["base_dilations", "window_dilations"]))?;
        verify_each_result(op, shapes::window(&bounded_dims(input), &window))
    });
    hooks.ops(&["reduce", "reduce_window"]).verify_in_context(|op, _| {
        let room = match op.declares("window_dimensions") {
            true => op.i64s("window_dimensions"),
            false => op.results().next().and_then(|result| result.ty().shape()).unwrap_or_default(),
        };
        let pairs = op.types("inputs").zip(op.types("init_values"));
        verify_reducer(op, op.region_of("body"), pairs, op.results().types(), room)
    });
    hooks
        .op("select_and_scatter")
        .verify(verify_selection_window)
        .verify_in_context(verify_selection_regions);
    hooks.op("map").verify_in_context(verify_map);
    hooks.op("sort").verify_in_context(verify_sort);
}

/// Checks that the inputs have one shape and a result each, and gives the first.
pub(super) fn verify_inputs<'m>(op: &OpView<'m>) -> Result<Type<'m>> {
    let (inputs, results) = (op.types("inputs"), op.results().len());
    ensure!(op, inputs.len() == results, "needs a result for each of its {} inputs", inputs.len());
    verify_alike(op, inputs.clone(), "input shapes", compatible_shapes)?;
    inputs.clone().next().ok_or_else(|| op.error("needs an input"))
}

fn verify_each_result(op: &OpView<'_>, wanted: shapes::Result<Vec<shapes::Dim>>) -> Result {
    let wanted = checked(op, wanted)?;
    op.results().types().try_for_each(|result| verify_dims(op, result, &wanted))
}

/// Whether the elements are the same, or floats of any width.
fn has_like_elements<'c>(a: Type<'c>, b: Type<'c>) -> bool {
    let (a, b) = (a.element_or_self(), b.element_or_self());
    a == b || (a.is_float() && b.is_float())
}

/// Whether elements of `from` may be accumulated in those of `to`.
fn promotes<'c>(from: Type<'c>, to: Type<'c>) -> bool {
    let (a, b) = (from.element_or_self(), to.element_or_self());
    let is_same_kind = || {
        (a.is_integer() && b.is_integer())
            || a.as_complex().and(b.as_complex()).is_some()
            || Uniform::of(a).zip(Uniform::of(b)).is_some_and(|(a, b)| a.expressed == b.expressed)
    };
    has_like_elements(a, b) || (is_same_kind() && element_bits(a) <= element_bits(b))
}

/// Checks a region that folds each input into an accumulator, whose elements the matching result has.
///
/// `pairs` are the inputs with their initial values; an element type stands for a scalar tensor. An
/// accumulator may have some of the dimensions in `room`, in their order.
pub(super) fn verify_reducer<'m>(
    op: &OpView<'m>,
    region: Region<'m>,
    pairs: impl ExactSizeIterator<Item = (Type<'m>, Type<'m>)>,
    results: impl Iterator<Item = Type<'m>>,
    room: &[i64],
) -> Result {
    let Some(body) = Body::of(op, region) else { return Ok(()) };
    let count = pairs.len();
    body.expect_counts(op, 2 * count, count)?;
    let arguments = body.arguments.types().zip(body.arguments.slice(count..2 * count).types());
    for (((input, initial), (previous, next)), sum) in pairs.zip(arguments).zip(body.returned.types()) {
        let is_closed = compatible_shapes(sum, previous)
            && compatible_shapes(sum, next)
            && sum.element() == previous.element()
            && has_like_elements(sum, next);
        ensure!(
            op,
            is_closed && sum.is_tensor(),
            "needs a region that returns what it takes, but it makes {} of {} and {}",
            op.show(sum),
            op.show(previous),
            op.show(next)
        );
        let has_shape =
            if initial.is_shaped() { compatible_shapes(initial, sum) } else { sum.rank() == Some(0) };
        ensure!(
            op,
            has_shape && promotes(initial, sum),
            "cannot start to accumulate {} from {}",
            op.show(sum),
            op.show(initial)
        );
        let mut room = room.iter();
        let has_room = shape_of(next).iter().all(|&size| room.any(|&other| sizes_agree(size, other)));
        let takes_input = promotes(input, next) && has_room;
        ensure!(
            op,
            takes_input,
            "cannot pass elements of {} to its region as {}",
            op.show(input),
            op.show(next)
        );
    }
    results.zip(body.returned.types()).try_for_each(|(result, sum)| verify_element(op, result, sum))
}

fn verify_selection_window(op: &OpView<'_>) -> Result {
    let (operand, source) = (op.ty("operand"), op.ty("source"));
    let window = window(op, &shapes::known(op.i64s("window_dimensions")), &padding(op)?, None)?;
    let positions = checked(op, shapes::window(&dims(operand), &window))?;
    ensure!(
        op,
        shapes::compatible(&positions, &dims(source)) && has_like_elements(operand, source),
        "needs a source with an element like its operand's for each of the {} windows, not {}",
        shapes::show(&positions),
        op.show(source)
    );
    verify_dims(op, result(op), &dims(operand))
}

fn verify_selection_regions<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    if let Some(select) = Body::of(op, op.region_of("select")) {
        select.expect_counts(op, 2, 1)?;
        select.expect_predicate(op)?;
        let is_element = |ty: Type<'m>| ty.rank() == Some(0) && has_like_elements(ty, op.ty("operand"));
        ensure!(
            op,
            select.arguments.types().all(is_element),
            "must select between two elements of its operand"
        );
    }
    let pair = (op.ty("source"), op.ty("init_value"));
    verify_reducer(op, op.region_of("scatter"), [pair].into_iter(), op.results().types(), &[])
}

fn verify_scalar_of<'m>(op: &OpView<'m>, argument: Type<'m>, input: Type<'m>) -> Result {
    ensure!(
        op,
        argument.rank() == Some(0) && argument.element() == input.element(),
        "passes single elements of {} to its region, which takes {}",
        op.show(input),
        op.show(argument)
    );
    Ok(())
}

fn verify_map<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let shape = dims(result(op));
    let lists_all = op.i64s("dimensions").iter().copied().eq(0..shape.len() as i64);
    ensure!(op, lists_all, "must list all its {} dimensions, in order", shape.len());
    let Some(body) = Body::of(op, op.region_of("computation")) else { return Ok(()) };
    body.expect_counts(op, op.operands().len(), 1)?;
    body.arguments
        .types()
        .zip(op.operands().types())
        .try_for_each(|(it, input)| verify_scalar_of(op, it, input))?;
    for returned in body.returned.types() {
        ensure!(
            op,
            returned.rank() == Some(0),
            "needs a region that returns a scalar, not {}",
            op.show(returned)
        );
        verify_result(op, Ok(shape.clone()), returned)?;
    }
    Ok(())
}

fn verify_sort<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let rank = verify_inputs(op)?.rank().unwrap_or(0);
    checked(op, shapes::signed_axis("the sort", op.i64("dimension").unwrap_or(-1), rank))?;
    verify_results(op, op.operands().types())?;
    let Some(body) = Body::of(op, op.region_of("comparator")) else { return Ok(()) };
    body.expect_counts(op, 2 * op.operands().len(), 1)?;
    let inputs = op.operands().types().flat_map(|input| [input, input]);
    body.arguments.types().zip(inputs).try_for_each(|(it, input)| verify_scalar_of(op, it, input))?;
    body.expect_predicate(op)
}
