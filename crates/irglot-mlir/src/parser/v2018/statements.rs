//! The loops and conditionals of an `mlfunc`, which became the `affine` dialect.

use irglot_ir::{AffineMap, BlockId, IntegerSet, RegionId};
use irglot_syntax::Span;

use super::Reader;
use crate::Result;
use crate::parser::{Argument, OpState};

impl<'c> Reader<'_, 'c> {
    /// statement ::= for | if | op
    ///
    /// Reads statements into a new block, up to `return` or `}`.
    pub(super) fn statements(&mut self, region: RegionId, arguments: &[Argument<'c>]) -> BlockId {
        let block = self.parser.module.add_block(region);
        self.parser.define_arguments(block, arguments);
        while !(self.parser.at("}")
            || self.parser.at_keyword("return")
            || self.parser.cursor.at_end()
            || self.parser.has_given_up())
        {
            let (start, keyword) = (self.parser.offset(), self.parser.token_span());
            let statement = match self.parser.optional_keyword_of(&["for", "if"]) {
                Some(0) => self.for_statement(block, keyword),
                Some(_) => self.if_statement(block, keyword),
                None => {
                    self.op_or_recover(block);
                    Ok(())
                }
            };
            if let Err(error) = statement {
                // Its braces may not pair up, so only the function's end is a safe place to go on.
                self.recover(start, error, |parser| parser.at_keyword("return"));
            }
        }
        block
    }

    /// body ::= `{` statement* `}`
    fn body(&mut self, arguments: &[Argument<'c>], owner: Span) -> Result<RegionId> {
        self.region(|reader, region| {
            let block = reader.statements(region, arguments);
            reader.end_body(block, owner)
        })
    }

    fn end_body(&mut self, block: BlockId, owner: Span) -> Result {
        self.parser.build(block, OpState::new(self.parser.context, "affine.yield", owner)).map(drop)
    }

    /// for ::= `for` value `=` integer `to` integer (`step` integer)? body
    fn for_statement(&mut self, block: BlockId, keyword: Span) -> Result {
        let context = self.parser.context;
        let variable = Argument::new(self.parser.value_name()?, context.index_type());
        self.parser.expect("=")?;
        let lower = self.integer("a bound that is a constant", i64::MAX as u64)?;
        self.parser.expect_keyword("to")?;
        let last = self.integer("a bound that is a constant", i64::MAX as u64 - 1)?;
        let step = if self.parser.eat_keyword("step") {
            self.integer("a step that is a constant", i64::MAX as u64)?
        } else {
            1
        };

        let bound = |value: u64| context.affine_map_attr(AffineMap::new(0, 0, [(value as i64).into()]));
        let mut state = OpState::new(context, "affine.for", keyword);
        state.properties.push("lowerBoundMap", bound(lower));
        // The loop included its upper bound; today's does not.
        state.properties.push("upperBoundMap", bound(last + 1));
        state.properties.push("step", context.integer_attr(step, context.index_type()));
        state.properties.push("operandSegmentSizes", context.dense_array_attr(32, &[0, 0, 0]));
        state.regions.push(self.body(&[variable], keyword)?);
        self.add(block, state, keyword.start(), None)
    }

    /// if ::= `if` `(` `)` body (`else` (if | body))?
    fn if_statement(&mut self, block: BlockId, keyword: Span) -> Result {
        let context = self.parser.context;
        self.parser.expect("(")?;
        self.parser.expect(")")?;
        self.warn(
            self.parser.span_from(keyword.start()),
            "this `if` has no condition, so it becomes one that always holds",
        );

        let mut state = OpState::new(context, "affine.if", keyword);
        state.properties.push("condition", context.integer_set_attr(IntegerSet::new(0, 0, Vec::new())));
        state.regions.push(self.body(&[], keyword)?);
        let otherwise = if !self.parser.eat_keyword("else") {
            self.parser.module.add_region()
        } else if self.parser.at_keyword("if") {
            let inner_keyword = self.parser.take("if".len());
            let (region, inner, _) = self.parser.hidden_region(&[]);
            self.nested(|reader| reader.if_statement(inner, inner_keyword))?;
            self.end_body(inner, keyword)?;
            region
        } else {
            self.body(&[], keyword)?
        };
        state.regions.push(otherwise);
        self.add(block, state, keyword.start(), None)
    }
}
