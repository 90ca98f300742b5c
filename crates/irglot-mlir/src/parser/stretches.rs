//! Shares the text of a large file out among threads.
//!
//! The text is cut into stretches at lines that look like the start of an op, wherever in the nesting
//! they are, so one huge function is shared too. Helpers take stretches ahead of the main parser and
//! read them as [fragments](super::fragments). They leave it as many as it needs to stay busy.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use irglot_ir::BlockId;
use irglot_syntax::{Cursor, run_length};

use super::Parser;
use super::fragments::Fragment;
use super::recovery::looks_like_statement;
use crate::Era;
use crate::program::Spelling;

/// Long enough to be worth a hand-over, and short enough for its IR to stay in a cache.
const STRETCH: usize = 192 << 10;

/// How far a cut may move to find a line that is indented least.
const WINDOW: usize = 32 << 10;

/// The main parser splices all fragments, which is soon the bottleneck.
const MOST_THREADS: usize = 8;

/// With this many stretches of its own to read first, the main parser seldom waits for a helper.
const LEFT_TO_MAIN: usize = 2;

/// A fragment ends with its block. A stretch whose blocks end more often is left unfinished.
const MOST_FRAGMENTS_IN_STRETCH: usize = 4;

struct Stretch {
    end: usize,
    /// Absent if the stretch is left to the main parser.
    fragments: Option<Receiver<Vec<Fragment>>>,
}

/// Decides who reads which stretch, and tells the main parser in the order of the text.
struct Planner<'c> {
    text: &'c str,
    /// Where the next stretch starts.
    next: usize,
    /// The least indentation of any cut so far. No cut looks further for a better one.
    least_indent: Option<usize>,
    left_to_main: Arc<AtomicUsize>,
    stretches: SyncSender<Stretch>,
}

/// What the main parser knows of the stretches that it has yet to pass.
pub(super) struct Pending {
    /// There is nothing to do before this offset.
    next_stop: usize,
    /// The end of the stretch that it is in, and whether that is its own.
    current: (usize, bool),
    fragments: VecDeque<Fragment>,
    plan: Option<(Receiver<Stretch>, Arc<AtomicUsize>)>,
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
    fn next_stretch(&mut self) -> Option<Range<usize>> {
        let (start, len) = (self.next, self.text.len());
        let enough = self.least_indent.unwrap_or(0);
        let cut = |offset: usize| op_line(self.text, offset..len.min(offset + WINDOW), enough);
        let (indent, end) = (start + STRETCH..len).step_by(STRETCH).find_map(cut).unwrap_or((0, len));
        self.least_indent = Some(self.least_indent.map_or(indent, |least| least.min(indent)));
        self.next = end;
        Some(start..end).filter(|stretch| !stretch.is_empty())
    }

    /// A stretch for a helper, and where to send what it reads.
    fn claim(&mut self) -> Option<(Range<usize>, SyncSender<Vec<Fragment>>)> {
        while self.left_to_main.load(Ordering::Relaxed) < LEFT_TO_MAIN {
            let end = self.next_stretch()?.end;
            self.left_to_main.fetch_add(1, Ordering::Relaxed);
            self.stretches.send(Stretch { end, fragments: None }).ok()?;
        }
        let (stretch, (sender, receiver)) = (self.next_stretch()?, sync_channel(1));
        self.stretches.send(Stretch { end: stretch.end, fragments: Some(receiver) }).ok()?;
        Some((stretch, sender))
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
            let (stretches, left_to_main) = self.plan.as_ref()?;
            left_to_main.fetch_sub(is_own.into(), Ordering::Relaxed);
            let Stretch { end, fragments } = stretches.recv().ok()?;
            (self.current, self.next_stop) = ((end, fragments.is_none()), offset);
            let fragments = fragments.filter(|_| offset < end).and_then(|fragments| fragments.recv().ok());
            self.fragments = fragments.unwrap_or_default().into();
        }
    }
}

impl<'c> Parser<'c> {
    /// Runs `read` while other threads read ahead, if the text is long enough. They know the aliases so far.
    pub(super) fn with_helpers(&mut self, read: impl FnOnce(&mut Self)) {
        let text = self.cursor.text();
        if text.len() - self.offset() < 4 * STRETCH || self.config.era != Era::Current {
            return read(self);
        }
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let ((sender, receiver), left_to_main) = (sync_channel(4 * threads), Arc::default());
        let plan = Some((receiver, Arc::clone(&left_to_main)));
        self.pending = Pending { next_stop: 0, plan, ..Pending::default() };
        self.spellings = Spelling::share(0, threads);
        self.extras.spellings.reserve(text.len() / 64);
        let planner =
            Planner { text, next: self.offset(), least_indent: None, left_to_main, stretches: sender };

        let (source, context, config) = (self.source, Arc::clone(self.module.context()), self.config);
        std::thread::scope(|scope| {
            // Only helpers hold the planner. Without any, its channel closes, and the main parser reads everything.
            let planner = Arc::new(Mutex::new(planner));
            for thread in 1..threads {
                let (context, aliases, planner) = (&context, self.aliases.clone(), Arc::clone(&planner));
                let spent_modules = self.spent_modules.clone();
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let mut parser = Parser::new(source, context, config);
                    (parser.aliases, parser.spellings) = (aliases, Spelling::share(thread, threads));
                    parser.spent_modules = spent_modules;
                    let claim = || planner.lock().ok()?.claim();
                    while let Some((stretch, sender)) = claim() {
                        let _ = sender.send(parser.fragments_in(stretch));
                    }
                });
            }
            drop(planner);
            if threads > 1 {
                self.trailer = self.read_trailer_ahead(scope);
            }
            read(self);
            (self.pending, self.spent_modules) = Default::default();
        });
    }

    fn fragments_in(&mut self, stretch: Range<usize>) -> Vec<Fragment> {
        // An op that reaches far beyond the stretch is better shared out.
        self.pending.next_stop = stretch.end + STRETCH;
        let (mut fragments, mut start) = (Vec::new(), stretch.start);
        for _ in 0..MOST_FRAGMENTS_IN_STRETCH {
            // Always the same, or a module that serves again would be moved.
            self.module.reserve_for_text(STRETCH);
            fragments.extend(self.fragment(start..stretch.end));
            match op_line(self.cursor.text(), self.offset()..stretch.end, 0) {
                Some((_, next)) if next < stretch.end => start = next,
                _ => break,
            }
        }
        fragments
    }

    /// Splices in the fragment that starts at the cursor, if there is one and it fits. Says whether
    /// there is no more to do at the cursor.
    #[inline]
    pub(super) fn ops_from_fragment(&mut self, block: BlockId) -> bool {
        if self.offset() < self.pending.next_stop {
            return false;
        }
        if self.reading.is_fragment {
            self.recovery.has_given_up = true;
            return true;
        }
        self.pending.advance(self.offset()).and_then(|fragment| self.splice(block, fragment)).is_some()
    }
}
