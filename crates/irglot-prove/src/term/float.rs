//! Floats as bit patterns: their fields and classes as terms, and their arithmetic on constants.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_apfloat::{Float, FloatConvert, Round, ieee};

use super::{Bits, FloatOp, Op, Term, Terms};
use crate::program::FloatType;

/// How far into selections and changes of sign [`Terms::numeric`] looks.
const NUMERIC_DEPTH: u32 = 6;

/// Runs `$body` with `$float` naming the software float of `$format`.
macro_rules! with_format {
    ($format:expr, $float:ident => $body:expr) => {
        match $format {
            FloatType::Half => with_format!(@ $float = ieee::Half, $body),
            FloatType::BFloat => with_format!(@ $float = ieee::BFloat, $body),
            FloatType::Float => with_format!(@ $float = ieee::Single, $body),
            FloatType::Double => with_format!(@ $float = ieee::Double, $body),
            FloatType::Quad => with_format!(@ $float = ieee::Quad, $body),
        }
    };
    (@ $float:ident = $concrete:ty, $body:expr) => {{
        type $float = $concrete;
        $body
    }};
}

/// The float nearest to a decimal literal.
pub(crate) fn parse_decimal(format: FloatType, text: &str) -> Option<Bits> {
    let pattern =
        with_format!(format, F => F::from_str_r(text, Round::NearestTiesToEven).ok()?.value.to_bits());
    Some(Bits::new(format.width(), pattern))
}

impl Bits {
    /// This float in another format, if that loses nothing. A NaN keeps its payload, and stays signalling.
    pub fn exactly_converted(&self, from: FloatType, to: FloatType) -> Option<Bits> {
        let convert = |bits: &Bits, from: FloatType, to: FloatType| {
            if !with_format!(from, F => F::from_bits(bits.word()).is_nan()) {
                return evaluate(FloatOp::Convert(from), to, bits, bits, bits);
            }
            let payload = bits.word() << (128 - from.fraction_bits()) >> (128 - to.fraction_bits());
            let sign = Bits::from_bool(bits.is_negative());
            sign.concat(&Bits::ones(to.exponent_bits())).concat(&Bits::new(to.fraction_bits(), payload))
        };
        let converted = convert(self, from, to);
        (convert(&converted, to, from) == *self).then_some(converted)
    }

    /// The float of a wider format that is as near to the same edge: to an end of the exponents or else to 1, and
    /// to an end of the fractions.
    pub fn stretched(&self, from: FloatType, to: FloatType) -> Bits {
        let field = self.shift_right(from.fraction_bits()).resize(from.exponent_bits()).word() as u32;
        let added = to.bias() - from.bias();
        let exponent = match field {
            _ if field < from.bias() / 2 => field,
            _ if field <= from.bias() * 3 / 2 => field + added,
            _ => field + 2 * added,
        };
        let seam = from.fraction_bits() / 2;
        let high = self.shift_right(seam).resize(from.fraction_bits() - seam);
        let low = self.resize(seam).sign_extend(seam + to.fraction_bits() - from.fraction_bits());
        let sign = Bits::from_bool(self.is_negative());
        sign.concat(&Bits::new(to.exponent_bits(), exponent.into())).concat(&high).concat(&low)
    }

    /// These bits as a decimal float.
    pub fn to_decimal(&self, format: FloatType) -> String {
        let text = with_format!(format, F => F::from_bits(self.word()).to_string());
        if text.contains(['.', 'E', 'N', 'I']) { text } else { text + ".0" }
    }
}

pub(super) fn evaluate(op: FloatOp, format: FloatType, a: &Bits, b: &Bits, c: &Bits) -> Bits {
    let pattern = with_format!(format, F => {
        let read = |bits: &Bits| F::from_bits(bits.word());
        let result: F = match op {
            FloatOp::Add => (read(a) + read(b)).value,
            FloatOp::Mul => (read(a) * read(b)).value,
            FloatOp::Div => (read(a) / read(b)).value,
            FloatOp::Remainder => read(a).ieee_rem(read(b)).value,
            FloatOp::MulAdd => read(a).mul_add(read(b), read(c)).value,
            FloatOp::Sqrt => square_root(read(a)),
            FloatOp::Convert(from) => with_format!(from, G => G::from_bits(a.word()).convert(&mut false).value),
            FloatOp::FromUnsigned => from_unsigned(a),
        };
        if result.is_nan() { F::NAN.to_bits() } else { result.to_bits() }
    });
    Bits::new(format.width(), pattern)
}

