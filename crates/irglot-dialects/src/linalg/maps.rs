//! The maps from the loops of a structured op to the elements of its operands.

use std::borrow::Cow;

use irglot_ir::{AffineExpr, AffineMap, AffineOp, Attr, Context};
use irglot_mlir::engine::OpView;
use smallvec::SmallVec;

use super::named::{Computation, layout};
use super::{indexed_shape, mnemonic, split_operands};

pub(crate) type Maps<'m> = SmallVec<[Cow<'m, AffineMap>; 4]>;

/// The maps that a named op has by its [`layout`]. `attribute` finds its strides and dilations.
pub(super) fn of_layout<'c>(
    name: &str,
    attribute: impl Fn(&str) -> Option<Attr<'c>>,
) -> Option<Vec<AffineMap>> {
    let (loops, [first, second, output]) = layout(name)?;
    let steps = |name| {
        let steps = attribute(name).and_then(Attr::as_dense).filter(|it| it.count() <= loops.len() as u64);
        steps.and_then(|it| it.to_i64s()).unwrap_or_default().into_iter().chain(std::iter::repeat(1))
    };
    let mut windows = steps("strides").zip(steps("dilations"));
    let counter = |letter: char| loops.find(letter).map(AffineExpr::dimension);
    let sliding = first.chars().filter_map(|letter| match counter(letter.to_ascii_uppercase()) {
        Some(offset) => {
            let (stride, dilation) = windows.next()?;
            Some(counter(letter)? * stride + offset * dilation)
        }
        None => counter(letter),
    });
    let plain = |letters: &str| AffineMap::new(loops.len(), 0, letters.chars().filter_map(counter));
    let mut maps = vec![AffineMap::new(loops.len(), 0, sliding), plain(second)];
    maps.resize(Computation::of(name).input_count(), plain(""));
    maps.push(plain(output));
    Some(maps)
}

pub(super) fn to_attr(context: &Context, maps: Vec<AffineMap>) -> Attr<'_> {
    context.array_attr(maps.into_iter().map(|map| context.affine_map_attr(map)))
}

/// The maps in an op's `indexing_maps`.
pub(super) fn written<'m>(op: &OpView<'m>) -> Option<impl Iterator<Item = &'m AffineMap> + use<'m>> {
    Some(op.properties().get("indexing_maps")?.as_array()?.filter_map(Attr::as_affine_map))
}

/// The maps of an op, one for each operand if it is valid.
pub(crate) fn of<'m>(op: &OpView<'m>) -> Maps<'m> {
    match written(op) {
        Some(maps) => maps.map(Cow::Borrowed).collect(),
        None => implied(op).into_iter().map(Cow::Owned).collect(),
    }
}

/// The maps that an op has unless it says otherwise.
pub(super) fn implied(op: &OpView<'_>) -> Vec<AffineMap> {
    let name = mnemonic(op.name());
    if let Some(maps) = of_layout(name, |name| op.attr(name)) {
        return maps;
    }
    let (inputs, outputs) = split_operands(op);
    let mut spanning = if name == "reduce" { inputs.types() } else { outputs.types() };
    let loops = spanning.next().map_or(0, |ty| indexed_shape(ty).len());
    let identity = AffineMap::identity(loops);
    let others = || {
        let listed = op.i64s("dimensions");
        AffineMap::picking(loops, (0..loops).filter(|&axis| !listed.contains(&(axis as i64))))
    };
    match name {
        "broadcast" => vec![others(), identity],
        "reduce" => [vec![identity; inputs.len()], vec![others(); outputs.len()]].concat(),
        "transpose" => {
            let source = |axis| op.i64s("permutation").iter().position(|&it| it == axis as i64);
            vec![AffineMap::picking(loops, (0..loops).filter_map(source)), identity]
        }
        "map" | "elementwise" => vec![identity; op.operands().len()],
        _ => {
            let scalar = AffineMap::picking(loops, []);
            let map = |ty| if indexed_shape(ty).is_empty() { scalar.clone() } else { identity.clone() };
            op.operands().types().map(map).collect()
        }
    }
}

/// How many loops an op with these maps has.
pub(super) fn loop_count(op: &OpView<'_>, maps: &Maps<'_>) -> usize {
    match op.properties().get("iterator_types").and_then(Attr::as_array) {
        Some(iterators) => iterators.len(),
        None if op.name() == "linalg.elementwise" => {
            op.operands().types().next_back().map_or(0, |output| indexed_shape(output).len())
        }
        None => maps.first().map_or(0, |map| map.dimension_count()),
    }
}

/// The value of an index at a point, unless it overflows or divides by a number that is not positive.
pub(super) fn evaluate(index: &AffineExpr, point: &[i64]) -> Option<i64> {
    let Some((operator, left, right)) = index.as_binary() else {
        return index.as_constant().or_else(|| point.get(index.as_dimension()?).copied());
    };
    let (left, right) = (evaluate(left, point)?, evaluate(right, point)?);
    match operator {
        AffineOp::Add => left.checked_add(right),
        AffineOp::Mul => left.checked_mul(right),
        _ if right <= 0 => None,
        AffineOp::Mod => Some(left.rem_euclid(right)),
        AffineOp::FloorDiv => Some(left.div_euclid(right)),
        AffineOp::CeilDiv => Some(left.checked_add(right - 1)?.div_euclid(right)),
    }
}
