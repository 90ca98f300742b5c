//! What LLVM's types are made of, and which other types LLVM accepts.

use irglot_ir::{Attr, Context, Signedness, Type};
use irglot_mlir::engine::Hooks;
use irglot_syntax::FloatFormat;

/// Supplies the constraints that the definitions of `llvm` and of the dialects built on it name.
pub(crate) fn register_predicates(hooks: &mut Hooks) {
    hooks.predicate("isCompatibleOuterType", is_compatible_outside);
    hooks.predicate("isCompatibleType", is_compatible);
    hooks.predicate("isCompatibleFloatingPointType", is_float);
    hooks.predicate("isCompatibleVectorType", is_vector);
    hooks.predicate("isScalableVectorType", |ty| ty.is_scalable());
    hooks.predicate("isLoadableType", is_loadable);
}

/// The name of one of LLVM's own types, without `llvm.`.
pub(super) fn mnemonic(ty: Type<'_>) -> Option<&str> {
    ty.name()?.strip_prefix("llvm.")
}

pub(super) fn is_one_of(ty: Type<'_>, mnemonics: &[&str]) -> bool {
    mnemonic(ty).is_some_and(|it| mnemonics.contains(&it))
}

pub(super) fn is_float(ty: Type<'_>) -> bool {
    use FloatFormat::{BF16, F16, F32, F64, F80, F128};
    matches!(ty.as_float(), Some(BF16 | F16 | F32 | F64 | F80 | F128)) || ty.is("llvm.ppc_fp128")
}

fn is_signless(ty: Type<'_>) -> bool {
    matches!(ty.as_integer(), Some((_, Signedness::Signless)))
}

/// Whether it is a `!ptr.ptr` into one of LLVM's address spaces.
fn is_foreign_pointer(ty: Type<'_>) -> bool {
    let is_llvm_space = |space: Attr<'_>| space.is("llvm.address_space") || space.is("nvvm.memory_space");
    ty.is("ptr.ptr") && ty.parameter(0).is_some_and(is_llvm_space)
}

fn is_vector(ty: Type<'_>) -> bool {
    let element = ty.element_or_self();
    let is_scalar = is_signless(element) || is_float(element) || element.is("llvm.ptr");
    ty.is_vector()
        && ty.rank() == Some(1)
        && (is_scalar || is_foreign_pointer(element) || element.is_unknown())
}

/// Whether LLVM has such a type, whatever it holds.
pub(super) fn is_compatible_outside(ty: Type<'_>) -> bool {
    let is_flat_vector = ty.is_vector() && ty.rank() == Some(1);
    is_signless(ty) || is_float(ty) || is_flat_vector || mnemonic(ty).is_some() || is_foreign_pointer(ty)
}

/// Whether LLVM has the type and all that it holds.
pub(super) fn is_compatible(ty: Type<'_>) -> bool {
    parts(ty).all(|part| is_compatible_outside(part) || part.is_unknown())
}

