//! Statements and instructions.

use std::str::FromStr;
use std::sync::LazyLock;

use foldhash::HashMap;
use irglot_syntax::Diagnostic;

use super::expression::is_constant_name;
use super::{Parsed, Parser};
use crate::ast::{Comparison, Flag, Flags, FloatCondition, FloatType, Function, Instruction, IntCondition};
use crate::ast::{Memory, Operation};
use crate::codes;
use crate::lexer::TokenKind;

static OPERATIONS: LazyLock<HashMap<&str, Operation>> =
    LazyLock::new(|| Operation::all().map(|operation| (operation.opcode(), operation)).collect());

const MEMORY_OPCODES: [&str; 6] = ["alloca", "load", "store", "getelementptr", "gep", "inttoptr"];
const CONTROL_OPCODES: [&str; 3] = ["br", "switch", "phi"];

fn bare(operation: Operation) -> Instruction {
    Instruction { operation, flags: Flags::default(), operands: Vec::new(), result_type: None, copy_of: None }
}

impl Parser<'_, '_> {
    /// statement ::= label | (register '=')? instruction
    pub(super) fn statement(&mut self) -> Parsed<()> {
        let first = self.token;
        if first.kind == TokenKind::Label {
            let label = Operation::Label(self.bump().text.trim_end_matches(':').into());
            return self.define(None, first.span, bare(label));
        }
        let name = (first.kind == TokenKind::Register).then(|| self.bump());
        if name.is_some() {
            self.expect("=")?;
        }
        let instruction = self.instruction()?;
        if name.is_some() && !instruction.operation.has_result() {
            let message = format!("`{}` has no result to name", instruction.operation.opcode());
            return Err(Diagnostic::syntax(codes::SYNTAX, first.span, message));
        }
        self.define(name, first.span.to(self.previous), instruction)
    }

    /// instruction ::= opcode flag* head operands tail flag* | typed-operand
    fn instruction(&mut self) -> Parsed<Instruction> {
        let word = self.token.text;
        let is_function = self.at_call() && Function::from_word(word).is_some();
        let Some(operation) = OPERATIONS.get(word).filter(|_| !is_function) else { return self.copy() };
        self.bump();
        let mut instruction = bare(operation.clone());
        if !operation.has_trailing_flags() {
            self.flags(&mut instruction);
        }
        self.head(&mut instruction)?;
        self.operands(&mut instruction)?;
        self.tail(&mut instruction)?;
        if operation.has_trailing_flags() {
            self.flags(&mut instruction);
        }
        Ok(instruction)
    }

    fn copy(&mut self) -> Parsed<Instruction> {
        let token = self.token;
        let word = token.text;
        let missing = match word {
            _ if MEMORY_OPCODES.contains(&word) => Some("memory"),
            _ if CONTROL_OPCODES.contains(&word) => Some("control flow"),
            _ => None,
        };
        if let Some(missing) = missing {
            let message = format!("`{word}` is not supported: irglot does not model {missing}");
            return Err(Diagnostic::syntax(codes::UNSUPPORTED, token.span, message));
        }
        let is_integer_type =
            word.starts_with('i') && word[1..].starts_with(|next: char| next.is_ascii_digit());
        let starts_operand = is_integer_type
            || self.at_call()
            || is_constant_name(word)
            || word.starts_with(|first: char| first.is_ascii_uppercase())
            || FloatType::from_word(word).is_some()
            || Function::from_word(word).is_some()
            || matches!(word, "ptr" | "true" | "false" | "undef" | "poison" | "null");
        if token.kind == TokenKind::Word && !starts_operand {
            let error = Diagnostic::syntax(
                codes::UNKNOWN_NAME,
                token.span,
                format!("there is no instruction `{word}`"),
            );
            return Err(error.with_suggestion(word, OPERATIONS.keys().copied()));
        }
        match self.typed_operand() {
            Ok(operand) => Ok(Instruction { operands: vec![operand], ..bare(Operation::Copy) }),
            Err(error)
                if self.token.span == token.span && error.code() == codes::SYNTAX && !is_integer_type =>
            {
                Err(self.expected("an instruction"))
            }
            Err(error) => Err(error),
        }
    }

