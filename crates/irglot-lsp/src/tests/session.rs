//! Diagnostics, projects, formatting, dumps and the life of the server.

use std::fs;
use std::path::Path;

use irglot::Span;
use serde_json::{Value, json};

use super::{Editor, list};
use crate::file::LARGE;

#[test]
fn each_part_has_its_own_diagnostics() {
    let text = "// RUN: x --split-input-file\n// -----\n%a = arith.constant 1 : i8\n// -----\n%b = arith.addi %a, %b : i8\narith.oops";
    assert_eq!(
        Editor::with("a.mlir", text).diagnostics(),
        ["mlir/undefined %a", "mlir/unknown-op arith.oops"]
    );
}

#[test]
fn follows_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let uri = format!("file:{}/a%20b.mlir", folder.path().display());
    let mut editor = Editor::start(&uri, "toy.nop", json!({}));
    assert_eq!(editor.diagnostics(), ["mlir/opaque toy.nop"]);

    let mut after_writing = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        editor.notify("workspace/didChangeWatchedFiles", json!({}));
        editor.diagnostics()
    };
    assert_eq!(
        after_writing("irglot.toml", "dialects = ['toy.dialect']"),
        ["project ", "mlir/opaque toy.nop"]
    );
    let definition = |op| format!("notation 1\ndialect toy\nop {op}\n  syntax attr-dict\n");
    assert_eq!(after_writing("toy.dialect", &definition("nop")), [""; 0]);
    assert_eq!(after_writing("toy.dialect", &definition("other")), ["mlir/unknown-op toy.nop"]);
    assert_eq!(after_writing("irglot.toml", "opaque = ['toy']"), [""; 0]);
    assert_eq!(after_writing("irglot.toml", "opaque = []"), ["config/unknown-dialect toy.nop"]);
    assert_eq!(after_writing("irglot.toml", "opaque = []\nexclude = ['a b.*']"), [""; 0]);
}

#[test]
fn an_expected_error_is_none() {
    assert_eq!(Editor::with("a.mlir", "arith.oops // expected-error {{unknown}}").diagnostics(), [""; 0]);
}

#[test]
fn answers_in_the_forms_that_the_editor_has() {
    let text = "module @m {\n func.func private @‸f()\n func.func private @f()\n}";
    let mut plain = Editor::start("untitled:a.mlir", text, json!({}));
    let found = plain.told("textDocument/publishDiagnostics")["diagnostics"][0].take();
    assert!(
        found["message"].as_str().unwrap().contains("\nline 2: ") && found["relatedInformation"].is_null()
    );
    assert_eq!(plain.ask("hover")["contents"]["kind"], "plaintext");
    assert_eq!(plain.ask("documentSymbol")[1]["containerName"], "m");

    let able =
        json!({"hover": {"contentFormat": ["markdown"]}, "publishDiagnostics": {"relatedInformation": true}});
    let mut able = Editor::start("untitled:a.mlir", text, json!({"textDocument": able}));
    assert_eq!(
        list(&able.told("textDocument/publishDiagnostics")["diagnostics"][0]["relatedInformation"]).len(),
        1
    );
    assert_eq!(able.hover(), "```mlir\nfunc.func private @f()\n```");
}

#[test]
fn formats_what_it_can_and_says_what_it_cannot() {
    let mut editor = Editor::with("a.mlir", "module{ \r\ntoy.op\t1\r\n}\r\n// -----\r\n  module {");
    let second_line = json!({"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 9}});
    let edits = editor.try_ask("rangeFormatting", json!({"range": second_line})).unwrap();
    assert_eq!(editor.apply(&edits), "module{ \r\n  toy.op 1\r\n}\r\n// -----\r\n  module {");
    let edits = editor.ask("formatting");
    assert_eq!(editor.apply(&edits), "module {\r\n  toy.op 1\r\n}\r\n// -----\r\n  module {");
    let message = "line 5: this bracket is not closed, so this part of the file is left as it is";
    assert_eq!(editor.told("window/showMessage")["message"], message);
}

#[test]
fn a_dump_gets_the_same_answers_with_less_work() {
    let filler = format!("  // {}\n", "%a ".repeat(30));
    let filler = filler.repeat(LARGE / filler.len() + 1);
    let text = format!("%a = arith.constant 1 : i8\n{filler}%b = arith.addi %‸a, %a : i8\n");
    let capabilities = json!({"textDocument": {"semanticTokens": {"requests": {"range": true}}}});
    let mut editor = Editor::start("untitled:a.mlir", &text, capabilities);
    assert_eq!(editor.diagnostics(), [""; 0]);
    assert_eq!(editor.hover(), "%a: i8");
    assert_eq!(list(&editor.ask("references")).len(), 2);
    assert_eq!(editor.ask("semanticTokens/full"), Value::Null);

    let edits = editor.ask("formatting");
    assert_eq!(list(&edits).len(), 1);
    assert!(!editor.apply(&edits).contains("  //"));
    let typo = json!([{"range": editor.text.range(Span::at(1)), "newText": "x"}]);
    editor.apply(&typo);
    assert_eq!(editor.diagnostics(), ["mlir/undefined %a"]);
}

#[test]
fn refuses_what_it_cannot_do_and_shuts_down() {
    let mut editor = Editor::with("a.mlir", "");
    assert_eq!(editor.request("telepathy", Value::Null).unwrap_err(), "irglot has no `telepathy`");
    assert!(editor.request("textDocument/hover", json!({})).unwrap_err().starts_with("missing field"));
    let other = json!({"textDocument": {"uri": "file:///b.mlir"}});
    assert_eq!(editor.request("textDocument/documentSymbol", other).unwrap_err(), "this file is not open");
    editor.notify("textDocument/didChange", json!(7));
    assert_eq!(editor.told("window/logMessage")["type"], 1);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.try_ask("hover", json!({})).unwrap_err(), "the server is shut down");
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.join().unwrap(), Some(true));
}

#[test]
fn answers_anywhere_in_damaged_text() {
    const METHODS: [&str; 8] = [
        "hover",
        "definition",
        "references",
        "prepareRename",
        "completion",
        "documentSymbol",
        "formatting",
        "semanticTokens/full",
    ];
    const DAMAGE: [&str; 14] =
        ["", "\"", "@", "@\"", "%", "::", "{", "}", "/*", "\\", "😀", "\r", "\u{A0}", "\n// -----\n"];
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["saxpy.mlir", "attention.mlir", "attention.hlo", "classifier.relay", "rules.opt"] {
        let example =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name));
        let mut editor = Editor::with(name, &example.unwrap());
        for _ in 0..60 {
            let at = random.usize(..=editor.text.whole().len());
            let range = editor.text.range(Span::new(at, at + random.usize(..4)));
            editor.cursor = json!(range.start);
            editor.apply(&json!([{"range": range, "newText": random.choice(DAMAGE)}]));
            for method in METHODS {
                editor.ask(method);
            }
            // A refusal is an answer too.
            let _ = editor.rename("z");
        }
    }
}
