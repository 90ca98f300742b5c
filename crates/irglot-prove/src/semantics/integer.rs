//! Integer instructions, on one lane.

use irglot_alive::ast::{BinaryOp, EdgeOp, FixedPointOp, Flag, Flags, FunnelOp, IntCondition};
use irglot_alive::ast::{OverflowOp, ReduceOp, UnaryOp};

use super::Lane;
use crate::term::{Term, Terms};

/// The operations that can overflow.
#[derive(Clone, Copy)]
pub(super) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Shl,
}

pub(super) fn wrapped(terms: &mut Terms, op: Arithmetic, a: Term, b: Term) -> Term {
    match op {
        Arithmetic::Add => terms.add(a, b),
        Arithmetic::Sub => terms.sub(a, b),
        Arithmetic::Mul => terms.mul(a, b),
        Arithmetic::Shl => terms.shl(a, b),
    }
}

/// Whether `wide` loses something when it is truncated to `width`.
pub(super) fn exceeds(terms: &mut Terms, signed: bool, wide: Term, width: u32) -> Term {
    let narrow = terms.resize(wide, width);
    let back = terms.extend(signed, narrow, terms.width(wide));
    terms.ne(back, wide)
}

fn full_product(terms: &mut Terms, signed: bool, a: Term, b: Term) -> Term {
    let width = 2 * terms.width(a);
    let (a, b) = (terms.extend(signed, a, width), terms.extend(signed, b, width));
    terms.mul(a, b)
}

pub(super) fn overflows(terms: &mut Terms, op: Arithmetic, signed: bool, a: Term, b: Term) -> Term {
    let (result, width) = (wrapped(terms, op, a, b), terms.width(a));
    match op {
        Arithmetic::Add | Arithmetic::Sub => {
            let (a, b) = (terms.extend(signed, a, width + 1), terms.extend(signed, b, width + 1));
            let exact = wrapped(terms, op, a, b);
            if signed { exceeds(terms, true, exact, width) } else { terms.sign(exact) }
        }
        Arithmetic::Mul => {
            let exact = full_product(terms, signed, a, b);
            exceeds(terms, signed, exact, width)
        }
        Arithmetic::Shl => {
            let back = if signed { terms.ashr(result, b) } else { terms.lshr(result, b) };
            terms.ne(back, a)
        }
    }
}

pub(super) fn shifts_too_far(terms: &mut Terms, amount: Term) -> Term {
    let in_range = terms.is_below(amount, terms.width(amount));
    terms.not(in_range)
}

/// The signed bound on the side of `negative`.
fn signed_bound(terms: &mut Terms, negative: Term, width: u32) -> Term {
    let (min, max) = (terms.signed_min(width), terms.signed_max(width));
    terms.ite(negative, min, max)
}

fn saturated(terms: &mut Terms, op: Arithmetic, signed: bool, a: Term, b: Term) -> Term {
    let (width, negative) = (terms.width(a), terms.sign(a));
    let bound = match op {
        _ if signed => signed_bound(terms, negative, width),
        Arithmetic::Sub => terms.zero(width),
        _ => terms.ones(width),
    };
    let (overflow, result) = (overflows(terms, op, signed, a, b), wrapped(terms, op, a, b));
    terms.ite(overflow, bound, result)
}

fn binary_bits(terms: &mut Terms, op: BinaryOp, a: Term, b: Term) -> Term {
    match op {
        BinaryOp::Add => terms.add(a, b),
        BinaryOp::Sub => terms.sub(a, b),
        BinaryOp::Mul => terms.mul(a, b),
        BinaryOp::SDiv => terms.sdiv(a, b),
        BinaryOp::UDiv => terms.udiv(a, b),
        BinaryOp::SRem => terms.srem(a, b),
        BinaryOp::URem => terms.urem(a, b),
        BinaryOp::Shl => terms.shl(a, b),
        BinaryOp::LShr => terms.lshr(a, b),
        BinaryOp::AShr => terms.ashr(a, b),
        BinaryOp::And => terms.and(a, b),
        BinaryOp::Or => terms.or(a, b),
        BinaryOp::Xor => terms.xor(a, b),
        BinaryOp::SAddSat | BinaryOp::UAddSat => {
            saturated(terms, Arithmetic::Add, op == BinaryOp::SAddSat, a, b)
        }
        BinaryOp::SSubSat | BinaryOp::USubSat => {
            saturated(terms, Arithmetic::Sub, op == BinaryOp::SSubSat, a, b)
        }
        BinaryOp::SShlSat | BinaryOp::UShlSat => {
            saturated(terms, Arithmetic::Shl, op == BinaryOp::SShlSat, a, b)
        }
        BinaryOp::SMin | BinaryOp::UMin => terms.min(op == BinaryOp::SMin, a, b),
        BinaryOp::SMax | BinaryOp::UMax => terms.max(op == BinaryOp::SMax, a, b),
    }
}

