//! Tells the modules in a folder from all else that lies there.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use irglot_syntax::{Source, decompressed};

use crate::{Language, detect, near_miss};

/// A file without a known extension is read no further than this unless it starts as IR.
const HEAD: u64 = 256 << 10;

/// Opens a file that was found in a folder, unless it is something other than a module: a script,
/// a report, weights, or a pass log.
pub fn open_if_module(path: impl AsRef<Path>) -> io::Result<Option<Source>> {
    let path = path.as_ref();
    if Language::from_extension(path).is_some() {
        return Ok(Some(Source::open(path)?).filter(|source| !near_miss::is_pass_log(source)));
    }
    let mut head = Vec::new();
    // Damage further on counts only in a module, and then it is met again.
    let _ = decompressed(File::open(path)?)?.take(HEAD).read_to_end(&mut head);
    if !Source::from_bytes("", head).is_ok_and(|head| detect::starts_as_ir(&head)) {
        return Ok(None);
    }
    let source = Source::open(path)?;
    Ok((near_miss::before_parsing(&source).is_none() && !near_miss::is_pass_log(&source)).then_some(source))
}
