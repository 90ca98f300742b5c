//! Reads all of a file, and finds the lines of what there is to say about it.

use std::sync::{Arc, OnceLock};

use irglot_ir::Module;
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span, counted};

use super::entries::blob_head;
use super::input::{Blobs, Decoded, Input, Reading};
use crate::{Program, Release, Result, codes};

/// A file with all that it holds.
pub(super) struct Whole {
    /// It has no spans, unless it was read through text after all.
    program: Program,
    text: OnceLock<Result<Option<Program>>>,
    elides_constants: bool,
}

impl Whole {
    pub fn open(input: &Input, diagnostics: &mut Diagnostics) -> Self {
        Self::read(input, diagnostics).unwrap_or_else(|error| {
            diagnostics.push(error);
            Self::empty(input)
        })
    }

    pub fn empty(input: &Input) -> Self {
        Self::that_has_text(Program::from_module(
            Module::new(Arc::default(), Arc::clone(&input.source)),
            &input.config,
        ))
    }

    fn that_has_text(program: Program) -> Self {
        Self { program, text: OnceLock::from(Ok(None)), elides_constants: false }
    }

    fn read(input: &Input, diagnostics: &mut Diagnostics) -> Result<Self> {
        let Decoded { module, extras, config, blobs, is_suspect } = input.decode(Reading::Whole)?;
        let mut found = Diagnostics::new();
        let program = match is_suspect {
            true => Program::new(module, &config, extras),
            false => Program::of_release(module, &config, extras, &mut found),
        };
        if input.verifies && !is_suspect {
            program.verify(&mut found);
        }
        let bytecode = match is_suspect || found.iter().next().is_some() {
            true => Self::with_findings(input, &program, found, diagnostics)?,
            false => Self { program, text: OnceLock::new(), elides_constants: input.is_lazy },
        };
        diagnostics.extend(blobs.iter().map(|blobs| blobs.warning(bytecode.with_text().module.source())));
        Ok(bytecode)
    }

    /// Finds again in the text what was found without it.
    fn with_findings(
        input: &Input,
        program: &Program,
        unlocated: Diagnostics,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        if program.release() != Release::TODAY {
            let mut found = Diagnostics::new();
            let text = input.as_text_of_release(&mut found)?;
            if program.release() < Release::TODAY || !found.has_errors() {
                diagnostics.extend(found.into_sorted());
                return Ok(Self::that_has_text(text));
            }
        }
        // Unless there are errors, this text is what gets printed.
        let (elides, mut found) = (input.is_lazy && unlocated.has_errors(), Diagnostics::new());
        let text = program.through_text(!program.is_verified(), elides, &mut found)?;
        if input.verifies {
            text.verify(&mut found);
        }
        let is_lost = unlocated.has_errors() && !found.has_errors();
        diagnostics.extend(if is_lost { unlocated } else { found }.into_sorted());
        Ok(Self::that_has_text(text))
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn with_text(&self) -> &Program {
        self.text().as_ref().ok().and_then(Option::as_ref).unwrap_or(&self.program)
    }

    pub fn text_error(&self) -> Option<&Diagnostic> {
        self.text().as_ref().err()
    }

    fn text(&self) -> &Result<Option<Program>> {
        self.text.get_or_init(|| {
            if !self.program.is_verified() {
                self.program.verify(&mut Diagnostics::new());
            }
            let mut text = self.reread(!self.program.is_verified());
            if text.is_err() && self.program.is_verified() {
                text = self.reread(true);
            }
            text.map(Some)
        })
    }

    fn reread(&self, is_generic: bool) -> Result<Program> {
        let mut found = Diagnostics::new();
        let text = self.program.through_text(is_generic, self.elides_constants, &mut found)?;
        match found.iter().find(|found| found.is_error()) {
            Some(error) => Err(error.clone().with_spans(|_| Span::at(0))),
            None => Ok(text),
        }
    }
}

impl Blobs {
    /// The warning, at the first of them in `text`.
    fn warning(&self, text: &Source) -> Diagnostic {
        let Self { owner, first, count } = self;
        let head = blob_head(owner);
        let span = text.text().find(&head).map_or(Span::at(0), |at| Span::new(at, at + head.len()));
        let (what, help) = match owner.contains('.') {
            true => (
                format!("irglot has no definition that fits the properties of `{owner}`"),
                "`irglot dialect import` makes one from the ODS of the tool that wrote the file",
            ),
            false => (
                format!("`{owner}` stores attributes or types in a way that irglot does not know"),
                "the tool that wrote the file can print it as text",
            ),
        };
        let message = format!("{what}: {} from byte {first} on went unread", counted(*count, "opaque blob"));
        Diagnostic::syntax(codes::OPAQUE_BLOB, span, message).with_help(help).into_warning()
    }
}
