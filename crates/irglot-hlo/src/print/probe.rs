//! Prints a module with one more result: the line of the instruction that first made a NaN, or 0.
//!
//! Each computation that runs as a call, a branch or a loop gets a twin, which returns its own such line beside its
//! result. Any other, such as a fusion's or a reducer, counts as part of the instruction that names it.

use std::fmt::{self, Write};
use std::io;

use super::{PrintOptions, Printer};
use crate::grammar::HEADER;
use crate::semantics::{custom_call_target, manual_input};
use crate::text::joined;
use crate::{Alias, Attribute, Computation, ElementType, Instruction, Module, Opcode, Shape};

impl Module {
    /// Writes the module with one more result, last: the line of the instruction that first made a NaN, or with
    /// `infinities` that too. The module must be valid.
    #[doc(hidden)]
    pub fn print_probed(&self, infinities: bool, out: &mut dyn io::Write) -> io::Result<()> {
        let options = PrintOptions::new();
        let names =
            self.computations().map(Computation::name).chain(self.instructions().map(Instruction::name));
        let taken = names.filter_map(|name| name.strip_prefix("probe")).map(|rest| rest.len() + 1).max();
        let mut probe = Probe {
            printer: Printer::new(self, &options, out),
            infinities,
            prefix: format!("probe{}", "_".repeat(taken.unwrap_or(0))),
            count: 0,
            has_checks: Vec::new(),
        };
        let _failure_is_in_the_output = probe.module().and_then(|()| probe.printer.out.flush());
        probe.printer.out.error.map_or(Ok(()), Err)
    }
}

struct Probe<'m, 'o> {
    printer: Printer<'m, 'o>,
    infinities: bool,
    /// What no name in the module starts with.
    prefix: String,
    count: usize,
    /// By computation: whether anything that it runs can make a NaN.
    has_checks: Vec<bool>,
}

/// The names of a `pred[]`, and of the line to report if that holds.
type Finding = (String, String);

/// Whether the instruction's computations run as its control flow. The body of a `shard_map` has the shapes of one
/// device, so it counts as part of the custom call that ends it.
fn is_control_flow(instruction: Instruction<'_>) -> bool {
    matches!(instruction.opcode(), Opcode::Call | Opcode::Conditional | Opcode::While)
        && !is_manual(instruction)
}

fn is_manual(instruction: Instruction<'_>) -> bool {
    let is_body = |callee: Computation<'_>| callee.name().starts_with("xla.sdy.manual_computation_body");
    instruction.opcode() == Opcode::Call
        && (manual_input(instruction).is_some() || instruction.called_computations().any(is_body))
}

/// Whether its result may hold a NaN that is not simply a constant's, or an earlier instruction's.
fn is_checked(instruction: Instruction<'_>) -> bool {
    use Opcode::*;
    let can_make = match instruction.opcode() {
        Parameter | Constant | Iota | Broadcast | Reshape | Transpose | Slice | DynamicSlice | Reverse
        | Copy | Bitcast => false,
        Tuple | GetTupleElement | OptBarrier | AddDependency | Domain | Call | Conditional | While => false,
        AsyncStart
        | AsyncUpdate
        | AllGatherStart
        | AllReduceStart
        | CollectivePermuteStart
        | CopyStart
        | Send
        | Recv => false,
        CustomCall => irglot_shapes::CustomCall::makes_values(custom_call_target(instruction)),
        _ => true,
    };
    can_make && holds_floats(instruction.shape())
}

fn holds_floats(shape: &Shape) -> bool {
    shape.leaves().any(|leaf| leaf.element_type().is_some_and(|element| element.real_part().is_float()))
}

fn with_line(shape: &Shape) -> Shape {
    Shape::tuple([shape.clone(), Shape::scalar(ElementType::S32)])
}

/// The members of the entry's result, and then the line.
fn entry_result(shape: &Shape) -> Shape {
    let members = shape.members().unwrap_or(std::slice::from_ref(shape));
    Shape::tuple(members.iter().cloned().chain([Shape::scalar(ElementType::S32)]))
}

