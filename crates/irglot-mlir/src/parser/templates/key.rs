//! The spelling of a line without its names of values and blocks.

use std::ops::Range;

use irglot_syntax::{Span, marks};

use crate::Operand;
use crate::lexical::{starts_bare_id, suffix_id_len, word_len};
use crate::parser::cache::Key;

/// A longer line holds a large constant or a long list, and is unlikely to come again.
const LONGEST: usize = 2048;

/// Text is read and copied in whole chunks, so buffers have room for some beyond the longest line.
type Buffer = [u8; LONGEST + 64];

pub(super) struct LineKey {
    buffer: Box<Buffer>,
    pub key: Key,
    len: usize,
    /// How much of the key is from the line itself.
    text_len: usize,
    /// The values and the blocks that the line names.
    pub values: Vec<Operand>,
    pub labels: Vec<Span>,
}

impl Default for LineKey {
    fn default() -> Self {
        Self {
            buffer: Box::new([0; _]),
            key: Key::default(),
            len: 0,
            text_len: 0,
            values: Vec::new(),
            labels: Vec::new(),
        }
    }
}

#[inline(always)]
fn chunk_at(buffer: &Buffer, at: usize) -> Option<&[u8; 16]> {
    if at < LONGEST { buffer[at..].first_chunk() } else { None }
}

impl LineKey {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The line without its names.
    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.text_len]
    }

    /// 1 if the line ends like a type with parameters, and else 0.
    #[inline]
    pub fn class(&self) -> usize {
        usize::from(matches!(self.text().last(), Some(b'>' | b')')))
    }

    /// Starts anew with the line from `start` on, and gives where that ends, before any trailing
    /// location. Its names are added to those in `values` and `labels`. The last lines of a text have no key.
    #[inline]
    pub fn read(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let (line, buffer): (&Buffer, &mut Buffer) = (text.get(start..)?.first_chunk()?, &mut self.buffer);
        let (mut at, mut len) = (0, 0);
        loop {
            let chunk = chunk_at(line, at)?;
            // The key is never longer than the line.
            buffer[len % LONGEST..][..16].copy_from_slice(chunk);
            let stops = marks(chunk, |byte| (byte == b'%') | (byte == b'^') | (byte == b'\n'));
            if stops == 0 {
                (at, len) = (at + 16, len + 16);
                continue;
            }
            let plain = stops.trailing_zeros() as usize;
            (at, len) = (at + plain, len + plain);
            if chunk[plain] == b'\n' {
                break;
            }
            let name_len = Some(suffix_id_len(&line[at + 1..])).filter(|&len| len > 0)?;
            let name = Span::new(start + at, start + at + 1 + name_len);
            (at, len) = (at + 1 + name_len, len + 1);
            if chunk[plain] == b'^' {
                self.labels.push(name);
            } else if line.get(at) == Some(&b'#') {
                let (result, digits) = result_number(&line[at + 1..])?;
                self.values.push(Operand { name, result });
                buffer[len % LONGEST] = b'#';
                (at, len) = (at + 1 + digits, len + 1);
            } else {
                self.values.push(Operand { name, result: 0 });
            }
        }
        let spelling = buffer.get(..len).filter(|_| len < LONGEST)?;
        self.text_len = if matches!(spelling.last(), Some(b')' | ..=b' ')) {
            without_location(spelling).len()
        } else {
            len
        };
        Some(start + at - (len - self.text_len))
    }

    /// Appends `more` that the outcome of parsing depends on, and then the token that `text` starts with,
    /// as far as a parser can tell it from others without reading on.
    #[inline]
    pub fn finish(&mut self, more: [u8; 12], text: &[u8]) -> Option<()> {
        let token: &[u8; 32] = text.first_chunk()?;
        let token_len = match token[0] {
            b'%' | b'}' | b'"' | b'^' => 1,
            first if starts_bare_id(first) => Some(word_len(text)).filter(|&len| len < token.len())?,
            _ => return None,
        };
        let end = &mut self.buffer[self.text_len % LONGEST..];
        end[0] = b'\n';
        end[1..][..more.len()].copy_from_slice(&more);
        end[1 + more.len()..][..token.len()].copy_from_slice(token);
        self.len = self.text_len + 1 + more.len() + token_len;
        self.key = Key::of(&self.buffer[..], self.len)?;
        Some(())
    }
}

/// Makes a key of parts of a line's, with shorter parts in between.
pub(super) struct KeyBuilder {
    buffer: Box<Buffer>,
    len: usize,
}

impl Default for KeyBuilder {
    fn default() -> Self {
        Self { buffer: Box::new([0; _]), len: 0 }
    }
}

impl KeyBuilder {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn key(&self) -> Option<Key> {
        Key::of(&self.buffer[..], self.len)
    }

    #[inline]
    pub fn push<const N: usize>(&mut self, bytes: [u8; N]) -> Option<()> {
        *self.buffer.get_mut(self.len..)?.first_chunk_mut()? = bytes;
        self.len += N;
        Some(())
    }

    #[inline]
    pub fn copy(&mut self, line: &LineKey, part: Range<usize>) -> Option<()> {
        let (end, mut at) = (self.len + part.len(), part.start);
        while self.len < end {
            self.push::<32>(*line.buffer.get(at..)?.first_chunk()?)?;
            at += 32;
        }
        self.len = end;
        Some(())
    }
}

/// The number that `text` starts with after a `#`, and its length.
#[inline(never)]
fn result_number(text: &[u8]) -> Option<(u32, usize)> {
    let digits = &text[..suffix_id_len(text)];
    Some((str::from_utf8(digits).ok()?.parse().ok()?, digits.len()))
}

/// A line without its trailing `loc(…)` and white space. What is left out has no names.
#[inline(never)]
fn without_location(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii_end();
    if line.last() != Some(&b')') {
        return line;
    }
    let mut depth = 0;
    let stop = line.iter().rposition(|&byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0 || byte == b'%' || byte == b'^'
    });
    let before = stop.filter(|_| depth == 0).and_then(|open| line[..open].strip_suffix(b" loc"));
    before.map_or(line, <[u8]>::trim_ascii_end)
}
