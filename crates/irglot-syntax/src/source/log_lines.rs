//! Clean lines from a stream that may be too large to hold.

use std::io::{self, BufRead, BufReader, Read};

use super::cleaning::LineCleaner;
use super::encoding::{self, Encoding};
use super::prefixes::log_prefix_len;
use super::{check_size, decompressed};
use crate::limits;

/// Reads a log one line at a time, each as clean as the text of a [`Source`](crate::Source).
/// Markdown stays, as one more kind of noise.
pub struct LogLines {
    reader: Box<dyn BufRead>,
    saved: Vec<u8>,
    line: String,
    prefix: String,
    number: usize,
    cleaner: LineCleaner,
}

impl LogLines {
    /// Stands before the first line of `reader`.
    pub fn new(reader: impl Read + 'static) -> io::Result<Self> {
        let mut reader: Box<dyn BufRead> =
            Box::new(BufReader::with_capacity(256 << 10, decompressed(reader)?));
        if encoding::utf16_order(reader.fill_buf()?).is_some() {
            let mut bytes = Vec::new();
            reader.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            check_size(bytes.len() as u64)?;
            reader = Box::new(io::Cursor::new(Encoding::decode(bytes).0));
        }
        let (line, prefix) = (String::new(), String::new());
        Ok(Self { reader, saved: Vec::new(), line, prefix, number: 0, cleaner: LineCleaner::default() })
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.saved.clear();
        self.reader.by_ref().take(limits::SOURCE_BYTES as u64 + 1).read_until(b'\n', &mut self.saved)?;
        check_size(self.saved.len() as u64)?;
        if self.saved.is_empty() {
            return Ok(false);
        }
        let has_line_feed = self.saved.ends_with(b"\n");
        if self.number == 0 && !has_line_feed && self.saved.contains(&b'\r') {
            let mut whole = std::mem::take(&mut self.saved);
            whole.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
            self.reader = Box::new(io::Cursor::new(whole));
            return self.advance();
        }
        self.number += 1;
        self.clean();
        self.line.push_str(if has_line_feed { "\n" } else { "" });
        Ok(true)
    }

    fn clean(&mut self) {
        self.line.clear();
        self.prefix.clear();
        let is_plain = self.saved.is_ascii() && memchr::memchr(0x1B, &self.saved).is_none();
        if is_plain && let Ok(saved) = simdutf8::basic::from_utf8(&self.saved) {
            let saved = saved.trim_end_matches(['\r', '\n']);
            let (prefix, line) = saved.split_at(log_prefix_len(saved));
            self.prefix.push_str(prefix);
            self.line.push_str(line);
            self.cleaner = LineCleaner::default();
        } else {
            let saved = Encoding::decode_mixed(&self.saved);
            let prefix = self
                .cleaner
                .clean(saved.trim_end_matches(['\r', '\n']), |piece, _| self.line.push_str(piece));
            self.prefix.push_str(&saved[..prefix]);
        }
    }

    /// The current line, with its line feed.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// What a logger put in front of the current line.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The bytes that some lines stand for, with those that were not UTF-8.
    pub fn raw_bytes(lines: String) -> Vec<u8> {
        if lines.is_ascii() { lines.into_bytes() } else { encoding::with_raw_bytes(lines.as_bytes()) }
    }
}
