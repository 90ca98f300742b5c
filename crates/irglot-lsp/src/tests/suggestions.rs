//! Completion, the outline and highlighting.

use serde_json::{Value, json};

use super::{Editor, list};
use crate::highlight::TYPES;

fn completions(file: &str, text: &str) -> Vec<String> {
    let items = Editor::with(file, text).ask("completion");
    list(&items["items"]).iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn completes_the_values_in_scope() {
    let start = "func.func @g(%other: i1) { return }
        func.func @f(%c: i1) {
          %one = arith.constant 1 : i8
          scf.if %c {
            %then = arith.constant 2 : i8
          } else {
            %own = arith.addi %‸";
    assert_eq!(completions("a.mlir", &format!("{start}\n}}\n%later = toy.op\nreturn }}")), ["%one", "%c"]);
    let unclosed = "func.func @f(%c: i1) {\n  %one = arith.constant 1 : i8\n  toy.use %‸";
    assert_eq!(completions("a.mlir", unclosed), ["%one", "%c"]);

    let hlo =
        "f { ROOT xa = f32[] parameter(0) }\nENTRY e {\n %xb = f32[] parameter(0)\n ROOT r = f32[] abs(";
    assert_eq!(completions("a.hlo", &format!("{hlo}x‸)\n}}")), ["xb", "xor"]);
    assert_eq!(completions("a.hlo", &format!("{hlo}%‸\n")), ["%xb"]);
    assert_eq!(completions("a.hlo", &format!("{hlo}xb), to_apply=f‸\n}}")), ["f"]);

    let relay =
        "#[version = \"0.0.5\"]\ndef @g(%z: int8) { %z }\ndef @f(%x: int8) {\n let %y = %x;\n add(%‸\n}";
    assert_eq!(completions("a.relay", relay), ["%x", "%y"]);
    let alive = "%z = add %y, 0\n=>\n%z = %y\n\nName: next\n%s = add %x, 1\n%r = sub %‸\n=>\n%r = %x";
    assert_eq!(completions("a.opt", alive), ["%x", "%s", "%r"]);
}

#[test]
fn completes_ops_symbols_and_labels() {
    assert_eq!(completions("a.mlir", "%0 = ari‸"), ["arith."]);
    assert_eq!(completions("a.mlir", "%0 = \"arith.ceildivs‸\""), ["arith.ceildivsi"]);
    assert_eq!(completions("a.mlir", "toy.print\ntoy.p‸"), ["toy.print"]);
    assert_eq!(completions("a.mlir", "func.func @f() { call @‸ }"), ["@f"]);
    assert_eq!(completions("a.mlir", "func.func @f() {\n cf.br ^e‸\n^exit:\n return }"), ["^exit"]);
    let aliases = "#map = 1\n#other = 2\n!mat = i1\ntoy.op #map, ";
    assert_eq!(completions("a.mlir", &format!("{aliases}#‸")), ["#map", "#other"]);
    assert_eq!(completions("a.mlir", &format!("{aliases}!m‸")), ["!mat"]);
    assert_eq!(completions("a.hlo", "ENTRY e { a = f32[] param‸ }"), ["parameter"]);
    assert_eq!(completions("a.relay", "def @f() { nn.softm‸ }"), ["nn.softmax"]);
    assert_eq!(completions("a.opt", "%r = ud‸"), ["udiv"]);
}

fn outline(file: &str, text: &str) -> String {
    fn nested(symbols: &Value) -> String {
        let entry = |symbol: &Value| match nested(&symbol["children"]).as_str() {
            "" => symbol["name"].as_str().unwrap().to_owned(),
            children => format!("{}({children})", symbol["name"].as_str().unwrap()),
        };
        symbols.as_array().into_iter().flatten().map(entry).collect::<Vec<_>>().join(" ")
    }
    nested(&Editor::with(file, text).ask("documentSymbol"))
}

#[test]
fn outlines_what_could_be_read() {
    let mlir = "module @m {\n func.func @bad(%a: oops) {\n }\n toy.func @opaque() {\n toy.call @f\n }\n}\n\
                // -----\nfunc.func private @next()";
    assert_eq!(outline("a.mlir", mlir), "m(bad opaque) next");
    assert_eq!(outline("a.hlo", "f { a = bogus() }\nENTRY %e { a = f32[] parameter(0) }"), "f e");
    assert_eq!(outline("a.relay", "#[version = \"0.0.5\"]\ntype T { A, B(T) }\ndef @f() { 1 }"), "T(A B) f");
    assert_eq!(outline("a.opt", "Name: add zero\n%r = add %x, 0\n=>\n%r = %x"), "add zero");
}

/// Each token as `class:text`.
fn highlighted(file: &str, text: &str, range: Value) -> String {
    let mut editor = Editor::with(file, text);
    let method = if range.is_null() { "semanticTokens/full" } else { "semanticTokens/range" };
    let answer = editor.try_ask(method, json!({"range": range})).unwrap();
    let data: Vec<usize> = serde_json::from_value(answer["data"].clone()).unwrap();
    let (mut line, mut column, mut tokens) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let at = |character| json!({"line": line, "character": character});
        let text = editor.slice(&json!({"start": at(column), "end": at(column + token[2])}));
        tokens.push(format!("{}:{text}", TYPES[token[3]]));
    }
    tokens.join(" ")
}

#[test]
fn highlights_each_language() {
    assert_eq!(
        highlighted("a.mlir", "// -----\n%a = toy.op @f {s = \"😀\", n = #m} : i1 // c", Value::Null),
        "variable:%a keyword:toy.op function:@f property:s string:\"😀\" property:n macro:#m type:i1 comment:// c"
    );
    assert_eq!(
        highlighted("a.hlo", "ENTRY e { ROOT a = f32[] call(), to_apply=%e }", Value::Null),
        "keyword:ENTRY function:e keyword:ROOT variable:a type:f32 keyword:call property:to_apply function:%e"
    );
    assert_eq!(
        highlighted("a.opt", "%r = add nsw i8 %x, C", Value::Null),
        "variable:%r keyword:add keyword:nsw type:i8 variable:%x variable:C"
    );
    let second_line = json!({"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 1}});
    assert_eq!(
        highlighted("a.relay", "/* a\r\n%b */ def @f() { abs(1) }\r\n%c", second_line),
        "comment:/* a comment:%b */ keyword:def function:@f keyword:abs number:1"
    );
}
