//! Follows each function through the dumps of a compilation, keeping only a hash of it.

use std::collections::BTreeMap;
use std::io;

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::Role;
use irglot_ir::{Op, OpId};
use serde_json::json;
use wildmatch::WildMatch;

use crate::Subject;
use crate::damage::Damage;
use crate::diff::{Diff, Part, diff_parts};
use crate::find::matches_name;
use crate::fingerprint::{Fingerprints, hash, mix};
use crate::index::{Index, View};

/// When a dump was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// Before its pass.
    Before,
    /// After its pass.
    After,
    /// After its pass failed.
    Failed,
}

impl Moment {
    /// `before`, `after` or `failed`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
            Self::Failed => "failed",
        }
    }
}

/// One dump, as a log has it.
#[allow(missing_docs)]
pub struct Dump {
    pub pass: String,
    pub moment: Moment,
    /// What the log says that the pass ran on.
    pub scope: Option<String>,
    pub file: String,
    pub line: usize,
    pub text: Vec<u8>,
}

/// One dump, and what its pass did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassRun {
    /// Its position, from 0.
    pub index: usize,
    /// The name of the pass.
    pub pass: String,
    /// When the dump was made.
    pub moment: Moment,
    /// The function or module that the pass ran on.
    pub scope: String,
    /// The file that holds the dump.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// The ops in it.
    pub ops: usize,
    /// The errors in it. With some, the rest is about what could be read.
    pub errors: usize,
    /// Whether the pass changed anything. `None` if there is no dump to compare with.
    pub changed: Option<bool>,
    /// The watched ops in the dump.
    pub watched: usize,
    /// Those of them that are in a function's first dump, so that no pass is known to have made them.
    pub watched_at_first: usize,
    /// The watched ops that the pass brought.
    pub brought: usize,
    /// The watched ops that the pass removed.
    pub removed: usize,
    steps: Vec<Step>,
}

impl PassRun {
    /// One line of JSON, as `irglot passes --format json` writes it.
    pub fn to_json(&self) -> String {
        let row = json!({
            "index": self.index,
            "pass": self.pass,
            "when": self.moment.as_str(),
            "scope": self.scope,
            "changed": self.changed,
            "ops": self.ops,
            "errors": self.errors,
            "file": self.file,
            "line": self.line,
            "watched": self.watched,
            "brought": self.brought,
            "removed": self.removed,
        });
        row.to_string()
    }
}

/// A unit that differs between two dumps.
#[derive(Clone, Copy, Debug)]
struct Step {
    unit: u64,
    from: usize,
    to: usize,
}

/// What passes change on its own: a definition, or the other ops of a container.
struct Unit {
    key: u64,
    /// The key of the container that it is written in.
    container: Option<u64>,
    ops: Vec<OpId>,
    /// For the rest of a container, that container.
    shell: Option<OpId>,
}

/// A unit as it was last seen.
#[derive(Clone, Copy)]
struct State {
    container: Option<u64>,
    digest: u64,
    watched: usize,
    dump: usize,
}

fn units<'m>(index: &Index<'m>, scope: Option<&str>) -> Vec<Unit> {
    let body = index.module().body();
    if index.has_arbitrary_symbols() {
        return vec![Unit {
            key: hash(scope),
            container: None,
            ops: index.roots().into_iter().map(Op::id).collect(),
            shell: None,
        }];
    }
    let mut seen: HashMap<u64, u64> = HashMap::default();
    let mut key_of = |op: Op<'m>| {
        let name = hash((index.role(op) == Role::Container, index.symbol_name(op)));
        mix(name, *seen.entry(name).and_modify(|count| *count += 1).or_default())
    };
    let mut units = Vec::new();
    let mut pending: Vec<(Op<'m>, Option<u64>)> = body.ops().map(|op| (op, None)).collect();
    pending.reverse();
    while let Some((op, container)) = pending.pop() {
        if index.role(op) != Role::Container {
            units.push(Unit { key: key_of(op), container, ops: vec![op.id()], shell: None });
            continue;
        }
        // The module that a reader puts around a lone function says nothing about the other functions.
        let key = (!op.span().is_empty()).then(|| key_of(op));
        let (inner, loose): (Vec<_>, Vec<_>) =
            op.body().into_iter().flat_map(|it| it.ops()).partition(|&it| index.is_global(it));
        pending.extend(inner.into_iter().rev().map(|inner| (inner, key)));
        if key.is_some() || !loose.is_empty() {
            let ops = loose.into_iter().map(Op::id).collect();
            units.push(Unit {
                key: key.unwrap_or_else(|| hash(scope)),
                container,
                ops,
                shell: key.map(|_| op.id()),
            });
        }
    }
    units
}

/// The name of the outermost op that a dump has in its text.
fn scope_of(index: &Index<'_>) -> String {
    let outermost = index.ops.iter().find(|op| !op.span().is_empty());
    let name = |&op| index.symbol_name(op).map_or_else(|| "module".to_owned(), |name| format!("@{name}"));
    outermost.map(name).unwrap_or_default()
}

/// The dumps so far.
#[derive(Default)]
pub struct History {
    watch: Option<WildMatch>,
    runs: Vec<PassRun>,
    states: HashMap<u64, State>,
}

impl History {
    /// A history that counts the ops whose name matches the pattern `watch`.
    pub fn new(watch: Option<&str>) -> Self {
        Self { watch: watch.map(WildMatch::new), ..Self::default() }
    }

    /// One for each dump.
    pub fn runs(&self) -> &[PassRun] {
        &self.runs
    }

