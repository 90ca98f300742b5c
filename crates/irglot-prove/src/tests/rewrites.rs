//! Rewrites in LLVM IR, each on one rule of the semantics.

use super::{llvm, prove_bodies, with_solver};
use crate::Prover;
use crate::Verdict::{self, Correct, Incorrect, Unknown};

fn check(cases: &[(&str, &str, &str, Verdict)]) {
    let prover = Prover::new(with_solver());
    for (signature, source, target, verdict) in cases {
        let outcome = prove_bodies(&prover, signature, source, target);
        assert_eq!(outcome.verdict(), *verdict, "{source} => {target}: {:?}", outcome.diagnostic());
    }
}

#[test]
fn branches() {
    let branch =
        "br i1 %c, label %a, label %b|a:|br label %b|b:|%r = phi i32 [ %x, %a ], [ 0, %0 ]|ret i32 %r";
    let select = "%r = select i1 %c, i32 %x, i32 0|ret i32 %r";
    let switch = "switch i32 %x, label %d [ i32 1, label %a|i32 2, label %a ]|a:|ret i32 0|d:|ret i32 %x";
    let range = |bound| {
        format!(
            "%o = add i32 %x, -1|%c = icmp ult i32 %o, {bound}|{}",
            "%r = select i1 %c, i32 0, i32 %x|ret i32 %r"
        )
    };
    let on_low_bit = "%o = or i32 %x, 1|%c = trunc i32 %o to i1|br i1 %c, label %a, label %a|a:|ret i32 0";
    check(&[
        ("i32 @(i1 %c, i32 %x)", branch, select, Correct),
        ("i32 @(i1 %c, i32 %x)", select, branch, Incorrect),
        ("i32 @(i1 noundef %c, i32 %x)", select, branch, Correct),
        ("i32 @(i32 %x)", switch, &range(2), Correct),
        ("i32 @(i32 %x)", switch, &range(3), Incorrect),
        // A condition may rest on an undef, as long as that does not change it.
        ("i32 @()", "ret i32 0", &on_low_bit.replace("%x", "undef"), Correct),
        ("i32 @()", "ret i32 0", &on_low_bit.replace("%x, 1", "undef, 2"), Incorrect),
        ("i32 @(i32 %x)", "%p = and i32 %x, 0|ret i32 %p", on_low_bit, Incorrect),
    ]);
}

#[test]
fn a_target_may_not_branch_on_what_is_undef_but_no_poison() {
    let prover = Prover::new(with_solver().poison_inputs(false));
    let branch = "%c = icmp eq i32 %x, 7|br i1 %c, label %a, label %a|a:|ret void";
    assert_eq!(prove_bodies(&prover, "void @(i32 %x)", "ret void", branch).verdict(), Incorrect);
}

#[test]
fn remainders_from_quotients() {
    let from =
        |divide| format!("%q = {divide} i32 %x, %y|%m = mul i32 %q, %y|%r = sub i32 %x, %m|ret i32 %r");
    let (signed, unsigned) = ("%r = srem i32 %x, %y|ret i32 %r", "%r = urem i32 %x, %y|ret i32 %r");
    check(&[
        ("i32 @(i32 noundef %x, i32 noundef %y)", unsigned, &from("udiv"), Correct),
        ("i32 @(i32 noundef %x, i32 noundef %y)", signed, &from("sdiv"), Correct),
        ("i32 @(i32 noundef %x, i32 noundef %y)", signed, &from("udiv"), Incorrect),
        // The two uses of an undef may differ.
        ("i32 @(i32 %x, i32 noundef %y)", signed, &from("sdiv"), Incorrect),
    ]);
}

#[test]
fn calls() {
    const PURE: &str = "memory(none) willreturn nounwind";
    let maybe = "br i1 %c, label %a, label %b|a:|call void @f()|br label %b|b:|ret void";
    let (pure, safe) =
        (format!("%r = call i8 @p() {PURE}"), format!("%r = call i8 @p() {PURE} speculatable"));
    check(&[
        ("void @(i1 %c)", maybe, maybe, Correct),
        ("void @(i1 %c)", maybe, "call void @f()|ret void", Incorrect),
        (
            "void @()",
            "call void @f()|call void @g()|ret void",
            "call void @g()|call void @f()|ret void",
            Incorrect,
        ),
        ("void @()", &format!("{pure}|ret void"), "ret void", Correct),
        ("void @()", "call i8 @p() memory(none) willreturn|ret void", "ret void", Incorrect),
        (
            "void @()",
            &format!("call void @f()|{pure}|ret void"),
            &format!("{pure}|call void @f()|ret void"),
            Incorrect,
        ),
        ("void @()", "ret void", &format!("{safe}|ret void"), Correct),
        ("void @()", "call void @f()|unreachable", "unreachable", Incorrect),
        ("void @()", "call void @f()|ret void", "call fastcc void @f()|ret void", Incorrect),
        ("void @(i8 %x)", "call void @f(i8 %x)|ret void", "call void @f(i8 noundef %x)|ret void", Incorrect),
        (
            "void @()",
            "%v = freeze i8 undef|call void @f(i8 %v)|ret void",
            "call void @f(i8 undef)|ret void",
            Incorrect,
        ),
        // What a call gives may be undef.
        (
            "i8 @()",
            "%v = call i8 @g()|%r = shl i8 %v, 1|ret i8 %r",
            "%v = call i8 @g()|%r = add i8 %v, %v|ret i8 %r",
            Incorrect,
        ),
    ]);
}

