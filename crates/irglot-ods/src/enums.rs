//! Imports enums.

use irglot_notation::{EnumCase, EnumDefinition, Expr};

use crate::cpp::{normalize, unqualified};
use crate::importer::Importer;
use crate::records::Record;

impl<'a> Importer<'a> {
    /// Adds the enum of an `EnumInfo` record to the dialect, and returns its name there.
    pub fn enumeration(&mut self, record: Record<'a>) -> Expr {
        let (namespace, class) = (normalize(record.text("cppNamespace")), record.text("className"));
        let key = format!("{namespace}::{class}");
        if let Some(known) = self.enums.get(&key) {
            return Expr::name(&known.name);
        }
        let mut definition = EnumDefinition::default();
        let is_taken = self.enums.values().any(|it| it.name == class);
        definition.name =
            if is_taken { format!("{}.{class}", unqualified(&namespace)) } else { class.to_owned() };
        definition.width = record.integer("bitwidth").clamp(1, 64) as u32;
        let cases =
            record.list("enumerants").map(|case| EnumCase::new(case.text("str"), case.integer("value")));
        definition.cases = cases.collect();
        if record.is_a("BitEnumBase") {
            definition.separator = Some(record.raw_text("separator").unwrap_or("|").to_owned());
            if record.flag("printBitEnumPrimaryGroups") {
                let is_small_group = |case: &Record<'_>| {
                    case.is_a("BitEnumCaseGroup") && case.integer("value").count_ones() == 1
                };
                let small: Vec<Expr> = record
                    .list("enumerants")
                    .filter(is_small_group)
                    .map(|case| Expr::word(case.text("str")))
                    .collect();
                definition.traits.push(if small.is_empty() {
                    Expr::name("groups")
                } else {
                    Expr::call("groups", small)
                });
            }
            if !record.flag("printBitEnumQuoted") {
                definition.traits.push(Expr::name("unquoted"));
            }
        }
        let name = Expr::name(&definition.name);
        self.enums.insert(key, definition);
        name
    }
}

/// The spelling of the case that C++ calls `Enum::symbol`.
pub(crate) fn case_spelling<'a>(enumeration: Record<'a>, cpp_name: &str) -> Option<&'a str> {
    let mut cases = enumeration.list("enumerants");
    cases.find(|case| case.text("symbol") == unqualified(cpp_name)).map(|case| case.text("str"))
}
