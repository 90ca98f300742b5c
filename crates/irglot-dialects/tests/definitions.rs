//! Every built-in definition compiles. With `-- --nocapture`, this lists the items that are still opaque.

#[test]
fn every_definition_compiles() {
    let registry = irglot_dialects::registry();
    let mut faults = Vec::new();
    for dialect in irglot_dialects::dialects() {
        match dialect.check(&registry) {
            Ok(gaps) => gaps.iter().for_each(|gap| println!("{}: {gap}", dialect.definition().name())),
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
