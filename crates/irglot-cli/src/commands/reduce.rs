//! `irglot reduce`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use irglot::Document;
use irglot::tools::Verdict;
use irglot_syntax::counted;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::input::{Input, ReadArguments};
use crate::status::{Failure, Status};
use crate::tool::{with_ops, write_text};

/// Shrink a file while a test command succeeds on it
#[derive(clap::Args)]
#[command(after_help = "The input is never changed. Ctrl-C stops with the best result so far.\n\n\
                        Example:\n  irglot reduce big.mlir --test 'mlir-opt --my-pass \"$1\" 2>&1 | grep -q Assertion'")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// A shell command that exits 0 on a file that is still of interest, whose path is `$1` or else is appended
    #[arg(long, value_name = "COMMAND")]
    test: String,

    /// The time after which a test is ended, and counts as failed
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,

    /// Keep the best result so far in this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArguments,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("it must be a positive number")
}

/// Runs the user's test on candidates.
struct Tester<'t> {
    arguments: &'t Arguments,
    candidate: PathBuf,
    is_interrupted: Arc<AtomicBool>,
    runs: usize,
    timeouts: usize,
}

impl Tester<'_> {
    fn passes(&mut self, text: &str) -> Result<bool, Failure> {
        let failure = |error| Failure::io("run the test", &error);
        std::fs::write(&self.candidate, text).map_err(failure)?;
        let mut command = shell(&self.arguments.test, &self.candidate);
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(failure)?;
        self.runs += 1;
        let start = Instant::now();
        while start.elapsed() < self.arguments.timeout && !self.is_interrupted() {
            if let Some(status) = child.try_wait().map_err(failure)? {
                return Ok(status.success());
            }
            std::thread::sleep(
                (start.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(20)),
            );
        }
        self.timeouts += usize::from(!self.is_interrupted());
        end(&mut child).map(|()| false).map_err(failure)
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}

/// The path is an argument, so no character in it means anything to the shell.
#[cfg(unix)]
fn shell(test: &str, path: &Path) -> Command {
    use std::os::unix::process::CommandExt;
    let script =
        if test.contains("$1") || test.contains("${1") { test.to_owned() } else { format!("{test} \"$1\"") };
    let mut command = Command::new("sh");
    command.args(["-c", &script, "irglot-test"]).arg(path).process_group(0);
    command
}

/// `cmd` has no `$1`, so the path goes through a variable, which it expands only once.
#[cfg(windows)]
fn shell(test: &str, path: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.args(["/S", "/C"]).raw_arg(format!("\"{}\"", cmd_script(test))).env("IRGLOT_CANDIDATE", path);
    command
}

#[cfg(any(windows, test))]
fn cmd_script(test: &str) -> String {
    const PATH: &str = "\"%IRGLOT_CANDIDATE%\"";
    let script = test.replace("${1}", "$1").replace("\"$1\"", "$1");
    if script.contains("$1") { script.replace("$1", PATH) } else { format!("{script} {PATH}") }
}

/// Ends a test with all that it started.
fn end(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    let _already_gone = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    child.kill()?;
    child.wait().map(drop)
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let input = Input::single(arguments.file.as_deref())?;
    let output = arguments.output.as_deref().filter(|path| *path != "-");
    let resolved = |path: Option<&Path>| path?.canonicalize().ok();
    if resolved(output).is_some() && resolved(output) == resolved(input.path()) {
        return Err(Failure::new("the output must not be the input, which `reduce` never changes"));
    }
    let (file, options) = (Arc::new(input.open()?), arguments.read.options(&input)?);
    let mut parts = with_ops(arguments.read.chosen(Document::parse_parts(Arc::clone(&file), &options))?);
    if parts.len() > 1 {
        // The test may need several parts together.
        parts.push(Document::parse(Arc::clone(&file), &options));
    }
    let folder = tempfile::tempdir().map_err(|error| Failure::io("make a temporary folder", &error))?;
    let is_text = file.content().format().is_text();
    let extension =
        input.path().filter(|_| is_text && !file.content().is_compressed()).and_then(Path::extension);
    let candidate = folder
        .path()
        .join("candidate")
        .with_extension(extension.unwrap_or(parts[0].language().current().name().as_ref()));
    let mut tester = Tester { arguments, candidate, is_interrupted: Arc::default(), runs: 0, timeouts: 0 };
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&tester.is_interrupted))
            .map_err(|error| Failure::io("catch Ctrl-C", &error))?;
    }

    let mut passing = parts
        .iter()
        .filter_map(|part| tester.passes(part.source().text()).map(|it| it.then_some(part)).transpose());
    let Some(document) = passing.next().transpose()? else {
        let reason = if tester.timeouts > 0 {
            "ran out of time on the input; raise `--timeout`"
        } else {
            "must exit 0 on the input, and does not"
        };
        return Err(Failure::new(format!("the test {reason}")));
    };
    if tester.passes("")? {
        return Err(Failure::new("the test exits 0 on an empty file too, so it tells nothing apart"));
    }
    let reduced = search(document, &mut tester, output)?;
    write_text(output, &reduced)?;

    let original = if is_text { file.text() } else { document.source().text() };
    let (before, after) = (original.lines().count(), counted(reduced.lines().count(), "line"));
    let timeouts = if tester.timeouts > 0 {
        format!("; {} ran out of time", counted(tester.timeouts, "test"))
    } else {
        String::new()
    };
    let verb = if tester.is_interrupted() { "interrupted after reducing" } else { "reduced" };
    writeln!(io::stderr(), "{verb} from {before} to {after}{timeouts}")?;
    Ok(Status::Fine)
}

fn search(document: &Document, tester: &mut Tester<'_>, output: Option<&Path>) -> Result<String, Failure> {
    let spinner = ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    spinner.set_style(ProgressStyle::with_template("{spinner} {elapsed} {msg}").unwrap_or(spinner.style()));
    spinner.enable_steady_tick(Duration::from_millis(200));
    let mut failure = None;
    let reduced = document.reduce(|text, progress| {
        let (ops, bytes, tests) = (counted(progress.ops, "op"), progress.bytes, counted(tester.runs, "test"));
        spinner.set_message(format!("{ops} in {bytes} bytes after {tests}; removing {}", progress.step));
        let outcome = tester.passes(text).and_then(|passes| match output.filter(|_| passes) {
            Some(path) => write_text(Some(path), text).map(|()| true),
            None => Ok(passes),
        });
        match outcome {
            Ok(true) => Verdict::Interesting,
            Ok(false) if !tester.is_interrupted() => Verdict::Boring,
            other => {
                failure = other.err();
                Verdict::Stop
            }
        }
    });
    failure.map_or(Ok(reduced), Err)
}

#[cfg(test)]
mod tests {
    #[test]
    fn cmd_gets_the_path_for_each_spelling_of_the_argument() {
        for test in ["opt $1", "opt \"$1\"", "opt \"${1}\"", "opt"] {
            assert_eq!(super::cmd_script(test), "opt \"%IRGLOT_CANDIDATE%\"");
        }
    }
}
