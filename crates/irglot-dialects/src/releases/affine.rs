//! Older ops of `affine`, and the kinds of reduction that it shares with `memref`.

use irglot_ir::{Attr, DYNAMIC};
use irglot_mlir::engine::{Draft, Hooks};

/// The kinds in the order of their numbers, before those were sorted by name.
const ATOMIC_KINDS: [&str; 15] = [
    "addf", "addi", "assign", "maximumf", "maxs", "maxu", "minimumf", "mins", "minu", "mulf", "muli", "ori",
    "andi", "maxnumf", "minnumf",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.upgrade("AtomicKinds", renumber_kinds);
    hooks.upgrade("BoundSegments", divide_bounds);
    hooks.upgrade("DynamicBasis", |op| {
        let count = op.operands().len().checked_sub(1).filter(|_| op.get("static_basis").is_none())?;
        op.set("static_basis", op.context().dense_array_attr(64, &vec![DYNAMIC; count]));
        Some(())
    });
}

fn renumber_kinds<'m>(op: &mut Draft<'m>) -> Option<()> {
    let (context, kinds) =
        (op.context(), op.env().enumeration("arith.AtomicRMWKind").filter(|_| op.is_generic())?);
    let renumbered = |kind: Attr<'m>| {
        let name = ATOMIC_KINDS.get(usize::try_from(kind.as_i64()?).ok()?)?;
        Some(kinds.attr(context, kinds.lookup(name)?))
    };
    match op.get("reductions") {
        Some(list) => op.set(
            "reductions",
            context.array_attr(list.as_array()?.map(renumbered).collect::<Option<Vec<_>>>()?),
        ),
        None => op.set("kind", renumbered(op.get("kind")?)?),
    }
    Some(())
}

/// The maps of `affine.for` told how many of its operands each bound has.
fn divide_bounds(op: &mut Draft<'_>) -> Option<()> {
    let inputs = |name| op.get(name)?.as_affine_map().map(|map| map.dimension_count() + map.symbol_count());
    let (lower, upper) = (inputs("lowerBoundMap")?, inputs("upperBoundMap")?);
    if op.get("operandSegmentSizes").is_none() {
        op.set_segments(&[lower, upper, op.operands().len().checked_sub(lower + upper)?]);
    }
    Some(())
}
