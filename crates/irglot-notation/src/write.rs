//! Writes items in the notation, so that they read back equal.

use std::fmt::{self, Display, Formatter};

use crate::{
    Arity, AttributeField, Dialect, EnumDefinition, Expr, Field, OpDefinition, ParametricDefinition, Syntax,
    VERSION,
};

const WIDTH: usize = 110;

/// Writes one logical line, continuing it on further lines at spaces outside quotes.
fn line(f: &mut Formatter<'_>, indent: usize, text: &str) -> fmt::Result {
    write!(f, "{:indent$}", "")?;
    let mut column = indent;
    for (index, word) in words(text).enumerate() {
        if index > 0 && column + 1 + word.len() > WIDTH {
            column = indent + 2;
            write!(f, "\n{:column$}", "")?;
        } else if index > 0 {
            f.write_str(" ")?;
            column += 1;
        }
        f.write_str(word)?;
        column += word.len();
    }
    f.write_str("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let mut escaped = false;
    text.split(move |character| {
        match quote {
            Some('"') if escaped => escaped = false,
            Some('"') if character == '\\' => escaped = true,
            Some(open) if open == character => quote = None,
            None if character == '"' || character == '`' => quote = Some(character),
            _ => {}
        }
        quote.is_none() && character == ' '
    })
}

fn field(f: &mut Formatter<'_>, keyword: &str, field: &Field) -> fmt::Result {
    let mut parts = Vec::new();
    match &field.arity {
        Arity::One => {}
        Arity::Optional => parts.push("optional".to_owned()),
        Arity::Variadic => parts.push("variadic".to_owned()),
        Arity::Nested(lengths) => parts.push(format!("variadic(${lengths})")),
    }
    if field.constraint != Expr::name("any") {
        parts.push(field.constraint.to_string());
    }
    let colon = if parts.is_empty() { "" } else { ": " };
    line(f, 2, &format!("{keyword} {}{colon}{}", field.name, parts.join(" ")))
}

fn attribute_field(f: &mut Formatter<'_>, keyword: &str, field: &AttributeField) -> fmt::Result {
    let optional = if field.optional { "optional " } else { "" };
    let default = field.default.as_ref().map(|default| format!(" = {default}")).unwrap_or_default();
    line(f, 2, &format!("{keyword} {}: {optional}{}{default}", field.name, field.constraint))
}

fn list(f: &mut Formatter<'_>, keyword: &str, items: &[impl Display]) -> fmt::Result {
    if items.is_empty() {
        return Ok(());
    }
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    line(f, 2, &format!("{keyword} {}", items.join(", ")))
}

fn syntax(f: &mut Formatter<'_>, syntax: &Syntax) -> fmt::Result {
    match syntax {
        Syntax::None => Ok(()),
        Syntax::Custom => line(f, 2, "syntax custom"),
        Syntax::Format(format) => line(f, 2, format!("syntax {format}").trim_end()),
    }
}

fn parametric(f: &mut Formatter<'_>, keyword: &str, item: &ParametricDefinition) -> fmt::Result {
    writeln!(f, "\n{keyword} {}", item.name)?;
    item.parameters.iter().try_for_each(|it| attribute_field(f, "parameter", it))?;
    list(f, "traits", &item.traits)?;
    syntax(f, &item.syntax)
}

impl Display for OpDefinition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "op {}", self.name)?;
        self.operands.iter().try_for_each(|it| field(f, "operand", it))?;
        for attribute in &self.attributes {
            attribute_field(f, if attribute.native { "property" } else { "attribute" }, attribute)?;
        }
        self.results.iter().try_for_each(|it| field(f, "result", it))?;
        self.regions.iter().try_for_each(|it| field(f, "region", it))?;
        self.successors.iter().try_for_each(|it| field(f, "successor", it))?;
        list(f, "traits", &self.traits)?;
        self.relations.iter().try_for_each(|it| line(f, 2, &format!("where {it}")))?;
        syntax(f, &self.syntax)
    }
}

impl Display for EnumDefinition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "enum {}", self.name)?;
        if self.width != 32 {
            writeln!(f, "  width {}", self.width)?;
        }
        if let Some(separator) = &self.separator {
            writeln!(f, "  flags {}", Expr::String(separator.clone()))?;
        }
        list(f, "traits", &self.traits)?;
        let mut next = 0;
        let mut cases = Vec::new();
        for case in &self.cases {
            let name = Expr::word(&case.name);
            let implied = case.value == next && self.separator.is_none();
            cases.push(if implied { name.to_string() } else { format!("{name} = {}", case.value) });
            next = case.value.wrapping_add(1);
        }
        list(f, "cases", &cases)
    }
}

impl Display for Dialect {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "notation {VERSION}\ndialect {}", self.name)?;
        if !self.constraints.is_empty() {
            writeln!(f)?;
        }
        for (name, constraint) in &self.constraints {
            line(f, 0, &format!("constraint {name} = {constraint}"))?;
        }
        self.enums.iter().try_for_each(|it| write!(f, "\n{it}"))?;
        self.types.iter().try_for_each(|it| parametric(f, "type", it))?;
        self.attributes.iter().try_for_each(|it| parametric(f, "attribute", it))?;
        self.ops.iter().try_for_each(|it| write!(f, "\n{it}"))
    }
}
