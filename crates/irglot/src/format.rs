//! Formatting, and the tokens that it and highlighting work on.

use std::sync::Arc;

use irglot_fmt::{Edit, Scanner, Token};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span};

use crate::{Language, detect, near_miss, split, styles};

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
    /// Formats each part of a file, in the given language or else its own. A part that cannot be read is left
    /// as it is.
    pub fn of(source: &Source, language: impl Into<Option<Language>>) -> Self {
        let (mut edits, mut warnings, language) = (Vec::new(), Diagnostics::new(), language.into());
        let cause = near_miss::without_parsing(&split::main_part(&Arc::new(source.clone())).source);
        let parts =
            if cause.is_none() { split::finest(&Arc::new(source.clone()), language) } else { Vec::new() };
        warnings.extend(cause.map(Diagnostic::into_warning));
        for part in parts.iter().map(|part| &part.source) {
            let in_file = |span: Span| {
                let saved = part.saved_span(span);
                Span::new(source.offset_of_saved(saved.start()), source.offset_of_saved(saved.end()))
            };
            // A colour or a zero-width space may stand between two spaces.
            let is_blank =
                |edit: &Edit| String::from_utf8_lossy(part.saved_bytes(edit.span)).trim().is_empty();
            let style = styles::of(language.or_else(|| detect::as_it_stands(part)).unwrap_or(Language::Mlir));
            match irglot_fmt::edits(part.text(), style) {
                Ok(more) => edits.extend(
                    more.into_iter().filter(is_blank).map(|edit| Edit { span: in_file(edit.span), ..edit }),
                ),
                Err(warning) => warnings.push(warning.clone().with_span(in_file(warning.span()))),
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
