//! Splits text into tokens, and leaves out only white space.

use irglot_syntax::{Cursor, Span};

use crate::{Style, Verbatim};

/// What a token is, as far as its first bytes tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// A comment.
    Comment,
    /// A string in double quotes.
    String,
    /// A string that its line does not close, or verbatim text that the file does not.
    Unclosed,
    /// A word, with its sigil if it has one.
    Name,
    /// A word that starts with a digit.
    Number,
    /// Text that the style keeps as it is.
    Verbatim,
    /// Anything else.
    Punctuation,
}

/// A token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it is.
    pub span: Span,
}

/// The tokens of a text.
#[derive(Clone)]
pub struct Scanner<'t> {
    cursor: Cursor<'t>,
    style: &'t dyn Style,
    keeps_verbatim: bool,
    /// The last two tokens that are no comments.
    earlier: [&'t str; 2],
}

fn operator_len(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'{', b'-', b'#', ..] | [b'#', b'-', b'}', ..] => Some(3),
        [b'-' | b'=', b'>', ..] | [b'=' | b'<' | b'>', b'=', ..] | [b':', b':', ..] => Some(2),
        _ => None,
    }
}

impl<'t> Scanner<'t> {
    /// The tokens in `span` of `text`. Verbatim text is split like any other.
    pub fn new(text: &'t str, span: Span, style: &'t dyn Style) -> Self {
        let mut cursor = Cursor::new(&text[..text.floor_char_boundary(span.end())]);
        cursor.seek(text.floor_char_boundary(span.start()));
        Self { cursor, style, keeps_verbatim: false, earlier: ["", ""] }
    }

    /// Makes each piece of verbatim text one token.
    #[must_use]
    pub fn keeping_verbatim(self) -> Self {
        Self { keeps_verbatim: true, ..self }
    }

    fn string(&mut self) -> TokenKind {
        self.cursor.advance(1);
        loop {
            let rest = self.cursor.rest();
            self.cursor.advance(memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len()));
            match self.cursor.peek() {
                b'\\' => {
                    self.cursor.advance(1);
                    self.cursor.seek(self.cursor.next_character().end());
                }
                _ if self.cursor.eat(b'"') => return TokenKind::String,
                _ => return TokenKind::Unclosed,
            }
        }
    }

    fn kind(&mut self) -> TokenKind {
        let (rest, first) = (&self.cursor.text()[self.cursor.offset()..], self.cursor.peek());
        let mut take = |len: usize, kind| {
            self.cursor.advance(len);
            kind
        };
        if let Some(len) = self.style.comment_len(rest) {
            return take(len, TokenKind::Comment);
        }
        match self.keeps_verbatim.then(|| self.style.verbatim(rest, self.earlier)).flatten() {
            Some(Verbatim::Len(len)) => return take(len, TokenKind::Verbatim),
            Some(Verbatim::Unclosed) => return take(rest.len(), TokenKind::Unclosed),
            None => {}
        }
        if let Some(len) = operator_len(rest.as_bytes()) {
            return take(len, TokenKind::Punctuation);
        }
        if first == b'"' {
            return self.string();
        }
        self.cursor.seek(self.cursor.next_character().end());
        let has_sigil = b"%^@#!".contains(&first) && self.style.continues_name(first, self.cursor.peek());
        if !has_sigil && !first.is_ascii_alphanumeric() && first != b'_' {
            return TokenKind::Punctuation;
        }
        // A name may hold dashes, but not the one that starts an arrow.
        while self.style.continues_name(first, self.cursor.peek()) && (has_sigil || !self.cursor.at("->")) {
            self.cursor.advance(1);
        }
        if first.is_ascii_digit() { TokenKind::Number } else { TokenKind::Name }
    }
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.cursor.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
        if self.cursor.at_end() {
            return None;
        }
        let start = self.cursor.offset();
        let token = Token { kind: self.kind(), span: self.cursor.span_from(start) };
        if token.kind != TokenKind::Comment {
            self.earlier = [self.earlier[1], &self.cursor.text()[token.span.range()]];
        }
        Some(token)
    }
}
