//! Compiles the assembly format of a type or an attribute into steps.

use irglot_notation::{Element, Format, Group};

use crate::engine::compiler::{Compiler, Outcome, invalid, missing};
use crate::engine::field::AttributeField;
use crate::engine::hooks::ParameterDirective;
use crate::engine::key::{Arguments, Part};
use crate::engine::spacing::{Spacing, Token};
use crate::lexical::Prefix;

pub(super) struct Step {
    pub space_before: bool,
    pub action: Action,
}

pub(super) enum Action {
    Token(Token),
    /// Only the step's space.
    Blank,
    Newline,
    Value(Value),
    /// `params` or `struct(…)`: values with commas between them, and in a struct with their names.
    List {
        values: Box<[Value]>,
        is_named: bool,
    },
    Optional(Box<Optional>),
}

/// A parameter, or a custom directive for some.
pub(super) struct Value {
    /// The parameters that it sets.
    pub parameters: Box<[u8]>,
    pub is_qualified: bool,
    /// The first parameter's name and ` =`, as in a struct, and the start of that.
    pub assignment: Box<str>,
    pub prefix: Prefix,
    pub custom: Option<(ParameterDirective, Arguments)>,
}

pub(super) struct Optional {
    pub anchor: Box<[u8]>,
    pub is_inverted: bool,
    /// The step of `then` that decides, when parsing, which branch stands there.
    pub guard: usize,
    pub then: Box<[Step]>,
    pub otherwise: Box<[Step]>,
}

/// Whether any of the steps runs a hook.
pub(super) fn has_directive(steps: &[Step]) -> bool {
    steps.iter().any(|step| match &step.action {
        Action::Value(value) => value.custom.is_some(),
        Action::List { values, .. } => values.iter().any(|value| value.custom.is_some()),
        Action::Optional(group) => has_directive(&group.then) || has_directive(&group.otherwise),
        Action::Token(_) | Action::Blank | Action::Newline => false,
    })
}

struct Builder<'a> {
    compiler: &'a Compiler<'a>,
    parameters: &'a [AttributeField],
    spacing: Spacing,
    bound: Vec<u8>,
}

pub(super) fn compile(
    compiler: &Compiler<'_>,
    parameters: &[AttributeField],
    format: &Format,
) -> Outcome<Box<[Step]>> {
    let mut builder = Builder { compiler, parameters, spacing: Spacing::new(), bound: Vec::new() };
    let steps = builder.steps(&format.elements)?;
    let is_lacking =
        |&index: &u8| !builder.bound.contains(&index) && !parameters[usize::from(index)].may_be_left_out();
    match builder.written_parameters().find(is_lacking) {
        Some(index) => {
            Err(invalid(format!("its syntax lacks `${}`", parameters[usize::from(index)].name.text)))
        }
        None => Ok(steps),
    }
}

