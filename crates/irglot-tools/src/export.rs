//! The whole IR as JSON. `docs/export.md` has the schema.

use std::hash::Hash;
use std::io::{self, Write};

use foldhash::HashMap;
use irglot_ir::semantics::Semantics;
use irglot_ir::{Attr, AttrKind, Block, DYNAMIC, Dictionary, Elements, Op, Type, TypeKind, Value};
use serde_json::{Map, Value as Json, json};

use crate::Subject;

/// It grows only when a reader of the earlier schema would misread the new one.
const VERSION: u32 = 1;

/// Types and attributes with more parts than this have no text: sharing makes it exponentially long.
const MOST_PARTS_IN_TEXT: usize = 256;

/// Numbers things in the order in which they are first asked for.
struct Table<T> {
    numbers: HashMap<T, usize>,
    items: Vec<T>,
}

impl<T: Copy + Eq + Hash> Table<T> {
    fn of(items: impl IntoIterator<Item = T>) -> Self {
        let mut table = Self { numbers: HashMap::default(), items: Vec::new() };
        items.into_iter().for_each(|item| _ = table.number(item));
        table
    }

    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }

    fn numbers(&mut self, items: impl Iterator<Item = T>) -> Vec<usize> {
        items.map(|item| self.number(item)).collect()
    }
}

struct Exporter<'m> {
    program: &'m dyn Semantics,
    ops: Table<Op<'m>>,
    blocks: Table<Block<'m>>,
    values: Table<Value<'m>>,
    types: Table<Type<'m>>,
    attrs: Table<Attr<'m>>,
}

