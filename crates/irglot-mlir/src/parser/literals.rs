//! Strings, symbol names and numbers.

use std::borrow::Cow;

use irglot_ir::{Signedness, Type};
use irglot_syntax::{Diagnostic, Float, FloatFormat, Integer, Span, limits};

use super::Parser;
use crate::lexical::{continues_bare_id, plain_len, starts_bare_id};
use crate::{Result, codes};

/// Any number of this many decimal digits fits in 64 bits.
pub(super) const SMALL_DIGITS: usize = 18;

/// A number as it is written, before its type is known.
#[derive(Clone, Copy)]
pub(super) struct Number<'c> {
    pub span: Span,
    pub is_negative: bool,
    pub notation: Notation,
    /// Without the sign and the `0x`.
    digits: &'c str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Decimal,
    Hex,
    Float,
}

pub(super) fn literal_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(codes::LITERAL, span, message)
}

/// The length and the value of the plain decimal integer that `text` starts with, if it is small.
#[inline]
pub(super) fn small_integer(text: &[u8]) -> Option<(usize, i64)> {
    let mut value = 0;
    for (len, &byte) in text.iter().enumerate().take(SMALL_DIGITS) {
        match byte {
            b'0'..=b'9' => value = value * 10 + i64::from(byte - b'0'),
            b'.' | b'x' => break,
            _ => return (len > 0).then_some((len, value)),
        }
    }
    None
}

impl Number<'_> {
    #[inline]
    pub fn to_integer(self) -> Result<Integer> {
        if self.notation != Notation::Decimal || self.digits.len() > SMALL_DIGITS {
            return self.to_large_integer();
        }
        let magnitude = self.digits.bytes().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        Ok(if self.is_negative { -magnitude } else { magnitude }.into())
    }

    fn to_large_integer(self) -> Result<Integer> {
        let radix = match self.notation {
            Notation::Decimal => 10,
            Notation::Hex => 16,
            Notation::Float => return Err(literal_error(self.span, "expected an integer, found a float")),
        };
        let magnitude = Integer::from_digits(self.digits, radix)
            .ok_or_else(|| limits::exceeded(self.span, "digits in an integer", limits::INTEGER_DIGITS))?;
        Ok(if self.is_negative { -magnitude } else { magnitude })
    }

    /// The value, if an integer or index type has room for it. A signless type takes the values
    /// of both readings.
    pub fn to_integer_of(self, parser: &Parser<'_>, ty: Type<'_>) -> Result<Integer> {
        let (width, signedness) = ty.as_integer().unwrap_or((64, Signedness::Signed));
        let value = self.to_integer()?;
        let fits = match signedness {
            Signedness::Unsigned if self.is_negative => false,
            _ if self.is_negative => value.is_negative() && value.fits_signed(width),
            Signedness::Signed => value.fits_signed(width),
            _ => value.fits_unsigned(width),
        };
        if !fits {
            let message =
                format!("`{}` is not a value of `{}`", parser.text(self.span), parser.show_type(ty));
            return Err(literal_error(self.span, message));
        }
        Ok(value)
    }

    /// Decimals are read through a double, as MLIR does even for wider formats. Hex gives the bits.
    pub fn to_float(self, format: FloatFormat) -> Result<Float> {
        match self.notation {
            Notation::Float => {
                let magnitude: f64 = self.digits.parse().unwrap_or(f64::NAN);
                Ok(Float::from_f64(format, if self.is_negative { -magnitude } else { magnitude }))
            }
            Notation::Decimal => Err(literal_error(self.span, "a float needs a decimal point")
                .with_help(format!("write `{}{}.0`", if self.is_negative { "-" } else { "" }, self.digits))),
            Notation::Hex if self.is_negative => {
                Err(literal_error(self.span, "a float in hex gives its bits, and takes no minus sign"))
            }
            Notation::Hex => {
                let bits = Some(self.to_integer()?).filter(|bits| bits.fits_unsigned(format.width()));
                let bits = bits.and_then(|bits| bits.to_u128());
                let too_wide =
                    || literal_error(self.span, format!("these are more bits than `{}` has", format.name()));
                Ok(Float::from_bits(format, bits.ok_or_else(too_wide)?))
            }
        }
    }
}