impl Builder<'_> {
    /// All but the one that is written as the attribute's type.
    fn written_parameters(&self) -> impl Iterator<Item = u8> {
        (0..self.parameters.len() as u8).filter(|&index| !self.parameters[usize::from(index)].is_self_type())
    }

    fn steps(&mut self, elements: &[Element]) -> Outcome<Box<[Step]>> {
        elements.iter().map(|element| self.step(element)).collect()
    }

    fn step(&mut self, element: &Element) -> Outcome<Step> {
        let (space_before, action) = match element {
            Element::Anchor(inner) => return self.step(inner),
            Element::Literal(text) if text.is_empty() => {
                self.spacing.glue();
                (false, Action::Blank)
            }
            Element::Literal(text) if text == " " || text == "\\n" => {
                self.spacing.blank();
                if text == " " { (true, Action::Blank) } else { (false, Action::Newline) }
            }
            Element::Literal(text) => {
                let token = Token::new(text)?;
                (self.spacing.token(&token), Action::Token(token))
            }
            Element::Optional(group) => (false, Action::Optional(Box::new(self.optional(group)?))),
            Element::Directive(name, _) if name == "params" => {
                (self.spacing.value(), self.list(std::slice::from_ref(element), false)?)
            }
            Element::Directive(name, arguments) if name == "struct" => {
                (self.spacing.value(), self.list(arguments, true)?)
            }
            _ => (self.spacing.value(), Action::Value(self.value(element)?)),
        };
        Ok(Step { space_before, action })
    }

    fn list(&mut self, elements: &[Element], is_named: bool) -> Outcome<Action> {
        let values = match elements {
            [Element::Directive(name, _)] if name == "params" => {
                let all: Vec<u8> = self.written_parameters().collect();
                all.iter().try_for_each(|&index| self.parameters[usize::from(index)].check_writable())?;
                self.bound.extend(&all);
                all.into_iter().map(|index| self.value_of(&[index], None)).collect()
            }
            _ => elements.iter().map(|element| self.value(element)).collect::<Outcome<Box<[Value]>>>()?,
        };
        if values.iter().any(|value| value.parameters.len() != 1) {
            return Err(invalid("each member of a `struct` must set one parameter".to_owned()));
        }
        Ok(Action::List { values, is_named })
    }

    fn value(&mut self, element: &Element) -> Outcome<Value> {
        let first = self.bound.len();
        let custom = match element {
            Element::Directive(name, inner) if name == "qualified" && inner.len() == 1 => {
                return Ok(Value { is_qualified: true, ..self.value(&inner[0])? });
            }
            Element::Custom(name, elements) => {
                let arguments = self.arguments(elements)?;
                let directive = self.compiler.hooks().find_parameter_directive(name);
                Some((directive.ok_or_else(|| missing(format!("the custom directive `{name}`")))?, arguments))
            }
            _ => {
                let index = self.bind(element)?;
                self.parameters[usize::from(index)].check_writable()?;
                None
            }
        };
        Ok(self.value_of(&self.bound[first..], custom))
    }

    fn value_of(&self, parameters: &[u8], custom: Option<(ParameterDirective, Arguments)>) -> Value {
        let name = parameters.first().map_or("", |&index| &self.parameters[usize::from(index)].name.text);
        let assignment: Box<str> = format!("{name} =").into();
        Value {
            parameters: parameters.into(),
            is_qualified: false,
            prefix: Prefix::of(assignment.as_bytes()),
            assignment,
            custom,
        }
    }

    fn arguments(&mut self, elements: &[Element]) -> Outcome<Arguments> {
        let mut arguments = Arguments::default();
        for element in elements {
            match element {
                Element::String(text) => arguments.push_text(text),
                Element::Directive(name, inner) if name == "ref" && inner.len() == 1 => {
                    arguments.push(Part::Attribute(self.index(&inner[0])?));
                }
                _ => arguments.push(Part::Attribute(self.bind(element)?)),
            }
        }
        Ok(arguments)
    }

    fn index(&self, element: &Element) -> Outcome<u8> {
        let Element::Variable(name) = element else {
            return Err(invalid(format!("`{element}` cannot stand here")));
        };
        let index = self.parameters.iter().position(|it| *it.name.text == **name);
        index.map(|index| index as u8).ok_or_else(|| invalid(format!("it has no `${name}`")))
    }

    fn bind(&mut self, element: &Element) -> Outcome<u8> {
        let index = self.index(element)?;
        if self.bound.contains(&index) {
            return Err(invalid(format!("its syntax has `{element}` twice")));
        }
        self.bound.push(index);
        Ok(index)
    }

    fn optional(&mut self, group: &Group) -> Outcome<Optional> {
        let before = self.spacing;
        let then = self.steps(&group.then)?;
        self.spacing = before;
        let otherwise = self.steps(&group.otherwise)?;
        let anchored = |elements: &[Element], steps: &[Step]| {
            let index = elements.iter().position(|it| matches!(it, Element::Anchor(_)))?;
            match &steps[index].action {
                Action::Value(value) => Some(value.parameters.clone()),
                Action::List { values, .. } => Some(values.iter().map(|value| value.parameters[0]).collect()),
                _ => None,
            }
        };
        let in_then = anchored(&group.then, &then);
        let is_inverted = in_then.is_none();
        let anchor = in_then.or_else(|| anchored(&group.otherwise, &otherwise));
        let anchor = anchor
            .ok_or_else(|| invalid("an optional group needs a parameter as its anchor (`^`)".to_owned()))?;
        let guard = then.iter().position(|step| !matches!(step.action, Action::Blank | Action::Newline));
        let guard = guard.filter(|&index| !matches!(then[index].action, Action::Optional(_)));
        let guard = guard.ok_or_else(|| {
            invalid("an optional group must start with a literal or a parameter".to_owned())
        })?;
        Ok(Optional { anchor, is_inverted, guard, then, otherwise })
    }
}
