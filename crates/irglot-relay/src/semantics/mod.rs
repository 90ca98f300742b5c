//! What the tools need to know of Relay.

mod cost;
mod provenance;

use std::collections::BTreeSet;
use std::fmt::Write;

use foldhash::HashMap;
use irglot_ir::semantics::{Access, Extract, LONGEST_TEXT, Rewrite, Role, Spelling, Structure};
use irglot_ir::{Attr, DYNAMIC, Module, Op, Signedness, Type, TypeKind, Value};
use irglot_syntax::{Span, with_stack};

use crate::VERSION;

/// The IR view of a program, for the tools.
pub struct Semantics(pub Module);

impl Structure for Semantics {
    fn module(&self) -> &Module {
        &self.0
    }

    fn role(&self, name: &str) -> Role {
        match name {
            "def" | "type" => Role::Definition,
            "free_var" => Role::Parameter,
            "return" => Role::Terminator,
            "let" | "ref" | "ref_read" | "ref_write" => Role::Statement,
            _ => Role::Expression,
        }
    }

    fn is_memory(&self, ty: Type<'_>) -> bool {
        ty.is("relay.ref")
    }

    fn access(&self, op: Op<'_>) -> Access {
        Access {
            reads: matches!(op.name(), "ref_read" | "call"),
            writes: matches!(op.name(), "ref_write" | "call"),
        }
    }

    fn is_spelling(&self, attribute: &str) -> bool {
        matches!(attribute, "function_type" | "entry")
    }
}

impl Spelling for Semantics {
    fn type_text(&self, ty: Type<'_>) -> String {
        let mut text = String::new();
        write_type(ty, &mut text);
        text
    }
}

impl Rewrite for Semantics {
    fn can_be_parameter(&self, value: Value<'_>) -> bool {
        !value.name().is_empty()
    }

    fn write(&self, extract: &Extract<'_>) -> Option<String> {
        let mut out = format!("#[version = \"{VERSION}\"]\n");
        let data_types = self.0.body().ops().filter(|op| op.name() == "type");
        for definition in
            data_types.chain(extract.definitions.iter().copied().filter(|op| op.name() == "def"))
        {
            _ = writeln!(out, "{}", definition.text());
        }
        if !extract.results.is_empty() {
            self.write_function(extract, &mut out);
        }
        let text = self.0.source().text();
        if let Some(at) = text.rfind("#[metadata]").filter(|_| out.contains("meta[")) {
            out.push_str(&text[at..]);
        }
        Some(out)
    }

    fn stand_in(&self, op: Op<'_>) -> Option<String> {
        let result = op.results().next().filter(|result| result.ty().has_static_shape())?;
        let (shape, dtype) = (result.ty().shape()?, dtype(result.ty().element()?));
        let keyword = if op.name() == "let" { "let " } else { "" };
        Some(format!("{keyword}{} = zeros(shape={shape:?}, dtype=\"{dtype}\");", result.name()))
    }

    fn statement(&self, op: Op<'_>) -> Option<Span> {
        if op.results().is_empty() {
            return (op.name() != "return").then(|| op.span());
        }
        let rest = self.0.source().text().get(op.span().end()..)?;
        let after = rest.trim_start().strip_prefix(';').filter(|_| is_binding(op))?;
        Some(Span::new(op.span().start(), op.span().end() + rest.len() - after.len()))
    }
}

fn is_binding(op: Op<'_>) -> bool {
    op.results().any(|result| !result.name().is_empty())
}

