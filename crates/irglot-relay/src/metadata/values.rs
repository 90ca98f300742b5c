//! Turns nodes of the metadata into values of attributes.

use irglot_syntax::{limits, with_stack};

use super::{Field, Metadata, NULL, Node, STRING};
use crate::operators::{Kind, Schema};
use crate::tree::{Attrs, DType, Literal, NodeId, Value};

impl Metadata {
    /// The node as the text would write it. Each part of the value takes one from `budget`.
    pub(crate) fn value(&self, id: NodeId, budget: &mut usize) -> Result<Value, String> {
        self.nested_value(id, 0, budget)
    }

    fn nested_value(&self, id: NodeId, depth: usize, budget: &mut usize) -> Result<Value, String> {
        let node = self.node(id);
        let cost = 1 + node.repr.as_ref().map_or(0, |(_, text)| text.len() / 16);
        if *budget < cost || depth > limits::NESTING {
            return Err("this entry of the metadata is too large to write out".to_owned());
        }
        *budget -= cost;
        Ok(match (node.type_key.as_str(), &node.repr) {
            _ if id == NULL => Value::None,
            _ if self.is_elided(id) => Value::Meta(id),
            ("runtime.BoxInt" | "runtime.BoxBool" | "runtime.BoxFloat", Some((_, text))) => {
                boxed(text).ok_or("a number in the metadata is damaged")?
            }
            ("IntImm" | "FloatImm", _) => {
                Value::Number(number(node).ok_or("a number in the metadata is damaged")?)
            }
            (STRING, None) => "".into(),
            (STRING, Some(("repr_str", text))) => text.as_str().into(),
            ("tir.Any", _) => Value::Any,
            ("Array", _) => {
                let items =
                    node.items.iter().map(|&item| with_stack(|| self.nested_value(item, depth + 1, budget)));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            _ => Value::Meta(id),
        })
    }

    /// The attributes that a node of type `schema` holds.
    pub(crate) fn attrs(
        &self,
        id: NodeId,
        schema: &'static Schema,
        budget: &mut usize,
    ) -> Result<Attrs, String> {
        let mut attrs = Attrs::new(schema);
        for (name, field) in &self.node(id).fields {
            let kind = schema.position(name).map(|position| schema.fields[position].kind);
            let value = match (field, kind) {
                (Field::Node(node), _) => self.value(*node, budget)?,
                (Field::Text(text), Some(Kind::Int | Kind::Bool)) => {
                    text.parse::<i64>().map_or(Value::None, Value::from)
                }
                (Field::Text(text), Some(Kind::Float)) => {
                    text.parse::<f64>().map_or(Value::None, |value| Value::Number(value.into()))
                }
                (Field::Text(text), _) => text.as_str().into(),
                (Field::Tensor(_), _) => Value::None,
            };
            attrs.set(name, value, self)?;
        }
        attrs.check_complete()?;
        Ok(attrs)
    }
}

/// From TVM 0.18 on, a number in an attribute may be an object of its own.
fn boxed(text: &str) -> Option<Value> {
    match text {
        "true" | "false" => Some(i64::from(text == "true").into()),
        _ => text
            .parse::<i64>()
            .map(Value::from)
            .or(text.parse::<f64>().map(|value| Value::Number(value.into())))
            .ok(),
    }
}

fn number(node: &Node) -> Option<Literal> {
    let (dtype, text) = (DType::from_name(node.text("dtype")?)?, node.text("value")?);
    if node.type_key == "FloatImm" {
        let dtype = if dtype.is_float() && dtype.has_literals() { dtype } else { DType::FLOAT32 };
        return Some(Literal::float(text.parse().ok()?, dtype));
    }
    let value: i64 = text.parse().ok()?;
    let narrow = i32::try_from(value).ok().filter(|_| dtype != DType::INT64);
    Some(narrow.map_or(value.into(), Literal::from))
}
