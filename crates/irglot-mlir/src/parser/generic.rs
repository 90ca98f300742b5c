//! The generic form, which any op can be written in.

use irglot_syntax::{Diagnostic, Stage};

use super::attributes::attr_error;
use super::{OpState, Parser};
use crate::{OpTraits, Release, Result, codes};

impl<'c> Parser<'c> {
    /// generic-op ::= string `(` operands `)` successors? properties? regions? dictionary? `:` function-type
    pub(super) fn generic_op(&mut self, state: &mut OpState<'c>) -> Result {
        let start = self.offset();
        let name = self.string()?;
        if name.is_empty() || name.contains('\0') {
            return Err(self.error_from(start, "an op's name cannot be empty or hold a zero byte"));
        }
        (state.name, state.name_span) = (self.context.name_id(&name), self.span_from(start));
        let is_retired = self.release() != Release::TODAY && !self.rename_for_today(state, true)?;
        let is_typo = !is_retired
            && self.definitions.get(state.name).is_none()
            && self.registry().dialect_of(state.name()).is_some_and(|dialect| !dialect.is_extensible());
        if is_typo {
            let error = self.unknown_op(state, Stage::Verify);
            if self.releases.is_trying {
                return Err(error);
            }
            self.report(error);
        }
        self.passing_types_on(|parser| parser.generic_form(state))
    }

    /// Reads the generic form after the name, as some custom forms allow too.
    pub fn generic_form(&mut self, state: &mut OpState<'c>) -> Result {
        let known = self.definitions.get(state.name);
        let operands = self.list("(", ")", Self::operand)?;
        if self.at("[") {
            if known.is_some_and(|known| !known.traits.has(OpTraits::TERMINATOR)) {
                let message = format!("`{}` is no terminator, so it has no successors", state.name());
                return Err(Diagnostic::syntax(codes::SUCCESSOR, self.token_span(), message));
            }
            state.successors = self.enclosed("[", "]", |parser| parser.comma_separated(Self::successor))?;
        }
        if self.at("<") {
            self.generic_properties(state, known.is_some())?;
        }
        if self.at("(") {
            state.regions =
                self.enclosed("(", ")", |parser| parser.comma_separated(|parser| parser.region(&[])))?;
        }
        self.optional_attr_dict(&mut state.attributes)?;
        self.expect(":")?;
        let type_start = self.offset();
        let (inputs, results) = self.signature()?;
        state.results = results;
        let type_span = self.span_from(type_start);
        let is_miscounted = operands.len() != inputs.len();
        self.resolve_all(state, &operands, &inputs)
            .map_err(|error| if is_miscounted { error.with_span(type_span) } else { error })
    }

    /// properties ::= `<` attribute `>`
    fn generic_properties(&mut self, state: &mut OpState<'c>, is_known: bool) -> Result {
        let start = self.offset();
        let properties = self.enclosed("<", ">", Self::attr)?;
        match properties.as_dictionary() {
            _ if !is_known => state.raw_properties = Some(properties),
            Some(dictionary) => state.properties.entries.extend_from_slice(dictionary.ids()),
            None => {
                return Err(attr_error(
                    self.span_from(start),
                    "the properties of a known op are a dictionary",
                ));
            }
        }
        Ok(())
    }
}
