//! The values of number literals.

mod float;
mod float_format;
mod integer;

pub use float::Float;
pub use float_format::FloatFormat;
pub use integer::Integer;
