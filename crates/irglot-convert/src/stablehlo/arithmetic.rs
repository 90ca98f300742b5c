//! Arithmetic on tensors, which broadcasts as in NumPy, and products.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Rem, Shl, Shr, Sub};

use irglot_ir::Type;
use irglot_shapes::{self as shapes, Convolution, DotDimensions, WindowDim};

use super::{Tensor, integer_range};

/// A tensor, or a number that takes the element type of the tensor beside it.
pub(crate) trait Operand<'b>: Copy {
    fn beside(self, other: Tensor<'b>) -> Tensor<'b>;
}

impl<'b> Operand<'b> for Tensor<'b> {
    fn beside(self, _: Tensor<'b>) -> Tensor<'b> {
        self
    }
}

impl<'b> Operand<'b> for f64 {
    fn beside(self, other: Tensor<'b>) -> Tensor<'b> {
        other.scalar(self)
    }
}

impl<'b> Operand<'b> for i64 {
    fn beside(self, other: Tensor<'b>) -> Tensor<'b> {
        other.scalar(self as f64)
    }
}

macro_rules! operators {
    ($($operator:ident :: $method:ident => $name:literal,)*) => {$(
        impl<'b, T: Operand<'b>> $operator<T> for Tensor<'b> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary($name, other)
            }
        }
    )*};
}

operators! {
    Add::add => "add",
    Sub::sub => "subtract",
    Mul::mul => "multiply",
    Div::div => "divide",
    Rem::rem => "remainder",
    BitAnd::bitand => "and",
    BitOr::bitor => "or",
    Shl::shl => "shift_left",
}

impl<'b, T: Operand<'b>> Shr<T> for Tensor<'b> {
    type Output = Self;

    fn shr(self, other: T) -> Self {
        self.binary(if self.is_unsigned() { "shift_right_logical" } else { "shift_right_arithmetic" }, other)
    }
}

impl Neg for Tensor<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary("negate")
    }
}

impl<'b> Tensor<'b> {
    /// A number of the same element type.
    pub fn scalar(self, value: f64) -> Self {
        self.builder.scalar(self.element(), value)
    }

    /// A tensor of the same type that has this number everywhere.
    pub fn filled(self, value: f64) -> Self {
        self.scalar(value).broadcast_to(self.shape())
    }

    pub fn unary(self, name: &str) -> Self {
        self.builder.op(name, &[self], self.ty, &[])
    }

    /// An op that keeps the shape and gives other elements.
    pub fn unary_to(self, name: &str, element: Type<'b>) -> Self {
        self.builder.op(name, &[self], self.ty.with_element(element), &[])
    }

    /// All of them, in the shape that they broadcast to.
    pub fn broadcast_all(tensors: &[Self]) -> Vec<Self> {
        let Some(&first) = tensors.first() else { return Vec::new() };
        let dims =
            tensors.iter().try_fold(Vec::new(), |dims, tensor| shapes::broadcast(&dims, &tensor.dims()));
        let shape = first.builder.shaped(dims, first, first.element()).shape().unwrap_or_default();
        tensors.iter().map(|tensor| tensor.broadcast_to(shape)).collect()
    }

    pub fn binary(self, name: &str, other: impl Operand<'b>) -> Self {
        let operands = Self::broadcast_all(&[self, other.beside(self)]);
        self.builder.op(name, &operands, operands[0].ty, &[])
    }

    /// `direction` is `EQ`, `NE`, `LT`, `LE`, `GT` or `GE`.
    pub fn compare(self, direction: &str, other: impl Operand<'b>) -> Self {
        let (builder, operands) = (self.builder, Self::broadcast_all(&[self, other.beside(self)]));
        let direction = ("comparison_direction", builder.case("comparison_direction", direction));
        builder.op("compare", &operands, operands[0].ty.with_element(builder.int(1)), &[direction])
    }

    /// `chosen` where this holds, and `other` elsewhere.
    pub fn select(self, chosen: Self, other: impl Operand<'b>) -> Self {
        let operands = Self::broadcast_all(&[self, chosen, other.beside(chosen)]);
        self.builder.op("select", &operands, operands[1].ty, &[])
    }

    pub fn max(self, other: impl Operand<'b>) -> Self {
        self.binary("maximum", other)
    }

    pub fn min(self, other: impl Operand<'b>) -> Self {
        self.binary("minimum", other)
    }

    pub fn abs(self) -> Self {
        if self.is_unsigned() { self } else { self.unary("abs") }
    }

    /// Rounds with the op of this name, unless it holds integers already.
    pub fn rounded(self, name: &str) -> Self {
        if self.is_float() { self.unary(name) } else { self }
    }

