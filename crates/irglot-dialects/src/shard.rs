//! The hooks of the `shard` dialect.

use irglot_ir::{Attr, DYNAMIC, multiply_sizes};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};
use irglot_syntax::counted;

use crate::common::function;
use crate::common::shaped::{shape_of, show_sizes};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("DimensionList", parse_dimensions, print_dimensions);
    hooks.op("grid").verify(|op| {
        let shape = op.i64s("shape");
        ensure!(op, !shape.is_empty(), "needs at least one dimension");
        ensure!(op, shape.iter().all(|&size| size >= 0 || size == DYNAMIC), "cannot have a negative size");
        Ok(())
    });
    hooks.op("sharding").verify(verify_sharding).verify_symbols(verify_offsets);
    hooks.ops_with("SymbolUserOpInterface").verify_symbols(verify_on_grid);
}

/// dimension-list ::= `[` `]` | dimension (`x` dimension)*
fn parse_dimensions<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let is_empty = parser.eat("[");
    let shape = if is_empty { parser.expect("]").map(|()| Vec::new())? } else { parser.dimensions()? };
    if shape.is_empty() && !is_empty {
        return Err(parser.expected("dimensions, or `[]` for none"));
    }
    op.set(arguments[0], op.context().dense_array_attr(64, &shape));
    Ok(())
}

fn print_dimensions<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    match op.i64s(arguments[0]) {
        [] => printer.write("[]"),
        shape => printer.dimensions(shape),
    };
}

/// The shape of the op's grid, unless that cannot be known.
fn grid_shape<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result<Option<&'m [i64]>> {
    Ok(function::resolve(op, verifier, "grid", "shard.grid")?.and_then(|grid| grid.attr("shape")?.as_i64s()))
}

fn verify_distinct(op: &OpView<'_>, mut axes: Vec<i64>) -> Result {
    axes.sort_unstable();
    ensure!(op, axes.is_sorted_by(|a, b| a < b), "names an axis of the grid twice");
    ensure!(op, axes.first().is_none_or(|&axis| axis >= 0), "cannot name a negative axis");
    Ok(())
}

/// The size of each of `axes`.
fn axis_sizes(op: &OpView<'_>, grid: &[i64], axes: &[i64]) -> Result<Vec<i64>> {
    verify_distinct(op, axes.to_vec())?;
    let size = |&axis: &i64| {
        let size = grid.get(axis as usize).copied();
        size.ok_or_else(|| op.error(format_args!("names axis {axis} of a grid of rank {}", grid.len())))
    };
    axes.iter().map(size).collect()
}

fn verify_on_grid<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(grid) = grid_shape(op, verifier)? else { return Ok(()) };
    if op.declares("axes") {
        let wanted = if op.has("axes") { axis_sizes(op, grid, op.i64s("axes"))?.len() } else { grid.len() };
        ensure!(
            op,
            op.results().len() == wanted,
            "needs {}, one for each axis, but has {}",
            counted(wanted, "result"),
            op.results().len()
        );
    }
    if !op.declares("grid_axes") {
        return Ok(());
    }
    let axes = op.i64s("grid_axes");
    let group = axis_sizes(op, grid, axes)?;
    for device in
        ["root", "source", "destination"].into_iter().filter(|&name| op.declares(name) && op.has(name))
    {
        let coordinates = op.i64s(device);
        let is_inside = coordinates.len() == group.len()
            && coordinates
                .iter()
                .zip(&group)
                .all(|(&at, &size)| at == DYNAMIC || size == DYNAMIC || at < size);
        ensure!(op, is_inside, "needs its `{device}` to be a device in a group of {}", show_sizes(&group));
    }
    if op.declares("shift_axis") {
        ensure!(
            op,
            op.i64("shift_axis").is_some_and(|axis| axes.contains(&axis)),
            "must shift along one of its `grid_axes`"
        );
    }
    verify_exchanged_shape(op, group.into_iter().fold(1, multiply_sizes))
}

/// Checks the result of an op that splits one axis of its input among `devices`, or joins their parts.
fn verify_exchanged_shape(op: &OpView<'_>, devices: i64) -> Result {
    let mut sizes = shape_of(op.ty("input")).to_vec();
    let axis_among = |names: &[&str]| {
        let Some(&name) = names.iter().find(|&&name| op.declares(name)) else { return Ok(None) };
        let axis =
            op.i64(name).and_then(|axis| usize::try_from(axis).ok()).filter(|&axis| axis < sizes.len());
        axis.map(Some).ok_or_else(|| op.error(format_args!("needs a `{name}` below {}", sizes.len())))
    };
    let joined = axis_among(&["gather_axis", "concat_axis"])?;
    let split = axis_among(&["scatter_axis", "slice_axis", "split_axis"])?;
    if joined.or(split).is_none() {
        return Ok(());
    }
    if let Some(axis) = joined.filter(|_| joined != split) {
        sizes[axis] = multiply_sizes(sizes[axis], devices);
    }
    if let Some(axis) = split.filter(|_| joined != split) {
        let (size, is_known) = (sizes[axis], sizes[axis] != DYNAMIC && devices > 0);
        let is_even = is_known && size % devices == 0;
        ensure!(
            op,
            is_even || !is_known || joined.is_some(),
            "cannot divide a size of {size} among {devices} devices"
        );
        sizes[axis] = if is_even { size / devices } else { DYNAMIC };
    }
    let result = op.ty("result");
    let fits = shape_of(result).iter().zip(&sizes).all(|(&size, &wanted)| size == DYNAMIC || size == wanted);
    ensure!(op, fits, "needs a result with the sizes {}, not {}", show_sizes(&sizes), op.show(result));
    Ok(())
}

/// For each dimension that is split, the axes of the grid.
fn split_axes<'m>(op: &OpView<'m>) -> impl Iterator<Item = &'m [i64]> + use<'m> {
    let lists = op.get("split_axes").and_then(|it| it.parameter(0)?.as_array()).into_iter().flatten();
    lists.filter_map(Attr::as_i64s).filter(|axes| !axes.is_empty())
}

fn verify_sharding(op: &OpView<'_>) -> Result {
    verify_distinct(op, split_axes(op).flatten().copied().collect())?;
    let halos = op.i64s("static_halo_sizes").len();
    ensure!(
        op,
        halos == 0 || !op.has("static_sharded_dims_offsets"),
        "cannot have both halo sizes and offsets"
    );
    ensure!(
        op,
        halos == 0 || halos == 2 * split_axes(op).count(),
        "needs two halo sizes for each split dimension"
    );
    Ok(())
}

fn verify_offsets<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let mut offsets = op.i64s("static_sharded_dims_offsets");
    let Some(grid) = grid_shape(op, verifier)?.filter(|_| !offsets.is_empty()) else { return Ok(()) };
    ensure!(op, !grid.contains(&DYNAMIC), "cannot have offsets on a grid of dynamic shape");
    for axes in split_axes(op) {
        let count = axis_sizes(op, grid, axes)?.into_iter().fold(1, i64::saturating_add);
        let (own, rest) =
            offsets.split_at_checked(count as usize).ok_or_else(|| op.error("has too few offsets"))?;
        let known = own.iter().filter(|&&offset| offset != DYNAMIC);
        ensure!(op, std::iter::once(&0).chain(known).is_sorted(), "needs offsets that do not decrease");
        offsets = rest;
    }
    Ok(())
}
