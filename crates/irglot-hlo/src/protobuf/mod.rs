//! XLA's protobufs: `HloModuleProto`, `HloProto` and both kinds of snapshot, in binary or as text.
//!
//! A module is spans of a text, and the tools edit that text. So a message is written as HLO and parsed, and
//! its source is what `print` writes. Only large constants stay where they are in the file.

mod attributes;
mod container;
mod decode;
mod devices;
mod module;
mod schema;
mod text_format;
mod values;
mod wire;

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span, limits};

use self::container::{Container, has_partitions};
use self::decode::{Decoder, Fault, Result, fault};
use self::module::{Writer, Written};
use self::schema::{
    Assigned, BufferAllocationProto, BufferAssignmentProto, HloInputs, HloModuleProto, HloProto, HloSnapshot,
    HloUnoptimizedSnapshot, LiteralProto,
};
use self::text_format::TextFormat;
use self::values::RawLiterals;
use self::wire::Wire;
use crate::codes::{LEFT_OUT, PROTOBUF};
use crate::instruction::VALUE;
use crate::module::{AttributeList, ListId};
use crate::parse::{is_word_byte, parse_text, starts_word};
use crate::{
    Allocation, AssignedValue, Attribute, BufferAssignment, Instruction, Literal, Module, PrintOptions,
    Syntax,
};

/// The values that XLA saved with a module, to run it again.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Snapshot {
    /// For each partition, its arguments. An `HloSnapshot` has one partition.
    pub arguments: Vec<Vec<Literal>>,
    /// The result of the run, if that was saved.
    pub result: Option<Literal>,
}

/// Whether a source starts as one of XLA's protobufs with a module does, in binary or as text.
pub fn is_protobuf(source: &Source) -> bool {
    Container::of(source).is_some()
}

/// Reads a source for which [`is_protobuf`] holds. Call [`Module::verify`] next.
///
/// The module's [source](Module::source), which `diagnostics` point into, is its print with `{...}` for large
/// constants. An error is one in the file itself, and points into `source`.
pub fn parse_protobuf(
    source: &Source,
    diagnostics: &mut Diagnostics,
) -> std::result::Result<Module, Diagnostic> {
    let is_text = source.content().format().is_text();
    read(source, diagnostics).map_err(|Fault { offset, message }| {
        if is_text {
            return Diagnostic::syntax(PROTOBUF, Span::at(offset), message);
        }
        let error = Diagnostic::syntax(PROTOBUF, Span::at(0), format!("at byte {offset}: {message}"));
        error.with_help("this HLO protobuf may be cut short or damaged")
    })
}

/// All that any of the containers holds.
#[derive(Default)]
struct File {
    module: HloModuleProto,
    assignment: Option<BufferAssignmentProto>,
    snapshot: Option<Snapshot>,
}

impl From<HloProto> for File {
    fn from(proto: HloProto) -> Self {
        Self { module: proto.hlo_module, assignment: proto.buffer_assignment, snapshot: None }
    }
}

fn read(source: &Source, diagnostics: &mut Diagnostics) -> Result<Module> {
    let container =
        Container::of(source).ok_or_else(|| fault(0, "this is no protobuf with an HLO module"))?;
    let (bytes, text) =
        (source.content().bytes(), source.content().format().is_text().then(|| source.text()));
    let mut range = 0..bytes.len();
    if container == Container::UnoptimizedSnapshot {
        range = Wire::new(bytes, range).delimited()?;
    }
    let mut decoder = match text {
        Some(text) => Decoder::new(TextFormat::new(text)),
        None => Decoder::new(Wire::new(bytes, range.clone())),
    };
    let file = match container {
        Container::Module => File { module: decoder.root()?, ..File::default() },
        Container::Proto if !has_partitions(bytes, text, range.clone()) => decoder.root::<HloProto>()?.into(),
        Container::Snapshot => snapshot(decoder.root()?)?,
        _ => unoptimized_snapshot(decoder.root()?, RawLiterals { file: bytes, offset: range.end })?,
    };
    let Written { text, weights, names } = Writer::new(&mut decoder, &file.module, bytes.len()).write()?;
    let mut module = parse_as_printed(source.name(), text, diagnostics)?;
    module.attach(weights);
    module.snapshot = file.snapshot;
    if let Some(assignment) = file.assignment.filter(|it| !it.buffer_allocations.is_empty()) {
        module.assignment = buffer_assignment(&assignment, &names, &module).into();
    }
    let warning =
        |what| Diagnostic::syntax(LEFT_OUT, Span::at(0), format!("{what} is left out")).into_warning();
    diagnostics.extend(decoder.left_out.into_iter().map(warning));
    Ok(module)
}

fn literals(protos: Vec<LiteralProto>) -> Result<Vec<Literal>> {
    protos.into_iter().map(LiteralProto::into_literal).collect()
}

fn snapshot(proto: HloSnapshot) -> Result<File> {
    let result = proto.result.map(LiteralProto::into_literal).transpose()?;
    Ok(File {
        snapshot: Some(Snapshot { arguments: vec![literals(proto.arguments)?], result }),
        ..proto.hlo.into()
    })
}

