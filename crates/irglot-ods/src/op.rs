//! Imports ops.

use irglot_notation::{Arity, AttributeField, Expr, Field, OpDefinition};

use crate::importer::{Importer, Variables};
use crate::records::{Argument, Record};

/// The constraint of an argument, without the `Arg<…>` or `Res<…>` around it.
pub fn unwrapped<'a>(argument: &Argument<'a>) -> Option<Record<'a>> {
    let record = argument.record?;
    if record.is_a("OpVariable") { record.record("constraint") } else { Some(record) }
}

/// ODS lets a value go without a name; the notation does not.
fn name_or(argument: &Argument<'_>, kind: &str, position: usize) -> String {
    if argument.name.is_empty() { format!("{kind}{position}") } else { argument.name.to_owned() }
}

impl<'a> Importer<'a> {
    pub fn op(&mut self, record: Record<'a>) -> OpDefinition {
        let mut op = OpDefinition::default();
        op.name = record.text("opName").to_owned();
        for argument in record.dag("arguments") {
            match unwrapped(&argument) {
                Some(it) if it.is_a("Attr") => op.attributes.push(self.attribute(argument.name, it)),
                Some(it) if it.is_a("Property") => op.attributes.push(self.property(argument.name, it)),
                Some(it) => {
                    op.operands.push(self.field(name_or(&argument, "operand", op.operands.len()), it))
                }
                None => {}
            }
        }
        op.results = self.fields(record, "results", "result");
        op.regions = self.fields(record, "regions", "region");
        op.successors = self.fields(record, "successors", "successor");
        self.variables = Variables {
            operands: op.operands.iter().map(|it| it.name.clone()).collect(),
            results: op.results.iter().map(|it| it.name.clone()).collect(),
            attributes: op.attributes.iter().map(|it| it.name.clone()).collect(),
            leading_operands: op.operands.iter().take_while(|it| it.arity == Arity::One).count(),
            leading_results: op.results.iter().take_while(|it| it.arity == Arity::One).count(),
        };
        self.op_traits(record, &mut op);
        self.variables = Variables::default();
        op.syntax = self.syntax(record);
        if self.guesses {
            self.guess(record, &mut op);
        }
        op
    }

    fn fields(&mut self, op: Record<'a>, dag: &str, kind: &str) -> Vec<Field> {
        let arguments = op.dag(dag).enumerate();
        arguments
            .filter_map(|(index, it)| Some(self.field(name_or(&it, kind, index), unwrapped(&it)?)))
            .collect()
    }

    fn field(&mut self, name: String, record: Record<'a>) -> Field {
        let arity = if record.is_a("VariadicOfVariadic") {
            Arity::Nested(record.text("segmentAttrName").to_owned())
        } else if ["Variadic", "VariadicRegion", "VariadicSuccessor"].iter().any(|class| record.is_a(class)) {
            Arity::Variadic
        } else if record.is_a("Optional") {
            Arity::Optional
        } else {
            Arity::One
        };
        let base = if arity == Arity::One { None } else { record.record("baseType") };
        Field::new(name, arity, self.constraint(base.unwrap_or(record)))
    }

    fn attribute(&mut self, name: &str, record: Record<'a>) -> AttributeField {
        let mut attribute = AttributeField::new(name, self.constraint(record));
        attribute.optional = record.flag("isOptional");
        if attribute.constraint != Expr::name("unit_attr") && !record.text("defaultValue").is_empty() {
            attribute.default = self.attribute_default(record);
            attribute.optional |= attribute.default.is_none();
        }
        attribute
    }
}
