//! The context and the registry, and the questions that need both.

use std::any::Any;

use irglot_ir::{Attr, AttrKind, Context, Op, Type, TypeKind};

use super::dialect::DefinedDialect;
use super::enums::Enum;
use super::hooks::SignatureAnnotation;
use super::op::OpInContext;
use super::parametric::{Parameters, Parametric};
use super::steps::Steps;
use crate::registry::split_dialect;
use crate::{Config, Parser, Printer, Registry, Release, Result, Verifier};

/// Reaches the definitions of all dialects from inside a hook.
#[derive(Clone, Copy)]
pub struct Env<'c> {
    pub(super) context: &'c Context,
    pub(super) registry: &'c Registry,
    pub(super) strict: bool,
    release: Release,
}

impl<'c> Env<'c> {
    /// An environment in which the unknown gets the benefit of the doubt.
    pub fn new(context: &'c Context, registry: &'c Registry) -> Self {
        Self { context, registry, strict: false, release: Release::TODAY }
    }

    /// Likewise, for the IR of one release.
    pub(crate) fn of_release(context: &'c Context, registry: &'c Registry, release: Release) -> Self {
        Self { release, ..Self::new(context, registry) }
    }

    /// The environment of a parser.
    pub fn of_parser(parser: &Parser<'c>) -> Self {
        Self {
            context: parser.context(),
            registry: parser.registry(),
            strict: parser.is_strict(),
            release: parser.release(),
        }
    }

    /// The environment of a printer.
    pub fn of_printer(printer: &Printer<'c>) -> Self {
        Self::new(printer.context(), printer.registry())
    }

    /// The environment of a verifier.
    pub fn of_verifier(verifier: &Verifier<'c>) -> Self {
        Self {
            context: verifier.context(),
            registry: verifier.registry(),
            strict: verifier.is_strict(),
            release: verifier.release(),
        }
    }

