//! Ops that move elements and compute nothing.

use irglot_shapes::{self as shapes, Padding, SliceRange};

use super::{Tensor, product};

/// Joins one tensor or more.
pub(crate) fn concatenate<'b>(parts: &[Tensor<'b>], axis: usize) -> Tensor<'b> {
    let (first, builder) = (parts[0], parts[0].builder);
    if parts.len() == 1 {
        return first;
    }
    let dims: Vec<_> = parts.iter().map(|part| part.dims()).collect();
    let ty = builder.shaped(shapes::concatenate(&dims, axis as i64), first, first.element());
    builder.op("concatenate", parts, ty, &[("dimension", builder.context().i64_attr(axis as i64))])
}

impl<'b> Tensor<'b> {
    pub fn reshape(self, shape: &[i64]) -> Self {
        if shape == self.shape() {
            self
        } else {
            self.builder.op("reshape", &[self], self.ty.with_shape(shape), &[])
        }
    }

    /// Reshapes the axes in `range` alone.
    pub fn reshape_axes(self, range: std::ops::Range<usize>, sizes: &[i64]) -> Self {
        let (before, after) = (self.shape().iter().take(range.start), self.shape().iter().skip(range.end));
        self.reshape(&before.chain(sizes).chain(after).copied().collect::<Vec<_>>())
    }

    /// Makes one axis of those in `range`.
    pub fn merge_axes(self, range: std::ops::Range<usize>) -> Self {
        let size = product(self.shape().iter().take(range.end).skip(range.start));
        self.reshape_axes(range, &[size])
    }

    pub fn flatten(self) -> Self {
        self.reshape(&[self.count()])
    }

    /// Axis `i` of the result is axis `order[i]` of this.
    pub fn transpose(self, order: &[usize]) -> Self {
        if order.iter().copied().eq(0..self.rank()) {
            return self;
        }
        let shape: Vec<i64> = order.iter().map(|&axis| self.size(axis)).collect();
        self.builder.op(
            "transpose",
            &[self],
            self.ty.with_shape(&shape),
            &[("permutation", self.builder.axes(order))],
        )
    }

    /// Axis `i` of this becomes axis `axes[i]` of the result.
    pub fn broadcast_in(self, shape: &[i64], axes: &[usize]) -> Self {
        if shape == self.shape() && axes.is_sorted() {
            return self;
        }
        let dimensions = ("broadcast_dimensions", self.builder.axes(axes));
        self.builder.op("broadcast_in_dim", &[self], self.ty.with_shape(shape), &[dimensions])
    }

    pub fn broadcast_to(self, shape: &[i64]) -> Self {
        self.broadcast_in(shape, &(shape.len().saturating_sub(self.rank())..shape.len()).collect::<Vec<_>>())
    }

    /// Spreads a vector along one axis of `other`. A single number stays one.
    pub fn along(self, axis: usize, other: Self) -> Self {
        if self.count() == 1 {
            self.reshape(&[])
        } else {
            self.flatten().broadcast_in(other.shape(), &[axis])
        }
    }

    pub fn slice(self, ranges: &[SliceRange]) -> Self {
        let builder = self.builder;
        let ty = builder.shaped(shapes::slice(&self.dims(), ranges), self, self.element());
        let list =
            |field: fn(&SliceRange) -> i64| builder.list(&ranges.iter().map(field).collect::<Vec<_>>());
        let properties = [
            ("start_indices", list(|it| it.start)),
            ("limit_indices", list(|it| it.limit)),
            ("strides", list(|it| it.stride)),
        ];
        if ty == self.ty { self } else { builder.op("slice", &[self], ty, &properties) }
    }

    /// The ranges of a slice that takes everything.
    pub fn whole(self) -> Vec<SliceRange> {
        self.shape().iter().map(|&limit| SliceRange { start: 0, limit, stride: 1 }).collect()
    }

    /// `length` elements of one axis, from `start` on.
    pub fn narrow(self, axis: usize, start: i64, length: i64) -> Self {
        let mut ranges = self.whole();
        if let Some(range) = ranges.get_mut(axis) {
            (range.start, range.limit) = (start, start + length);
        }
        self.slice(&ranges)
    }

    /// The elements at one index of an axis, without that axis.
    pub fn at(self, axis: usize, index: i64) -> Self {
        self.narrow(axis, index, 1).reshape_axes(axis..axis + 1, &[])
    }

    pub fn reverse(self, axes: &[usize]) -> Self {
        if axes.is_empty() {
            self
        } else {
            self.builder.op("reverse", &[self], self.ty, &[("dimensions", self.builder.axes(axes))])
        }
    }

