//! Long jobs on all cores, with their results in order as soon as they are known.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);

/// Runs `work` on each job, and passes the results to `consume` in the order of `jobs`, stopping at its first error.
/// Meanwhile `tick` is called several times a second.
pub fn for_each<Job: Sync, Output: Send, Error>(
    jobs: &[Job],
    work: impl Fn(&Job) -> Output + Sync,
    mut consume: impl FnMut(&Job, Output) -> Result<(), Error>,
    tick: impl Fn(),
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..rayon::current_num_threads().min(jobs.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if jobs.get(index).is_none_or(|job| sender.send((index, work(job))).is_err()) {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let (mut early, mut consumed) = (BTreeMap::new(), 0);
        loop {
            match results.recv_timeout(TICK) {
                Ok((index, output)) => _ = early.insert(index, output),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            tick();
            while let Some(output) = early.remove(&consumed) {
                consume(&jobs[consumed], output)?;
                consumed += 1;
            }
        }
    })
}
