//! The dialects that are known.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use irglot_ir::{Context, NameId};

use crate::{Dialect, OpDefinition, OpTraits};

/// A set of dialects by name. A clone shares them.
#[derive(Clone, Default)]
pub struct Registry(Arc<HashMap<String, Arc<dyn Dialect>>>);

impl Registry {
    /// A registry without dialects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a dialect, in place of any other of its name.
    pub fn add(&mut self, dialect: Arc<dyn Dialect>) {
        Arc::make_mut(&mut self.0).insert(dialect.name().to_owned(), dialect);
    }

    /// The dialect with this name.
    pub fn dialect(&self, name: &str) -> Option<&dyn Dialect> {
        self.0.get(name).map(Arc::as_ref)
    }

    /// The dialect that a full name such as `arith.addi` has as its prefix.
    pub fn dialect_of(&self, full_name: &str) -> Option<&dyn Dialect> {
        self.dialect(full_name.split_once('.')?.0)
    }

    /// The op with this full name.
    pub fn op(&self, name: &str) -> Option<&dyn OpDefinition> {
        self.dialect_of(name)?.op(name)
    }

    /// The names of the dialects, sorted.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.0.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }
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
    by_name: RefCell<Vec<Option<Option<Known<'r>>>>>,
}

impl<'r> Definitions<'r> {
    pub fn new(registry: &'r Registry, context: &'r Context) -> Self {
        Self { registry, context, by_name: RefCell::default() }
    }

    pub fn registry(&self) -> &'r Registry {
        self.registry
    }

    #[inline]
    pub fn get(&self, name: NameId) -> Option<Known<'r>> {
        let cached = self.by_name.borrow().get(name.index()).copied().flatten();
        cached.unwrap_or_else(|| self.look_up(name))
    }

    #[cold]
    fn look_up(&self, name: NameId) -> Option<Known<'r>> {
        let definition = self.registry.op(self.context.name(name));
        let known = definition.map(|definition| Known { definition, traits: definition.traits() });
        let mut by_name = self.by_name.borrow_mut();
        if by_name.len() <= name.index() {
            by_name.resize(name.index() + 1, None);
        }
        by_name[name.index()] = Some(known);
        known
    }
}