/// Writes one JSON object, whose tables refer to each other by position so that nothing nests deeply.
pub fn export(subject: &impl Subject, out: &mut dyn Write) -> io::Result<()> {
    let (program, module) = (subject.semantics(), subject.semantics().module());
    let ops = Table::of(module.walk());
    let (blocks, values) = (Table::of([module.body()]), Table::of([]));
    let mut exporter = Exporter { program, ops, blocks, values, types: Table::of([]), attrs: Table::of([]) };
    let (file, language) = (json!(module.source().name()), subject.language_name());
    write!(out, r#"{{"schema":"irglot-ir","version":{VERSION},"file":{file},"language":"{language}""#)?;
    write_table(out, "ops", |at, row| exporter.ops.items.get(at).copied().map(|op| exporter.op(op, row)))?;
    write_table(out, "blocks", |at, row| {
        exporter.blocks.items.get(at).copied().map(|it| exporter.block(it, row))
    })?;
    write_table(out, "values", |at, row| {
        exporter.values.items.get(at).copied().map(|it| exporter.value(it, row))
    })?;
    // Types and attributes hold each other, so both must be complete before either is written.
    let (mut types, mut attrs) = (Vec::new(), Vec::new());
    loop {
        if let Some(&ty) = exporter.types.items.get(types.len()) {
            types.push(exporter.ty(ty).to_string());
        } else if let Some(&attr) = exporter.attrs.items.get(attrs.len()) {
            attrs.push(exporter.attr(attr).to_string());
        } else {
            break;
        }
    }
    write_table(out, "types", |at, row| types.get(at).map(|ty| write!(row, "{ty}")))?;
    write_table(out, "attributes", |at, row| attrs.get(at).map(|attr| write!(row, "{attr}")))?;
    writeln!(out, "}}")
}

/// `write_row` writes the row at a position, or gives `None` past the last.
fn write_table(
    out: &mut dyn Write,
    name: &str,
    mut write_row: impl FnMut(usize, &mut Vec<u8>) -> Option<io::Result<()>>,
) -> io::Result<()> {
    write!(out, ",\n\"{name}\":[")?;
    let (mut row, mut position) = (b"\n".to_vec(), 0);
    while let Some(written) = write_row(position, &mut row) {
        written?;
        out.write_all(&row)?;
        row.clear();
        row.extend_from_slice(b",\n");
        position += 1;
    }
    write!(out, "]")
}

/// Writes an object's fields in order. The large tables use it, as `json!` allocates every key and value.
macro_rules! write_object {
    ($row:ident, { $first_key:literal: $first:expr, $($key:literal: $value:expr,)* }) => {{
        $row.extend_from_slice(concat!("{\"", $first_key, "\":").as_bytes());
        serde_json::to_writer(&mut *$row, &$first)?;
        $(
            $row.extend_from_slice(concat!(",\"", $key, "\":").as_bytes());
            serde_json::to_writer(&mut *$row, &$value)?;
        )*
        $row.write_all(b"}")
    }};
}

impl<'m> Exporter<'m> {
    fn entries(&mut self, entries: Dictionary<'m>) -> Map<String, Json> {
        entries.map(|(name, value)| (name.to_owned(), self.attrs.number(value).into())).collect()
    }

    fn op(&mut self, op: Op<'m>, row: &mut Vec<u8>) -> io::Result<()> {
        let source = op.module().source();
        let lines = [op.span().start(), op.span().end()].map(|offset| source.line_number(offset));
        let regions: Vec<_> = op.regions().map(|region| self.blocks.numbers(region.blocks())).collect();
        let mut properties = self.entries(op.properties());
        if let Some(whole) = op.properties_attr().filter(|attr| attr.as_dictionary().is_none()) {
            properties.insert(String::new(), self.attrs.number(whole).into());
        }
        write_object!(row, {
            "name": op.name(),
            "block": self.blocks.number(op.block()),
            "lines": (!op.span().is_empty()).then_some(lines),
            "operands": self.values.numbers(op.operands()),
            "results": self.values.numbers(op.results()),
            "properties": properties,
            "attributes": self.entries(op.attributes()),
            "regions": regions,
            "successors": self.blocks.numbers(op.successors()),
            "location": self.program.location_text(op),
            "opaque": op.is_opaque().then(|| op.text()),
        })
    }

    fn block(&mut self, block: Block<'m>, row: &mut Vec<u8>) -> io::Result<()> {
        write_object!(row, {
            "parent": block.parent_op().map(|op| self.ops.number(op)),
            "arguments": self.values.numbers(block.arguments()),
            "ops": self.ops.numbers(block.ops()),
        })
    }

    fn value(&mut self, value: Value<'m>, row: &mut Vec<u8>) -> io::Result<()> {
        write_object!(row, {
            "name": Some(value.name()).filter(|name| !name.is_empty()),
            "type": self.types.number(value.ty()),
            "op": value.defining_op().map(|op| self.ops.number(op)),
            "block": value.argument_of().map(|block| self.blocks.number(block)),
            "index": value.index(),
        })
    }

    fn ty(&mut self, ty: Type<'m>) -> Json {
        let context = ty.context();
        let mut row = match ty.kind() {
            TypeKind::Integer { width, .. } => json!({"kind": "integer", "bits": width}),
            TypeKind::Float(format) => json!({"kind": "float", "bits": format.width()}),
            TypeKind::Tuple(members) => {
                json!({"kind": "tuple", "members": self.types.numbers(context.types(members))})
            }
            TypeKind::Function { inputs, results } => {
                let [inputs, results] = [inputs, results].map(|ids| self.types.numbers(context.types(ids)));
                json!({"kind": "function", "inputs": inputs, "results": results})
            }
            TypeKind::Unknown => return json!({"kind": "unknown", "text": null}),
            _ if ty.is_shaped() => {
                let kind = if ty.is_tensor() {
                    "tensor"
                } else if ty.is_memref() {
                    "memref"
                } else {
                    "vector"
                };
                let sizes = |shape: &[i64]| {
                    shape.iter().map(|&size| (size != DYNAMIC).then_some(size)).collect::<Vec<_>>()
                };
                json!({"kind": kind, "shape": ty.shape().map(sizes), "element": self.types.number(ty.element_or_self())})
            }
            _ => json!({"kind": "other"}),
        };
        let has_text = ty.expanded_size() <= MOST_PARTS_IN_TEXT
            || !matches!(row["kind"].as_str(), Some("tuple" | "function"));
        row["text"] = has_text.then(|| self.program.type_text(ty)).into();
        row
    }

    fn attr(&mut self, attr: Attr<'m>) -> Json {
        let (kind, value) = match attr.kind() {
            AttrKind::Unit => ("unit", Json::Null),
            AttrKind::Integer { value, .. } => {
                let is_exact = |small: &i64| small.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
                (
                    "integer",
                    value.to_i64().filter(is_exact).map_or_else(|| value.to_string().into(), Json::from),
                )
            }
            AttrKind::Float { value, .. } if value.is_finite() && value.format().width() <= 64 => {
                ("float", value.to_f64().into())
            }
            AttrKind::String { bytes, .. } if attr.as_str().is_none() => {
                ("bytes", const_hex::encode(bytes).into())
            }
            AttrKind::String { .. } | AttrKind::Text(_) => ("string", attr.as_str().into()),
            AttrKind::Type(ty) => ("type", self.types.number(attr.context().ty(*ty)).into()),
            AttrKind::Array(items) => ("array", self.attrs.numbers(attr.context().attrs(items)).into()),
            AttrKind::Dictionary(_) => {
                ("dictionary", self.entries(Dictionary::of(attr.context(), Some(attr.id()))).into())
            }
            AttrKind::SymbolRef(_) => ("symbol", attr.as_symbol_path().into_iter().flatten().collect()),
            AttrKind::DenseArray { .. } if attr.as_i64s().is_some() => ("integers", attr.as_i64s().into()),
            AttrKind::Dense { elements: Elements::Elided, .. } => ("elided", Json::Null),
            AttrKind::Dense { elements, .. } if !matches!(elements, Elements::Strings(_)) => {
                let kind = if matches!(elements, Elements::Splat(_)) { "splat" } else { "dense" };
                (kind, attr.as_dense().map(|dense| const_hex::encode(dense.bytes())).into())
            }
            AttrKind::Resource { key, .. } => {
                let key = attr.context().name(*key);
                (
                    "resource",
                    json!({"key": key, "data": self.program.resource(key).map(|data| data.trim_matches('"'))}),
                )
            }
            _ => ("other", self.program.attr_text(attr).into()),
        };
        json!({"kind": kind, "value": value, "type": attr.ty().map(|ty| self.types.number(ty))})
    }
}
