//! Seeded properties: a print reads back to itself, and no damage to the text causes a panic.

use std::fmt::Write;
use std::sync::Arc;

use fastrand::Rng;
use irglot_hlo::{ElementType, Module, PrintOptions, Syntax};
use irglot_syntax::{Diagnostics, Source};

fn read(text: &str) -> (Module, Diagnostics) {
    let mut diagnostics = Diagnostics::new();
    let module = irglot_hlo::parse(Arc::new(Source::new("test.hlo", text)), Syntax::Any, &mut diagnostics);
    module.verify(&mut diagnostics);
    (module, diagnostics)
}

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn shuffled(rng: &mut Rng, count: usize) -> String {
    let mut numbers: Vec<String> = (0..count).map(|number| number.to_string()).collect();
    rng.shuffle(&mut numbers);
    numbers.join(",")
}

fn number(rng: &mut Rng, element: ElementType) -> String {
    match element {
        ElementType::F32 => format!("{:e}", f32::from_bits(rng.u32(..0x7F00_0000))),
        ElementType::F64 => format!("{:e}", -f64::from_bits(rng.u64(..0x7FF0 << 48))),
        _ if element.is_complex() => format!("({:e}, -inf)", rng.f32()),
        _ if element.is_float() => format!("{:e}", 0.5 + 5.0 * rng.f64()),
        _ if element.is_signed() => (rng.i64(..) >> (64 - element.bits())).to_string(),
        _ => (rng.u64(..) >> (64 - element.bits())).to_string(),
    }
}

fn annotation(rng: &mut Rng) -> String {
    match rng.usize(..8) {
        0 => format!(", sharding={{devices=[2,1,4]{} last_tile_dim_replicate}}", shuffled(rng, 8)),
        1 => format!(
            ", sharding={{devices=[2,3,2,2]<=[2,3,4]T({}) last_tile_dims={{replicated,manual}}}}",
            shuffled(rng, 3)
        ),
        2 => format!(", metadata={{source_line={} op_name=\"a\\x{:02x}z\"}}", rng.u8(..3), rng.u8(..)),
        3 => ", backend_config={\"key\": [\"}\", 1]}".to_owned(),
        4 => ", frontend_attributes={z=\"{1}\", a=\"two\\n\"}, control-predecessors={v.0}".to_owned(),
        _ => String::new(),
    }
}

/// A valid module whose values are all `f32[4,4]`, with constants of every type beside them.
fn program(rng: &mut Rng) -> String {
    let mut text = format!("HloModule generated, is_scheduled={}\n", rng.bool());
    text.push_str("sum { v.0 = f32[] parameter(0) v.1 = f32[] parameter(1) ROOT v = add(v.0, v.1) }\n");
    text.push_str("ENTRY main {\n v.0 = f32[4,4] parameter(0)\n zero = f32[] constant(0)\n");
    for index in 1..rng.usize(2..24) {
        let [a, b] = [(); 2].map(|()| format!("v.{}", rng.usize(..index)));
        let operation = match rng.usize(..9) {
            0 => format!("{}({a})", pick(rng, &["negate", "tanh", "copy", "abs"])),
            1 => format!("{}({a}, floor({b}))", pick(rng, &["add", "maximum", "power"])),
            2 => format!("transpose({a}), dimensions={{{}}}", shuffled(rng, 2)),
            3 => {
                format!("dot({a}, {b}), rhs_contracting_dims={{{}}}, lhs_contracting_dims={{1}}", rng.u8(..2))
            }
            4 => format!("pad({a}, zero), padding=-1_1x-2_-1_1"),
            5 => format!("reduce-window({a}, zero), to_apply=sum, window={{size=3x1 pad=1_1x0_0}}"),
            6 => format!("call({a}), to_apply={{ v = f32[4,4] parameter(0) ROOT r = sine(v) }}"),
            7 => format!("get-tuple-element(tuple({a}, zero, {b}, {a}, {b}, {a})), index=5"),
            _ => format!("negate-done(((f32[4,4]), f32[4,4]) negate-start({a}))"),
        };
        let shape = pick(rng, &["f32[4,4]", "f32[4,4]{0,1}", "f32[4, 4]{1,0:T(2,2)S(1)}", "f32[<=4,4]"]);
        writeln!(text, " v.{index} = {shape} {operation}{}", annotation(rng)).unwrap();
        let element = pick(rng, ElementType::ALL);
        let (first, second) = (number(rng, element), number(rng, element));
        writeln!(text, " c.{index} = {element}[2,1] constant({{{{{first}}}, {{{second}}}}})").unwrap();
    }
    text + "}\n"
}

/// Each constant's bytes, by name.
fn constants(module: &Module) -> Vec<(&str, [Option<&[u8]>; 2])> {
    let literals = module.instructions().filter_map(|each| Some((each.name(), each.literal()?)));
    let mut found: Vec<_> =
        literals.map(|(name, literal)| (name, [0, 1].map(|at| literal.element_bytes(at)))).collect();
    found.sort();
    found
}

#[test]
fn a_print_reads_back_to_the_same_program() {
    for seed in 0..200 {
        let text = program(&mut Rng::with_seed(seed));
        let (module, diagnostics) = read(&text);
        assert!(diagnostics.iter().next().is_none(), "{diagnostics:?}\n{text}");
        let printed = module.to_string();
        let (again, diagnostics) = read(&printed);
        assert!(diagnostics.iter().next().is_none(), "{diagnostics:?}\n{printed}");
        assert_eq!(again.instructions().len(), module.instructions().len());
        assert_eq!(constants(&again), constants(&module));
        // As in XLA, the order of unused instructions may change once more, so compare the lines as sets.
        let lines = |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
        assert_eq!(lines(&again.to_string()), lines(&printed), "seed {seed}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cli/hlo");
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "hlo"));
    paths.sort();
    let mut rng = Rng::with_seed(7);
    let mut samples: Vec<String> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    samples.extend((0..4).map(|_| program(&mut rng)));
    let pieces = [
        "",
        "{",
        "}",
        "(",
        ")",
        "[",
        ",",
        "\"",
        "\n",
        "é",
        "-1",
        "0",
        "9223372036854775807",
        "#0",
        "/*",
        "?",
    ];
    let mut refused = 0;
    for _ in 0..3000 {
        let mut text = pick(&mut rng, &samples);
        for _ in 0..rng.usize(1..4) {
            let start = text.floor_char_boundary(rng.usize(..text.len()));
            let end = text.ceil_char_boundary(start + rng.usize(..4));
            text.replace_range(start..end, pick(&mut rng, &pieces));
        }
        let (module, diagnostics) = read(&text);
        assert!(diagnostics.iter().all(|found| text.get(found.span().range()).is_some()), "{text}");
        let mut printed = Vec::new();
        module.print(&PrintOptions::new().elide_constants(rng.u8(..20) > 0), &mut printed).unwrap();
        assert!(printed.starts_with(b"HloModule"));
        refused += usize::from(diagnostics.has_errors());
    }
    assert!(refused > 2000, "only {refused} damaged texts were refused");
}
