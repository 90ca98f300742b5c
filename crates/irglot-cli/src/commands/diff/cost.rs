//! `irglot diff --cost`: one screen, dearest first.

use std::io::{self, Write};

use irglot::tools::{CostChange, CostDiff, CostTotal, Measure};
use irglot_syntax::counted;

use crate::units::{bytes, flops};

/// The savings that are listed however many rises there are.
const SHOWN_SAVINGS: usize = 4;

fn amount(measure: Measure, count: u128) -> String {
    if measure == Measure::Flops { flops(count) } else { bytes(count) }
}

fn difference(measure: Measure, before: u128, after: u128) -> String {
    format!("{}{}", if after < before { '-' } else { '+' }, amount(measure, before.abs_diff(after)))
}

fn name(measure: Measure) -> &'static str {
    match measure {
        Measure::Flops => "FLOPs",
        Measure::Collectives => "collectives",
        Measure::Overlap => "overlapped",
        Measure::Copies => "copies",
        Measure::Donation => "donated",
        _ => "peak memory",
    }
}

fn show_total(out: &mut impl Write, total: &CostTotal, is_exact: bool) -> io::Result<()> {
    let [before, after] =
        [total.before, total.after].map(|it| it.map_or("?".to_owned(), |it| amount(total.measure, it)));
    write!(out, "{:12} {before:>11} → {after:>11}", name(total.measure))?;
    match total.before.zip(total.after) {
        Some((before, after)) if before != after => {
            write!(out, "  {}", difference(total.measure, before, after))?
        }
        Some(_) => {}
        None => write!(out, "  (one has no schedule)")?,
    }
    writeln!(out, "{}", if total.measure == Measure::Memory && !is_exact { "  (estimated)" } else { "" })
}

fn show_changes(out: &mut impl Write, title: &str, changes: &[CostChange], top: usize) -> io::Result<()> {
    if !changes.is_empty() {
        writeln!(out, "{title}:")?;
    }
    for it in changes.iter().take(top) {
        let line = match (it.line_after, it.line_before) {
            (Some(line), _) => format!("line {line}"),
            (_, line) => format!("old line {}", line.unwrap_or(0)),
        };
        let source = it.source.as_ref().map(|source| format!(" from {source}")).unwrap_or_default();
        let (amount, measure) = (difference(it.measure, it.before, it.after), name(it.measure));
        writeln!(
            out,
            "{amount:>12}  {measure:11}  {}{source}, {} → {} ({line})",
            it.op, it.ops_before, it.ops_after
        )?;
    }
    match changes.len().saturating_sub(top) {
        0 => Ok(()),
        rest => writeln!(out, "{:12}  and {}", "", counted(rest, "smaller change")),
    }
}

pub fn show(out: &mut impl Write, diff: &CostDiff, top: usize) -> io::Result<()> {
    let is_used =
        |total: &&CostTotal| total.before.max(total.after) > Some(0) || total.measure == Measure::Flops;
    diff.totals.iter().filter(is_used).try_for_each(|total| show_total(out, total, diff.exact_memory))?;
    let (rises, savings) = diff.changes.split_at(diff.changes.partition_point(CostChange::is_worse));
    let shown_rises = rises.len().min(top.saturating_sub(savings.len().min(SHOWN_SAVINGS)).max(top / 2));
    show_changes(out, "dearer", rises, shown_rises)?;
    show_changes(out, "cheaper", savings, top - shown_rises)?;
    if diff.partitioned[0] != diff.partitioned[1] {
        writeln!(out, "note: only one is partitioned, so figures of one device stand beside those of all")?;
    }
    let [before, after] = diff.uncounted.each_ref().map(|all| all.iter().map(|it| it.count).sum::<usize>());
    if before + after > 0 {
        writeln!(out, "not counted exactly: {before} → {}; `irglot stats` lists them", counted(after, "op"))?;
    }
    Ok(())
}
