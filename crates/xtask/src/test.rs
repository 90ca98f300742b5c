//! `cargo xtask test`

use std::path::Path;
use std::process::Command;

use crate::{Result, root};

/// Runs every test: Rust's, and Python's in an environment of its own under `target`
#[derive(clap::Args)]
pub struct Options {
    /// The Python to make that environment from
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: String,
}

/// The tests that run programs are skipped in a Python that is too old for jax.
const PACKAGES: [&str; 8] = [
    "jax>=0.7; python_version >= '3.11'",
    "maturin",
    "mypy",
    "numpy",
    "pre-commit",
    "pytest",
    "ruff",
    "z3-solver",
];

fn succeed(command: &mut Command) -> Result {
    let status =
        command.current_dir(root()).status().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed").into()) }
}

pub fn run(options: &Options) -> Result {
    let environment = root().join("target/venv");
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    if !environment.exists() {
        succeed(Command::new(&options.python).args(["-m", "venv"]).arg(&environment))?;
    }
    // The prover's tests find z3 on this path too.
    let outer = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([programs.clone()].into_iter().chain(std::env::split_paths(&outer)))?;
    let inside = |program: &Path| {
        let mut command = Command::new(program);
        command.env("PATH", &path).env("VIRTUAL_ENV", &environment);
        command
    };
    let python = || inside(&programs.join("python"));
    succeed(
        python()
            .args([
                "-m",
                "pip",
                "install",
                "--quiet",
                "--no-compile",
                "--disable-pip-version-check",
                "--only-binary=:all:",
            ])
            .args(PACKAGES),
    )?;
    // This program has no tests, and Windows could not replace it while it runs.
    let excluded = ["--exclude", "irglot-python", "--exclude", "xtask"];
    succeed(inside(Path::new(env!("CARGO"))).args(["test", "--workspace"]).args(excluded))?;
    succeed(inside(&programs.join("maturin")).args(["develop", "--quiet"]))?;
    succeed(python().args(["-m", "pytest", "--quiet"]))
}