    pub fn cast(self, element: Type<'b>) -> Self {
        if element == self.element() { self } else { self.unary_to("convert", element) }
    }

    /// Casts to an integer type, with the nearest of its values for what lies outside them.
    pub fn saturate(self, element: Type<'b>) -> Self {
        let (least, most) = integer_range(element);
        if element == self.element() { self } else { self.max(least as f64).min(most as f64).cast(element) }
    }

    /// Whether its elements lie in `0..size`.
    pub fn is_within(self, size: i64) -> Self {
        self.compare("GE", 0) & self.compare("LT", size)
    }

    pub fn dot(self, other: Self, numbers: &DotDimensions) -> Self {
        let builder = self.builder;
        let ty = builder.shaped(shapes::dot(&self.dims(), &other.dims(), numbers), self, self.element());
        let parameters = [
            ("lhs_batching_dimensions", builder.list(&numbers.lhs_batch)),
            ("rhs_batching_dimensions", builder.list(&numbers.rhs_batch)),
            ("lhs_contracting_dimensions", builder.list(&numbers.lhs_contracting)),
            ("rhs_contracting_dimensions", builder.list(&numbers.rhs_contracting)),
        ];
        builder.op(
            "dot_general",
            &[self, other],
            ty,
            &[("dot_dimension_numbers", builder.attr("dot", &parameters))],
        )
    }

    pub fn convolve(self, kernel: Self, convolution: &Convolution) -> Self {
        let (builder, context, numbers) = (self.builder, self.builder.context(), &convolution.dimensions);
        let ty = builder.shaped(
            shapes::convolution(&self.dims(), &kernel.dims(), convolution),
            self,
            self.element(),
        );
        let parameters = [
            ("input_batch_dimension", context.i64_attr(numbers.input_batch)),
            ("input_feature_dimension", context.i64_attr(numbers.input_feature)),
            ("input_spatial_dimensions", builder.list(&numbers.input_spatial)),
            ("kernel_input_feature_dimension", context.i64_attr(numbers.kernel_input_feature)),
            ("kernel_output_feature_dimension", context.i64_attr(numbers.kernel_output_feature)),
            ("kernel_spatial_dimensions", builder.list(&numbers.kernel_spatial)),
            ("output_batch_dimension", context.i64_attr(numbers.output_batch)),
            ("output_feature_dimension", context.i64_attr(numbers.output_feature)),
            ("output_spatial_dimensions", builder.list(&numbers.output_spatial)),
        ];
        let mut properties = vec![
            ("dimension_numbers", builder.attr("conv", &parameters)),
            ("feature_group_count", context.i64_attr(convolution.feature_groups)),
            ("batch_group_count", context.i64_attr(convolution.batch_groups)),
        ];
        properties.extend(self.window_properties(&convolution.window, ["lhs_dilation", "rhs_dilation"]));
        builder.op("convolution", &[self, kernel], ty, &properties)
    }

    /// The strides, dilations and padding of a window, where they are not the defaults.
    pub(super) fn window_properties(
        self,
        window: &[WindowDim],
        [base, own]: [&'static str; 2],
    ) -> Vec<(&'static str, irglot_ir::Attr<'b>)> {
        let (builder, context) = (self.builder, self.builder.context());
        let steps = |name, step: fn(&WindowDim) -> i64| {
            let steps: Vec<i64> = window.iter().map(step).collect();
            steps.iter().any(|&step| step != 1).then(|| (name, builder.list(&steps)))
        };
        let padding: Vec<i64> = window.iter().flat_map(|dim| [dim.padding_low, dim.padding_high]).collect();
        let table = context.tensor_type(&[window.len() as i64, 2], builder.int(64));
        let properties = [
            steps("window_strides", |dim| dim.stride),
            steps(base, |dim| dim.base_dilation),
            steps(own, |dim| dim.window_dilation),
            padding
                .iter()
                .any(|&width| width != 0)
                .then(|| ("padding", context.dense_integers_attr(table, &padding))),
        ];
        properties.into_iter().flatten().collect()
    }

    /// The real and imaginary parts of the Fourier transform along the last axis, of which this is the real part.
    pub fn fourier(self, imaginary: Self, is_inverse: bool) -> [Self; 2] {
        let builder = self.builder;
        let ty = self.ty.with_element(builder.context().complex_type(self.element()));
        let properties = [
            ("fft_type", builder.case("fft_type", if is_inverse { "IFFT" } else { "FFT" })),
            ("fft_length", builder.list(&self.shape()[self.rank().saturating_sub(1)..])),
        ];
        let spectrum =
            builder.op("fft", &[builder.op("complex", &[self, imaginary], ty, &[])], ty, &properties);
        ["real", "imag"].map(|part| spectrum.unary_to(part, self.element()))
    }
}
