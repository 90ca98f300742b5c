//! The types and attributes of a definition.

mod build;
mod format;
mod parameters;
mod parse;
mod print;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use build::AttrBuilder;
pub use build::Parameter;
use irglot_ir::{Attr, AttrId, AttrKind, Context, NameId, Type, TypeKind};
use irglot_notation::{Expr, ItemKind, ParametricDefinition, Syntax};
use irglot_syntax::{Span, limits, with_stack};
use parameters::INLINE_PARAMETERS;
pub use parameters::Parameters;
use smallvec::SmallVec;

use self::format::{Action, Step};
use super::Env;
use super::compiler::{Fault, Library, Outcome, invalid, missing, unknown_trait, words};
use super::constant::Name;
use super::enums::Enum;
use super::field::AttributeField;
use super::hooks::ParametricHooks;
use crate::{Parser, Printer, Result};

pub(super) struct Parametric {
    name: Name,
    is_type: bool,
    is_of_other_release: bool,
    parameters: Box<[AttributeField]>,
    /// The parameter that is written as the attribute's type.
    self_type: Option<usize>,
    /// The parameters that reading may give a wrong value, and those that cannot stay without one.
    unsure: Box<[u8]>,
    needed: Box<[u8]>,
    /// `None` where a hook has the syntax.
    steps: Outcome<Option<Box<[Step]>>>,
    alias: Option<Box<str>>,
    interfaces: Vec<Box<str>>,
    pub hooks: ParametricHooks,
}

impl Parametric {
    pub fn compile(library: &Library, is_type: bool, item: &ParametricDefinition) -> Outcome<Self> {
        if item.parameters.len() > limits::DEFINITION_FIELDS {
            return Err(invalid(format!("it has more than {} parameters", limits::DEFINITION_FIELDS)));
        }
        let compiler = library.compiler();
        let hooks = library.hooks.for_parametric(is_type, &item.name);
        let parameters: Box<[_]> =
            item.parameters.iter().map(|it| compiler.parameter(it)).collect::<Outcome<_>>()?;
        let kind = if is_type { ItemKind::Type } else { ItemKind::Attribute };
        let is_of_other_release = library.definition.differs(kind, &item.name);
        let has_own_format = is_of_other_release && matches!(item.syntax, Syntax::Format(_));
        let steps = match &item.syntax {
            _ if hooks.syntax.is_some() && !has_own_format => Ok(None),
            Syntax::Format(format) => format::compile(&compiler, &parameters, format).map(Some),
            Syntax::None if parameters.iter().all(AttributeField::is_self_type) => Ok(Some(Box::default())),
            _ => Err(missing("a syntax".to_owned())),
        };
        let (mut alias, mut interfaces) = (None, Vec::new());
        for expr in &item.traits {
            match expr.as_call() {
                Some(("alias", stem @ [_])) => alias = words(stem)?.pop(),
                Some(("implements", names)) => interfaces.extend(words(names)?),
                Some(("has_verifier" | "partly_verified", [])) => {}
                _ => return Err(unknown_trait(expr)),
            }
        }
        let name = Name::new(&format!("{}.{}", library.definition.name(), item.name));
        let self_type = parameters.iter().position(AttributeField::is_self_type);
        let those = |test: &dyn Fn(&AttributeField) -> bool| {
            (0..).zip(&parameters).filter(|(_, field)| test(field)).map(|(index, _)| index).collect()
        };
        let has_no_hook = matches!(&steps, Ok(Some(steps)) if !format::has_directive(steps));
        Ok(Self {
            unsure: those(&|field| !(has_no_hook && field.allows_all_it_parses())),
            needed: those(&|field| !field.is_optional || field.has_default()),
            name,
            is_type,
            is_of_other_release,
            parameters,
            self_type,
            steps,
            alias,
            interfaces,
            hooks,
        })
    }

    /// Why its text cannot be read, if it cannot.
    pub fn syntax_fault(&self) -> Option<&Fault> {
        self.steps.as_ref().err()
    }

    #[inline]
    pub fn name_id(&self, context: &Context) -> NameId {
        self.name.id(context)
    }

    pub fn is_readable(&self) -> bool {
        self.steps.is_ok()
    }

    /// Whether anything can follow its name.
    pub fn has_syntax(&self) -> bool {
        !matches!(&self.steps, Ok(Some(steps)) if steps.is_empty())
    }

    pub fn fields(&self) -> &[AttributeField] {
        &self.parameters
    }

    pub fn index(&self, name: &str) -> Option<u8> {
        self.parameters.iter().position(|it| &*it.name.text == name).map(|index| index as u8)
    }

    pub fn implements(&self, interface: &str) -> bool {
        self.interfaces.iter().any(|it| &**it == interface)
    }

    pub fn first_enum(&self) -> Option<&Enum> {
        self.parameters.first()?.enumeration().map(Arc::as_ref)
    }

