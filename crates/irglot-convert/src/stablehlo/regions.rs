//! Ops that combine or compare elements in a region.

use irglot_ir::{RegionId, Type};
use irglot_shapes::{self as shapes, WindowDim};

use super::{Tensor, product};

impl<'b> Tensor<'b> {
    fn scalar_type(self) -> Type<'b> {
        self.builder.context().tensor_type(&[], self.element())
    }

    /// The number that the binary op of this name leaves any other unchanged by.
    fn identity(self, name: &str) -> Self {
        self.scalar(match name {
            "multiply" | "and" => 1.0,
            "maximum" if self.is_unsigned() => 0.0,
            "maximum" => f64::NEG_INFINITY,
            "minimum" => f64::INFINITY,
            _ => 0.0,
        })
    }

    fn combiner(self, name: &str) -> RegionId {
        self.builder.region(&[self.scalar_type(); 2], |pair| vec![pair[0].binary(name, pair[1])])
    }

    /// Drops the axes, and combines along them with the binary op of this name.
    pub fn reduce(self, name: &str, axes: &[usize]) -> Self {
        if axes.is_empty() {
            return self;
        }
        let kept: Vec<i64> =
            (0..self.rank()).filter(|axis| !axes.contains(axis)).map(|axis| self.size(axis)).collect();
        let (operands, dimensions) = ([self, self.identity(name)], ("dimensions", self.builder.axes(axes)));
        let ty = self.builder.context().tensor_type(&kept, self.element());
        self.builder.add("stablehlo.reduce", &operands, &[ty], &[dimensions], &[self.combiner(name)])[0]
    }

    /// Like [`reduce`](Self::reduce), with an extent of 1 left of each axis.
    pub fn reduce_keeping(self, name: &str, axes: &[usize]) -> Self {
        let shape: Vec<i64> =
            (0..self.rank()).map(|axis| if axes.contains(&axis) { 1 } else { self.size(axis) }).collect();
        self.reduce(name, axes).reshape(&shape)
    }

    /// The number of elements along these axes.
    pub fn count_along(self, axes: &[usize]) -> i64 {
        product(axes.iter().filter_map(|&axis| self.shape().get(axis)))
    }

    /// The mean, with an extent of 1 left of each axis.
    pub fn mean(self, axes: &[usize]) -> Self {
        self.reduce_keeping("add", axes) / self.count_along(axes)
    }

    /// Combines the elements in each position of a window, which `window` gives for each axis.
    pub fn reduce_window(self, name: &str, window: impl FnMut(usize) -> WindowDim) -> Self {
        let (builder, window) = (self.builder, (0..self.rank()).map(window).collect::<Vec<_>>());
        let ty = builder.shaped(shapes::window(&self.dims(), &window), self, self.element());
        let sizes: Vec<i64> = window.iter().filter_map(|dim| dim.size.size()).collect();
        let mut properties = self.window_properties(&window, ["base_dilations", "window_dilations"]);
        properties.push(("window_dimensions", builder.list(&sizes)));
        builder.add(
            "stablehlo.reduce_window",
            &[self, self.identity(name)],
            &[ty],
            &properties,
            &[self.combiner(name)],
        )[0]
    }

    /// Adds each element of `source` to zeros, at the first maximum of this in the window that it stands for.
    pub fn scatter_to_maxima(self, source: Self, window: &[WindowDim]) -> Self {
        let builder = self.builder;
        let sizes: Vec<i64> = window.iter().filter_map(|dim| dim.size.size()).collect();
        let is_dense = window.iter().all(|dim| dim.window_dilation == 1);
        builder.checked(is_dense.then_some(()).ok_or("there is no lowering for a dilated window"), || ());
        let mut properties = self.window_properties(window, ["base_dilations", "window_dilations"]);
        properties.push(("window_dimensions", builder.list(&sizes)));
        let regions = [
            builder.region(&[self.scalar_type(); 2], |it| vec![it[0].compare("GE", it[1])]),
            self.combiner("add"),
        ];
        builder.add(
            "stablehlo.select_and_scatter",
            &[self, source, self.scalar(0.0)],
            &[self.ty],
            &properties,
            &regions,
        )[0]
    }

    /// Applies `step` to this `count` times, each time with the number of steps so far.
    pub fn fold(self, count: Self, step: impl FnOnce(Self, Self) -> Self) -> Self {
        let (builder, types) = (self.builder, [self.ty, count.ty]);
        let regions = [
            builder.region(&types, |state| vec![state[1].compare("LT", count)]),
            builder.region(&types, |state| vec![step(state[0], state[1]), state[1] + 1]),
        ];
        builder.add("stablehlo.while", &[self, count.scalar(0.0)], &types, &[], &regions)[0]
    }

    /// Sorts stably, and gives the values with their former positions.
    pub fn sort(self, axis: usize, is_ascending: bool) -> [Self; 2] {
        let (builder, positions) = (self.builder, self.positions(axis));
        let types =
            [self.scalar_type(), self.scalar_type(), positions.scalar_type(), positions.scalar_type()];
        let comparator =
            builder.region(&types, |it| vec![it[0].compare(if is_ascending { "LT" } else { "GT" }, it[1])]);
        let context = builder.context();
        let properties =
            [("dimension", context.i64_attr(axis as i64)), ("is_stable", context.bool_attr(true))];
        let sorted = builder.add(
            "stablehlo.sort",
            &[self, positions],
            &[self.ty, positions.ty],
            &properties,
            &[comparator],
        );
        [sorted[0], sorted[1]]
    }

    /// Writes `updates` at one or more coordinates for the leading axes, or combines them with what is there by the
    /// binary op that `combine` names.
    pub fn scatter(self, coordinates: &[Self], updates: Self, combine: Option<&str>) -> Self {
        let (builder, indices) = (self.builder, Self::stacked_coordinates(coordinates));
        let (batch, leading) = (indices.rank() - 1, (0..coordinates.len()).collect::<Vec<_>>());
        let parameters = [
            ("update_window_dims", builder.axes(&(batch..updates.rank()).collect::<Vec<_>>())),
            ("inserted_window_dims", builder.axes(&leading)),
            ("scatter_dims_to_operand_dims", builder.axes(&leading)),
            ("index_vector_dim", builder.context().i64_attr(batch as i64)),
        ];
        let region = match combine {
            Some(name) => self.combiner(name),
            None => builder.region(&[self.scalar_type(); 2], |pair| vec![pair[1]]),
        };
        let numbers = ("scatter_dimension_numbers", builder.attr("scatter", &parameters));
        builder.add("stablehlo.scatter", &[self, indices, updates], &[self.ty], &[numbers], &[region])[0]
    }
}
