//! How hooks name a part of an op, a type or an attribute.

use std::fmt;
use std::ops::Index;

/// A part of an item, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// Names a part of an op, a type or an attribute: by its name in the definition, as in `op.operand("lhs")`,
/// or as an argument of a custom directive, as in `op.operand(arguments[0])`.
///
/// `$x`, `type($x)` and `ref($x)` all give the key of `x`. A name that the definition lacks is a fault of the
/// hook, and panics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<'a>(Way<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way<'a> {
    /// With its [`hash_of`].
    Name(&'a str, u64),
    Part(Part),
}

/// Hooks ask for parts by name all the time, and for a literal this is a constant. Its 64 bits tell
/// the few names of one op apart, so that their text need not be compared.
#[inline(always)]
pub(super) const fn hash_of(name: &str) -> u64 {
    let (mut rest, mut hash) = (name.as_bytes(), name.len() as u64);
    while let Some((word, later)) = rest.split_first_chunk() {
        (rest, hash) = (later, mixed(hash, u64::from_le_bytes(*word)));
    }
    let mut last = 0;
    while let Some((&byte, later)) = rest.split_first() {
        (rest, last) = (later, last << 8 | byte as u64);
    }
    mixed(hash, last)
}

#[inline(always)]
const fn mixed(hash: u64, word: u64) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    (hash.wrapping_mul(ODD).rotate_left(29) ^ word).wrapping_mul(ODD)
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
        Self::named(name)
    }
}

/// The name, if it was made from one.
impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Way::Name(name, _) => f.write_str(name),
            Way::Part(part) => write!(f, "{part:?}"),
        }
    }
}

impl<'a> Key<'a> {
    /// The key of the part with this name. A constant key is quicker to use than a name.
    #[inline(always)]
    pub const fn named(name: &'a str) -> Self {
        Self(Way::Name(name, hash_of(name)))
    }

    #[inline(always)]
    pub(super) const fn of(part: Part) -> Self {
        Self(Way::Part(part))
    }

    /// The part, which `find` gives for a name and its hash.
    #[inline(always)]
    #[track_caller]
    pub(super) fn resolve(self, owner: &str, find: impl FnOnce(&str, u64) -> Option<Part>) -> Part {
        match self.0 {
            Way::Part(part) => part,
            Way::Name(name, hash) => match find(name, hash) {
                Some(part) => part,
                None => undeclared(owner, name),
            },
        }
    }

    #[inline(always)]
    pub(super) fn is_found(self, find: impl FnOnce(u64) -> Option<Part>) -> bool {
        match self.0 {
            Way::Part(part) => part != Part::Nothing,
            Way::Name(_, hash) => find(hash).is_some(),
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
