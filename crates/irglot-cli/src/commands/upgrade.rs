//! `irglot upgrade`.

use std::path::PathBuf;

use irglot::{Diagnostic, Release, Upgrade};

use crate::input::{ExcludeArguments, ReadArguments};
use crate::report::Format;
use crate::rewrite::{RewriteArguments, Rewritten};
use crate::status::{Failure, Status};

/// Rewrite MLIR files in place for a later release of LLVM, keeping comments, names and layout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot upgrade --llvm 17 --diff test/")]
pub struct Arguments {
    /// Files, and folders to search for .mlir; `-` upgrades standard input to standard output
    paths: Vec<PathBuf>,

    /// The release to write for: 22 or 24
    #[arg(long, value_name = "N", default_value = "22", value_parser = written_release)]
    to: Release,

    #[command(flatten)]
    rewrite: RewriteArguments,

    #[command(flatten)]
    exclude: ExcludeArguments,

    #[command(flatten)]
    read: ReadArguments,
}

fn written_release(text: &str) -> Result<Release, String> {
    let release = text.parse().ok().filter(|release| [Release::TODAY, Release::NEWEST].contains(release));
    release.ok_or_else(|| format!("irglot writes {} and {}", Release::TODAY, Release::NEWEST))
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    arguments.rewrite.run(&arguments.exclude.inputs(&arguments.paths)?, |input, source| {
        let upgrade = Upgrade::of(source.clone(), &arguments.read.options(input)?, arguments.to);
        Ok(Rewritten {
            content: (upgrade.edits().len() > 0).then(|| upgrade.apply()),
            remarks: Format::Human.render(source, upgrade.diagnostics()),
            has_errors: upgrade.diagnostics().iter().any(Diagnostic::is_error),
        })
    })
}
