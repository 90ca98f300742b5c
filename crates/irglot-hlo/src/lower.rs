//! Shapes and attributes as types and attributes of the shared IR.

use irglot_ir::{Attr, AttrId, AttrKind, Context, DYNAMIC, Dictionary, Elements, Signedness, Type};
use irglot_shapes::Dim;
use irglot_syntax::{Float, FloatFormat, with_stack};

use crate::attribute::Contents;
use crate::element::Class;
use crate::shape::{Array, Kind};
use crate::{Attribute, Attributes, ComputationId, Literal, Module, Shape};

/// An array is a tensor. What that cannot say, a layout or a bound, makes its HLO text the encoding.
pub(crate) fn ty<'c>(context: &'c Context, shape: &Shape) -> Type<'c> {
    match shape.kind() {
        Kind::Array(array) => {
            let is_plain =
                array.layout.is_none() && !array.dims.iter().any(|dim| matches!(dim, Dim::Bounded(_)));
            tensor(context, array, (!is_plain).then(|| context.string_attr(array.to_string())))
        }
        Kind::Tuple(members) => {
            with_stack(|| context.tuple_type(members.iter().map(|member| ty(context, member))))
        }
        Kind::Buffer(contents) => {
            context.dialect_type("hlo.buffer", [Some(context.type_attr(ty(context, contents)))])
        }
        Kind::Token => context.dialect_type("hlo.token", []),
        Kind::Opaque => context.dialect_type("hlo.opaque", []),
        Kind::Unknown => context.unknown_type(),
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

/// The IR with properties: each instruction's attributes, and each computation's name, role and root.
pub(crate) fn described(module: &Module) -> irglot_ir::Module {
    let (mut ir, context) = (module.ir.clone(), module.ir.context());
    let of_list =
        |attributes: &Attributes| (!attributes.0.is_empty()).then(|| dictionary(module, attributes).id());
    let properties: Vec<Option<AttrId>> = module.lists.iter().map(|list| of_list(&list.attributes)).collect();
    for instruction in &module.instructions {
        ir.set_properties(instruction.op, properties[instruction.list.0 as usize]);
    }
    for (index, computation) in module.computations.iter().enumerate() {
        let mut entries = vec![("sym_name", context.string_attr(context.name(computation.name)))];
        if module.entry == Some(ComputationId(index as u32)) {
            entries.push(("entry", context.unit_attr()));
        }
        entries.extend(
            computation.thread.as_ref().map(|thread| ("execution_thread", context.string_attr(thread))),
        );
        ir.set_properties(computation.op, Some(context.dictionary_attr(entries).id()));

        if let Some(root) = computation.root.map(|root| module.instructions[root.index()]) {
            let own = Dictionary::of(context, properties[root.list.0 as usize]);
            ir.set_properties(
                root.op,
                Some(context.dictionary_attr(own.chain([("root", context.unit_attr())])).id()),
            );
        }
    }
    ir
}

fn dictionary<'m>(module: &'m Module, attributes: &Attributes) -> Attr<'m> {
    module.ir.context().dictionary_attr(attributes.iter().map(|(name, value)| (name, attr(module, value))))
}

fn attr<'m>(module: &'m Module, attribute: &Attribute) -> Attr<'m> {
    let context = module.ir.context();
    let symbol = |id: &ComputationId| {
        context.intern_attr(AttrKind::SymbolRef(Box::new([module.computations[id.index()].name])))
    };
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
        Attribute::Shape(shape) => context.type_attr(ty(context, shape)),
        Attribute::Literal(literal) => constant(context, literal),
        Attribute::Strings(entries) => context
            .dictionary_attr(entries.iter().map(|(key, value)| (key.as_str(), context.string_attr(value)))),
        Attribute::Json(json) => context.intern_attr(AttrKind::Text(json.clone())),
        Attribute::Fields(fields, _) => dictionary(module, fields),
        other => context.string_attr(other.to_string()),
    }
}

fn constant<'c>(context: &'c Context, literal: &Literal) -> Attr<'c> {
    let dense = |elements| match literal.shape.as_array() {
        Some(array) => context.dense_attr(tensor(context, array, None), elements),
        None => context.string_attr("{...}"),
    };
    match &literal.contents {
        Contents::Elided => dense(Elements::Elided),
        Contents::Elements(bytes) => dense(Elements::Bytes(bytes.as_slice().into())),
        Contents::First(bytes) if bytes.iter().all(|&byte| byte == 0) => {
            dense(Elements::Splat(bytes.as_slice().into()))
        }
        Contents::First(bytes) => {
            context.dialect_attr("hlo.first_element", [Some(context.string_attr(bytes))])
        }
        Contents::Members(members) => {
            with_stack(|| context.array_attr(members.iter().map(|member| constant(context, member))))
        }
        Contents::Sparse(..) => context.string_attr(literal.to_string()),
    }
}
