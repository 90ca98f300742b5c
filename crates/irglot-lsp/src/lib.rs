//! The language server. Only this crate knows the protocol; one file holds each kind of answer.
//!
//! This is a part of the `irglot` command, and has no stable interface.

mod client;
mod completion;
mod diagnostics;
mod file;
mod formatting;
mod highlight;
mod inbox;
mod mentions;
mod names;
mod navigation;
mod outline;
mod project;
mod rename;
mod scopes;
mod server;
mod symbols;
mod text;
mod transport;
mod types;

use std::io;
use std::path::PathBuf;

/// What the command line says about every file.
#[derive(Debug, Default)]
pub struct Settings {
    /// Whether to skip verification and type inference.
    pub syntax_only: bool,
    /// Whether to refuse what would be read as opaque.
    pub strict: bool,
    /// The language, unless it is to be detected.
    pub language: Option<irglot::Language>,
    /// Definitions of dialects, besides those that a file's `irglot.toml` lists.
    pub dialects: Vec<PathBuf>,
}

/// Serves on standard input and output until the editor says to exit. Says whether it asked for a
/// shutdown first, as it should.
pub fn serve(settings: Settings) -> io::Result<bool> {
    let (connection, writer) = transport::stdio();
    let is_orderly = server::run(&connection, settings).map_err(io::Error::other)?;
    drop(connection);
    writer.join().map_err(|_| io::Error::other("the writing thread failed"))??;
    Ok(is_orderly)
}

#[cfg(test)]
mod tests;
