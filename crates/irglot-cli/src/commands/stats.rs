//! `irglot stats`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use irglot::Document;
use serde_json::json;

use crate::input::{Input, ReadArguments};
use crate::report::{Format, show_diagnostics};
use crate::status::{Failure, Status};

/// Count the ops in files and folders
#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// How to show the counts
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let mut status = Status::Fine;
    for input in Input::all(&arguments.paths)? {
        let Some(source) = input.open_if_ir()? else { continue };
        let document = Document::parse(source, &arguments.read.options(&input)?);
        show_diagnostics(&document)?;
        if document.has_errors() {
            status = Status::No;
            continue;
        }
        let (mut ops, mut opaque_ops) = (BTreeMap::new(), 0);
        for op in document.ir().walk() {
            *ops.entry(op.name()).or_insert(0) += 1;
            opaque_ops += usize::from(op.is_opaque());
        }
        if arguments.format == Format::Json {
            let (file, language) = (document.source().name(), document.language().name());
            let row = json!({"file": file, "language": language, "ops": ops, "opaque_ops": opaque_ops});
            writeln!(io::stdout(), "{row}")?;
        } else {
            ops.iter().try_for_each(|(name, count)| writeln!(io::stdout(), "{count:8} {name}"))?;
        }
    }
    Ok(status)
}
