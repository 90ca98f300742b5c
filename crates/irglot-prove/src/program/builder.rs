//! Making a function, one checked instruction at a time.

use std::cmp::Ordering;

use irglot_syntax::{Span, limits};

use super::types::member_at;
use super::{Block, BlockId, Cast, Definition, Exit, Flags, Function, Instruction, Operation, Read, Type};
use super::{Value, ValueId, lane_count, lane_width};
use crate::codes::{ill_typed, unsupported};
use crate::term::Bits;

pub(crate) struct Builder {
    function: Function,
    spell: fn(&Type) -> String,
    /// Where instructions go.
    pub block: BlockId,
    /// What new values point at.
    pub span: Span,
}

impl Builder {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn new(span: Span, spell: fn(&Type) -> String) -> Self {
        let function =
            Function { span, values: Vec::new(), blocks: Vec::new(), order: Vec::new(), doubt: None };
        let mut builder = Self { function, spell, block: Self::ENTRY, span };
        builder.new_block();
        builder
    }

    pub fn ty(&self, value: ValueId) -> &Type {
        &self.function[value].ty
    }

    pub fn name(&mut self, value: ValueId, name: impl Into<Box<str>>) {
        self.function.values[value.0 as usize].name = Some(name.into());
    }

    /// Says that a counterexample may not be real, because of what is being built.
    pub fn doubt(&mut self, why: String) {
        self.function.doubt.get_or_insert((self.span, why));
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block { body: Vec::new(), exit: Exit::Unreachable, exit_span: self.span });
        BlockId(self.function.blocks.len() as u32 - 1)
    }

    pub fn exit(&mut self, exit: Exit) -> Read<()> {
        if let Exit::Switch { selector, cases, .. } = &exit {
            let ty = self.ty(*selector);
            if !matches!(ty, Type::Int(width) if cases.iter().all(|(case, _)| case.width() == *width)) {
                return Err(ill_typed(self.span, format!("this cannot branch on `{}`", (self.spell)(ty))));
            }
        }
        let block = &mut self.function.blocks[self.block.0 as usize];
        (block.exit, block.exit_span) = (exit, self.span);
        Ok(())
    }

    fn add(&mut self, ty: Type, definition: Definition) -> ValueId {
        self.function.values.push(Value { name: None, span: self.span, ty, definition });
        ValueId(self.function.values.len() as u32 - 1)
    }

    pub fn input(&mut self, index: usize, ty: Type) -> ValueId {
        self.add(ty, Definition::Input(index))
    }

    /// `bits`, wrapped to the width of the lanes, in every lane of a scalar or a vector.
    pub fn constant(&mut self, ty: Type, bits: &Bits) -> ValueId {
        let bits = bits.resize(lane_width(ty.element()));
        self.add(ty, Definition::Constant(bits))
    }

    pub fn number(&mut self, ty: Type, number: u32) -> ValueId {
        self.constant(ty, &Bits::new(32, number.into()))
    }

    pub fn zero(&mut self, ty: Type) -> ValueId {
        self.add(ty, Definition::Zero)
    }

    pub fn undef(&mut self, ty: Type) -> ValueId {
        self.add(ty, Definition::Undef)
    }

    pub fn poison(&mut self, ty: Type) -> ValueId {
        self.add(ty, Definition::Poison)
    }

    /// A vector, an array or a struct of these members.
    pub fn aggregate(&mut self, ty: Type, members: Vec<ValueId>) -> Read<ValueId> {
        let found = members.iter().map(|&member| self.ty(member));
        let fits = match &ty {
            Type::Vector(count, element) | Type::Array(count, element) => {
                found.eq(std::iter::repeat_n(&**element, *count as usize))
            }
            Type::Struct(expected) => found.eq(expected),
            _ => false,
        };
        if !fits {
            return Err(ill_typed(
                self.span,
                format!("these are not the members of `{}`", (self.spell)(&ty)),
            ));
        }
        Ok(self.add(ty, Definition::Aggregate(members)))
    }

    /// Stands for a value that [`Self::resolve`] will supply.
    pub fn forward(&mut self, ty: Type) -> ValueId {
        self.add(ty, Definition::Forward(None))
    }

    pub fn resolve(&mut self, forward: ValueId, value: ValueId) -> Read<()> {
        self.expect(value, self.ty(forward), self.function[forward].span)?;
        self.function.values[forward.0 as usize].definition = Definition::Forward(Some(value));
        Ok(())
    }

    pub fn expect(&self, value: ValueId, expected: &Type, span: Span) -> Read<()> {
        if self.ty(value) == expected {
            return Ok(());
        }
        let (expected, found) = ((self.spell)(expected), (self.spell)(self.ty(value)));
        Err(ill_typed(span, format!("expected `{expected}`, found `{found}`")))
    }

    /// The lanes of a constant scalar or vector, with `None` for undef and poison.
    pub fn literal(&self, value: ValueId) -> Option<Vec<Option<Bits>>> {
        let Value { ty, definition, .. } = &self.function[value];
        let lane = match definition {
            Definition::Constant(bits) => Some(bits.clone()),
            Definition::Zero => Some(Bits::zero(ty.element().width()?)),
            Definition::Undef | Definition::Poison => None,
            Definition::Aggregate(members) if matches!(ty, Type::Vector(..)) => {
                return members.iter().map(|&member| self.literal(member)?.pop()).collect();
            }
            _ => return None,
        };
        Some(vec![lane; lane_count(ty)])
    }

    /// Adds an instruction whose operands give it its type.
    pub fn apply(&mut self, operation: Operation, operands: &[ValueId]) -> Read<ValueId> {
        self.emit(operation, Flags::NONE, operands, None)
    }

    pub fn emit(
        &mut self,
        operation: Operation,
        flags: Flags,
        operands: &[ValueId],
        declared: Option<&Type>,
    ) -> Read<ValueId> {
        if self.function.values.len() > limits::PROOF_VALUES {
            return Err(unsupported(
                self.span,
                format!("there are more than {} values", limits::PROOF_VALUES),
            ));
        }
        let types: Vec<&Type> = operands.iter().map(|&operand| self.ty(operand)).collect();
        let Some(ty) = operation.result_type(&types, declared) else {
            let types: Vec<String> = types.into_iter().map(self.spell).collect();
            let result = declared.map(|ty| format!(" and give `{}`", (self.spell)(ty))).unwrap_or_default();
            return Err(ill_typed(self.span, format!("this cannot take `({})`{result}", types.join(", "))));
        };
        let allowed = operation.allowed_flags(&ty);
        if let Some(word) = flags.words().find(|word| !allowed.words().any(|allowed| allowed == *word)) {
            return Err(ill_typed(self.span, format!("this does not take the flag `{word}`")));
        }
        if let Some(word) = flags.intersection(Flags::INEXACT).words().next()
            && operation.rounds()
        {
            self.doubt(format!("what `{word}` allows here is not defined exactly"));
        }
        let instruction = Instruction { operation, flags, operands: operands.to_vec() };
        let value = self.add(ty, Definition::Instruction(instruction));
        self.function.blocks[self.block.0 as usize].body.push(value);
        Ok(value)
    }

    /// Takes an integer to another width, or to its own.
    pub fn resize(&mut self, value: ValueId, ty: &Type, extension: Cast) -> Read<ValueId> {
        let operation = match self.ty(value).element().width().cmp(&ty.element().width()) {
            Ordering::Less => Operation::Cast(extension),
            Ordering::Equal => Operation::Copy,
            Ordering::Greater => Operation::Cast(Cast::Trunc),
        };
        self.emit(operation, Flags::NONE, &[value], Some(ty))
    }

    pub fn gather(
        &mut self,
        operands: &[ValueId],
        picks: impl IntoIterator<Item = usize>,
        ty: &Type,
    ) -> Read<ValueId> {
        self.emit(Operation::Gather(picks.into_iter().map(Some).collect()), Flags::NONE, operands, Some(ty))
    }

    /// An index past both vectors gives poison.
    pub fn shuffle(&mut self, a: ValueId, b: ValueId, mask: &[Option<usize>]) -> Read<ValueId> {
        let Type::Vector(count, element) = self.ty(a).clone() else {
            return Err(ill_typed(self.span, "only vectors can be shuffled".to_owned()));
        };
        self.expect(b, self.ty(a), self.span)?;
        let picks = mask.iter().map(|pick| pick.filter(|&lane| lane < 2 * count as usize)).collect();
        let ty = Type::Vector(mask.len() as u32, element);
        self.check_size(&ty)?;
        self.emit(Operation::Gather(picks), Flags::NONE, &[a, b], Some(&ty))
    }

    pub fn extract_value(&mut self, aggregate: ValueId, path: &[u32]) -> Read<ValueId> {
        let (start, ty) = self.member(aggregate, path)?;
        self.gather(&[aggregate], start..start + lane_count(&ty), &ty)
    }

    pub fn insert_value(&mut self, aggregate: ValueId, member: ValueId, path: &[u32]) -> Read<ValueId> {
        let (start, ty) = self.member(aggregate, path)?;
        self.expect(member, &ty, self.span)?;
        self.overwrite(aggregate, member, start)
    }

    /// `whole`, with the lanes of `part` from `start` on.
    pub fn overwrite(&mut self, whole: ValueId, part: ValueId, start: usize) -> Read<ValueId> {
        let ty = self.ty(whole).clone();
        let (count, replaced) = (lane_count(&ty), start..start + lane_count(self.ty(part)));
        if replaced.end > count {
            return Err(ill_typed(self.span, "this inserts past the end".to_owned()));
        }
        let pick = |lane| if replaced.contains(&lane) { count + lane - start } else { lane };
        self.gather(&[whole, part], (0..count).map(pick), &ty)
    }

    fn member(&self, aggregate: ValueId, path: &[u32]) -> Read<(usize, Type)> {
        let ty = self.ty(aggregate);
        let (start, member) = member_at(ty, path)
            .filter(|_| !path.is_empty())
            .ok_or_else(|| ill_typed(self.span, format!("`{}` has no such member", (self.spell)(ty))))?;
        Ok((start, member.clone()))
    }

    /// Readers pass each type through this before they use it.
    pub fn check_size(&self, ty: &Type) -> Read<()> {
        self.check_lanes(lane_count(ty))
    }

    pub fn check_lanes(&self, count: usize) -> Read<()> {
        if count > limits::PROOF_LANES {
            return Err(unsupported(
                self.span,
                format!("a value has more than {} elements", limits::PROOF_LANES),
            ));
        }
        Ok(())
    }

    /// Whether the last instruction of the block is `assume(false)`.
    pub fn ends_in_false_assumption(&self) -> bool {
        let last = self.function[self.block].body.last().map(|&last| &self.function[last].definition);
        matches!(last, Some(Definition::Instruction(Instruction { operation: Operation::Assume, operands, .. }))
            if self.literal(operands[0]) == Some(vec![Some(Bits::from_bool(false))]))
    }

    pub fn finish(mut self) -> Read<Function> {
        if self.function.blocks.len() > limits::PROOF_VALUES {
            return Err(unsupported(
                self.function.span,
                format!("there are more than {} blocks", limits::PROOF_VALUES),
            ));
        }
        self.function.resolve_forwards()?;
        self.function.order = self.function.sorted_blocks()?;
        self.function.check_dominance()?;
        Ok(self.function)
    }
}
