//! `irglot stats`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::tools::{CollectiveStats, Stats};
use irglot_syntax::counted;

use crate::input::ReadArguments;
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{Style, for_each_document};
use crate::units::{bytes, flops};

/// The groups of one collective, and the devices of one group, that are shown to people.
const SHOWN_GROUPS: usize = 4;
const SHOWN_DEVICES: usize = 8;

/// Count ops, constant bytes, FLOPs and the bytes of collectives
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot stats train.hlo")]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// How to show the figures
    #[arg(long, value_enum, default_value_t)]
    format: Style,

    /// List FLOPs and collectives by line of the source program; JSON always has that
    #[arg(long, value_name = "WHAT", value_parser = ["source"])]
    by: Option<String>,

    /// The number of kinds of op, of collectives and of source lines to list; JSON has all
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let mut out = Output::create(None)?;
    let mut write = |stats: Stats| {
        match arguments.format {
            Style::Json => writeln!(out, "{}", stats.to_json())?,
            Style::Human if arguments.by.is_some() => show_by_source(&mut out, &stats, arguments.top)?,
            Style::Human => show(&mut out, &stats, arguments.top)?,
        }
        out.flush()
    };
    // The figures of a file are those of all its parts.
    let mut of_file: Option<Stats> = None;
    let status = for_each_document(&arguments.paths, &arguments.read, |document| {
        let stats = document.stats();
        match &mut of_file {
            Some(earlier)
                if (&earlier.file, earlier.language) == (&stats.file, stats.language)
                    && document.source().line_number(0) > 1 =>
            {
                earlier.append(stats)
            }
            _ => of_file.replace(stats).map_or(Ok(()), &mut write)?,
        }
        Ok(())
    })?;
    of_file.map_or(Ok(()), write)?;
    out.finish().map(|()| status)
}

fn groups(collective: &CollectiveStats) -> String {
    let Some(count) = collective.group_count else {
        return if collective.groups_known { "all devices" } else { "unknown groups" }.to_owned();
    };
    let more = |is_cut: bool| if is_cut { "…" } else { "" };
    let listed = collective.groups.iter().take(SHOWN_GROUPS).map(|group| {
        let devices: Vec<String> = group.iter().take(SHOWN_DEVICES).map(i64::to_string).collect();
        format!(" {{{}{}}}", devices.join(","), more(group.len() > SHOWN_DEVICES))
    });
    let size = collective.group_size.map_or(String::new(), |size| format!(" of {size}"));
    let is_cut = count > collective.groups.len().min(SHOWN_GROUPS) as u64;
    let along = if collective.mesh_axes.is_empty() { "" } else { " along " };
    let axes = collective.mesh_axes.join(", ");
    format!(
        "{}{size}{along}{axes}:{}{}",
        counted(count as usize, "group"),
        listed.collect::<String>(),
        more(is_cut)
    )
}

fn show(out: &mut Output, stats: &Stats, top: usize) -> io::Result<()> {
    show_ops(out, stats, top)?;
    writeln!(out, "constants: {}", bytes(stats.constant_bytes))?;
    show_flops(out, stats)?;
    show_tensors(out, stats)?;
    show_collectives(out, stats, top)?;
    show_uncounted(out, stats)
}

fn show_by_source(out: &mut Output, stats: &Stats, top: usize) -> io::Result<()> {
    writeln!(out, "{} ({})", stats.file, stats.language)?;
    show_flops(out, stats)?;
    writeln!(out, "{:>12}  {:>16}  source", "FLOPs", "collectives")?;
    for it in stats.by_source.iter().take(top) {
        let collectives = match it.collectives {
            0 => String::new(),
            count => format!("{} in {count}", bytes(it.collective_bytes)),
        };
        let source = it.source.clone().unwrap_or_else(|| format!("unknown, as at line {}", it.line));
        writeln!(out, "{:>12}  {collectives:>16}  {source}", flops(it.flops()))?;
    }
    if let Some(rest) = stats.by_source.get(top..).filter(|rest| !rest.is_empty()) {
        let sum = rest.iter().map(|it| it.flops()).fold(0, u128::saturating_add);
        writeln!(out, "{:>12}  {:16}  {}", flops(sum), "", counted(rest.len(), "other line"))?;
    }
    show_uncounted(out, stats)
}

