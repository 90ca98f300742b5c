//! A view of TableGen's JSON. A field that is missing or of another kind reads as empty.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::Error;

/// The records of one TableGen file and of all that it includes.
#[derive(Debug)]
pub struct Records(Value);

impl Records {
    /// Reads the output of `llvm-tblgen --dump-json`.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let value: Value =
            serde_json::from_str(json).map_err(|error| Error(format!("invalid JSON: {error}")))?;
        if !value["!instanceof"].is_object() {
            return Err(Error("this JSON is not the output of `llvm-tblgen --dump-json`".to_owned()));
        }
        Ok(Self(value))
    }

    /// The dialects with ops, types or attributes here.
    pub fn dialects(&self) -> BTreeSet<&str> {
        &self.dialects_with_ops() | &self.owners("AttrOrTypeDef", "dialect")
    }

    /// The dialects with ops here. A file includes the types of other dialects, but hardly ever their ops.
    pub fn dialects_with_ops(&self) -> BTreeSet<&str> {
        self.owners("Op", "opDialect")
    }

    fn owners(&self, class: &str, field: &str) -> BTreeSet<&str> {
        self.instances(class).filter_map(|it| Some(it.record(field)?.text("name"))).collect()
    }

    pub(crate) fn instances<'a>(&'a self, class: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        elements(&self.0["!instanceof"][class]).iter().filter_map(|name| self.named(name.as_str()?))
    }

    fn named(&self, name: &str) -> Option<Record<'_>> {
        self.0.get(name).map(|fields| Record { records: self, fields })
    }
}

fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub records: &'a Records,
    fields: &'a Value,
}

/// One argument of a DAG such as `(ins I32:$lhs, "int":$size)`.
pub(crate) struct Argument<'a> {
    pub name: &'a str,
    pub record: Option<Record<'a>>,
    pub text: &'a str,
}

impl<'a> Record<'a> {
    pub fn name(self) -> &'a str {
        self.text("!name")
    }

    pub fn is_anonymous(self) -> bool {
        self.fields["!anonymous"] == true
    }

    pub fn is_a(self, class: &str) -> bool {
        self.texts("!superclasses").any(|it| it == class)
    }

    /// Its own name, or else that of its most specific class.
    pub fn label(self) -> &'a str {
        if self.is_anonymous() { self.texts("!superclasses").last().unwrap_or("") } else { self.name() }
    }

    pub fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or("").trim()
    }

    /// The untrimmed text of a field that is set.
    pub fn raw_text(self, field: &str) -> Option<&'a str> {
        self.fields[field].as_str()
    }

    pub fn texts(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        elements(&self.fields[field]).iter().filter_map(Value::as_str)
    }

    pub fn integer(self, field: &str) -> i64 {
        self.fields[field].as_i64().unwrap_or(0)
    }

    pub fn flag(self, field: &str) -> bool {
        self.integer(field) != 0
    }

    pub fn record(self, field: &str) -> Option<Record<'a>> {
        self.follow(&self.fields[field])
    }

    pub fn list(self, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        elements(&self.fields[field]).iter().filter_map(move |value| self.follow(value))
    }

    pub fn dag(self, field: &str) -> impl Iterator<Item = Argument<'a>> + use<'a> {
        elements(&self.fields[field]["args"]).iter().map(move |pair| Argument {
            name: pair[1].as_str().unwrap_or(""),
            record: self.follow(&pair[0]),
            text: pair[0].as_str().unwrap_or(""),
        })
    }

    /// This record, and those that it wraps through `field`, such as `baseAttr`.
    pub fn chain(self, field: &'static str) -> impl Iterator<Item = Record<'a>> {
        std::iter::successors(Some(self), move |it| it.record(field)).take(crate::importer::MAX_DEPTH)
    }

    fn follow(self, reference: &Value) -> Option<Record<'a>> {
        self.records.named(reference["def"].as_str()?)
    }
}
