//! Reads a long run of alias definitions on all cores. With debug info, they are most of a dump.
//!
//! Threads take batches of lines in order, and one that lacks an alias waits for the earlier batches. At any doubt
//! all is dropped, and the main parser reads the run itself. A printer gives no attribute two aliases, so each value
//! is [presumed to be new](NewAttrs).

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use irglot_ir::{Attr, AttrKind, Module, NewAttrs};
use irglot_syntax::Span;

use crate::parser::alias_table::{AliasTable, Definition};
use crate::parser::aliases::{Aliases, meaning_of};
use crate::{Alias, Parser};

/// Fewer bytes are read before another thread would have started.
const SHORTEST: usize = 256 << 10;
const BATCH: usize = 96;

/// Debug info brings a new attribute in about this much text.
const BYTES_FOR_AN_ATTR: usize = 96;

/// The lines from `start` on that look like one definition each, without white space at their ends. The last is
/// left out, as it may go on in the next line.
fn definition_lines(text: &[u8], mut start: usize) -> impl Iterator<Item = Span> {
    let first = start;
    memchr::memchr_iter(b'\n', &text[first..]).map_while(move |line_feed| {
        let (line_start, line) = (start, &text[start..first + line_feed]);
        start = first + line_feed + 1;
        let goes_on = matches!(text.get(start), Some(b'#' | b'!'));
        goes_on.then(|| Span::new(line_start, line_start + line.trim_ascii_end().len()))
    })
}

/// A thread's place among those that read a run.
pub(in crate::parser) struct Turn {
    /// For each thread, the start of the batch that it is reading, if any.
    places: Arc<[AtomicUsize]>,
    own: usize,
}

impl Turn {
    const NOWHERE: usize = usize::MAX;

    /// Waits until no other thread reads what stands before `offset`, or until `is_moot`.
    pub fn wait_until(&self, offset: usize, is_moot: impl Fn() -> bool) {
        for (_, place) in self.places.iter().enumerate().filter(|&(thread, _)| thread != self.own) {
            while place.load(Ordering::Acquire) < offset && !is_moot() {
                std::thread::yield_now();
            }
        }
    }

    fn move_to(&self, offset: usize) {
        self.places[self.own].store(offset, Ordering::Release);
    }
}

/// So that nobody waits for a thread that has left, even by a panic.
impl Drop for Turn {
    fn drop(&mut self) {
        self.move_to(Self::NOWHERE);
    }
}

/// What the threads of a run share.
struct Run<'d, L> {
    /// Those that no thread has taken. Absent once one has failed.
    lines: Option<L>,
    /// The definitions so far. Those that are being read lack their values.
    defined: &'d mut Vec<Alias>,
}

/// The definitions that one thread has taken.
#[derive(Default)]
struct Batch {
    /// The index of the first among all.
    first: usize,
    aliases: Vec<Alias>,
}

impl<L: Iterator<Item = Alias>> Run<'_, L> {
    /// Takes the values of a batch, and fills it with the next lines, if there are any.
    fn exchange(&mut self, batch: &mut Batch, turn: &Turn) -> bool {
        self.defined[batch.first..][..batch.aliases.len()].copy_from_slice(&batch.aliases);
        batch.first = self.defined.len();
        batch.aliases.clear();
        batch.aliases.extend(self.lines.iter_mut().flatten().take(BATCH));
        self.defined.extend_from_slice(&batch.aliases);
        batch.aliases.first().inspect(|first| turn.move_to(first.span.start())).is_some()
    }
}

impl<'c> Parser<'c> {
    /// Reads the run of definitions at the cursor, if it is long.
    pub(in crate::parser) fn aliases_by_shortcut(&mut self) -> Option<()> {
        let (text, start) = (self.cursor.text().as_bytes(), self.offset());
        if start < self.shortcuts.threads.declined_until || !self.may_share(SHORTEST) {
            return None;
        }
        let ends = definition_lines(text, start).map(Span::end);
        let end = ends.take_while(|end| end - start < 2 * SHORTEST).last()?;
        self.shortcuts.threads.declined_until = end;
        if end - start < SHORTEST {
            return None;
        }
        self.context.reserve_attrs((text.len() - start) / BYTES_FOR_AN_ATTR);
        let mut defined = std::mem::take(&mut self.aliases.defined);
        let known = defined.len();
        let end = self.read_run(&mut defined);
        if let Some(end) = end {
            self.resume_at(end);
        } else {
            defined.truncate(known);
            self.aliases.table.truncate(start);
            // A failure must not cost its time again for each later run.
            self.shortcuts.threads.declined_until = usize::MAX;
        }
        self.aliases.defined = defined;
        end.map(drop)
    }

