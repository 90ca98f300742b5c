//! Shows diagnostics in the format the user chose.

mod opaque;
mod record;

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use irglot::{Diagnostic, Document, Source};
pub use opaque::OpaqueOps;
pub use record::{Record, sarif};

/// How diagnostics are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source lines, on standard error
    #[default]
    Human,
    /// One line each, on standard error
    Short,
    /// JSON Lines, on standard output
    Json,
}

impl Format {
    /// The text for `diagnostics`, to pass to [`Format::emit`].
    pub fn render(self, source: &Source, diagnostics: &[Diagnostic]) -> String {
        let one = |diagnostic: &Diagnostic| match self {
            Self::Human => {
                let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
                diagnostic.render(source, colour) + "\n\n"
            }
            Self::Short => diagnostic.render_short(source) + "\n",
            Self::Json => serde_json::to_string(&Record::new(source, diagnostic)).unwrap_or_default() + "\n",
        };
        diagnostics.iter().map(one).collect()
    }

    /// Writes rendered diagnostics to the stream that this format uses.
    pub fn emit(self, text: &str) -> io::Result<()> {
        match self {
            Self::Json => io::stdout().write_all(text.as_bytes()),
            Self::Human | Self::Short => io::stderr().write_all(text.as_bytes()),
        }
    }
}

/// Shows a document's diagnostics, for a command whose result is something else.
pub fn show_diagnostics(document: &Document) -> io::Result<()> {
    // The source of a binary file may not be made yet.
    if document.diagnostics().is_empty() {
        return Ok(());
    }
    Format::Human.emit(&Format::Human.render(document.source(), document.diagnostics()))
}
