//! A module in the shared IR: ops for instructions, and types and attributes for their shapes and attributes.

use std::sync::Arc;

use foldhash::HashMap;
use irglot_ir::{
    Attr, AttrId, AttrKind, BlockId, Context, DYNAMIC, Dictionary, Elements, NameId, NewOp, OpId, RegionId,
    Signedness, Type, TypeId,
};
use irglot_shapes::Dim;
use irglot_syntax::{Float, FloatFormat, with_stack};

use crate::attribute::Contents;
use crate::element::Class;
use crate::instruction::VALUE;
use crate::opcode::Operation;
use crate::shape::{Array, Kind};
use crate::{Attribute, Attributes, Computation, ComputationId, Instruction, Literal, Module, Opcode, Shape};

pub(crate) struct Lowered {
    pub ir: irglot_ir::Module,
    /// The op of each computation.
    pub computations: Vec<OpId>,
    /// By computation.
    pub has_schedule: Vec<bool>,
    pub is_folded: Vec<bool>,
    pub has_control_dependencies: bool,
    pub folded_properties: HashMap<OpId, AttrId>,
}

impl Lowered {
    pub fn of(module: &Module) -> Self {
        let context = Arc::new(Context::new());
        let ir = irglot_ir::Module::new(Arc::clone(&context), Arc::clone(module.source()));
        let mut lowering = Lowering {
            module,
            context: &context,
            ir,
            types: HashMap::default(),
            op_names: HashMap::default(),
            properties: vec![None; module.lists.len()],
            folded_properties: HashMap::default(),
        };
        lowering.ir.reserve_for_source();
        let computations = lowering.ops();
        Self {
            computations,
            has_schedule: module.scheduled_computations(),
            is_folded: module.folded_computations(),
            has_control_dependencies: module
                .lists
                .iter()
                .any(|list| list.attributes.get("control-predecessors").is_some()),
            folded_properties: lowering.folded_properties,
            ir: lowering.ir,
        }
    }
}

struct Lowering<'m> {
    module: &'m Module,
    context: &'m Context,
    ir: irglot_ir::Module,
    /// By the address of the shape, as tuples share their members.
    types: HashMap<usize, TypeId>,
    op_names: HashMap<Operation, NameId>,
    /// By attribute list.
    properties: Vec<Option<AttrId>>,
    folded_properties: HashMap<OpId, AttrId>,
}

impl<'m> Lowering<'m> {
    /// Adds all ops in the order in which their text ends, and gives those of the computations.
    fn ops(&mut self) -> Vec<OpId> {
        let module = self.module;
        let mut places = vec![None; module.instructions.len()];
        let mut regions = Vec::new();
        for computation in module.computations() {
            let region = self.ir.add_region();
            let body = self.ir.add_block(region);
            for instruction in computation.instructions() {
                places[instruction.id().index()] = Some((body, Some(instruction) == computation.root()));
            }
            regions.push(region);
        }
        let (mut ops, mut added) = (Vec::new(), 0);
        let mut pending = module.instructions().zip(places);
        for (computation, region) in module.computations().zip(regions) {
            let end = computation.data().runs.last().map_or(added, |run| run.end as usize);
            for (instruction, place) in pending.by_ref().take(end - added) {
                let (body, is_root) = place.expect("every instruction is in a computation");
                self.instruction(instruction, body, is_root);
            }
            added = end;
            ops.push(self.computation(computation, region));
        }
        ops
    }

