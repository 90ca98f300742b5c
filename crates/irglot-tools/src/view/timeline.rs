//! The page of a log: each pass with its diff and its dump.

use std::io::{self, Write};

use irglot_syntax::limits;
use serde::Serialize;

use super::html::Html;
use super::program::Program;
use super::{Page, columns, counts, line_text};
use crate::diff::{Compared, Row};
use crate::{Dump, History, PassRun, Subject, brief};

/// The unchanged lines on either side of a change.
const CONTEXT: usize = 3;

/// The length at which a line of a diff is cut.
const LONGEST_LINE: usize = 4000;

/// The length under which a dump is not worth compressing.
const SMALL_DUMP: usize = 512;

#[derive(Serialize)]
pub(super) struct Pass<'p> {
    #[serde(flatten)]
    run: &'p PassRun,
    /// The program that is its dump, unless that was left out for its size.
    program: Option<usize>,
    counts: [usize; 3],
    /// Each line of its diff: a sign, the line's number, its text, and the columns that differ.
    diff: Vec<(char, usize, String, Vec<[usize; 2]>)>,
    /// Whether the diff goes on.
    is_cut: bool,
}

impl Pass<'_> {
    fn add(&mut self, compared: &Compared<'_, '_, '_>) {
        self.counts.iter_mut().zip(counts(compared.diff)).for_each(|(sum, count)| *sum += count);
        let rows = compared.rows(false);
        let mut is_after_gap = true;
        for (position, row) in rows.iter().enumerate() {
            let near = &rows[position.saturating_sub(CONTEXT)..rows.len().min(position + CONTEXT + 1)];
            if !near.iter().any(Row::is_changed) {
                is_after_gap = true;
                continue;
            } else if self.diff.len() >= limits::SHOWN_CHANGES {
                self.is_cut = true;
                return;
            } else if std::mem::take(&mut is_after_gap) && !self.diff.is_empty() {
                self.diff.push(('…', 0, String::new(), Vec::new()));
            }
            self.add_row(compared, row);
        }
    }

    fn add_row(&mut self, compared: &Compared<'_, '_, '_>, row: &Row) {
        for (side, sign) in [(0, '-'), (1, '+')] {
            let (Some(line), marks) = (&row.sides[side], columns(compared, row, side)) else { continue };
            if marks.is_some() || side == 1 {
                let text = brief(line_text(compared.source(side), line.number), LONGEST_LINE);
                self.diff.push((
                    if marks.is_some() { sign } else { ' ' },
                    line.number,
                    text,
                    marks.unwrap_or_default(),
                ));
            }
        }
        self.diff.extend(row.details.iter().map(|detail| ('#', 0, format!("    {detail}"), Vec::new())));
    }
}

/// Writes the page of a log. Each call of `dumps` goes through the dumps that `history` was made of.
pub fn view_log<S: Subject, D: Iterator<Item = io::Result<Dump>>>(
    title: &str,
    history: &History,
    dumps: impl Fn() -> io::Result<D>,
    read: impl Fn(&Dump) -> io::Result<S>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let pass = |run| Pass { run, program: None, counts: [0; 3], diff: Vec::new(), is_cut: false };
    let mut passes: Vec<Pass<'_>> = history.runs().iter().map(pass).collect();
    history.comparisons(dumps()?, &read, |_| true, |run, compared| passes[run].add(compared))?;

    let (mut html, mut room, count) = (Html::begin(out)?, limits::SHOWN_DUMP_BYTES, passes.len());
    let mut previous: Option<(Vec<u8>, usize)> = None;
    for (index, (dump, pass)) in dumps()?.zip(&mut passes).enumerate() {
        let dump = dump?;
        if previous.as_ref().is_none_or(|(text, _)| *text != dump.text) {
            if index + 1 == count || dump.text.len() < SMALL_DUMP {
                html.program(index, &Program::of(&read(&dump)?))?;
            } else if let Some(left) = room.checked_sub(dump.text.len()) {
                html.compressed_program(index, &Program::of(&read(&dump)?))?;
                room = left;
            } else {
                continue;
            }
            previous = Some((dump.text, index));
        }
        pass.program = previous.as_ref().map(|&(_, program)| program);
    }
    html.finish(&Page { title, passes: Some(passes), ..Page::default() })
}
