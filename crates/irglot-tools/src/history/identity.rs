//! Finds which function or module each unit of a dump shows.
//!
//! A dump of a whole program gives each unit a path. A dump of one op gives only its name, which others may have too. It
//! is then the namesake that looks most like it, among those for which its pass can be the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Heading;
use super::outline::{Outline, Summary};
use crate::fingerprint::hash;

/// The namesakes on either side of the last chosen one that are considered. Passes take them roughly in order.
const NEARBY: usize = 16;

/// A function, a module or the like, through all dumps.
#[derive(Default)]
pub(super) struct Entity {
    /// An earlier entity.
    pub parent: Option<usize>,
    /// By dump: its unit.
    pub sightings: BTreeMap<usize, usize>,
    /// Whether it was only ever dumped alone, so that the dumps of its parent only show when it has gone.
    pub is_orphan: bool,
}

#[derive(Default)]
pub(super) struct Identities {
    pub entities: Vec<Entity>,
    /// By dump: the entity of its first unit.
    pub subjects: Vec<usize>,
    /// The dumps that may as well show a namesake of that.
    pub doubtful: HashSet<usize>,
}

/// The op's name and symbol. No pass changes those of the op that it runs on.
type Name = u64;

fn name_of(unit: &Summary) -> Name {
    hash((unit.op, &unit.symbol))
}

/// The dumps of single ops with one name, between two dumps of whole programs.
#[derive(Default)]
struct Round<'h> {
    passes: Vec<&'h str>,
    /// How many of them are placed.
    placed: usize,
    /// The entities that they may show.
    candidates: Option<Vec<usize>>,
    /// The position among those of the last chosen one.
    last: usize,
    /// By pass: its dumps that the pipeline does not yet account for.
    totals: HashMap<&'h str, usize>,
    /// Whether each pass has as many dumps for each candidate, so that all seem to run through one pipeline.
    is_even: bool,
    /// That pipeline, as far as it is known, and how far each entity has come in it.
    pipeline: Vec<&'h str>,
    progress: HashMap<usize, usize>,
}

impl<'h> Round<'h> {
    /// Whether `pass` can be the next to run on an entity.
    fn is_due(&self, entity: usize, pass: &str) -> bool {
        let next = self.pipeline.get(self.progress.get(&entity).copied().unwrap_or(0));
        !self.is_even || next.map_or(self.totals.get(pass) > Some(&0), |&next| next == pass)
    }

    fn advance(&mut self, entity: usize, pass: &'h str, candidates: usize) {
        let progress = self.progress.entry(entity).or_default();
        *progress += 1;
        if *progress > self.pipeline.len() {
            self.pipeline.push(pass);
            self.totals.entry(pass).and_modify(|total| *total = total.saturating_sub(candidates));
        }
    }
}

struct Resolver<'h> {
    headings: &'h [Heading],
    outlines: &'h [Arc<Outline>],
    found: Identities,
    /// By parent, symbol, and number among the units there with that symbol.
    children: HashMap<(usize, Option<&'h str>, usize), usize>,
    namesakes: HashMap<Name, Vec<usize>>,
    listed: HashSet<(Name, usize)>,
    /// The dumps of whole programs.
    wholes: Vec<usize>,
}

pub(super) fn resolve(headings: &[Heading], outlines: &[Arc<Outline>]) -> Identities {
    let found = Identities { subjects: vec![0; outlines.len()], ..Identities::default() };
    let (children, namesakes, listed) = Default::default();
    let wholes = whole_dumps(headings, outlines);
    let mut resolver = Resolver { headings, outlines, found, children, namesakes, listed, wholes };
    let program_count = resolver.place_wholes();
    for are_containers in [true, false] {
        let is_due = |&dump: &usize| {
            outlines[dump].units[0].is_container == are_containers
                && resolver.wholes.binary_search(&dump).is_err()
        };
        let dumps: Vec<usize> = (0..outlines.len()).filter(is_due).collect();
        resolver.place_parts(&dumps, program_count == 1);
    }
    resolver.found
}

