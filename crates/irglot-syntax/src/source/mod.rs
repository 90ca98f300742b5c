//! Source text, and the way from an offset back to a line and column.

mod changes;
mod cleaning;
mod excerpt;
mod log_lines;
mod prefixes;
mod saved;
mod survey;

use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;
use std::{fmt, str};

use bytes::Bytes;
use changes::Changes;
pub use excerpt::Excerpt;
pub use log_lines::LogLines;
use survey::HexRuns;

use crate::content::{check_size, decoded, read_all};
use crate::{Content, Format, Span, limits, positions};

const REPLACEMENT: &str = "\u{FFFD}";

/// A named text. Share it in an `Arc`, so that what is parsed from it needs no lifetime.
///
/// The text of a file is clean: uncompressed, UTF-8, with line feeds, and without a byte-order mark,
/// terminal colours or no-break spaces. Lines and columns still point into the user's file, and nothing in
/// a string is changed. A binary file has no text, only its [content](Self::content).
#[derive(Clone)]
pub struct Source {
    name: String,
    /// Always UTF-8.
    text: Bytes,
    content: Content,
    /// The content, transcoded if it is UTF-16.
    saved: Bytes,
    /// The way from `saved` to `text`.
    steps: Vec<Changes>,
    /// Whether `text` may show U+FFFD for a saved byte that is no UTF-8.
    has_stray_bytes: bool,
    /// The number of lines in the user's file before this text.
    lines_before: usize,
    line_starts: OnceLock<Vec<u32>>,
    hex_runs: HexRuns,
}

/// A place as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

/// Each byte that is no UTF-8.
fn stray_bytes(bytes: &[u8]) -> impl Iterator<Item = Span> {
    let mut end = 0;
    bytes.utf8_chunks().flat_map(move |chunk| {
        end += chunk.valid().len() + chunk.invalid().len();
        (end - chunk.invalid().len()..end).map(|at| Span::new(at, at + 1))
    })
}

