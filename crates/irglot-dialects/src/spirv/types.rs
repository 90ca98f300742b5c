//! The dialect's types, and what they are made of.

use irglot_ir::{Attr, DYNAMIC, Type};
use irglot_mlir::engine::{Arguments, Env, Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

use super::structs;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.predicate("spirv_type", |ty| ty.name().is_some_and(|name| name.starts_with("spirv.")));
    hooks.type_function("getPointeeType", pointee);
    hooks.type_function("getImageType", sampled_image);
    hooks.parameter_directive(
        "Count",
        |parser, ty, _| parse_count(parser, ty),
        |printer, ty, _| print_count(printer, ty),
    );
    hooks.parameter_directive("Shape", parse_shape, print_shape);
    hooks.ty("struct").syntax(structs::parse, structs::print);
    hooks.ty("matrix").syntax(parse_matrix, print_matrix);

    for name in ["array", "rtarray"] {
        hooks.ty(name).verify(|array| {
            ensure!(array, array.i64("stride") != Some(0), "needs a stride above 0");
            Ok(())
        });
    }
    hooks.ty("matrix").verify(|matrix| {
        ensure!(matrix, matches!(matrix.i64("count"), Some(2..=4)), "needs 2 to 4 columns");
        Ok(())
    });
    hooks.ty("sampled_image").verify(|sampled| {
        let dim = sampled.ty("image").and_then(|image| type_case(sampled.env(), image, "dim"));
        ensure!(
            sampled,
            !matches!(dim, Some("SubpassData" | "Buffer")),
            "cannot sample a buffer or subpass data"
        );
        Ok(())
    });
    hooks.ty("coopmatrix").verify(|matrix| {
        let has_sizes = matches!(matrix.get("shape").and_then(Attr::as_i64s), Some(&[rows, columns]) if rows > 0 && columns > 0);
        ensure!(matrix, has_sizes, "needs its numbers of rows and of columns");
        Ok(())
    });
    hooks.ty("arm.tensor").verify(verify_tensor);
}

/// count ::= integer `x`
fn parse_count<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    let start = parser.offset();
    match parser.leading_dimensions()?[..] {
        [count] if count > 0 && u32::try_from(count).is_ok() => ty.set_i64("count", count),
        _ => return Err(parser.error_from(start, "expected one positive count and an `x`")),
    }
    Ok(())
}

fn print_count<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    ty.print(printer, "count");
    printer.write(" x");
}

/// shape ::= `*` `x` | (dimension `x`)*
fn parse_shape<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>, _: &Arguments) -> Result {
    if parser.eat("*") {
        return parser.dimension_separator();
    }
    ty.set("shape", parser.context().dense_array_attr(64, &parser.leading_dimensions()?));
    Ok(())
}

fn print_shape<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>, _: &Arguments) {
    match ty.get("shape").and_then(Attr::as_i64s) {
        Some(shape) => printer.dimensions(shape).write("x"),
        None => printer.write("*x"),
    };
}

fn verify_tensor(tensor: &Parameters<'_>) -> Result {
    let Some(shape) = tensor.get("shape").and_then(Attr::as_i64s) else { return Ok(()) };
    ensure!(
        tensor,
        !shape.is_empty() && !shape.contains(&0),
        "needs at least one dimension, and none of size 0"
    );
    let is_even = !shape.contains(&DYNAMIC) || shape.iter().all(|&size| size == DYNAMIC);
    ensure!(tensor, is_even, "needs all its dimensions to be static, or all dynamic");
    Ok(())
}

/// matrix ::= `<` count vector-type `>`
fn parse_matrix<'c>(parser: &mut Parser<'c>, matrix: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    parse_count(parser, matrix)?;
    let column = parser.ty()?;
    matrix.set_type("column", column);
    matrix.set_type("elementType", column.element_or_self());
    parser.expect(">")
}

fn print_matrix<'m>(printer: &mut Printer<'m>, matrix: &Parameters<'m>) {
    print_count(printer.write("<"), matrix);
    printer.write(" ").types(matrix.ty("column")).write(">");
}

/// The parameter at `index` of the type called `name`, for code that has no `Env` to find it by name.
fn inner<'c>(ty: Type<'c>, name: &str, index: usize) -> Option<Type<'c>> {
    ty.parameter(index).filter(|_| ty.is(name))?.as_type()
}

