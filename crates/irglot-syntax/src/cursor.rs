//! A cursor over the bytes of a text.

use crate::Span;

/// A position in a text that moves by bytes.
///
/// Lexing depends on context in all our languages (`0x4xf32` is no hex number), so parsers read
/// from a cursor instead of a token buffer. To backtrack, save [`offset`](Self::offset) and
/// [`seek`](Self::seek) to it. No method panics.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'s> {
    text: &'s str,
    offset: usize,
}

impl<'s> Cursor<'s> {
    /// A cursor at the start of `text`.
    pub fn new(text: &'s str) -> Self {
        Self { text, offset: 0 }
    }

    /// The whole text.
    #[inline]
    pub fn text(&self) -> &'s str {
        self.text
    }

    /// The offset of the next byte.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Moves to `offset`, or to the end if that is nearer.
    #[inline]
    pub fn seek(&mut self, offset: usize) {
        self.offset = offset.min(self.text.len());
    }

    /// Moves `count` bytes on, or to the end if that is nearer.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.offset += count.min(self.text.len() - self.offset);
    }

    /// Whether all bytes were read.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.offset >= self.text.len()
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'s [u8] {
        self.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    /// The byte `distance` past the next one, or 0 beyond the end.
    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.offset + distance).copied().unwrap_or(0)
    }

    /// Whether the unread text starts with `prefix`.
    #[inline]
    pub fn at(&self, prefix: &str) -> bool {
        match prefix.as_bytes() {
            [only] => self.text.as_bytes().get(self.offset) == Some(only),
            prefix => self.rest().starts_with(prefix),
        }
    }

    /// Reads `byte` if it is next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.offset += usize::from(found);
        found
    }

    /// Reads `prefix` if it is next.
    #[inline]
    pub fn eat_str(&mut self, prefix: &str) -> bool {
        let found = self.at(prefix);
        if found {
            self.offset += prefix.len();
        }
        found
    }

    /// Skips the bytes that `accept` holds for.
    #[inline]
    pub fn skip_while(&mut self, mut accept: impl FnMut(u8) -> bool) {
        let rest = self.rest();
        self.offset += rest.iter().position(|&byte| !accept(byte)).unwrap_or(rest.len());
    }

    /// Reads the bytes that `accept` holds for. It must treat all non-ASCII bytes alike.
    #[inline]
    pub fn take_while(&mut self, accept: impl FnMut(u8) -> bool) -> &'s str {
        let start = self.offset;
        self.skip_while(accept);
        self.text_from(start)
    }

    /// As [`take_while`](Self::take_while), but faster for words, whose lengths a processor cannot
    /// predict. See [`run_length`].
    #[inline(always)]
    pub fn take_word(&mut self, accept: impl Fn(u8) -> bool) -> &'s str {
        let start = self.offset;
        self.offset += run_length(self.rest(), accept);
        self.text_from(start)
    }

    /// Moves to the next line feed, or to the end.
    #[inline]
    pub fn skip_line(&mut self) {
        let rest = self.rest();
        self.offset += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    }

    /// The span from `start` to the cursor.
    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.offset)
    }

    /// The text from `start` to the cursor; empty if either is inside a character.
    #[inline]
    pub fn text_from(&self, start: usize) -> &'s str {
        self.slice(self.span_from(start))
    }

    /// The text of `span`; empty if an end of it is inside a character.
    #[inline]
    pub fn slice(&self, span: Span) -> &'s str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The span of the next character, which is empty at the end.
    pub fn next_character(&self) -> Span {
        Span::new(self.offset, self.text.ceil_char_boundary(self.offset + 1))
    }
}

/// How many bytes `accept` holds for at the start of `bytes`. It tests them as [`marks`] does.
#[inline(always)]
pub fn run_length(bytes: &[u8], accept: impl Fn(u8) -> bool) -> usize {
    let mut rest = bytes;
    while let Some((chunk, later)) = rest.split_first_chunk() {
        let refused = !marks(chunk, &accept);
        if refused != 0 {
            return bytes.len() - rest.len() + refused.trailing_zeros() as usize;
        }
        rest = later;
    }
    bytes.len() - rest.len() + run_length_at_end(rest, accept)
}

#[cold]
#[inline(never)]
fn run_length_at_end(bytes: &[u8], accept: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| accept(byte)).count()
}

/// The offset of each byte that `test` holds for. Where they are many, this is faster than to search for each.
#[inline(always)]
pub fn positions(bytes: &[u8], test: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 64;
    let of_block = move |block: &[u8; BLOCK]| {
        block.as_chunks().0.iter().rfold(0, |later, chunk| later << 16 | u64::from(marks(chunk, test)))
    };
    let (mut end, mut found) = (0, 0u64);
    std::iter::from_fn(move || {
        while found == 0 {
            let rest = bytes.get(end..).filter(|rest| !rest.is_empty())?;
            found = match (rest.first_chunk(), bytes.last_chunk()) {
                (Some(block), _) => of_block(block),
                (None, Some(last)) => of_block(last) >> (BLOCK - rest.len()),
                (None, None) => rest.iter().rfold(0, |later, &byte| later << 1 | u64::from(test(byte))),
            };
            end += BLOCK;
        }
        let position = end - BLOCK + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(position)
    })
}

/// A bit for each byte that `test` holds for, the first byte's lowest.
///
/// It has no branch, and becomes a few vector instructions if `test` is made of comparisons joined
/// by `|` and `&`, with no table and no `||`.
#[inline(always)]
pub fn marks(chunk: &[u8; 16], test: impl Fn(u8) -> bool) -> u16 {
    // `array::map` would say this more briefly, but is not vectorised.
    let mut lanes = [0; 16];
    for lane in 0..16 {
        lanes[lane] = if test(chunk[lane]) { 0xFF } else { 0 };
    }
    top_bits(lanes)
}

/// One instruction, where the compiler makes forty of the portable form.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn top_bits(lanes: [u8; 16]) -> u16 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
    // SAFETY: every x86-64 processor has SSE2, and the load reads the sixteen bytes of `lanes`.
    unsafe { _mm_movemask_epi8(_mm_loadu_si128(lanes.as_ptr().cast())) as u16 }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn top_bits(lanes: [u8; 16]) -> u16 {
    let gathered =
        |half: u64| ((half & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u16;
    let all = u128::from_le_bytes(lanes);
    gathered(all as u64) | gathered((all >> 64) as u64) << 8
}

/// Whether `byte` is a letter, a digit, `_` or `.`, in a form that suits [`run_length`].
#[inline(always)]
pub fn is_name_byte(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_') | (byte == b'.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_stops_at_the_end() {
        let mut cursor = Cursor::new("ab1é");
        assert_eq!(cursor.take_while(|byte| byte.is_ascii_alphabetic()), "ab");
        assert!(cursor.eat(b'1'));
        assert_eq!(cursor.next_character(), Span::new(3, 5));
        cursor.advance(100);
        assert!(cursor.at_end());
        assert!(!cursor.eat(0));
    }

    #[test]
    fn positions_are_those_of_a_plain_search() {
        let bytes: Vec<u8> = (0..200u8).map(|at| at.wrapping_mul(at) % 7).collect();
        for len in 0..bytes.len() {
            assert!(positions(&bytes[..len], |byte| byte < 2).eq((0..len).filter(|&at| bytes[at] < 2)));
        }
    }

    #[test]
    fn a_run_ends_at_any_place() {
        for length in 0..40 {
            let text = format!("{}@{}", &"aZ_.09".repeat(7)[..length], "x".repeat(length % 20));
            assert_eq!(run_length(text.as_bytes(), is_name_byte), length);
        }
    }
}
