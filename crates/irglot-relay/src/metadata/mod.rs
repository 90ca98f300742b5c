//! The `#[metadata]` section: a graph of TVM objects, and the tensors of constants.

mod json;
mod read;
mod tensor;
mod values;
mod write;

use std::sync::Arc;

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Source};
pub use tensor::Tensor;
pub(crate) use write::{Entry, write};

use crate::tree::NodeId;

pub(crate) const CONSTANT: &str = "relay.Constant";
pub(crate) const DEVICE: &str = "VirtualDevice";
/// The only field of an object that the text leaves out, which holds how it is written there.
const ELIDED: &str = "elided";
const STRING: &str = "runtime.String";
/// The node that stands for no object.
const NULL: NodeId = NodeId::new(0);

/// Objects for `meta[key][index]` to name.
#[derive(Clone, Debug)]
pub struct Metadata {
    /// Starts with [`NULL`], and has no cycle.
    nodes: Vec<Node>,
    tensors: Vec<Tensor>,
    pub(crate) tables: Tables,
    /// The release of TVM that wrote the section.
    tvm_version: Option<String>,
    /// The objects that a text names and leaves out, by how it writes them.
    elided: HashMap<String, NodeId>,
}

/// For each key, the nodes that its indices name.
pub(crate) type Tables = HashMap<String, Vec<NodeId>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub type_key: String,
    pub fields: Vec<(String, Field)>,
    /// The keys of a map from strings.
    pub keys: Vec<String>,
    /// The items of an array, or the values of a map.
    pub items: Vec<NodeId>,
    /// `repr_str` or `repr_b64`, with the text of a string or a name.
    pub repr: Option<(&'static str, String)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Field {
    Text(String),
    Node(NodeId),
    Tensor(usize),
}

impl Node {
    fn new<const N: usize>(type_key: &str, fields: [(&str, Field); N]) -> Self {
        let fields = fields.into_iter().map(|(name, field)| (name.to_owned(), field)).collect();
        Self { type_key: type_key.to_owned(), fields, ..Self::default() }
    }

    fn string(text: &str) -> Self {
        Self { repr: (!text.is_empty()).then(|| ("repr_str", text.to_owned())), ..Self::new(STRING, []) }
    }

    fn array(items: Vec<NodeId>) -> Self {
        Self { items, ..Self::new("Array", []) }
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|(key, _)| key == name).map(|(_, field)| field)
    }

    fn text(&self, name: &str) -> Option<&str> {
        if let Field::Text(text) = self.field(name)? { Some(text) } else { None }
    }

    fn link(&self, name: &str) -> Option<NodeId> {
        if let Field::Node(node) = self.field(name)? { Some(*node) } else { None }
    }

    fn links(&self) -> impl Iterator<Item = NodeId> {
        let fields = self.fields.iter().filter_map(|(_, field)| match field {
            Field::Node(node) => Some(*node),
            Field::Text(_) | Field::Tensor(_) => None,
        });
        fields.chain(self.items.iter().copied())
    }

    fn renumber(&mut self, mut node: impl FnMut(NodeId) -> NodeId, mut tensor: impl FnMut(usize) -> usize) {
        for (_, field) in &mut self.fields {
            match field {
                Field::Node(id) => *id = node(*id),
                Field::Tensor(index) => *index = tensor(*index),
                Field::Text(_) => {}
            }
        }
        self.items.iter_mut().for_each(|id| *id = node(*id));
    }
}

impl Default for Metadata {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default()],
            tensors: Vec::new(),
            tables: Tables::default(),
            tvm_version: None,
            elided: HashMap::default(),
        }
    }
}

impl Metadata {
    /// No objects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the JSON that follows `#[metadata]`, as a source of its own.
    ///
    /// # Errors
    /// If the JSON, its graph or a tensor is damaged.
    pub fn from_json(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        Self::read(source, 0)
    }

