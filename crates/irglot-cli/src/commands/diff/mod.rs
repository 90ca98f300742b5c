//! `irglot diff`.

mod cost;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use irglot::Document;
use irglot::tools::DumpedModule;
use serde::Serialize;

use crate::changes::ChangeWriter;
use crate::input::{Input, ReadArguments};
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{Style, dumped_modules, load_buffer_assignment, reported, status_of, with_ops, write_json};

/// Show what changed between two programs, whatever their names, aliases, locations and spelling
#[derive(clap::Args)]
#[command(after_help = "The status is 1 when they differ.\n\nExample:\n  irglot diff before.mlir after.mlir")]
pub struct Arguments {
    /// The old program, or an XLA dump folder; `-` is standard input
    old: PathBuf,

    /// The new program or folder; `-` is standard input
    new: PathBuf,

    /// Compare what the programs cost: FLOPs, collectives, overlap, copies, donation and peak memory
    #[arg(long)]
    cost: bool,

    /// The number of changes that `--cost` lists; JSON has all
    #[arg(long, value_name = "N", default_value_t = 16, requires = "cost")]
    top: usize,

    /// Keep only the modules of two folders that have this name
    #[arg(long, value_name = "NAME")]
    module: Option<String>,

    /// How to show the changes
    #[arg(long, value_enum, default_value_t)]
    format: Style,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    if arguments.old == Path::new("-") && arguments.new == Path::new("-") {
        return Err(Failure::new("only one of the two programs can be standard input"));
    }
    let mut out = Output::create(None)?;
    let status = match (arguments.old.is_dir(), arguments.new.is_dir()) {
        (false, false) => compare_files(arguments, &arguments.old, &arguments.new, None, &mut out)?,
        (true, true) => compare_folders(arguments, &mut out)?,
        _ => return Err(Failure::new("give two files, or two folders")),
    };
    out.finish().map(|()| status)
}

/// A report in JSON, with the name of its module if it is of two folders.
#[derive(Serialize)]
struct Row<'r, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<&'r str>,
    #[serde(flatten)]
    report: T,
}

/// Pairs modules by name, and those of one name in order.
fn compare_folders(arguments: &Arguments, out: &mut Output) -> Result<Status, Failure> {
    let name = arguments.module.as_deref();
    let (old, mut new) = (dumped_modules(&arguments.old, name)?, dumped_modules(&arguments.new, name)?);
    let (mut status, mut unpaired) = (Status::Fine, Vec::new());
    for module in old {
        let Some(position) = new.iter().position(|other| other.name() == module.name()) else {
            unpaired.push((module, "old"));
            continue;
        };
        let other = new.remove(position);
        if arguments.format == Style::Human {
            writeln!(out, "== {} → {}", module.id, other.id)?;
        }
        status = status.max(compare_files(arguments, &module.path, &other.path, Some(module.name()), out)?);
    }
    unpaired.extend(new.into_iter().map(|module| (module, "new")));
    unpaired.iter().try_for_each(|(module, side)| show_unpaired(out, module, side, arguments.format))?;
    Ok(status.max(Status::fine_if(unpaired.is_empty())))
}

fn show_unpaired(out: &mut Output, module: &DumpedModule, side: &str, style: Style) -> io::Result<()> {
    #[derive(Serialize)]
    struct Unpaired<'u> {
        only_in: &'u str,
    }
    match style {
        Style::Human => writeln!(out, "== {} is only in the {side} folder", module.id),
        Style::Json => {
            write_json(out, &Row { module: Some(module.name()), report: Unpaired { only_in: side } })
        }
    }
}

/// Files with several parts are compared part by part.
fn compare_files(
    arguments: &Arguments,
    old: &Path,
    new: &Path,
    module: Option<&str>,
    out: &mut Output,
) -> Result<Status, Failure> {
    let read = |path: &Path| -> Result<Vec<Document>, Failure> {
        let parts = with_ops(Input::single(Some(path))?.parse(&arguments.read)?);
        parts
            .iter()
            .filter(|_| arguments.cost)
            .try_for_each(|part| load_buffer_assignment(part, Some(path)))?;
        Ok(parts)
    };
    let (old, new) = rayon::join(|| read(old), || read(new));
    let (old, new) = (old?, new?);
    if old.len() != new.len() {
        return Err(Failure::new(format!(
            "the files have {} and {} parts; choose one with `--part N`",
            old.len(),
            new.len()
        )));
    }
    let mut status = Status::Fine;
    for (old, new) in old.iter().zip(&new) {
        let are_read = reported(old)? & reported(new)?;
        let is_same = are_read && compare(arguments, old, new, module, out)?;
        status = status.max(Status::fine_if(is_same)).max(status_of(old)).max(status_of(new));
    }
    if module.is_none() {
        // The end of the process frees them much faster.
        std::mem::forget((old, new));
    }
    Ok(status)
}

/// Shows the differences, and gives whether there are none.
fn compare(
    arguments: &Arguments,
    old: &Document,
    new: &Document,
    module: Option<&str>,
    out: &mut Output,
) -> Result<bool, Failure> {
    let (one, other) = (old.language().current(), new.language().current());
    if one != other {
        return Err(Failure::new(format!("cannot compare {one} with {other}")));
    }
    if arguments.cost {
        let report = &old.cost_diff(new);
        match arguments.format {
            Style::Human => cost::show(out, report, arguments.top)?,
            Style::Json => write_json(out, &Row { module, report })?,
        }
        return Ok(report.is_empty());
    }
    let mut writer = match arguments.format {
        Style::Human => ChangeWriter::new(out),
        Style::Json => ChangeWriter::of_json(out, module)?,
    };
    // The outcome of writing the changes so far, if there are any.
    let mut written = None;
    let not_compared = old.for_each_change(new, |change| {
        written = Some(written.take().unwrap_or(Ok(())).and_then(|()| writer.write(change)));
    });
    let is_same = written.transpose()?.is_none();
    writer.finish(&not_compared)?;
    Ok(is_same)
}
