//! The hooks of the `transform` dialect and of its upstream extensions.

mod calls;
mod control;
mod handles;
mod matchers;
mod options;
mod parameters;
mod regions;
mod structured;

use irglot_mlir::engine::Hooks;

use crate::common::function;

/// The first release that these rules are written for. Earlier ones gave many of the ops other parts.
const SINCE: u32 = 21;

pub(crate) fn register(hooks: &mut Hooks) {
    // Projects add their own ops, types and attributes to this dialect.
    hooks.extensible();
    hooks.closed(false);
    hooks.op("named_sequence").syntax(function::parse, function::print);
    calls::register(hooks);
    control::register(hooks);
    matchers::register(hooks);
    parameters::register(hooks);
    regions::register(hooks);
    options::register(hooks);
    structured::register(hooks);
}
