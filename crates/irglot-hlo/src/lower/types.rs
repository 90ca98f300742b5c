//! Shapes as types.

use foldhash::HashMap;
use irglot_ir::{Attr, Context, DYNAMIC, Signedness, Type, TypeId};
use irglot_shapes::Dim;
use irglot_syntax::with_stack;

use crate::Shape;
use crate::element::Class;
use crate::shape::{Array, Kind};

pub(super) struct Types<'m> {
    context: &'m Context,
    /// By the address of the shape, as tuples share their members.
    known: HashMap<usize, TypeId>,
}

impl<'m> Types<'m> {
    pub fn new(context: &'m Context) -> Self {
        Self { context, known: HashMap::default() }
    }

    /// An array is a tensor. What that cannot say, a layout or a bound, makes its HLO text the encoding.
    pub fn of(&mut self, shape: &Shape) -> Type<'m> {
        let context = self.context;
        if let Some(&known) = self.known.get(&shape.address()) {
            return context.ty(known);
        }
        let ty = match shape.kind() {
            Kind::Array(array) => {
                let is_plain =
                    array.layout.is_none() && !array.dims.iter().any(|dim| matches!(dim, Dim::Bounded(_)));
                tensor(context, array, (!is_plain).then(|| context.string_attr(array.to_string())))
            }
            Kind::Tuple(members) => {
                with_stack(|| context.tuple_type(members.iter().map(|member| self.of(member))))
            }
            Kind::Buffer(contents) => {
                context.dialect_type("hlo.buffer", [Some(context.type_attr(self.of(contents)))])
            }
            Kind::Token => context.dialect_type("hlo.token", []),
            Kind::Opaque => context.dialect_type("hlo.opaque", []),
            Kind::Unknown => context.unknown_type(),
        };
        self.known.insert(shape.address(), ty.id());
        ty
    }
}

pub(super) fn tensor<'c>(context: &'c Context, array: &Array, encoding: Option<Attr<'_>>) -> Type<'c> {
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