/// When the promise of `flag` is broken.
fn breaks(terms: &mut Terms, flag: Flag, op: BinaryOp, a: Term, b: Term) -> Term {
    let signed = flag == Flag::Nsw;
    let leftover = match op {
        BinaryOp::Add => return overflows(terms, Arithmetic::Add, signed, a, b),
        BinaryOp::Sub => return overflows(terms, Arithmetic::Sub, signed, a, b),
        BinaryOp::Mul => return overflows(terms, Arithmetic::Mul, signed, a, b),
        BinaryOp::Shl => return overflows(terms, Arithmetic::Shl, signed, a, b),
        BinaryOp::SDiv => terms.srem(a, b),
        BinaryOp::UDiv => terms.urem(a, b),
        BinaryOp::LShr | BinaryOp::AShr => {
            let ones = terms.ones(terms.width(a));
            let kept = terms.shl(ones, b);
            terms.and_not(a, kept)
        }
        _ => terms.and(a, b),
    };
    terms.is_nonzero(leftover)
}

pub(super) fn binary(terms: &mut Terms, op: BinaryOp, flags: Flags, a: Lane, b: Lane) -> Lane {
    let mut poison = vec![a.poison, b.poison];
    if matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr | BinaryOp::SShlSat | BinaryOp::UShlSat) {
        poison.push(shifts_too_far(terms, b.bits));
    }
    poison.extend(flags.iter().map(|flag| breaks(terms, flag, op, a.bits, b.bits)));
    Lane { bits: binary_bits(terms, op, a.bits, b.bits), poison: terms.any(poison) }
}

/// When `op` has undefined behaviour. Poison counts as the worst value it could be.
pub(super) fn traps(terms: &mut Terms, op: BinaryOp, a: Lane, b: Lane) -> Term {
    let overflow = match op {
        BinaryOp::UDiv | BinaryOp::URem => Term::FALSE,
        BinaryOp::SDiv | BinaryOp::SRem => {
            let (is_min, by_minus_one) = (terms.is_signed_min(a.bits), terms.is_ones(b.bits));
            let may_be_min = terms.or(a.poison, is_min);
            terms.and(may_be_min, by_minus_one)
        }
        _ => return Term::FALSE,
    };
    let by_zero = terms.is_zero(b.bits);
    terms.any([b.poison, by_zero, overflow])
}

/// The wrapped result and the overflow bit.
pub(super) fn with_overflow(terms: &mut Terms, op: OverflowOp, a: Lane, b: Lane) -> (Lane, Lane) {
    let signed = matches!(op, OverflowOp::SAdd | OverflowOp::SSub | OverflowOp::SMul);
    let op = match op {
        OverflowOp::SAdd | OverflowOp::UAdd => Arithmetic::Add,
        OverflowOp::SSub | OverflowOp::USub => Arithmetic::Sub,
        OverflowOp::SMul | OverflowOp::UMul => Arithmetic::Mul,
    };
    let poison = terms.or(a.poison, b.poison);
    let (result, overflow) =
        (wrapped(terms, op, a.bits, b.bits), overflows(terms, op, signed, a.bits, b.bits));
    (Lane { bits: result, poison }, Lane { bits: overflow, poison })
}

pub(super) fn edge(terms: &mut Terms, op: EdgeOp, a: Lane, edge_is_poison: Lane) -> Lane {
    let (bits, at_edge) = match op {
        EdgeOp::Abs => (terms.abs(a.bits), terms.is_signed_min(a.bits)),
        EdgeOp::Ctlz => (terms.leading_zeros(a.bits), terms.is_zero(a.bits)),
        EdgeOp::Cttz => (terms.trailing_zeros(a.bits), terms.is_zero(a.bits)),
    };
    let forbidden = terms.and(edge_is_poison.bits, at_edge);
    Lane { bits, poison: terms.any([a.poison, edge_is_poison.poison, forbidden]) }
}

