//! Ops that pick part of a tensor or a memref by offsets, sizes and strides.

use irglot_ir::{DYNAMIC, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{OpView, ensure};

use super::index_list;
use super::shaped::{shape_of, show_sizes, verify_same_element};

/// Checks that there are this many offsets, and `rank` sizes and strides. Gives the three lists.
pub fn verify_lists<'m>(op: &OpView<'m>, offset_count: usize, rank: usize) -> Result<[&'m [i64]; 3]> {
    let offsets = index_list::verify(op, "offsets", "static_offsets", Some(offset_count))?;
    let sizes = index_list::verify(op, "sizes", "static_sizes", Some(rank))?;
    let strides = index_list::verify(op, "strides", "static_strides", Some(rank))?;
    for (noun, list) in [("offsets", offsets), ("sizes", sizes)] {
        let is_valid = list.iter().all(|&entry| entry >= 0 || entry == DYNAMIC);
        ensure!(op, is_valid, "cannot have negative {noun}");
    }
    Ok([offsets, sizes, strides])
}

/// Checks that the op picks a `part` that lies within `whole`.
pub fn verify(op: &OpView<'_>, whole: Type<'_>, part: Type<'_>) -> Result {
    let shape = shape_of(whole);
    let [offsets, sizes, strides] = verify_lists(op, shape.len(), shape.len())?;
    ensure!(
        op,
        drops_only_ones(sizes, shape_of(part)),
        "needs its slice to be {}, or that without some sizes of 1, but it is {}",
        if part.is_tensor() {
            op.show(part.with_shape(sizes))
        } else {
            format!("of the sizes {}", show_sizes(sizes))
        },
        op.show(part)
    );
    verify_same_element(op, whole, part)?;
    let ranges = offsets.iter().zip(sizes).zip(strides);
    for (axis, (&bound, ((&offset, &size), &stride))) in shape.iter().zip(ranges).enumerate() {
        if bound == DYNAMIC || offset == DYNAMIC || op.env().predates(21) {
            continue;
        }
        let is_known = size != DYNAMIC && stride != DYNAMIC;
        let reach = if is_known { (i128::from(size) - 1) * i128::from(stride) } else { 0 };
        let last = i128::from(offset) + reach.max(0);
        ensure!(
            op,
            last < bound.into(),
            "reaches position {last} in dimension {axis}, whose size is {bound}"
        );
    }
    Ok(())
}

fn drops_only_ones(sizes: &[i64], reduced: &[i64]) -> bool {
    let mut kept = reduced.iter().peekable();
    sizes.iter().all(|size| kept.next_if_eq(&size).is_some() || *size == 1) && kept.next().is_none()
}
