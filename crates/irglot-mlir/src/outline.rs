//! A file that is read only for its diagnostics.

use std::sync::Arc;

use irglot_syntax::{Diagnostics, Source};

use crate::parser::Keep;
use crate::{Config, Program};

/// Has the diagnostics that a [`Program`] would, in less time and memory: in a large file, the body of a function
/// is verified soon after it is read, and then dropped.
///
/// A rule may yet ask for such a body. Then the file is read again, whole.
#[derive(Debug)]
pub struct Outline(Program);

impl Outline {
    /// As [`Program::parse`].
    pub fn parse(source: &Arc<Source>, config: &Config, diagnostics: &mut Diagnostics) -> Self {
        let before = diagnostics.clone();
        let program = Program::parse_keeping(Keep::Outline, source, config, diagnostics);
        if !program.module.has_missed_regions() {
            return Self(program);
        }
        *diagnostics = before;
        Self(Program::parse(source, config, diagnostics))
    }

    /// As [`Program::verify`].
    pub fn verify(&self, diagnostics: &mut Diagnostics) {
        let (Program { module, config, .. }, before) = (&self.0, diagnostics.clone());
        self.0.verify(diagnostics);
        if module.has_missed_regions() {
            *diagnostics = before;
            Program::parse(module.source(), config, &mut Diagnostics::new()).verify(diagnostics);
        }
    }
}
