//! Names the pass that made each change, or the two that it lies between.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::identity::{Entity, Identities};
use super::outline::{Outline, Summary};
use super::trail::Event;
use super::{Heading, History, Moment, PassRun, Sighting, Step};

/// The dumps that are searched for the end of the pass that started a pipeline.
const LONGEST_PIPELINE: usize = 4096;

pub(super) struct Ledger<'h> {
    headings: &'h [Heading],
    outlines: &'h [Arc<Outline>],
    runs: Vec<PassRun>,
    steps: Vec<Step>,
    /// By dump, and what made the change if that is not its pass: the watched ops that came and went.
    counts: BTreeMap<(usize, Option<String>), (usize, usize)>,
    /// The programs of which only chosen passes were dumped.
    filtered: HashSet<Option<&'h str>>,
}

impl<'h> Ledger<'h> {
    pub fn new(headings: &'h [Heading], outlines: &'h [Arc<Outline>], runs: Vec<PassRun>) -> Self {
        let (mut started, mut filtered) = (HashSet::default(), HashSet::default());
        for heading in headings {
            let Some(stage) = heading.stage.as_ref().filter(|stage| stage.next.is_some()) else { continue };
            let pipeline = (heading.program.as_deref(), &stage.pipeline);
            if stage.is_start {
                started.insert(pipeline);
            } else if !started.contains(&pipeline) {
                filtered.insert(pipeline.0);
            }
        }
        Self { headings, outlines, runs, steps: Vec::new(), counts: BTreeMap::new(), filtered }
    }

