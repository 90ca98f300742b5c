//! What the core asks of a dialect and of its ops.

use std::any::Any;
use std::borrow::Cow;
use std::ops::BitOr;
use std::sync::Arc;

use irglot_ir::{Attr, Block, Op, Type, Value, Values};

use irglot_notation::Change;

use crate::engine::Env;
use crate::{OpState, Parser, Printer, Registry, Release, Result, Verifier};

/// The ops, types and attributes under one prefix, such as `arith`.
#[allow(unused_variables)]
pub trait Dialect: Any + Send + Sync {
    /// The prefix.
    fn name(&self) -> &str;

    /// The op with this full name.
    fn op(&self, name: &str) -> Option<&dyn OpDefinition>;

    /// The full names of all ops, for suggestions and completion.
    fn op_names(&self) -> Vec<String>;

    /// Whether others may add ops to the dialect, so that an unknown one is no typo.
    fn is_extensible(&self) -> bool {
        false
    }

    /// The dialect as another release has it. With `None` it is the same there.
    fn at(&self, release: Release) -> Option<Arc<dyn Dialect>> {
        None
    }

    /// For a dialect that [`at`](Self::at) gave, how the op with this full name differs from today's.
    fn change(&self, name: &str) -> Option<&Change> {
        None
    }

    /// With `false`, text that it refuses may well have been right in another release.
    fn knows_other_releases(&self) -> bool {
        true
    }

    /// Parses a type from its mnemonic on: the `ptr<1>` of `!llvm.ptr<1>` or `!llvm<ptr<1>>`.
    /// With `None` the text is kept as an opaque type.
    fn parse_type<'c>(&'c self, parser: &mut Parser<'c>) -> Result<Option<Type<'c>>> {
        Ok(None)
    }

    /// Parses an attribute from its mnemonic on. `ty` is the type that follows it in the text, or
    /// that its op expects. With `None` the text is kept as an opaque attribute.
    fn parse_attr<'c>(&'c self, parser: &mut Parser<'c>, ty: Option<Type<'c>>) -> Result<Option<Attr<'c>>> {
        Ok(None)
    }

    /// Prints what [`parse_type`](Self::parse_type) reads.
    fn print_type<'m>(&'m self, printer: &mut Printer<'m>, ty: Type<'m>) {}

    /// Prints what [`parse_attr`](Self::parse_attr) reads.
    fn print_attr<'m>(&'m self, printer: &mut Printer<'m>, attr: Attr<'m>) {}

    /// The type that is printed after one of its attributes, as in `#d.a<…> : i32`.
    fn type_of_attr<'c>(&self, attr: Attr<'c>) -> Option<Type<'c>> {
        None
    }

    /// The stem of the alias that one of its types is printed under.
    fn type_alias<'m>(&'m self, registry: &'m Registry, ty: Type<'m>) -> Option<Cow<'m, str>> {
        None
    }

    /// The stem of the alias that one of its attributes is printed under.
    fn attr_alias<'m>(&'m self, registry: &'m Registry, attr: Attr<'m>) -> Option<Cow<'m, str>> {
        None
    }

    /// Whether one of its types may have this role in a builtin type.
    fn type_has_role(&self, ty: Type<'_>, role: TypeRole) -> bool {
        false
    }

    /// Whether one of its attributes may have this role in the builtin syntax.
    fn attr_has_role(&self, attr: Attr<'_>, role: AttrRole) -> bool {
        false
    }

    /// The tensor with the shape and the elements of one of its types, if `dense<…>` may have that type.
    fn as_tensor<'c>(&self, ty: Type<'c>) -> Option<Type<'c>> {
        None
    }

    /// Checks one of its attributes as the encoding of `tensor`, and says what is wrong.
    fn verify_encoding(&self, encoding: Attr<'_>, tensor: Type<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Checks an annotation of any op whose `name` has this dialect's prefix.
    fn verify_annotation<'m>(
        &self,
        verifier: &Verifier<'m>,
        op: Op<'m>,
        name: &str,
        value: Attr<'m>,
    ) -> Result {
        Ok(())
    }
}

/// A place in a builtin type that only some dialect types may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeRole {
    /// The element of a memref.
    MemRefElement,
    /// The element of a vector.
    VectorElement,
}

/// A place in the builtin syntax that only some dialect attributes may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttrRole {
    /// The layout of a memref.
    MemRefLayout,
    /// A location.
    Location,
}

/// The syntax and the rules of one op.
///
/// The verifier runs `verify_signature`, `verify`, the ops in the regions, `verify_regions` and,
/// once the whole module is done, `verify_symbol_uses`. Each step runs only if those before it
/// passed, and only ops that passed are printed in their custom form.
#[allow(unused_variables)]
pub trait OpDefinition: Send + Sync {
    /// The traits that the core acts on.
    fn traits(&self) -> OpTraits;

