//! A solver that misbehaves gives `unknown` with the cause. The stand-ins are the scripts in `solvers/`.

use std::path::Path;
use std::time::Duration;

use super::{PATIENCE, prove};
use crate::{Prover, Settings, Solver, Verdict};

const NEEDS_A_SOLVER: &str = "%a = and i64 %x, %y\n%o = or %x, %y\n%r = add %a, %o\n=>\n%r = add %x, %y";

fn reason(script: &str, timeout: Duration) -> String {
    let solver = Solver::named(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/solvers").join(script));
    let outcome = prove(&Prover::new(Settings::new().solver(solver).timeout(timeout)), NEEDS_A_SOLVER);
    assert_eq!(outcome.verdict(), Verdict::Unknown);
    outcome.reason().expect("an unknown has a reason").to_owned()
}

#[test]
fn death_nonsense_and_lies() {
    assert_eq!(reason("dies", PATIENCE), "the solver died (exit status: 7)");
    assert_eq!(reason("babbles", PATIENCE), "the solver answered \"forty-two\"");
    assert_eq!(reason("lies", PATIENCE), "the solver gave a counterexample that does not replay");
}

#[test]
fn a_hung_solver_times_out_and_is_ended() {
    assert_eq!(reason("hangs", Duration::from_secs(2)), "timed out");
    let folder = std::env::var("TMPDIR").unwrap_or("/tmp".to_owned());
    let record = Path::new(&folder).join(format!("irglot-hung-solver-{}", std::process::id()));
    let ids = std::fs::read_to_string(&record).expect("the script wrote its own id and its child's");
    std::fs::remove_file(record).expect("the record can be removed");
    assert_eq!(ids.split_whitespace().count(), 2);
    for id in ids.split_whitespace() {
        let is_gone = || {
            std::thread::sleep(Duration::from_millis(20));
            !is_running(id)
        };
        assert!(std::iter::repeat_with(is_gone).take(500).any(|is_gone| is_gone), "{id} is still there");
    }
}

/// A process that has ended may stay listed until its new parent notices.
fn is_running(id: &str) -> bool {
    let probe = std::process::Command::new("sh").args(["-c", "kill -0 $0", id]).output();
    let is_zombie =
        std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z"));
    probe.expect("sh runs").status.success() && !is_zombie
}
