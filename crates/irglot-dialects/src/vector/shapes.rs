//! The ops that take vectors apart, put them together or rearrange them.

use irglot_ir::{Attr, DYNAMIC, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, Key, OpView, ensure};
use irglot_syntax::counted;

use super::{Dimension, dimensions, row_bits, vector_of, vector_or_scalar};
use crate::common::index_list;
use crate::common::shaped::{is_permutation, shape_of, verify_same_element, verify_type};

/// As a position, it selects an undefined element.
const POISON: i64 = -1;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.type_function("interleave.result", |ty| with_last_size(ty, |size| size.checked_mul(2)));
    hooks.type_function("deinterleave.res1", |ty| with_last_size(ty, |size| Some((size / 2).max(1))));
    hooks.op("deinterleave").verify(|op| {
        let is_even = shape_of(op.ty("source")).last().is_some_and(|size| size % 2 == 0);
        ensure!(op, is_even, "needs a source whose last size is even");
        Ok(())
    });
    hooks.op("broadcast").verify(verify_broadcast);
    hooks.op("extract").verify(|op| {
        let (wanted, result) = (part_at_position(op, op.ty("source"))?, op.ty("result"));
        let is_lone = !wanted.is_vector() && shape_of(result) == [1];
        if is_lone { Ok(()) } else { verify_type(op, "result", result, wanted) }
    });
    hooks.op("insert").verify(|op| {
        let (part, value) = (part_at_position(op, op.ty("dest"))?, op.ty("valueToStore"));
        ensure!(
            op,
            part.rank() == value.rank(),
            "needs a value with the rank of {} at this position, not {}",
            op.show(part),
            op.show(value)
        );
        Ok(())
    });
    hooks.op("extract_strided_slice").verify(verify_extract_slice);
    hooks.op("insert_strided_slice").verify(verify_insert_slice);
    hooks.op("scalable.extract").verify(|op| verify_aligned(op, op.ty("result")));
    hooks.op("scalable.insert").verify(|op| verify_aligned(op, op.ty("valueToStore")));
    hooks.op("from_elements").verify(|op| {
        let (count, ty) = (op.operands().len(), op.ty("dest"));
        ensure!(op, ty.element_count() == Some(count as u64), "cannot fill {} with {count}", op.show(ty));
        Ok(())
    });
    hooks.op("shuffle").verify(verify_shuffle).infer(|op| {
        let length = op.get("mask").and_then(Attr::as_i64s).map_or(0, <[i64]>::len);
        let first = op.ty("v1").filter(|ty| ty.is_vector() && length > 0);
        let first = first.ok_or_else(|| op.error("needs vectors and a mask that is not empty"))?;
        op.add_type(Key::RESULTS, shuffled(first, length));
        Ok(())
    });
    hooks.op("shape_cast").verify(|op| {
        let (from, to) = (op.ty("source"), op.ty("result"));
        let scalable = |ty: Type<'_>| ty.scalable_dimensions().iter().filter(|&&it| it).count();
        ensure!(op, from.element_count() == to.element_count(), "cannot change the number of elements");
        ensure!(op, scalable(from) == scalable(to), "cannot change the number of scalable dimensions");
        verify_same_element(op, from, to)
    });
    hooks.op("bitcast").verify(|op| {
        let (from, to) = (op.ty("source"), op.ty("result"));
        let leading = |ty| shape_of(ty).split_last().map(|(_, leading)| leading);
        ensure!(op, leading(from) == leading(to), "can change only the last size");
        let keeps_bits = row_bits(from).zip(row_bits(to)).is_none_or(|(from, to)| from == to);
        ensure!(op, keeps_bits, "cannot change the number of bits in the last dimension");
        Ok(())
    });
    hooks.op("transpose").verify(|op| {
        let (order, source) = (op.i64s("permutation"), dimensions(op.ty("vector")));
        let rank = source.len();
        ensure!(
            op,
            is_permutation(order, rank),
            "needs a permutation of {}, not {order:?}",
            counted(rank, "dimension")
        );
        let (moved, result): (Vec<_>, _) =
            (order.iter().map(|&it| source[it as usize]).collect(), op.ty("result"));
        let wanted = vector_of(op.context(), &moved, result.element_or_self());
        ensure!(op, shape_of(result) == shape_of(wanted), "needs a result like {}", op.show(wanted));
        Ok(())
    });
}

