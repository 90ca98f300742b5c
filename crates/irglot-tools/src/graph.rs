//! Data flow as Graphviz DOT.

use std::collections::VecDeque;
use std::fmt::Write;

use foldhash::HashSet;
use irglot_ir::semantics::{Role, Semantics};
use irglot_ir::{Op, Value};
use irglot_syntax::with_stack;

use crate::index::Index;
use crate::{brief, line_of};

const LABEL_BYTES: usize = 60;

/// The graph of the ops up to `depth` edges from `centre`, or of all ops in it if it is a definition.
/// Without a centre it is that of the entry, or else of the largest definition.
pub fn graph<'m>(program: &'m dyn Semantics, centre: Option<Op<'m>>, depth: usize) -> String {
    let index = Index::new(program);
    let definitions = index.ops.iter().copied().filter(|&op| index.role(op) == Role::Definition);
    let main = || {
        definitions.max_by_key(|&op| (index.is_entry(op), op.symbol_name() == Some("main"), op.span().len()))
    };
    let centre = centre.or_else(main).or(index.module().body().first_op());
    let mut writer = Writer {
        index: &index,
        shown: HashSet::default(),
        centre,
        nodes: String::new(),
        edges: String::new(),
        inputs: HashSet::default(),
    };
    match centre {
        Some(definition) if index.is_global(definition) => {
            writer.shown = definition.walk().skip(1).collect();
            writer.regions(definition);
        }
        Some(op) => {
            writer.shown = surroundings(op, depth);
            let shown: Vec<Op<'m>> =
                index.ops.iter().copied().filter(|op| writer.shown.contains(op)).collect();
            shown.into_iter().for_each(|op| writer.node(op));
        }
        None => {}
    }
    let title = centre.and_then(|op| index.symbol_name(index.definition_around(op)?)).unwrap_or_default();
    let style =
        "node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=monospace, fontsize=10];";
    format!(
        "digraph ir {{\n  label={}; labelloc=t;\n  {style}\n{}{}}}\n",
        quoted(&[title]),
        writer.nodes,
        writer.edges
    )
}

fn surroundings(centre: Op<'_>, depth: usize) -> HashSet<Op<'_>> {
    let mut shown = HashSet::from_iter([centre]);
    let mut pending = VecDeque::from([(centre, 0, true), (centre, 0, false)]);
    while let Some((op, distance, is_upward)) =
        pending.pop_front().filter(|&(_, distance, _)| distance < depth)
    {
        let next: Vec<Op<'_>> = match is_upward {
            true => op.operands().filter_map(Value::defining_op).collect(),
            false => op.results().flat_map(Value::uses).map(|used| used.op()).collect(),
        };
        pending
            .extend(next.into_iter().filter(|&op| shown.insert(op)).map(|op| (op, distance + 1, is_upward)));
    }
    shown
}

/// Lines as one DOT string, in which nothing is an escape or an entity.
fn quoted(lines: &[&str]) -> String {
    let escaped = |line: &&str| {
        let line = brief(line, LABEL_BYTES).replace(char::is_control, " ");
        line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!(
        "\"{}\"",
        lines.iter().filter(|line| !line.is_empty()).map(escaped).collect::<Vec<_>>().join("\\n")
    )
}

struct Writer<'i, 'm> {
    index: &'i Index<'m>,
    shown: HashSet<Op<'m>>,
    centre: Option<Op<'m>>,
    /// The values that have a node of their own.
    inputs: HashSet<Value<'m>>,
    nodes: String,
    edges: String,
}

impl<'m> Writer<'_, 'm> {
    fn regions(&mut self, owner: Op<'m>) {
        for block in owner.regions().flat_map(|region| region.blocks()) {
            block.arguments().for_each(|argument| self.input(argument));
            for op in block.ops() {
                if op.regions().all(|region| region.is_empty()) {
                    self.node(op);
                    continue;
                }
                _ = writeln!(
                    self.nodes,
                    "  subgraph cluster_{} {{\n  label=\"\"; color=gray;",
                    op.id().index()
                );
                self.node(op);
                with_stack(|| self.regions(op));
                self.nodes.push_str("  }\n");
            }
        }
    }

    fn input(&mut self, value: Value<'m>) {
        if self.inputs.insert(value) {
            let label = quoted(&[value.name(), &self.type_text(value)]);
            _ = writeln!(self.nodes, "  v{} [label={label}, fillcolor=\"#e8f0fe\"];", value.id().index());
        }
    }

    fn type_text(&self, value: Value<'m>) -> String {
        if value.ty().kind() == &irglot_ir::TypeKind::Unknown {
            String::new()
        } else {
            self.index.type_text(value.ty())
        }
    }

    fn node(&mut self, op: Op<'m>) {
        let (id, result) = (op.id().index(), op.results().next());
        let name = result.map(Value::name).filter(|name| !name.is_empty());
        let head = name.map_or_else(|| op.name().to_owned(), |name| format!("{name} = {}", op.name()));
        let callee = self.index.references(op).first().and_then(|&callee| self.index.symbol_name(callee));
        let (callee, ty) = (callee.map(|name| format!("@{name}")), result.map(|value| self.type_text(value)));
        let label = quoted(&[&head, &callee.unwrap_or_default(), &ty.unwrap_or_default()]);
        let fill = if self.centre == Some(op) { ", fillcolor=\"#ffe9a8\"" } else { "" };
        _ = writeln!(self.nodes, "  n{id} [label={label}, tooltip=\"line {}\"{fill}];", line_of(op));
        for operand in op.operands() {
            match operand.defining_op().filter(|maker| self.shown.contains(maker)) {
                Some(maker) => _ = writeln!(self.edges, "  n{} -> n{id};", maker.id().index()),
                None => {
                    self.input(operand);
                    _ = writeln!(self.edges, "  v{} -> n{id};", operand.id().index());
                }
            }
        }
        for target in
            op.successors().filter_map(|block| block.first_op()).filter(|it| self.shown.contains(it))
        {
            _ = writeln!(self.edges, "  n{id} -> n{} [style=dashed];", target.id().index());
        }
    }
}
