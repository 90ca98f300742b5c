//! Numbers and strings as text.

use std::fmt::Write;

use crate::tree::{DType, Literal};

/// What TVM prints of a float. More are printed only where these would read back as another value.
const USUAL_DIGITS: usize = 6;
const ENOUGH_DIGITS: usize = 17;

/// A constant, which is rounded to its type when it is read.
pub(crate) fn constant(literal: Literal) -> String {
    spell(literal, |read| Literal::float(read, literal.dtype()).rounded().to_f64())
}

/// A number in an attribute, which keeps the precision of a double whatever its suffix.
pub(crate) fn attribute_number(literal: Literal) -> String {
    spell(literal, |read| read)
}

fn spell(literal: Literal, when_read: impl Fn(f64) -> f64) -> String {
    let dtype = literal.dtype();
    let width = if dtype.bits() == 32 { String::new() } else { dtype.bits().to_string() };
    match (literal.as_int(), literal.to_f64()) {
        (Some(value), _) if dtype == DType::BOOL => (if value == 0 { "False" } else { "True" }).to_owned(),
        (Some(value), _) if width.is_empty() => value.to_string(),
        (Some(value), _) => format!("{value}i{width}"),
        (None, value) if value.is_nan() => format!("nanf{width}"),
        (None, value) if value.is_infinite() => format!("{value}f{width}"),
        (None, value) => {
            let reads_back = |text: &String| text.parse().is_ok_and(|read| when_read(read) == value);
            let mut spellings = (USUAL_DIGITS..ENOUGH_DIGITS).map(|digits| general(value, digits));
            format!("{}f{width}", spellings.find(reads_back).unwrap_or_else(|| general(value, ENOUGH_DIGITS)))
        }
    }
}

/// C's `%g`, for a finite value.
fn general(value: f64, digits: usize) -> String {
    let trimmed = |text: &str| {
        (if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }).to_owned()
    };
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>().unwrap_or_default() {
        exponent if (-4..digits as i32).contains(&exponent) => {
            trimmed(&format!("{value:.*}", (digits as i32 - 1 - exponent) as usize))
        }
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

pub(super) fn string(bytes: &[u8]) -> String {
    let mut out = String::from('"');
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => out.extend(['\\', byte as char]),
            b'\n' => out.push_str("\\n"),
            b'\r' => out.push_str("\\r"),
            b'\t' => out.push_str("\\t"),
            b' '..=b'~' => out.push(byte as char),
            _ => _ = write!(out, "\\x{byte:02X}"),
        }
    }
    out + "\""
}
