//! Branches, `scf.if`, calls and returns.

use irglot_ir::{self as ir, Attr, Op};
use irglot_syntax::limits;

use super::attributes::{enum_value, flags, function_attributes, value_attributes};
use super::types::integer_bits;
use super::{Entrance, Reader, heading};
use crate::program::{BlockId, Exit, Flags, Operation, Read, Type, ValueId, lane_width};

/// Cuts `values` into runs of the given sizes.
fn segments<'v>(mut values: &'v [ValueId], sizes: &[i64]) -> Option<Vec<&'v [ValueId]>> {
    sizes.iter().map(|&size| values.split_off(..usize::try_from(size).ok()?)).collect()
}

impl<'m> Reader<'m, '_> {
    pub(super) fn body(&mut self) -> Read<()> {
        let blocks: Vec<ir::Block> =
            self.function.region(0).into_iter().flat_map(ir::Region::blocks).collect();
        self.block(blocks[0])?;
        let mut bodies = Vec::new();
        for &block in &blocks[1..] {
            self.builder.block = self.builder.new_block();
            bodies.push(self.builder.block);
            self.block(block)?;
        }
        // Only now are all the ways into a block known.
        for (&block, body) in blocks[1..].iter().zip(bodies) {
            let entrance = self.entrance(block);
            let (start, edges) = (entrance.block, std::mem::take(&mut entrance.edges));
            self.builder.block = start;
            for (index, argument) in block.arguments().enumerate() {
                self.builder.span = argument.span();
                let incoming = edges.iter().filter_map(|(from, values)| Some((*from, *values.get(index)?)));
                let value = self.phi(incoming.collect(), &self.ty(argument.ty())?)?;
                self.define(argument, value)?;
            }
            self.builder.span = block.label();
            self.builder.exit(Exit::Jump(body))?;
        }
        Ok(())
    }

    fn entrance(&mut self, block: ir::Block) -> &mut Entrance {
        self.blocks
            .entry(block.id())
            .or_insert_with(|| Entrance { block: self.builder.new_block(), edges: Vec::new() })
    }

    fn phi(&mut self, incoming: Vec<(BlockId, ValueId)>, ty: &Type) -> Read<ValueId> {
        if incoming.is_empty() {
            return Ok(self.builder.poison(ty.clone()));
        }
        let (sources, operands): (Vec<BlockId>, Vec<ValueId>) = incoming.into_iter().unzip();
        self.builder.emit(Operation::Phi(sources), Flags::NONE, &operands, Some(ty))
    }

    /// Reads all ops but the last, which it gives with its operands.
    fn up_to_terminator(&mut self, block: ir::Block<'m>) -> Read<(Op<'m>, Vec<ValueId>)> {
        let last = block.last_op().ok_or_else(|| self.beyond("empty blocks"))?;
        block.ops().take_while(|op| op.id() != last.id()).try_for_each(|op| self.op(op))?;
        self.builder.span = heading(last);
        self.check_known(last)?;
        Ok((last, self.operands(last)?))
    }

    fn block(&mut self, block: ir::Block<'m>) -> Read<()> {
        let (last, operands) = self.up_to_terminator(block)?;
        let exit = match last.name() {
            "func.return" | "llvm.return" => {
                let mut results = Vec::new();
                for (index, &operand) in operands.iter().enumerate() {
                    let attributes = value_attributes(&self.builder, self.function, "res_attrs", index)?;
                    results.push(attributes.apply(&mut self.builder, operand)?);
                }
                let result = self.packed(&results)?;
                self.builder.expect(result, &self.result_type(self.function)?, self.builder.span)?;
                if function_attributes(self.function).has("noreturn") {
                    Exit::Unreachable
                } else {
                    Exit::Return(result)
                }
            }
            "ub.unreachable" | "llvm.unreachable" => Exit::Unreachable,
            "cf.br" | "llvm.br" | "cf.cond_br" | "llvm.cond_br" | "cf.switch" | "llvm.switch" => {
                self.branch(last, &operands).ok_or_else(|| self.unknown(last))?
            }
            _ => return Err(self.unknown(last)),
        };
        self.builder.exit(exit)
    }

    /// Each edge gets a block of its own, since two may lead to one place with different values.
    fn edge(&mut self, to: ir::Block, values: &[ValueId]) -> Option<BlockId> {
        let edge = self.builder.new_block();
        let from = std::mem::replace(&mut self.builder.block, edge);
        let entrance = self.entrance(to);
        entrance.edges.push((edge, values.to_vec()));
        let exit = Exit::Jump(entrance.block);
        self.builder.exit(exit).ok()?;
        self.builder.block = from;
        Some(edge)
    }

    fn branch(&mut self, op: Op, operands: &[ValueId]) -> Option<Exit> {
        let sizes = |name| op.attr(name).and_then(Attr::as_i64s);
        let mut successors = op.successors();
        if op.name().ends_with(".br") {
            return self.edge(successors.next()?, operands).map(Exit::Jump);
        }
        let [&[selector], first, rest] = segments(operands, sizes("operandSegmentSizes")?)?[..] else {
            return None;
        };
        let first = self.edge(successors.next()?, first)?;
        if op.name().ends_with("cond_br") {
            return Some(Exit::branch(selector, first, self.edge(successors.next()?, rest)?));
        }
        let width = lane_width(self.builder.ty(selector));
        let values: Vec<_> = match op.attr("case_values") {
            Some(values) => values.as_dense()?.integers()?.map(|value| integer_bits(&value, width)).collect(),
            None => Vec::new(),
        };
        let mut cases = Vec::new();
        let arguments = segments(rest, sizes("case_operand_segments").unwrap_or_default())?;
        for (index, to) in successors.enumerate() {
            // A splat is stored once.
            let value = values.get(index).or(values.first())?;
            cases.push((value.clone(), self.edge(to, arguments.get(index)?)?));
        }
        Some(Exit::Switch { selector, cases, default: first })
    }

    pub(super) fn conditional(&mut self, op: Op<'m>, operands: &[ValueId], ty: &Type) -> Read<ValueId> {
        if self.depth >= limits::PROOF_NESTING {
            return Err(self.beyond(&format!("more than {} levels of nesting", limits::PROOF_NESTING)));
        }
        let &[condition] = operands else { return Err(self.unknown(op)) };
        let [then, otherwise, join] = [(); 3].map(|()| self.builder.new_block());
        self.builder.exit(Exit::branch(condition, then, otherwise))?;
        self.depth += 1;
        let mut incoming = Vec::new();
        for (index, start) in [then, otherwise].into_iter().enumerate() {
            self.builder.block = start;
            let yielded = match op.region(index).and_then(ir::Region::entry) {
                Some(block) => self.up_to_terminator(block)?.1,
                None => Vec::new(),
            };
            let value = self.packed(&yielded)?;
            incoming.push((self.builder.block, value));
            self.builder.exit(Exit::Jump(join))?;
        }
        self.depth -= 1;
        (self.builder.block, self.builder.span) = (join, heading(op));
        self.phi(incoming, ty)
    }

    pub(super) fn call(&mut self, op: Op, operands: &[ValueId], ty: &Type) -> Read<ValueId> {
        let name =
            op.attr("callee").and_then(Attr::as_symbol).ok_or_else(|| self.beyond("indirect calls"))?;
        let declaration = self.symbols.get(&(self.function.parent().map(Op::id), name)).copied();
        let holders: Vec<Op> = [op].into_iter().chain(declaration).collect();
        let mut arguments = operands.to_vec();
        let mut attributes = function_attributes(op);
        attributes.0.extend(declaration.into_iter().flat_map(|it| function_attributes(it).0));
        for &holder in &holders {
            for (index, argument) in arguments.iter_mut().enumerate() {
                *argument = value_attributes(&self.builder, holder, "arg_attrs", index)?
                    .apply(&mut self.builder, *argument)?;
            }
        }
        let is_defined = declaration.is_some_and(|it| it.body().is_some());
        let mut callee = attributes.callee(&mut self.builder, name, &arguments, is_defined)?;
        callee.promises.push(format!("cc {}", enum_value(op, "CConv").unwrap_or(0)).into());
        let result = self.builder.emit(Operation::Call(Box::new(callee)), flags(op), &arguments, Some(ty))?;
        let mut results = Vec::new();
        for index in 0..op.results().len() {
            let is_alone = op.results().len() == 1;
            let mut value =
                if is_alone { result } else { self.builder.extract_value(result, &[index as u32])? };
            for &holder in &holders {
                value = value_attributes(&self.builder, holder, "res_attrs", index)?
                    .apply(&mut self.builder, value)?;
            }
            results.push(value);
        }
        self.packed(&results)
    }
}
