//! Templates and threads are shortcuts, and must never change a diagnostic or a print.

use std::sync::Arc;

use fastrand::Rng;
use irglot_mlir::{Config, PrintOptions, Program};
use irglot_syntax::{Diagnostics, Source};

/// Ops of one line. `%N` is a new name, `%I` an index, and `%F` a float. `@S` is a size, the
/// same all through the lines, `@T` another, and `@U` an offset.
const LINES: [&str; 30] = [
    "%N = arith.addi %I, %I : index",
    "%N = arith.constant 4 : index",
    "%N = arith.constant -@S.@T@U : f16 loc(#here)",
    "%N = arith.constant @S@T@U",
    "%N = arith.constant dense<[@S, @T]> : tensor<2xi1@U>",
    "%N = affine.load %m[%i, %i] : memref<8x8xf32>",
    "%N = affine.load %m[%i, %j] : memref<8x8xf32>",
    "affine.store %F, %m[%j, symbol(%j)] : memref<8x8xf32>",
    "%N = memref.load %m[%I, %I] : memref<8x8xf32> loc(#here)",
    "%N = arith.mulf %F, %F fastmath<fast> : f32 loc(\"a.py\":3:4)",
    "%N:2 = \"test.pair\"(%I) {text = \"%i\"} : (index) -> (f32, f32)",
    "%N:2 = \"test.pair\"(%I) {text = \"%j\"} : (index) -> (f32, f32)",
    "%N = affine.apply affine_map<(d0) -> (d0 * 2)>(%I)",
    "func.call @g(%F) : (f32) -> ()",
    "linalg.fill ins(%F : f32) outs(%m : memref<8x8xf32>)",
    "%N = memref.alloc() : memref<@Sx@Txf32>\nmemref.store %F, %N[%I, %I] : memref<@Sx@Txf32>",
    "%N = memref.alloc(%I) : memref<?x@Sxf32>\n%Ne = memref.load %N[%I, %I] : memref<?x@Sxf32> loc(#here)",
    "%N = arith.constant dense<1.0> : vector<@Sxf32>\n%Nb = arith.cmpf olt, %N, %N : vector<@Sxf32>",
    "%N:2 = \"test.pair\"() {of = \"tensor<@Sxi1>\"} : () -> (tensor<@Sxi1>, tensor<@Txi1>)",
    "%N = \"test.held\"() : () -> tuple<vector<@Sxi1>, vector<@Txi1>>",
    "%N = vector.transfer_read %m[%I, %I], %F : memref<8x8xf32>, vector<@Sx@Txf32>",
    "%N = vector.constant_mask [1] : vector<@Sxi1>\n\
     %Nv = vector.transfer_read %m[%I, %I], %F, %N : memref<8x8xf32>, vector<@Sxf32>",
    "%N = memref.subview %m[%I, 1] [@S, @T] [1, 1] : memref<8x8xf32> to memref<@Sx@Txf32, strided<[8, 1], offset: ?>>",
    "%N = tensor.empty() : tensor<8x8xf32>\n\
     %Ns = tensor.extract_slice %N[@U, %I] [@S, @T] [1, 1] : tensor<8x8xf32> to tensor<@Sx@Txf32>",
    "%N = tensor.empty() : tensor<8xf32>\n\
     %Ns = tensor.extract_slice %N[@U] [@S] [1] {static_offsets = array<i64: 1>} : tensor<8xf32> to tensor<@Sxf32>",
    "%N = tensor.empty() : tensor<@Sx@Txf32>\n\
     %Nf = linalg.fill ins(%F : f32) outs(%N : tensor<@Sx@Txf32>) -> tensor<@Sx@Txf32>",
    "%N = memref.alloc() : memref<@Sx@Txf16>\n%Nb = memref.alloc() : memref<@Tx@Sxf16>\n\
     %Nc = memref.alloc() : memref<@Sx@Sxf32>\n\
     linalg.matmul ins(%N, %Nb : memref<@Sx@Txf16>, memref<@Tx@Sxf16>) outs(%Nc : memref<@Sx@Sxf32>)",
    "%N:2 = \"test.pair\"() : () -> (tensor<@Sx@Txi1>, tensor<@Tx@Sxi1>)\n\
     %Nt = linalg.transpose ins(%N#0 : tensor<@Sx@Txi1>) outs(%N#1 : tensor<@Tx@Sxi1>) permutation = [1, 0]",
    "%N = memref.alloc() : memref<@Sxvector<@Txf32>>\n%Nv = arith.constant dense<1.0> : vector<@Txf32>\n\
     linalg.fill ins(%Nv : vector<@Txf32>) outs(%N : memref<@Sxvector<@Txf32>>)",
    "%N = memref.alloc() : memref<@Sxf32>\nlinalg.map { math.absf } ins(%N : memref<@Sxf32>) outs(%N : memref<@Sxf32>)",
];

