//! A formatter that changes only white space, and the lossless tokens that it works on.
//!
//! It goes by brackets and tokens, never by a parse, so it also formats text that is invalid or
//! that no definition describes. A [`Style`] holds all that it knows of a language.
//!
//! Use it through the `irglot` crate: this one has no stable interface.

mod columns;
mod indentation;
mod rows;
mod scanner;

use irglot_syntax::{Diagnostic, Span};
pub use scanner::{Scanner, Token, TokenKind};

/// One level of indentation, in spaces.
const STEP: usize = 2;

/// White space within one line, and the number of spaces to put in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The white space; empty where some is to be added.
    pub span: Span,
    /// The number of spaces.
    pub spaces: usize,
}

impl Edit {
    /// The edit, unless it would change nothing.
    fn of(text: &str, span: Span, spaces: usize) -> Option<Self> {
        let is_change = span.len() != spaces || text[span.range()].bytes().any(|byte| byte != b' ');
        is_change.then_some(Self { span, spaces })
    }
}

/// The edits that format `text`, in order. The error says why it cannot be read.
pub fn edits(text: &str, style: &dyn Style) -> Result<Vec<Edit>, Diagnostic> {
    let read = rows::read(text, style)?;
    let indents = indentation::of(&read);
    let is_aligned = columns::aligned(text, &read, &indents);
    let margins =
        read.rows.iter().zip(indents).filter_map(|(row, spaces)| Edit::of(text, row.margin, spaces));
    let gaps = read.gaps.iter().filter(|(row, _)| !is_aligned[*row]).map(|&(_, edit)| edit);
    let mut edits: Vec<Edit> = margins.chain(gaps).chain(read.line_ends).collect();
    edits.sort_by_key(|edit| edit.span);
    Ok(edits)
}

/// How a language is written.
pub trait Style: Sync {
    /// The length of the comment that `rest` starts with, if it starts with one.
    fn comment_len(&self, rest: &str) -> Option<usize>;

    /// Whether `rest` starts with text in which white space matters. `earlier` are the two tokens
    /// before it, comments aside.
    fn verbatim(&self, rest: &str, earlier: [&str; 2]) -> Option<Verbatim>;

    /// Whether the `{` that `rest` starts with holds statements, and not a list or a dictionary.
    fn opens_block(&self, rest: &str) -> bool;

    /// Whether the lines of verbatim text may move with their op.
    fn moves_verbatim(&self) -> bool {
        false
    }

    /// Whether the block of a statement holds definitions, which people may leave unindented as in a namespace.
    fn holds_definitions(&self, _statement: &str) -> bool {
        false
    }

    /// Whether the language's printer may put a space or two after the `last` token of a line of this statement.
    fn ends_with_space(&self, _statement: &str, _last: &str) -> bool {
        false
    }

    /// Whether `byte` can be in a name, which starts with `first`.
    fn continues_name(&self, first: u8, byte: u8) -> bool;

    /// What a line is that starts with no closing bracket, and stands in no bracket but a block's.
    fn role(&self, line: &Line<'_>) -> Role;

    /// The space between two tokens on one line.
    fn gap(&self, pair: &Pair<'_>) -> Gap;
}

/// How far text reaches that is kept as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbatim {
    /// It has this many bytes.
    Len(usize),
    /// Its closing bracket or quote is missing.
    Unclosed,
}

/// What a token stands directly within.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Within {
    /// No bracket.
    File,
    /// Braces that hold statements.
    Block,
    /// Any other brackets, which start with this byte.
    Brackets(u8),
}

/// A line that is about to be indented.
pub struct Line<'t> {
    /// The text from its first token to the end of the file.
    pub rest: &'t str,
    /// The last token before it that is no comment.
    pub previous: &'t str,
    /// What it stands within.
    pub within: Within,
    /// The text from the start of the last statement there.
    pub statement: &'t str,
    /// The same of the statement that it stands within.
    pub owner: &'t str,
    /// Whether the author indented it further than `statement`.
    pub is_written_deeper: bool,
}

/// What a line is to the statements around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It starts one.
    Statement,
    /// It goes on with one, and keeps its offset from that.
    Continuation,
    /// It is a label, further out.
    Label,
    /// It stands between two, one level in.
    Separator,
}

/// Two tokens on one line.
pub struct Pair<'t> {
    /// The last token before them that is no comment.
    pub earlier: &'t str,
    /// The first.
    pub left: &'t str,
    /// The second.
    pub right: &'t str,
    /// The length of the white space that the author put between them.
    pub spaces: usize,
    /// Whether white space is left before the first.
    pub follows_space: bool,
    /// The text after the second.
    pub after: &'t str,
    /// What they stand within.
    pub within: Within,
    /// As for a [`Line`].
    pub statement: &'t str,
}

/// The space between two tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// None.
    Tight,
    /// One space.
    Space,
    /// One space if the author put any, else none.
    Optional,
    /// As many as the author put.
    AsWritten,
}

impl Pair<'_> {
    /// What all languages agree on: no space inside round and square brackets or before a comma,
    /// one after a comma, around an arrow, and before a `{` that ends its line.
    pub fn usual_gap(&self) -> Gap {
        let ends_line = || self.after.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']);
        match (self.left, self.right) {
            ("(" | "[", _) | (_, ")" | "]" | ",") => Gap::Tight,
            (",", "}" | ">") => Gap::Optional,
            ("," | "->", _) | (_, "->") => Gap::Space,
            (left, "{") if ends_line() && !matches!(left, "<" | "=") => Gap::Space,
            _ => Gap::Optional,
        }
    }
}
