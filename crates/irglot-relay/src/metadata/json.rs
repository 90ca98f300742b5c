//! As much JSON as the metadata uses, read in place so that errors have spans and tensors stay in the source.

use std::borrow::Cow;
use std::fmt::Write;

use irglot_syntax::{Cursor, Diagnostic, Span};

use crate::codes;

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

pub(super) fn damaged(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(codes::METADATA, span, message)
}

pub(super) struct Reader<'s> {
    pub cursor: Cursor<'s>,
}

impl<'s> Reader<'s> {
    /// Skips white space, and gives the offset of what follows.
    pub fn start(&mut self) -> usize {
        self.cursor.skip_while(|byte| byte.is_ascii_whitespace());
        self.cursor.offset()
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        damaged(self.cursor.next_character(), format!("expected {what} in the metadata's JSON"))
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.start();
        self.cursor.eat(byte)
    }

    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&format!("`{}`", byte as char))) }
    }

    fn sequence(&mut self, open: u8, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    /// array := `[` (item (`,` item)*)? `]`
    pub fn array<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.sequence(b'[', b']', |reader| item(reader).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// object := `{` (string `:` value (`,` string `:` value)*)? `}`
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, &str, Span) -> Result<()>) -> Result<()> {
        self.sequence(b'{', b'}', |reader| {
            let (key, span) = reader.string()?;
            reader.expect(b':')?;
            member(reader, &key, span)
        })
    }

    /// index := digit+
    pub fn index(&mut self) -> Result<(usize, Span)> {
        let start = self.start();
        match self.cursor.take_while(|byte| byte.is_ascii_digit()) {
            "" => Err(self.expected("an index")),
            digits => Ok((digits.parse().unwrap_or(usize::MAX), self.cursor.span_from(start))),
        }
    }

    /// The contents of a string, and where they are between the quotes.
    pub fn string(&mut self) -> Result<(Cow<'s, str>, Span)> {
        self.expect(b'"')?;
        let start = self.cursor.offset();
        let mut text = Cow::Borrowed("");
        loop {
            let from = self.cursor.offset();
            let Some(length) = memchr::memchr2(b'"', b'\\', self.cursor.rest()) else {
                return Err(damaged(
                    Span::new(start - 1, start),
                    "this string of the metadata is never closed",
                ));
            };
            self.cursor.advance(length);
            text += self.cursor.text_from(from);
            let span = self.cursor.span_from(start);
            if self.cursor.eat(b'"') {
                return Ok((text, span));
            }
            text.to_mut().push(self.escape()?);
        }
    }

    fn escape(&mut self) -> Result<char> {
        let start = self.cursor.offset();
        let letter = self.cursor.peek_at(1);
        self.cursor.advance(2);
        let character = match letter {
            b'"' | b'\\' | b'/' => Some(letter as char),
            b'n' => Some('\n'),
            b'r' => Some('\r'),
            b't' => Some('\t'),
            b'b' => Some('\u{8}'),
            b'f' => Some('\u{c}'),
            b'u' => {
                let first = self.code_unit();
                let paired =
                    first.is_some_and(|unit| (0xD800..0xDC00).contains(&unit)) && self.cursor.eat_str("\\u");
                let second = if paired { self.code_unit() } else { None };
                char::decode_utf16(first.into_iter().chain(second)).next().and_then(|decoded| decoded.ok())
            }
            _ => None,
        };
        character.ok_or_else(|| damaged(Span::new(start, start + 1), "this is not an escape of JSON"))
    }

    fn code_unit(&mut self) -> Option<u16> {
        let start = self.cursor.offset();
        self.cursor.advance(4);
        u16::from_str_radix(self.cursor.text_from(start), 16).ok()
    }
}

/// `text` as a JSON string.
pub(super) fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            ..' ' => _ = write!(out, "\\u{:04x}", character as u32),
            _ => out.push(character),
        }
    }
    out + "\""
}
