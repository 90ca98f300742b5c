//! Elementwise operations and broadcasting.

use crate::axes::one_for_each_dimension;
use crate::{Dim, Extent, Result, ShapeError, distinct_axes, require, show};

/// The result of an elementwise operation that does not broadcast.
pub fn same_shape(a: &[Dim], b: &[Dim]) -> Result<Vec<Dim>> {
    let merged: Option<Vec<Dim>> = a.iter().zip(b).map(|(a, b)| a.merge(*b)).collect();
    let differ = || ShapeError::new(format!("the dimensions {} and {} differ", show(a), show(b)));
    merged.filter(|_| a.len() == b.len()).ok_or_else(differ)
}

/// NumPy's implicit broadcast: shapes align at their last dimensions, and a size of 1 stretches.
pub fn broadcast<D: Extent>(a: &[D], b: &[D]) -> Result<Vec<D>> {
    let mut result = if a.len() >= b.len() { a } else { b }.to_vec();
    for (joint, (&x, &y)) in result.iter_mut().rev().zip(a.iter().rev().zip(b.iter().rev())) {
        *joint = match (x.dim(), y.dim()) {
            (Dim::Known(1), _) => y,
            (_, Dim::Known(1)) => x,
            _ => x.unify(y).ok_or_else(|| {
                ShapeError::new(format!("{} and {} do not broadcast: {x} meets {y}", show(a), show(b)))
            })?,
        };
    }
    Ok(result)
}

/// Checks an explicit broadcast, in which operand dimension `i` becomes result dimension `dimensions[i]`.
/// With `stretch_ones` (StableHLO, but not HLO) an operand dimension of 1 may become any size.
pub fn broadcast_in_dim(
    operand: &[Dim],
    result: &[Dim],
    dimensions: &[i64],
    stretch_ones: bool,
) -> Result<()> {
    let what = "the list of broadcast dimensions";
    one_for_each_dimension(what, dimensions.len(), operand)?;
    distinct_axes(what, dimensions, result.len())?;
    for (index, (&from, &number)) in operand.iter().zip(dimensions).enumerate() {
        let to = result[number as usize];
        require!(
            from.is_compatible(to) || (stretch_ones && from == Dim::Known(1)),
            "operand dimension {index} has size {from}, but becomes result dimension {number} of size {to}"
        );
    }
    Ok(())
}
