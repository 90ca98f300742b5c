//! Tokens. Each method first skips white space and comments.

use std::fmt::Display;

use irglot_syntax::{Cursor, Diagnostic, Span, is_name_byte, limits, with_stack};

use super::Parsed;
use crate::codes::UNEXPECTED;
use crate::text::{braced_length, brief, quoted_length, unescape};

#[derive(Clone, Copy)]
pub(super) struct Lexer<'s> {
    pub cursor: Cursor<'s>,
    depth: usize,
}

#[inline(always)]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    is_name_byte(byte) | (byte == b'-')
}

#[inline]
pub(crate) fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { cursor: Cursor::new(text), depth: 0 }
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.cursor.peek() {
                byte @ b'0'.. => return byte,
                b' ' | b'\n' | b'\t' | b'\r' => self.cursor.advance(1),
                b'/' if self.skip_comment() => {}
                byte => return byte,
            }
        }
    }

    /// comment ::= '//' any* line-end | '/*' any* '*/'
    fn skip_comment(&mut self) -> bool {
        let rest = self.cursor.rest();
        let length = match rest {
            [b'/', b'/', ..] => Some(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
            [b'/', b'*', body @ ..] => {
                memchr::memchr_iter(b'/', body).find(|&at| at > 0 && body[at - 1] == b'*').map(|at| at + 3)
            }
            _ => None,
        };
        length.map(|length| self.cursor.advance(length)).is_some()
    }

    /// The offset of the next token.
    #[inline]
    pub fn start(&mut self) -> usize {
        self.peek();
        self.cursor.offset()
    }

    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        self.cursor.span_from(start)
    }

    pub fn at_end(&mut self) -> bool {
        self.peek() == 0 && self.cursor.at_end()
    }

    /// Reads `byte` if it is the next token, and else stays at the end of the last one.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let before = self.cursor.offset();
        let found = self.peek() == byte;
        self.cursor.seek(if found { self.cursor.offset() + 1 } else { before });
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(format_args!("`{}`", char::from(byte)))) }
    }

    pub fn eat_str(&mut self, text: &str) -> bool {
        let before = self.cursor.offset();
        self.peek();
        let found = self.cursor.eat_str(text);
        if !found {
            self.cursor.seek(before);
        }
        found
    }

    pub fn expect_str(&mut self, text: &str) -> Parsed<()> {
        if self.eat_str(text) { Ok(()) } else { Err(self.expected(format_args!("`{text}`"))) }
    }

    /// word ::= [a-zA-Z_] [a-zA-Z0-9_.-]*
    ///
    /// Gives the empty text if no word is next.
    #[inline]
    pub fn word(&mut self) -> &'s str {
        if starts_word(self.peek()) { self.cursor.take_word(is_word_byte) } else { "" }
    }

    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek();
        let found = self.cursor.at(keyword) && !is_word_byte(self.cursor.peek_at(keyword.len()));
        self.cursor.advance(if found { keyword.len() } else { 0 });
        found
    }

    /// name ::= '%'? word
    ///
    /// The span includes the `%`, and the text does not.
    #[inline]
    pub fn name(&mut self, what: &str) -> Parsed<(&'s str, Span)> {
        let start = self.start();
        self.cursor.eat(b'%');
        if !starts_word(self.cursor.peek()) {
            return Err(self.expected(what));
        }
        Ok((self.cursor.take_word(is_word_byte), self.span_from(start)))
    }

    /// key ::= word '='    (one token)
    #[inline]
    pub fn key(&mut self) -> Parsed<(&'s str, Span)> {
        let start = self.start();
        let (word, span) = (self.word(), self.span_from(start));
        if word.is_empty() || !self.cursor.eat(b'=') {
            self.cursor.seek(start);
            return Err(self.expected("an attribute's name with `=` right after it"));
        }
        Ok((word, span))
    }

    /// integer ::= '-'? [0-9]+
    #[inline]
    pub fn integer(&mut self) -> Parsed<i64> {
        let start = self.start();
        let is_negative = self.cursor.eat(b'-');
        let digits = self.cursor.take_while(|byte| byte.is_ascii_digit());
        if digits.is_empty() || self.cursor.peek() == b'.' {
            self.cursor.seek(start);
            return Err(self.expected("an integer"));
        }
        let sign = if is_negative { -1 } else { 1 };
        let next = |value: i64, digit: u8| value.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0'));
        let too_large =
            || Diagnostic::syntax(UNEXPECTED, self.span_from(start), "the integer needs over 64 bits");
        digits.bytes().try_fold(0, next).ok_or_else(too_large)
    }

    pub fn boolean(&mut self) -> Parsed<bool> {
        if self.eat_keyword("true") {
            return Ok(true);
        }
        if self.eat_keyword("false") { Ok(false) } else { Err(self.expected("`true` or `false`")) }
    }

    /// string ::= '"' (character | escape)* '"' | "'" (character | escape)* "'"
    ///
    /// Gives the inside with its escapes, which it checks.
    #[inline]
    pub fn raw_string(&mut self) -> Parsed<&'s str> {
        if !matches!(self.peek(), b'"' | b'\'') {
            return Err(self.expected("a string"));
        }
        let start = self.cursor.offset();
        let Some((length, has_escape)) = quoted_length(self.cursor.rest()) else {
            return Err(Diagnostic::syntax(
                UNEXPECTED,
                self.cursor.next_character(),
                "this string never ends",
            ));
        };
        let inside = self.cursor.slice(Span::new(start + 1, start + length - 1));
        if has_escape && let Err(offset) = unescape(inside) {
            let backslash = Span::new(start + 1 + offset, start + 2 + offset);
            return Err(Diagnostic::syntax(UNEXPECTED, backslash, "this is not an escape of C"));
        }
        self.cursor.advance(length);
        Ok(inside)
    }

    pub fn string(&mut self) -> Parsed<Vec<u8>> {
        Ok(unescape(self.raw_string()?).unwrap_or_default())
    }

    /// Any text in balanced braces, such as JSON.
    pub fn braced(&mut self) -> Parsed<Span> {
        let start = self.start();
        let unclosed =
            || Diagnostic::syntax(UNEXPECTED, self.cursor.next_character(), "this `{` is never closed");
        let length = braced_length(self.cursor.rest()).ok_or_else(unclosed)?;
        self.cursor.advance(length);
        Ok(self.span_from(start))
    }

    /// integers ::= '{' (integer (',' integer)*)? '}'
    pub fn integers(&mut self, brackets: &[u8; 2]) -> Parsed<Vec<i64>> {
        self.list(brackets, Self::integer)
    }

    /// sizes ::= integer ('x' integer)*
    pub fn sizes(&mut self) -> Parsed<Vec<i64>> {
        let mut sizes = vec![self.integer()?];
        while self.cursor.eat(b'x') {
            if !self.cursor.peek().is_ascii_digit() {
                return Err(self.expected("a size after `x`"));
            }
            sizes.push(self.integer()?);
        }
        Ok(sizes)
    }

    /// The error for a next token that is not `what`.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Diagnostic {
        let mut next = *self;
        let start = next.start();
        if next.cursor.at("/*") {
            return Diagnostic::syntax(UNEXPECTED, Span::new(start, start + 2), "this comment never ends");
        }
        next.cursor.eat(b'%');
        next.cursor.skip_while(is_word_byte);
        let span = Some(next.span_from(start)).filter(|span| !span.is_empty());
        let span = span.unwrap_or_else(|| next.cursor.next_character());
        let found = match next.cursor.slice(span) {
            "" => "the end of the text".to_owned(),
            text if text.starts_with(char::is_control) => format!("`{}`", text.escape_debug()),
            text => format!("`{}`", brief(text)),
        };
        Diagnostic::syntax(UNEXPECTED, span, format!("expected {what}, found {found}"))
    }
}

