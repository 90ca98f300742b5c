//! A parsed source in any language.

use std::sync::Arc;
use std::{fmt, io};

use irglot_ir::Module;
use irglot_syntax::{Diagnostic, Diagnostics, Source};

use crate::languages::{self, Program};
use crate::{Language, Options, PrintOptions};

/// A source with what was read from it and what is wrong with it.
pub struct Document {
    source: Arc<Source>,
    pub(crate) program: Box<dyn Program>,
    diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// Parses and verifies a source. With errors, the document holds what could be read.
    pub fn parse(source: impl Into<Arc<Source>>, options: &Options) -> Self {
        let source = source.into();
        let mut diagnostics = Diagnostics::new();
        let program = languages::parse(&source, options, &mut diagnostics);
        Self { source, program, diagnostics: diagnostics.into_sorted() }
    }

    /// The source.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The syntax that it was read as.
    pub fn language(&self) -> Language {
        self.program.language()
    }

    /// The errors and warnings, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The program as ops, regions, blocks and values.
    pub fn ir(&self) -> &Module {
        self.program.ir()
    }

    /// Writes the canonical text. A document with errors is refused with the first of them.
    pub fn print(&self, options: &PrintOptions, mut out: impl io::Write) -> Result<(), PrintError> {
        match self.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            Some(error) => Err(PrintError::Refused(error.clone())),
            None => self.program.print(options, &mut out),
        }
    }

    /// The canonical text, as [`print`](Self::print) writes it.
    pub fn to_text(&self, options: &PrintOptions) -> Result<String, PrintError> {
        let mut bytes = Vec::new();
        self.print(options, &mut bytes)?;
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({:?}, {})", self.source.name(), self.language())
    }
}

/// Why a document was not printed.
#[derive(Debug)]
#[non_exhaustive]
pub enum PrintError {
    /// The document cannot be printed in that way.
    Refused(Diagnostic),
    /// The output could not be written.
    Io(io::Error),
}

impl From<io::Error> for PrintError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for PrintError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(diagnostic) => diagnostic.fmt(f),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for PrintError {}
