//! The spelling of a line without its names of values and blocks.

use std::ops::Range;

use irglot_syntax::{Span, marks, prefetch_ahead};

use crate::Operand;
use crate::lexical::{MASKS, starts_bare_id, suffix_id_len, wide_marks, word_len};
use crate::parser::aliases::AliasUse;
use crate::parser::shortcuts::cache::Key;

/// A longer line holds a large constant or a long list, and is unlikely to come again.
const LONGEST: usize = 2048;

/// Text is read and copied in whole chunks, so buffers have room for some beyond the longest line.
type Buffer = [u8; LONGEST + 64];

pub(super) struct LineKey {
    buffer: Box<Buffer>,
    /// A copy of the end of the text, with room after it.
    tail: Box<Buffer>,
    len: usize,
    /// Where the text starts.
    pub start: usize,
    /// The last byte of the text.
    pub last: u8,
    /// The alias after the text and the end of the line, if just a numbered location stands there.
    pub location: Option<(AliasUse, usize)>,
    /// Stands for the text and its surroundings.
    pub key: Key,
    /// The part of the key that is not from the text.
    pub surroundings: Key,
    /// The values and the blocks that the line names.
    pub values: Vec<Operand>,
    pub labels: Vec<Span>,
}

impl Default for LineKey {
    fn default() -> Self {
        Self {
            buffer: Box::new([0; _]),
            tail: Box::new([0; _]),
            len: 0,
            start: 0,
            last: 0,
            location: None,
            key: Key::default(),
            surroundings: Key::default(),
            values: Vec::new(),
            labels: Vec::new(),
        }
    }
}

#[cold]
fn padded<'b>(text: &[u8], buffer: &'b mut Buffer) -> &'b Buffer {
    let (copy, padding) = buffer.split_at_mut(text.len());
    copy.copy_from_slice(text);
    padding.fill(0);
    buffer
}

#[inline(always)]
fn chunk_at(buffer: &Buffer, at: usize) -> Option<&[u8; 32]> {
    if at < LONGEST { buffer[at..].first_chunk() } else { None }
}

impl LineKey {
    /// The length of the line without its names.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// That text, and whatever stands after it.
    #[inline]
    pub fn with_margin(&self) -> &[u8] {
        &self.buffer[..]
    }

    /// Where `part` of the line is in that text, unless it has a name. The line has no labels, and ends
    /// at `end` of `source`.
    #[inline(always)]
    pub fn place_of(&self, part: Range<usize>, end: usize, source: &[u8]) -> Option<Range<usize>> {
        let mut after = end - part.end;
        for Operand { name, .. } in self.values.iter().rev().take_while(|it| it.name.end() > part.start) {
            let number = source[name.end()..].strip_prefix(b"#").map_or(0, suffix_id_len);
            after = after.checked_sub(name.len() - 1 + number).filter(|_| name.start() >= part.end)?;
        }
        let place_end = self.len.checked_sub(after)?;
        Some(place_end.checked_sub(part.len())?..place_end)
    }

    /// Which cache the line belongs in: 1 if it ends like a type with parameters, and else 0.
    #[inline]
    pub fn class(&self) -> usize {
        usize::from(matches!(self.last, b'>' | b')'))
    }

    /// Starts anew with the line from `start` on, and gives where that ends, before any trailing
    /// location. Its names are added to those in `values` and `labels`.
    #[inline]
    pub fn read(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let (rest, buffer) = (text.get(start..)?, &mut *self.buffer);
        let line: &Buffer = rest.first_chunk().unwrap_or_else(|| padded(rest, &mut self.tail));
        prefetch_ahead(text, start);
        let (mut at, mut len) = (0, 0);
        loop {
            let chunk = chunk_at(line, at)?;
            // The key is never longer than the line.
            buffer[len % LONGEST..][..32].copy_from_slice(chunk);
            let stops = wide_marks(chunk, |byte| (byte == b'%') | (byte == b'^') | (byte == b'\n'));
            if stops == 0 {
                (at, len) = (at + 32, len + 32);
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
        let mut spelling = buffer.get(..len).filter(|_| len < LONGEST)?;
        self.location = None;
        if matches!(spelling.last()?, b')' | ..=b' ') {
            spelling = match AliasUse::at_end(spelling).map(|(alias, own)| (alias, &spelling[..len - own])) {
                Some((alias, before @ [.., b'!'..=b'~'])) => {
                    self.location = Some((alias, start + at));
                    before
                }
                _ => without_location(spelling),
            };
        }
        (self.start, self.len, self.last) = (start, spelling.len(), *spelling.last()?);
        Some(start + at - (len - self.len))
    }

    /// Makes the key. The outcome of parsing also depends on the two words of `setting`, and on the token
    /// that `after` starts with, as far as a parser can tell it from others without reading on.
    #[inline]
    pub fn finish(&mut self, setting: (usize, u32), after: &[u8]) -> Option<()> {
        let [low, high] = after.first_chunk::<32>()?.as_chunks().0 else { return None };
        let first = u128::from(low[0]);
        self.surroundings = Key::beside::<0>(setting.0 as u128 | u128::from(setting.1) << 64 | first << 96);
        if !matches!(low[0], b'%' | b'}' | b'"' | b'^') && self.location.is_none() {
            let len = Some(word_len(after)).filter(|&len| starts_bare_id(low[0]) && len <= 32)?;
            let part = |chunk: &[u8; 16], len: usize| u128::from_le_bytes(*chunk) & MASKS[len.min(16)];
            let word =
                Key::beside::<1>(part(low, len)) + Key::beside::<2>(part(high, len.saturating_sub(16)));
            self.surroundings = self.surroundings + word;
        }
        self.key = Key::of(&self.buffer[..], self.len)? + self.surroundings;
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

    /// Adds a part of a text that has a margin after it.
    #[inline]
    pub fn copy(&mut self, text: &[u8], part: Range<usize>) -> Option<()> {
        let (end, mut at) = (self.len + part.len(), part.start);
        while self.len < end {
            self.push::<32>(*text.get(at..)?.first_chunk()?)?;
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
    let Some(inside) = line.strip_suffix(b")") else { return line };
    // Most locations are a short alias.
    let is_stop = |byte| (byte == b'(') | (byte == b')') | (byte == b'%') | (byte == b'^');
    let plain = inside.last_chunk().map_or(0, |chunk| marks(chunk, is_stop).leading_zeros() as usize);
    let mut depth = 1;
    let stop = inside[..inside.len() - plain].iter().rposition(|&byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0 || byte == b'%' || byte == b'^'
    });
    let before = stop.filter(|_| depth == 0).and_then(|open| line[..open].strip_suffix(b" loc"));
    before.map_or(line, <[u8]>::trim_ascii_end)
}