    fn flags(&mut self, instruction: &mut Instruction) {
        let allowed = instruction.operation.allowed_flags();
        while let Some(flag) =
            self.eat_keyword(|word| Flag::from_word(word).filter(|flag| allowed.contains(flag)))
        {
            instruction.flags = instruction.flags.with(flag);
        }
    }

    /// head ::= condition? (icmp) | condition (fcmp) | type? (scmp, ucmp) | type? global (call)
    fn head(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        match &mut instruction.operation {
            Operation::ICmp(comparison) => {
                if let Some(condition) = self.eat_keyword(IntCondition::from_word) {
                    *comparison = Comparison::Known(condition);
                } else if self.token.kind == TokenKind::Word && self.token.text.starts_with("CC") {
                    *comparison = Comparison::Named(self.bump().text.into());
                }
            }
            Operation::FCmp(condition) => {
                let read = self.eat_keyword(FloatCondition::from_word);
                *condition = read.ok_or_else(|| self.expected("a float condition such as `oeq`"))?;
            }
            Operation::ThreeWay(_) => instruction.result_type = self.optional_type()?,
            Operation::Call { callee, .. } => {
                instruction.result_type = self.optional_type()?;
                if self.token.kind != TokenKind::Global {
                    return Err(self.expected("a function such as `@f`"));
                }
                *callee = self.bump().text.into();
            }
            _ => {}
        }
        Ok(())
    }

    /// operands ::= typed-operand (',' typed-operand)*, in parentheses for `call` and `assume`
    fn operands(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        let operation = &instruction.operation;
        if let Operation::Call { .. } = operation {
            self.expect("(")?;
            instruction.operands = self.list(")", Self::typed_operand)?;
            return Ok(());
        }
        if *operation == Operation::Assume {
            self.expect("(")?;
            instruction.operands = vec![self.typed_operand()?];
            return self.expect(")");
        }
        instruction.operands.reserve_exact(operation.arity());
        for index in 0..operation.arity() {
            if index > 0 {
                self.expect(",")?;
            }
            let is_untyped = index > 0 && matches!(operation, Operation::ICmp(_) | Operation::FCmp(_));
            instruction.operands.push(if is_untyped { self.operand(None)? } else { self.typed_operand()? });
        }
        Ok(())
    }

    /// tail ::= ('to'? type)? (casts) | (',' integer)* (indices, masks) | (flag | 'memory(' access ')')* (call)
    fn tail(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        match &mut instruction.operation {
            Operation::Cast(_) if self.eat("to") => {
                instruction.result_type = Some(self.optional_type()?.ok_or_else(|| self.expected("a type"))?);
            }
            Operation::Cast(_) if !self.token.starts_line => {
                instruction.result_type = self.optional_type()?
            }
            Operation::ExtractValue(indices) | Operation::InsertValue(indices) => {
                *indices = self.indices()?
            }
            Operation::ShuffleVector(mask) => *mask = self.indices()?,
            Operation::Call { .. } => {
                self.flags(instruction);
                if let (true, Operation::Call { memory, .. }) =
                    (self.eat("memory"), &mut instruction.operation)
                {
                    self.expect("(")?;
                    let access = self.eat_keyword(Memory::from_word);
                    *memory =
                        access.ok_or_else(|| self.expected("`none`, `read`, `write` or `readwrite`"))?;
                    self.expect(")")?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn indices<T: FromStr>(&mut self) -> Parsed<Vec<T>> {
        let mut indices = Vec::new();
        self.expect(",")?;
        loop {
            let sign = if self.eat("-") { "-" } else { "" };
            let index = self.eat_keyword(|digits| format!("{sign}{digits}").parse().ok());
            indices.push(index.ok_or_else(|| self.expected("an index"))?);
            if !self.eat(",") {
                return Ok(indices);
            }
        }
    }
}