    fn instruction(&mut self, instruction: Instruction<'m>, body: BlockId, is_root: bool) {
        let (context, data) = (self.context, instruction.data());
        let mut properties = self.properties[data.list.0 as usize];
        if properties.is_none() && !instruction.attributes().0.is_empty() {
            properties = Some(self.dictionary(instruction.attributes()).id());
            self.properties[data.list.0 as usize] = properties;
        }
        if is_root {
            let entries = Dictionary::of(context, properties).chain([("root", context.unit_attr())]);
            properties = Some(context.dictionary_attr(entries).id());
        }
        let new_name = || context.name_id(&data.operation.to_string());
        let name = *self.op_names.entry(data.operation).or_insert_with(new_name);
        let (results, result_spans) = ([self.ty(instruction.shape()).id()], [data.name]);
        let new = NewOp::new(name)
            .operands(instruction.operand_ids())
            .operand_spans(&self.module.operand_spans[instruction.operand_range()])
            .results(&results)
            .result_spans(&result_spans)
            .properties(properties)
            .spans(data.span, data.opcode_span);
        let op = self.ir.add_op(body, new);
        if let Some(folded) = instruction.folded_attributes() {
            let entries = folded.into_iter().map(|(name, value)| (name, self.attr(value)));
            let properties = context.dictionary_attr(entries).id();
            self.folded_properties.insert(op, properties);
        } else if instruction.opcode() == Opcode::Constant
            && let Some(first) = instruction.literal().and_then(only_first_element)
        {
            let others = Dictionary::of(context, properties).filter(|&(name, _)| name != VALUE);
            let folded = context.dictionary_attr(others.chain([(VALUE, first_element(context, first))]));
            self.folded_properties.insert(op, folded.id());
        }
    }

    fn computation(&mut self, computation: Computation<'m>, region: RegionId) -> OpId {
        let (context, data) = (self.context, computation.data());
        let mut entries = vec![("sym_name", context.string_attr(computation.name()))];
        if computation.is_entry() {
            entries.push(("entry", context.unit_attr()));
        }
        entries.extend(data.thread.as_ref().map(|thread| ("execution_thread", context.string_attr(thread))));
        let regions = [region];
        let new = NewOp::new(context.name_id("computation"))
            .regions(&regions)
            .properties(Some(context.dictionary_attr(entries).id()))
            .spans(data.span, data.name_span);
        self.ir.set_region_span(region, data.body_span);
        self.ir.add_op(self.ir.body().id(), new)
    }

    /// An array is a tensor. What that cannot say, a layout or a bound, makes its HLO text the encoding.
    fn ty(&mut self, shape: &Shape) -> Type<'m> {
        let context = self.context;
        if let Some(&known) = self.types.get(&shape.address()) {
            return context.ty(known);
        }
        let ty = match shape.kind() {
            Kind::Array(array) => {
                let is_plain =
                    array.layout.is_none() && !array.dims.iter().any(|dim| matches!(dim, Dim::Bounded(_)));
                tensor(context, array, (!is_plain).then(|| context.string_attr(array.to_string())))
            }
            Kind::Tuple(members) => {
                with_stack(|| context.tuple_type(members.iter().map(|member| self.ty(member))))
            }
            Kind::Buffer(contents) => {
                context.dialect_type("hlo.buffer", [Some(context.type_attr(self.ty(contents)))])
            }
            Kind::Token => context.dialect_type("hlo.token", []),
            Kind::Opaque => context.dialect_type("hlo.opaque", []),
            Kind::Unknown => context.unknown_type(),
        };
        self.types.insert(shape.address(), ty.id());
        ty
    }

    fn dictionary(&mut self, attributes: &Attributes) -> Attr<'m> {
        self.context.dictionary_attr(attributes.iter().map(|(name, value)| (name, self.attr(value))))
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
            Attribute::Shape(shape) => context.type_attr(self.ty(shape)),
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

fn tensor<'c>(context: &'c Context, array: &Array, encoding: Option<Attr<'_>>) -> Type<'c> {
    let element = match array.element.class() {
        Class::Pred => context.integer_type(1),
        Class::Signed(width) => context.integer_type_with(width, Signedness::Signed),
        Class::Unsigned(width) => context.integer_type_with(width, Signedness::Unsigned),
        Class::Float(format) => context.float_type(format),
        Class::Complex(format) => context.complex_type(context.float_type(format)),
    };
    let sizes: Vec<i64> = array.dims.iter().map(|dim| dim.size().unwrap_or(DYNAMIC)).collect();
    context.tensor_type_with(Some(&sizes), element, encoding)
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
