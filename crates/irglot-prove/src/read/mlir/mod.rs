//! The functions of a verified MLIR module, each op with the meaning of its lowering to LLVM.

mod arithmetic;
mod attributes;
mod control;
mod types;
mod vector;

use foldhash::HashMap;
use irglot_ir::{self as ir, Module, Op};
use irglot_syntax::{Diagnostic, Span};

use super::{Body, Defined};
use crate::codes::unsupported;
use crate::program::{BlockId, Builder, Input, InputKind, Read, Type, ValueId};
use attributes::{function_attributes, index_width, is_big_endian, value_attributes};
pub(crate) use types::spell;

/// The functions by the op whose symbol table holds them, and by name.
type Symbols<'m> = HashMap<(Option<ir::OpId>, &'m str), Op<'m>>;

struct Reader<'m, 's> {
    function: Op<'m>,
    symbols: &'s Symbols<'m>,
    is_big_endian: bool,
    index_width: i64,
    builder: Builder,
    values: HashMap<ir::ValueId, ValueId>,
    /// The values that were used ahead of their definitions.
    forwards: HashMap<ir::ValueId, ValueId>,
    blocks: HashMap<ir::BlockId, Entrance>,
    depth: usize,
}

/// A block with the ways into it, which its arguments become phis of.
struct Entrance {
    /// Holds the phis, and leads to the block's ops.
    block: BlockId,
    edges: Vec<(BlockId, Vec<ValueId>)>,
}

fn is_function(op: &Op) -> bool {
    matches!(op.name(), "func.func" | "llvm.func")
}

/// The first line of an op.
fn heading(op: Op) -> Span {
    let start = op.span().start();
    Span::new(start, start + op.text().lines().next().map_or(0, str::len))
}

/// Those with a body. One in a named module has that name in front of its own.
pub(crate) fn read(module: &Module) -> Vec<Defined> {
    let functions: Vec<Op> = module.walk().filter(is_function).collect();
    let symbols: Symbols =
        functions.iter().filter_map(|&op| Some(((op.parent().map(Op::id), op.symbol_name()?), op))).collect();
    let defined = |op: Op| {
        let mut path: Vec<&str> =
            [op].into_iter().chain(op.ancestors()).filter_map(Op::symbol_name).collect();
        path.reverse();
        Defined { name: path.join("::").into(), span: heading(op), body: Reader::read(op, &symbols) }
    };
    functions.into_iter().filter(|op| op.body().is_some()).map(defined).collect()
}

impl<'m, 's> Reader<'m, 's> {
    fn read(function: Op<'m>, symbols: &'s Symbols<'m>) -> Read<Body> {
        let mut reader = Self {
            function,
            symbols,
            is_big_endian: is_big_endian(function),
            index_width: index_width(function),
            builder: Builder::new(heading(function), spell),
            values: HashMap::default(),
            forwards: HashMap::default(),
            blocks: HashMap::default(),
            depth: 0,
        };
        if function.attr("sym_visibility").and_then(ir::Attr::as_str) == Some("private") {
            reader
                .builder
                .doubt("the function is private, and irglot does not look at its callers".to_owned());
        }
        let result = reader.result_type(function)?;
        let mut inputs = Vec::new();
        for (index, argument) in function.body().into_iter().flat_map(ir::Block::arguments).enumerate() {
            let ty = reader.ty(argument.ty())?;
            let attributes = value_attributes(&reader.builder, function, "arg_attrs", index)?;
            let input = reader.builder.input(index, ty.clone());
            let value = attributes.apply(&mut reader.builder, input)?;
            reader.define(argument, value)?;
            let kind = if attributes.noundef { InputKind::Defined } else { InputKind::Register };
            inputs.push(Input { name: Some(name_of(argument)), ty, kind });
        }
        reader.body()?;
        let attributes = function_attributes(function);
        Body::new(inputs, result, attributes, reader.builder.finish()?)
    }

    /// For what the prover has no meaning for.
    fn beyond(&self, what: &str) -> Diagnostic {
        unsupported(self.builder.span, format!("irglot does not model {what}"))
    }

    fn define(&mut self, result: ir::Value, value: ValueId) -> Read<()> {
        self.builder.expect(value, &self.ty(result.ty())?, self.builder.span)?;
        self.builder.name(value, name_of(result));
        self.values.insert(result.id(), value);
        self.forwards.remove(&result.id()).map_or(Ok(()), |forward| self.builder.resolve(forward, value))
    }

    fn operands(&mut self, op: Op) -> Read<Vec<ValueId>> {
        let mut operands = Vec::new();
        for operand in op.operands() {
            let ty = self.ty(operand.ty())?;
            operands.push(match self.values.get(&operand.id()) {
                Some(&value) => value,
                None => *self.forwards.entry(operand.id()).or_insert_with(|| self.builder.forward(ty)),
            });
        }
        Ok(operands)
    }

    /// Any op but a terminator.
    fn op(&mut self, op: Op<'m>) -> Read<()> {
        self.builder.span = heading(op);
        self.check_known(op)?;
        let (operands, ty) = (self.operands(op)?, self.tuple(op.results().types())?);
        let value = match op.name() {
            "scf.if" => self.conditional(op, &operands, &ty)?,
            "func.call" | "llvm.call" => self.call(op, &operands, &ty)?,
            _ if op.dialect() == "vector" => self.vector_op(op, &operands, &ty)?,
            _ => self.arithmetic(op, &operands, &ty)?,
        };
        for (index, result) in (0..).zip(op.results()) {
            let part =
                if op.results().len() > 1 { self.builder.extract_value(value, &[index])? } else { value };
            self.define(result, part)?;
        }
        Ok(())
    }

    /// One value for any number of them, as [`Self::tuple`] types it.
    fn packed(&mut self, values: &[ValueId]) -> Read<ValueId> {
        match values {
            [] => Ok(self.builder.zero(Type::Void)),
            [value] => Ok(*value),
            _ => {
                let ty = Type::Struct(values.iter().map(|&value| self.builder.ty(value).clone()).collect());
                self.builder.check_size(&ty)?;
                self.builder.gather(values, 0..crate::program::lane_count(&ty), &ty)
            }
        }
    }
}

fn name_of(value: ir::Value) -> Box<str> {
    format!("%{}", value.name().trim_start_matches('%')).into()
}
