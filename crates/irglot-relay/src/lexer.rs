//! Cuts Relay text into tokens.

use irglot_syntax::{Cursor, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword, with any dotted parts: `let`, `float32`, `nn.conv2d`.
    Word,
    /// `%x`
    Local,
    /// `%0`
    Graph,
    /// `@f`
    Global,
    /// Anything that starts like a number. The parser judges it.
    Number,
    String,
    /// `meta[relay.Constant][0]`
    Meta,
    /// `#[version = "0.0.5"]`
    Version,
    /// `#[metadata]`, or `METADATA:` in TVM 0.6. The JSON after it is not made of tokens.
    Metadata,
    Comment,
    /// A single punctuation character.
    Mark(u8),
    /// `=>`
    Arrow,
    /// `==`, `!=`, `<=` or `>=`, by its first character.
    Comparison(u8),
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

static WORD_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[usize::from(byte)]
}

fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

/// The length of the name that `text` starts with, where a binding may have `.`, `/`, `-` or `:` inside:
/// `input.1`, `conv/weight:0`, `onnx::Add`. A colon before a letter starts a type instead.
pub(crate) fn long_name_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += match text[length..] {
            [byte, ..] if is_word_byte(byte) => 1,
            [b'.' | b'/' | b'-', next, ..] if is_word_byte(next) => 2,
            [b':', next, ..] if next.is_ascii_digit() => 2,
            [b':', b':', next, ..] if is_word_byte(next) => 3,
            _ => return length,
        };
    }
}

