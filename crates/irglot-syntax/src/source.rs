//! Source text, and the way from an offset back to a line and column.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fmt, str};

use memmap2::{Mmap, MmapOptions};

use crate::{Span, limits};

/// Below this size a read is as fast as a mapping.
const SMALLEST_MAPPED_FILE: u64 = 1 << 20;

/// A named text. Share it in an [`Arc`], so that what is parsed from it needs no lifetime.
pub struct Source {
    name: String,
    text: Text,
    /// The number of lines in the user's file before this text.
    lines_before: usize,
    line_starts: OnceLock<Vec<u32>>,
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
        Self { name, text, lines_before: 0, line_starts: OnceLock::new() }
    }

    /// Decodes the contents of a file.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> io::Result<Self> {
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        check_size(text.len() as u64)?;
        Ok(Self::new(name, text))
    }

    /// Reads and decodes a stream.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        reader.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(name, bytes)
    }

    /// Opens a file. A large one is mapped into memory, and must not be rewritten in place while
    /// the source lives; use [`Source::from_reader`] for a file that is being edited.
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
        let mapped = unsafe { MmapOptions::new().populate().map(&file) };
        match mapped {
            Ok(bytes) if simdutf8::basic::from_utf8(&bytes).is_ok() => {
                Ok(Self::of(name, Text::Mapped(bytes)))
            }
            _ => Self::from_reader(name, file),
        }
    }

    /// A part of this source that starts on a new line, as a source with the same line numbers.
    pub fn part(&self, span: Span) -> Source {
        let lines_before = self.position(span.start()).line - 1;
        Source { lines_before, ..Source::new(self.name.clone(), self.slice(span)) }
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
        let before = self.slice(Span::new(self.line_starts()[index] as usize, offset));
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

/// Text that stays in its source, to be decoded when asked for. Excerpts compare by their text.
#[derive(Clone, Debug)]
pub struct Excerpt {
    source: Arc<Source>,
    span: Span,
}

impl Excerpt {
    /// The text of `span` in `source`.
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    /// The text.
    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }

    /// Where the text is. Of equal excerpts, an interner keeps only the first.
    pub fn span(&self) -> Span {
        self.span
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Eq for Excerpt {}

impl Hash for Excerpt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_survive_splitting() {
        let source = Source::new("a", "x\néé = 1\nlast");
        assert_eq!(source.position(7), Position { line: 2, column: 4 });
        assert_eq!(source.position(999), Position { line: 3, column: 5 });
        let part = source.part(Span::new(2, 15));
        assert_eq!(part.position(5), Position { line: 2, column: 4 });
        assert_eq!(part.line(3).map(|line| part.slice(line)), Some("last"));
    }
}
