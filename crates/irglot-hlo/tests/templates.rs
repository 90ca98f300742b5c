//! Lines that are read by a template, or cut on another thread, give just what the full parser gives.

use std::fmt::Write;
use std::sync::Arc;

use fastrand::Rng;
use irglot_hlo::Syntax;
use irglot_syntax::{Diagnostics, Source};

/// Lines in which `@` is a scalar, `&` a computation, and `$` one of the integers.
const LINES: &[&str] = &[
    "f32[] add(@, @)",
    "f32[] add(f32[] @, f32[] @)",
    "f32[] negate(@), sharding={replicated}",
    "f32[] negate(negate(@))",
    "f32[] constant(inf)",
    "f32[] call(@, @), to_apply=&",
    "f32[] fusion(@, @), kind=kLoop, calls=c.0",
    "f32[] call(@), to_apply={\n  %v.0 = f32[] parameter(0)\n  ROOT %v.1 = f32[] negate(%v.0)\n}",
    "f32[] custom-call(@, @, @, @, @, /*index=5*/@), custom_call_target=\" calls=&\"",
    "f32[] copy(@), control-predecessors={@}",
    "f32[] copy(@)\n  , sharding={manual}",
    "abs(@)",
];

/// The same with results that nothing uses.
const OTHER_LINES: &[&str] = &[
    "pred[] compare(@, @), direction=LT, type=FLOAT",
    "pred[] compare($, $), direction=LT, type=SIGNED",
    "pred[] less-than(@, @)",
    "(f32[], s32[]) tuple(@, $)",
    "f32[2]{0:T(2)} broadcast(@), dimensions={}",
    "token[] after-all()",
];

const METADATA: &[&str] = &[
    "",
    "",
    ", metadata={op_name=\"a/b\" stack_frame_id=7}",
    ", metadata={op_name=\"it\\'s\" source_line=3}, backend_config={\"n\":1}",
    ", metadata={source_line=03 op_type=\"\\x41\"}",
];

fn pick<'t>(rng: &mut Rng, items: &[&'t str]) -> &'t str {
    items[rng.usize(..items.len())]
}

fn program(rng: &mut Rng, sigil: &str, computations: usize, lines: usize) -> String {
    let mut text = "c.0 { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = add(a, b) }\n".to_owned();
    for computation in 1..=computations {
        _ = writeln!(text, "{sigil}c.{computation} {{\n  {sigil}n = s32[] constant(1)");
        _ = writeln!(text, "  {sigil}v.0 = f32[] parameter(0)\n  {sigil}v.1 = f32[] parameter(1)");
        let count = 2 + rng.usize(..lines);
        for index in 2..count {
            let mut line = format!("  {sigil}v.{index} = {}{}\n", pick(rng, LINES), pick(rng, METADATA));
            _ = writeln!(line, "  {sigil}w{index} = {}", pick(rng, OTHER_LINES));
            for character in line.chars() {
                _ = match character {
                    '@' => write!(text, "{sigil}v.{}", rng.usize(..index)),
                    '&' => write!(text, "{sigil}c.{}", rng.usize(..computation)),
                    '$' => write!(text, "{sigil}n"),
                    other => text.write_char(other),
                };
            }
        }
        _ = writeln!(text, "  ROOT {sigil}r = f32[] negate({sigil}v.{})\n}}", count - 1);
    }
    text
}

fn damage(rng: &mut Rng, text: &mut String) {
    let start = rng.usize(..text.len());
    let piece = pick(rng, &["", "1", "0", "%", "n", "\n", ",", "\"", "}", "(", "ROOT ", "__", "#0", "//"]);
    text.replace_range(start..text.len().min(start + rng.usize(..3)), piece);
}

/// The diagnostics, the print, and where each op and its parts are.
fn reading(text: &str) -> String {
    let mut diagnostics = Diagnostics::new();
    let module = irglot_hlo::parse(Arc::new(Source::new("test.hlo", text)), Syntax::Any, &mut diagnostics);
    module.verify(&mut diagnostics);
    let mut reading = format!("{diagnostics:#?}\n{module}");
    for op in module.instructions().map(|instruction| instruction.op()) {
        let spans = [op.span(), op.name_span(), op.result(0).span()];
        _ = writeln!(reading, "{spans:?} {:?}", op.operand_spans());
    }
    // Damage can put a line in a string or a comment.
    reading.replace("\\t", " ").replace('\t', " ")
}

fn assert_same(actual: &str, expected: &str, seed: u64) {
    let difference = actual.lines().zip(expected.lines()).find(|(a, b)| a != b);
    assert!(actual == expected, "seed {seed}: {difference:?}");
}

/// The same text with no line that a template fits.
fn unusual(text: &str) -> String {
    let respelled = |line: &str| match line.split_once(" = ") {
        Some((name, rest)) if !name.contains('"') => format!("{name}\t= {rest}"),
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(respelled).collect()
}

#[test]
fn templates_change_nothing() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let sigil = pick(&mut rng, &["%", "%", ""]);
        let mut text = program(&mut rng, sigil, 4, 20);
        assert!(!reading(&text).contains("Error"), "{text}");
        (0..rng.usize(..6)).for_each(|_| damage(&mut rng, &mut text));
        assert_same(&reading(&text), &reading(&unusual(&text)), seed);
    }
}

#[test]
fn threads_change_nothing() {
    let mut rng = Rng::with_seed(1);
    let text = program(&mut rng, "%", 4, 6000);
    // Errors of syntax and of shapes, far apart.
    let text =
        text.replace("(%v.77)", "(%v.77, %n)").replace("(%v.88)", "(%n)").replace("%w999 =", "%w998 =");
    assert!(text.len() > 600 << 10);
    let expected = reading(&unusual(&text));
    assert!(expected.contains("Error") && expected.contains("ENTRY %c.4"), "{expected:.1500}");
    for threads in [1, 4] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_same(&pool.install(|| reading(&text)), &expected, 1);
    }
}
