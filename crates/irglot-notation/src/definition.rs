//! A definition file and its overlays: indexed when opened, and read one item at a time.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use wildmatch::WildMatch;

use crate::read::Reader;
use crate::releases::Section;
use crate::{Change, Dialect, EnumDefinition, Error, Expr, OpDefinition, ParametricDefinition, Syntax};

/// The kinds of item. Each has its own namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ItemKind {
    /// `constraint`
    Constraint,
    /// `enum`
    Enum,
    /// `type`
    Type,
    /// `attribute`
    Attribute,
    /// `op`
    Op,
}

impl ItemKind {
    /// The word that starts such an item.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Constraint => "constraint",
            Self::Enum => "enum",
            Self::Type => "type",
            Self::Attribute => "attribute",
            Self::Op => "op",
        }
    }
}

/// Where one item, or one amendment to it, stands.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub kind: ItemKind,
    pub name: Box<str>,
    /// Where its name, or a pattern for it, is written.
    pub written: Range<usize>,
    pub amends: bool,
    pub is_in_section: bool,
    pub file: usize,
    /// The offset just after the item's names.
    pub body: usize,
}

impl Entry {
    fn key(&self) -> (ItemKind, &str) {
        (self.kind, &self.name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct File {
    pub name: Cow<'static, str>,
    pub text: Cow<'static, str>,
}

/// The definition of one dialect: a file, and the overlays that amend it.
///
/// Opening a file only finds where its items start. An item is read when it is asked for, so a fault inside
/// one shows then, or in [`Definition::read_all`].
#[derive(Clone, Debug)]
pub struct Definition {
    name: String,
    pub(crate) files: Vec<File>,
    /// Sorted by kind and name. The entries of one item are in the order of application.
    pub(crate) entries: Vec<Entry>,
    pub(crate) sections: Vec<Section>,
    pub(crate) changes: HashMap<Box<str>, Change>,
    pub(crate) is_of_other_release: bool,
}

impl Definition {
    /// Opens a definition. `file` names it in errors.
    pub fn read(
        file: impl Into<Cow<'static, str>>,
        text: impl Into<Cow<'static, str>>,
    ) -> Result<Self, Error> {
        let empty = Self {
            name: String::new(),
            files: Vec::new(),
            entries: Vec::new(),
            sections: Vec::new(),
            changes: HashMap::new(),
            is_of_other_release: false,
        };
        empty.with_overlay(file, text)
    }

    /// The name of the dialect that a definition or an overlay is of.
    pub fn dialect_of<'t>(file: &'t str, text: &'t str) -> Result<&'t str, Error> {
        Reader::new(file, text, 0).header(None)
    }

    /// Applies a further file of the same dialect, whose items add to, replace or amend the present ones.
    pub fn with_overlay(
        mut self,
        file: impl Into<Cow<'static, str>>,
        text: impl Into<Cow<'static, str>>,
    ) -> Result<Self, Error> {
        let file = File { name: file.into(), text: text.into() };
        let mut reader = Reader::new(&file.name, &file.text, 0);
        let expected = Some(self.name.as_str()).filter(|name| !name.is_empty());
        self.name = reader.header(expected)?.to_owned();
        reader.index(self.files.len(), &mut self.entries, &mut self.sections)?;
        self.files.push(file);
        self.expand_patterns()?;
        self.sort_entries()?;
        Ok(self)
    }

    /// Fails if an item is defined twice, or only amended.
    pub(crate) fn sort_entries(&mut self) -> Result<(), Error> {
        self.entries.sort_by(|a, b| a.key().cmp(&b.key()));
        let mut previous: Option<&Entry> = None;
        for entry in &self.entries {
            let earlier = previous.filter(|previous| previous.key() == entry.key());
            let fault = match earlier {
                None if entry.amends => "is amended, but not defined before",
                Some(earlier) if !(entry.amends || entry.is_in_section) && earlier.file == entry.file => {
                    "is defined twice"
                }
                _ => "",
            };
            if !fault.is_empty() {
                return Err(
                    self.error_at(entry, format!("{} `{}` {fault}", entry.kind.keyword(), entry.name))
                );
            }
            previous = Some(entry);
        }
        Ok(())
    }

    /// Turns each `amend` of a name with `*` into one of each op that it matches, if that has `syntax custom`.
    fn expand_patterns(&mut self) -> Result<(), Error> {
        let Some(first) = self.entries.iter().position(|entry| entry.name.contains('*')) else {
            return Ok(());
        };
        let file = self.entries[first].file;
        let own = self.entries.split_off(self.entries.partition_point(|entry| entry.file < file));
        let is_opaque = |name: &&str| matches!(self.op(name), Ok(Some(op)) if op.syntax == Syntax::Custom);
        let opaque: Vec<Box<str>> = self.names(ItemKind::Op).filter(is_opaque).map(Box::from).collect();
        for entry in own {
            if !entry.name.contains('*') {
                self.entries.push(entry);
                continue;
            }
            let (pattern, before) = (WildMatch::new(&entry.name), self.entries.len());
            let names = opaque
                .iter()
                .filter(|name| entry.amends && entry.kind == ItemKind::Op && pattern.matches(name));
            self.entries.extend(names.map(|name| Entry { name: name.clone(), ..entry.clone() }));
            if self.entries.len() == before {
                return Err(
                    self.error_at(&entry, format!("`{}` matches no op with `syntax custom`", entry.name))
                );
            }
        }
        Ok(())
    }

    /// The dialect's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the items of one kind, sorted.
    pub fn names(&self, kind: ItemKind) -> impl Iterator<Item = &str> {
        let items = self.entries.chunk_by(|a, b| a.key() == b.key()).map(|entries| &entries[0]);
        items.filter(move |entry| entry.kind == kind).map(|entry| &*entry.name)
    }

    /// A number that is this item's alone, if there is such an item.
    pub fn index(&self, kind: ItemKind, name: &str) -> Option<usize> {
        let index = self.entries.partition_point(|entry| entry.key() < (kind, name));
        self.entries.get(index).filter(|entry| entry.key() == (kind, name)).map(|_| index)
    }

    /// Reads an op, with its amendments applied.
    pub fn op(&self, name: &str) -> Result<Option<OpDefinition>, Error> {
        let start = OpDefinition { name: name.to_owned(), ..OpDefinition::default() };
        self.fold(ItemKind::Op, name, start, |reader, op| reader.op(op))
    }

    /// Reads a type or an attribute, as `kind` says, with its amendments applied.
    pub fn parametric(&self, kind: ItemKind, name: &str) -> Result<Option<ParametricDefinition>, Error> {
        let start = ParametricDefinition { name: name.to_owned(), ..ParametricDefinition::default() };
        self.fold(kind, name, start, |reader, item| reader.parametric(item))
    }

    /// Reads an enum, with its amendments applied.
    pub fn enumeration(&self, name: &str) -> Result<Option<EnumDefinition>, Error> {
        let start = EnumDefinition { name: name.to_owned(), width: 32, ..EnumDefinition::default() };
        self.fold(ItemKind::Enum, name, start, |reader, item| reader.enumeration(item))
    }

    /// Reads a named constraint.
    pub fn constraint(&self, name: &str) -> Result<Option<Expr>, Error> {
        self.fold(ItemKind::Constraint, name, Expr::name("any"), |reader, item| reader.constraint(item))
    }

    /// Reads every item.
    pub fn read_all(&self) -> Result<Dialect, Error> {
        let mut dialect = Dialect { name: self.name.clone(), ..Dialect::default() };
        for name in self.names(ItemKind::Constraint) {
            dialect.constraints.extend(self.constraint(name)?.map(|expr| (name.to_owned(), expr)));
        }
        for name in self.names(ItemKind::Enum) {
            dialect.enums.extend(self.enumeration(name)?);
        }
        for name in self.names(ItemKind::Type) {
            dialect.types.extend(self.parametric(ItemKind::Type, name)?);
        }
        for name in self.names(ItemKind::Attribute) {
            dialect.attributes.extend(self.parametric(ItemKind::Attribute, name)?);
        }
        for name in self.names(ItemKind::Op) {
            dialect.ops.extend(self.op(name)?);
        }
        Ok(dialect)
    }

    /// An error about an item that reads well but makes no sense, placed where it was last amended.
    pub fn error(&self, kind: ItemKind, name: &str, message: &str) -> Error {
        let message = format!("{} `{name}`: {message}", kind.keyword());
        match self.entries_of(kind, name).last() {
            Some(entry) => self.error_at(entry, message),
            None => Error::new(&self.files[0].name, "", 0..0, message),
        }
    }

    /// The text of the file that an [`Error`] names, for showing the fault in its context.
    pub fn text(&self, file: &str) -> Option<&str> {
        self.files.iter().find(|it| it.name == file).map(|it| &*it.text)
    }

    fn error_at(&self, entry: &Entry, message: String) -> Error {
        let file = &self.files[entry.file];
        Error::new(&file.name, &file.text, entry.written.clone(), message)
    }

    /// The last full definition of an item, and the amendments after it.
    pub(crate) fn entries_of(&self, kind: ItemKind, name: &str) -> &[Entry] {
        let Some(start) = self.index(kind, name) else { return &[] };
        let count = self.entries[start..].iter().take_while(|entry| entry.key() == (kind, name)).count();
        let entries = &self.entries[start..start + count];
        &entries[entries.iter().rposition(|entry| !entry.amends).unwrap_or(0)..]
    }

    fn fold<T>(
        &self,
        kind: ItemKind,
        name: &str,
        mut item: T,
        read: impl Fn(&mut Reader<'_>, &mut T) -> Result<(), Error>,
    ) -> Result<Option<T>, Error> {
        let entries = self.entries_of(kind, name);
        for entry in entries {
            let file = &self.files[entry.file];
            let mut reader = Reader::new(&file.name, &file.text, entry.body);
            reader.amending = entry.amends;
            read(&mut reader, &mut item)?;
        }
        Ok((!entries.is_empty()).then_some(item))
    }
}
