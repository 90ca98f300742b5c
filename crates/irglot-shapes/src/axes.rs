//! Checks on the dimension numbers that attributes hold. `what` names the attribute in messages.

use crate::{Dim, Extent, Result, ShapeError, require, show};

/// `number` as an index into a shape of this rank.
pub fn axis(what: &str, number: i64, rank: usize) -> Result<usize> {
    let index = usize::try_from(number).ok().filter(|&index| index < rank);
    index.ok_or_else(|| out_of_range(what, number, rank))
}

/// Like [`axis`], with negative numbers counting from the end, as in NumPy.
pub fn signed_axis(what: &str, number: i64, rank: usize) -> Result<usize> {
    let from_start = if number < 0 { number + rank as i64 } else { number };
    axis(what, from_start, rank).map_err(|_| out_of_range(what, number, rank))
}

fn out_of_range(what: &str, number: i64, rank: usize) -> ShapeError {
    ShapeError::new(format!("{what} names dimension {number}, but the rank is {rank}"))
}

/// For each dimension of a shape of this rank, whether `numbers` names it. None may be named twice.
pub fn distinct_axes(what: &str, numbers: &[i64], rank: usize) -> Result<Vec<bool>> {
    let mut named = vec![false; rank];
    for &number in numbers {
        let index = axis(what, number, rank)?;
        require!(!named[index], "{what} names dimension {number} twice");
        named[index] = true;
    }
    Ok(named)
}

/// [`distinct_axes`] for two lists that also may not share a dimension.
pub(crate) fn disjoint_axes(first: (&str, &[i64]), second: (&str, &[i64]), rank: usize) -> Result<Vec<bool>> {
    let mut named = distinct_axes(first.0, first.1, rank)?;
    for (index, again) in distinct_axes(second.0, second.1, rank)?.into_iter().enumerate() {
        require!(!(again && named[index]), "dimension {index} is in both {} and {}", first.0, second.0);
        named[index] |= again;
    }
    Ok(named)
}

pub(crate) fn ascending(what: &str, numbers: &[i64]) -> Result<()> {
    require!(numbers.is_sorted(), "{what} must be in ascending order, but is {}", show(numbers));
    Ok(())
}

pub(crate) fn one_for_each_dimension<D: Extent>(what: &str, count: usize, dims: &[D]) -> Result<()> {
    let rank = dims.len();
    require!(count == rank, "{what} has length {count}, but the operand {} has rank {rank}", show(dims));
    Ok(())
}

/// The dimensions that `named` does not mark.
pub(crate) fn others(dims: &[Dim], named: &[bool]) -> impl Iterator<Item = Dim> {
    dims.iter().zip(named).filter(|(_, named)| !**named).map(|(dim, _)| *dim)
}