    /// Adds the next `meta[relay.Constant][…]`.
    pub fn add_constant(&mut self, tensor: Tensor) {
        let node = self.constant_node(tensor);
        self.tables.entry(CONSTANT.to_owned()).or_default().push(node);
    }

    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1)
    }

    /// Takes over the nodes of `other`, and appends its entries to `tables`.
    pub(crate) fn absorb(&mut self, other: Self, tables: &mut Tables) {
        let (first_node, first_tensor) = (self.nodes.len() - 1, self.tensors.len());
        let moved = |id: NodeId| if id == NULL { NULL } else { NodeId::new(id.index() + first_node) };
        for mut node in other.nodes.into_iter().skip(1) {
            node.renumber(moved, |index| index + first_tensor);
            self.nodes.push(node);
        }
        self.tensors.extend(other.tensors);
        self.tvm_version = self.tvm_version.take().or(other.tvm_version);
        for (key, entries) in other.tables {
            tables.entry(key).or_default().extend(entries.into_iter().map(moved));
        }
    }

    pub(crate) fn constant(&self, id: NodeId) -> Option<&Tensor> {
        match self.node(id).field("data")? {
            Field::Tensor(index) => Some(&self.tensors[*index]),
            Field::Text(_) | Field::Node(_) => None,
        }
    }

    /// The `N` of the release 0.N that wrote the section.
    pub(crate) fn release(&self) -> Option<u32> {
        self.tvm_version.as_ref()?.split('.').nth(1)?.parse().ok()
    }

    pub(crate) fn elided_node(&mut self, type_key: &str, written: &str) -> NodeId {
        if let Some(&known) = self.elided.get(written) {
            return known;
        }
        let node = self.add(Node::new(type_key, [(ELIDED, Field::Text(written.to_owned()))]));
        self.elided.insert(written.to_owned(), node);
        node
    }

    pub(crate) fn has_elided(&self) -> bool {
        !self.elided.is_empty()
    }

    /// How the text writes an object that it leaves out.
    pub(crate) fn elided_text(&self, id: NodeId) -> Option<&str> {
        self.node(id).text(ELIDED).filter(|_| self.has_elided())
    }

    pub(crate) fn is_elided(&self, id: NodeId) -> bool {
        self.elided_text(id).is_some()
    }

    pub(crate) fn is_elided_constant(&self, id: NodeId) -> bool {
        self.is_elided(id) && self.node(id).type_key == CONSTANT
    }

    /// A device as a dump without metadata describes it.
    pub(crate) fn device_text(&self, id: NodeId) -> Option<String> {
        let (kind, number) =
            (self.node(id).text("device_type_int")?, self.node(id).text("virtual_device_id")?);
        Some(format!("{DEVICE}(device_type={kind}, virtual_device_id={number})"))
    }

    /// A device with no target. -1 leaves its type or its number open.
    pub(crate) fn device_node(&mut self, device_type: i64, id: i64) -> NodeId {
        let device = [
            ("device_type_int", Field::Text(device_type.to_string())),
            ("memory_scope", Field::Node(self.add(Node::string("")))),
            ("target", Field::Node(NULL)),
            ("virtual_device_id", Field::Text(id.to_string())),
        ];
        self.add(Node::new(DEVICE, device))
    }

    /// The name of a symbolic extent that is a variable.
    pub(crate) fn symbol_name(&self, id: NodeId) -> Option<&str> {
        if let Some(written) = self.elided_text(id) {
            return Some(written);
        }
        let (_, name) = self.node(self.node(id).link("name")?).repr.as_ref()?;
        Some(name)
    }

    /// Whether a virtual device says nothing, which is as good as none.
    pub(crate) fn is_unconstrained(&self, id: NodeId) -> bool {
        let node = self.node(id);
        node.type_key == DEVICE
            && node.text("device_type_int") == Some("-1")
            && node.text("virtual_device_id") == Some("-1")
            && node.link("target") == Some(NULL)
            && node.link("memory_scope").is_some_and(|scope| self.node(scope).repr.is_none())
    }

    pub(crate) fn constant_node(&mut self, tensor: Tensor) -> NodeId {
        self.tensors.push(tensor);
        self.expression_node(CONSTANT, vec![("data", Field::Tensor(self.tensors.len() - 1))])
    }

    pub(crate) fn global_node(&mut self, name: &str) -> NodeId {
        let name = self.add(Node::string(name));
        self.expression_node("GlobalVar", vec![("name_hint", Field::Node(name))])
    }

    pub(crate) fn variable_node(&mut self, name: &str) -> NodeId {
        let name = self.add(Node::string(name));
        let id = self.add(Node::new("relay.Id", [("name_hint", Field::Node(name))]));
        self.expression_node(
            "relay.Var",
            vec![("type_annotation", Field::Node(NULL)), ("vid", Field::Node(id))],
        )
    }

    /// Adds a node with its `own` fields and those that TVM requires of every expression.
    fn expression_node(&mut self, type_key: &str, own: Vec<(&str, Field)>) -> NodeId {
        let device = Field::Node(self.device_node(-1, -1));
        let common =
            [("_checked_type_", Field::Node(NULL)), ("span", Field::Node(NULL)), ("virtual_device_", device)];
        let mut node = Node::new(type_key, common);
        node.fields.extend(own.into_iter().map(|(name, field)| (name.to_owned(), field)));
        node.fields.sort_by(|left, right| left.0.cmp(&right.0));
        self.add(node)
    }
}