/// The lines that open and close ops with regions.
const NESTS: [(&str, &str); 7] = [
    ("affine.for %N = 0 to 8 {", "}"),
    ("affine.for %N = 0 to 8 {", "} {unroll = 2}"),
    ("scf.for %N = %I to %I step %I {", "} loc(#here)"),
    ("scf.if %c {", "}"),
    ("scf.if %c {", "} else {\n}"),
    ("\"test.region\"(%I) ({", "}) : (index) -> ()"),
    ("\"test.region\"(%I) ({\n^bb0(%N: index):", "}) : (index) -> ()"),
];

const FAULTS: [&str; 11] = [
    "%N = memref.alloc() : memref<?x@Sxf32>",
    "%N = memref.load %m[%I, %I] : memref<@Sx9xf32>",
    "%N = memref.subview %m[%I, 7] [@S, 2] [1, 1] : memref<8x8xf32> to memref<@Sx2xf32, strided<[8, 1], offset: ?>>",
    "%N = arith.addi %F, %I : index",
    "%N = arith.addi %missing, %I : index",
    "%i = arith.constant 4 : index",
    "%N = arith.constant @S@T@U : i4",
    "%N = arith.constant @S : ui8",
    "affine.for %i = 0 to 8 {\n}",
    "scf.for %N = %F to %I step %I {\n}",
    "affine.for %N = 0 to 8 {\n} {unroll = }",
];

struct Generator {
    random: Rng,
    text: String,
    names: usize,
    /// One line in this many has a fault.
    fault_rarity: u32,
}

impl Generator {
    fn add(&mut self, pattern: &str, depth: usize) {
        self.names += 1;
        let name =
            if pattern.contains("@S") { format!("%v{}", self.names) } else { format!("%{}", self.names) };
        let mut lines = pattern.replace("%N", &name);
        for size in ["@S", "@T"] {
            lines = lines.replace(size, &self.random.u8(1..6).to_string());
        }
        lines = lines.replace("@U", &self.random.u8(..3).to_string());
        for (kind, names) in [("%I", ["%i", "%j"]), ("%F", ["%x", "%a_name_of_over_sixteen_bytes"])] {
            while lines.contains(kind) {
                lines = lines.replacen(kind, names[self.random.usize(..2)], 1);
            }
        }
        lines.lines().for_each(|line| self.text += &format!("{}{line}\n", "  ".repeat(depth)));
    }

    fn ops(&mut self, depth: usize) {
        for _ in 0..self.random.usize(1..8) {
            let choice = self.random.usize(..1 << 16);
            if self.random.u32(..self.fault_rarity) == 0 {
                self.add(FAULTS[choice % FAULTS.len()], depth);
            } else if depth < 4 && self.random.u8(..4) == 0 {
                let (opening, closing) = NESTS[choice % NESTS.len()];
                self.add(opening, depth);
                self.ops(depth + 1);
                self.add(closing, depth);
            } else {
                self.add(LINES[choice % LINES.len()], depth);
            }
        }
    }
}