impl Source {
    /// A source that is exactly `text`.
    ///
    /// # Panics
    /// If `text` is longer than [`limits::SOURCE_BYTES`]; [`Source::from_bytes`] returns an error.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = Bytes::from(text.into());
        assert!(text.len() <= limits::SOURCE_BYTES, "a source is at most 4 GiB");
        Self {
            name: name.into(),
            content: Content::of_text(text.clone()),
            saved: text.clone(),
            text,
            steps: Vec::new(),
            has_stray_bytes: false,
            lines_before: 0,
            hex_runs: HexRuns::default(),
            line_starts: OnceLock::new(),
        }
    }

    /// Decodes the content of a file. See [the type](Source).
    pub fn from_content(name: impl Into<String>, content: Content) -> io::Result<Self> {
        let saved = match content.format() {
            Format::Text => content.bytes().clone(),
            Format::Utf16 => read_all(decoded(&content.bytes()[..]), content.bytes().len() / 2)?.into(),
            _ => Bytes::new(),
        };
        let (mut text, mut steps, mut has_stray_bytes) = (saved.clone(), Vec::new(), false);
        let hex_runs = HexRuns::of_plain(&text, |passed| content.release(passed));
        if hex_runs.is_none() {
            let edits = cleaning::edits(&text);
            if !edits.is_empty() {
                let (clean, changes) = Changes::make(&text, edits);
                text = clean.into();
                steps.push(changes);
            }
            has_stray_bytes = simdutf8::basic::from_utf8(&text).is_err();
        }
        if has_stray_bytes {
            // Each takes up to five bytes once it is escaped.
            check_size(text.len() + 4 * stray_bytes(&text).count())?;
            let (valid, changes) = Changes::make(&text, stray_bytes(&text).map(|byte| (byte, REPLACEMENT)));
            text = valid.into();
            steps.push(changes);
        }
        let hex_runs = hex_runs.unwrap_or_default();
        Ok(Self { text, content, saved, steps, has_stray_bytes, hex_runs, ..Self::new(name, "") })
    }

    /// Decodes the bytes of a file as people save them. See [the type](Source).
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> io::Result<Self> {
        Self::from_content(name, Content::new(bytes)?)
    }

    /// Reads a stream, and decodes it as [`Source::from_bytes`] does.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<Self> {
        Self::from_content(name, Content::read(reader)?)
    }

    /// Reads a file, and decodes it as [`Source::from_bytes`] does.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::from_content(path.as_ref().display().to_string(), Content::open(path)?)
    }

    /// This binary file with a text that stands for it, such as its print.
    ///
    /// # Panics
    /// As [`Source::new`] does.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self { content: self.content.clone(), ..Self::new(&self.name, text) }
    }

    fn derived(&self, text: Bytes, step: Changes) -> Self {
        Self {
            name: self.name.clone(),
            text,
            content: self.content.clone(),
            saved: self.saved.clone(),
            steps: self.steps.iter().cloned().chain([step]).collect(),
            line_starts: OnceLock::new(),
            hex_runs: HexRuns::default(),
            ..*self
        }
    }

    /// A span of this source as one of its own, with the same lines and columns.
    pub fn part(&self, span: Span) -> Source {
        let text = self.text.slice_ref(self.slice(span).as_bytes());
        let lines_before = self.line_number(span.start()) - 1;
        Self { lines_before, ..self.derived(text, Changes::skipping(span.start())) }
    }

    /// This source with spans replaced, and the same lines and columns for all else.
    ///
    /// # Panics
    /// If the spans are out of order, or cut a character. They must hold no line feed.
    pub fn replacing(&self, edits: impl IntoIterator<Item = (Span, impl AsRef<str>)>) -> Source {
        let (text, changes) = Changes::make(&self.text, edits);
        self.derived(String::from_utf8(text).expect("a span holds whole characters").into(), changes)
    }

    /// This source with each saved byte that is no UTF-8 written as an escape, if it has any. A string with
    /// such a byte then has its value, and whatever is made from the text keeps that.
    pub fn with_escapes(&self, escape: fn(u8) -> String) -> Option<Source> {
        let escaped = |(at, _)| {
            let span = Span::new(at, at + REPLACEMENT.len());
            let &[byte] = self.saved_bytes(span) else { return None };
            let backslashes = self.text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
            Some((span, "\\".repeat(backslashes % 2) + &escape(byte)))
        };
        self.has_stray_bytes
            .then(|| self.replacing(self.text().match_indices(REPLACEMENT).filter_map(escaped)))
    }

    /// The path, or a stand-in such as `<stdin>`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bytes of the whole file, and their format.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The bytes of the text, or of the file if that is binary.
    pub fn size(&self) -> usize {
        if self.content.format().is_text() { self.text.len() } else { self.content.bytes().len() }
    }

    /// The text that spans point into.
    #[inline]
    #[allow(unsafe_code)]
    pub fn text(&self) -> &str {
        // SAFETY: `Bytes` never change, and each way to make a source checks these or takes them from a `str`.
        unsafe { str::from_utf8_unchecked(&self.text) }
    }

    /// The text of `span`; empty if the span is not in this source.
    #[inline]
    pub fn slice(&self, span: Span) -> &str {
        self.text().get(span.range()).unwrap_or_default()
    }

    /// Its text, without a copy if nothing else shares that.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    pub fn into_text(self) -> String {
        let text = { self }.text;
        // SAFETY: as in `text`.
        unsafe { String::from_utf8_unchecked(text.into()) }
    }

    /// An offset up to which there are only hex digits from `offset` on. It takes no reading, and may stop short.
    #[doc(hidden)]
    pub fn skip_known_hex(&self, offset: usize) -> usize {
        self.hex_runs.skip(offset)
    }

    /// Says that the text of `span` will hardly be read again. See [`Content::with_release`].
    #[doc(hidden)]
    pub fn release(&self, span: Span) {
        self.content.release(self.slice(span).as_bytes());
    }

    /// The line and column of `offset` in the user's file.
    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text().floor_char_boundary(offset);
        let before = &self.saved[..self.saved_span(Span::at(offset)).start()];
        let before = &before[memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1)..];
        let characters = String::from_utf8_lossy(before).trim_start_matches('\u{FEFF}').chars().count();
        Position { line: self.line_number(offset), column: characters + 1 }
    }

    /// The line of `offset` in the user's file, from 1.
    pub fn line_number(&self, offset: usize) -> usize {
        self.lines_before + self.line_index(offset) + 1
    }

    /// The line that holds `offset`, without its line feed.
    pub fn line_at(&self, offset: usize) -> Span {
        self.line_span(self.line_index(offset))
    }

    /// The line numbered `line` in the user's file, without its line feed.
    pub fn line(&self, line: usize) -> Option<Span> {
        let index = line.checked_sub(self.lines_before + 1)?;
        (index < self.line_starts().len()).then(|| self.line_span(index))
    }

    fn line_span(&self, index: usize) -> Span {
        let starts = self.line_starts();
        let end = starts.get(index + 1).map_or(self.text().len(), |&next| next as usize - 1);
        Span::new(starts[index] as usize, end)
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            for span in self.hex_runs.gaps(self.text.len()) {
                let line_feeds = positions(&self.text[span.range()], |byte| byte == b'\n');
                starts.extend(line_feeds.map(|at| (span.start() + at + 1) as u32));
            }
            starts
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({:?}, {} bytes)", self.name, self.text().len())
    }
}

#[cfg(test)]
mod tests;
