//! What changed between two programs, by structure and data flow.

mod alignment;
mod compare;
mod equality;
mod excerpt;
mod gaps;
mod json;
mod matching;
mod texts;

use std::ops::Range;

pub(crate) use alignment::{Compared, Row};
use compare::{Comparison, Describer};
use gaps::{Elisions, gaps};
use irglot_ir::Op;
use matching::{Matching, Side};
use serde::{Serialize, Serializer};

use crate::damage::Damage;
use crate::fingerprint::Fingerprints;
use crate::index::{Index, View};
use crate::{Subject, both, json_line};

/// The differences between two programs.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The changes, in the order of the new program.
    pub changes: Vec<Change>,
    /// The ops that only the new program has, at any depth.
    pub added: usize,
    /// The ops that only the old program has, at any depth.
    pub removed: usize,
    /// The ops that both have, but not alike.
    pub changed: usize,
    /// What may differ too, though the texts cannot show it.
    pub not_compared: Vec<NotCompared>,
}

/// The ops of one name in one program that could not be compared in full, for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct NotCompared {
    /// The name of the program's source.
    pub file: String,
    /// The name of the ops.
    pub op: String,
    /// Why.
    pub reason: &'static str,
    /// The number of ops.
    pub count: usize,
    /// The line of the first.
    pub line: usize,
}

/// What happened to an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the new program has it.
    Added,
    /// Only the old program has it.
    Removed,
    /// Its name, types, attributes, operands or place differ.
    Changed,
}

/// One op that was added, removed or changed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What happened to it.
    pub kind: ChangeKind,
    /// Its name.
    pub op: String,
    /// The ops that this stands for: an added or removed op brings those in its regions.
    pub ops: usize,
    /// Its old text.
    pub before: Option<Excerpt>,
    /// Its new text.
    pub after: Option<Excerpt>,
    /// What differs in a changed op, for people to read.
    pub details: Vec<String>,
    /// The line of the user's program that it came from, such as `model.py:11`.
    pub source: Option<String>,
}

/// The text of an op in a change. A very long one is cut short.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The line on which it starts.
    pub line: usize,
    /// The text. A changed op has `{…}` for each region, as changes in those stand for themselves.
    pub text: String,
    /// The bytes of `text` that differ, in order.
    #[serde(serialize_with = "as_pairs")]
    pub marks: Vec<Range<usize>>,
}

