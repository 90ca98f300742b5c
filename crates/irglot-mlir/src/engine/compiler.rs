//! What compiling any item needs: the definition, the hooks, and the enums and constraints that items share.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use irglot_notation::{Definition, Error, Expr, ItemKind};
use irglot_syntax::limits;

use super::constraint::Constraint;
use super::enums::Enum;
use super::hooks::Hooks;

/// Why an item, or its syntax, cannot be used.
#[derive(Clone)]
pub(super) enum Fault {
    /// The text of the definition does not read.
    Unreadable(Error),
    /// It reads, but makes no sense.
    Invalid(String),
    /// It needs a hook that nobody has registered.
    Missing(String),
}

pub(super) type Outcome<T> = Result<T, Fault>;

pub(super) fn invalid(message: String) -> Fault {
    Fault::Invalid(message)
}

pub(super) fn missing(what: String) -> Fault {
    Fault::Missing(what)
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Unreadable(error)
    }
}

/// One cell for each item of one kind in a definition, filled on first use.
pub(super) struct Cells<T> {
    kind: ItemKind,
    all: OnceLock<AllCells<T>>,
}

struct AllCells<T> {
    indexes: HashMap<Box<str>, usize>,
    cells: Box<[OnceLock<T>]>,
}

impl<T> Cells<T> {
    pub fn new(kind: ItemKind) -> Self {
        Self { kind, all: OnceLock::new() }
    }

    fn all(&self, definition: &Definition) -> &AllCells<T> {
        self.all.get_or_init(|| {
            let names = || definition.names(self.kind);
            let indexes = names().map(Box::from).zip(0..).collect();
            AllCells { indexes, cells: names().map(|_| OnceLock::new()).collect() }
        })
    }

    pub fn index(&self, definition: &Definition, name: &str) -> Option<usize> {
        self.all(definition).indexes.get(name).copied()
    }

    pub fn cell(&self, definition: &Definition, name: &str) -> Option<&OnceLock<T>> {
        Some(&self.all(definition).cells[self.index(definition, name)?])
    }

    /// What the cell with this index holds, if it is filled.
    #[inline]
    pub fn filled(&self, index: usize) -> Option<&T> {
        self.all.get()?.cells.get(index)?.get()
    }
}

pub(super) struct Library {
    pub definition: Definition,
    pub hooks: Hooks,
    enums: Cells<Arc<Enum>>,
    /// With the number of parts that each has when the names in it are written out.
    constraints: Cells<(Arc<Constraint>, usize)>,
}

impl Library {
    pub fn new(definition: Definition, hooks: Hooks) -> Self {
        Self {
            definition,
            hooks,
            enums: Cells::new(ItemKind::Enum),
            constraints: Cells::new(ItemKind::Constraint),
        }
    }

    pub fn compiler(&self) -> Compiler<'_> {
        Compiler { library: self, depth: 0, size: Cell::new(0) }
    }

    pub fn enumeration(&self, name: &str) -> Outcome<&Arc<Enum>> {
        let unknown = || invalid(format!("there is no enum `{name}`"));
        let cell = self.enums.cell(&self.definition, name).ok_or_else(unknown)?;
        if let Some(known) = cell.get() {
            return Ok(known);
        }
        let mut compiled = Enum::compile(self.definition.enumeration(name)?.ok_or_else(unknown)?)?;
        compiled.is_of_other_release = self.definition.differs(ItemKind::Enum, name);
        Ok(cell.get_or_init(|| Arc::new(compiled)))
    }
}

pub(super) struct Compiler<'a> {
    library: &'a Library,
    /// How many named constraints are being compiled around this one.
    depth: usize,
    size: Cell<usize>,
}

impl<'a> Compiler<'a> {
    pub fn hooks(&self) -> &'a Hooks {
        &self.library.hooks
    }

    pub fn enumeration(&self, name: &str) -> Outcome<Arc<Enum>> {
        self.library.enumeration(name).cloned()
    }

    pub fn named_constraint(&self, name: &str) -> Outcome<Option<Arc<Constraint>>> {
        let Library { definition, constraints, .. } = self.library;
        let Some(cell) = constraints.cell(definition, name) else { return Ok(None) };
        let (constraint, size) = match (cell.get(), self.depth < limits::DEFINITION_NESTING) {
            (Some(known), _) => known,
            (None, false) => {
                return Err(invalid(format!("the constraint `{name}` is defined in terms of itself")));
            }
            (None, true) => {
                let Some(body) = definition.constraint(name)? else { return Ok(None) };
                let inner = Compiler { library: self.library, depth: self.depth + 1, size: Cell::new(1) };
                let compiled = irglot_syntax::with_stack(|| inner.constraint(&body))?;
                if inner.size.get() > limits::CONSTRAINT_NAMES {
                    return Err(invalid(format!("the constraint `{name}` is too large when written out")));
                }
                cell.get_or_init(|| (Arc::new(compiled), inner.size.get()))
            }
        };
        self.size.set(self.size.get().saturating_add(*size));
        Ok(Some(Arc::clone(constraint)))
    }
}

pub(super) fn unknown_trait(expr: &Expr) -> Fault {
    invalid(format!("`{expr}` is not a trait"))
}

/// The words that are a trait's arguments.
pub(super) fn words(arguments: &[Expr]) -> Outcome<Vec<Box<str>>> {
    let word = |it: &Expr| {
        it.as_word().map(Box::from).ok_or_else(|| invalid(format!("`{it}` is not a name or a string")))
    };
    arguments.iter().map(word).collect()
}
