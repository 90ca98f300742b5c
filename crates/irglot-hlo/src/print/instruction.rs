//! One instruction's line.

use std::fmt::{self, Write};

use super::Printer;
use crate::attribute::PlainMetadata;
use crate::instruction::{PARAMETER_NUMBER, VALUE};
use crate::names::Name;
use crate::text::{joined, write_separator};
use crate::{Attribute, Instruction, Metadata, Module, Opcode};

const CONFIG: &str = "backend_config";

impl<'m> Printer<'m, '_> {
    pub(super) fn instruction(&mut self, instruction: Instruction<'m>, is_root: bool) -> fmt::Result {
        let data = instruction.data();
        self.out.write_str(if is_root { "  ROOT %" } else { "  %" })?;
        self.names[instruction.id().index()].write(&mut self.out)?;
        self.out.write_str(" = ")?;
        self.shape(data.shape, true)?;
        self.out.write_char(' ')?;
        match data.operation.wrapped {
            None => self.out.write_str(instruction.opcode().name())?,
            Some(_) => write!(self.out, "{}", data.operation)?,
        }
        self.out.write_char('(')?;
        self.operands(instruction)?;
        self.out.write_char(')')?;
        self.attributes(instruction)?;
        self.metadata(instruction)?;
        if let Some(config) = instruction.attributes().get(CONFIG) {
            write!(self.out, ", {CONFIG}={config}")?;
        }
        self.out.write_char('\n')
    }

    fn operands(&mut self, instruction: Instruction<'m>) -> fmt::Result {
        match instruction.opcode() {
            Opcode::Parameter => {
                self.out.write_str(itoa::Buffer::new().format(instruction.parameter_number().unwrap_or(0)))
            }
            Opcode::Constant => match instruction.literal() {
                Some(literal) if !(self.options.elide_constants && literal.is_large()) => {
                    write!(self.out, "{literal}")
                }
                _ => self.out.write_str("{...}"),
            },
            _ => instruction.operands().enumerate().try_for_each(|(index, operand)| {
                write_separator(&mut self.out, index)?;
                self.out.write_char('%')?;
                self.names[operand.id().index()].write(&mut self.out)
            }),
        }
    }

    fn attributes(&mut self, instruction: Instruction<'m>) -> fmt::Result {
        let (module, names) = (self.module, &self.names[..]);
        let own = instruction.attributes();
        if let Some(folded) = instruction.folded_attributes() {
            return write_attributes(&mut self.out, module, names, folded.into_iter());
        }
        if let Some(comparator) = self.comparators.get(&instruction.id()) {
            let is_own = |(name, _): &(&str, &Attribute)| matches!(*name, "dimensions" | "is_stable");
            write_attributes(&mut self.out, module, names, own.iter().filter(is_own))?;
            write!(self.out, ", to_apply=%{comparator}")?;
            return write_attributes(&mut self.out, module, names, own.iter().filter(|entry| !is_own(entry)));
        }
        let list = instruction.data().list;
        if module.list(list).has_calls || own.get("literal").is_some() {
            return write_attributes(&mut self.out, module, names, own.iter());
        }
        let text = self.lists[list.0 as usize].get_or_insert_with(|| {
            let mut text = String::new();
            let _ = write_attributes(&mut text, module, names, own.iter());
            text.into()
        });
        self.out.write_str(text)
    }

    fn metadata(&mut self, instruction: Instruction<'m>) -> fmt::Result {
        let written = self.module.source().slice(instruction.data().metadata);
        if let Some(plain) = PlainMetadata::of(written.as_bytes())
            && plain.frame <= self.module.frames.frames.len()
        {
            self.out.write_str(", metadata=")?;
            return self.out.write_str(written);
        }
        let Some(mut metadata) = instruction.metadata() else { return Ok(()) };
        let frame = &mut metadata.integers[Metadata::STACK_FRAME_ID];
        if !(1..=self.module.frames.frames.len() as i64).contains(&i64::from(*frame)) {
            *frame = 0;
        }
        if metadata.is_empty() {
            return Ok(());
        }
        self.out.write_str(", metadata={")?;
        metadata.write(&mut self.out)?;
        self.out.write_char('}')
    }
}

fn write_attributes<'a>(
    out: &mut impl Write,
    module: &Module,
    names: &[Name<'_>],
    attributes: impl Iterator<Item = (&'static str, &'a Attribute)>,
) -> fmt::Result {
    for (name, value) in attributes.filter(|(name, _)| !matches!(*name, CONFIG | VALUE | PARAMETER_NUMBER)) {
        [", ", name, "="].into_iter().try_for_each(|text| out.write_str(text))?;
        match value {
            Attribute::Word(word) => out.write_str(word),
            Attribute::Computation(id) => {
                out.write_char('%').and_then(|()| out.write_str(module.computation(*id).name()))
            }
            Attribute::Computations(ids) => {
                write!(
                    out,
                    "{{{}}}",
                    joined(ids.iter().map(|&id| format!("%{}", module.computation(id).name())), ", ")
                )
            }
            Attribute::Instructions(ids) => {
                write!(out, "{{%{}}}", joined(ids.iter().map(|id| names[id.index()]), ", %"))
            }
            _ => write!(out, "{value}"),
        }?;
    }
    Ok(())
}
