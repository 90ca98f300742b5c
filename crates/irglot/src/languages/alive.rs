//! Alive transformations.

use std::any::Any;
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, OnceLock};

use irglot_alive::Transformation;
use irglot_ir::semantics::{Cost, Semantics};
use irglot_syntax::{Diagnostics, Source};

use super::Program;
use crate::{Document, Language, Options, PrintError, PrintOptions};

struct Alive {
    source: Arc<Source>,
    transformations: Vec<Transformation>,
    ir: OnceLock<irglot_alive::Semantics>,
}

pub(super) fn parse(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    let transformations = irglot_alive::parse(source.text(), diagnostics);
    if !options.syntax_only {
        irglot_alive::check_types(&transformations, diagnostics);
    }
    Box::new(Alive { source: Arc::clone(source), transformations, ir: OnceLock::new() })
}

impl Alive {
    fn view(&self) -> &irglot_alive::Semantics {
        self.ir
            .get_or_init(|| irglot_alive::Semantics(irglot_alive::to_ir(&self.source, &self.transformations)))
    }
}

impl Program for Alive {
    fn language(&self) -> Language {
        Language::Alive
    }

    fn semantics(&self) -> &dyn Semantics {
        self.view()
    }

    fn cost(&self) -> Box<dyn Cost + '_> {
        Box::new(self.view())
    }

    fn op_names(&self, _: &str) -> Vec<String> {
        irglot_alive::ast::Operation::all().map(|operation| operation.opcode().to_owned()).collect()
    }

    fn print(&self, _: &PrintOptions, out: &mut dyn io::Write) -> Result<(), PrintError> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        for (index, transformation) in self.transformations.iter().enumerate() {
            write!(out, "{}{transformation}", if index > 0 { "\n" } else { "" })?;
        }
        Ok(out.flush()?)
    }
}

impl Document {
    /// The transformations of an Alive document, for a [`Prover`](crate::prove::Prover). Other languages have none.
    pub fn transformations(&self) -> &[Transformation] {
        let program: &dyn Any = &*self.program;
        program.downcast_ref::<Alive>().map_or(&[], |alive| &alive.transformations)
    }
}
