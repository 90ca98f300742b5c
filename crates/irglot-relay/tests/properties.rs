//! Seeded properties: prints read back to themselves, and no input causes a panic.

mod common;

use std::sync::Arc;

use common::{check, source, valid};
use fastrand::Rng;
use irglot_ir::Context;
use irglot_relay::{ExprKind, Literal, Module, Operator};
use irglot_syntax::Diagnostics;

const PRELUDE: &str = "type Maybe[A] { Just(A), Nothing }\ndef @first[A, B](%a: A, %b: B) { %a }\n";
const NAMES: [&str; 6] = ["x", "x1", "_", "input.1", "conv/w:0", "type"];

/// Writes well-typed expressions of type `Tensor[(2, 2), float32]`.
struct Generator {
    rng: Rng,
    /// The variables and graph bindings in scope.
    visible: Vec<String>,
    next_number: usize,
}

impl Generator {
    fn program(seed: u64) -> String {
        let mut generator =
            Self { rng: Rng::with_seed(seed), visible: vec!["%a".to_owned()], next_number: 0 };
        format!("{PRELUDE}def @main(%a: Tensor[(2, 2), float32], %c: bool) {{ {} }}", generator.expression(4))
    }

    fn with(&mut self, name: &str, depth: usize) -> String {
        self.visible.push(name.to_owned());
        let text = self.expression(depth);
        self.visible.pop();
        text
    }

    fn expression(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return self.rng.choice(&self.visible).unwrap().clone();
        };
        let first = self.expression(depth);
        self.next_number += 1;
        let number = self.next_number;
        let name = format!("%{}", self.rng.choice(NAMES).unwrap());
        let float = f32::from_bits(self.rng.u32(..0x7f80_0000));
        match self.rng.u8(..13) {
            0 => format!("({first}) * ({}) - {float:e}f", self.expression(depth)),
            1 => format!("(%{number} = ({first}); {})", self.with(&format!("%{number}"), depth)),
            2 => format!("(let %v{number} = ({first}); {})", self.with(&format!("%v{number}"), depth)),
            3 => format!("if (%c) {{ {first} }} else {{ {} }}", self.expression(depth)),
            4 => format!(
                "fn ({name}, Primitive=1, tag=\"\\x01é\\\"\") {{ {} }}({first})",
                self.with(&name, depth)
            ),
            5 => {
                format!("(match (Just({first})) {{ Just({name}) => {}, _ => %a }})", self.with(&name, depth))
            }
            6 => format!("({first}, {}, ()).1", self.expression(depth)),
            7 => format!("ref_read(ref({first}))"),
            8 => format!("({first}; {})", self.expression(depth)),
            9 => format!("@first({first}, Just({}))", self.rng.i64(..)),
            10 => format!("clip({first}, a_min=-inff, a_max={:e}f)", self.rng.f64()),
            11 => format!("cumsum({first}, axis={})", self.rng.i8(-2..2)),
            _ => format!("nn.dense({first}, {}, units=None)", self.expression(depth)),
        }
    }
}

fn untyped(text: &str) -> Module {
    let mut diagnostics = Diagnostics::new();
    let module = irglot_relay::parse(&source(text), &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{:?} in\n{text}", diagnostics.into_sorted());
    module
}

fn op_names(module: &Module, text: &str) -> Vec<String> {
    module.to_ir(&Arc::new(Context::new()), &source(text)).walk().map(|op| op.name().to_owned()).collect()
}

#[test]
fn a_print_reads_back_as_the_same_program() {
    for seed in 0..300 {
        let text = Generator::program(seed);
        for read in [untyped, valid] {
            let module = read(&text);
            let printed = module.to_text();
            let again = read(&printed);
            assert_eq!(again.to_text(), printed, "seed {seed}");
            assert_eq!(op_names(&again, &printed), op_names(&module, &text), "seed {seed}");
        }
    }
}

#[test]
fn every_float_reads_back_exactly() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        for literal in
            [Literal::from(f32::from_bits(rng.u32(..))), Literal::from(f64::from_bits(rng.u64(..)))]
        {
            let mut module = Module::new();
            let expr = module.add_expr(ExprKind::Literal(literal));
            module.set_expression(expr);
            let read = untyped(&module.to_text());
            let ExprKind::Literal(read) = *read.kind(read.expression().unwrap()) else {
                panic!("not a literal")
            };
            assert!(read == literal || (read.to_f64().is_nan() && literal.to_f64().is_nan()), "{literal:?}");
        }
    }
}

