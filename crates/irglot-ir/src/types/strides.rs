//! The strides of a memref.

use crate::{AffineExpr, AffineOp, AttrKind, DYNAMIC, Type};

/// The sum of two sizes, strides or offsets. It is [`DYNAMIC`] if either is, or if it overflows.
pub fn add_sizes(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
}

/// The product of two sizes, strides or offsets, like [`add_sizes`]. Zero times anything is zero.
pub fn multiply_sizes(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

impl Type<'_> {
    /// The strides and the offset of a ranked memref, if its layout is a builtin one that has them.
    pub fn strides(self) -> Option<(Vec<i64>, i64)> {
        let shape = self.shape().filter(|_| self.is_memref())?;
        match self.layout().map(|layout| layout.kind()) {
            None => Some((contiguous_strides(shape), 0)),
            Some(AttrKind::Strided { strides, offset }) => Some((strides.to_vec(), *offset)),
            Some(AttrKind::AffineMap(map)) => match map.results() {
                [address] => linear_terms(address, shape.len()),
                _ => None,
            },
            Some(_) => None,
        }
    }
}

/// As in MLIR, the strides outside an empty dimension are not known.
fn contiguous_strides(shape: &[i64]) -> Vec<i64> {
    let mut strides = vec![1; shape.len()];
    for axis in (1..shape.len()).rev() {
        let size = if shape[axis] > 0 { shape[axis] } else { DYNAMIC };
        strides[axis - 1] = multiply_sizes(strides[axis], size);
    }
    strides
}

/// The factor of each dimension in `address`, and what remains.
fn linear_terms(address: &AffineExpr, rank: usize) -> Option<(Vec<i64>, i64)> {
    let value = |expr: &AffineExpr| expr.as_constant().unwrap_or(DYNAMIC);
    let (mut strides, mut offset) = (vec![0; rank], 0);
    let mut pending = vec![(address, 1)];
    while let Some((expr, factor)) = pending.pop() {
        match (expr.as_binary(), expr.as_dimension()) {
            (Some((AffineOp::Add, left, right)), _) => pending.extend([(left, factor), (right, factor)]),
            (Some((AffineOp::Mul, left, right)), _) => {
                let (term, scale) = if left.is_symbolic() { (right, left) } else { (left, right) };
                pending.push((term, multiply_sizes(factor, value(scale))));
            }
            (Some(_), _) => return None,
            (None, Some(axis)) => {
                let stride = strides.get_mut(axis)?;
                *stride = add_sizes(*stride, factor);
            }
            (None, None) => offset = add_sizes(offset, multiply_sizes(factor, value(expr))),
        }
    }
    Some((strides, offset))
}