#[test]
fn the_source_chooses_once_for_all_that_is_observed() {
    let guarded = "%c = freeze i1 poison|br i1 %c, label %a, label %b|a:|call void @f() willreturn nounwind|ret i1 true|b:|ret i1 false";
    let told = "%a = freeze i1 poison|%b = freeze i1 poison|%x = xor i1 %a, %b|call void @f(i1 %x)|\
                %v = insertelement <2 x i1> poison, i1 %a, i8 0|%w = insertelement <2 x i1> %v, i1 %b, i8 1|ret <2 x i1> %w";
    check(&[
        ("i1 @()", guarded, "ret i1 false", Correct),
        ("i1 @()", guarded, "ret i1 true", Incorrect),
        ("<2 x i1> @()", told, "call void @f(i1 false)|ret <2 x i1> splat (i1 true)", Correct),
        ("<2 x i1> @()", told, "call void @f(i1 true)|ret <2 x i1> splat (i1 true)", Incorrect),
    ]);
}

#[test]
fn attributes() {
    let is_nan = "%r = fcmp uno float %x, 0.0|ret i1 %r";
    let count = |range| format!("%r = call {range} i32 @llvm.ctpop.i32(i32 %x)|ret i32 %r");
    check(&[
        ("i1 @(float nofpclass(nan) %x)", is_nan, "ret i1 false", Correct),
        ("i1 @(float nofpclass(qnan inf) %x)", is_nan, "ret i1 false", Incorrect),
        ("i1 @(i8 range(i8 -2, 3) %x)", "%r = icmp slt i8 %x, 3|ret i1 %r", "ret i1 true", Correct),
        ("i1 @(i8 range(i8 -2, 3) %x)", "%r = icmp ult i8 %x, 3|ret i1 %r", "ret i1 true", Incorrect),
        ("i1 @(ptr nonnull %p)", "%r = icmp eq ptr %p, null|ret i1 %r", "ret i1 false", Correct),
        ("i32 @(i32 %x)", &count(""), &count("range(i32 0, 33)"), Correct),
        ("i32 @(i32 %x)", &count(""), &count("range(i32 0, 32)"), Incorrect),
        ("i32 @(i32 %x)", &count(""), &count("").replace('|', ", !range !{i32 1, i32 33}|"), Incorrect),
    ]);
}

#[test]
fn wide_floats() {
    let product = "%n = fneg double %x|%m = fneg double %y|%r = fmul double %n, %m|ret double %r";
    let fast = "%r = fmul fast double %x, %y|ret double %r";
    check(&[
        (
            "float @(float %x)",
            "%r = fsub nsz float 0.0, %x|ret float %r",
            "%r = fneg nsz float %x|ret float %r",
            Correct,
        ),
        (
            "float @(float %x)",
            "%r = fsub float 0.0, %x|ret float %r",
            "%r = fneg float %x|ret float %r",
            Incorrect,
        ),
        ("double @(double %x, double %y)", product, "%r = fmul double %y, %x|ret double %r", Correct),
        ("double @(double %x, double %y)", fast, &fast.replace("fast", "nnan"), Correct),
        ("double @(double %x, double %y)", fast, &fast.replace("fast", "reassoc"), Correct),
        (
            "double @(double %x, double %y)",
            &fast.replace("fast", "arcp"),
            &fast.replace("fast", "reassoc"),
            Unknown,
        ),
    ]);
}

#[test]
fn a_long_function_that_has_not_changed_needs_no_proof() {
    let step = |at| format!("%s{at} = lshr i64 %x{at}, 7|%x{} = xor i64 %x{at}, %s{at}|", at + 1);
    let body = (0..60).map(step).collect::<String>() + "ret i64 %x60";
    check(&[("i64 @(i64 %x0)", &body, &body.replace("%s", "%t"), Correct)]);
}

#[test]
fn a_needle_among_wide_floats_is_found_at_half() {
    let source = "%s = fmul fp128 %x, %x|%t = fdiv fp128 %s, 3.0|%r = fcmp oeq fp128 %t, 147.0|ret i1 %r";
    let outcome = prove_bodies(&Prover::new(with_solver()), "i1 @(fp128 %x)", source, "ret i1 false");
    let found = &outcome.counterexample().expect("21 is a root").inputs[0].decimal;
    assert_eq!(found.trim_start_matches('-'), "21.0");
}

#[test]
fn the_layout_orders_the_lanes_of_a_bitcast() {
    let pair = "define i8 @src() {\n%r = bitcast <2 x i4> <i4 1, i4 2> to i8\nret i8 %r\n}\ndefine i8 @tgt() {\nret i8 18\n}";
    for (layout, verdict) in [("e", Incorrect), ("E-m:e", Correct)] {
        let listing = llvm(&format!("target datalayout = \"{layout}\"\n{pair}"));
        let outcome =
            Prover::new(with_solver()).prove_rewrite(&listing.rewrites().expect("there is a pair")[0]);
        assert_eq!(outcome.verdict(), verdict);
    }
}
