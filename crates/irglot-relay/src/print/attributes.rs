//! The attributes of calls and functions as text.

use irglot_syntax::with_stack;

use super::{Printer, literals};
use crate::Operator;
use crate::metadata::Entry;
use crate::tree::{AttrsId, NodeId, Value};

impl Printer<'_> {
    /// The attributes that differ from their defaults, or one `meta[…]` if TVM could not tell their type.
    pub(super) fn call_attributes(&mut self, id: AttrsId, operator: Option<&Operator>) -> Vec<String> {
        let attrs = self.module.attrs(id);
        if let Some(node) = attrs.elided {
            return vec![self.meta(Entry::Node(node), false)];
        }
        let own_type = operator.filter(|operator| operator.keyed).and_then(|operator| operator.schema);
        let keyed = own_type.is_some_and(|schema| std::ptr::eq(schema, attrs.schema));
        let mut holds_expression = false;
        attrs.given_values().for_each(|value| value.each_expr(&mut |_| holds_expression = true));
        if operator.is_some()
            && !keyed
            && !holds_expression
            && !attrs.schema.is_open()
            && !self.module.metadata.has_elided()
        {
            return vec![self.meta(Entry::Attrs(id), false)];
        }
        let mut texts = Vec::new();
        for (field, value) in attrs.changed() {
            let no_device =
                matches!(value, Value::Meta(node) if self.module.metadata.is_unconstrained(*node));
            if field.is_required() || !no_device {
                texts.push(self.attribute(field.name, value));
            }
        }
        // The metadata names its release, in which this is not the default.
        if self.module.has_other_defaults() && attrs.has_default_transposed_layout() {
            texts.push(self.attribute("kernel_layout", &"OIHW".into()));
        }
        texts.extend(attrs.entries.iter().map(|(name, value)| self.attribute(name, value)));
        texts.extend((!keyed).then(|| format!("attrs_type_key=\"{}\"", attrs.type_key())));
        texts
    }

    pub(super) fn attribute(&mut self, name: &str, value: &Value) -> String {
        format!("{name}={}", self.value(value))
    }

    /// `virtual_device=meta[VirtualDevice][0]`, if the device says anything.
    pub(super) fn device(&mut self, device: Option<NodeId>) -> Option<String> {
        let device = device.filter(|&node| !self.module.metadata.is_unconstrained(node))?;
        Some(self.attribute("virtual_device", &Value::Meta(device)))
    }

    fn value(&mut self, value: &Value) -> String {
        match value {
            Value::None => "None".to_owned(),
            Value::Any => "?".to_owned(),
            Value::Number(number) => literals::attribute_number(*number),
            Value::String(text) => literals::string(text.as_bytes()),
            Value::Bytes(bytes) => literals::string(bytes),
            Value::DType(dtype) => format!("\"{dtype}\""),
            Value::List(items) => {
                let items: Vec<String> = with_stack(|| items.iter().map(|item| self.value(item)).collect());
                format!("[{}]", items.join(", "))
            }
            Value::Meta(node) => self.meta(Entry::Node(*node), false),
            Value::Expr(expr) => self.operand(*expr),
        }
    }
}