/// The type and all the types in it, at any depth.
pub(super) fn parts(ty: Type<'_>) -> impl Iterator<Item = Type<'_>> {
    let (mut first, mut pending) = (Some(ty), Vec::new());
    std::iter::from_fn(move || {
        let part = first.take().or_else(|| pending.pop())?;
        pending.extend(part.element());
        if mnemonic(part).is_some() {
            for parameter in (0..2).filter_map(|index| part.parameter(index)) {
                pending.extend(parameter.as_type());
                pending.extend(types_in(Some(parameter)));
            }
        }
        Some(part)
    })
}

pub(crate) fn is_loadable(ty: Type<'_>) -> bool {
    is_compatible_outside(ty)
        && !is_one_of(ty, &["void", "func"])
        && !is_opaque_struct(ty)
        && fits_in_memory(ty)
}

/// The name of a target's own type.
pub(super) fn target_name(ty: Type<'_>) -> Option<&str> {
    ty.parameter(0).filter(|_| ty.is("llvm.target"))?.as_str()
}

/// False for the types of targets that cannot be allocated, loaded or stored.
pub(super) fn fits_in_memory(ty: Type<'_>) -> bool {
    target_name(ty).is_none_or(|name| name.starts_with("spirv.") || name == "aarch64.svcount")
}

/// False for the types of targets that have no zero, and that no global can have.
pub(super) fn has_zero(ty: Type<'_>) -> bool {
    target_name(ty).is_none_or(|name| name.starts_with("spirv."))
}

/// The address space of a pointer.
pub(crate) fn address_space(ty: Type<'_>) -> Option<i64> {
    ty.parameter(0).filter(|_| ty.is("llvm.ptr"))?.as_i64()
}

/// The types in a parameter that is a list of types.
pub(super) fn types_in(list: Option<Attr<'_>>) -> impl Iterator<Item = Type<'_>> {
    list.and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_type)
}

/// The attribute that stores a list of types.
pub(super) fn type_list<'c>(context: &'c Context, types: impl IntoIterator<Item = Type<'c>>) -> Attr<'c> {
    context.array_attr(types.into_iter().map(|ty| context.type_attr(ty)))
}

/// The element and the length of an array.
pub(crate) fn as_array(ty: Type<'_>) -> Option<(Type<'_>, u64)> {
    let element = ty.parameter(0).filter(|_| ty.is("llvm.array"))?.as_type()?;
    Some((element, ty.parameter(1)?.as_integer()?.to_u64()?))
}

pub(super) fn array_type<'c>(element: Type<'c>, length: usize) -> Type<'c> {
    let context = element.context();
    let length = context.integer_attr(length as i64, context.integer_type_with(64, Signedness::Unsigned));
    context.dialect_type("llvm.array", [Some(context.type_attr(element)), Some(length)])
}

/// The members of a struct. An opaque one has none.
pub(crate) fn members(ty: Type<'_>) -> Option<Vec<Type<'_>>> {
    ty.is("llvm.struct").then(|| types_in(ty.parameter(1)).collect())
}

/// One member of a struct.
pub(super) fn member(ty: Type<'_>, index: i64) -> Option<Type<'_>> {
    ty.parameter(1)?.as_array()?.get(index.try_into().ok()?)?.as_type()
}

/// The `form` of a struct: `plain`, `packed`, `opaque` or `recursive`, in the order of `StructForm`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StructForm {
    Plain,
    Packed,
    Opaque,
    /// Only a name, which refers to a struct around it.
    Recursive,
}

pub(super) fn has_form(ty: Type<'_>, form: StructForm) -> bool {
    ty.is("llvm.struct") && ty.parameter(2).and_then(Attr::as_i64) == Some(form as i64)
}

fn is_opaque_struct(ty: Type<'_>) -> bool {
    has_form(ty, StructForm::Opaque)
}

/// The struct of these members that has no name and is not packed.
pub(crate) fn struct_type<'c>(context: &'c Context, members: impl IntoIterator<Item = Type<'c>>) -> Type<'c> {
    let form = context.integer_attr(StructForm::Plain as i64, context.integer_type(32));
    context.dialect_type("llvm.struct", [None, Some(type_list(context, members)), Some(form)])
}

/// A `!llvm.func`, taken apart.
pub(crate) struct FunctionType<'c> {
    /// `None` for `void`.
    pub result: Option<Type<'c>>,
    pub inputs: Vec<Type<'c>>,
    pub is_variadic: bool,
}

impl<'c> FunctionType<'c> {
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let result = ty.parameter(0).filter(|_| ty.is("llvm.func"))?.as_type()?;
        Some(Self {
            result: Some(result).filter(|it| !it.is("llvm.void")),
            inputs: types_in(ty.parameter(1)).collect(),
            is_variadic: ty.parameter(2)?.as_bool()?,
        })
    }

    /// The function type that a type attribute holds.
    pub fn in_attr(attr: Option<Attr<'c>>) -> Option<Self> {
        Self::of(attr?.as_type()?)
    }

    pub fn build(self, context: &'c Context) -> Type<'c> {
        let result = self.result.unwrap_or_else(|| context.dialect_type("llvm.void", []));
        let parameters =
            [context.type_attr(result), type_list(context, self.inputs), context.bool_attr(self.is_variadic)];
        context.dialect_type("llvm.func", parameters.map(Some))
    }
}
