//! `irglot find`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use irglot::Document;
use irglot::tools::{Kernel, Origin, Query};
use serde::Serialize;

use crate::input::ReadArguments;
use crate::output::Output;
use crate::report::show_diagnostics;
use crate::status::{Failure, Status};
use crate::tool::{Style, for_each_document, write_json};

/// The length at which an op's line is cut for people.
const LONGEST_LINE: usize = 400;

/// List the ops that have a name, a type, an attribute or an operand
#[derive(clap::Args)]
#[command(
    after_help = "In a pattern, `*` is any text and `?` any character. The status is 1 when nothing is found.\n\n\
                        Example:\n  irglot find 'all-*' train.hlo --type bf16"
)]
pub struct Arguments {
    /// The op's name, with or without its dialect
    pattern: String,

    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// Require an operand or a result whose type contains this
    #[arg(long = "type", value_name = "PATTERN")]
    types: Vec<String>,

    /// Require an attribute, and perhaps a part of its value; `loc` and `metadata` name the location
    #[arg(long = "attr", value_name = "NAME[=VALUE]")]
    attributes: Vec<String>,

    /// Require an operand with this name or made by such an op, or a use of `@symbol`
    #[arg(long, value_name = "PATTERN")]
    uses: Vec<String>,

    /// Require that this line of the source program, or any in this file, is on the op's stack
    #[arg(long, value_name = "FILE[:LINE]")]
    source: Vec<String>,

    /// Show each op's name in the source program, and the stack that made it
    #[arg(long)]
    stack: bool,

    /// How to show the ops
    #[arg(long, value_enum, default_value_t)]
    format: Style,

    #[command(flatten)]
    read: ReadArguments,
}

/// An op in JSON.
#[derive(Serialize)]
struct Row<'r> {
    file: &'r str,
    line: usize,
    /// For an op in the kernel of the call on `line`, its line in that.
    #[serde(skip_serializing_if = "Option::is_none")]
    kernel_line: Option<usize>,
    op: &'r str,
    text: &'r str,
    #[serde(flatten)]
    origin: Option<Origin>,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let mut query = Query::new(&arguments.pattern);
    query = arguments.types.iter().fold(query, |query, pattern| query.with_type(pattern));
    query = arguments.attributes.iter().fold(query, |query, pattern| query.with_attribute(pattern));
    query = arguments.uses.iter().fold(query, |query, pattern| query.using(pattern));
    query = arguments.source.iter().fold(query, |query, place| query.with_source(place));
    let (mut out, mut has_found) = (Output::create(None)?, false);
    let status = for_each_document(&arguments.paths, &arguments.read, |document| {
        let file = document.source().name();
        has_found |= show_found(&mut out, arguments, &query, document, file, None)?;
        let mut reported = HashSet::new();
        for Kernel { line, document: kernel, .. } in &document.kernels() {
            if reported.insert(Arc::as_ptr(kernel)) {
                show_diagnostics(kernel)?;
            }
            has_found |= show_found(&mut out, arguments, &query, kernel, file, Some(*line))?;
        }
        out.flush()
    })?;
    out.finish().map(|()| status.max(Status::fine_if(has_found)))
}

/// Shows the ops that meet the query, and gives whether there are any. A kernel has the line of its `call`.
fn show_found(
    out: &mut Output,
    arguments: &Arguments,
    query: &Query,
    document: &Document,
    file: &str,
    call: Option<usize>,
) -> io::Result<bool> {
    let mut found = document.find(query);
    found.retain(|op| !op.span().is_empty());
    for &op in &found {
        let origin = arguments.stack.then(|| document.origin(op));
        let own_line = document.source().line_number(op.span().start());
        let (line, kernel_line) = (call.unwrap_or(own_line), call.map(|_| own_line));
        let line_end = document.source().line_at(op.span().start()).end();
        let text = &op.text()[..op.span().len().min(line_end - op.span().start())];
        let shown = &text[..text.floor_char_boundary(LONGEST_LINE)];
        match arguments.format {
            Style::Json => write_json(out, &Row { file, line, kernel_line, op: op.name(), text, origin })?,
            Style::Human => {
                let inside = kernel_line.map_or(String::new(), |line| format!(" kernel line {line}:"));
                writeln!(out, "{file}:{line}:{inside} {shown}{}", if shown == text { "" } else { "…" })?;
                let Origin { op_name, stack, .. } = origin.unwrap_or_default();
                op_name.iter().try_for_each(|name| writeln!(out, "    {name}"))?;
                stack.iter().try_for_each(|frame| writeln!(out, "    at {frame}"))?;
            }
        }
    }
    Ok(!found.is_empty())
}
