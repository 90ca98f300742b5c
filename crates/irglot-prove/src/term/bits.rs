//! Bit vectors of any width, with the arithmetic of SMT-LIB.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{ToPrimitive, Zero};

/// A concrete bit vector. The operands of a binary operation have one width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bits {
    width: u32,
    digits: Digits,
}

/// `Word` exactly when the width is at most 128, so that equal vectors compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Digits {
    Word(u128),
    Wide(BigUint),
}

fn modulus(width: u32) -> BigUint {
    BigUint::from(1u8) << width
}

impl Bits {
    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: u128) -> Self {
        let digits = match width {
            ..=128 => Digits::Word(value & (u128::MAX >> (128 - width))),
            _ => Digits::Wide(value.into()),
        };
        Self { width, digits }
    }

    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    pub fn from_unsigned(width: u32, value: BigUint) -> Self {
        let value = value & (modulus(width) - 1u8);
        match value.to_u128() {
            Some(word) => Self::new(width, word),
            None => Self { width, digits: Digits::Wide(value) },
        }
    }

    pub fn from_signed(width: u32, value: &BigInt) -> Self {
        let magnitude = Self::from_unsigned(width, value.magnitude().clone());
        if value.sign() == Sign::Minus { magnitude.neg() } else { magnitude }
    }

    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    pub fn ones(width: u32) -> Self {
        Self::zero(width).not()
    }

    pub fn power_of_two(width: u32, exponent: u32) -> Self {
        Self::new(width, 1).shift_left(exponent)
    }

    pub fn signed_min(width: u32) -> Self {
        Self::power_of_two(width, width - 1)
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn unsigned(&self) -> BigUint {
        match &self.digits {
            Digits::Word(word) => (*word).into(),
            Digits::Wide(wide) => wide.clone(),
        }
    }

    pub fn signed(&self) -> BigInt {
        let magnitude = BigInt::from(self.magnitude().unsigned());
        if self.is_negative() { -magnitude } else { magnitude }
    }

    /// The unsigned value, or `u128::MAX` if it is larger.
    #[inline]
    pub fn word(&self) -> u128 {
        match &self.digits {
            Digits::Word(word) => *word,
            Digits::Wide(wide) => wide.to_u128().unwrap_or(u128::MAX),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        match &self.digits {
            Digits::Word(word) => *word == 0,
            Digits::Wide(wide) => wide.is_zero(),
        }
    }

    pub fn is_ones(&self) -> bool {
        self.not().is_zero()
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.digits {
            Digits::Word(word) => word >> (self.width - 1) != 0,
            Digits::Wide(wide) => wide.bit(u64::from(self.width) - 1),
        }
    }

    /// The exponent, if this is a power of two.
    pub fn exact_log2(&self) -> Option<u32> {
        let value = self.unsigned();
        (value.count_ones() == 1).then(|| value.bits() as u32 - 1)
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        on_words: impl FnOnce(u128, u128) -> u128,
        on_wide: impl FnOnce(BigUint, BigUint) -> BigUint,
    ) -> Self {
        match (&self.digits, &other.digits) {
            (Digits::Word(a), Digits::Word(b)) => Self::new(self.width, on_words(*a, *b)),
            _ => Self::from_unsigned(self.width, on_wide(self.unsigned(), other.unsigned())),
        }
    }

    #[inline]
    pub fn not(&self) -> Self {
        self.combine(self, |a, _| !a, |a, _| modulus(self.width) - 1u8 - a)
    }

    #[inline]
    pub fn neg(&self) -> Self {
        self.combine(self, |a, _| a.wrapping_neg(), |a, _| modulus(self.width) - a)
    }

    #[inline]
    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    #[inline]
    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    #[inline]
    pub fn xor(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Self {
        self.combine(other, u128::wrapping_add, |a, b| a + b)
    }

    #[inline]
    pub fn mul(&self, other: &Self) -> Self {
        self.combine(other, u128::wrapping_mul, |a, b| a * b)
    }

    /// All ones when `other` is zero.
    pub fn udiv(&self, other: &Self) -> Self {
        if other.is_zero() { Self::ones(self.width) } else { self.combine(other, |a, b| a / b, |a, b| a / b) }
    }

    /// The dividend when `other` is zero.
    pub fn urem(&self, other: &Self) -> Self {
        if other.is_zero() { self.clone() } else { self.combine(other, |a, b| a % b, |a, b| a % b) }
    }

    pub fn magnitude(&self) -> Self {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    #[inline]
    pub fn shift_left(&self, amount: u32) -> Self {
        if amount >= self.width {
            return Self::zero(self.width);
        }
        self.combine(self, |a, _| a << amount, |a, _| a << amount)
    }

    #[inline]
    pub fn shift_right(&self, amount: u32) -> Self {
        if amount >= self.width {
            return Self::zero(self.width);
        }
        self.combine(self, |a, _| a >> amount, |a, _| a >> amount)
    }

    pub fn shift_right_signed(&self, amount: u32) -> Self {
        if self.is_negative() { self.not().shift_right(amount).not() } else { self.shift_right(amount) }
    }

    /// The value as a shift amount, which needs to go no higher than the width.
    #[inline]
    pub fn shift_amount(&self) -> u32 {
        self.word().min(self.width.into()) as u32
    }

    #[inline]
    pub fn unsigned_less(&self, other: &Self) -> bool {
        match (&self.digits, &other.digits) {
            (Digits::Word(a), Digits::Word(b)) => a < b,
            _ => self.unsigned() < other.unsigned(),
        }
    }

    #[inline]
    pub fn signed_less(&self, other: &Self) -> bool {
        match self.is_negative().cmp(&other.is_negative()) {
            Ordering::Equal => self.unsigned_less(other),
            order => order == Ordering::Greater,
        }
    }

    /// Truncates, or extends with zeros.
    #[inline]
    pub fn resize(&self, width: u32) -> Self {
        match &self.digits {
            Digits::Word(word) => Self::new(width, *word),
            Digits::Wide(wide) => Self::from_unsigned(width, wide.clone()),
        }
    }

    pub fn sign_extend(&self, width: u32) -> Self {
        if self.is_negative() { self.not().resize(width).not() } else { self.resize(width) }
    }

    #[inline]
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width + low.width;
        self.resize(width).shift_left(low.width).or(&low.resize(width))
    }
}