/// Functions of about `function_bytes` each, and then the aliases of locations.
fn program(seed: u64, bytes: usize, function_bytes: usize, fault_rarity: u32) -> String {
    let text = "func.func private @g(f32)\n".to_owned();
    let mut generator = Generator { random: Rng::with_seed(seed), text, names: 0, fault_rarity };
    while generator.text.len() < bytes {
        let start = generator.text.len();
        let floats = "%x: f32, %a_name_of_over_sixteen_bytes: f32";
        generator.add(
            &format!("func.func @f{start}(%m: memref<8x8xf32>, %i: index, %j: index, %c: i1, {floats}) {{"),
            0,
        );
        while generator.text.len() < start + function_bytes {
            generator.ops(1);
        }
        generator.add("  return\n}", 0);
    }
    let aliases = (1..bytes / 400).map(|line| format!("#loc{line} = loc(\"a.py\":{line}:1)\n"));
    generator.text + &aliases.collect::<String>() + "#here = loc(\"here\"(#loc1))\n"
}

/// The diagnostics with their places, or else the print.
fn outcome(text: &str, threads: usize) -> Result<String, Vec<String>> {
    outcome_with(&Config::new(irglot_dialects::registry()), text, threads)
}

fn without_shortcuts() -> Config {
    Config::new(irglot_dialects::registry()).shortcuts(false)
}

