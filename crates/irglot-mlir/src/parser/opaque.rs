use super::{OpState, Parser};
#[derive(Default)]
pub(super) struct Tally<'c>(Vec<&'c str>);
impl<'c> Parser<'c> {
    pub(super) fn opaque_op(&mut self, state: &mut OpState<'c>) -> crate::Result {
        self.opaque.0.clear();
        Err(self.unknown_op(state, irglot_syntax::Stage::Syntax))
    }
    pub(super) fn warn_of_opaque_ops(&mut self) {}
}
