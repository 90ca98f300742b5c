//! All that makes the parser faster without changing what it reads. [`Config::shortcuts`] turns it off.
//!
//! | module | spares |
//! |---|---|
//! | [`templates`] | parsing an op whose line was read before, but for its names or the sizes of its types |
//! | [`repeats`] | parsing a type, a dictionary or an op's name whose text was read before |
//! | [`threads`] | waiting: other threads read ops ahead, and share long runs of aliases |
//!
//! The rest of the parser sees none of this state. It offers each op to [`Parser::op_by_shortcut`], wraps its own
//! reading in the other methods here, and [notes](Event) what a reading has depended on.

mod cache;
mod repeats;
mod templates;
mod threads;

use std::cell::Cell;

use irglot_ir::{BlockId, NewAttrs, RegionId};

pub(super) use self::templates::Line;
pub(super) use self::threads::Turn;
use super::Parser;
use super::regions::Ending;
use crate::Config;
use crate::program::TemplateIds;

pub(super) struct Shortcuts<'c> {
    are_on: bool,
    /// Counts readings that the text alone does not decide. Nothing is reused across one.
    context_uses: Cell<usize>,
    repeats: repeats::Repeats<'c>,
    templates: templates::Templates<'c>,
    template_ids: TemplateIds,
    trace: templates::Trace<'c>,
    threads: threads::Threads,
    /// Present while it reads its share of a run of aliases.
    new_attrs: Option<NewAttrs<'c>>,
}

/// Something that the parser of the current op has done, beyond filling in its state.
pub(super) enum Event {
    /// It has looked up a value or a block. That can fail, so a template must not put it off.
    LookedUpName,
    /// It has found that two names differ.
    ComparedNames,
    /// The op's name has taken its prefix from the default dialect.
    UsedDefaultDialect,
    /// The op defines a symbol, so no other line is like its own.
    DefinedSymbol,
    /// It has made a block without any text.
    MadeHiddenBlock(BlockId),
    /// It is about to add an op without any text to this block.
    AddsHiddenOp(BlockId),
    /// It has given a region what its text may leave out.
    EndedRegion(RegionId, Ending),
}

impl Shortcuts<'_> {
    pub fn new(config: &Config) -> Self {
        Self {
            are_on: config.shortcuts && config.other_releases.is_none(),
            context_uses: Cell::new(0),
            repeats: repeats::Repeats::default(),
            templates: templates::Templates::default(),
            template_ids: TemplateIds::share(0, 1),
            trace: templates::Trace::default(),
            threads: threads::Threads::default(),
            new_attrs: None,
        }
    }
}

impl Parser<'_> {
    /// Adds the op at the cursor, or a run of ops, if that takes no parsing. Otherwise the cursor stays, and the
    /// error is the op's first line, if that can have a template.
    #[inline]
    pub(super) fn op_by_shortcut(&mut self, block: BlockId) -> Result<(), Option<Line>> {
        if !self.shortcuts.are_on {
            return Err(None);
        }
        if self.ops_from_fragment(block) { Ok(()) } else { self.op_from_template(block) }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, event: Event) {
        let trace = &mut self.shortcuts.trace;
        match event {
            Event::LookedUpName => trace.has_looked_up = true,
            Event::ComparedNames => trace.has_compared_names = true,
            Event::UsedDefaultDialect => {
                trace.leans_on_dialect = true;
                self.lean_on_dialect();
            }
            Event::DefinedSymbol => trace.first_line = None,
            Event::MadeHiddenBlock(block) => trace.hidden_block = Some(block),
            Event::AddsHiddenOp(block) if trace.hidden_block != Some(block) => self.depends_on_context(),
            Event::AddsHiddenOp(_) => {}
            Event::EndedRegion(region, ending) => trace.end_region(region, ending),
        }
    }

    /// Says that what is being read depends on more than its text, or on its value names, so that
    /// it must not be reused for the same text elsewhere.
    pub fn depends_on_context(&self) {
        self.shortcuts.context_uses.update(|uses| uses + 1);
    }
}
