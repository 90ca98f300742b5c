//! The language server. Only this crate knows the protocol; one file holds each kind of answer.

mod completion;
mod file;
mod highlight;
mod names;
mod navigation;
mod outline;
mod server;
mod text;

use std::io;

/// Serves on standard input and output until the editor says to exit. Says whether it asked for a
/// shutdown first, as it should.
pub fn serve(options: irglot::Options) -> io::Result<bool> {
    let (connection, threads) = lsp_server::Connection::stdio();
    let is_orderly = server::run(&connection, options).map_err(io::Error::other)?;
    drop(connection);
    threads.join()?;
    Ok(is_orderly)
}
