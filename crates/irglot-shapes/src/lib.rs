//! Tensor ops, described once for HLO, StableHLO, linalg and Relay. Each language fills in the same parameters,
//! such as [`DotDimensions`], for the shape rules and for a [`TensorOp`], which gives the FLOPs and can be converted.
//!
//! A shape here is a slice of [`Dim`]s; element types, tuples and layouts belong to the languages. Each
//! rule checks its arguments and gives the dimensions of the result, or a [`ShapeError`] whose message
//! can be shown as it is. Axes and sizes are taken as the `i64`s that users write, so any value is safe to
//! pass: no rule panics or overflows. An unknown dimension gets the benefit of the doubt.
//!
//! ```
//! use irglot_shapes::{Dim, DotDimensions, dot, known};
//!
//! let matmul = DotDimensions { lhs_contracting: vec![1], rhs_contracting: vec![0], ..Default::default() };
//! let result = dot(&[Dim::Unknown, Dim::Known(8)], &known(&[8, 3]), &matmul);
//! assert_eq!(result, Ok(vec![Dim::Unknown, Dim::Known(3)]));
//! ```

mod axes;
mod broadcast;
mod collective;
mod contraction;
mod custom_call;
mod dim;
mod error;
mod indexing;
mod linear_algebra;
mod loops;
mod movement;
mod op;
mod window;

pub use axes::{axis, distinct_axes, signed_axis};
pub use broadcast::{broadcast, broadcast_in_dim, same_shape};
pub use collective::{Collective, DeviceLoop, Groups, MeshAxis};
pub use contraction::{Convolution, ConvolutionDimensions, DotDimensions, convolution, dot};
pub use custom_call::{CustomCall, known_trip_count};
pub use dim::{Dim, Extent, compatible, element_count, known, show};
pub use error::{Result, ShapeError};
pub use indexing::{GatherDimensions, ScatterDimensions, gather, scatter};
pub use linear_algebra::{FftKind, cholesky, fft, triangular_solve};
pub use loops::{Comparison, Scalar, WhileLoop, trip_count};
pub use movement::{
    Padding, SliceRange, concatenate, dynamic_slice, dynamic_update_slice, pad, reduce, reshape, slice,
    transpose,
};
pub use op::{Flops, TensorOp};
pub use window::{WindowDim, window};
