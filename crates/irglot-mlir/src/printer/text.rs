//! Plain text, numbers, strings and lists.

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;

use irglot_ir::DYNAMIC;
use irglot_syntax::run_length;

use super::{PrintError, Printer};
use crate::lexical::is_bare_id;

/// The text is handed on in pieces of about this size.
const PIECE: usize = 128 << 10;

/// A smaller number has at most eight digits.
const SMALL: u32 = 100_000_000;

/// Appends the first `len` bytes of `chunk`. To copy a fixed number takes no call and no branch.
#[inline(always)]
fn append<const N: usize>(out: &mut Vec<u8>, chunk: &[u8; N], len: usize) {
    let end = out.len() + len;
    out.extend_from_slice(chunk);
    out.truncate(end);
}

/// Appends a part of `text`, which is usually short.
#[inline(always)]
pub(super) fn append_part(out: &mut Vec<u8>, text: &[u8], part: Range<usize>) {
    match text.get(part.start..).and_then(<[u8]>::first_chunk::<32>) {
        Some(chunk) if part.len() <= chunk.len() => append(out, chunk, part.len()),
        _ => out.extend_from_slice(&text[part]),
    }
}

fn write_quoted(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    let is_plain = |byte: u8| (byte.wrapping_sub(b' ') <= b'~' - b' ') & (byte != b'"') & (byte != b'\\');
    let hex = |digit: u8| b"0123456789ABCDEF"[usize::from(digit)];
    let mut rest = bytes;
    loop {
        out.extend_from_slice(rest.split_off(..run_length(rest, is_plain)).unwrap_or_default());
        match rest.split_off_first() {
            Some(b'\\') => out.extend_from_slice(b"\\\\"),
            Some(&byte) => out.extend_from_slice(&[b'\\', hex(byte >> 4), hex(byte & 15)]),
            None => break,
        }
    }
    out.push(b'"');
}

/// The string literal for `bytes`.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    let mut out = Vec::new();
    write_quoted(bytes, &mut out);
    out.into_iter().map(char::from).collect()
}

impl Printer<'_> {
    /// Writes text as it is.
    #[inline]
    pub fn write(&mut self, text: &str) -> &mut Self {
        match text.as_bytes() {
            &[only] => self.out.push(only),
            bytes => self.out.extend_from_slice(bytes),
        }
        self
    }

    /// Writes anything that can be displayed.
    pub fn display(&mut self, value: impl Display) -> &mut Self {
        // Writing to a vector does not fail.
        let _ = write!(self.out, "{value}");
        self
    }

    /// Writes an integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: i64) -> &mut Self {
        match u32::try_from(value) {
            Ok(small @ ..SMALL) => self.small_integer(small),
            _ => self.write(itoa::Buffer::new().format(value)),
        }
    }

    #[inline(never)]
    fn small_integer(&mut self, mut value: u32) -> &mut Self {
        let (mut digits, mut len) = (0, 0);
        while len == 0 || value > 0 {
            (digits, len, value) = (digits << 8 | u64::from(b'0' + (value % 10) as u8), len + 1, value / 10);
        }
        append(&mut self.out, &digits.to_le_bytes(), len);
        self
    }

    /// Writes an integer, or `?` for [`DYNAMIC`].
    pub fn size(&mut self, value: i64) -> &mut Self {
        if value == DYNAMIC { self.write("?") } else { self.integer(value) }
    }

    /// Writes dimensions such as `2x?x3`.
    pub fn dimensions(&mut self, shape: &[i64]) -> &mut Self {
        self.separated("x", shape, |printer, &size| printer.size(size))
    }

    /// Writes a string in quotes. Every byte but printable ASCII is escaped.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        write_quoted(bytes.as_ref(), &mut self.out);
        self
    }

    /// Writes a name bare if it is an identifier, and else as a string.
    pub fn keyword_or_string(&mut self, name: &str) -> &mut Self {
        if is_bare_id(name.as_bytes()) { self.write(name) } else { self.string(name) }
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: &str) -> &mut Self {
        self.write("@").keyword_or_string(name)
    }

    /// Prints each item, with `separator` between them.
    #[inline]
    pub fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(separator);
            }
            print(self, item);
        }
        self
    }

    /// Prints each item, with commas between them.
    #[inline]
    pub fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.separated(", ", items, print)
    }

    /// Writes integers with commas between them.
    pub fn integers(&mut self, values: &[i64]) -> &mut Self {
        self.commas(values, |printer, &value| printer.integer(value))
    }

    /// Starts a new line at the current indentation.
    pub fn newline(&mut self) -> &mut Self {
        self.write("\n").indentation()
    }

    /// Prints with two more spaces after each [`newline`](Self::newline).
    pub fn indented<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        self.indent += 2;
        let result = print(self);
        self.indent -= 2;
        result
    }

    /// A mark in the text, for seeing whether something printed nothing.
    pub fn position(&self) -> (usize, usize) {
        (self.flushes, self.out.len())
    }

    #[inline]
    pub(super) fn indentation(&mut self) -> &mut Self {
        match self.indent {
            short @ ..=32 => append(&mut self.out, &[b' '; 32], short),
            long => self.out.resize(self.out.len() + long, b' '),
        }
        self
    }

    #[inline]
    pub(super) fn flush_if_full(&mut self) {
        if self.out.len() >= PIECE && self.sink.is_some() {
            self.flush();
        }
    }

    pub(super) fn flush(&mut self) {
        if let Some(sink) = &mut self.sink
            && self.failure.is_none()
            && !self.aliases.is_collecting()
        {
            self.failure = sink.write_all(&self.out).err().map(PrintError::Io);
        }
        self.out.clear();
        self.flushes += 1;
    }
}
