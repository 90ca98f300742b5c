//! Calls.

use super::Parser;
use super::attributes::Header;
use super::lexer::Kind;
use crate::program::{Operation, Read, Restriction, Type, ValueId};
use crate::read::attributes::{FunctionAttributes, ValueAttributes};
use crate::read::intrinsics;

impl<'s> Parser<'s, '_> {
    /// call ::= tail? 'call' flag* convention? value-attributes result-type ('(' types ')')?
    ///          global '(' argument,* ')' function-attribute* (',' attachment)*
    pub(super) fn call(&mut self) -> Read<ValueId> {
        if !self.tokens.eat("call") {
            self.tokens.bump();
            self.tokens.expect("call")?;
        }
        let (flags, convention) = (self.flags(), self.convention());
        let mut of_result = self.value_attributes()?;
        let ty = if self.module.is_printout && self.tokens.next.kind == Kind::Global {
            Type::Void
        } else {
            self.result_type()?
        };
        if self.tokens.at("(") {
            self.tokens.skip_tree();
        }
        if self.tokens.next.kind == Kind::Local || self.tokens.at("asm") {
            return Err(self.beyond("indirect calls or inline assembly"));
        }
        let name = self.tokens.expect_kind(Kind::Global, "a function")?.name();
        if name.starts_with("llvm.dbg.") {
            self.tokens.skip_statement();
            return Ok(self.builder.zero(Type::Void));
        }
        self.tokens.expect("(")?;
        let arguments = self.list(")", Self::argument)?;
        let mut attributes = FunctionAttributes::default();
        while self.at_function_attribute() {
            self.function_attribute(&mut attributes, &mut of_result)?;
        }
        self.call_attachments(&mut of_result)?;

        let (declaration, is_defined) = self.declaration(name)?;
        // A call may disagree with the declaration, whose attributes then say nothing about it.
        let declaration = declaration.filter(|header| {
            let given =
                arguments.iter().take(header.parameters.len()).map(|&argument| self.builder.ty(argument));
            header.result == ty && given.eq(header.parameters.iter().map(|parameter| &parameter.ty))
        });
        let mut operands = arguments;
        if let Some(header) = declaration {
            for (operand, parameter) in operands.iter_mut().zip(&header.parameters) {
                *operand = parameter.attributes.apply(&mut self.builder, *operand)?;
            }
            attributes.0.extend(header.attributes.0);
            of_result.restrictions.extend(header.result_attributes.restrictions);
            of_result.noundef |= header.result_attributes.noundef;
        }
        let result = if let Some(intrinsic) = name.strip_prefix("llvm.") {
            intrinsics::call(&mut self.builder, intrinsic, flags, &operands, &ty)?
        } else {
            let mut callee = attributes.callee(&mut self.builder, name, &operands, is_defined)?;
            callee.promises.push(convention.into());
            self.builder.emit(Operation::Call(Box::new(callee)), flags, &operands, Some(&ty))?
        };
        of_result.apply(&mut self.builder, result)
    }

    /// argument ::= type value-attributes value
    fn argument(&mut self) -> Read<ValueId> {
        let (ty, attributes) = self.type_with_attributes()?;
        let value = self.value(&ty)?;
        attributes.apply(&mut self.builder, value)
    }

    /// The header of a function, and whether it has a body. A pasted fragment may lack the declaration.
    fn declaration(&mut self, name: &str) -> Read<(Option<Header<'s>>, bool)> {
        let Some(&(tokens, has_body)) = self.module.functions.get(name) else { return Ok((None, false)) };
        Ok((Some(self.elsewhere(tokens, |parser| parser.header(has_body))?), has_body))
    }

    fn call_attachments(&mut self, of_result: &mut ValueAttributes) -> Read<()> {
        if self.tokens.at("[") {
            return Err(self.beyond("operand bundles"));
        }
        while self.tokens.eat(",") {
            if !self.tokens.eat("!range") {
                self.hint()?;
                continue;
            }
            let ranges = match self.module.metadata.get(self.tokens.next.text) {
                Some(&node) => self.elsewhere(node, Self::ranges).inspect(|_| _ = self.tokens.bump())?,
                None => self.ranges()?,
            };
            of_result.restrictions.push(ranges);
        }
        Ok(())
    }

    /// ranges ::= '!' '{' (typed-integer ',' typed-integer),* '}'
    fn ranges(&mut self) -> Read<Restriction> {
        if !self.tokens.eat("!") {
            return Err(self.tokens.expected("ranges that the file defines"));
        }
        self.tokens.expect("{")?;
        let range = |parser: &mut Self| {
            let low = parser.typed_integer()?;
            parser.tokens.expect(",")?;
            Ok((low, parser.typed_integer()?))
        };
        self.list("}", range).map(Restriction::Ranges)
    }
}
