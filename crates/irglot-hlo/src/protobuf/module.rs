//! Writes a module's message as HLO text, which the parser then reads.

use std::fmt::Write;

use bytes::Bytes;
use foldhash::{HashMap, HashSet};
use irglot_syntax::limits;

use super::attributes::config;
use super::decode::{Decoder, Result, fault};
use super::schema::{
    HloComputationProto, HloInstructionProto, HloModuleProto, Payload, ShapeProto, StackFrameIndexProto,
};
use super::word;
use crate::attribute::braced;
use crate::grammar::{COMMON, Kind};
use crate::parse::replacement_for;
use crate::text::{brief, joined, quoted};
use crate::{Literal, Opcode, Shape};

/// A module as text, with what the text does not hold.
#[derive(Default)]
pub(super) struct Written {
    pub text: String,
    /// By instruction: the constants that are too large to be turned into digits.
    pub weights: HashMap<String, Literal>,
    /// The name for each id that is unique in the module.
    pub names: HashMap<i64, String>,
}

pub(super) struct Writer<'w, 'f> {
    decoder: &'w mut Decoder<'f>,
    module: &'w HloModuleProto,
    written: Written,
    /// By id.
    computations: HashMap<i64, String>,
    taken_names: HashSet<String>,
    /// How much text may still come from references, each of which could repeat most of the file.
    allowance: usize,
    is_embedded: bool,
}

/// The instructions of one computation, in the order of its message.
#[derive(Default)]
struct Body {
    lines: Vec<Line>,
    /// By [`local`] id.
    positions: HashMap<u32, usize>,
}

struct Line {
    id: u32,
    name: String,
    text: String,
    /// The positions of what must come before it.
    predecessors: Vec<usize>,
    is_used: bool,
}

/// An id has its computation's in the upper half, in some releases and some fields.
fn local(id: i64) -> u32 {
    id as u32
}

/// Makes a name unique among `taken`, which it nearly always is.
fn unique(taken: &mut HashSet<String>, name: String) -> String {
    let mut candidate = name.clone();
    let mut number = taken.len();
    while !taken.insert(candidate.clone()) {
        candidate = format!("{name}.{number}");
        number += 1;
    }
    candidate
}

impl<'w, 'f> Writer<'w, 'f> {
    pub fn new(decoder: &'w mut Decoder<'f>, module: &'w HloModuleProto, file_size: usize) -> Self {
        Self {
            decoder,
            module,
            written: Written::default(),
            computations: HashMap::default(),
            taken_names: HashSet::default(),
            allowance: file_size.saturating_mul(limits::PROTOBUF_GROWTH).saturating_add(limits::EXPANSION),
            is_embedded: false,
        }
    }

    pub fn write(mut self) -> Result<Written> {
        let module = self.module;
        self.header()?;
        write_frame_tables(&mut self.written.text, &module.stack_frame_index);
        if !module.computations.iter().any(|computation| computation.id == module.entry_computation_id) {
            return Err(fault(module.offset_in_file, "this module lacks its entry computation"));
        }
        let sequences = module.schedule.iter().flat_map(|schedule| &schedule.sequences);
        let sequences: HashMap<i64, &[i64]> =
            sequences.map(|it| (it.key, &it.value.instruction_ids[..])).collect();
        let mut taken = HashSet::default();
        for computation in &module.computations {
            let name = unique(&mut taken, word(&computation.name).into_owned());
            self.computation(computation, &name, sequences.get(&computation.id).copied())?;
            self.computations.insert(computation.id, name);
        }
        Ok(self.written)
    }

