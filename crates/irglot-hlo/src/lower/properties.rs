//! The attributes of instructions and computations as the properties of their ops.

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, AttrKind, Context, Dictionary, Elements, NameId, ValueId};
use irglot_syntax::{Float, FloatFormat, with_stack};
use smallvec::SmallVec;

use super::types::{Types, tensor};
use crate::attribute::Contents;
use crate::instruction::VALUE;
use crate::{Attribute, Attributes, Computation, ComputationId, Instruction, Literal, Module, Opcode};

#[derive(Default)]
pub(super) struct Properties {
    pub of_instructions: Vec<Option<AttrId>>,
    /// Those of the short spelling, for the instructions that are written in the long one.
    pub folded: HashMap<ValueId, AttrId>,
    /// Those instructions, the ones with control predecessors, and the ones that a later one must end.
    pub with_hidden_parts: Vec<ValueId>,
    pub callers: Vec<ValueId>,
}

impl Properties {
    pub fn of(module: &Module, context: &Context) -> Self {
        let (types, names, lists) = (Types::new(context), HashMap::default(), vec![None; module.lists.len()]);
        let mut lowering = Lowering { module, context, types, names, lists };
        let mut found = Self::default();
        found.of_instructions.reserve(module.instructions.len());
        module.instructions().for_each(|instruction| found.add(instruction, &mut lowering));
        let mark = (context.name_id("root"), context.unit_attr().id());
        for root in module.computations().filter_map(Computation::root).map(Instruction::id) {
            let properties = &mut found.of_instructions[root.index()];
            let mut entries = SmallVec::<[_; 8]>::from_slice(Dictionary::of(context, *properties).ids());
            entries.push(mark);
            *properties = Some(context.dictionary_attr_of_ids(&entries).id());
        }
        found
    }

    #[inline]
    fn add<'m>(&mut self, instruction: Instruction<'m>, lowering: &mut Lowering<'m>) {
        let (id, List { properties, has_calls, has_predecessors }) =
            (instruction.id(), lowering.list(instruction));
        let may_fold = instruction.opcode() == Opcode::Constant || instruction.wrapped_opcode().is_some();
        let folded = may_fold.then(|| lowering.folded(instruction, properties)).flatten();
        if let Some(folded) = folded {
            self.folded.insert(id, folded.id());
        }
        if folded.is_some() || has_predecessors || instruction.opcode().is_pending() {
            self.with_hidden_parts.push(id);
        }
        if has_calls {
            self.callers.push(id);
        }
        self.of_instructions.push(properties);
    }
}

/// Gives those of a computation.
pub(super) fn of_computations(context: &Context) -> impl Fn(Computation<'_>) -> AttrId {
    let [name, entry, thread] = ["sym_name", "entry", "execution_thread"].map(|key| context.name_id(key));
    move |computation| {
        let mut entries = SmallVec::<[_; 3]>::new();
        entries.push((name, context.string_attr(computation.name()).id()));
        entries.extend(computation.is_entry().then(|| (entry, context.unit_attr().id())));
        entries.extend(computation.execution_thread().map(|it| (thread, context.string_attr(it).id())));
        context.dictionary_attr_of_ids(&entries).id()
    }
}

/// What an attribute list says.
#[derive(Clone, Copy)]
struct List {
    properties: Option<AttrId>,
    has_calls: bool,
    has_predecessors: bool,
}

struct Lowering<'m> {
    module: &'m Module,
    context: &'m Context,
    types: Types<'m>,
    /// By the address and length of the name, which is static.
    names: HashMap<(usize, usize), NameId>,
    /// By attribute list.
    lists: Vec<Option<List>>,
}

impl<'m> Lowering<'m> {
    #[inline]
    fn list(&mut self, instruction: Instruction<'m>) -> List {
        let index = instruction.data().list.0 as usize;
        self.lists[index].unwrap_or_else(|| {
            let attributes = instruction.attributes();
            let list = List {
                properties: (!attributes.0.is_empty()).then(|| self.dictionary(attributes).id()),
                has_calls: attributes.computations().next().is_some(),
                has_predecessors: instruction.control_predecessors().next().is_some(),
            };
            *self.lists[index].insert(list)
        })
    }

