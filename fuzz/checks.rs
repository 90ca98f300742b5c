//! What each fuzz target does with its bytes.

mod mutation;

use std::io::sink;
use std::path::PathBuf;
use std::time::Duration;

use irglot::prove::{Prover, Settings};
use irglot::tools::PassLog;
use irglot::{Dialects, Document, Formatting, Language, Options, PrintOptions, Release, Source, Stage};
use irglot_ods::Records;
pub use mutation::mutate;
use serde_json::json;

/// Decodes, parses, verifies, renders the diagnostics, prints, reads that back, formats and runs the tools.
pub fn document(bytes: &[u8], language: Language) {
    let Ok(source) = Source::from_bytes("fuzz", bytes.to_vec()) else { return };
    Language::detect(&source);
    let options = Options::new().language(language);
    let document = Document::parse(source.clone(), &options);
    let plain = Document::parse(source, &options.clone().shortcuts(false));
    assert_eq!(outcome(&document), outcome(&plain), "a shortcut has changed the result");
    for diagnostic in document.diagnostics().iter().take(3) {
        diagnostic.render(document.source(), false);
    }
    Formatting::of(document.source(), language).apply(document.source());
    document.stats();
    let _ = document.to_text(&PrintOptions::new().generic(true).debuginfo(true));
    let Ok(printed) = document.to_text(&PrintOptions::new()) else { return };
    // A file of a newer release is printed in its own syntax.
    let release = document.release().unwrap_or(Release::TODAY).max(Release::TODAY);
    let options = Options::new().language(language.current()).llvm(release);
    let reread = Document::parse(Source::new("print", printed), &options);
    let misread =
        reread.diagnostics().iter().find(|found| found.is_error() && found.stage() == Stage::Syntax);
    if let Some(error) = misread.filter(|_| !document.has_errors()) {
        panic!("the print does not read back: {}", error.render(reread.source(), false));
    }
    document.diff(&reread);
    document.graph(None, 2);
    document.export(sink()).expect("a sink takes everything");
    let _ = document.slice(document.source().text().lines().count() / 2, Some(1));
}

/// The diagnostics and the print.
fn outcome(document: &Document) -> (Vec<String>, Option<String>) {
    let diagnostics = document.diagnostics().iter().map(|found| found.render_short(document.source()));
    (diagnostics.collect(), document.to_text(&PrintOptions::new()).ok())
}

/// Reads LLVM IR, or whatever else the prover takes, and gives each rewrite a moment.
pub fn proof(bytes: &[u8]) {
    let Ok(source) = Source::from_bytes("fuzz", bytes.to_vec()) else { return };
    let Ok(listing) = irglot::listing(source, &Options::new()) else { return };
    for (source, diagnostic) in listing.diagnostics().iter().take(3) {
        diagnostic.render(source, false);
    }
    let prover = Prover::new(Settings::new().solver(None).threads(1).timeout(Duration::from_millis(20)));
    for rewrite in listing.rewrites().unwrap_or_default().iter().take(20) {
        let outcome = prover.prove_rewrite(rewrite);
        if let Some((diagnostic, file)) = outcome.diagnostic().zip(outcome.file()) {
            diagnostic.render(file, false);
        }
    }
}

fn file_with(bytes: &[u8]) -> PathBuf {
    let path = std::env::temp_dir().join(format!("irglot-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).expect("the temporary folder is writable");
    path
}

/// Reads a definition and compiles every item of it, or imports one from ODS.
pub fn notation(bytes: &[u8]) {
    match str::from_utf8(bytes) {
        Ok(json) if json.starts_with('{') => import(json),
        Ok(text) if !text.contains("notation") => import(&records_with(text)),
        _ => drop(Dialects::new().load(&[file_with(bytes)])),
    }
}

fn import(json: &str) {
    let Ok(records) = Records::from_json(json) else { return };
    let Some(name) = records.dialects().first().map(|name| name.to_string()) else { return };
    if let Ok(import) = irglot_ods::import(&name, &[records]) {
        let _ = Dialects::new().load(&[file_with(import.dialect.to_string().as_bytes())]);
    }
}

/// TableGen's records of one op, with `snippet` wherever the importer reads C++ or a format.
fn records_with(snippet: &str) -> String {
    let def = |name: &str| json!({ "def": name });
    let records = json!({
        "!instanceof": { "Op": ["Take"], "Dialect": ["Toy"] },
        "Toy": { "name": "toy", "cppNamespace": "::toy" },
        "leaf": { "!superclasses": ["CPred"], "predExpr": snippet },
        "type": { "!anonymous": true, "!superclasses": ["Type"], "predicate": def("leaf"), "builderCall": snippet },
        "attr": { "!anonymous": true, "!superclasses": ["Attr"], "predicate": def("leaf"), "defaultValue": snippet },
        "holds": { "!superclasses": ["PredTrait"], "predicate": def("leaf") },
        "derived": {
            "!superclasses": ["PredTrait", "TypesMatchWith"], "lhs": "in", "rhs": "out", "transformer": snippet,
        },
        "Take": {
            "opDialect": def("Toy"),
            "opName": "take",
            "arguments": { "args": [[def("type"), "in"], [def("attr"), "value"]] },
            "results": { "args": [[def("type"), "out"]] },
            "traits": [def("holds"), def("derived")],
            "assemblyFormat": snippet,
        },
    });
    records.to_string()
}

/// Splits a log into its dumps, and compares them.
pub fn pass_log(bytes: &[u8]) {
    let path = file_with(bytes);
    let _ = PassLog::is_at(&path);
    if let Ok(log) = PassLog::open(&path, &Options::new(), Some("*.add*")) {
        let _ = log.view("fuzz", sink());
    }
}
