//! The text form of a protobuf, as in a `.pbtxt`.

use bytes::Bytes;

use super::decode::{Cases, Fault, Key, Reader, Result, fault};
use crate::text::{brief, quoted_length, unescape};

pub(super) struct TextFormat<'f> {
    text: &'f str,
    offset: usize,
    open: Vec<Open<'f>>,
}

/// A message that is being read.
struct Open<'f> {
    /// `None` for the file itself.
    closer: Option<u8>,
    /// The field whose `[…]` is being read.
    list: Option<&'f str>,
}

impl<'f> TextFormat<'f> {
    pub fn new(text: &'f str) -> Self {
        Self { text, offset: 0, open: vec![Open { closer: None, list: None }] }
    }

    fn rest(&self) -> &'f [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// The first byte of the next token.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.rest().trim_ascii_start();
            self.offset = self.text.len() - rest.len();
            match rest.first() {
                Some(b'#') => self.offset += memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                other => return other.copied(),
            }
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.offset += usize::from(is_next);
        is_next
    }

    /// A name or a number.
    fn word(&mut self, what: &str) -> Result<&'f str> {
        self.peek();
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte);
        match self.rest().iter().take_while(is_part).count() {
            0 => Err(self.expected(what)),
            length => {
                self.offset += length;
                Ok(&self.text[self.offset - length..self.offset])
            }
        }
    }

    fn expected(&self, what: &str) -> Fault {
        let found = self.text[self.offset..].chars().next().map(|next| format!("`{}`", next.escape_debug()));
        fault(
            self.offset,
            format!("expected {what}, found {}", found.as_deref().unwrap_or("the end of the text")),
        )
    }

    fn mistyped(&self, word: &str, what: &str) -> Fault {
        fault(self.offset - word.len(), format!("expected {what}, found `{}`", brief(word)))
    }

    /// The inside of the string that is next, if one is.
    fn raw_string(&mut self) -> Result<Option<&'f str>> {
        if !matches!(self.peek(), Some(b'"' | b'\'')) {
            return Ok(None);
        }
        let (length, _) =
            quoted_length(self.rest()).ok_or_else(|| fault(self.offset, "this string never ends"))?;
        self.offset += length;
        Ok(Some(&self.text[self.offset - length + 1..self.offset - 1]))
    }
}

impl<'f> Reader<'f> for TextFormat<'f> {
    fn offset(&self) -> usize {
        self.offset
    }

    /// field ::= name ':'? (value | '[' value,* ']') (',' | ';')?
    fn next_key(&mut self) -> Result<Option<Key<'f>>> {
        let Some(Open { closer, list }) = self.open.pop() else { return Ok(None) };
        if let Some(name) = list {
            if self.eat(b',') {
                self.open.push(Open { closer, list });
                return Ok(Some(Key::Name(name)));
            } else if !self.eat(b']') {
                return Err(self.expected("`,` or `]`"));
            }
        }
        loop {
            let _has_separator = self.eat(b',') || self.eat(b';');
            if self.peek() == closer {
                self.offset += usize::from(closer.is_some());
                return Ok(None);
            }
            let name = self.word("a field or the end of its message")?;
            self.eat(b':');
            let is_list = self.eat(b'[');
            if !(is_list && self.eat(b']')) {
                self.open.push(Open { closer, list: is_list.then_some(name) });
                self.peek();
                return Ok(Some(Key::Name(name)));
            }
        }
    }

    /// message ::= '{' field* '}' | '<' field* '>'
    fn enter(&mut self) -> Result<()> {
        let brackets = [b"{}", b"<>"].into_iter().find(|brackets| self.eat(brackets[0]));
        let brackets = brackets.ok_or_else(|| self.expected("`{`"))?;
        self.open.push(Open { closer: Some(brackets[1]), list: None });
        Ok(())
    }

    fn skip_message(&mut self) -> Result<usize> {
        let (start, outside) = (self.offset, self.open.len());
        self.enter()?;
        while self.open.len() > outside {
            match self.next_key()? {
                Some(_) if matches!(self.peek(), Some(b'{' | b'<')) => self.enter()?,
                Some(_) => self.skip()?,
                None => {}
            }
        }
        Ok(start)
    }

    fn return_to(&mut self, offset: usize) {
        self.offset = offset;
    }

    fn integers(&mut self, cases: Cases, each: &mut dyn FnMut(i64)) -> Result<()> {
        let what = if cases.is_empty() { "an integer" } else { "a value of this field" };
        let word = self.word(what)?;
        let unsigned = match word.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => word.parse(),
        };
        let number = unsigned.map(|value| value as i64).or_else(|_| word.parse()).ok();
        let value = number.or_else(|| Some(cases.iter().find(|case| case.0 == word)?.1));
        value.map(each).ok_or_else(|| self.mistyped(word, what))
    }

    fn floats(&mut self, size: usize) -> Result<Bytes> {
        let word = self.word("a number")?;
        let number = if word.ends_with("inf") { word } else { word.trim_end_matches(['f', 'F']) };
        let bytes = match size {
            4 => number.parse().map(|value: f32| value.to_le_bytes().to_vec()),
            _ => number.parse().map(|value: f64| value.to_le_bytes().to_vec()),
        };
        bytes.map(Bytes::from).map_err(|_| self.mistyped(word, "a number"))
    }

    /// bytes ::= string+
    fn bytes(&mut self) -> Result<Bytes> {
        let mut pieces = Vec::new();
        while let Some(inside) = self.raw_string()? {
            let start = self.offset - 1 - inside.len();
            pieces.push(unescape(inside).map_err(|at| fault(start + at, "this is not an escape of C"))?);
        }
        if pieces.is_empty() { Err(self.expected("a string")) } else { Ok(pieces.concat().into()) }
    }

    fn skip(&mut self) -> Result<()> {
        match self.peek() {
            Some(b'{' | b'<') => self.skip_message().map(drop),
            Some(b'"' | b'\'') => {
                while self.raw_string()?.is_some() {}
                Ok(())
            }
            _ => self.word("a value").map(drop),
        }
    }
}
