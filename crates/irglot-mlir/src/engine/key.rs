//! How hooks name a part of an op, a type or an attribute.

use std::ops::Index;

/// A part of an item, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Operand(u8),
    Result(u8),
    /// An op's attribute, or a parameter.
    Attribute(u8),
    Region(u8),
    Successor(u8),
    Operands,
    Results,
    Regions,
    Successors,
    /// A directive's argument that names no part.
    Nothing,
}

/// A part as one number, which is quicker to compare. Tags are in the order of the parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tag(u16);

impl Part {
    #[inline(always)]
    pub const fn tag(self) -> Tag {
        let (kind, index) = match self {
            Self::Operand(index) => (0, index),
            Self::Result(index) => (1, index),
            Self::Attribute(index) => (2, index),
            Self::Region(index) => (3, index),
            Self::Successor(index) => (4, index),
            Self::Operands => (5, 0),
            Self::Results => (6, 0),
            Self::Regions => (7, 0),
            Self::Successors => (8, 0),
            Self::Nothing => (9, 0),
        };
        Tag(u16::from_be_bytes([kind, index]))
    }
}

/// Names a part of an op, a type or an attribute: by its name in the definition, as in `op.operand("lhs")`,
/// or as an argument of a custom directive, as in `op.operand(arguments[0])`.
///
/// `$x`, `type($x)` and `ref($x)` all give the key of `x`. A name that the definition lacks is a fault of the
/// hook, and panics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<'a>(Way<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way<'a> {
    Name(&'a str),
    Part(Part),
}

impl Key<'static> {
    /// All operands as one list, like the `operands` directive.
    pub const OPERANDS: Self = Self(Way::Part(Part::Operands));
    /// All results as one list, like the `results` directive.
    pub const RESULTS: Self = Self(Way::Part(Part::Results));
    /// All regions as one list, like the `regions` directive.
    pub const REGIONS: Self = Self(Way::Part(Part::Regions));
}

impl<'a> From<&'a str> for Key<'a> {
    #[inline(always)]
    fn from(name: &'a str) -> Self {
        Self(Way::Name(name))
    }
}

impl Key<'_> {
    #[inline(always)]
    pub(super) const fn of(part: Part) -> Self {
        Self(Way::Part(part))
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn resolve(self, owner: &str, find: impl FnOnce(&str) -> Option<Part>) -> Part {
        match self.0 {
            Way::Part(part) => part,
            Way::Name(name) => match find(name) {
                Some(part) => part,
                None => undeclared(owner, name),
            },
        }
    }
}

#[cold]
#[track_caller]
fn undeclared(owner: &str, name: &str) -> ! {
    panic!("a hook asks for `{name}`, which the definition of `{owner}` does not have")
}

/// The arguments of a custom directive. Indexing gives a [`Key`]; past the end, one that names nothing.
#[derive(Debug, Default)]
pub struct Arguments(Vec<(Key<'static>, Option<Box<str>>)>);

impl Arguments {
    pub(super) fn push(&mut self, part: Part) {
        self.0.push((Key::of(part), None));
    }

    pub(super) fn push_text(&mut self, text: &str) {
        // ODS passes C++, in which a string has quotes of its own.
        self.0.push((Key::of(Part::Nothing), Some(text.trim_matches('"').into())));
    }

    /// The keys of all arguments.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Key<'static>> + DoubleEndedIterator + Clone {
        self.0.iter().map(|(key, _)| *key)
    }

    /// The argument at `index`, if it is a string.
    pub fn text(&self, index: usize) -> Option<&str> {
        self.0.get(index)?.1.as_deref()
    }
}

impl Index<usize> for Arguments {
    type Output = Key<'static>;

    #[inline]
    fn index(&self, index: usize) -> &Key<'static> {
        const NOTHING: Key<'static> = Key::of(Part::Nothing);
        self.0.get(index).map_or(&NOTHING, |(key, _)| key)
    }
}
