//! Bytecode that is cut short or damaged, and what is not copied of it.

use std::path::Path;
use std::sync::Arc;

use irglot::{Document, Options, PrintOptions, Source};
use irglot_mlir::Config;
use irglot_mlir::bytecode::{Bytecode, Input};
use irglot_syntax::Diagnostics;

const FILES: [&str; 11] = [
    "builtin-v0.mlirbc",
    "builtin-v6.mlirbc",
    "dialects.mlirbc",
    "llvm16.mlirbc",
    "llvm19-v5.mlirbc",
    "llvm24.mlirbc",
    "model-0.9.0.mlirbc",
    "model-current.mlirbc",
    "model.mlirbc",
    "sharded-current.mlirbc",
    "sine.exported",
];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cli/bytecode").join(name)).unwrap()
}

fn read(bytes: &[u8]) -> Document {
    Document::parse(Source::from_bytes("file", bytes.to_vec()).unwrap(), &Options::new())
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_with_an_offset() {
    for name in ["builtin-v0.mlirbc", "model-current.mlirbc"] {
        let bytes = fixture(name);
        for end in 4..bytes.len() {
            let document = read(&bytes[..end]);
            let error = document.diagnostics().iter().find(|found| found.is_error());
            assert!(
                error.is_some_and(|it| it.message().contains("at byte")),
                "{name} up to {end}: {error:?}"
            );
        }
    }
}

/// `MUTATIONS` sets how many are tried of each file.
#[test]
fn damage_never_panics() {
    let count = std::env::var("MUTATIONS").map_or(100, |count| count.parse().unwrap());
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(20), 0);
    for name in FILES {
        let whole = fixture(name);
        for _ in 0..count {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..3) {
                let at = random.usize(4..bytes.len());
                // Most numbers are one odd byte, and another such keeps the rest in step.
                bytes[at] = match random.u8(..4) {
                    0 => random.u8(..),
                    1 => bytes[at] ^ (2 << random.u8(..7)),
                    _ => random.u8(..24) << 1 | 1,
                };
            }
            let document = read(&bytes);
            document.diagnostics().iter().for_each(|found| _ = found.render(document.source(), false));
            accepted += usize::from(document.to_text(&PrintOptions::new().debuginfo(true)).is_ok());
            document.stats();
            let checked = irglot::check(Source::from_bytes("file", bytes).unwrap(), &Options::new());
            assert!(document.has_errors() || !checked.has_errors());
            checked.to_text(&PrintOptions::new()).ok();
        }
    }
    assert!(accepted > count && accepted < FILES.len() * count / 2, "{accepted}");
}

#[test]
fn a_declared_count_allocates_nothing() {
    let huge = [&[0][..], &(u64::MAX >> 2).to_le_bytes()].concat();
    let whole = fixture("builtin-v6.mlirbc");
    for at in 4..whole.len() - huge.len() {
        let mut bytes = whole.clone();
        bytes[at..at + huge.len()].copy_from_slice(&huge);
        irglot::check(Source::from_bytes("file", bytes).unwrap(), &Options::new());
    }
}

#[test]
fn weights_stay_in_the_file() {
    let source = Arc::new(Source::from_bytes("weights", fixture("weights.mlirbc")).unwrap());
    let (file, config) = (source.content().bytes(), Config::new(irglot_dialects::registry()));
    let encodings = irglot_dialects::encodings();
    let input = Input {
        source: Arc::clone(&source),
        range: 0..file.len(),
        config,
        encodings,
        verifies: true,
        is_lazy: true,
    };
    let bytecode = Bytecode::open(input, &mut Diagnostics::new());
    assert!(bytecode.with_text().module().source().text().contains("__elided__"));
    let constant = bytecode.with_text().module().walk().find(|op| op.name() == "arith.constant").unwrap();
    let weights = constant.properties().get("value").unwrap().as_dense().unwrap().bytes();
    assert_eq!(weights.len(), 2048);
    assert!(file.as_ptr_range().contains(&weights.as_ptr()));
}

/// With so many attributes, a second thread decodes them.
#[test]
fn shortcuts_change_nothing() {
    let read = |options: Options| {
        let document =
            Document::parse(Source::from_bytes("many", fixture("many.mlirbc.gz")).unwrap(), &options);
        [false, true].map(|debuginfo| document.to_text(&PrintOptions::new().debuginfo(debuginfo)).unwrap())
    };
    let plain = read(Options::new().shortcuts(false));
    assert!(
        plain[0].contains("a = [1499, distinct[1499]<>]") && plain[1].contains("loc(\"<stdin>\":1500:1)")
    );
    assert!(plain == read(Options::new().lazy_text(true)));
}