    fn folded(&mut self, instruction: Instruction<'m>, properties: Option<AttrId>) -> Option<Attr<'m>> {
        let context = self.context;
        if let Some(folded) = instruction.folded_attributes() {
            return Some(
                context.dictionary_attr(folded.into_iter().map(|(name, value)| (name, self.attr(value)))),
            );
        }
        let literal = instruction.literal().filter(|_| instruction.opcode() == Opcode::Constant)?;
        let first = first_element(context, only_first_element(literal)?);
        let others = Dictionary::of(context, properties).filter(|&(name, _)| name != VALUE);
        Some(context.dictionary_attr(others.chain([(VALUE, first)])))
    }

    fn name(&mut self, name: &'static str) -> NameId {
        *self.names.entry((name.as_ptr().addr(), name.len())).or_insert_with(|| self.context.name_id(name))
    }

    fn dictionary(&mut self, attributes: &Attributes) -> Attr<'m> {
        let entry = |(name, value)| (self.name(name), self.attr(value).id());
        let entries: SmallVec<[_; 8]> = attributes.iter().map(entry).collect();
        self.context.dictionary_attr_of_ids(&entries)
    }

    fn attr(&mut self, attribute: &Attribute) -> Attr<'m> {
        let (module, context) = (self.module, self.context);
        let symbol = |id: &ComputationId| context.symbol_attr(module.computation(*id).name());
        match attribute {
            Attribute::Bool(value) => context.bool_attr(*value),
            Attribute::Integer(value) => context.i64_attr(*value),
            Attribute::Integers(values) | Attribute::Sizes(values) => context.dense_array_attr(64, values),
            Attribute::IntegerLists(lists) => {
                context.array_attr(lists.iter().map(|list| context.dense_array_attr(64, list)))
            }
            Attribute::Float(value) => context.float_attr(Float::from_f64(FloatFormat::F64, *value)),
            Attribute::String(bytes) | Attribute::Config(bytes) => context.string_attr(bytes),
            Attribute::Word(word) => context.string_attr(word),
            Attribute::Computation(id) => symbol(id),
            Attribute::Computations(ids) => context.array_attr(ids.iter().map(symbol)),
            Attribute::Instructions(ids) => {
                context.array_attr(ids.iter().map(|&id| context.string_attr(module.instruction(id).name())))
            }
            Attribute::Shape(shape) => context.type_attr(self.types.of(shape)),
            Attribute::Literal(literal) => constant(context, literal),
            Attribute::Strings(entries) => context.dictionary_attr(
                entries.iter().map(|(key, value)| (key.as_str(), context.string_attr(value))),
            ),
            Attribute::Json(json) => context.intern_attr(AttrKind::Text(json.clone())),
            Attribute::Fields(fields, _) => self.dictionary(fields),
            other => context.string_attr(other.to_string()),
        }
    }
}

/// The first element of a listed array whose others are all 0, and which so has the short spelling `constant(1)`.
fn only_first_element(literal: &Literal) -> Option<&[u8]> {
    let Contents::Elements(bytes) = &literal.contents else { return None };
    let dims = literal.shape.dims().filter(|dims| !dims.is_empty())?;
    let count = dims.iter().try_fold(1usize, |count, dim| count.checked_mul(dim.size()?.try_into().ok()?))?;
    let (first, rest) = bytes.split_at(bytes.len().checked_div(count)?);
    (rest.iter().all(|&byte| byte == 0) && first.iter().any(|&byte| byte != 0)).then_some(first)
}

fn first_element<'c>(context: &'c Context, bytes: &[u8]) -> Attr<'c> {
    context.dialect_attr("hlo.first_element", [Some(context.string_attr(bytes))])
}

pub(crate) fn constant<'c>(context: &'c Context, literal: &Literal) -> Attr<'c> {
    let dense = |elements| match literal.shape.as_array() {
        Some(array) => context.dense_attr(tensor(context, array, None), elements),
        None => context.string_attr("{...}"),
    };
    match &literal.contents {
        Contents::Elided => dense(Elements::Elided),
        Contents::Elements(bytes) => dense(Elements::Bytes(bytes[..].into())),
        Contents::First(bytes) if bytes.iter().all(|&byte| byte == 0) => {
            dense(Elements::Splat(bytes.as_slice().into()))
        }
        Contents::First(bytes) => first_element(context, bytes),
        Contents::Members(members) => {
            with_stack(|| context.array_attr(members.iter().map(|member| constant(context, member))))
        }
        Contents::Sparse(..) => context.string_attr(literal.to_string()),
    }
}