fn outcome_with(config: &Config, text: &str, threads: usize) -> Result<String, Vec<String>> {
    let source = Arc::new(Source::new("generated.mlir", text));
    let read = || {
        let mut diagnostics = Diagnostics::new();
        let program = Program::parse(&source, config, &mut diagnostics);
        program.verify(&mut diagnostics);
        if diagnostics.has_errors() {
            let found = diagnostics.into_sorted().into_iter();
            return Err(found
                .map(|it| format!("{:?} {}", source.position(it.span().start()), it.message()))
                .collect());
        }
        // The second print shows hidden regions and locations.
        let mut out = Vec::new();
        for is_generic in [false, true] {
            let options = PrintOptions::default().generic(is_generic).debuginfo(is_generic);
            program.print(&options, &mut out).unwrap();
        }
        Ok(String::from_utf8(out).unwrap())
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(read)
}

#[test]
fn templates_change_nothing() {
    for seed in 0..12 {
        let has_faults = seed % 2 == 1;
        let text = program(seed, 60 << 10, 4 << 10, if has_faults { 40 } else { u32::MAX });
        let expected = outcome_with(&without_shortcuts(), &text, 1);
        assert_eq!(expected.is_err(), has_faults, "{expected:?}");
        assert_eq!(outcome(&text, 1), expected, "seed {seed}");
    }
}

#[test]
fn a_damaged_line_is_read_as_without_templates() {
    let valid = program(3, 20 << 10, 20 << 10, u32::MAX);
    let line_ends: Vec<_> = valid.match_indices('\n').map(|(end, _)| end).collect();
    let is_valid = |text: &str, config: Config| {
        let (source, mut diagnostics) = (Arc::new(Source::new("damaged.mlir", text)), Diagnostics::new());
        Program::parse(&source, &config, &mut diagnostics).verify(&mut diagnostics);
        !diagnostics.has_errors()
    };
    let mut random = Rng::with_seed(3);
    for _ in 0..120 {
        let line = random.usize(100..200);
        let (start, end) = (line_ends[line - 1] + 1, line_ends[line]);
        let after_equals = valid[start..end].find('=').map_or(end, |at| start + at + 1);
        let cut = if random.u8(..4) == 0 { after_equals } else { random.usize(start..end) };
        let rest = if random.bool() { end } else { end.min(cut + 1) };
        let text = [&valid[..cut], &valid[rest..]].concat();
        assert_eq!(
            is_valid(&text, without_shortcuts().shortcuts(true)),
            is_valid(&text, without_shortcuts()),
            "{}",
            &valid[start..cut]
        );
    }
}

/// A large file's signatures are checked apart from the other rules, and its names are trusted to reach their uses.
#[test]
fn a_large_file_hides_no_fault() {
    let valid = program(2, 600 << 10, 4 << 10, u32::MAX);
    let middle = valid.len() / 2 + valid[valid.len() / 2..].find("  return\n").unwrap();
    let faults = [
        ("%bad = memref.alloc() : memref<?x3xf32>", "dynamic"),
        ("%bad = arith.addf %i, %j : index", "needs its operand `lhs`"),
        (
            "%bad = arith.addi %late, %i : index\n%late = arith.constant 4 : index",
            "not defined on every path",
        ),
        (
            "builtin.module {\nfunc.func @h(%p: i1) {\n%bad = arith.addi %i, %j : index\nreturn\n}\n}",
            "isolated",
        ),
        ("%bad = affine.for %k = 0 to 8 iter_args(%a = %x) -> f32 {\naffine.yield\n}", "its parent gives"),
    ];
    for (fault, message) in faults {
        let text = format!("{}{fault}\n{}", &valid[..middle], &valid[middle..]);
        for threads in [1, 2] {
            let errors = outcome(&text, threads).map(drop).unwrap_err();
            assert!(errors.len() == 1 && errors[0].contains(message), "{errors:?}");
        }
    }
}

#[test]
fn a_rule_on_sizes_sees_each_size() {
    let cases = [
        ("memref.alloc() : memref<@Sxf32>", 2..99, "?", "dynamic size"),
        ("vector.constant_mask [2] : vector<@Sxi1>", 2..99, "1", "mask"),
        ("x86vector.avx.rsqrt %v : vector<@Sxf32>", 8..9, "4", "needs its operand"),
    ];
    for (op, valid_sizes, faulty_size, message) in cases {
        let function = |number: usize, size: &str| {
            let text = format!("func.func @f{number}(%v: vector<@Sxf32>) {{\n%0 = {op}\nreturn\n}}\n");
            text.replacen("@S", &size.replace('?', "1"), 1).replace("@S", size)
        };
        let mut functions: Vec<_> = (0..10_000)
            .zip(valid_sizes.cycle())
            .map(|(number, size)| function(number, &size.to_string()))
            .collect();
        functions[9000] = function(9000, faulty_size);
        let text = functions.concat();
        let errors = outcome(&text, 1).map(drop).unwrap_err();
        assert!(errors.len() == 1 && errors[0].contains(message), "{errors:?}");
    }
}

#[test]
fn threads_change_nothing() {
    const BYTES: usize = 1200 << 10;
    for (function_bytes, fault_rarity) in [(4 << 10, u32::MAX), (BYTES, u32::MAX), (100 << 10, 3000)] {
        let text = program(1, BYTES, function_bytes, fault_rarity);
        let expected = outcome(&text, 1);
        assert_eq!(expected.is_err(), fault_rarity < u32::MAX);
        assert!(outcome(&text, 3) == expected, "functions of {function_bytes} bytes");
    }
}

/// Debug info: many aliases that use each other, and functions of many blocks with distinct attributes in them.
fn with_debug_info() -> String {
    const SCOPES: usize = 4500;
    let mut random = Rng::with_seed(4);
    let mut text = "#scope0 = #llvm.di_file<\"a.c\" in \"/\">\n".to_owned();
    for number in 1..SCOPES {
        let outer = random.usize(..number);
        text += &format!(
            "#scope{number} = #llvm.di_subprogram<id = distinct[{number}]<>, scope = #scope{outer}>\n"
        );
    }
    for number in 0..SCOPES {
        if number % 100 == 0 {
            text += &format!("llvm.func @f{number}(%p: !llvm.ptr) {{\n");
        }
        let group = format!("#llvm.access_group<id = distinct[{}]<>>", SCOPES + random.usize(..500));
        text += &format!(
            "  %{number} = llvm.load %p {{a = #scope{number}, b = {group}}} : !llvm.ptr -> i8 loc(#loc{number})\n"
        );
        text += &format!(
            "  llvm.br ^bb{number}\n^bb{number}:  // pred: the block above, as this comment says at length\n"
        );
        if number % 100 == 99 {
            text += "  llvm.return\n}\n";
        }
    }
    let location =
        |number| format!("#loc{number} = loc(fused<#scope{number}>[\"library/core/a.rs\":{number}:1])\n");
    text + &(0..SCOPES).map(location).collect::<String>()
}

#[test]
fn threads_change_nothing_in_debug_info() {
    let valid = with_debug_info();
    let changes = [
        ("#scope3000 = ", "#scope3000 =\n", ""),
        ("#scope3000 = ", "#scope2000 = unit\n#scope3000 = ", "defined twice"),
        ("#scope3000 = ", "#early = #scope3001\n#scope3000 = ", "`#scope3001` is not defined"),
        ("#scope3000 = ", "#other = distinct[7]<1>\n#scope3000 = ", "stands for another"),
        ("a = #scope2500,", "a = distinct[7]<1>,", "stands for another"),
        ("#loc3000 = loc", "#loc3000 = loc(fused<#scope9>[\"library/core/a.rs\":9:1])\n#unused = loc", ""),
        ("#loc3000 = loc", "#loc3000 = loc(callsite(#loc2999 at #loc1))\n#unused = loc", ""),
        ("#loc3000 = loc", "#a.b1 = unit\n#loc3000 = loc", "has no dot"),
        ("#loc3000 = loc", "#loc03000 = loc", "`#loc3000` is not defined"),
        ("#loc3000 = loc", "#loc3000 = unit\n#unused = loc", "not a location"),
    ];
    for (old, new, message) in [("", "", "")].into_iter().chain(changes) {
        let text = valid.replacen(old, new, 1);
        let expected = outcome(&text, 1);
        match &expected {
            Ok(print) => assert!(message.is_empty() && print.contains("#di_subprogram4498 = ")),
            Err(errors) => assert!(!message.is_empty() && errors[0].contains(message), "{errors:?}"),
        }
        assert!(outcome(&text, 3) == expected, "{new}");
    }
}

/// Each line needs the one before it, which another thread may be reading.
#[test]
fn a_chain_of_aliases_is_read_in_order() {
    let name = |number: usize| {
        ["#a", "#a_name_that_is_too_long_for_a_stem", "#b1x"][number % 3].to_owned() + &number.to_string()
    };
    let link = |number: usize| match number % 50 {
        0 => format!("{} = {number}\n", name(number)),
        _ => format!("{} = [{}, {number}]\n", name(number), name(number - 1)),
    };
    let text = (0..12_000).map(link).collect::<String>()
        + &format!("\"test.op\"() {{a = {}}} : () -> ()", name(9602));
    assert!(outcome(&text, 3).unwrap().contains("{a = [[9600, 9601], 9602]}"));
}

/// Two threads verify half of the ops each, and may part anywhere in a block.
#[test]
fn no_op_falls_between_shares() {
    let misplaced = r#""affine.yield"() : () -> ()"#;
    let line = |index| format!("%{index} = arith.constant 4 : index\n");
    for (opening, closing) in [("", ""), ("cf.br ^next\n^next:\nscf.execute_region {\n", "scf.yield\n}\n")] {
        for faulty in 4499..4505 {
            let before: String = (0..faulty).map(line).collect();
            let after: String = (faulty..9000).map(line).collect();
            let text = format!("func.func @f() {{\n{opening}{before}{misplaced}\n{after}{closing}return\n}}");
            let errors = outcome(&text, 2).map(drop).unwrap_err();
            assert!(errors.len() == 1 && errors[0].contains("`affine.yield`"), "{errors:?}");
        }
    }
}

#[test]
fn an_op_with_a_known_alias_still_brings_its_new_ones() {
    let [one, two, three] = [1, 2, 3].map(|it| format!("affine_map<(d0) -> (d0 + {it})>"));
    let text = format!(
        r#""test.a"() {{x = {one}}} : () -> ()
        "test.b"() {{x = {one}}} : () -> ()
        "test.c"() ({{ "test.d"() {{x = [{one}, {three}]}} : () -> () }}) {{x = {one}}} : () -> ()
        "test.e"() {{x = [{three}, {two}]}} : () -> ()"#
    );
    let print = outcome(&text, 1).unwrap();
    assert!(print.starts_with(&format!("#map = {one}\n#map1 = {three}\n#map2 = {two}\nmodule")), "{print}");
}
