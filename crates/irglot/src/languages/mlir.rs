//! MLIR as a document.

use std::io;
use std::sync::Arc;

use irglot_ir::semantics::{Cost, Semantics};
use irglot_mlir::bytecode::Bytecode;
use irglot_mlir::{Config, Release};
use irglot_syntax::{Diagnostics, Source};

use super::Program;
use crate::{Language, Options, PrintError, PrintOptions};

pub(crate) struct Mlir {
    read: Read,
    is_verified: bool,
}

enum Read {
    Text(Box<irglot_mlir::Program>),
    Bytecode(Box<Bytecode>),
}

pub(super) fn config(options: &Options) -> Config {
    let config = Config::new(options.dialects.clone().unwrap_or_default().registry().clone())
        .strict(options.strict)
        .shortcuts(!options.without_shortcuts);
    match (options.language, options.llvm) {
        (Some(Language::Mlir2018), _) => config.of_2018(),
        (Some(Language::Mlir2020), _) => config.of_2020(),
        (_, Some(release)) => config.release(release),
        (Some(_), None) if !options.detects_release => config.release(Release::TODAY),
        _ => config,
    }
}

pub(super) fn parse(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    let program = irglot_mlir::Program::open(source, &config(options), !options.syntax_only, diagnostics);
    Mlir::of_text(program, !options.syntax_only)
}

impl Mlir {
    pub fn of_text(program: irglot_mlir::Program, is_verified: bool) -> Box<dyn Program> {
        Box::new(Self { read: Read::Text(Box::new(program)), is_verified })
    }

    pub fn of_bytecode(bytecode: Bytecode, is_verified: bool) -> Box<dyn Program> {
        Box::new(Self { read: Read::Bytecode(Box::new(bytecode)), is_verified })
    }

    /// The program with its spans.
    pub fn program(&self) -> &irglot_mlir::Program {
        match &self.read {
            Read::Text(program) => program,
            Read::Bytecode(bytecode) => bytecode.with_text(),
        }
    }

    /// The program for what needs no spans.
    fn bare(&self) -> &irglot_mlir::Program {
        match &self.read {
            Read::Text(program) => program,
            Read::Bytecode(bytecode) => bytecode.program(),
        }
    }

    fn is_valid(&self) -> bool {
        let mut diagnostics = Diagnostics::new();
        if !self.is_verified {
            self.bare().verify(&mut diagnostics);
        }
        !diagnostics.has_errors()
    }
}

impl Program for Mlir {
    fn language(&self) -> Language {
        match self.bare().release() {
            _ if self.bare().is_of_2018() => Language::Mlir2018,
            Release::OLDEST => Language::Mlir2020,
            _ => Language::Mlir,
        }
    }

    fn semantics(&self) -> &dyn Semantics {
        self.program()
    }

    fn text(&self) -> Option<&Arc<Source>> {
        matches!(self.read, Read::Bytecode(_)).then(|| self.program().module().source())
    }

    fn cost(&self) -> Box<dyn Cost + '_> {
        Box::new(irglot_dialects::cost(self.program()))
    }

    fn op_names(&self, prefix: &str) -> Vec<String> {
        let registry = self.bare().config().registry();
        match registry.dialect_of(prefix) {
            Some(dialect) => dialect.op_names(),
            None => registry.names().into_iter().map(|name| format!("{name}.")).collect(),
        }
    }

    fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<(), PrintError> {
        let program = match &self.read {
            Read::Bytecode(bytecode) if options.debuginfo => {
                bytecode.with_locations().map_err(PrintError::Refused)?
            }
            _ => self.bare(),
        };
        // A custom form may not be able to show an invalid op, so as in MLIR the generic form does.
        let options = irglot_mlir::PrintOptions::default()
            .generic(options.generic || !self.is_valid())
            .debuginfo(options.debuginfo)
            .elide_constants(options.elide_constants);
        program.print(&options, out).map_err(|error| match error {
            irglot_mlir::PrintError::Refused(reason) => PrintError::Refused(reason),
            irglot_mlir::PrintError::Io(error) => PrintError::Io(error),
        })
    }
}

impl crate::Document {
    pub(crate) fn mlir_program(&self) -> Option<&irglot_mlir::Program> {
        let program: &dyn std::any::Any = &*self.program;
        program.downcast_ref::<Mlir>().map(Mlir::program)
    }
}
