//! Reads a large file on several cores.
//!
//! The text is cut at lines that look like the start of an op, wherever in the nesting they are, so
//! one huge function is shared too. Other threads read some of the stretches ahead of the main
//! parser, as runs of ops whose unknown names are imports. When the main parser arrives at the start
//! of one, it splices the fragment in if that is just what it would have read itself. Any doubt, be
//! it an error, an opaque op or a forward use, and it reads the text instead. So the result never
//! depends on the number of threads.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use irglot_ir::{AttrId, BlockId, Module, OpId, TypeId, Value, ValueId};
use irglot_syntax::{Cursor, Span, limits};

use super::recovery::{Recovery, looks_like_statement};
use super::{Operand, Parser};
use crate::Era;

/// Long enough to be worth a hand-over, and short enough for its IR to stay in a cache.
const STRETCH: usize = 256 << 10;

/// How far a cut may move to find a line that is indented least.
const WINDOW: usize = 16 << 10;

/// The main parser splices all fragments, which is soon the bottleneck.
const MOST_THREADS: usize = 8;

/// A fragment has the deeper half of the nesting that is allowed.
const DEPTH_OF_FRAGMENTS: usize = limits::NESTING / 2;

/// The default dialect that a fragment is read with.
pub(super) static ASSUMED_DIALECT: &str = "func";

/// What a parser that reads a fragment knows beyond another.
#[derive(Default)]
pub(super) struct Reading {
    /// Counts the fragments, from 1. The main parser's stays 0.
    pub serial: u32,
    /// The use that each placeholder was made for.
    imports: Vec<(Operand, ValueId)>,
    pub leans_on_dialect: bool,
    is_doubtful: bool,
}

struct Fragment {
    module: Module,
    /// The end of its last token.
    end: usize,
    reading: Reading,
    repeats: Vec<bool>,
    aliased_locations: Vec<(OpId, Span)>,
    stand_ins: Vec<(AttrId, Span)>,
    has_hidden_alias_use: bool,
}

/// The fragments that the main parser has yet to reach.
#[derive(Default)]
pub(super) struct Pending {
    /// Where each starts, and which thread reads it.
    starts: VecDeque<(usize, usize)>,
    threads: Vec<Receiver<Option<Fragment>>>,
}

/// The least indented line near `offset` that starts like an op.
fn cut_near(text: &str, offset: usize) -> Option<usize> {
    let window = text.as_bytes().get(offset..text.len().min(offset + WINDOW))?;
    let op_lines = memchr::memchr_iter(b'\n', window).filter_map(|line_feed| {
        let mut line = Cursor::new(text);
        line.seek(offset + line_feed + 1);
        let indent = line.take_while(|byte| byte == b' ' || byte == b'\t').len();
        (!b"^#!{".contains(&line.peek()) && looks_like_statement(line)).then_some((indent, line.offset()))
    });
    op_lines.min().map(|(_, start)| start)
}

