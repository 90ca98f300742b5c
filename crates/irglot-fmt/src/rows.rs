//! Reads a text into rows: what each line is to the ops around it, and what its spaces should be.

use irglot_syntax::{Diagnostic, Span, limits};

use crate::{Edit, Gap, Line, Pair, Role, Scanner, Style, Token, TokenKind, Within};

irglot_syntax::codes! {
    /// A part of a file has brackets or quotes that do not pair up.
    UNREADABLE = "fmt/unreadable";
}

/// A line that is not blank.
pub(crate) struct Row {
    /// The white space before it, and the offset past its last token.
    pub margin: Span,
    pub end: usize,
    pub kind: Kind,
    /// The innermost block around it; for one that starts with `}`, the block that this closes.
    pub block: usize,
    /// The first row of the statement that it is in or after.
    pub statement: Option<usize>,
    pub ends_in_comment: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Code(Role),
    Comment,
    /// It starts with the brace that closes a block.
    Closer,
}

/// Braces that hold statements, or the whole text.
#[derive(Default)]
pub(crate) struct Block {
    /// The first row of the statement that it belongs to, and the row with its `{`.
    pub owner: Option<usize>,
    pub opener: usize,
    /// The block around it.
    pub outer: usize,
    /// See [`Style::holds_definitions`].
    pub holds_definitions: bool,
}

pub(crate) struct Rows {
    pub rows: Vec<Row>,
    pub blocks: Vec<Block>,
    /// The edits between two tokens, each with its row.
    pub gaps: Vec<(usize, Edit)>,
    /// The white space to take from the ends of lines.
    pub line_ends: Vec<Edit>,
}

/// An open bracket, or the whole text.
#[derive(Clone, Copy)]
struct Level {
    bracket: Span,
    within: Within,
    block: usize,
    /// The first row of the last statement in it; until there is one, of the statement around it.
    statement: Option<usize>,
}

struct Reader<'t> {
    text: &'t str,
    style: &'t dyn Style,
    read: Rows,
    level: Level,
    outer_levels: Vec<Level>,
    last: Span,
    last_follows_space: bool,
    /// The last two tokens that are no comments.
    last_code: [&'t str; 2],
}

