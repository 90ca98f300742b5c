//! Translates default values.

use irglot_notation::{AttributeField, Expr};

use crate::OmissionKind;
use crate::cpp::{Cpp, normalize};
use crate::enums::case_spelling;
use crate::importer::Importer;
use crate::records::Record;

fn joined(values: &[i64], suffix: &str) -> String {
    values.iter().map(|value| format!("{value}{suffix}")).collect::<Vec<_>>().join(", ")
}

/// A number, a string or a truth value.
fn scalar(value: &Cpp) -> Option<Expr> {
    match value.bare() {
        Cpp::Integer(value) => Some(Expr::Integer(*value)),
        Cpp::String(text) => Some(Expr::String(text.clone())),
        Cpp::Name(name) if name == "true" || name == "false" => Some(Expr::name(name)),
        _ => None,
    }
}

/// The attribute that a builder such as `getDenseI64ArrayAttr` makes of a list of numbers.
fn list_literal(builder: &str, values: &[i64]) -> Option<Expr> {
    let between =
        |before: &str, after: &str| Some(builder.split_once(before)?.1.split_once(after)?.0.to_lowercase());
    let text = if let Some(element) = between("getDense", "ArrayAttr") {
        let colon = if values.is_empty() { "" } else { ": " };
        format!("array<{}{colon}{}>", element.replace("bool", "i1"), joined(values, ""))
    } else if builder.contains("DenseIntElementsAttr::get") {
        format!(
            "dense<[{}]> : tensor<{}xi{}>",
            joined(values, ""),
            values.len(),
            between("getIntegerType(", ")")?
        )
    } else if builder.contains("getDictionaryAttr") {
        "{}".to_owned()
    } else if values.is_empty() && builder.contains("ArrayAttr") {
        "[]".to_owned()
    } else {
        format!("[{}]", joined(values, &format!(" : i{}", between("getI", "ArrayAttr")?)))
    };
    Some(Expr::Literal(text))
}

impl<'a> Importer<'a> {
    pub fn attribute_default(&mut self, record: Record<'a>) -> Option<Expr> {
        let source = record.text("defaultValue");
        let default = Cpp::parse(source).and_then(|value| self.attribute_value(record, &value));
        if default.is_none() {
            self.omit(OmissionKind::Default, source);
        }
        default
    }

    fn attribute_value(&self, record: Record<'a>, value: &Cpp) -> Option<Expr> {
        let base = record.chain("baseAttr").last()?;
        let builder = normalize(record.text("constBuilderCall"));
        let enumeration = base.record("enum").or(Some(base).filter(|it| it.is_a("EnumInfo")));
        match (value.bare(), enumeration) {
            (Cpp::Name(case), Some(enumeration)) => case_spelling(enumeration, case).map(Expr::word),
            (Cpp::List(items), _)
                if items.is_empty() && (enumeration.is_some() || builder.contains("getIntegerAttr")) =>
            {
                Some(Expr::Integer(0))
            }
            (Cpp::List(_), _) => list_literal(&builder, &value.integers()?),
            _ => scalar(value),
        }
    }

    /// Gives a parameter or a property of the C++ type `class` its default, or makes it optional.
    pub fn parameter_default(&mut self, field: &mut AttributeField, class: &str, source: &str) {
        if source.is_empty() {
            return;
        }
        let is_zero =
            normalize(source).ends_with("()") || ["nullptr", "{}", "std::nullopt"].contains(&source);
        let kind = field.constraint.as_call().map_or("", |(kind, _)| kind);
        field.default = match kind {
            _ if field.optional => None,
            "bool" if is_zero => Some(Expr::name("false")),
            "int" | "uint" | "enum" | "quoted_enum" if is_zero => Some(Expr::Integer(0)),
            _ if is_zero => None,
            _ => {
                let default = Cpp::parse(source).and_then(|value| self.parameter_value(class, &value));
                if default.is_none() {
                    self.omit(OmissionKind::Default, source);
                }
                default
            }
        };
        field.optional = field.default.is_none();
    }

    fn parameter_value(&self, class: &str, value: &Cpp) -> Option<Expr> {
        if let (Cpp::Name(case), Some(enumeration)) = (value, self.classes.enumeration(class)) {
            return case_spelling(enumeration, case).map(Expr::word);
        }
        if let Some((_, builder, [values])) = value.method() {
            return list_literal(builder, &values.integers()?);
        }
        match value.function() {
            Some(("IntegerAttr::get", [built, value])) => {
                Some(Expr::Literal(format!("{} : {}", value.integer()?, self.built_type(built)?)))
            }
            Some((_, [_, Cpp::Name(case)])) if case.contains("::") => {
                case_spelling(self.classes.definition(class)?.record("enum")?, case).map(Expr::word)
            }
            Some(("BoolAttr::get", [_, value])) => scalar(value),
            _ => scalar(value),
        }
    }
}
