//! The texts of types and attributes in a change's details.

use foldhash::HashMap;
use irglot_ir::{Attr, Type, Value};

use crate::brief;
use crate::index::Index;

/// How much of one text is compared.
const KEPT_BYTES: usize = 1024;

/// Keeps the start of each text of one program: through aliases, a short file can use a huge type in every op.
#[derive(Default)]
pub(super) struct Texts<'m> {
    types: HashMap<Type<'m>, String>,
    attrs: HashMap<Attr<'m>, String>,
}

impl<'m> Texts<'m> {
    /// The types of `values`, as a list.
    pub fn types(&mut self, index: &Index<'m>, values: impl Iterator<Item = Value<'m>>) -> String {
        let mut text =
            |ty| self.types.entry(ty).or_insert_with(|| brief(&index.type_text(ty), KEPT_BYTES)).clone();
        let texts: Vec<String> = values.map(|value| text(value.ty())).collect();
        if texts.is_empty() { "(none)".to_owned() } else { texts.join(", ") }
    }

    pub fn attr(&mut self, index: &Index<'m>, attr: Option<Attr<'m>>) -> String {
        let Some(attr) = attr else { return "(none)".to_owned() };
        self.attrs.entry(attr).or_insert_with(|| brief(&index.attr_text(attr), KEPT_BYTES)).clone()
    }
}
