//! Keeps the reading of a region apart from that of its op.

use irglot_ir::{AttrId, BlockId, NameId, NewOp, RegionId};
use irglot_syntax::Span;

use crate::parser::regions::Sight;
use crate::parser::tokens::Checkpoint;
use crate::program::TemplateId;
use crate::{Argument, OpState, Parser, Result};

/// A region that was read for a template, before its op's own parser asks for it.
pub(super) struct ReadAhead {
    pub brace: usize,
    pub region: Result<RegionId>,
    pub after: Checkpoint,
}

/// An op that ends regions without being written. It has no parts but default properties.
#[derive(Clone, Copy)]
pub(super) struct ImplicitTerminator {
    name: NameId,
    properties: Option<AttrId>,
    template_id: Option<TemplateId>,
}

impl<'c> Parser<'c> {
    /// What [`any_region`](Self::any_region) reads. What goes on inside is no part of the op's own reading.
    pub(in crate::parser) fn region_by_shortcut(
        &mut self,
        arguments: &[Argument<'c>],
        sight: Sight,
    ) -> Result<RegionId> {
        let (mut trace, context_uses) =
            (std::mem::take(&mut self.shortcuts.trace), self.shortcuts.context_uses.get());
        trace.open_region(self.offset(), arguments, sight, self.default_dialect);
        let region =
            match self.shortcuts.templates.read_ahead.take().filter(|ahead| ahead.brace == self.offset()) {
                Some(ahead) => {
                    self.rewind(ahead.after);
                    ahead.region?
                }
                None => self.nested(|parser| parser.any_region(arguments, sight))?,
            };
        trace.close_region(region);
        self.shortcuts.trace = trace;
        self.shortcuts.context_uses.set(context_uses);
        Ok(region)
    }

    /// For an op that has failed before it got to its region.
    pub(in crate::parser) fn forget_region_read_ahead(&mut self) {
        self.shortcuts.templates.read_ahead = None;
    }

    /// Ends `block` with an op that stands at `span`.
    pub(in crate::parser) fn add_implicit_terminator(
        &mut self,
        block: BlockId,
        name: NameId,
        span: Span,
    ) -> Result {
        let ImplicitTerminator { properties, template_id, .. } = self.implicit_terminator(name, span)?;
        let op = self.module.add_op(block, NewOp::new(name).properties(properties).spans(span, span));
        if let Some(template_id) = template_id {
            self.extras.set_template(op, template_id);
        }
        Ok(())
    }

    fn implicit_terminator(&mut self, name: NameId, span: Span) -> Result<ImplicitTerminator> {
        if let Some(&known) =
            self.shortcuts.templates.implicit_terminators.iter().find(|known| known.name == name)
        {
            return Ok(known);
        }
        let mut state = OpState::with_name(self.context, name, span);
        self.complete(&mut state)?;
        let template_id = self.shortcuts.template_ids.next().filter(|_| self.shortcuts.are_on);
        let terminator =
            ImplicitTerminator { name, properties: state.properties.to_optional_id(), template_id };
        self.shortcuts.templates.implicit_terminators.push(terminator);
        Ok(terminator)
    }
}
