//! Decides the white space before each token.

use irglot_syntax::{Diagnostic, Span, limits};

use crate::{Gap, Indent, Line, Pair, STEP, Scanner, Style, Token, TokenKind, Within};

irglot_syntax::codes! {
    /// A part of a file has brackets or quotes that do not pair up.
    UNREADABLE = "fmt/unreadable";
}

/// White space within one line, and the number of spaces to put in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    kind: Within,
    /// The indentation of a line that starts with the closing bracket.
    outer: usize,
    inner: usize,
    /// The statement that is being read directly within it.
    statement: Statement,
    /// What [`Layout::line`] and [`Layout::anchor`] were when the bracket opened.
    resumed: (usize, usize),
}

#[derive(Clone, Copy, Default)]
struct Statement {
    /// The white space that the author put before it; `None` until a line starts one.
    margin: Option<Span>,
    /// How much further in than usual its continuations go.
    hanging: usize,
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
    /// The last two tokens that are no comments.
    last_code: [&'t str; 2],
}

/// The edits that format `text`, in order. The error says why it cannot be read.
pub fn edits(text: &str, style: &dyn Style) -> Result<Vec<Edit>, Diagnostic> {
    let (start, span) = (Span::at(0), Span::new(0, text.len()));
    let mut layout = Layout {
        text,
        style,
        edits: Vec::new(),
        level: Level {
            bracket: start,
            kind: Within::File,
            outer: 0,
            inner: 0,
            statement: Statement::default(),
            resumed: (0, 0),
        },
        outer_levels: Vec::new(),
        line: 0,
        anchor: 0,
        last: start,
        last_follows_space: false,
        last_code: ["", ""],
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

    fn replace(&mut self, span: Span, spaces: usize) {
        if span.len() != spaces || self.slice(span).bytes().any(|byte| byte != b' ') {
            self.edits.push(Edit { span, spaces });
        }
    }

    /// Removes the white space at the end of each line before `end`, and gives where the last line starts.
    fn trim_line_ends(&mut self, end: usize) -> usize {
        let mut start = self.last.end();
        while let Some(len) = self.text[start..end].bytes().position(|byte| matches!(byte, b'\r' | b'\n')) {
            self.replace(Span::new(start, start + len), 0);
            start += len + 1;
        }
        start
    }

    fn token(&mut self, token: Token) -> Result<(), Diagnostic> {
        let (span, word) = (token.span, self.slice(token.span));
        if token.kind == TokenKind::Unclosed {
            let opening = Span::new(span.start(), self.text.ceil_char_boundary(span.start() + 1));
            return Err(unreadable(opening, "what starts here is not closed"));
        }
        let line_start = self.trim_line_ends(span.start());
        let space = Span::new(line_start, span.start());
        if line_start > self.last.end() || self.last.is_empty() {
            self.start_line(token, space);
            self.replace(space, self.line);
            self.last_follows_space = true;
        } else if token.kind != TokenKind::Comment {
            // The space before a comment is its author's, who may have aligned it.
            self.separate(space, span);
        }
        self.last = span;
        let opens_parameters = word == "(" && self.style.opens_parameters(self.last_code);
        if token.kind != TokenKind::Comment {
            self.last_code = [self.last_code[1], word];
        }
        match opener_of(word) {
            Some(opener) => self.close(span, opener),
            None if matches!(word, "(" | "[" | "{" | "{-#") => self.open(span, opens_parameters),
            None => Ok(()),
        }
    }

    fn start_line(&mut self, token: Token, margin: Span) {
        let Level { outer, inner, statement, .. } = self.level;
        let hanging = |extra: usize| if extra > 0 { inner + statement.hanging + extra } else { inner };
        (self.line, self.anchor) = match token.kind {
            TokenKind::Comment => (inner, inner),
            _ if opener_of(self.slice(token.span)).is_some() => (outer, outer),
            _ => match self.style.indent(&self.line_after(margin)) {
                Indent::Continuation(extra) => (hanging(extra), inner),
                Indent::Clause(extra) => (hanging(extra), hanging(extra)),
                Indent::Label => (outer, outer),
                Indent::Head => {
                    self.level.statement = Statement { margin: Some(margin), hanging: STEP };
                    (inner + STEP, inner + STEP)
                }
                Indent::Statement => {
                    self.level.statement = Statement { margin: Some(margin), hanging: 0 };
                    (inner, inner)
                }
            },
        };
    }

    fn statement_of(&self, level: &Level) -> &'t str {
        level.statement.margin.map_or("", |margin| &self.text[margin.end()..])
    }

    fn line_after(&self, margin: Span) -> Line<'t> {
        Line {
            rest: &self.text[margin.end()..],
            previous: self.last_code[1],
            within: self.level.kind,
            statement: self.statement_of(&self.level),
            owner: self.outer_levels.last().map_or("", |outer| self.statement_of(outer)),
            is_written_deeper: self.level.statement.margin.is_some_and(|above| margin.len() > above.len()),
        }
    }

    fn separate(&mut self, space: Span, right: Span) {
        let pair = Pair {
            earlier: self.last_code[0],
            left: self.slice(self.last),
            right: self.slice(right),
            is_spaced: !space.is_empty(),
            follows_space: self.last_follows_space,
            after: &self.text[right.end()..],
            within: self.level.kind,
            statement: self.statement_of(&self.level),
        };
        let spaces = match self.style.gap(&pair) {
            Gap::Tight => 0,
            Gap::Space => 1,
            Gap::Optional => usize::from(pair.is_spaced),
        };
        self.replace(space, spaces);
        self.last_follows_space = spaces > 0;
    }

    fn open(&mut self, bracket: Span, holds_parameters: bool) -> Result<(), Diagnostic> {
        if self.outer_levels.len() >= 2 * limits::NESTING {
            return Err(limits::too_deep(bracket).into_warning());
        }
        let rest = &self.text[bracket.start()..];
        let (kind, outer) = if self.slice(bracket) == "{" && self.style.opens_block(rest) {
            (Within::Block, self.anchor)
        } else {
            (Within::Brackets(rest.as_bytes()[0]), self.line)
        };
        if holds_parameters {
            self.level.statement.hanging = STEP;
        }
        let inner = outer + if holds_parameters { 2 * STEP } else { STEP };
        let level = Level {
            bracket,
            kind,
            outer,
            inner,
            statement: Statement::default(),
            resumed: (self.line, self.anchor),
        };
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
