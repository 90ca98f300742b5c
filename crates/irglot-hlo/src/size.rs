//! The memory that a shape takes.

use crate::Shape;
use crate::shape::Array;

impl Shape {
    /// The bytes of its arrays as XLA stores them: padded to whole tiles, and packed only where the layout says so.
    /// A bounded dimension counts as its bound. `None` if a size is unknown.
    pub fn padded_bytes(&self) -> Option<u128> {
        let mut arrays = self.leaves().filter_map(|leaf| leaf.buffer_contents().unwrap_or(leaf).as_array());
        arrays.try_fold(0u128, |sum, array| Some(sum.saturating_add(padded_bytes(array)?)))
    }
}

fn padded_bytes(array: &Array) -> Option<u128> {
    let size = |&index: &i64| array.dims.get(index as usize)?.size()?.try_into().ok();
    let mut sizes: Vec<u128> = array.minor_to_major().iter().rev().map(size).collect::<Option<_>>()?;
    let layout = array.layout.as_deref();
    for tile in layout.iter().flat_map(|layout| &layout.tiles) {
        apply_tile(&mut sizes, tile);
    }
    let alignment = layout.and_then(|layout| layout.tail_alignment).unwrap_or(1) as u128;
    let count = sizes.into_iter().fold(1, u128::saturating_mul).div_ceil(alignment).saturating_mul(alignment);
    let whole_bytes = array.element.bits().next_multiple_of(8).into();
    let bits = layout.and_then(|layout| layout.element_bits).unwrap_or(whole_bytes) as u128;
    Some(count.checked_mul(bits).map_or(u128::MAX, |bits| bits.div_ceil(8)))
}

/// Turns the last of `sizes`, which go from major to minor, into the numbers of tiles and then the tile's own sizes.
fn apply_tile(sizes: &mut Vec<u128>, tile: &[Option<i64>]) {
    let covered = sizes.split_off(sizes.len().saturating_sub(tile.len()));
    let covered = std::iter::repeat_n(1, tile.len() - covered.len()).chain(covered);
    // A `*` merges its dimension into the next.
    let mut merged = 1u128;
    for (size, &extent) in covered.zip(tile) {
        merged = merged.saturating_mul(size);
        if let Some(extent) = extent {
            sizes.push(std::mem::replace(&mut merged, 1).div_ceil(extent as u128));
        }
    }
    sizes.extend((merged != 1).then_some(merged));
    sizes.extend(tile.iter().flatten().map(|&extent| extent as u128));
}
