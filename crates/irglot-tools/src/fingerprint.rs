//! Hashes of what ops mean, which are equal across modules however the ops are spelled.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use irglot_ir::semantics::Role;
use irglot_ir::{Attr, AttrId, AttrKind, Block, Elements, Op, Type, TypeId, TypeKind, Value};
use irglot_syntax::with_stack;

use crate::index::Index;
use crate::scan::{Token, own_tokens, tokens, without_locations};

pub(crate) fn hash(item: impl Hash) -> u64 {
    FixedState::default().hash_one(item)
}

#[inline]
pub(crate) fn mix(state: u64, next: u64) -> u64 {
    let product = u128::from(state.rotate_left(23) ^ next ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product as u64) ^ (product >> 64) as u64
}

/// Hashes of one op that take in more and more of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Print {
    /// Its name, and the symbol that it defines.
    pub name: u64,
    /// That, with its attributes and types.
    pub label: u64,
    /// That, with the labels of its operands' definitions.
    pub near: u64,
    /// Its label with all that it is computed from, and all that it holds.
    pub deep: u64,
}

/// A polynomial hash of tokens, so that an alias can stand for its own without their being read again.
#[derive(Clone, Copy)]
struct Words {
    hash: u64,
    /// The base to the power of their number.
    shift: u64,
}

impl Words {
    fn of<'s>(tokens: impl Iterator<Item = Token<'s>>, aliases: &HashMap<&str, Words>) -> Self {
        const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
        without_locations(tokens).fold(Self { hash: 0, shift: 1 }, |before, token| {
            let alias =
                token.text.starts_with(['#', '!']).then(|| aliases.get(token.text).copied()).flatten();
            let own =
                || Self { hash: hash(if token.is_local_name() { "%" } else { token.text }), shift: BASE };
            let next = alias.unwrap_or_else(own);
            let hash = before.hash.wrapping_mul(next.shift).wrapping_add(next.hash);
            Self { hash, shift: before.shift.wrapping_mul(next.shift) }
        })
    }
}

/// The hashes of types and attributes, each computed once.
pub(crate) struct Hasher<'i, 'm> {
    index: &'i Index<'m>,
    /// The words of each alias, once an opaque op asks for them.
    aliases: Option<HashMap<&'m str, Words>>,
    /// By id, with 0 for those not yet hashed.
    types: Vec<u64>,
    attrs: Vec<u64>,
    names: Vec<u64>,
    dictionaries: Vec<u64>,
}

fn slot(table: &mut Vec<u64>, index: usize) -> &mut u64 {
    if table.len() <= index {
        table.resize(index + 1, 0);
    }
    &mut table[index]
}

impl<'i, 'm> Hasher<'i, 'm> {
    fn new(index: &'i Index<'m>) -> Self {
        Self {
            index,
            aliases: None,
            types: Vec::new(),
            attrs: Vec::new(),
            names: Vec::new(),
            dictionaries: Vec::new(),
        }
    }

    #[inline]
    pub fn ty(&mut self, id: TypeId) -> u64 {
        if *slot(&mut self.types, id.index()) == 0 {
            self.types[id.index()] = with_stack(|| self.new_type(self.index.module().context().ty(id)));
        }
        self.types[id.index()]
    }

    pub fn attr(&mut self, id: AttrId) -> u64 {
        if *slot(&mut self.attrs, id.index()) == 0 {
            self.attrs[id.index()] = with_stack(|| self.new_attr(self.index.module().context().attr(id)));
        }
        self.attrs[id.index()]
    }

    fn with_parts(&mut self, own: impl Hash, types: &[TypeId], attrs: &[Option<AttrId>]) -> u64 {
        let state = types.iter().fold(hash(own), |state, &ty| mix(state, self.ty(ty)));
        attrs.iter().fold(state, |state, attr| mix(state, attr.map_or(0, |attr| self.attr(attr))))
    }

    fn new_type(&mut self, ty: Type<'m>) -> u64 {
        let name = |id| ty.context().name(id);
        let own = match ty.kind() {
            TypeKind::Complex(part) => self.with_parts((), &[*part], &[]),
            TypeKind::Tuple(members) => self.with_parts((), members, &[]),
            TypeKind::Function { inputs, results } => {
                self.with_parts(inputs.len(), &[&inputs[..], results].concat(), &[])
            }
            TypeKind::Tensor { shape, element, encoding } => {
                self.with_parts(shape, &[*element], &[*encoding])
            }
            TypeKind::MemRef { shape, element, layout, memory_space } => {
                self.with_parts(shape, &[*element], &[*layout, *memory_space])
            }
            TypeKind::Vector { shape, scalable, element } => {
                self.with_parts((shape, scalable), &[*element], &[])
            }
            TypeKind::Dialect { name: id, parameters } => self.with_parts(name(*id), &[], parameters),
            TypeKind::Opaque { dialect, body } => hash((name(*dialect), body)),
            without_ids => hash(without_ids),
        };
        mix(hash(std::mem::discriminant(ty.kind())), own)
    }

