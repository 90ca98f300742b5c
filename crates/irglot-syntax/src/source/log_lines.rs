//! Clean lines from a stream that may be too large to hold.

use std::io::{self, BufRead, BufReader, Read};

use super::changes::Changes;
use super::cleaning::{self, LineCleaner};
use super::prefixes::log_prefix_len;
use crate::content::{check_size, decoded, decompressed};
use crate::limits;

/// Reads a log one line at a time, each as clean as the text of a [`Source`](crate::Source), and apart from what
/// a logger put in front of it.
pub struct LogLines {
    reader: Box<dyn BufRead>,
    /// The clean line with its prefix, and the same as text.
    bytes: Vec<u8>,
    text: String,
    prefix_len: usize,
    number: usize,
    cleaner: LineCleaner,
}

impl LogLines {
    /// Stands before the first line of `reader`.
    pub fn new(reader: impl Read + 'static) -> io::Result<Self> {
        let reader = Box::new(BufReader::with_capacity(256 << 10, decoded(decompressed(reader)?)));
        let (bytes, text, cleaner) = Default::default();
        Ok(Self { reader, bytes, text, prefix_len: 0, number: 0, cleaner })
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        self.reader.by_ref().take(limits::SOURCE_BYTES as u64 + 1).read_until(b'\n', &mut self.bytes)?;
        check_size(self.bytes.len())?;
        if self.bytes.is_empty() {
            return Ok(false);
        }
        if self.number == 0 && !self.bytes.ends_with(b"\n") && self.bytes.contains(&b'\r') {
            let mut whole = std::mem::take(&mut self.bytes);
            whole.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
            self.reader = Box::new(io::Cursor::new(whole));
            return self.advance();
        }
        self.number += 1;
        if cleaning::is_plain(&self.bytes) {
            self.cleaner = LineCleaner::default();
        } else {
            let mut edits = Vec::new();
            self.cleaner.clean(&self.bytes, |span, new| edits.push((span, new)));
            (self.bytes, _) = Changes::make(&self.bytes, edits);
        }
        self.text.clear();
        match simdutf8::basic::from_utf8(&self.bytes) {
            Ok(text) => self.text.push_str(text),
            Err(_) => self.text.push_str(&String::from_utf8_lossy(&self.bytes)),
        }
        // Up to the first byte that is no UTF-8, offsets are the same in both.
        self.prefix_len = log_prefix_len(&self.text);
        if self.prefix().contains(char::REPLACEMENT_CHARACTER) {
            self.prefix_len = 0;
        }
        Ok(true)
    }

    /// The current line with its line feed, to look at. A byte that is no UTF-8 shows as U+FFFD.
    pub fn line(&self) -> &str {
        &self.text[self.prefix_len..]
    }

    /// The current line with its line feed, to keep.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.prefix_len..]
    }

    /// What a logger put in front of the current line.
    pub fn prefix(&self) -> &str {
        &self.text[..self.prefix_len]
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> usize {
        self.number
    }
}
