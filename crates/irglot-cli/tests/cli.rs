//! Runs the real binary on the files under `tests/cli`.
//!
//! A file is a test if it has lines such as `// RUN: check --format short %s`, in a comment of any
//! style. Each runs in the file's folder, with `%s` as the file's name. `a | b` pipes one irglot
//! command into another, and quotes keep an argument with spaces whole. What the commands write,
//! and their statuses, must equal the `.out` file beside the test. `BLESS=1` rewrites that file.
//! The same must come out with all shortcuts off.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cli");
    let mut trials = Vec::new();
    for entry in ignore::WalkBuilder::new(&root).standard_filters(false).sort_by_file_path(Path::cmp).build()
    {
        let path = entry.expect("the test folder is readable").into_path();
        let commands = commands_in(&path);
        if !commands.is_empty() {
            let name = path.strip_prefix(&root).expect("it was found under the root").display().to_string();
            trials.push(Trial::test(name, move || run_test(&path, &commands)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn commands_in(path: &Path) -> Vec<String> {
    if path.extension().is_some_and(|extension| extension == "out") {
        return Vec::new();
    }
    let bytes = fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.lines().filter_map(|line| Some(line.split_once("RUN: ")?.1.trim().to_owned())).collect()
}

/// Splits at spaces outside single quotes.
fn words(command: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in command.split('\'').enumerate() {
        if index % 2 == 1 { words.push(part) } else { words.extend(part.split_whitespace()) }
    }
    words
}

fn irglot(arguments: &[&str], folder: &Path, input: Vec<u8>, shortcuts: bool) -> std::io::Result<Output> {
    let mut child = Command::new(env!("CARGO_BIN_EXE_irglot"))
        .args(arguments)
        .current_dir(folder)
        .env("NO_COLOR", "1")
        .envs((!shortcuts).then_some(("IRGLOT_NO_SHORTCUTS", "1")))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut stdin = child.stdin.take().expect("it was piped");
    // A command need not read its input, so a failed write is no fault.
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output()
}

fn transcript(path: &Path, commands: &[String], shortcuts: bool) -> Result<String, Failed> {
    let folder = path.parent().expect("a file has a folder");
    let name = path.file_name().expect("a file has a name").to_string_lossy();
    let mut transcript = String::new();
    for command in commands {
        let command = command.replace("%s", &name);
        transcript += &format!("$ irglot {command}\n");
        let (mut piped, mut messages) = (Vec::new(), String::new());
        for arguments in words(&command).split(|word| *word == "|") {
            let output = irglot(arguments, folder, piped, shortcuts)?;
            piped = output.stdout;
            messages += &String::from_utf8_lossy(&output.stderr);
            if !output.status.success() {
                // Windows has other words for it.
                messages += &format!("[{}]\n", output.status).replace("exit code", "exit status");
            }
        }
        transcript += &String::from_utf8_lossy(&piped);
        transcript += &messages;
    }
    Ok(transcript)
}

fn run_test(path: &Path, commands: &[String]) -> Result<(), Failed> {
    let (actual, blessed) = (transcript(path, commands, true)?, path.with_added_extension("out"));
    if std::env::var_os("BLESS").is_some() {
        fs::write(&blessed, &actual)?;
    }
    compare(&fs::read_to_string(&blessed).unwrap_or_default(), &actual, "(BLESS=1 accepts it)")?;
    compare(&actual, &transcript(path, commands, false)?, "without shortcuts")
}

fn compare(expected: &str, transcript: &str, circumstance: &str) -> Result<(), Failed> {
    if expected == transcript {
        return Ok(());
    }
    let same = expected.lines().zip(transcript.lines()).take_while(|(old, new)| old == new).count();
    let from_there = |text: &str| text.lines().skip(same).take(12).collect::<Vec<_>>().join("\n");
    let (expected, actual) = (from_there(expected), from_there(transcript));
    Err(format!("line {} differs {circumstance}\nexpected:\n{expected}\nactual:\n{actual}", same + 1).into())
}