pub(super) fn unary(terms: &mut Terms, op: UnaryOp, a: Lane) -> Lane {
    let bits = match op {
        UnaryOp::BitReverse => terms.reverse(a.bits, 1),
        UnaryOp::BSwap => terms.reverse(a.bits, 8),
        UnaryOp::Ctpop => terms.count_ones(a.bits),
        UnaryOp::Ffs => {
            let (zeros, one) = (terms.trailing_zeros(a.bits), terms.like(a.bits, 1));
            let (is_zero, position) = (terms.is_zero(a.bits), terms.add(zeros, one));
            terms.ite(is_zero, a.bits, position)
        }
    };
    Lane { bits, ..a }
}

pub(super) fn funnel(terms: &mut Terms, op: FunnelOp, high: Lane, low: Lane, amount: Lane) -> Lane {
    let width = terms.like(amount.bits, terms.width(amount.bits));
    let forward = terms.urem(amount.bits, width);
    let backward = terms.sub(width, forward);
    let (left, right) = if op == FunnelOp::Left { (forward, backward) } else { (backward, forward) };
    let (upper, lower) = (terms.shl(high.bits, left), terms.lshr(low.bits, right));
    Lane { bits: terms.or(upper, lower), poison: terms.any([high.poison, low.poison, amount.poison]) }
}

/// Rounds toward negative infinity.
pub(super) fn fixed_point(terms: &mut Terms, op: FixedPointOp, a: Lane, b: Lane, scale: Lane) -> Lane {
    let signed = matches!(op, FixedPointOp::SMul | FixedPointOp::SMulSat);
    let width = terms.width(a.bits);
    let product = full_product(terms, signed, a.bits, b.bits);
    let common = terms.width(product).max(terms.width(scale.bits));
    let (product, amount) = (terms.extend(signed, product, common), terms.resize(scale.bits, common));
    let scaled = if signed { terms.ashr(product, amount) } else { terms.lshr(product, amount) };
    let (bits, overflow) = (terms.resize(scaled, width), exceeds(terms, signed, scaled, width));
    let poison = terms.any([a.poison, b.poison, scale.poison]);
    if matches!(op, FixedPointOp::SMul | FixedPointOp::UMul) {
        return Lane { bits, poison: terms.or(poison, overflow) };
    }
    let negative = terms.sign(scaled);
    let bound = if signed { signed_bound(terms, negative, width) } else { terms.ones(width) };
    Lane { bits: terms.ite(overflow, bound, bits), poison }
}

pub(super) fn three_way(terms: &mut Terms, signed: bool, width: u32, a: Lane, b: Lane) -> Lane {
    let (less, greater) = (terms.less(signed, a.bits, b.bits), terms.less(signed, b.bits, a.bits));
    let (minus_one, zero_or_one) = (terms.ones(width), terms.resize(greater, width));
    Lane { bits: terms.ite(less, minus_one, zero_or_one), poison: terms.or(a.poison, b.poison) }
}

pub(super) fn compare(terms: &mut Terms, condition: IntCondition, a: Term, b: Term) -> Term {
    use IntCondition::*;
    let signed = matches!(condition, Slt | Sle | Sgt | Sge);
    let strict = match condition {
        Eq | Ne => terms.eq(a, b),
        Slt | Ult | Sge | Uge => terms.less(signed, a, b),
        Sgt | Ugt | Sle | Ule => terms.less(signed, b, a),
    };
    if matches!(condition, Ne | Sge | Uge | Sle | Ule) { terms.not(strict) } else { strict }
}

pub(super) fn reduction_step(op: ReduceOp) -> BinaryOp {
    match op {
        ReduceOp::Add => BinaryOp::Add,
        ReduceOp::Mul => BinaryOp::Mul,
        ReduceOp::And => BinaryOp::And,
        ReduceOp::Or => BinaryOp::Or,
        ReduceOp::Xor => BinaryOp::Xor,
        ReduceOp::SMin => BinaryOp::SMin,
        ReduceOp::SMax => BinaryOp::SMax,
        ReduceOp::UMin => BinaryOp::UMin,
        ReduceOp::UMax => BinaryOp::UMax,
    }
}
