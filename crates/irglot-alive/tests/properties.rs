//! Seeded properties of the parser, the printer and the typing, on generated programs.

use std::sync::Arc;

use fastrand::Rng;
use irglot_alive::ast::{Function, Infix, Operation, Predicate, Tree};
use irglot_alive::typing::{Bounds, Constraints};
use irglot_alive::{Transformation, check_types, parse, to_ir, tokens};
use irglot_syntax::{Diagnostics, Source, limits};

const TYPES: [&str; 10] =
    ["", "", "i1", "i8", "half", "*", "Ty", "<2 x i8>", "[3 x {i4, fp128}]", "{i8, i1}"];
const LITERALS: [&str; 8] = ["undef", "poison", "null", "true", "-1.5e3", ".5", "0xFF", "-0x80"];

struct Generator(Rng);

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())]
    }

    fn list(&mut self, count: usize, mut item: impl FnMut(&mut Self) -> String) -> String {
        (0..count).map(|_| item(self)).collect::<Vec<_>>().join(" , ")
    }

    fn infix(&mut self, wanted: fn(u8) -> bool) -> &'static str {
        let operators: Vec<Infix> = Infix::ALL.iter().copied().filter(|op| wanted(op.precedence())).collect();
        self.pick(&operators).word()
    }

    fn number(&mut self, depth: u32) -> String {
        match self.0.u32(..if depth == 0 { 2 } else { 6 }) {
            0 => self.0.i32(-9..10).to_string(),
            1 => self.pick(&["C", "C1", "C2", "width(%x)"]).to_owned(),
            2 => format!("{}({})", self.pick(&["-", "~", ""]), self.number(depth - 1)),
            3 => {
                let function = self.pick(Function::ALL);
                format!("{}({})", function.word(), self.list(function.arity(), |it| it.number(depth - 1)))
            }
            _ => {
                let op = self.infix(|precedence| precedence >= Infix::ARITHMETIC);
                format!("{} {op} {}", self.number(depth - 1), self.number(depth - 1))
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.0.u32(..if depth == 0 { 2 } else { 5 }) {
            0 => {
                format!("{} {} {}", self.number(2), self.infix(|precedence| precedence == 3), self.number(2))
            }
            1 => {
                let predicate = self.pick(Predicate::ALL);
                format!(
                    "{}({})",
                    predicate.word(),
                    self.list(predicate.arity(), |it| it.pick(&["%x", "C"]).into())
                )
            }
            2 => format!("{}({})", self.pick(&["!", ""]), self.condition(depth - 1)),
            _ => format!(
                "{} {} {}",
                self.condition(depth - 1),
                self.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
        }
    }

    fn operand(&mut self, is_typed: bool, registers: &[String]) -> String {
        let ty = if is_typed { self.pick(&TYPES) } else { "" };
        match self.0.u32(..8) {
            0 => format!("{ty} {}", self.pick(&LITERALS)),
            1 => format!("{ty} {}", self.number(2)),
            2 => self.pick(&["<i8 1, i8 %x>", "[half 1.0, half undef]"]).to_owned(),
            _ => format!("{ty} {}", registers[self.0.usize(..registers.len())]),
        }
    }

    fn instruction(&mut self, name: &str, registers: &[String]) -> String {
        let operations: Vec<Operation> = Operation::all().collect();
        let operation = &operations[self.0.usize(..operations.len())];
        let flags = operation.allowed_flags().iter().filter(|_| self.0.bool());
        let flags: String = flags.map(|flag| format!(" {}", flag.word())).collect();
        let is_typed = !matches!(operation, Operation::ICmp(_) | Operation::FCmp(_));
        let operands = self.list(operation.arity(), |it| it.operand(is_typed, registers));
        let body = match operation {
            Operation::Assume => return format!("assume({operands})"),
            Operation::Return | Operation::Unreachable => {
                return format!("{} {operands}", operation.opcode());
            }
            Operation::ICmp(_) => format!("{} {operands}", self.pick(&["", "ult", "CC"])),
            Operation::FCmp(_) => format!("{} {operands}", self.pick(&["true", "oeq", "uno"])),
            Operation::Cast(_) => format!("{operands} {}", self.pick(&["", "to i8", "to Ty", "half"])),
            Operation::ExtractValue(_) | Operation::InsertValue(_) => format!("{operands}, 1, 0"),
            Operation::ShuffleVector(_) => format!("{operands}, 3, -1"),
            Operation::ThreeWay(_) => format!("{} {operands}", self.pick(&["i2", "i8"])),
            Operation::Call { .. } => {
                let (ty, argument) = (self.pick(&TYPES), self.operand(true, registers));
                format!("{ty} @f({argument}) {}", self.pick(&["", "memory(none)", "memory(write)"]))
            }
            _ => operands,
        };
        let (before, after) = if operation.has_trailing_flags() { ("", &*flags) } else { (&*flags, "") };
        format!("{name}={}{before}  {body}{after} ; a comment", operation.opcode())
    }

    fn file(&mut self) -> String {
        let mut text = String::new();
        for index in 0..self.0.usize(1..3) {
            text += &format!("Name: number {index}\n");
            if self.0.bool() {
                text += &format!("Pre: {}\n", self.condition(2));
            }
            text += "entry:\n%y = %x\n";
            let mut registers = vec!["%x".to_owned(), "%y".to_owned()];
            for side in ["%s", "%t"] {
                for index in 0..self.0.usize(1..3) {
                    let name = format!("{side}{index}");
                    let line = self.instruction(&name, &registers);
                    registers.extend(line.starts_with('%').then_some(name));
                    text += &(line + "\n");
                }
                text += if side == "%s" { "=>\n" } else { "\n" };
            }
        }
        text
    }
}

fn read(text: &str) -> (Vec<Transformation>, Diagnostics) {
    let mut diagnostics = Diagnostics::new();
    (parse(text, &mut diagnostics), diagnostics)
}

fn printed(transformations: &[Transformation]) -> String {
    transformations.iter().map(Transformation::to_string).collect()
}

/// The whole tree, without its spans.
fn shape(transformation: &Transformation) -> String {
    let mut tree: Tree = transformation.tree().clone();
    (tree.span, tree.heading, tree.arrow) = Default::default();
    tree.values.iter_mut().for_each(|value| value.span = Default::default());
    tree.expressions.iter_mut().for_each(|expr| expr.span = Default::default());
    format!("{tree:?}")
}

#[test]
fn printing_then_parsing_is_the_identity() {
    for seed in 0..1500 {
        let text = Generator(Rng::with_seed(seed)).file();
        let (first, diagnostics) = read(&text);
        assert!(!diagnostics.has_errors(), "{text}\n{diagnostics:?}");
        let (second, diagnostics) = read(&printed(&first));
        assert!(!diagnostics.has_errors(), "{}\n{diagnostics:?}", printed(&first));
        assert!(first.iter().map(shape).eq(second.iter().map(shape)), "{text}\n{}", printed(&first));
    }
}

#[test]
fn damaged_text_gives_located_errors_and_loses_no_token() {
    for seed in 0..3000 {
        let mut generator = Generator(Rng::with_seed(seed));
        let mut text = generator.file();
        let start = generator.0.usize(..text.len());
        let end = (start + generator.pick(&[0, 1, 5, 10_000])).min(text.len());
        text.replace_range(
            start..end,
            generator.pick(&["", "", "\n", "é", "(", "=>", "%", "Pre:", "-.", "\0"]),
        );

        let (transformations, mut diagnostics) = read(&text);
        check_types(&transformations, &mut diagnostics);
        assert!(diagnostics.iter().all(|diagnostic| text.get(diagnostic.span().range()).is_some()), "{text}");
        let module = to_ir(&Arc::new(Source::new("damaged", text.clone())), &transformations);
        assert_eq!(module.body().ops().count(), transformations.len());
        let kept: String = tokens(&text).flat_map(|token| token.text.split_whitespace()).collect();
        assert_eq!(kept, text.split_whitespace().collect::<String>());
    }
}

#[test]
fn typings_come_once_each_and_smallest_first() {
    let (transformations, _) = read("%w = zext %x\n%r = add %w, 2\n=>\n%r = %w");
    let constraints = Constraints::infer(transformations[0].tree(), false).expect("it is well typed");
    let mut typings = constraints.typings(Bounds { max_width: 4, max_lanes: 4 });
    let mut found = Vec::new();
    while typings.step().expect("it is within the limits") {
        found.push(typings.current().choices.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
    }
    assert_eq!(found, ["i1 i2", "i1 i3", "i2 i3", "i1 i4", "i2 i4", "i3 i4"]);
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let errors = |text: String| {
        let (transformations, mut diagnostics) = read(&text);
        check_types(&transformations, &mut diagnostics);
        diagnostics.iter().map(|diagnostic| diagnostic.code()).collect::<Vec<_>>()
    };
    let sum = |terms: usize| format!("%r = i8 C{}\n=>\n%r = C", " + 1".repeat(terms));
    assert_eq!(errors(sum(1000)), []);
    assert_eq!(errors(sum(5000)), [limits::LIMIT]);
    assert_eq!(errors(format!("%r = {} %x\n=>\n%r = %x", "{".repeat(5000))), [limits::LIMIT]);
    let chain: String = (0..20_000).map(|index| format!("%{} = add i8 %{index}, 1\n", index + 1)).collect();
    assert_eq!(errors(chain + "=>\n%r = %20000"), []);
}

#[test]
fn the_view_has_both_sides_with_uses_and_spans() {
    let source =
        Arc::new(Source::new("view", "Name: n\n%a = add nsw i8 %x, 1\n%r = mul %a, C\n=>\n%r = shl %a, C\n"));
    let module = to_ir(&source, &read(source.text()).0);
    let transformation = module.body().ops().next().expect("there is one");
    let ops: Vec<_> =
        transformation.regions().flat_map(|side| side.blocks()).flat_map(|block| block.ops()).collect();
    assert_eq!(ops.iter().map(|op| op.name()).collect::<Vec<_>>(), ["add", "mul", "shl"]);
    assert_eq!(source.slice(ops[2].span()), "%r = shl %a, C");
    assert_eq!(ops[0].result(0).uses().count(), 2);
    assert_eq!(ops[0].result(0).ty().id(), module.context().integer_type(8).id());
}
