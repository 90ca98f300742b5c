//! Combines affine expressions. The rewrites are those that show in MLIR's print: constants fold
//! and move right, like terms merge, and divisions by known divisors disappear.

use std::ops::{Add, Mul, Neg, Sub};

use irglot_syntax::with_stack;

use super::AffineOp::{self, CeilDiv, FloorDiv, Mod};
use super::{AffineExpr, AffineOp as Op};

impl AffineExpr {
    /// `left op right`, simplified.
    pub fn binary(op: AffineOp, left: AffineExpr, right: AffineExpr) -> AffineExpr {
        let simpler = with_stack(|| match op {
            Op::Add => sum(&left, &right),
            Op::Mul => product(&left, &right),
            Mod => remainder(&left, right.as_constant()?),
            FloorDiv | CeilDiv => quotient(op, &left, right.as_constant()?),
        });
        simpler.unwrap_or_else(|| Self::unsimplified(op, left, right))
    }

    /// The expression as a term and its constant factor.
    fn term(&self) -> (&AffineExpr, i64) {
        self.with_constant(Op::Mul).unwrap_or((self, 1))
    }

    fn is_multiple_of(&self, divisor: i64) -> bool {
        self.largest_known_divisor().wrapping_rem(divisor) == 0
    }
}

/// Whether the operands of a sum or product are in the wrong order: dimensions come first, then
/// symbols, each by position, then constants.
fn should_swap(left: &AffineExpr, right: &AffineExpr) -> bool {
    if left.as_constant().is_some() || (left.is_symbolic() && !right.is_symbolic()) {
        return true;
    }
    let descends = |left: Option<usize>, right: Option<usize>| left.zip(right).is_some_and(|(l, r)| l > r);
    descends(left.as_dimension(), right.as_dimension()) || descends(left.as_symbol(), right.as_symbol())
}

fn sum(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    if let (Some(left), Some(right)) = (left.as_constant(), right.as_constant()) {
        return left.checked_add(right).map(AffineExpr::from);
    }
    if should_swap(left, right) {
        return Some(right.clone() + left.clone());
    }
    let offset = left.with_constant(Op::Add);
    match (offset, right.as_constant()) {
        (_, Some(0)) => return Some(left.clone()),
        (Some((base, first)), Some(second)) => return Some(base.clone() + first.wrapping_add(second)),
        _ => {}
    }
    let ((left_term, left_factor), (right_term, right_factor)) = (left.term(), right.term());
    if left_term == right_term {
        return Some(left_term.clone() * left_factor.wrapping_add(right_factor));
    }
    if let Some((base, offset)) = offset {
        return Some(base.clone() + right.clone() + offset);
    }
    hidden_remainder(left, right)
}

/// Finds `x - (x floordiv q) * q`, which is `x mod q`.
fn hidden_remainder(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let (multiplied, factor) = right.operands_of(Op::Mul)?;
    if factor.as_constant() == Some(-1)
        && let Some((divided, modulus)) = multiplied.operands_of(Op::Mul)
    {
        let is_remainder = divided.operands_of(FloorDiv)? == (left, modulus);
        return is_remainder.then(|| AffineExpr::binary(Mod, left.clone(), modulus.clone()));
    }
    let (dividend, modulus) = multiplied.operands_of(FloorDiv)?;
    if *modulus != -factor.clone() || modulus.as_constant().is_none_or(|modulus| modulus < 1) {
        return None;
    }
    let remainder = AffineExpr::binary(Mod, dividend.clone(), modulus.clone());
    match left.operands_of(Op::Add) {
        _ if left == dividend => Some(remainder),
        Some((rest, last)) if last == dividend => Some(rest.clone() + remainder),
        _ => None,
    }
}

fn product(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    if let (Some(left), Some(right)) = (left.as_constant(), right.as_constant()) {
        return left.checked_mul(right).map(AffineExpr::from);
    }
    if !left.is_symbolic() && !right.is_symbolic() {
        return None;
    }
    if should_swap(left, right) {
        return Some(right.clone() * left.clone());
    }
    match (left.with_constant(Op::Mul), right.as_constant()) {
        (_, Some(1)) => Some(left.clone()),
        (_, Some(0)) => Some(0.into()),
        (Some((base, first)), Some(second)) => Some(base.clone() * first.wrapping_mul(second)),
        (Some((base, factor)), None) => Some(base.clone() * right.clone() * factor),
        (None, _) => None,
    }
}

fn quotient(op: AffineOp, left: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 0 {
        return None;
    }
    if let Some(dividend) = left.as_constant() {
        let truncated = dividend.checked_div(divisor)?;
        let is_negative = (dividend < 0) != (divisor < 0);
        let adjustment = match op {
            _ if dividend % divisor == 0 => 0,
            FloorDiv => -i64::from(is_negative),
            _ => i64::from(!is_negative),
        };
        return Some((truncated + adjustment).into());
    }
    if divisor == 1 {
        return Some(left.clone());
    }
    if let Some((base, factor)) = left.with_constant(Op::Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| base.clone() * (factor / divisor));
    }
    let (first, second) = left.operands_of(Op::Add).filter(|_| op == FloorDiv)?;
    let divided = |part: &AffineExpr| AffineExpr::binary(FloorDiv, part.clone(), divisor.into());
    (first.is_multiple_of(divisor) || second.is_multiple_of(divisor))
        .then(|| divided(first) + divided(second))
}

fn remainder(left: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    if modulus < 1 {
        return None;
    }
    if let Some(value) = left.as_constant() {
        return Some(value.rem_euclid(modulus).into());
    }
    if left.is_multiple_of(modulus) {
        return Some(0.into());
    }
    let kept = match left.as_binary()? {
        (Op::Add, first, second) if first.is_multiple_of(modulus) => second,
        (Op::Add, first, second) if second.is_multiple_of(modulus) => first,
        (Mod, inner, first)
            if first.as_constant().is_some_and(|first| first >= 1 && first % modulus == 0) =>
        {
            inner
        }
        _ => return None,
    };
    Some(AffineExpr::binary(Mod, kept.clone(), modulus.into()))
}

impl<T: Into<AffineExpr>> Add<T> for AffineExpr {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self::binary(Op::Add, self, other.into())
    }
}

impl<T: Into<AffineExpr>> Mul<T> for AffineExpr {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        Self::binary(Op::Mul, self, other.into())
    }
}

impl Neg for AffineExpr {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl<T: Into<AffineExpr>> Sub<T> for AffineExpr {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self::binary(Op::Add, self, -other.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simplifies() {
        let (d0, d1) = (|| AffineExpr::dimension(0), || AffineExpr::dimension(1));
        let by = |op, left, right: i64| AffineExpr::binary(op, left, right.into());
        assert_eq!(d0() + 2 + d1() + 3, d0() + d1() + 5);
        assert_eq!(d0() * 3 - d0(), d0() * 2);
        assert_eq!(d0() - by(FloorDiv, d0(), 4) * 4, by(Mod, d0(), 4));
        assert_eq!(by(FloorDiv, d0() * 8 + d1(), 4), d0() * 2 + by(FloorDiv, d1(), 4));
        assert_eq!(by(CeilDiv, (-7).into(), 2), (-3).into());
        assert_eq!(by(FloorDiv, (-7).into(), 2), (-4).into());
    }
}
