//! Maps a large file into memory, for as long as nobody can change it.
//!
//! Copying a file of weights takes as long as checking it. But mapped bytes change with the file, and are gone
//! if it is cut. So a mapping has a lease: Linux holds up whoever opens the file to write, and signals this
//! process, which then ends with an error.
//!
//! The pages that a parser has passed are unmapped, so the process does not hold both a dump and its IR. They stay in
//! the system's file cache for as long as that has room.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bytes::Bytes;
use irglot::Content;
use memmap2::{Mmap, UncheckedAdvice};
use signal_hook::{SigId, low_level};

use crate::status::Status;

/// Below this size a read is as fast as a mapping.
const SMALLEST: u64 = 1 << 20;

/// The fields are dropped in order, so the lease outlasts the mapping.
struct Mapping {
    bytes: Mmap,
    _watch: Watch,
    _leased: File,
}

impl Mapping {
    /// Unmaps the pages of `passed`, if it is a part of the file.
    fn release(&self, passed: &[u8]) {
        if let Some(start) = passed.first().and_then(|first| self.bytes.element_offset(first)) {
            // SAFETY: the mapping is shared and read-only, so a page comes back as it was when it is read again.
            _ = unsafe { self.bytes.unchecked_advise_range(UncheckedAdvice::DontNeed, start, passed.len()) };
        }
    }
}

struct SharedMapping(Arc<Mapping>);

impl AsRef<[u8]> for SharedMapping {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}

/// The handler that answers a broken lease.
struct Watch(SigId);

impl Drop for Watch {
    fn drop(&mut self) {
        low_level::unregister(self.0);
    }
}

/// The content of a large file, if the system grants a lease on it: it is the user's own, and nobody is writing it.
pub fn map(path: &Path) -> Option<io::Result<Content>> {
    let mapping = Arc::new(leased(path)?);
    // A compressed file needs its mapping only until it is unpacked.
    let while_needed = Arc::downgrade(&mapping);
    let release = move |passed: &[u8]| while_needed.upgrade().iter().for_each(|it| it.release(passed));
    Some(Content::new(Bytes::from_owner(SharedMapping(mapping))).map(|content| content.with_release(release)))
}

fn leased(path: &Path) -> Option<Mapping> {
    // A file with several names is rewritten in place, which would break this process's own lease.
    path.metadata().ok().filter(|file| file.is_file() && file.len() >= SMALLEST && file.nlink() == 1)?;
    let file = File::open(path).ok()?;
    let descriptor = file.as_raw_fd();
    // The signal would kill the process until the handler below is there. One that was once handled is ignored.
    signal_hook::flag::register(libc::SIGIO, Arc::new(AtomicBool::new(false))).ok().map(Watch)?;
    let message = format!("error: cannot read {}: another program is changing it\n", path.display());
    // SAFETY: the descriptor is open for as long as anything calls this, and the call only asks.
    let is_leased = move || unsafe { libc::fcntl(descriptor, libc::F_GETLEASE) } == libc::F_RDLCK;
    let end_if_broken = move || {
        if !is_leased() {
            // SAFETY: the pointer and the length are those of a live string.
            unsafe { libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len()) };
            low_level::exit(u8::from(Status::Trouble).into());
        }
    };
    // SAFETY: the descriptor is open, and the call touches no memory.
    if unsafe { libc::fcntl(descriptor, libc::F_SETLEASE, libc::F_RDLCK) } != 0 {
        return None;
    }
    // SAFETY: the handler calls only `fcntl`, `write` and `_exit`, which a signal handler may.
    let watch = Watch(unsafe { low_level::register(libc::SIGIO, end_if_broken) }.ok()?);
    // SAFETY: while the lease holds, nobody can write to the file or cut it. If it holds now, then the
    // handler ends the process before a writer is let in.
    let bytes = is_leased().then(|| unsafe { Mmap::map(&file) })?.ok()?;
    Some(Mapping { bytes, _watch: watch, _leased: file })
}
