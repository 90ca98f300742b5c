//! The meaning of LLVM's intrinsics against Rust's own arithmetic.

use std::num::FpCategory;

use super::{prove_bodies, without_solver};
use crate::search::Sampler;
use crate::{Prover, Verdict};

/// Checks that `instruction` gives `expected` and nothing else, by proving that each refines the other.
fn check(prover: &Prover, ty: &str, instruction: &str, expected: impl ToString) {
    let computed = format!("%r = {instruction}|ret {ty} %r");
    let constant = format!("ret {ty} {}", expected.to_string());
    for (source, target) in [(&computed, &constant), (&constant, &computed)] {
        let outcome = prove_bodies(prover, &format!("{ty} @()"), source, target);
        assert_eq!(outcome.verdict(), Verdict::Correct, "{source} => {target}: {:?}", outcome.diagnostic());
    }
}

fn hex(value: f32) -> String {
    format!("f0x{:08X}", value.to_bits())
}

/// Its bit in the mask of `llvm.is.fpclass`.
fn class(value: f32) -> u32 {
    let from_zero = match value.classify() {
        FpCategory::Nan => return (value.to_bits() >> 22) & 1,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if value.is_sign_negative() { 5 - from_zero } else { 6 + from_zero }
}

#[test]
fn floats() {
    let (prover, mut sampler) = (Prover::new(without_solver()), Sampler::new(4));
    for _ in 0..400 {
        let a = match sampler.below(3) {
            0 => (sampler.below(41) as f32 - 20.0) / 4.0,
            1 => f32::from_bits(sampler.value(32, &[]).word() as u32 & 0x87FF_FFFF | 0x4000_0000),
            _ => f32::from_bits(sampler.value(32, &[]).word() as u32),
        };
        let (x, power, mask) = (hex(a), sampler.below(601) as i32 - 300, sampler.below(1024));
        let number = |instruction: String, result: f32| {
            check(
                &prover,
                "float",
                &instruction,
                if result.is_nan() { "poison".to_owned() } else { hex(result) },
            );
        };
        let unary = [
            ("trunc", a.trunc()),
            ("floor", a.floor()),
            ("ceil", a.ceil()),
            ("round", a.round()),
            ("roundeven", a.round_ties_even()),
            ("sqrt", a.sqrt()),
        ];
        for (name, result) in unary {
            number(format!("call nnan float @llvm.{name}.f32(float {x})"), result);
        }
        for power in [power, power / 16] {
            let scaled = f64::from(a) * f64::from_bits(((1023 + power) as u64) << 52);
            number(format!("call nnan float @llvm.ldexp.f32.i32(float {x}, i32 {power})"), scaled as f32);
        }
        number(format!("call nnan float @llvm.copysign.f32(float {x}, float -2.0)"), a.copysign(-2.0));

        let widened =
            if a.is_nan() { "poison".to_owned() } else { format!("0x{:016X}", f64::from(a).to_bits()) };
        check(&prover, "double", &format!("fpext nnan float {x} to double"), widened);
        check(
            &prover,
            "i1",
            &format!("call i1 @llvm.is.fpclass(float {x}, i32 {mask})"),
            mask >> class(a) & 1,
        );
        check(&prover, "i8", &format!("call i8 @llvm.fptosi.sat.i8.f32(float {x})"), a as i8);
        check(&prover, "i8", &format!("call i8 @llvm.fptoui.sat.i8.f32(float {x})"), a as u8);
        if a.abs() < 1e9 {
            check(&prover, "i32", &format!("call i32 @llvm.lround.i32.f32(float {x})"), a.round() as i32);
        }
    }
}

#[test]
fn lanes() {
    let prover = Prover::new(without_solver());
    let vector = |lanes: &[u8]| {
        format!("<{}>", lanes.iter().map(|it| format!("i8 {it}")).collect::<Vec<_>>().join(", "))
    };
    let (a, b) =
        (format!("<4 x i8> {}", vector(&[0, 1, 2, 3])), format!("<4 x i8> {}", vector(&[4, 5, 6, 7])));
    let cases: [(&str, String, &[u8]); 8] = [
        ("vector.reverse.v4i8", a.clone(), &[3, 2, 1, 0]),
        ("vector.splice.left.v4i8", format!("{a}, {b}, i32 1"), &[1, 2, 3, 4]),
        ("vector.splice.right.v4i8", format!("{a}, {b}, i32 1"), &[3, 4, 5, 6]),
        ("experimental.vector.splice.v4i8", format!("{a}, {b}, i32 -2"), &[2, 3, 4, 5]),
        ("vector.extract.v2i8.v4i8", format!("{b}, i64 2"), &[6, 7]),
        ("vector.insert.v4i8.v2i8", format!("{a}, <2 x i8> splat (i8 9), i64 2"), &[0, 1, 9, 9]),
        ("vector.interleave2.v8i8", format!("{a}, {b}"), &[0, 4, 1, 5, 2, 6, 3, 7]),
        ("stepvector.v3i8", String::new(), &[0, 1, 2]),
    ];
    for (name, arguments, lanes) in cases {
        let ty = format!("<{} x i8>", lanes.len());
        check(&prover, &ty, &format!("call {ty} @llvm.{name}({arguments})"), vector(lanes));
    }
    let (pair, halves) = ("{<2 x i8>, <2 x i8>}", "{<2 x i8> <i8 4, i8 6>, <2 x i8> <i8 5, i8 7>}");
    check(&prover, pair, &format!("call {pair} @llvm.vector.deinterleave2.v4i8({b})"), halves);
    // In order, the sum loses the first 1.
    let sum = "call half @llvm.vector.reduce.fadd.v3f16(half 1.0, <3 x half> <half 4096.0, half -4096.0, half 1.0>)";
    check(&prover, "half", sum, "1.0");
}

#[test]
fn integers() {
    let prover = Prover::new(without_solver());
    check(&prover, "i8", "call i8 @llvm.clmul.i8(i8 7, i8 3)", 9);
    check(&prover, "i8", "call i8 @llvm.sdiv.fix.i8(i8 -12, i8 8, i32 2)", -6);
    check(&prover, "i8", "call i8 @llvm.udiv.fix.sat.i8(i8 200, i8 1, i32 4)", 255);
    // -1.75 / 2 lies between -1 and -0.75.
    let quotient = "%r = call i8 @llvm.sdiv.fix.i8(i8 -7, i8 8, i32 2)|ret i8 %r";
    for (result, verdict) in
        [(-5, Verdict::Incorrect), (-4, Verdict::Correct), (-3, Verdict::Correct), (-2, Verdict::Incorrect)]
    {
        assert_eq!(prove_bodies(&prover, "i8 @()", quotient, &format!("ret i8 {result}")).verdict(), verdict);
    }
}

#[test]
fn spellings_of_constants() {
    let prover = Prover::new(without_solver());
    let cases = [
        ("half", "0xH3C00", "i16", "15360"),
        ("half", "0x3FF0000000000000", "i16", "u0x3C00"),
        ("bfloat", "0xR3F80", "i16", "u0x3F80"),
        ("float", "-1.500000e+00", "i32", "u0xBFC00000"),
        ("float", "0x7FF0000020000000", "i32", "u0x7F800001"),
        ("float", "0x36A0000000000000", "i32", "1"),
        ("float", "-inf", "i32", "u0xFF800000"),
        ("float", "+qnan", "i32", "u0x7FC00000"),
        ("float", "0x1.8p1", "i32", "u0x40400000"),
        ("fp128", "0xL00000000000000013FFF000000000000", "i128", "u0x3FFF0000000000000000000000000001"),
        ("<2 x i4>", "<i4 1, i4 s0xE>", "i8", "u0xE1"),
        ("<2 x i1>", "<i1 true, i1 false>", "i2", "1"),
        ("i8", "add (i8 255, i8 trunc (i16 258 to i8))", "i8", "1"),
    ];
    for (ty, constant, integer, bits) in cases {
        check(&prover, integer, &format!("bitcast {ty} {constant} to {integer}"), bits);
    }
    check(&prover, "i8", r#"extractvalue <{ i1, [2 x i8] }> <{ i1 false, [2 x i8] c"a\0A" }>, 1, 1"#, 10);
}