    /// Pads each axis as `padding` says for it.
    pub fn pad(self, value: Self, padding: impl FnMut(usize) -> Padding) -> Self {
        let (builder, padding) = (self.builder, (0..self.rank()).map(padding).collect::<Vec<_>>());
        if padding.iter().all(|&padding| padding == Padding::default()) {
            return self;
        }
        let ty = builder.shaped(shapes::pad(&self.dims(), &padding), self, self.element());
        let list = |field: fn(&Padding) -> i64| builder.list(&padding.iter().map(field).collect::<Vec<_>>());
        let properties = [
            ("edge_padding_low", list(|it| it.low)),
            ("edge_padding_high", list(|it| it.high)),
            ("interior_padding", list(|it| it.interior)),
        ];
        builder.op("pad", &[self, value], ty, &properties)
    }

    /// As integers that are wide enough for any index, and have a sign.
    pub fn as_indices(self) -> Self {
        let is_wide = self.element().bit_width() > Some(if self.is_unsigned() { 16 } else { 32 });
        self.cast(self.builder.int(if is_wide && !self.is_float() { 64 } else { 32 }))
    }

    /// One tensor or more of coordinates, broadcast and joined along a new last axis.
    pub(super) fn stacked_coordinates(coordinates: &[Self]) -> Self {
        let indices: Vec<Self> = coordinates.iter().map(|it| it.as_indices()).collect();
        let widest = indices.iter().map(|it| it.element()).max_by_key(|element| element.bit_width());
        let indices: Vec<Self> = indices.iter().map(|it| it.cast(widest.unwrap_or(it.element()))).collect();
        let columns: Vec<Self> =
            Self::broadcast_all(&indices).iter().map(|it| it.reshape(&[it.shape(), &[1]].concat())).collect();
        concatenate(&columns, columns[0].rank() - 1)
    }

    /// Reads at `coordinates`, one for each of the ascending `axes`, which are clamped. The shape that they broadcast
    /// to stands at `places` in the result, and the other axes fill the rest in order.
    pub fn gather(self, axes: &[usize], coordinates: &[Self], places: impl Fn(usize) -> usize) -> Self {
        if coordinates.is_empty() {
            return self;
        }
        let (builder, indices) = (self.builder, Self::stacked_coordinates(coordinates));
        let batch = &indices.shape()[..indices.rank() - 1];
        let kept: Vec<usize> = (0..self.rank()).filter(|axis| !axes.contains(axis)).collect();
        let places: Vec<usize> = (0..batch.len()).map(places).collect();
        let offsets: Vec<usize> =
            (0..batch.len() + kept.len()).filter(|axis| !places.contains(axis)).collect();
        let mut shape: Vec<(usize, i64)> = places.into_iter().zip(batch.iter().copied()).collect();
        shape.extend(offsets.iter().zip(&kept).map(|(&place, &axis)| (place, self.size(axis))));
        shape.sort_unstable();
        let shape: Vec<i64> = shape.into_iter().map(|(_, size)| size).collect();

        let sizes: Vec<i64> =
            (0..self.rank()).map(|axis| if axes.contains(&axis) { 1 } else { self.size(axis) }).collect();
        let parameters = [
            ("offset_dims", builder.axes(&offsets)),
            ("collapsed_slice_dims", builder.axes(axes)),
            ("start_index_map", builder.axes(axes)),
            ("index_vector_dim", builder.context().i64_attr(batch.len() as i64)),
        ];
        let properties = [
            ("dimension_numbers", builder.attr("gather", &parameters)),
            ("slice_sizes", builder.list(&sizes)),
        ];
        builder.op("gather", &[self, indices], self.ty.with_shape(&shape), &properties)
    }

    /// Reads at coordinates for the leading axes, as NumPy's `x[i, j]` does.
    pub fn index(self, coordinates: &[Self]) -> Self {
        self.gather(&(0..coordinates.len()).collect::<Vec<_>>(), coordinates, |place| place)
    }

    /// Replaces an axis by those of `indices`.
    pub fn take(self, axis: usize, indices: Self) -> Self {
        self.gather(&[axis], &[indices], |place| axis + place)
    }

    /// Replaces an axis by `count` of its elements, whose indices are known beforehand.
    pub fn take_each(self, axis: usize, count: i64, index: impl Fn(i64) -> i64) -> Self {
        self.take(axis, self.builder.table(self.builder.int(32), count, |position| index(position) as f64))
    }

    /// The index of each element along an axis.
    pub fn positions(self, axis: usize) -> Self {
        self.builder.iota(self.builder.int(32), self.shape(), axis)
    }
}
