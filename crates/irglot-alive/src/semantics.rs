//! What the tools need to know of Alive.

use irglot_ir::Module;
use irglot_ir::semantics::{Cost, Extract, Provenance, Rewrite, Role, Spelling, Structure};

/// The IR view of a file, for the tools.
pub struct Semantics(pub Module);

impl Structure for Semantics {
    fn module(&self) -> &Module {
        &self.0
    }

    fn role(&self, name: &str) -> Role {
        if name == "transformation" { Role::Definition } else { Role::Statement }
    }
}

impl Spelling for Semantics {
    fn comment_start(&self) -> &'static str {
        ";"
    }
}

impl Provenance for Semantics {}

impl Cost for &Semantics {}

impl Rewrite for Semantics {
    /// Only a whole transformation stands on its own.
    fn write(&self, extract: &Extract<'_>) -> Option<String> {
        extract.ops.is_empty().then(|| format!("{}\n", extract.origin.text()))
    }
}
