//! The bytes of a file, before anything is read from them.

mod compression;
mod format;

use std::fs::File;
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
pub use compression::decompressed;
use encoding_rs_io::DecodeReaderBytesBuilder;
pub use format::Format;

use crate::limits;

/// The bytes of a file, uncompressed, with the name of their format. It is cheap to clone.
#[derive(Clone)]
pub struct Content {
    bytes: Bytes,
    format: Format,
    is_compressed: bool,
    release: Option<Arc<Release>>,
}

/// Told of bytes that a reader has passed.
type Release = dyn Fn(&[u8]) + Send + Sync + RefUnwindSafe;

pub(crate) fn check_size(bytes: usize) -> io::Result<()> {
    if bytes > limits::SOURCE_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "past the limit of 4 GiB for one input"));
    }
    Ok(())
}

/// All of a stream that is within the limit on size. `expected` bytes are allocated at once.
pub(crate) fn read_all(reader: impl Read, expected: usize) -> io::Result<Vec<u8>> {
    check_size(expected)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected)?;
    reader.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len())?;
    Ok(bytes)
}

/// A stream that starts with UTF-16's byte-order mark as UTF-8, and any other as it is.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

impl Content {
    /// Takes bytes as they were saved. Unless they are gzip or zstd, they are not copied.
    pub fn new(saved: impl Into<Bytes>) -> io::Result<Self> {
        let mut bytes = saved.into();
        let is_compressed = compression::is_compressed(&bytes);
        if is_compressed {
            let unpacked = read_all(decompressed(&*bytes)?, 0)?;
            bytes = unpacked.into();
        }
        check_size(bytes.len())?;
        Ok(Self { format: Format::of(&bytes), bytes, is_compressed, release: None })
    }

    /// Reads a stream to its end.
    pub fn read(reader: impl Read) -> io::Result<Self> {
        Self::new(read_all(reader, 0)?)
    }

    /// Reads a file into memory, so nothing that later happens to the file matters.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = File::open(path)?;
        let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        Self::new(read_all(file, size)?)
    }

    pub(crate) fn of_text(bytes: Bytes) -> Self {
        Self { bytes, format: Format::Text, is_compressed: false, release: None }
    }

    /// Has `release` called with long stretches of text that a parser has passed. They may be a copy of these
    /// bytes, and may yet be read again. The owner of a mapped file can give up their pages.
    #[must_use]
    pub fn with_release(self, release: impl Fn(&[u8]) + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self { release: Some(Arc::new(release)), ..self }
    }

    pub(crate) fn release(&self, passed: &[u8]) {
        self.release.iter().for_each(|release| release(passed));
    }

    /// The bytes. A [slice](Bytes::slice) of them shares their memory, so a blob needs no copy.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// What the first bytes say that this is.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the file was gzip or zstd.
    pub fn is_compressed(&self) -> bool {
        self.is_compressed
    }
}

impl std::fmt::Debug for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Content({:?}, {} bytes)", self.format, self.bytes.len())
    }
}