    /// The dialect whose prefix is left out in the op's regions.
    fn default_dialect(&self) -> Option<&str> {
        None
    }

    /// Whether an attribute of this name is one of the op's properties.
    fn is_property(&self, name: &str) -> bool;

    /// Parses the custom form, after the name and up to any trailing location.
    ///
    /// The parser reuses the outcome for every op that differs only in value names, so it
    /// must depend on nothing but the text; see [`Parser::depends_on_context`].
    /// The state is boxed, so that a definition can take it for a while at no cost.
    fn parse<'c>(&'c self, parser: &mut Parser<'c>, state: &mut Box<OpState<'c>>) -> Result;

    /// Finishes an op in either form, once its properties were moved out of its attributes: fills
    /// in defaults. It may not depend on the op's types.
    fn complete<'c>(&'c self, env: Env<'c>, state: &mut OpState<'c>) {}

    /// Prints the custom form after the name. On `None` the generic form is printed instead.
    ///
    /// The printer reuses the text for every op without regions that has the same signature, and gives
    /// aliases only to those parts of the op's own types and attributes that the first op with that signature
    /// shows. See [`Printer::in_context`].
    fn print<'m>(&'m self, printer: &mut Printer<'m>, op: Op<'m>) -> Option<()>;

    /// Names results. A result that gets a name starts a group; an empty name stands for a number.
    fn name_results<'m>(&'m self, registry: &'m Registry, op: Op<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
    }

    /// Names the arguments of a region's blocks. `region` is its index in the op.
    fn name_arguments<'m>(
        &'m self,
        registry: &'m Registry,
        op: Op<'m>,
        region: usize,
        name: &mut dyn FnMut(Value<'m>, &str),
    ) {
    }

    /// Names the blocks of the op's regions.
    fn name_blocks<'m>(&'m self, registry: &'m Registry, op: Op<'m>, name: &mut dyn FnMut(Block<'m>, &str)) {}

    /// Calls `check` with each successor in turn, and the operands that the op passes to it. The arguments of a
    /// successor that is left out are not checked.
    fn check_successor_operands<'m>(
        &'m self,
        registry: &'m Registry,
        op: Op<'m>,
        check: &mut dyn FnMut(Block<'m>, Values<'m>) -> Result,
    ) -> Result {
        Ok(())
    }

    /// Checks what depends only on the name, the properties, the attributes, the types of operands,
    /// results and regions' arguments, and the numbers of regions and successors. It runs once for all ops
    /// that share these.
    fn verify_signature<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        Ok(())
    }

    /// Checks what depends on the op's place, its operands' definitions or the shape of its regions.
    fn verify<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        Ok(())
    }

    /// Checks what relies on the ops in its regions being valid.
    fn verify_regions<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        Ok(())
    }

    /// Checks the symbols that the op refers to, if it has [`OpTraits::USES_SYMBOLS`].
    fn verify_symbol_uses<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        Ok(())
    }
}

/// A set of structural facts about an op. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpTraits(u16);

impl OpTraits {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// It ends a block.
    pub const TERMINATOR: Self = Self(1);
    /// A single-block region of it needs no terminator.
    pub const NO_TERMINATOR: Self = Self(1 << 1);
    /// Its regions use no value from outside.
    pub const ISOLATED: Self = Self(1 << 2);
    /// In its regions a value may be used before its definition.
    pub const GRAPH_REGIONS: Self = Self(1 << 3);
    /// It defines a symbol if it has a `sym_name`.
    pub const SYMBOL: Self = Self(1 << 4);
    /// Its one block is a scope for symbols.
    pub const SYMBOL_TABLE: Self = Self(1 << 5);
    /// It has rules about the symbols that it refers to.
    pub const USES_SYMBOLS: Self = Self(1 << 6);
    /// It has no side effect of its own.
    pub const PURE: Self = Self(1 << 7);
    /// It has no custom form.
    pub const GENERIC_ONLY: Self = Self(1 << 8);
    /// It has a custom form that the definition cannot read, so that form is kept opaque.
    pub const OPAQUE_SYNTAX: Self = Self(1 << 9);
    /// It has no rules in `verify` and `verify_regions`, so those need not be called.
    pub const SIGNATURE_RULES_ONLY: Self = Self(1 << 10);

    /// Whether it has any of `traits`.
    #[inline]
    pub fn has(self, traits: Self) -> bool {
        self.0 & traits.0 != 0
    }
}

impl BitOr for OpTraits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
