//! Transformations that are too wide for the evaluator.

use super::{prove, with_solver, without_solver};
use crate::{Prover, Verdict};

#[test]
fn a_solver_proves_every_width() {
    let text = "%a = and %x, %y\n%o = or %x, %y\n%r = add %a, %o\n=>\n%r = add %x, %y";
    let outcome = prove(&Prover::new(with_solver().max_width(16)), text);
    assert_eq!(outcome.verdict(), Verdict::Correct);
    assert!(outcome.proved_typings().eq((1..=16).map(|width| format!("i{width}"))));
}

#[test]
fn only_a_solver_finds_a_needle() {
    let text = "%m = mul i32 %x, 3\n%r = icmp eq %m, 0x12345678\n=>\n%r = false";
    assert_eq!(prove(&Prover::new(without_solver()), text).verdict(), Verdict::Unknown);
    let outcome = prove(&Prover::new(with_solver().undef_inputs(false)), text);
    assert_eq!(outcome.counterexample().expect("there is one").inputs[0].hex, "0x06117228");
}

#[test]
fn wide_undefs_floats_and_constants() {
    let prover = Prover::new(with_solver());
    let cases = [
        ("%r = add i64 undef, %x\n=>\n%r = undef", Verdict::Correct),
        ("%r = shl i64 undef, 1\n=>\n%r = undef", Verdict::Incorrect),
        ("%r = mul i32 %x, 2\n=>\n%r = add %x, %x", Verdict::Incorrect),
        ("%r = mul i32 %x, 2\n=>\n%f = freeze %x\n%r = add %f, %f", Verdict::Correct),
        ("%r = freeze i32 undef\n=>\n%r = undef", Verdict::Incorrect),
        ("%r = fsub -0.0, %x\n=>\n%r = fneg %x", Verdict::Correct),
        ("%r = fneg double %x\n=>\n%r = fsub -0.0, %x", Verdict::Incorrect),
        ("%w = fpext float %x to double\n%r = fptrunc %w to float\n=>\n%r = %x", Verdict::Correct),
        ("Pre: isPowerOf2(C)\n%r = udiv i48 %x, C\n=>\n%r = lshr %x, log2(C)", Verdict::Correct),
        ("Pre: isPowerOf2(C)\n%r = sdiv i48 %x, C\n=>\n%r = ashr %x, log2(C)", Verdict::Incorrect),
    ];
    for (text, verdict) in cases {
        assert_eq!(prove(&prover, text).verdict(), verdict, "{text}");
    }
}
