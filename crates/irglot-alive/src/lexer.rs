//! Alive's tokens.

use irglot_syntax::{Cursor, Span};

/// Longer symbols come before their prefixes.
const SYMBOLS: &[&str] = &[
    ",", "=>", "==", "=", "(", ")", "[", "]", "{", "}", "&&", "&", "||", "|", "^", "~", "!=", "!", "<<",
    "<=", "<", ">>", ">=", ">", "u>>", "u>=", "u>", "u<=", "u<", "+", "-", "*", "/", "%",
];

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// From `;` to the end of the line.
    Comment,
    /// From `Name:` to the end of the line.
    Name,
    /// `Pre:`
    Pre,
    /// `entry:`
    Label,
    /// `%x`
    Register,
    /// `@f`
    Global,
    /// A keyword, a type, a function or a symbolic constant.
    Word,
    /// A decimal or hexadecimal integer, without its sign.
    Integer,
    /// A number with a decimal point, without its sign.
    Decimal,
    /// `<4 x`
    VectorPrefix,
    /// `[4 x`
    ArrayPrefix,
    /// An operator or punctuation.
    Symbol,
    /// A character that starts no token.
    Invalid,
    /// The end of the text, which [`tokens`] does not yield.
    End,
}

/// A piece of Alive text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Token<'s> {
    /// What it is.
    pub kind: TokenKind,
    /// Its text.
    pub text: &'s str,
    /// Its place.
    pub span: Span,
    /// Whether it is the first token of its line.
    pub starts_line: bool,
}

/// The tokens of `text`, comments included. Only white space lies between them.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut cursor = Cursor::new(text);
    std::iter::from_fn(move || Some(next_token(&mut cursor)).filter(|token| token.kind != TokenKind::End))
}

pub(crate) fn next_token<'s>(cursor: &mut Cursor<'s>) -> Token<'s> {
    let at_start = cursor.offset() == 0;
    let starts_line = cursor.take_while(|byte| byte.is_ascii_whitespace()).contains('\n') || at_start;
    let start = cursor.offset();
    let kind = scan(cursor);
    Token { kind, text: cursor.text_from(start), span: cursor.span_from(start), starts_line }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'.'
}

fn scan(cursor: &mut Cursor) -> TokenKind {
    match (cursor.peek(), cursor.peek_at(1)) {
        _ if cursor.at_end() => TokenKind::End,
        (b';', _) => {
            cursor.skip_line();
            TokenKind::Comment
        }
        (sigil @ (b'%' | b'@'), next) if is_name_byte(next) => {
            cursor.advance(1);
            cursor.skip_while(is_name_byte);
            if sigil == b'%' { TokenKind::Register } else { TokenKind::Global }
        }
        (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => number(cursor),
        (b'<', _) if eat_count(cursor) => TokenKind::VectorPrefix,
        (b'[', _) if eat_count(cursor) => TokenKind::ArrayPrefix,
        (b'/', b'u') if !is_word_byte(cursor.peek_at(2)) => {
            cursor.advance(2);
            TokenKind::Symbol
        }
        (first, next) if first.is_ascii_alphabetic() && !matches!((first, next), (b'u', b'<' | b'>')) => {
            word(cursor)
        }
        _ if SYMBOLS.iter().any(|symbol| cursor.eat_str(symbol)) => TokenKind::Symbol,
        _ => {
            cursor.seek(cursor.next_character().end());
            TokenKind::Invalid
        }
    }
}

fn word(cursor: &mut Cursor) -> TokenKind {
    let word = cursor.take_while(is_word_byte);
    match (word, cursor.eat(b':')) {
        ("Name", true) => {
            let start = cursor.offset();
            cursor.skip_line();
            cursor.seek(start + cursor.text_from(start).trim_end().len());
            TokenKind::Name
        }
        ("Pre", true) => TokenKind::Pre,
        (_, true) => TokenKind::Label,
        (_, false) => TokenKind::Word,
    }
}

/// number ::= '0x' hex+ | digit+ | digit* '.' digit+ (('e' | 'E') sign? digit+)?
fn number(cursor: &mut Cursor) -> TokenKind {
    if cursor.at("0x") && cursor.peek_at(2).is_ascii_hexdigit() {
        cursor.advance(2);
        cursor.skip_while(|byte| byte.is_ascii_hexdigit());
        return TokenKind::Integer;
    }
    cursor.skip_while(|byte| byte.is_ascii_digit());
    if cursor.peek() != b'.' || !cursor.peek_at(1).is_ascii_digit() {
        return TokenKind::Integer;
    }
    cursor.advance(1);
    cursor.skip_while(|byte| byte.is_ascii_digit());
    let first_digit = if matches!(cursor.peek_at(1), b'+' | b'-') { 2 } else { 1 };
    if matches!(cursor.peek(), b'e' | b'E') && cursor.peek_at(first_digit).is_ascii_digit() {
        cursor.advance(first_digit);
        cursor.skip_while(|byte| byte.is_ascii_digit());
    }
    TokenKind::Decimal
}

/// Reads a bracket, a number and an `x`, if they are next.
fn eat_count(cursor: &mut Cursor) -> bool {
    let mut ahead = *cursor;
    let is_blank = |byte| matches!(byte, b' ' | b'\t');
    ahead.advance(1);
    ahead.skip_while(is_blank);
    let digits = ahead.take_while(|byte| byte.is_ascii_digit());
    let is_hexadecimal = digits == "0" && ahead.peek() == b'x';
    ahead.skip_while(is_blank);
    let found = !digits.is_empty() && !is_hexadecimal && ahead.eat(b'x');
    if found {
        *cursor = ahead;
    }
    found
}