impl<'c> Parser<'c> {
    /// Whether a number is next.
    #[inline]
    pub fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || self.at("-")
    }

    /// number ::= `-`? (digit+ | `0x` hex-digit+ | digit+ `.` digit* ([eE] [+-]? digit+)?)
    pub(super) fn number(&mut self, what: &str) -> Result<Number<'c>> {
        let start = self.offset();
        let is_negative = self.eat("-");
        if !self.peek().is_ascii_digit() {
            return Err(self.expected(what));
        }
        let cursor = &mut self.cursor;
        let mut digits_start = cursor.offset();
        let notation = if cursor.at("0x") && cursor.peek_at(2).is_ascii_hexdigit() {
            cursor.advance(2);
            digits_start += 2;
            cursor.skip_while(|byte| byte.is_ascii_hexdigit());
            Notation::Hex
        } else {
            cursor.skip_while(|byte| byte.is_ascii_digit());
            if cursor.eat(b'.') { Notation::Float } else { Notation::Decimal }
        };
        if notation == Notation::Float {
            cursor.skip_while(|byte| byte.is_ascii_digit());
            let exponent = 1 + usize::from(matches!(cursor.peek_at(1), b'+' | b'-'));
            if matches!(cursor.peek(), b'e' | b'E') && cursor.peek_at(exponent).is_ascii_digit() {
                cursor.advance(exponent);
                cursor.skip_while(|byte| byte.is_ascii_digit());
            }
        }
        let digits = cursor.text_from(digits_start);
        self.end_token();
        Ok(Number { span: self.span_from(start), is_negative, notation, digits })
    }

    /// Reads an integer of any size. `true` and `false` are 1 and 0.
    pub fn big_integer(&mut self) -> Result<Integer> {
        if let Some((len, value)) = small_integer(self.cursor.rest()) {
            self.take(len);
            return Ok(value.into());
        }
        match self.optional_bool() {
            Some(value) => Ok(i64::from(value).into()),
            None => self.number("an integer")?.to_integer(),
        }
    }

    /// Reads a plain decimal integer if one is next that has at most `width` bits.
    #[inline(always)]
    pub(crate) fn optional_small_integer(&mut self, width: u32) -> Option<i64> {
        let (len, value) =
            small_integer(self.cursor.rest()).filter(|(_, value)| value.unbounded_shr(width) == 0)?;
        self.take(len);
        Some(value)
    }

    /// Reads an integer that `T` has room for.
    pub fn integer_as<T: TryFrom<i64> + TryFrom<u64>>(&mut self) -> Result<T> {
        let start = self.offset();
        if let Some((len, value)) = small_integer(self.cursor.rest())
            && let Ok(value) = T::try_from(value)
        {
            self.take(len);
            return Ok(value);
        }
        let value = self.big_integer()?;
        let fitted = match value.to_i64() {
            Some(small) => T::try_from(small).ok(),
            None => value.to_u64().and_then(|large| T::try_from(large).ok()),
        };
        fitted.ok_or_else(|| literal_error(self.span_from(start), format!("{value} is out of range here")))
    }

    /// Reads an integer of 64 signed bits.
    pub fn integer(&mut self) -> Result<i64> {
        self.integer_as()
    }

    /// Reads an integer of 64 signed bits if a number is next.
    pub fn optional_integer(&mut self) -> Result<Option<i64>> {
        self.at_number().then(|| self.integer()).transpose()
    }

    /// Reads a float, in decimal with a point or as bits in hex.
    pub fn float(&mut self, format: FloatFormat) -> Result<Float> {
        self.number("a float")?.to_float(format)
    }

    /// Reads `true` or `false` if one is next.
    pub fn optional_bool(&mut self) -> Option<bool> {
        if self.eat_keyword("true") { Some(true) } else { self.eat_keyword("false").then_some(false) }
    }

    /// string ::= `"` (any but `"`, `\` and a line feed | `\` ([nt"\] | hex-digit hex-digit))* `"`
    pub fn string_bytes(&mut self) -> Result<Cow<'c, [u8]>> {
        if let [b'"', inside @ ..] = self.cursor.rest()
            && let Some((plain, [b'"', ..])) = inside.split_at_checked(plain_len(inside))
        {
            self.take(plain.len() + 2);
            return Ok(plain.into());
        }
        self.string_with_escapes().map(Cow::Owned)
    }

    #[inline(never)]
    fn string_with_escapes(&mut self) -> Result<Vec<u8>> {
        let start = self.offset();
        if !self.cursor.eat(b'"') {
            return Err(self.expected("a string"));
        }
        let mut unescaped = Vec::new();
        loop {
            let rest = self.cursor.rest();
            let plain = &rest[..plain_len(rest)];
            self.cursor.advance(plain.len());
            unescaped.extend_from_slice(plain);
            if self.cursor.eat(b'"') {
                self.end_token();
                return Ok(unescaped);
            }
            if self.peek() != b'\\' {
                return Err(self.error(self.cursor.span_from(start), "this string is not closed on its line"));
            }
            unescaped.push(self.escape()?);
        }
    }

    fn escape(&mut self) -> Result<u8> {
        let hex = |distance| char::from(self.cursor.peek_at(distance)).to_digit(16);
        let (byte, len) = match (self.cursor.peek_at(1), hex(1), hex(2)) {
            (byte @ (b'"' | b'\\'), ..) => (byte, 2),
            (b'n', ..) => (b'\n', 2),
            (b't', ..) => (b'\t', 2),
            (_, Some(high), Some(low)) => ((high * 16 + low) as u8, 3),
            _ => {
                let error = self.error(self.cursor.next_character(), "unknown escape in a string");
                return Err(
                    error.with_help("the escapes are `\\n`, `\\t`, `\\\"`, `\\\\` and two hex digits")
                );
            }
        };
        self.cursor.advance(len);
        Ok(byte)
    }

    /// Reads a string that names something, and so must be UTF-8.
    pub fn string(&mut self) -> Result<Cow<'c, str>> {
        let start = self.offset();
        let text = match self.string_bytes()? {
            Cow::Borrowed(bytes) => {
                return Ok(self.text(Span::new(start + 1, start + 1 + bytes.len())).into());
            }
            Cow::Owned(bytes) => String::from_utf8(bytes),
        };
        text.map(Cow::Owned).map_err(|_| self.error_from(start, "a name must be UTF-8"))
    }

    /// Reads a bare identifier or a string if one is next.
    pub fn optional_keyword_or_string(&mut self) -> Result<Option<Cow<'c, str>>> {
        if self.peek() == b'"' {
            self.string().map(Some)
        } else {
            Ok(self.optional_keyword().map(Cow::Borrowed))
        }
    }

    /// Reads a bare identifier or a string.
    pub fn keyword_or_string(&mut self) -> Result<Cow<'c, str>> {
        self.optional_keyword_or_string()?.ok_or_else(|| self.mistaken("a keyword or a string"))
    }

    /// symbol-name ::= `@` (bare-id | string)
    pub fn symbol_name(&mut self) -> Result<Cow<'c, str>> {
        let first = self.cursor.peek_at(1);
        if self.peek() != b'@' || !(first == b'"' || starts_bare_id(first)) {
            return Err(self.mistaken("a symbol name such as `@f`"));
        }
        self.cursor.advance(1);
        if first == b'"' {
            return self.string();
        }
        let name = self.cursor.take_word(continues_bare_id);
        self.end_token();
        Ok(name.into())
    }

    /// Reads a [`symbol_name`](Self::symbol_name) if one is next.
    pub fn optional_symbol_name(&mut self) -> Result<Option<Cow<'c, str>>> {
        (self.peek() == b'@').then(|| self.symbol_name()).transpose()
    }
}
