//! Shares the text of a large file out among threads.
//!
//! The text is cut into chunks at lines that look like the start of an op, wherever in the nesting
//! they are, so one huge function is shared too. Helpers take chunks ahead of the main parser and
//! read them as [fragments](fragments). They leave it as many as it needs to stay busy.

mod fragments;
mod trailing_aliases;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use irglot_ir::BlockId;
use irglot_syntax::{Cursor, run_length};

use self::fragments::{Fragment, Reading, SpentModules};
use self::trailing_aliases::TrailingAliases;
use crate::Parser;
use crate::Release;
use crate::parser::recovery::looks_like_statement;
use crate::program::TemplateIds;

/// Long enough to be worth a hand-over, and short enough for its IR to stay in a cache.
const CHUNK: usize = 192 << 10;

/// How far a cut may move to find a line that is indented least.
const WINDOW: usize = 32 << 10;

/// The main parser splices all fragments, which is soon the bottleneck.
const MOST_THREADS: usize = 8;

/// With this many chunks of its own to read first, the main parser seldom waits for a helper.
const LEFT_TO_MAIN: usize = 2;

/// A fragment ends with its block. A chunk whose blocks end more often is left unfinished.
const MOST_FRAGMENTS_IN_CHUNK: usize = 4;

#[derive(Default)]
pub(super) struct Threads<'c> {
    pending: Pending,
    trailing_aliases: Option<Receiver<TrailingAliases<'c>>>,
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
    text: &'c str,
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

/// The indentation and the start of the first line in `range` that starts like an op and is indented
/// at most `enough`, or else of the least indented.
fn op_line(text: &str, range: Range<usize>, enough: usize) -> Option<(usize, usize)> {
    let mut best: Option<(usize, usize)> = None;
    for line_feed in memchr::memchr_iter(b'\n', text.as_bytes().get(range.clone())?) {
        let mut line = Cursor::new(text);
        line.seek(range.start + line_feed + 1);
        let indent = run_length(line.rest(), |byte| (byte == b' ') | (byte == b'\t'));
        line.advance(indent);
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

impl Planner<'_> {
    fn next_chunk(&mut self) -> Option<Range<usize>> {
        let (start, len) = (self.next, self.text.len());
        let enough = self.least_indent.unwrap_or(0);
        let cut = |offset: usize| op_line(self.text, offset..len.min(offset + WINDOW), enough);
        let (indent, end) = (start + CHUNK..len).step_by(CHUNK).find_map(cut).unwrap_or((0, len));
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
    /// Runs `read` while other threads read ahead, if the text is long enough. They know the aliases so far.
    pub(in crate::parser) fn with_helpers(&mut self, read: impl FnOnce(&mut Self)) {
        let text = self.cursor.text();
        if text.len() - self.offset() < 4 * CHUNK
            || self.release() != Release::TODAY
            || !self.shortcuts.are_on
        {
            return read(self);
        }
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let ((sender, receiver), left_to_main) = (sync_channel(4 * threads), Arc::default());
        let plan = Some((receiver, Arc::clone(&left_to_main)));
        self.shortcuts.threads.pending = Pending { next_stop: 0, plan, ..Pending::default() };
        self.shortcuts.template_ids = TemplateIds::share(0, threads);
        self.extras.template_ids.reserve(text.len() / 64);
        let planner = Planner { text, next: self.offset(), least_indent: None, left_to_main, chunks: sender };

        let (source, context, config) = (self.source, Arc::clone(self.module.context()), self.config);
        std::thread::scope(|scope| {
            // Only helpers hold the planner. Without any, its channel closes, and the main parser reads everything.
            let planner = Arc::new(Mutex::new(planner));
            for thread in 1..threads {
                let (context, aliases, planner) = (&context, self.aliases.clone(), Arc::clone(&planner));
                let spent_modules = self.shortcuts.threads.spent_modules.clone();
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let mut parser = Parser::new(source, context, config);
                    (parser.aliases, parser.shortcuts.template_ids) =
                        (aliases, TemplateIds::share(thread, threads));
                    parser.shortcuts.threads.spent_modules = spent_modules;
                    let claim = || planner.lock().ok()?.claim();
                    while let Some((chunk, sender)) = claim() {
                        let _ = sender.send(parser.fragments_in(chunk));
                    }
                });
            }
            drop(planner);
            if threads > 1 {
                self.shortcuts.threads.trailing_aliases = self.read_trailing_aliases_ahead(scope);
            }
            read(self);
            (self.shortcuts.threads.pending, self.shortcuts.threads.spent_modules) = Default::default();
        });
    }

    /// Whether it has read a distinct attribute or a named type. These depend on text elsewhere, and
    /// as their texts are cached, so does all that follows.
    fn has_met_identities(&self) -> bool {
        !self.distinct_attrs.is_empty() || !self.named_types.is_empty()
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
    #[inline]
    pub(super) fn ops_from_fragment(&mut self, block: BlockId) -> bool {
        if self.offset() < self.shortcuts.threads.pending.next_stop {
            return false;
        }
        if self.shortcuts.threads.reading.is_fragment {
            self.recovery.has_given_up = true;
            return true;
        }
        self.shortcuts
            .threads
            .pending
            .advance(self.offset())
            .and_then(|fragment| self.splice(block, fragment))
            .is_some()
    }
}
