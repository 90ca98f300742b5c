//! A file's text in the editor, and the protocol's positions in it.

use std::cell::Cell;
use std::ops::Range;

use irglot::Span;
use serde_json::{Value, json};

/// What the editor counts in a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    Utf16,
}

impl Unit {
    /// The best of the encodings that an editor offers. Every editor has UTF-16.
    pub fn chosen_from(offered: &Value) -> Self {
        let has_utf8 = offered.as_array().is_some_and(|all| all.contains(&json!(Self::Utf8.name())));
        if has_utf8 { Self::Utf8 } else { Self::Utf16 }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
        }
    }
}

pub struct Text {
    content: String,
    line_starts: Vec<usize>,
    unit: Unit,
    /// The last offset that was placed, and its column. Counting on from there keeps a long line linear.
    last_placed: Cell<(usize, usize)>,
}

/// Where lines start after the line endings in `range`.
fn line_starts(content: &str, range: Range<usize>) -> impl Iterator<Item = usize> {
    let bytes = content.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[range.clone()]).map(move |at| range.start + at);
    ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

impl Text {
    pub fn new(content: String, unit: Unit) -> Self {
        let line_starts = std::iter::once(0).chain(line_starts(&content, 0..content.len())).collect();
        Self { content, line_starts, unit, last_placed: Cell::default() }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn slice(&self, span: Span) -> &str {
        self.content.get(span.range()).unwrap_or_default()
    }

    /// Applies a change: of a range, or without one of the whole text.
    pub fn change(&mut self, change: &Value) {
        let (range, new) = (&change["range"], change["text"].as_str().unwrap_or_default());
        let span = if range.is_null() {
            Span::new(0, self.content.len())
        } else {
            Span::new(self.offset(&range["start"]), self.offset(&range["end"]))
        };
        self.content.replace_range(span.range(), new);
        self.last_placed.take();

        // A carriage return just before the change may have gained or lost its line feed.
        let from = span.start().saturating_sub(1);
        let stale = self.line_index(from) + 1..self.line_index(span.end()) + 1;
        for start in &mut self.line_starts[stale.end..] {
            *start = *start - span.len() + new.len();
        }
        self.line_starts.splice(stale, line_starts(&self.content, from..span.start() + new.len()));
    }

    /// The length of a piece of text, as the editor counts it.
    pub fn width(&self, text: &str) -> usize {
        if self.unit == Unit::Utf8 || text.is_ascii() { text.len() } else { text.encode_utf16().count() }
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    fn line(&self, index: usize) -> Span {
        let start = self.line_starts.get(index).copied().unwrap_or(self.content.len());
        let end = self.line_starts.get(index + 1).copied().unwrap_or(self.content.len());
        Span::new(start, start + self.content[start..end].trim_end_matches(['\n', '\r']).len())
    }

    /// The offset of a position. One past the end of its line is that end.
    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap_or(0) as usize;
        let (line, mut left) = (self.line(number("line")), number("character"));
        let is_reached = |&(_, character): &(usize, char)| {
            let width = if self.unit == Unit::Utf8 { character.len_utf8() } else { character.len_utf16() };
            left.checked_sub(width).map(|rest| left = rest).is_none()
        };
        line.start() + self.slice(line).char_indices().find(is_reached).map_or(line.len(), |(at, _)| at)
    }

    /// The line and the column of an offset, from 0.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let offset = self.content.floor_char_boundary(offset);
        let line = self.line_index(offset);
        let (from, column) = match self.last_placed.get() {
            (last, column) if (self.line_starts[line]..=offset).contains(&last) => (last, column),
            _ => (self.line_starts[line], 0),
        };
        let column = column + self.width(&self.content[from..offset]);
        self.last_placed.set((offset, column));
        (line, column)
    }

    pub fn range(&self, span: Span) -> Value {
        let position = |(line, character)| json!({"line": line, "character": character});
        json!({"start": position(self.place(span.start())), "end": position(self.place(span.end()))})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_in_the_agreed_unit() {
        for (unit, column) in [(Unit::Utf8, 7), (Unit::Utf16, 4)] {
            let mut text = Text::new("a\r\né😀 x\rb".to_owned(), unit);
            assert_eq!(text.place(10), (1, column));
            assert_eq!(text.offset(&json!({"line": 1, "character": column})), 10);
            assert_eq!(text.offset(&json!({"line": 1, "character": 99})), 11);
            text.change(&json!({"range": text.range(Span::new(10, 12)), "text": "y\n\n"}));
            assert_eq!(text.place(13), (3, 0));
        }
    }

    #[test]
    fn changes_keep_the_lines_in_step() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = Text::new(String::new(), Unit::Utf16);
        for _ in 0..2000 {
            let mut position = || json!({"line": random.usize(..8), "character": random.usize(..4)});
            let range = json!({"start": position(), "end": position()});
            let new: String = (0..4).filter_map(|_| random.choice(["a", "😀", "\r", "\n", ""])).collect();
            text.change(&json!({"range": range, "text": new}));
            assert_eq!(text.line_starts, Text::new(text.content.clone(), Unit::Utf16).line_starts);
        }
    }
}