    fn header(&mut self) -> Result<()> {
        let module = self.module;
        let aliases = module.input_output_alias.entries.iter().map(|it| {
            let (output, part) = (braced(&it.output_shape_index), braced(&it.parameter_shape_index));
            let kind = if it.kind.0 == "MUST_ALIAS" { "must" } else { "may" };
            format!("{output}: ({}, {part}, {kind}-alias)", it.parameter_number)
        });
        let donors = module.buffer_donor.entries.iter();
        let donors =
            donors.map(|it| format!("({}, {})", it.parameter_number, braced(&it.parameter_shape_index)));
        let logs = module.debug_attributes.iter().map(|entry| {
            let logs = entry.debug_attributes.iter().map(|it| {
                let mode = if it.log_mode.0 == "NONE" {
                    String::new()
                } else {
                    format!("log_mode={},", it.log_mode.0)
                };
                format!(
                    "{{{mode}callback_id={},partitioned={},op_id={}}}",
                    it.callback_id, it.partitioned, it.op_id
                )
            });
            format!("{}:({})", entry.original_array.to_origin(), joined(logs, ","))
        });
        let attributes = [
            ("is_scheduled", Some(module.schedule.is_some().to_string())),
            ("input_output_alias", Some(format!("{{{}}}", joined(aliases, ", ")))),
            ("buffer_donor", Some(format!("{{{}}}", joined(donors, ", ")))),
            ("entry_computation_layout", self.signature()?),
            ("frontend_attributes", module.frontend_attributes.text()),
            ("backend_config", config(&module.backend_config)),
            ("origin_recovery_table", Some(self.recovery_table()?)),
            ("debug_attributes", Some(format!("{{{}}}", joined(logs, ", ")))),
        ];
        let text = &mut self.written.text;
        let _ = write!(text, "HloModule {}", word(&module.name));
        text.extend(attributes.into_iter().filter_map(|(name, value)| Some(format!(", {name}={}", value?))));
        text.push('\n');
        Ok(())
    }

    fn signature(&self) -> Result<Option<String>> {
        let Some(signature) = &self.module.host_program_shape else { return Ok(None) };
        let parameters = signature.parameters.iter().map(ShapeProto::to_shape).collect::<Result<Vec<_>>>()?;
        Ok(Some(format!("{{{}->{}}}", Shape::tuple(parameters), signature.result.to_shape()?)))
    }

    fn recovery_table(&mut self) -> Result<String> {
        let mut text = String::new();
        for entry in &self.module.original_value_recovery_table.entries {
            let _ = write!(
                text,
                "{} : {}",
                entry.old_original_array.to_origin(),
                entry.new_original_array.to_origin()
            );
            let Some(module) = &entry.recovery_module else { continue };
            if self.is_embedded {
                return Err(fault(
                    entry.offset_in_file,
                    "a module in a recovery table has such a table itself",
                ));
            }
            let inner = Writer {
                is_embedded: true,
                allowance: self.allowance,
                ..Writer::new(self.decoder, module, 0)
            };
            let inner = inner.write()?.text;
            self.spend(inner.len(), entry.offset_in_file)?;
            let _ = write!(text, ", {}", quoted(inner.as_bytes()));
        }
        Ok(format!("{{{text}}}"))
    }

