//! Errors and warnings as plain data.

use std::fmt;

use crate::{Span, closest, limits};

/// The stable name of a kind of diagnostic, such as `mlir/undefined-value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(&'static str);

impl Code {
    #[doc(hidden)]
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// The name.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Declares diagnostic codes, each named `language/kind-of-fault`.
///
/// ```
/// irglot_syntax::codes! {
///     /// A value is used but never defined.
///     pub UNDEFINED_VALUE = "toy/undefined-value";
/// }
/// assert_eq!(UNDEFINED_VALUE.as_str(), "toy/undefined-value");
/// ```
#[macro_export]
macro_rules! codes {
    ($($(#[$doc:meta])* $visibility:vis $constant:ident = $name:literal;)*) => {
        $($(#[$doc])* $visibility const $constant: $crate::Code = $crate::Code::new($name);)*
    };
}

/// Whether a diagnostic makes the input invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The input is invalid.
    Error,
    /// The input is valid, or was not fully checked.
    Warning,
    /// Nothing is wrong: it says how the input was read.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

/// The step that found a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the text.
    Syntax,
    /// Checking what well-formed text means.
    Verify,
}

impl Stage {
    /// `syntax` or `verify`.
    pub fn as_str(self) -> &'static str {
        match self {
            Stage::Syntax => "syntax",
            Stage::Verify => "verify",
        }
    }
}

/// A second place that explains a diagnostic, such as "first defined here".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The place.
    pub span: Span,
    /// What it has to do with the fault.
    pub message: String,
}

/// An error or a warning about a place in a source.
///
/// It is one pointer wide, so a `Result` that carries it is cheap to return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    code: Code,
    severity: Severity,
    stage: Stage,
    span: Span,
    message: String,
    notes: Vec<Note>,
    help: Option<String>,
}

/// Messages quote the input, which can be megabytes on one line.
const LONGEST_MESSAGE: usize = 600;

fn shortened(mut message: String) -> String {
    if message.len() > LONGEST_MESSAGE {
        let head = message.floor_char_boundary(LONGEST_MESSAGE * 2 / 3);
        let tail = message.ceil_char_boundary(message.len() - LONGEST_MESSAGE / 3);
        message.replace_range(head..tail, "…");
    }
    message
}

impl Diagnostic {
    /// An error in the text itself.
    #[cold]
    pub fn syntax(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            severity: Severity::Error,
            stage: Stage::Syntax,
            span,
            message: shortened(message.into()),
            notes: Vec::new(),
            help: None,
        }))
    }

    /// An error in what well-formed text means.
    #[cold]
    pub fn verify(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::syntax(code, span, message).with_stage(Stage::Verify)
    }

    /// The same finding as a warning.
    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// The same finding as a note.
    pub fn into_note(mut self) -> Self {
        self.0.severity = Severity::Note;
        self
    }

    /// The same finding, made at another stage.
    pub fn with_stage(mut self, stage: Stage) -> Self {
        self.0.stage = stage;
        self
    }

    /// The same finding at another place.
    pub fn with_span(mut self, span: Span) -> Self {
        self.0.span = span;
        self
    }

    /// The same finding in a text where each of its places is elsewhere.
    pub fn with_spans(mut self, moved: impl Fn(Span) -> Span) -> Self {
        self.0.span = moved(self.0.span);
        self.0.notes.iter_mut().for_each(|note| note.span = moved(note.span));
        self
    }

    /// Adds a second place that explains the fault. A span that is not in the text is left out.
    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        if span != Span::default() {
            self.0.notes.push(Note { span, message: shortened(message.into()) });
        }
        self
    }

    /// Says how to mend the fault.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(shortened(help.into()));
        self
    }

    /// Adds "did you mean" if one of `candidates` is near the misspelt `name`.
    pub fn with_suggestion<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, candidates) {
            Some(meant) => self.with_help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// The kind of fault.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether it makes the input invalid.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// The step that found it.
    pub fn stage(&self) -> Stage {
        self.0.stage
    }

    /// Where the fault is.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Other places that explain it.
    pub fn notes(&self) -> &[Note] {
        &self.0.notes
    }

    /// How to mend it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity().as_str(), self.code(), self.message())
    }
}

impl std::error::Error for Diagnostic {}

/// Collects the diagnostics of one source, up to [`limits::DIAGNOSTICS`] of each severity.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    /// An empty collection.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a diagnostic. The first one past the limit is replaced by a note of that.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= limits::DIAGNOSTICS {
            self.list.push(diagnostic);
        } else if *count == limits::DIAGNOSTICS + 1 {
            let what = format!("{}s; the rest are not shown", diagnostic.severity().as_str());
            let mut last = limits::exceeded(diagnostic.span(), &what, limits::DIAGNOSTICS);
            last.0.severity = diagnostic.severity();
            self.list.push(last.with_stage(diagnostic.stage()));
        }
    }

    /// Whether any error was added.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// How many errors were added, counting those past the limit.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether further errors would be dropped, so that a parser may as well stop.
    pub fn is_full(&self) -> bool {
        self.errors > limits::DIAGNOSTICS
    }

    /// The diagnostics in the order they were added.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }

    /// The diagnostics in source order.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|diagnostic| diagnostic.span().start());
        self.list.dedup();
        self.list
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}