    /// The context to make types and attributes in.
    pub fn context(self) -> &'c Context {
        self.context
    }

    /// Whether the text is of a release before the one with this number, so that a rule from there does not apply.
    pub fn predates(self, release: u32) -> bool {
        self.release.number() < release
    }

    /// What brings the op with this full name from the registry's release to today's, oldest first.
    pub(crate) fn upgrades(self, name: &str) -> Vec<Steps> {
        self.split(name).and_then(|(dialect, op)| dialect.upgrades(op).ok()).unwrap_or_default()
    }

    /// How many groups of operands the op with this full name has.
    pub(super) fn operand_groups(self, name: &str) -> usize {
        self.split(name).and_then(|(dialect, op)| dialect.defined_op(op)).map_or(0, |op| op.operand_groups())
    }

    /// Whether there is an op with this full name, or no dialect that could deny it.
    pub fn may_have_op(self, name: &str) -> bool {
        self.registry.dialect_of(name).is_none_or(|dialect| dialect.op(name).is_some())
    }

    /// Whether the op with this full name has nothing against this value of a property.
    pub(crate) fn allows_property(self, op: &str, name: &str, value: Attr<'c>) -> bool {
        let fields = self.split(op).and_then(|(dialect, op)| dialect.defined_op(op)).map(|op| op.fields());
        let field = fields.into_iter().flatten().find(|field| *field.name.text == *name);
        field.is_none_or(|field| field.allows(value, self))
    }

    /// Today's type for one of the registry's release, if that is another.
    pub(crate) fn successor_of(self, ty: Type<'c>) -> Option<Type<'c>> {
        self.type_definition(ty.name()?)?.hooks.successor?(&self.type_parameters(ty)?)
    }

    /// The dialect of a full name, and the rest of the name.
    fn split(self, name: &str) -> Option<(&'c DefinedDialect, &str)> {
        let (dialect, rest) = split_dialect(name)?;
        Some(((self.registry.dialect(dialect)? as &dyn Any).downcast_ref()?, rest))
    }

    pub(super) fn type_definition(self, name: &str) -> Option<&'c Parametric> {
        self.split(name).and_then(|(dialect, mnemonic)| dialect.parametric(true, mnemonic))
    }

    pub(super) fn attr_definition(self, name: &str) -> Option<&'c Parametric> {
        self.split(name).and_then(|(dialect, mnemonic)| dialect.parametric(false, mnemonic))
    }

    /// A view of an op, if it has a definition and the parts that this declares.
    pub fn view(self, op: Op<'c>) -> Option<OpInContext<'c>> {
        let (dialect, name) = self.split(op.name()).filter(|_| !op.is_opaque())?;
        dialect.defined_op(name)?.view(op, self)
    }

    /// Whether an op's definition has this trait, or lists it under `implements`.
    pub fn has_trait(self, op: Op<'_>, name: &str) -> bool {
        self.split(op.name())
            .and_then(|(dialect, op)| dialect.defined_op(op))
            .is_some_and(|op| op.has_trait(name))
    }

    /// Like [`Self::has_trait`], for the op with this full name; `None` if there is none.
    pub fn op_has_trait(self, op: &str, name: &str) -> Option<bool> {
        self.split(op).and_then(|(dialect, op)| dialect.defined_op(op)).map(|op| op.has_trait(name))
    }

    /// Lets the dialect of an annotation on an argument or a result of the function `op` check it.
    pub fn verify_signature_annotation(
        self,
        op: &OpInContext<'c>,
        verifier: &Verifier<'c>,
        annotation: &SignatureAnnotation<'c>,
    ) -> Result {
        let hook = self.split(annotation.name).and_then(|(dialect, _)| dialect.hooks().signature_annotations);
        hook.map_or(Ok(()), |verify| verify(op, verifier, annotation))
    }

    /// The enum with a name such as `arith.CmpIPredicate`.
    pub fn enumeration(self, name: &str) -> Option<&'c Enum> {
        self.split(name).and_then(|(dialect, name)| dialect.enumeration(name))
    }

    /// The parameters of a dialect's type, by name.
    pub fn type_parameters(self, ty: Type<'c>) -> Option<Parameters<'c>> {
        let TypeKind::Dialect { parameters, .. } = ty.kind() else { return None };
        Some(self.type_definition(ty.name()?)?.stored(parameters, self))
    }

    /// The attribute with this full name and these parameters. The others have their defaults, and nothing is verified.
    pub fn attr_with(self, name: &str, parameters: &[(&str, Attr<'c>)]) -> Option<Attr<'c>> {
        let given = |field: &str| parameters.iter().find(|(name, _)| *name == field).map(|&(_, value)| value);
        let fields = self.attr_definition(name)?.fields().iter();
        Some(
            self.context.dialect_attr(
                name,
                fields.map(|field| given(&field.name.text).or_else(|| field.default(self))),
            ),
        )
    }

    /// The parameters of a dialect's attribute, by name.
    pub fn attr_parameters(self, attr: Attr<'c>) -> Option<Parameters<'c>> {
        let AttrKind::Dialect { parameters, .. } = attr.kind() else { return None };
        Some(self.attr_definition(attr.name()?)?.stored(parameters, self))
    }

    /// The parameters that a dialect's attribute has, with their names. An enum is given as its text.
    pub(crate) fn attr_fields(self, attr: Attr<'c>) -> Option<Vec<(&'c str, Attr<'c>)>> {
        let fields = self.attr_definition(attr.name()?)?.fields().iter().enumerate();
        let fields = fields.filter(|(_, field)| !field.is_self_type()).filter_map(|(index, field)| {
            let value = attr.parameter(index)?;
            let case = field.enumeration().and_then(|cases| Some(cases.spell(cases.value(value)?)));
            Some((&*field.name.text, case.map_or(value, |case| self.context.string_attr(case))))
        });
        Some(fields.collect())
    }

    /// One parameter of a dialect's type, unless the type lacks it.
    pub fn type_parameter(self, ty: Type<'c>, name: &str) -> Option<Attr<'c>> {
        ty.parameter(self.type_definition(ty.name()?)?.index(name)?.into())
    }

    /// One parameter of a dialect's attribute, unless the attribute lacks it.
    pub fn attr_parameter(self, attr: Attr<'c>, name: &str) -> Option<Attr<'c>> {
        attr.parameter(self.attr_definition(attr.name()?)?.index(name)?.into())
    }

    /// Whether the definition of a type lists this name under `implements`.
    pub fn type_implements(self, ty: Type<'_>, interface: &str) -> bool {
        ty.name().and_then(|name| self.type_definition(name)).is_some_and(|it| it.implements(interface))
    }

    /// Whether the definition of an attribute lists this name under `implements`.
    pub fn attr_implements(self, attr: Attr<'_>, interface: &str) -> bool {
        attr.name().and_then(|name| self.attr_definition(name)).is_some_and(|it| it.implements(interface))
    }

    /// The case of a dialect's attribute whose first parameter is an enum.
    pub fn case(self, attr: Attr<'c>) -> Option<&'c str> {
        let cases = self.attr_definition(attr.name()?)?.first_enum()?;
        cases.case(cases.value(attr.parameter(0)?)?)
    }

    /// The attribute with this full name whose only parameter is this case of an enum.
    pub fn enum_attr(self, name: &str, case: &str) -> Option<Attr<'c>> {
        self.attr_definition(name)?.wrap(&irglot_notation::Expr::String(case.to_owned()), self)
    }

    /// Parses a type of this full name, written in full or as only what follows its name.
    pub fn parse_stripped_type(parser: &mut Parser<'c>, name: &str) -> Result<Type<'c>> {
        super::stripped::parse_type(parser, name)
    }

    /// Parses an attribute of this full name, written in full or as only what follows its name.
    pub fn parse_stripped_attr(parser: &mut Parser<'c>, name: &str) -> Result<Attr<'c>> {
        super::stripped::parse_attr(parser, name)
    }

    /// Prints a dialect's type without its name.
    pub fn print_stripped_type<'p>(printer: &'p mut Printer<'c>, ty: Type<'c>) -> &'p mut Printer<'c> {
        super::stripped::print_type(printer, ty.name().unwrap_or_default(), ty)
    }

    /// Prints a dialect's attribute without its name.
    pub fn print_stripped_attr<'p>(printer: &'p mut Printer<'c>, attr: Attr<'c>) -> &'p mut Printer<'c> {
        super::stripped::print_attr(printer, attr.name().unwrap_or_default(), attr)
    }

    /// Whether nothing may be held against a type, since it is unknown.
    #[inline]
    pub fn doubts(self, ty: Type<'_>) -> bool {
        ty.is_unknown() && (!self.strict || matches!(ty.kind(), TypeKind::Unknown))
    }

    /// Whether a type could be the same as another that is spelled differently.
    #[inline]
    pub fn doubts_part_of(self, ty: Type<'_>) -> bool {
        ty.has_unknown_part() && (!self.strict || self.doubts(ty.element_or_self()))
    }

    /// The element of a shaped or complex type, or the `elementType` of a dialect's.
    pub(super) fn element(self, ty: Type<'c>) -> Option<Type<'c>> {
        ty.element().or_else(|| ty.as_complex()).or_else(|| self.type_parameter(ty, "elementType")?.as_type())
    }

    /// The type of a typed attribute.
    pub fn type_of(self, attr: Attr<'c>) -> Option<Type<'c>> {
        match attr.kind() {
            AttrKind::String { ty: None, .. } => Some(self.context.none_type()),
            AttrKind::Dialect { .. } => self.attr_definition(attr.name()?)?.self_type(attr),
            _ => attr.ty(),
        }
    }

    /// What an attribute stands for in a relation: the type that it holds, or else its own.
    pub(super) fn type_in(self, attr: Attr<'c>) -> Option<Type<'c>> {
        attr.as_type().or_else(|| self.type_of(attr))
    }

    /// The attribute that MLIR text stands for, if it is valid.
    pub fn parse_attribute(self, text: &str) -> Option<Attr<'c>> {
        let (attr, read) =
            crate::parse_attribute(text, self.context, &Config::new(self.registry.clone())).ok()?;
        (read == text.len()).then_some(attr)
    }

    /// A constraint of the dialect that has the item with this full name, in words.
    pub(super) fn show_constraint(self, item: &str, constraint: &irglot_notation::Expr) -> String {
        match self.split(item) {
            Some((dialect, _)) => super::wording::constraint(dialect.library(), constraint),
            None => format!("`{constraint}`"),
        }
    }

    /// An attribute in backticks, for a message.
    pub fn show_attr(self, attr: Attr<'_>) -> String {
        format!("`{}`", crate::printer::short_attr_text(attr, self.registry))
    }

    /// A type in backticks, for a message.
    pub fn show(self, ty: Type<'_>) -> String {
        format!("`{}`", crate::printer::short_type_text(ty, self.registry))
    }
}
