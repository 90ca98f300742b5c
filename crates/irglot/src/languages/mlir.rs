//! MLIR as a document.

use std::io;
use std::sync::Arc;

use irglot_ir::semantics::{Cost, Semantics};
use irglot_mlir::{Config, Era};
use irglot_syntax::{Diagnostics, Source};

use super::Program;
use crate::{Language, Options, PrintError, PrintOptions};

/// The bytes that are searched for signs of an old syntax before any parsing.
const HEAD: usize = 16 << 10;

struct Mlir {
    program: irglot_mlir::Program,
    era: Era,
    is_verified: bool,
}

pub(super) fn parse(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    let (era, program) = parse_in_its_era(source, options, diagnostics);
    if !options.syntax_only {
        program.verify(diagnostics);
    }
    Box::new(Mlir { program, era, is_verified: !options.syntax_only })
}

fn parse_in_its_era(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> (Era, irglot_mlir::Program) {
    let config = Config::new(options.dialects.clone().unwrap_or_default().registry().clone())
        .strict(options.strict)
        .shortcuts(!options.without_shortcuts);
    let read = |era: Era| {
        let mut found = Diagnostics::new();
        (era, irglot_mlir::Program::parse(source, &config.clone().era(era), &mut found), found)
    };
    let (era, program, found) = match options.language {
        Some(Language::Mlir2018) => read(Era::V2018),
        Some(Language::Mlir2020) => read(Era::V2020),
        Some(_) => read(Era::Current),
        None => {
            // An old file fails as today's unless it is all generic, so only those are looked into.
            let text = source.text();
            let head = &text[..text.floor_char_boundary(HEAD)];
            let is_old_generic =
                ["\"std.", "\"func\"(", "\"module\"("].iter().any(|sign| head.contains(sign));
            let first = read(if is_old_generic { Era::detect(head) } else { Era::Current });
            let era = if first.2.has_errors() { Era::detect(text) } else { first.0 };
            if era == first.0 { first } else { read(era) }
        }
    };
    diagnostics.extend(found.into_sorted());
    (era, program)
}

impl Mlir {
    fn is_valid(&self) -> bool {
        let mut diagnostics = Diagnostics::new();
        if !self.is_verified {
            self.program.verify(&mut diagnostics);
        }
        !diagnostics.has_errors()
    }
}

impl Program for Mlir {
    fn language(&self) -> Language {
        match self.era {
            Era::V2018 => Language::Mlir2018,
            Era::V2020 => Language::Mlir2020,
            _ => Language::Mlir,
        }
    }

    fn semantics(&self) -> &dyn Semantics {
        &self.program
    }

    fn cost(&self) -> Box<dyn Cost + '_> {
        Box::new(irglot_dialects::cost(&self.program))
    }

    fn op_names(&self, prefix: &str) -> Vec<String> {
        let registry = self.program.config().registry();
        match registry.dialect_of(prefix) {
            Some(dialect) => dialect.op_names(),
            None => registry.names().into_iter().map(|name| format!("{name}.")).collect(),
        }
    }

    fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<(), PrintError> {
        // A custom form may not be able to show an invalid op, so as in MLIR the generic form does.
        let options = irglot_mlir::PrintOptions::default()
            .generic(options.generic || !self.is_valid())
            .debuginfo(options.debuginfo)
            .elide_constants(options.elide_constants);
        self.program.print(&options, out).map_err(|error| match error {
            irglot_mlir::PrintError::Refused(reason) => PrintError::Refused(reason),
            irglot_mlir::PrintError::Io(error) => PrintError::Io(error),
        })
    }
}

impl crate::Document {
    pub(crate) fn mlir_program(&self) -> Option<&irglot_mlir::Program> {
        let program: &dyn std::any::Any = &*self.program;
        program.downcast_ref::<Mlir>().map(|mlir| &mlir.program)
    }
}
