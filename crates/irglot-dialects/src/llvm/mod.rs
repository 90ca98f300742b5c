//! The hooks of the `llvm` dialect.

mod aggregates;
mod attributes;
mod calls;
mod constants;
mod control;
mod data_layout;
mod functions;
mod globals;
mod keywords;
pub(crate) mod memory;
mod parameter_attributes;
pub(crate) mod releases;
mod scalars;
mod type_syntax;
pub(crate) mod types;

use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    aggregates::register(hooks);
    attributes::register(hooks);
    calls::register(hooks);
    constants::register(hooks);
    control::register(hooks);
    functions::register(hooks);
    globals::register(hooks);
    memory::register(hooks);
    scalars::register(hooks);
    type_syntax::register(hooks);
    types::register_predicates(hooks);
    hooks.signature_annotations(parameter_attributes::verify_elsewhere);
}