/// Lists and nesting, for the lexer and for the parser that holds one.
pub(super) trait Reader<'s>: Sized {
    fn lexer(&mut self) -> &mut Lexer<'s>;

    /// Reads items with commas between them, in `brackets`.
    #[inline]
    fn each(&mut self, brackets: &[u8; 2], mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.lexer().expect(brackets[0])?;
        if self.lexer().eat(brackets[1]) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.lexer().eat(b',') {
                break;
            }
        }
        match self.lexer().eat(brackets[1]) {
            true => Ok(()),
            false => Err(self.lexer().expected(format_args!("`,` or `{}`", char::from(brackets[1])))),
        }
    }

    fn list<T>(
        &mut self,
        brackets: &[u8; 2],
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        self.each(brackets, |reader| item(reader).map(|found| items.push(found)))?;
        Ok(items)
    }

    /// Reads something one level deeper.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.lexer().depth >= limits::NESTING {
            return Err(limits::too_deep(self.lexer().cursor.next_character()));
        }
        self.lexer().depth += 1;
        let result = with_stack(|| read(self));
        self.lexer().depth -= 1;
        result
    }
}

impl<'s> Reader<'s> for Lexer<'s> {
    #[inline]
    fn lexer(&mut self) -> &mut Lexer<'s> {
        self
    }
}