    fn summary(&self, sighting: Sighting) -> Option<&'h Summary> {
        Some(&self.outlines[sighting.dump].units[sighting.unit?])
    }

    /// Compares each sighting of each entity with the one before.
    pub fn follow(&mut self, identities: &Identities) {
        // By container: the dumps that show all that is in it, or that it is gone.
        let mut inventories: HashMap<usize, BTreeMap<usize, Option<usize>>> = HashMap::default();
        let mut damaged = Vec::new();
        for (number, entity) in identities.entities.iter().enumerate() {
            let timeline = timeline(entity, entity.parent.and_then(|parent| inventories.get(&parent)));
            let (mut last, mut has_gap) = (None, false);
            let mut sound = BTreeMap::new();
            for (&dump, &unit) in &timeline {
                let now = Sighting { dump, unit };
                if self.summary(now).is_some_and(|summary| summary.is_damaged) {
                    damaged.push(dump);
                    has_gap = true;
                    continue;
                }
                match last {
                    Some(before) if identities.doubtful.contains(&dump) => self.record_doubt(before, now),
                    Some(before) => self.record(before, now, has_gap),
                    None => self.runs[dump].watched_at_first += self.summary(now).map_or(0, |it| it.watched),
                }
                (last, has_gap) = (Some(now), false);
                sound.insert(dump, unit);
            }
            if entity.sightings.iter().any(|(&dump, &unit)| self.outlines[dump].units[unit].is_container) {
                inventories.insert(number, sound);
            }
        }
        for dump in damaged {
            let run = &mut self.runs[dump];
            run.changed = run.changed.filter(|&is_changed| is_changed);
            run.note = Some("parts with syntax errors were not compared".to_owned());
        }
        for dump in 0..self.runs.len() {
            self.runs[dump].scope = self.scope(dump, identities);
        }
    }

    /// The names of what a dump shows, and of the modules around it but for the outermost.
    fn scope(&self, dump: usize, identities: &Identities) -> String {
        let (heading, subject) = (&self.headings[dump], &identities.entities[identities.subjects[dump]]);
        let outward = std::iter::successors(Some(subject), |it| Some(&identities.entities[it.parent?]));
        let shown = outward.enumerate().filter(|(depth, entity)| *depth == 0 || entity.parent.is_some());
        let mut names: Vec<String> = shown
            .filter_map(|(depth, entity)| {
                let (&dump, &unit) = entity.sightings.first_key_value()?;
                let symbol = self.outlines[dump].units[unit].symbol.as_ref().map(|name| format!("@{name}"));
                symbol.or((depth == 0).then(|| "module".to_owned()))
            })
            .collect();
        names.reverse();
        heading.scope.clone().or(heading.program.clone()).unwrap_or(names.join("::"))
    }

    /// The dumps whose passes a change between two dumps counts for: the one after the first, or before the second.
    fn mark(&mut self, from: Sighting, to: Sighting) -> bool {
        let digest = |sighting| self.summary(sighting).map(|summary| summary.digest);
        let is_changed = digest(from) != digest(to);
        let first = Some(from.dump).filter(|&dump| self.runs[dump].moment == Moment::Before);
        let second = Some(to.dump).filter(|&dump| self.runs[dump].moment != Moment::Before);
        for run in first.into_iter().chain(second) {
            self.runs[run].changed = Some(is_changed || self.runs[run].changed == Some(true));
            self.steps.extend(is_changed.then_some(Step { run, from, to }));
        }
        is_changed
    }

    fn record(&mut self, from: Sighting, to: Sighting, has_gap: bool) {
        if !self.mark(from, to) {
            return;
        }
        let (run, other) = self.culprit(from.dump, to.dump, has_gap);
        if other.is_some() {
            self.runs[run].changed_by.clone_from(&other);
        }
        let [before, after] = [from, to].map(|sighting| self.summary(sighting).map_or(0, |it| it.watched));
        if before != after {
            let (brought, removed) = self.counts.entry((run, other)).or_default();
            *brought += after.saturating_sub(before);
            *removed += before.saturating_sub(after);
        }
    }

    fn record_doubt(&mut self, from: Sighting, to: Sighting) {
        if self.mark(from, to) {
            self.runs[to.dump].note =
                Some(format!("dump {} may show another function of this name", from.dump));
            self.runs[to.dump].watched_at_first += self.summary(to).map_or(0, |it| it.watched);
        }
    }

    /// The dump that a change counts for, and what made it if that is not the dump's pass.
    fn culprit(&self, from: usize, to: usize, has_gap: bool) -> (usize, Option<String>) {
        let (before, after) = (&self.headings[from], &self.headings[to]);
        let between = || (to, Some(format!("between {} and {}", before.pass, after.pass)));
        match (before.moment == Moment::Before, after.moment == Moment::Before, &after.stage) {
            _ if has_gap => between(),
            (true, true, _) => (from, None),
            (true, false, _) if before.pass == after.pass => (to, None),
            (true, false, _) | (false, true, _) => between(),
            (false, false, None) => (to, None),
            (false, false, Some(stage)) => {
                let earlier = before.stage.clone().unwrap_or_default();
                let is_next =
                    stage.number.is_some() && stage.number == Some(earlier.number.map_or(0, |it| it + 1));
                let has_all = is_next && !self.filtered.contains(&after.program.as_deref());
                if !stage.is_start && (has_all || (is_next && earlier.next.as_ref() == Some(&after.pass))) {
                    (to, None)
                } else {
                    self.starter(to)
                        .filter(|_| has_all)
                        .map_or_else(between, |pass| (to, Some(pass.to_owned())))
                }
            }
        }
    }

    /// The pass that runs the pipeline which starts at a dump: the next to end in a pipeline that started earlier.
    fn starter(&self, start: usize) -> Option<&'h str> {
        let program = &self.headings[start].program;
        let later = self.headings[start..].iter().take(LONGEST_PIPELINE).filter(|it| it.program == *program);
        let mut inner = HashSet::default();
        for (heading, stage) in later.filter_map(|heading| Some((heading, heading.stage.as_ref()?))) {
            if stage.is_start {
                inner.insert(&stage.pipeline);
            } else if stage.next.is_some() && !inner.contains(&stage.pipeline) {
                // A pipeline that is itself the pass has made no change at its start.
                return Some(heading.pass.as_str()).filter(|_| !inner.contains(&heading.pass));
            }
        }
        None
    }

    pub fn add_event(&mut self, event: Event) {
        let Some(from) = event.from else { return self.runs[event.to].watched_at_first = 1 };
        let (run, other) = self.culprit(from, event.to, false);
        self.counts.insert((run, other), (event.is_brought.into(), event.is_removed.into()));
        self.runs[run].note = event.note;
    }

    pub fn close(mut self) -> History {
        let mut blamed = Vec::new();
        for run in self.runs.iter().filter(|run| run.watched_at_first > 0) {
            self.counts.entry((run.index, None)).or_default();
        }
        for ((run, other), (brought, removed)) in self.counts {
            let run = &mut self.runs[run];
            match other {
                Some(pass) => {
                    blamed.push(PassRun { pass, brought, removed, watched_at_first: 0, ..run.clone() })
                }
                None => {
                    (run.brought, run.removed) = (brought, removed);
                    blamed.push(PassRun { changed_by: None, ..run.clone() });
                }
            }
        }
        let is_whole = self.headings.iter().map(|heading| heading.program.is_some()).collect();
        History { runs: self.runs, blamed, steps: self.steps, is_whole }
    }
}

/// By dump: the entity's unit, or `None` where a dump of its parent first or last lacks it.
fn timeline(
    entity: &Entity,
    inventories: Option<&BTreeMap<usize, Option<usize>>>,
) -> BTreeMap<usize, Option<usize>> {
    let mut timeline = BTreeMap::new();
    for (&dump, &unit) in &entity.sightings {
        timeline.insert(dump, Some(unit));
        let Some(inventories) = inventories else { continue };
        let before = inventories.range(..dump).next_back().filter(|_| !entity.is_orphan);
        let after = inventories.range((Bound::Excluded(dump), Bound::Unbounded)).next();
        for (&other, _) in before.into_iter().chain(after) {
            timeline.entry(other).or_insert(None);
        }
    }
    timeline
}
