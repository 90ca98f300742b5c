//! The verifier: XLA's rules with layouts ignored and mixed precision allowed.

mod annotations;
mod asynchronous;
mod buffers;
mod calls;
mod collectives;
mod contraction;
mod doubts;
mod elementwise;
mod instructions;
mod movement;
mod rule;
mod structure;

use irglot_syntax::{Code, Diagnostic, Diagnostics};

pub(crate) use self::rule::Rule;
use crate::{Instruction, Module, Opcode, Shape};

impl Module {
    /// Reports every instruction that breaks a rule. After syntax errors it checks what is still whole.
    pub fn verify(&self, diagnostics: &mut Diagnostics) {
        let findings = instructions::check_all(self);
        let is_present = |opcode| findings.iter().any(|found| found.has_opcode(opcode));
        for finding in findings.iter().flat_map(|found| found.errors.iter().chain(&found.warnings)) {
            if !diagnostics.is_full() {
                diagnostics.push(finding.clone());
            }
        }
        if self.is_damaged || diagnostics.is_full() {
            return;
        }
        let mut verifier = Verifier { module: self, diagnostics };
        verifier.structure(is_present);
        if [Opcode::AsyncStart, Opcode::AsyncUpdate, Opcode::AsyncDone].into_iter().any(is_present) {
            verifier.async_chains();
        }
        if self.shapes.iter().any(Shape::has_buffer) {
            verifier.buffer_writers();
        }
    }
}

/// Checks the rules that span several instructions.
struct Verifier<'m, 'd> {
    module: &'m Module,
    diagnostics: &'d mut Diagnostics,
}

impl<'m> Verifier<'m, '_> {
    fn report(&mut self, code: Code, instruction: Instruction<'m>, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::verify(code, instruction.head_span(), message));
    }
}
