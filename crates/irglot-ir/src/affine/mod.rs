//! Affine expressions, maps and sets.

mod map;
mod simplify;

use std::sync::Arc;

use irglot_syntax::with_stack;
pub use map::{AffineMap, Constraint, IntegerSet};

/// The operator of a binary affine expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

/// An expression over dimensions and symbols, which is cheap to clone.
///
/// Every way to combine expressions simplifies as MLIR does, so equal text gives equal expressions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineExpr(Node);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    Constant(i64),
    Dimension(u32),
    Symbol(u32),
    Binary(Arc<Binary>),
}

/// Keeps what simplification asks about each operand, so that building a long sum stays linear.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Binary {
    depth: u32,
    is_symbolic: bool,
    divisor: i64,
    op: AffineOp,
    left: AffineExpr,
    right: AffineExpr,
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self(Node::Constant(value))
    }
}

impl AffineExpr {
    /// The dimension at `position`: `d0`, `d1`, and so on.
    pub fn dimension(position: usize) -> Self {
        Self(Node::Dimension(position as u32))
    }

    /// The symbol at `position`: `s0`, `s1`, and so on.
    pub fn symbol(position: usize) -> Self {
        Self(Node::Symbol(position as u32))
    }

    /// The value of a constant.
    pub fn as_constant(&self) -> Option<i64> {
        match self.0 {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The position of a dimension.
    pub fn as_dimension(&self) -> Option<usize> {
        match self.0 {
            Node::Dimension(position) => Some(position as usize),
            _ => None,
        }
    }

    /// The position of a symbol.
    pub fn as_symbol(&self) -> Option<usize> {
        match self.0 {
            Node::Symbol(position) => Some(position as usize),
            _ => None,
        }
    }

    /// The operator and operands of a binary expression.
    pub fn as_binary(&self) -> Option<(AffineOp, &AffineExpr, &AffineExpr)> {
        match &self.0 {
            Node::Binary(binary) => Some((binary.op, &binary.left, &binary.right)),
            _ => None,
        }
    }

    /// The operands of a binary expression with this operator.
    pub fn operands_of(&self, op: AffineOp) -> Option<(&AffineExpr, &AffineExpr)> {
        self.as_binary().filter(|binary| binary.0 == op).map(|(_, left, right)| (left, right))
    }

    /// The left operand and constant right operand of a binary expression with this operator.
    pub fn with_constant(&self, op: AffineOp) -> Option<(&AffineExpr, i64)> {
        let (left, right) = self.operands_of(op)?;
        Some((left, right.as_constant()?))
    }

    /// Whether it holds no dimension.
    pub fn is_symbolic(&self) -> bool {
        match &self.0 {
            Node::Constant(_) | Node::Symbol(_) => true,
            Node::Dimension(_) => false,
            Node::Binary(binary) => binary.is_symbolic,
        }
    }

    /// How deep it nests; 1 for a leaf.
    pub fn depth(&self) -> usize {
        match &self.0 {
            Node::Binary(binary) => binary.depth as usize,
            _ => 1,
        }
    }

    /// The largest number that is known to divide every value of the expression.
    pub fn largest_known_divisor(&self) -> i64 {
        match &self.0 {
            Node::Constant(value) => value.wrapping_abs(),
            Node::Dimension(_) | Node::Symbol(_) => 1,
            Node::Binary(binary) => binary.divisor,
        }
    }

    /// The expression and all its parts, each before its operands.
    pub fn walk(&self) -> impl Iterator<Item = &AffineExpr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            if let Some((_, left, right)) = expr.as_binary() {
                pending.extend([right, left]);
            }
            Some(expr)
        })
    }

    /// Whether the dimension at `position` occurs in it.
    pub fn uses_dimension(&self, position: usize) -> bool {
        self.walk().any(|expr| expr.as_dimension() == Some(position))
    }

    /// Puts expressions in the place of dimensions and symbols. Those past the lists stay.
    pub fn substituted(&self, dimensions: &[AffineExpr], symbols: &[AffineExpr]) -> AffineExpr {
        match &self.0 {
            Node::Constant(_) => self.clone(),
            Node::Dimension(position) => dimensions.get(*position as usize).unwrap_or(self).clone(),
            Node::Symbol(position) => symbols.get(*position as usize).unwrap_or(self).clone(),
            Node::Binary(binary) => with_stack(|| {
                let left = binary.left.substituted(dimensions, symbols);
                Self::binary(binary.op, left, binary.right.substituted(dimensions, symbols))
            }),
        }
    }

    /// The expression exactly as given.
    fn unsimplified(op: AffineOp, left: AffineExpr, right: AffineExpr) -> Self {
        let (left_divisor, right_divisor) = (left.largest_known_divisor(), right.largest_known_divisor());
        let divisor = match (op, right.as_constant()) {
            (AffineOp::Mul, _) => left_divisor.wrapping_mul(right_divisor),
            (AffineOp::Add | AffineOp::Mod, _) => greatest_common_divisor(left_divisor, right_divisor),
            (_, Some(by)) if left_divisor.checked_rem(by) == Some(0) => (left_divisor / by).wrapping_abs(),
            _ => 1,
        };
        let depth = left.depth().max(right.depth()) as u32 + 1;
        let is_symbolic = left.is_symbolic() && right.is_symbolic();
        Self(Node::Binary(Arc::new(Binary { depth, is_symbolic, divisor, op, left, right })))
    }
}

fn greatest_common_divisor(left: i64, right: i64) -> i64 {
    let (mut left, mut right) = (left as u64, right as u64);
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left as i64
}