/// The error says why the text cannot be read.
pub(crate) fn read(text: &str, style: &dyn Style) -> Result<Rows, Diagnostic> {
    let mut reader = Reader {
        text,
        style,
        read: Rows {
            rows: Vec::new(),
            blocks: vec![Block::default()],
            gaps: Vec::new(),
            line_ends: Vec::new(),
        },
        level: Level { bracket: Span::default(), within: Within::File, block: 0, statement: None },
        outer_levels: Vec::new(),
        last: Span::default(),
        last_follows_space: false,
        last_code: ["", ""],
    };
    for token in Scanner::new(text, Span::new(0, text.len()), style).keeping_verbatim() {
        reader.token(token)?;
    }
    if !reader.outer_levels.is_empty() {
        return Err(unreadable(reader.level.bracket, "this bracket is not closed"));
    }
    let last_line = reader.trim_line_ends(text.len());
    reader.read.line_ends.extend(Edit::of(text, Span::new(last_line, text.len()), 0));
    Ok(reader.read)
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

impl<'t> Reader<'t> {
    fn slice(&self, span: Span) -> &'t str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The text from the start of the statement at `level`.
    fn statement_of(&self, level: &Level) -> &'t str {
        level.statement.map_or("", |row| &self.text[self.read.rows[row].margin.end()..])
    }

    /// Removes the white space at the end of each line before `end`, and gives where the last line starts.
    fn trim_line_ends(&mut self, end: usize) -> usize {
        let mut start = self.last.end();
        while let Some(len) = self.text[start..end].bytes().position(|byte| matches!(byte, b'\r' | b'\n')) {
            let follows_code = start == self.last.end() && self.slice(self.last) == self.last_code[1];
            let is_empty_body =
                !follows_code && self.slice(self.last) == "{" && self.text[end..].starts_with('}');
            let is_printed = ((follows_code && len <= 2) || is_empty_body)
                && self.style.ends_with_space(self.statement_of(&self.level), self.last_code[1]);
            let edit = Edit::of(self.text, Span::new(start, start + len), 0);
            self.read.line_ends.extend(edit.filter(|_| !is_printed));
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
            self.start_row(self.kind(token, space), space);
            self.last_follows_space = true;
        } else if token.kind != TokenKind::Comment {
            // The space before a comment is its author's, who may have aligned it.
            self.separate(space, span);
        }
        if token.kind == TokenKind::Verbatim && self.style.moves_verbatim() {
            self.add_rows_within(span);
        }
        if let Some(row) = self.read.rows.last_mut() {
            (row.end, row.ends_in_comment) = (span.end(), token.kind == TokenKind::Comment);
        }
        self.last = span;
        if token.kind != TokenKind::Comment {
            self.last_code = [self.last_code[1], word];
        }
        match opener_of(word) {
            Some(opener) => self.close(span, opener),
            None if matches!(word, "(" | "[" | "{" | "{-#") => self.open(span),
            None => Ok(()),
        }
    }

    fn kind(&self, token: Token, margin: Span) -> Kind {
        let is_closer = opener_of(self.slice(token.span)).is_some();
        match self.level.within {
            _ if token.kind == TokenKind::Comment => Kind::Comment,
            Within::Brackets(_) => Kind::Code(Role::Continuation),
            _ if is_closer => Kind::Closer,
            within => {
                let own = self.level.statement.filter(|&row| self.read.rows[row].block == self.level.block);
                Kind::Code(self.style.role(&Line {
                    rest: &self.text[margin.end()..],
                    previous: self.last_code[1],
                    within,
                    statement: own.map_or("", |_| self.statement_of(&self.level)),
                    owner: self.outer_levels.last().map_or("", |outer| self.statement_of(outer)),
                    is_written_deeper: own.is_some_and(|row| margin.len() > self.read.rows[row].margin.len()),
                }))
            }
        }
    }

    fn start_row(&mut self, kind: Kind, margin: Span) {
        if kind == Kind::Code(Role::Statement) {
            self.level.statement = Some(self.read.rows.len());
        }
        let Level { block, statement, .. } = self.level;
        self.read.rows.push(Row {
            margin,
            end: margin.end(),
            kind,
            block,
            statement,
            ends_in_comment: false,
        });
    }

    /// The further lines of a token go on with its op.
    fn add_rows_within(&mut self, token: Span) {
        for line_feed in memchr::memchr_iter(b'\n', self.slice(token).as_bytes()) {
            let start = token.start() + line_feed + 1;
            let rest = self.text[start..].trim_start_matches([' ', '\t']);
            if !rest.starts_with(['\n', '\r']) {
                self.read.rows.last_mut().into_iter().for_each(|row| row.end = start - 1);
                self.start_row(
                    Kind::Code(Role::Continuation),
                    Span::new(start, self.text.len() - rest.len()),
                );
            }
        }
    }

    fn separate(&mut self, space: Span, right: Span) {
        let pair = Pair {
            earlier: self.last_code[0],
            left: self.slice(self.last),
            right: self.slice(right),
            spaces: space.len(),
            follows_space: self.last_follows_space,
            after: &self.text[right.end()..],
            within: self.level.within,
            statement: self.statement_of(&self.level),
        };
        let spaces = match self.style.gap(&pair) {
            Gap::Tight => 0,
            Gap::Space => 1,
            Gap::Optional => pair.spaces.min(1),
            Gap::AsWritten => pair.spaces,
        };
        let row = self.read.rows.len() - 1;
        self.read.gaps.extend(Edit::of(self.text, space, spaces).map(|edit| (row, edit)));
        self.last_follows_space = spaces > 0;
    }

    fn open(&mut self, bracket: Span) -> Result<(), Diagnostic> {
        if self.outer_levels.len() >= 2 * limits::NESTING {
            return Err(limits::too_deep(bracket).into_warning());
        }
        let rest = &self.text[bracket.start()..];
        let mut level = Level { bracket, within: Within::Brackets(rest.as_bytes()[0]), ..self.level };
        if self.slice(bracket) == "{" && self.style.opens_block(rest) {
            (level.within, level.block) = (Within::Block, self.read.blocks.len());
            self.read.blocks.push(Block {
                owner: self.level.statement,
                opener: self.read.rows.len() - 1,
                outer: self.level.block,
                holds_definitions: self.style.holds_definitions(self.statement_of(&self.level)),
            });
        }
        self.outer_levels.push(std::mem::replace(&mut self.level, level));
        Ok(())
    }

    fn close(&mut self, closer: Span, opener: &str) -> Result<(), Diagnostic> {
        let outer = self.outer_levels.pop().filter(|_| self.slice(self.level.bracket) == opener);
        self.level = outer.ok_or_else(|| unreadable(closer, "this closes no bracket of its kind"))?;
        Ok(())
    }
}
