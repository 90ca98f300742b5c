//! Tells the modules in a folder from all else that lies there.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use irglot_syntax::{Source, decompressed};

use crate::languages::bytecode::is_bytecode;
use crate::{Language, detect, near_miss};

/// A file without a known extension is read no further than this unless it starts as IR.
const HEAD: u64 = 256 << 10;

/// Opens a file that was found in a folder with `open`, if it is IR as it stands: no script, report, weights,
/// Markdown or pass log.
pub fn open_if_module(
    path: &Path,
    open: impl FnOnce(&Path) -> io::Result<Source>,
) -> io::Result<Option<Source>> {
    let by_extension = Language::from_extension(path);
    if by_extension.is_none() {
        let mut head = Vec::new();
        // Damage further on counts only in a module, and then it is met again.
        let _ = decompressed(File::open(path)?)?.take(HEAD).read_to_end(&mut head);
        match Source::from_bytes("", head) {
            Ok(head) if irglot_hlo::is_protobuf(&head) => return open(path).map(Some),
            Ok(head) if detect::starts_as_ir(head.text()) || is_bytecode(&head) => {}
            _ => return Ok(None),
        }
    }
    let source = open(path)?;
    let is_module = match by_extension {
        // MySQL, Keil and others have `.opt` files too.
        Some(Language::Alive) => detect::has_alive_arrow(source.text()),
        Some(_) => true,
        None => near_miss::before_parsing(&source).is_none(),
    };
    Ok((is_module && !near_miss::is_pass_log(&source)).then_some(source))
}
