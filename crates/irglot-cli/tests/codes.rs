//! Every diagnostic code has a test that provokes it.

use std::fs;
use std::path::Path;

/// The path and text of each file under `folder` that has this extension.
fn files(folder: &Path, extension: &str) -> Vec<(String, String)> {
    let paths = ignore::Walk::new(folder).map(|entry| entry.unwrap().into_path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    wanted
        .map(|path| {
            (path.display().to_string(), String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
        })
        .collect()
}

/// The names in the `codes!` blocks of a Rust file.
fn declared_codes(source: &str) -> Vec<&str> {
    let mut is_in_block = false;
    let mut codes = Vec::new();
    for line in source.lines() {
        is_in_block = (is_in_block && line.trim() != "}")
            || matches!(line.trim(), "irglot_syntax::codes! {" | "crate::codes! {" | "codes! {");
        if is_in_block && let Some((_, quoted)) = line.split_once(" = \"") {
            codes.push(quoted.trim_end_matches("\";"));
        }
    }
    codes
}

#[test]
fn every_code_has_a_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let sources = files(&root.join("crates"), "rs");
    let blessed: String = files(&root.join("tests"), "out").into_iter().map(|(_, text)| text).collect();
    let is_test = |path: &str| path.split("crates").last().is_some_and(|path| path.contains("tests"));
    let rust_tests: String =
        sources.iter().filter(|(path, _)| is_test(path)).map(|(_, text)| text.as_str()).collect();

    let codes: Vec<&str> = sources.iter().flat_map(|(_, text)| declared_codes(text)).collect();
    assert!(codes.len() > 20, "the codes were not found");
    let is_tested =
        |code: &str| blessed.contains(&format!("[{code}]")) || rust_tests.contains(&format!("\"{code}\""));
    let untested: Vec<&str> = codes.into_iter().filter(|code| !is_tested(code)).collect();
    assert!(untested.is_empty(), "no test provokes {untested:?}");
}
