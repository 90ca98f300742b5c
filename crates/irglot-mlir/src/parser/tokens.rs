//! Punctuation, keywords and lists.

use irglot_syntax::{Diagnostic, Span, run_length};

use super::Parser;
use crate::lexical::{
    continues_bare_id, ends_bare_id, starts_bare_id, string_len, suffix_id_len, wide_marks, word_len,
};
use crate::{Result, codes};

/// A place to come back to with [`Parser::rewind`].
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    offset: usize,
    previous_end: usize,
}

/// Whether a token surely starts with this byte.
#[inline(always)]
fn starts_token(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; _], b' ' as usize + 1);
        while byte < table.len() {
            table[byte] = byte != b'/' as usize;
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

impl<'c> Parser<'c> {
    /// Ends a token at the cursor, and moves past white space and comments to the next.
    #[inline]
    pub(super) fn end_token(&mut self) {
        self.resume_at(self.offset());
    }

    /// Goes on as if a token had ended at `offset`. Every token ends here, so it is kept out of line:
    /// the parser's speed depends on how little code an op runs through.
    #[inline(never)]
    pub(super) fn resume_at(&mut self, offset: usize) {
        let text = self.cursor.text().as_bytes();
        // No offset has more bits, and so the compiler knows that the sums do not overflow.
        let offset = offset as u32 as usize;
        if offset + 1 < text.len() {
            let next = offset + usize::from(text[offset] == b' ');
            if starts_token(text[next]) {
                self.previous_end = offset;
                return self.cursor.seek(next);
            }
        }
        self.resume_at_line_end(offset);
    }

    /// [`resume_at`](Self::resume_at), for where a line ends or has its location.
    #[inline(always)]
    pub(super) fn resume_after_line(&mut self, offset: usize) {
        match self.cursor.text().as_bytes().get(offset) {
            Some(b' ') => self.resume_at(offset),
            _ => self.resume_at_line_end(offset),
        }
    }

    #[inline(never)]
    fn resume_at_line_end(&mut self, offset: usize) {
        let ahead = self.cursor.text().as_bytes().get(offset..).and_then(<[u8]>::first_chunk::<34>);
        if let Some([b'\n', line @ ..]) = ahead
            && let Some(chunk) = line.first_chunk()
        {
            let indent = wide_marks(chunk, |byte| byte == b' ').trailing_ones() as usize;
            if starts_token(line[indent]) {
                self.previous_end = offset;
                return self.cursor.seek(offset + 1 + indent);
            }
        }
        self.skip_any_trivia(offset);
    }

    #[inline(never)]
    fn skip_any_trivia(&mut self, offset: usize) {
        self.cursor.seek(offset);
        self.previous_end = self.offset();
        loop {
            let is_space =
                |byte: u8| (byte == b' ') | (byte == b'\n') | (byte == b'\t') | (byte == b'\r') | (byte == 0);
            self.cursor.advance(run_length(self.cursor.rest(), is_space));
            if !self.cursor.at("//") {
                return;
            }
            self.cursor.skip_line();
        }
    }

    /// Takes the next `len` bytes as a token.
    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> Span {
        let start = self.offset();
        self.resume_at(start + len);
        self.span_from(start)
    }

    /// The offset of the next token.
    #[inline]
    pub fn offset(&self) -> usize {
        self.cursor.offset()
    }

    /// The span from `start` to the end of the last token.
    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.previous_end)
    }

    /// The text of a span.
    #[inline]
    pub fn text(&self, span: Span) -> &'c str {
        self.cursor.slice(span)
    }

    /// The current place, for looking further ahead than one token.
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { offset: self.offset(), previous_end: self.previous_end }
    }

    /// Goes back to a place. Regions that were read since stay in the module.
    #[inline]
    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.cursor.seek(checkpoint.offset);
        self.previous_end = checkpoint.previous_end;
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.cursor.peek()
    }

    /// Whether this punctuation is next.
    #[inline(always)]
    pub fn at(&self, punctuation: &str) -> bool {
        match *punctuation.as_bytes() {
            [b'-'] => self.cursor.at("-") && self.cursor.peek_at(1) != b'>',
            [b'{'] => self.cursor.at("{") && !self.cursor.at("{-#"),
            _ => self.cursor.at(punctuation),
        }
    }

    /// Reads this punctuation if it is next.
    #[inline(always)]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.take(punctuation.len());
        }
        found
    }

    #[inline(always)]
    pub(crate) fn eat_byte(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == punctuation;
        if found {
            self.take(1);
        }
        found
    }

    /// Reads this punctuation.
    #[inline(always)]
    pub fn expect(&mut self, punctuation: &str) -> Result {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_punctuation(punctuation)) }
    }

    #[cold]
    #[inline(never)]
    fn expected_punctuation(&self, punctuation: &str) -> Diagnostic {
        self.expected(&format!("`{punctuation}`"))
    }

    /// The next token, if it is a bare identifier.
    #[inline(never)]
    pub fn peek_keyword(&self) -> Option<&'c str> {
        let start = self.offset();
        starts_bare_id(self.peek()).then(|| self.text(Span::new(start, start + word_len(self.cursor.rest()))))
    }

    /// The text from the next token on.
    #[inline(always)]
    pub(crate) fn rest(&self) -> &'c [u8] {
        self.cursor.rest()
    }

    /// [`eat_keyword`](Self::eat_keyword) in fewer steps and more code, for a word that a dump may have in every line.
    #[inline(always)]
    pub(super) fn eat_frequent_keyword(&mut self, keyword: &str) -> bool {
        let after = self.rest().strip_prefix(keyword.as_bytes());
        let found = after.is_some_and(|after| after.first().copied().is_none_or(ends_bare_id));
        if found {
            self.take(keyword.len());
        }
        found
    }

    /// Whether this bare identifier is next.
    #[inline(always)]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        keyword.bytes().next() == Some(self.peek()) && self.at_whole_keyword(keyword)
    }

    #[inline(never)]
    fn at_whole_keyword(&self, keyword: &str) -> bool {
        let rest = self.cursor.rest();
        rest.len() >= keyword.len()
            && keyword.bytes().zip(rest).all(|(wanted, &byte)| wanted == byte)
            && rest.get(keyword.len()).copied().is_none_or(ends_bare_id)
    }

    /// Reads this bare identifier if it is next.
    #[inline(always)]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.at_keyword(keyword);
        if found {
            self.take(keyword.len());
        }
        found
    }

    /// Reads this bare identifier.
    #[inline(never)]
    pub fn expect_keyword(&mut self, keyword: &str) -> Result {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected_keyword(keyword)) }
    }

    #[cold]
    fn expected_keyword(&self, keyword: &str) -> Diagnostic {
        self.mistaken(&format!("`{keyword}`"))
            .with_suggestion(self.peek_keyword().unwrap_or_default(), [keyword])
    }

    /// Reads any bare identifier that is next.
    pub fn optional_keyword(&mut self) -> Option<&'c str> {
        let keyword = self.peek_keyword()?;
        self.take(keyword.len());
        Some(keyword)
    }

    /// Reads any bare identifier.
    pub fn keyword(&mut self) -> Result<&'c str> {
        self.optional_keyword().ok_or_else(|| self.mistaken("a keyword"))
    }

    /// Reads one of `keywords` if it is next, and gives its index.
    pub fn optional_keyword_of(&mut self, keywords: &[&str]) -> Option<usize> {
        keywords.iter().position(|keyword| self.eat_keyword(keyword))
    }

    /// Reads one of `keywords`, and gives its index.
    pub fn keyword_of(&mut self, keywords: &[&str]) -> Result<usize> {
        self.optional_keyword_of(keywords).ok_or_else(|| {
            let error = self.mistaken(&format!("one of `{}`", keywords.join("`, `")));
            error.with_suggestion(self.peek_keyword().unwrap_or_default(), keywords.iter().copied())
        })
    }

    /// Reads a name with its sigil, such as `%x` or `^bb0`.
    #[inline]
    pub(super) fn sigil_name(&mut self, sigil: u8, what: &str) -> Result<Span> {
        match self.sigil_name_len(sigil) {
            Some(len) => Ok(self.take(len)),
            None => Err(self.expected(what)),
        }
    }

    #[inline]
    pub(super) fn sigil_name_len(&self, sigil: u8) -> Option<usize> {
        let (&first, rest) = self.cursor.rest().split_first()?;
        Some(1 + suffix_id_len(rest)).filter(|&len| first == sigil && len > 1)
    }

    /// item (`,` item)*
    pub fn comma_separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(4);
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    /// open (item (`,` item)*)? close
    #[inline]
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(Vec::new());
        }
        let items = self.comma_separated(item)?;
        if self.eat(close) { Ok(items) } else { Err(self.unclosed_list(close)) }
    }

    #[cold]
    fn unclosed_list(&self, close: &str) -> Diagnostic {
        self.expected(&format!("`,` or `{close}`"))
    }

    /// A [`list`](Self::list) if `open` is next, else no items.
    #[inline]
    pub fn optional_list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if self.at(open) { self.list(open, close, item) } else { Ok(Vec::new()) }
    }

    /// open inside close
    #[inline]
    pub fn enclosed<T>(
        &mut self,
        open: &str,
        close: &str,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let value = inside(self)?;
        self.expect(close)?;
        Ok(value)
    }

    /// The span of the next token.
    pub fn token_span(&self) -> Span {
        let (start, rest) = (self.offset(), self.cursor.rest());
        let len = match self.peek() {
            b'"' => string_len(rest),
            b'%' | b'^' | b'#' | b'!' | b'@' => 1 + suffix_id_len(&rest[1..]),
            b'-' if self.at("->") => 2,
            _ => rest.iter().take_while(|&&byte| continues_bare_id(byte)).count(),
        };
        Span::new(start, start + len).to(self.cursor.next_character())
    }

    /// Whether the next token is the first on its line, or there is none.
    pub(super) fn at_line_start(&self) -> bool {
        self.cursor.at_end() || self.text(Span::new(self.previous_end, self.offset())).contains('\n')
    }

    /// A syntax error about `span`.
    #[cold]
    pub fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::syntax(codes::SYNTAX, span, message)
    }

    /// A syntax error about what was read since `start`.
    #[cold]
    pub fn error_from(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        self.error(self.span_from(start), message)
    }

    /// The error that the next token is not `what`. It points at that token, even on a later line.
    #[cold]
    pub fn mistaken(&self, what: &str) -> Diagnostic {
        let error = self.expected(what);
        if self.cursor.at_end() { error } else { error.with_span(self.token_span()) }
    }

    /// The error that `what` should be next. If the line ended too soon, it points at that line.
    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let token = self.token_span();
        let line_end = Span::at(self.previous_end);
        if self.cursor.at_end() {
            let end = if !self.config.is_early() { line_end } else { token };
            return self.error(end, format!("expected {what}, found the end of the input"));
        }
        let shown = self.text(token);
        let shown = shown[..shown.floor_char_boundary(40)].replace(char::is_control, "\u{FFFD}");
        let span = if self.at_line_start() && self.previous_end > 0 && !self.config.is_early() {
            line_end
        } else {
            token
        };
        self.error(span, format!("expected {what}, found `{shown}`"))
    }
}
