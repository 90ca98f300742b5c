//! Decides the white space before each token.

use irglot_syntax::{Diagnostic, Span, limits};

use crate::{Gap, Indent, Line, Pair, STEP, Scanner, Style, Token, TokenKind};

irglot_syntax::codes! {
    /// A part of a file has brackets or quotes that do not pair up.
    UNREADABLE = "fmt/unreadable";
}

/// White space within one line, and the number of spaces to put in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The white space; empty where some is to be added.
    pub span: Span,
    /// The number of spaces.
    pub spaces: usize,
}

/// An open bracket, or the whole text.
#[derive(Clone, Copy)]
struct Level {
    bracket: Span,
    /// The indentation of a line that starts with the closing bracket.
    outer: usize,
    inner: usize,
    /// What [`Layout::line`] and [`Layout::anchor`] were when the bracket opened.
    resumed: (usize, usize),
}

struct Layout<'t> {
    text: &'t str,
    style: &'t dyn Style,
    edits: Vec<Edit>,
    level: Level,
    outer_levels: Vec<Level>,
    /// The indentation of this line, and the one that a block opened on it is relative to.
    line: usize,
    anchor: usize,
    last: Span,
    last_follows_space: bool,
    last_code: Span,
}

/// The edits that format `span` of `text`, in order. The error says why it cannot be read.
pub fn edits(text: &str, span: Span, style: &dyn Style) -> Result<Vec<Edit>, Diagnostic> {
    let start = Span::at(span.start());
    let mut layout = Layout {
        text: &text[..span.end()],
        style,
        edits: Vec::new(),
        level: Level { bracket: start, outer: 0, inner: 0, resumed: (0, 0) },
        outer_levels: Vec::new(),
        line: 0,
        anchor: 0,
        last: start,
        last_follows_space: false,
        last_code: start,
    };
    for token in Scanner::new(text, span, style).keeping_verbatim() {
        layout.token(token)?;
    }
    if !layout.outer_levels.is_empty() {
        return Err(unreadable(layout.level.bracket, "this bracket is not closed"));
    }
    let last_line = layout.trim_line_ends(span.end());
    layout.replace(Span::new(last_line, span.end()), 0);
    Ok(layout.edits)
}

fn unreadable(span: Span, fault: &str) -> Diagnostic {
    Diagnostic::syntax(UNREADABLE, span, format!("{fault}, so this part of the file is left as it is"))
        .into_warning()
}

fn opener_of(closer: &str) -> Option<&'static str> {
    match closer {
        ")" => Some("("),
        "]" => Some("["),
        "}" => Some("{"),
        "#-}" => Some("{-#"),
        _ => None,
    }
}

impl<'t> Layout<'t> {
    fn slice(&self, span: Span) -> &'t str {
        self.text.get(span.range()).unwrap_or_default()
    }

    fn enclosing(&self) -> &'t str {
        if self.outer_levels.is_empty() { "" } else { &self.text[self.level.bracket.start()..] }
    }

    fn replace(&mut self, span: Span, spaces: usize) {
        if span.len() != spaces || self.slice(span).contains('\t') {
            self.edits.push(Edit { span, spaces });
        }
    }

    /// Removes the white space at the end of each line before `end`, and gives where the last line starts.
    fn trim_line_ends(&mut self, end: usize) -> usize {
        let mut start = self.last.end();
        while let Some(len) = self.text[start..end].find(['\r', '\n']) {
            self.replace(Span::new(start, start + len), 0);
            start += len + 1;
        }
        start
    }

    fn token(&mut self, token: Token) -> Result<(), Diagnostic> {
        let (span, word) = (token.span, self.slice(token.span));
        if token.kind == TokenKind::OpenString {
            return Err(unreadable(span, "this string is not closed"));
        }
        let line_start = self.trim_line_ends(span.start());
        let space = Span::new(line_start, span.start());
        if line_start > self.last.end() || self.last.is_empty() {
            self.start_line(token);
            self.replace(space, self.line);
            self.last_follows_space = true;
        } else if token.kind != TokenKind::Comment {
            // The space before a comment is its author's, who may have aligned it.
            self.separate(space, span);
        }
        self.last = span;
        if token.kind != TokenKind::Comment {
            self.last_code = span;
        }
        match opener_of(word) {
            Some(opener) => self.close(span, opener),
            None if matches!(word, "(" | "[" | "{" | "{-#") => self.open(span),
            None => Ok(()),
        }
    }

    fn start_line(&mut self, token: Token) {
        let (level, start) = (self.level, token.span.start());
        let line = Line {
            rest: &self.text[start..],
            previous: self.slice(self.last_code),
            enclosing: self.enclosing(),
        };
        (self.line, self.anchor) = match token.kind {
            TokenKind::Comment => (level.inner, level.inner),
            _ if opener_of(self.slice(token.span)).is_some() => (level.outer, level.outer),
            _ => match self.style.indent(&line) {
                Indent::Continuation(extra) => (level.inner + extra, level.inner),
                Indent::Clause(extra) => (level.inner + extra, level.inner + extra),
                Indent::Label => (level.outer, level.outer),
                Indent::Statement => (level.inner, level.inner),
            },
        };
    }

    fn separate(&mut self, space: Span, right: Span) {
        let pair = Pair {
            left: self.slice(self.last),
            right: self.slice(right),
            is_spaced: !space.is_empty(),
            follows_space: self.last_follows_space,
            after: &self.text[right.end()..],
            enclosing: self.enclosing(),
        };
        let spaces = match self.style.gap(&pair) {
            Gap::Tight => 0,
            Gap::Space => 1,
            Gap::Optional => usize::from(pair.is_spaced),
        };
        self.replace(space, spaces);
        self.last_follows_space = spaces > 0;
    }

    fn open(&mut self, bracket: Span) -> Result<(), Diagnostic> {
        if self.outer_levels.len() >= 2 * limits::NESTING {
            return Err(limits::too_deep(bracket).into_warning());
        }
        let outer = if self.slice(bracket) == "{" { self.anchor } else { self.line };
        let level = Level { bracket, outer, inner: outer + STEP, resumed: (self.line, self.anchor) };
        self.outer_levels.push(std::mem::replace(&mut self.level, level));
        Ok(())
    }

    fn close(&mut self, closer: Span, opener: &str) -> Result<(), Diagnostic> {
        let outer = self.outer_levels.pop().filter(|_| self.slice(self.level.bracket) == opener);
        let outer = outer.ok_or_else(|| unreadable(closer, "this closes no bracket of its kind"))?;
        // What follows the bracket goes on with the line that opened it.
        (self.line, self.anchor) = self.level.resumed;
        self.level = outer;
        Ok(())
    }
}
