//! Reads the metadata's JSON, and checks that it is a graph without cycles.

use std::borrow::Cow;
use std::sync::Arc;

use irglot_syntax::{Diagnostic, Excerpt, Source, Span, counted};
use serde::Deserialize;

use super::tensor::Encoded;
use super::{CONSTANT, Field, Metadata, Node, Tensor, json};
use crate::codes;
use crate::operators::Schema;
use crate::tree::NodeId;

type Result<T> = std::result::Result<T, Diagnostic>;

fn damaged(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(codes::METADATA, span, message)
}

/// Where a part of the source's text is.
fn span_of(part: &str, source: &Source) -> Span {
    let start = part.as_ptr().addr() - source.text().as_ptr().addr();
    Span::new(start, start + part.len())
}

/// The first character of a part of the source's text.
fn start_of(part: &str, source: &Source) -> Span {
    span_of(&part[..part.ceil_char_boundary(1)], source)
}

/// Reads a part of the source's text.
fn from_json<'s, T: Deserialize<'s>>(text: &'s str, source: &Source) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let place = text.floor_char_boundary(line + error.column().saturating_sub(1));
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
        damaged(start_of(&text[place..], source), format!("the metadata's JSON is damaged: {reason}"))
    })
}

fn in_range(index: usize, count: usize, noun: &str, span: Span) -> Result<usize> {
    match index < count {
        true => Ok(index),
        false => Err(damaged(
            span,
            format!("the index {index} is out of range: the metadata has {}", counted(count, noun)),
        )),
    }
}

impl Metadata {
    /// Reads the JSON from `offset` to the end of the source.
    pub(crate) fn read(source: &Arc<Source>, offset: usize) -> Result<Self> {
        let text = source.text()[offset..].trim_start();
        let mut section: json::Section = from_json(text, source)?;
        let whole = start_of(text, source);
        let root = NodeId::new(in_range(section.root, section.nodes.len(), "node", whole)?);
        let spans: Vec<Span> = section.nodes.iter().map(|raw| start_of(raw.get(), source)).collect();
        let nodes = section
            .nodes
            .iter()
            .zip(&spans)
            .map(|(raw, &span)| node(from_json(raw.get(), source)?, span, &section));
        let mut metadata = Self {
            nodes: nodes.collect::<Result<_>>()?,
            tensors: section
                .b64ndarrays
                .into_iter()
                .map(|text| tensor(text.0, whole, source))
                .collect::<Result<_>>()?,
            tvm_version: section.attrs.remove("tvm_version"),
            ..Self::default()
        };
        metadata.check_acyclic(&spans)?;
        metadata.read_tables(root, &spans)?;
        Ok(metadata)
    }

    fn check_acyclic(&self, spans: &[Span]) -> Result<()> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Closed,
        }
        let mut states = vec![State::New; self.nodes.len()];
        let mut pending: Vec<(usize, bool)> =
            (0..self.nodes.len()).rev().map(|index| (index, false)).collect();
        while let Some((index, leaving)) = pending.pop() {
            match states[index] {
                _ if leaving => states[index] = State::Closed,
                State::Closed => {}
                State::Open => return Err(damaged(spans[index], format!("node {index} contains itself"))),
                State::New => {
                    states[index] = State::Open;
                    pending.push((index, true));
                    pending.extend(self.nodes[index].links().map(|link| (link.index(), false)));
                }
            }
        }
        Ok(())
    }

    /// The root maps each key to an array.
    fn read_tables(&mut self, root: NodeId, spans: &[Span]) -> Result<()> {
        if !self.nodes[0].type_key.is_empty() || self.nodes[0].links().next().is_some() {
            return Err(damaged(spans[0], "node 0 must be empty, as it stands for no object"));
        }
        let map = &self.nodes[root.index()];
        // TVM 0.6 has a type of its own for a map from strings.
        if !matches!(&*map.type_key, "Map" | "StrMap") || map.keys.len() != map.items.len() {
            return Err(damaged(spans[root.index()], "the root must be a `Map` with one key for each entry"));
        }
        for (key, &entries) in map.keys.iter().zip(&map.items) {
            let array = &self.nodes[entries.index()];
            if array.type_key != "Array" {
                return Err(damaged(
                    spans[entries.index()],
                    format!("the entries of `{key}` must be an `Array`"),
                ));
            }
            self.tables.insert(key.clone(), array.items.clone());
        }
        Ok(())
    }
}

fn node(written: json::Node, span: Span, section: &json::Section) -> Result<Node> {
    let json::Node { type_key, repr_str, repr_b64, attrs, keys, data } = written;
    let link = |index| in_range(index, section.nodes.len(), "node", span).map(NodeId::new);
    let schema = if type_key.ends_with("Attrs") { Schema::named(&type_key) } else { None };
    let field = |(name, text): (String, String)| {
        let inline = match schema.and_then(|schema| Some(schema.fields[schema.position(&name)?].kind)) {
            Some(kind) => kind.is_inline(),
            None => holds_number(&type_key, &name),
        };
        let field = match text.parse::<usize>() {
            Ok(index) if type_key == CONSTANT && name == "data" => {
                Field::Tensor(in_range(index, section.b64ndarrays.len(), "tensor", span)?)
            }
            Ok(index) if !inline => Field::Node(link(index)?),
            _ => Field::Text(text),
        };
        Ok((name, field))
    };
    Ok(Node {
        fields: attrs.into_iter().map(field).collect::<Result<_>>()?,
        items: data.into_iter().map(link).collect::<Result<_>>()?,
        repr: repr_str.map(|text| ("repr_str", text)).or(repr_b64.map(|text| ("repr_b64", text))),
        type_key,
        keys,
    })
}

/// The JSON writes numbers and links to nodes alike. These are the fields that are numbers.
fn holds_number(type_key: &str, field: &str) -> bool {
    match type_key {
        "IntImm" | "UIntImm" | "FloatImm" => field == "value",
        "Span" | "relay.Span" => !field.starts_with("source"),
        "VirtualDevice" => matches!(field, "device_type_int" | "virtual_device_id"),
        "TargetKind" => matches!(field, "device_type" | "default_device_type"),
        "TypeVar" | "GlobalTypeVar" | "IncompleteType" | "relay.TypeVar" | "relay.IncompleteType" => {
            field == "kind"
        }
        "TypeRelation" => field == "num_inputs",
        "relay.TupleGetItem" => field == "index",
        "relay.Constructor" => field == "tag",
        "relay.Match" => field == "complete",
        "relay.attrs.SimulatedQuantizeAttrs" => true,
        "tir.Ramp" | "tir.Broadcast" => field == "lanes",
        _ => false,
    }
}

fn tensor(text: Cow<'_, str>, section: Span, source: &Arc<Source>) -> Result<Tensor> {
    let (encoded, span) = match text {
        Cow::Borrowed(text) => {
            (Encoded::InSource(Excerpt::new(source, span_of(text, source))), span_of(text, source))
        }
        Cow::Owned(text) => (Encoded::Owned(text), section),
    };
    Tensor::from_encoded(encoded).map_err(|reason| damaged(span, format!("this tensor {reason}")))
}