/// Whatever is accepted must print as something that is accepted too.
fn survive(text: &str) {
    let (module, errors) = check(text);
    assert!(errors.iter().all(|error| text.get(error.span().range()).is_some()), "{errors:?} in\n{text}");
    op_names(&module, text);
    if errors.is_empty() {
        untyped(&module.to_text());
    }
}

#[test]
fn damaged_input_never_panics() {
    let pieces = [
        "(", ")", "{", "}", ";", ",", "%0", "%a", "é", "\"", "\\", "-", ".", "9", "let", "fn", "meta[", "/*",
        "?",
    ];
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let original = Generator::program(seed);
        let original = if rng.bool() { valid(&original).to_text() } else { original };
        for _ in 0..5 {
            let mut text = original.clone();
            for _ in 0..rng.usize(1..4) {
                let start = text.floor_char_boundary(rng.usize(..text.len()));
                let end = text.floor_char_boundary(start + rng.usize(..8));
                text.replace_range(start..end, if rng.bool() { rng.choice(pieces).unwrap() } else { "" });
            }
            survive(&text);
        }
    }
}

/// Values for attributes, in groups of one kind.
const VALUES: [&[&str]; 6] = [
    &["0", "1", "2", "-1", "-4", "2147483647", "-2147483648", "-9223372036854775808", "None"],
    &[
        "[]",
        "[1]",
        "[0, -1]",
        "[2, 2]",
        "[1, 1, 1]",
        "[-4, -1, 2, -3]",
        "[9223372036854775807, -9223372036854775808]",
    ],
    &["[[0, 1]]", "[[1, 1], [-9, 2]]", "[[]]"],
    &[
        "\"NCHW\"",
        "\"NHWC\"",
        "\"NCHW4c\"",
        "\"OIHW\"",
        "\"NCW\"",
        "\"NCDHW\"",
        "\"\"",
        "\"ij,...j\"",
        "\"ADD\"",
    ],
    &["\"int8\"", "\"int32\"", "\"float32\""],
    &["(%p0)", "[0f, 0f, 0f, 0f]", "1e30f"],
];

fn random_type(rng: &mut Rng, rank: usize) -> String {
    let extents = ["1", "1", "2", "3", "4", "0", "-1", "?", "9223372036854775807"];
    let shape: Vec<&str> = (0..rank).map(|_| rng.choice(extents).unwrap()).collect();
    let tensor =
        format!("Tensor[({}), {}]", shape.join(", "), rng.choice(["float32", "int32", "int8"]).unwrap());
    if rng.u8(..10) == 0 { format!("({tensor}, {tensor})") } else { tensor }
}

/// Values that the attribute accepts, whether or not they make sense.
fn accepted_values(operator: &Operator, name: &str) -> Vec<&'static str> {
    let accepts = |value: &&str| {
        let (_, errors) = check(&format!("free_var %p0; {}({name}={value})", operator.name()));
        !errors.iter().any(|error| error.message().starts_with(&format!("`{name}` must be")))
    };
    VALUES.iter().filter(|group| accepts(&group[0])).flat_map(|group| group.iter().copied()).collect()
}

#[test]
fn no_relation_panics_on_any_arguments() {
    let mut rng = Rng::with_seed(2);
    for operator in Operator::all() {
        let values: Vec<_> =
            operator.attribute_names().map(|name| (name, accepted_values(operator, name))).collect();
        for _ in 0..40 {
            let usual_rank = rng.usize(..6);
            let (mut params, mut args) = (Vec::new(), Vec::new());
            for index in 0..operator.arity() {
                let rank = if rng.bool() { usual_rank } else { rng.usize(..4) };
                params.push(format!("%p{index}: {}", random_type(&mut rng, rank)));
                args.push(format!("%p{index}"));
            }
            let often = rng.bool();
            for (name, accepted) in &values {
                let value = rng.choice(accepted).filter(|_| often || rng.u8(..3) == 0);
                args.extend(value.map(|value| format!("{name}={value}")));
            }
            survive(&format!("fn ({}) {{ {}({}) }}", params.join(", "), operator.name(), args.join(", ")));
        }
    }
}
