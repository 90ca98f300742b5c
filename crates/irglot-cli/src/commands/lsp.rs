//! `irglot lsp`.

use std::path::PathBuf;

use irglot::Language;
use irglot_lsp::Settings;

use crate::status::{Failure, Status};

/// Run the language server on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot lsp --dialect toy.dialect    # as an editor's server command")]
pub struct Arguments {
    /// The syntax of every file [default: detected]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Language>,

    /// Skip verification and type inference
    #[arg(long)]
    syntax_only: bool,

    /// Refuse the custom syntax of unknown MLIR dialects instead of reading it as opaque
    #[arg(long)]
    strict: bool,

    /// Load a dialect's definition, besides those that each file's irglot.toml lists
    #[arg(long, value_name = "FILE")]
    dialect: Vec<PathBuf>,

    /// Ignored; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let is_orderly = irglot_lsp::serve(Settings {
        syntax_only: arguments.syntax_only,
        strict: arguments.strict,
        language: arguments.lang,
        dialects: arguments.dialect.clone(),
    });
    Ok(Status::fine_if(is_orderly.map_err(|error| Failure::io("talk to the editor", &error))?))
}