/// What a pointer points to.
pub(super) fn pointee(pointer: Type<'_>) -> Option<Type<'_>> {
    inner(pointer, "spirv.ptr", 0)
}

/// The image of a sampled image.
pub(super) fn sampled_image(ty: Type<'_>) -> Option<Type<'_>> {
    inner(ty, "spirv.sampled_image", 0)
}

/// The case of a parameter that is an enum.
pub(super) fn type_case<'c>(env: Env<'c>, ty: Type<'c>, name: &str) -> Option<&'c str> {
    env.type_parameter(ty, name)?;
    env.type_parameters(ty)?.case(name)
}

pub(super) fn storage_class<'c>(env: Env<'c>, pointer: Type<'c>) -> Option<&'c str> {
    type_case(env, pointer, "storage_class")
}

/// The element of a vector or of one of the dialect's containers; for a matrix, its scalars.
pub(super) fn element<'c>(env: Env<'c>, ty: Type<'c>) -> Type<'c> {
    env.type_parameter(ty, "elementType").and_then(Attr::as_type).unwrap_or_else(|| ty.element_or_self())
}

/// Whether the types are equal, taking a reference to a struct for that struct.
pub(super) fn same<'c>(mut a: Type<'c>, mut b: Type<'c>) -> bool {
    while let Some(pointees) = pointee(a).zip(pointee(b)).filter(|_| a.parameter(1) == b.parameter(1)) {
        (a, b) = pointees;
    }
    let name = |ty: Type<'c>| ty.parameter(0).filter(|_| ty.is("spirv.struct"));
    a == b || (name(a).is_some() && name(a) == name(b)) || a.has_unknown_part() || b.has_unknown_part()
}

/// A type whose parts an index selects.
#[derive(Clone, Copy)]
pub(super) enum Composite<'c> {
    /// Parts of one type, and their number if that is known when compiling.
    Uniform(Type<'c>, Option<u64>),
    Struct(Attr<'c>),
    /// A reference to a struct, or a type that has no definition.
    Unknown,
}

impl<'c> Composite<'c> {
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let part = |index| ty.parameter(index)?.as_type();
        Some(match ty.name() {
            Some("spirv.array" | "spirv.matrix") => {
                Self::Uniform(part(1)?, ty.parameter(0)?.as_integer()?.to_u64())
            }
            Some("spirv.rtarray") => Self::Uniform(part(0)?, None),
            Some("spirv.coopmatrix") => Self::Uniform(part(1)?, None),
            Some("spirv.arm.tensor") => {
                let shape = ty.parameter(0).and_then(Attr::as_i64s);
                let count = |shape: &[i64]| {
                    shape.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
                };
                Self::Uniform(part(1)?, shape.and_then(count))
            }
            Some("spirv.struct") => ty.parameter(1).map_or(Self::Unknown, Self::Struct),
            _ if ty.is_unknown() => Self::Unknown,
            _ => Self::Uniform(ty.element().filter(|_| ty.is_vector())?, ty.element_count()),
        })
    }

    pub fn count(self) -> Option<u64> {
        match self {
            Self::Uniform(_, count) => count,
            Self::Struct(members) => Some(members.as_array()?.len() as u64),
            Self::Unknown => None,
        }
    }

    /// The type of a part, if there is one at `index`.
    pub fn part(self, index: u64) -> Option<Type<'c>> {
        match self {
            Self::Uniform(part, count) => count.is_none_or(|count| index < count).then_some(part),
            Self::Struct(members) => members.as_array()?.get(index.try_into().ok()?)?.as_type(),
            Self::Unknown => None,
        }
    }
}

/// The type that literal indices select from nested composites, or what is wrong with them.
pub(super) fn selected<'c>(
    env: Env<'c>,
    mut ty: Type<'c>,
    indices: Option<Attr<'c>>,
) -> Result<Type<'c>, String> {
    let indices =
        indices.and_then(Attr::as_array).filter(|it| !it.is_empty()).ok_or("needs at least one index")?;
    for index in indices {
        let index = index.as_i64().ok_or("needs integers as indices")?;
        ty = match Composite::of(ty) {
            Some(Composite::Unknown) => return Ok(env.context().unknown_type()),
            composite => composite
                .and_then(|it| it.part(index.try_into().ok()?))
                .ok_or_else(|| format!("takes part {index} of {}, which has none", env.show(ty)))?,
        };
    }
    Ok(ty)
}
