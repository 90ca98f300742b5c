//! Hover, definition, references and rename.

use serde_json::json;

use super::{CURSOR, Editor, list};

/// Each `$` stands for a mention of one thing, called `old`. Any other `old` is another's.
#[track_caller]
fn are_one_thing(file: &str, old: &str, template: &str) {
    let count = template.matches('$').count();
    for (at, _) in template.match_indices('$') {
        let marked = format!("{}{CURSOR}{}", &template[..at], &template[at..]).replace('$', old);
        let mut editor = Editor::with(file, &marked);
        let references = editor.try_ask("references", json!({"context": {"includeDeclaration": true}}));
        assert_eq!(references.unwrap().as_array().map(Vec::len), Some(count), "{marked}");
        assert_eq!(editor.rename("C99"), Ok(template.replace('$', "C99")), "{marked}");
    }
}

#[test]
fn mlir_values_in_faulty_and_opaque_ops() {
    let text = r#"
        func.func @f(%$: i32) {
          %b = arith.addi %$, %$ : f32 oops  // not %a
          toy.loop %i = %$ { toy.use %$, "%a" }
          return
        }
        func.func @g(%a: i32) { toy.use %a
          return }"#;
    are_one_thing("a.mlir", "a", text);
    are_one_thing(
        "a.mlir",
        "a",
        "%$:2 = \"t.two\"() : () -> (i1, i8)\n\"t.use\"(%$#1, %$#0) : (i8, i1) -> ()",
    );
}

#[test]
fn mlir_symbols_go_by_their_tables() {
    let text = r#"
        module @m {
          "func.func"() <{function_type = () -> (), sym_name = "$"}> ({
            func.call @"$"() : () -> ()
            func.return
          }) : () -> ()
        }
        module @n {
          func.func @f() {
            call @f() : () -> ()
            "t.refer"() {to = @m::@$} : () -> ()
            return
          }
        }"#;
    are_one_thing("a.mlir", "f", text);
    are_one_thing("a.mlir", "f", "toy.func private @$() {\n  toy.call @$()\n}\n// -----\ntoy.func @f() {}");
}

#[test]
fn mlir_labels_and_aliases() {
    let text = r#"
        func.func @f() {
          cf.br ^$
        ^$:
          "t.op"() ({ ^b: "t.end"() : () -> () }) : () -> ()
          cf.br ^$
        }"#;
    are_one_thing("a.mlir", "b", text);
    are_one_thing("a.mlir", "a", "!a = i1\n\"t.op\"() : () -> !a loc(#$)\n#$ = loc(\"x\":1:2)");
}

#[test]
fn hlo_tells_instructions_from_computations_and_opcodes() {
    let text = |computation: &str, instruction: &str| {
        format!(
            "{computation} {{
               x = f32[] parameter(0)
               ROOT add = f32[] add(x, x)
             }}
             ENTRY e ({instruction}: f32[]) -> f32[] {{
               %{instruction} = f32[] parameter(0)
               b = f32[] bogus({instruction})
               ROOT c = f32[] call(f32[] %{instruction}), to_apply=%{computation},
                 control-predecessors={{b, {instruction}}}
             }}"
        )
    };
    are_one_thing("a.hlo", "add", &text("$", "add"));
    are_one_thing("a.hlo", "add", &text("add", "$"));
}

#[test]
fn relay_variables_globals_and_constructors() {
    let relay = |text: &str| format!("#[version = \"0.0.5\"]\n{text}");
    are_one_thing("a.relay", "x", &relay("def @f(%$: int32) { let %g = fn (%x: int32) { %x }; %g(%$) }"));
    are_one_thing("a.relay", "f", &relay("def @$(%f: int32) -> int32 { @$(%f) }"));
    are_one_thing(
        "a.relay",
        "No",
        &relay("type T { Yes(T), $ }\ndef @f(%t: T) { match (%t) { $ => 0, _ => 1 } }"),
    );
    are_one_thing("a.relay", "T", &relay("type $ { Yes($), No }\ndef @f(%t: $) { %t }"));
}

#[test]
fn alive_names_span_a_transformation() {
    let text = "Name: %s\nPre: hasOneUse(%$)\n%$ = add %x, 1\n%r = mul %$, 1\n=>\n%$ = add 1, %x\n%r = %$\n\n\
                Name: next\n%s = add %x, 0\n=>\n%s = %x\n";
    are_one_thing("a.opt", "s", text);
    are_one_thing("a.opt", "C1", "Pre: $ == 0\n%r = add %x, $\n=>\n%r = sub %x, $\n");
}

