//! Makes the template of a constant from that of another.
//!
//! Most numbers in a dump come only once. If an op's whole form is one attribute, whose type its result has, then
//! reading that attribute is all there is to do.

use irglot_ir::{Attr, AttrKind, NameId};

use super::{Line, Mention, Template};
use crate::lexical::word_len;
use crate::parser::cache::{Cache, Key};
use crate::{Era, Parser};

const BEFORE_NAME: &[u8] = b"% = ";

#[derive(Default)]
pub(super) struct Constants {
    /// By the text before the attribute, each with the name of its one property.
    cache: Cache<(Template, NameId)>,
}

impl<'c> Parser<'c> {
    /// Says that the form of this op is an attribute, which is its only property, and whose type its only result has.
    #[inline]
    pub(crate) fn note_constant_form(&mut self) {
        self.trace.is_constant = true;
    }

    /// The key of the current line up to its literal, and where that starts, if it looks like a constant.
    #[inline]
    fn constant_key(&self, line: Line) -> Option<(Key, usize)> {
        let written = &self.templates.line;
        let text = &written.with_margin()[..written.len()];
        if written.values.len() != 1 || !written.labels.is_empty() || self.config.era != Era::Current {
            return None;
        }
        let from_name = text.strip_prefix(BEFORE_NAME)?;
        let literal = from_name[word_len(from_name)..].strip_prefix(b" ")?;
        let [b'0'..=b'9' | b'-' | b'd', ..] = literal else { return None };
        let key = Key::of(written.with_margin(), text.len() - literal.len())? + written.surroundings;
        Some((key, line.end - literal.len()))
    }

    /// Whether the op that was just read from `line` is the first constant of its kind.
    pub(super) fn is_new_kind_of_constant(&self, line: Line) -> bool {
        self.constant_key(line).is_some_and(|(key, _)| self.templates.constants.cache.find(key).is_none())
    }

    /// Keeps the template of a [new kind of constant](Self::is_new_kind_of_constant) for other values.
    #[inline(never)]
    pub(super) fn remember_constant(&mut self, line: Line, template: Template) -> Option<()> {
        let (key, _) = self.constant_key(line).filter(|_| self.is_new_kind_of_constant(line))?;
        let &[(property, _)] = self.context.attr(template.properties?).as_dictionary()?.ids() else {
            return None;
        };
        self.templates.constants.cache.insert(key, (template, property), &[]);
        Some(())
    }

    /// As [`specialize`](Self::specialize), for a constant.
    #[inline]
    pub(super) fn constant_template(&mut self, line: Line) -> Option<Template> {
        let (key, start) = self.constant_key(line)?;
        let (&(template, property), _) = self.templates.constants.cache.find(key)?;
        let value = self.literal_between(start, line.end)?;
        let properties = Some(self.context.dictionary_attr_of_ids(&[(property, value.id())]).id());
        let template = Template { spelling: self.spellings.next()?, properties, ..template };

        let templates = &mut self.templates;
        templates.mentions.clear();
        templates.mentions.push(Mention { position: 0, ty: value.ty()?.id() });
        if templates.has_met(properties) {
            templates.ops[templates.line.class()].insert(templates.line.key, template, &templates.mentions);
        }
        Some(template)
    }

    /// The number or the dense constant that is just this text. The cursor stays.
    fn literal_between(&mut self, start: usize, end: usize) -> Option<Attr<'c>> {
        let after = self.checkpoint();
        self.cursor.seek(start);
        let read = self.reusably(end - start, Self::attr);
        self.rewind(after);
        let Ok((value, true)) = read else { return None };
        let is_literal = matches!(
            value.kind(),
            AttrKind::Integer { .. } | AttrKind::Float { .. } | AttrKind::Dense { .. }
        );
        Some(value).filter(|_| is_literal && !value.has_unknown_part())
    }
}
