//! `irglot fmt`.

use std::path::PathBuf;

use irglot::{Formatting, Language, Source};

use crate::input::ExcludeArguments;
use crate::report::Format;
use crate::rewrite::{RewriteArguments, Rewritten};
use crate::status::{Failure, Status};

/// Format files in place, changing only white space
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot fmt --check test/")]
pub struct Arguments {
    /// Files, and folders to search for .mlir, .hlo, .relay, .rly and .opt; `-` formats standard input to
    /// standard output
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rewrite: RewriteArguments,

    /// The language [default: detected]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Language>,

    #[command(flatten)]
    exclude: ExcludeArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    arguments.rewrite.run(&arguments.exclude.inputs(&arguments.paths)?, |_, source| format(source, arguments))
}

fn format(source: &Source, arguments: &Arguments) -> Result<Rewritten, Failure> {
    let language = arguments.lang.or_else(|| Language::detect(source));
    let formatting = Formatting::of(source, arguments.lang);
    let is_blank = source.content().format().is_text() && source.text().trim().is_empty();
    if language.is_none() && !is_blank {
        let near_miss =
            formatting.warnings().iter().find(|found| found.code().as_str().starts_with("input/"));
        return Err(Failure::new(match near_miss.and_then(|found| Some((found.message(), found.help()?))) {
            Some((message, help)) => format!("{}: {message}\nhelp: {help}", source.name()),
            None => format!("{} does not look like IR; `--lang` names its language", source.name()),
        }));
    }
    Ok(Rewritten {
        content: (formatting.edits().len() > 0).then(|| formatting.apply(source)),
        remarks: Format::Human.render(source, formatting.warnings()),
        has_errors: false,
    })
}
