//! What the tools need to know of HLO.

mod cost;
mod partitioning;
mod provenance;

use std::fmt::Write;

pub(crate) use cost::custom_call_target;
use irglot_ir::semantics::{Extract, Header, Rewrite, Role, Spelling, Structure, plain_type_text};
use irglot_ir::{Attr, Op, Type, TypeKind, Value};
use irglot_syntax::{Span, with_stack};
pub(crate) use partitioning::manual_input;

use crate::{Attribute, Computation, Instruction, Module, Opcode};

impl Module {
    fn instruction_of(&self, op: Op<'_>) -> Option<Instruction<'_>> {
        op.results().next().map(|result| self.instruction(result.id()))
    }

    /// The position of the computation that a definition stands for.
    fn position_of(&self, definition: Op<'_>) -> Option<usize> {
        self.lowered().computations.binary_search(&definition.id()).ok()
    }

    /// An instruction's text without `ROOT`, unless it is written inside another.
    fn line_of(&self, op: Op<'_>) -> Option<&str> {
        let name = op.results().next().map(Value::span).filter(|name| !name.is_empty())?;
        Some(self.source().slice(Span::new(name.start(), op.span().end())))
    }

    fn write_entry(&self, extract: &Extract<'_>, out: &mut String) -> Option<()> {
        let unused_name = |stem: &str, is_taken: &dyn Fn(&str) -> bool| {
            (0..).map(|count| format!("{stem}{}", "_".repeat(count))).find(|name| !is_taken(name))
        };
        let name =
            unused_name("main", &|name| extract.definitions.iter().any(|op| op.symbol_name() == Some(name)))?;
        _ = writeln!(out, "\nENTRY {name} {{");
        let root = |value: Value<'_>| if extract.results == [value] { "ROOT " } else { "" };
        for (number, &value) in extract.parameters.iter().enumerate() {
            let own = self.instruction(value.id());
            _ = write!(out, "  {}{} = {} parameter({number})", root(value), value.name(), own.shape());
            for name in ["parameter_replication", "sharding", "frontend_attributes"] {
                // The frontend attributes of another instruction are about its work, not its result.
                let is_kept = name == "sharding" || own.opcode() == Opcode::Parameter;
                if let Some(attribute) = own.attributes().get(name).filter(|_| is_kept) {
                    _ = write!(out, ", {name}={attribute}");
                }
            }
            out.push('\n');
        }
        for &op in &extract.ops {
            if let Some(line) = self.line_of(op) {
                out.extend(["  ", root(op.result(0)), line, "\n"]);
            }
        }
        if extract.results.len() != 1 {
            let name = unused_name("result", &|name| self.instructions().any(|other| other.name() == name))?;
            let names: Vec<&str> = extract.results.iter().map(|value| value.name()).collect();
            _ = writeln!(out, "  ROOT {name} = tuple({})", names.join(", "));
        }
        out.push_str("}\n");
        Some(())
    }
}

fn write_type(ty: Type<'_>, out: &mut String) {
    if let Some(members) = ty.as_tuple() {
        out.push('(');
        for (index, member) in members.enumerate() {
            if out.len() > irglot_ir::semantics::LONGEST_TEXT {
                break;
            }
            out.push_str(if index == 0 { "" } else { ", " });
            with_stack(|| write_type(member, out));
        }
        return out.push(')');
    } else if let Some(with_layout) = ty.encoding().and_then(|encoding| encoding.as_str()) {
        return out.push_str(with_layout);
    }
    let plain = plain_type_text(ty);
    let sizes = plain.find('[').map_or("", |at| &plain[at..]);
    _ = match ty.element_or_self().kind() {
        TypeKind::Integer { width: 1, signedness: irglot_ir::Signedness::Signless } => {
            write!(out, "pred{sizes}")
        }
        TypeKind::Integer { .. } => write!(out, "{}", plain.replacen('i', "s", 1)),
        TypeKind::Complex(_) => {
            write!(out, "c{}{sizes}", 8 * ty.element_or_self().storage_bytes().unwrap_or(0))
        }
        TypeKind::Dialect { .. } => write!(out, "{}[]", plain.trim_start_matches("hlo.")),
        _ => write!(out, "{}", plain.to_lowercase()),
    };
}

impl Structure for Module {
    fn module(&self) -> &irglot_ir::Module {
        self.ir()
    }

    fn role(&self, name: &str) -> Role {
        match name {
            "computation" => Role::Definition,
            "parameter" => Role::Parameter,
            _ => Role::Expression,
        }
    }

    fn has_arbitrary_symbols(&self) -> bool {
        true
    }

    fn is_placeholder(&self, op: Op<'_>) -> bool {
        self.instruction_of(op).is_some_and(|own| own.opcode() == Opcode::Invalid)
    }

