//! Runs long work beside Python's other threads.

use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The threads, and the process that has them. A child that `multiprocessing` forks inherits a pool
/// without its threads, and with rayon's global one would wait for them for ever.
static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);

/// The token shows that this thread holds the GIL, so that none forks while the lock is taken.
fn pool(_: Python<'_>) -> PyResult<&'static ThreadPool> {
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    match *kept {
        Some((process, pool)) if process == std::process::id() => Ok(pool),
        _ => {
            let pool = ThreadPoolBuilder::new().stack_size(16 << 20).build();
            let pool = pool.map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?;
            Ok(kept.insert((std::process::id(), Box::leak(Box::new(pool)))).1)
        }
    }
}

pub fn without_gil<T: Send>(python: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let pool = pool(python)?;
    python.detach(|| pool.install(work))
}
