//! What changed between two programs, by structure and data flow.

mod compare;
mod excerpt;
mod matching;
mod texts;

use std::ops::Range;

use compare::Comparison;
use irglot_ir::semantics::Semantics;
use irglot_ir::{Op, OpId};
use matching::{Matching, Side};
use serde_json::{Value, json};
use texts::Texts;

use crate::fingerprint::Fingerprints;
use crate::index::Index;

/// From this many ops on, the two programs are hashed at the same time.
const PARALLEL_OPS: usize = 10_000;

/// The differences between two programs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diff {
    /// The ops that only the new program has, at any depth.
    pub added: usize,
    /// The ops that only the old program has, at any depth.
    pub removed: usize,
    /// The ops that both have, but not alike.
    pub changed: usize,
    /// The changes, in the order of the new program.
    pub changes: Vec<Change>,
}

/// What happened to an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Debug)]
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
}

/// The text of an op in a change. A very long one is cut short.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Excerpt {
    /// The line on which it starts.
    pub line: usize,
    /// The text. A changed op has `{…}` for each region, as changes in those stand for themselves.
    pub text: String,
    /// The bytes of `text` that differ, in order.
    pub marks: Vec<Range<usize>>,
}

impl Excerpt {
    /// The text in pieces, of which every second is marked.
    pub fn pieces(&self) -> Vec<&str> {
        let inner = self.marks.iter().flat_map(|mark| [mark.start, mark.end]);
        let cuts: Vec<usize> = [0].into_iter().chain(inner).chain([self.text.len()]).collect();
        cuts.windows(2).map(|cut| self.text.get(cut[0]..cut[1]).unwrap_or_default()).collect()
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
    /// Whether the programs are the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// One line of JSON, as `irglot diff --format json` writes it.
    pub fn to_json(&self) -> String {
        let excerpt = |it: &Excerpt| {
            let marks: Vec<[usize; 2]> = it.marks.iter().map(|mark| [mark.start, mark.end]).collect();
            json!({"line": it.line, "text": it.text, "marks": marks})
        };
        let change = |it: &Change| {
            let (before, after) = (it.before.as_ref().map(excerpt), it.after.as_ref().map(excerpt));
            json!({"kind": it.kind.as_str(), "op": it.op, "ops": it.ops, "before": before, "after": after, "details": it.details})
        };
        let changes: Vec<Value> = self.changes.iter().map(change).collect();
        json!({"added": self.added, "removed": self.removed, "changed": self.changed, "changes": changes})
            .to_string()
    }

    pub(crate) fn push(&mut self, change: Change) {
        *match change.kind {
            ChangeKind::Added => &mut self.added,
            ChangeKind::Removed => &mut self.removed,
            ChangeKind::Changed => &mut self.changed,
        } += change.ops;
        self.changes.push(change);
    }
}

/// Compares two whole programs.
pub fn diff(old: &dyn Semantics, new: &dyn Semantics) -> Diff {
    let all = |program: &dyn Semantics| program.module().body().ops().map(Op::id).collect::<Vec<_>>();
    diff_parts((old, &all(old)), (new, &all(new)))
}

/// Compares some ops of one program with some of another.
pub(crate) fn diff_parts<'m>(old: (&'m dyn Semantics, &[OpId]), new: (&'m dyn Semantics, &[OpId])) -> Diff {
    let is_large = old.0.module().op_count() >= PARALLEL_OPS;
    let (old_index, new_index) = both(is_large, Index::new, old.0, new.0);
    let (old_side, new_side) =
        both(is_large, |index| Side::new(Fingerprints::new(index)), &old_index, &new_index);
    let [old_roots, new_roots] =
        [old, new].map(|(program, ids)| ids.iter().map(|&id| program.module().op(id)).collect::<Vec<_>>());
    let matching = Matching::new(old_side, new_side, &old_roots, &new_roots);
    let mut comparison = Comparison {
        matching,
        diff: Diff::default(),
        old_texts: Texts::default(),
        new_texts: Texts::default(),
    };
    comparison.compare_lists(&old_roots, &new_roots);
    comparison.diff
}

fn both<In: Send, Out: Send>(at_once: bool, work: impl Fn(In) -> Out + Sync, old: In, new: In) -> (Out, Out) {
    if !at_once {
        return (work(old), work(new));
    }
    std::thread::scope(|scope| {
        let other = scope.spawn(|| work(new));
        (work(old), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
