//! The engine, on a dialect that exists only here.

use std::sync::Arc;

use irglot_mlir::engine::{DefinedDialect, Definition, Hooks, ensure};
use irglot_mlir::{Config, PrintOptions, Program, Registry};
use irglot_syntax::{Diagnostics, Source};

const TOY: &str = r#"notation 1
dialect toy

constraint Number = float | signless_integer

enum Rounding
  cases nearest, down, "half up"

enum Checks
  flags ", "
  traits groups
  cases none = 0, bounds = 1, nan = 2, zero = 4, all = 7

type matrix
  parameter element: type(Number)
  parameter rows: int = 1
  syntax `<` $element (`,` $rows^)? `>`

attribute options
  parameter checks: quoted_enum(Checks) = none
  parameter label: optional string
  syntax `<` struct(params) `>`

op source
  result values: variadic
  syntax attr-dict `:` type($values)

op scale
  operand matrix: !toy.matrix
  operand factor: Number
  attribute rounding: enum(Rounding) = nearest
  result result
  traits pure, result_names(scaled)
  where $result == $matrix
  where $factor == parameter($matrix, element)
  syntax ($rounding^)? $matrix `by` $factor attr-dict `:` type($matrix)

op launch
  operand after: variadic index
  operand limit: optional i32
  attribute eager: optional unit_attr
  attribute options: optional #toy.options
  region body: blocks(1)
  traits operand_segments, implicit_terminator("toy.end")
  syntax oilist(`after` `(` $after `)` | `limit` $limit | `eager` $eager | `with` $options) $body attr-dict

op end
  traits terminator, parent("toy.launch")

op repeat
  attribute times: int_attr(i64)
  syntax custom<Times>($times) attr-dict

op lacking
  syntax custom<Unwritten>() attr-dict
"#;

fn toy_hooks() -> Hooks {
    let mut hooks = Hooks::new();
    hooks.closed(true);
    hooks.directive(
        "Times",
        |parser, op, arguments| {
            op.parse(parser, arguments[0])?;
            parser.expect_keyword("times")
        },
        |printer, op, arguments| {
            op.print(printer, arguments[0]).write(" times");
        },
    );
    hooks.op("repeat").verify(|op| {
        ensure!(op, op.i64("times") > Some(0), "must repeat at least once");
        Ok(())
    });
    hooks
}

fn load(text: &str, hooks: Hooks) -> (Arc<DefinedDialect>, Registry) {
    let dialect =
        Arc::new(DefinedDialect::new(Definition::read("toy.dialect", text.to_owned()).unwrap(), hooks));
    let mut registry = Registry::new();
    registry.add(dialect.clone());
    (dialect, registry)
}

/// The print of `ops` on one line, or the code of the first error.
fn run(ops: &str) -> Result<String, &'static str> {
    let text = format!("%m, %x, %i, %n = toy.source : !toy.matrix<f32, 4>, f32, index, i32\n{ops}");
    let mut diagnostics = Diagnostics::new();
    let config = Config::new(load(TOY, toy_hooks()).1);
    let program = Program::parse(&Arc::new(Source::new("a", text)), &config, &mut diagnostics);
    program.verify(&mut diagnostics);
    if let Some(error) = diagnostics.iter().find(|it| it.is_error()) {
        return Err(error.code().as_str());
    }
    let mut printed = Vec::new();
    program.print(&PrintOptions::default(), &mut printed).unwrap();
    let printed = String::from_utf8(printed).unwrap();
    Ok(printed
        .lines()
        .filter(|line| line.starts_with(' '))
        .skip(1)
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" "))
}

#[test]
fn formats_print_canonically() {
    let cases = [
        (
            "%r = toy.scale nearest %m by %x : !toy.matrix<f32, 4>",
            "%scaled = toy.scale %0#0 by %0#1 : <f32, 4>",
        ),
        (
            r#"toy.scale "half up" %m by %x : <f32, 4>"#,
            r#"%scaled = toy.scale "half up" %0#0 by %0#1 : <f32, 4>"#,
        ),
        ("toy.source : !toy.matrix<i8, 1>", "%1 = toy.source : !toy.matrix<i8>"),
        ("toy.launch eager limit %n after(%i, %i) {}", "toy.launch after(%0#2, %0#2) limit %0#3 eager { }"),
        (
            r#"toy.launch with <label = "a", checks = "nan, bounds"> {} {z}"#,
            r#"toy.launch with <checks = "bounds, nan", label = "a"> { } {z}"#,
        ),
        (
            r#"toy.launch with #toy.options<checks = "bounds,nan,zero"> {}"#,
            "toy.launch with <checks = all> { }",
        ),
        ("toy.repeat 0x10 times", "toy.repeat 16 times"),
    ];
    for (input, expected) in cases {
        assert_eq!(run(input).as_deref(), Ok(expected));
    }
}

#[test]
fn each_kind_of_fault_has_its_code() {
    let cases = [
        (r#""toy.scale"(%m) : (!toy.matrix<f32, 4>) -> f32"#, "mlir/signature"),
        (r#""toy.repeat"() <{times = "x"}> : () -> ()"#, "mlir/constraint"),
        (r#""toy.scale"(%m, %x) : (!toy.matrix<f32, 4>, f32) -> f32"#, "mlir/type-relation"),
        (r#""toy.end"() : () -> ()"#, "mlir/structure"),
        (r#"toy.scale "sideways" %m by %x : <f32, 4>"#, "mlir/unknown-case"),
        ("toy.source : !toy.matrix<index>", "mlir/invalid-parameter"),
        ("toy.source : !toy.matrics<f32>", "mlir/invalid-parameter"),
        ("toy.launch eager eager {}", "mlir/redefined"),
        ("toy.repeat 0 times", "mlir/invalid-op"),
    ];
    for (input, code) in cases {
        assert_eq!(run(input), Err(code), "{input}");
    }
}

#[test]
fn an_unknown_type_satisfies_constraints() {
    assert_eq!(
        run("toy.source : !toy.matrix<!other.real>").as_deref(),
        Ok("%1 = toy.source : !toy.matrix<!other.real>")
    );
}

#[test]
fn check_finds_gaps_and_faults() {
    let (dialect, registry) = load(TOY, toy_hooks());
    assert_eq!(
        dialect.check(&registry).unwrap()[0].to_string(),
        "op `lacking` lacks the custom directive `Unwritten`"
    );
    let fault = |items: &str| {
        let (dialect, registry) = load(&format!("notation 1\ndialect toy\n{items}"), Hooks::new());
        dialect.check(&registry).unwrap_err().to_string()
    };
    assert_eq!(
        fault("op a\n  operand x\n  syntax attr-dict"),
        "toy.dialect:3:4: op `a`: its syntax lacks `$x`"
    );
    assert!(fault("op a\n  region r\n  syntax attr-dict $r").contains("ambiguous"));
    assert!(fault("op a\n  traits puer").ends_with("`puer` is not a trait"));
    assert!(fault("constraint A = B\nconstraint B = A").ends_with("defined in terms of itself"));
}
