//! Types and constants. A vector of several dimensions becomes a flat one.

use irglot_ir::{self as ir, Attr, Op};
use irglot_syntax::{Float, FloatFormat, Integer, limits};

use super::Reader;
use crate::program::{FloatType, Read, Type, ValueId, lane_count};
use crate::term::Bits;

const FLOATS: [(FloatFormat, FloatType); 5] = [
    (FloatFormat::F16, FloatType::Half),
    (FloatFormat::BF16, FloatType::BFloat),
    (FloatFormat::F32, FloatType::Float),
    (FloatFormat::F64, FloatType::Double),
    (FloatFormat::F128, FloatType::Quad),
];

pub(crate) fn spell(ty: &Type) -> String {
    match ty {
        Type::Float(float) => FLOATS.iter().filter(|it| it.1 == *float).map(|it| it.0.name()).collect(),
        Type::Pointer => "!llvm.ptr".to_owned(),
        Type::Vector(count, element) => format!("vector<{count}x{}>", spell(element)),
        Type::Array(count, element) => format!("!llvm.array<{count} x {}>", spell(element)),
        Type::Struct(members) => format!("({})", members.iter().map(spell).collect::<Vec<_>>().join(", ")),
        Type::Void => "()".to_owned(),
        _ => ty.to_string(),
    }
}

pub(super) fn integer_bits(value: &Integer, width: u32) -> Bits {
    Bits::from_signed(width, &value.to_big())
}

fn float_bits(value: Float, scalar: &Type) -> Option<Bits> {
    let is_of_type =
        FLOATS.iter().any(|&(format, float)| format == value.format() && *scalar == Type::Float(float));
    is_of_type.then(|| Bits::new(value.format().width(), value.bits()))
}

fn member_types(ty: ir::Type<'_>) -> Option<impl Iterator<Item = ir::Type<'_>>> {
    Some(ty.parameter(1)?.as_array()?.filter_map(Attr::as_type))
}

impl Reader<'_, '_> {
    pub(super) fn ty(&self, ty: ir::Type) -> Read<Type> {
        let is_small = ty.depth() <= limits::PROOF_NESTING && ty.expanded_size() <= limits::PROOF_VALUES;
        let Some(converted) = is_small.then(|| converted(ty, self.index_width)).flatten() else {
            return Err(self.beyond(match ty {
                _ if ty.is_memref() => "memory, which a `memref` needs",
                _ if ty.is_tensor() => "tensors",
                _ if ty.is_scalable() => "scalable vectors",
                _ => "a type that this has",
            }));
        };
        self.builder.check_size(&converted).map(|()| converted)
    }

    /// One type for any number of them.
    pub(super) fn tuple<'t>(&self, types: impl Iterator<Item = ir::Type<'t>>) -> Read<Type> {
        let mut members = types.map(|ty| self.ty(ty)).collect::<Read<Vec<Type>>>()?;
        let ty = if members.len() > 1 { Type::Struct(members) } else { members.pop().unwrap_or(Type::Void) };
        self.builder.check_size(&ty).map(|()| ty)
    }

    pub(super) fn result_type(&self, function: Op) -> Read<Type> {
        let signature = function.attr("function_type").and_then(Attr::as_type);
        if let Some((_, results)) = signature.and_then(ir::Type::as_function) {
            return self.tuple(results);
        }
        let result = signature.and_then(|signature| signature.parameter(0)?.as_type());
        self.tuple(result.filter(|result| !result.is("llvm.void")).into_iter())
    }

    pub(super) fn constant(&mut self, op: Op, ty: &Type) -> Read<ValueId> {
        let scalar = ty.element();
        let elements = |value: Attr| match (value.as_dense(), scalar) {
            (None, Type::Int(width)) => Some(vec![integer_bits(value.as_integer()?, *width)]),
            (None, _) => Some(vec![float_bits(value.as_float()?, scalar)?]),
            (Some(dense), _) if dense.count() != lane_count(ty) as u64 => None,
            (Some(dense), Type::Int(width)) => {
                Some(dense.integers()?.map(|it| integer_bits(&it, *width)).collect())
            }
            (Some(dense), _) => dense.floats()?.map(|it| float_bits(it, scalar)).collect(),
        };
        let elements: Vec<Bits> =
            op.attr("value").and_then(elements).ok_or_else(|| self.beyond("this constant"))?;
        if let [splat] = &elements[..] {
            return Ok(self.builder.constant(ty.clone(), splat));
        }
        let members = elements.iter().map(|bits| self.builder.constant(scalar.clone(), bits)).collect();
        self.builder.aggregate(ty.clone(), members)
    }
}

fn converted(ty: ir::Type, index_width: i64) -> Option<Type> {
    let count = |count: u64| Some(u32::try_from(count).unwrap_or(u32::MAX)).filter(|&count| count > 0);
    let inner = |ty| converted(ty, index_width);
    if let Some(width) =
        ty.as_integer().map(|(width, _)| width.into()).or(ty.is_index().then_some(index_width))
    {
        return (1..=limits::ALIVE_WIDTH as i64).contains(&width).then_some(Type::Int(width as u32));
    }
    if let Some(format) = ty.as_float() {
        return FLOATS.iter().find(|it| it.0 == format).map(|it| Type::Float(it.1));
    }
    match ty.name() {
        _ if ty.is_vector() && !ty.is_scalable() => {
            let element = inner(ty.element()?).filter(|element| element.width().is_some())?;
            Some(Type::Vector(count(ty.element_count()?)?, Box::new(element)))
        }
        Some("llvm.ptr") => {
            ty.parameter(0).is_none_or(|space| space.as_i64() == Some(0)).then_some(Type::Pointer)
        }
        Some("llvm.array") => {
            let element = inner(ty.parameter(0)?.as_type()?)?;
            Some(Type::Array(count(ty.parameter(1)?.as_integer()?.to_u64()?)?, Box::new(element)))
        }
        Some("llvm.struct") => {
            let members: Vec<Type> = member_types(ty)?.map(inner).collect::<Option<_>>()?;
            (!members.is_empty()).then_some(Type::Struct(members))
        }
        _ => None,
    }
}
