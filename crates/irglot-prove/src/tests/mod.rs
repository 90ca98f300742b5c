//! Tests of the whole prover, and of its parts against each other.

mod instructions;
mod intrinsics;
mod mutations;
mod random_proofs;
mod rewrites;
#[cfg(unix)]
mod solver_faults;
mod terms;
mod verdicts;

use std::env;
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use irglot_alive::Transformation;
use irglot_syntax::{Diagnostics, Source};

use crate::{Listing, Outcome, Prover, Settings, Solver};

/// Long enough never to matter on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(300);

/// The solver that `IRGLOT_SOLVER` names, or the z3 on `PATH`, or one installed into `target/z3` from its wheel.
static SOLVER: LazyLock<Solver> = LazyLock::new(|| {
    if let Some(name) = env::var_os("IRGLOT_SOLVER") {
        return Solver::named(name).expect("IRGLOT_SOLVER names a program");
    }
    let test_binary = env::current_exe().expect("the test knows its path");
    let folder = test_binary.ancestors().nth(3).expect("tests are in target/PROFILE/deps").join("z3");
    let installed = || Solver::named(folder.join("bin").join(format!("z3{}", env::consts::EXE_SUFFIX)));
    Solver::named("z3").or_else(installed).unwrap_or_else(|| {
        let mut pip = Command::new("python3");
        pip.args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--upgrade",
            "--only-binary=:all:",
            "z3-solver",
            "--target",
        ]);
        let output = pip.arg(&folder).output().expect("the tests need z3 on PATH, or python3 to install it");
        installed().unwrap_or_else(|| panic!("pip gave no z3: {}", String::from_utf8_lossy(&output.stderr)))
    })
});

fn with_solver() -> Settings {
    Settings::new().solver(SOLVER.clone()).timeout(PATIENCE)
}

fn without_solver() -> Settings {
    Settings::new().solver(None).timeout(PATIENCE)
}

fn parse(text: &str) -> Transformation {
    let mut diagnostics = Diagnostics::new();
    let mut transformations = irglot_alive::parse(text, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{text}\n{diagnostics:?}");
    transformations.remove(0)
}

fn prove(prover: &Prover, text: &str) -> Outcome {
    prover.prove(&parse(text))
}

fn llvm(text: &str) -> Listing {
    let source = Arc::new(Source::new("test.ll", text));
    let mut listing = Listing::new(Arc::clone(&source));
    listing.add_llvm(&source);
    listing
}

/// Proves a pair of LLVM functions with one signature, such as `i8 @(i8 %x)`. A `|` ends a line.
fn prove_bodies(prover: &Prover, signature: &str, source: &str, target: &str) -> Outcome {
    let define =
        |name, body| format!("define {} {{|{body}|}}|", signature.replace('@', name)).replace('|', "\n");
    let text = define("@src", source) + &define("@tgt", target);
    let listing = llvm(&text);
    assert!(listing.diagnostics().is_empty(), "{text}\n{:?}", listing.diagnostics()[0].1);
    prover.prove_rewrite(&listing.rewrites().expect("there is a pair")[0])
}
