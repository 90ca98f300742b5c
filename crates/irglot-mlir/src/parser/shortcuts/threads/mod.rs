//! Shares the text of a large file out among threads.
//!
//! The text is cut into chunks at lines that look like the start of an op, wherever in the nesting
//! they are, so one huge function is shared too. Helpers take chunks ahead of the main parser and
//! read them as [fragments](fragments). They leave it as many as it needs to stay busy.

mod alias_runs;
mod fragments;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::ScopedJoinHandle;

use irglot_ir::BlockId;
use irglot_syntax::{Cursor, Source, Span, run_length};

pub(in crate::parser) use self::alias_runs::Turn;
use self::fragments::{Fragment, Reading, SpentModules};
use crate::Parser;
use crate::Release;
use crate::parser::aliases::Aliases;
use crate::parser::recovery::looks_like_statement;
use crate::program::TemplateIds;

/// Long enough to be worth a hand-over, and short enough for its IR to stay in a cache.
const CHUNK: usize = 192 << 10;

/// How far a cut may move to find a line that is indented least.
const WINDOW: usize = 32 << 10;

/// The main parser splices all fragments, which is soon the bottleneck.
const MOST_THREADS: usize = 8;

/// Helpers stay busy for this many chunks while the main parser is held up, as by a long signature.
const CHUNKS_AHEAD: usize = 32;

/// With this many chunks of its own to read first, the main parser seldom waits for a helper.
const LEFT_TO_MAIN: usize = 2;

/// A fragment ends with its block. A chunk whose blocks end more often is left unfinished.
const MOST_FRAGMENTS_IN_CHUNK: usize = 4;

/// This much text is worth a call to the system that releases it.
const RELEASED_AT_ONCE: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Threads {
    /// The text before this offset is released.
    released: usize,
    pending: Pending,
    /// The main parser reads the alias definitions before this offset itself.
    declined_until: usize,
    pub reading: Reading,
    spent_modules: SpentModules,
}

struct Chunk {
    end: usize,
    /// Absent if the chunk is left to the main parser.
    fragments: Option<Receiver<Vec<Fragment>>>,
}

/// Decides who reads which chunk, and tells the main parser in the order of the text.
struct Planner<'c> {
    source: &'c Source,
    /// Where the next chunk starts.
    next: usize,
    /// The least indentation of any cut so far. No cut looks further for a better one.
    least_indent: Option<usize>,
    left_to_main: Arc<AtomicUsize>,
    chunks: SyncSender<Chunk>,
}

/// What the main parser knows of the chunks that it has yet to pass.
struct Pending {
    /// There is nothing to do before this offset.
    next_stop: usize,
    /// The end of the chunk that it is in, and whether that is its own.
    current: (usize, bool),
    fragments: VecDeque<Fragment>,
    plan: Option<(Receiver<Chunk>, Arc<AtomicUsize>)>,
}

impl Default for Pending {
    fn default() -> Self {
        Self { next_stop: usize::MAX, current: (0, false), fragments: VecDeque::new(), plan: None }
    }
}

fn thread_count() -> usize {
    rayon::current_num_threads().min(MOST_THREADS)
}

fn outcome_of<T>(helper: ScopedJoinHandle<'_, T>) -> T {
    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The indentation of each line that starts in `range`, and a cursor past that. They end at an alias's definition.
fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, Cursor<'_>)> {
    let bytes = text.as_bytes().get(range.clone()).unwrap_or_default();
    memchr::memchr_iter(b'\n', bytes).map_while(move |line_feed| {
        let mut line = Cursor::new(text);
        line.seek(range.start + line_feed + 1);
        let indent = run_length(line.rest(), |byte| (byte == b' ') | (byte == b'\t'));
        line.advance(indent);
        (indent > 0 || line.peek() != b'#').then_some((indent, line))
    })
}

