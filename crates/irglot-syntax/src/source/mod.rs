//! Source text, and the way from an offset back to a line and column.

mod cleaning;
mod compression;
mod encoding;
mod excerpt;
mod fences;
mod log_lines;
mod prefixes;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;
use std::{fmt, str};

use cleaning::Cleaned;
pub use compression::decompressed;
use encoding::Encoding;
pub use encoding::is_binary;
pub use excerpt::Excerpt;
pub use log_lines::LogLines;
use memmap2::{Mmap, MmapOptions};

use crate::{Span, limits};

/// Below this size a read is as fast as a mapping.
const SMALLEST_MAPPED_FILE: u64 = 1 << 20;

/// A named text. Share it in an `Arc`, so that what is parsed from it needs no lifetime.
///
/// The text of a file is clean: uncompressed, UTF-8, with line feeds, and without a byte-order mark,
/// terminal colours, log prefixes, no-break spaces or Markdown around it. Lines and columns still
/// point into the user's file, and nothing in a string is changed.
pub struct Source {
    name: String,
    text: Text,
    encoding: Encoding,
    is_compressed: bool,
    /// Absent if the text needed no cleaning.
    original: Option<Box<Original>>,
    /// The number of lines in the user's file before this text.
    lines_before: usize,
    line_starts: OnceLock<Vec<u32>>,
}

struct Original {
    text: String,
    /// Pairs of offsets, clean and original, from which the two texts run in step.
    anchors: Vec<(u32, u32)>,
    skipped_blocks: Vec<usize>,
}

enum Text {
    Owned(String),
    /// Checked to be UTF-8 when it was mapped.
    Mapped(Mmap),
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

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > limits::SOURCE_BYTES as u64 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "past the limit of 4 GiB for one input"));
    }
    Ok(())
}

