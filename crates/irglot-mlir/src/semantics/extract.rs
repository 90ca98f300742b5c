//! Writes a part of a program as a module of its own, from the user's text.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Extract, Role, Spelling, Structure};
use irglot_ir::{Op, Value};
use irglot_syntax::{Span, with_stack};

use crate::Program;

struct Writer<'w> {
    program: &'w Program,
    extract: &'w Extract<'w>,
    /// The containers around the origin, outermost first. They stay, for their attributes and symbols.
    containers: Vec<Op<'w>>,
    names: HashMap<Value<'w>, String>,
    out: String,
}

pub(super) fn write<'w>(program: &'w Program, extract: &'w Extract<'w>) -> Option<String> {
    let mut containers: Vec<Op<'_>> = extract.origin.ancestors().collect();
    containers.reverse();
    let count = containers.iter().take_while(|op| program.role(op.name()) == Role::Container).count();
    containers.truncate(count);
    let mut writer =
        Writer { program, extract, containers, names: parameter_names(extract), out: String::new() };
    if count == 0 {
        writer.lines(extract.origin, "");
    } else {
        writer.container(0, "")?;
    }
    writer.resources();
    Some(writer.out)
}

/// The new names of parameters. One keeps its own, unless it is one of a group or an op in the extract defines that name too.
fn parameter_names<'m>(extract: &Extract<'m>) -> HashMap<Value<'m>, String> {
    const STEM: &str = "%input";
    let wanted: HashSet<&str> = extract.parameters.iter().map(|parameter| parameter.name()).collect();
    let mut taken = HashSet::default();
    for op in extract.ops.iter().flat_map(|op| op.walk()) {
        let arguments = op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.arguments());
        let names = op.results().chain(arguments).map(Value::name);
        taken.extend(names.filter(|name| wanted.contains(name) || name.starts_with(STEM)).map(str::to_owned));
    }
    let mut fresh = (0..).map(|number| format!("{STEM}{number}"));
    let mut names = HashMap::default();
    for &parameter in &extract.parameters {
        let own = Some(parameter.name().to_owned()).filter(|name| !name.is_empty() && !is_grouped(parameter));
        let name = own.into_iter().chain(&mut fresh).find(|name| taken.insert(name.clone()));
        let is_new = |name: &String| name != parameter.name() || is_grouped(parameter);
        names.extend(name.filter(is_new).map(|name| (parameter, name)));
    }
    names
}

fn is_grouped(value: Value<'_>) -> bool {
    let neighbours = [value.index().wrapping_sub(1), value.index() + 1];
    let shares_name =
        |op: Op<'_>, index| op.results().get(index).is_some_and(|other| other.span() == value.span());
    value.defining_op().is_some_and(|op| neighbours.into_iter().any(|index| shares_name(op, index)))
}

impl<'w> Writer<'w> {
    fn container(&mut self, depth: usize, indent: &str) -> Option<()> {
        let (container, text) = (self.containers[depth], self.program.module.source().text());
        let braces = container.region(0)?.span();
        let is_written = !container.span().is_empty() && !braces.is_empty();
        let is_kept = is_written && (depth > 0 || !container.attributes().is_empty());
        let inner = if is_kept { format!("{indent}  ") } else { indent.to_owned() };
        if is_kept {
            _ = writeln!(self.out, "{indent}{}", text.get(container.span().start()..=braces.start())?);
        }
        for &definition in &self.extract.definitions {
            if definition.parent() == Some(container) && !self.containers.contains(&definition) {
                self.lines(definition, &inner);
            }
        }
        if depth + 1 < self.containers.len() {
            with_stack(|| self.container(depth + 1, &inner))?;
        } else if !self.extract.ops.is_empty() || !self.extract.results.is_empty() {
            self.function(&inner);
        }
        if is_kept {
            _ = writeln!(self.out, "{indent}{}", text.get(braces.end() - 1..container.span().end())?);
        }
        Some(())
    }

