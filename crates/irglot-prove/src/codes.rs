//! The prover's diagnostic codes.

use irglot_syntax::{Diagnostic, Span};

irglot_syntax::codes! {
    /// A transformation has a counterexample.
    pub INCORRECT = "prove/incorrect";
    /// A transformation was neither proved nor refuted.
    pub UNDECIDED = "prove/undecided";
    /// A transformation is correct only because it never applies.
    pub VACUOUS = "prove/vacuous";
    /// LLVM IR does not follow the grammar.
    pub SYNTAX = "prove/syntax";
    /// A function breaks a rule on types, names or dominance, or the two of a pair differ in type.
    pub ILL_TYPED = "prove/ill-typed";
    /// A file of functions has no source with a target.
    pub NO_PAIR = "prove/no-pair";
}

pub(crate) fn ill_typed(span: Span, message: String) -> Diagnostic {
    Diagnostic::verify(ILL_TYPED, span, message)
}

/// For what is valid, but beyond the prover.
pub(crate) fn unsupported(span: Span, message: String) -> Diagnostic {
    Diagnostic::verify(UNDECIDED, span, message).into_warning()
}
