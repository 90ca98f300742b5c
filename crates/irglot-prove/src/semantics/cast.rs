//! Conversions between types.

use super::instruction::format_of;
use super::integer::{exceeds, signed_bound};
use super::{Encoder, Lane, Origin, float_parts};
use crate::program::{Cast, Flag, Flags, FloatType, POINTER_WIDTH, Type, lane_width};
use crate::term::{self, Term, Terms};

pub(super) fn address(terms: &mut Terms, pointer: Term) -> Term {
    terms.resize(pointer, POINTER_WIDTH)
}

/// A lane of the result is poison if it overlaps one that is.
pub(super) fn bitcast(terms: &mut Terms, lanes: &[Lane], width: u32, is_big_endian: bool) -> Vec<Lane> {
    let least_first = |mut lanes: Vec<Lane>| {
        if is_big_endian {
            lanes.reverse();
        }
        lanes
    };
    let lanes = least_first(lanes.to_vec());
    let from = terms.width(lanes[0].bits);
    let parts: Vec<Term> = lanes.iter().map(|lane| lane.bits).collect();
    let whole = terms.concat_all(&parts);
    let starts = (0..terms.width(whole)).step_by(width as usize);
    let lane = |start: u32| {
        let overlapped = &lanes[(start / from) as usize..(start + width).div_ceil(from) as usize];
        Lane {
            bits: terms.extract(whole, start, width),
            poison: terms.any(overlapped.iter().map(|lane| lane.poison)),
        }
    };
    least_first(starts.map(lane).collect())
}

fn from_integer(terms: &mut Terms, signed: bool, format: FloatType, a: Term) -> Term {
    let negative = if signed { terms.sign(a) } else { Term::FALSE };
    let magnitude = terms.negate_if(negative, a);
    let rounded = terms.float(term::FloatOp::FromUnsigned, format, &[magnitude]);
    terms.with_sign(negative, rounded)
}

/// Rounds toward zero. What does not fit is poison.
fn to_integer(terms: &mut Terms, signed: bool, format: FloatType, width: u32, a: Lane) -> Lane {
    let a = Lane { bits: terms.numeric(format, a.bits), ..a };
    let room = (width + format.fraction_bits()).max(format.exponent_bits() + 1);
    let (exponent, fraction) = (terms.exponent(format, a.bits), terms.fraction(format, a.bits));
    let significand = terms.concat(Term::TRUE, fraction);
    let (significand, wide_exponent) = (terms.resize(significand, room), terms.resize(exponent, room));
    let bias = terms.number(room, format.bias());
    let power = terms.sub(wide_exponent, bias);
    let shifted = terms.shl(significand, power);
    let (whole, zero) = (terms.extract(shifted, format.fraction_bits(), width), terms.zero(width));
    let is_fraction = terms.is_below(exponent, format.bias());
    let magnitude = terms.ite(is_fraction, zero, whole);

    let negative = terms.sign(a.bits);
    let bits = terms.negate_if(negative, magnitude);
    let result_sign = if signed { terms.sign(bits) } else { Term::FALSE };
    let (sign_changed, is_zero) = (terms.xor(result_sign, negative), terms.is_zero(magnitude));
    let wrapped = terms.and_not(sign_changed, is_zero);
    let in_range = terms.is_below(exponent, format.bias() + width);
    let (too_large, not_finite) = (terms.not(in_range), terms.is_not_finite(format, a.bits));
    Lane { bits, poison: terms.any([a.poison, not_finite, too_large, wrapped]) }
}

/// What does not fit gives the nearest bound, and a NaN gives 0.
fn to_integer_saturating(terms: &mut Terms, signed: bool, format: FloatType, width: u32, a: Lane) -> Lane {
    let Lane { bits, poison: misfits } = to_integer(terms, signed, format, width, Lane::defined(a.bits));
    let (negative, zero, ones) = (terms.sign(a.bits), terms.zero(width), terms.ones(width));
    let bound = if signed { signed_bound(terms, negative, width) } else { terms.ite(negative, zero, ones) };
    let is_nan = terms.is_nan(format, a.bits);
    let substitute = terms.ite(is_nan, zero, bound);
    Lane { bits: terms.ite(misfits, substitute, bits), ..a }
}

impl Encoder<'_> {
    pub(super) fn cast(&mut self, op: Cast, flags: Flags, from: &Type, to: &Type, a: Lane) -> Lane {
        let (terms, width) = (self.terms(), lane_width(to));
        let bits = match op {
            Cast::FPExt | Cast::FPTrunc => return self.convert(flags, format_of(from), format_of(to), a),
            Cast::ToInteger { signed } => return to_integer(terms, signed, format_of(from), width, a),
            Cast::ToIntegerSaturating { signed } => {
                return to_integer_saturating(terms, signed, format_of(from), width, a);
            }
            Cast::ToNearestInteger(rounding) => {
                let whole = float_parts::to_integral(terms, format_of(from), rounding, a.bits);
                let exact = to_integer(terms, true, format_of(from), width, Lane::defined(whole));
                let any = self.choose_for(&[a.bits], width, Origin::Freeze);
                self.terms().ite(exact.poison, any, exact.bits)
            }
            Cast::FromInteger { signed } => from_integer(terms, signed, format_of(to), a.bits),
            Cast::PtrToInt => {
                let address = address(terms, a.bits);
                terms.resize(address, width)
            }
            Cast::Bitcast | Cast::SExt | Cast::ZExt | Cast::Trunc => {
                terms.extend(op == Cast::SExt, a.bits, width)
            }
        };
        let terms = self.terms();
        let broken = [
            flags.has(Flag::NNeg).then(|| terms.sign(a.bits)),
            flags.has(Flag::Nsw).then(|| exceeds(terms, true, a.bits, width)),
            flags.has(Flag::Nuw).then(|| exceeds(terms, false, a.bits, width)),
        ];
        let lane = Lane { bits, poison: terms.any(broken.into_iter().flatten().chain([a.poison])) };
        match *to {
            Type::Float(format) => self.passed_on(flags, format, lane),
            _ => lane,
        }
    }

    fn convert(&mut self, flags: Flags, from: FloatType, to: FloatType, a: Lane) -> Lane {
        self.with_fast_math(flags, (from, to), &[a], |encoder, operands| {
            let result = match from.width() < to.width() {
                true => float_parts::widened(encoder.terms(), from, to, operands[0]),
                false => encoder.terms().float(term::FloatOp::Convert(from), to, operands),
            };
            encoder.loosen_nan(to, result, from, operands)
        })
    }
}
