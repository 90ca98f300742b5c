//! How to read and how to print.

use std::sync::Arc;

use crate::{Dialects, Language, Release};

/// How to read a source. The default detects the language and verifies.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) language: Option<Language>,
    pub(crate) llvm: Option<Release>,
    /// Whether MLIR may be of any release, even though the language is given.
    pub(crate) detects_release: bool,
    pub(crate) syntax_only: bool,
    pub(crate) strict: bool,
    pub(crate) without_shortcuts: bool,
    pub(crate) split_input_file: bool,
    pub(crate) verify_diagnostics: bool,
    pub(crate) lazy_text: bool,
    pub(crate) vjp: usize,
    /// The only dialects that may lack a definition, if a project says which.
    pub(crate) opaque: Option<Arc<[String]>>,
    /// Absent for the built-in ones, which other languages need not set up.
    pub(crate) dialects: Option<Dialects>,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads exactly this syntax, or with `None` detects it.
    pub fn language(self, language: impl Into<Option<Language>>) -> Self {
        Self { language: language.into(), ..self }
    }

    /// Reads MLIR as this release of LLVM has it. Without one, the syntax tells which it is; but
    /// [`Language::Mlir`] stands for LLVM 22.
    pub fn llvm(self, release: Release) -> Self {
        Self { llvm: Some(release), ..self }
    }

    /// Lets [`Language::Mlir`] stand for any release, for a caller that knows only the language.
    pub fn of_any_release(self) -> Self {
        Self { detects_release: true, ..self }
    }

    /// Skips verification and type inference.
    pub fn syntax_only(self, syntax_only: bool) -> Self {
        Self { syntax_only, ..self }
    }

    /// Refuses the custom syntax of an unknown MLIR dialect instead of reading it as opaque.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// With `false`, every op is parsed, verified and printed by itself, with no cache and on one thread. That is
    /// slower, and gives the same results.
    pub fn shortcuts(self, shortcuts: bool) -> Self {
        Self { without_shortcuts: !shortcuts, ..self }
    }

    /// Makes [`parse_parts`](crate::Document::parse_parts) split at every `// -----`, even inside an op.
    pub fn split_input_file(self, split_input_file: bool) -> Self {
        Self { split_input_file, ..self }
    }

    /// Makes [`parse_parts`](crate::Document::parse_parts) require each error that a comment expects, if it is
    /// one that irglot can judge.
    pub fn verify_diagnostics(self, verify_diagnostics: bool) -> Self {
        Self { verify_diagnostics, ..self }
    }

    /// For a caller that only checks or prints: makes the text of MLIR's bytecode only when it is asked for, as by a
    /// message, and without its large constants.
    pub fn lazy_text(self, lazy_text: bool) -> Self {
        Self { lazy_text, ..self }
    }

    /// Of a file of `jax.export`, reads the VJP of this order in place of the function.
    pub fn vjp(self, order: usize) -> Self {
        Self { vjp: order, ..self }
    }

    /// Reads MLIR with these dialects in place of the built-in set.
    pub fn dialects(self, dialects: Dialects) -> Self {
        Self { dialects: Some(dialects), ..self }
    }
}

/// How to print a document. The default is the language's canonical text, with nothing left out.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PrintOptions {
    pub(crate) generic: bool,
    pub(crate) debuginfo: bool,
    pub(crate) elide_constants: bool,
}

impl PrintOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Prints MLIR ops in the generic form.
    pub fn generic(self, generic: bool) -> Self {
        Self { generic, ..self }
    }

    /// Prints MLIR's locations.
    pub fn debuginfo(self, debuginfo: bool) -> Self {
        Self { debuginfo, ..self }
    }

    /// Drops large constants, as the language's own tool would.
    pub fn elide_constants(self, elide_constants: bool) -> Self {
        Self { elide_constants, ..self }
    }
}
