//! The ops whose form, or whose parts, differ from those of the op they became.

use irglot_ir::{Attr, BlockId, Type, ValueId};
use irglot_syntax::Span;

use super::standard::modern_name;
use crate::Result;
use crate::parser::{OpState, Parser};

impl<'c> Parser<'c> {
    /// Gives an op today's name, and says whether it had another.
    pub(in crate::parser) fn rename_old_op(&self, state: &mut OpState<'c>, is_generic: bool) -> bool {
        let written = self.text(state.name_span).trim_matches('"');
        // In the generic form a name without a prefix is no standard op.
        let is_builtin =
            written.contains('.') || matches!(written, "module" | "func" | "unrealized_conversion_cast");
        let modern = modern_name(written).filter(|_| is_builtin || !is_generic);
        modern.inspect(|modern| state.rename(modern)).is_some()
    }

    /// Reads a custom form that today's op does not have. With `false`, today's form applies.
    pub(in crate::parser) fn old_custom_op(&mut self, state: &mut OpState<'c>) -> Result<bool> {
        let is_renamed = self.rename_old_op(state, false);
        match state.name() {
            "memref.dim" => self.old_dim(state)?,
            "arith.constant" if self.peek() == b'@' => {
                state.rename("func.constant");
                return Ok(false);
            }
            "tensor.from_elements" if self.at("(") => self.old_from_elements(state)?,
            "memref.rank" | "tensor.splat" | "bufferization.to_tensor" | "bufferization.to_buffer"
                if is_renamed =>
            {
                self.old_unary(state)?;
            }
            "bufferization.materialize_in_destination" if is_renamed => self.old_tensor_store(state)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `dim` value `,` (value | integer) dictionary? `:` type
    fn old_dim(&mut self, state: &mut OpState<'c>) -> Result {
        let (context, source) = (self.context, self.operand()?);
        self.expect(",")?;
        let index = self.optional_operand()?;
        if index.is_none() {
            state.attributes.push("index", context.i64_attr(self.integer()?));
        }
        self.optional_attr_dict(&mut state.attributes)?;
        let ty = self.colon_type()?;
        self.resolve(state, source, ty)?;
        self.resolve_each(state, index.as_slice(), context.index_type())?;
        state.results.push(context.index_type());
        Ok(())
    }

    /// name value dictionary? `:` type
    fn old_unary(&mut self, state: &mut OpState<'c>) -> Result {
        let operand = self.operand()?;
        self.optional_attr_dict(&mut state.attributes)?;
        let ty = self.colon_type()?;
        let (input, result) = match state.name() {
            "memref.rank" => (ty, self.context.index_type()),
            "tensor.splat" => (ty.element_or_self(), ty),
            "bufferization.to_tensor" => (ty, tensor_like(ty)),
            _ => (tensor_like(ty), ty),
        };
        state.results.push(result);
        self.resolve(state, operand, input)
    }

    /// `tensor_store` value `,` value dictionary? `:` memref-type
    fn old_tensor_store(&mut self, state: &mut OpState<'c>) -> Result {
        let operands = self.operands()?;
        self.optional_attr_dict(&mut state.attributes)?;
        let ty = self.colon_type()?;
        self.resolve_all(state, &operands, &[tensor_like(ty), ty])
    }

    /// `tensor_from_elements` `(` values `)` `:` type
    fn old_from_elements(&mut self, state: &mut OpState<'c>) -> Result {
        let operands = self.list("(", ")", Self::operand)?;
        let ty = self.colon_type()?;
        state.results.push(ty);
        self.resolve_each(state, &operands, ty.element_or_self())
    }

    /// Turns the parts of an op of 2020, in either form, into today's.
    pub(in crate::parser) fn upgrade_parts(&mut self, block: BlockId, state: &mut OpState<'c>) -> Result {
        let context = self.context;
        // Nothing here is worth a template, and a template would not repeat an added op.
        self.depends_on_context();
        for (old, modern) in
            [("operand_segment_sizes", "operandSegmentSizes"), ("result_segment_sizes", "resultSegmentSizes")]
        {
            let sizes = state.attributes.get(old).and_then(Attr::as_dense).and_then(|sizes| sizes.to_i64s());
            if let Some(sizes) = sizes.filter(|_| self.definitions.get(state.name).is_some()) {
                state.attributes.remove(old);
                state.attributes.set(modern, context.dense_array_attr(32, &sizes));
            }
        }
        let takes_tensor = state.operand_types.first().is_some_and(|ty| ty.is_tensor());
        match state.name() {
            "func.func" if let Some(ty) = state.attributes.remove("type") => {
                state.attributes.set("function_type", ty)
            }
            "arith.constant" if state.attr("value").and_then(Attr::as_symbol).is_some() => {
                state.rename("func.constant")
            }
            "tensor.splat" if state.results.first().is_some_and(|ty| ty.is_vector()) => {
                state.rename("vector.broadcast")
            }
            "memref.rank" if takes_tensor => state.rename("tensor.rank"),
            "bufferization.materialize_in_destination" => {
                state.attributes.set("writable", context.unit_attr())
            }
            "memref.dim" => {
                if let Some(index) = state.attributes.remove("index").and_then(Attr::as_i64) {
                    let index = self.index_constant(block, index, state.name_span)?;
                    state.add_operand(index, context.index_type());
                }
                if takes_tensor {
                    state.rename("tensor.dim");
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds `arith.constant value : index` to `block`, for what was an attribute and is an operand today.
    pub(in crate::parser) fn index_constant(
        &mut self,
        block: BlockId,
        value: i64,
        span: Span,
    ) -> Result<ValueId> {
        let mut constant = OpState::new(self.context, "arith.constant", span);
        constant.properties.push("value", self.context.integer_attr(value, self.context.index_type()));
        constant.results.push(self.context.index_type());
        Ok(self.build(block, constant)?[0])
    }
}

/// The tensor with a memref's shape and elements.
fn tensor_like(memref: Type<'_>) -> Type<'_> {
    memref.context().tensor_type_with(memref.shape(), memref.element_or_self(), None)
}
