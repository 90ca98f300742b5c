//! The names, properties and attributes of ops, each combination worked out once.

use std::rc::Rc;

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, NameId, ValueId};
use irglot_notation::Change;
use irglot_syntax::{Diagnostic, Span};

use super::cursor::damaged;
use super::entries::{BLOB_DIALECT, Entries};
use super::layouts::{Finder, Layout};
use super::{Conversion, Entry, LONGEST_NAME};
use crate::releases::Sign;
use crate::{Config, NamedAttrs, OpDefinition, OpState, OpTraits, Release, Result, codes};

/// An op's indexes into the file's tables.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub name: u32,
    pub attributes: Option<u32>,
    pub properties: Option<u32>,
    pub has_operands: bool,
    /// The name of the op around it, where that can matter.
    pub parent: Option<NameId>,
}

impl Key {
    /// One number is hashed faster than its parts.
    #[inline(always)]
    fn packed(self) -> u128 {
        let optional = |index: Option<u32>| index.map_or(0, |index| u128::from(index) + 1);
        let parent = optional(self.parent.map(|name| name.index() as u32));
        u128::from(self.name) << 1
            | u128::from(self.has_operands)
            | optional(self.attributes) << 32
            | optional(self.properties) << 64
            | parent << 96
    }
}

/// What ops with one [`Key`] have in common.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub name: NameId,
    pub properties: Option<AttrId>,
    pub attributes: Option<AttrId>,
    pub may_branch: bool,
}

/// What is known of a name in the file.
struct Name<'c> {
    stored: &'c str,
    conversion: Option<Conversion>,
    layouts: Vec<Layout<'c>>,
}

#[derive(Clone, Copy)]
struct Meaning<'c> {
    name: NameId,
    definition: Option<&'c dyn OpDefinition>,
}

pub(super) struct Heads<'c> {
    config: &'c Config,
    tables: &'static [&'static str],
    /// Whether the ops of another release get today's names.
    renames: bool,
    names: Vec<Option<Rc<Name<'c>>>>,
    meanings: HashMap<&'c str, Meaning<'c>>,
    known: HashMap<u128, Head>,
    state: OpState<'c>,
    pub signs: Vec<Sign>,
}

fn clear(attrs: &mut NamedAttrs<'_>) {
    attrs.retain(|_, _| false);
}

