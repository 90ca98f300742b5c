//! Shrinks a program while a test holds.
//!
//! Each step lists what it could remove, and tries runs of that list, halving their length down to one.
//! A candidate reaches the test only if it is new, smaller, no less valid than the input, and leaves no
//! further name undefined.

mod calls;
mod closure;
mod edits;

use std::ops::Range;

use closure::LooseEnds;
use edits::{Edit, apply, is_working};
use foldhash::HashSet;
use irglot_ir::semantics::Role;
use irglot_ir::{Block, Op};

use crate::Subject;
use crate::fingerprint::hash;
use crate::index::Index;

/// What a test says of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It still shows what is looked for, and is the best so far.
    Interesting,
    /// It does not.
    Boring,
    /// The search is to end with the best so far.
    Stop,
}

/// How far a reduction has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being removed.
    pub step: &'static str,
    /// The ops in the best text so far.
    pub ops: usize,
    /// Its length.
    pub bytes: usize,
}

/// Gives the text without a run of a step's items.
type Remover<'r> = Box<dyn Fn(Range<usize>) -> Option<String> + 'r>;

/// Gives the number of things that could go from a program, and the way to remove them.
type Step = for<'r, 'm> fn(&'r Index<'m>) -> (usize, Remover<'r>);

/// Each step with its name, and whether its items can be removed together.
const STEPS: [(&str, Step, bool); 8] = [
    ("functions", calls::unused_definitions, true),
    ("callers", calls::outer_callers, true),
    ("ops", ops_of_largest_block, true),
    ("regions", all_but_one_block, false),
    ("ops in place", ops_in_place, true),
    ("ops between others", bypassed_ops, false),
    ("comments and aliases", |index| edited(index, edits::idle_lines(index)), true),
    ("operands and attributes", spellings, true),
];

fn edited<'r>(index: &'r Index<'_>, edits: Vec<Edit>) -> (usize, Remover<'r>) {
    let text = index.module().source().text();
    (edits.len(), Box::new(move |run| Some(apply(text, edits[run].iter().flatten()))))
}

/// The working ops of each block that has some, the largest block first.
fn bodies<'m>(index: &Index<'m>) -> Vec<Vec<Op<'m>>> {
    let blocks = index.ops.iter().flat_map(|op| op.regions()).flat_map(|region| region.blocks());
    let working = |block: Block<'m>| block.ops().filter(|&op| is_working(index, op)).collect::<Vec<_>>();
    let mut bodies: Vec<_> = blocks.map(working).filter(|ops| !ops.is_empty()).collect();
    bodies.sort_by_key(|ops| std::cmp::Reverse(ops.len()));
    bodies
}

fn ops_of_largest_block<'r>(index: &'r Index<'_>) -> (usize, Remover<'r>) {
    let ops = bodies(index).into_iter().next().unwrap_or_default();
    (ops.len(), Box::new(move |run| edits::only_ops(index, [&ops[..run.start], &ops[run.end..]].concat())))
}

fn all_but_one_block<'r>(index: &'r Index<'_>) -> (usize, Remover<'r>) {
    let bodies = bodies(index);
    (bodies.len(), Box::new(move |run| edits::only_ops(index, bodies[run.start].clone())))
}

fn ops_in_place<'r>(index: &'r Index<'_>) -> (usize, Remover<'r>) {
    let can_go = |op: &Op<'_>| is_working(index, *op) || index.role(*op) == Role::Parameter;
    let (ops, text): (Vec<_>, _) =
        (index.ops.iter().copied().filter(can_go).collect(), index.module().source().text());
    (ops.len(), Box::new(move |run| Some(apply(text, edits::without_ops(index, &ops[run]).iter()))))
}

fn bypassed_ops<'r>(index: &'r Index<'_>) -> (usize, Remover<'r>) {
    edited(index, index.ops.iter().filter_map(|&op| edits::bypass(index, op)).collect())
}

fn spellings<'r>(index: &'r Index<'_>) -> (usize, Remover<'r>) {
    edited(index, index.ops.iter().flat_map(|&op| edits::smaller_spellings(index, op)).collect())
}

/// Fewer working ops come first, then fewer operands, then less text.
fn weight(subject: &impl Subject) -> (usize, usize, usize) {
    let index = Index::new(subject.semantics());
    let working = index.ops.iter().filter(|&&op| is_working(&index, op));
    let operands = working.clone().map(|op| op.operands().len()).sum();
    (working.count(), operands, index.module().source().text().len())
}

/// The lines that define something, but hold no op. An edit that adds to them hides ops, and removes none.
fn idle_definitions(subject: &impl Subject) -> usize {
    let index = Index::new(subject.semantics());
    let lines = edits::idle_lines(&index).into_iter().flatten();
    lines.filter(|(line, _)| index.module().source().slice(*line).contains(" = ")).count()
}

struct Search<'t> {
    test: &'t mut dyn FnMut(&str, &Progress) -> Verdict,
    tried: HashSet<u64>,
    allowed_errors: usize,
    allowed_ends: LooseEnds,
    is_stopped: bool,
}

impl Search<'_> {
    /// Looks for a better program among the runs of `length` items that end at `end` or before.
    fn improve<S: Subject>(
        &mut self,
        best: &S,
        step: usize,
        length: &mut usize,
        end: &mut usize,
    ) -> Option<S> {
        let (name, list, has_runs) = STEPS[step];
        let index = Index::new(best.semantics());
        let (count, remove) = list(&index);
        let (to_beat, idle) = (weight(best), idle_definitions(best));
        let progress = Progress { step: name, ops: index.ops.len(), bytes: to_beat.2 };
        (*length, *end) = ((*length).min(if has_runs { count } else { 1 }), (*end).min(count));
        while *length > 0 && !self.is_stopped {
            if *end == 0 {
                (*length, *end) = (*length / 2, count);
                continue;
            }
            // Going backwards removes users before what they use, and keeps earlier positions as they are.
            let run = end.saturating_sub(*length)..*end;
            *end = run.start;
            let Some(text) = remove(run).filter(|text| !text.is_empty() && self.tried.insert(hash(text)))
            else {
                continue;
            };
            let candidate = best.read_alike(crate::source_like(best, text));
            if candidate.errors().len() > self.allowed_errors
                || weight(&candidate) >= to_beat
                || idle_definitions(&candidate) > idle
                || !LooseEnds::of(&Index::new(candidate.semantics())).is_within(&self.allowed_ends)
            {
                continue;
            }
            match (self.test)(candidate.semantics().module().source().text(), &progress) {
                Verdict::Interesting => return Some(candidate),
                Verdict::Boring => {}
                Verdict::Stop => self.is_stopped = true,
            }
        }
        None
    }
}

/// The smallest text that was found for which `test` holds. It is taken to hold for `subject`.
pub fn reduce<S: Subject>(subject: &S, test: &mut dyn FnMut(&str, &Progress) -> Verdict) -> String {
    let (allowed_errors, allowed_ends) =
        (subject.errors().len(), LooseEnds::of(&Index::new(subject.semantics())));
    let mut search =
        Search { test, tried: HashSet::default(), allowed_errors, allowed_ends, is_stopped: false };
    let mut best: Option<S> = None;
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for step in 0..STEPS.len() {
            let (mut length, mut end) = (usize::MAX, usize::MAX);
            while let Some(better) =
                search.improve(best.as_ref().unwrap_or(subject), step, &mut length, &mut end)
            {
                (best, has_improved) = (Some(better), true);
            }
        }
    }
    best.as_ref().unwrap_or(subject).semantics().module().source().text().to_owned()
}
