//! A parsed source in any language.

use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use irglot_ir::{Attr, Module, Op, Type};
use irglot_syntax::{Diagnostic, Diagnostics, Source};
use irglot_tools::Links;

use crate::allowance::print_within_limit;
use crate::check::diagnose;
use crate::languages::{self, Program};
use crate::split::{self, Part};
use crate::{Language, Options, PrintOptions};

/// A source with what was read from it and what is wrong with it.
pub struct Document {
    source: Arc<Source>,
    pub(crate) program: Box<dyn Program>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) expected_errors: Vec<Diagnostic>,
    pub(crate) options: Options,
    pub(crate) links: OnceLock<Links>,
}

impl Document {
    /// Parses and verifies a source. With errors, the document holds what could be read.
    ///
    /// Of a text that was pasted from a log or into Markdown, it reads the IR. That is then its
    /// [source](Self::source), with the lines and columns of the file.
    pub fn parse(source: impl Into<Arc<Source>>, options: &Options) -> Self {
        Self::of_part(split::main_part(&source.into()), options)
    }

    pub(crate) fn of_part(part: Part, options: &Options) -> Self {
        if languages::bytecode::is_bytecode(&part.source) {
            let mut found = Diagnostics::new();
            let program = languages::bytecode::read(&part.source, options, &mut found);
            return Self::new(part.source, program, found.into_sorted(), options);
        }
        if irglot_hlo::is_protobuf(&part.source) {
            return Self::of_protobuf(part.source, options);
        }
        let source = languages::readable(part.source, options);
        let (program, mut diagnostics) =
            diagnose(&source, |diagnostics| languages::parse(&source, options, diagnostics));
        let nothing = || Arc::new(Source::new(source.name(), ""));
        let program =
            program.unwrap_or_else(|| languages::parse(&nothing(), options, &mut Diagnostics::new()));
        diagnostics.splice(..0, part.warnings);
        Self::new(source, program, diagnostics, options)
    }

    /// Reads its own text again, with edits that leave the ops as they are.
    pub(crate) fn reread(&self, source: Arc<Source>) -> Self {
        let Some(program) = self.mlir_program().filter(|_| languages::bytecode::is_bytecode(&source)) else {
            return Self::of_part(Part::new(source), &self.options);
        };
        let mut found = Diagnostics::new();
        let program = languages::mlir::Mlir::of_text(program.reread(&source, &mut found), false);
        Self::new(source, program, found.into_sorted(), &self.options)
    }

    fn new(
        source: Arc<Source>,
        program: Box<dyn Program>,
        diagnostics: Vec<Diagnostic>,
        options: &Options,
    ) -> Self {
        let mut document = Self {
            source,
            program,
            diagnostics,
            expected_errors: Vec::new(),
            options: options.clone(),
            links: OnceLock::new(),
        };
        if let Some(expected) = &options.opaque {
            document.expect_opaque(expected);
        }
        document
    }

    fn of_protobuf(file: Arc<Source>, options: &Options) -> Self {
        let mut found = Diagnostics::new();
        match languages::hlo::parse_protobuf(&file, options, &mut found) {
            Ok((source, program)) => Self {
                source,
                program,
                diagnostics: found.into_sorted(),
                expected_errors: Vec::new(),
                options: options.clone(),
                links: OnceLock::new(),
            },
            Err(error) => {
                let nothing = Source::new(file.name(), "");
                let empty = Self::parse(nothing, &options.clone().language(Language::Hlo));
                Self { source: file, diagnostics: vec![error], ..empty }
            }
        }
    }

    /// The same document with its large constants as text, if they are only in its binary file. A tool that edits
    /// text would lose them.
    pub(crate) fn written_out(&self) -> Option<Self> {
        let module = self.hlo().filter(|module| module.has_attached_constants())?;
        let source = Source::from_bytes(self.source.name(), module.to_string().into_bytes()).ok()?;
        Some(Self::parse(source, &self.options))
    }

    /// The source. That of a binary file is its print.
    pub fn source(&self) -> &Arc<Source> {
        self.program.text().unwrap_or(&self.source)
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

    /// The errors that a test's comments expect, which [`parse_parts`](Self::parse_parts) sets aside. With any,
    /// the document holds only what could be read.
    pub fn expected_errors(&self) -> &[Diagnostic] {
        &self.expected_errors
    }

    /// The program as ops, regions, blocks and values.
    pub fn ir(&self) -> &Module {
        self.program.semantics().module()
    }

    /// One of its types, as its language writes it.
    pub fn type_text(&self, ty: Type<'_>) -> String {
        self.program.semantics().type_text(ty)
    }

    /// One of its attributes, for people to read. A long one is cut short.
    pub fn attr_text(&self, attr: Attr<'_>) -> String {
        self.program.semantics().attr_text(attr)
    }

    /// The parameters of one of its MLIR attributes, such as `#stablehlo.dot<…>`, by the names in
    /// their definition. An enum is given as a string.
    pub fn attr_fields<'d>(&'d self, attr: Attr<'d>) -> Option<Vec<(&'d str, Attr<'d>)>> {
        self.program.semantics().attr_fields(attr)
    }

    /// Where one of its ops came from: MLIR's location, or HLO's `metadata`.
    pub fn location_text(&self, op: Op<'_>) -> Option<String> {
        self.program.semantics().location_text(op)
    }

    /// The data that MLIR's `dense_resource<key>` refers to, as it is written: a string of hex
    /// digits, whose first four bytes are the alignment.
    pub fn resource_text(&self, key: &str) -> Option<&str> {
        self.program.semantics().resource(key)
    }

    /// The ops of its language whose names start with `prefix`, sorted. In MLIR, until the prefix
    /// names a dialect, these are the dialects, each with its dot.
    pub fn op_names(&self, prefix: &str) -> Vec<String> {
        let mut names = self.program.op_names(prefix);
        names.retain(|name| name.starts_with(prefix));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Writes the canonical text. A document with errors is refused with the first of them.
    pub fn print(&self, options: &PrintOptions, mut out: impl io::Write) -> Result<(), PrintError> {
        let print = |out: &mut dyn io::Write| {
            print_within_limit(&self.source, out, |out| self.program.print(options, out))
        };
        match self.diagnostics.iter().chain(&self.expected_errors).find(|diagnostic| diagnostic.is_error()) {
            Some(error) => Err(PrintError::Refused(error.clone())),
            None => print(&mut out),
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
