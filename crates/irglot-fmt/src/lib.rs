//! A formatter that changes only white space, and the lossless tokens that it works on.
//!
//! It goes by brackets and tokens, never by a parse, so it also formats text that is invalid or
//! that no definition describes. A [`Style`] holds all that it knows of a language.
//!
//! Use it through the `irglot` crate: this one has no stable interface.

mod layout;
mod scanner;

pub use layout::{Edit, edits};
pub use scanner::{Scanner, Token, TokenKind};

/// One level of indentation, in spaces.
pub const STEP: usize = 2;

/// How a language is written.
pub trait Style: Sync {
    /// The length of the comment that `rest` starts with, if it starts with one.
    fn comment_len(&self, rest: &str) -> Option<usize>;

    /// Whether `rest` starts with text in which white space matters. `earlier` are the two tokens
    /// before it, comments aside.
    fn verbatim(&self, rest: &str, earlier: [&str; 2]) -> Option<Verbatim>;

    /// Whether the `{` that `rest` starts with holds statements, and not a list or a dictionary.
    fn opens_block(&self, rest: &str) -> bool;

    /// Whether a `(` after these two tokens holds a function's parameters. Further lines of its
    /// signature are indented twice, which sets them off from its body.
    fn opens_parameters(&self, _earlier: [&str; 2]) -> bool {
        false
    }

    /// Whether `byte` can be in a name, which starts with `first`.
    fn continues_name(&self, first: u8, byte: u8) -> bool;

    /// How a line is indented that does not start with a closing bracket.
    fn indent(&self, line: &Line<'_>) -> Indent;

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
    /// The text from the start of the last statement there, or of its [`Indent::Head`].
    pub statement: &'t str,
    /// The same of the statement that it stands within.
    pub owner: &'t str,
    /// Whether the author indented it further than `statement`.
    pub is_written_deeper: bool,
}

/// Where a line stands, relative to the statements around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indent {
    /// It starts a statement.
    Statement,
    /// It is a label, one level out.
    Label,
    /// It goes on with a statement, this many spaces in. A block that it opens belongs to the statement.
    Continuation(usize),
    /// It has the name of an op whose results are above. Continuations are indented from it.
    Head,
    /// As a continuation, but a block that it opens is indented from this line.
    Clause(usize),
}

/// Two tokens on one line.
pub struct Pair<'t> {
    /// The last token before them that is no comment.
    pub earlier: &'t str,
    /// The first.
    pub left: &'t str,
    /// The second.
    pub right: &'t str,
    /// Whether the author put white space between them.
    pub is_spaced: bool,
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
