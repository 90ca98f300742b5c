//! What two programs may differ in without the text showing it.

use std::collections::BTreeMap;

use irglot_ir::{Attr, AttrKind, Elements, Op};
use irglot_syntax::with_stack;

use super::NotCompared;
use crate::damage::Damage;
use crate::index::Index;
use crate::{line_of, slot};

const ELIDED: &str = "its constant is elided";
const DETACHED: &str = "it lacks the data of its constants";
const UNREAD: &str = "it has a syntax error, so only its text is known";
const STRAY: &str = "a syntax error here may hide ops";

/// Finds the attributes whose data is not in the text, each once.
pub(super) struct Elisions<'i, 'm> {
    index: &'i Index<'m>,
    /// By attribute.
    known: Vec<Option<bool>>,
}

impl<'i, 'm> Elisions<'i, 'm> {
    pub fn new(index: &'i Index<'m>) -> Self {
        Self { index, known: Vec::new() }
    }

    fn is_in(&mut self, attr: Attr<'_>) -> bool {
        let id = attr.id().index();
        if let Some(known) = *slot(&mut self.known, id) {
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

/// The gaps in `roots` of one program, by op name and reason.
pub(super) fn gaps<'m>(
    elisions: &mut Elisions<'_, 'm>,
    roots: &[Op<'m>],
    damage: &Damage<'m>,
) -> Vec<NotCompared> {
    let mut found: BTreeMap<(&str, &'static str), (Op<'m>, usize)> = BTreeMap::new();
    for op in roots.iter().flat_map(|root| root.walk()) {
        let mut dictionaries = [op.properties_attr(), op.attributes_attr()].into_iter().flatten();
        let reason = if damage.is_unread(op) {
            UNREAD
        } else if dictionaries.any(|it| elisions.is_in(it)) || (op.is_opaque() && is_elided_in_text(op)) {
            ELIDED
        } else {
            continue;
        };
        found.entry((op.name(), reason)).or_insert((op, 0)).1 += 1;
    }
    let source = elisions.index.module().source();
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
    gaps.extend(
        damage
            .strays
            .first()
            .map(|&first| gap("text", STRAY, damage.strays.len(), source.line_number(first))),
    );
    gaps.extend(
        damage
            .elisions
            .first()
            .map(|&first| gap("text", DETACHED, damage.elisions.len(), source.line_number(first))),
    );
    gaps.sort_by_key(|gap| gap.line);
    gaps
}

fn is_elided_in_text(op: Op<'_>) -> bool {
    op.regions().len() == 0 && op.text().contains("<__elided__>")
}
