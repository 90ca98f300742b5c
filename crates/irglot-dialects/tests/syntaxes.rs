//! Every op whose syntax is written in Rust, wholly or in part, is read and printed by a file test.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use irglot_notation::Syntax;

/// The words in the blessed prints of a dialect's tests, but for those in quotes.
fn printed_words(dialect: &str) -> HashSet<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cli/dialects");
    let read =
        |suffix| fs::read_to_string(folder.join(format!("{dialect}{suffix}.mlir.out"))).unwrap_or_default();
    let text = read("") + &read("-ops");
    text.split(|it: char| !it.is_alphanumeric() && !"_.\"".contains(it)).map(str::to_owned).collect()
}

#[test]
fn every_custom_syntax_is_printed() {
    let (mut count, mut unprinted) = (0, Vec::new());
    for dialect in irglot_dialects::dialects() {
        let definition = dialect.definition();
        let (prefix, words) = (definition.name(), printed_words(definition.name()));
        for op in definition.read_all().unwrap().ops {
            let has_directive =
                matches!(&op.syntax, Syntax::Format(format) if format.to_string().contains("custom<"));
            if has_directive || dialect.has_syntax_hook(&op.name) {
                count += 1;
                let name = format!("{prefix}.{}", op.name);
                // In a region of their own dialect, ops may go without the prefix.
                let may_be_bare = matches!(prefix, "builtin" | "emitc" | "pdl" | "shape" | "async");
                if !(words.contains(&name) || may_be_bare && words.contains(&op.name)) {
                    unprinted.push(name);
                }
            }
        }
    }
    assert!(count > 400, "the ops were not found");
    assert!(unprinted.is_empty(), "no test prints {unprinted:?}");
}