#[test]
fn a_function_that_does_not_parse_keeps_its_names() {
    are_one_thing("a.mlir", "a", "func.func @f(%$: oops) {\n toy.use %$\n}\nfunc.func @g(%a: i1) { return }");
    are_one_thing(
        "a.relay",
        "x",
        "#[version = \"0.0.5\"]\ndef @g(%x: int8) { %x }\ndef @f(%$: int8) { add(%$, }",
    );
}

#[test]
fn a_rename_that_changes_the_meaning_is_refused() {
    let mut editor = Editor::with("a.mlir", "func.func @f(%‸a: i1, %b: i1) { return }");
    assert_eq!(editor.rename("%b").unwrap_err(), "with this name, `%b` is defined twice");
    assert_eq!(editor.rename("a b").unwrap_err(), "`a b` cannot be a name");

    let captured = "with the name `y`, some uses would mean something else";
    let text = "#[version = \"0.0.5\"]\ndef @f(%‸x: int32) { let %y = 1; add(%x, %y) }";
    assert_eq!(Editor::with("a.relay", text).rename("y").unwrap_err(), captured);
    assert_eq!(
        Editor::with("a.opt", "%r = add %‸x, %y\n=>\n%r = add %y, %x").rename("y").unwrap_err(),
        captured
    );
}

#[test]
fn hover_shows_types() {
    let hover = |file, text| Editor::with(file, text).hover();
    assert_eq!(hover("a.mlir", "%p:2 = \"t.two\"() : () -> (i1, i8)\ntoy.use %‸p#1"), "%p: i8");
    assert_eq!(hover("a.mlir", "%c = arith.con‸stant 1 : i8"), "arith.constant: () -> (i8)");
    assert_eq!(hover("a.mlir", "func.func private @f(i1)\ntoy.call @‸f"), "func.func private @f(i1)");
    assert_eq!(hover("a.hlo", "ENTRY e { a = f32[2] parameter(0) ROOT ‸b = abs(a) }"), "b: f32[2]");
    assert_eq!(hover("a.opt", "%r = add i8 %x, 0\n=>\n%r = %‸x"), "%x: i8");
    let relay = "#[version = \"0.0.5\"]\ndef @f(%x: Tensor[(2, 3), int8]) { %‸0 = sum(%x, axis=[0]); %0 }";
    assert_eq!(hover("a.relay", relay), "%0: Tensor[(3), int8]");
}

#[test]
fn hover_shows_types_that_the_ir_lacks() {
    let hover = |text: &str| Editor::with("a.mlir", text).hover();
    let opaque = |used: &str| {
        format!(
            "toy.func @f(%a: !toy.ptr<f32, 1> {{toy.n = 1}}, %b: i1) {{
               %c = toy.cast %b : i1 -> tensor<2xi8> loc(unknown)
               %d = toy.load %a : !toy.ptr<f32, 1>
               toy.use {used}
             }}"
        )
    };
    assert_eq!(hover(&opaque("%‸a")), "%a: !toy.ptr<f32, 1>");
    assert_eq!(hover(&opaque("%‸b")), "%b: i1");
    assert_eq!(hover(&opaque("%‸c")), "%c: tensor<2xi8>");
    assert_eq!(hover(&opaque("%‸d")), "%d = toy.load %a : !toy.ptr<f32, 1>");
    let faulty = |used: &str| {
        format!("func.func @f(%a: i8, oops) {{\n%b = arith.cmpi eq, %a, %a : i8\ntoy.use {used}\n}}")
    };
    assert_eq!(hover(&faulty("%‸a")), "%a: i8");
    assert_eq!(hover(&faulty("%‸b")), "%b: i1");
}

#[test]
fn positions_are_in_the_editors_text_and_unit() {
    let prefix = "I0102 10:11:12.000345 678 p.cc:90] ";
    let text = format!(
        "\u{FEFF}{prefix}// a\r\n{prefix}\"t.say\"() {{s = \"é😀\"}} : () -> () %a = toy.one\r\n{prefix}toy.use %‸a\r\n"
    );
    for (encoding, column) in [("utf-8", 36), ("utf-16", 33)] {
        let capabilities = json!({"general": {"positionEncodings": [encoding]}});
        let mut editor = Editor::start("untitled:a.mlir", &text, capabilities);
        let start = json!({"line": 1, "character": prefix.len() + column});
        assert_eq!(editor.ask("definition")["range"]["start"], start);
        assert_eq!(list(&editor.ask("references")).len(), 1);
        assert_eq!(editor.rename("b").unwrap(), text.replace(CURSOR, "").replace("%a", "%b"));
    }
}
