//! Reads a long run of alias definitions on all cores. With debug info, they are most of a dump.
//!
//! Threads take batches of lines in order, and one that lacks an alias waits for the earlier batches. At any doubt
//! all is dropped, and the main parser reads the run itself. A printer gives no attribute two aliases, so each value
//! is [presumed to be new](NewAttrs).

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use irglot_ir::{Attr, AttrKind, Module, NewAttrs};
use irglot_syntax::{Span, prefetch_ahead};

use crate::parser::alias_name::AliasName;
use crate::parser::alias_table::Definition;
use crate::parser::aliases::{Aliases, meaning_of};
use crate::{Alias, Parser};

/// Fewer bytes are read before another thread would have started.
const SHORTEST: usize = 256 << 10;
const BATCH: usize = 128;

/// In debug info, a definition brings a name or a number as well.
const ATTRS_FOR_A_DEFINITION: usize = 2;

/// The text after a run is taken to bring attributes at the same rate, up to this many times the run's length.
const FARTHEST_FORESEEN: usize = 3;

/// The lines from `start` on that look like one definition each, without white space at their ends. The last is
/// left out, as it may go on in the next line.
fn definition_lines(text: &[u8], mut start: usize) -> impl Iterator<Item = Span> {
    let first = start;
    memchr::memchr_iter(b'\n', &text[first..]).map_while(move |line_feed| {
        let (line_start, line) = (start, &text[start..first + line_feed]);
        start = first + line_feed + 1;
        prefetch_ahead(text, start);
        let goes_on = matches!(text.get(start), Some(b'#' | b'!'));
        goes_on.then(|| Span::new(line_start, line_start + line.trim_ascii_end().len()))
    })
}

/// A thread's place among those that read a run.
pub(in crate::parser) struct Turn {
    /// By batch.
    is_done: Arc<[AtomicBool]>,
    own: Option<usize>,
    /// The batches before this one are known to be done.
    first_open: Cell<usize>,
}

impl Turn {
    /// Waits until the batches before its own are done, or until `is_moot`.
    pub fn wait_unless(&self, is_moot: impl Fn() -> bool) {
        while Some(self.first_open.get()) < self.own && !is_moot() {
            match self.is_done[self.first_open.get()].load(Ordering::Acquire) {
                true => self.first_open.update(|batch| batch + 1),
                false => std::thread::yield_now(),
            }
        }
    }

    fn move_to(&mut self, next: Option<usize>) {
        if let Some(batch) = std::mem::replace(&mut self.own, next) {
            self.is_done[batch].store(true, Ordering::Release);
        }
    }
}

/// So that nobody waits for a thread that has left, even by a panic.
impl Drop for Turn {
    fn drop(&mut self) {
        self.move_to(None);
    }
}

impl<'c> Parser<'c> {
    /// Reads the run of definitions at the cursor, if it is long.
    pub(in crate::parser) fn aliases_by_shortcut(&mut self) -> Option<()> {
        let (text, start) = (self.cursor.text().as_bytes(), self.offset());
        if start < self.shortcuts.threads.declined_until || !self.may_share(SHORTEST) {
            return None;
        }
        let mut defined = std::mem::take(&mut self.aliases.defined);
        let (known, unread) = (defined.len(), self.context.unit_attr().id());
        defined.extend(definition_lines(text, start).map(|span| Alias { span, value: unread }));
        let end = defined[known..].last().map_or(start, |last| last.span.end());
        let outcome = if end - start < SHORTEST { None } else { self.read_run(&mut defined[known..], end) };
        if outcome.is_some() {
            self.resume_at(end);
        } else {
            defined.truncate(known);
            self.shortcuts.threads.declined_until = self.shortcuts.threads.declined_until.max(end);
        }
        self.aliases.defined = defined;
        outcome
    }

    /// Gives each alias of a run its value.
    fn read_run(&mut self, run: &mut [Alias], end: usize) -> Option<()> {
        let (start, table) = (self.offset(), &self.aliases.table);
        let (source, context, config) = (self.source, self.context, self.config);
        let foreseen = self.cursor.rest().len().min(FARTHEST_FORESEEN * (end - start));
        context.reserve_attrs(ATTRS_FOR_A_DEFINITION * foreseen / ((end - start) / run.len()));

        let is_done: Arc<[_]> = run.chunks(BATCH).map(|_| AtomicBool::new(false)).collect();
        let (batches, has_failed) = (Mutex::new(run.chunks_mut(BATCH).enumerate()), AtomicBool::new(false));
        let claim = || batches.lock().ok()?.next().filter(|_| !has_failed.load(Ordering::Relaxed));
        let module_context = self.module.context();
        let read = || {
            let unused = Module::new(Arc::clone(module_context), Arc::clone(source));
            let mut parser = Parser::with_module(source, context, config, unused);
            parser.aliases = Aliases::new(Arc::clone(table));
            parser.aliases.turn =
                Some(Turn { is_done: Arc::clone(&is_done), own: None, first_open: 0.into() });
            parser.shortcuts.new_attrs = Some(NewAttrs::new(context));
            let outcome =
                std::iter::from_fn(claim).try_for_each(|(number, batch)| parser.read_batch(number, batch));
            has_failed.fetch_or(outcome.is_none(), Ordering::Relaxed);
            (parser.identities, parser.extras.has_hidden_alias_use)
        };
        let outcomes: Vec<_> = std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, read).ok();
            let helpers: Vec<_> = (1..super::thread_count()).filter_map(spawn).collect();
            let own = read();
            helpers.into_iter().map(super::outcome_of).chain([own]).collect()
        });
        if has_failed.into_inner() {
            table.truncate(start);
            // A failure must not cost its time again for each later run.
            self.shortcuts.threads.declined_until = usize::MAX;
            return None;
        }
        for (identities, has_hidden_alias_use) in outcomes {
            self.extras.have_threads_differed |= !self.identities.absorb(identities);
            self.extras.has_hidden_alias_use |= has_hidden_alias_use;
        }
        Some(())
    }

    fn read_batch(&mut self, number: usize, batch: &mut [Alias]) -> Option<()> {
        self.aliases.turn.as_mut()?.move_to(Some(number));
        for alias in batch {
            alias.value = self.definition_on(alias.span)?.id();
        }
        self.shortcuts.new_attrs.as_mut()?.confirm().then_some(())
    }

    /// Reads a definition, if it is just this line and has no fault.
    fn definition_on(&mut self, line: Span) -> Option<Attr<'c>> {
        self.aliases.horizon = line.start();
        self.cursor.seek(line.start());
        let rest = self.cursor.rest();
        (0..line.len()).step_by(64).for_each(|at| prefetch_ahead(rest, at));
        let name = AliasName::at(rest);
        let name_span = Some(self.take(name.text().len())).filter(|_| name.is_valid())?;
        let value = self.alias_value(name.text()[0], name_span).ok()?;
        let is_plain = self.diagnostics.iter().len() == 0 && self.previous_end == line.end();
        let definition = Definition { start: line.start(), meaning: meaning_of(value) };
        (is_plain && self.aliases.table.entry(name).set_first(definition)).then_some(value)
    }

    /// The attribute of this kind, if it is the whole value of a definition in a run. `depth` is how deep the
    /// parser is nested once it has read such a value.
    #[inline(always)]
    pub(crate) fn value_in_run(&mut self, depth: usize, kind: impl FnOnce() -> AttrKind) -> Option<Attr<'c>> {
        Some(self.shortcuts.new_attrs.as_mut().filter(|_| self.depth == depth)?.add(kind()))
    }
}
