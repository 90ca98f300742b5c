//! Prints a large block on several cores: other threads print runs of its ops, and the main printer
//! puts their texts in order.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::Scope;

use irglot_ir::{Block, NameId, Op};

use super::Printer;

/// The source text of a run.
const RUN_BYTES: usize = 128 << 10;

/// The source text of a block that is shared out. A run this long is better shared out itself.
const LARGE_BYTES: usize = 8 * RUN_BYTES;

/// The main printer writes all text, which is soon the bottleneck.
const MOST_THREADS: usize = 8;

/// Consecutive ops of a block, and the thread that prints them. The main printer's is 0.
#[derive(Clone, Copy)]
struct Run<'m> {
    first: Op<'m>,
    count: usize,
    thread: usize,
}

impl<'m> Run<'m> {
    fn ops(self) -> impl Iterator<Item = Op<'m>> {
        std::iter::successors(Some(self.first), |op| op.next()).take(self.count)
    }
}

struct Printed {
    text: Vec<u8>,
    resource_keys: Vec<NameId>,
}

/// Whether sharing the block out would pay.
#[inline]
pub(super) fn is_large(block: Block<'_>) -> bool {
    block.first_op().zip(block.last_op()).is_some_and(|(first, last)| {
        first != last && last.span().end().saturating_sub(first.span().start()) >= LARGE_BYTES
    })
}

fn runs_of(block: Block<'_>, threads: usize) -> Vec<Run<'_>> {
    let (mut runs, mut bytes) = (Vec::<Run<'_>>::new(), RUN_BYTES);
    for op in block.ops() {
        if bytes >= RUN_BYTES {
            runs.push(Run { first: op, count: 0, thread: runs.len() % threads });
            bytes = 0;
        }
        bytes += op.span().len();
        if let Some(run) = runs.last_mut() {
            run.count += 1;
            run.thread = if bytes >= LARGE_BYTES { 0 } else { run.thread };
        }
    }
    runs
}

impl<'m> Printer<'m> {
    pub(super) fn ops_in_parallel(&mut self, block: Block<'m>, hides_terminator: bool) {
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let runs = runs_of(block, threads);
        std::thread::scope(|scope| {
            let share = |thread: usize| runs.iter().copied().filter(|run| run.thread == thread).collect();
            let helpers: Vec<_> = (1..threads)
                .map(|thread| self.start_helper(scope, share(thread), hides_terminator))
                .collect();
            for run in &runs {
                // What a helper could not print is printed here, to fail as it would without helpers.
                match run.thread.checked_sub(1).and_then(|helper| helpers[helper].recv().ok()) {
                    Some(Printed { text, resource_keys }) => {
                        self.resource_keys.extend(resource_keys);
                        self.out.extend_from_slice(&text);
                        self.flush_if_full();
                    }
                    None => self.run_of_ops(run.ops(), hides_terminator),
                }
            }
        });
    }

    fn start_helper<'scope>(
        &self,
        scope: &'scope Scope<'scope, '_>,
        runs: Vec<Run<'m>>,
        hides_terminator: bool,
    ) -> Receiver<Printed>
    where
        'm: 'scope,
    {
        let (sender, receiver) = sync_channel(4);
        let Self { context, registry, budget, extras, is_verified, indent, default_dialect, .. } = *self;
        let (options, aliases) = (self.options.clone(), self.aliases.names());
        let (names, shadows) = (Arc::clone(&self.names), self.shadows.clone());
        let print = move || {
            let plain = Printer::new(context, registry, options, budget);
            let mut printer =
                Printer { extras, is_verified, indent, default_dialect, aliases, names, shadows, ..plain };
            for run in runs {
                printer.out.reserve(2 * RUN_BYTES);
                printer.run_of_ops(run.ops(), hides_terminator);
                let (text, resource_keys) =
                    (std::mem::take(&mut printer.out), std::mem::take(&mut printer.resource_keys));
                if printer.failure.is_some() || sender.send(Printed { text, resource_keys }).is_err() {
                    return;
                }
            }
        };
        // Without the thread its channel is closed, and the main printer prints everything.
        let _ = std::thread::Builder::new().spawn_scoped(scope, print);
        receiver
    }
}
