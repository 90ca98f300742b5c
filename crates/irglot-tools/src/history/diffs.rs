//! What passes changed, op by op.

use std::collections::BTreeMap;
use std::io;

use foldhash::HashMap;

use super::outline::units;
use super::{Dump, History, Sighting, Step};
use crate::Subject;
use crate::damage::Damage;
use crate::diff::{Compared, Diff, Part, Prepared, diff_parts};
use crate::index::{Index, View};

/// The steps between one dump and smaller ones, so that a module is prepared once for all its functions.
#[derive(Default)]
struct Batch {
    /// By the smaller dump.
    steps: BTreeMap<usize, Vec<Step>>,
    /// The latest of its dumps.
    due: usize,
}

impl History {
    /// Reads the same dumps again, and gives what each wanted pass changed, perhaps in several parts. A dump is kept
    /// only until it is compared.
    pub fn diffs<S: Subject>(
        &self,
        dumps: impl Iterator<Item = io::Result<Dump>>,
        read: impl Fn(&Dump) -> io::Result<S>,
        is_wanted: impl Fn(usize) -> bool,
        mut each: impl FnMut(usize, Diff),
    ) -> io::Result<()> {
        self.comparisons(dumps, read, is_wanted, |run, compared| each(run, compared.diff.clone()))
    }

    pub(crate) fn comparisons<S: Subject>(
        &self,
        dumps: impl Iterator<Item = io::Result<Dump>>,
        read: impl Fn(&Dump) -> io::Result<S>,
        is_wanted: impl Fn(usize) -> bool,
        mut each: impl FnMut(usize, &Compared<'_, '_, '_>),
    ) -> io::Result<()> {
        // By the larger dump, and whether that is the old one.
        let mut batches: BTreeMap<(usize, bool), Batch> = BTreeMap::new();
        for &step in self.steps.iter().filter(|step| is_wanted(step.run)) {
            let (from, to) = (step.from.dump, step.to.dump);
            let is_old = self.runs[from].ops > self.runs[to].ops;
            let (larger, smaller) = if is_old { (from, to) } else { (to, from) };
            let batch = batches.entry((larger, is_old)).or_default();
            batch.steps.entry(smaller).or_default().push(step);
            batch.due = batch.due.max(to);
        }
        let mut uses: HashMap<usize, usize> = HashMap::default();
        for (&(larger, _), batch) in &batches {
            batch.steps.keys().chain([&larger]).for_each(|&dump| *uses.entry(dump).or_default() += 1);
        }
        let mut batches: Vec<_> = batches.into_iter().collect();
        batches.sort_by_key(|(_, batch)| std::cmp::Reverse(batch.due));

        let mut kept: HashMap<usize, S> = HashMap::default();
        for (now, dump) in dumps.enumerate().take(batches.first().map_or(0, |(_, last)| last.due + 1)) {
            let dump = dump?;
            if uses.contains_key(&now) {
                kept.insert(now, read(&dump)?);
            }
            while let Some(((larger, is_old), batch)) = batches.pop_if(|(_, batch)| batch.due == now) {
                self.compare(larger, is_old, &batch, &kept, &mut each);
                for dump in batch.steps.into_keys().chain([larger]) {
                    if *uses.entry(dump).and_modify(|count| *count -= 1).or_default() == 0 {
                        kept.remove(&dump);
                    }
                }
            }
        }
        Ok(())
    }

    fn compare<S: Subject>(
        &self,
        larger: usize,
        is_old: bool,
        batch: &Batch,
        kept: &HashMap<usize, S>,
        each: &mut impl FnMut(usize, &Compared<'_, '_, '_>),
    ) {
        let open = |dump: usize| {
            let index = Index::with_view(kept[&dump].semantics(), View::Folded);
            (units(&index, self.is_whole[dump]), index, Damage::of(&kept[&dump]))
        };
        let opened: HashMap<usize, _> =
            batch.steps.keys().chain([&larger]).map(|&dump| (dump, open(dump))).collect();
        let prepare = |dump: usize| Prepared::new(&opened[&dump].1, &opened[&dump].2);
        let mut large = prepare(larger);
        for (&smaller, steps) in &batch.steps {
            // A change counts for both the dump before a pass and the one after it.
            let own: Vec<&Step> = steps.iter().filter(|step| step.run == steps[0].run).collect();
            let part = |side: fn(&Step) -> Sighting| {
                let (units, index, _) = &opened[&side(own[0]).dump];
                let op = |&id| index.module().op(id);
                let chosen = own.iter().filter_map(|step| Some(&units[side(step).unit?]));
                let paired = own.iter().filter(|step| step.from.unit.is_some() && step.to.unit.is_some());
                let containers =
                    paired.filter_map(|step| Some(&units[side(step).unit?])).filter(|it| it.is_container);
                Part {
                    roots: chosen.flat_map(|unit| unit.ops.iter().map(op)).collect(),
                    containers: containers.map(|unit| unit.head.as_ref().map(op)).collect(),
                }
            };
            let (old, new, small) = (part(|step| step.from), part(|step| step.to), &mut prepare(smaller));
            let (before, after) = if is_old { (&mut large, small) } else { (small, &mut large) };
            let diff = diff_parts((before, &old), (after, &new));
            let compared = Compared { programs: [before, after], parts: [&old, &new], diff: &diff };
            let other = steps.iter().find(|step| step.run != steps[0].run);
            [&steps[0]].into_iter().chain(other).for_each(|step| each(step.run, &compared));
        }
    }
}
