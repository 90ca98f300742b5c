//! How each language is written, for the formatter and for highlighting.

mod alive;
mod hlo;
mod mlir;
mod relay;

use irglot_fmt::Style;

use crate::Language;

pub(crate) fn of(language: Language) -> &'static dyn Style {
    match language.current() {
        Language::Hlo => &hlo::Hlo,
        Language::Relay => &relay::Relay,
        Language::Alive => &alive::Alive,
        _ => &mlir::Mlir,
    }
}

/// The length of the comment that `rest` starts with, if that runs from `marker` to the end of the line.
fn line_comment_len(rest: &str, marker: &str) -> Option<usize> {
    rest.starts_with(marker)
        .then(|| rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())].trim_end_matches([' ', '\t']).len())
}

/// The length from the bracket that `text` starts with to the one that closes it. Arrows and what is
/// in strings do not count.
fn bracketed_len(text: &str, open: u8, close: u8) -> Option<usize> {
    let (bytes, mut depth, mut is_in_string) = (text.as_bytes(), 0usize, false);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if is_in_string => at += 1,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'-' if bytes.get(at + 1) == Some(&b'>') => at += 1,
            _ if byte == open => depth += 1,
            _ if byte == close && depth <= 1 => return Some(at + 1),
            _ if byte == close => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    None
}

/// The leading word of `text`, and what follows it after any spaces.
fn split_word(text: &str, is_in_word: impl Fn(u8) -> bool) -> (&str, &str) {
    let (word, rest) =
        text.split_at(text.bytes().take_while(|&byte| byte.is_ascii() && is_in_word(byte)).count());
    (word, rest.trim_start_matches([' ', '\t']))
}
