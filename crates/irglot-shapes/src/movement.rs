//! Operations that cut, join, reorder or drop dimensions.

use crate::axes::{one_for_each_dimension, others};
use crate::{Dim, Extent, Result, ShapeError, axis, distinct_axes, element_count, require, show};

/// The elements that a pad adds to one dimension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Padding {
    /// Before the first element; negative to remove elements.
    pub low: i64,
    /// After the last element; negative to remove elements.
    pub high: i64,
    /// Between each two elements.
    pub interior: i64,
}

/// The result of a pad.
pub fn pad(operand: &[Dim], padding: &[Padding]) -> Result<Vec<Dim>> {
    one_for_each_dimension("the padding", padding.len(), operand)?;
    let padded = |(index, (&dim, &Padding { low, high, interior })): (usize, (&Dim, &Padding))| {
        require!(interior >= 0, "the interior padding of dimension {index} is negative ({interior})");
        let result = dim.map(|size| {
            let between = (size.max(1) - 1).checked_mul(interior)?;
            size.checked_add(between)?.checked_add(low)?.checked_add(high)
        })?;
        require!(result.may(|size| size >= 0), "the padding leaves dimension {index} with size {result}");
        Ok(result)
    };
    operand.iter().zip(padding).enumerate().map(padded).collect()
}

/// The elements that a slice takes from one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SliceRange {
    /// The first index.
    pub start: i64,
    /// One past the last index.
    pub limit: i64,
    /// The distance between two indices.
    pub stride: i64,
}

/// The result of a slice with fixed bounds.
pub fn slice(operand: &[Dim], ranges: &[SliceRange]) -> Result<Vec<Dim>> {
    one_for_each_dimension("the slice", ranges.len(), operand)?;
    let sliced = |(index, (&dim, &SliceRange { start, limit, stride })): (usize, (&Dim, &SliceRange))| {
        require!(start >= 0, "the slice of dimension {index} starts at {start}, below 0");
        require!(start <= limit, "the slice of dimension {index} starts at {start}, past its limit {limit}");
        require!(
            dim.may(|size| limit <= size),
            "the slice of dimension {index} ends at {limit}, past the size {dim}"
        );
        require!(stride > 0, "the stride in dimension {index} must be positive, but is {stride}");
        let size = ((limit - start) as u64).div_ceil(stride as u64) as i64;
        Ok(if matches!(dim, Dim::Bounded(_)) && size != 1 { Dim::Bounded(size) } else { Dim::Known(size) })
    };
    operand.iter().zip(ranges).enumerate().map(sliced).collect()
}

/// The result of a slice of fixed sizes that starts at an index chosen at run time.
pub fn dynamic_slice(operand: &[Dim], sizes: &[i64]) -> Result<Vec<Dim>> {
    one_for_each_dimension("the list of slice sizes", sizes.len(), operand)?;
    for (index, (&size, whole)) in sizes.iter().zip(operand).enumerate() {
        require!(
            size >= 0 && whole.may(|whole| size <= whole),
            "the slice size in dimension {index} must be from 0 to {whole}, but is {size}"
        );
    }
    Ok(crate::known(sizes))
}

/// Checks that an update fits into the operand, whose dimensions the result has.
pub fn dynamic_update_slice(operand: &[Dim], update: &[Dim]) -> Result<()> {
    let fits = |(part, whole): (&Dim, &Dim)| part.may(|part| whole.may(|whole| part <= whole));
    require!(
        update.len() == operand.len() && update.iter().zip(operand).all(fits),
        "the update {} does not fit into the operand {}",
        show(update),
        show(operand)
    );
    Ok(())
}

/// The result of joining operands along one dimension.
pub fn concatenate<D: Extent, S: AsRef<[D]>>(operands: &[S], dimension: i64) -> Result<Vec<D>> {
    let Some((first, rest)) = operands.split_first() else {
        return Err(ShapeError::new("there is nothing to concatenate"));
    };
    let mut result = first.as_ref().to_vec();
    let joined = axis("the concatenation", dimension, result.len())?;
    for operand in rest {
        let operand = operand.as_ref();
        let mismatch = || {
            let (a, b) = (show(first.as_ref()), show(operand));
            ShapeError::new(format!("{a} and {b} must be equal outside dimension {dimension}"))
        };
        if operand.len() != result.len() {
            return Err(mismatch());
        }
        for (index, (sum, &dim)) in result.iter_mut().zip(operand).enumerate() {
            if index == joined {
                *sum = sum.plus(dim)?;
            } else if sum.dim().is_compatible(dim.dim()) {
                *sum = sum.unify(dim).unwrap_or(*sum);
            } else {
                return Err(mismatch());
            }
        }
    }
    Ok(result)
}

/// The result of a reduction, which drops the listed dimensions.
pub fn reduce(operand: &[Dim], dimensions: &[i64]) -> Result<Vec<Dim>> {
    let dropped = distinct_axes("the reduction", dimensions, operand.len())?;
    Ok(others(operand, &dropped).collect())
}

/// The result of a transpose, whose dimension `i` is the operand's dimension `permutation[i]`.
pub fn transpose<D: Extent>(operand: &[D], permutation: &[i64]) -> Result<Vec<D>> {
    one_for_each_dimension("the permutation", permutation.len(), operand)?;
    distinct_axes("the permutation", permutation, operand.len())?;
    Ok(permutation.iter().map(|&number| operand[number as usize]).collect())
}

/// Checks that a reshape keeps the number of elements.
pub fn reshape<D: Extent>(operand: &[D], result: &[D]) -> Result<()> {
    if let (Some(before), Some(after)) = (element_count(operand)?, element_count(result)?) {
        require!(
            before == after,
            "the operand {} has {before} elements, but the result {} has {after}",
            show(operand),
            show(result)
        );
    }
    Ok(())
}
