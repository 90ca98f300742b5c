//! The instructions that give values.

use irglot_syntax::Diagnostic;

use super::Parser;
use super::lexer::Kind;
use crate::codes::{self, ill_typed};
use crate::program::{
    Cast, Flag, Flags, FloatCondition, FloatOp, IntCondition, Operation, Read, Restriction,
};
use crate::program::{Rounding, Type, ValueId};

const MEMORY_OPCODES: &str = "alloca load store getelementptr gep inttoptr ptrtoaddr addrspacecast fence cmpxchg atomicrmw va_arg memset memcpy";
const CONTROL_OPCODES: &str =
    "invoke resume landingpad catchswitch catchpad catchret cleanuppad cleanupret callbr indirectbr";
const OPCODES: &str = "add sub mul sdiv udiv srem urem shl lshr ashr and or xor fneg fadd fsub fmul fdiv frem icmp \
    fcmp select phi freeze call trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint bitcast \
    extractelement insertelement shufflevector extractvalue insertvalue ret br switch unreachable";

/// The kinds of metadata that have no bearing on what an instruction does.
const HINTS: &str = "!dbg !prof !unpredictable !annotation !srcloc !nosanitize !llvm.loop !misexpect !pcsections \
    !DIAssignID !make.implicit !irr_loop !heapallocsite !memprof !callsite";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl Parser<'_, '_> {
    pub(super) fn flags(&mut self) -> Flags {
        std::iter::from_fn(|| self.tokens.eat_word(Flags::named)).fold(Flags::NONE, Flags::union)
    }

    /// instruction ::= (call | phi | aggregate-operation | opcode flag* condition? operands ('to' type)?) attachments
    pub(super) fn instruction(&mut self) -> Read<ValueId> {
        let opcode = self.tokens.next;
        for (opcodes, missing) in
            [(MEMORY_OPCODES, "memory"), (CONTROL_OPCODES, "exceptions or computed jumps")]
        {
            if is_among(opcodes, opcode.text) {
                return Err(self.beyond(&format!("{missing}, which `{}` needs", opcode.text)));
            }
        }
        let value = match opcode.text {
            "call" | "tail" | "musttail" | "notail" => return self.call(),
            "phi" => self.phi()?,
            "extractvalue" | "insertvalue" | "shufflevector" => self.aggregate_operation()?,
            "!range" | "assume_welldefined" if self.module.is_printout => self.printed_assumption()?,
            _ if self.module.is_printout && self.at_type() => {
                let copied = self.typed_value()?;
                self.builder.apply(Operation::Copy, &[copied])?
            }
            _ => self.plain_instruction()?,
        };
        self.attachments()?;
        Ok(value)
    }

    fn plain_instruction(&mut self) -> Read<ValueId> {
        let (before, opcode) = (self.tokens, self.tokens.bump());
        let mut flags = self.flags();
        let named = if self.module.is_printout { Operation::of_alive } else { Operation::of_instruction };
        let mut operation = match opcode.text {
            "icmp" => Operation::ICmp(self.condition(IntCondition::from_word)?),
            "fcmp" => Operation::FCmp(self.condition(FloatCondition::from_word)?),
            word if opcode.kind == Kind::Word => named(word).ok_or_else(|| {
                Diagnostic::syntax(codes::SYNTAX, opcode.span, format!("there is no instruction `{word}`"))
                    .with_suggestion(word, OPCODES.split(' '))
            })?,
            _ => return Err(before.expected("an instruction")),
        };
        let mut declared = matches!(operation, Operation::ThreeWay { .. }).then(|| self.ty()).transpose()?;
        let mut operands = vec![self.typed_value()?];
        let first = self.builder.ty(operands[0]).clone();
        while self.eat_comma() {
            operands.push(self.value_like(&first)?);
        }
        match operation {
            Operation::Cast(Cast::Trunc) if self.module.is_printout && !self.tokens.at("to") => {
                operation = Operation::Float(FloatOp::Round(Rounding::TowardZero));
            }
            Operation::Cast(_) => declared = Some(self.tokens.expect("to").and_then(|()| self.ty())?),
            _ => {}
        }
        if self.module.is_big_endian() && operation == Operation::Cast(Cast::Bitcast) {
            flags = flags.with(Flag::BigEndian);
        }
        self.builder.emit(operation, flags, &operands, declared.as_ref())
    }

    /// constant-expression ::= opcode flag* '(' typed-value (',' typed-value | 'to' type) ')'
    pub(super) fn constant_expression(&mut self) -> Read<ValueId> {
        let operation = self.condition(Operation::of_instruction)?;
        let mut flags = self.flags();
        self.tokens.expect("(")?;
        let mut operands = vec![self.typed_value()?];
        let declared = self.tokens.eat("to").then(|| self.ty()).transpose()?;
        if self.tokens.eat(",") {
            operands.push(self.typed_value()?);
        }
        self.tokens.expect(")")?;
        if self.module.is_big_endian() {
            flags = flags.with(Flag::BigEndian);
        }
        self.builder.emit(operation, flags, &operands, declared.as_ref())
    }

    fn condition<T>(&mut self, recognize: fn(&str) -> Option<T>) -> Read<T> {
        self.tokens.eat_word(recognize).ok_or_else(|| self.tokens.expected("a condition"))
    }

    /// Reads a comma that no attachment follows.
    fn eat_comma(&mut self) -> bool {
        self.tokens.at(",") && self.tokens.second().kind != Kind::Metadata && self.tokens.eat(",")
    }

    /// phi ::= 'phi' flag* type ('[' value ',' local ']'),+
    fn phi(&mut self) -> Read<ValueId> {
        self.tokens.bump();
        let (flags, ty) = (self.flags(), self.ty()?);
        let (mut operands, mut sources) = (Vec::new(), Vec::new());
        while operands.is_empty() || self.eat_comma() {
            self.tokens.expect("[")?;
            operands.push(self.value(&ty)?);
            self.tokens.expect(",")?;
            sources.push(self.block_name()?);
            self.tokens.expect("]")?;
        }
        self.builder.emit(Operation::Phi(sources), flags, &operands, Some(&ty))
    }

    /// aggregate-operation ::= 'extractvalue' typed-value (',' number)+
    ///                       | 'insertvalue' typed-value ',' typed-value (',' number)+
    ///                       | 'shufflevector' typed-value ',' typed-value (',' typed-value | (',' number)+)
    fn aggregate_operation(&mut self) -> Read<ValueId> {
        let opcode = self.tokens.bump().text;
        let first = self.typed_value()?;
        if opcode == "extractvalue" {
            let path = self.indices()?;
            return self.builder.extract_value(first, &path);
        }
        let second = self.tokens.expect(",").and_then(|()| self.typed_value())?;
        if opcode == "insertvalue" {
            let path = self.indices()?;
            return self.builder.insert_value(first, second, &path);
        }
        let mask: Vec<Option<usize>> = if self.tokens.second().text == "<" {
            let mask = self.tokens.expect(",").and_then(|()| self.typed_value())?;
            let not_constant = || ill_typed(self.builder.span, "the mask must be a constant".to_owned());
            let lanes = self.builder.literal(mask).ok_or_else(not_constant)?;
            lanes.into_iter().map(|lane| lane?.word().try_into().ok()).collect()
        } else {
            self.indices::<i64>()?.into_iter().map(|index| index.try_into().ok()).collect()
        };
        self.builder.shuffle(first, second, &mask)
    }

    fn indices<T: std::str::FromStr>(&mut self) -> Read<Vec<T>> {
        self.tokens.expect(",")?;
        let mut indices = vec![self.number()?];
        while self.eat_comma() {
            indices.push(self.number()?);
        }
        Ok(indices)
    }

    /// printed-assumption ::= 'assume_welldefined' typed-value
    ///                      | '!range' typed-value (',' typed-integer ',' typed-integer)+ (',' 'welldefined')?
    fn printed_assumption(&mut self) -> Read<ValueId> {
        let is_range = self.tokens.bump().text == "!range";
        let value = self.typed_value()?;
        if !is_range {
            self.builder.apply(Operation::WellDefined, &[value])?;
            return Ok(self.builder.zero(Type::Void));
        }
        let mut ranges = Vec::new();
        while self.tokens.second().text != "welldefined" && self.eat_comma() {
            let low = self.typed_integer()?;
            ranges.push((low, self.tokens.expect(",").and_then(|()| self.typed_integer())?));
        }
        let value = self.builder.apply(Operation::Restrict(Restriction::Ranges(ranges)), &[value])?;
        if self.eat_comma() && self.tokens.eat("welldefined") {
            return self.builder.apply(Operation::WellDefined, &[value]);
        }
        Ok(value)
    }

    /// attachments ::= (',' metadata-name metadata)*
    pub(super) fn attachments(&mut self) -> Read<()> {
        while self.tokens.eat(",") {
            self.hint()?;
        }
        Ok(())
    }

    pub(super) fn hint(&mut self) -> Read<()> {
        let kind = self.tokens.expect_kind(Kind::Metadata, "metadata")?.text;
        if !is_among(HINTS, kind) {
            return Err(self.beyond(&format!("`{kind}`")));
        }
        self.tokens.expect_kind(Kind::Metadata, "metadata")?;
        if self.tokens.at("{") || self.tokens.at("(") {
            self.tokens.skip_tree();
        }
        Ok(())
    }
}
