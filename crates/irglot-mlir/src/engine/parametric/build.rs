//! Makes a dialect's types and attributes from their parameters, for readers that have no text.

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, Type, TypeKind};
use irglot_notation::Expr;

use super::{Parameters, Parametric};
use crate::Result;
use crate::engine::Env;

/// The value of a parameter.
#[derive(Clone, Copy, Debug)]
pub enum Parameter<'c> {
    /// It has its default, if there is one.
    Absent,
    /// An integer or a case of an enum, in the width that it is declared with.
    Integer(i64),
    /// Any value, as it is stored.
    Attr(Attr<'c>),
}

impl<'c> From<Attr<'c>> for Parameter<'c> {
    fn from(value: Attr<'c>) -> Self {
        Self::Attr(value)
    }
}

impl<'c> From<Option<Attr<'c>>> for Parameter<'c> {
    fn from(value: Option<Attr<'c>>) -> Self {
        value.map_or(Self::Absent, Self::Attr)
    }
}

impl Parameter<'_> {
    /// Whether nothing is lost without it.
    fn is_blank(self) -> bool {
        match self {
            Self::Absent => true,
            Self::Integer(value) => value == 0,
            Self::Attr(attr) => attr.as_bool() == Some(false),
        }
    }
}

/// Makes many attributes in one [`Env`], and remembers what they have in common.
#[derive(Default)]
pub(crate) struct AttrBuilder<'c> {
    definitions: HashMap<&'static str, Option<&'c Parametric>>,
    numbers: Numbers,
}

/// What a number is stored as, by the address of its parameter; `None` for the default.
type Numbers = HashMap<(usize, i64), Option<AttrId>>;

impl<'c> AttrBuilder<'c> {
    /// As [`Env::build_attr`].
    pub fn build(
        &mut self,
        env: Env<'c>,
        name: &'static str,
        given: &[(&str, Parameter<'c>)],
    ) -> Result<Option<Attr<'c>>> {
        let Some(item) = *self.definitions.entry(name).or_insert_with(|| env.attr_definition(name)) else {
            return Ok(None);
        };
        let (name, parameters) = (item.name.id(env.context), item.build(given, env, &mut self.numbers)?);
        Ok(parameters.map(|parameters| env.context.dialect_attr_of_ids(name, &parameters.values)))
    }
}

impl Parametric {
    fn build<'c>(
        &'c self,
        given: &[(&str, Parameter<'c>)],
        env: Env<'c>,
        numbers: &mut Numbers,
    ) -> Result<Option<Parameters<'c>>> {
        let mut parameters = self.stored(&[], env);
        for (position, &(name, value)) in given.iter().enumerate() {
            let is_in_place = self.parameters.get(position).is_some_and(|field| *field.name.text == *name);
            let index = if is_in_place { Some(position) } else { self.index(name).map(usize::from) };
            let Some(index) = index else {
                if value.is_blank() {
                    continue;
                }
                return Ok(None);
            };
            let field = &self.parameters[index];
            // A default need not be a value that the text can give.
            let unless_default =
                |value| Some(value).filter(|&value| field.is_set(Some(value), env)).map(Attr::id);
            parameters.values[index] = match value {
                Parameter::Absent => continue,
                Parameter::Attr(value) => unless_default(value),
                Parameter::Integer(value) => {
                    *numbers.entry((std::ptr::from_ref(field).addr(), value)).or_insert_with(|| {
                        let attr = field.constant(&Expr::Integer(value), env);
                        unless_default(attr.unwrap_or_else(|| env.context.i64_attr(value)))
                    })
                }
            };
        }
        self.complete(&mut parameters, 0..self.parameters.len())?;
        Ok(self.is_readable().then_some(parameters))
    }
}

impl<'c> Env<'c> {
    /// Makes and verifies the attribute with this full name. With `None` no definition has room for these parameters.
    pub fn build_attr(
        self,
        name: &'static str,
        parameters: &[(&str, Parameter<'c>)],
    ) -> Result<Option<Attr<'c>>> {
        AttrBuilder::default().build(self, name, parameters)
    }

    /// Likewise for a type.
    pub fn build_type(self, name: &str, parameters: &[(&str, Parameter<'c>)]) -> Result<Option<Type<'c>>> {
        let Some(item) = self.type_definition(name) else { return Ok(None) };
        let name = item.name.id(self.context);
        Ok(item.build(parameters, self, &mut Numbers::default())?.map(|parameters| {
            self.context.intern_type(TypeKind::Dialect { name, parameters: parameters.values[..].into() })
        }))
    }
}
