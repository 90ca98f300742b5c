//! Reads the metadata's JSON, and checks that it is a graph without cycles.

use std::borrow::Cow;
use std::sync::Arc;

use irglot_syntax::{Cursor, Excerpt, Source, Span};

use super::json::{Reader, Result, damaged};
use super::tensor::Encoded;
use super::{CONSTANT, Field, Metadata, Node, Tensor};
use crate::operators::Schema;
use crate::tree::NodeId;

/// An index in the JSON, to check once the lists are complete.
struct Reference {
    index: usize,
    span: Span,
    to_tensor: bool,
}

impl Metadata {
    /// section := `{` `"root"`: index, `"nodes"`: [node…], `"b64ndarrays"`: [string…], `"attrs"`: object `}`
    pub(crate) fn read(source: &Arc<Source>, offset: usize) -> Result<Self> {
        let mut reader = Reader { cursor: Cursor::new(source.text()) };
        reader.cursor.seek(offset);
        let start = reader.start();
        let mut metadata = Self::default();
        let (mut root, mut references, mut spans) = (None, Vec::new(), Vec::new());
        reader.object(|reader, key, span| {
            match key {
                "root" => root = Some(reader.index()?),
                "nodes" => {
                    (metadata.nodes, spans) =
                        reader.array(|reader| node(reader, &mut references))?.into_iter().unzip();
                }
                "b64ndarrays" => metadata.tensors = reader.array(|reader| tensor(reader, source))?,
                "attrs" => reader.object(|reader, key, _| {
                    let (value, _) = reader.string()?;
                    if key == "tvm_version" {
                        metadata.tvm_version = Some(value.into_owned());
                    }
                    Ok(())
                })?,
                _ => return Err(damaged(span, format!("the metadata has no part `{key}`"))),
            }
            Ok(())
        })?;
        reader.start();
        if !reader.cursor.at_end() {
            return Err(reader.expected("nothing more"));
        }

        let whole = Span::new(start, start + 1);
        let Some((root, root_span)) = root.filter(|_| !spans.is_empty()) else {
            return Err(damaged(whole, "the metadata needs a `root` and `nodes`"));
        };
        references.push(Reference { index: root, span: root_span, to_tensor: false });
        metadata.check_references(&references)?;
        metadata.check_acyclic(&spans)?;
        metadata.read_tables(NodeId::new(root), &spans)?;
        Ok(metadata)
    }

    fn check_references(&self, references: &[Reference]) -> Result<()> {
        for &Reference { index, span, to_tensor } in references {
            let (count, noun) =
                if to_tensor { (self.tensors.len(), "tensor") } else { (self.nodes.len(), "node") };
            if index >= count {
                let count = irglot_syntax::counted(count, noun);
                return Err(damaged(span, format!("this index is out of range: the metadata has {count}")));
            }
        }
        Ok(())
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
        if map.type_key != "Map" || map.keys.len() != map.items.len() {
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

/// node := `{` `"type_key"`: string, then any of `"attrs"`, `"keys"`, `"data"`, `"repr_str"`, `"repr_b64"` `}`
fn node(reader: &mut Reader, references: &mut Vec<Reference>) -> Result<(Node, Span)> {
    let start = reader.start();
    let (mut node, mut fields) = (Node::default(), Vec::new());
    reader.object(|reader, key, span| {
        match key {
            "type_key" => node.type_key = reader.string()?.0.into_owned(),
            "repr_str" | "global_key" => node.repr = Some(("repr_str", reader.string()?.0.into_owned())),
            "repr_b64" => node.repr = Some(("repr_b64", reader.string()?.0.into_owned())),
            "keys" => node.keys = reader.array(|reader| Ok(reader.string()?.0.into_owned()))?,
            "data" => {
                node.items = reader.array(|reader| {
                    let (index, span) = reader.index()?;
                    references.push(Reference { index, span, to_tensor: false });
                    Ok(NodeId::new(index))
                })?;
            }
            "attrs" => reader.object(|reader, name, _| {
                fields.push((name.to_owned(), reader.string()?));
                Ok(())
            })?,
            _ => return Err(damaged(span, format!("a node has no part `{key}`"))),
        }
        Ok(())
    })?;

    let schema = if node.type_key.ends_with("Attrs") { Schema::named(&node.type_key) } else { None };
    for (name, (text, span)) in fields {
        let to_tensor = node.type_key == CONSTANT && name == "data";
        let inline = match schema.and_then(|schema| Some(schema.fields[schema.position(&name)?].kind)) {
            Some(kind) => kind.is_inline(),
            None => holds_number(&node.type_key, &name),
        };
        let field = match text.parse::<usize>() {
            Ok(index) if !inline => {
                references.push(Reference { index, span, to_tensor });
                if to_tensor { Field::Tensor(index) } else { Field::Node(NodeId::new(index)) }
            }
            _ => Field::Text(text.into_owned()),
        };
        node.fields.push((name, field));
    }
    Ok((node, Span::new(start, start + 1)))
}

/// The JSON writes numbers and links to nodes alike. These are the fields that are numbers.
fn holds_number(type_key: &str, field: &str) -> bool {
    match type_key {
        "IntImm" | "FloatImm" => field == "value",
        "Span" => field != "source_name",
        "VirtualDevice" => matches!(field, "device_type_int" | "virtual_device_id"),
        "TargetKind" => matches!(field, "device_type" | "default_device_type"),
        "TypeVar" | "GlobalTypeVar" | "IncompleteType" => field == "kind",
        "TypeRelation" => field == "num_inputs",
        "relay.TupleGetItem" => field == "index",
        "relay.Constructor" => field == "tag",
        "relay.Match" => field == "complete",
        "relay.attrs.SimulatedQuantizeAttrs" => true,
        "tir.Ramp" | "tir.Broadcast" => field == "lanes",
        _ => false,
    }
}

fn tensor(reader: &mut Reader, source: &Arc<Source>) -> Result<Tensor> {
    let (text, span) = reader.string()?;
    let encoded = match text {
        Cow::Borrowed(_) => Encoded::InSource(Excerpt::new(source, span)),
        Cow::Owned(text) => Encoded::Owned(text),
    };
    Tensor::from_encoded(encoded).map_err(|reason| damaged(span, format!("this tensor {reason}")))
}
