//! The hooks of the `sdy` dialect, Shardy's shardings.

mod collectives;
mod computations;
mod factors;
mod meshes;
mod shardings;
mod syntax;

use irglot_ir::{Attr, Attrs};
use irglot_mlir::engine::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    collectives::register(hooks);
    computations::register(hooks);
    meshes::register(hooks);
    shardings::register(hooks);
    syntax::register(hooks);
}

/// A parameter that is a list; an absent one is empty.
fn list(attr: Attr<'_>, index: usize) -> Attrs<'_> {
    attr.parameter(index).and_then(Attr::as_array).unwrap_or_else(|| attr.context().attrs(&[]))
}
