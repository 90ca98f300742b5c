//! Writes the metadata section for the entries that a printed text names, and for nothing else.

use std::fmt::Write;

use foldhash::HashMap;
use irglot_syntax::with_stack;

use super::{CONSTANT, Field, Metadata, NULL, Node, json};
use crate::operators::Kind;
use crate::tree::{Attrs, AttrsId, DType, Module, NodeId, Value};

/// The release whose objects the nodes that irglot makes are laid out like.
const TVM_VERSION: &str = "0.10.0";

/// What a `meta[…]` in the printed text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Node(NodeId),
    Attrs(AttrsId),
}

/// The module's graph, and after it the nodes that only the printed text needs.
struct Graph<'m> {
    metadata: &'m Metadata,
    added: Vec<Node>,
}

pub(crate) fn write(module: &Module, tables: &[(&str, Vec<Entry>)], out: &mut String) {
    let mut graph = Graph { metadata: &module.metadata, added: Vec::new() };
    let mut root = Node::new("Map", []);
    for (key, entries) in tables {
        let node = |&entry| match entry {
            // Two entries may share one constant here, and must stay two when they are read again.
            Entry::Node(id) if *key == CONSTANT => graph.add(module.metadata.node(id).clone()),
            Entry::Node(id) => id,
            Entry::Attrs(id) => graph.add_attrs(module.attrs(id)),
        };
        let array = Node::array(entries.iter().map(node).collect());
        root.keys.push((*key).to_owned());
        root.items.push(graph.add(array));
    }
    let root = graph.add(root);
    let (nodes, tensors) = graph.reachable(root);

    out.push_str("{\n  \"root\": 1,\n  \"nodes\": [");
    for (index, node) in nodes.into_iter().enumerate() {
        out.push_str(if index == 0 { "\n    " } else { ",\n    " });
        out.push_str(&node_json(node));
    }
    out.push_str("\n  ],\n  \"b64ndarrays\": [");
    for (index, &tensor) in tensors.iter().enumerate() {
        out.push_str(if index == 0 { "\n    \"" } else { ",\n    \"" });
        out.push_str(module.metadata.tensors[tensor].base64());
        out.push('"');
    }
    out.push_str(if tensors.is_empty() { "]" } else { "\n  ]" });
    let version = serde_json::json!(module.metadata.tvm_version.as_deref().unwrap_or(TVM_VERSION));
    _ = write!(out, ",\n  \"attrs\": {{\"tvm_version\": {version}}}\n}}\n");
}

impl Graph<'_> {
    fn add(&mut self, node: Node) -> NodeId {
        self.added.push(node);
        NodeId::new(self.metadata.nodes.len() + self.added.len() - 1)
    }

    fn node(&self, id: NodeId) -> &Node {
        let known = &self.metadata.nodes;
        known.get(id.index()).unwrap_or_else(|| &self.added[id.index() - known.len()])
    }

    fn add_attrs(&mut self, attrs: &Attrs) -> NodeId {
        let mut node = Node::new(attrs.type_key(), []);
        for (field, value) in attrs.fields() {
            node.fields.push((field.name.to_owned(), self.field(field.kind, &value)));
        }
        node.fields.sort_by(|left, right| left.0.cmp(&right.0));
        self.add(node)
    }

    fn field(&mut self, kind: Kind, value: &Value) -> Field {
        if kind.is_inline() { Field::Text(inline_text(value)) } else { Field::Node(self.add_value(value)) }
    }

    fn add_value(&mut self, value: &Value) -> NodeId {
        let scalar = |key: &str, dtype: DType| {
            let (dtype, text) = (Field::Text(dtype.to_string()), Field::Text(inline_text(value)));
            Node::new(key, [("dtype", dtype), ("span", Field::Node(NULL)), ("value", text)])
        };
        let node = match value {
            // The printer spells out attributes that hold an expression.
            Value::None | Value::Expr(_) => return NULL,
            Value::Meta(id) => return *id,
            Value::Number(number) if number.dtype().is_float() => scalar("FloatImm", number.dtype()),
            Value::Number(number) => scalar("IntImm", number.dtype()),
            Value::String(_) | Value::DType(_) => Node::string(&inline_text(value)),
            Value::Bytes(bytes) => Node {
                repr: Some(("repr_b64", base64_simd::STANDARD.encode_to_string(bytes))),
                ..Node::string("")
            },
            Value::Any => Node::new(
                "tir.Any",
                [("dtype", Field::Text("int32".to_owned())), ("span", Field::Node(NULL))],
            ),
            Value::List(items) => {
                Node::array(items.iter().map(|item| with_stack(|| self.add_value(item))).collect())
            }
        };
        self.add(node)
    }

    /// The nodes that `root` reaches, numbered anew with the root as 1, and the tensors that they use.
    fn reachable(&self, root: NodeId) -> (Vec<Node>, Vec<usize>) {
        let (mut order, mut tensors) = (vec![NULL, root], Vec::new());
        let mut numbers: HashMap<NodeId, NodeId> = [(NULL, NULL)].into_iter().collect();
        let mut tensor_numbers = HashMap::default();
        let mut nodes = Vec::new();
        while let Some(&id) = order.get(nodes.len()) {
            let mut node = self.node(id).clone();
            node.renumber(
                |link| *numbers.entry(link).or_insert_with(|| NodeId::new(append(&mut order, link))),
                |tensor| *tensor_numbers.entry(tensor).or_insert_with(|| append(&mut tensors, tensor)),
            );
            nodes.push(node);
        }
        (nodes, tensors)
    }
}

fn append<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

fn inline_text(value: &Value) -> String {
    match value {
        Value::Number(number) => {
            number.as_int().map_or_else(|| format!("{:?}", number.to_f64()), |int| int.to_string())
        }
        Value::DType(dtype) if *dtype != DType::VOID => dtype.to_string(),
        _ => value.as_str().unwrap_or_default().to_owned(),
    }
}

fn node_json(node: Node) -> String {
    let text = |field| match field {
        Field::Text(text) => text,
        Field::Node(id) => id.index().to_string(),
        Field::Tensor(index) => index.to_string(),
    };
    let repr = |wanted| node.repr.clone().filter(|&(key, _)| key == wanted).map(|(_, text)| text);
    let written = json::Node {
        repr_str: repr("repr_str"),
        repr_b64: repr("repr_b64"),
        type_key: node.type_key,
        attrs: node.fields.into_iter().map(|(name, field)| (name, text(field))).collect(),
        keys: node.keys,
        data: node.items.iter().map(|id| id.index()).collect(),
    };
    serde_json::to_string(&written).expect("a node has only strings and numbers")
}
