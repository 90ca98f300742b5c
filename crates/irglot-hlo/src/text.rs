//! How XLA spells strings, numbers and lists.

use std::fmt::{self, Display, Write};

/// The items with `separator` between them.
pub(crate) fn joined<I>(items: I, separator: &str) -> impl Display
where
    I: IntoIterator<Item: Display> + Clone,
{
    fmt::from_fn(move |f| {
        for (index, item) in items.clone().into_iter().enumerate() {
            f.write_str(if index == 0 { "" } else { separator })?;
            item.fmt(f)?;
        }
        Ok(())
    })
}

/// Writes what stands before item `index` of a tuple or an operand list, where XLA numbers every fifth.
pub(crate) fn write_separator(out: &mut impl Write, index: usize) -> fmt::Result {
    match index {
        0 => Ok(()),
        _ if index.is_multiple_of(5) => write!(out, ", /*index={index}*/"),
        _ => out.write_str(", "),
    }
}

/// Whether XLA prints these bytes in a string as they are.
pub(crate) fn is_plain(bytes: &[u8]) -> bool {
    // Without an early exit the loop compiles to vector instructions.
    bytes.iter().fold(true, |all, &byte| all & is_plain_byte(byte))
}

#[inline(always)]
pub(crate) fn is_plain_byte(byte: u8) -> bool {
    (byte.wrapping_sub(b' ') <= b'~' - b' ') & (byte != b'"') & (byte != b'\'') & (byte != b'\\')
}

/// The bytes in double quotes, with C escapes.
pub(crate) fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for &byte in bytes {
            match byte {
                b'\n' => f.write_str("\\n")?,
                b'\r' => f.write_str("\\r")?,
                b'\t' => f.write_str("\\t")?,
                b'"' | b'\'' | b'\\' => write!(f, "\\{}", char::from(byte))?,
                b' '..=b'~' => f.write_char(char::from(byte))?,
                _ => write!(f, "\\{byte:03o}")?,
            }
        }
        f.write_char('"')
    })
}

/// The bytes that the inside of a string stands for, or the offset of a bad escape.
pub(crate) fn unescape(text: &str) -> Result<Vec<u8>, usize> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        bytes.extend_from_slice(&rest[..backslash]);
        let offset = text.len() - rest.len() + backslash;
        rest = read_escape(&rest[backslash + 1..], &mut bytes).ok_or(offset)?;
    }
    bytes.extend_from_slice(rest);
    Ok(bytes)
}

/// Decodes what follows a backslash, and gives the text after it.
fn read_escape<'a>(text: &'a [u8], bytes: &mut Vec<u8>) -> Option<&'a [u8]> {
    let number = |text: &'a [u8], radix: u32, most: usize| {
        let count = text.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        let value = u32::from_str_radix(str::from_utf8(&text[..count]).ok()?, radix).ok()?;
        Some((value, count, &text[count..]))
    };
    let (&first, rest) = text.split_first()?;
    let (value, _, rest) = match first {
        b'0'..=b'7' => number(text, 8, 3)?,
        b'x' | b'X' => number(rest, 16, usize::MAX)?,
        b'u' | b'U' => {
            let digits = if first == b'u' { 4 } else { 8 };
            let (value, _, rest) = number(rest, 16, digits).filter(|found| found.1 == digits)?;
            bytes.extend_from_slice(char::from_u32(value)?.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(rest);
        }
        b'a' => (7, 1, rest),
        b'b' => (8, 1, rest),
        b't' => (9, 1, rest),
        b'n' => (10, 1, rest),
        b'v' => (11, 1, rest),
        b'f' => (12, 1, rest),
        b'r' => (13, 1, rest),
        b'\\' | b'?' | b'\'' | b'"' => (first.into(), 1, rest),
        _ => return None,
    };
    bytes.push(u8::try_from(value).ok()?);
    Some(rest)
}

/// The length of the `{…}` that `text` starts with. Braces in strings do not count.
pub(crate) fn braced_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0usize, 0);
    loop {
        at += memchr::memchr3(b'{', b'}', b'"', text.get(at..)?)?;
        match text[at] {
            b'{' => depth += 1,
            b'}' if depth <= 1 => return Some(at + 1),
            b'}' => depth -= 1,
            _ => at += quoted_length(&text[at..])?.0 - 1,
        }
        at += 1;
    }
}

/// The length of the string that `text` starts with, quotes included, and whether it has an escape.
#[inline]
pub(crate) fn quoted_length(text: &[u8]) -> Option<(usize, bool)> {
    let (quote, mut at, mut has_escape) = (*text.first()?, 1, false);
    loop {
        at += memchr::memchr2(quote, b'\\', text.get(at..)?)?;
        if text[at] == quote {
            return Some((at + 1, has_escape));
        }
        has_escape = true;
        at += 2;
    }
}

/// A backend config or frontend attribute: bare if it is one `{…}`, else as a string.
pub(crate) fn bare_or_quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        let trimmed = bytes.trim_ascii();
        let is_braced = trimmed.starts_with(b"{") && braced_length(trimmed) == Some(trimmed.len());
        match str::from_utf8(bytes) {
            Ok(text) if is_braced => f.write_str(text),
            _ => quoted(bytes).fmt(f),
        }
    })
}

/// C's `%.{digits}g`.
pub(crate) fn general(value: f64, digits: usize) -> String {
    if !value.is_finite() {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        return format!("{sign}{}", if value.is_nan() { "nan" } else { "inf" });
    }
    fn trimmed(number: &str) -> &str {
        if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
    }
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    if (-4..digits as i32).contains(&exponent) {
        trimmed(&format!("{value:.*}", (digits as i32 - 1 - exponent) as usize)).to_owned()
    } else {
        format!("{}e{exponent:+03}", trimmed(mantissa))
    }
}

/// The start of `value`'s text, for a message. It takes no longer for a huge value.
pub(crate) fn brief(value: impl Display) -> String {
    const MOST: usize = 160;
    struct Bounded(String);
    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fits = text.floor_char_boundary(MOST - self.0.len());
            self.0.push_str(&text[..fits]);
            if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }
    let mut bounded = Bounded(String::new());
    if write!(bounded, "{value}").is_err() {
        bounded.0.push_str("...");
    }
    bounded.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_in_c() {
        let shown = [100000.0, 1e6, 0.0001, 1.5e-5, -0.0, 0.1234567].map(|value| general(value, 6));
        assert_eq!(shown, ["100000", "1e+06", "0.0001", "1.5e-05", "-0", "0.123457"]);
    }

    #[test]
    fn escapes_read_back() {
        let bytes = unescape(r#"a\x41\101\u00e9\n\"'"#).unwrap();
        assert_eq!(quoted(&bytes).to_string(), r#""aAA\303\251\n\"\'""#);
        assert_eq!(unescape(r"ab\q"), Err(2));
        assert_eq!(unescape(r"\x100"), Err(0));
    }
}
