//! Parses an op by its format.

use irglot_syntax::Diagnostic;

use super::OpBuilder;
use super::format::{Action, Clause, Step};
use super::signature::Arity;
use crate::engine::hooks::DirectiveParser;
use crate::engine::key::{Key, Part};
use crate::engine::stripped;
use crate::{Parser, Result};

impl<'c> OpBuilder<'c> {
    pub(super) fn parse_steps(&mut self, parser: &mut Parser<'c>, steps: &[Step]) -> Result {
        for step in steps {
            // The actions that most steps have come first, in little code.
            match &step.action {
                Action::Token(token) => token.expect(parser)?,
                Action::Operands(part, arity) => self.parse_operands(parser, *part, *arity)?,
                Action::Types { part, arity: Arity::One, stripped: None } => {
                    self.given.add_types(*part, parser.passing_types_on(Parser::ty)?.id(), 1)
                }
                Action::AttrDict { with_keyword: false } if parser.peek() != b'{' => {}
                action => self.parse_action(parser, action)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn parse_action(&mut self, parser: &mut Parser<'c>, action: &Action) -> Result {
        match action {
            Action::Token(token) => token.expect(parser)?,
            Action::Blank | Action::Newline => {}
            Action::Operands(part, arity) => self.parse_operands(parser, *part, *arity)?,
            Action::Types { part, stripped: Some(name), .. } => {
                self.add_type(Key::of(*part), stripped::parse_type(parser, name)?);
            }
            Action::Types { part, arity, .. } => self.parse_group_types(parser, *part, *arity)?,
            Action::FunctionalType(inputs, results) => {
                self.parse_functional_type(parser, *inputs, *results)?
            }
            Action::Attribute { index, is_optional, .. } => {
                if !is_optional || self.definition.signature.attribute(*index).is_next(parser) {
                    self.parse_part(parser, Part::Attribute(*index))?;
                }
            }
            Action::Flag(index) => self.set(Key::of(Part::Attribute(*index)), self.context().unit_attr()),
            Action::Regions(part) | Action::Successors(part) => self.parse_part(parser, *part)?,
            Action::AttrDict { with_keyword: false } => parser.optional_attr_dict(self.attributes())?,
            Action::AttrDict { with_keyword: true } => {
                parser.optional_attr_dict_with_keyword(self.attributes())?
            }
            Action::PropDict => self.parse_prop_dict(parser)?,
            Action::Custom(..) => self.parse_guard(parser, action).map(drop)?,
            Action::Optional(group) => {
                let is_there = self.parse_guard(parser, &group.then[group.guard].action)?;
                self.parse_steps(
                    parser,
                    if is_there { &group.then[group.guard + 1..] } else { &group.otherwise },
                )?;
            }
            Action::Clauses(clauses) => self.parse_clauses(parser, clauses)?,
        }
        Ok(())
    }

    /// Parses an action if its text is there, and says whether it was.
    fn parse_guard(&mut self, parser: &mut Parser<'c>, action: &Action) -> Result<bool> {
        let is_there = match action {
            Action::Token(token) => return Ok(token.eat(parser)),
            Action::Custom(directive, arguments) => match directive.parse {
                DirectiveParser::Required(parse) => return parse(parser, self, arguments).map(|()| true),
                DirectiveParser::Optional(parse) => return parse(parser, self, arguments),
            },
            Action::Operands(_, Arity::Nested(_)) | Action::Types { arity: Arity::Nested(_), .. } => {
                parser.at("(")
            }
            Action::Operands(..) => parser.at_operand(),
            Action::Types { .. } => parser.at_type(),
            Action::Attribute { index, .. } => self.definition.signature.attribute(*index).is_next(parser),
            Action::Regions(..) => parser.at("{"),
            Action::Successors(..) => parser.peek() == b'^',
            _ => true,
        };
        if is_there {
            self.parse_action(parser, action)?;
        }
        Ok(is_there)
    }

    pub(super) fn parse_part(&mut self, parser: &mut Parser<'c>, part: Part) -> Result {
        let (key, arity) = (Key::of(part), self.definition.signature.arity(part));
        match part {
            Part::Operand(_) | Part::Operands => self.parse_operands(parser, part, arity),
            Part::Attribute(index) => {
                self.set(key, self.definition.signature.attribute(index).parse(parser)?);
                Ok(())
            }
            Part::Region(_) | Part::Regions => repeat(parser, arity, b'{', |parser| {
                let region = parser.region(&[])?;
                self.add_region(key, region);
                self.ensure_terminator(parser, region)
            }),
            Part::Successor(_) | Part::Successors => repeat(parser, arity, b'^', |parser| {
                self.add_successor(key, parser.successor()?);
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    /// operands ::= operand | operand? | (operand (`,` operand)*)? | (`(` operands `)` (`,` `(` operands `)`)*)?
    #[inline(never)]
    fn parse_operands(&mut self, parser: &mut Parser<'c>, part: Part, arity: Arity) -> Result {
        if let Arity::Nested(_) = arity {
            return self.parse_operand_lists(parser, part, arity);
        }
        let group = self.given.group_mut(part);
        repeat(parser, arity, b'%', |parser| {
            group.operands.push(parser.operand()?);
            Ok(())
        })
    }

    #[inline(never)]
    fn parse_operand_lists(&mut self, parser: &mut Parser<'c>, part: Part, arity: Arity) -> Result {
        repeat(parser, arity, b'(', |parser| {
            self.add_list(Key::of(part), parser.enclosed("(", ")", Parser::operands)?);
            Ok(())
        })
    }

    pub(super) fn parse_group_types(&mut self, parser: &mut Parser<'c>, part: Part, arity: Arity) -> Result {
        let given = &mut self.given;
        parser.passing_types_on(|parser| {
            match arity {
                Arity::One => given.add_each_type(part, [parser.ty()?]),
                Arity::Optional => given.add_each_type(part, parser.optional_type()?),
                Arity::Variadic => {
                    _ = parser
                        .comma_separated(|parser| parser.ty().map(|ty| given.add_each_type(part, [ty])))?
                }
                Arity::Nested(_) => repeat(parser, arity, b'(', |parser| {
                    given.add_each_type(part, parser.list("(", ")", Parser::ty)?);
                    Ok(())
                })?,
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn parse_functional_type(&mut self, parser: &mut Parser<'c>, inputs: Part, results: Part) -> Result {
        let types = parser.passing_types_on(Parser::signature)?;
        self.given.add_each_type(inputs, types.0);
        self.given.add_each_type(results, types.1);
        Ok(())
    }

    /// prop-dict ::= (`<` dictionary `>`)?
    #[inline(never)]
    fn parse_prop_dict(&mut self, parser: &mut Parser<'c>) -> Result {
        if parser.at("<") {
            for (name, value) in parser.enclosed("<", ">", Parser::attr_dict)?.iter() {
                self.state.properties.set(name, value);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn parse_clauses(&mut self, parser: &mut Parser<'c>, clauses: &[Clause]) -> Result {
        let mut seen = Vec::new();
        loop {
            let start = parser.offset();
            let starts_here = |clause: &Clause| matches!(&clause.steps[0].action, Action::Token(token) if token.eat(parser));
            let Some(index) = clauses.iter().position(starts_here) else { return Ok(()) };
            if seen.contains(&index) {
                let span = parser.span_from(start);
                return Err(Diagnostic::syntax(
                    crate::codes::REDEFINED,
                    span,
                    format!("`{}` is given twice", parser.text(span)),
                ));
            }
            seen.push(index);
            self.parse_steps(parser, &clauses[index].steps[1..])?;
        }
    }
}

/// Reads as many items as `arity` allows, with commas between them. Each starts with the byte `first`.
#[inline]
fn repeat<'c>(
    parser: &mut Parser<'c>,
    arity: Arity,
    first: u8,
    mut item: impl FnMut(&mut Parser<'c>) -> Result,
) -> Result {
    if arity != Arity::One && parser.peek() != first {
        return Ok(());
    }
    loop {
        item(parser)?;
        if matches!(arity, Arity::One | Arity::Optional) || !parser.eat(",") {
            return Ok(());
        }
    }
}
