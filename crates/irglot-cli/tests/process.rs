//! What the command does to files and pipes.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

const VALID: &str = "%0 = arith.constant 1 : i32\n";
const PRINTED: &str = "module {\n  %c1_i32 = arith.constant 1 : i32\n}\n\n";

fn irglot(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_irglot")).args(arguments).current_dir(folder).output().unwrap()
}

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

#[test]
fn an_output_file_is_replaced_whole_or_not_at_all() {
    let folder =
        folder_with(&[("good.mlir", VALID.as_bytes()), ("opaque.mlir", b"toy.op"), ("out.mlir", b"old")]);
    let refused = irglot(folder.path(), &["print", "--generic", "opaque.mlir", "-o", "out.mlir"]);
    assert_eq!(refused.status.code(), Some(1));
    assert_eq!(fs::read_to_string(folder.path().join("out.mlir")).unwrap(), "old");

    assert!(irglot(folder.path(), &["print", "good.mlir", "-o", "good.mlir"]).status.success());
    assert_eq!(fs::read_to_string(folder.path().join("good.mlir")).unwrap(), PRINTED);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "a temporary file was left behind");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = folder_with(&[("good.mlir", VALID.as_bytes())]);
    let output = irglot(folder.path(), &["print", "good.mlir", "-o", "/dev/full"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let many: String = (0..20_000).map(|value| format!("%{value} = arith.constant 1.0 : f32\n")).collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_irglot"));
    let mut child = command
        .arg("print")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(many.as_bytes()).unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

/// Past its limit on the size of a file, the shell's child is killed in the middle of a write. If it
/// ignores that signal, the write fails as on a full disk.
#[test]
#[cfg(unix)]
fn a_kill_or_a_failed_write_leaves_the_old_file_whole() {
    let untidy = "  \"t.op\"() : () -> ()\n".repeat(10_000);
    for (signal, status) in [("-", None), ("''", Some(2))] {
        for command in ["fmt a.mlir", "print a.mlir -o a.mlir"] {
            let folder = folder_with(&[("a.mlir", untidy.as_bytes())]);
            let script = format!("ulimit -c 0; ulimit -f 64; trap {signal} XFSZ; exec \"$0\" {command}");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_irglot")]).current_dir(folder.path());
            let output = shell.output().unwrap();
            // A signal that the test runner ignores cannot be brought back.
            assert!([status, Some(2)].contains(&output.status.code()), "{command}: {output:?}");
            assert!(fs::read_to_string(folder.path().join("a.mlir")).unwrap() == untidy, "{command}");
            if output.status.code().is_some() {
                assert_eq!(
                    fs::read_dir(folder.path()).unwrap().count(),
                    1,
                    "a temporary file was left behind"
                );
            }
        }
    }
}

#[test]
fn every_command_skips_and_counts_what_is_no_module() {
    let script = b"#!/usr/bin/env python3\nif True:\n      x = f32[0]\n";
    let folder = folder_with(&[
        ("a.mlir", VALID.as_bytes()),
        ("dump", VALID.as_bytes()),
        ("notes.txt", b"Hello."),
        ("b.png", b"\x89PNG\0\x01"),
        ("script", script),
        ("METADATA", b"Name: package\nVersion: 1\n"),
        ("a.ll", b"define i8 @f() {\n  %r = add i8 1, 1\n}\n"),
        ("log", b"HloModule a\nHloModule a\n"),
        ("cut.tar.gz", b"\x1F\x8B\x08"),
        ("mysql.opt", b"--sql-mode=ANSI,STRICT\n"),
        ("Ops.td", b"def A : Op {\n```mlir\n%0 = arith.addi %1, %1 : i8\n```\n}\n"),
    ]);
    let messages = |arguments: &[&str]| {
        let output = irglot(folder.path(), arguments);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(
        messages(&["check", "."]),
        "checked 2 files: 0 errors, 0 warnings; skipped 9 files without a module\n"
    );
    for command in [&["stats", "."][..], &["find", "*", "."]] {
        assert_eq!(messages(command), "skipped 9 files without a module\n");
    }
    assert_eq!(messages(&["fmt", "."]), "skipped 10 files without an extension of IR\n");
    assert!(messages(&["prove", "."]).starts_with("skipped 11 files without a transformation\n"));
    assert_eq!(fs::read(folder.path().join("script")).unwrap(), script);
}

#[test]
fn init_makes_a_folder_pass_quietly_and_a_typo_fail() {
    let definition = b"notation 1\ndialect toy\nop nop\n  syntax attr-dict\n";
    let folder = folder_with(&[("toy.dialect", definition), ("a.mlir", b"toy.nop\nmy.op : !other.type\n")]);
    assert!(irglot(folder.path(), &["init"]).status.success());
    let written = fs::read_to_string(folder.path().join("irglot.toml")).unwrap();
    assert!(
        written.contains("[\"toy.dialect\"]") && written.contains("\"my\", # 1 op\n    \"other\",\n"),
        "{written}"
    );
    let summary = String::from_utf8(irglot(folder.path(), &["check", "."]).stderr).unwrap();
    assert!(summary.starts_with("checked 1 file: 0 errors, 0 warnings"), "{summary}");
    fs::write(folder.path().join("b.mlir"), "ny.op").unwrap();
    assert_eq!(irglot(folder.path(), &["check", "."]).status.code(), Some(1));
}

/// New fields may appear within a version, and nothing else may change.
#[test]
fn an_export_has_all_that_version_1_had() {
    use serde_json::Value;
    fn has_all(new: &Value, old: &Value) -> bool {
        match (new, old) {
            (Value::Object(new), Value::Object(old)) => {
                old.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_all(new, old)))
            }
            (Value::Array(new), Value::Array(old)) => {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| has_all(new, old))
            }
            _ => new == old,
        }
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cli/stored");
    let old = serde_json::from_slice(&fs::read(folder.join("export-1.json")).unwrap()).unwrap();
    let new = serde_json::from_slice(&irglot(&folder, &["export", "program.mlir"]).stdout).unwrap();
    assert!(has_all(&new, &old), "{new}");
}

#[test]
fn only_check_reads_any_number_of_parts() {
    let folder = folder_with(&[("a.mlir", "func.func private @f()\n// -----\n".repeat(2100).as_bytes())]);
    assert!(irglot(folder.path(), &["check", "a.mlir"]).status.success());
    let refused = irglot(folder.path(), &["print", "a.mlir"]);
    assert!(String::from_utf8_lossy(&refused.stderr).contains("limit of 2048 parts"), "{refused:?}");
}

#[test]
fn a_missing_file_gets_a_suggestion() {
    let folder = folder_with(&[("model.mlir", VALID.as_bytes())]);
    let output = irglot(folder.path(), &["print", "modle.mlir"]);
    assert!(
        String::from_utf8_lossy(&output.stderr).ends_with("help: did you mean `model.mlir`?\n"),
        "{output:?}"
    );
}

#[test]
fn a_log_is_read_as_it_was_saved() {
    let dump = "// -----// IR Dump After A (a) //----- //\r\x1B[Kmodule {\r  \"t.op\"() {a = \"\u{A0}?\"} : () -> ()\r}\r";
    let latin1 = |text: &str| text.chars().map(|character| character as u8).collect::<Vec<u8>>();
    let folder = folder_with(&[("log", &latin1(&dump.repeat(2)))]);
    let shown = irglot(folder.path(), &["passes", "log", "--show", "1"]).stdout;
    assert_eq!(shown, b"module {\n  \"t.op\"() {a = \"\\A0?\"} : () -> ()\n}\n");
}

#[test]
fn formatting_a_folder_rewrites_only_files_of_ir() {
    let script: &[u8] = b"def test():\n    check('''\n    module {\n    }''')\n";
    let folder = folder_with(&[("a.mlir", b"module{\r\n  }\r\n"), ("test.py", script)]);
    assert_eq!(irglot(folder.path(), &["fmt", "--check", "."]).status.code(), Some(1));
    assert!(irglot(folder.path(), &["fmt", "."]).status.success());
    assert_eq!(fs::read(folder.path().join("a.mlir")).unwrap(), b"module {\r\n}\r\n");
    assert_eq!(fs::read(folder.path().join("test.py")).unwrap(), script);
    assert!(irglot(folder.path(), &["fmt", "--check", "."]).status.success());
}

#[test]
fn binary_files_are_named() {
    let files: [(&str, &[u8]); 2] =
        [("a.mlirbc", b"ML\xEFR\x0DMLIR22\0"), ("b.pb", b"\n\x05jit_f\x12\x04main\x1A\x02\x08\x01")];
    let folder = folder_with(&files);
    let with_weights = [files[0].1, &[1; 2 << 20]].concat();
    fs::write(folder.path().join("large"), &with_weights).unwrap();
    for command in ["print", "fmt"] {
        assert!(
            String::from_utf8_lossy(&irglot(folder.path(), &[command, "large"]).stderr).contains("bytecode")
        );
    }
    assert!(fs::read(folder.path().join("large")).unwrap() == with_weights);
    let messages =
        String::from_utf8(irglot(folder.path(), &["check", "--format", "short", "a.mlirbc", "b.pb"]).stderr)
            .unwrap();
    let lines: Vec<&str> = messages.lines().collect();
    assert!(
        lines.len() == 2 && lines[0].contains("bytecode ends at byte 12") && lines[1].contains("protobuf"),
        "{messages}"
    );
}

#[test]
fn bytes_in_strings_keep_their_value() {
    let hlo = b"ENTRY e {\n a = f32[] parameter(0), metadata={op_name=\"\xE9\"}, backend_config={\"a\":\"\xE8\"}\n}";
    let cases: [(&str, &[u8], &[&str]); 4] = [
        (
            "a.mlir",
            b"// caf\xE9\r\n\"t.op\"() {a = \"caf\xE9\xA0\", b = #t<\"\xE9\">} : () -> ()\r\n",
            &[r#"{a = "caf\E9\A0", b = #t<"\E9">}"#],
        ),
        (
            "old.mlir",
            b"cfgfunc @f() {\nbb0:\n  \"t.op\"() {a: \"\xE9\"} : () -> ()\n  return\n}",
            &[r#""\E9""#],
        ),
        ("a.hlo", hlo, &[r#"op_name="\351""#, r#"backend_config="{\"a\":\"\350\"}""#]),
        ("a.relay", b"def @main(%a: int32, x=\"caf\xE9\") { %a }", &[r#"x="caf\xE9""#]),
    ];
    for (name, bytes, wanted) in cases {
        let folder = folder_with(&[(name, bytes)]);
        // The second print is of the first.
        assert!(irglot(folder.path(), &["print", name, "-o", name]).status.success(), "{name}");
        let printed = String::from_utf8(irglot(folder.path(), &["print", name]).stdout).unwrap();
        assert!(wanted.iter().all(|part| printed.contains(part)), "{printed}");
    }
}

#[test]
fn an_input_is_replaced_only_by_what_holds_all_of_it() {
    let markdown = format!("Look:\n```\n{VALID}```\n");
    let folder = folder_with(&[("a.mlir", VALID.as_bytes()), ("a.md", markdown.as_bytes())]);
    for [command, name] in [["view", "a.mlir"], ["graph", "a.mlir"], ["export", "a.mlir"], ["print", "a.md"]]
    {
        let output = irglot(folder.path(), &[command, name, "-o", &format!("./{name}")]);
        assert!(String::from_utf8_lossy(&output.stderr).contains("is the input"), "{output:?}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.mlir")).unwrap(), VALID);
    assert_eq!(fs::read_to_string(folder.path().join("a.md")).unwrap(), markdown);
}

#[test]
#[cfg(unix)]
fn writing_follows_links_and_keeps_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder_with(&[("a.mlir", VALID.as_bytes()), ("one", b"old")]);
    let path = |name: &str| folder.path().join(name);
    fs::set_permissions(path("one"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(path("one"), path("two")).unwrap();
    symlink("one", path("link")).unwrap();
    symlink("new", path("dangling")).unwrap();
    for (link, target) in [("link", "two"), ("dangling", "new")] {
        assert!(irglot(folder.path(), &["print", "a.mlir", "-o", link]).status.success());
        assert!(path(link).is_symlink());
        assert_eq!(fs::read_to_string(path(target)).unwrap(), PRINTED);
    }
    assert_eq!(fs::metadata(path("one")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[cfg(unix)]
fn an_open_descriptor_is_written_to_as_such() {
    let folder = folder_with(&[("a.mlir", VALID.as_bytes()), ("log", b"earlier\n")]);
    let script = "\"$0\" print a.mlir -o /dev/fd/1 >> log; \"$0\" print a.mlir -o /dev/fd/3 3>> log";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_irglot")]).current_dir(folder.path());
    assert!(shell.status().unwrap().success());
    assert_eq!(
        fs::read_to_string(folder.path().join("log")).unwrap(),
        format!("earlier\n{PRINTED}{PRINTED}")
    );
}

/// The print fills its pipe and waits, with most of the constant still to be taken from the file.
#[test]
fn a_file_that_is_cut_while_it_is_read_gives_an_error_or_its_old_text() {
    let text =
        format!("\"t.op\"() {{a = dense<\"0x{}\"> : tensor<1500000xi8>}} : () -> ()", "0102".repeat(750_000));
    let folder = folder_with(&[("a.mlir", text.as_bytes())]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_irglot"));
    command
        .args(["print", "a.mlir"])
        .current_dir(folder.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 8]).unwrap();
    fs::write(folder.path().join("a.mlir"), "").unwrap();
    let output = child.wait_with_output().unwrap();
    match output.status.code() {
        Some(0) => assert!(output.stdout.len() > text.len()),
        Some(2) => assert_eq!(output.stderr, b"error: cannot read a.mlir: another program is changing it\n"),
        _ => panic!("{}", output.status),
    }
}

#[test]
fn formatting_changes_no_byte_but_white_space() {
    let file = |code: &str| format!("1. A  list:\r\n\r\n   ```mlir\r\n{code}   ```\r\n").into_bytes();
    let folder =
        folder_with(&[("a.md", &file("   module { \r\n   t.op \x1B[1m %a  ,%b // \u{200B}\r\n   }\r\n"))]);
    assert!(irglot(folder.path(), &["fmt", "a.md"]).status.success());
    let formatted = file("   module {\r\n     t.op \x1B[1m %a, %b //\u{200B}\r\n   }\r\n");
    assert_eq!(fs::read(folder.path().join("a.md")).unwrap(), formatted);
}

/// A dump large enough to be read in fragments: one long function with regions, result groups and
/// locations, and then many small functions with blocks. `fault` is a line for the middle of the first.
fn large_dump(fault: &str) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = "#map = affine_map<(d0) -> (d0 + 1)>\nfunc.func @main(%v0: i32) {\n%pair:2 = \"t.pair\"() : () -> (i32, i32)\n".to_owned();
    for value in 1..14_000 {
        let (near, far, location) = (value - 1, random.usize(..value), random.u8(1..3));
        text += &match random.u8(..20) {
            0 => format!(
                "%v{value} = \"t.nest\"() ({{\n^bb(%in: i32 loc(#loc2)):\n  \"t.use\"(%in, %v{far}) {{map = #map}} : (i32, i32) -> ()\n}}) : () -> i32\n"
            ),
            1 => format!("%v{value} = call @f0(%pair#1) : (i32) -> i32\n"),
            _ => format!(
                "%v{value} = arith.addi %v{near}, %v{far} {{note = \"to make the line longer\"}} : i32 loc(#loc{location})\n"
            ),
        };
        text += if value == 5000 { fault } else { "" };
    }
    text += "return\n}\n";
    for function in 0..6000 {
        text += &format!(
            "func.func @f{function}(%a: i32) -> i32 {{\n  cf.br ^next(%a : i32)\n^next(%b: i32):\n  return %b : i32\n}}\n"
        );
    }
    text + "#loc1 = loc(\"one\")\n#loc2 = loc(\"two\")\n"
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let faults = [
        "",
        "%v7 = arith.constant 1 : i32\n",
        "\"t.use\"(%v7) : (i64) -> ()\n",
        "\"t.use\"(%v5002) : (i32) -> ()\n",
        "t.opaque %v7\n",
    ];
    for fault in faults {
        let folder = folder_with(&[("large.mlir", large_dump(fault).as_bytes())]);
        let command = if fault.is_empty() { ["print", "--debuginfo"] } else { ["check", "--format=short"] };
        let [alone, shared] = ["1", "3"].map(|threads| {
            irglot(folder.path(), &[command[0], command[1], "--threads", threads, "large.mlir"])
        });
        assert_eq!(alone.stderr.is_empty(), fault.is_empty());
        assert!(alone == shared, "with {fault:?}");
    }
}

#[test]
fn text_that_was_unmapped_is_still_quoted() {
    let function = |name: usize| format!("func.func private @f{name}() // {}\n", "x".repeat(1000));
    let text: String = (0..5000).chain([1]).map(function).collect();
    let folder = folder_with(&[("large.mlir", text.as_bytes())]);
    let shown = String::from_utf8(irglot(folder.path(), &["check", "large.mlir"]).stderr).unwrap();
    assert!(shown.contains("`@f1` is defined twice"), "{shown}");
    assert_eq!(shown.matches("func.func private @f1()").count(), 2, "{shown}");
}

#[test]
fn a_diff_in_colour_marks_what_differs() {
    let new = VALID.replace("1 :", "2 :");
    let folder = folder_with(&[("old.mlir", VALID.as_bytes()), ("new.mlir", new.as_bytes())]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_irglot"));
    command.args(["diff", "old.mlir", "new.mlir"]).current_dir(folder.path());
    let output = command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    let shown = String::from_utf8(output.stdout).unwrap().replace("\u{1B}[", "<");
    assert!(shown.contains("<32m%0 = arith.constant <0m<7m<32m2<0m<32m : i32<0m\n"), "{shown}");
}
