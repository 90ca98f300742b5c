//! Floating-point instructions, on one lane.

use super::{Encoder, Lane, Origin, float_parts};
use crate::program::{Flag, Flags, FloatCondition, FloatOp, FloatType, Side};
use crate::term::{self, Term, Terms};

/// The order of two floats that are not NaN, with -0 below +0.
fn precedes(terms: &mut Terms, a: Term, b: Term) -> Term {
    let (a_negative, b_negative) = (terms.sign(a), terms.sign(b));
    let (a, b) = (terms.magnitude(a), terms.magnitude(b));
    let (smaller, larger) = (terms.ult(a, b), terms.ult(b, a));
    let by_magnitude = terms.ite(a_negative, larger, smaller);
    let signs_differ = terms.xor(a_negative, b_negative);
    terms.ite(signs_differ, a_negative, by_magnitude)
}

fn both_zero(terms: &mut Terms, a: Term, b: Term) -> Term {
    let (a, b) = (terms.is_float_zero(a), terms.is_float_zero(b));
    terms.and(a, b)
}

/// When `nnan` or `ninf` is wrong about one of `values`.
pub(super) fn breaks_flags(terms: &mut Terms, flags: Flags, format: FloatType, values: &[Term]) -> Term {
    let mut broken = Vec::new();
    for &value in values.iter().filter(|_| flags.has(Flag::NNan) || flags.has(Flag::NInf)) {
        let value = terms.numeric(format, value);
        broken.extend(flags.has(Flag::NNan).then(|| terms.is_nan(format, value)));
        broken.extend(flags.has(Flag::NInf).then(|| terms.is_infinite(format, value)));
    }
    terms.any(broken)
}

pub(super) fn compare(
    terms: &mut Terms,
    condition: FloatCondition,
    flags: Flags,
    format: FloatType,
    [a, b]: [Lane; 2],
) -> Lane {
    let [a, b] = [a, b].map(|lane| Lane { bits: terms.numeric(format, lane.bits), ..lane });
    let broken = breaks_flags(terms, flags, format, &[a.bits, b.bits]);
    let poison = terms.any([a.poison, b.poison, broken]);
    let (a, b) = (a.bits, b.bits);
    let holds_if = |bit: u8| if condition as u8 >> bit & 1 == 1 { Term::TRUE } else { Term::FALSE };
    let (if_equal, if_greater, if_less, if_unordered) = (holds_if(0), holds_if(1), holds_if(2), holds_if(3));

    let nans = [terms.is_nan(format, a), terms.is_nan(format, b)];
    let equalities = [terms.eq(a, b), both_zero(terms, a, b)];
    let (unordered, equal, less) = (terms.any(nans), terms.any(equalities), precedes(terms, a, b));
    let if_unequal = terms.ite(less, if_less, if_greater);
    let if_ordered = terms.ite(equal, if_equal, if_unequal);
    Lane { bits: terms.ite(unordered, if_unordered, if_ordered), poison }
}

/// C's `fmod`, from IEEE's remainder: a negative one is short of exactly one divisor.
fn truncated_remainder(terms: &mut Terms, format: FloatType, a: Term, b: Term) -> Term {
    let (dividend, divisor) = (terms.with_sign(Term::FALSE, a), terms.with_sign(Term::FALSE, b));
    let nearest = terms.float(term::FloatOp::Remainder, format, &[dividend, divisor]);
    let raised = terms.float(term::FloatOp::Add, format, &[nearest, divisor]);
    let (is_short, sign) = (terms.sign(nearest), terms.sign(a));
    let magnitude = terms.ite(is_short, raised, nearest);
    terms.with_sign(sign, magnitude)
}

