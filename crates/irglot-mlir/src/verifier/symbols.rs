//! Symbols and their tables.

use foldhash::{HashMap, HashMapExt};
use irglot_ir::{Attr, Dictionary, Op};
use irglot_syntax::Diagnostic;

use super::{Verifier, op_error};
use crate::{OpTraits, Result, codes};

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

/// What a symbol reference leads to.
#[derive(Clone, Copy, Debug)]
pub enum Lookup<'m> {
    /// The valid op that defines the symbol.
    Found(Op<'m>),
    /// Nothing defines it.
    Missing,
    /// An unknown or faulty op may define it, so nothing about it can be checked.
    Unknown,
}

pub(super) struct Table<'m> {
    /// The first op with each name.
    symbols: HashMap<&'m [u8], Op<'m>>,
    /// The later ones, each after the first with its name.
    redefinitions: Vec<(Op<'m>, Op<'m>)>,
    has_opaque_op: bool,
}

fn members(table: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    table.body().into_iter().flat_map(|body| body.ops())
}

impl<'m> Table<'m> {
    /// Each step is a short loop of its own, so that the processor waits for the memory of many ops at once.
    fn of(owner: Op<'m>) -> Self {
        let (context, mut has_opaque_op) = (owner.context(), false);
        let key = context.name_id("sym_name");
        let value_in = |entries: Dictionary<'m>| entries.ids().iter().find(|(name, _)| *name == key);
        let mut attrs = Vec::new();
        for op in members(owner) {
            has_opaque_op |= op.is_opaque();
            let entry = value_in(op.properties()).or_else(|| value_in(op.attributes()));
            attrs.extend(entry.filter(|_| !op.is_opaque()).map(|&(_, value)| (context.attr(value), op)));
        }
        let names: Vec<_> = attrs.into_iter().filter_map(|(attr, op)| Some((attr.as_bytes()?, op))).collect();
        let mut table =
            Self { symbols: HashMap::with_capacity(names.len()), redefinitions: Vec::new(), has_opaque_op };
        for (name, op) in names {
            let first = *table.symbols.entry(name).or_insert(op);
            table.redefinitions.extend((first != op).then_some((first, op)));
        }
        table
    }
}

impl<'m> Verifier<'m> {
    fn with_table<T>(&self, owner: Op<'m>, read: impl FnOnce(&Table<'m>) -> T) -> T {
        let mut tables = self.symbol_tables.borrow_mut();
        read(tables.entry(owner.id()).or_insert_with(|| Table::of(owner)))
    }

    /// Looks up a symbol reference from the nearest symbol table that is, or holds, `from`.
    pub fn lookup_symbol(&self, from: Op<'m>, reference: Attr<'m>) -> Lookup<'m> {
        for scope in std::iter::once(from).chain(from.ancestors()) {
            if self.has_trait(scope, OpTraits::SYMBOL_TABLE) {
                return self.lookup_symbol_in(scope, reference);
            }
            if self.known(scope).is_none() && scope.regions().len() > 0 {
                return Lookup::Unknown;
            }
        }
        Lookup::Missing
    }

    /// Looks up a symbol reference in the symbol table `table`.
    pub fn lookup_symbol_in(&self, table: Op<'m>, reference: Attr<'m>) -> Lookup<'m> {
        let Some(path) = reference.as_symbol_path() else { return Lookup::Unknown };
        let mut found = table;
        for name in path {
            if !self.may_have_trait(found, OpTraits::SYMBOL_TABLE) {
                return Lookup::Missing;
            }
            found = match self
                .with_table(found, |table| (table.symbols.get(name.as_bytes()).copied(), table.has_opaque_op))
            {
                (Some(op), _) if !self.faulty.borrow().contains(&op.id()) => op,
                (None, false) => return Lookup::Missing,
                _ => return Lookup::Unknown,
            };
        }
        Lookup::Found(found)
    }

    /// The op that `user` refers to, or `None` if that cannot be known. A missing symbol is an error.
    pub fn resolve_symbol(&self, user: Op<'m>, reference: Attr<'m>) -> Result<Option<Op<'m>>> {
        match self.lookup_symbol(user, reference) {
            Lookup::Found(op) => Ok(Some(op)),
            Lookup::Unknown => Ok(None),
            Lookup::Missing => {
                let shown = self.show_attr(reference);
                let error =
                    op_error(codes::SYMBOL, user, format_args!("refers to `{shown}`, which is not defined"));
                let table = user.ancestors().find(|&op| self.has_trait(op, OpTraits::SYMBOL_TABLE));
                let names = table.into_iter().flat_map(members).filter_map(Op::symbol_name);
                Err(match reference.as_symbol().and_then(|name| irglot_syntax::closest(name, names)) {
                    Some(meant) => error.with_help(format!("did you mean `@{meant}`?")),
                    None => error,
                })
            }
        }
    }

    #[inline(never)]
    pub(super) fn check_symbol_traits(&self, op: Op<'m>, traits: OpTraits) -> Result {
        let error = |message| Err(op_error(codes::SYMBOL, op, message));
        let has_one_block =
            || op.regions().len() == 1 && op.regions().all(|region| region.block_count() == 1);
        if traits.has(OpTraits::SYMBOL_TABLE) && !has_one_block() {
            return error("is a symbol table, so it needs one region of one block");
        }
        let Some(name) = op.attr("sym_name").filter(|_| traits.has(OpTraits::SYMBOL)) else { return Ok(()) };
        if name.as_bytes().is_none() {
            return error("needs a string as its `sym_name`");
        }
        if op
            .attr("sym_visibility")
            .is_some_and(|attr| !attr.as_str().is_some_and(|text| VISIBILITIES.contains(&text)))
        {
            return error("needs \"public\", \"private\" or \"nested\" as its visibility");
        }
        Ok(())
    }

    pub(super) fn check_place_of_symbol(&self, op: Op<'m>) -> Result {
        let is_outside_table = op.parent().is_some_and(|it| !self.may_have_trait(it, OpTraits::SYMBOL_TABLE));
        if is_outside_table && op.attr("sym_name").is_some() {
            return Err(op_error(
                codes::SYMBOL,
                op,
                "defines a symbol, so its parent must be a symbol table",
            ));
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn redefined_symbols(&self, table: Op<'m>) -> Vec<Diagnostic> {
        let error = |&(first, op): &(Op<'m>, Op<'m>)| {
            let name = op.attr("sym_name").and_then(Attr::as_bytes).unwrap_or_default();
            let message = format!("`@{}` is defined twice", String::from_utf8_lossy(name));
            Diagnostic::verify(codes::REDEFINED, op.name_span(), message)
                .with_note(first.name_span(), "first defined here")
        };
        self.with_table(table, |table| table.redefinitions.iter().map(error).collect())
    }
}
