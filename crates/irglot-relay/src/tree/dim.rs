//! One extent of a tensor, and arithmetic on extents.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use irglot_shapes::Extent;

use super::NodeId;

/// One extent of a tensor's shape.
///
/// Arithmetic gives [`Dim::Any`] whenever the answer is not a known number, overflow included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dim {
    /// A number of type `int32`.
    Int32(i32),
    /// A number of type `int64`, written `3i64`.
    Int64(i64),
    /// `?`: known only when the program runs.
    Any,
    /// A variable or a formula in the metadata, such as `meta[tir.SizeVar][0]`.
    Symbolic(NodeId),
}

impl Dim {
    pub(crate) const ONE: Self = Self::Int32(1);

    /// The extent, if it is a number.
    pub fn value(self) -> Option<i64> {
        match self {
            Self::Int32(value) => Some(value.into()),
            Self::Int64(value) => Some(value),
            Self::Any | Self::Symbolic(_) => None,
        }
    }

    pub(crate) fn is(self, value: i64) -> bool {
        self.value() == Some(value)
    }

    /// False only for two different numbers.
    pub(crate) fn may_equal(self, other: impl Into<Self>) -> bool {
        self.value().zip(other.into().value()).is_none_or(|(left, right)| left == right)
    }

    pub(crate) fn floor_div(self, divisor: impl Into<Self>) -> Self {
        self.combine(divisor.into(), 1, i64::checked_div_euclid)
    }

    pub(crate) fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        let divisor = divisor.into();
        (self + (divisor - 1)).floor_div(divisor)
    }

    pub(crate) fn product(dims: &[Self]) -> Self {
        dims.iter().fold(Self::ONE, |product, &dim| dim * product)
    }

    /// Applies `operation`, for which `neutral` on the right changes nothing.
    fn combine(self, other: Self, neutral: i64, operation: fn(i64, i64) -> Option<i64>) -> Self {
        let Some((left, right)) = self.value().zip(other.value()) else {
            return if other.is(neutral) { self } else { Self::Any };
        };
        match (operation(left, right), self, other) {
            (None, ..) => Self::Any,
            (Some(value), Self::Int32(_), Self::Int32(_)) => value.into(),
            (Some(value), ..) => Self::Int64(value),
        }
    }
}

impl From<i64> for Dim {
    fn from(value: i64) -> Self {
        i32::try_from(value).map_or(Self::Int64(value), Self::Int32)
    }
}

impl<T: Into<Dim>> Add<T> for Dim {
    type Output = Self;

    fn add(self, other: T) -> Self {
        self.combine(other.into(), 0, i64::checked_add)
    }
}

impl<T: Into<Dim>> Sub<T> for Dim {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.combine(other.into(), 0, i64::checked_sub)
    }
}

impl<T: Into<Dim>> Mul<T> for Dim {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        match (self, other.into()) {
            (Self::ONE, other) => other,
            (_, other) => self.combine(other, 1, i64::checked_mul),
        }
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int32(value) => write!(f, "{value}"),
            Self::Int64(value) => write!(f, "{value}i64"),
            Self::Any => f.write_str("?"),
            Self::Symbolic(_) => f.write_str("a symbolic extent"),
        }
    }
}

impl Extent for Dim {
    fn dim(self) -> irglot_shapes::Dim {
        self.value().into()
    }

    fn unify(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Any, dim) | (dim, Self::Any) => Some(dim),
            _ => (self == other || self.value().is_some_and(|value| other.is(value))).then_some(self),
        }
    }

    fn plus(self, other: Self) -> irglot_shapes::Result<Self> {
        Ok(self + other)
    }
}
