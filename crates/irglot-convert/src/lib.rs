//! Builds StableHLO: from TVM Relay, and from StableHLO with probes for NaNs. Use it through the `irglot` crate.
//!
//! `program` follows the data flow of Relay's IR view and inlines every call. `lower` turns each operator into
//! arithmetic on the tensors of `stablehlo`, which adds ops to the new module.

mod call;
mod lower;
mod probe;
mod program;
mod stablehlo;

use std::sync::Arc;

use irglot_mlir::engine::Env;
use irglot_mlir::{Config, Program};
use irglot_relay::Semantics;
use irglot_syntax::{Diagnostic, Diagnostics};
pub use probe::probe;

/// The codes of the converter's diagnostics.
pub mod codes {
    irglot_syntax::codes! {
        /// Something has no counterpart in StableHLO, or no lowering to it.
        pub UNSUPPORTED = "convert/unsupported";
        /// Constants that the text leaves out have become parameters.
        pub ELIDED = "convert/elided";
    }
}

/// Why something cannot be converted.
type Result<T, E = String> = std::result::Result<T, E>;

/// A module with a public `@main`, unless that has errors. The Relay program must have its types, and `config` the
/// dialects `func`, `stablehlo` and `chlo`.
pub fn to_stablehlo(relay: &Semantics, config: &Config, diagnostics: &mut Diagnostics) -> Option<Program> {
    let (context, source) = (relay.0.context(), relay.0.source());
    let module = irglot_ir::Module::new(Arc::clone(context), Arc::clone(source));
    let builder = stablehlo::Builder::new(Env::new(context, config.registry()), module);
    program::convert(relay, &builder, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    // Relay's type relations check less than StableHLO does. Each new op has the span of its operator.
    let program = Program::from_module(builder.finish(), config);
    let mut faults = Diagnostics::new();
    program.verify(&mut faults);
    let mut faults: Vec<Diagnostic> = faults.into_sorted();
    faults.dedup_by_key(|fault| fault.span());
    for fault in &faults {
        let message = format!("this cannot be converted: {}", fault.message());
        diagnostics.push(Diagnostic::verify(codes::UNSUPPORTED, fault.span(), message));
    }
    faults.is_empty().then_some(program)
}
