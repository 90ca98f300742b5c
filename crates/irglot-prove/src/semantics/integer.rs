//! Integer instructions, on one lane.

use super::Lane;
use crate::program::{BinaryOp, EdgeOp, Flag, Flags, FunnelOp, IntCondition, OverflowOp, UnaryOp};
use crate::term::{Term, Terms};

/// The operations that can overflow.
#[derive(Clone, Copy)]
enum Arithmetic {
    Add,
    Sub,
    Mul,
    Shl,
}

fn wrapped(terms: &mut Terms, op: Arithmetic, a: Term, b: Term) -> Term {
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

fn overflows(terms: &mut Terms, op: Arithmetic, signed: bool, a: Term, b: Term) -> Term {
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

fn shifts_too_far(terms: &mut Terms, amount: Term) -> Term {
    let in_range = terms.is_below(amount, terms.width(amount));
    terms.not(in_range)
}

/// The signed bound on the side of `negative`.
pub(super) fn signed_bound(terms: &mut Terms, negative: Term, width: u32) -> Term {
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
    let is_shift =
        matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr | BinaryOp::SShlSat | BinaryOp::UShlSat);
    if is_shift && !flags.has(Flag::Total) {
        poison.push(shifts_too_far(terms, b.bits));
    }
    let promised =
        [Flag::Nsw, Flag::Nuw, Flag::Exact, Flag::Disjoint].into_iter().filter(|&it| flags.has(it));
    poison.extend(promised.map(|flag| breaks(terms, flag, op, a.bits, b.bits)));
    Lane { bits: binary_bits(terms, op, a.bits, b.bits), poison: terms.any(poison) }
}

/// Whether `op` is signed, if it divides.
pub(super) fn division_sign(op: BinaryOp) -> Option<bool> {
    match op {
        BinaryOp::UDiv | BinaryOp::URem => Some(false),
        BinaryOp::SDiv | BinaryOp::SRem => Some(true),
        _ => None,
    }
}

/// When a division has undefined behaviour. Poison counts as the worst value it could be.
pub(super) fn division_traps(terms: &mut Terms, signed: bool, a: Lane, b: Lane) -> Term {
    let (is_min, by_minus_one) = (terms.is_signed_min(a.bits), terms.is_ones(b.bits));
    let may_be_min = terms.or(a.poison, is_min);
    let overflow = if signed { terms.and(may_be_min, by_minus_one) } else { Term::FALSE };
    let by_zero = terms.is_zero(b.bits);
    terms.any([b.poison, by_zero, overflow])
}

pub(super) fn rounded_division(terms: &mut Terms, signed: bool, upward: bool, a: Lane, b: Lane) -> Lane {
    let (x, y) = (a.bits, b.bits);
    let (quotient, remainder) =
        if signed { (terms.sdiv(x, y), terms.srem(x, y)) } else { (terms.udiv(x, y), terms.urem(x, y)) };
    let signs = terms.xor(x, y);
    let is_negative = if signed { terms.sign(signs) } else { Term::FALSE };
    let is_inexact = terms.is_nonzero(remainder);
    let moves =
        if upward { terms.and_not(is_inexact, is_negative) } else { terms.and(is_inexact, is_negative) };
    let one = terms.like(x, 1);
    let moved = if upward { terms.add(quotient, one) } else { terms.sub(quotient, one) };
    Lane { bits: terms.ite(moves, moved, quotient), poison: terms.or(a.poison, b.poison) }
}

pub(super) fn high_product(terms: &mut Terms, signed: bool, a: Lane, b: Lane) -> Lane {
    let (product, width) = (full_product(terms, signed, a.bits, b.bits), terms.width(a.bits));
    Lane { bits: terms.extract(product, width, width), poison: terms.or(a.poison, b.poison) }
}

pub(super) fn carryless_product(terms: &mut Terms, a: Lane, b: Lane) -> Lane {
    let zero = terms.like(a.bits, 0);
    let mut bits = zero;
    for index in 0..terms.width(a.bits) {
        let (amount, is_set) = (terms.like(a.bits, index), terms.bit(b.bits, index));
        let shifted = terms.shl(a.bits, amount);
        let partial = terms.ite(is_set, shifted, zero);
        bits = terms.xor(bits, partial);
    }
    Lane { bits, poison: terms.or(a.poison, b.poison) }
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
