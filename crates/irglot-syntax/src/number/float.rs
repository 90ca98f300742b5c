//! Floating-point values in any format.

use std::fmt;

use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert};

use super::float_format::{FloatFormat, Specials};

/// A floating-point value as its bits. Values compare by bits, so a NaN equals itself.
///
/// It displays as MLIR prints it: six digits if those read back exactly, else all the format's
/// digits, else the bits in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    format: FloatFormat,
    /// Two words, as a `u128` would align everything that holds a float to 16 bytes.
    words: [u64; 2],
}

fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

impl Float {
    /// The value with these bits; any beyond the format's width are dropped.
    pub fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let bits = bits & ones(format.width());
        Self { format, words: [bits as u64, (bits >> 64) as u64] }
    }

    /// The nearest value in `format`, ties to even. One too large becomes infinity, or NaN in a
    /// format without infinity, or the largest value in a format with neither.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        let double = Double::from_bits(value.to_bits().into());
        let bits = match format {
            FloatFormat::F32 => (value as f32).to_bits().into(),
            FloatFormat::F64 => value.to_bits().into(),
            FloatFormat::F80 => {
                FloatConvert::<X87DoubleExtended>::convert(double, &mut false).value.to_bits()
            }
            FloatFormat::F128 => FloatConvert::<Quad>::convert(double, &mut false).value.to_bits(),
            _ => narrowed(format, value).into(),
        };
        Self::from_bits(format, bits)
    }

    /// The format.
    pub fn format(self) -> FloatFormat {
        self.format
    }

    /// The bits.
    pub fn bits(self) -> u128 {
        u128::from(self.words[0]) | u128::from(self.words[1]) << 64
    }

    /// The value as a double, which is exact except for `f80` and `f128`.
    pub fn to_f64(self) -> f64 {
        let double: Double = match self.format {
            FloatFormat::F32 => return f32::from_bits(self.words[0] as u32).into(),
            FloatFormat::F64 => return f64::from_bits(self.words[0]),
            FloatFormat::F80 => X87DoubleExtended::from_bits(self.bits()).convert(&mut false).value,
            FloatFormat::F128 => Quad::from_bits(self.bits()).convert(&mut false).value,
            _ => return widened(self.format, self.words[0]),
        };
        f64::from_bits(double.to_bits() as u64)
    }

    /// Whether the value is neither infinite nor NaN.
    pub fn is_finite(self) -> bool {
        match self.format {
            FloatFormat::F80 => X87DoubleExtended::from_bits(self.bits()).is_finite(),
            FloatFormat::F128 => Quad::from_bits(self.bits()).is_finite(),
            _ => self.to_f64().is_finite(),
        }
    }

    /// Decimal text with a point that reads back to the same bits, if MLIR prints one.
    pub fn to_decimal(self) -> Option<String> {
        if !self.is_finite() {
            return None;
        }
        let six_digits = self.digits(|value| format!("{value:#0$.6}", 0));
        if self.reads_back_from(&six_digits) {
            return Some(six_digits);
        }
        // 59/196 is just above log10(2): the digits that tell all values of the format apart.
        let precision = 2 + self.format.precision() as usize * 59 / 196;
        Some(self.digits(|value| format!("{value:.precision$}"))).filter(|text| text.contains('.'))
    }

    /// Formats through `rustc_apfloat`, whose rounding of decimal digits is LLVM's.
    fn digits(self, show: impl Fn(&dyn fmt::Display) -> String) -> String {
        match self.format {
            FloatFormat::F80 => show(&X87DoubleExtended::from_bits(self.bits())),
            FloatFormat::F128 => show(&Quad::from_bits(self.bits())),
            _ => show(&Double::from_bits(self.to_f64().to_bits().into())),
        }
    }

    fn reads_back_from(self, text: &str) -> bool {
        let bits = match self.format {
            FloatFormat::F32 => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
            FloatFormat::F80 => text.parse::<X87DoubleExtended>().ok().map(|value| value.to_bits()),
            FloatFormat::F128 => text.parse::<Quad>().ok().map(|value| value.to_bits()),
            format => text.parse().ok().map(|value| Self::from_f64(format, value).bits()),
        };
        bits == Some(self.bits())
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_decimal() {
            Some(text) => f.write_str(&text),
            None => write!(f, "0x{:X}", self.bits()),
        }
    }
}

