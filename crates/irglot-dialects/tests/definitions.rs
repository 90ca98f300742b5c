//! Every built-in definition compiles. With `-- --nocapture`, this lists the items that are still opaque.

use irglot_mlir::Release;
use irglot_mlir::engine::DefinedDialect;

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

#[test]
fn every_other_release_compiles_with_no_more_gaps() {
    let today = irglot_dialects::registry();
    let mut faults = Vec::new();
    for release in Release::all().filter(|&release| release != Release::TODAY) {
        let registry = today.at(release);
        for name in registry.names() {
            let dialect = registry.dialect(name).unwrap() as &dyn std::any::Any;
            let dialect = dialect.downcast_ref::<DefinedDialect>().unwrap();
            let definition = dialect.definition();
            if !definition.has_releases() {
                continue;
            }
            match dialect.check(registry) {
                Ok(gaps) => {
                    let new = gaps.iter().filter(|gap| definition.differs(gap.kind, &gap.name));
                    faults.extend(new.map(|gap| format!("{release}: {name}: {gap}")));
                }
                Err(fault) => faults.push(format!("{release}: {fault}")),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
