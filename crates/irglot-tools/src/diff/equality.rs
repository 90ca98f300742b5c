//! Whether a type or an attribute of one program is one of the other. Hashes only suggest that.

use std::cell::OnceCell;
use std::hash::Hasher;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, AttrKind, Dense, Elements, NameId, Op, TypeId, TypeOrAttr, Value};
use irglot_syntax::with_stack;

use super::matching::Matching;
use crate::contents::Contents;
use crate::{slot, weights};

/// Keeps what is written to it.
#[derive(Default, PartialEq)]
struct Record(Vec<u8>);

impl Hasher for Record {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        crate::fingerprint::hash(&self.0)
    }
}

pub(super) struct Equality<'c, 'i, 'm> {
    old: &'c Contents<'i, 'm>,
    new: &'c Contents<'i, 'm>,
    known: HashMap<(TypeOrAttr, TypeOrAttr), bool>,
    /// Each op asks for these, so by old id they have the new one that was found equal last.
    equal_types: Vec<Option<TypeId>>,
    equal_names: Vec<Option<NameId>>,
    matching: &'c Matching<'c, 'i, 'm>,
    /// The new id of each old distinct attribute, fixed where the two are first seen in the same place.
    distinct: HashMap<u64, u64>,
    taken_distinct: HashSet<u64>,
    /// The old and new names of paired definitions, once two names have differed.
    renamed: OnceCell<HashSet<(&'m str, &'m str)>>,
}

impl<'c, 'i, 'm> Equality<'c, 'i, 'm> {
    pub fn new(matching: &'c Matching<'c, 'i, 'm>) -> Self {
        let (old, new) = (&matching.old.prints.hasher.contents, &matching.new.prints.hasher.contents);
        let (known, equal_types, equal_names, distinct, taken_distinct, renamed) = Default::default();
        Self { old, new, known, equal_types, equal_names, matching, distinct, taken_distinct, renamed }
    }

    pub fn attrs(&mut self, old: Option<Attr<'_>>, new: Option<Attr<'_>>) -> bool {
        match (old, new) {
            (Some(old), Some(new)) => self.items(TypeOrAttr::Attr(old.id()), TypeOrAttr::Attr(new.id())),
            (old, new) => old.is_none() && new.is_none(),
        }
    }

    /// Whether two lists of values have the same types.
    #[inline]
    pub fn types(
        &mut self,
        mut old: impl Iterator<Item = Value<'m>>,
        mut new: impl Iterator<Item = Value<'m>>,
    ) -> bool {
        old.all(|old| new.next().is_some_and(|new| self.ty(old.type_id(), new.type_id())))
            && new.next().is_none()
    }

    #[inline]
    fn ty(&mut self, old: TypeId, new: TypeId) -> bool {
        *slot(&mut self.equal_types, old.index()) == Some(new) || {
            let is_equal = self.items(TypeOrAttr::Type(old), TypeOrAttr::Type(new));
            self.equal_types[old.index()] = is_equal.then_some(new);
            is_equal
        }
    }

    #[inline]
    pub fn names(&mut self, old: Op<'_>, new: Op<'_>) -> bool {
        let equal = slot(&mut self.equal_names, old.name_id().index());
        if equal.is_none() && old.name() == new.name() {
            *equal = Some(new.name_id());
        }
        *equal == Some(new.name_id())
    }

    fn items(&mut self, old: TypeOrAttr, new: TypeOrAttr) -> bool {
        if let Some(&known) = self.known.get(&(old, new)) {
            return known;
        }
        let is_equal = with_stack(|| self.compare(old, new));
        self.known.insert((old, new), is_equal);
        is_equal
    }

    fn compare(&mut self, old: TypeOrAttr, new: TypeOrAttr) -> bool {
        if let (TypeOrAttr::Attr(old), TypeOrAttr::Attr(new)) = (old, new) {
            let old = self.old.index.module().context().attr(old);
            let new = self.new.index.module().context().attr(new);
            if let (Some(old), Some(new)) = (old.as_symbol_path(), new.as_symbol_path()) {
                return old.len() == new.len()
                    && old.zip(new).all(|(old, new)| self.is_same_symbol(old, new));
            } else if let (AttrKind::Text(old), AttrKind::Text(new)) = (old.kind(), new.kind())
                && (old.text() == new.text() || is_same_json(old.text(), new.text()))
            {
                return true;
            } else if let (&AttrKind::Distinct { id: old, .. }, &AttrKind::Distinct { id: new, .. }) =
                (old.kind(), new.kind())
                && !self.is_same_distinct(old, new)
            {
                return false;
            } else if let (Some(old_type), Some(new_type)) = (old.ty(), new.ty())
                && let Some(is_same) = self.compare_weights(old, new)
            {
                return is_same && self.ty(old_type.id(), new_type.id());
            }
        }
        let (mut old_record, mut new_record) = (Record::default(), Record::default());
        let (old, new) = (self.old.describe(old, &mut old_record), self.new.describe(new, &mut new_record));
        old_record == new_record
            && old.len() == new.len()
            && old.into_iter().zip(new).all(|(old, new)| self.items(old, new))
    }

    /// Whether the data is the same, if both are constants whose description has only a hash of it.
    fn compare_weights(&self, old: Attr<'_>, new: Attr<'_>) -> Option<bool> {
        if let (AttrKind::Resource { key: old_key, .. }, AttrKind::Resource { key: new_key, .. }) =
            (old.kind(), new.kind())
        {
            let old = self.old.index.resource(old.context().name(*old_key))?;
            let new = self.new.index.resource(new.context().name(*new_key))?;
            return Some(weights::are_same_digits(old, new));
        }
        let has_numbers = |dense: &Dense<'_>| !matches!(dense.elements(), Elements::Strings(_));
        Some(weights::are_same_numbers(
            old.as_dense().filter(has_numbers)?,
            new.as_dense().filter(has_numbers)?,
        ))
    }

    fn is_same_symbol(&self, old: &'m str, new: &'m str) -> bool {
        // Whether equal names stand for partners depends on the scope, and so is asked for each op.
        let are_arbitrary = || self.old.index.is_arbitrary_name(old) && self.new.index.is_arbitrary_name(new);
        old == new || (are_arbitrary() && self.renamed().contains(&(old, new)))
    }

    fn renamed(&self) -> &HashSet<(&'m str, &'m str)> {
        let (old, new) = (self.old.index, self.new.index);
        let names = |&op: &Op<'m>| {
            let partner = new.module().op(self.matching.old.partner(op)?);
            old.symbol_name(op).zip(new.symbol_name(partner))
        };
        self.renamed.get_or_init(|| old.anonymous.iter().filter_map(names).collect())
    }

    fn is_same_distinct(&mut self, old: u64, new: u64) -> bool {
        if !self.distinct.contains_key(&old) && self.taken_distinct.insert(new) {
            self.distinct.insert(old, new);
        }
        self.distinct.get(&old) == Some(&new)
    }
}

/// XLA writes the keys of one backend config in different orders.
fn is_same_json(old: &str, new: &str) -> bool {
    let object = |text| serde_json::from_str::<serde_json::Map<_, _>>(text).ok();
    object(old).is_some_and(|old| Some(old) == object(new))
}
