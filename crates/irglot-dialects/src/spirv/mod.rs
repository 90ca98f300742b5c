//! The hooks of the `spirv` dialect.

mod attributes;
mod memory;
mod rules;
mod structs;
mod structure;
mod types;
mod values;

use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    types::register(hooks);
    attributes::register(hooks);
    structure::register(hooks);
    memory::register(hooks);
    values::register(hooks);
    rules::register(hooks);
}
