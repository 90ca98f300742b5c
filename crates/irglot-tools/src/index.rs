//! What the tools look up about a program: the roles of its ops, and who refers to which symbol.

use std::ops::Deref;

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Role, Semantics};
use irglot_ir::{Attr, AttrId, AttrKind, Block, Op, OpId, Value};
use irglot_syntax::with_stack;
use smallvec::SmallVec;

use crate::scan::own_tokens;

/// How much of a program's spelling an index looks through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    /// None of it.
    Written,
    /// Long spellings are folded, and the names that a language makes up are arbitrary.
    Folded,
    /// The names of private definitions are arbitrary too. That takes the whole program, with all callers.
    Whole,
}

/// What is asked of each op again and again.
#[derive(Clone, Copy)]
struct Traits {
    role: Role,
    /// Whether it is among the [`ops_with_hidden_parts`](irglot_ir::semantics::Structure::ops_with_hidden_parts).
    has_hidden_parts: bool,
}

pub(crate) struct Index<'m> {
    semantics: &'m dyn Semantics,
    /// All ops, each before those in its regions.
    pub ops: Vec<Op<'m>>,
    /// By op.
    traits: Vec<Traits>,
    symbols: HashMap<(Block<'m>, &'m str), Op<'m>>,
    /// The definitions that ops name, and by op where its own start among those.
    references: Vec<Op<'m>>,
    reference_starts: Vec<u32>,
    view: View,
    /// The definitions for which [`is_anonymous`](Self::is_anonymous) holds, and their names.
    pub anonymous: Vec<Op<'m>>,
    arbitrary_names: HashSet<&'m str>,
}

impl<'m> Deref for Index<'m> {
    type Target = &'m dyn Semantics;

    fn deref(&self) -> &Self::Target {
        &self.semantics
    }
}

impl<'m> Index<'m> {
    pub fn new(semantics: &'m dyn Semantics) -> Self {
        Self::with_view(semantics, View::Written)
    }

    pub fn with_view(semantics: &'m dyn Semantics, view: View) -> Self {
        let module = semantics.module();
        let (symbols, references, anonymous, arbitrary_names) = Default::default();
        let mut index = Self {
            semantics,
            ops: Vec::with_capacity(module.op_count()),
            traits: vec![Traits { role: Role::Statement, has_hidden_parts: false }; module.op_count()],
            symbols,
            references,
            reference_starts: Vec::with_capacity(module.op_count() + 1),
            view,
            anonymous,
            arbitrary_names,
        };
        for op in semantics.ops_with_hidden_parts() {
            index.traits[op.id().index()].has_hidden_parts = true;
        }
        index.find_roles();
        index.find_references();
        if view != View::Written {
            let symbols = index.symbols.iter().map(|(&(_, name), &op)| (op, name));
            (index.anonymous, index.arbitrary_names) =
                symbols.filter(|&(op, _)| index.is_anonymous(op)).unzip();
        }
        index
    }

    #[inline]
    pub fn role(&self, op: Op<'_>) -> Role {
        self.traits[op.id().index()].role
    }

    #[inline]
    pub fn has_hidden_parts(&self, op: Op<'_>) -> bool {
        self.traits[op.id().index()].has_hidden_parts
    }

    /// Whether the op is a definition, or holds some.
    pub fn is_global(&self, op: Op<'_>) -> bool {
        matches!(self.role(op), Role::Definition | Role::Container)
    }

    /// Whether moving the op within its block changes the program.
    pub fn has_fixed_place(&self, op: Op<'_>) -> bool {
        matches!(self.role(op), Role::Statement | Role::Terminator)
    }

    /// Whether the op is a definition whose name means nothing, so that it is known by its body and its callers.
    #[inline]
    pub fn is_anonymous(&self, op: Op<'_>) -> bool {
        self.role(op) == Role::Definition
            && match self.view {
                View::Written => false,
                View::Folded => self.has_arbitrary_symbols(),
                View::Whole => self.has_arbitrary_symbols() || self.is_private(op),
            }
    }

    /// Whether some anonymous definition has this name.
    pub fn is_arbitrary_name(&self, name: &str) -> bool {
        self.arbitrary_names.contains(name)
    }

    /// The op's properties and its annotations, each as one attribute.
    #[inline]
    pub fn dictionaries(&self, op: Op<'m>) -> [Option<Attr<'m>>; 2] {
        let may_fold = self.has_hidden_parts(op) && self.view != View::Written;
        let folded = may_fold.then(|| self.semantics.folded_properties(op));
        [folded.flatten().or(op.properties_attr()), op.attributes_attr()]
    }

    /// As [`Structure::implicit_operands`](irglot_ir::semantics::Structure::implicit_operands).
    #[inline]
    pub fn implicit_operands(&self, op: Op<'m>) -> Vec<Value<'m>> {
        if self.has_hidden_parts(op) { self.semantics.implicit_operands(op) } else { Vec::new() }
    }

    /// The outermost ops, without those that are only spelling.
    pub fn roots(&self) -> Vec<Op<'m>> {
        let ops = self.semantics.module().body().ops();
        ops.filter(|&op| self.view == View::Written || !self.is_folded(op)).collect()
    }

    /// The definitions that the op itself names.
    #[inline]
    pub fn references(&self, op: Op<'_>) -> &[Op<'m>] {
        let start = |index: usize| self.reference_starts[index] as usize;
        &self.references[start(op.id().index())..start(op.id().index() + 1)]
    }