/// A vector without dimensions counts as having one element.
fn with_last_size(ty: Type<'_>, change: fn(i64) -> Option<i64>) -> Option<Type<'_>> {
    let mut sizes = ty.is_vector().then(|| shape_of(ty).to_vec())?;
    let last = sizes.pop().unwrap_or(1);
    sizes.push(change(last)?);
    Some(ty.context().vector_type(&sizes, ty.scalable_dimensions(), ty.element_or_self()))
}

fn verify_broadcast(op: &OpView<'_>) -> Result {
    let (source, result) = (op.ty("source"), op.ty("vector"));
    let (from, to) = (dimensions(source), dimensions(result));
    let stretches =
        from.iter().rev().zip(to.iter().rev()).all(|(from, to)| from == to || *from == Dimension::ONE);
    let fits = stretches && from.len() <= to.len() && (source.is_vector() || !source.is_shaped());
    ensure!(op, fits, "cannot stretch {} to {}", op.show(source), op.show(result));
    Ok(())
}

/// Checks the op's position in `whole`, and gives the type of what is there.
fn part_at_position<'m>(op: &OpView<'m>, whole: Type<'m>) -> Result<Type<'m>> {
    index_list::verify(op, "dynamic_position", "static_position", None)?;
    let (position, dimensions) = (op.i64s("static_position"), dimensions(whole));
    ensure!(
        op,
        position.len() <= dimensions.len(),
        "has more indices than {} has dimensions",
        op.show(whole)
    );
    for (&index, dimension) in position.iter().zip(&dimensions) {
        let is_inside = index == DYNAMIC || (POISON..dimension.size).contains(&index);
        ensure!(op, is_inside, "has an index, {index}, outside a dimension of size {}", dimension.size);
    }
    Ok(vector_or_scalar(op.context(), &dimensions[position.len()..], whole.element_or_self()))
}

fn integers(op: &OpView<'_>, name: &str) -> Vec<i64> {
    op.get(name).and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_i64).collect()
}

/// Checks a slice of the leading dimensions of `whole`, which has `strides` strides.
fn verify_slice(op: &OpView<'_>, whole: &[Dimension], sizes: &[i64], strides: usize) -> Result {
    let offsets = integers(op, "offsets");
    ensure!(op, offsets.len() == sizes.len(), "needs {}", counted(sizes.len(), "offset"));
    ensure!(op, integers(op, "strides") == vec![1; strides], "needs {} of 1", counted(strides, "stride"));
    for (axis, ((offset, &size), whole)) in offsets.into_iter().zip(sizes).zip(whole).enumerate() {
        let is_inside = offset >= 0 && size >= 1 && size <= whole.size - offset;
        ensure!(
            op,
            is_inside,
            "needs a slice of 1 or more elements within the {} of dimension {axis}, but takes {size} from offset {offset}",
            whole.size
        );
    }
    Ok(())
}

fn verify_extract_slice(op: &OpView<'_>) -> Result {
    let (source, sizes) = (op.ty("source"), integers(op, "sizes"));
    let mut dimensions = dimensions(source);
    ensure!(op, sizes.len() <= dimensions.len(), "has more sizes than {} has dimensions", op.show(source));
    verify_slice(op, &dimensions, &sizes, sizes.len())?;
    for (dimension, size) in dimensions.iter_mut().zip(sizes) {
        ensure!(op, !dimension.is_scalable || dimension.size == size, "cannot cut a scalable dimension");
        dimension.size = size;
    }
    verify_type(
        op,
        "result",
        op.result(0).ty(),
        vector_of(op.context(), &dimensions, source.element_or_self()),
    )
}

fn verify_insert_slice(op: &OpView<'_>) -> Result {
    let (part, whole) = (dimensions(op.ty("valueToStore")), dimensions(op.ty("dest")));
    ensure!(op, part.len() <= whole.len(), "needs a value of at most the rank of its destination");
    let leading = whole.len() - part.len();
    let sizes: Vec<i64> = std::iter::repeat_n(1, leading).chain(part.iter().map(|it| it.size)).collect();
    verify_slice(op, &whole, &sizes, part.len())?;
    for (part, whole) in part.iter().zip(&whole[leading..]) {
        let fits = part == whole || !part.is_scalable && !whole.is_scalable;
        ensure!(op, fits, "needs the scalable dimensions of its value and its destination to be equal");
    }
    Ok(())
}

fn verify_aligned(op: &OpView<'_>, part: Type<'_>) -> Result {
    let rest =
        op.i64("pos").zip(part.element_count()).and_then(|(at, length)| (at as u64).checked_rem(length));
    ensure!(op, rest == Some(0), "needs a position that is a multiple of the length of {}", op.show(part));
    Ok(())
}

fn shuffled(first: Type<'_>, length: usize) -> Type<'_> {
    first.with_shape(&[&[length as i64], shape_of(first).get(1..).unwrap_or_default()].concat())
}

fn verify_shuffle(op: &OpView<'_>) -> Result {
    let (first, second, mask) = (shape_of(op.ty("v1")), shape_of(op.ty("v2")), op.i64s("mask"));
    ensure!(op, first.get(1..) == second.get(1..), "needs operands that differ only in their first size");
    ensure!(op, !mask.is_empty(), "needs a mask that is not empty");
    let count = first.first().unwrap_or(&1).saturating_add(*second.first().unwrap_or(&1));
    ensure!(
        op,
        mask.iter().all(|it| (POISON..count).contains(it)),
        "needs indices below {count} in its mask"
    );
    verify_type(op, "result", op.ty("vector"), shuffled(op.ty("v1"), mask.len()))
}
