//! `irglot completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::status::{Failure, Status};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  irglot completions bash > ~/.local/share/bash-completion/completions/irglot"
)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    // The generator panics on a failed write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut crate::Arguments::command(), "irglot", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Status::Fine)
}