impl<'c> Parser<'c> {
    /// Runs `read` while other threads read ahead, if the text is long enough. They know the aliases so far.
    pub(super) fn with_helpers(&mut self, read: impl FnOnce(&mut Self)) {
        let text = self.cursor.text();
        if text.len() - self.offset() < 4 * STRETCH || self.config.era != Era::Current {
            return read(self);
        }
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let cuts = (self.offset()..text.len()).step_by(STRETCH).filter_map(|offset| cut_near(text, offset));
        let cuts: Vec<usize> = cuts.chain([text.len()]).collect();
        // Of each round of stretches, the first is the main parser's own.
        let shares = || cuts.windows(2).zip((0..threads).cycle()).filter(|&(_, thread)| thread > 0);
        self.pending.starts = shares().map(|(stretch, thread)| (stretch[0], thread - 1)).collect();

        let (source, context, config) = (self.source, Arc::clone(self.module.context()), self.config);
        std::thread::scope(|scope| {
            for thread in 1..threads {
                let (sender, receiver) = sync_channel(4);
                self.pending.threads.push(receiver);
                let stretches = shares()
                    .filter(move |share| share.1 == thread)
                    .map(|(stretch, _)| (stretch[0], stretch[1]));
                let (context, aliases) = (&context, self.aliases.clone());
                // Without the thread its channel is closed, and the main parser reads everything.
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let mut parser = Parser::new(source, context, config);
                    parser.aliases = aliases;
                    parser.send_fragments(stretches, &sender);
                });
            }
            read(self);
            self.pending = Pending::default();
        });
    }

    fn send_fragments(
        &mut self,
        stretches: impl Iterator<Item = (usize, usize)>,
        sender: &SyncSender<Option<Fragment>>,
    ) {
        for ((start, end), serial) in stretches.zip(1..) {
            self.reading = Reading { serial, ..Reading::default() };
            if sender.send(self.fragment(start, end)).is_err() {
                return;
            }
        }
    }

    /// Reads ops from `start` until one starts at or after `end`, or their block ends.
    fn fragment(&mut self, start: usize, end: usize) -> Option<Fragment> {
        let body = self.module.body().id();
        (self.depth, self.default_dialect) = (DEPTH_OF_FRAGMENTS, ASSUMED_DIALECT);
        self.resume_at(start);
        self.enter_region(false);
        while self.offset() < end && !b"}^#!{".contains(&self.peek()) && !self.diagnostics.has_errors() {
            self.op_or_recover(body);
        }
        self.leave_region();

        let fresh = Module::new(Arc::clone(self.module.context()), Arc::clone(self.source));
        let extras = std::mem::take(&mut self.extras);
        let has_errors = std::mem::take(&mut self.diagnostics).has_errors();
        // These depend on text elsewhere, and as their spellings are cached, so does all that follows.
        let has_identities = !self.distinct_attrs.is_empty() || !self.named_types.is_empty();
        let is_sure =
            !(has_errors || has_identities || self.reading.is_doubtful || extras.first_opaque.is_some());
        self.recovery = Recovery::default();
        self.excused_names.clear();
        self.extras.has_hidden_alias_use = extras.has_hidden_alias_use;
        let fragment = Fragment {
            module: std::mem::replace(&mut self.module, fresh),
            end: self.previous_end,
            reading: std::mem::take(&mut self.reading),
            repeats: extras.repeats,
            aliased_locations: std::mem::take(&mut self.aliases.of_ops),
            stand_ins: std::mem::take(&mut self.aliases.stand_ins),
            has_hidden_alias_use: extras.has_hidden_alias_use,
        };
        Some(fragment).filter(|fragment| is_sure && fragment.module.op_count() > 0)
    }

    /// In a fragment, a placeholder for a name that it has not defined.
    pub(super) fn import(&mut self, operand: Operand, ty: TypeId) -> Option<ValueId> {
        if self.reading.serial == 0 {
            return None;
        }
        let placeholder = self.module.add_placeholder(ty, operand.name);
        self.reading.imports.push((operand, placeholder));
        self.reading.is_doubtful |= self.scopes.isolation() != 0;
        if operand.result == 0 {
            // If the fragment goes on to define the name, that is an error, and so ends it.
            let _ = self.scopes.define(self.text(operand.name), placeholder, 1);
        }
        Some(placeholder)
    }

    /// Splices in the fragment that starts at the cursor, if there is one and it fits.
    #[inline]
    pub(super) fn ops_from_fragment(&mut self, block: BlockId) -> bool {
        while let Some(&(start, thread)) = self.pending.starts.front().filter(|next| next.0 <= self.offset())
        {
            self.pending.starts.pop_front();
            let fragment = self.pending.threads[thread].recv().ok().flatten();
            if let Some(fragment) = fragment.filter(|_| start == self.offset()) {
                return self.splice(block, fragment).is_some();
            }
        }
        false
    }

    fn splice(&mut self, block: BlockId, fragment: Fragment) -> Option<()> {
        let part = &fragment.module;
        let has_other_dialect = fragment.reading.leans_on_dialect && self.default_dialect != ASSUMED_DIALECT;
        if has_other_dialect || self.depth >= DEPTH_OF_FRAGMENTS || !self.recovery.forward_uses.is_empty() {
            return None;
        }
        let import = |&(operand, placeholder): &(Operand, ValueId)| {
            self.defined_value(operand)
                .filter(|&value| self.module.value(value).ty() == part.value(placeholder).ty())
        };
        let imports: Vec<ValueId> = fragment.reading.imports.iter().map(import).collect::<Option<_>>()?;
        let is_named = |value: &Value<'_>| !value.span().is_empty() && value.block().is_some();
        let mut defined =
            (0..part.value_count()).map(|index| part.value(ValueId::from_index(index))).filter(is_named);
        if !self.scopes.is_empty() && defined.any(|value| self.scopes.get(self.text(value.span())).is_some())
        {
            return None;
        }

        self.extras.repeats.resize(self.module.op_count(), false);
        self.extras.repeats.extend(fragment.repeats);
        self.extras.has_hidden_alias_use |= fragment.has_hidden_alias_use;
        let spliced = self.module.splice(block, part, &imports);
        self.aliases
            .of_ops
            .extend(fragment.aliased_locations.iter().map(|&(op, alias)| (spliced.op(op), alias)));
        self.aliases.stand_ins.extend(fragment.stand_ins);
        for op in part.body().ops() {
            let mut results = op.results();
            while let Some(first) = results.next().filter(|first| !first.span().is_empty()) {
                let others = results.clone().take_while(|other| other.span() == first.span()).count();
                results = results.slice(others..results.len());
                self.define(first.span(), spliced.value(first.id()), others as u32 + 1);
            }
        }
        self.depends_on_context();
        self.resume_at(fragment.end);
        Some(())
    }
}
