//! What two programs may differ in without the text showing it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use irglot_ir::{Attr, AttrKind, Elements, Op};
use irglot_syntax::with_stack;

use super::NotCompared;
use crate::damage::Damage;
use crate::index::Index;
use crate::line_of;

const ELIDED: &str = "its constant is elided";
const DETACHED: &str = "it lacks the data of its constants";
const UNREAD: &str = "it has a syntax error, so only its text is known";
const STRAY: &str = "a syntax error here may hide ops";

/// The ops of one program that cannot be compared in full.
pub(super) struct Gaps<'i, 'm> {
    index: &'i Index<'m>,
    damage: &'i Damage<'m>,
    reasons: HashMap<Op<'m>, &'static str>,
}

impl<'i, 'm> Gaps<'i, 'm> {
    pub fn new(index: &'i Index<'m>, damage: &'i Damage<'m>) -> Self {
        let mut elisions = Elisions { index, known: Vec::new() };
        let mut reason = |op: Op<'m>| {
            let mut dictionaries = [op.properties_attr(), op.attributes_attr()].into_iter().flatten();
            if damage.is_unread(op) {
                return Some(UNREAD);
            }
            let is_elided =
                dictionaries.any(|it| elisions.is_in(it)) || (op.is_opaque() && is_elided_in_text(op));
            is_elided.then_some(ELIDED)
        };
        Self { index, damage, reasons: index.ops.iter().filter_map(|&op| Some((op, reason(op)?))).collect() }
    }

    /// Those in `roots`, by op name and reason.
    pub fn within(&self, roots: &[Op<'m>]) -> Vec<NotCompared> {
        let mut found: BTreeMap<(&str, &'static str), (Op<'m>, usize)> = BTreeMap::new();
        let roots = if self.reasons.is_empty() { &[] } else { roots };
        for op in roots.iter().flat_map(|root| root.walk()) {
            if let Some(&reason) = self.reasons.get(&op) {
                found.entry((op.name(), reason)).or_insert((op, 0)).1 += 1;
            }
        }
        let source = self.index.module().source();
        let gap = |op: &str, reason, count, line| NotCompared {
            file: source.name().to_owned(),
            op: op.to_owned(),
            reason,
            count,
            line,
        };
        let mut gaps: Vec<NotCompared> = found
            .into_iter()
            .map(|((name, reason), (first, count))| gap(name, reason, count, line_of(first)))
            .collect();
        for (reason, offsets) in [(STRAY, &self.damage.strays), (DETACHED, &self.damage.elisions)] {
            let line = offsets.first().map(|&first| source.line_number(first));
            gaps.extend(line.map(|line| gap("text", reason, offsets.len(), line)));
        }
        gaps.sort_by_key(|gap| gap.line);
        gaps
    }
}

/// Finds the attributes whose data is not in the text, each once.
struct Elisions<'i, 'm> {
    index: &'i Index<'m>,
    /// By attribute.
    known: Vec<Option<bool>>,
}

impl Elisions<'_, '_> {
    fn is_in(&mut self, attr: Attr<'_>) -> bool {
        let id = attr.id().index();
        self.known.resize(self.known.len().max(id + 1), None);
        if let Some(known) = self.known[id] {
            return known;
        }
        let mut is_found = false;
        match *attr.kind() {
            AttrKind::Dense { elements: Elements::Elided, .. } => is_found = true,
            AttrKind::Resource { key, .. } => {
                is_found = self.index.resource(attr.context().name(key)).is_none()
            }
            AttrKind::Location(_) => {}
            _ => with_stack(|| attr.for_each_child(|child| is_found |= self.is_in(child))),
        }
        *self.known[id].insert(is_found)
    }
}

fn is_elided_in_text(op: Op<'_>) -> bool {
    op.regions().len() == 0 && op.text().contains("<__elided__>")
}