/// Rounds a double to a format that is narrower in both exponent and mantissa.
fn narrowed(format: FloatFormat, value: f64) -> u64 {
    let layout = format.layout();
    let all_ones = ones(layout.exponent_bits + layout.mantissa_bits) as u64;
    let sign_bit = all_ones + 1;
    let sign = if value.is_sign_negative() && format.has_sign() { sign_bit } else { 0 };
    let infinity = all_ones >> layout.mantissa_bits << layout.mantissa_bits;
    let (largest, overflow, nan) = match layout.specials {
        Specials::Ieee => (infinity - 1, sign | infinity, sign | infinity | 1 << (layout.mantissa_bits - 1)),
        Specials::NanAllOnes => (all_ones - 1, sign | all_ones, sign | all_ones),
        Specials::NanNegativeZero => (all_ones, sign_bit, sign_bit),
        Specials::None => (all_ones, sign | all_ones, 0),
    };
    if value.is_nan() || (value < 0.0 && !format.has_sign()) {
        return nan;
    }
    if value.is_infinite() {
        return overflow;
    }

    // Without subnormals, the lowest exponent field holds normal numbers.
    let lowest_field = i32::from(format.has_sign());
    let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(lowest_field - layout.bias);
    let steps = (value.abs() * 2f64.powi(layout.mantissa_bits as i32 - exponent)).round_ties_even() as i64;
    // `steps` includes the leading one, so a carry out of the mantissa raises the exponent.
    let magnitude = ((i64::from(exponent + layout.bias - 1) << layout.mantissa_bits) + steps).max(0) as u64;
    match magnitude {
        0 if layout.specials == Specials::NanNegativeZero => 0,
        _ if magnitude > largest => overflow,
        _ => sign | magnitude,
    }
}

/// The exact value of bits in a format narrower than a double.
fn widened(format: FloatFormat, bits: u64) -> f64 {
    let layout = format.layout();
    let all_ones = ones(layout.exponent_bits + layout.mantissa_bits) as u64;
    let (is_negative, magnitude) = (bits > all_ones, bits & all_ones);
    let field = magnitude >> layout.mantissa_bits;
    let mantissa = magnitude & ones(layout.mantissa_bits) as u64;
    let is_top_field = field == all_ones >> layout.mantissa_bits;
    let scaled = |steps: u64, field: u64| {
        steps as f64 * 2f64.powi(field as i32 - layout.bias - layout.mantissa_bits as i32)
    };
    let value = match layout.specials {
        Specials::Ieee if is_top_field && mantissa == 0 => f64::INFINITY,
        Specials::Ieee if is_top_field => f64::NAN,
        Specials::NanAllOnes if magnitude == all_ones => f64::NAN,
        Specials::NanNegativeZero if is_negative && magnitude == 0 => f64::NAN,
        _ if field == 0 && format.has_sign() => scaled(mantissa, 1),
        _ => scaled(mantissa | 1 << layout.mantissa_bits, field),
    };
    if is_negative { -value } else { value }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat::*;
    use super::*;

    #[test]
    fn every_narrow_value_survives_a_double() {
        for &format in FloatFormat::ALL.iter().filter(|format| format.width() <= 16) {
            for bits in 0..1 << format.width() {
                let value = Float::from_bits(format, bits);
                if !value.to_f64().is_nan() {
                    assert_eq!(Float::from_f64(format, value.to_f64()), value);
                }
            }
        }
    }

    #[test]
    fn rounds_to_even_and_overflows_by_format() {
        assert_eq!(Float::from_f64(F16, 2049.0).to_f64(), 2048.0);
        assert_eq!(Float::from_f64(F16, 65520.0).bits(), 0x7C00);
        assert_eq!(Float::from_f64(F8E4M3FN, 448.0).bits(), 0x7E);
        assert_eq!(Float::from_f64(F8E4M3FN, 1000.0).bits(), 0x7F);
        assert_eq!(Float::from_f64(F4E2M1FN, 1000.0).to_f64(), 6.0);
        assert_eq!(Float::from_f64(F8E5M2FNUZ, -0.0).bits(), 0);
        assert_eq!(Float::from_f64(F8E8M0FNU, 0.25).bits(), 125);
    }

    #[test]
    fn prints_as_mlir_does() {
        let shown = |format, value| Float::from_f64(format, value).to_string();
        assert_eq!(shown(F32, 1.0), "1.000000e+00");
        assert_eq!(shown(F32, -0.0), "-0.000000e+00");
        assert_eq!(shown(F32, 0.123456789), "0.123456791");
        assert_eq!(shown(F32, 16777215.0), "0x4B7FFFFF");
        assert_eq!(shown(F32, f64::INFINITY), "0x7F800000");
        assert_eq!(shown(BF16, 0.1), "1.000980e-01");
        assert_eq!(shown(F64, 1.0 / 3.0), "0.33333333333333331");
    }
}