/// The indentation and the start of the first line in `range` that starts like an op and is indented
/// at most `enough`, or else of the least indented.
fn op_line(text: &str, range: Range<usize>, enough: usize) -> Option<(usize, usize)> {
    let mut best: Option<(usize, usize)> = None;
    for (indent, line) in lines(text, range) {
        let is_better = best.is_none_or(|(least, _)| indent < least);
        if is_better && !b"^#!{".contains(&line.peek()) && looks_like_statement(line) {
            best = Some((indent, line.offset()));
            if indent <= enough {
                break;
            }
        }
    }
    best
}

/// A fragment cannot hold a part of a region's blocks. So a cut among those moves on to the next op around them.
fn outside_blocks(text: &str, (indent, start): (usize, usize)) -> (usize, usize) {
    let outer = lines(text, start..text.len().min(start + WINDOW)).find(|&(other, _)| other < indent);
    let Some((outer, _)) = outer.filter(|(_, line)| line.peek() == b'^') else { return (indent, start) };
    op_line(text, start..text.len(), outer)
        .filter(|&(found, _)| found <= outer)
        .unwrap_or((indent, text.len()))
}

impl Planner<'_> {
    fn next_chunk(&mut self) -> Option<Range<usize>> {
        let (start, text) = (self.next, self.source.text());
        let len = text.len();
        let enough = self.least_indent.unwrap_or(0);
        let cut = |offset: usize| op_line(text, offset..len.min(offset + WINDOW), enough);
        let step =
            |offset: &usize| Some(self.source.skip_known_hex(offset + CHUNK)).filter(|&next| next < len);
        let cut = std::iter::successors(step(&start), step).find_map(cut);
        let (indent, end) = cut.map_or((0, len), |cut| outside_blocks(text, cut));
        self.least_indent = Some(self.least_indent.map_or(indent, |least| least.min(indent)));
        self.next = end;
        Some(start..end).filter(|chunk| !chunk.is_empty())
    }

    /// A chunk for a helper, and where to send what it reads.
    fn claim(&mut self) -> Option<(Range<usize>, SyncSender<Vec<Fragment>>)> {
        while self.left_to_main.load(Ordering::Relaxed) < LEFT_TO_MAIN {
            let end = self.next_chunk()?.end;
            self.left_to_main.fetch_add(1, Ordering::Relaxed);
            self.chunks.send(Chunk { end, fragments: None }).ok()?;
        }
        let (chunk, (sender, receiver)) = (self.next_chunk()?, sync_channel(1));
        self.chunks.send(Chunk { end: chunk.end, fragments: Some(receiver) }).ok()?;
        Some((chunk, sender))
    }
}

impl Pending {
    /// Moves up to `offset`, and gives the fragment that starts there.
    fn advance(&mut self, offset: usize) -> Option<Fragment> {
        loop {
            while let Some(fragment) = self.fragments.pop_front_if(|next| next.start <= offset) {
                if fragment.start == offset {
                    return Some(fragment);
                }
            }
            let (end, is_own) = self.current;
            if offset < end {
                self.next_stop = self.fragments.front().map_or(end, |next| next.start);
                return None;
            }
            self.next_stop = usize::MAX;
            let (chunks, left_to_main) = self.plan.as_ref()?;
            left_to_main.fetch_sub(is_own.into(), Ordering::Relaxed);
            let Chunk { end, fragments } = chunks.recv().ok()?;
            (self.current, self.next_stop) = ((end, fragments.is_none()), offset);
            let fragments = fragments.filter(|_| offset < end).and_then(|fragments| fragments.recv().ok());
            self.fragments = fragments.unwrap_or_default().into();
        }
    }
}

impl<'c> Parser<'c> {
    /// Whether threads may read the rest of the text, and it has at least this many bytes.
    fn may_share(&self, bytes: usize) -> bool {
        let is_long = self.cursor.rest().len() >= bytes;
        is_long && self.shortcuts.are_on && self.release() == Release::TODAY && thread_count() > 1
    }

