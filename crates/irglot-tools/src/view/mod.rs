//! One HTML page that needs no network. Programs go in as data, and the scripts in `page` draw the lines in view.
//! `page/data.d.ts` describes the data.

mod html;
mod marks;
mod program;
mod timeline;

use std::io::{self, Write};

use html::Html;
use irglot_syntax::Source;
use program::Program;
use serde::Serialize;
pub use timeline::view_log;

use crate::diff::{Compared, Row, diff_with};
use crate::{CostDiff, Diff, NotCompared, Subject, cost_diff};

/// What a page shows. Its programs are numbered from 0.
#[derive(Default, Serialize)]
struct Page<'p> {
    title: &'p str,
    passes: Option<Vec<timeline::Pass<'p>>>,
    comparison: Option<Comparison>,
}

/// Two programs side by side.
#[derive(Serialize)]
struct Comparison {
    counts: [usize; 3],
    not_compared: Vec<NotCompared>,
    cost: CostDiff,
    /// For each row, the old and the new line, or 0.
    rows: Vec<[usize; 2]>,
    changes: Vec<ChangedRow>,
}

#[derive(Serialize)]
struct ChangedRow {
    row: usize,
    /// For each side that has changed, the columns that differ.
    marks: [Option<Vec<[usize; 2]>>; 2],
    details: Vec<String>,
}

fn counts(diff: &Diff) -> [usize; 3] {
    [diff.added, diff.removed, diff.changed]
}

/// The length of a text as the script counts it.
fn utf16_len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

fn line_text(source: &Source, number: usize) -> &str {
    source.slice(source.line(number).unwrap_or_default()).trim_end_matches(['\n', '\r'])
}

/// The marks of one side of a row as columns, if that has changed.
fn columns(compared: &Compared<'_, '_, '_>, row: &Row, side: usize) -> Option<Vec<[usize; 2]>> {
    let line = row.sides[side].as_ref().filter(|line| line.is_changed)?;
    let text = line_text(compared.source(side), line.number);
    let column = |byte| utf16_len(text.get(..byte).unwrap_or(text));
    Some(line.marks.iter().map(|mark| [column(mark.start), column(mark.end)]).collect())
}

/// Writes the page of one program.
pub fn view(subject: &impl Subject, out: &mut dyn Write) -> io::Result<()> {
    let mut html = Html::begin(out)?;
    html.program(0, &Program::of(subject))?;
    html.finish(&Page { title: subject.semantics().module().source().name(), ..Page::default() })
}

/// Writes a page with two programs side by side, aligned by their diff, and with their costs.
pub fn view_pair<S: Subject>(old: &S, new: &S, out: &mut dyn Write) -> io::Result<()> {
    let (diff, (rows, changes)) = diff_with(old, new, |compared| {
        let rows = compared.rows(true);
        let changed =
            rows.iter().enumerate().filter(|(_, row)| row.is_changed()).map(|(position, row)| ChangedRow {
                row: position,
                marks: [0, 1].map(|side| columns(compared, row, side)),
                details: row.details.clone(),
            });
        let numbers =
            |row: &Row| row.sides.each_ref().map(|line| line.as_ref().map_or(0, |line| line.number));
        (rows.iter().map(numbers).collect(), changed.collect())
    });
    let mut html = Html::begin(out)?;
    html.program(0, &Program::of(old))?;
    html.program(1, &Program::of(new))?;
    let title = &[old, new].map(|it| it.semantics().module().source().name()).join(" → ");
    let comparison = Comparison {
        counts: counts(&diff),
        not_compared: diff.not_compared,
        cost: cost_diff(old, new),
        rows,
        changes,
    };
    html.finish(&Page { title, comparison: Some(comparison), ..Page::default() })
}
