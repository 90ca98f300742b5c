//! A dialect that consists of a definition and hooks.

use std::borrow::Cow;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use irglot_ir::{Attr, AttrKind, Context, Op, Type, TypeKind};
use irglot_notation::{Change, Definition, Error, ItemKind};
use irglot_syntax::Diagnostic;

use super::compiler::{Cells, Fault, Library, Outcome, invalid};
use super::enums::Enum;
use super::field::AttributeField;
use super::hooks::Hooks;
use super::op::DefinedOp;
use super::parametric::Parametric;
use super::steps::Steps;
use super::{Env, codes};
use crate::{
    AttrRole, Dialect, OpDefinition, Parser, Printer, Registry, Release, Result, TypeRole, Verifier,
};

/// A [`Dialect`] that the engine runs. An item that does not compile is treated as undefined, so
/// [`check`](Self::check) a definition that comes from a user.
pub struct DefinedDialect {
    name: Box<str>,
    load: Option<Load>,
    release: Release,
    library: OnceLock<Arc<Library>>,
    ops: Cells<Outcome<Box<DefinedOp>>>,
    types: Cells<Outcome<Box<Parametric>>>,
    attributes: Cells<Outcome<Box<Parametric>>>,
    /// For each remainder of a name's index, the attribute that was asked for last. A printer asks for each several times.
    recent_attributes: [AtomicUsize; 32],
}

type Load = fn(&str, Release) -> (Definition, Hooks);