/// Takes the integer root of the significand, with two more bits than are kept and a sticky one.
fn square_root<F: Float>(a: F) -> F {
    if a.is_negative() && !a.is_zero() {
        return F::NAN;
    }
    if !a.is_finite_non_zero() {
        return a;
    }
    let precision = F::PRECISION as i32;
    let exponent = a.ilogb() - (precision - 1);
    let significand = a.scalbn(-exponent).to_u128(128).value;
    let shift = precision + 4 + (exponent - precision).rem_euclid(2);
    let square = BigUint::from(significand) << shift;
    let root = square.sqrt();
    let sticky = u128::from(&root * &root != square);
    let root = root.to_u128().expect("it has at most 116 bits") << 1 | sticky;
    F::from_u128(root).value.scalbn((exponent - shift) / 2 - 1)
}

/// Keeps the top 128 bits, with a sticky bit for the rest, which is enough to round for every format.
fn from_unsigned<F: Float>(bits: &Bits) -> F {
    if bits.width() <= 128 {
        return F::from_u128(bits.word()).value;
    }
    let excess = bits.unsigned().bits().saturating_sub(128) as u32;
    let top = bits.shift_right(excess);
    let sticky = top.shift_left(excess) != *bits;
    F::from_u128(top.word() | u128::from(sticky)).value.scalbn(excess as i32)
}

impl Terms {
    pub fn float(&mut self, op: FloatOp, format: FloatType, arguments: &[Term]) -> Term {
        let arguments: Vec<Term> = match op {
            FloatOp::FromUnsigned => arguments.to_vec(),
            FloatOp::Convert(from) => vec![self.numeric(from, arguments[0])],
            _ => arguments.iter().map(|&argument| self.numeric(format, argument)).collect(),
        };
        self.apply(Op::Float(op, format), format.width(), &arguments)
    }

    /// `value`, unless that is a NaN: then the NaN with this sign and payload, or the preferred payload for zero.
    pub fn with_nan(&mut self, format: FloatType, value: Term, sign: Term, payload: Term) -> Term {
        let (is_empty, preferred) = (self.is_zero(payload), self.signed_min(format.fraction_bits()));
        let parts = [self.ite(is_empty, preferred, payload), self.ones(format.exponent_bits()), sign];
        let (nan, is_nan) = (self.concat_all(&parts), self.is_nan(format, value));
        self.ite(is_nan, nan, value)
    }

    /// Whether the form of `a` shows that it is a NaN.
    fn is_surely_nan(&mut self, format: FloatType, a: Term) -> bool {
        let fraction = self.fraction(format, a);
        let has_payload = self.matches(fraction, Op::Ite).is_some_and(|[condition, substitute, payload]| {
            self.as_constant(substitute).is_some_and(|bits| !bits.is_zero())
                && condition == self.is_zero(payload)
        });
        has_payload && self.is_not_finite(format, a) == Term::TRUE || self.is_nan(format, a) == Term::TRUE
    }

    /// The same number as `a`, or some NaN where `a` is one. It leaves out what [`Self::with_nan`] has added, for
    /// the operations that cannot tell one NaN from another.
    pub fn numeric(&mut self, format: FloatType, a: Term) -> Term {
        self.numeric_within(format, a, NUMERIC_DEPTH)
    }

    fn numeric_within(&mut self, format: FloatType, a: Term, depth: u32) -> Term {
        let Some(depth) = depth.checked_sub(1) else { return a };
        if let Some([condition, then, otherwise]) = self.matches(a, Op::Ite) {
            let number = self.numeric_within(format, otherwise, depth);
            if condition == self.is_nan(format, otherwise) && self.is_surely_nan(format, then) {
                return number;
            }
            let then = self.numeric_within(format, then, depth);
            return self.ite(condition, then, number);
        }
        // Another sign on the magnitude of a float.
        let magnitude = self.magnitude(a);
        match self.matches(magnitude, Op::Extract(0)) {
            Some([whole, ..]) if whole != a && self.width(whole) == format.width() => {
                let number = self.numeric_within(format, whole, depth);
                if number == whole { a } else { self.substitute(a, &[(whole, number)]) }
            }
            _ => a,
        }
    }

    pub fn exponent(&mut self, format: FloatType, a: Term) -> Term {
        self.extract(a, format.fraction_bits(), format.exponent_bits())
    }

    pub fn fraction(&mut self, format: FloatType, a: Term) -> Term {
        self.extract(a, 0, format.fraction_bits())
    }

    /// All but the sign. Magnitudes order as unsigned integers do.
    pub fn magnitude(&mut self, a: Term) -> Term {
        self.extract(a, 0, self.width(a) - 1)
    }