    fn new_attr(&mut self, attr: Attr<'m>) -> u64 {
        let name = |id| attr.context().name(id);
        let own = match attr.kind() {
            AttrKind::Integer { value, .. } => hash(value),
            AttrKind::Float { value, .. } => hash(value),
            AttrKind::String { bytes, .. } => {
                return self.with_parts(bytes, attr.ty().map(Type::id).as_slice(), &[]);
            }
            AttrKind::Text(text) => return hash(text.text().as_bytes()),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(items) => items.iter().fold(0, |state, &item| mix(state, self.attr(item))),
            AttrKind::Dictionary(entries) => entries
                .iter()
                .fold(0, |state, &(key, value)| mix(mix(state, hash(name(key))), self.attr(value))),
            AttrKind::SymbolRef(_) if self.index.has_arbitrary_symbols() => 0,
            AttrKind::SymbolRef(path) => path.iter().fold(0, |state, &part| mix(state, hash(name(part)))),
            AttrKind::DenseArray { element, words } => self.with_parts(words, &[*element], &[]),
            AttrKind::Dense { elements: Elements::Strings(strings), .. } => hash(strings),
            AttrKind::Dense { .. } => hash(attr.as_dense().map(|dense| dense.bytes())),
            AttrKind::Sparse { indices, values, .. } => {
                self.with_parts((), &[], &[Some(*indices), Some(*values)])
            }
            AttrKind::Resource { key, .. } => {
                hash(self.index.resource(name(*key)).unwrap_or(name(*key)).to_ascii_lowercase())
            }
            AttrKind::Distinct { value, .. } => self.attr(*value),
            AttrKind::Location(_) => 0,
            // Sums that are grouped differently print alike.
            AttrKind::AffineMap(_) | AttrKind::IntegerSet(_) => hash(self.index.attr_text(attr)),
            AttrKind::Dialect { name: id, parameters } => self.with_parts(name(*id), &[], parameters),
            AttrKind::Opaque { dialect, body, .. } => hash((name(*dialect), body)),
            without_ids => hash(without_ids),
        };
        let ty = attr.ty().map_or(0, |ty| self.ty(ty.id()));
        mix(mix(hash(std::mem::discriminant(attr.kind())), own), ty)
    }

    /// An op's properties or annotations, as a sum so that it is the same which of the two holds an entry.
    fn dictionary(&mut self, attr: Option<Attr<'m>>) -> u64 {
        let Some(attr) = attr else { return 0 };
        let Some(entries) = attr.as_dictionary() else { return self.attr(attr.id()) };
        if *slot(&mut self.dictionaries, attr.id().index()) == 0 {
            let index = self.index;
            let entries = entries.filter(|(name, _)| !index.is_spelling(name));
            let hashes = entries.map(|(name, value)| mix(hash(name), self.attr(value.id())));
            self.dictionaries[attr.id().index()] = hashes.fold(0, u64::wrapping_add);
        }
        self.dictionaries[attr.id().index()]
    }

    /// The text of an opaque op, without its local names and with its aliases resolved.
    fn opaque_text(&mut self, op: Op<'m>) -> u64 {
        let (index, comment) = (self.index, self.index.comment_start());
        let aliases = self.aliases.get_or_insert_with(|| {
            let mut aliases = HashMap::default();
            for alias in index.aliases() {
                let value = tokens(index.module().source().text(), alias.span, comment).skip(2);
                aliases.insert(alias.name, Words::of(value, &aliases));
            }
            aliases
        });
        let after_name = own_tokens(op, comment).filter(|token| token.span.start() >= op.name_span().end());
        Words::of(after_name, aliases).hash
    }

    fn name(&mut self, op: Op<'m>) -> u64 {
        let name = slot(&mut self.names, op.name_id().index());
        if *name == 0 {
            *name = hash(op.name());
        }
        match self.index.is_global(op) && !self.index.has_arbitrary_symbols() {
            true => mix(*name, hash(self.index.symbol_name(op))),
            false => *name,
        }
    }

