//! Compiles an op's assembly format into steps, with names, spaces and styles resolved.

use irglot_notation::{Element, Format, Group};

use super::signature::{Arity, Signature};
use crate::engine::compiler::{Compiler, Outcome, invalid, missing};
use crate::engine::constraint::Constraint;
use crate::engine::hooks::OpDirective;
use crate::engine::key::{Arguments, Part};
use crate::engine::spacing::{Spacing, Token};

pub(super) struct Step {
    pub space_before: bool,
    pub action: Action,
}

pub(super) enum Action {
    Token(Token),
    /// Only the step's space.
    Blank,
    Newline,
    Operands(Part, Arity),
    /// With the name of the dialect type that is written without its prefix.
    Types {
        part: Part,
        arity: Arity,
        stripped: Option<Box<str>>,
    },
    FunctionalType(Part, Part),
    Attribute {
        index: u8,
        is_optional: bool,
        is_qualified: bool,
    },
    /// A unit attribute that has no text, since its group or clause shows that it is set.
    Flag(u8),
    Regions(Part),
    Successors(Part),
    AttrDict {
        with_keyword: bool,
    },
    PropDict,
    Custom(OpDirective, Arguments),
    Optional(Box<Optional>),
    Clauses(Box<[Clause]>),
}

pub(super) struct Optional {
    /// The parts of which one must be present for the anchor's branch to be printed.
    pub anchor: Box<[Part]>,
    /// Whether the anchor is in `otherwise`.
    pub is_inverted: bool,
    /// The step of `then` that decides, when parsing, which branch stands there.
    pub guard: usize,
    pub then: Box<[Step]>,
    pub otherwise: Box<[Step]>,
}

/// A clause of an `oilist`. Its first step is its keyword.
pub(super) struct Clause {
    pub parts: Box<[Part]>,
    pub steps: Box<[Step]>,
}

pub(super) struct Program {
    pub steps: Box<[Step]>,
    /// The parts whose types the text gives.
    pub typed: Vec<Part>,
    /// For each attribute, whether the syntax shows it outside the dictionaries.
    pub shown: Box<[bool]>,
    pub has_prop_dict: bool,
}

struct Builder<'a> {
    compiler: &'a Compiler<'a>,
    signature: &'a Signature,
    spacing: Spacing,
    bound: Vec<Part>,
    typed: Vec<Part>,
    has_attr_dict: bool,
    has_prop_dict: bool,
    /// Whether the element is inside an optional group, where its attribute is no longer optional.
    in_group: bool,
}

impl Program {
    pub fn compile(compiler: &Compiler<'_>, signature: &Signature, format: &Format) -> Outcome<Self> {
        let mut builder = Builder {
            compiler,
            signature,
            spacing: Spacing::new(),
            bound: Vec::new(),
            typed: Vec::new(),
            has_attr_dict: false,
            has_prop_dict: false,
            in_group: false,
        };
        let steps: Box<[Step]> = format.elements.iter().map(|it| builder.step(it)).collect::<Outcome<_>>()?;
        builder.check_complete()?;
        builder.check_unambiguous(&steps)?;
        let shown = (0..signature.attributes.len() as u8).map(|index| builder.shows(index)).collect();
        Ok(Self { steps, typed: builder.typed, shown, has_prop_dict: builder.has_prop_dict })
    }
}

fn unanchored(element: &Element) -> &Element {
    if let Element::Anchor(inner) = element { inner } else { element }
}

