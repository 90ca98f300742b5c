//! A file's text in the editor, and the protocol's positions in it.

use gen_lsp_types::{Position, Range};
use irglot::Span;
use ropey::Rope;

/// What the editor counts in a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    /// Every editor has this.
    #[default]
    Utf16,
}

/// In a rope, an edit or a position takes no longer in a large text or on a long line.
pub struct Text {
    content: Rope,
    unit: Unit,
}

impl Text {
    pub fn new(content: &str, unit: Unit) -> Self {
        Self { content: Rope::from_str(content), unit }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        String::from(&self.content).into_bytes()
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.content.len_bytes())
    }

    pub fn replace(&mut self, span: Span, new: &str) {
        let (start, end) = (self.content.byte_to_char(span.start()), self.content.byte_to_char(span.end()));
        self.content.remove(start..end);
        self.content.insert(start, new);
    }

    /// The number of the editor's units before a character.
    fn units_before(&self, character: usize) -> usize {
        match self.unit {
            Unit::Utf8 => self.content.char_to_byte(character),
            Unit::Utf16 => self.content.char_to_utf16_cu(character),
        }
    }

    /// The offset of a position. One past the end of its line is that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.content.get_line(position.line as usize) else {
            return self.content.len_bytes();
        };
        let ending =
            line.chars_at(line.len_chars()).reversed().take_while(|it| matches!(it, '\n' | '\r')).count();
        let line = line.slice(..line.len_chars() - ending);
        let character = match self.unit {
            Unit::Utf8 => line.byte_to_char(line.len_bytes().min(position.character as usize)),
            Unit::Utf16 => line.utf16_cu_to_char(line.len_utf16_cu().min(position.character as usize)),
        };
        self.content.line_to_byte(position.line as usize) + line.char_to_byte(character)
    }

    pub fn span(&self, range: Range) -> Span {
        Span::new(self.offset(range.start), self.offset(range.end))
    }

    pub fn position(&self, offset: usize) -> Position {
        let character = self.content.byte_to_char(offset.min(self.content.len_bytes()));
        let line = self.content.char_to_line(character);
        let column = self.units_before(character) - self.units_before(self.content.line_to_char(line));
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start()), self.position(span.end()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_in_the_agreed_unit() {
        for (unit, column) in [(Unit::Utf8, 7), (Unit::Utf16, 4)] {
            let mut text = Text::new("a\r\né😀 x\rb", unit);
            assert_eq!(text.position(10), Position::new(1, column));
            assert_eq!(text.offset(Position::new(1, column)), 10);
            assert_eq!([1, 9].map(|line| text.offset(Position::new(line, 99))), [11, 13]);
            text.replace(Span::new(10, 12), "y\n\n");
            assert_eq!(text.position(13), Position::new(3, 0));
        }
    }
}
