//! Has other threads cut the text into lines, a little ahead of the parser.
//!
//! A stretch is the same whichever thread cuts it, so nothing depends on how many there are.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::lines::Stretch;
use super::scope::NameHasher;

/// A stretch has the lines that follow a line feed in so many bytes.
pub(super) const STRETCH_BYTES: usize = 256 << 10;

/// How many stretches may wait for the parser, which bounds their memory.
const WINDOW: usize = 8;

#[derive(Default)]
enum State {
    #[default]
    Uncut,
    Cut(Stretch),
    /// The parser has it, or is past it.
    Gone,
}

struct Stretches<'s> {
    text: &'s str,
    hasher: &'s NameHasher,
    /// A thread holds the lock while it cuts.
    states: Vec<Mutex<State>>,
    /// Those that the parser is done with, whose memory serves again.
    spent: Mutex<Vec<Stretch>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stretches<'_> {
    fn cut(&self, index: usize) -> Stretch {
        let start = index * STRETCH_BYTES;
        let spent = lock(&self.spent).pop().unwrap_or_default();
        spent.refill(self.text, start..self.text.len().min(start + STRETCH_BYTES), self.hasher)
    }

    /// Cuts a stretch unless another thread has or does.
    fn prepare(&self, index: usize) {
        if let Ok(mut state) = self.states[index].try_lock()
            && matches!(*state, State::Uncut)
        {
            *state = State::Cut(self.cut(index));
        }
    }
}

pub(super) struct Lookahead<'a> {
    stretches: &'a Stretches<'a>,
    /// Asks another thread to prepare a stretch.
    request: &'a dyn Fn(usize),
    requested: usize,
}

impl Lookahead<'_> {
    /// Calls `parse` on this thread, with the others at its service.
    pub fn run(text: &str, hasher: &NameHasher, parse: impl FnOnce(Lookahead<'_>)) {
        let states = (0..text.len().div_ceil(STRETCH_BYTES)).map(|_| Mutex::default()).collect();
        let stretches = &Stretches { text, hasher, states, spent: Mutex::default() };
        if stretches.states.len() <= 1 || rayon::current_num_threads() == 1 {
            return parse(Lookahead { stretches, request: &|_| {}, requested: 0 });
        }
        rayon::in_place_scope_fifo(|scope| {
            let request = &|index| scope.spawn_fifo(move |_| stretches.prepare(index));
            let mut lookahead = Lookahead { stretches, request, requested: 0 };
            lookahead.request_from(0);
            parse(lookahead);
        });
    }

    fn request_from(&mut self, first: usize) {
        let end = (first + WINDOW).min(self.stretches.states.len());
        (first.max(self.requested)..end).for_each(self.request);
        self.requested = end;
    }

    /// Gives a stretch that lies after all that were taken before, in exchange for the last.
    pub fn take(&mut self, index: usize, spent: Stretch) -> Stretch {
        lock(&self.stretches.spent).push(spent);
        self.request_from(index + 1);
        // Rather than wait for the thread that is at it, work on later ones.
        for later in index + 1..self.requested {
            if self.stretches.states[index].try_lock().is_ok() {
                break;
            }
            self.stretches.prepare(later);
        }
        let state = mem::replace(&mut *lock(&self.stretches.states[index]), State::Gone);
        match state {
            State::Cut(stretch) => stretch,
            State::Uncut | State::Gone => self.stretches.cut(index),
        }
    }
}