    pub fn self_type<'c>(&self, attr: Attr<'c>) -> Option<Type<'c>> {
        attr.parameter(self.self_type?)?.as_type()
    }

    /// The type with every parameter at its default, if all have one.
    pub fn bare_type<'c>(&'c self, env: Env<'c>) -> Option<Type<'c>> {
        let is_bare = self.parameters.iter().all(AttributeField::may_be_left_out);
        is_bare.then(|| {
            env.context.dialect_type(&self.name.text, self.parameters.iter().map(|it| it.default(env)))
        })
    }

    /// The attribute whose only parameter is what `expr` stands for.
    pub fn wrap<'c>(&self, expr: &Expr, env: Env<'c>) -> Option<Attr<'c>> {
        let [parameter] = &*self.parameters else { return None };
        Some(env.context.dialect_attr(&self.name.text, [Some(parameter.constant(expr, env)?)]))
    }

    #[inline(always)]
    pub fn stored<'c>(&'c self, stored: &[Option<AttrId>], env: Env<'c>) -> Parameters<'c> {
        let values = match self.parameters.len() {
            len @ ..=INLINE_PARAMETERS => SmallVec::from_buf_and_len([None; _], len),
            len => SmallVec::from_elem(None, len),
        };
        let mut parameters = Parameters { definition: self, env, values, span: Span::default() };
        parameters.values.iter_mut().zip(stored).for_each(|(value, &id)| *value = id);
        parameters
    }

    pub fn alias<'c>(&'c self, stored: &[Option<AttrId>], env: Env<'c>) -> Option<Cow<'c, str>> {
        match self.hooks.alias {
            Some(alias) => alias(&self.stored(stored, env)).map(Cow::Owned),
            None => self.alias.as_deref().map(Cow::Borrowed),
        }
    }

    /// Whether it starts here, in a format that leaves out its name and may leave it out altogether.
    pub fn is_next(&self, parser: &mut Parser<'_>) -> bool {
        let steps = self.steps.as_ref().ok().and_then(Option::as_deref).unwrap_or_default();
        match steps.iter().map(|step| &step.action).find(|action| !matches!(action, Action::Blank)) {
            Some(Action::Token(token)) if token.is_keyword => parser.at_keyword(&token.text),
            Some(Action::Token(token)) => parser.at(&token.text),
            Some(Action::Value(value)) if value.custom.is_none() => {
                self.parameters[usize::from(value.parameters[0])].is_next(parser)
            }
            _ => parser.at("<"),
        }
    }

    pub fn parse_type<'c>(&'c self, parser: &mut Parser<'c>) -> Result<Type<'c>> {
        let (context, mut parameters) = (parser.context(), self.stored(&[], Env::of_parser(parser)));
        self.parse_body(parser, &mut parameters, None)?;
        if let Some(ty) = self.hooks.synonym.and_then(|meaning| meaning(&parameters).as_type()) {
            return Ok(ty);
        }
        let (name, parameters) = (self.name.id(context), parameters.values[..].into());
        Ok(context.intern_type(TypeKind::Dialect { name, parameters }))
    }

    pub fn parse_attr<'c>(&'c self, parser: &mut Parser<'c>, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let (context, mut parameters) = (parser.context(), self.stored(&[], Env::of_parser(parser)));
        self.parse_body(parser, &mut parameters, ty)?;
        if let Some(meaning) = self.hooks.synonym {
            return Ok(meaning(&parameters));
        }
        let (name, values) = (self.name.id(context), &parameters.values[..]);
        let new = parser.value_in_run(1, || AttrKind::Dialect { name, parameters: values.into() });
        Ok(new.unwrap_or_else(|| context.dialect_attr_of_ids(name, values)))
    }

    fn parse_body<'c>(
        &'c self,
        parser: &mut Parser<'c>,
        parameters: &mut Parameters<'c>,
        ty: Option<Type<'c>>,
    ) -> Result {
        let (context, start) = (parser.context(), parser.offset());
        if self.is_of_other_release {
            parser.note_other_form(Span::at(parser.span_from(0).end().saturating_sub(1)));
        }
        parameters.span = if parser.at("<") { Span::new(start, start + 1) } else { parser.token_span() };
        if let Some(index) = self.self_type {
            parameters.values[index] =
                Some(context.type_attr(ty.unwrap_or_else(|| context.none_type())).id());
        }
        parser.nested(|parser| match (&self.steps, self.hooks.syntax) {
            (Ok(Some(steps)), _) => parameters.parse_steps(parser, steps),
            (_, Some((parse, _))) => parse(parser, parameters),
            _ => Ok(()),
        })?;
        if parser.offset() > start {
            parameters.span = parser.span_from(start);
        }
        self.complete(parameters, self.unsure.iter().map(|&index| index.into()))
    }

    /// Fills in defaults, and verifies. Only the parameters that are `unsure` may be of a wrong kind.
    fn complete<'c>(&self, parameters: &mut Parameters<'c>, unsure: impl Iterator<Item = usize>) -> Result {
        let env = parameters.env;
        for index in unsure {
            if let Some(value) = parameters.at(index)
                && !self.parameters[index].allows(value, env)
            {
                return Err(parameters.wrong_value(&self.parameters[index], value));
            }
        }
        let values = &mut parameters.values[..];
        for index in self.needed.iter().map(|&index| usize::from(index)) {
            let field = &self.parameters[index];
            match values[index] {
                Some(_) => {}
                None if field.may_be_left_out() => values[index] = field.default(env).map(Attr::id),
                None => {
                    return Err(parameters.error(format_args!("needs the parameter `{}`", field.name.text)));
                }
            }
        }
        let has_unknown_part = |&id: &AttrId| env.context.attr(id).has_unknown_part();
        if self.hooks.verify.is_empty()
            || (!env.strict && parameters.values.iter().flatten().any(has_unknown_part))
        {
            return Ok(());
        }
        self.hooks.verify.iter().try_for_each(|verify| verify(parameters))
    }

    /// Prints what follows the name.
    pub fn print_body<'m>(&'m self, printer: &mut Printer<'m>, stored: &[Option<AttrId>]) {
        let parameters = self.stored(stored, Env::of_printer(printer));
        stored.iter().flatten().for_each(|&id| parameters.context().prefetch_attr(id));
        with_stack(|| match (&self.steps, self.hooks.syntax) {
            (Ok(Some(steps)), _) => parameters.print_steps(printer, steps),
            (_, Some((_, print))) => print(printer, &parameters),
            _ => {}
        });
    }
}