impl Builder<'_> {
    fn step(&mut self, element: &Element) -> Outcome<Step> {
        let mut space_before = false;
        let action = match element {
            Element::Literal(text) if text == "\\n" => Action::Newline,
            Element::Literal(text) if text.is_empty() => {
                self.spacing.glue();
                Action::Blank
            }
            Element::Literal(text) if text == " " => {
                self.spacing.blank();
                self.spacing.dictionary();
                space_before = true;
                Action::Blank
            }
            Element::Literal(text) => {
                let token = Token::new(text)?;
                space_before = self.spacing.token(&token);
                Action::Token(token)
            }
            Element::Directive(name, _) if name.contains("-dict") => self.dictionary(name),
            Element::Optional(group) => Action::Optional(Box::new(self.optional(group)?)),
            Element::Clauses(clauses) => {
                Action::Clauses(clauses.iter().map(|it| self.clause(it)).collect::<Outcome<_>>()?)
            }
            _ => {
                space_before = self.spacing.value();
                self.value(element, false)?
            }
        };
        Ok(Step { space_before, action })
    }

    fn dictionary(&mut self, name: &str) -> Action {
        self.spacing.dictionary();
        if name == "prop-dict" {
            self.has_prop_dict = true;
            return Action::PropDict;
        }
        self.has_attr_dict = true;
        Action::AttrDict { with_keyword: name == "attr-dict-with-keyword" }
    }

    fn value(&mut self, element: &Element, is_qualified: bool) -> Outcome<Action> {
        Ok(match element {
            Element::Custom(name, arguments) => {
                let arguments = self.arguments(arguments)?;
                let directive = self.compiler.hooks().find_directive(name);
                Action::Custom(
                    directive.ok_or_else(|| missing(format!("the custom directive `{name}`")))?,
                    arguments,
                )
            }
            Element::Directive(name, arguments) if !arguments.is_empty() => {
                match (name.as_str(), &arguments[..]) {
                    ("qualified", [inner]) => self.value(inner, true)?,
                    ("functional-type", [inputs, results]) => {
                        Action::FunctionalType(self.bind_types(inputs)?, self.bind_types(results)?)
                    }
                    ("type", [inner]) => {
                        let part = self.bind_types(inner)?;
                        let arity = self.signature.arity(part);
                        let stripped = match self.signature.group(part).map(|group| group.constraint.leader())
                        {
                            Some(Constraint::DialectType(name)) if arity == Arity::One && !is_qualified => {
                                Some(name.text.clone())
                            }
                            _ => None,
                        };
                        Action::Types { part, arity, stripped }
                    }
                    _ => return Err(invalid(format!("`{element}` cannot stand here"))),
                }
            }
            _ => {
                let part = self.bind(element)?;
                let arity = self.signature.arity(part);
                match part {
                    Part::Operand(_) | Part::Operands => Action::Operands(part, arity),
                    Part::Region(_) | Part::Regions => Action::Regions(part),
                    Part::Successor(_) | Part::Successors => Action::Successors(part),
                    Part::Attribute(index) => {
                        let field = self.signature.attribute(index);
                        let is_optional = !self.in_group
                            && (field.is_optional || (field.is_native() && field.has_default()));
                        Action::Attribute { index, is_optional, is_qualified }
                    }
                    _ => return Err(invalid(format!("`{element}` can only stand inside `type(…)`"))),
                }
            }
        })
    }

    fn part(&self, element: &Element) -> Outcome<Part> {
        match element {
            Element::Variable(name) => {
                self.signature.find(name).ok_or_else(|| invalid(format!("it has no `${name}`")))
            }
            Element::Directive(name, _) if name == "operands" => Ok(Part::Operands),
            Element::Directive(name, _) if name == "results" => Ok(Part::Results),
            Element::Directive(name, _) if name == "regions" => Ok(Part::Regions),
            Element::Directive(name, _) if name == "successors" => Ok(Part::Successors),
            _ => Err(invalid(format!("`{element}` cannot stand here"))),
        }
    }

    fn bind(&mut self, element: &Element) -> Outcome<Part> {
        let part = self.part(element)?;
        if self.bound.contains(&part) {
            return Err(invalid(format!("its syntax has `{element}` twice")));
        }
        self.bound.push(part);
        Ok(part)
    }

    fn bind_types(&mut self, element: &Element) -> Outcome<Part> {
        let part = self.part(element)?;
        if !matches!(part, Part::Operand(_) | Part::Result(_) | Part::Operands | Part::Results) {
            return Err(invalid(format!("`{element}` has no type")));
        }
        if self.typed.contains(&part) {
            return Err(invalid(format!("its syntax has the type of `{element}` twice")));
        }
        self.typed.push(part);
        Ok(part)
    }

    fn arguments(&mut self, elements: &[Element]) -> Outcome<Arguments> {
        let mut arguments = Arguments::default();
        for element in elements {
            let element = match element {
                Element::Directive(name, inner) if name == "qualified" && inner.len() == 1 => &inner[0],
                _ => element,
            };
            match element {
                Element::String(text) => arguments.push_text(text),
                Element::Directive(name, _) if name.contains("-dict") => {
                    self.has_attr_dict |= name != "prop-dict";
                    arguments.push(Part::Nothing);
                }
                Element::Directive(name, _) if name == "ref" => {
                    arguments.push(self.parts(element).first().copied().unwrap_or(Part::Nothing));
                }
                Element::Directive(name, inner) if name == "type" && inner.len() == 1 => {
                    arguments.push(self.bind_types(&inner[0])?);
                }
                _ => arguments.push(self.bind(element)?),
            }
        }
        Ok(arguments)
    }

    /// The parts that an element mentions.
    fn parts(&self, element: &Element) -> Vec<Part> {
        let mut parts = Vec::new();
        element.walk(&mut |inner| parts.extend(self.part(inner).ok()));
        parts
    }

    /// The parts whose presence decides whether an element is printed.
    fn own_parts(&self, element: &Element) -> Vec<Part> {
        match element {
            Element::Custom(_, arguments) => {
                let is_own = |it: &&Element| !matches!(it, Element::Directive(name, _) if name == "ref");
                arguments.iter().filter(is_own).flat_map(|it| self.parts(it)).collect()
            }
            _ => self.parts(element),
        }
    }

    /// The step for an element that is a unit attribute, if it is one.
    fn flag(&mut self, element: &Element) -> Outcome<Option<Step>> {
        match self.part(element) {
            Ok(Part::Attribute(index)) if self.signature.attribute(index).is_flag() => {
                self.bind(element)?;
                Ok(Some(Step { space_before: false, action: Action::Flag(index) }))
            }
            _ => Ok(None),
        }
    }

    fn optional(&mut self, group: &Group) -> Outcome<Optional> {
        let is_anchor = |it: &&Element| matches!(it, Element::Anchor(_));
        let mut anchors = group.then.iter().chain(&group.otherwise).filter(is_anchor);
        let (Some(anchor), None) = (anchors.next(), anchors.next()) else {
            return Err(invalid("an optional group needs exactly one anchor (`^`)".to_owned()));
        };
        let outer = std::mem::replace(&mut self.in_group, true);
        let (then, otherwise) = (self.branch(&group.then)?, self.branch(&group.otherwise)?);
        self.in_group = outer;
        let guard = then.iter().position(|step| !matches!(step.action, Action::Blank | Action::Newline));
        let guard = guard.filter(|&index| can_be_absent(&then[index].action)).ok_or_else(|| {
            invalid(
                "an optional group must start with a literal, a variable or a custom directive".to_owned(),
            )
        })?;
        let is_inverted = !group.then.iter().any(|it| is_anchor(&it));
        Ok(Optional {
            anchor: self.own_parts(unanchored(anchor)).into(),
            is_inverted,
            guard,
            then,
            otherwise,
        })
    }

    fn branch(&mut self, elements: &[Element]) -> Outcome<Box<[Step]>> {
        let steps = elements.iter().enumerate().map(|(index, element)| {
            let flag = match element {
                Element::Anchor(inner) if index > 0 => self.flag(inner)?,
                _ => None,
            };
            flag.map_or_else(|| self.step(unanchored(element)), Ok)
        });
        steps.collect()
    }

    fn clause(&mut self, elements: &[Element]) -> Outcome<Clause> {
        let mut steps = Vec::new();
        for element in elements {
            let flag = if elements.len() == 2 { self.flag(element)? } else { None };
            steps.push(flag.map_or_else(|| self.step(element), Ok)?);
        }
        if !matches!(steps.first(), Some(Step { action: Action::Token(_), .. })) {
            return Err(invalid("each clause of an `oilist` must start with a literal".to_owned()));
        }
        Ok(Clause { parts: elements.iter().flat_map(|it| self.own_parts(it)).collect(), steps: steps.into() })
    }

    fn shows(&self, attribute: u8) -> bool {
        let Signature { operands, results, .. } = self.signature;
        self.bound.contains(&Part::Attribute(attribute))
            || (operands.segments == Some(attribute) && !self.bound.contains(&Part::Operands))
            || (results.segments == Some(attribute) && !self.typed.contains(&Part::Results))
            || operands.groups.iter().any(|group| group.arity == Arity::Nested(attribute))
    }

    fn check_complete(&self) -> Outcome<()> {
        let signature = self.signature;
        let operands = signature.operands.groups.iter().map(|it| (&it.name, Part::Operands));
        let regions = signature.regions.iter().map(|it| (&it.name, Part::Regions));
        let successors = signature.successors.iter().map(|it| (&it.name, Part::Successors));
        for (name, all) in operands.chain(regions).chain(successors) {
            if !self.bound.iter().any(|&part| part == all || Some(part) == signature.find(name)) {
                return Err(invalid(format!("its syntax lacks `${name}`")));
            }
        }
        if self.has_attr_dict { Ok(()) } else { Err(invalid("its syntax lacks `attr-dict`".to_owned())) }
    }

    /// Rejects neighbours of which the first would swallow the start of the second.
    fn check_unambiguous(&self, steps: &[Step]) -> Outcome<()> {
        let actions: Vec<&Action> =
            steps.iter().map(|it| &it.action).filter(|it| !matches!(it, Action::Blank)).collect();
        for pair in actions.windows(2) {
            match pair {
                [Action::AttrDict { with_keyword: false }, Action::Regions(..)] => {
                    return Err(invalid(
                        "a region after `attr-dict` is ambiguous; use `attr-dict-with-keyword`".to_owned(),
                    ));
                }
                [Action::Attribute { index, .. }, Action::Token(token)]
                    if &*token.text == ":" && self.signature.attribute(*index).may_end_in_type() =>
                {
                    let name = &self.signature.attribute(*index).name.text;
                    return Err(invalid(format!(
                        "`:` after `${name}` is ambiguous, since the attribute may have a type"
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Whether the parser can tell that this action's text is not there.
fn can_be_absent(action: &Action) -> bool {
    use Action::{Attribute, Custom, Operands, Regions, Successors, Token, Types};
    matches!(
        action,
        Token(_) | Operands(..) | Attribute { .. } | Regions(..) | Successors(..) | Types { .. } | Custom(..)
    )
}