    /// Adds the definitions of the run to `defined`, and gives its end.
    fn read_run(&mut self, defined: &mut Vec<Alias>) -> Option<usize> {
        let (source, context, config, table) = (self.source, self.context, self.config, &self.aliases.table);
        let unread = |span| Alias { span, value: context.unit_attr().id() };
        let lines = definition_lines(source.text().as_bytes(), self.offset()).map(unread).fuse();
        let (run, module_context) = (Mutex::new(Run { lines: Some(lines), defined }), self.module.context());
        let places: Arc<[_]> = (0..super::thread_count()).map(|_| AtomicUsize::new(Turn::NOWHERE)).collect();
        let read = |thread: usize| {
            let unused = Module::new(Arc::clone(module_context), Arc::clone(source));
            let mut parser = Parser::with_module(source, context, config, unused);
            parser.aliases = Aliases::new(Arc::clone(table));
            parser.aliases.turn = Some(Turn { places: Arc::clone(&places), own: thread });
            parser.shortcuts.new_attrs = Some(NewAttrs::new(context));
            if parser.read_batches(&run).is_none() {
                run.lock().ok()?.lines = None;
                return None;
            }
            Some((parser.identities, parser.extras.has_hidden_alias_use))
        };
        let outcomes: Option<Vec<_>> = std::thread::scope(|scope| {
            let spawn = |thread| std::thread::Builder::new().spawn_scoped(scope, move || read(thread)).ok();
            let helpers: Vec<_> = (1..places.len()).filter_map(spawn).collect();
            let own = read(0);
            helpers.into_iter().map(super::outcome_of).chain([own]).collect()
        });
        for (identities, has_hidden_alias_use) in outcomes? {
            self.extras.have_threads_differed |= !self.identities.absorb(identities);
            self.extras.has_hidden_alias_use |= has_hidden_alias_use;
        }
        Some(run.into_inner().ok()?.defined.last()?.span.end())
    }

    fn read_batches(&mut self, run: &Mutex<Run<'_, impl Iterator<Item = Alias>>>) -> Option<()> {
        let (table, mut batch) = (Arc::clone(&self.aliases.table), Batch::default());
        while run.lock().ok()?.exchange(&mut batch, self.aliases.turn.as_ref()?) {
            for alias in &mut batch.aliases {
                alias.value = self.definition_on(alias.span, &table)?.id();
            }
            self.shortcuts.new_attrs.as_mut()?.confirm().then_some(())?;
        }
        Some(())
    }

    /// Reads a definition, if it is just this line and has no fault.
    fn definition_on(&mut self, line: Span, table: &AliasTable<'c>) -> Option<Attr<'c>> {
        self.aliases.horizon = line.start();
        self.cursor.seek(line.start());
        let rest = self.cursor.rest();
        let (entry, name) = match table.entry_at(rest) {
            Some((entry, len)) => (entry, self.take(len)),
            None => {
                let name = self.sigil_name(rest[0], "an alias's name").ok()?;
                (table.entry(Some(self.text(name)).filter(|name| !name.contains('.'))?), name)
            }
        };
        let value = self.alias_value(rest[0], name).ok()?;
        let is_plain = self.diagnostics.iter().len() == 0 && self.previous_end == line.end();
        let definition = Definition { start: line.start(), meaning: meaning_of(value) };
        (is_plain && entry.set_first(definition)).then_some(value)
    }

    /// The attribute of this kind, if it is the whole value of a definition in a run. `depth` is how deep the
    /// parser is nested once it has read such a value.
    #[inline(always)]
    pub(crate) fn value_in_run(&mut self, depth: usize, kind: impl FnOnce() -> AttrKind) -> Option<Attr<'c>> {
        Some(self.shortcuts.new_attrs.as_mut().filter(|_| self.depth == depth)?.add(kind()))
    }
}
