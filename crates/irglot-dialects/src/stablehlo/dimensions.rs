//! The attributes of dots and convolutions, in the terms that all languages share.

use irglot_mlir::engine::Parameters;
use irglot_shapes::{ConvolutionDimensions, DotDimensions};

use super::attributes::integers;

/// From `#stablehlo.dot` or `#chlo.ragged_dot`.
pub(crate) fn dot(numbers: &Parameters<'_>) -> DotDimensions {
    DotDimensions {
        lhs_batch: integers(numbers, "lhs_batching_dimensions").to_vec(),
        rhs_batch: integers(numbers, "rhs_batching_dimensions").to_vec(),
        lhs_contracting: integers(numbers, "lhs_contracting_dimensions").to_vec(),
        rhs_contracting: integers(numbers, "rhs_contracting_dimensions").to_vec(),
    }
}

/// From `#stablehlo.conv`.
pub(crate) fn convolution(numbers: &Parameters<'_>) -> ConvolutionDimensions {
    let number = |name| numbers.i64(name).unwrap_or(0);
    ConvolutionDimensions {
        input_batch: number("input_batch_dimension"),
        input_feature: number("input_feature_dimension"),
        input_spatial: integers(numbers, "input_spatial_dimensions").to_vec(),
        kernel_input_feature: number("kernel_input_feature_dimension"),
        kernel_output_feature: number("kernel_output_feature_dimension"),
        kernel_spatial: integers(numbers, "kernel_spatial_dimensions").to_vec(),
        output_batch: number("output_batch_dimension"),
        output_feature: number("output_feature_dimension"),
        output_spatial: integers(numbers, "output_spatial_dimensions").to_vec(),
    }
}