    /// Those that any op names.
    pub fn all_references(&self) -> &[Op<'m>] {
        &self.references
    }

    /// The symbol that an op defines. That of an opaque op is a guess: the first in its text.
    pub fn symbol_name(&self, op: Op<'m>) -> Option<&'m str> {
        if !op.is_opaque() {
            return op.symbol_name();
        }
        let after_name = own_tokens(op, self.comment_start()).filter(|token| token.span >= op.name_span());
        let mut tokens = after_name.skip_while(|token| token.text.starts_with(char::is_alphabetic));
        Some(tokens.next()?.text.strip_prefix('@')?.trim_matches('"'))
    }

    /// The nearest definition around an op, or the op itself if it is one.
    pub fn definition_around(&self, op: Op<'m>) -> Option<Op<'m>> {
        std::iter::once(op).chain(op.ancestors()).find(|&op| self.role(op) == Role::Definition)
    }

    fn find_roles(&mut self) {
        let (semantics, mut by_name) = (self.semantics, Vec::<Option<Role>>::new());
        for op in semantics.module().walk() {
            let name = op.name_id().index();
            if by_name.len() <= name {
                by_name.resize(name + 1, None);
            }
            let mut role = *by_name[name].get_or_insert_with(|| semantics.role(op.name()));
            let is_outermost = || op.parent().is_none_or(|parent| self.role(parent) == Role::Container);
            let may_define = role != Role::Statement || (op.results().is_empty() && is_outermost());
            if may_define
                && matches!(role, Role::Statement | Role::Definition | Role::Container)
                && let Some(name) = self.symbol_name(op)
            {
                self.symbols.entry((op.block(), name)).or_insert(op);
                role = if role == Role::Statement { Role::Definition } else { role };
            }
            self.traits[op.id().index()].role = role;
            self.ops.push(op);
        }
    }

    fn find_references(&mut self) {
        let (mut known, mut found) = (SymbolsInAttrs::default(), Vec::new());
        let module = self.semantics.module();
        for op in (0..module.op_count()).map(|index| module.op(OpId::from_index(index))) {
            self.reference_starts.push(found.len() as u32);
            if op.is_opaque() {
                let names =
                    own_tokens(op, self.comment_start()).filter_map(|token| token.text.strip_prefix('@'));
                let resolved =
                    names.filter_map(|name| self.resolve(op, [name.trim_matches('"')].into_iter()));
                found.extend(resolved.filter(|&target| target != op));
            }
            for attr in self.dictionaries(op).into_iter().flatten() {
                for symbol in known.of(attr).iter().map(|&id| module.context().attr(id)) {
                    found.extend(match symbol.kind() {
                        AttrKind::Opaque { body, .. } => self.named_in(op, body),
                        _ => symbol.as_symbol_path().and_then(|path| self.resolve(op, path)),
                    });
                }
            }
        }
        self.reference_starts.push(found.len() as u32);
        self.references = found;
    }

    /// The first definition that the text of an opaque attribute names.
    fn named_in(&self, user: Op<'m>, text: &'m str) -> Option<Op<'m>> {
        let names = text.split('@').skip(1).filter_map(|rest| rest.split([',', '>', ' ', ')', ':']).next());
        names.into_iter().find_map(|name| self.resolve(user, [name].into_iter()))
    }

    /// As far along the path as there are definitions.
    fn resolve(&self, user: Op<'m>, mut path: impl Iterator<Item = &'m str>) -> Option<Op<'m>> {
        let first = path.next()?;
        let mut scopes = std::iter::once(user).chain(user.ancestors());
        let outermost = *scopes.find_map(|op| self.symbols.get(&(op.block(), first)))?;
        let inside =
            |outer: Op<'m>, name| outer.body().and_then(|body| self.symbols.get(&(body, name)).copied());
        Some(path.fold(outermost, |outer, name| inside(outer, name).unwrap_or(outer)))
    }
}

/// The symbol references in each attribute, found once however often it is shared.
#[derive(Default)]
struct SymbolsInAttrs {
    /// By attribute: where its own are among all.
    runs: Vec<Option<(u32, u32)>>,
    all: Vec<AttrId>,
}

impl SymbolsInAttrs {
    #[inline]
    fn of(&mut self, attr: Attr<'_>) -> &[AttrId] {
        let (start, end) =
            self.runs.get(attr.id().index()).copied().flatten().unwrap_or_else(|| self.find(attr));
        &self.all[start as usize..end as usize]
    }

    fn find(&mut self, attr: Attr<'_>) -> (u32, u32) {
        let mut found = SmallVec::<[AttrId; 4]>::new();
        match attr.kind() {
            AttrKind::SymbolRef(_) => found.push(attr.id()),
            AttrKind::Opaque { body, .. } if body.contains('@') => found.push(attr.id()),
            AttrKind::Location(_) => {}
            _ if attr.depth() == 1 => {}
            _ => with_stack(|| attr.for_each_child(|child| found.extend_from_slice(self.of(child)))),
        }
        if found.len() > 2 {
            let mut seen = HashSet::default();
            found.retain(|symbol| seen.insert(*symbol));
        }
        let (index, start) = (attr.id().index(), self.all.len() as u32);
        self.all.extend_from_slice(&found);
        self.runs.resize(self.runs.len().max(index + 1), None);
        *self.runs[index].insert((start, self.all.len() as u32))
    }
}