    /// Adds the next dump, which reads as `subject`.
    pub fn push(&mut self, dump: &Dump, subject: &impl Subject) {
        let index = Index::with_view(subject.semantics(), View::Folded);
        let (mut prints, module, now) = (Fingerprints::new(&index), index.module(), self.runs.len());
        self.runs.push(PassRun {
            index: now,
            pass: dump.pass.clone(),
            moment: dump.moment,
            scope: dump.scope.clone().unwrap_or_else(|| scope_of(&index)),
            file: dump.file.clone(),
            line: dump.line,
            ops: index.ops.iter().filter(|op| op.parent().is_some() || !op.span().is_empty()).count(),
            errors: subject.errors().len(),
            changed: None,
            watched: 0,
            watched_at_first: 0,
            brought: 0,
            removed: 0,
            steps: Vec::new(),
        });
        let units = units(&index, dump.scope.as_deref());
        let earlier_containers: HashMap<u64, usize> = units
            .iter()
            .filter_map(|unit| {
                Some((unit.key, self.states.get(&unit.key).filter(|_| unit.shell.is_some())?.dump))
            })
            .collect();
        for unit in &units {
            let ops: Vec<Op<'_>> = unit.ops.iter().map(|&id| module.op(id)).collect();
            let count = |pattern: &WildMatch| {
                ops.iter().flat_map(|op| op.walk()).filter(|op| matches_name(pattern, op.name())).count()
            };
            let watched = self.watch.as_ref().map_or(0, count);
            let digest =
                mix(prints.digest(&ops), unit.shell.map_or(0, |shell| prints.of(module.op(shell)).label));
            let known = self.states.get(&unit.key).copied();
            let state = State {
                container: unit.container.or(known.and_then(|it| it.container)),
                digest,
                watched,
                dump: now,
            };
            let absent = unit.container.and_then(|key| earlier_containers.get(&key));
            self.runs[now].watched += watched;
            match known.or(absent.map(|&dump| State { digest: 0, watched: 0, dump, ..state })) {
                Some(before) => self.record(unit.key, before, state),
                None => self.runs[now].watched_at_first += watched,
            }
            self.states.insert(unit.key, state);
        }
        let containers: HashSet<u64> =
            units.iter().filter(|unit| unit.shell.is_some()).map(|unit| unit.key).collect();
        if !containers.is_empty() {
            let is_gone = |_: &u64, state: &mut State| {
                state.dump < now && state.container.is_some_and(|key| containers.contains(&key))
            };
            for (key, before) in self.states.extract_if(is_gone).collect::<Vec<_>>() {
                self.record(key, before, State { digest: 0, watched: 0, dump: now, ..before });
            }
        }
    }

    /// Credits a unit's change to the pass between its two dumps: the one after the first, or before the second.
    fn record(&mut self, unit: u64, before: State, after: State) {
        let is_changed = before.digest != after.digest;
        let first = Some(before.dump).filter(|&dump| self.runs[dump].moment == Moment::Before);
        let second = Some(after.dump).filter(|&dump| self.runs[dump].moment != Moment::Before);
        for dump in first.into_iter().chain(second) {
            let run = &mut self.runs[dump];
            run.changed = Some(is_changed || run.changed == Some(true));
            run.steps.extend(is_changed.then_some(Step { unit, from: before.dump, to: after.dump }));
        }
        if let Some(dump) = second.or(first) {
            self.runs[dump].brought += after.watched.saturating_sub(before.watched);
            self.runs[dump].removed += before.watched.saturating_sub(after.watched);
        }
    }

    /// Reads the same dumps again, and gives what each wanted pass changed. A dump is kept only until it is compared.
    pub fn diffs<S: Subject>(
        &self,
        dumps: impl Iterator<Item = io::Result<Dump>>,
        read: impl Fn(&Dump) -> io::Result<S>,
        is_wanted: impl Fn(usize) -> bool,
        mut each: impl FnMut(usize, Diff),
    ) -> io::Result<()> {
        let mut comparisons: BTreeMap<(usize, usize, usize), HashSet<u64>> = BTreeMap::new();
        let mut last_use: HashMap<usize, usize> = HashMap::default();
        for run in self.runs.iter().filter(|run| is_wanted(run.index)) {
            for step in &run.steps {
                comparisons.entry((step.to, step.from, run.index)).or_default().insert(step.unit);
                for dump in [step.from, step.to] {
                    last_use.entry(dump).and_modify(|last| *last = step.to.max(*last)).or_insert(step.to);
                }
            }
        }
        let mut kept: HashMap<usize, (S, Vec<Unit>)> = HashMap::default();
        for (now, dump) in dumps.enumerate().take(last_use.values().max().map_or(0, |last| last + 1)) {
            let dump = dump?;
            if !last_use.contains_key(&now) {
                continue;
            }
            let subject = read(&dump)?;
            let units = units(&Index::with_view(subject.semantics(), View::Folded), dump.scope.as_deref());
            kept.insert(now, (subject, units));
            for (&(to, from, run), keys) in comparisons.range((now, 0, 0)..(now + 1, 0, 0)) {
                let [old, new] = [from, to].map(|dump| {
                    let (subject, units) = &kept[&dump];
                    let chosen =
                        units.iter().filter(|unit| keys.contains(&unit.key)).flat_map(|unit| &unit.ops);
                    let roots: Vec<_> = chosen.map(|&id| subject.semantics().module().op(id)).collect();
                    (Index::with_view(subject.semantics(), View::Folded), Damage::of(subject), roots)
                });
                let old = Part { index: &old.0, damage: &old.1, roots: old.2 };
                each(run, diff_parts(old, Part { index: &new.0, damage: &new.1, roots: new.2 }));
            }
            kept.retain(|dump, _| last_use[dump] > now);
        }
        Ok(())
    }
}