    fn label(&mut self, op: Op<'m>, name: u64) -> u64 {
        let attributes =
            self.dictionary(op.properties_attr()).wrapping_add(self.dictionary(op.attributes_attr()));
        let mut state = mix(mix(name, attributes), (op.operands().len() + (op.regions().len() << 32)) as u64);
        for result in op.results() {
            state = mix(state, self.ty(result.type_id()));
        }
        for argument in op.regions().flat_map(|region| region.arguments()) {
            state = mix(state, self.ty(argument.type_id()));
        }
        if op.is_opaque() { mix(state, self.opaque_text(op)) } else { state }
    }
}

/// The hashes of all ops and blocks of a program.
pub(crate) struct Fingerprints<'i, 'm> {
    pub index: &'i Index<'m>,
    pub hasher: Hasher<'i, 'm>,
    ops: Vec<Print>,
    blocks: Vec<u64>,
    /// By value: the label of its definition, and the deep hash.
    values: Vec<(u64, u64)>,
}

impl<'i, 'm> Fingerprints<'i, 'm> {
    pub fn new(index: &'i Index<'m>) -> Self {
        let module = index.module();
        let mut prints = Self {
            index,
            hasher: Hasher::new(index),
            ops: vec![Print::default(); module.op_count()],
            blocks: vec![0; module.block_count()],
            values: vec![(0, 0); module.value_count()],
        };
        prints.add_block(module.body(), 0);
        prints
    }

    #[inline]
    pub fn of(&self, op: Op<'_>) -> &Print {
        &self.ops[op.id().index()]
    }

    pub fn of_block(&self, block: Block<'_>) -> u64 {
        self.blocks[block.id().index()]
    }

    /// The deep hash of a value.
    pub fn of_value(&self, value: Value<'_>) -> u64 {
        self.values[value.id().index()].1
    }

    fn add_block(&mut self, block: Block<'m>, depth: u64) -> u64 {
        let (mut ordered, mut unordered) = (0, 0u64);
        for (position, argument) in block.arguments().enumerate() {
            let own = mix(mix(depth, position as u64), self.hasher.ty(argument.type_id()));
            self.values[argument.id().index()] = (own, own);
            ordered = mix(ordered, own);
        }
        for op in block.ops() {
            let deep = self.add_op(op, depth);
            if self.index.has_fixed_place(op) {
                ordered = mix(ordered, deep);
            } else {
                unordered = unordered.wrapping_add(deep);
            }
        }
        self.blocks[block.id().index()] = mix(ordered, unordered);
        self.blocks[block.id().index()]
    }

    fn add_op(&mut self, op: Op<'m>, depth: u64) -> u64 {
        let name = self.hasher.name(op);
        let label = self.hasher.label(op, name);
        let (mut near, mut deep) = (label, label);
        for operand in op.operands() {
            let (its_label, its_deep) = self.values[operand.id().index()];
            (near, deep) = (mix(near, its_label), mix(deep, its_deep));
        }
        if self.index.has_arbitrary_symbols() {
            near = self
                .index
                .references(op)
                .iter()
                .fold(near, |state, &callee| mix(state, self.of(callee).deep));
            deep = mix(deep, near);
        }
        for region in op.regions() {
            deep = with_stack(|| {
                region
                    .blocks()
                    .fold(mix(deep, 1), |state, block| mix(state, self.add_block(block, depth + 1)))
            });
        }
        let implicit = self.index.implicit_operands(op).into_iter().map(|value| self.of_value(value));
        deep = implicit.fold(deep, u64::wrapping_add);
        for (position, result) in op.results().enumerate() {
            self.values[result.id().index()] =
                (label.wrapping_add(position as u64), deep.wrapping_add(position as u64));
        }
        self.ops[op.id().index()] = Print { name, label, near, deep };
        deep
    }

    /// One hash for some ops. Unlike their deep hashes, it tells which of two equal statements a use names.
    pub fn digest(&self, roots: &[Op<'m>]) -> u64 {
        let statements =
            || roots.iter().flat_map(|root| root.walk()).filter(|&op| self.index.has_fixed_place(op));
        let defined = statements().filter(|&op| self.index.role(op) == Role::Statement).flat_map(|op| {
            let blocks = op.regions().flat_map(|region| region.blocks());
            op.results().chain(blocks.flat_map(Block::arguments))
        });
        let numbers: HashMap<Value<'m>, u64> = defined.zip(1..).collect();
        let number = |value: Value<'m>| {
            numbers.get(&value).copied().or(value.argument_of().map(|it| it.index() as u64))
        };
        let wiring = statements().fold(0, |state, op| {
            let targets = op.successors().map(|block| block.index() as u64);
            op.operands().filter_map(number).chain(targets).fold(state, mix)
        });
        roots.iter().map(|&root| self.of(root).deep).fold(wiring, u64::wrapping_add)
    }
}
