//! Where assembly formats put spaces. Like mlir-tblgen, this decides once for a format, whichever optional
//! groups an op turns out to have.

use super::compiler::{Outcome, invalid};
use crate::{Parser, Result};

#[derive(Clone, Copy)]
pub(super) struct Spacing {
    wants_space: bool,
    after_punctuation: bool,
}

/// A keyword or punctuation.
pub(super) struct Token {
    pub text: Box<str>,
    pub is_keyword: bool,
    /// Punctuation that is one byte, and starts no other token.
    single: Option<u8>,
}

const PUNCTUATION: [&str; 18] =
    ["->", "...", ":", ",", "=", "<", ">", "(", ")", "{", "}", "[", "]", "?", "+", "*", "-", "|"];

impl Token {
    pub fn new(text: &str) -> Outcome<Self> {
        let is_keyword = is_keyword(text);
        if !is_keyword && !PUNCTUATION.contains(&text) && text != "/" {
            return Err(invalid(format!("`{text}` is neither a keyword nor punctuation")));
        }
        let single =
            text.bytes().next().filter(|byte| text.len() == 1 && !is_keyword && !b"-{".contains(byte));
        Ok(Self { text: text.into(), is_keyword, single })
    }

    #[inline]
    pub fn eat(&self, parser: &mut Parser<'_>) -> bool {
        match self.single {
            Some(byte) => parser.eat_byte(byte),
            None => self.eat_text(parser),
        }
    }

    #[inline(never)]
    fn eat_text(&self, parser: &mut Parser<'_>) -> bool {
        if self.is_keyword { parser.eat_keyword(&self.text) } else { parser.eat(&self.text) }
    }

    #[inline]
    pub fn expect(&self, parser: &mut Parser<'_>) -> Result {
        if self.eat(parser) { Ok(()) } else { self.fail(parser) }
    }

    #[cold]
    fn fail(&self, parser: &mut Parser<'_>) -> Result {
        if self.is_keyword { parser.expect_keyword(&self.text) } else { parser.expect(&self.text) }
    }
}

/// Whether `text` can stand without quotes.
pub(super) fn is_keyword(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte))
}

impl Spacing {
    pub fn new() -> Self {
        Self { wants_space: true, after_punctuation: false }
    }

    /// Whether a space goes before this token.
    pub fn token(&mut self, token: &Token) -> bool {
        let tight = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let is_one_of = |set: &str| token.text.len() == 1 && set.contains(&*token.text);
        let space = self.wants_space && !is_one_of(tight);
        *self = Self { wants_space: !is_one_of("<({["), after_punctuation: !token.is_keyword };
        space
    }

    /// Whether a space goes before a variable or a directive.
    pub fn value(&mut self) -> bool {
        let space = self.wants_space || !self.after_punctuation;
        *self = Self::new();
        space
    }

    /// Passes an element that prints the space before it itself.
    pub fn dictionary(&mut self) {
        self.after_punctuation = false;
    }

    /// Passes the empty literal, which takes away the next space.
    pub fn glue(&mut self) {
        *self = Self { wants_space: false, after_punctuation: true };
    }

    /// Passes an explicit space or line break.
    pub fn blank(&mut self) {
        self.wants_space = false;
    }
}
