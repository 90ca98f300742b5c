//! The search, with its guesses, case splits and instances, against a solver given the plain quantified checks.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use fastrand::Rng;

use super::{SOLVER, parse, with_solver, without_solver};
use crate::{Prover, Verdict};

const OPCODES: [&str; 14] = [
    "add", "add nsw", "sub", "sub nuw", "mul", "and", "or", "xor", "shl", "lshr", "udiv", "srem", "smax",
    "uadd_sat",
];

fn instruction(random: &mut Rng, registers: &[&str]) -> String {
    let [a, b, c] = [(); 3].map(|()| match random.u32(..12) {
        0 | 1 => "undef",
        2 => ["0", "1", "2", "3", "poison"][random.usize(..5)],
        _ => registers[random.usize(..registers.len())],
    });
    match random.u32(..8) {
        0 => format!("freeze i2 {a}"),
        1 => format!("i2 {a}"),
        2 => format!("fshl i2 {a}, {b}, {c}"),
        _ => format!("{} i2 {a}, {b}", OPCODES[random.usize(..OPCODES.len())]),
    }
}

fn transformation(random: &mut Rng) -> String {
    let (a, source) = (instruction(random, &["%x", "%y"]), instruction(random, &["%x", "%a", "%a"]));
    let (b, target) = (instruction(random, &["%x", "%y", "%a"]), instruction(random, &["%x", "%a", "%b"]));
    format!("%inputs = and i2 %x, %y\n%a = {a}\n%r = {source}\n=>\n%b = {b}\n%r = {target}\n")
}

/// Runs the solver on scripts that each end in a reset, with its shortest time limit.
fn answers(scripts: String) -> Vec<String> {
    let mut command: Command = SOLVER.command(Duration::ZERO);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the solver starts");
    let mut input = child.stdin.take().expect("it was piped");
    std::thread::spawn(move || input.write_all(scripts.as_bytes()));
    let output = child.wait_with_output().expect("the solver ends");
    String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect()
}

#[test]
fn verdicts_agree_with_the_quantified_encoding() {
    let provers = [Prover::new(without_solver()), Prover::new(with_solver())];
    let mut random = Rng::with_seed(3);
    let (mut scripts, mut cases) = (String::new(), Vec::new());
    for _ in 0..150 {
        let transformation = parse(&transformation(&mut random));
        let mut checks = 0;
        let collect = |script: &str| {
            (scripts, checks) = (std::mem::take(&mut scripts) + script, checks + 1);
            true
        };
        provers[0].smt_scripts(&transformation, collect).expect("it is well typed");
        cases.push((transformation, checks));
    }

    let mut answers = answers(scripts).into_iter();
    let mut compared = Vec::new();
    for (transformation, checks) in &cases {
        let answers: Vec<String> = answers.by_ref().take(*checks).collect();
        assert_eq!(answers.len(), *checks);
        let expected = if answers.iter().any(|answer| answer == "sat") {
            Verdict::Incorrect
        } else if answers.iter().all(|answer| answer == "unsat") {
            Verdict::Correct
        } else {
            // Even at two bits, a solver can lose its way in a quantifier.
            continue;
        };
        compared.push(expected);
        for prover in &provers {
            assert_eq!(prover.prove(transformation).verdict(), expected, "{transformation}");
        }
    }
    for verdict in [Verdict::Correct, Verdict::Incorrect] {
        assert!(compared.iter().filter(|&&other| other == verdict).count() >= 15, "too few are {verdict:?}");
    }
}