impl<'c> Heads<'c> {
    pub fn new(
        entries: &Entries<'c>,
        config: &'c Config,
        tables: &'static [&'static str],
        renames: bool,
    ) -> Self {
        Self {
            config,
            tables,
            renames,
            names: vec![None; entries.file.op_names.len()],
            meanings: HashMap::default(),
            known: HashMap::default(),
            state: OpState::new(entries.context(), "", Span::default()),
            signs: Vec::new(),
        }
    }

    /// The op starts at `offset`.
    #[inline]
    pub fn get(&mut self, entries: &mut Entries<'c>, key: Key, offset: usize) -> Result<Head> {
        if let Some(&head) = self.known.get(&key.packed()) {
            return Ok(head);
        }
        let head = self.work_out(entries, key, offset)?;
        self.known.insert(key.packed(), head);
        Ok(head)
    }

    #[inline(never)]
    fn work_out(&mut self, entries: &mut Entries<'c>, key: Key, offset: usize) -> Result<Head> {
        let (context, name) = (entries.context(), self.name(entries, key.name as usize, offset)?);
        self.state.clear();
        if key.has_operands {
            // A definition that completes an op asks only whether it has any.
            self.state.add_operand(ValueId::from_index(0), context.unknown_type());
        }
        let mut raw_properties = None;
        if let Some(index) = key.properties {
            let span = entries.file.properties[index as usize];
            let mut entry = Entry { cursor: entries.cursor(span), entries };
            if !entry.entries.file.op_names[key.name as usize].was_registered {
                raw_properties = Some(entry.attr()?);
                entry.cursor.expect_end("the attribute that holds an op's properties")?;
            } else if !self.read_properties(&name, &mut entry)? {
                return self.with_opaque_properties(entries, &name, key, span, offset);
            }
        }
        let dictionary = Self::dictionary(entries, key, offset)?;
        for &(name, value) in dictionary.and_then(Attr::as_dictionary).map_or(&[][..], |it| it.ids()) {
            self.state.attributes.push_id(name, context.attr(value));
        }
        entries.charge(self.state.attributes.iter().len())?;
        let mut stored_name = name.stored;
        if let Some(convert) = name.conversion {
            let parent = key.parent.map_or("", |parent| context.name(parent));
            self.take_properties(&mut raw_properties);
            self.convert(entries, &name, convert, parent, offset)?;
            stored_name = self.state.name();
        }
        let Meaning { name, definition } = self.meaning(entries, stored_name);
        if let Some(definition) = definition {
            self.take_properties(&mut raw_properties);
            entries.is_suspect |= raw_properties.is_some();
            let OpState { attributes, properties, .. } = &mut self.state;
            attributes.retain(|name, value| {
                let is_property = definition.is_property(name);
                if is_property {
                    properties.set(name, value);
                }
                !is_property
            });
            definition.complete(entries.env, &mut self.state);
        }
        let stored = |attrs: &NamedAttrs<'_>| (!attrs.is_empty()).then(|| attrs.to_attr().id());
        Ok(Head {
            name,
            properties: raw_properties.map(Attr::id).or_else(|| stored(&self.state.properties)),
            attributes: stored(&self.state.attributes),
            may_branch: definition.is_none_or(|it| it.traits().has(OpTraits::TERMINATOR)),
        })
    }

    fn dictionary(entries: &mut Entries<'c>, key: Key, offset: usize) -> Result<Option<Attr<'c>>> {
        let Some(index) = key.attributes else { return Ok(None) };
        let attr = entries.context().attr(entries.attr(index.into(), &entries.cursor(Span::at(offset)))?);
        attr.as_dictionary()
            .map(|_| Some(attr))
            .ok_or_else(|| damaged(offset, "an op's attributes are no dictionary"))
    }

    /// Takes apart the properties that a writer without the op's definition stored as a dictionary.
    fn take_properties(&mut self, raw: &mut Option<Attr<'c>>) {
        let Some(attr) = raw.take_if(|attr| attr.as_dictionary().is_some()) else { return };
        for &(name, value) in attr.as_dictionary().map_or(&[][..], |it| it.ids()) {
            self.state.properties.push_id(name, attr.context().attr(value));
        }
    }

    /// Tries each layout, and says whether one fits. Of several that do, the definition must allow the values.
    fn read_properties(&mut self, name: &Name<'c>, entry: &mut Entry<'_, 'c>) -> Result<bool> {
        let (env, start, properties) = (entry.env(), entry.cursor, &mut self.state.properties);
        let is_certain = entry.exact_release().is_some() || name.conversion.is_some();
        let mut fits = |layout: &Layout<'c>, is_checked: bool| {
            entry.cursor = start;
            clear(properties);
            let has_fit = entry.attempt(|entry| layout.read(entry, properties).map(Some))?.is_some();
            let is_allowed = |(field, value)| env.allows_property(name.stored, field, value);
            Ok(has_fit && (!is_checked || properties.iter().all(is_allowed)))
        };
        for (index, layout) in name.layouts.iter().enumerate() {
            if fits(layout, index > 0 || !is_certain)? {
                return Ok(true);
            }
        }
        name.layouts.first().map_or(Ok(false), |likeliest| fits(likeliest, false))
    }

    /// An op with a definition gets another name, as it is not what that describes.
    fn with_opaque_properties(
        &mut self,
        entries: &mut Entries<'c>,
        name: &Name<'c>,
        key: Key,
        span: Span,
        offset: usize,
    ) -> Result<Head> {
        if name.conversion.is_some() {
            return Err(unconverted(
                entries,
                name.stored,
                offset,
                "its properties are not those that irglot knows",
            ));
        }
        let full_name = match entries.registry.dialect_of(name.stored) {
            Some(_) => &format!("{BLOB_DIALECT}.{}", name.stored),
            None => name.stored,
        };
        entries.charge(span.len())?;
        Ok(Head {
            name: entries.context().name_id(full_name),
            properties: Some(entries.blob_attr(name.stored, span).id()),
            attributes: Self::dictionary(entries, key, offset)?.map(Attr::id),
            may_branch: true,
        })
    }

    fn convert(
        &mut self,
        entries: &Entries<'c>,
        name: &Name<'c>,
        convert: Conversion,
        parent: &str,
        offset: usize,
    ) -> Result {
        let OpState { attributes, properties, .. } = &mut self.state;
        properties.iter().for_each(|(name, value)| attributes.set(name, value));
        clear(properties);
        self.state.rename(name.stored);
        convert(entries.env, &mut self.state, parent)
            .map_err(|reason| unconverted(entries, name.stored, offset, &reason))
    }

    fn name(&mut self, entries: &Entries<'c>, index: usize, offset: usize) -> Result<Rc<Name<'c>>> {
        if let Some(name) = &self.names[index] {
            return Ok(Rc::clone(name));
        }
        let (context, stored) = (entries.context(), &entries.file.op_names[index]);
        let dialect = entries.file.dialects[stored.dialect];
        let full_name = match Some(stored.name).filter(|name| name.len() <= LONGEST_NAME).map(str::from_utf8)
        {
            Some(Ok("")) => dialect.to_owned(),
            Some(Ok(name)) => format!("{dialect}.{name}"),
            _ => String::new(),
        };
        if full_name.is_empty() || full_name.contains('\0') {
            return Err(damaged(offset, "an op has no proper name"));
        }
        let name = context.name(context.name_id(&full_name));
        let finder = Finder { env: entries.env, registry: &self.config.registry, tables: self.tables, name };
        let release = entries.producer.release.unwrap_or(Release::NEWEST);
        let name = Name {
            stored: name,
            conversion: entries.encodings[stored.dialect].and_then(|encoding| encoding.conversion()),
            layouts: if stored.was_registered {
                finder.layouts(release, entries.file.version)
            } else {
                Vec::new()
            },
        };
        Ok(Rc::clone(self.names[index].insert(Rc::new(name))))
    }

    fn meaning(&mut self, entries: &mut Entries<'c>, stored: &'c str) -> Meaning<'c> {
        if let Some(&meaning) = self.meanings.get(stored) {
            return meaning;
        }
        let own = self.config.release;
        let others = Release::all().rev().filter(|release| {
            *release != own && self.config.other_releases.as_ref().is_some_and(|it| it.contains(release))
        });
        let found =
            [own].into_iter().chain(others).find_map(|release| Some((release, self.as_of(release, stored)?)));
        let (name, definition) = match found {
            Some((release, (name, definition))) => {
                self.signs.extend((release != own).then_some(Sign { span: Span::default(), release }));
                (if self.renames { name } else { stored }, Some(definition))
            }
            None => {
                let dialect = entries.registry.dialect_of(stored);
                entries.is_suspect |=
                    dialect.is_some_and(|it| !it.is_extensible() || it.change(stored).is_some());
                (stored, None)
            }
        };
        let meaning = Meaning { name: entries.context().name_id(name), definition };
        self.meanings.insert(stored, meaning);
        meaning
    }

    /// Today's name and the definition of the op that `release` has under this name.
    fn as_of(&self, release: Release, stored: &'c str) -> Option<(&'c str, &'c dyn OpDefinition)> {
        let registry = self.config.registry.at(release);
        let name = match registry.dialect_of(stored)?.change(stored) {
            None => stored,
            Some(Change::Renamed(name)) => name,
            Some(_) => return None,
        };
        Some((name, registry.op(name)?))
    }
}

fn unconverted(entries: &Entries<'_>, name: &str, offset: usize, reason: &str) -> Diagnostic {
    let producer = String::from_utf8_lossy(entries.file.producer);
    Diagnostic::syntax(
        codes::BYTECODE,
        Span::at(0),
        format!("`{name}` at byte {offset} cannot be read: {reason}"),
    )
    .with_help(format!("the file is damaged, or `{}` is later than irglot", producer.escape_debug()))
}
