//! How data is divided among subgroups, instructions and lanes.

use irglot_ir::Attr;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, Parameters, ensure};

/// The parameters of `#xegpu.layout`, in their order.
const FIELDS: [&str; 6] = ["sg_layout", "sg_data", "inst_data", "lane_layout", "lane_data", "order"];
const SUBGROUP_LAYOUT: usize = 0;
const SUBGROUP_DATA: usize = 1;
const INSTRUCTION_DATA: usize = 2;
const LANE_LAYOUT: usize = 3;
pub(super) const LANE_DATA: usize = 4;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attribute("layout").verify(verify_layout);
    hooks.attribute("slice").verify(|slice| {
        let dimensions = slice.get("dims").and_then(Attr::as_i64s).unwrap_or_default();
        let distinct: std::collections::HashSet<_> = dimensions.iter().filter(|&&it| it >= 0).collect();
        ensure!(
            slice,
            distinct.len() == dimensions.len(),
            "needs different dimensions that are not negative"
        );
        let parent = slice.get("parent");
        let rank =
            (0..FIELDS.len()).find_map(|field| sizes(parent?, field)).map_or(i64::MAX, |it| it.len() as i64);
        ensure!(slice, dimensions.iter().all(|&it| it < rank), "has a dimension that its layout lacks");
        Ok(())
    });
    hooks.attribute("range").verify(|range| {
        ensure!(range, range.i64("start") < range.i64("end"), "must start before it ends");
        Ok(())
    });
    hooks.op("convert_layout").verify(|op| {
        let layouts =
            ["input_layout", "target_layout"].map(|name| op.get(name).filter(|it| it.is("xegpu.layout")));
        let [Some(from), Some(to)] = layouts else { return Ok(()) };
        let are_alike = sizes(from, SUBGROUP_LAYOUT).is_some() == sizes(to, SUBGROUP_LAYOUT).is_some();
        ensure!(op, are_alike, "cannot convert between the layouts of a workgroup and of a subgroup");
        let shape = op.ty("source").shape().unwrap_or_default();
        ensure!(
            op,
            distributes(from, shape) && distributes(to, shape),
            "has a layout that does not divide its data"
        );
        Ok(())
    });
}

pub(super) fn sizes(layout: Attr<'_>, field: usize) -> Option<&[i64]> {
    layout.parameter(field).filter(|_| layout.is("xegpu.layout"))?.as_i64s()
}

fn verify_layout(layout: &Parameters<'_>) -> Result {
    let mut ranks = FIELDS.into_iter().filter_map(|field| Some(layout.get(field)?.as_i64s()?.len()));
    let rank = ranks.next();
    ensure!(layout, ranks.all(|it| Some(it) == rank), "needs lists of one length");
    for (data, grid) in [("sg_data", "sg_layout"), ("lane_data", "lane_layout")] {
        ensure!(layout, !layout.has(data) || layout.has(grid), "needs `{grid}` to have `{data}`");
    }
    let has_grid = layout.has("sg_layout") || layout.has("lane_layout");
    ensure!(
        layout,
        has_grid || !layout.has("order"),
        "needs `sg_layout` or `lane_layout` to have an `order`"
    );
    ensure!(layout, rank.is_some(), "needs `sg_layout`, `inst_data` or `lane_layout`");
    Ok(())
}

fn divide(shape: &[i64], by: &[i64]) -> Option<Vec<i64>> {
    let quotient = |(&size, &by): (&i64, &i64)| (size.checked_rem(by)? == 0).then(|| size / by);
    shape.iter().zip(by).map(quotient).collect::<Option<_>>().filter(|_| shape.len() == by.len())
}

/// The piece of a shape that one member of a grid works on at a time. Subgroups may share a piece.
fn piece(shape: &[i64], grid: Option<&[i64]>, data: Option<&[i64]>, may_share: bool) -> Option<Vec<i64>> {
    let share = grid.map_or(Some(shape.to_vec()), |grid| divide(shape, grid))?;
    let Some(data) = data else { return Some(share) };
    divide(&share, data).or_else(|| divide(data, &share).filter(|_| may_share)).map(|_| data.to_vec())
}

/// Whether each level of a layout divides a shape evenly.
pub(super) fn distributes(layout: Attr<'_>, shape: &[i64]) -> bool {
    let field = |index| sizes(layout, index);
    piece(shape, field(SUBGROUP_LAYOUT), field(SUBGROUP_DATA), true)
        .and_then(|shape| piece(&shape, None, field(INSTRUCTION_DATA), false))
        .and_then(|shape| piece(&shape, field(LANE_LAYOUT), field(LANE_DATA), false))
        .is_some()
}
