//! The float operations that only rearrange sign, exponent and fraction, and so need no theory of floats.

use crate::program::{FloatType, Rounding};
use crate::term::{Term, Terms};

/// Whether `a` has a class whose bit is set in `mask`, as `llvm.is.fpclass` numbers them.
pub(super) fn has_class(terms: &mut Terms, format: FloatType, a: Term, mask: Term) -> Term {
    let [signalling, quiet, classes @ ..]: [Term; 10] = std::array::from_fn(|at| terms.bit(mask, at as u32));
    // The negative classes come first, from the infinity to the zero, and the positive ones mirror them.
    let negative = terms.sign(a);
    let [infinite, normal, subnormal, zero] =
        std::array::from_fn(|at| terms.ite(negative, classes[at], classes[7 - at]));
    let (exponent, fraction) = (terms.exponent(format, a), terms.fraction(format, a));
    let (is_tiny, is_huge, is_plain) =
        (terms.is_zero(exponent), terms.is_ones(exponent), terms.is_zero(fraction));
    let is_quiet = terms.sign(fraction);
    let nan = terms.ite(is_quiet, quiet, signalling);
    let (if_huge, if_tiny) = (terms.ite(is_plain, infinite, nan), terms.ite(is_plain, zero, subnormal));
    let if_finite = terms.ite(is_tiny, if_tiny, normal);
    terms.ite(is_huge, if_huge, if_finite)
}

pub(super) fn quieted(terms: &mut Terms, format: FloatType, a: Term) -> Term {
    let (is_nan, nan) = (terms.is_nan(format, a), terms.preferred_nan(format));
    let quiet = terms.or(a, nan);
    terms.ite(is_nan, quiet, a)
}

/// The biased exponent, in `width` bits, and the fraction that a finite `a` would have if exponents had no lower end.
pub(super) fn normalized(terms: &mut Terms, format: FloatType, a: Term, width: u32) -> (Term, Term) {
    let (field, fraction) = (terms.exponent(format, a), terms.fraction(format, a));
    let is_subnormal = terms.is_zero(field);
    let (zeros, one) = (terms.leading_zeros(fraction), terms.like(fraction, 1));
    let shift = terms.add(zeros, one);
    let shifted = terms.shl(fraction, shift);
    let (field, zeros) = (terms.resize(field, width), terms.resize(zeros, width));
    let below_normal = terms.neg(zeros);
    (terms.ite(is_subnormal, below_normal, field), terms.ite(is_subnormal, shifted, fraction))
}

/// The same number in a wider format. A NaN stays one.
pub(super) fn widened(terms: &mut Terms, from: FloatType, to: FloatType, a: Term) -> Term {
    let a = terms.numeric(from, a);
    let (mut exponent, mut fraction) = (terms.exponent(from, a), terms.fraction(from, a));
    if from.exponent_bits() < to.exponent_bits() {
        let width = to.exponent_bits();
        (exponent, fraction) = normalized(terms, from, a, width);
        let (added, zero, ones) =
            (terms.number(width, to.bias() - from.bias()), terms.zero(width), terms.ones(width));
        let (rebased, is_zero, not_finite) =
            (terms.add(exponent, added), terms.is_float_zero(a), terms.is_not_finite(from, a));
        let finite = terms.ite(is_zero, zero, rebased);
        exponent = terms.ite(not_finite, ones, finite);
    }
    let parts = [terms.zero(to.fraction_bits() - from.fraction_bits()), fraction, exponent, terms.sign(a)];
    terms.concat_all(&parts)
}

/// Whether to go away from zero, when `dropped` is lost from a magnitude and `half` is half a step.
fn rounds_away(
    terms: &mut Terms,
    rounding: Rounding,
    [negative, is_odd]: [Term; 2],
    dropped: Term,
    half: Term,
) -> Term {
    let is_inexact = terms.is_nonzero(dropped);
    let (is_above, is_tie) = (terms.ult(half, dropped), terms.eq(half, dropped));
    let wants_to = match rounding {
        Rounding::TowardZero => Term::FALSE,
        Rounding::Down => negative,
        Rounding::Up => terms.not(negative),
        Rounding::TiesAway => terms.or(is_above, is_tie),
        Rounding::TiesToEven => terms.ite(is_tie, is_odd, is_above),
    };
    terms.and(is_inexact, wants_to)
}

