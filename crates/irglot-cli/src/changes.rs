//! Shows the changes of a diff to people, in colour on a terminal, or as JSON.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use irglot::tools::{Change, ChangeKind, Diff, Excerpt, NotCompared};
use serde_json::json;

use crate::output::Output;

/// The lines of an added or removed op that a diff shows.
const SHOWN_LINES: usize = 40;

/// The room for a line's number, and with the sign and a space the indentation of a detail.
const NUMBER_COLUMN: &str = "       ";

/// Writes changes one at a time, and then their totals.
pub struct ChangeWriter<'o> {
    out: &'o mut Output,
    has_colour: bool,
    /// For JSON, what stands before the next change.
    separator: Option<&'static str>,
    added: usize,
    removed: usize,
    changed: usize,
}

/// Writes a whole diff.
pub fn write_diff(out: &mut Output, diff: &Diff) -> io::Result<()> {
    let mut writer = ChangeWriter::new(out);
    diff.changes.iter().try_for_each(|change| writer.write(change))?;
    writer.finish(&diff.not_compared)
}

impl<'o> ChangeWriter<'o> {
    pub fn new(out: &'o mut Output) -> Self {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { out, has_colour, separator: None, added: 0, removed: 0, changed: 0 }
    }

    /// One that writes a line of JSON with the fields of a [`Diff`], after the name of any module.
    pub fn of_json(out: &'o mut Output, module: Option<&str>) -> io::Result<Self> {
        let module = module.map(|name| format!("\"module\":{},", json!(name))).unwrap_or_default();
        write!(out, "{{{module}\"changes\":[")?;
        Ok(Self { separator: Some(""), ..Self::new(out) })
    }

    pub fn write(&mut self, change: &Change) -> io::Result<()> {
        *match change.kind {
            ChangeKind::Added => &mut self.added,
            ChangeKind::Removed => &mut self.removed,
            _ => &mut self.changed,
        } += change.ops;
        if let Some(separator) = &mut self.separator {
            self.out.write_all(std::mem::replace(separator, ",").as_bytes())?;
            return change.write_json(self.out);
        }
        change.before.iter().try_for_each(|old| self.excerpt("-", AnsiColor::Red.on_default(), old))?;
        change.after.iter().try_for_each(|new| self.excerpt("+", AnsiColor::Green.on_default(), new))?;
        change.details.iter().try_for_each(|detail| self.detail(&[detail]))?;
        change.source.iter().try_for_each(|source| self.detail(&["from ", source]))
    }

    pub fn finish(self, not_compared: &[NotCompared]) -> io::Result<()> {
        let Self { out, added, removed, changed, .. } = self;
        if self.separator.is_some() {
            let totals = format!("\"added\":{added},\"removed\":{removed},\"changed\":{changed}");
            return writeln!(out, "],{totals},\"not_compared\":{}}}", json!(not_compared));
        }
        for NotCompared { file, op, reason, count, line, .. } in not_compared {
            writeln!(out, "not compared: {count} {op} from {file}:{line}: {reason}")?;
        }
        writeln!(out, "added: {added}, removed: {removed}, changed: {changed}")
    }

    fn excerpt(&mut self, sign: &str, style: Style, excerpt: &Excerpt) -> io::Result<()> {
        let text = &excerpt.text;
        let last_end = Some(text.len()).filter(|_| !text.is_empty() && !text.ends_with('\n'));
        let (mut ends, mut start) = (memchr::memchr_iter(b'\n', text.as_bytes()).chain(last_end), 0);
        for (number, end) in (excerpt.line..).zip(ends.by_ref().take(SHOWN_LINES)) {
            let mut digits = itoa::Buffer::new();
            let digits = digits.format(number);
            self.painted(style, &[sign, NUMBER_COLUMN.get(digits.len()..).unwrap_or_default(), digits])?;
            self.plain(&[" "])?;
            let mut written = start;
            for mark in excerpt.marks.iter().filter(|mark| mark.start < end && mark.end > start) {
                let mark = mark.start.max(written)..mark.end.min(end);
                self.painted(style, &[&text[written..mark.start]])?;
                self.painted(style.invert(), &[&text[mark.clone()]])?;
                written = mark.end;
            }
            self.painted(style, &[&text[written..end]])?;
            self.plain(&["\n"])?;
            start = end + 1;
        }
        match ends.count() {
            0 => Ok(()),
            hidden => writeln!(self.out, "{sign}{NUMBER_COLUMN} … {hidden} more lines"),
        }
    }

    fn detail(&mut self, texts: &[&str]) -> io::Result<()> {
        self.plain(&[NUMBER_COLUMN, "  "])?;
        self.painted(Style::new().dimmed(), texts)?;
        self.plain(&["\n"])
    }

    #[inline]
    fn painted(&mut self, style: Style, texts: &[&str]) -> io::Result<()> {
        if !self.has_colour {
            return self.plain(texts);
        }
        write!(self.out, "{style}{}{style:#}", texts.concat())
    }

    /// A diff can have as many lines as a dump, and `write!` would take most of their time.
    #[inline]
    fn plain(&mut self, texts: &[&str]) -> io::Result<()> {
        texts.iter().try_for_each(|text| self.out.write_all(text.as_bytes()))
    }
}