    pub fn with_sign(&mut self, sign: Term, a: Term) -> Term {
        let magnitude = self.magnitude(a);
        self.concat(sign, magnitude)
    }

    pub fn float_neg(&mut self, a: Term) -> Term {
        let sign = self.sign(a);
        let flipped = self.not(sign);
        self.with_sign(flipped, a)
    }

    pub fn is_float_zero(&mut self, a: Term) -> Term {
        let magnitude = self.magnitude(a);
        self.is_zero(magnitude)
    }

    pub fn is_not_finite(&mut self, format: FloatType, a: Term) -> Term {
        let exponent = self.exponent(format, a);
        self.is_ones(exponent)
    }

    pub fn is_nan(&mut self, format: FloatType, a: Term) -> Term {
        let (not_finite, fraction) = (self.is_not_finite(format, a), self.fraction(format, a));
        let no_payload = self.is_zero(fraction);
        self.and_not(not_finite, no_payload)
    }

    pub fn is_infinite(&mut self, format: FloatType, a: Term) -> Term {
        let (not_finite, fraction) = (self.is_not_finite(format, a), self.fraction(format, a));
        let no_payload = self.is_zero(fraction);
        self.and(not_finite, no_payload)
    }

    /// The positive quiet NaN without a payload.
    pub fn preferred_nan(&mut self, format: FloatType) -> Term {
        self.number(format.width(), with_format!(format, F => F::NAN.to_bits()))
    }

    /// `value`, which stands for a float operation's result, with its NaNs made the preferred one.
    fn canonical(&mut self, format: FloatType, value: Term) -> Term {
        let (is_nan, nan) = (self.is_nan(format, value), self.preferred_nan(format));
        self.ite(is_nan, nan, value)
    }

    /// Identities with zeros and powers of two, which spare the solver whole multipliers and dividers.
    pub(super) fn simplify_float(
        &mut self,
        op: FloatOp,
        format: FloatType,
        [a, b, c]: [Term; 3],
    ) -> Option<Term> {
        let operands = &[a, b, c][..Op::Float(op, format).arity()];
        if !matches!(op, FloatOp::Convert(_) | FloatOp::FromUnsigned)
            && operands.iter().any(|&operand| self.is_nan(format, operand) == Term::TRUE)
        {
            return Some(self.preferred_nan(format));
        }
        if operands.len() < 2 {
            return None;
        }
        // Under `nsz` the sign of a zero is no constant, so it may stand first.
        let magnitude = self.magnitude(a);
        let commutes = Op::Float(op, format).commutes();
        let (a, b) = if commutes && self.as_constant(magnitude).is_some() { (b, a) } else { (a, b) };
        let one = u128::from(format.bias()) << format.fraction_bits();
        let (sign, magnitude) = (self.sign(b), self.magnitude(b));
        let magnitude = self.as_constant(magnitude).map(Bits::word);
        let own_sign = self.sign(a);
        let product_sign = self.xor(own_sign, sign);
        match op {
            FloatOp::Add if magnitude == Some(0) => {
                let (is_zero, both_negative) = (self.is_float_zero(a), self.and(own_sign, sign));
                let sign = self.ite(is_zero, both_negative, own_sign);
                let sum = self.with_sign(sign, a);
                Some(self.canonical(format, sum))
            }
            FloatOp::Mul if magnitude == Some(0) => {
                let (not_finite, nan) = (self.is_not_finite(format, a), self.preferred_nan(format));
                let zero = self.with_sign(product_sign, b);
                Some(self.ite(not_finite, nan, zero))
            }
            FloatOp::Mul if magnitude == Some(one) => {
                let product = self.with_sign(product_sign, a);
                Some(self.canonical(format, product))
            }
            FloatOp::MulAdd if magnitude == Some(0) || magnitude == Some(one) => {
                let exact_product = self.float(FloatOp::Mul, format, &[a, b]);
                Some(self.float(FloatOp::Add, format, &[exact_product, c]))
            }
            FloatOp::Div => {
                // Both a power of two and its reciprocal must be normal.
                let magnitude = magnitude.filter(|&bits| bits != 0 && bits < 2 * one)?;
                (magnitude.trailing_zeros() >= format.fraction_bits()).then(|| {
                    let reciprocal = self.number(format.width() - 1, 2 * one - magnitude);
                    let reciprocal = self.concat(sign, reciprocal);
                    self.float(FloatOp::Mul, format, &[a, reciprocal])
                })
            }
            _ => None,
        }
    }
}
