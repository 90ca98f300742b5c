//! Numbers and strings.

use irglot_syntax::Diagnostic;

use super::{Parser, Result};
use crate::codes;
use crate::lexer::Kind;
use crate::tree::{DType, DTypeKind, Header, Literal, Value};

const LARGEST_FLOAT16: f64 = 65504.0;

impl Parser<'_> {
    /// number := `-`* (digit+ (`i` width)? | (decimal | `inf` | `nan`) `f` width?)
    pub(super) fn number(&mut self) -> Result<Literal> {
        let (text, span) = self.take(Kind::Number, "a number")?;
        // TVM 0.6 reads a float without its suffix.
        let is_bare_float =
            self.module.header == Header::Old && text.contains(['.', 'e']) && !text.contains('f');
        if is_bare_float { read_number(&format!("{text}f")) } else { read_number(text) }
            .map_err(|reason| Diagnostic::syntax(codes::NUMBER, span, format!("`{text}` {reason}")))
    }

    /// A number as an expression. TVM 0.7 and 0.8 write an `int64` with no suffix, so only its comment tells.
    pub(super) fn literal(&mut self) -> Result<Literal> {
        let number = self.number()?.rounded();
        let comment = self.lexer.cursor.text()[self.previous_end..self.start()].trim_start();
        if let (Some(value), true) = (number.as_int(), comment.starts_with("/* ty=int64 ")) {
            self.read_metadata();
            if self.module.may_be_of_another_release() {
                return Ok(Literal::int(value, DType::INT64));
            }
        }
        Ok(number)
    }

    /// What follows the bracket in TVM 0.6's `int64(1)` and `float64(0.5)`.
    pub(super) fn cast_literal(&mut self, dtype: &str) -> Result<Literal> {
        let (text, span) = self.take(Kind::Number, "a number")?;
        self.expect(b')')?;
        read_number(&format!("{text}{}64", &dtype[..1]))
            .map_err(|reason| Diagnostic::syntax(codes::NUMBER, span, format!("`{text}` {reason}")))
    }

    pub(super) fn integer(&mut self, what: &str) -> Result<(i64, DType)> {
        if self.token.kind != Kind::Number || self.text().contains('f') {
            return Err(self.expected(what));
        }
        let number = self.number()?;
        Ok((number.as_int().unwrap_or_default(), number.dtype()))
    }

    /// string := `"` (character | `\` (`\` | `"` | `n` | `r` | `t` | `x` hex hex))* `"`
    ///
    /// Any other backslash stands for itself, as all do in TVM's parser.
    pub(super) fn string(&mut self) -> Result<Value> {
        let (text, _) = self.take(Kind::String, "a string")?;
        Ok(unescape(&text[1..text.len() - 1]))
    }
}

fn read_number(text: &str) -> std::result::Result<Literal, String> {
    if let Ok(plain) = text.parse::<i32>() {
        return Ok(plain.into());
    }
    let unsigned = text.trim_start_matches('-');
    // Two signs cancel.
    let signed = &text[(text.len() - unsigned.len()) / 2 * 2..];
    let (digits, kind, width) = match (signed.rsplit_once('f'), signed.split_once('i')) {
        (Some((digits, width)), _) => (digits, DTypeKind::Float, width),
        (None, Some((digits, width))) => (digits, DTypeKind::Int, width),
        (None, None) => (signed, DTypeKind::Int, ""),
    };
    let dtype = match width {
        "16" => DType::new(kind, 16),
        "" | "32" => DType::new(kind, 32),
        "64" => DType::new(kind, 64),
        _ => return Err("has a width other than 16, 32 or 64".to_owned()),
    };
    let too_large = |dtype: DType| format!("does not fit in {dtype}");
    if kind == DTypeKind::Float {
        let value: f64 = digits.parse().map_err(|_| malformed(digits))?;
        let fits = match dtype {
            DType::FLOAT16 => value.abs() <= LARGEST_FLOAT16,
            DType::FLOAT32 => (value as f32).is_finite(),
            _ => value.is_finite(),
        };
        let named = digits.ends_with(['f', 'n']);
        return if fits || named { Ok(Literal::float(value, dtype)) } else { Err(too_large(dtype)) };
    }
    let only_digits = digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    let value: i64 =
        digits.parse().map_err(|_| if only_digits { too_large(DType::INT64) } else { malformed(digits) })?;
    let unused_bits = 64 - dtype.bits();
    match value << unused_bits >> unused_bits == value {
        true => Ok(Literal::int(value, dtype)),
        false if width.is_empty() => Ok(value.into()),
        false => Err(too_large(dtype)),
    }
}

fn malformed(digits: &str) -> String {
    match digits.parse::<f64>() {
        Ok(_) => format!("is not an integer: a float is written `{digits}f`"),
        Err(_) if digits[1..].contains(['+', '-']) => {
            "is read as one number: put spaces around the operator".to_owned()
        }
        Err(_) => "is not a number".to_owned(),
    }
}

fn unescape(text: &str) -> Value {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let Some(&first) = rest.first() {
        let hex = |digit: u8| (digit as char).to_digit(16);
        let (byte, length) = match *rest {
            [b'\\', quoted @ (b'\\' | b'"'), ..] => (quoted, 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'x', high, low, ..] => {
                hex(high).zip(hex(low)).map_or((first, 1), |(high, low)| ((high * 16 + low) as u8, 4))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    match String::from_utf8(bytes) {
        Ok(text) => Value::String(text.into()),
        Err(error) => Value::Bytes(error.into_bytes().into()),
    }
}
