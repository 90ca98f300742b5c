//! An outline drops the bodies of functions, and must have the diagnostics of the whole program all the same.

use std::sync::Arc;

use irglot_mlir::engine::{DefinedDialect, Definition, Hooks, ensure};
use irglot_mlir::{Config, Lookup, Outline, Program};
use irglot_syntax::{Diagnostics, Source};

const PROBES: &str = "notation 1
dialect probe

op inward
  attribute target: flat_symbol_ref

op outward

op unused
  result value: index
";

/// Ops whose rules look beyond their function, and fail only if they find something there.
fn config() -> Config {
    let mut hooks = Hooks::new();
    hooks.op("inward").verify_symbols(|op, verifier| {
        let Lookup::Found(target) = verifier.lookup_symbol(op.op(), op.get("target").unwrap()) else {
            return Ok(());
        };
        ensure!(op, target.body().is_none(), "has found a body");
        Ok(())
    });
    hooks.op("outward").verify_in_context(|op, _| {
        ensure!(op, op.ancestors().count() < 2, "has found a module");
        Ok(())
    });
    hooks.op("unused").verify_in_context(|op, _| {
        ensure!(op, op.result(0).uses().len() == 0, "has found a use");
        Ok(())
    });
    let mut registry = irglot_dialects::registry();
    registry.add(Arc::new(DefinedDialect::new(Definition::read("probe.dialect", PROBES).unwrap(), hooks)));
    Config::new(registry)
}

/// Enough valid functions for several threads, and for many runs whose bodies are dropped.
fn functions(numbers: std::ops::Range<usize>) -> String {
    let function = |number| {
        let sums = (1..30).map(|sum| format!("  %{sum} = arith.addi %{}, %i : index\n", sum - 1));
        let sums: String = sums.collect();
        format!("func.func @f{number}(%0: index, %i: index) -> index {{\n{sums}  return %29 : index\n}}\n")
    };
    numbers.map(function).collect()
}

fn messages(text: &str, threads: usize, is_outline: bool) -> Vec<String> {
    let (source, config) = (Arc::new(Source::new("generated.mlir", text)), config());
    let mut diagnostics = Diagnostics::new();
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| match is_outline {
        true => Outline::parse(&source, &config, &mut diagnostics).verify(&mut diagnostics),
        false => Program::parse(&source, &config, &mut diagnostics).verify(&mut diagnostics),
    });
    diagnostics.into_sorted().iter().map(|it| format!("{:?} {}", it.span(), it.message())).collect()
}

fn assert_finds(text: &str, wanted: Option<&str>) {
    let whole = messages(text, 1, false);
    assert_eq!(whole.is_empty(), wanted.is_none(), "{whole:?}");
    assert!(whole.iter().all(|message| message.contains(wanted.unwrap())), "{whole:?}");
    for threads in [1, 2] {
        assert_eq!(messages(text, threads, true), whole, "{threads} threads");
    }
}

#[test]
fn no_fault_is_dropped_with_a_body() {
    let (before, after) = (functions(0..400), functions(400..750));
    let bodies = [
        ("%0 = func.call @f7(%i, %i) : (index, index) -> index", None),
        ("%0 = arith.addf %i, %i : index", Some("needs its operand `lhs`")),
        ("func.return", Some("must be the last op")),
        ("%0 = arith.addi %1, %i : index\n%1 = arith.addi %i, %i : index", Some("not defined on every path")),
        ("%0 = arith.addi %missing, %i : index", Some("is not defined")),
        ("%0 = arith.addi %i, %i : index loc(#missing)", Some("is not defined")),
        ("func.call @f7() : () -> ()", Some("its callee takes")),
        ("\"probe.inward\"() {target = @f300} : () -> ()", Some("has found a body")),
        ("\"probe.outward\"() : () -> ()", Some("has found a module")),
        ("%0 = \"probe.unused\"() : () -> index\n%1 = arith.addi %0, %i : index", Some("has found a use")),
    ];
    for (body, wanted) in bodies {
        assert_finds(&format!("{before}func.func @odd(%i: index) {{\n{body}\nreturn\n}}\n{after}"), wanted);
    }
}

#[test]
fn a_function_without_its_body_still_meets_its_surroundings() {
    let all = functions(0..750);
    assert_finds(&format!("module {{\n{all}}}"), None);
    assert_finds(&format!("{all}{}", functions(300..301)), Some("`@f300` is defined twice"));
    let misplaced = format!("func.func @outer() {{\n{all}return\n}}");
    assert!(messages(&misplaced, 2, true) == messages(&misplaced, 1, false));
    let odd = "func.func @odd(%top: index) {\nreturn\n}\n";
    for place in [250, 450, 650] {
        let (before, after) = (functions(0..place), functions(place..750));
        assert_finds(
            &format!("%top = arith.constant 0 : index\n{before}{odd}{after}"),
            Some("defined twice"),
        );
    }
}
