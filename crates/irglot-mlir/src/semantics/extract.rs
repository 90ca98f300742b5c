//! Writes a part of a program as a module of its own, from the user's text.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Extract, Role, Spelling, Structure};
use irglot_ir::{Attr, Op, Value};
use irglot_syntax::{Span, with_stack};

use super::parameters::{annotations, dictionary_text, listed, type_text};
use crate::Program;

/// The dialects of programs for XLA, which starts at `@main`.
const XLA_DIALECTS: [&str; 4] = ["stablehlo", "chlo", "mhlo", "sdy"];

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
        } else {
            self.entry(&inner);
        }
        if is_kept {
            _ = writeln!(self.out, "{indent}{}", text.get(braces.end() - 1..container.span().end())?);
        }
        Some(())
    }

    fn is_for_xla(&self) -> bool {
        let ops = self.extract.ops.iter().chain(&self.extract.definitions);
        ops.flat_map(|op| op.walk()).any(|op| XLA_DIALECTS.contains(&op.dialect()))
    }

    fn is_taken(&self, name: &str) -> bool {
        self.extract.definitions.iter().any(|op| op.symbol_name() == Some(name))
    }

    /// Writes a `@main` that calls the origin, if that is a function that XLA could not start at.
    fn entry(&mut self, indent: &str) -> Option<()> {
        let (program, function) = (self.program, self.extract.origin);
        if function.name() != "func.func" || self.is_taken("main") || !self.is_for_xla() {
            return None;
        }
        let ty = function.attr("function_type").and_then(Attr::as_type)?;
        let (inputs, results) = ty.as_function()?;
        let annotated = |list, index, ty| {
            program.type_text(ty)
                + &dictionary_text(program, listed(function, list, index).unwrap_or_default())
        };
        let arguments: Vec<String> = (0..inputs.len()).map(|index| format!("%arg{index}")).collect();
        let parameters: Vec<String> = inputs
            .enumerate()
            .map(|(index, ty)| format!("%arg{index}: {}", annotated("arg_attrs", index, ty)))
            .collect();
        let values = (0..results.len()).map(|index| format!("%{index}")).collect::<Vec<_>>().join(", ");
        let types = results.map(|ty| program.type_text(ty)).collect::<Vec<_>>().join(", ");
        let (assigned, returned) = match types.is_empty() {
            true => Default::default(),
            false => (format!("{values} = "), format!(" {values} : {types}")),
        };
        let context = program.module.context();
        let callee = context.symbol_attr(function.symbol_name()?);
        let (callee, ty) = (program.attr_text(callee), program.type_text(ty));
        _ = writeln!(self.out, "{indent}func.func @main({}) -> ({types}) {{", parameters.join(", "));
        _ = writeln!(self.out, "{indent}  {assigned}call {callee}({}) : {ty}", arguments.join(", "));
        writeln!(self.out, "{indent}  return{returned}\n{indent}}}").ok()
    }

    fn function(&mut self, indent: &str) {
        let Self { program, extract, .. } = *self;
        let around = extract.origin.ancestors().filter(|op| !self.containers.contains(op)).last();
        let is_main =
            self.is_for_xla() || around.is_some_and(|function| function.symbol_name() == Some("main"));
        let mut name = if is_main { "main" } else { "slice" }.to_owned();
        while self.is_taken(&name) {
            name.push('_');
        }
        let typed = |&value: &Value<'w>| {
            let attributes =
                dictionary_text(program, annotations(value).map(|(_, all)| all).unwrap_or_default());
            format!("{}: {}{attributes}", self.use_of(value), type_text(program, value).unwrap_or_default())
        };
        let parameters: Vec<String> = extract.parameters.iter().map(typed).collect();

        // The results of a function's own `return` keep their attributes.
        let returns = around.filter(|&function| {
            extract.origin.parent() == Some(function)
                && program.role(extract.origin.name()) == Role::Terminator
        });
        let (mut values, mut types, mut annotated) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &value) in extract.results.iter().enumerate() {
            let Some(ty) = type_text(program, value).filter(|_| !self.use_of(value).is_empty()) else {
                continue;
            };
            let attributes = returns.and_then(|function| listed(function, "res_attrs", index));
            annotated.push(ty.clone() + &dictionary_text(program, attributes.unwrap_or_default()));
            values.push(self.use_of(value));
            types.push(ty);
        }
        let arrow = match &annotated[..] {
            [] => String::new(),
            [one] if annotated == types && !one.starts_with('(') => format!(" -> {one}"),
            _ => format!(" -> ({})", annotated.join(", ")),
        };
        let returned = if types.is_empty() {
            String::new()
        } else {
            format!(" {} : {}", values.join(", "), types.join(", "))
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