    fn spend(&mut self, bytes: usize, offset: usize) -> Result<()> {
        let message =
            || format!("past the limit of {} bytes of text for each of the file's", limits::PROTOBUF_GROWTH);
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| fault(offset, message()))?;
        Ok(())
    }

    fn computation(
        &mut self,
        computation: &HloComputationProto,
        name: &str,
        sequence: Option<&[i64]>,
    ) -> Result<()> {
        let invalid = |what: &str| fault(computation.offset_in_file, format!("`{}` {what}", brief(name)));
        let mut body = Body::default();
        for later in &computation.instructions {
            let instruction = self.decoder.read(later)?;
            let (id, offset) = (instruction.id, instruction.offset_in_file);
            let line = self.instruction(instruction, &mut body)?;
            self.written.names.insert(id, line.name.clone());
            if body.positions.insert(line.id, body.lines.len()).is_some() {
                return Err(fault(
                    offset,
                    format!("`{}` has the id of an earlier instruction", brief(line.name)),
                ));
            }
            body.lines.push(line);
        }
        let root =
            *body.positions.get(&local(computation.root_id)).ok_or_else(|| invalid("lacks its root"))?;
        let order = match sequence {
            Some(ids) => {
                body.scheduled(ids).ok_or_else(|| invalid("has other instructions than its schedule"))?
            }
            None => body.post_order(),
        };
        if !computation.backend_config.is_empty() {
            self.decoder.leave_out("the `backend_config` of a computation".to_owned());
        }
        let (text, is_entry) = (&mut self.written.text, computation.id == self.module.entry_computation_id);
        let _ = writeln!(text, "\n{}%{name} {{", if is_entry { "ENTRY " } else { "" });
        for position in order {
            text.extend([if position == root { "  ROOT " } else { "  " }, &body.lines[position].text, "\n"]);
        }
        let _ = match &computation.execution_thread[..] {
            [] => writeln!(text, "}}"),
            thread => writeln!(text, "}}, execution_thread={}", quoted(thread)),
        };
        Ok(())
    }

    fn instruction(&mut self, mut proto: HloInstructionProto, body: &mut Body) -> Result<Line> {
        let name = word(&proto.name);
        let name = unique(&mut self.taken_names, replacement_for(&name).unwrap_or_else(|| name.into_owned()));
        let invalid = |what: String| fault(proto.offset_in_file, format!("`{}` {what}", brief(&name)));
        let spelling = String::from_utf8_lossy(&proto.opcode);
        let unknown = || {
            invalid(format!(
                "has the opcode `{}`, which may be of a later XLA",
                brief(spelling.escape_debug())
            ))
        };
        let opcode = Opcode::from_name(&spelling).ok_or_else(unknown)?;
        let position = |id: &i64| {
            let unknown = || invalid(format!("refers to id {id}, which no earlier instruction has"));
            body.positions.get(&local(*id)).copied().ok_or_else(unknown)
        };
        let operands = proto.operand_ids.iter().map(position).collect::<Result<Vec<_>>>()?;
        let controls = proto.control_predecessor_ids.iter().map(position).collect::<Result<Vec<_>>>()?;
        let callee_size = |id: &i64| {
            let unknown = || invalid(format!("calls id {id}, which no earlier computation has"));
            self.computations.get(id).map(String::len).ok_or_else(unknown)
        };
        let callees_size: usize = proto.called_computation_ids.iter().map(callee_size).sum::<Result<_>>()?;
        let names_size: usize = operands.iter().chain(&controls).map(|&at| body.lines[at].name.len()).sum();
        self.spend(names_size + callees_size, proto.offset_in_file)?;

        let shape = proto.shape.to_shape()?;
        let literal = proto.literal.take().map(|literal| literal.into_literal()).transpose()?;
        let names = |positions: &[usize]| {
            joined(positions.iter().map(|&at| format!("%{}", body.lines[at].name)), ", ").to_string()
        };
        let inside = match opcode {
            Opcode::Parameter => proto.parameter_number.to_string(),
            Opcode::Constant => self.constant(&proto, &name, &shape, literal.as_ref())?,
            _ => names(&operands),
        };
        let mut text = format!("%{name} = {shape} {opcode}({inside})");
        for field in opcode.fields().iter().chain(COMMON) {
            let value = match (field.name, field.kind) {
                (name, Kind::Computation | Kind::Computations) => {
                    self.callees(&proto, opcode, name, body, &operands)
                }
                ("control-predecessors", _) => {
                    (!controls.is_empty()).then(|| format!("{{{}}}", names(&controls)))
                }
                ("origin", _) => proto.original_value.as_ref().map(|origin| origin.text(&shape)),
                ("literal", _) => {
                    literal.as_ref().map(|it| self.literal_attribute(&proto, it)).transpose()?
                }
                ("backend_config", _) => {
                    let payload = self.payload(proto.backend_config_payload.as_deref())?;
                    [&payload, &proto.backend_config, &proto.custom_call_opaque]
                        .into_iter()
                        .find_map(|it| config(it))
                }
                (name, _) => proto.plain_attribute(opcode, name)?,
            };
            text.extend(value.iter().flat_map(|value| [", ", field.name, "=", value]));
        }
        let metadata = proto.metadata.text(&self.payload(proto.metadata.metadata_payload.as_deref())?);
        if metadata != "{}" {
            text.extend([", metadata=", &metadata]);
        }
        operands.iter().for_each(|&at| body.lines[at].is_used = true);
        Ok(Line {
            id: local(proto.id),
            name,
            text,
            predecessors: [operands, controls].concat(),
            is_used: false,
        })
    }

    fn constant(
        &mut self,
        proto: &HloInstructionProto,
        name: &str,
        shape: &Shape,
        literal: Option<&Literal>,
    ) -> Result<String> {
        /// A constant with more numbers and braces than this stays in the file.
        const MOST_WRITTEN: usize = 1024;
        match literal {
            Some(literal) if !literal.shape.is_compatible(shape) => {
                let message = format!(
                    "`{}` is {}, but its literal is {}",
                    brief(name),
                    shape.brief(),
                    literal.shape.brief()
                );
                Err(fault(proto.offset_in_file, message))
            }
            Some(literal) if written_size(literal) <= MOST_WRITTEN || self.is_embedded => {
                self.spend(written_size(literal), proto.offset_in_file).map(|()| literal.to_string())
            }
            _ => {
                self.written.weights.extend(literal.map(|literal| (name.to_owned(), literal.clone())));
                Ok("{...}".to_owned())
            }
        }
    }

    fn literal_attribute(&mut self, proto: &HloInstructionProto, literal: &Literal) -> Result<String> {
        self.spend(written_size(literal), proto.offset_in_file).map(|()| literal.with_shapes().to_string())
    }

    fn payload(&mut self, payload: Option<&Payload>) -> Result<Bytes> {
        let Some(payload) = payload else { return Ok(Bytes::new()) };
        let Some(id) = payload.id else { return Ok(payload.value.clone()) };
        let shared = usize::try_from(id).ok().and_then(|id| self.module.payloads.get(id));
        let bytes =
            shared.ok_or_else(|| fault(payload.offset_in_file, format!("the module has no payload {id}")))?;
        self.spend(bytes.len(), payload.offset_in_file).map(|()| bytes.clone())
    }

    /// The value of an attribute that names computations.
    fn callees(
        &self,
        proto: &HloInstructionProto,
        opcode: Opcode,
        name: &str,
        body: &Body,
        operands: &[usize],
    ) -> Option<String> {
        let names: Vec<String> =
            proto.called_computation_ids.iter().map(|id| format!("%{}", self.computations[id])).collect();
        let is_pred = |&at: &usize| {
            body.lines[at].text.split_once(" = ").is_some_and(|(_, rest)| rest.starts_with("pred["))
        };
        let has_two_branches = opcode == Opcode::Conditional && operands.first().is_some_and(is_pred);
        let position = match name {
            "to_apply" if opcode == Opcode::CustomCall => return None,
            "calls" if matches!(opcode, Opcode::AsyncUpdate | Opcode::AsyncDone) => return None,
            "true_computation" | "false_computation" if !has_two_branches => return None,
            "branch_computations" if has_two_branches => return None,
            "branch_computations" | "called_computations" => return Some(braced(&names).to_string()),
            "condition" | "scatter" | "false_computation" => 1,
            _ => 0,
        };
        names.into_iter().nth(position)
    }
}

