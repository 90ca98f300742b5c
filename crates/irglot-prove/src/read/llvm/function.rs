//! Functions, their blocks, and the instructions that end those.

use irglot_syntax::{Diagnostic, Span};

use super::Parser;
use super::attributes::Header;
use super::lexer::{Kind, Token};
use crate::codes::{self, ill_typed};
use crate::program::{BlockId, Builder, Exit, Input, InputKind, Read, Type, ValueId};
use crate::read::Body;

impl Parser<'_, '_> {
    /// definition ::= header '{' block+ '}'
    pub(super) fn definition(mut self) -> Read<Body> {
        let header = self.header(true)?;
        if header.is_internal {
            self.builder
                .doubt("the function is internal, and irglot does not look at its callers".to_owned());
        }
        let mut inputs = Vec::new();
        for (index, parameter) in header.parameters.iter().enumerate() {
            let input = self.builder.input(index, parameter.ty.clone());
            let value = parameter.attributes.apply(&mut self.builder, input)?;
            let name = self.define(parameter.name, value)?;
            let kind = if parameter.attributes.noundef { InputKind::Defined } else { InputKind::Register };
            inputs.push(Input { name: Some(name), ty: parameter.ty.clone(), kind });
        }
        self.tokens.expect("{")?;
        self.block(&header, Some(Builder::ENTRY))?;
        while !self.tokens.eat("}") {
            self.block(&header, None)?;
        }
        let missing = self.blocks.iter().filter_map(|(name, (_, mention))| Some(((*mention)?, name)));
        if let Some((span, name)) = missing.min_by_key(|(span, _)| span.start()) {
            return Err(ill_typed(span, format!("there is no block `%{name}`")));
        }
        Body::new(inputs, header.result, header.attributes, self.builder.finish()?)
    }

    /// The name that is written, or else the next number.
    fn name_or_number(&mut self, written: Option<Token>) -> Box<str> {
        let name: Box<str> =
            written.map_or_else(|| self.next_number.to_string().into(), |token| Box::from(token.name()));
        if let Ok(number) = name.parse::<u64>() {
            self.next_number = number.saturating_add(1);
        }
        name
    }

    fn redefined(span: Span, name: &str) -> Diagnostic {
        Diagnostic::syntax(codes::SYNTAX, span, format!("`%{name}` is defined twice"))
    }

    /// Gives `value` its name, and returns that.
    fn define(&mut self, written: Option<Token>, value: ValueId) -> Read<Box<str>> {
        let name = self.name_or_number(written);
        match self.values.insert(name.clone(), (value, true)) {
            Some((_, true)) => {
                return Err(Self::redefined(written.map_or(self.builder.span, |it| it.span), &name));
            }
            Some((forward, false)) => self.builder.resolve(forward, value)?,
            None => {}
        }
        let shown: Box<str> = written.map_or_else(|| format!("%{name}").into(), |token| token.text.into());
        self.builder.name(value, shown.clone());
        Ok(shown)
    }

    /// A block that an instruction names. Alive2 writes `#0` for `%0`.
    pub(super) fn block_name(&mut self) -> Read<BlockId> {
        if !matches!(self.tokens.next.kind, Kind::Local | Kind::Hash) {
            return Err(self.tokens.expected("a block"));
        }
        let token = self.tokens.bump();
        Ok(self
            .blocks
            .entry(token.name().into())
            .or_insert_with(|| (self.builder.new_block(), Some(token.span)))
            .0)
    }

    fn label(&mut self) -> Read<BlockId> {
        self.tokens.expect("label")?;
        self.block_name()
    }

    /// block ::= label? (debug-record | (local '=')? instruction)* terminator
    fn block(&mut self, header: &Header, entry: Option<BlockId>) -> Read<()> {
        let label = (self.tokens.next.kind == Kind::Label).then(|| self.tokens.bump());
        let name = self.name_or_number(label);
        let block = match self.blocks.get(&name) {
            Some(&(block, Some(_))) => block,
            Some(_) => return Err(Self::redefined(label.map_or(self.tokens.next.span, |it| it.span), &name)),
            None => entry.unwrap_or_else(|| self.builder.new_block()),
        };
        self.blocks.insert(name, (block, None));
        self.builder.block = block;
        loop {
            self.builder.span = self.tokens.line();
            if self.tokens.next.text.starts_with("#dbg_") {
                self.tokens.bump();
                self.tokens.skip_tree();
            } else if let Some(exit) = self.terminator(header)? {
                self.attachments()?;
                return self.builder.exit(exit);
            } else {
                self.statement()?;
            }
        }
    }

    fn statement(&mut self) -> Read<()> {
        let name = (self.tokens.next.kind == Kind::Local).then(|| self.tokens.bump());
        if name.is_some() {
            self.tokens.expect("=")?;
        }
        let value = self.instruction()?;
        match (self.builder.ty(value), name) {
            (Type::Void, None) => Ok(()),
            (Type::Void, Some(name)) => Err(ill_typed(name.span, "this has no result to name".to_owned())),
            _ => self.define(name, value).map(drop),
        }
    }

    /// terminator ::= 'ret' ('void' | typed-value) | 'br' (typed-value ',' label ',')? label | 'unreachable'
    ///              | 'switch' typed-value ',' label '[' (typed-integer ',' label)* ']'
    fn terminator(&mut self, header: &Header) -> Read<Option<Exit>> {
        // Alive2 shows `unreachable` as an assumption that ends its block.
        let is_over = self.tokens.next.kind == Kind::Label || self.tokens.at("}");
        if self.module.is_printout && is_over && self.builder.ends_in_false_assumption()
            || self.tokens.eat("unreachable")
        {
            return Ok(Some(Exit::Unreachable));
        }
        if self.tokens.eat("ret") {
            let value =
                if self.tokens.eat("void") { self.builder.zero(Type::Void) } else { self.typed_value()? };
            self.builder.expect(value, &header.result, self.builder.span)?;
            let value = header.result_attributes.apply(&mut self.builder, value)?;
            return Ok(Some(if header.attributes.has("noreturn") {
                Exit::Unreachable
            } else {
                Exit::Return(value)
            }));
        }
        let is_switch = self.tokens.at("switch");
        if !self.tokens.eat("br") && !self.tokens.eat("switch") {
            return Ok(None);
        }
        if !is_switch && self.tokens.at("label") {
            return self.label().map(|to| Some(Exit::Jump(to)));
        }
        let selector = self.typed_value()?;
        self.tokens.expect(",")?;
        let first = self.label()?;
        if !is_switch {
            self.tokens.expect(",")?;
            return Ok(Some(Exit::branch(selector, first, self.label()?)));
        }
        self.tokens.expect("[")?;
        let mut cases = Vec::new();
        while !self.tokens.eat("]") {
            let value = self.typed_integer()?;
            self.tokens.expect(",")?;
            cases.push((value, self.label()?));
        }
        Ok(Some(Exit::Switch { selector, cases, default: first }))
    }
}