impl Semantics {
    /// The bindings such as `%1 = %x;` that the ops use. They have no op of their own.
    fn synonyms<'m>(&self, extract: &Extract<'m>) -> HashMap<Value<'m>, BTreeSet<String>> {
        let mut synonyms: HashMap<Value<'m>, BTreeSet<String>> = HashMap::default();
        for op in extract.ops.iter().flat_map(|op| op.walk()) {
            for (value, &span) in op.operands().zip(op.operand_spans()) {
                let written = self.0.source().slice(span);
                if !written.is_empty() && written != value.name() {
                    synonyms.entry(value).or_default().insert(format!("{written} = {};", value.name()));
                }
            }
        }
        synonyms
    }

    fn write_function(&self, extract: &Extract<'_>, out: &mut String) {
        // A graph name such as `%3` cannot name a parameter, so it is bound to one.
        let is_numbered = |value: Value<'_>| value.name().bytes().skip(1).all(|byte| byte.is_ascii_digit());
        let (mut lines, mut synonyms) = (Vec::new(), self.synonyms(extract));
        let mut parameters = Vec::new();
        for &value in &extract.parameters {
            let mut name = value.name().to_owned();
            if is_numbered(value) {
                name = name.replacen('%', "%input_", 1);
                lines.push(format!("{} = {name};", value.name()));
            }
            lines.extend(synonyms.remove(&value).into_iter().flatten());
            let is_typed = !value.ty().has_unknown_part();
            parameters.push(if is_typed { format!("{name}: {}", self.type_text(value.ty())) } else { name });
        }

        // An op may be written inside another, or outside the region that it runs in.
        let mut written: Vec<Op<'_>> =
            extract.ops.iter().flat_map(|op| op.walk()).filter(|&op| is_binding(op)).collect();
        let unnamed =
            extract.results.iter().filter_map(|value| value.defining_op()).filter(|&op| !is_binding(op));
        written.extend(unnamed);
        written.sort_by_key(|op| (op.span().start(), std::cmp::Reverse(op.span().end())));
        let mut end = 0;
        for op in written {
            if op.span().start() >= end && is_binding(op) {
                lines.push(format!("{};", op.text()));
                lines.extend(synonyms.remove(&op.result(0)).into_iter().flatten());
            }
            end = end.max(op.span().end());
        }
        let spelled = |value: &Value<'_>| match value.defining_op().filter(|&op| !is_binding(op)) {
            Some(op) => op.text().to_owned(),
            None => value.name().to_owned(),
        };
        let results: Vec<String> = extract.results.iter().map(spelled).collect();
        lines.push(if let [one] = &results[..] { one.clone() } else { format!("({})", results.join(", ")) });
        let has_main = extract.definitions.iter().any(|op| op.symbol_name() == Some("main"));
        let name = if has_main { "slice" } else { "main" };
        _ = writeln!(out, "def @{name}({}) {{\n  {}\n}}", parameters.join(", "), lines.join("\n  "));
    }
}

fn dtype(element: Type<'_>) -> String {
    match element.kind() {
        TypeKind::Integer { width: 1, signedness: Signedness::Signless } => "bool".to_owned(),
        TypeKind::Integer { width, signedness: Signedness::Unsigned } => format!("uint{width}"),
        TypeKind::Integer { width, .. } => format!("int{width}"),
        TypeKind::Float(format) => match format.name() {
            "bf16" => "bfloat16".to_owned(),
            "f8E4M3FN" => "e4m3_float8".to_owned(),
            "f8E5M2" => "e5m2_float8".to_owned(),
            _ => format!("float{}", format.width()),
        },
        TypeKind::Vector { shape, .. } => format!("{}x{}", dtype(element.element_or_self()), shape[0]),
        _ => element.parameter(0).and_then(Attr::as_str).unwrap_or("_").to_owned(),
    }
}

fn write_list<'c>(open: &str, types: impl Iterator<Item = Type<'c>>, close: &str, out: &mut String) {
    out.push_str(open);
    for (index, ty) in types.enumerate() {
        if out.len() > LONGEST_TEXT {
            break;
        }
        out.push_str(if index == 0 { "" } else { ", " });
        with_stack(|| write_type(ty, out));
    }
    out.push_str(close);
}

fn write_type(ty: Type<'_>, out: &mut String) {
    let arguments = |first| (first..).map_while(|index| ty.parameter(index)?.as_type());
    if let Some(members) = ty.as_tuple() {
        let close = if members.len() == 1 { ",)" } else { ")" };
        write_list("(", members, close, out);
    } else if let Some((inputs, results)) = ty.as_function() {
        write_list("fn (", inputs, ")", out);
        write_list(" -> ", results, "", out);
    } else if let Some(shape) = ty.shape().filter(|shape| ty.is_tensor() && !shape.is_empty()) {
        let size = |&size: &i64| if size == DYNAMIC { "?".to_owned() } else { size.to_string() };
        let sizes: Vec<String> = shape.iter().map(size).collect();
        _ = write!(out, "Tensor[({}), {}]", sizes.join(", "), dtype(ty.element_or_self()));
    } else if ty.is("relay.ref") {
        write_list("ref(", arguments(0), ")", out);
    } else {
        out.push_str(&dtype(ty.element_or_self()));
        if ty.is("relay.data") {
            write_list("[", arguments(1), "]", out);
        }
    }
}