impl Source {
    /// A source that is exactly `text`.
    ///
    /// # Panics
    /// If `text` is longer than [`limits::SOURCE_BYTES`]; [`Source::from_bytes`] returns an error.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        assert!(text.len() <= limits::SOURCE_BYTES, "a source is at most 4 GiB");
        Self::of(name.into(), Text::Owned(text))
    }

    fn of(name: String, text: Text) -> Self {
        Self {
            name,
            text,
            encoding: Encoding::Utf8,
            is_compressed: false,
            original: None,
            lines_before: 0,
            line_starts: OnceLock::new(),
        }
    }

    /// Decodes the contents of a file as people save them. See [the type](Source).
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> io::Result<Self> {
        if compression::is_compressed(&bytes) {
            return Self::from_reader(name, bytes.as_slice());
        }
        Self::decode(name.into(), bytes, false)
    }

    /// Reads a stream, and decodes it as [`Source::from_bytes`] does.
    pub fn from_reader(name: impl Into<String>, mut reader: impl Read) -> io::Result<Self> {
        let mut head = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut head)?;
        let mut bytes = Vec::new();
        let content = decompressed(head.as_slice().chain(reader))?;
        content.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::decode(name.into(), bytes, compression::is_compressed(&head))
    }

    fn decode(name: String, bytes: Vec<u8>, is_compressed: bool) -> io::Result<Self> {
        check_size(bytes.len() as u64)?;
        let (text, encoding) = Encoding::decode(bytes);
        check_size(text.len() as u64)?;
        if cleaning::is_clean(&text) {
            return Ok(Self { encoding, is_compressed, ..Self::of(name, Text::Owned(text)) });
        }
        let Cleaned { text: clean, anchors, skipped_blocks } = Cleaned::of(&text);
        let original = Some(Box::new(Original { text, anchors, skipped_blocks }));
        Ok(Self { encoding, is_compressed, original, ..Self::of(name, Text::Owned(clean)) })
    }

    /// Opens a file, and decodes it as [`Source::from_bytes`] does. A large one is mapped into
    /// memory, and must not be rewritten in place while the source lives; use
    /// [`Source::from_reader`] for a file that is being edited. Of a large file that is no text at all,
    /// only the first bytes are kept, which show what it is.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        check_size(size)?;
        if size < SMALLEST_MAPPED_FILE {
            return Self::from_reader(name, file);
        }
        #[allow(unsafe_code)]
        // SAFETY: the mapping is read-only, and this function's contract rules out writers.
        let mapped = unsafe { MmapOptions::new().map(&file) };
        let is_clean = |bytes: &[u8]| {
            let is_clean_utf8 = || simdutf8::basic::from_utf8(bytes).is_ok_and(cleaning::is_clean);
            encoding::utf16_order(bytes).is_none() && (cleaning::is_plain(bytes) || is_clean_utf8())
        };
        match mapped {
            Ok(bytes) if is_binary(&bytes) && !compression::is_compressed(&bytes) => {
                Self::decode(name, bytes.iter().copied().take(encoding::TELLING_BYTES).collect(), false)
            }
            Ok(bytes) if is_clean(&bytes) => Ok(Self::of(name, Text::Mapped(bytes))),
            _ => Self::from_reader(name, file),
        }
    }

    /// A part of this source that starts on a new line, as a source with the same line numbers.
    pub fn part(&self, span: Span) -> Source {
        let (lines_before, encoding) = (self.line_number(span.start()) - 1, self.encoding);
        Source { lines_before, encoding, ..Source::new(self.name.clone(), self.slice(span)) }
    }

    /// The bytes that a piece of the text stands for. Where a file is not UTF-8, the text has
    /// private-use characters in place of the stray bytes, so pass the content of strings through this.
    #[inline]
    pub fn raw_bytes<'t>(&self, text: Cow<'t, [u8]>) -> Cow<'t, [u8]> {
        if self.has_raw_bytes() { encoding::with_raw_bytes(&text).into() } else { text }
    }

    /// Whether [`raw_bytes`](Self::raw_bytes) can change anything.
    #[inline]
    pub fn has_raw_bytes(&self) -> bool {
        self.encoding == Encoding::Mixed
    }

    /// Whether the file was compressed.
    pub fn is_compressed(&self) -> bool {
        self.is_compressed
    }

    /// Where a Markdown file has code blocks of IR besides the one that the text holds.
    pub fn skipped_blocks(&self) -> impl Iterator<Item = Span> {
        self.original.iter().flat_map(|original| &original.skipped_blocks).map(|&at| Span::at(at))
    }

    /// The user's file, uncompressed, with each span of the text replaced. All else stays as it was
    /// saved, such as the encoding, line endings and Markdown. `edits` must be in order.
    pub fn edited<'e>(&self, edits: impl IntoIterator<Item = (Span, &'e str)>) -> Vec<u8> {
        let text = self.original.as_ref().map_or(self.text(), |original| &original.text);
        let mut edited = String::with_capacity(text.len());
        let mut at = 0;
        for (span, replacement) in edits {
            let span = self.saved_span(span);
            edited.push_str(text.get(at..span.start()).unwrap_or_default());
            edited.push_str(replacement);
            at = span.end();
        }
        edited.push_str(text.get(at..).unwrap_or_default());
        self.encoding.encode(&edited).into_owned()
    }

    /// Where a span of the text is in the user's file, once that is uncompressed and in UTF-8.
    pub fn saved_span(&self, span: Span) -> Span {
        let Some(original) = &self.original else { return span };
        let start = self.original_offset(span.start());
        if span.is_empty() {
            return Span::at(start);
        }
        // The end of the last character, not the start of the next, which may be past a prefix.
        let last = self.text().floor_char_boundary(span.end() - 1);
        Span::new(start, original.text.ceil_char_boundary(self.original_offset(last) + 1))
    }

    /// The way back from [`saved_span`](Self::saved_span). An offset in what was taken out gives
    /// that of the text after it.
    pub fn offset_of_saved(&self, saved: usize) -> usize {
        let anchors = self.original.as_ref().map_or(&[][..], |original| &original.anchors);
        let (before, after) = anchors.split_at(anchors.partition_point(|&(_, at)| at as usize <= saved));
        let in_step = before.last().map_or(saved, |&(clean, at)| clean as usize + saved - at as usize);
        let offset = after.first().map_or(in_step, |&(clean, _)| in_step.min(clean as usize));
        self.text().floor_char_boundary(offset)
    }

    fn original_offset(&self, offset: usize) -> usize {
        let anchors = self.original.as_ref().map_or(&[][..], |original| &original.anchors);
        let before = &anchors[..anchors.partition_point(|&(clean, _)| clean as usize <= offset)];
        before.last().map_or(offset, |&(clean, original)| original as usize + offset - clean as usize)
    }

    /// The path, or a stand-in such as `<stdin>`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text that spans point into.
    #[inline]
    pub fn text(&self) -> &str {
        match &self.text {
            Text::Owned(text) => text,
            #[allow(unsafe_code)]
            // SAFETY: `open` checked these bytes, and they do not change while mapped.
            Text::Mapped(bytes) => unsafe { str::from_utf8_unchecked(bytes) },
        }
    }

    /// The text of `span`; empty if the span is not in this source.
    #[inline]
    pub fn slice(&self, span: Span) -> &str {
        self.text().get(span.range()).unwrap_or_default()
    }

    /// The line and column of `offset` in the user's file.
    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text().floor_char_boundary(offset);
        let index = self.line_index(offset);
        let before = match &self.original {
            None => self.slice(Span::new(self.line_starts()[index] as usize, offset)),
            Some(original) => {
                let before =
                    &original.text[..original.text.floor_char_boundary(self.original_offset(offset))];
                before.rsplit(['\n', '\r']).next().unwrap_or(before).trim_start_matches('\u{FEFF}')
            }
        };
        Position { line: self.lines_before + index + 1, column: before.chars().count() + 1 }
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
            let after_line_feeds = memchr::memchr_iter(b'\n', self.text().as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_line_feeds).collect()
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