    fn release_passed_text(&mut self) {
        let passed = Span::new(self.shortcuts.threads.released, self.offset());
        if passed.len() >= RELEASED_AT_ONCE {
            self.source.release(passed);
            self.shortcuts.threads.released = passed.end();
        }
    }

    /// Runs `read` while other threads read ahead, if the text is long enough. They know the aliases so far.
    pub(in crate::parser) fn with_helpers(&mut self, read: impl FnOnce(&mut Self)) {
        let text = self.cursor.text();
        if !self.may_share(4 * CHUNK) {
            return read(self);
        }
        let threads = thread_count();
        let ((sender, receiver), left_to_main) = (sync_channel(CHUNKS_AHEAD), Arc::default());
        let plan = Some((receiver, Arc::clone(&left_to_main)));
        self.shortcuts.threads.pending = Pending { next_stop: 0, plan, ..Pending::default() };
        self.shortcuts.template_ids = TemplateIds::share(0, threads);
        self.extras.template_ids.reserve(text.len() / 64);
        let start = self.offset();
        let planner =
            Planner { source: self.source, next: start, least_indent: None, left_to_main, chunks: sender };

        let (source, context, config) = (self.source, Arc::clone(self.module.context()), self.config);
        std::thread::scope(|scope| {
            // Only helpers hold the planner. Without any, its channel closes, and the main parser reads everything.
            let planner = Arc::new(Mutex::new(planner));
            let spawn = |thread| {
                let (context, aliases, planner) =
                    (&context, Arc::clone(&self.aliases.table), Arc::clone(&planner));
                let spent_modules = self.shortcuts.threads.spent_modules.clone();
                let help = move || {
                    let mut parser = Parser::new(source, context, config);
                    parser.aliases = Aliases::new(aliases);
                    parser.aliases.horizon = start;
                    parser.shortcuts.template_ids = TemplateIds::share(thread, threads);
                    parser.shortcuts.threads.spent_modules = spent_modules;
                    let claim = || planner.lock().ok()?.claim();
                    while let Some((chunk, sender)) = claim() {
                        let _ = sender.send(parser.fragments_in(chunk));
                    }
                    parser.identities
                };
                std::thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
            drop(planner);
            read(self);
            (self.shortcuts.threads.pending, self.shortcuts.threads.spent_modules) = Default::default();
            for identities in helpers.into_iter().map(outcome_of) {
                self.extras.have_threads_differed |= !self.identities.absorb(identities);
            }
        });
    }

    fn fragments_in(&mut self, chunk: Range<usize>) -> Vec<Fragment> {
        // An op that reaches far beyond the chunk is better shared out.
        self.shortcuts.threads.pending.next_stop = chunk.end + CHUNK;
        let (mut fragments, mut start) = (Vec::new(), chunk.start);
        for _ in 0..MOST_FRAGMENTS_IN_CHUNK {
            // Always the same, or a module that serves again would be moved.
            self.module.reserve_for_text(CHUNK);
            fragments.extend(self.fragment(start..chunk.end));
            match op_line(self.cursor.text(), self.offset()..chunk.end, 0) {
                Some((_, next)) if next < chunk.end => start = next,
                _ => break,
            }
        }
        fragments
    }

    /// Splices in the fragment that starts at the cursor, if there is one and it fits. Says whether
    /// there is no more to do at the cursor.
    #[inline(always)]
    pub(super) fn ops_from_fragment(&mut self, block: BlockId) -> bool {
        self.offset() >= self.shortcuts.threads.pending.next_stop && self.stop_for_fragment(block)
    }

    #[inline(never)]
    fn stop_for_fragment(&mut self, block: BlockId) -> bool {
        if self.shortcuts.threads.reading.is_fragment {
            self.recovery.has_given_up = true;
            return true;
        }
        self.release_passed_text();
        self.shortcuts
            .threads
            .pending
            .advance(self.offset())
            .and_then(|fragment| self.splice(block, fragment))
            .is_some()
    }
}