fn as_pairs<S: Serializer>(ranges: &[Range<usize>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(ranges.iter().map(|range| [range.start, range.end]))
}

impl Excerpt {
    /// The text in pieces, of which every second is marked.
    pub fn pieces(&self) -> Vec<&str> {
        let inner = self.marks.iter().flat_map(|mark| [mark.start, mark.end]);
        let cuts: Vec<usize> = [0].into_iter().chain(inner).chain([self.text.len()]).collect();
        cuts.windows(2).map(|cut| self.text.get(cut[0]..cut[1]).unwrap_or_default()).collect()
    }
}

impl Change {
    fn blank() -> Self {
        let (op, details) = Default::default();
        Self { kind: ChangeKind::Added, op, ops: 0, before: None, after: None, details, source: None }
    }
}

impl ChangeKind {
    /// `added`, `removed` or `changed`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

impl Diff {
    /// Whether the programs are the same, as far as they could be compared.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// One line of JSON, as `irglot diff --format json` writes it.
    pub fn to_json(&self) -> String {
        json_line(self)
    }

    /// Adds the differences of further parts of the same programs.
    pub fn append(&mut self, mut other: Self) {
        other.changes.into_iter().for_each(|change| self.push(change));
        self.not_compared.append(&mut other.not_compared);
    }

    /// Adds a change, and counts it.
    pub fn push(&mut self, change: Change) {
        *match change.kind {
            ChangeKind::Added => &mut self.added,
            ChangeKind::Removed => &mut self.removed,
            ChangeKind::Changed => &mut self.changed,
        } += change.ops;
        self.changes.push(change);
    }
}

/// Compares two whole programs, and gives each change to `report` as it is found.
pub fn for_each_change(
    old: &impl Subject,
    new: &impl Subject,
    report: &mut dyn FnMut(&Change),
) -> Vec<NotCompared> {
    with_prepared(old, new, |old, new| compare_parts(old, new, report))
}

/// Compares two whole programs, and gives also what `inspect` makes of the pairs.
pub(crate) fn diff_with<T>(
    old: &impl Subject,
    new: &impl Subject,
    inspect: impl FnOnce(&Compared<'_, '_, '_>) -> T,
) -> (Diff, T) {
    with_prepared(old, new, |(old, old_part), (new, new_part)| {
        let diff = diff_parts((old, old_part), (new, new_part));
        let found = inspect(&Compared { programs: [old, new], parts: [old_part, new_part], diff: &diff });
        (diff, found)
    })
}

fn with_prepared<T>(
    old: &impl Subject,
    new: &impl Subject,
    compare: impl for<'i, 'm> FnOnce(Input<'_, 'i, 'm>, Input<'_, 'i, 'm>) -> T,
) -> T {
    let (old_program, new_program) = (old.semantics(), new.semantics());
    let ops = old_program.module().op_count();
    let index = |program| Index::with_view(program, View::Whole);
    let (old_index, new_index) = both(ops, || index(old_program), || index(new_program));
    let (old_damage, new_damage) = (Damage::of(old), Damage::of(new));
    let (mut old, mut new) = both(ops, || whole(&old_index, &old_damage), || whole(&new_index, &new_damage));
    compare((&mut old.0, &old.1), (&mut new.0, &new.1))
}

fn whole<'i, 'm>(index: &'i Index<'m>, damage: &'i Damage<'m>) -> (Prepared<'i, 'm>, Part<'m>) {
    (Prepared::new(index, damage), Part { roots: index.roots(), containers: Vec::new() })
}

/// A program that is ready to be compared. Each of its ops can be, once.
pub(crate) struct Prepared<'i, 'm> {
    side: Side<'i, 'm>,
    describer: Describer<'i, 'm>,
    elisions: Elisions<'i, 'm>,
}

impl<'i, 'm> Prepared<'i, 'm> {
    pub fn new(index: &'i Index<'m>, damage: &'i Damage<'m>) -> Self {
        let side = Side::new(Fingerprints::new(index));
        Self { side, describer: Describer::new(index, damage), elisions: Elisions::new(index) }
    }
}

/// Some ops of a program.
pub(crate) struct Part<'m> {
    pub roots: Vec<Op<'m>>,
    /// Ops that are compared without their regions, each with the other part's at the same position.
    pub containers: Vec<Option<Op<'m>>>,
}

/// One side of a comparison.
type Input<'p, 'i, 'm> = (&'p mut Prepared<'i, 'm>, &'p Part<'m>);

/// Compares some ops of one program with some of another.
pub(crate) fn diff_parts<'i, 'm>(old: Input<'_, 'i, 'm>, new: Input<'_, 'i, 'm>) -> Diff {
    let mut diff = Diff::default();
    diff.not_compared = compare_parts(old, new, &mut |change| diff.push(change.clone()));
    diff
}

fn compare_parts<'i, 'm>(
    (old, old_part): Input<'_, 'i, 'm>,
    (new, new_part): Input<'_, 'i, 'm>,
    report: &mut dyn FnMut(&Change),
) -> Vec<NotCompared> {
    let ops = old.side.prints.index.ops.len();
    let meanwhile = || {
        [&mut old.describer, &mut new.describer].into_iter().for_each(Describer::prepare);
        let mut found = gaps(&mut old.elisions, &old_part.roots, old.describer.damage);
        found.extend(gaps(&mut new.elisions, &new_part.roots, new.describer.damage));
        found
    };
    let (matching, mut not_compared) = both(
        ops,
        || Matching::new(&mut old.side, &mut new.side, &old_part.roots, &new_part.roots),
        meanwhile,
    );
    let mut seen = foldhash::HashSet::default();
    not_compared.retain(|gap| seen.insert(gap.clone()));

    let mut comparison = Comparison::new(&matching, &mut old.describer, &mut new.describer, report);
    comparison.compare_headers();
    for (old, new) in
        old_part.containers.iter().zip(&new_part.containers).filter_map(|(&old, &new)| old.zip(new))
    {
        comparison.compare_ops(old, new, false);
    }
    comparison.compare_lists(&old_part.roots, &new_part.roots);
    not_compared
}

/// The op of `other` that `op` is paired with.
pub(crate) fn partner<'m>(own: &Index<'m>, op: Op<'m>, other: &Index<'m>) -> Option<Op<'m>> {
    let [mut old, mut new] = [own, other].map(|index| Side::new(Fingerprints::new(index)));
    let matching = Matching::new(&mut old, &mut new, &own.roots(), &other.roots());
    matching.old.partner(op).map(|id| other.module().op(id))
}
