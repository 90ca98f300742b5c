//! Functions, and the blocks and branches of a `cfgfunc`.

use irglot_ir::{BlockId, RegionId, Type};
use irglot_syntax::{Diagnostic, Span};

use super::Reader;
use crate::parser::{Argument, OpState, Operand, Parser};
use crate::{Result, codes};

const TERMINATORS: [&str; 3] = ["return", "br", "cond_br"];

struct Header<'c> {
    keyword: Span,
    name: &'c str,
    inputs: Vec<Type<'c>>,
    results: Vec<Type<'c>>,
}

impl<'c> Reader<'_, 'c> {
    /// header ::= function-name `(` (input (`,` input)*)? `)` (`->` type-list)?
    fn header(
        &mut self,
        keyword: Span,
        input: impl FnMut(&mut Self) -> Result<Type<'c>>,
    ) -> Result<Header<'c>> {
        let (name, inputs) = (self.function_name()?, self.list("(", ")", input)?);
        let results = if self.parser.eat("->") { self.type_list()? } else { Vec::new() };
        Ok(Header { keyword, name, inputs, results })
    }

    fn add_function(&mut self, header: Header<'c>, body: RegionId) -> Result {
        let context = self.parser.context;
        let mut state = OpState::new(context, "func.func", header.keyword);
        state.properties.push("sym_name", context.string_attr(header.name));
        state
            .properties
            .push("function_type", context.type_attr(context.function_type(header.inputs, header.results)));
        if self.parser.module.region(body).is_empty() {
            state.properties.push("sym_visibility", context.string_attr("private"));
        }
        state.regions.push(body);
        self.add(self.parser.module.body().id(), state, header.keyword.start(), None)
    }

    /// external-function ::= `extfunc` header
    pub(super) fn external_function(&mut self, keyword: Span) -> Result {
        let header = self.header(keyword, Self::ty)?;
        let body = self.parser.module.add_region();
        self.add_function(header, body)
    }

    /// ml-function ::= `mlfunc` header `{` statement* return `}`
    pub(super) fn ml_function(&mut self, keyword: Span) -> Result {
        let mut arguments = Vec::new();
        let header = self.header(keyword, |reader| {
            arguments.push(reader.argument()?);
            Ok(arguments[arguments.len() - 1].ty)
        })?;
        let body = self.region(|reader, region| {
            let block = reader.statements(region, &arguments);
            if !reader.parser.at_keyword("return") {
                return Err(reader.parser.expected("`return`"));
            }
            reader.terminator(block)
        })?;
        self.add_function(header, body)
    }

    /// cfg-function ::= `cfgfunc` header `{` block+ `}`
    pub(super) fn cfg_function(&mut self, keyword: Span) -> Result {
        let header = self.header(keyword, Self::ty)?;
        let body = self.region(|reader, region| {
            while reader.parser.module.region(region).is_empty() || !reader.parser.at("}") {
                reader.block(region)?;
            }
            Ok(())
        })?;
        self.add_function(header, body)
    }

    /// `{` content `}`, as a region with a scope of its own.
    pub(super) fn region(&mut self, content: impl FnOnce(&mut Self, RegionId) -> Result) -> Result<RegionId> {
        let start = self.parser.offset();
        self.parser.expect("{")?;
        let region = self.parser.module.add_region();
        self.parser.enter_region(self.parser.depth == 0);
        let read = self.nested(|reader| content(reader, region));
        if read.is_err() {
            // The rest of the region is skipped, with any blocks that it defines.
            self.parser.labels.last_mut().into_iter().for_each(|labels| *labels = None);
        }
        self.parser.leave_region();
        read?;
        self.parser.expect("}")?;
        self.parser.module.set_region_span(region, self.parser.span_from(start));
        Ok(region)
    }

    /// argument ::= value `:` type
    fn argument(&mut self) -> Result<Argument<'c>> {
        let start = self.parser.operand()?.name.start();
        let name = self.parser.span_from(start);
        self.parser.expect(":")?;
        Ok(Argument::new(name, self.ty()?))
    }

    /// block ::= identifier (`(` argument (`,` argument)* `)`)? `:` op* terminator
    fn block(&mut self, region: RegionId) -> Result {
        let label = self.identifier("a block's name")?;
        let block = self.parser.define_block(label, region)?;
        if self.parser.eat("(") {
            let arguments = self.comma_separated(Self::argument)?;
            self.parser.expect(")")?;
            self.parser.define_arguments(block, &arguments);
        }
        self.parser.expect(":")?;
        let at_terminator =
            |parser: &Parser<'_>| TERMINATORS.iter().any(|keyword| parser.at_keyword(keyword));
        while !at_terminator(self.parser) {
            if self.parser.at("}") || self.parser.cursor.at_end() || self.parser.has_given_up() {
                return Err(self.parser.expected("`return`, `br` or `cond_br`"));
            }
            self.op_or_recover(block);
        }
        self.terminator(block)
    }

    /// terminator ::= `return` typed-operands? | `br` target | `cond_br` value `,` target `,` target
    fn terminator(&mut self, block: BlockId) -> Result {
        let (context, keyword) = (self.parser.context, self.parser.token_span());
        let name = ["func.return", "cf.br", "cf.cond_br"][self.parser.keyword_of(&TERMINATORS)?];
        let mut state = OpState::new(context, name, keyword);
        match name {
            "func.return" if self.parser.at_operand() => self.typed_operands(&mut state)?,
            "func.return" => {}
            "cf.br" => _ = self.target(&mut state)?,
            _ => {
                let condition = self.operand()?;
                self.parser.resolve(&mut state, condition, context.integer_type(1))?;
                let mut sizes = vec![1];
                for _ in 0..2 {
                    self.parser.expect(",")?;
                    sizes.push(self.target(&mut state)? as i64);
                }
                state.properties.push("operandSegmentSizes", context.dense_array_attr(32, &sizes));
            }
        }
        self.add(block, state, keyword.start(), None)
    }

    /// target ::= identifier (`(` typed-operands? `)`)?, which gives the number of operands
    fn target(&mut self, state: &mut OpState<'c>) -> Result<usize> {
        let label = self.identifier("a block's name")?;
        state.successors.push(self.parser.block_named(label));
        let before = state.operands.len();
        if self.parser.eat("(") {
            if !self.parser.at(")") {
                self.typed_operands(state)?;
            }
            self.parser.expect(")")?;
        }
        Ok(state.operands.len() - before)
    }

    /// typed-operands ::= value (`,` value)* `:` type (`,` type)*
    ///
    /// An `mlfunc` returned its values without their types.
    fn typed_operands(&mut self, state: &mut OpState<'c>) -> Result {
        let operands = self.comma_separated(Self::operand)?;
        let is_ml_return =
            state.name() == "func.return" && self.parser.labels.last().is_some_and(|labels| labels.is_none());
        let types = if is_ml_return && !self.parser.at(":") {
            operands.iter().map(|&operand| self.type_of(operand)).collect::<Result<_>>()?
        } else {
            self.parser.expect(":")?;
            self.comma_separated(Self::ty)?
        };
        self.parser.resolve_all(state, &operands, &types)
    }

    fn type_of(&self, operand: Operand) -> Result<Type<'c>> {
        let value = self.parser.scopes.value_of(operand).ok_or_else(|| {
            Diagnostic::syntax(
                codes::UNDEFINED,
                operand.name,
                format!("`{}` is not defined", self.parser.text(operand.name)),
            )
        })?;
        Ok(self.parser.context.ty(self.parser.module.value(value).type_id()))
    }
}
