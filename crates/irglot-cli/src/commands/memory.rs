//! `irglot memory`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::tools::{Memory, Place};
use irglot_syntax::counted;

use crate::input::ReadArguments;
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{Style, dumped_modules, load_buffer_assignment, read_one, status_of};
use crate::units::bytes;

/// Show the peak memory of a scheduled HLO module or an XLA dump folder, and what is live there
#[derive(clap::Args)]
#[command(
    after_help = "It is exact with XLA's buffer assignment, which `--xla_dump_to=DIR` writes, and else an estimate.\n\n\
                        Example:\n  irglot memory /tmp/xla-dump --module jit_train_step"
)]
pub struct Arguments {
    /// The file or folder; `-` is standard input
    path: Option<PathBuf>,

    /// Keep only the modules of a folder that have this name
    #[arg(long, value_name = "NAME")]
    module: Option<String>,

    /// How to show the figures
    #[arg(long, value_enum, default_value_t)]
    format: Style,

    /// The number of buffers to list; JSON has all
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let paths: Vec<Option<PathBuf>> = match arguments.path.as_deref().filter(|path| path.is_dir()) {
        Some(folder) => {
            dumped_modules(folder, arguments.module.as_deref())?.into_iter().map(|it| Some(it.path)).collect()
        }
        None => vec![arguments.path.clone()],
    };
    let (mut status, mut reports) = (Status::Fine, Vec::new());
    for path in paths {
        let Some(document) = read_one(path.as_deref(), &arguments.read)? else {
            status = Status::No;
            continue;
        };
        let document = std::mem::ManuallyDrop::into_inner(document);
        load_buffer_assignment(&document, path.as_deref())?;
        status = status.max(status_of(&document));
        let Some(memory) = document.memory() else {
            writeln!(io::stderr(), "error: {} is no whole, scheduled HLO module", document.source().name())?;
            writeln!(
                io::stderr(),
                "help: use the module after optimizations, as `compile().as_text()` gives it"
            )?;
            status = Status::No;
            continue;
        };
        reports.push(memory);
    }
    reports.sort_by_key(|memory| std::cmp::Reverse(memory.peak_bytes));
    let mut out = Output::create(None)?;
    for memory in &reports {
        match arguments.format {
            Style::Json => writeln!(out, "{}", memory.to_json())?,
            Style::Human => show(&mut out, memory, arguments.top)?,
        }
    }
    out.finish().map(|()| status)
}

fn place(place: &Place) -> String {
    let origin = place.source.as_ref().or(place.op_name.as_ref());
    format!(
        "%{} at line {}{}",
        place.name,
        place.line,
        origin.map(|it| format!(" ({it})")).unwrap_or_default()
    )
}

fn show(out: &mut Output, memory: &Memory, top: usize) -> io::Result<()> {
    let basis = match memory.exact {
        true => "from XLA's buffer assignment",
        false => "estimated by liveness, without XLA's buffer assignment",
    };
    writeln!(out, "{}: {} at the peak, {basis}", memory.file, bytes(memory.peak_bytes))?;
    if let Some(at) = &memory.peak_at {
        writeln!(out, "{} are live during {}:", bytes(memory.live_bytes), place(at))?;
    }
    for it in memory.live.iter().take(top) {
        write!(out, "{:>12}  {:9}  {} {}", bytes(it.padded_bytes), it.kind, it.ty, place(&it.place))?;
        if it.bytes < it.padded_bytes {
            write!(out, "; {} without padding", bytes(it.bytes))?;
        }
        writeln!(out)?;
    }
    if let Some(rest) = memory.live.get(top..).filter(|rest| !rest.is_empty()) {
        let sum = rest.iter().map(|it| it.padded_bytes).fold(0, u128::saturating_add);
        writeln!(out, "{:>12}  in {}", bytes(sum), counted(rest.len(), "other buffer"))?;
    }
    memory.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))
}
