//! Reads a type, a dictionary or an op's name by looking up its text.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, NameId, Type, TypeId};
use irglot_syntax::Span;

use super::cache::{Cache, Key, likely_bracketed_len};
use super::templates::ShapeKind;
use crate::lexical::{suffix_id_len, word_len};
use crate::{NamedAttrs, Parser, Result};

#[derive(Default)]
pub(super) struct Repeats<'c> {
    types: Cache<(TypeId, Option<ShapeKind>)>,
    dictionaries: Cache<(), (NameId, AttrId)>,
    names: Cache<NameId>,
    derived_attrs: HashMap<(&'c str, AttrId), Attr<'c>>,
}

#[inline]
pub(super) fn is_shaped_keyword(word: &[u8; 6]) -> bool {
    // A branch for each would be mispredicted.
    let number = |word: &[u8; 6]| word.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
    let differences = [b"tensor", b"memref", b"vector"].map(|keyword| number(word) ^ number(keyword));
    differences.into_iter().min() == Some(0)
}

/// The length of a name, and up to the matching `>` if `<` follows it.
#[inline]
fn likely_type_len(text: &[u8]) -> Option<usize> {
    let name_len = match text {
        _ if let Some((keyword, [b'<', ..])) = text.split_first_chunk()
            && is_shaped_keyword(keyword) =>
        {
            keyword.len()
        }
        [b'!', name @ ..] => 1 + suffix_id_len(name),
        _ => word_len(text),
    };
    match text.get(name_len) {
        Some(b'<') => likely_bracketed_len(text, b'<', b'>'),
        _ => Some(name_len).filter(|&len| len > 0),
    }
}

impl<'c> Parser<'c> {
    /// The key of the next `len` bytes, if what they are may be looked up here.
    #[inline(always)]
    fn key_of_next(&self, len: Option<usize>) -> Option<(usize, Key)> {
        let len = len.filter(|_| self.shortcuts.are_on && self.open_recursions.is_empty())?;
        Some((len, Key::of(self.cursor.rest(), len)?))
    }

    /// Runs `read`, and says whether its outcome may be kept under the next `len` bytes.
    #[inline]
    fn reusably<T>(&mut self, len: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        let (start, context_uses) = (self.offset(), self.shortcuts.context_uses.get());
        let value = read(self)?;
        Ok((value, start + len == self.previous_end && context_uses == self.shortcuts.context_uses.get()))
    }

    /// What [`new_type`](Self::new_type) reads.
    #[inline]
    pub(in crate::parser) fn type_by_shortcut(&mut self) -> Result<Type<'c>> {
        let start = self.offset();
        let ty = match self.key_of_next(likely_type_len(self.cursor.rest())) {
            None => self.new_type()?,
            Some((len, key)) => match self.shortcuts.repeats.types.find(key) {
                Some((&(id, _), _)) => {
                    self.take(len);
                    self.context.ty(id)
                }
                None => self.type_with_new_text(len, key)?.0,
            },
        };
        self.shortcuts.templates.patterns.note_type(ty, start, self.depth);
        Ok(ty)
    }

    /// The shaped type that is written from `start` on, with its kind and its end, if its text alone decides
    /// it. The cursor may move.
    #[inline(always)]
    pub(super) fn shaped_type_at(&mut self, start: usize) -> Option<(TypeId, ShapeKind, usize)> {
        let text = self.cursor.text().as_bytes().get(start..)?;
        let len = likely_bracketed_len(text, b'<', b'>')?;
        let key = Key::of(text, len)?;
        let (id, kind) = match self.shortcuts.repeats.types.find(key) {
            Some((&known, _)) => known,
            None => {
                self.cursor.seek(start);
                self.type_with_new_text(len, key).ok().map(|(ty, kind)| (ty.id(), kind))?
            }
        };
        Some((id, kind?, start + len))
    }

    /// Reads a type, and keeps it under `key` if it is just the next `len` bytes. Then it gives its kind too.
    #[inline(never)]
    fn type_with_new_text(&mut self, len: usize, key: Key) -> Result<(Type<'c>, Option<ShapeKind>)> {
        let (ty, is_reusable) = match self.simple_shaped_type(len) {
            Some(ty) => (ty, true),
            None => self.reusably(len, Self::new_type)?,
        };
        if !is_reusable {
            return Ok((ty, None));
        }
        let kind = ShapeKind::of(ty);
        self.shortcuts.repeats.types.insert(key, (ty.id(), kind), &[]);
        Ok((ty, kind))
    }

    /// What [`new_attr_dict`](Self::new_attr_dict) reads.
    pub(in crate::parser) fn attr_dict_by_shortcut(&mut self, attrs: &mut NamedAttrs<'c>) -> Result {
        let Some((len, key)) = self.key_of_next(likely_bracketed_len(self.cursor.rest(), b'{', b'}')) else {
            return self.new_attr_dict(attrs);
        };
        if let Some(((), entries)) = self.shortcuts.repeats.dictionaries.find(key) {
            attrs.entries.extend_from_slice(entries);
            self.take(len);
            return Ok(());
        }
        let first = attrs.entries.len();
        if let ((), true) = self.reusably(len, |parser| parser.new_attr_dict(attrs))? {
            self.shortcuts.repeats.dictionaries.insert(key, (), &attrs.entries[first..]);
        }
        Ok(())
    }

    /// The name at `span`, if it has a dialect's prefix.
    #[inline]
    pub(in crate::parser) fn prefixed_name_at(&mut self, span: Span) -> Option<NameId> {
        let key = Key::of(&self.cursor.text().as_bytes()[span.start()..], span.len());
        let key = key.filter(|_| self.shortcuts.are_on);
        if let Some((&name, _)) = key.and_then(|key| self.shortcuts.repeats.names.find(key)) {
            return Some(name);
        }
        let written = Some(self.text(span)).filter(|written| written.contains('.'))?;
        let name = self.context.name_id(written);
        if let Some(key) = key {
            self.shortcuts.repeats.names.insert(key, name, &[]);
        }
        Some(name)
    }

    /// What `derive` gives, which may depend only on `purpose` and `from`. It runs once for each pair.
    pub fn derived_attr(
        &mut self,
        purpose: &'c str,
        from: Attr<'c>,
        derive: impl FnOnce() -> Option<Attr<'c>>,
    ) -> Option<Attr<'c>> {
        if !self.shortcuts.are_on {
            return derive();
        }
        Some(match self.shortcuts.repeats.derived_attrs.entry((purpose, from.id())) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(derive()?),
        })
    }
}