fn unoptimized_snapshot(proto: HloUnoptimizedSnapshot, mut raw: RawLiterals<'_>) -> Result<File> {
    let of_later_version = |offset| fault(offset, "this snapshot is of a later version than irglot reads");
    if proto.version != 0 {
        return Err(of_later_version(proto.offset_in_file));
    }
    let partition = |inputs: HloInputs| {
        let mut arguments = literals(inputs.arguments)?;
        for descriptor in &inputs.arguments_descriptors {
            if descriptor.version != 0 {
                return Err(of_later_version(descriptor.offset_in_file));
            }
            let start = raw.offset;
            arguments.push(raw.literal()?);
            if (raw.offset - start) as i64 != descriptor.argument_size_bytes {
                return Err(fault(start, "this argument has another size than the snapshot says"));
            }
        }
        Ok(arguments)
    };
    let arguments = proto.partitions.into_iter().map(partition).collect::<Result<_>>()?;
    Ok(File {
        module: proto.hlo_module,
        assignment: None,
        snapshot: Some(Snapshot { arguments, result: None }),
    })
}

/// The module of `text`, read from its own print so that its lines are those that users see.
fn parse_as_printed(name: &str, text: String, diagnostics: &mut Diagnostics) -> Result<Module> {
    let parse = |text: String, diagnostics: &mut Diagnostics| {
        if text.len() > limits::SOURCE_BYTES {
            return Err(fault(0, "the module's text is past the limit of 4 GiB for one input"));
        }
        let mut module = Module::new(Arc::new(Source::new(name, text)));
        module.is_of_protobuf = true;
        Ok(parse_text(module, Syntax::Any, false, diagnostics))
    };
    let mut first_findings = Diagnostics::new();
    let draft = parse(text, &mut first_findings)?;
    if first_findings.has_errors() {
        diagnostics.extend(first_findings.into_sorted());
        return Ok(draft);
    }
    let mut printed = Vec::with_capacity(draft.source().text().len());
    draft.print(&PrintOptions::new(), &mut printed).map_err(|error| fault(0, error.to_string()))?;
    drop(draft);
    parse(String::from_utf8(printed).map_err(|error| fault(0, error.to_string()))?, diagnostics)
}

impl Module {
    /// Gives the constants that are written as `{...}` their values.
    fn attach(&mut self, mut weights: HashMap<String, Literal>) {
        let owner = |constant: Instruction<'_>| Some((constant.id(), weights.remove(constant.name())?));
        let constants = self.instructions().filter(|instruction| instruction.literal().is_some());
        for (id, literal) in constants.filter_map(owner).collect::<Vec<_>>() {
            let mut attributes = self.instruction(id).attributes().clone();
            attributes.set(VALUE, Attribute::Literal(Box::new(literal)));
            self.instructions[id.index()].list = ListId(self.lists.len() as u32);
            self.lists.push(AttributeList { attributes, has_calls: false });
            self.has_attached_constants = true;
        }
    }

    /// Whether it has constants whose values are not in its [source](Self::source), but in the protobuf.
    pub fn has_attached_constants(&self) -> bool {
        self.has_attached_constants
    }

    /// The arguments and the result, if it was read from a snapshot.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()
    }
}

fn buffer_assignment(
    proto: &BufferAssignmentProto,
    names: &HashMap<i64, String>,
    module: &Module,
) -> BufferAssignment {
    let definitions: HashMap<i64, _> =
        proto.logical_buffers.iter().map(|it| (it.id, &it.defined_at)).collect();
    // What a `dot-start` wraps has no line of its own.
    let printed: HashSet<&str> = module.instructions().map(Instruction::name).collect();
    let value = |assigned: &Assigned| {
        let place = definitions.get(&assigned.logical_buffer_id)?;
        let name = match &place.instruction_name[..] {
            [] => Cow::from(names.get(&place.instruction_id)?),
            name => word(name),
        };
        Some(AssignedValue {
            instruction: (*printed.get(&*name)?).to_owned(),
            path: place.shape_index.clone(),
            offset: assigned.offset.try_into().ok()?,
            bytes: assigned.size.try_into().ok()?,
        })
    };
    let allocation = |it: &BufferAllocationProto| Allocation {
        bytes: it.size.try_into().unwrap_or(0),
        memory_space: it.color,
        is_thread_local: it.is_thread_local,
        values: it.assigned.iter().filter_map(value).collect(),
    };
    BufferAssignment { allocations: proto.buffer_allocations.iter().map(allocation).collect() }
}

/// A name or a key as one word of HLO. As in XLA, `_` takes the place of any byte that cannot stand in one.
fn word(bytes: &[u8]) -> Cow<'_, str> {
    let fits = |(index, &byte): (usize, &u8)| if index == 0 { starts_word(byte) } else { is_word_byte(byte) };
    match bytes {
        [] => "_".into(),
        _ if bytes.iter().enumerate().all(fits) => String::from_utf8_lossy(bytes),
        _ => bytes
            .iter()
            .enumerate()
            .map(|entry| if fits(entry) { char::from(*entry.1) } else { '_' })
            .collect(),
    }
}
