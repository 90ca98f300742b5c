//! What the command line does not show of protobufs, and that damage to one is an error.

use std::path::Path;

use irglot_hlo::{Literal, Module, is_protobuf, parse_protobuf};
use irglot_syntax::{Diagnostic, Diagnostics, Source};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cli/protobuf").join(name)).unwrap()
}

fn read(bytes: &[u8]) -> Result<Module, Diagnostic> {
    parse_protobuf(&Source::from_bytes("test", bytes.to_vec()).unwrap(), &mut Diagnostics::new())
}

fn texts(literals: &[Literal]) -> Vec<String> {
    literals.iter().map(Literal::to_string).collect()
}

#[test]
fn a_snapshot_has_its_values_in_row_major_order() {
    let module = read(&file("snapshot.pbtxt")).unwrap();
    let snapshot = module.snapshot().unwrap();
    assert_eq!(texts(&snapshot.arguments[0]), ["{ { 1, -inf }, { 2.5, 4 } }"]);
    assert_eq!(texts(snapshot.result.as_slice()), ["{ { 2, -inf }, { 5, 8 } }"]);
}

#[test]
fn an_unoptimised_snapshot_has_its_arguments_in_or_after_its_message() {
    for name in ["one-message-snapshot.pb", "unoptimized-snapshot.pb"] {
        let module = read(&file(name)).unwrap();
        assert_eq!(
            texts(&module.snapshot().unwrap().arguments[0]),
            [
                "{ { 0, 1, 2, 3, 4 }, { 5, 6, 7, 8, 9 } }",
                "{ { 1, 0, 0, 1, 0 }, { 0, 1, 0, 0, 1 } }",
                "{-8, 7, -1}",
                "1.5"
            ]
        );
    }
}

#[test]
fn weights_stay_in_the_file() {
    let source = Source::from_bytes("test", file("weights.pb")).unwrap();
    let module = parse_protobuf(&source, &mut Diagnostics::new()).unwrap();
    let last = module.instructions().find_map(|it| it.literal()?.element_bytes(1099)).unwrap();
    assert!(source.content().bytes().as_ptr_range().contains(&last.as_ptr()));
}

#[test]
fn a_snapshot_that_is_cut_anywhere_is_refused() {
    let whole = file("unoptimized-snapshot.pb");
    for length in 100..whole.len() {
        assert!(read(&whole[..length]).unwrap_err().message().starts_with("at byte "), "{length}");
    }
}

#[test]
fn damage_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["attributes.pb", "async.pb", "literals.pb", "snapshot.pbtxt", "unoptimized-snapshot.pb"] {
        let whole = file(name);
        for _ in 0..300 {
            let mut damaged = whole.clone();
            damaged[random.usize(..whole.len())] = random.u8(..);
            if let Ok(module) = read(&damaged) {
                module.verify(&mut Diagnostics::new());
                module.to_string();
            }
        }
    }
}

#[test]
fn other_protobufs_are_not_taken_for_modules() {
    let graph_def = b"\n\x16\n\x03sum\x12\x03Add\x1a\x01a\x1a\x01b*\x04\n\x02\x08\x01";
    for bytes in [&graph_def[..], b"name: \"net\"\nlayer { name: \"data\" }\n"] {
        assert!(!is_protobuf(&Source::from_bytes("test", bytes.to_vec()).unwrap()));
    }
}
