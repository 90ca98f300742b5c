//! Regions, blocks and successors.

use foldhash::HashMap;
use irglot_ir::{Attr, BlockId, NameId, NewArgument, RegionId, Type, ValueId};
use irglot_syntax::{Diagnostic, Span};

use super::shortcuts::Event;
use super::{Argument, OpState, Parser};
use crate::{OpTraits, Result, codes};

/// The block names of one region.
pub(super) type Labels<'c> = HashMap<&'c str, Label>;

pub(super) struct Label {
    block: BlockId,
    first_mention: Span,
    is_defined: bool,
}

/// Whether a region sees the names outside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    Outward,
    Isolated,
    /// It may, and it may also define them anew.
    Unknown,
}

/// What a region is given that its text may leave out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    AsWritten,
    Block,
    Terminator(NameId),
}

impl<'c> Parser<'c> {
    /// region ::= `{` op* block* `}`
    ///
    /// `arguments` are those of the entry block, if the op's syntax has written them already.
    pub fn region(&mut self, arguments: &[Argument<'c>]) -> Result<RegionId> {
        self.region_by_shortcut(arguments, Sight::Outward)
    }

    /// A [`region`](Self::region) that cannot see the values outside it, and may reuse their names.
    pub fn isolated_region(&mut self, arguments: &[Argument<'c>]) -> Result<RegionId> {
        self.region_by_shortcut(arguments, Sight::Isolated)
    }

    /// Reads a [`region`](Self::region) if one is next, and else makes one without blocks.
    pub fn optional_region(&mut self, arguments: &[Argument<'c>]) -> Result<RegionId> {
        if self.at("{") { self.region(arguments) } else { Ok(self.module.add_region()) }
    }

    /// Makes a region without blocks, for one that the text leaves out.
    pub fn empty_region(&mut self) -> RegionId {
        self.module.add_region()
    }

    /// Gives `region` a block if it has none.
    pub fn ensure_block(&mut self, region: RegionId) {
        self.note(Event::EndedRegion(region, Ending::Block));
        self.add_missing_block(region);
    }

    fn add_missing_block(&mut self, region: RegionId) {
        if self.module.region(region).is_empty() {
            self.module.add_block(region);
        }
    }

    /// A region of an opaque op. If its entry block has a label, `arguments` are merely excused.
    pub(super) fn guessed_region(&mut self, arguments: &[Argument<'c>]) -> Result<RegionId> {
        let before = self.checkpoint();
        self.take(1);
        let has_label = self.peek() == b'^';
        self.rewind(before);
        if has_label {
            self.excused_names.extend(arguments.iter().map(|argument| self.cursor.slice(argument.name)));
        }
        self.region_by_shortcut(if has_label { &[] } else { arguments }, Sight::Unknown)
    }

    pub(super) fn enter_region(&mut self, is_isolated: bool) {
        self.scopes.enter(is_isolated);
        self.labels.push(None);
    }

    #[inline]
    pub(super) fn leave_region(&mut self) {
        self.scopes.leave();
        if let Some(Some(labels)) = self.labels.pop() {
            self.forget_labels(labels);
        }
    }

    #[inline(never)]
    fn forget_labels(&mut self, mut labels: Labels<'c>) {
        /// Clearing a larger table could take longer than reading a small region.
        const LARGEST_SPARE: usize = 512;
        self.report_missing_blocks(&labels);
        if labels.capacity() <= LARGEST_SPARE {
            labels.clear();
            self.spare_labels = labels;
        }
    }

    fn report_missing_blocks(&mut self, labels: &Labels<'c>) {
        if self.has_given_up() || labels.values().all(|label| label.is_defined) {
            return;
        }
        let is_missing =
            |(name, label): &(&&str, &Label)| !label.is_defined && !self.excused_names.contains(*name);
        let mut missing: Vec<_> = labels.iter().filter(is_missing).collect();
        missing.sort_by_key(|(_, label)| label.first_mention);
        for (name, label) in missing {
            let defined = labels.iter().filter(|(_, label)| label.is_defined).map(|(name, _)| *name);
            let error = Diagnostic::syntax(
                codes::UNDEFINED,
                label.first_mention,
                format!("there is no block `{name}`"),
            );
            self.report(error.with_suggestion(name, defined));
            if self.diagnostics.is_full() {
                break;
            }
        }
    }

    pub(super) fn any_region(&mut self, arguments: &[Argument<'c>], sight: Sight) -> Result<RegionId> {
        let start = self.offset();
        self.expect("{")?;
        self.opened_region(start, arguments, sight)
    }

    /// Reads a region from past the `{` at `start`.
    pub(super) fn opened_region(
        &mut self,
        start: usize,
        arguments: &[Argument<'c>],
        sight: Sight,
    ) -> Result<RegionId> {
        let region = self.module.add_region();
        self.enter_region(sight == Sight::Isolated);
        if sight == Sight::Unknown {
            self.scopes.allow_shadowing(self.module.value_count());
        }
        let blocks = self.blocks(region, arguments, start);
        self.leave_region();
        blocks?;
        self.module.set_region_span(region, self.span_from(start));
        self.recovery.last_region_end = self.previous_end;
        Ok(region)
    }

    fn blocks(&mut self, region: RegionId, arguments: &[Argument<'c>], open: usize) -> Result {
        let has_named_arguments = arguments.first().is_some_and(|argument| !argument.name.is_empty());
        if has_named_arguments && self.peek() == b'^' {
            self.report(
                self.error(self.token_span(), "the op has named this block's arguments, so it has no label"),
            );
        }
        let mut block = None;
        if has_named_arguments || (self.peek() != b'^' && !(self.peek() == b'}' && arguments.is_empty())) {
            let entry = self.module.add_block(region);
            if has_named_arguments {
                self.define_arguments(entry, arguments);
            }
            block = Some(entry);
        }
        while !self.eat("}") {
            if self.cursor.at_end() || self.has_given_up() {
                return Err(self.unclosed_region(open));
            }
            match block {
                Some(block) if self.peek() != b'^' => self.op_or_recover(block),
                _ => block = Some(self.block_header_or_recover(region)),
            }
        }
        Ok(())
    }

    pub(super) fn define_arguments(&mut self, block: BlockId, arguments: &[Argument<'c>]) {
        let first = self.module.value_count();
        let new = |argument: &Argument<'_>| {
            NewArgument::new(argument.ty.id(), argument.name).location(argument.location.map(Attr::id))
        };
        self.module.set_arguments(block, arguments.iter().map(new));
        for (index, argument) in arguments.iter().enumerate() {
            self.define(argument.name, ValueId::from_index(first + index), 1);
        }
    }

    fn block_header_or_recover(&mut self, region: RegionId) -> BlockId {
        let start = self.offset();
        let block = self.block_label(region);
        let header = block.clone().and_then(|block| self.block_arguments(block));
        if let Err(error) = header {
            self.extras.is_damaged = true;
            self.recover(start, error);
        }
        block.unwrap_or_else(|_| self.module.add_block(region))
    }

    /// block ::= `^` suffix-id (`(` (argument (`,` argument)*)? `)`)? `:` op*
    fn block_label(&mut self, region: RegionId) -> Result<BlockId> {
        let span = self.sigil_name(b'^', "a block's label")?;
        self.define_block(span, region)
    }

    /// Puts the block that is named at `span` at the end of `region`.
    pub(super) fn define_block(&mut self, span: Span, region: RegionId) -> Result<BlockId> {
        let label = self.label(span);
        let block = label.block;
        if std::mem::replace(&mut label.is_defined, true) {
            let error =
                Diagnostic::syntax(codes::REDEFINED, span, format!("`{}` is defined twice", self.text(span)));
            return Err(error.with_note(self.module.block(block).label(), "first defined here"));
        }
        self.module.place_block(block, region);
        self.module.set_block_label(block, span);
        Ok(block)
    }

    fn block_arguments(&mut self, block: BlockId) -> Result {
        let arguments = self.optional_list("(", ")", Self::argument)?;
        self.define_arguments(block, &arguments);
        self.expect(":")
    }

    fn label(&mut self, span: Span) -> &mut Label {
        let name = self.text(span);
        self.note(Event::LookedUpName);
        if self.labels.is_empty() {
            self.labels.push(None);
        }
        let innermost = self.labels.len() - 1;
        let labels = self.labels[innermost].get_or_insert_with(|| std::mem::take(&mut self.spare_labels));
        labels.entry(name).or_insert_with(|| Label {
            block: self.module.declare_block(),
            first_mention: span,
            is_defined: false,
        })
    }

    /// successor ::= `^` suffix-id
    pub fn successor(&mut self) -> Result<BlockId> {
        let span = self.sigil_name(b'^', "a block such as `^bb1`")?;
        Ok(self.block_named(span))
    }

    pub(super) fn mentioned_block(&self, span: Span) -> Option<BlockId> {
        Some(self.labels.last()?.as_ref()?.get(self.text(span))?.block)
    }

    pub(super) fn block_named(&mut self, span: Span) -> BlockId {
        self.label(span).block
    }

    /// Makes a region that the text does not show, with one block. Gives the block's arguments too.
    pub fn hidden_region(&mut self, argument_types: &[Type<'c>]) -> (RegionId, BlockId, Vec<ValueId>) {
        let region = self.module.add_region();
        let block = self.module.add_block(region);
        self.note(Event::MadeHiddenBlock(block));
        let arguments = argument_types.iter().map(|ty| NewArgument::new(ty.id(), Span::default()));
        self.module.set_arguments(block, arguments);
        (region, block, self.module.block(block).arguments().map(|value| value.id()).collect())
    }

    /// Gives `region` a block if it has none, and ends its last block with an op called
    /// `terminator` unless that has a terminator. `owner` is the op being read.
    pub fn ensure_terminator(&mut self, owner: &OpState<'c>, region: RegionId, terminator: &str) -> Result {
        self.ensure_terminator_named(owner, region, self.context.name_id(terminator))
    }

    pub(crate) fn ensure_terminator_named(
        &mut self,
        owner: &OpState<'c>,
        region: RegionId,
        name: NameId,
    ) -> Result {
        self.note(Event::EndedRegion(region, Ending::Terminator(name)));
        self.end_region(region, Ending::Terminator(name), owner.name_span)
    }

    /// An op that is added stands at `span`.
    pub(super) fn end_region(&mut self, region: RegionId, ending: Ending, span: Span) -> Result {
        if ending != Ending::AsWritten {
            self.add_missing_block(region);
        }
        let (Ending::Terminator(name), Some(block)) =
            (ending, self.module.region(region).blocks().next_back())
        else {
            return Ok(());
        };
        let last = block.last_op().and_then(|op| self.definitions.get(op.name_id()));
        if last.is_some_and(|known| known.traits.has(OpTraits::TERMINATOR)) {
            return Ok(());
        }
        self.add_implicit_terminator(block.id(), name, span)
    }
}