    fn function(&mut self, indent: &str) {
        let Self { program, extract, .. } = *self;
        let taken: HashSet<&str> = extract.definitions.iter().filter_map(|op| op.symbol_name()).collect();
        let mut name = extract.origin.ancestors().filter(|op| !self.containers.contains(op)).last();
        name = name.filter(|function| function.symbol_name() == Some("main"));
        let mut name = if name.is_some() { "main" } else { "slice" }.to_owned();
        while taken.contains(name.as_str()) {
            name.push('_');
        }
        let typed = |value: &Value<'w>| format!("{}: {}", self.use_of(*value), program.type_text(value.ty()));
        let parameters: Vec<String> = extract.parameters.iter().map(typed).collect();
        let is_usable = |value: &&Value<'w>| !value.ty().is_unknown() && !self.use_of(**value).is_empty();
        let results = extract.results.iter().filter(is_usable);
        let (values, types): (Vec<_>, Vec<_>) =
            results.map(|&value| (self.use_of(value), program.type_text(value.ty()))).unzip();
        let (values, list) = (values.join(", "), types.join(", "));
        let (arrow, returned) = match &types[..] {
            [] => (String::new(), String::new()),
            [one] if !one.starts_with('(') => (format!(" -> {one}"), format!(" {values} : {one}")),
            _ => (format!(" -> ({list})"), format!(" {values} : {list}")),
        };
        _ = writeln!(self.out, "{indent}func.func @{name}({}){arrow} {{", parameters.join(", "));
        let inner = format!("{indent}  ");
        extract.ops.iter().for_each(|&op| self.lines(op, &inner));
        _ = writeln!(self.out, "{inner}return{returned}\n{indent}}}");
    }

    fn use_of(&self, value: Value<'w>) -> String {
        match (self.names.get(&value), value.defining_op()) {
            (Some(name), _) => name.clone(),
            (None, Some(op)) if is_grouped(value) && !value.name().is_empty() => {
                let earlier = op.results().take(value.index()).filter(|other| other.span() == value.span());
                format!("{}#{}", value.name(), earlier.count())
            }
            (None, _) => value.name().to_owned(),
        }
    }

    /// Writes an op at a new indentation, with the new names of parameters.
    fn lines(&mut self, op: Op<'w>, indent: &str) {
        let source = self.program.module.source();
        if self.names.is_empty() && !op.text().contains('\n') {
            return self.out.extend([indent, op.text(), "\n"]);
        }
        let uses = op.walk().flat_map(|user| user.operands().zip(user.operand_spans()));
        let mut renamed: Vec<(Span, &String)> = uses
            .filter(|(_, span)| !span.is_empty())
            .filter_map(|(value, &span)| Some((span, self.names.get(&value)?)))
            .collect();
        renamed.sort();
        renamed.dedup();
        let (mut text, mut at) = (String::new(), op.span().start());
        for (span, name) in renamed {
            text += source.slice(Span::new(at, span.start()));
            text += name;
            let rest = &source.text()[span.end()..];
            let number =
                rest.strip_prefix('#').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
            at = span.end() + number.map_or(0, |after| rest.len() - after.len());
        }
        text += source.slice(Span::new(at, op.span().end()));

        let before = source.slice(Span::new(source.line_at(op.span().start()).start(), op.span().start()));
        let old_indent = &before[..before.len() - before.trim_start().len()];
        for line in text.lines() {
            _ = writeln!(self.out, "{indent}{}", line.strip_prefix(old_indent).unwrap_or(line));
        }
    }

    /// Appends the blobs that the text names, itself or perhaps through an alias.
    fn resources(&mut self) {
        const OPENER: &str = "dense_resource<";
        let (source, extras) = (self.program.module.source(), &self.program.extras);
        if extras.resources.is_empty() {
            return;
        }
        let texts = extras.aliases.iter().map(|alias| source.slice(alias.span)).chain([self.out.as_str()]);
        let keys: HashSet<&str> = texts
            .flat_map(|text| text.split(OPENER).skip(1))
            .filter_map(|rest| Some(rest.split_once('>')?.0.trim_matches(['"', ' '])))
            .collect();
        let used =
            extras.resources.iter().filter(|it| it.group == "builtin" && keys.contains(it.key.as_str()));
        let entries: Vec<String> =
            used.map(|it| format!("      {:?}: {}", it.key, source.slice(it.value))).collect();
        if !entries.is_empty() {
            let entries = entries.join(",\n");
            _ = writeln!(
                self.out,
                "{{-#\n  dialect_resources: {{\n    builtin: {{\n{entries}\n    }}\n  }}\n#-}}"
            );
        }
    }
}