    fn header(&self) -> Option<Header> {
        let implied = self.implied_layout();
        let is_stated = |(_, value): &(&str, &Attribute)| Some(*value) != implied.as_ref();
        let fields = self.header.iter().filter(is_stated).map(|(name, value)| (name, value.to_string()));
        let span = Span::new(self.header_span.start(), self.header_end);
        Some(Header { keyword: "HloModule", span, fields: fields.collect() })
    }

    fn has_schedule(&self, definition: Op<'_>) -> bool {
        self.position_of(definition).is_some_and(|index| self.lowered().has_schedule[index])
    }

    fn is_folded(&self, definition: Op<'_>) -> bool {
        self.position_of(definition).is_some_and(|index| self.lowered().is_folded[index])
    }

    fn folded_properties<'m>(&'m self, op: Op<'m>) -> Option<Attr<'m>> {
        let folded = self.lowered().folded_properties.get(&self.instruction_of(op)?.id())?;
        Some(self.ir().context().attr(*folded))
    }

    fn ops_with_hidden_parts(&self) -> Vec<Op<'_>> {
        let instructions = self.lowered().with_hidden_parts.iter().map(|&id| self.instruction(id).op());
        self.computations().map(Computation::op).chain(instructions).collect()
    }

    fn is_spelling(&self, attribute: &str) -> bool {
        matches!(attribute, "sym_name" | "root" | "control-predecessors")
    }

    fn implicit_operands<'m>(&'m self, op: Op<'m>) -> Vec<Value<'m>> {
        match self.instruction_of(op) {
            Some(own) => own.control_predecessors().map(|earlier| self.ir().value(earlier.id())).collect(),
            None => {
                let root = self.position_of(op).and_then(|index| self.computations[index].root);
                root.map(|root| self.ir().value(root)).into_iter().collect()
            }
        }
    }

    fn companions<'m>(&'m self, op: Op<'m>) -> Vec<Op<'m>> {
        let results = op.results().filter(|result| self.instruction(result.id()).opcode().is_pending());
        results.flat_map(Value::uses).map(|used| used.op()).collect()
    }

    fn is_entry(&self, definition: Op<'_>) -> bool {
        self.entry().is_some_and(|entry| entry.op().id() == definition.id())
    }
}

impl Spelling for Module {
    fn type_text(&self, ty: Type<'_>) -> String {
        let mut text = String::new();
        write_type(ty, &mut text);
        text
    }
}

impl Rewrite for Module {
    fn can_be_parameter(&self, value: Value<'_>) -> bool {
        !value.span().is_empty() && !self.instruction(value.id()).opcode().is_pending()
    }

    fn write(&self, extract: &Extract<'_>) -> Option<String> {
        let mut out = format!("HloModule {}", self.name());
        for name in ["replica_count", "num_partitions", "frontend_attributes"] {
            if let Some(value) = self.header.get(name) {
                _ = write!(out, ", {name}={value}");
            }
        }
        out.push('\n');
        let mut kept = extract.definitions.iter().chain(&extract.ops);
        if !self.frames.span.is_empty() && kept.any(|op| op.text().contains("stack_frame_id=")) {
            out.extend(["\n", self.source().slice(self.frames.span), "\n"]);
        }
        // Room that is not used is never touched.
        let spans = extract
            .definitions
            .iter()
            .chain(extract.ops.first())
            .chain(extract.ops.last())
            .map(|op| op.span());
        out.reserve(spans.reduce(Span::to).map_or(0, |all| all.len() + all.len() / 8));
        let has_new_entry = !extract.ops.is_empty() || !extract.results.is_empty();
        for &definition in extract.definitions.iter().filter(|op| !op.name_span().is_empty()) {
            let keyword = if !has_new_entry && definition == extract.origin { "ENTRY " } else { "" };
            let text =
                self.source().slice(Span::new(definition.name_span().start(), definition.span().end()));
            out.extend(["\n", keyword, text, "\n"]);
        }
        if has_new_entry {
            self.write_entry(extract, &mut out)?;
        }
        Some(out)
    }

    fn stand_in(&self, op: Op<'_>) -> Option<String> {
        let own = self.instruction_of(op).filter(|own| own.opcode() != Opcode::Constant)?;
        let head = self.source().slice(Span::new(op.span().start(), op.result(0).span().end()));
        let element = own.shape().element_type()?;
        let zero = if element.is_complex() { "(0, 0)" } else { "0" };
        Some(match own.shape().dims()? {
            [] => format!("{head} = {} constant({zero})", own.shape()),
            _ => format!("{head} = {} iota(), iota_dimension=0", own.shape()),
        })
    }

    fn statement(&self, op: Op<'_>) -> Option<Span> {
        let name = op.results().next().map_or(op.name_span(), Value::span);
        (!name.is_empty()).then(|| op.span())
    }
}