impl<'m> Probe<'m, '_> {
    fn module(&mut self) -> fmt::Result {
        let module = self.printer.module;
        for computation in module.computations() {
            let runs_checks =
                |it: Instruction<'_>| it.called_computations().any(|callee| self.checks(callee));
            let has_checks = computation
                .instructions()
                .any(|it| is_checked(it) || (is_control_flow(it) && runs_checks(it)));
            self.has_checks.push(has_checks);
        }
        self.header()?;
        self.printer.frame_tables()?;
        self.begin("any")?;
        let operands = [0, 1].map(|number| self.add("pred[]", format_args!("parameter({number})")));
        let [left, right] = operands;
        self.end("pred[]", format_args!("or({}, {})", left?, right?))?;

        let (is_folded, (is_plain, has_twin)) =
            (module.folded_computations(module.instructions()), self.uses());
        for computation in module.computations() {
            let index = computation.id().index();
            if is_plain[index] {
                self.printer.name_instructions(computation);
            }
            if is_plain[index] && !is_folded[index] {
                self.printer.comparators(computation)?;
                self.printer.computation(computation)?;
            }
            if has_twin[index] {
                self.twin(computation)?;
            }
        }
        Ok(())
    }

    fn checks(&self, computation: Computation<'_>) -> bool {
        self.has_checks.get(computation.id().index()) == Some(&true)
    }

    fn is_followed(&self, instruction: Instruction<'_>) -> bool {
        is_control_flow(instruction) && instruction.called_computations().any(|callee| self.checks(callee))
    }

    /// By computation: whether it is needed as it is, and whether its twin is.
    fn uses(&self) -> (Vec<bool>, Vec<bool>) {
        let module = self.printer.module;
        let mut is_plain = vec![false; module.computations().len()];
        let mut has_twin: Vec<bool> = module.computations().map(Computation::is_entry).collect();
        for computation in module.computations().rev() {
            let (plain, twin) = (is_plain[computation.id().index()], has_twin[computation.id().index()]);
            for caller in computation.instructions() {
                for callee in caller.called_computations() {
                    let is_condition = caller.attributes().computation("condition") == Some(callee.id());
                    let follows = self.is_followed(caller) && (!is_condition || self.checks(callee));
                    has_twin[callee.id().index()] |= twin && follows;
                    is_plain[callee.id().index()] |= plain || (twin && !follows);
                }
            }
        }
        (is_plain, has_twin)
    }

    fn header(&mut self) -> fmt::Result {
        let module = self.printer.module;
        let was_tuple =
            module.entry().and_then(Computation::root).is_some_and(|root| root.shape().members().is_some());
        write!(self.printer.out, "HloModule {}", module.name())?;
        for (name, value) in
            HEADER.iter().filter_map(|field| Some((field.name, module.header().get(field.name)?)))
        {
            let within_tuple = |alias: &Alias| Alias { output: vec![0], ..alias.clone() };
            let value = match value {
                Attribute::Signature(parameters, result) => {
                    Attribute::Signature(parameters.clone(), entry_result(result))
                }
                Attribute::Aliasing(aliases) if !was_tuple => {
                    Attribute::Aliasing(aliases.iter().map(within_tuple).collect())
                }
                Attribute::Bools(flags) if name.ends_with("to_output") && flags.len() > 1 => {
                    Attribute::Bools([&flags[..], &[true]].concat())
                }
                other => other.clone(),
            };
            write!(self.printer.out, ", {name}={value}")?;
        }
        self.printer.out.write_char('\n')
    }

    fn begin(&mut self, name: &str) -> fmt::Result {
        writeln!(self.printer.out, "\n%{}.{name} {{", self.prefix)
    }

    /// Adds an instruction, and gives its name.
    fn add(&mut self, shape: impl fmt::Display, operation: fmt::Arguments<'_>) -> Result<String, fmt::Error> {
        self.count += 1;
        let name = format!("%{}.{}", self.prefix, self.count);
        writeln!(self.printer.out, "  {name} = {shape} {operation}").map(|()| name)
    }

    /// Adds the root.
    fn end(&mut self, shape: impl fmt::Display, operation: fmt::Arguments<'_>) -> fmt::Result {
        self.count += 1;
        writeln!(self.printer.out, "  ROOT %{}.{} = {shape} {operation}\n}}", self.prefix, self.count)
    }

    fn member(&mut self, tuple: &str, index: usize, shape: impl fmt::Display) -> Result<String, fmt::Error> {
        self.add(shape, format_args!("get-tuple-element({tuple}), index={index}"))
    }

    fn name_of(&self, instruction: Instruction<'_>) -> String {
        format!("%{}", self.printer.names[instruction.id().index()])
    }

    fn twin_name(&self, computation: Computation<'_>) -> String {
        format!("%{}.of.{}", self.prefix, computation.name())
    }

    fn twin(&mut self, computation: Computation<'m>) -> fmt::Result {
        let Some(root) = computation.root() else { return Ok(()) };
        self.printer.name_instructions(computation);
        self.printer.comparators(computation)?;
        for instruction in computation.instructions() {
            if instruction.opcode() == Opcode::While && self.is_followed(instruction) {
                self.loop_computations(instruction)?;
            }
        }
        match computation.is_entry() {
            true => writeln!(self.printer.out, "\nENTRY %{} {{", computation.name())?,
            false => writeln!(self.printer.out, "\n{} {{", self.twin_name(computation))?,
        }
        let mut findings = Vec::new();
        for instruction in computation.instructions() {
            if self.is_followed(instruction) {
                findings.push(self.control_flow(instruction)?);
                continue;
            }
            self.printer.instruction(instruction, false)?;
            if is_checked(instruction)
                || (computation.is_entry() && instruction.opcode() == Opcode::Parameter)
            {
                self.check(instruction, &mut findings)?;
            }
        }
        let (line, result) = (self.first_of(findings)?, self.name_of(root));
        let Some(members) = root.shape().members().filter(|_| computation.is_entry()) else {
            return self.end(with_line(root.shape()), format_args!("tuple({result}, {line})"));
        };
        let mut results = Vec::new();
        for (index, shape) in members.iter().enumerate() {
            results.push(self.member(&result, index, shape)?);
        }
        results.push(line);
        self.end(entry_result(root.shape()), format_args!("tuple({})", results.join(", ")))
    }

    /// The line of the first finding that holds, or 0.
    fn first_of(&mut self, findings: Vec<Finding>) -> Result<String, fmt::Error> {
        let none = self.add("s32[]", format_args!("constant(0)"))?;
        findings.iter().rev().try_fold(none, |later, (holds, line)| {
            self.add("s32[]", format_args!("select({holds}, {line}, {later})"))
        })
    }

    /// The finding in a result that ends with a line.
    fn finding_in(&mut self, tuple: &str) -> Result<Finding, fmt::Error> {
        let (line, none) = (self.member(tuple, 1, "s32[]")?, self.add("s32[]", format_args!("constant(0)"))?);
        Ok((self.add("pred[]", format_args!("compare({line}, {none}), direction=NE"))?, line))
    }

    fn check(&mut self, instruction: Instruction<'m>, findings: &mut Vec<Finding>) -> fmt::Result {
        let line = self.printer.module.source().line_number(instruction.data().span.start());
        let mut pending = vec![(self.name_of(instruction), instruction.shape())];
        while let Some((name, shape)) = pending.pop() {
            for (index, member) in
                shape.members().unwrap_or_default().iter().enumerate().filter(|(_, it)| holds_floats(it))
            {
                pending.push((self.member(&name, index, member)?, member));
            }
            let Some(array) = shape.as_array().filter(|_| holds_floats(shape)) else { continue };
            let flags = Shape::array(ElementType::Pred, array.dims.clone());
            let mut is_bad = self.is_bad(&name, shape, &flags)?;
            // A NaN that a program names on purpose is often converted on its way.
            if let Some(operand) = instruction
                .operand(0)
                .filter(|it| instruction.opcode() == Opcode::Convert && holds_floats(it.shape()))
            {
                let was_bad = self.is_bad(&self.name_of(operand), operand.shape(), &flags)?;
                let was_good = self.add(&flags, format_args!("not({was_bad})"))?;
                is_bad = self.add(&flags, format_args!("and({is_bad}, {was_good})"))?;
            }
            if array.rank() > 0 {
                let (no, any) =
                    (self.add("pred[]", format_args!("constant(false)"))?, format!("%{}.any", self.prefix));
                let all = joined(0..array.rank(), ",");
                is_bad = self.add(
                    "pred[]",
                    format_args!("reduce({is_bad}, {no}), dimensions={{{all}}}, to_apply={any}"),
                )?;
            }
            findings.push((is_bad, self.add("s32[]", format_args!("constant({line})"))?));
        }
        Ok(())
    }

    /// For each element, whether it is one of those that are looked for.
    fn is_bad(&mut self, name: &str, shape: &Shape, flags: &Shape) -> Result<String, fmt::Error> {
        let Some(array) = shape.as_array().filter(|_| self.infinities) else {
            return self.add(flags, format_args!("compare({name}, {name}), direction=NE"));
        };
        let is_finite = if array.element.is_complex() {
            let part = Shape::array(array.element.real_part(), array.dims.clone());
            let (real, imaginary) = (
                self.add(&part, format_args!("real({name})"))?,
                self.add(&part, format_args!("imag({name})"))?,
            );
            let [real, imaginary] =
                [real, imaginary].map(|part| self.add(flags, format_args!("is-finite({part})")));
            self.add(flags, format_args!("and({}, {})", real?, imaginary?))?
        } else {
            self.add(flags, format_args!("is-finite({name})"))?
        };
        self.add(flags, format_args!("not({is_finite})"))
    }

    /// Runs the twins in place of an instruction's computations, and gives its name to their result.
    fn control_flow(&mut self, instruction: Instruction<'m>) -> Result<Finding, fmt::Error> {
        let operands: Vec<String> = instruction.operands().map(|operand| self.name_of(operand)).collect();
        let callees: Vec<String> =
            instruction.called_computations().map(|callee| self.twin_name(callee)).collect();
        let earlier: Vec<String> =
            instruction.control_predecessors().map(|earlier| self.name_of(earlier)).collect();
        let order = if earlier.is_empty() {
            String::new()
        } else {
            format!(", control-predecessors={{{}}}", earlier.join(", "))
        };
        let (shape, operands) = (with_line(instruction.shape()), operands.join(", "));
        let result = match (instruction.opcode(), &callees[..]) {
            (Opcode::While, _) => {
                let state = self.loop_state(instruction);
                let first = self.next_state(instruction, &operands, Vec::new())?;
                let first = self.add(&state, format_args!("tuple({first})"))?;
                let name = format!("%{}.loop.{}", self.prefix, instruction.id().index());
                self.add(
                    state,
                    format_args!("while({first}), condition={name}.condition, body={name}.body{order}"),
                )?
            }
            (Opcode::Call, _) => {
                self.add(shape, format_args!("call({operands}), to_apply={}{order}", callees.join("")))?
            }
            (_, [yes, no])
                if instruction.operand(0).and_then(|it| it.shape().element_type())
                    == Some(ElementType::Pred) =>
            {
                self.add(
                    shape,
                    format_args!(
                        "conditional({operands}), true_computation={yes}, false_computation={no}{order}"
                    ),
                )?
            }
            _ => self.add(
                shape,
                format_args!(
                    "conditional({operands}), branch_computations={{{}}}{order}",
                    callees.join(", ")
                ),
            )?,
        };
        let name = self.name_of(instruction);
        writeln!(
            self.printer.out,
            "  {name} = {} get-tuple-element({result}), index=0",
            instruction.shape()
        )?;
        self.finding_in(&result)
    }

    fn part_of_loop(&self, instruction: Instruction<'m>, name: &str) -> Result<Computation<'m>, fmt::Error> {
        Ok(self.printer.module.computation(instruction.attributes().computation(name).ok_or(fmt::Error)?))
    }

    /// A condition can return nothing but its verdict. One that may make a NaN is therefore run before the loop and at
    /// the end of each turn, and its verdict joins the state.
    fn moves_condition(&self, instruction: Instruction<'m>) -> bool {
        self.part_of_loop(instruction, "condition").is_ok_and(|condition| self.checks(condition))
    }

    fn loop_state(&self, instruction: Instruction<'m>) -> Shape {
        let verdict = self.moves_condition(instruction).then(|| Shape::scalar(ElementType::Pred));
        Shape::tuple(
            [instruction.shape().clone(), Shape::scalar(ElementType::S32)].into_iter().chain(verdict),
        )
    }

    /// The members of the new state, given the loop's own and what has been found so far.
    fn next_state(
        &mut self,
        instruction: Instruction<'m>,
        own: &str,
        mut findings: Vec<Finding>,
    ) -> Result<String, fmt::Error> {
        if !self.moves_condition(instruction) {
            return Ok(format!("{own}, {}", self.first_of(findings)?));
        }
        let condition = self.twin_name(self.part_of_loop(instruction, "condition")?);
        let tested = self.add("(pred[], s32[])", format_args!("call({own}), to_apply={condition}"))?;
        findings.push(self.finding_in(&tested)?);
        Ok(format!("{own}, {}, {}", self.first_of(findings)?, self.member(&tested, 0, "pred[]")?))
    }

    fn loop_computations(&mut self, instruction: Instruction<'m>) -> fmt::Result {
        let (own, state, id) = (instruction.shape(), self.loop_state(instruction), instruction.id().index());
        self.begin(&format!("loop.{id}.condition"))?;
        let parameter = self.add(&state, format_args!("parameter(0)"))?;
        if self.moves_condition(instruction) {
            self.end("pred[]", format_args!("get-tuple-element({parameter}), index=2"))?;
        } else {
            let (before, condition) =
                (self.member(&parameter, 0, own)?, self.part_of_loop(instruction, "condition")?.name());
            self.end("pred[]", format_args!("call({before}), to_apply=%{condition}"))?;
        }

        self.begin(&format!("loop.{id}.body"))?;
        let parameter = self.add(&state, format_args!("parameter(0)"))?;
        let (before, body) =
            (self.member(&parameter, 0, own)?, self.twin_name(self.part_of_loop(instruction, "body")?));
        let turn = self.add(with_line(own), format_args!("call({before}), to_apply={body}"))?;
        let (after, findings) =
            (self.member(&turn, 0, own)?, vec![self.finding_in(&parameter)?, self.finding_in(&turn)?]);
        let next = self.next_state(instruction, &after, findings)?;
        self.end(state, format_args!("tuple({next})"))
    }
}
