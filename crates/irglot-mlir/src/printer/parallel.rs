//! Prints a large block, or many aliases, on several cores: other threads print runs of them, and the main
//! printer puts their texts in order.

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

/// Consecutive ops of a block.
#[derive(Clone, Copy)]
struct Run<'m> {
    first: Op<'m>,
    count: usize,
    bytes: usize,
}

impl<'m> Run<'m> {
    fn ops(self) -> impl Iterator<Item = Op<'m>> {
        std::iter::successors(Some(self.first), |op| op.next()).take(self.count)
    }
}

struct Printed {
    text: Vec<u8>,
    unnumbered: Vec<(usize, u64)>,
    resource_keys: Vec<NameId>,
}

/// Whether sharing the block out would pay.
#[inline]
pub(super) fn is_large(block: Block<'_>) -> bool {
    block.first_op().zip(block.last_op()).is_some_and(|(first, last)| {
        first != last && last.span().end().saturating_sub(first.span().start()) >= LARGE_BYTES
    })
}

fn runs_of(block: Block<'_>) -> Vec<Run<'_>> {
    let mut runs = Vec::<Run<'_>>::new();
    for op in block.ops() {
        match runs.last_mut().filter(|run| run.bytes < RUN_BYTES) {
            Some(run) => (run.count, run.bytes) = (run.count + 1, run.bytes + op.span().len()),
            None => runs.push(Run { first: op, count: 1, bytes: op.span().len() }),
        }
    }
    runs
}

impl<'m> Printer<'m> {
    pub(super) fn ops_in_parallel(&mut self, block: Block<'m>, hides_terminator: bool) {
        let runs = runs_of(block).into_iter().map(|run| (run, run.bytes < LARGE_BYTES));
        self.in_parallel(runs, |printer, run| printer.run_of_ops(run.ops(), hides_terminator));
    }

    /// Prints runs in order. Each comes with whether another thread may print it.
    pub(super) fn in_parallel<R: Copy + Send>(
        &mut self,
        runs: impl Iterator<Item = (R, bool)>,
        print: impl Fn(&mut Self, R) + Sync,
    ) {
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let helper_of = |index: usize| (index % threads).checked_sub(1);
        let runs = runs.enumerate().map(|(index, (run, may_go))| (run, helper_of(index).filter(|_| may_go)));
        let runs: Vec<_> = runs.collect();
        std::thread::scope(|scope| {
            let share =
                |helper| runs.iter().filter(|(_, by)| *by == Some(helper)).map(|&(run, _)| run).collect();
            let helpers: Vec<_> =
                (0..threads - 1).map(|helper| self.start_helper(scope, share(helper), &print)).collect();
            for &(run, helper) in &runs {
                // What a helper could not print is printed here, to fail as it would without helpers.
                match helper.and_then(|helper| helpers[helper].recv().ok()) {
                    Some(printed) => self.adopt(printed),
                    None => print(self, run),
                }
            }
        });
    }

    fn adopt(&mut self, Printed { text, unnumbered, resource_keys }: Printed) {
        let mut start = 0;
        for (end, id) in unnumbered {
            self.out.extend_from_slice(&text[start..end]);
            self.distinct_number(id);
            start = end;
        }
        self.out.extend_from_slice(&text[start..]);
        self.resource_keys.extend(resource_keys);
        self.flush_if_full();
    }

    fn start_helper<'scope, R: Send + 'scope>(
        &self,
        scope: &'scope Scope<'scope, '_>,
        runs: Vec<R>,
        print: &'scope (impl Fn(&mut Self, R) + Sync),
    ) -> Receiver<Printed>
    where
        'm: 'scope,
    {
        let (sender, receiver) = sync_channel(4);
        let Self { context, registry, budget, extras, is_verified, indent, default_dialect, .. } = *self;
        let (options, aliases) = (self.options.clone(), self.aliases.names());
        let (names, shadows) = (Arc::clone(&self.names), self.shadows.clone());
        let help = move || {
            let plain = Printer::new(context, registry, options, budget);
            let mut printer =
                Printer { extras, is_verified, indent, default_dialect, aliases, names, shadows, ..plain };
            for run in runs {
                printer.out.reserve(2 * RUN_BYTES);
                printer.unnumbered = Some(Vec::new());
                print(&mut printer, run);
                let printed = Printed {
                    text: std::mem::take(&mut printer.out),
                    unnumbered: printer.unnumbered.take().unwrap_or_default(),
                    resource_keys: std::mem::take(&mut printer.resource_keys),
                };
                if printer.failure.is_some() || sender.send(printed).is_err() {
                    return;
                }
            }
        };
        // Without the thread its channel is closed, and the main printer prints everything.
        let _ = std::thread::Builder::new().spawn_scoped(scope, help);
        receiver
    }
}
