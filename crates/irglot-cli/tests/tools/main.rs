//! The tools on generated programs, with other processes, and as the manual shows them.

mod convert;
mod mutants;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

const IRGLOT: &str = env!("CARGO_BIN_EXE_irglot");

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn irglot(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(IRGLOT).args(arguments).current_dir(folder).env("NO_COLOR", "1").output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Language {
    Mlir,
    Hlo,
    Relay,
}

/// An op, with the positions of its operands. Position 0 is the parameter, and op `n` has position `n + 1`.
type Step = (usize, usize, usize);

/// The kind of op that `random_steps` never makes.
const RARE: usize = 3;

fn random_steps(random: &mut fastrand::Rng, count: usize) -> Vec<Step> {
    (0..count).map(|last| (random.usize(..RARE), last, random.usize(last.saturating_sub(8)..=last))).collect()
}

fn program(language: Language, steps: &[Step]) -> String {
    let last = steps.len();
    let line = |(index, &(kind, left, right)): (usize, &Step)| {
        let (own, name) = (index + 1, ["add", "subtract", "multiply", "divide"][kind]);
        match language {
            Language::Mlir => format!("  %{own} = arith.{}f %{left}, %{right} : f32\n", &name[..3]),
            Language::Hlo => format!("  v{own} = f32[4] {name}(v{left}, v{right})\n"),
            Language::Relay => format!("  %{own} = {name}(%{left}, %{right});\n"),
        }
    };
    let body: String = steps.iter().enumerate().map(line).collect();
    match language {
        Language::Mlir => format!("func.func @f(%0: f32) -> f32 {{\n{body}  return %{last} : f32\n}}\n"),
        Language::Hlo => format!("HloModule m\nENTRY e {{\n  v0 = f32[4] parameter(0)\n{body}}}\n"),
        Language::Relay => {
            format!("#[version = \"0.0.5\"]\ndef @main(%x: float32) {{\n  %0 = %x;\n{body}  %{last}\n}}\n")
        }
    }
}

/// Puts an op between the one at `at` and its first operand, and renumbers all that follows.
fn with_insertion(steps: &[Step], at: usize, kind: usize) -> Vec<Step> {
    let shifted = |position: usize| position + usize::from(position > at);
    let mut new: Vec<Step> =
        steps.iter().map(|&(kind, left, right)| (kind, shifted(left), shifted(right))).collect();
    new[at].1 = at + 1;
    new.insert(at, (kind, at, 0));
    new
}

fn diff_counts(language: Language, old: &[Step], new: &[Step]) -> [u64; 3] {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), program(language, old)).unwrap();
    fs::write(folder.path().join("new"), program(language, new)).unwrap();
    let output = irglot(folder.path(), &["diff", "old", "new", "--format", "json"]);
    let row: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", text(&output.stderr)));
    ["added", "removed", "changed"].map(|name| row[name].as_u64().unwrap())
}

#[test]
fn one_edit_in_600_lines_is_one_change() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (old, at) = (random_steps(&mut random, 600), random.usize(20..590));
        let inserted = with_insertion(&old, at, random.usize(..=RARE));
        let thrice = with_insertion(&with_insertion(&inserted, at / 2, RARE), 595, 0);
        let mut rewired = old.clone();
        rewired[at].2 = at - 15;
        for language in [Language::Mlir, Language::Hlo, Language::Relay] {
            assert_eq!(diff_counts(language, &old, &inserted), [1, 0, 0], "{language:?}, seed {seed}");
            assert_eq!(diff_counts(language, &inserted, &old), [0, 1, 0], "{language:?}, seed {seed}");
            assert_eq!(diff_counts(language, &old, &thrice), [3, 0, 0], "{language:?}, seed {seed}");
            assert_eq!(diff_counts(language, &old, &rewired), [0, 0, 1], "{language:?}, seed {seed}");
        }
    }
}

/// A folder with a 300-op `input`, of which one op divides.
fn haystack(language: Language) -> (tempfile::TempDir, String) {
    let mut steps = random_steps(&mut fastrand::Rng::with_seed(1), 300);
    steps[170].0 = RARE;
    let (folder, input) = (tempfile::tempdir().unwrap(), program(language, &steps));
    fs::write(folder.path().join("input"), &input).unwrap();
    (folder, input)
}