/// A bound on the numbers and braces in a literal's text, which an array without elements has many of too.
fn written_size(literal: &Literal) -> usize {
    let size = |shape: &Shape| {
        let dims = shape.dims().unwrap_or_default();
        dims.iter()
            .map(|dim| dim.size().unwrap_or(1).max(1) as usize)
            .fold(dims.len().max(1), usize::saturating_mul)
    };
    literal.shape.leaves().map(size).fold(0, usize::saturating_add)
}

impl Body {
    /// The positions of `ids`, if they name each instruction once.
    fn scheduled(&self, ids: &[i64]) -> Option<Vec<usize>> {
        let order: Vec<usize> =
            ids.iter().map(|&id| self.positions.get(&local(id)).copied()).collect::<Option<_>>()?;
        (order.len() == self.lines.len() && order.iter().collect::<HashSet<_>>().len() == order.len())
            .then_some(order)
    }

    /// Each instruction after its predecessors, and the unused ones by id, which decides their order in print.
    fn post_order(&self) -> Vec<usize> {
        let mut pending: Vec<(usize, bool)> =
            (0..self.lines.len()).filter(|&at| !self.lines[at].is_used).map(|at| (at, false)).collect();
        pending.sort_by_key(|&(at, _)| std::cmp::Reverse(self.lines[at].id));
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.lines.len()]);
        while let Some((at, is_ready)) = pending.pop() {
            if is_ready {
                order.push(at);
            } else if !std::mem::replace(&mut is_seen[at], true) {
                pending.push((at, true));
                pending.extend(self.lines[at].predecessors.iter().rev().map(|&at| (at, false)));
            }
        }
        order
    }
}

fn write_frame_tables(text: &mut String, index: &StackFrameIndexProto) {
    if index.stack_frames.is_empty() {
        return;
    }
    let mut table = |title: &str, rows: &mut dyn Iterator<Item = String>| {
        let _ = writeln!(text, "\n{title}");
        text.extend(rows.zip(1..).map(|(row, id): (String, usize)| format!("{id} {row}\n")));
    };
    table("FileNames", &mut index.file_names.iter().map(|name| quoted(name).to_string()));
    table("FunctionNames", &mut index.function_names.iter().map(|name| quoted(name).to_string()));
    let mut locations = index.file_locations.iter().map(|it| {
        format!(
            "{{file_name_id={} function_name_id={} line={} end_line={} column={} end_column={}}}",
            it.file_name_id, it.function_name_id, it.line, it.end_line, it.column, it.end_column
        )
    });
    table("FileLocations", &mut locations);
    // XLA prints a parent's number one too high.
    let mut frames = index.stack_frames.iter().map(|it| {
        format!(
            "{{file_location_id={} parent_frame_id={}}}",
            it.file_location_id,
            it.parent_frame_id.saturating_add(1)
        )
    });
    table("StackFrames", &mut frames);
}
