//! The dialects that are known.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use irglot_ir::{Context, NameId};

use crate::{Dialect, OpDefinition, OpTraits, Release};

/// A set of dialects by name. A clone shares them.
#[derive(Clone, Default)]
pub struct Registry(Arc<Dialects>);

#[derive(Clone, Default)]
struct Dialects {
    by_name: HashMap<String, Arc<dyn Dialect>>,
    /// The dialects that are no more, each with its last release.
    former: Vec<(Release, Arc<dyn Dialect>)>,
    release: Release,
    other_releases: [OnceLock<Registry>; Release::COUNT],
}

impl Registry {
    /// A registry without dialects.
    pub fn new() -> Self {
        Self::default()
    }

    fn edit(&mut self) -> &mut Dialects {
        let dialects = Arc::make_mut(&mut self.0);
        dialects.other_releases = Default::default();
        dialects
    }

    /// Adds a dialect, in place of any other of its name.
    pub fn add(&mut self, dialect: Arc<dyn Dialect>) {
        self.edit().by_name.insert(dialect.name().to_owned(), dialect);
    }

    /// Adds a dialect that only the releases up to `last` have.
    pub fn add_former(&mut self, last: Release, dialect: Arc<dyn Dialect>) {
        self.edit().former.push((last, dialect));
    }

    /// Takes out a dialect, and says whether it was there.
    pub fn remove(&mut self, name: &str) -> bool {
        self.edit().by_name.remove(name).is_some()
    }

    /// The release that its dialects are of.
    pub fn release(&self) -> Release {
        self.0.release
    }

    /// The dialects as another release has them.
    pub fn at(&self, release: Release) -> &Self {
        if release == Release::TODAY || release == self.0.release {
            return self;
        }
        self.0.other_releases[release.index()].get_or_init(|| {
            let former =
                self.0.former.iter().filter(|(last, _)| release <= *last).map(|(_, dialect)| dialect);
            let then = |dialect: &Arc<dyn Dialect>| {
                (dialect.name().to_owned(), dialect.at(release).unwrap_or_else(|| Arc::clone(dialect)))
            };
            let by_name = former.chain(self.0.by_name.values()).map(then).collect();
            Self(Arc::new(Dialects { by_name, release, ..Dialects::default() }))
        })
    }

    /// The dialect with this name.
    pub fn dialect(&self, name: &str) -> Option<&dyn Dialect> {
        self.0.by_name.get(name).map(Arc::as_ref)
    }

    /// The dialect that a full name such as `arith.addi` has as its prefix.
    pub fn dialect_of(&self, full_name: &str) -> Option<&dyn Dialect> {
        self.dialect(split_dialect(full_name)?.0)
    }

    /// The op with this full name.
    pub fn op(&self, name: &str) -> Option<&dyn OpDefinition> {
        self.dialect_of(name)?.op(name)
    }

    /// The names of the dialects, sorted.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.0.by_name.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }
}

/// What stands before and after the first dot. Prefixes are short, so a plain scan beats `split_once`.
#[inline]
pub(crate) fn split_dialect(full_name: &str) -> Option<(&str, &str)> {
    let (dialect, rest) = full_name.split_at_checked(full_name.bytes().position(|byte| byte == b'.')?)?;
    Some((dialect, rest.get(1..)?))
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

/// An op's definition, with what is asked of it for every instance.
#[derive(Clone, Copy)]
pub(crate) struct Known<'r> {
    pub definition: &'r dyn OpDefinition,
    pub traits: OpTraits,
}

/// Finds definitions by interned name, asking the registry once for each.
pub(crate) struct Definitions<'r> {
    registry: &'r Registry,
    context: &'r Context,
    /// The latest answer for each remainder of a name's index. Most names are not those of ops, so a table of
    /// them all would be large.
    recent: Box<[Cell<Answer<'r>>; RECENT]>,
    all: RefCell<HashMap<NameId, Answer<'r>>>,
    /// Likewise for the names of types and attributes.
    recent_dialects: [Cell<Option<OwnDialect<'r>>>; RECENT_DIALECTS],
}

const RECENT: usize = 512;
const RECENT_DIALECTS: usize = 32;

/// A name, with the dialect that its prefix names.
type OwnDialect<'r> = (NameId, &'r dyn Dialect);

#[derive(Clone, Copy)]
struct Answer<'r> {
    name: Option<NameId>,
    definition: Option<&'r dyn OpDefinition>,
    traits: OpTraits,
}

impl Answer<'_> {
    const NONE: Self = Self { name: None, definition: None, traits: OpTraits::NONE };
}

impl<'r> Definitions<'r> {
    pub fn new(registry: &'r Registry, context: &'r Context) -> Self {
        let recent = Box::new([const { Cell::new(Answer::NONE) }; _]);
        Self { registry, context, recent, all: RefCell::default(), recent_dialects: Default::default() }
    }

    pub fn registry(&self) -> &'r Registry {
        self.registry
    }

    /// The dialect of the type or attribute with this full name.
    #[inline]
    pub fn dialect(&self, name: NameId) -> Option<&'r dyn Dialect> {
        let slot = &self.recent_dialects[name.index() % RECENT_DIALECTS];
        if slot.get().is_none_or(|(own, _)| own != name) {
            slot.set(Some((name, self.registry.dialect_of(self.context.name(name))?)));
        }
        Some(slot.get()?.1)
    }

    #[inline(always)]
    pub fn get(&self, name: NameId) -> Option<Known<'r>> {
        let slot = &self.recent[name.index() % RECENT];
        if slot.get().name != Some(name) {
            self.ask(name, slot);
        }
        Some(Known { definition: slot.get().definition?, traits: slot.get().traits })
    }

    #[cold]
    #[inline(never)]
    fn ask(&self, name: NameId, slot: &Cell<Answer<'r>>) {
        slot.set(*self.all.borrow_mut().entry(name).or_insert_with(|| {
            let definition = self.registry.op(self.context.name(name));
            Answer {
                name: Some(name),
                definition,
                traits: definition.map_or(OpTraits::NONE, OpDefinition::traits),
            }
        }));
    }
}