/// A module is a whole program unless another dump has it inside, with one of the same members.
fn whole_dumps(headings: &[Heading], outlines: &[Arc<Outline>]) -> Vec<usize> {
    let membership = |outline: &Outline, member: &Summary| {
        member.parent.map(|parent| (parent, hash((name_of(&outline.units[parent]), &member.symbol))))
    };
    let mut nested = HashSet::default();
    for (dump, outline) in outlines.iter().enumerate() {
        if dump == 0 || !Arc::ptr_eq(outline, &outlines[dump - 1]) {
            let all = outline.units.iter().filter_map(|unit| membership(outline, unit));
            nested.extend(all.filter(|&(parent, _)| parent > 0).map(|(_, key)| key));
        }
    }
    let is_whole = |&dump: &usize| {
        let (heading, outline) = (&headings[dump], &*outlines[dump]);
        let own = outline.units.iter().filter_map(|unit| membership(outline, unit));
        let mut own = own.filter(|&(parent, _)| parent == 0).peekable();
        let is_nested = own.peek().is_some() && own.all(|(_, key)| nested.contains(&key));
        heading.program.is_some() || (outline.may_be_whole && heading.holder.is_none() && !is_nested)
    };
    (0..outlines.len()).filter(is_whole).collect()
}

impl<'h> Resolver<'h> {
    fn new_entity(&mut self, parent: Option<usize>, is_orphan: bool) -> usize {
        self.found.entities.push(Entity { parent, is_orphan, ..Entity::default() });
        self.found.entities.len() - 1
    }

    /// Notes that a dump shows `subject`, and so what is in it.
    fn place(&mut self, dump: usize, subject: usize) {
        self.found.subjects[dump] = subject;
        let (mut entities, mut seen) = (Vec::new(), HashMap::default());
        for (position, unit) in self.outlines[dump].units.iter().enumerate() {
            let entity = unit.parent.map_or(subject, |parent| {
                let (parent, symbol) = (entities[parent], unit.symbol.as_deref());
                let key = (
                    parent,
                    symbol,
                    *seen.entry((parent, symbol)).and_modify(|count| *count += 1).or_insert(0),
                );
                let entity =
                    self.children.get(&key).copied().unwrap_or_else(|| self.new_entity(Some(parent), false));
                self.children.insert(key, entity);
                if self.listed.insert((name_of(unit), entity)) {
                    self.namesakes.entry(name_of(unit)).or_default().push(entity);
                }
                entity
            });
            self.found.entities[entity].sightings.insert(dump, position);
            entities.push(entity);
        }
    }

    /// Gives the number of programs.
    fn place_wholes(&mut self) -> usize {
        let mut programs = HashMap::default();
        for dump in self.wholes.clone() {
            let name =
                self.headings[dump].program.as_deref().or(self.outlines[dump].units[0].symbol.as_deref());
            let entity = *programs.entry(name).or_insert_with(|| self.new_entity(None, false));
            self.place(dump, entity);
        }
        programs.len()
    }

    /// The number of dumps of whole programs before this one.
    fn epoch(&self, dump: usize) -> usize {
        self.wholes.partition_point(|&whole| whole < dump)
    }

    fn place_parts(&mut self, dumps: &[usize], has_one_program: bool) {
        let key_of = |this: &Self, dump: usize| {
            (
                name_of(&this.outlines[dump].units[0]),
                this.headings[dump].holder.as_ref().map(hash),
                this.epoch(dump),
            )
        };
        let mut rounds: HashMap<_, Round<'h>> = HashMap::default();
        for &dump in dumps {
            let (round, pass) =
                (rounds.entry(key_of(self, dump)).or_default(), self.headings[dump].pass.as_str());
            round.passes.push(pass);
            *round.totals.entry(pass).or_default() += 1;
        }
        // How many names got each sequence of passes.
        let mut pipelines: HashMap<(usize, u64), usize> = HashMap::default();
        rounds
            .iter()
            .for_each(|(key, round)| *pipelines.entry((key.2, hash(&round.passes))).or_default() += 1);

        let (mut orphans, mut periods) = (HashMap::default(), HashMap::default());
        for &dump in dumps {
            let key @ (name, holder, epoch) = key_of(self, dump);
            let Some(round) = rounds.get_mut(&key) else { continue };
            round.placed += 1;
            if let Some(entity) = self.choose(dump, name, holder, round) {
                self.place(dump, entity);
                continue;
            }
            // No dump of a module has it. Passes that start over may do so on a namesake: the other functions tell.
            let (period, is_shared, is_unshared) = *periods.entry(key).or_insert_with(|| {
                let period = period(&round.passes);
                let count = |passes: &[&str]| pipelines.get(&(epoch, hash(passes))).copied().unwrap_or(0);
                (period, count(&round.passes[..period]) > 0, count(&round.passes) == 1)
            });
            let starts_over = round.placed > 1 && (round.placed - 1) % period == 0 && holder.is_none();
            let key = (name, holder, if has_one_program { epoch } else { 0 });
            if starts_over && is_shared {
                orphans.remove(&key);
            } else if starts_over && is_unshared {
                self.found.doubtful.insert(dump);
            }
            let program =
                self.wholes.get(epoch).filter(|_| has_one_program).map(|&whole| self.found.subjects[whole]);
            let entity = *orphans.entry(key).or_insert_with(|| self.new_entity(program, true));
            self.place(dump, entity);
        }
    }