/// ` (model.py:11)`
fn from(source: Option<&String>) -> String {
    source.map(|source| format!(" ({source})")).unwrap_or_default()
}

fn show_uncounted(out: &mut Output, stats: &Stats) -> io::Result<()> {
    if !stats.uncounted.is_empty() {
        writeln!(out, "not counted exactly:")?;
    }
    stats
        .uncounted
        .iter()
        .try_for_each(|it| writeln!(out, "{:12}  {} from line {}: {}", it.count, it.op, it.line, it.reason))
}

fn show_ops(out: &mut Output, stats: &Stats, top: usize) -> io::Result<()> {
    let total = counted(stats.ops.values().sum(), "op");
    let opaque =
        if stats.opaque_ops > 0 { format!(", {} of them opaque", stats.opaque_ops) } else { String::new() };
    writeln!(out, "{} ({}): {total}{opaque}", stats.file, stats.language)?;
    let mut ops: Vec<_> = stats.ops.iter().collect();
    ops.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    ops.iter().take(top).try_for_each(|(name, count)| writeln!(out, "{count:12}  {name}"))?;
    if let Some(rest) = ops.get(top..).filter(|rest| !rest.is_empty()) {
        let count: usize = rest.iter().map(|&(_, count)| count).sum();
        writeln!(out, "{count:12}  of {}", counted(rest.len(), "other kind"))?;
    }
    Ok(())
}

fn show_flops(out: &mut Output, stats: &Stats) -> io::Result<()> {
    write!(
        out,
        "FLOPs: {} in dots, {} in convolutions",
        flops(stats.dot_flops),
        flops(stats.convolution_flops)
    )?;
    if stats.declared_flops > 0 {
        write!(out, ", {} declared by kernels", flops(stats.declared_flops))?;
    }
    writeln!(
        out,
        "{}",
        if stats.partitioned { "" } else { " (of all devices: the program is not partitioned yet)" }
    )
}

fn show_tensors(out: &mut Output, stats: &Stats) -> io::Result<()> {
    if !stats.largest_tensors.is_empty() {
        writeln!(out, "largest tensors:")?;
    }
    for it in &stats.largest_tensors {
        write!(
            out,
            "{:>12}  {} ({} from line {}",
            bytes(it.padded_bytes),
            it.ty,
            counted(it.count, "value"),
            it.line
        )?;
        it.source.iter().try_for_each(|source| write!(out, ", {source}"))?;
        if it.bytes < it.padded_bytes {
            write!(out, "; {} without padding", bytes(it.bytes))?;
        }
        writeln!(out, ")")?;
    }
    Ok(())
}

fn show_collectives(out: &mut Output, stats: &Stats, top: usize) -> io::Result<()> {
    if !stats.collectives.is_empty() {
        let sum = stats.collectives.iter().map(CollectiveStats::traffic).fold(0, u128::saturating_add);
        writeln!(out, "collectives: {}, with {} from each device", stats.collectives.len(), bytes(sum))?;
    }
    let equal = stats.equal_collectives();
    for all in equal.iter().take(top) {
        let (first, runs) = (all[0], all.iter().map(|it| it.executions).fold(0, u128::saturating_add));
        let size = first.bytes.map_or("?".to_owned(), bytes);
        let result = first.result_bytes.filter(|_| first.result_bytes != first.bytes);
        let result = result.map(|result| format!(", giving {}", bytes(result))).unwrap_or_default();
        let others =
            if all.len() > 1 { format!(" and {}", counted(all.len() - 1, "other")) } else { String::new() };
        writeln!(
            out,
            "{size:>12}  × {runs} {} %{} at line {}{}{others}, {}{result}",
            first.kind,
            first.name,
            first.line,
            from(first.source.as_ref()),
            groups(first)
        )?;
    }
    if let Some(rest) = equal.get(top..).filter(|rest| !rest.is_empty()) {
        writeln!(
            out,
            "{:12}  of {}",
            rest.iter().map(Vec::len).sum::<usize>(),
            counted(rest.len(), "other kind")
        )?;
    }
    Ok(())
}
