//! Formatting, and the tokens that it and highlighting work on.

use irglot_fmt::{Edit, Scanner, Token};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span};

use crate::{Language, chunks, styles};

/// The changes of white space that format a source.
///
/// ```
/// use irglot::{Formatting, Language, Source};
///
/// let source = Source::new("a.mlir", "module{\n%a=toy.pair %b ,%c\n   }\n");
/// let formatted = Formatting::of(&source, Language::Mlir).apply(&source);
/// assert_eq!(formatted, b"module {\n  %a = toy.pair %b, %c\n}\n");
/// ```
#[derive(Debug)]
pub struct Formatting {
    edits: Vec<Edit>,
    /// As many spaces as the longest edit has.
    spaces: String,
    warnings: Vec<Diagnostic>,
}

impl Formatting {
    /// Formats each part between `// -----` lines. One that cannot be read is left as it is.
    pub fn of(source: &Source, language: Language) -> Self {
        let (mut edits, mut warnings) = (Vec::new(), Diagnostics::new());
        warnings.extend(crate::near_miss::without_parsing(source).map(Diagnostic::into_warning));
        if warnings.iter().next().is_none() {
            for chunk in chunks(source) {
                match irglot_fmt::edits(source.text(), chunk, styles::of(language)) {
                    Ok(more) => edits.extend(more),
                    Err(warning) => warnings.push(warning),
                }
            }
        }
        let spaces = " ".repeat(edits.iter().map(|edit| edit.spaces).max().unwrap_or(0));
        Self { edits, spaces, warnings: warnings.into_sorted() }
    }

    /// Each span of the source to replace, with its new text, in order.
    pub fn edits(&self) -> impl ExactSizeIterator<Item = (Span, &str)> {
        self.edits.iter().map(|edit| (edit.span, &self.spaces[..edit.spaces]))
    }

    /// Why parts were left as they are.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The formatted file, in the encoding and with the line endings that it was saved with.
    pub fn apply(&self, source: &Source) -> Vec<u8> {
        source.edited(self.edits())
    }
}

impl Language {
    /// The tokens in `span` of a text in this language, with its comments. For the language server.
    #[doc(hidden)]
    pub fn tokens(self, text: &str, span: Span) -> impl Iterator<Item = Token> + Clone {
        Scanner::new(text, span, styles::of(self))
    }
}
