//! XLA HLO, as text or as a protobuf.

use std::io;
use std::sync::Arc;

use irglot_hlo::Syntax;
use irglot_ir::semantics::{Cost, Semantics};
use irglot_syntax::{Diagnostic, Diagnostics, Source};

use super::Program;
use crate::{Language, Options, PrintError, PrintOptions};

struct Hlo {
    module: irglot_hlo::Module,
    language: Language,
}

pub(super) fn parse(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    let syntax = match options.language {
        None => Syntax::Any,
        Some(Language::Hlo2018) => Syntax::Of2018,
        Some(_) => Syntax::Current,
    };
    let parse =
        if options.without_shortcuts { irglot_hlo::parse_without_shortcuts } else { irglot_hlo::parse };
    let module = parse(Arc::clone(source), syntax, diagnostics);
    if !options.syntax_only {
        module.verify(diagnostics);
    }
    let detected = if module.uses_2018_syntax() { Language::Hlo2018 } else { Language::Hlo };
    Box::new(Hlo { module, language: options.language.unwrap_or(detected) })
}

/// Reads and verifies one of XLA's protobufs. The source that it gives is the module's text.
pub(crate) fn parse_protobuf(
    file: &Source,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<(Arc<Source>, Box<dyn Program>), Diagnostic> {
    let module = irglot_hlo::parse_protobuf(file, diagnostics)?;
    if !options.syntax_only {
        module.verify(diagnostics);
    }
    Ok((Arc::clone(module.source()), Box::new(Hlo { module, language: Language::Hlo })))
}

impl Program for Hlo {
    fn language(&self) -> Language {
        self.language
    }

    fn semantics(&self) -> &dyn Semantics {
        &self.module
    }

    fn cost(&self) -> Box<dyn Cost + '_> {
        Box::new(self.module.cost())
    }

    fn op_names(&self, _: &str) -> Vec<String> {
        irglot_hlo::Opcode::ALL.iter().map(|opcode| opcode.name().to_owned()).collect()
    }

    fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<(), PrintError> {
        let options = irglot_hlo::PrintOptions::new().elide_constants(options.elide_constants);
        Ok(self.module.print(&options, out)?)
    }
}

impl crate::Document {
    /// The typed view of an HLO document.
    pub fn hlo(&self) -> Option<&irglot_hlo::Module> {
        let program: &dyn std::any::Any = &*self.program;
        program.downcast_ref::<Hlo>().map(|hlo| &hlo.module)
    }
}
