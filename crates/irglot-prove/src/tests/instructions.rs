//! The meaning of instructions against Rust's own arithmetic.

use super::{prove, without_solver};
use crate::search::Sampler;
use crate::{Prover, Verdict};

/// Checks that `instruction` gives just `expected`, where `None` is poison.
fn check(prover: &Prover, instruction: &str, expected: Option<impl ToString>) {
    let verdict = |target: &str| prove(prover, &format!("%r = {instruction}\n=>\n%r = {target}")).verdict();
    let expected = expected.map(|value| value.to_string());
    let poison = if expected.is_some() { Verdict::Incorrect } else { Verdict::Correct };
    assert_eq!(verdict("poison"), poison, "{instruction} is {expected:?}");
    if let Some(expected) = expected {
        assert_eq!(verdict(&expected), Verdict::Correct, "{instruction} is {expected}");
    }
}

#[test]
fn integers() {
    type Rule = fn(u8, u8) -> Option<u8>;
    fn signed(a: u8, b: u8, rule: fn(i8, i8) -> Option<i8>) -> Option<u8> {
        rule(a as i8, b as i8).map(|result| result as u8)
    }
    let rules: &[(&str, Rule)] = &[
        ("add nuw", u8::checked_add),
        ("sub nuw", u8::checked_sub),
        ("mul nuw", u8::checked_mul),
        ("udiv", u8::checked_div),
        ("urem", u8::checked_rem),
        ("add nsw", |a, b| signed(a, b, i8::checked_add)),
        ("sub nsw", |a, b| signed(a, b, i8::checked_sub)),
        ("mul nsw", |a, b| signed(a, b, i8::checked_mul)),
        ("sdiv", |a, b| signed(a, b, i8::checked_div)),
        ("srem", |a, b| signed(a, b, i8::checked_rem)),
        ("udiv exact", |a, b| a.checked_div(b).filter(|quotient| quotient * b == a)),
        ("or disjoint", |a, b| (a & b == 0).then_some(a | b)),
        ("shl", |a, b| a.checked_shl(b.into())),
        ("shl nuw", |a, b| a.checked_shl(b.into()).filter(|shifted| shifted >> b == a)),
        ("lshr exact", |a, b| a.checked_shr(b.into()).filter(|shifted| shifted << b == a)),
        ("ashr", |a, b| signed(a, b, |a, b| a.checked_shr(b as u32))),
        ("uadd_sat", |a, b| Some(a.saturating_add(b))),
        ("usub_sat", |a, b| Some(a.saturating_sub(b))),
        ("sadd_sat", |a, b| signed(a, b, |a, b| Some(a.saturating_add(b)))),
        ("ssub_sat", |a, b| signed(a, b, |a, b| Some(a.saturating_sub(b)))),
        ("ushl_sat", |a, b| 1u8.checked_shl(b.into()).map(|factor| a.saturating_mul(factor))),
        ("smax", |a, b| signed(a, b, |a, b| Some(a.max(b)))),
        ("umin", |a, b| Some(a.min(b))),
    ];
    let (prover, mut sampler) = (Prover::new(without_solver()), Sampler::new(1));
    for _ in 0..60 {
        let [a, b] = [(); 2].map(|()| sampler.value(8, &[]).word() as u8);
        for (opcode, rule) in rules {
            check(&prover, &format!("{opcode} i8 {a}, {b}"), rule(a, b));
        }
        let check = |instruction: String, expected: Option<i32>| check(&prover, &instruction, expected);
        let scaled = (i32::from(a as i8) * i32::from(b as i8)) >> 3;
        check(format!("ctpop i8 {a}"), Some(a.count_ones() as i32));
        check(format!("ctlz i8 {a}, false"), Some(a.leading_zeros() as i32));
        check(format!("cttz i8 {a}, true"), (a != 0).then_some(a.trailing_zeros() as i32));
        check(format!("abs i8 {a}, true"), (a as i8).checked_abs().map(i32::from));
        check(format!("bitreverse i8 {a}"), Some(a.reverse_bits().into()));
        check(format!("fshl i8 {a}, {a}, {b}"), Some(a.rotate_left(b.into()).into()));
        check(format!("fshr i8 {a}, {a}, {b}"), Some(a.rotate_right(b.into()).into()));
        check(format!("scmp i2 i8 {a}, {b}"), Some((a as i8).cmp(&(b as i8)) as i32));
        // Either rounding will do for a source, and the same product is exact with a factor of 8.
        check(format!("smul_fix_sat i8 {a}, {b}, i32 3"), Some(scaled.clamp(-128, 127)));
        check(format!("smul_fix i8 {a}, 8, i32 3"), Some((a as i8).into()));
        check(format!("trunc nuw i8 {a} to i3"), (a < 8).then_some(a.into()));
        check(format!("i8 log2(i8 {a})"), Some(a.max(1).ilog2() as i32));
    }
}

fn hex(value: f32) -> String {
    format!("{:#x}", value.to_bits())
}

#[test]
fn floats() {
    let (prover, mut sampler) = (Prover::new(without_solver()), Sampler::new(2));
    let ordinary = [0.5, -0.75, 1.0, 2.5, -7.0, 127.9, 128.0, -128.9, -129.0, 255.5, 256.0, 1e9f32];
    for _ in 0..120 {
        let [a, b, c] = [(); 3].map(|()| match sampler.below(2) {
            0 => ordinary[sampler.below(ordinary.len())],
            _ => f32::from_bits(sampler.value(32, &[]).word() as u32),
        });
        let [x, y, z] = [a, b, c].map(hex);
        let has_nan = a.is_nan() || b.is_nan();
        let number = |result: f32| (!result.is_nan() && !has_nan).then_some(hex(result));
        for (opcode, result) in
            [("fadd", a + b), ("fsub", a - b), ("fmul", a * b), ("fdiv", a / b), ("frem", a % b)]
        {
            check(&prover, &format!("{opcode} nnan float {x}, {y}"), number(result));
        }
        check(&prover, &format!("fma nnan float {x}, {y}, {z}"), number(a.mul_add(b, c)));
        check(
            &prover,
            &format!("fmaximum nnan float {x}, {y}"),
            number(if a.total_cmp(&b).is_gt() { a } else { b }),
        );
        for (condition, holds) in
            [("oeq", a == b), ("une", a != b), ("olt", a < b), ("uge", a >= b || has_nan)]
        {
            check(&prover, &format!("fcmp {condition} float {x}, {y}"), Some(holds));
        }
        check(&prover, &format!("fptosi float {x} to i8"), (a > -129.0 && a < 128.0).then_some(a as i8));
        check(&prover, &format!("fptoui float {x} to i8"), (a > -1.0 && a < 256.0).then_some(a as u8));
        check(&prover, &format!("sitofp i32 {x} to float"), Some(hex(a.to_bits() as i32 as f32)));
        check(
            &prover,
            &format!("fpext float {x} to double nnan"),
            (!a.is_nan()).then_some(format!("{:#x}", f64::from(a).to_bits())),
        );
    }
}
