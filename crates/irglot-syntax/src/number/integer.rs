//! Integers of any width.

use std::fmt;
use std::ops::Neg;

use num_bigint::{BigInt, Sign};
use num_traits::{One, ToPrimitive};

use crate::limits;

/// An integer of any size. One that fits in 64 signed bits needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Integer(Size);

/// `Big` never holds a value that fits in `Small`, so derived equality is right.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Size {
    Small(i64),
    Big(Box<BigInt>),
}

impl Integer {
    /// Reads digits without sign or prefix. Fails on other text, and past [`limits::INTEGER_DIGITS`].
    pub fn from_digits(digits: &str, radix: u32) -> Option<Self> {
        if digits.len() > limits::INTEGER_DIGITS || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return None;
        }
        match i64::from_str_radix(digits, radix) {
            Ok(small) => Some(small.into()),
            Err(_) => BigInt::parse_bytes(digits.as_bytes(), radix).map(Self::from),
        }
    }

    /// Reads the low `width` bits of little-endian `bytes`.
    pub fn from_le_bytes(bytes: &[u8], width: u32, signed: bool) -> Self {
        if bytes.len() <= 8 {
            let mut word = [0; 8];
            word[..bytes.len()].copy_from_slice(bytes);
            return Self::from(i64::from_le_bytes(word)).wrapped(width, signed);
        }
        Self::from(BigInt::from_signed_bytes_le(bytes)).wrapped(width, signed)
    }

    /// Appends the low `count` bytes of the two's complement, little end first.
    pub fn write_le_bytes(&self, count: usize, out: &mut Vec<u8>) {
        let end = out.len() + count;
        match &self.0 {
            Size::Small(value) => out.extend_from_slice(&value.to_le_bytes()),
            Size::Big(value) => out.extend(value.to_signed_bytes_le()),
        }
        out.resize(end, if self.is_negative() { 0xFF } else { 0 });
    }

    /// The value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Size::Small(value) => Some(value),
            Size::Big(_) => None,
        }
    }

    /// The value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match &self.0 {
            Size::Small(value) => value.to_u128(),
            Size::Big(value) => value.to_u128(),
        }
    }

    /// The value as a `num_bigint` integer, for arithmetic.
    pub fn to_big(&self) -> BigInt {
        match &self.0 {
            Size::Small(value) => BigInt::from(*value),
            Size::Big(value) => (**value).clone(),
        }
    }

    /// Whether the value is 0.
    pub fn is_zero(&self) -> bool {
        self.0 == Size::Small(0)
    }

    /// Whether the value is below 0.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Size::Small(value) => *value < 0,
            Size::Big(value) => value.sign() == Sign::Minus,
        }
    }

    /// The bits that the two's complement needs, without its sign bit.
    fn significant_bits(&self) -> u64 {
        match &self.0 {
            Size::Small(value) => u64::from(64 - (value ^ (value >> 63)).leading_zeros()),
            Size::Big(value) if self.is_negative() => (!&**value).bits(),
            Size::Big(value) => value.bits(),
        }
    }

    /// Whether a signed integer of `width` bits can hold the value.
    pub fn fits_signed(&self, width: u32) -> bool {
        self.is_zero() || self.significant_bits() < u64::from(width)
    }

    /// Whether an unsigned integer of `width` bits can hold the value.
    pub fn fits_unsigned(&self, width: u32) -> bool {
        !self.is_negative() && self.significant_bits() <= u64::from(width)
    }

    /// What the low `width` bits mean as a signed or an unsigned integer.
    pub fn wrapped(self, width: u32, signed: bool) -> Self {
        if if signed { self.fits_signed(width) } else { self.fits_unsigned(width) } {
            return self;
        }
        match self.0 {
            _ if width == 0 => Self::from(0),
            Size::Small(value) if width <= 64 => {
                let top_aligned = value << (64 - width);
                if signed {
                    Self::from(top_aligned >> (64 - width))
                } else {
                    Self::from(top_aligned as u64 >> (64 - width))
                }
            }
            _ => {
                let modulus = BigInt::one() << width;
                let low: BigInt = self.to_big() & (&modulus - 1);
                let is_negative = signed && low.bit(u64::from(width) - 1);
                Self::from(if is_negative { low - modulus } else { low })
            }
        }
    }
}

impl From<i64> for Integer {
    #[inline]
    fn from(value: i64) -> Self {
        Self(Size::Small(value))
    }
}

impl From<i32> for Integer {
    fn from(value: i32) -> Self {
        Self(Size::Small(value.into()))
    }
}

impl From<u64> for Integer {
    fn from(value: u64) -> Self {
        i64::try_from(value).map_or_else(|_| BigInt::from(value).into(), Self::from)
    }
}

impl From<BigInt> for Integer {
    fn from(value: BigInt) -> Self {
        Self(value.to_i64().map_or_else(|| Size::Big(Box::new(value)), Size::Small))
    }
}

impl Neg for Integer {
    type Output = Self;

    fn neg(self) -> Self {
        match self.to_i64().and_then(i64::checked_neg) {
            Some(small) => small.into(),
            None => (-self.to_big()).into(),
        }
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(value) => value.fmt(f),
            Size::Big(value) => value.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Integer;

    #[test]
    fn wraps_at_any_width() {
        assert_eq!(Integer::from(255).wrapped(8, true), Integer::from(-1));
        assert_eq!(Integer::from(-1).wrapped(64, false), Integer::from(u64::MAX));
        assert_eq!(Integer::from(-1).wrapped(65, false).to_string(), "36893488147419103231");
        let big = Integer::from_digits("ffffffffffffffffffffffffffffffff", 16).unwrap();
        assert!(big.fits_unsigned(128) && !big.fits_signed(128));
        assert_eq!(big.wrapped(128, true), Integer::from(-1));
    }

    #[test]
    fn bytes_read_back() {
        let value = -Integer::from_digits("9223372036854775809", 10).unwrap();
        let mut bytes = Vec::new();
        value.write_le_bytes(12, &mut bytes);
        assert_eq!(Integer::from_le_bytes(&bytes, 96, true), value);
        assert_eq!(Integer::from_le_bytes(&[0xFF; 8], 64, false), Integer::from(u64::MAX));
    }
}
