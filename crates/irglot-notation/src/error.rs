//! What is wrong with a definition, and where.

use std::fmt;
use std::ops::Range;

/// A fault in a definition file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: String,
    range: Range<usize>,
    line: usize,
    column: usize,
    message: String,
}

impl Error {
    pub(crate) fn new(file: &str, text: &str, range: Range<usize>, message: String) -> Self {
        let before = &text[..text.floor_char_boundary(range.start)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = before.matches('\n').count() + 1;
        let column = before[line_start..].chars().count() + 1;
        Self(Box::new(Details { file: file.to_owned(), range, line, column, message }))
    }

    /// The name of the file at fault.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The bytes at fault.
    pub fn range(&self) -> Range<usize> {
        self.0.range.clone()
    }

    /// What is wrong, without the location.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, line, column, message, .. } = &*self.0;
        write!(f, "{file}:{line}:{column}: {message}")
    }
}

impl std::error::Error for Error {}
