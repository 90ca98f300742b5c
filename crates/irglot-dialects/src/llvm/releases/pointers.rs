//! Typed pointers, which LLVM 17 was the last to have. Today the ops say what is pointed at.

use irglot_ir::{Attr, Context, Signedness, Type};
use irglot_mlir::engine::{Draft, Hooks, OpBuilder, Parameters};
use irglot_mlir::{Parser, Result};

use crate::llvm::memory::DYNAMIC_INDEX;
use crate::llvm::type_syntax::parse_inner;
use crate::llvm::types::{self, FunctionType};

const TYPED_POINTER: &str = "llvm.typed_ptr";

/// The attributes of arguments that once left their type to the pointer.
const WITH_POINTEE: [&str; 4] = ["llvm.byref", "llvm.byval", "llvm.inalloca", "llvm.sret"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ty("ptr").syntax(parse_pointer, |_, _| {}).synonym(|ty| {
        ty.context().type_attr(pointer(ty.context(), ty.get("addressSpace"), ty.get("element")))
    });
    hooks.ty("typed_ptr").successor(|ty| Some(pointer(ty.context(), ty.get("addressSpace"), None)));
    hooks.type_function("PointerTo", |element| {
        let context = element.context();
        let space = context.integer_attr(0_i64, context.integer_type_with(32, Signedness::Unsigned));
        Some(pointer(context, Some(space), Some(context.type_attr(element))))
    });
    hooks.directive("LoadType", |parser, op, _| parse_load_type(parser, op), |_, _, _| {});
    hooks.directive("StoreType", |parser, op, _| parse_store_type(parser, op), |_, _, _| {});
    hooks.upgrade("ElementType", |op| {
        let pointer = if op.name() == "llvm.alloca" { op.result()? } else { op.operand(0)?.ty() };
        op.set("elem_type", op.context().type_attr(pointee(pointer.element_or_self())?));
        Some(())
    });
    hooks.upgrade("ConstantIndices", fold_member_indices);
    hooks.upgrade("PointeeAttributes", type_argument_attributes);
}

fn pointer<'c>(context: &'c Context, space: Option<Attr<'c>>, element: Option<Attr<'c>>) -> Type<'c> {
    match element {
        Some(_) => context.dialect_type(TYPED_POINTER, [space, element]),
        None => context.dialect_type("llvm.ptr", [space]),
    }
}

pub(super) fn pointee(pointer: Type<'_>) -> Option<Type<'_>> {
    pointer.parameter(1).filter(|_| pointer.is(TYPED_POINTER))?.as_type()
}

/// pointer ::= (`<` (integer | inner-type (`,` integer)?) `>`)?
fn parse_pointer<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    if !parser.eat("<") {
        return Ok(());
    }
    let is_typed = !parser.at_number();
    if is_typed {
        ty.set_type("element", parse_inner(parser)?);
    }
    if !is_typed || parser.eat(",") {
        ty.parse(parser, "addressSpace")?;
    }
    parser.expect(">")
}

/// load-type ::= typed-pointer | pointer `->` type
fn parse_load_type<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let pointer = parser.ty()?;
    op.add_type("addr", pointer);
    op.add_type("res", pointee(pointer).map_or_else(|| parser.expect("->").and_then(|()| parser.ty()), Ok)?);
    Ok(())
}

/// store-type ::= typed-pointer | type `,` pointer
fn parse_store_type<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let first = parser.ty()?;
    let (value, pointer) = match pointee(first) {
        _ if parser.eat(",") => (first, parser.ty()?),
        Some(element) => (element, first),
        None => return Err(parser.expected("`,`")),
    };
    op.add_type("value", value);
    op.add_type("addr", pointer);
    Ok(())
}

/// An index into a struct could be an operand that a constant defined.
fn fold_member_indices(op: &mut Draft<'_>) -> Option<()> {
    let (base, values) = op.operands().split_first().map(|(base, values)| (*base, values.to_vec()))?;
    let mut indices = op.integers("rawConstantIndices").unwrap_or_else(|| vec![DYNAMIC_INDEX; values.len()]);
    let (mut ty, mut values, mut kept) =
        (pointee(base.ty().element_or_self()), values.into_iter(), vec![base]);
    for (position, index) in indices.iter_mut().enumerate() {
        let is_member = position > 0 && ty.is_some_and(|ty| ty.is("llvm.struct"));
        if *index == DYNAMIC_INDEX {
            let value = values.next()?;
            match value.constant().and_then(Attr::as_i64).filter(|_| is_member) {
                Some(constant) => *index = constant,
                None => kept.push(value),
            }
        }
        if position > 0 {
            ty = ty.and_then(|ty| {
                types::member(ty, *index).or(types::as_array(ty).map(|it| it.0)).or(ty.element())
            });
        }
    }
    kept.extend(values);
    if kept.len() < op.operands().len() {
        *op.operands_mut() = kept;
    }
    op.set("rawConstantIndices", op.context().dense_array_attr(32, &indices));
    Some(())
}

fn type_argument_attributes<'m>(op: &mut Draft<'m>) -> Option<()> {
    let (context, function) = (op.context(), FunctionType::in_attr(op.get("function_type"))?);
    let typed = |(index, attributes): (usize, Attr<'m>)| {
        let element = function.inputs.get(index).and_then(|&ty| pointee(ty)).map(|ty| context.type_attr(ty));
        let entry = |(name, value): (&'m str, Attr<'m>)| {
            (name, element.filter(|_| value.is_unit() && WITH_POINTEE.contains(&name)).unwrap_or(value))
        };
        attributes.as_dictionary().map_or(attributes, |entries| context.dictionary_attr(entries.map(entry)))
    };
    op.set("arg_attrs", context.array_attr(op.get("arg_attrs")?.as_array()?.enumerate().map(typed)));
    Some(())
}
