//! `irglot lsp`.

use crate::input::{Input, ReadArguments};
use crate::status::{Failure, Status};

/// Run the language server on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example, in Neovim:\n  :lua vim.lsp.start({cmd = {'irglot', 'lsp'}})")]
pub struct Arguments {
    /// Ignored; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let is_orderly = irglot_lsp::serve(arguments.read.options(&Input::Stdin)?);
    Ok(Status::fine_if(is_orderly.map_err(|error| Failure::io("talk to the editor", &error))?))
}
