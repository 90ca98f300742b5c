//! Bytecode's numbers, lengths and sections.

use std::fmt::Display;

use irglot_syntax::{Diagnostic, Span};

use crate::{Result, codes};

const PADDING: u8 = 0xCB;

/// The error for what is wrong at a byte of the file.
#[cold]
#[inline(never)]
pub(super) fn damaged(offset: usize, problem: impl Display) -> Diagnostic {
    let message = format!("the bytecode is damaged at byte {offset}: {problem}");
    Diagnostic::syntax(codes::BYTECODE, Span::at(0), message)
}

/// A stretch of the file that is read from its front.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor<'b> {
    rest: &'b [u8],
    /// Where `rest` ends in the file.
    end: usize,
}

impl<'b> Cursor<'b> {
    /// `bytes` stand at `start` in the file.
    #[inline]
    pub fn new(bytes: &'b [u8], start: usize) -> Self {
        Self { rest: bytes, end: start + bytes.len() }
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    pub fn rest(&self) -> &'b [u8] {
        self.rest
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[cold]
    pub fn error(&self, problem: impl Display) -> Diagnostic {
        damaged(self.offset(), problem)
    }

    #[inline]
    pub fn expect_end(&self, what: &str) -> Result {
        if self.is_empty() { Ok(()) } else { Err(self.error(format_args!("{what} goes on past its end"))) }
    }

    #[inline]
    pub fn take(&mut self, count: u64) -> Result<Self> {
        let split = usize::try_from(count).ok().and_then(|count| self.rest.split_at_checked(count));
        let Some((taken, rest)) = split else { return Err(self.too_short(count)) };
        self.rest = rest;
        Ok(Self { rest: taken, end: self.offset() })
    }

    #[cold]
    #[inline(never)]
    fn too_short(&self, count: u64) -> Diagnostic {
        let wanted = irglot_syntax::counted(count as usize, "byte");
        self.error(format_args!("{wanted} should follow, but its part of the file ends at byte {}", self.end))
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        self.rest.split_off_first().copied().ok_or_else(|| self.too_short(1))
    }

    /// varint ::= 1 to 9 bytes, little end first, with a low zero bit for each after the first
    #[inline(always)]
    pub fn unsigned(&mut self) -> Result<u64> {
        match self.rest.first_chunk::<8>() {
            Some(&word @ [1..=u8::MAX, ..]) => {
                let word = u64::from_le_bytes(word);
                let size = word.trailing_zeros() + 1;
                self.rest = &self.rest[size as usize..];
                Ok(word << (64 - 8 * size) >> (64 - 7 * size))
            }
            // An entry is mostly shorter than a word.
            _ => match *self.rest {
                [only, ref rest @ ..] if only & 1 == 1 => {
                    self.rest = rest;
                    Ok(u64::from(only >> 1))
                }
                [low, high, ref rest @ ..] if low & 3 == 2 => {
                    self.rest = rest;
                    Ok(u64::from(u16::from_le_bytes([low, high]) >> 2))
                }
                _ => self.unsigned_by_bytes(),
            },
        }
    }

    fn unsigned_by_bytes(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let later = self.take(more.into())?.rest.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        Ok(if first == 0 { later } else { (later << 8 | u64::from(first)) >> (more + 1) })
    }

    /// A varint with the sign in its low bit.
    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        self.unsigned().map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
    }

    /// A varint with a flag in its low bit.
    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.unsigned().map(|value| (value >> 1, value & 1 == 1))
    }

    /// The number of the items that follow, of which each takes a byte at least.
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let count = self.unsigned()?;
        self.checked_count(count)
    }

    #[inline]
    pub fn checked_count(&self, count: u64) -> Result<usize> {
        if count <= self.rest.len() as u64 { Ok(count as usize) } else { Err(self.too_short(count)) }
    }

    /// A position in a table of `len` things.
    #[inline(always)]
    pub fn index(&mut self, len: usize, noun: &str) -> Result<usize> {
        let index = self.unsigned()?;
        self.checked_index(index, len, noun)
    }

    #[inline(always)]
    pub fn checked_index(&self, index: u64, len: usize, noun: &str) -> Result<usize> {
        if index < len as u64 { Ok(index as usize) } else { Err(self.no_such(noun, index, len)) }
    }

    #[cold]
    #[inline(never)]
    fn no_such(&self, noun: &str, index: u64, len: usize) -> Diagnostic {
        self.error(format_args!("it refers to {noun} {index}, of {len}"))
    }

    /// blob ::= varint byte*
    #[inline]
    pub fn blob(&mut self) -> Result<Self> {
        let size = self.unsigned()?;
        self.take(size)
    }

    /// Passes the padding up to a multiple of `alignment`, counted from the bytecode's `origin` in the file.
    pub fn align(&mut self, alignment: u64, origin: usize) -> Result {
        if !alignment.is_power_of_two() || alignment > u32::MAX.into() {
            return Err(self.error(format_args!("{alignment} is no alignment")));
        }
        let padding = self.take(((self.offset() - origin) as u64).wrapping_neg() % alignment)?;
        let is_padding = padding.rest.iter().all(|&byte| byte == PADDING);
        if is_padding { Ok(()) } else { Err(padding.error("padding should stand here")) }
    }

    /// section ::= id-and-is-aligned varint (varint padding)? byte*
    pub fn section_head(&mut self, origin: usize) -> Result<(u8, u64)> {
        let (id, size) = (self.byte()?, self.unsigned()?);
        if id & 0x80 != 0 {
            let alignment = self.unsigned()?;
            self.align(alignment, origin)?;
        }
        Ok((id & 0x7F, size))
    }

    /// A section inside another.
    pub fn section(&mut self, id: u8, origin: usize) -> Result<Self> {
        let start = self.offset();
        match self.section_head(origin)? {
            (found, size) if found == id => self.take(size),
            (found, _) => {
                Err(damaged(start, format_args!("section {found} stands in place of section {id}")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn varints_of_every_size_read_alike_with_and_without_bytes_after_them() {
        for size in 1..=9 {
            let value = u64::MAX >> (64 - if size == 9 { 64 } else { 7 * size }) ^ 5;
            let mut bytes = match size {
                9 => [&[0], &value.to_le_bytes()[..]].concat(),
                _ => ((value << 1 | 1) << (size - 1)).to_le_bytes()[..size].to_vec(),
            };
            assert!(Cursor::new(&bytes[..size - 1], 0).unsigned().is_err());
            for _ in 0..2 {
                let mut cursor = Cursor::new(&bytes, 0);
                assert_eq!((cursor.unsigned().unwrap(), cursor.offset()), (value, size));
                bytes.extend([0xFF; 8]);
            }
        }
    }
}
