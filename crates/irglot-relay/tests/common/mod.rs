use std::sync::Arc;

use irglot_relay::Module;
use irglot_syntax::{Diagnostic, Diagnostics, Source};

pub fn source(text: &str) -> Arc<Source> {
    Arc::new(Source::new("test.relay", text))
}

/// The module with its types, and its errors.
pub fn check(text: &str) -> (Module, Vec<Diagnostic>) {
    let mut diagnostics = Diagnostics::new();
    let mut module = irglot_relay::parse(&source(text), &mut diagnostics);
    module.infer_types(&mut diagnostics);
    (module, diagnostics.into_sorted().into_iter().filter(Diagnostic::is_error).collect())
}

#[track_caller]
pub fn valid(text: &str) -> Module {
    let (module, errors) = check(text);
    assert!(errors.is_empty(), "{errors:?} in\n{text}");
    module
}
