//! What each fuzz target does with its bytes.

use std::path::PathBuf;

use irglot::tools::PassLog;
use irglot::{Dialects, Document, Formatting, Language, Options, PrintOptions, Source};

/// Parses, verifies, renders the diagnostics, prints and formats.
pub fn document(bytes: &[u8], language: Language) {
    let Ok(source) = Source::from_bytes("fuzz", bytes.to_vec()) else { return };
    let document = Document::parse(source, &Options::new().language(language));
    for diagnostic in document.diagnostics().iter().take(3) {
        diagnostic.render(document.source(), false);
    }
    let _ = document.to_text(&PrintOptions::new());
    document.stats();
    Formatting::of(document.source(), language).apply(document.source());
}

fn file_with(bytes: &[u8]) -> PathBuf {
    let path = std::env::temp_dir().join(format!("irglot-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).expect("the temporary folder is writable");
    path
}

/// Reads a definition, and compiles every item of it.
pub fn notation(bytes: &[u8]) {
    let _ = Dialects::new().load(&[file_with(bytes)]);
}

/// Splits a log into its dumps, and compares them.
pub fn pass_log(bytes: &[u8]) {
    let _ = PassLog::open(file_with(bytes), &Options::new(), None);
}
