//! Parses a type or an attribute by its format.

use irglot_syntax::{Diagnostic, limits};

use super::Parameters;
use super::format::{Action, Step, Value};
use crate::Parser;
use crate::Result;
use crate::engine::codes;
use crate::engine::field::AttributeField;
use crate::engine::hooks::DirectiveParser;
use crate::lexical::starts_bare_id;

/// A set of the members of a struct, by their indexes.
#[derive(Default)]
struct Members([u64; limits::DEFINITION_FIELDS.div_ceil(64)]);

impl Members {
    #[inline]
    fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }
}

/// [`Parameters::any_member`], for a member from `first` on that is written as it is printed.
#[inline(always)]
fn assigned_member(parser: &mut Parser<'_>, values: &[Value], first: usize, seen: &Members) -> Option<usize> {
    let chunk = parser.rest().first_chunk()?;
    let index = first + values[first..].iter().position(|value| value.prefix.starts(chunk))?;
    let assignment = values[index].assignment.as_bytes();
    if seen.has(index) || (assignment.len() > chunk.len() && !parser.rest().starts_with(assignment)) {
        return None;
    }
    parser.take(assignment.len());
    Some(index)
}

impl<'c> Parameters<'c> {
    pub(super) fn parse_steps(&mut self, parser: &mut Parser<'c>, steps: &[Step]) -> Result {
        for step in steps {
            match &step.action {
                Action::Token(token) => token.expect(parser)?,
                Action::Blank | Action::Newline => {}
                Action::Value(value) => self.parse_value(parser, value).map(drop)?,
                Action::List { values, is_named: true } => self.parse_struct(parser, values)?,
                Action::List { values, is_named: false } => self.parse_list(parser, values)?,
                Action::Optional(group) => {
                    let is_there = self.parse_guard(parser, &group.then[group.guard])?;
                    self.parse_steps(
                        parser,
                        if is_there { &group.then[group.guard + 1..] } else { &group.otherwise },
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Parses the first step of an optional group, if its text is there.
    fn parse_guard(&mut self, parser: &mut Parser<'c>, step: &Step) -> Result<bool> {
        let is_there = match &step.action {
            Action::Token(token) => return Ok(token.eat(parser)),
            Action::Value(value) if value.custom.is_some() => return self.parse_value(parser, value),
            Action::Value(value) => self.is_next(parser, value),
            Action::List { is_named: true, .. } => parser.peek_keyword().is_some(),
            Action::List { values, .. } => values.first().is_some_and(|value| self.is_next(parser, value)),
            Action::Blank | Action::Newline | Action::Optional(_) => true,
        };
        if is_there {
            self.parse_steps(parser, std::slice::from_ref(step))?;
        }
        Ok(is_there)
    }

    pub(super) fn field(&self, value: &Value) -> &'c AttributeField {
        &self.definition.parameters[usize::from(value.parameters[0])]
    }

    fn is_next(&self, parser: &mut Parser<'c>, value: &Value) -> bool {
        self.field(value).is_next(parser)
    }

    /// Returns whether the value's text was there.
    fn parse_value(&mut self, parser: &mut Parser<'c>, value: &Value) -> Result<bool> {
        match value.custom.as_ref().map(|(directive, arguments)| (directive.parse, arguments)) {
            Some((DirectiveParser::Required(parse), arguments)) => {
                parse(parser, self, arguments).map(|()| true)
            }
            Some((DirectiveParser::Optional(parse), arguments)) => parse(parser, self, arguments),
            None if self.field(value).may_be_left_out() && !self.is_next(parser, value) => Ok(false),
            None => {
                self.values[usize::from(value.parameters[0])] = Some(self.field(value).parse(parser)?.id());
                Ok(true)
            }
        }
    }

    /// params ::= value (',' value)*, which may stop before those that have defaults
    fn parse_list(&mut self, parser: &mut Parser<'c>, values: &[Value]) -> Result {
        for (index, value) in values.iter().enumerate() {
            if index > 0 && !parser.eat(",") {
                let is_complete = values[index..].iter().all(|it| self.field(it).may_be_left_out());
                return if is_complete { Ok(()) } else { parser.expect(",") };
            }
            self.parse_value(parser, value)?;
        }
        Ok(())
    }

    /// struct ::= (name '=' value (',' name '=' value)*)?
    fn parse_struct(&mut self, parser: &mut Parser<'c>, values: &[Value]) -> Result {
        let mut seen = Members::default();
        let (mut unseen, mut next) = (values.len(), 0);
        let mut has_more = starts_bare_id(parser.peek());
        while has_more {
            let index = match assigned_member(parser, values, next, &seen) {
                Some(index) => index,
                None => self.any_member(parser, values, &seen)?,
            };
            let value = &values[index];
            match value.custom {
                Some(_) => _ = self.parse_value(parser, value)?,
                None => {
                    self.values[usize::from(value.parameters[0])] =
                        Some(self.field(value).parse(parser)?.id())
                }
            }
            seen.insert(index);
            (unseen, next) = (unseen - 1, index + 1);
            // Without optional members the struct's length is known, so a comma may follow it.
            let is_whole = unseen == 0 && values.iter().all(|it| !self.field(it).may_be_left_out());
            has_more = !is_whole && parser.eat(",");
        }
        Ok(())
    }

    /// Reads the name of a member that was not seen, and the `=`.
    #[inline(never)]
    fn any_member(&self, parser: &mut Parser<'c>, values: &[Value], seen: &Members) -> Result<usize> {
        let name = parser.peek_keyword().unwrap_or_default();
        let found = values.iter().position(|value| *self.field(value).name.text == *name);
        let Some(index) = found.filter(|&index| !seen.has(index)) else {
            return Err(self.unknown_member(parser, values, seen));
        };
        parser.take(name.len());
        parser.expect("=").map(|()| index)
    }

    #[cold]
    fn unknown_member(&self, parser: &mut Parser<'c>, values: &[Value], seen: &Members) -> Diagnostic {
        let span = parser.token_span();
        let name = match parser.keyword() {
            Ok(name) => name,
            Err(error) => return error,
        };
        let unseen = values.iter().zip(0..).filter(|&(_, index)| !seen.has(index));
        let message = format!("`{}` has no parameter `{name}`, or has it already", self.name());
        Diagnostic::syntax(codes::INVALID_PARAMETER, span, message)
            .with_suggestion(name, unseen.map(|(value, _)| &*self.field(value).name.text))
    }
}
