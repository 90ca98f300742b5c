//! Types and attributes as text, for languages that have no syntax for them on their own.

use std::fmt::{Display, Write};

use irglot_syntax::with_stack;

use crate::{Attr, AttrKind, DYNAMIC, Dense, Signedness, Type, TypeKind};

/// The length past which the text of a type or an attribute is cut short.
pub const LONGEST_TEXT: usize = 1 << 20;

/// The elements of a constant that are written out.
const SHOWN_ELEMENTS: usize = 16;

/// A type in no language's syntax, such as `f32[2,?]`.
pub fn plain_type_text(ty: Type<'_>) -> String {
    let mut writer = Writer { text: String::new(), type_text: &plain_type_text };
    writer.ty(ty);
    writer.text
}

/// An attribute in no language's syntax, with its types as `type_text` writes them.
pub fn plain_attr_text(attr: Attr<'_>, type_text: &dyn Fn(Type<'_>) -> String) -> String {
    let mut writer = Writer { text: String::new(), type_text };
    writer.attr(attr);
    writer.text
}

struct Writer<'w> {
    text: String,
    type_text: &'w dyn Fn(Type<'_>) -> String,
}

impl Writer<'_> {
    fn put(&mut self, item: impl Display) {
        _ = write!(self.text, "{item}");
    }

    fn list<T>(&mut self, brackets: [&str; 2], items: impl Iterator<Item = T>, each: impl Fn(&mut Self, T)) {
        self.put(brackets[0]);
        for (index, item) in items.enumerate() {
            if self.text.len() > LONGEST_TEXT {
                self.put("…");
                break;
            }
            self.put(if index == 0 { "" } else { ", " });
            with_stack(|| each(self, item));
        }
        self.put(brackets[1]);
    }

    fn ty(&mut self, ty: Type<'_>) {
        let context = ty.context();
        match ty.kind() {
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => self.put(format!("u{width}")),
            TypeKind::Integer { width, .. } => self.put(format!("i{width}")),
            TypeKind::Index => self.put("index"),
            TypeKind::Float(format) => self.put(format.name()),
            TypeKind::Complex(part) => {
                self.list(["complex<", ">"], [context.ty(*part)].into_iter(), Self::ty)
            }
            TypeKind::Tuple(members) => self.list(["(", ")"], context.types(members), Self::ty),
            TypeKind::Function { inputs, results } => {
                self.list(["(", ")"], context.types(inputs), Self::ty);
                self.list([" -> (", ")"], context.types(results), Self::ty);
            }
            TypeKind::Dialect { name, .. } => self.put(context.name(*name)),
            _ => match ty.element().zip(ty.shape()) {
                Some((element, shape)) => {
                    with_stack(|| self.ty(element));
                    let size = |&size: &i64| if size == DYNAMIC { "?".to_owned() } else { size.to_string() };
                    self.put(format!("[{}]", shape.iter().map(size).collect::<Vec<_>>().join(",")));
                }
                None => self.put("?"),
            },
        }
    }

    fn attr(&mut self, attr: Attr<'_>) {
        let context = attr.context();
        if let Some(flag) = attr.as_bool() {
            return self.put(flag);
        } else if let Some(dense) = attr.as_dense() {
            return self.dense(dense);
        } else if let Some(entries) = attr.as_dictionary() {
            return self.list(["{", "}"], entries, |writer, (name, value)| {
                writer.put(format_args!("{name}="));
                writer.attr(value);
            });
        }
        match attr.kind() {
            AttrKind::Unit => self.put("unit"),
            AttrKind::Integer { value, .. } => self.put(value),
            AttrKind::Float { value, .. } => self.put(value.to_f64()),
            AttrKind::String { bytes, .. } => self.put(String::from_utf8_lossy(bytes)),
            AttrKind::Text(excerpt) => self.put(excerpt.text()),
            AttrKind::Type(ty) => self.put((self.type_text)(context.ty(*ty))),
            AttrKind::Array(items) => self.list(["[", "]"], context.attrs(items), Self::attr),
            AttrKind::DenseArray { words, .. } => self.list(["[", "]"], words.iter(), Self::put),
            AttrKind::SymbolRef(path) => {
                self.list(["@", ""], path.iter().map(|&name| context.name(name)), Self::put);
            }
            AttrKind::Dialect { name, parameters } => {
                self.put(context.name(*name));
                self.list(["<", ">"], parameters.iter().flatten().map(|&id| context.attr(id)), Self::attr);
            }
            _ => self.put("?"),
        }
    }

    fn dense(&mut self, dense: Dense<'_>) {
        let is_short = dense.byte_count() > 0 && (dense.is_splat() || dense.count() <= SHOWN_ELEMENTS as u64);
        let brackets = if dense.is_splat() { ["", ""] } else { ["[", "]"] };
        if is_short && let Some(integers) = dense.integers() {
            self.list(brackets, integers, Self::put);
        } else if is_short && let Some(floats) = dense.floats() {
            self.list(brackets, floats.map(|float| float.to_f64()), Self::put);
        } else {
            self.put("[…]");
        }
    }
}
