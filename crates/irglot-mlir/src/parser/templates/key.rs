//! The spelling of a line without its names of values and blocks.

use irglot_syntax::{Span, marks};

use crate::Operand;
use crate::lexical::{continues_bare_id, continues_suffix_id, starts_bare_id};

/// A longer line holds a large constant or a long list, and is unlikely to come again.
const LONGEST: usize = 2048;

/// Text is read and copied in whole chunks, so buffers have room for some beyond the longest line.
type Buffer = [u8; LONGEST + 64];

pub(super) struct Key {
    buffer: Box<Buffer>,
    len: usize,
    /// The values and the blocks that the line names.
    pub values: Vec<Operand>,
    pub labels: Vec<Span>,
}

impl Default for Key {
    fn default() -> Self {
        Self { buffer: Box::new([0; _]), len: 0, values: Vec::new(), labels: Vec::new() }
    }
}

#[inline(always)]
fn chunk_at(buffer: &Buffer, at: usize) -> Option<&[u8; 16]> {
    if at < LONGEST { buffer[at..].first_chunk() } else { None }
}

/// Where the run of bytes that `accept` holds for ends.
#[inline(always)]
fn run_end(line: &Buffer, mut at: usize, accept: impl Fn(u8) -> bool) -> Option<usize> {
    loop {
        let len = marks(chunk_at(line, at)?, &accept).trailing_ones() as usize;
        at += len;
        if len < 16 {
            return Some(at);
        }
    }
}

/// Where the suffix-id at `at` ends, unless there is none.
#[inline(always)]
fn name_end(line: &Buffer, at: usize) -> Option<usize> {
    match line.get(at)? {
        b'0'..=b'9' => run_end(line, at, |byte| byte.is_ascii_digit()),
        _ => run_end(line, at, continues_suffix_id).filter(|&end| end > at),
    }
}

impl Key {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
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
            let name = Span::new(start + at, start + name_end(line, at + 1)?);
            (at, len) = (at + name.len(), len + 1);
            if chunk[plain] == b'^' {
                self.labels.push(name);
            } else if line.get(at) == Some(&b'#') {
                let digits = line.get(at + 1..name_end(line, at + 1)?)?;
                self.values.push(Operand { name, result: str::from_utf8(digits).ok()?.parse().ok()? });
                buffer[len % LONGEST] = b'#';
                (at, len) = (at + 1 + digits.len(), len + 1);
            } else {
                self.values.push(Operand { name, result: 0 });
            }
        }
        self.len = without_location(buffer.get(..len).filter(|_| len < LONGEST)?).len();
        Some(start + at - (len - self.len))
    }

    /// Appends the token that `text` starts with, as far as a parser can tell it from others without
    /// reading on, and then `more` that the outcome of parsing depends on.
    #[inline]
    pub fn finish(&mut self, text: &[u8], more: [u8; 12]) -> Option<()> {
        let token: &[u8; 32] = text.first_chunk()?;
        let token_len = match token[0] {
            b'%' | b'}' | b'"' | b'^' => 1,
            first if starts_bare_id(first) => {
                let [low, high] = token.as_chunks().0 else { return None };
                let word = u32::from(marks(low, continues_bare_id))
                    | u32::from(marks(high, continues_bare_id)) << 16;
                Some(word.trailing_ones() as usize).filter(|&len| len < token.len())?
            }
            _ => return None,
        };
        let end = &mut self.buffer[self.len % LONGEST..];
        end[0] = b'\n';
        end[1..][..token.len()].copy_from_slice(token);
        end[1 + token_len..][..more.len()].copy_from_slice(&more);
        self.len += 1 + token_len + more.len();
        Some(())
    }
}

/// A line without its trailing `loc(…)` and white space. What is left out has no names.
#[inline]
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