#[derive(Clone)]
pub(crate) struct Lexer<'s> {
    pub cursor: Cursor<'s>,
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { cursor: Cursor::new(text) }
    }

    /// The next token that is not a comment.
    pub fn next_token(&mut self) -> Token {
        loop {
            let token = self.next_with_comments();
            if token.kind != Kind::Comment {
                return token;
            }
        }
    }

    #[inline]
    pub fn next_with_comments(&mut self) -> Token {
        self.cursor.skip_while(|byte| byte <= b' ' && byte.is_ascii_whitespace());
        let start = self.cursor.offset();
        let kind = match self.cursor.peek() {
            // Half of all tokens.
            mark @ (b'(' | b')' | b',' | b';' | b'[' | b']') => {
                self.cursor.advance(1);
                Kind::Mark(mark)
            }
            _ => self.scan(),
        };
        Token { kind, span: self.cursor.span_from(start) }
    }

    /// Whether the next token is `=`. That is asked after every name, so it seldom lexes.
    pub fn at_equals(&self) -> bool {
        match self.cursor.rest().trim_ascii_start() {
            [b'=', next, ..] => !matches!(next, b'=' | b'>'),
            [b'/', ..] => self.clone().next_token().kind == Kind::Mark(b'='),
            _ => false,
        }
    }

    fn scan(&mut self) -> Kind {
        let (first, second) = (self.cursor.peek(), self.cursor.peek_at(1));
        let (kind, length) = match (first, second) {
            (b'%', b'0'..=b'9') => {
                self.cursor.advance(1);
                self.cursor.skip_while(|byte| byte.is_ascii_digit());
                return Kind::Graph;
            }
            (b'%', _) if starts_word(second) => {
                self.cursor.advance(1);
                self.cursor.skip_while(is_word_byte);
                return Kind::Local;
            }
            (b'@', _) if is_word_byte(second) => {
                (Kind::Global, 1 + long_name_length(&self.cursor.rest()[1..]))
            }
            _ if starts_word(first) => return self.word(),
            (b'0'..=b'9' | b'-', _) => return self.number(),
            (b'"', _) => return self.string(),
            (b'#', b'[') => return self.attribute(),
            (b'/', b'/') => {
                self.cursor.skip_line();
                return Kind::Comment;
            }
            (b'/', b'*') => return self.block_comment(),
            (b'=', b'>') => (Kind::Arrow, 2),
            (b'=' | b'!' | b'<' | b'>', b'=') => (Kind::Comparison(first), 2),
            _ if first.is_ascii_punctuation() => (Kind::Mark(first), 1),
            _ if self.cursor.at_end() => (Kind::End, 0),
            _ => (Kind::Invalid, self.cursor.next_character().len().max(1)),
        };
        self.cursor.advance(length);
        kind
    }

    fn word(&mut self) -> Kind {
        match self.cursor.take_while(is_word_byte) {
            "meta" if self.cursor.eat(b'[') => return self.meta(),
            "METADATA" if self.cursor.eat(b':') => return Kind::Metadata,
            "inff" | "inff16" | "inff32" | "inff64" | "nanf" | "nanf16" | "nanf32" | "nanf64" => {
                return Kind::Number;
            }
            _ => {}
        }
        while self.cursor.peek() == b'.' && starts_word(self.cursor.peek_at(1)) {
            self.cursor.advance(1);
            self.cursor.skip_while(is_word_byte);
        }
        Kind::Word
    }

    /// meta := `meta[` key `][` digit+ `]`
    #[inline(never)]
    fn meta(&mut self) -> Kind {
        self.cursor.skip_while(|byte| is_word_byte(byte) || byte == b'.');
        let indexed =
            self.cursor.eat_str("][") && !self.cursor.take_while(|byte| byte.is_ascii_digit()).is_empty();
        if indexed && self.cursor.eat(b']') { Kind::Meta } else { Kind::Invalid }
    }

    /// Like TVM, takes every character that a number could hold, so that `1+2` is one bad number.
    fn number(&mut self) -> Kind {
        let signs = self.cursor.rest().iter().take_while(|&&byte| byte == b'-').take(MOST_SIGNS).count();
        let rest = &self.cursor.rest()[signs..];
        let named = rest.starts_with(b"inff") || rest.starts_with(b"nanf");
        if !named && !rest.first().is_some_and(u8::is_ascii_digit) {
            self.cursor.advance(1);
            return Kind::Mark(b'-');
        }
        self.cursor.advance(signs + if named { 3 } else { 0 });
        self.cursor.skip_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'));
        if self.cursor.eat(b'f') || self.cursor.eat(b'i') {
            self.cursor.skip_while(|byte| byte.is_ascii_digit());
        }
        Kind::Number
    }

    #[inline(never)]
    fn string(&mut self) -> Kind {
        self.cursor.advance(1);
        while let Some(length) = memchr::memchr2(b'"', b'\\', self.cursor.rest()) {
            self.cursor.advance(length);
            if self.cursor.eat(b'"') {
                return Kind::String;
            }
            self.cursor.advance(2);
        }
        self.cursor.advance(self.cursor.rest().len());
        Kind::Invalid
    }

    #[inline(never)]
    fn attribute(&mut self) -> Kind {
        self.cursor.advance(2);
        let contents = self.cursor.take_while(|byte| !matches!(byte, b']' | b'\n' | b'#')).trim();
        match contents {
            _ if !self.cursor.eat(b']') => Kind::Invalid,
            "metadata" => Kind::Metadata,
            _ if contents.starts_with("version") => Kind::Version,
            _ => Kind::Invalid,
        }
    }

    /// Comments nest, and the end of the text closes them.
    #[inline(never)]
    fn block_comment(&mut self) -> Kind {
        let mut depth = 0;
        while let Some(length) = memchr::memchr2(b'/', b'*', self.cursor.rest()) {
            self.cursor.advance(length);
            if self.cursor.eat_str("/*") {
                depth += 1;
            } else if self.cursor.eat_str("*/") {
                depth -= 1;
            } else {
                self.cursor.advance(1);
            }
            if depth == 0 {
                return Kind::Comment;
            }
        }
        self.cursor.advance(self.cursor.rest().len());
        Kind::Comment
    }
}

/// `--1` is a number. The look-ahead is bounded so that a long run of signs is not scanned once for each.
const MOST_SIGNS: usize = 64;
