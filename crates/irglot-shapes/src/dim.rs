//! One dimension of a tensor, and lists of them.

use std::fmt;

use crate::{Result, ShapeError};

/// The size of one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dim {
    /// A size fixed in the program.
    Known(i64),
    /// A size chosen at run time, up to this bound (`<=8`). Rules treat it as its bound, as XLA does.
    Bounded(i64),
    /// A size chosen at run time (`?`), which is compatible with any other.
    Unknown,
}

impl Dim {
    /// The size or its bound, unless it is unknown.
    pub fn size(self) -> Option<i64> {
        match self {
            Dim::Known(size) | Dim::Bounded(size) => Some(size),
            Dim::Unknown => None,
        }
    }

    /// Whether the size is fixed in the program.
    pub fn is_known(self) -> bool {
        matches!(self, Dim::Known(_))
    }

    /// Whether the two can be the same size.
    pub fn is_compatible(self, other: Dim) -> bool {
        self.merge(other).is_some()
    }

    /// What is known of a dimension that equals both, or `None` if they cannot be equal.
    pub fn merge(self, other: Dim) -> Option<Dim> {
        match (self, other) {
            (Dim::Unknown, dim) | (dim, Dim::Unknown) => Some(dim),
            _ if self.size() != other.size() => None,
            (Dim::Bounded(_), _) => Some(self),
            _ => Some(other),
        }
    }

    /// A dimension of the same kind whose size is `change` of this one's. `None` from it is an overflow.
    pub fn map(self, change: impl FnOnce(i64) -> Option<i64>) -> Result<Dim> {
        let changed = match self {
            Dim::Known(size) => change(size).map(Dim::Known),
            Dim::Bounded(size) => change(size).map(Dim::Bounded),
            Dim::Unknown => Some(Dim::Unknown),
        };
        changed.ok_or_else(ShapeError::overflow)
    }

    /// Whether the size is unknown or passes `test`.
    pub fn may(self, test: impl FnOnce(i64) -> bool) -> bool {
        self.size().is_none_or(test)
    }
}

/// The size of a dimension in a language that may know more of it than a [`Dim`] does, such as its integer type.
pub trait Extent: Copy + fmt::Display {
    /// What the rules know of it.
    fn dim(self) -> Dim;

    /// What is known of a dimension that must equal both, unless they need not be equal.
    fn unify(self, other: Self) -> Option<Self>;

    /// The size of both in a row.
    fn plus(self, other: Self) -> Result<Self>;
}

impl Extent for Dim {
    fn dim(self) -> Dim {
        self
    }

    fn unify(self, other: Dim) -> Option<Dim> {
        self.merge(other)
    }

    fn plus(self, other: Dim) -> Result<Dim> {
        match (self, other) {
            (Dim::Unknown, _) | (_, Dim::Unknown) => Ok(Dim::Unknown),
            (dim, Dim::Known(more)) => dim.map(|size| size.checked_add(more)),
            (dim, Dim::Bounded(bound)) => Dim::Bounded(bound).map(|bound| bound.checked_add(dim.size()?)),
        }
    }
}

impl From<i64> for Dim {
    fn from(size: i64) -> Dim {
        Dim::Known(size)
    }
}

impl From<Option<i64>> for Dim {
    fn from(size: Option<i64>) -> Dim {
        size.map_or(Dim::Unknown, Dim::Known)
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Dim::Known(size) => write!(f, "{size}"),
            Dim::Bounded(size) => write!(f, "<={size}"),
            Dim::Unknown => f.write_str("?"),
        }
    }
}

/// The dimensions with these fixed sizes.
pub fn known(sizes: &[i64]) -> Vec<Dim> {
    sizes.iter().copied().map(Dim::Known).collect()
}

/// Whether two shapes have the same rank and can have the same sizes.
pub fn compatible(a: &[Dim], b: &[Dim]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_compatible(*b))
}

/// The number of elements, or `None` if that depends on an unknown dimension.
pub fn element_count<D: Extent>(dims: &[D]) -> Result<Option<i64>> {
    if dims.iter().any(|dim| dim.dim().size() == Some(0)) {
        return Ok(Some(0));
    }
    if dims.iter().any(|dim| dim.dim() == Dim::Unknown) {
        return Ok(None);
    }
    let product = dims.iter().filter_map(|dim| dim.dim().size()).try_fold(1, i64::checked_mul);
    product.map(Some).ok_or_else(ShapeError::overflow)
}

/// Shows dimensions or axes in a message as `[2,?,3]`, cutting a very long list short.
pub fn show<T: fmt::Display>(items: &[T]) -> impl fmt::Display {
    const SHOWN: usize = 16;
    fmt::from_fn(move |f| {
        f.write_str("[")?;
        for (index, item) in items.iter().take(SHOWN).enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { "," })?;
        }
        f.write_str(if items.len() > SHOWN { ",...]" } else { "]" })
    })
}
