//! Fixed-point multiplication and division, on one lane.

use super::integer::{exceeds, signed_bound};
use super::{Encoder, Lane, Origin};
use crate::program::FixedPoint;
use crate::term::{Term, Terms};

/// The exact result rounded down, in enough bits to hold it, and whether that lost anything.
fn rounded_down(terms: &mut Terms, op: FixedPoint, a: Term, b: Term, scale: Term) -> (Term, Term) {
    let room = 2 * terms.width(a) + 1;
    let (a, b) = (terms.extend(op.signed, a, room), terms.extend(op.signed, b, room));
    let (in_range, amount, most) =
        (terms.is_below(scale, room), terms.resize(scale, room), terms.like(a, room));
    let amount = terms.ite(in_range, amount, most);
    if op.divides {
        let dividend = terms.shl(a, amount);
        let (quotient, remainder) = (terms.sdiv(dividend, b), terms.srem(dividend, b));
        let (is_inexact, signs) = (terms.is_nonzero(remainder), terms.xor(a, b));
        let is_negative = terms.sign(signs);
        let went_up = terms.and(is_inexact, is_negative);
        let went_up = terms.resize(went_up, room);
        return (terms.sub(quotient, went_up), is_inexact);
    }
    let product = terms.mul(a, b);
    let scaled = terms.ashr(product, amount);
    let back = terms.shl(scaled, amount);
    (scaled, terms.ne(back, product))
}

impl Encoder<'_> {
    /// The direction of rounding is unspecified. A result that does not fit saturates, or is undefined behaviour.
    pub(super) fn fixed_point(&mut self, op: FixedPoint, a: Lane, b: Lane, scale: Lane) -> Lane {
        let upward = self.choose_for(&[a.bits, b.bits], 1, Origin::Rounding);
        let terms = self.terms();
        let width = terms.width(a.bits);
        let (down, is_inexact) = rounded_down(terms, op, a.bits, b.bits, scale.bits);
        let step = terms.and(is_inexact, upward);
        let step = terms.resize(step, terms.width(down));
        let rounded = terms.add(down, step);
        let (mut bits, overflow) = (terms.resize(rounded, width), exceeds(terms, op.signed, rounded, width));
        let poison = terms.any([a.poison, b.poison, scale.poison]);

        let mut faults = Vec::new();
        if op.divides {
            faults.extend([b.poison, terms.is_zero(b.bits)]);
        }
        if op.saturates {
            let negative = terms.sign(rounded);
            let bound = if op.signed { signed_bound(terms, negative, width) } else { terms.ones(width) };
            bits = terms.ite(overflow, bound, bits);
        } else {
            faults.push(terms.and_not(overflow, poison));
        }
        let fault = terms.any(faults);
        self.undefined_if(fault, "this overflows or divides by zero, which is undefined behaviour");
        Lane { bits, poison }
    }
}
