//! What the tools look up about a program: the roles of its ops, and who refers to which symbol.

mod mentions;

use std::ops::Deref;

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Role, Semantics};
use irglot_ir::{Attr, AttrKind, Block, Op, OpId, Value};

use self::mentions::{Mention, mentions};
use crate::scan::own_tokens;
use crate::{both, slot};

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

pub(crate) struct Index<'m> {
    semantics: &'m dyn Semantics,
    /// All ops, each before those in its regions.
    pub ops: Vec<Op<'m>>,
    /// By op.
    roles: Vec<Role>,
    /// By op: whether it is among the [`ops_with_hidden_parts`](irglot_ir::semantics::Structure::ops_with_hidden_parts).
    has_hidden_parts: Vec<bool>,
    symbols: HashMap<(Block<'m>, &'m str), Op<'m>>,
    /// By block.
    has_symbols: Vec<bool>,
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
        let (module, (ops, symbols, has_symbols, references, reference_starts)) =
            (semantics.module(), Default::default());
        let (anonymous, arbitrary_names) = Default::default();
        let mut has_hidden_parts = vec![false; module.op_count()];
        semantics.ops_with_hidden_parts().into_iter().for_each(|op| has_hidden_parts[op.id().index()] = true);
        let mut index = Self {
            semantics,
            ops,
            roles: Vec::new(),
            has_hidden_parts,
            symbols,
            has_symbols,
            references,
            reference_starts,
            view,
            anonymous,
            arbitrary_names,
        };
        let ((ops, roles, definitions), mentions) =
            both(module.op_count(), || index.find_roles(), || mentions(module, |op| index.dictionaries(op)));
        (index.ops, index.roles) = (ops, roles);
        index.enter_symbols(definitions);
        index.resolve_mentions(mentions);
        if view != View::Written {
            let symbols = index.symbols.iter().map(|(&(_, name), &op)| (op, name));
            let anonymous: Vec<_> = symbols.filter(|&(op, _)| index.is_anonymous(op)).collect();
            (index.anonymous, index.arbitrary_names) = anonymous.into_iter().unzip();
        }
        index
    }

    #[inline]
    pub fn role(&self, op: Op<'_>) -> Role {
        self.roles[op.id().index()]
    }

    #[inline]
    pub fn has_hidden_parts(&self, op: Op<'_>) -> bool {
        self.has_hidden_parts[op.id().index()]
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

    /// The ops that name any.
    pub fn symbol_users(&self) -> impl Iterator<Item = Op<'m>> {
        let has_some = self.reference_starts.windows(2).enumerate().filter(|(_, run)| run[0] < run[1]);
        has_some.map(|(index, _)| self.semantics.module().op(OpId::from_index(index)))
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

    /// All ops, their roles by id, and those that define a symbol.
    fn find_roles(&self) -> (Vec<Op<'m>>, Vec<Role>, Vec<(Op<'m>, &'m str)>) {
        let module = self.semantics.module();
        let (mut ops, mut roles) =
            (Vec::with_capacity(module.op_count()), vec![Role::Statement; module.op_count()]);
        let (mut by_name, mut definitions) = (Vec::new(), Vec::new());
        for op in module.walk() {
            let mut role = *slot(&mut by_name, op.name_id().index())
                .get_or_insert_with(|| self.semantics.role(op.name()));
            let is_outermost =
                || op.parent().is_none_or(|parent| roles[parent.id().index()] == Role::Container);
            let may_define = role != Role::Statement || (op.results().is_empty() && is_outermost());
            if may_define
                && matches!(role, Role::Statement | Role::Definition | Role::Container)
                && let Some(name) = self.symbol_name(op)
            {
                definitions.push((op, name));
                role = if role == Role::Statement { Role::Definition } else { role };
            }
            roles[op.id().index()] = role;
            ops.push(op);
        }
        (ops, roles, definitions)
    }

    fn enter_symbols(&mut self, definitions: Vec<(Op<'m>, &'m str)>) {
        self.has_symbols = vec![false; self.module().block_count()];
        definitions.iter().for_each(|(op, _)| self.has_symbols[op.block().id().index()] = true);
        // Of two with one name, the first stays.
        self.symbols.extend(definitions.into_iter().rev().map(|(op, name)| ((op.block(), name), op)));
    }

    fn resolve_mentions(&mut self, mentions: Vec<Mention>) {
        let module = self.semantics.module();
        let (mut found, mut starts) = (Vec::new(), Vec::with_capacity(module.op_count() + 1));
        for (id, symbol) in mentions {
            let op = module.op(id);
            starts.resize(id.index() + 1, found.len() as u32);
            let Some(symbol) = symbol.map(|symbol| module.context().attr(symbol)) else {
                let names =
                    own_tokens(op, self.comment_start()).filter_map(|token| token.text.strip_prefix('@'));
                let resolved =
                    names.filter_map(|name| self.resolve(op, [name.trim_matches('"')].into_iter()));
                found.extend(resolved.filter(|&target| target != op));
                continue;
            };
            found.extend(match symbol.kind() {
                AttrKind::Opaque { body, .. } => self.named_in(op, body),
                _ => symbol.as_symbol_path().and_then(|path| self.resolve(op, path)),
            });
        }
        starts.resize(module.op_count() + 1, found.len() as u32);
        (self.references, self.reference_starts) = (found, starts);
    }

    /// The first definition that the text of an opaque attribute names.
    fn named_in(&self, user: Op<'m>, text: &'m str) -> Option<Op<'m>> {
        let names = text.split('@').skip(1).filter_map(|rest| rest.split([',', '>', ' ', ')', ':']).next());
        names.into_iter().find_map(|name| self.resolve(user, [name].into_iter()))
    }

    /// As far along the path as there are definitions.
    fn resolve(&self, user: Op<'m>, mut path: impl Iterator<Item = &'m str>) -> Option<Op<'m>> {
        let first = path.next()?;
        let blocks = std::iter::once(user).chain(user.ancestors()).map(Op::block);
        let mut scopes = blocks.filter(|block| self.has_symbols[block.id().index()]);
        let outermost = *scopes.find_map(|block| self.symbols.get(&(block, first)))?;
        let inside =
            |outer: Op<'m>, name| outer.body().and_then(|body| self.symbols.get(&(body, name)).copied());
        Some(path.fold(outermost, |outer, name| inside(outer, name).unwrap_or(outer)))
    }
}