#[cfg(unix)]
#[test]
fn three_hundred_ops_reduce_to_a_few_valid_lines() {
    for language in [Language::Mlir, Language::Hlo, Language::Relay] {
        let (folder, input) = haystack(language);
        let output = irglot(
            folder.path(),
            &["reduce", "input", "--test", "cksum < \"$1\" >> seen; grep -q div \"$1\"", "-o", "small"],
        );
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
        assert!(read("small").lines().count() < 10 && read("small").contains("div"), "{}", read("small"));
        assert!(irglot(folder.path(), &["check", "small"]).status.success());
        assert_eq!(read("input"), input);
        let seen = read("seen");
        assert_eq!(seen.lines().collect::<std::collections::HashSet<_>>().len(), seen.lines().count());
    }
}

#[cfg(unix)]
#[test]
fn reduce_removes_regions_operands_and_attributes() {
    let folder = tempfile::tempdir().unwrap();
    let input = r#"// A comment.
#unused = 1
func.func @f(%a: i32, %b: f32) {
  "toy.loop"(%a, %b) ({
    "toy.bad"(%a, %b) {keep = 1, drop = 2} : (i32, f32) -> () loc("here")
  }, {
    "toy.other"() : () -> ()
  }) {noise} : (i32, f32) -> ()
  return
}
"#;
    fs::write(folder.path().join("input.mlir"), input).unwrap();
    let test = "grep -q toy.loop \"$1\" && grep -q 'toy.bad.*%b.*keep' \"$1\"";
    let output = irglot(folder.path(), &["reduce", "input.mlir", "--test", test]);
    let reduced = text(&output.stdout);
    assert!(reduced.contains(r#""toy.bad"(%b) {keep = 1} : (f32) -> ()"#), "{reduced}");
    assert!(
        ["comment", "unused", "%a", "other", "noise", "loc", "}, {"]
            .iter()
            .all(|gone| !reduced.contains(gone)),
        "{reduced}"
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_reduction_gives_its_best_result() {
    let (folder, input) = haystack(Language::Mlir);
    // The test interrupts its parent once it has accepted a smaller text, and then hangs.
    let test = "[ -e smaller ] && { kill -INT $PPID; sleep 600; }; grep -q div \"$1\" && { cmp -s input \"$1\" || cp \"$1\" smaller; }";
    let output = irglot(folder.path(), &["reduce", "input", "--test", test]);
    assert!(text(&output.stderr).starts_with("interrupted"), "{}", text(&output.stderr));
    assert_eq!(text(&output.stdout), fs::read_to_string(folder.path().join("smaller")).unwrap());
    assert!(output.stdout.len() < input.len());
}

#[cfg(unix)]
#[test]
fn reduce_refuses_useless_tests_and_keeps_its_input() {
    let (folder, _) = haystack(Language::Hlo);
    for (flags, message) in [
        (&["--test", "false"][..], "must exit 0 on the input"),
        (&["--test", "true"], "empty file"),
        (&["--test", "sleep 600; true", "--timeout", "0.05"], "ran out of time"),
        (&["--test", "grep -q div", "-o", "./input"], "must not be the input"),
    ] {
        let output = irglot(folder.path(), &[&["reduce", "input"], flags].concat());
        assert_eq!(output.status.code(), Some(2));
        assert!(text(&output.stderr).contains(message), "{}", text(&output.stderr));
    }
}

#[test]
fn every_op_of_the_examples_has_a_valid_slice() {
    let (examples, folder) = (root().join("examples"), tempfile::tempdir().unwrap());
    for file in ["saxpy.mlir", "polynomial.mlir", "attention.hlo", "layers.hlo", "classifier.relay"] {
        let found = irglot(&examples, &["find", "*", file, "--format", "json"]);
        assert!(found.status.success());
        for (index, row) in text(&found.stdout).lines().enumerate() {
            let line = serde_json::from_str::<Value>(row).unwrap()["line"].to_string();
            let slice =
                irglot(&examples, &["slice", file, "--line", &line, "--depth", ["0", "1", "99"][index % 3]]);
            assert!(slice.status.success(), "{file}:{line}: {}", text(&slice.stderr));
            fs::write(folder.path().join(format!("{index}-{file}")), slice.stdout).unwrap();
        }
    }
    assert!(irglot(folder.path(), &["check", "."]).status.success());
}

/// Each `$` line in a `console` block must write what follows it. `BLESS=1` rewrites that.
#[cfg(unix)]
#[test]
fn the_manual_shows_what_its_commands_do() {
    check_manual("README.md");
    check_manual("docs/debugging.md");
    check_manual("docs/models.md");
}

#[cfg(unix)]
fn check_manual(page: &str) {
    let (path, folder) = (root().join(page), tempfile::tempdir().unwrap());
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(root().join("examples/."))
            .arg(folder.path())
            .status()
            .unwrap()
            .success()
    );
    let (manual, mut actual, mut is_in_block) = (fs::read_to_string(&path).unwrap(), String::new(), false);
    for line in manual.lines() {
        if line.starts_with("```") {
            is_in_block = line == "```console";
        } else if let Some(command) = line.strip_prefix("$ ").filter(|_| is_in_block) {
            let mut shell = Command::new("sh");
            let script = format!(r#"irglot() {{ "$0" "$@"; }}; {command} 2>&1"#);
            shell.args(["-c", &script, IRGLOT]).env("NO_COLOR", "1");
            actual +=
                &format!("{line}\n{}", text(&shell.current_dir(folder.path()).output().unwrap().stdout));
            continue;
        } else if is_in_block {
            continue;
        }
        actual += &format!("{line}\n");
    }
    if std::env::var_os("BLESS").is_some() {
        return fs::write(path, actual).unwrap();
    }
    assert!(manual == actual, "{page} is out of date (BLESS=1 rewrites it):\n{actual}");
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let input = root().join("tests/cli/tools/names.mlir");
    assert!(irglot(folder.path(), &["graph", input.to_str().unwrap(), "-o", "graph.dot"]).status.success());
    let drawn = Command::new("dot").args(["-Tsvg", "graph.dot"]).current_dir(folder.path()).output().unwrap();
    let svg = text(&drawn.stdout);
    assert_eq!(svg.matches("class=\"node\"").count(), 3, "{svg}");
    assert!(
        svg.contains("toy.&quot;]; evil [&quot;") && svg.contains(r"&lt;/script&gt;&quot;\N&amp;lt;"),
        "{svg}"
    );
}

#[cfg(unix)]
#[test]
fn reduce_leaves_no_name_undefined_among_opaque_ops() {
    let folder = tempfile::tempdir().unwrap();
    let input = "#tile = #toy.tile<4>\ntoy.kernel @k(%base: !toy.ptr, %n: i32) {\n  %all = toy.spread %base : !toy.vector<#tile>\n  \
                 toy.repeat %i = %n {\n    %x = toy.fetch %all : !toy.vector<#tile>\n  }\n}\n";
    fs::write(folder.path().join("input.mlir"), input).unwrap();
    let test = "grep -q 'fetch %all.*#tile' \"$1\" && grep -q 'repeat.*= %n' \"$1\"";
    let output = irglot(folder.path(), &["reduce", "input.mlir", "--test", test]);
    let reduced = text(&output.stdout);
    assert!(["%all =", "#tile =", "%n:"].iter().all(|definition| reduced.contains(definition)), "{reduced}");
}

#[test]
fn reduce_takes_a_call_chain_in_few_steps() {
    let mlir = |n: usize| match n {
        0 => "func.func @f0() {\n  return\n}\n".to_owned(),
        100 => "func.func @f100() {\n  \"toy.needle\"() : () -> ()\n  call @f99() : () -> ()\n  return\n}\n"
            .to_owned(),
        _ => format!("func.func @f{n}() {{\n  call @f{}() : () -> ()\n  return\n}}\n", n - 1),
    };
    let hlo = |n: usize| match n {
        0 => "f0 {\n  ROOT c = f32[] constant(1)\n}\n".to_owned(),
        100 => "f100 {\n  c = f32[] call(), to_apply=f99\n  ROOT needle = f32[] abs(c)\n}\n".to_owned(),
        _ => format!("f{n} {{\n  ROOT c = f32[] call(), to_apply=f{}\n}}\n", n - 1),
    };
    for input in [(0..300).map(mlir).collect::<String>(), (0..300).map(hlo).collect()] {
        let (document, mut tests) =
            (irglot::Document::parse(irglot::Source::new("chain", input), &Default::default()), 0);
        let reduced = document.reduce(|text, _| {
            tests += 1;
            if text.contains("needle") {
                irglot::tools::Verdict::Interesting
            } else {
                irglot::tools::Verdict::Boring
            }
        });
        assert!(tests < 80 && reduced.lines().count() < 10, "{tests} tests gave\n{reduced}");
    }
}

#[test]
fn split_dumps_read_as_a_folder_of_the_same_passes() {
    let (folder, log) = (tempfile::tempdir().unwrap(), root().join("tests/cli/tools/passes/tvm.log"));
    assert!(irglot(folder.path(), &["passes", log.to_str().unwrap(), "--split", "dumps"]).status.success());
    assert!(folder.path().join("dumps/0000.before_FoldConstant.relay").is_file());
    let blame = irglot(folder.path(), &["passes", "dumps", "--blame", "multiply"]);
    assert!(
        text(&blame.stdout).contains("SimplifyExpr (before)  module  removed 1"),
        "{}",
        text(&blame.stdout)
    );
}
