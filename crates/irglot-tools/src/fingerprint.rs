//! Hashes of what ops mean, which are equal across modules however the ops are spelled.

use std::hash::{BuildHasher, Hash, Hasher as _};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use irglot_ir::semantics::Role;
use irglot_ir::{Attr, AttrId, AttrKind, Block, Op, TypeId, TypeOrAttr, Value, ValueId};
use irglot_syntax::with_stack;

use crate::contents::Contents;
use crate::index::Index;
use crate::slot;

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
    /// Its label with all that is computed from it. This tells two equal expressions apart.
    pub place: u64,
    /// The labels of its users, or 0 without any.
    pub users: u64,
}

/// The hash of a type or an attribute.
#[derive(Clone, Copy)]
struct Hashed {
    hash: u64,
    has_distinct_part: bool,
}

/// The hashes of types and attributes, each computed once.
pub(crate) struct Hasher<'i, 'm> {
    pub contents: Contents<'i, 'm>,
    /// By id.
    types: Vec<Option<Hashed>>,
    attrs: Vec<Option<Hashed>>,
    names: Vec<Option<u64>>,
    dictionaries: Vec<Option<u64>>,
    has_distinct_attrs: bool,
}

impl<'i, 'm> Hasher<'i, 'm> {
    fn new(index: &'i Index<'m>) -> Self {
        let (types, attrs, names, dictionaries) = Default::default();
        Self { contents: Contents::new(index), types, attrs, names, dictionaries, has_distinct_attrs: false }
    }

    #[inline]
    pub fn ty(&mut self, id: TypeId) -> u64 {
        self.hashed(TypeOrAttr::Type(id)).hash
    }

    fn attr(&mut self, id: AttrId) -> u64 {
        self.hashed(TypeOrAttr::Attr(id)).hash
    }

    #[inline]
    fn slot(&mut self, item: TypeOrAttr) -> &mut Option<Hashed> {
        match item {
            TypeOrAttr::Type(id) => slot(&mut self.types, id.index()),
            TypeOrAttr::Attr(id) => slot(&mut self.attrs, id.index()),
        }
    }

    #[inline]
    fn hashed(&mut self, item: TypeOrAttr) -> Hashed {
        self.slot(item).unwrap_or_else(|| self.hash_anew(item))
    }

    #[inline(never)]
    fn hash_anew(&mut self, item: TypeOrAttr) -> Hashed {
        let context = self.contents.index.module().context();
        let mut state = FixedState::default().build_hasher();
        let mut has_distinct_part = matches!(item, TypeOrAttr::Attr(id) if matches!(context.attr(id).kind(), AttrKind::Distinct { .. }));
        self.has_distinct_attrs |= has_distinct_part;
        for part in self.contents.describe(item, &mut state) {
            let part = with_stack(|| self.hashed(part));
            state.write_u64(part.hash);
            has_distinct_part |= part.has_distinct_part;
        }
        *self.slot(item).insert(Hashed { hash: state.finish(), has_distinct_part })
    }

    /// An op's properties or annotations, as a sum so that it is the same which of the two holds an entry.
    #[inline]
    fn dictionary(&mut self, attr: Attr<'m>, op: Op<'m>) -> u64 {
        slot(&mut self.dictionaries, attr.id().index()).unwrap_or_else(|| self.new_dictionary(attr, op))
    }

    #[inline(never)]
    fn new_dictionary(&mut self, attr: Attr<'m>, op: Op<'m>) -> u64 {
        let Some(entries) = attr.as_dictionary() else { return self.attr(attr.id()) };
        let (index, is_anonymous) = (self.contents.index, self.contents.index.is_anonymous(op));
        let entries =
            entries.filter(|&(name, _)| !(index.is_spelling(name) || (is_anonymous && name == "sym_name")));
        let sum =
            entries.map(|(name, value)| mix(hash(name), self.attr(value.id()))).fold(0, u64::wrapping_add);
        *self.dictionaries[attr.id().index()].insert(sum)
    }

    fn name(&mut self, op: Op<'m>) -> u64 {
        let index = self.contents.index;
        let name = *slot(&mut self.names, op.name_id().index()).get_or_insert_with(|| hash(op.name()));
        if index.is_global(op) && !index.is_anonymous(op) {
            mix(name, hash(index.symbol_name(op)))
        } else {
            name
        }
    }

    fn label(&mut self, op: Op<'m>, name: u64) -> u64 {
        let index = self.contents.index;
        let [properties, annotations] = index.dictionaries(op);
        let mut own = |dictionary: Option<Attr<'m>>| dictionary.map_or(0, |it| self.dictionary(it, op));
        let attributes = own(properties).wrapping_add(own(annotations));
        let mut state = mix(mix(name, attributes), op.operands().len() as u64);
        for result in op.results() {
            state = mix(state, self.ty(result.type_id()));
        }
        if op.is_plain() {
            return state;
        }
        state = (0..op.regions().len()).fold(state, |state, _| mix(state, 1));
        for argument in op.regions().flat_map(|region| region.arguments()) {
            state = mix(state, self.ty(argument.type_id()));
        }
        if op.is_opaque() { mix(state, hash(self.contents.opaque_text(op))) } else { state }
    }

    /// A hash of which distinct attributes the ops share, whatever their ids.
    fn sharing(&mut self, ops: impl Iterator<Item = Op<'m>>) -> u64 {
        let (mut numbers, mut state) = (HashMap::default(), 0);
        let (context, mut pending) = (self.contents.index.module().context(), Vec::new());
        for op in ops {
            pending.extend(op.properties().chain(op.attributes()).map(|(_, value)| value.id()));
            while let Some(id) = pending.pop() {
                if self.hashed(TypeOrAttr::Attr(id)).has_distinct_part {
                    let next = numbers.len() as u64;
                    let number = *numbers.entry(id).or_insert(next);
                    state = mix(state, number);
                    if number == next {
                        context.attr(id).for_each_child(|child| pending.push(child.id()));
                    }
                }
            }
        }
        state
    }
}