/// `magnitude` rounded to a multiple of two to the power of `places`.
fn rounded(terms: &mut Terms, rounding: Rounding, negative: Term, magnitude: Term, places: Term) -> Term {
    let (zero, one) = (terms.like(magnitude, 0), terms.like(magnitude, 1));
    let step = terms.shl(one, places);
    let (mask, half) = (terms.sub(step, one), terms.lshr(step, one));
    let (kept, dropped, last) =
        (terms.and_not(magnitude, mask), terms.and(magnitude, mask), terms.and(magnitude, step));
    let is_odd = terms.is_nonzero(last);
    let away = rounds_away(terms, rounding, [negative, is_odd], dropped, half);
    let increment = terms.ite(away, step, zero);
    terms.add(kept, increment)
}

/// Rounds to a whole number. A NaN stays one.
pub(super) fn to_integral(terms: &mut Terms, format: FloatType, rounding: Rounding, a: Term) -> Term {
    let (negative, magnitude, exponent) = (terms.sign(a), terms.magnitude(a), terms.exponent(format, a));
    let (width, first_whole) = (format.width() - 1, format.bias() + format.fraction_bits());

    // A carry out of the fraction raises the exponent, as it must. From 1 up to 2 the exponent's last bit is set,
    // which rightly makes the number odd.
    let (wide_exponent, limit) = (terms.resize(exponent, width), terms.number(width, first_whole));
    let places = terms.sub(limit, wide_exponent);
    let from_one = rounded(terms, rounding, negative, magnitude, places);

    let [half, one] = [format.bias() - 1, format.bias()]
        .map(|exponent| terms.number(width, u128::from(exponent) << format.fraction_bits()));
    let (away, zero) =
        (rounds_away(terms, rounding, [negative, Term::FALSE], magnitude, half), terms.zero(width));
    let below_one = terms.ite(away, one, zero);

    let (is_small, has_places) =
        (terms.is_below(exponent, format.bias()), terms.is_below(exponent, first_whole));
    let whole = terms.ite(is_small, below_one, from_one);
    let whole = terms.ite(has_places, whole, magnitude);
    terms.concat(negative, whole)
}

/// `a` times two to the signed `power`. A NaN stays one.
pub(super) fn scaled(terms: &mut Terms, format: FloatType, a: Term, power: Term) -> Term {
    let (width, places) = (format.width() - 1, format.fraction_bits());
    let room = terms.width(power).max(format.exponent_bits() + 1) + 2;
    let (exponent, fraction) = normalized(terms, format, a, room);
    let power = terms.extend(true, power, room);
    let exponent = terms.add(exponent, power);
    let field = terms.resize(exponent, format.exponent_bits());
    let normal = terms.concat(field, fraction);

    // Past this many places, all is lost and less than half a step.
    let (one, most) = (terms.number(room, 1u32), terms.number(room, places + 2));
    let lost = terms.sub(one, exponent);
    let lost = terms.min(false, lost, most);
    let (lost, significand) = (terms.resize(lost, width), terms.concat(Term::TRUE, fraction));
    let significand = terms.resize(significand, width);
    let significand = rounded(terms, Rounding::TiesToEven, Term::FALSE, significand, lost);
    let subnormal = terms.lshr(significand, lost);

    let highest = terms.number(room, 2 * format.bias());
    let infinity = terms.number(width, u128::from(2 * format.bias() + 1) << places);
    let (underflows, overflows) = (terms.less(true, exponent, one), terms.less(true, highest, exponent));
    let magnitude = terms.ite(underflows, subnormal, normal);
    let (sign, magnitude) = (terms.sign(a), terms.ite(overflows, infinity, magnitude));
    let is_special = [terms.is_float_zero(a), terms.is_not_finite(format, a)];
    let (is_special, result) = (terms.any(is_special), terms.concat(sign, magnitude));
    terms.ite(is_special, a, result)
}
