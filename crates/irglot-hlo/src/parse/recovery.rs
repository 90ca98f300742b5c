//! Finds where to go on after an error. Brackets may be unbalanced, so this goes by how lines begin.

use super::Parser;
use super::lexer::Lexer;

impl Lexer<'_> {
    fn next_line(&mut self) {
        self.cursor.skip_line();
        self.cursor.advance(1);
        self.cursor.skip_while(|byte| byte.is_ascii_whitespace());
    }

    /// Whether `ROOT` or `name =` is right at the cursor. An attribute has no space before its `=`.
    pub fn at_instruction(mut self) -> bool {
        if self.cursor.peek() == b'/' {
            return false;
        }
        let has_sigil = self.cursor.peek() == b'%';
        match self.name("") {
            Ok(("ROOT", _)) => true,
            Ok(_) => (has_sigil || self.cursor.peek() != b'=') && self.eat(b'='),
            Err(_) => false,
        }
    }

    /// Whether the `}` of a computation is right at the cursor, rather than that of an attribute.
    fn at_closing_brace(mut self) -> bool {
        if !self.cursor.eat(b'}') {
            return false;
        }
        self.cursor.skip_while(|byte| byte.is_ascii_whitespace());
        self.cursor.at(", execution_thread")
            || !(matches!(self.cursor.peek(), b',' | b'}' | b')') || self.at_instruction())
    }

    fn line_ends_with(mut self, last: char) -> bool {
        let start = self.cursor.offset();
        self.cursor.skip_line();
        self.cursor.text_from(start).trim_end().ends_with(last)
    }
}

impl Parser<'_, '_> {
    /// Moves past the instruction that starts at `start`, to the next one or to the end of the body.
    pub(super) fn skip_instruction(&mut self, start: usize, error_at: usize) {
        let lexer = &mut self.lexer;
        // An error on a later line, as after a missing `)`, may be at the start of the next instruction.
        let reached = lexer.cursor.offset().min(error_at).max(start);
        let text = lexer.cursor.text().as_bytes();
        let line_start = memchr::memrchr(b'\n', &text[start..reached]).map_or(start, |at| start + at);
        lexer.cursor.seek(line_start);
        let indent = text[..start].iter().rev().find(|&&byte| byte != b' ' && byte != b'\t');
        if indent == Some(&b'{') && lexer.line_ends_with('}') {
            // The whole body is on this line.
            lexer.cursor.skip_line();
            let end = text[..lexer.cursor.offset()].trim_ascii_end().len();
            return lexer.cursor.seek((end - 1).max(start + 1));
        }
        loop {
            lexer.next_line();
            if lexer.cursor.at_end()
                || lexer.cursor.at("ENTRY ")
                || lexer.at_instruction()
                || lexer.at_closing_brace()
            {
                return;
            }
        }
    }

    /// Moves to the `{` that ends a line at or after `start`. If there is none, moves to the end.
    pub(super) fn skip_to_body(&mut self, start: usize) -> bool {
        self.lexer.cursor.seek(start);
        while !self.lexer.cursor.at_end() && !self.lexer.line_ends_with('{') {
            self.lexer.next_line();
        }
        self.lexer.cursor.skip_line();
        let before = &self.lexer.cursor.text().as_bytes()[..self.lexer.cursor.offset()];
        let has_body =
            before.len() > start && before.trim_ascii_end().ends_with(b"{") && !self.lexer.cursor.at_end();
        if has_body {
            self.lexer.cursor.seek(before.trim_ascii_end().len() - 1);
        }
        has_body
    }

    /// Moves past a damaged header, to the stack frame tables or the first computation.
    pub(super) fn skip_header(&mut self) {
        loop {
            self.lexer.next_line();
            if self.lexer.cursor.at_end() || self.lexer.cursor.at("FileNames") || self.at_computation() {
                return;
            }
        }
    }
}
