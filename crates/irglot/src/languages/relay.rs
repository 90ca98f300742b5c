//! TVM Relay, which keeps a tree of its own and is shown in the shared IR on demand.

use std::io;
use std::sync::{Arc, OnceLock};

use irglot_ir::Context;
use irglot_ir::semantics::{Cost, Semantics};
use irglot_syntax::{Diagnostics, Source};

use super::Program;
use crate::{Language, Options, PrintError, PrintOptions};

struct Relay {
    source: Arc<Source>,
    tree: irglot_relay::Module,
    ir: OnceLock<irglot_relay::Semantics>,
}

pub(super) fn parse(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    let mut tree = irglot_relay::parse(source, diagnostics);
    if !options.syntax_only {
        tree.infer_types(diagnostics);
    }
    Box::new(Relay { source: Arc::clone(source), tree, ir: OnceLock::new() })
}

impl Relay {
    fn view(&self) -> &irglot_relay::Semantics {
        self.ir
            .get_or_init(|| irglot_relay::Semantics(self.tree.to_ir(&Arc::new(Context::new()), &self.source)))
    }
}

impl Program for Relay {
    fn language(&self) -> Language {
        Language::Relay
    }

    fn semantics(&self) -> &dyn Semantics {
        self.view()
    }

    fn cost(&self) -> Box<dyn Cost + '_> {
        Box::new(self.view())
    }

    fn op_names(&self, _: &str) -> Vec<String> {
        irglot_relay::Operator::all().map(|operator| operator.name().to_owned()).collect()
    }

    fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<(), PrintError> {
        let text =
            if options.elide_constants { self.tree.to_text_without_metadata() } else { self.tree.to_text() };
        Ok(out.write_all(text.as_bytes())?)
    }
}

impl crate::Document {
    /// The tree of a Relay document, with its inferred types.
    pub fn relay(&self) -> Option<&irglot_relay::Module> {
        let program: &dyn std::any::Any = &*self.program;
        program.downcast_ref::<Relay>().map(|relay| &relay.tree)
    }

    pub(crate) fn relay_view(&self) -> Option<&irglot_relay::Semantics> {
        let program: &dyn std::any::Any = &*self.program;
        program.downcast_ref::<Relay>().map(Relay::view)
    }
}