/// An item whose custom syntax is opaque, for want of a hook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The kind of the item.
    pub kind: ItemKind,
    /// Its name, without the dialect's prefix.
    pub name: String,
    /// What it lacks, in words.
    pub lacks: String,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}` lacks {}", self.kind.keyword(), self.name, self.lacks)
    }
}

fn kind_of(is_type: bool) -> ItemKind {
    if is_type { ItemKind::Type } else { ItemKind::Attribute }
}

impl DefinedDialect {
    /// The dialect of a definition.
    pub fn new(definition: Definition, hooks: Hooks) -> Self {
        let empty = Self::empty(definition.name());
        Self { library: OnceLock::from(Arc::new(Library::new(definition, hooks))), ..empty }
    }

    /// The dialect `name`, whose definition is not even opened until it is needed. `load` gives it by its name, as of a release.
    pub fn lazy(name: &str, load: Load) -> Self {
        Self { load: Some(load), ..Self::empty(name) }
    }

    fn empty(name: &str) -> Self {
        Self {
            name: name.into(),
            load: None,
            release: Release::TODAY,
            library: OnceLock::new(),
            ops: Cells::new(ItemKind::Op),
            types: Cells::new(ItemKind::Type),
            attributes: Cells::new(ItemKind::Attribute),
            recent_attributes: Default::default(),
        }
    }

    /// The dialect as another release has it, unless its definition says nothing of any.
    pub fn as_of(&self, release: Release) -> Result<Option<Self>, Error> {
        if let Some(load) = self.load {
            return Ok(Some(Self { release, ..Self::lazy(&self.name, load) }));
        }
        let Library { definition, hooks, .. } = &**self.library();
        let then = definition.has_releases().then(|| definition.clone().at(release.number())).transpose()?;
        Ok(then.map(|definition| Self::new(definition, hooks.clone())))
    }

    pub(super) fn upgrades(&self, op: &str) -> Outcome<Vec<Steps>> {
        self.definition().upgrades(op)?.iter().map(|upgrade| Steps::compile(self.hooks(), upgrade)).collect()
    }

    pub(super) fn hooks(&self) -> &Hooks {
        &self.library().hooks
    }

    pub(super) fn library(&self) -> &Arc<Library> {
        self.library.get_or_init(|| {
            let (definition, hooks) =
                self.load.expect("a dialect is either loaded or lazy")(&self.name, self.release);
            Arc::new(Library::new(definition, hooks))
        })
    }

    /// The definition.
    pub fn definition(&self) -> &Definition {
        &self.library().definition
    }

    /// Whether hooks add rules to what the definition says of an item.
    pub fn has_verifier_hook(&self, kind: ItemKind, name: &str) -> bool {
        match kind {
            ItemKind::Op => self.defined_op(name).is_some_and(DefinedOp::has_verifier_hook),
            _ => self.parametric(kind == ItemKind::Type, name).is_some_and(|it| !it.hooks.verify.is_empty()),
        }
    }

    /// Whether a hook parses and prints the whole of an op.
    pub fn has_syntax_hook(&self, op: &str) -> bool {
        self.defined_op(op).is_some_and(DefinedOp::has_syntax_hook)
    }

    /// Whether a hook gives `custom(name)` a meaning in a constraint or a relation.
    pub fn has_hook(&self, name: &str) -> bool {
        self.library().hooks.gives_meaning_to(name)
    }

    /// Compiles every item. Gives the first fault of the definition, or else the items that lack hooks.
    /// `registry` has the dialects that the definition refers to, this one included.
    pub fn check(&self, registry: &Registry) -> Result<Vec<Gap>, Error> {
        let definition = self.definition();
        let context = Context::new();
        let env = Env::new(&context, registry);
        if let Some((kind, name)) =
            self.library().hooks.items().find(|&(kind, name)| definition.index(kind, name).is_none())
        {
            return Err(definition.error(kind, name, "it has hooks, but no definition"));
        }
        let mut gaps = Vec::new();
        for kind in [ItemKind::Enum, ItemKind::Constraint, ItemKind::Type, ItemKind::Attribute, ItemKind::Op]
        {
            for name in definition.names(kind) {
                match self.fault(kind, name, env) {
                    None => {}
                    Some(Fault::Missing(lacks)) => gaps.push(Gap { kind, name: name.to_owned(), lacks }),
                    Some(Fault::Invalid(message)) => return Err(definition.error(kind, name, &message)),
                    Some(Fault::Unreadable(error)) => return Err(error),
                }
            }
        }
        for op in definition.upgraded_ops() {
            match self.upgrades(op) {
                Err(Fault::Unreadable(error)) => return Err(error),
                Err(Fault::Invalid(message) | Fault::Missing(message)) => {
                    return Err(definition.error(ItemKind::Op, op, &message));
                }
                Ok(_) => {}
            }
        }
        Ok(gaps)
    }

    fn fault(&self, kind: ItemKind, name: &str, env: Env<'_>) -> Option<Fault> {
        let of_parts = |syntax: Option<&Fault>, fields: &[AttributeField]| {
            let unreadable = fields.iter().find(|field| field.has_default() && field.default(env).is_none());
            let default =
                unreadable.map(|field| invalid(format!("the default of `{}` is not valid", field.name.text)));
            default.or_else(|| syntax.cloned())
        };
        match kind {
            ItemKind::Enum => self.library().enumeration(name).err(),
            ItemKind::Constraint => self.library().compiler().named_constraint(name).err(),
            ItemKind::Op => match self.compiled_op(name)? {
                Ok(op) => of_parts(op.syntax_fault(), op.fields()),
                Err(fault) => Some(fault.clone()),
            },
            _ => match self.compiled_parametric(kind == ItemKind::Type, name)? {
                Ok(item) => of_parts(item.syntax_fault(), item.fields()),
                Err(fault) => Some(fault.clone()),
            },
        }
    }

    fn compiled_op(&self, name: &str) -> Option<&Outcome<Box<DefinedOp>>> {
        let library = self.library();
        Some(self.ops.cell(&library.definition, name)?.get_or_init(|| {
            DefinedOp::compile(library, library.definition.op(name)?.unwrap_or_default()).map(Box::new)
        }))
    }

    fn compiled_parametric(&self, is_type: bool, name: &str) -> Option<&Outcome<Box<Parametric>>> {
        let (library, kind) = (self.library(), kind_of(is_type));
        let cells = if is_type { &self.types } else { &self.attributes };
        Some(cells.cell(&library.definition, name)?.get_or_init(|| {
            let item = library.definition.parametric(kind, name)?.unwrap_or_default();
            Parametric::compile(library, is_type, &item).map(Box::new)
        }))
    }

    pub(super) fn defined_op(&self, name: &str) -> Option<&DefinedOp> {
        self.compiled_op(name)?.as_deref().ok()
    }

    pub(super) fn parametric(&self, is_type: bool, name: &str) -> Option<&Parametric> {
        self.compiled_parametric(is_type, name)?.as_deref().ok()
    }

    pub(super) fn enumeration(&self, name: &str) -> Option<&Enum> {
        self.library().enumeration(name).ok().map(Arc::as_ref)
    }

    fn unprefixed<'n>(&self, name: &'n str) -> Option<&'n str> {
        name.strip_prefix(&*self.name)?.strip_prefix('.')
    }

    fn of_type(&self, ty: Type<'_>) -> Option<&Parametric> {
        self.parametric(true, self.unprefixed(ty.name()?)?)
    }

    fn of_attr(&self, attr: Attr<'_>) -> Option<&Parametric> {
        let (&AttrKind::Dialect { name, .. }, context) = (attr.kind(), attr.context()) else { return None };
        let recent = &self.recent_attributes[name.index() % self.recent_attributes.len()];
        if let Some(Ok(item)) = self.attributes.filled(recent.load(Ordering::Relaxed))
            && item.name_id(context) == name
        {
            return Some(item);
        }
        let name = self.unprefixed(context.name(name))?;
        recent.store(self.attributes.index(self.definition(), name)?, Ordering::Relaxed);
        self.parametric(false, name)
    }

    /// Reads the name of a type or an attribute. With `None` its text is to be kept opaque.
    fn mnemonic(&self, parser: &mut Parser<'_>, is_type: bool) -> Result<Option<&Parametric>> {
        let name = parser.peek_keyword().unwrap_or_default();
        match self.parametric(is_type, name) {
            Some(item) if item.is_readable() => {
                // MLIR passes over what follows the name of an item without a syntax.
                parser.take(name.len());
                if !item.has_syntax() && (parser.at("<") || !self.library().hooks.is_closed) {
                    parser.guess();
                }
                Ok(Some(item))
            }
            None if self.library().hooks.is_closed => {
                let kind = kind_of(is_type);
                let message = format!("the `{}` dialect has no {} `{name}`", self.name, kind.keyword());
                let error = Diagnostic::syntax(codes::INVALID_PARAMETER, parser.token_span(), message);
                Err(error.with_suggestion(name, self.definition().names(kind)))
            }
            _ => Ok(None),
        }
    }
}

impl Dialect for DefinedDialect {
    fn name(&self) -> &str {
        &self.name
    }

    fn op(&self, name: &str) -> Option<&dyn OpDefinition> {
        Some(self.defined_op(self.unprefixed(name)?)?)
    }

    fn op_names(&self) -> Vec<String> {
        self.definition().names(ItemKind::Op).map(|name| format!("{}.{name}", self.name)).collect()
    }

    fn at(&self, release: Release) -> Option<Arc<dyn Dialect>> {
        Some(Arc::new(self.as_of(release).ok()??))
    }

    fn change(&self, name: &str) -> Option<&Change> {
        self.definition().change(self.unprefixed(name)?)
    }

    fn knows_other_releases(&self) -> bool {
        !self.hooks().is_only_of_today
    }

    fn is_extensible(&self) -> bool {
        self.library().hooks.is_extensible
    }

    fn parse_type<'c>(&'c self, parser: &mut Parser<'c>) -> Result<Option<Type<'c>>> {
        if let Some(parse) = self.library().hooks.other_types
            && parser.peek_keyword().is_none_or(|name| self.parametric(true, name).is_none())
        {
            return parse(parser).map(Some);
        }
        self.mnemonic(parser, true)?.map(|item| item.parse_type(parser)).transpose()
    }

    fn parse_attr<'c>(&'c self, parser: &mut Parser<'c>, ty: Option<Type<'c>>) -> Result<Option<Attr<'c>>> {
        self.mnemonic(parser, false)?.map(|item| item.parse_attr(parser, ty)).transpose()
    }

    fn print_type<'m>(&'m self, printer: &mut Printer<'m>, ty: Type<'m>) {
        printer.write(ty.name().and_then(|name| self.unprefixed(name)).unwrap_or_default());
        if let (Some(item), TypeKind::Dialect { parameters, .. }) = (self.of_type(ty), ty.kind()) {
            item.print_body(printer, parameters);
        }
    }

    fn print_attr<'m>(&'m self, printer: &mut Printer<'m>, attr: Attr<'m>) {
        printer.write(attr.name().and_then(|name| self.unprefixed(name)).unwrap_or_default());
        if let (Some(item), AttrKind::Dialect { parameters, .. }) = (self.of_attr(attr), attr.kind()) {
            item.print_body(printer, parameters);
        }
    }

    fn as_tensor<'c>(&self, ty: Type<'c>) -> Option<Type<'c>> {
        let item = self.of_type(ty).filter(|item| item.implements("ShapedType"))?;
        let parameter = |name| ty.parameter(item.index(name)?.into());
        Some(ty.context().tensor_type(parameter("shape")?.as_i64s()?, parameter("elementType")?.as_type()?))
    }

    fn type_of_attr<'c>(&self, attr: Attr<'c>) -> Option<Type<'c>> {
        self.of_attr(attr)?.self_type(attr).filter(|ty| !matches!(ty.kind(), TypeKind::None))
    }

    fn type_alias<'m>(&'m self, registry: &'m Registry, ty: Type<'m>) -> Option<Cow<'m, str>> {
        let TypeKind::Dialect { parameters, .. } = ty.kind() else { return None };
        self.of_type(ty)?.alias(parameters, Env::new(ty.context(), registry))
    }

    fn attr_alias<'m>(&'m self, registry: &'m Registry, attr: Attr<'m>) -> Option<Cow<'m, str>> {
        let AttrKind::Dialect { parameters, .. } = attr.kind() else { return None };
        self.of_attr(attr)?.alias(parameters, Env::new(attr.context(), registry))
    }

    fn type_has_role(&self, ty: Type<'_>, role: TypeRole) -> bool {
        let interface = match role {
            TypeRole::MemRefElement => "MemRefElementTypeInterface",
            TypeRole::VectorElement => "VectorElementTypeInterface",
        };
        self.of_type(ty).is_some_and(|item| item.implements(interface) || item.implements("FloatType"))
    }

    fn attr_has_role(&self, attr: Attr<'_>, role: AttrRole) -> bool {
        let interface = match role {
            AttrRole::MemRefLayout => "MemRefLayoutAttrInterface",
            AttrRole::Location => "IsLocation",
        };
        self.of_attr(attr).is_some_and(|item| item.implements(interface))
    }

    fn verify_encoding(&self, encoding: Attr<'_>, tensor: Type<'_>) -> Result<(), String> {
        self.of_attr(encoding)
            .and_then(|item| item.hooks.encoding)
            .map_or(Ok(()), |verify| verify(encoding, tensor))
    }

    fn verify_annotation<'m>(
        &self,
        verifier: &Verifier<'m>,
        op: Op<'m>,
        name: &str,
        value: Attr<'m>,
    ) -> Result {
        self.library().hooks.annotations.map_or(Ok(()), |verify| verify(verifier, op, name, value))
    }
}