/// The hashes of all ops and blocks of a program.
pub(crate) struct Fingerprints<'i, 'm> {
    pub index: &'i Index<'m>,
    pub hasher: Hasher<'i, 'm>,
    ops: Vec<Print>,
    /// By op: whether it is hashed, or being hashed. A callee is hashed when its first caller is.
    is_started: Vec<bool>,
    blocks: Vec<u64>,
    /// By value: the label of its definition, and the deep hash. Once all ops have those, what its users add to
    /// `place` and to `users`.
    values: Vec<(u64, u64)>,
    has_expressions: bool,
}

impl<'i, 'm> Fingerprints<'i, 'm> {
    pub fn new(index: &'i Index<'m>) -> Self {
        let module = index.module();
        let mut prints = Self {
            index,
            hasher: Hasher::new(index),
            ops: vec![Print::default(); module.op_count()],
            is_started: vec![false; module.op_count()],
            blocks: vec![0; module.block_count()],
            values: vec![(0, 0); module.value_count()],
            has_expressions: false,
        };
        prints.add_block(module.body(), 0);
        prints.add_users();
        prints
    }

    #[inline]
    pub fn of(&self, op: Op<'_>) -> &Print {
        &self.ops[op.id().index()]
    }

    pub fn of_block(&self, block: Block<'_>) -> u64 {
        self.blocks[block.id().index()]
    }

    /// `depth` counts from the nearest definition, so that it is the same wherever that is dumped.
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
        if std::mem::replace(&mut self.is_started[op.id().index()], true) {
            return self.of(op).deep;
        }
        let index = self.index;
        self.has_expressions |= index.role(op) == Role::Expression;
        let name = self.hasher.name(op);
        let label = self.hasher.label(op, name);
        let (mut near, mut deep) = (label, label);
        for operand in op.operand_ids() {
            let (its_label, its_deep) = self.values[operand.index()];
            (near, deep) = (mix(near, its_label), mix(deep, its_deep));
        }
        for &callee in index.references(op).iter().filter(|&&callee| index.is_anonymous(callee)) {
            let body = with_stack(|| self.add_op(callee, 0));
            (near, deep) = (mix(near, body), mix(deep, body));
        }
        let inner = if index.is_global(op) { 1 } else { depth + 1 };
        for region in op.regions() {
            deep = with_stack(|| {
                region.blocks().fold(mix(deep, 1), |state, block| mix(state, self.add_block(block, inner)))
            });
        }
        for value in index.implicit_operands(op) {
            deep = deep.wrapping_add(self.values[value.id().index()].1);
            if let Some(maker) = value.defining_op() {
                let place = &mut self.ops[maker.id().index()].place;
                *place = place.wrapping_add(label);
            }
        }
        for (position, result) in op.results().enumerate() {
            self.values[result.id().index()] =
                (label.wrapping_add(position as u64), deep.wrapping_add(position as u64));
        }
        let print = &mut self.ops[op.id().index()];
        *print = Print { name, label, near, deep, ..*print };
        deep
    }

    /// Users mostly stand after what they use, so going backwards meets them first.
    fn add_users(&mut self) {
        self.values.fill((0, 0));
        for &op in self.index.ops.iter().rev() {
            let print = &mut self.ops[op.id().index()];
            let of_results = op.results().map(|result| self.values[result.id().index()].0);
            if self.has_expressions {
                print.place = mix(print.label, of_results.fold(print.place, u64::wrapping_add));
            }
            for (operand, position) in op.operand_ids().iter().zip(0..) {
                let (place, users) = &mut self.values[operand.index()];
                *place = place.wrapping_add(mix(print.place, position));
                *users = users.wrapping_add(mix(print.label, position));
            }
        }
        let module = self.index.module();
        for (index, &(_, users)) in self.values.iter().enumerate() {
            if let Some(maker) = module.value(ValueId::from_index(index)).defining_op() {
                let sum = &mut self.ops[maker.id().index()].users;
                *sum = sum.wrapping_add(users);
            }
        }
    }

    /// One hash for some ops. Unlike their deep hashes, it tells which of two equal things a use names.
    pub fn digest(&mut self, roots: &[Op<'m>]) -> u64 {
        let index = self.index;
        let all = || roots.iter().flat_map(|root| root.walk());
        let statements = || all().filter(|&op| index.has_fixed_place(op));
        let defined = statements().filter(|&op| index.role(op) == Role::Statement).flat_map(|op| {
            let blocks = op.regions().flat_map(|region| region.blocks());
            op.results().chain(blocks.flat_map(Block::arguments))
        });
        let numbers: HashMap<Value<'m>, u64> = defined.zip(1..).collect();
        let number = |value: Value<'m>| {
            numbers.get(&value).copied().or(value.argument_of().map(|it| it.index() as u64))
        };
        let mut digest = statements().fold(0, |state, op| {
            let targets = op.successors().map(|block| block.index() as u64);
            op.operands().filter_map(number).chain(targets).fold(mix(state, self.of(op).place), mix)
        });
        if self.hasher.has_distinct_attrs {
            digest = mix(digest, self.hasher.sharing(all()));
        }
        for &root in roots {
            let whole = |op| mix(self.of(op).deep, self.of(op).place);
            let add: fn(u64, u64) -> u64 = if index.has_schedule(root) { mix } else { u64::wrapping_add };
            let inside = if self.has_expressions { root.walk().map(whole).fold(0, add) } else { whole(root) };
            digest = digest.wrapping_add(inside);
        }
        digest
    }
}