impl Encoder<'_> {
    /// Whether the source aims at a value, and at which. See [`Origin::Aim`].
    fn aim(&mut self, operands: &[Term], width: u32) -> (Term, Term) {
        let aim = match self.side {
            Side::Source => self.choose_for(operands, width + 1, Origin::Aim),
            Side::Target => self.terms().zero(width + 1),
        };
        (self.terms().sign(aim), self.terms().resize(aim, width))
    }

    /// Under `nsz`, a zero may have either sign.
    fn loosen_zero(&mut self, flags: Flags, value: Term) -> Term {
        if !flags.has(Flag::Nsz) {
            return value;
        }
        let flip = self.choose_for(&[value], 1, Origin::ZeroSign);
        let (aims, aim) = self.aim(&[value], self.meaning.terms.width(value));
        let terms = self.terms();
        let (is_zero, sign, wanted) = (terms.is_float_zero(value), terms.sign(value), terms.sign(aim));
        let chosen = terms.ite(aims, wanted, sign);
        let chosen = terms.xor(chosen, flip);
        let sign = terms.ite(is_zero, chosen, sign);
        terms.with_sign(sign, value)
    }

    /// LLVM's rule for a NaN `result`: any sign, and either the preferred payload or that of a NaN operand, quieted
    /// or not. With all choices zero, the first NaN operand passes unchanged.
    pub(super) fn loosen_nan(
        &mut self,
        format: FloatType,
        result: Term,
        from: FloatType,
        operands: &[Term],
    ) -> Term {
        let (width, from_width) = (format.fraction_bits(), from.fraction_bits());
        let (flip, quiet) =
            (self.choose_for(operands, 1, Origin::NanSign), self.choose_for(operands, 1, Origin::NanQuiet));
        let skips: Vec<Term> =
            operands.iter().map(|_| self.choose_for(operands, 1, Origin::NanPayload)).collect();
        let (aims, aim) = self.aim(operands, format.width());
        let terms = self.terms();
        let (wanted, padding) = (terms.fraction(format, aim), terms.zero(width - 1));
        let wants_quiet = terms.sign(wanted);
        let wants_quiet = terms.and(aims, wants_quiet);
        let quiet = terms.xor(quiet, wants_quiet);
        let (mut sign, mut payload) = (Term::FALSE, terms.concat(Term::TRUE, padding));
        let quiet_bit = terms.concat(quiet, padding);
        for (&operand, skip) in operands.iter().zip(skips).rev() {
            // Payloads are aligned at their top bits.
            let aligned = if width <= from_width {
                terms.extract(operand, from_width - width, width)
            } else {
                let (fraction, zeros) = (terms.fraction(from, operand), terms.zero(width - from_width));
                terms.concat(fraction, zeros)
            };
            let offered = terms.or(aligned, quiet_bit);
            let is_payload = if width < from_width { terms.is_nonzero(offered) } else { Term::TRUE };
            let is_other = terms.ne(offered, wanted);
            let is_unwanted = terms.and(aims, is_other);
            let skip = terms.xor(skip, is_unwanted);
            let conditions = [terms.is_nan(from, operand), is_payload, terms.not(skip)];
            let (taken, operand_sign) = (terms.all(conditions), terms.sign(operand));
            (sign, payload) = (terms.ite(taken, operand_sign, sign), terms.ite(taken, offered, payload));
        }
        let wanted_sign = terms.sign(aim);
        let sign = terms.ite(aims, wanted_sign, sign);
        let sign = terms.xor(sign, flip);
        terms.with_nan(format, result, sign, payload)
    }

    fn extremum(&mut self, op: FloatOp, flags: Flags, format: FloatType, a: Term, b: Term) -> Term {
        let mut choose_if =
            |is_open, origin| if is_open { self.choose_for(&[a, b], 1, origin) } else { Term::FALSE };
        let either = choose_if(flags.has(Flag::EitherZero), Origin::ZeroSign);
        // A signalling NaN makes `minnum` a NaN, but any operation may treat it as a quiet one.
        let signals = choose_if(matches!(op, FloatOp::MinNum | FloatOp::MaxNum), Origin::Signalling);
        let terms = self.terms();
        let is_max = matches!(op, FloatOp::MaxNum | FloatOp::Maximum | FloatOp::MaximumNum);
        let first_wins = if is_max { precedes(terms, b, a) } else { precedes(terms, a, b) };
        let zeros = both_zero(terms, a, b);
        let swapped = terms.and(zeros, either);
        let first_wins = terms.xor(first_wins, swapped);
        let ordered = terms.ite(first_wins, a, b);
        let (a_is_nan, b_is_nan) = (terms.is_nan(format, a), terms.is_nan(format, b));
        let [if_a_nan, if_b_nan] = [(a, b), (b, a)].map(|(nan, other)| {
            if matches!(op, FloatOp::Minimum | FloatOp::Maximum) {
                return nan;
            }
            let is_quiet = terms.bit(nan, format.fraction_bits() - 1);
            let spreads = terms.and_not(signals, is_quiet);
            terms.ite(spreads, nan, other)
        });
        let unless_a_nan = terms.ite(b_is_nan, if_b_nan, ordered);
        terms.ite(a_is_nan, if_a_nan, unless_a_nan)
    }

    /// The fast-math flags of an instruction that only passes `lane` on.
    pub(super) fn passed_on(&mut self, flags: Flags, format: FloatType, lane: Lane) -> Lane {
        let broken = breaks_flags(self.terms(), flags, format, &[lane.bits]);
        Lane { bits: self.loosen_zero(flags, lane.bits), poison: self.terms().or(lane.poison, broken) }
    }

    /// Applies `compute` between the effects of the fast-math flags on the operands and on the result.
    pub(super) fn with_fast_math(
        &mut self,
        flags: Flags,
        (from, to): (FloatType, FloatType),
        operands: &[Lane],
        compute: impl FnOnce(&mut Self, &[Term]) -> Term,
    ) -> Lane {
        let given: Vec<Term> = operands.iter().map(|lane| lane.bits).collect();
        let loosened: Vec<Term> = given.iter().map(|&bits| self.loosen_zero(flags, bits)).collect();
        let result = compute(self, &loosened);
        let bits = self.loosen_zero(flags, result);
        let terms = self.terms();
        let broken = [breaks_flags(terms, flags, from, &given), breaks_flags(terms, flags, to, &[result])];
        Lane { bits, poison: terms.any(operands.iter().map(|lane| lane.poison).chain(broken)) }
    }

    pub(super) fn float(&mut self, op: FloatOp, flags: Flags, format: FloatType, operands: &[Lane]) -> Lane {
        // Commuting operands go in the order of their inputs, so that the two sides make their choices alike.
        let mut operands = operands.to_vec();
        if operands.len() > 1 && !matches!(op, FloatOp::Sub | FloatOp::Div | FloatOp::Rem | FloatOp::CopySign)
        {
            operands[..2]
                .sort_by_cached_key(|lane| self.meaning.terms.variables(&[lane.bits]).first().copied());
        }
        self.with_fast_math(flags, (format, format), &operands, |encoder, operands| {
            let (terms, a) = (encoder.terms(), operands[0]);
            let result = match op {
                // These three only touch the sign, even of a NaN.
                FloatOp::Neg => return terms.float_neg(a),
                FloatOp::Abs => return terms.with_sign(Term::FALSE, a),
                FloatOp::CopySign => {
                    let sign = terms.sign(operands[1]);
                    return terms.with_sign(sign, a);
                }
                FloatOp::Canonicalize => {
                    let loose = encoder.loosen_nan(format, a, format, operands);
                    return float_parts::quieted(encoder.terms(), format, loose);
                }
                FloatOp::Sqrt => terms.float(term::FloatOp::Sqrt, format, operands),
                FloatOp::Round(rounding) => {
                    let number = terms.numeric(format, a);
                    float_parts::to_integral(terms, format, rounding, number)
                }
                FloatOp::Add => terms.float(term::FloatOp::Add, format, operands),
                FloatOp::Mul => terms.float(term::FloatOp::Mul, format, operands),
                FloatOp::Div => terms.float(term::FloatOp::Div, format, operands),
                FloatOp::Fma => terms.float(term::FloatOp::MulAdd, format, operands),
                FloatOp::MulAdd => {
                    let fused = terms.float(term::FloatOp::MulAdd, format, operands);
                    let product = terms.float(term::FloatOp::Mul, format, &operands[..2]);
                    let apart = terms.float(term::FloatOp::Add, format, &[product, operands[2]]);
                    let is_fused = encoder.choose_for(operands, 1, Origin::Fusion);
                    encoder.terms().ite(is_fused, fused, apart)
                }
                FloatOp::Sub => {
                    let negated = terms.float_neg(operands[1]);
                    terms.float(term::FloatOp::Add, format, &[a, negated])
                }
                FloatOp::Rem => truncated_remainder(terms, format, a, operands[1]),
                _ => encoder.extremum(op, flags, format, a, operands[1]),
            };
            encoder.loosen_nan(format, result, format, operands)
        })
    }

    pub(super) fn ldexp(&mut self, flags: Flags, format: FloatType, a: Lane, power: Lane) -> Lane {
        let a = Lane { poison: self.terms().or(a.poison, power.poison), ..a };
        self.with_fast_math(flags, (format, format), &[a], |encoder, operands| {
            let scaled = float_parts::scaled(encoder.terms(), format, operands[0], power.bits);
            encoder.loosen_nan(format, scaled, format, operands)
        })
    }

    /// A fraction from 0.5 up to 1, and a 32-bit exponent, which is unspecified for an infinity or a NaN.
    pub(super) fn frexp(&mut self, format: FloatType, Lane { bits: a, poison }: Lane) -> (Lane, Lane) {
        let unspecified = self.choose_for(&[a], 32, Origin::Freeze);
        let terms = self.terms();
        let (biased, fraction) = float_parts::normalized(terms, format, a, 32);
        let parts = [fraction, terms.number(format.exponent_bits(), format.bias() - 1), terms.sign(a)];
        let (scaled, offset) = (terms.concat_all(&parts), terms.number(32, format.bias() - 1));
        let exponent = terms.sub(biased, offset);

        let (is_zero, not_finite, zero) =
            (terms.is_float_zero(a), terms.is_not_finite(format, a), terms.zero(32));
        let exponent = terms.ite(is_zero, zero, exponent);
        let exponent = terms.ite(not_finite, unspecified, exponent);
        let is_special = terms.or(is_zero, not_finite);
        let result = terms.ite(is_special, a, scaled);
        (
            Lane { bits: self.loosen_nan(format, result, format, &[a]), poison },
            Lane { bits: exponent, poison },
        )
    }
}
