//! How each language is written, for the formatter and for highlighting.

mod alive;
mod hlo;
mod mlir;
mod relay;

use irglot_fmt::{Style, Verbatim};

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

/// `text` without the white space and the comments that it starts with.
fn skip_comments<'t>(style: &dyn Style, mut text: &'t str) -> &'t str {
    loop {
        text = text.trim_start();
        match style.comment_len(text) {
            Some(len) => text = &text[len..],
            None => return text,
        }
    }
}

/// The length of the string that `text` starts with, in any quotes and over any number of lines.
fn quoted_len(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(text[0], b'\\', text.get(at..)?)?;
        if text[at] == text[0] {
            return Some(at + 1);
        }
        at += 2;
    }
}

fn quoted(text: &str) -> Verbatim {
    quoted_len(text.as_bytes()).map_or(Verbatim::Unclosed, Verbatim::Len)
}

/// From the start of `text` to where its first `open` is closed. Arrows and what is in strings do not count.
fn bracketed(text: &str, open: u8, close: u8) -> Verbatim {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0usize);
    while let Some(skipped) = memchr::memchr3(open, close, b'"', &bytes[at..]) {
        at += skipped;
        let is_arrow = bytes[..=at].ends_with(b"->");
        match bytes[at] {
            b'"' => at += quoted_len(&bytes[at..]).unwrap_or(bytes.len() - at) - 1,
            byte if byte == open => depth += 1,
            _ if is_arrow => {}
            _ if depth <= 1 => return Verbatim::Len(at + 1),
            _ => depth -= 1,
        }
        at += 1;
    }
    Verbatim::Unclosed
}

/// The leading word of `text`, and what follows it after any spaces.
fn split_word(text: &str, is_in_word: impl Fn(u8) -> bool) -> (&str, &str) {
    let (word, rest) =
        text.split_at(text.bytes().take_while(|&byte| byte.is_ascii() && is_in_word(byte)).count());
    (word, rest.trim_start_matches([' ', '\t']))
}
