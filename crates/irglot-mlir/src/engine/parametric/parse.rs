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
        let mut is_seen = [false; limits::DEFINITION_FIELDS];
        let (mut unseen, mut next) = (values.len(), 0);
        let mut has_more = starts_bare_id(parser.peek());
        while has_more {
            let found = self.find_member(parser, values, next).filter(|&index| !is_seen[index]);
            let Some(index) = found else { return Err(self.unknown_member(parser, values, &is_seen)) };
            let (value, field) = (&values[index], self.field(&values[index]));
            parser.assignment(field.name.text.len())?;
            match value.custom {
                Some(_) => _ = self.parse_value(parser, value)?,
                None => self.values[usize::from(value.parameters[0])] = Some(field.parse(parser)?.id()),
            }
            (is_seen[index], unseen, next) = (true, unseen - 1, index + 1);
            // Without optional members the struct's length is known, so a comma may follow it.
            let is_whole = unseen == 0 && values.iter().all(|it| !self.field(it).may_be_left_out());
            has_more = !is_whole && parser.eat(",");
        }
        Ok(())
    }

    /// The member whose name is next. They mostly stand in their order, so the search starts at `first`.
    #[inline]
    fn find_member(&self, parser: &Parser<'c>, values: &[Value], first: usize) -> Option<usize> {
        let mut index = first;
        for _ in values {
            index = if index < values.len() { index } else { 0 };
            if parser.may_be_at(values[index].prefix)
                && parser.ends_word(&self.field(&values[index]).name.text)
            {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    #[cold]
    fn unknown_member(&self, parser: &mut Parser<'c>, values: &[Value], is_seen: &[bool]) -> Diagnostic {
        let span = parser.token_span();
        let name = match parser.keyword() {
            Ok(name) => name,
            Err(error) => return error,
        };
        let unseen = values.iter().zip(is_seen).filter(|(_, is_seen)| !**is_seen);
        let message = format!("`{}` has no parameter `{name}`, or has it already", self.name());
        Diagnostic::syntax(codes::INVALID_PARAMETER, span, message)
            .with_suggestion(name, unseen.map(|(value, _)| &*self.field(value).name.text))
    }
}
