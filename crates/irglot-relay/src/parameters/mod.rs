//! What the attributes of operators mean, for type inference, FLOPs and conversion alike.

mod einsum;
mod layout;

pub use einsum::{Contraction, Einsum, Label};
use irglot_shapes::{Result, require, signed_axis};
pub use layout::{Axis, Layout, spatial_letters};

/// The padding before and after each of `spatial` axes. TVM takes one number for all, one for each axis, or those
/// before all axes and then those after.
pub fn padding_pairs<T: Copy>(given: &[T], spatial: usize) -> Option<impl Iterator<Item = (T, T)>> {
    let pair = move |axis: usize| (given[axis % given.len()], given[(axis + spatial) % given.len()]);
    [1, spatial, 2 * spatial].contains(&given.len()).then(|| (0..spatial).map(pair))
}

/// For each of `rank` axes, whether a reduction over `axes`, or with `exclude` over the others, drops it. No axes at
/// all mean every axis.
pub fn reduced_axes(rank: usize, axes: &[i64], exclude: bool) -> Result<Vec<bool>> {
    require!(axes.len() <= rank, "`axis` has more entries than the data has axes");
    let mut reduced = vec![exclude || axes.is_empty(); rank];
    for &axis in axes {
        reduced[signed_axis("the axis", axis, rank)?] = !exclude;
    }
    Ok(reduced)
}

/// What `strided_slice` takes from one axis.
#[derive(Clone, Copy, Debug)]
pub struct StridedRange {
    /// The first index.
    pub begin: i64,
    /// The first index that is left out, which is -1 to go back to the start.
    pub end: i64,
    /// The distance from one index to the next.
    pub stride: i64,
}

impl StridedRange {
    /// Indices count from the end if they are negative, and are clamped. With `by_size`, `end` is a length.
    pub fn new(
        extent: i64,
        begin: Option<i64>,
        end: Option<i64>,
        stride: Option<i64>,
        by_size: bool,
    ) -> Self {
        let stride = stride.filter(|_| !by_size).unwrap_or(1);
        let begin = begin.unwrap_or(if stride > 0 { 0 } else { i64::MAX });
        let end = match end {
            Some(..0) if by_size => i64::MAX,
            Some(size) if by_size => begin.saturating_add(size),
            Some(end) => end,
            None if stride > 0 => i64::MAX,
            None => 0,
        };
        let (lowest, highest) = if stride < 0 { (-1, extent - 1) } else { (0, extent) };
        let place = |index: i64| (if index < 0 { index + extent } else { index }).clamp(lowest, highest);
        Self { begin: place(begin), end: place(end), stride }
    }

    /// The number of indices, unless the range runs against its stride.
    pub fn count(self) -> Option<i64> {
        let distance = u64::try_from((self.end - self.begin) * self.stride.signum()).ok()?;
        Some(distance.div_ceil(self.stride.unsigned_abs().max(1)) as i64)
    }
}
