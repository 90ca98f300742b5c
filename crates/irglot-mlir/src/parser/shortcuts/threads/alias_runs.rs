//! Reads a long run of alias definitions on all cores. With debug info, they are most of a dump.
//!
//! First the name on each line is declared. Then threads take batches of lines in order, and one that needs an alias
//! of an earlier batch waits for it. At any doubt all is dropped, and the main parser reads the run itself.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use irglot_ir::Module;
use irglot_syntax::Span;

use crate::Parser;
use crate::lexical::alias_name_len;
use crate::parser::alias_table::{AliasTable, Meaning};
use crate::parser::aliases::{Aliases, meaning_of};

/// Fewer bytes are read before another thread would have started.
const SHORTEST: usize = 256 << 10;
const BATCH: usize = 64;

/// In debug info, a definition brings a name or a number as well.
const ATTRS_FOR_A_DEFINITION: usize = 2;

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

/// The definitions that are yet to be read.
struct Work<'t, 'c> {
    table: &'t Arc<AliasTable<'c>>,
    next: AtomicUsize,
    has_failed: AtomicBool,
}

/// The definitions that one thread has taken. Those that it leaves, even by a panic, fail, so that none waits forever.
struct Batch<'w, 't, 'c> {
    work: &'w Work<'t, 'c>,
    indexes: Range<usize>,
}

impl Drop for Batch<'_, '_, '_> {
    fn drop(&mut self) {
        for index in self.indexes.clone() {
            self.work.has_failed.store(true, Ordering::Relaxed);
            self.work.table.settle(index, Meaning::Faulty);
        }
    }
}

impl<'c> Work<'_, 'c> {
    fn read_with(&self, parser: &mut Parser<'c>) -> Option<()> {
        while !self.has_failed.load(Ordering::Relaxed) {
            let start = self.next.fetch_add(BATCH, Ordering::Relaxed);
            let mut batch = Batch { work: self, indexes: start..self.table.len().min(start + BATCH) };
            if batch.indexes.is_empty() {
                return Some(());
            }
            for index in batch.indexes.clone() {
                self.table.settle(index, parser.declared_alias(index)?);
                batch.indexes.start += 1;
            }
        }
        None
    }
}

impl<'c> Parser<'c> {
    /// Reads the run of definitions at the cursor, if it is long.
    pub(in crate::parser) fn aliases_by_shortcut(&mut self) -> Option<()> {
        let (text, start) = (self.cursor.text().as_bytes(), self.offset());
        if start < self.shortcuts.threads.declined_until || !self.may_share(SHORTEST) {
            return None;
        }
        let end = definition_lines(text, start)
            .map(Span::end)
            .take_while(|end| end - start < 2 * SHORTEST)
            .last()?;
        self.shortcuts.threads.declined_until = end;
        if end - start < SHORTEST {
            return None;
        }
        // A failure must not cost its time again for each later definition.
        self.shortcuts.threads.declined_until = usize::MAX;
        let mut table = AliasTable::clone(&self.aliases.table);
        for line in definition_lines(text, start) {
            let name = &text[line.start()..=line.start() + alias_name_len(&text[line.start() + 1..])];
            (name.len() > 1 && table.declare(name, line)).then_some(())?;
        }
        let table = Arc::new(table);
        self.context.reserve_attrs(ATTRS_FOR_A_DEFINITION * (table.len() - self.aliases.table.len()));
        self.read_declared_aliases(&table)?;
        self.resume_at(table.text(table.len() - 1).end());
        self.aliases.table = table;
        self.shortcuts.threads.declined_until = 0;
        Some(())
    }

    /// Gives a meaning to each definition of `table` that the parser's own lacks.
    fn read_declared_aliases(&mut self, table: &Arc<AliasTable<'c>>) -> Option<()> {
        let work = Work { table, next: self.aliases.table.len().into(), has_failed: false.into() };
        let (source, context, config, module_context) =
            (self.source, self.context, self.config, self.module.context());
        let read = || {
            let unused = Module::new(Arc::clone(module_context), Arc::clone(source));
            let mut parser = Parser::with_module(source, context, config, unused);
            parser.aliases = Aliases::new(Arc::clone(table));
            work.read_with(&mut parser).map(|()| (parser.identities, parser.extras.has_hidden_alias_use))
        };
        let outcomes: Option<Vec<_>> = std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, read).ok();
            let helpers: Vec<_> = (1..super::thread_count()).filter_map(spawn).collect();
            let own = read();
            helpers.into_iter().map(super::outcome_of).chain([own]).collect()
        });
        for (identities, has_hidden_alias_use) in outcomes? {
            self.extras.have_threads_differed |= !self.identities.absorb(identities);
            self.extras.has_hidden_alias_use |= has_hidden_alias_use;
        }
        Some(())
    }

    /// Reads the definition with this index, if it is just its line and has no fault.
    fn declared_alias(&mut self, index: usize) -> Option<Meaning> {
        let line = self.aliases.table.text(index);
        self.aliases.visible = index;
        self.cursor.seek(line.start());
        let sigil = self.peek();
        let name = self.sigil_name(sigil, "an alias's name").ok()?;
        let value = self.alias_value(sigil, name).ok()?;
        let is_plain = self.diagnostics.iter().len() == 0 && !self.text(name).contains('.');
        (is_plain && self.previous_end == line.end()).then(|| meaning_of(value))
    }
}
