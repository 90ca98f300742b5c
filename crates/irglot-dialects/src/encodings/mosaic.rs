//! The ops of a Pallas kernel, which Mosaic stores with a prefix so that no reader applies its own rules to them.

use irglot_mlir::OpState;
use irglot_mlir::bytecode::{Conversion, Encoding};
use irglot_mlir::engine::Env;

/// With the prefix.
pub(super) struct Mosaic(pub &'static str);

impl Encoding for Mosaic {
    fn dialect(&self) -> &'static str {
        self.0
    }

    fn conversion(&self) -> Option<Conversion> {
        Some(without_prefix)
    }
}

/// An op that its dialect does not have in this release keeps the prefix, and so stays unchecked.
fn without_prefix<'c>(env: Env<'c>, op: &mut OpState<'c>, _: &str) -> Result<(), String> {
    if let Some((_, name)) = op.name().split_once('.').filter(|(_, name)| env.may_have_op(name)) {
        op.rename(name);
    }
    Ok(())
}
