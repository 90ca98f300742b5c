//! A file's text in the editor, and the protocol's positions in it.

use irglot::Span;
use serde_json::{Value, json};

/// What the editor counts in a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    Utf16,
}

pub struct Text {
    content: String,
    line_starts: Vec<usize>,
    unit: Unit,
}

impl Text {
    pub fn new(content: String, unit: Unit) -> Self {
        let bytes = content.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line);
        let line_starts = std::iter::once(0).chain(line_ends.map(|at| at + 1)).collect();
        Self { content, line_starts, unit }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn slice(&self, span: Span) -> &str {
        self.content.get(span.range()).unwrap_or_default()
    }

    /// Applies a change: of a range, or without one of the whole text.
    pub fn change(&mut self, change: &Value) {
        let span = if change["range"].is_null() {
            Span::new(0, self.content.len())
        } else {
            self.span(&change["range"])
        };
        self.content.replace_range(span.range(), change["text"].as_str().unwrap_or_default());
        *self = Self::new(std::mem::take(&mut self.content), self.unit);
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

    /// The line that holds `offset`, without its ending.
    pub fn line_at(&self, offset: usize) -> Span {
        self.line(self.line_index(offset))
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

    pub fn span(&self, range: &Value) -> Span {
        Span::new(self.offset(&range["start"]), self.offset(&range["end"]))
    }

    /// The line and the column of an offset, from 0.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let offset = self.content.floor_char_boundary(offset);
        let line = self.line_index(offset);
        (line, self.width(&self.content[self.line_starts[line]..offset]))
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
}
