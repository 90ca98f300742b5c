//! The tokens of LLVM IR.

use irglot_syntax::{Cursor, Diagnostic, Span};

use crate::codes;
use crate::program::Read;

/// A message points at no more of a line than this, so that a file on one line takes linear time.
const SHOWN_TOKENS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword or a number.
    Word,
    /// `%name`.
    Local,
    /// `@name`.
    Global,
    /// `!name`, or `!` alone.
    Metadata,
    /// `#0`, or a word such as `#dbg_value`.
    Hash,
    /// A name with a colon behind it.
    Label,
    String,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub span: Span,
    pub starts_line: bool,
}

impl<'s> Token<'s> {
    /// Without sigil, quotes or colon.
    pub fn name(self) -> &'s str {
        let text = if self.kind == Kind::Label { &self.text[..self.text.len() - 1] } else { self.text };
        text.strip_prefix(['%', '@']).unwrap_or(text).trim_matches('"')
    }
}

/// A place in the tokens. A copy can be read from later.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'s> {
    cursor: Cursor<'s>,
    pub next: Token<'s>,
    pub previous: Span,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-' | b'+' | b'#')
}

fn skip_name(cursor: &mut Cursor) {
    if cursor.eat(b'"') {
        cursor.skip_while(|byte| byte != b'"' && byte != b'\n');
        cursor.eat(b'"');
    } else {
        cursor.skip_while(is_name_byte);
    }
}

fn scan(cursor: &mut Cursor) -> Kind {
    let kind = match cursor.peek() {
        _ if cursor.at_end() => return Kind::End,
        b'%' => Kind::Local,
        b'@' => Kind::Global,
        b'!' => Kind::Metadata,
        b'#' => Kind::Hash,
        b'"' => Kind::String,
        byte if is_name_byte(byte) => Kind::Word,
        _ if cursor.eat_str("=>") => return Kind::Symbol,
        _ => {
            cursor.seek(cursor.next_character().end());
            return Kind::Symbol;
        }
    };
    cursor.advance(usize::from(!matches!(kind, Kind::String | Kind::Word)));
    skip_name(cursor);
    if cursor.eat(b':') { Kind::Label } else { kind }
}

impl<'s> Tokens<'s> {
    pub fn new(text: &'s str, start: usize) -> Self {
        let mut cursor = Cursor::new(text);
        cursor.seek(start);
        let nothing = Token { kind: Kind::End, text: "", span: Span::at(start), starts_line: true };
        let mut tokens = Self { cursor, next: nothing, previous: nothing.span };
        tokens.bump();
        tokens.next.starts_line = true;
        tokens
    }

    pub fn bump(&mut self) -> Token<'s> {
        let cursor = &mut self.cursor;
        let mut starts_line = false;
        loop {
            starts_line |= cursor.take_while(|byte| byte.is_ascii_whitespace()).contains('\n');
            if cursor.peek() != b';' {
                break;
            }
            cursor.skip_while(|byte| byte != b'\n');
        }
        let start = cursor.offset();
        let kind = scan(cursor);
        let token = Token { kind, text: cursor.text_from(start), span: cursor.span_from(start), starts_line };
        self.previous = self.next.span;
        std::mem::replace(&mut self.next, token)
    }

    /// The same, but as if the text ended at `end`.
    pub fn until(self, end: usize) -> Self {
        Self::new(&self.cursor.text()[..end], self.next.span.start())
    }

    /// The token after the next.
    pub fn second(mut self) -> Token<'s> {
        self.bump();
        self.next
    }

    pub fn at(&self, text: &str) -> bool {
        self.next.text == text
    }

    pub fn at_line_end(&self) -> bool {
        self.next.starts_line || self.next.kind == Kind::End
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.bump();
        }
        found
    }

    /// Reads the next token if `recognize` knows it.
    pub fn eat_word<T>(&mut self, recognize: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let meaning = recognize(self.next.text)?;
        self.bump();
        Some(meaning)
    }

    pub fn expect(&mut self, text: &str) -> Read<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Read<Token<'s>> {
        if self.next.kind == kind { Ok(self.bump()) } else { Err(self.expected(what)) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.next.kind {
            Kind::End => "the end of the input".to_owned(),
            _ => format!("`{}`", self.next.text.chars().take(40).collect::<String>().escape_debug()),
        };
        Diagnostic::syntax(codes::SYNTAX, self.next.span, format!("expected {what}, found {found}"))
    }

    /// Reads one token, or brackets with all that they hold.
    pub fn skip_tree(&mut self) {
        let mut depth = 0usize;
        loop {
            match self.bump().text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 || self.next.kind == Kind::End {
                return;
            }
        }
    }

    /// Reads up to a line that starts outside of all brackets.
    pub fn skip_statement(&mut self) {
        self.skip_tree();
        while !self.at_line_end() {
            self.skip_tree();
        }
    }

    /// The text from `start` to the end of the last token that was read.
    pub fn text_from(&self, start: Span) -> &'s str {
        self.cursor.slice(start.to(self.previous))
    }

    /// From the next token to the end of its line, without a comment.
    pub fn line(mut self) -> Span {
        let first = self.bump().span;
        for _ in 0..SHOWN_TOKENS {
            if !self.at_line_end() {
                self.bump();
            }
        }
        first.to(self.previous)
    }
}
