//! Sets the lines of two compared programs side by side, in the order of the new one.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Range, RangeInclusive};

use foldhash::{HashMap, HashSet};
use irglot_ir::Op;
use irglot_syntax::Source;

use super::{Diff, Excerpt, Part, Prepared};

/// A line of one program.
pub(crate) struct Line {
    pub number: usize,
    pub is_changed: bool,
    /// The bytes of the line that differ.
    pub marks: Vec<Range<usize>>,
}

/// A line of the old program, one of the new, or both.
pub(crate) struct Row {
    pub sides: [Option<Line>; 2],
    /// What differs in the ops that start here.
    pub details: Vec<String>,
}

impl Row {
    pub fn is_changed(&self) -> bool {
        self.sides.iter().flatten().any(|line| line.is_changed)
    }
}

/// Two programs that were compared, the old one first.
pub(crate) struct Compared<'c, 'i, 'm> {
    pub programs: [&'c Prepared<'i, 'm>; 2],
    pub parts: [&'c Part<'m>; 2],
    pub diff: &'c Diff,
}

fn lines_of(op: Op<'_>) -> RangeInclusive<usize> {
    let source = op.module().source();
    source.line_number(op.span().start())..=source.line_number(op.span().end().saturating_sub(1))
}

/// The lines that an op has to itself.
fn own_lines(op: Op<'_>) -> Vec<usize> {
    let lines = lines_of(op);
    if op.regions().len() == 0 { lines.collect() } else { vec![*lines.start(), *lines.end()] }
}

/// What is known of the lines of one program.
#[derive(Default)]
struct Lines {
    all: BTreeSet<usize>,
    /// The lines that differ, with their marks.
    changed: HashMap<usize, Vec<Range<usize>>>,
}

impl Lines {
    fn line(&mut self, number: usize) -> Line {
        let marks = self.changed.remove(&number);
        Line { number, is_changed: marks.is_some(), marks: marks.unwrap_or_default() }
    }

    fn mark(&mut self, source: &Source, excerpt: &Excerpt) {
        let first = excerpt.text.split(['\n', '…']).next().unwrap_or_default().trim_end_matches('{');
        let column = source.slice(source.line(excerpt.line).unwrap_or_default()).find(first);
        let inside = excerpt.marks.iter().filter(|mark| mark.end <= first.len());
        let marks = inside.filter_map(|mark| Some(column? + mark.start..column? + mark.end));
        self.all.insert(excerpt.line);
        self.changed.entry(excerpt.line).or_default().extend(marks);
    }
}

impl<'m> Compared<'_, '_, 'm> {
    pub fn source(&self, side: usize) -> &'m Source {
        self.programs[side].side.prints.index.module().source()
    }

    /// The rows of the compared ops, or with `is_whole` of all lines.
    pub fn rows(&self, is_whole: bool) -> Vec<Row> {
        let mut sides = [0, 1].map(|side| self.lines(side, is_whole));
        let mut pairs = self.paired_lines();
        let mut details: HashMap<usize, Vec<String>> = HashMap::default();
        for change in &self.diff.changes {
            let (Some(before), Some(after)) = (&change.before, &change.after) else { continue };
            sides[0].mark(self.source(0), before);
            sides[1].mark(self.source(1), after);
            pairs.push((before.line, after.line));
            details.entry(after.line).or_default().extend_from_slice(&change.details);
        }
        let (mut partners, mut taken) = (HashMap::default(), HashSet::default());
        for (old, new) in pairs {
            if !partners.contains_key(&new) && taken.insert(old) {
                partners.insert(new, old);
            }
        }

        // An old line without a partner follows the line before it.
        let [mut old, mut new] = sides;
        let (old_lines, mut rows) = (std::mem::take(&mut old.all), Vec::new());
        let loose_from =
            |first| old_lines.range(first..).copied().take_while(|line| !taken.contains(line)).collect();
        let mut loose: VecDeque<usize> = loose_from(0);
        for number in std::mem::take(&mut new.all) {
            let (line, partner) = (new.line(number), partners.get(&number).copied());
            while let Some(alone) = loose.pop_front_if(|it| partner.is_some() || old.changed.contains_key(it))
            {
                rows.push(Row { sides: [Some(old.line(alone)), None], details: Vec::new() });
            }
            let beside = partner.or_else(|| loose.pop_front_if(|_| !line.is_changed));
            let details = details.remove(&number).unwrap_or_default();
            rows.push(Row { sides: [beside.map(|it| old.line(it)), Some(line)], details });
            loose = partner.map_or(loose, |partner| loose_from(partner + 1));
        }
        rows.extend(
            loose.into_iter().map(|alone| Row { sides: [Some(old.line(alone)), None], details: Vec::new() }),
        );
        rows
    }

    fn written_ops(&self, side: usize) -> impl Iterator<Item = Op<'m>> {
        self.parts[side].roots.iter().flat_map(|root| root.walk()).filter(|op| !op.span().is_empty())
    }

    fn lines(&self, side: usize, is_whole: bool) -> Lines {
        let (source, mut lines) = (self.source(side), Lines::default());
        if is_whole {
            lines
                .all
                .extend(source.line_number(0)..=source.line_number(source.text().len().saturating_sub(1)));
        } else {
            let roots = self.parts[side].roots.iter().filter(|root| !root.span().is_empty());
            lines.all.extend(roots.flat_map(|&root| lines_of(root)));
        }
        let unpaired = self.written_ops(side).filter(|&op| self.programs[side].side.partner(op).is_none());
        lines.changed.extend(unpaired.flat_map(own_lines).map(|line| (line, Vec::new())));
        lines
    }

    /// Old and new lines of paired ops.
    fn paired_lines(&self) -> Vec<(usize, usize)> {
        let (old, new) = (self.programs[0].side.prints.index.module(), &self.programs[1].side);
        let pairs = self.written_ops(1).filter_map(|op| Some((old.op(new.partner(op)?), op)));
        let pairs = pairs.filter(|(old, _)| !old.span().is_empty());
        pairs.flat_map(|(old, new)| own_lines(old).into_iter().zip(own_lines(new))).collect()
    }
}
