//! MLIR as a document.

use std::io;
use std::sync::Arc;

use irglot_ir::Module;
use irglot_mlir::Config;
use irglot_syntax::{Diagnostics, Source};

use super::Program;
use crate::{Language, Options, PrintError, PrintOptions};

struct Mlir {
    program: irglot_mlir::Program,
    is_verified: bool,
}

pub(super) fn parse(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    let config = Config::new(irglot_dialects::registry()).strict(options.strict);
    let program = irglot_mlir::Program::parse(source, &config, diagnostics);
    if !options.syntax_only {
        program.verify(diagnostics);
    }
    Box::new(Mlir { program, is_verified: !options.syntax_only })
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
        Language::Mlir
    }

    fn ir(&self) -> &Module {
        self.program.module()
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
