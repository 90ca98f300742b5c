//! Affine maps and integer sets.

use smallvec::{SmallVec, smallvec};

use super::AffineExpr;

/// A function from dimensions and symbols to a list of affine expressions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    dimensions: u32,
    symbols: u32,
    results: Box<[AffineExpr]>,
}

impl AffineMap {
    /// The map with this many dimensions and symbols.
    pub fn new(dimensions: usize, symbols: usize, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self {
            dimensions: dimensions as u32,
            symbols: symbols as u32,
            results: results.into_iter().collect(),
        }
    }

    /// `(d0, d1, …) -> (d0, d1, …)`.
    pub fn identity(dimensions: usize) -> Self {
        Self::picking(dimensions, 0..dimensions)
    }

    /// The map whose results are the dimensions at `positions`.
    pub fn picking(dimensions: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        Self::new(dimensions, 0, positions.into_iter().map(AffineExpr::dimension))
    }

    /// The number of dimensions.
    pub fn dimension_count(&self) -> usize {
        self.dimensions as usize
    }

    /// The number of symbols.
    pub fn symbol_count(&self) -> usize {
        self.symbols as usize
    }

    /// The number of dimensions and symbols together.
    pub fn input_count(&self) -> usize {
        self.dimension_count() + self.symbol_count()
    }

    /// The results.
    pub fn results(&self) -> &[AffineExpr] {
        &self.results
    }

    /// Whether the results are the dimensions, in order.
    pub fn is_identity(&self) -> bool {
        self.results.iter().map(AffineExpr::as_dimension).eq((0..self.dimension_count()).map(Some))
    }

    /// Whether it has no symbols, and its results are different dimensions.
    pub fn is_projected_permutation(&self) -> bool {
        let mut seen: SmallVec<[bool; 16]> = smallvec![false; self.dimension_count()];
        let mut is_new =
            |position: usize| seen.get_mut(position).is_some_and(|seen| !std::mem::replace(seen, true));
        self.symbols == 0 && self.results.iter().all(|result| result.as_dimension().is_some_and(&mut is_new))
    }

    /// Whether its results are all its dimensions, in any order.
    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.dimension_count() && self.is_projected_permutation()
    }
}

/// One condition of an [`IntegerSet`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constraint {
    /// `expr == 0`.
    Zero(AffineExpr),
    /// `expr >= 0`.
    NonNegative(AffineExpr),
}

/// The points that meet a list of affine conditions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    dimensions: u32,
    symbols: u32,
    constraints: Box<[Constraint]>,
}

impl IntegerSet {
    /// The set with this many dimensions and symbols. No condition at all becomes `0 == 0`.
    pub fn new(dimensions: usize, symbols: usize, mut constraints: Vec<Constraint>) -> Self {
        if constraints.is_empty() {
            constraints.push(Constraint::Zero(0.into()));
        }
        Self { dimensions: dimensions as u32, symbols: symbols as u32, constraints: constraints.into() }
    }

    /// The number of dimensions.
    pub fn dimension_count(&self) -> usize {
        self.dimensions as usize
    }

    /// The number of symbols.
    pub fn symbol_count(&self) -> usize {
        self.symbols as usize
    }

    /// The conditions.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }
}
