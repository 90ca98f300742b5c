//! Follows one instruction through the dumps of a language whose names last from pass to pass.

use foldhash::HashSet;
use irglot_ir::{Op, OpId};

use crate::Subject;
use crate::diff::partner;
use crate::index::{Index, View};

/// The earlier names of an instruction that are looked for. Each takes another reading of the log.
const EARLIER_NAMES: usize = 8;

/// What happened to the instruction between two dumps.
pub(super) struct Event {
    /// `None` if the instruction is in its program's first dump.
    pub from: Option<usize>,
    pub to: usize,
    pub is_brought: bool,
    pub is_removed: bool,
    pub note: Option<String>,
}

pub(super) struct Trail {
    /// The name that was asked for, and then each earlier one.
    names: Vec<String>,
    /// The instruction in the previous dump.
    current: Option<OpId>,
    /// What the last of `names` was called before.
    earlier_name: Option<String>,
    pub events: Vec<Event>,
}

fn name_of(op: Op<'_>) -> &str {
    op.results().next().map_or("", |result| result.name().trim_start_matches('%'))
}

fn named<'m>(index: &Index<'m>, name: &str) -> Option<Op<'m>> {
    index.ops.iter().copied().find(|&op| name_of(op) == name)
}

/// The name of the instruction that runs the computation with `op` as one kernel.
fn fusion_around<'m>(subject: &impl Subject, index: &Index<'m>, op: Op<'m>) -> Option<&'m str> {
    let computation = op.parent().filter(|&parent| subject.cost().is_fusion(parent))?;
    index.ops.iter().copied().find(|&caller| index.references(caller).contains(&computation)).map(name_of)
}

/// What `op` is in `other`, where its name is gone. Only an instruction whose name `own` lacks can be it.
fn counterpart<'m>(own: &Index<'m>, op: Op<'m>, other: &Index<'m>) -> Option<Op<'m>> {
    let known: HashSet<&str> = own.ops.iter().map(|&op| name_of(op)).collect();
    let is_alike = |it: &Op<'m>| it.name() == op.name() && !known.contains(name_of(*it));
    // A fusion clones an instruction, with its shape, its origin and the stem of its name.
    let stem = |op: Op<'m>| name_of(op).split('.').next();
    let traits = |index: &Index<'m>, op: Op<'m>| {
        (op.results().map(|it| index.type_text(it.ty())).collect::<Vec<_>>(), index.traced_name(op), stem(op))
    };
    let wanted = (traits(own, op), own.frames(op).next());
    let is_clone = |it: &Op<'m>| (traits(other, *it), other.frames(*it).next()) == wanted;
    let clones: Vec<Op<'m>> = other.ops.iter().copied().filter(is_alike).filter(is_clone).collect();
    match clones[..] {
        [only] => Some(only),
        _ => partner(own, op, other).filter(is_alike).or(clones.first().copied()),
    }
}

impl Trail {
    pub fn new(names: Vec<String>) -> Self {
        Self { names, current: None, earlier_name: None, events: Vec::new() }
    }

    pub fn with_earlier_name(&self) -> Option<Self> {
        let earlier = self.earlier_name.clone().filter(|name| !self.names.contains(name))?;
        (self.names.len() <= EARLIER_NAMES)
            .then(|| Self::new(self.names.iter().cloned().chain([earlier]).collect()))
    }

    /// `previous` is the dump before `dump`, if that is of the same program.
    pub fn push<S: Subject>(&mut self, dump: usize, previous: Option<&S>, subject: &S) {
        if !subject.semantics().has_arbitrary_symbols()
            || previous.is_some_and(|it| std::ptr::eq(it, subject))
        {
            return;
        }
        let [old, new] =
            [previous, Some(subject)].map(|it| it.map(|it| Index::with_view(it.semantics(), View::Folded)));
        let Some(new) = new else { return };
        let from = previous.map(|_| dump - 1);
        let mut event = Event { from, to: dump, is_brought: false, is_removed: false, note: None };
        let followed = old.as_ref().zip(self.current).map(|(old, id)| (old, old.module().op(id)));
        let now = match followed {
            Some((old, before)) => {
                let now = self.successor(old, before, &new);
                event.is_removed = now.is_none();
                let old_fusion = previous.and_then(|previous| fusion_around(previous, old, before));
                let new_fusion = |now| fusion_around(subject, &new, now).filter(|&it| Some(it) != old_fusion);
                event.note = now.and_then(|now| change(before, now, new_fusion(now)));
                now
            }
            None => {
                let now = self.names.last().and_then(|name| named(&new, name));
                event.is_brought = now.is_some();
                if let (Some(now), Some(old), true) = (now, &old, self.events.is_empty()) {
                    self.earlier_name = counterpart(&new, now, old).map(|before| name_of(before).to_owned());
                }
                event.note = now.map(|now| format!("as %{}", name_of(now))).filter(|_| self.names.len() > 1);
                now
            }
        };
        self.current = now.map(Op::id);
        // A syntax error may have cost the instruction its name.
        event.is_removed &= subject.errors().is_empty();
        if event.is_brought || event.is_removed || event.note.is_some() {
            self.events.push(event);
        }
    }

    fn successor<'m>(&self, old: &Index<'m>, before: Op<'m>, new: &Index<'m>) -> Option<Op<'m>> {
        let position = self.names.iter().position(|name| name == name_of(before));
        let later_name = position.and_then(|position| self.names.get(position.checked_sub(1)?));
        let renamed = || named(new, later_name?).filter(|&op| named(old, name_of(op)).is_none());
        named(new, name_of(before)).or_else(renamed).or_else(|| counterpart(old, before, new))
    }
}

/// What became of an instruction, unless it has the same name and place.
fn change(before: Op<'_>, now: Op<'_>, new_fusion: Option<&str>) -> Option<String> {
    let name = name_of(now);
    match new_fusion {
        Some(fusion) if name == name_of(before) => Some(format!("fused into %{fusion}")),
        Some(fusion) => Some(format!("fused into %{fusion} as %{name}")),
        None if name != name_of(before) => Some(format!("renamed to %{name}")),
        None => (now.name() != before.name()).then(|| format!("turned into a {}", now.name())),
    }
}
