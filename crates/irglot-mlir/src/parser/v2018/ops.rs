//! Ops, and the five that were registered: their forms, their rules, and what they are today.

use irglot_ir::{AffineMap, Attr, BlockId, ValueId};
use irglot_syntax::{Diagnostic, Span};

use super::Reader;
use crate::parser::OpState;
use crate::parser::ops::{Head, ResultName};
use crate::{Result, codes};

const REGISTERED: [&str; 5] = ["addf", "dim", "load", "constant", "affine_apply"];

/// Why an op breaks the rules of 2018. It goes on from the op's name.
type Fault = &'static str;

impl<'c> Reader<'_, 'c> {
    pub(super) fn op_or_recover(&mut self, block: BlockId) {
        let start = self.parser.offset();
        if let Err(error) = self.op(block) {
            self.recover(start, error, |_| true);
        }
    }

    /// op ::= (value `=`)? (generic-op | custom-op)
    fn op(&mut self, block: BlockId) -> Result {
        let start = self.parser.offset();
        let name = self.parser.at_operand().then(|| self.parser.value_name()).transpose()?;
        if name.is_some() {
            self.parser.expect("=")?;
        }
        let mut state = if self.parser.peek() == b'"' { self.generic_op()? } else { self.custom_op()? };
        if let Some(name) = name.filter(|_| state.results.is_empty()) {
            return Err(Diagnostic::syntax(codes::RESULT_COUNT, name, "the op has no result to name"));
        }
        let upgrade = match state.name() {
            "addf" => self.upgrade_addf(&mut state),
            "constant" => self.upgrade_constant(&mut state),
            "dim" => self.upgrade_dim(block, &mut state),
            "load" => Ok("memref.load"),
            "affine_apply" => match single_result_maps(&state) {
                Ok(maps) => return self.add_applications(block, &state, maps, start, name),
                Err(fault) => Err(fault),
            },
            other => Ok(other),
        };
        match upgrade {
            Ok(modern) => state.rename(modern),
            Err(fault) => self.defer(state.name_span, format!("`{}` {fault}", state.name())),
        }
        self.add(block, state, start, name)
    }

    /// Adds an op that was written from `start` on. One name stood for all its results.
    pub(super) fn add(
        &mut self,
        block: BlockId,
        mut state: OpState<'c>,
        start: usize,
        name: Option<Span>,
    ) -> Result {
        self.parser.complete(&mut state)?;
        let name = name.map(|span| ResultName { span, count: state.results.len() as u32 });
        let head = Head { block, start, names: name.as_slice() };
        self.parser.add(head, &state, self.parser.span_from(start), None);
        Ok(())
    }

    /// generic-op ::= string `(` (value (`,` value)*)? `)` dictionary? `:` function-type
    fn generic_op(&mut self) -> Result<OpState<'c>> {
        let start = self.parser.offset();
        let name = self.string()?;
        if name.is_empty() {
            return Err(self.parser.error_from(start, "an op's name cannot be empty"));
        }
        let mut state = OpState::new(self.parser.context, name, self.parser.span_from(start));
        let operands = self.list("(", ")", Self::operand)?;
        if self.parser.at("{") {
            self.dictionary(&mut state.attributes)?;
        }
        self.parser.expect(":")?;
        let (inputs, results) = self.signature()?;
        state.results = results;
        self.parser.resolve_all(&mut state, &operands, &inputs)?;
        Ok(state)
    }

    /// custom-op ::= `addf` value `,` value `:` type
    ///             | `dim` value `,` integer `:` type
    ///             | `load` value `[` (value (`,` value)*)? `]` `:` memref-type
    fn custom_op(&mut self) -> Result<OpState<'c>> {
        let context = self.parser.context;
        let name = self.parser.peek_keyword().ok_or_else(|| self.parser.expected("an op"))?;
        let span = self.parser.take(name.len());
        if !REGISTERED[..3].contains(&name) {
            let error = |message| Diagnostic::syntax(codes::UNKNOWN_OP, span, message);
            return Err(match REGISTERED.contains(&name) {
                true => error(format!("`{name}` has no custom form")).with_help("write its name in quotes"),
                false => error(format!("there is no op `{name}`")).with_suggestion(name, REGISTERED),
            });
        }
        let mut state = OpState::new(context, name, span);
        let first = self.operand()?;
        let mut others = Vec::new();
        if name == "load" {
            others = self.list("[", "]", Self::operand)?;
        } else {
            self.parser.expect(",")?;
            match name {
                "addf" => others.push(self.operand()?),
                _ => state.attributes.push("index", self.attribute()?),
            }
        }
        self.parser.expect(":")?;
        let type_start = self.parser.offset();
        let ty = self.ty()?;
        if name == "load" && !ty.is_memref() {
            return Err(self.parser.error_from(type_start, "`load` needs a memref type"));
        }
        self.parser.resolve(&mut state, first, ty)?;
        self.parser.resolve_each(
            &mut state,
            &others,
            if name == "addf" { ty } else { context.index_type() },
        )?;
        state.results.push(match name {
            "addf" => ty,
            "dim" => context.index_type(),
            _ => ty.element_or_self(),
        });
        Ok(state)
    }

    fn upgrade_addf(&self, state: &mut OpState<'c>) -> Result<&'c str, Fault> {
        let is_binary = (state.operands.len(), state.results.len()) == (2, 1);
        is_binary.then_some("arith.addf").ok_or("takes two operands and has one result")
    }

    fn upgrade_constant(&self, state: &mut OpState<'c>) -> Result<&'c str, Fault> {
        let (&[], &[ty]) = (state.operands(), state.results.as_slice()) else {
            return Err("takes no operand and has one result");
        };
        ty.integer_range().ok_or("has an integer or `affineint` result")?;
        let value = integer_attribute(state, "value").ok_or("needs an integer as its `value`")?;
        state.attributes.set("value", self.parser.context.integer_attr(value, ty));
        Ok("arith.constant")
    }

    /// The dimension's number was an attribute, and is an operand today.
    fn upgrade_dim(&mut self, block: BlockId, state: &mut OpState<'c>) -> Result<&'c str, Fault> {
        let (&[source], 1) = (state.operand_types(), state.results.len()) else {
            return Err("takes one operand and has one result");
        };
        let index = integer_attribute(state, "index").ok_or("needs an integer as its `index`")?;
        if !source.is_tensor() && !source.is_memref() {
            return Err("takes a tensor or a memref");
        }
        if index < 0 || source.rank().is_some_and(|rank| index >= rank as i64) {
            return Err("asks for a dimension that its operand does not have");
        }
        state.attributes.remove("index");
        let index = self
            .parser
            .index_constant(block, index, state.name_span)
            .map_err(|_| "needs the `arith` dialect")?;
        state.add_operand(index, self.parser.context.index_type());
        Ok(if source.is_tensor() { "tensor.dim" } else { "memref.dim" })
    }

    /// Today an application has one result, so there is one for each of the map's.
    fn add_applications(
        &mut self,
        block: BlockId,
        old: &OpState<'c>,
        maps: Vec<AffineMap>,
        start: usize,
        name: Option<Span>,
    ) -> Result {
        let (context, first) = (self.parser.context, self.parser.module.value_count());
        for (map, &result) in maps.into_iter().zip(&old.results) {
            let mut state = OpState::new(context, "affine.apply", old.name_span);
            state.attributes = old.attributes.clone();
            state.attributes.set("map", context.affine_map_attr(map));
            state.operands.clone_from(&old.operands);
            state.operand_spans.clone_from(&old.operand_spans);
            state.operand_types.clone_from(&old.operand_types);
            state.results.push(result);
            self.add(block, state, start, None)?;
        }
        if let Some(name) = name {
            self.parser.define(name, ValueId::from_index(first), old.results.len() as u32);
        }
        Ok(())
    }
}

fn integer_attribute(state: &OpState<'_>, name: &str) -> Option<i64> {
    state.attributes.get(name).filter(|value| value.as_bool().is_none()).and_then(Attr::as_i64)
}

fn single_result_maps(state: &OpState<'_>) -> Result<Vec<AffineMap>, Fault> {
    let map = state
        .attributes
        .get("map")
        .and_then(Attr::as_affine_map)
        .ok_or("needs an affine map as its `map`")?;
    if map.input_count() != state.operands.len() {
        return Err("needs an operand for each dimension and symbol of its map");
    }
    if map.results().len() != state.results.len() {
        return Err("needs a result for each result of its map");
    }
    let single = |result: &irglot_ir::AffineExpr| {
        AffineMap::new(map.dimension_count(), map.symbol_count(), [result.clone()])
    };
    Ok(map.results().iter().map(single).collect())
}

impl crate::Parser<'_> {
    /// Adds `arith.constant value : index` to `block`, for what was an attribute and is an operand today.
    fn index_constant(
        &mut self,
        block: irglot_ir::BlockId,
        value: i64,
        span: irglot_syntax::Span,
    ) -> Result<irglot_ir::ValueId> {
        let mut constant = OpState::new(self.context, "arith.constant", span);
        constant.properties.push("value", self.context.integer_attr(value, self.context.index_type()));
        constant.results.push(self.context.index_type());
        Ok(self.build(block, constant)?[0])
    }
}
