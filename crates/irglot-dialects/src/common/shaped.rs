//! Rules that the ops on tensors and on memrefs share.

use irglot_ir::{DYNAMIC, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{OpView, ensure};
use irglot_syntax::counted;

/// The dimensions of a type; none if it is unranked.
pub fn shape_of(ty: Type<'_>) -> &[i64] {
    ty.shape().unwrap_or_default()
}

/// Whether two sizes, strides or offsets could be equal at run time.
pub fn sizes_agree(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// Whether two lists of sizes or strides could be equal at run time.
pub fn all_agree(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| sizes_agree(a, b))
}

/// Whether two types could have one shape at run time.
pub fn shapes_agree(a: Type<'_>, b: Type<'_>) -> bool {
    a.shape().zip(b.shape()).is_none_or(|(a, b)| all_agree(a, b))
}

/// Sizes as messages show them: `[2, ?]`.
pub fn show_sizes(sizes: &[i64]) -> String {
    let show = |&size: &i64| if size == DYNAMIC { "?".to_owned() } else { size.to_string() };
    format!("[{}]", sizes.iter().map(show).collect::<Vec<_>>().join(", "))
}

/// Checks that the op's `what` has the type `wanted`.
pub fn verify_type(op: &OpView<'_>, what: &str, actual: Type<'_>, wanted: Type<'_>) -> Result {
    let agree =
        actual.id() == wanted.id() || op.env().doubts_part_of(actual) || op.env().doubts_part_of(wanted);
    ensure!(op, agree, "needs its {what} to be {}, not {}", op.show(wanted), op.show(actual));
    Ok(())
}

/// Checks that `to` has the elements of `from`.
pub fn verify_same_element(op: &OpView<'_>, from: Type<'_>, to: Type<'_>) -> Result {
    verify_type(op, "element type", to.element_or_self(), from.element_or_self())
}

/// Checks that the group `indices` has a value for each dimension of the operand `container`.
pub fn verify_index_count(op: &OpView<'_>, container: &str, indices: &str) -> Result {
    let (ty, count) = (op.ty(container), op.values(indices).len());
    let rank = ty.rank().unwrap_or(count);
    ensure!(op, count == rank, "needs {} for {}, but has {count}", counted(rank, "subscript"), op.show(ty));
    Ok(())
}

/// Checks that the group `sizes` has a value for each dynamic dimension of the op's first result.
pub fn verify_dynamic_sizes(op: &OpView<'_>, sizes: &str) -> Result {
    let Some(ty) = op.results().types().next() else { return Ok(()) };
    let (wanted, count) =
        (shape_of(ty).iter().filter(|&&size| size == DYNAMIC).count(), op.values(sizes).len());
    ensure!(
        op,
        count == wanted,
        "needs {} for {}, but has {count}",
        counted(wanted, "dynamic size"),
        op.show(ty)
    );
    Ok(())
}

/// Checks an op that gives its `source` the sizes held in its operand `shape`.
pub(crate) fn verify_reshape(op: &OpView<'_>) -> Result {
    let result = op.ty("result");
    verify_same_element(op, op.ty("source"), result)?;
    if let Some(rank) = result.rank() {
        let fits = shape_of(op.ty("shape")) == [rank as i64];
        ensure!(op, fits, "needs a shape of exactly {} for {}", counted(rank, "size"), op.show(result));
    }
    Ok(())
}

/// Whether `axes` are dimensions of a type of this rank, none of them twice.
pub(crate) fn are_distinct_axes(axes: &[i64], rank: usize) -> bool {
    let mut seen = vec![false; rank];
    axes.iter().all(|&axis| {
        let seen = usize::try_from(axis).ok().and_then(|axis| seen.get_mut(axis));
        seen.is_some_and(|seen| !std::mem::replace(seen, true))
    })
}

/// Whether `axes` are all the dimensions of a type of this rank, in any order.
pub(crate) fn is_permutation(axes: &[i64], rank: usize) -> bool {
    axes.len() == rank && are_distinct_axes(axes, rank)
}
