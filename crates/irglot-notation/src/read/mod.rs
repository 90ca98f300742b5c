//! The reader's cursor, which knows the layout rules.
//!
//! An item starts at column 0. Its fields are the indented lines below it, and a line that is indented deeper
//! than its field continues that field. `//` starts a comment.

mod expr;
mod format;
mod index;
mod item;

use crate::Error;
use crate::expr::is_name_byte;

type Result<T> = std::result::Result<T, Error>;

pub(crate) struct Reader<'a> {
    file: &'a str,
    text: &'a str,
    position: usize,
    /// Lines indented deeper than this continue the current one.
    indent: usize,
    depth: usize,
    pub amending: bool,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a str, text: &'a str, position: usize) -> Self {
        Self { file, text, position, indent: usize::MAX, depth: 0, amending: false }
    }

    /// A reader for which all of `text` is one line.
    fn for_fragment(text: &'a str) -> Self {
        Self::new("<text>", text, 0)
    }

    /// The next byte that is not blank or in a comment, and its indentation if it starts a line.
    fn next_token(&self) -> (usize, Option<usize>) {
        let bytes = self.text.as_bytes();
        let mut position = self.position;
        let mut line_start = None;
        while position < bytes.len() {
            match bytes[position] {
                b'\n' => line_start = Some(position + 1),
                b' ' | b'\t' | b'\r' => {}
                b'/' if bytes.get(position + 1) == Some(&b'/') => {
                    position += self.text[position..].find('\n').unwrap_or(bytes.len() - position) - 1;
                }
                _ => break,
            }
            position += 1;
        }
        (position, line_start.map(|start| position - start))
    }

    /// Moves to the next token of the current line or of its continuations, and returns its first byte.
    fn peek(&mut self) -> Option<u8> {
        let (position, indent) = self.next_token();
        if indent.is_some_and(|indent| indent <= self.indent) {
            return None;
        }
        self.position = position;
        self.text.as_bytes().get(position).copied()
    }

    /// Ends the current line, and moves to the item's next field if it has one.
    fn next_field(&mut self) -> Result<bool> {
        self.end_line()?;
        match self.next_token() {
            (position, Some(indent)) if indent > 0 && position < self.text.len() => {
                self.position = position;
                self.indent = indent;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn end_line(&mut self) -> Result<()> {
        if self.peek().is_some() { Err(self.expected("the end of the line")) } else { Ok(()) }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.peek().is_some() && self.rest().starts_with(punctuation);
        if found {
            self.position += punctuation.len();
        }
        found
    }

    fn expect(&mut self, punctuation: &str) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("`{punctuation}`"))) }
    }

    fn take_while(&mut self, accept: fn(u8) -> bool) -> &'a str {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        while self.position < bytes.len() && accept(bytes[self.position]) {
            self.position += 1;
        }
        &self.text[start..self.position]
    }

    fn name(&mut self, what: &str) -> Result<&'a str> {
        match self.peek() {
            Some(byte) if is_name_byte(byte) => Ok(self.take_while(is_name_byte)),
            _ => Err(self.expected(what)),
        }
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let start = self.position;
        let found = self.peek().is_some() && self.take_while(is_name_byte) == keyword;
        if !found {
            self.position = start;
        }
        found
    }

    /// string ::= '"' (character | '\' character)* '"'
    fn string(&mut self) -> Result<String> {
        self.expect("\"")?;
        let start = self.position - 1;
        let mut text = String::new();
        let mut characters = self.rest().chars();
        loop {
            match characters.next() {
                Some('"') => break,
                Some('\\') => text.extend(characters.next()),
                Some('\n') | None => return Err(self.error_from(start, "this string has no closing quote")),
                Some(character) => text.push(character),
            }
        }
        self.position = self.text.len() - characters.as_str().len();
        Ok(text)
    }

    /// literal ::= '`' character* '`'
    fn literal(&mut self) -> Result<String> {
        self.expect("`")?;
        let rest = self.rest();
        match rest.find(['`', '\n']) {
            Some(end) if rest.as_bytes()[end] == b'`' => {
                self.position += end + 1;
                Ok(rest[..end].to_owned())
            }
            _ => Err(self.error_from(self.position - 1, "this literal has no closing backtick")),
        }
    }

    /// integer ::= '-'? digit+
    fn integer(&mut self) -> Result<i64> {
        if self.peek().is_none() {
            return Err(self.expected("an integer"));
        }
        let start = self.position;
        self.eat("-");
        self.take_while(|byte| byte.is_ascii_digit());
        self.text[start..self.position]
            .parse()
            .map_err(|_| self.error_from(start, "expected a 64-bit integer"))
    }

    fn separated<T>(&mut self, separator: &str, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.eat(separator) {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// arguments ::= '(' (item (',' item)*)? ')'
    fn arguments<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let items = if self.peek() == Some(b')') { Vec::new() } else { self.separated(",", read)? };
        self.expect(")")?;
        Ok(items)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == irglot_syntax::limits::DEFINITION_NESTING {
            return Err(self.error_from(self.position, "this is nested too deeply"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn expected(&self, what: &str) -> Error {
        self.error_from(self.position, &format!("expected {what}"))
    }

    fn error_from(&self, start: usize, message: &str) -> Error {
        Error::new(self.file, self.text, start..self.position, message.to_owned())
    }
}
