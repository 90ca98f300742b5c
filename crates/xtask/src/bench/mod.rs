//! `cargo xtask bench`

mod inputs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::{Result, root};

/// Prints the seconds that XLA's parser takes, in the form of `mlir-opt --mlir-timing`.
const XLA_TIMER: &str = "\
import sys, time
from jaxlib import _hlo
text = open(sys.argv[1]).read()
start = time.perf_counter()
module = _hlo.hlo_module_from_text(text)
print(time.perf_counter() - start, 'Parser', file=sys.stderr)";

/// Times `irglot check` beside the reference tools that are installed
#[derive(clap::Args)]
pub struct Options {
    /// The files to time [default: generated dumps of several shapes]
    files: Vec<PathBuf>,
    /// The size of each generated dump, in megabytes
    #[arg(long, default_value_t = 16)]
    size: usize,
    /// Each figure is the best of this many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The reference for MLIR
    #[arg(long, value_name = "PROGRAM", default_value = "mlir-opt-22")]
    mlir_opt: PathBuf,
    /// A Python that has jaxlib, the reference for HLO
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
}

#[derive(Clone, Copy)]
struct Measure {
    seconds: f64,
    /// Known where GNU time is installed.
    peak_mib: Option<f64>,
}

pub fn run(options: &Options) -> Result {
    if !Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet"])
        .current_dir(root())
        .status()?
        .success()
    {
        return Err("the release build failed".into());
    }
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from);
    let files = if options.files.is_empty() {
        generate(&target.join("bench"), options.size)?
    } else {
        options.files.clone()
    };

    println!(
        "| input | MB | `wc -l` ms | irglot ms | MB/s | MiB | no shortcuts ms | reference ms | MiB | faster |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for file in &files {
        let best_with = |program: &Path, arguments: &[&str], variables: &[(&str, &str)]| {
            let runs: Option<Vec<Measure>> =
                (0..options.runs).map(|_| measure(program, arguments, variables, file)).collect();
            runs?.into_iter().min_by(|left, right| left.seconds.total_cmp(&right.seconds))
        };
        let best = |program: &Path, arguments: &[&str]| best_with(program, arguments, &[]);
        let irglot = target.join("release/irglot");
        let ours = best(&irglot, &["check"]).ok_or(format!("irglot refuses {}", file.display()))?;
        let theirs = match file.extension().and_then(|extension| extension.to_str()) {
            Some("mlir") => {
                best(&options.mlir_opt, &["--allow-unregistered-dialect", "--mlir-timing", "-o", "/dev/null"])
            }
            Some("hlo") => best(&options.python, &["-c", XLA_TIMER]),
            _ => None,
        };
        let megabytes = fs::metadata(file)?.len() as f64 / 1e6;
        let figures = [
            Some(megabytes),
            best(Path::new("wc"), &["-l"]).map(|floor| floor.seconds * 1e3),
            Some(ours.seconds * 1e3),
            Some(megabytes / ours.seconds),
            ours.peak_mib,
            best_with(&irglot, &["check"], &[("IRGLOT_NO_SHORTCUTS", "1")]).map(|plain| plain.seconds * 1e3),
            theirs.map(|theirs| theirs.seconds * 1e3),
            theirs.and_then(|theirs| theirs.peak_mib),
        ];
        let cells =
            figures.map(|figure| figure.map_or_else(|| "-".to_owned(), |figure| format!("{figure:.0}")));
        let ratio =
            theirs.map_or_else(|| "-".to_owned(), |theirs| format!("{:.1}×", theirs.seconds / ours.seconds));
        println!("| {} | {} | {ratio} |", file.file_name().unwrap_or_default().display(), cells.join(" | "));
    }
    Ok(())
}

fn generate(folder: &Path, megabytes: usize) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    let mut files = Vec::new();
    for (name, generator) in inputs::INPUTS {
        let mut text = String::new();
        generator(&mut text, &mut fastrand::Rng::with_seed(1), megabytes * 1_000_000)?;
        fs::write(folder.join(name), text)?;
        files.push(folder.join(name));
    }
    Ok(files)
}

/// One run, or `None` if it fails. A program that reports the time of its parser is charged only
/// that; any other, its whole process.
fn measure(program: &Path, arguments: &[&str], variables: &[(&str, &str)], file: &Path) -> Option<Measure> {
    let gnu_time = Path::new("/usr/bin/time");
    let has_gnu_time = cfg!(target_os = "linux") && gnu_time.exists();
    let mut command = Command::new(if has_gnu_time { gnu_time } else { program });
    if has_gnu_time {
        command.args(["--format", "%M peak"]).arg(program);
    }
    command.envs(variables.iter().copied());
    let start = Instant::now();
    let output = command.args(arguments).arg(file).stdout(Stdio::null()).output().ok()?;
    let elapsed = start.elapsed().as_secs_f64();
    let log = String::from_utf8_lossy(&output.stderr);
    let figure_of = |label: &str| -> Option<f64> {
        log.lines().find(|line| line.ends_with(label))?.split_whitespace().next()?.parse().ok()
    };
    let peak_mib = figure_of(" peak").map(|kib| kib / 1024.0);
    output.status.success().then(|| Measure { seconds: figure_of(" Parser").unwrap_or(elapsed), peak_mib })
}