    /// Whether the dump of its parent just before `dump`, or just after, has the entity.
    fn is_present(&self, entity: usize, dump: usize) -> (bool, bool) {
        let Entity { parent, sightings, .. } = &self.found.entities[entity];
        let Some(around) = parent.map(|parent| &self.found.entities[parent].sightings) else {
            return (false, false);
        };
        let is_in = |(dump, _): (&usize, _)| sightings.contains_key(dump);
        let is_after = around.range(dump..).next().is_some_and(is_in);
        (around.range(..dump).next_back().map_or(is_after, is_in), is_after)
    }

    /// The entity as it was last seen before `dump`, or else as it is first seen.
    fn appearance(&self, entity: usize, dump: usize) -> Option<&'h Summary> {
        let sightings = &self.found.entities[entity].sightings;
        let (&dump, &unit) = sightings.range(..dump).next_back().or(sightings.first_key_value())?;
        Some(&self.outlines[dump].units[unit])
    }

    fn candidates(&self, dump: usize, name: Name, holder: Option<u64>) -> Vec<usize> {
        let is_held = |&entity: &usize| {
            let parent = self.found.entities[entity].parent.and_then(|parent| self.appearance(parent, dump));
            holder.is_none() || parent.map(|parent| parent.as_holder) == holder
        };
        let all = || self.namesakes.get(&name).into_iter().flatten().copied().filter(is_held);
        let present: Vec<usize> = all().filter(|&entity| self.is_present(entity, dump).0).collect();
        if present.is_empty() {
            all().filter(|&entity| self.is_present(entity, dump).1).collect()
        } else {
            present
        }
    }

    fn choose(
        &mut self,
        dump: usize,
        name: Name,
        holder: Option<u64>,
        round: &mut Round<'h>,
    ) -> Option<usize> {
        if round.candidates.is_none() {
            let candidates = round.candidates.insert(self.candidates(dump, name, holder));
            round.is_even = round.totals.values().all(|total| total.is_multiple_of(candidates.len()));
        }
        let candidates = round.candidates.as_ref()?;
        if candidates.len() <= 1 {
            return candidates.first().copied();
        }
        let (pass, unit) = (self.headings[dump].pass.as_str(), &self.outlines[dump].units[0]);
        let steps = (0..=NEARBY).chain((1..=NEARBY).map(|back| NEARBY * candidates.len() - back));
        let mut ranked: Vec<_> = steps
            .filter_map(|step| {
                let position = (round.last + step) % candidates.len();
                let seen = self.appearance(candidates[position], dump)?;
                let is_due = round.is_due(candidates[position], pass);
                let rank = (is_due, seen.deep_digest == unit.deep_digest, seen.sketch.likeness(unit.sketch));
                Some((rank, position, seen.deep_digest))
            })
            .collect();
        ranked.sort_by_key(|&(rank, ..)| std::cmp::Reverse(rank));
        let &(rank, position, digest) = ranked.first()?;
        if ranked.iter().any(|other| other.0 == rank && other.2 != digest) {
            self.found.doubtful.insert(dump);
        }
        let (entity, count) = (candidates[position], candidates.len());
        round.last = position;
        round.advance(entity, pass, count);
        Some(entity)
    }
}

/// The length of the shortest sequence that `passes` repeats a whole number of times.
fn period(passes: &[&str]) -> usize {
    let repeats = |&length: &usize| {
        passes.len().is_multiple_of(length) && passes[length..] == passes[..passes.len() - length]
    };
    (1..passes.len()).find(repeats).unwrap_or(passes.len())
}
