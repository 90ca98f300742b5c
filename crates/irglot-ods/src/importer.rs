//! The state of one import, and the walk over a dialect's records.

use std::collections::{BTreeMap, BTreeSet};

use irglot_notation::{Dialect, Element, EnumDefinition, Expr, Format, Syntax};

use crate::classes::{Classes, dialect_of, symbol};
use crate::records::{Record, Records};
use crate::{Import, Omission, OmissionKind};

/// How deeply records and C++ snippets may nest. Beyond it they are unchecked.
pub(crate) const MAX_DEPTH: usize = 32;

pub(crate) struct Importer<'a> {
    pub dialect: &'a str,
    files: &'a [Records],
    pub guesses: bool,
    pub classes: Classes<'a>,
    /// What each named ODS constraint became: its name, or a body too short to deserve one.
    pub translated: BTreeMap<&'a str, Expr>,
    /// The named constraint of the current file that has a given predicate record.
    pub predicate_owners: BTreeMap<&'a str, Record<'a>>,
    pub constraints: BTreeMap<String, Expr>,
    /// By the qualified name of the C++ enum.
    pub enums: BTreeMap<String, EnumDefinition>,
    /// The operands, results and attributes of the current op.
    pub variables: Variables,
    pub depth: usize,
    item: String,
    omissions: BTreeSet<Omission>,
}

#[derive(Default)]
pub(crate) struct Variables {
    pub operands: Vec<String>,
    pub results: Vec<String>,
    pub attributes: Vec<String>,
    /// How many groups at the start have exactly one member, so that an index finds them.
    pub leading_operands: usize,
    pub leading_results: usize,
}

impl<'a> Importer<'a> {
    pub fn new(dialect: &'a str, files: &'a [Records], guesses: bool) -> Self {
        Self {
            dialect,
            files,
            guesses,
            classes: Classes::new(dialect, files),
            translated: BTreeMap::new(),
            predicate_owners: BTreeMap::new(),
            constraints: BTreeMap::new(),
            enums: BTreeMap::new(),
            variables: Variables::default(),
            depth: 0,
            item: String::new(),
            omissions: BTreeSet::new(),
        }
    }

    pub fn run(mut self) -> Import {
        let (mut types, mut attributes, mut ops) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for records in self.files {
            self.find_predicate_owners(records);
            for record in records.instances("AttrOrTypeDef") {
                let name = record.text("mnemonic");
                // The core parses builtin types and attributes itself.
                if dialect_of(record) == self.dialect && self.dialect != "builtin" && !name.is_empty() {
                    self.item = symbol(record);
                    let items = if record.is_a("TypeDef") { &mut types } else { &mut attributes };
                    items.entry(name).or_insert_with(|| self.parametric(record));
                }
            }
            for record in records.instances("Op") {
                if record.record("opDialect").is_some_and(|dialect| dialect.text("name") == self.dialect) {
                    let name = record.text("opName");
                    self.item = format!("{}.{name}", self.dialect);
                    ops.entry(name).or_insert_with(|| self.op(record));
                }
            }
            // Hooks need the enums that only C++ parsers use.
            for record in records.instances("EnumInfo") {
                if self.classes.is_own(record) {
                    self.enumeration(record);
                }
            }
        }
        let mut dialect = Dialect::default();
        dialect.name = self.dialect.to_owned();
        dialect.constraints = self.constraints.into_iter().collect();
        dialect.enums = self.enums.into_values().collect();
        dialect.enums.sort_by(|a, b| a.name.cmp(&b.name));
        dialect.types = types.into_values().collect();
        dialect.attributes = attributes.into_values().collect();
        dialect.ops = ops.into_values().collect();
        Import { dialect, omissions: self.omissions.into_iter().collect() }
    }

    fn find_predicate_owners(&mut self, records: &'a Records) {
        self.predicate_owners.clear();
        let named = records.instances("TypeConstraint").filter(|it| !it.is_anonymous());
        for record in named.filter(|it| !it.is_a("Variadic") && !it.is_a("Optional")) {
            let Some(predicate) = record.record("predicate") else { continue };
            let owner = self.predicate_owners.entry(predicate.name()).or_insert(record);
            if record.name().len() < owner.name().len() {
                *owner = record;
            }
        }
    }

    /// The name of the current op, without its dialect.
    pub fn op_name(&self) -> &str {
        self.item.split_once('.').map_or("", |(_, name)| name)
    }

    pub fn omit(&mut self, kind: OmissionKind, detail: &str) {
        let detail = detail.split_whitespace().collect::<Vec<_>>().join(" ");
        self.omissions.insert(Omission { kind, item: self.item.clone(), detail });
    }

    pub fn unchecked(&mut self, source: &str) -> Expr {
        self.omit(OmissionKind::Constraint, source);
        Expr::name("unchecked")
    }

    pub fn syntax(&mut self, record: Record<'a>) -> Syntax {
        let text = record.raw_text("assemblyFormat");
        match text.map(str::parse::<Format>) {
            Some(Ok(format)) if !has_computed_argument(&format) => {
                format.walk(&mut |element| {
                    if let Element::Custom(name, _) = element {
                        self.omit(OmissionKind::Directive, name);
                    }
                });
                Syntax::Format(format)
            }
            None if !record.flag("hasCustomAssemblyFormat") => Syntax::None,
            _ => {
                self.omit(OmissionKind::Parser, text.unwrap_or(""));
                Syntax::Custom
            }
        }
    }
}

/// Whether a custom directive is passed C++ that is more than a name or a number.
fn has_computed_argument(format: &Format) -> bool {
    let mut found = false;
    format
        .walk(&mut |element| found |= matches!(element, Element::String(text) if text.contains(['$', ';'])));
    found
}
