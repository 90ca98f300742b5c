//! Seeded properties of MLIR: a print reads back to itself, and damage never panics.

use fastrand::Rng;
use irglot::{Document, Language, Options, PrintOptions, Source};

struct Generator {
    random: Rng,
    /// The visible values, with their types.
    values: Vec<(String, String)>,
    names: usize,
}

impl Generator {
    fn pick(&mut self, items: &[&str]) -> String {
        items[self.random.usize(..items.len())].to_owned()
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> String) -> String {
        (0..self.random.usize(..3)).map(|_| item(self)).collect::<Vec<_>>().join(", ")
    }

    fn ty(&mut self, depth: u32) -> String {
        let scalar = self.pick(&["i1", "i32", "si7", "ui128", "index", "f32", "bf16", "f8E5M2FNUZ"]);
        match self.random.u32(..if depth == 0 { 4 } else { 7 }) {
            0 => format!("tensor<{}{scalar}>", self.pick(&["", "*x", "0x4x", "?x"])),
            1 => format!("vector<{}{scalar}>", self.pick(&["", "4x", "2x[8]x"])),
            4 => format!("tuple<{}>", self.list(|this| this.ty(depth - 1))),
            5 => format!("({}) -> ({})", self.list(|this| this.ty(depth - 1)), self.ty(depth - 1)),
            6 => format!("memref<4x?x{scalar}, affine_map<(d0, d1)[s0] -> ({})>, 2>", self.affine(2)),
            _ => scalar,
        }
    }

    fn affine(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 1 } else { 4 }) {
            0 => self.pick(&["d0", "d1", "s0", "3"]),
            1 => format!("({} + {})", self.affine(depth - 1), self.pick(&["d1", "s0", "-2"])),
            _ => format!(
                "({} {} {})",
                self.affine(depth - 1),
                self.pick(&["*", "mod", "floordiv", "ceildiv"]),
                self.random.u8(1..9)
            ),
        }
    }

    fn attribute(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 6 } else { 9 }) {
            0 => format!("{} : i64", self.random.i64(..)),
            1 => format!("0x{:08X} : f32", self.random.u32(..)),
            2 => format!("0x{:016X} : f64", self.random.u64(..)),
            3 => format!("\"\\{:02X}x\"", self.random.u8(..)),
            4 => {
                format!("dense<[0x{:X}, 0x{:X}]> : tensor<2xbf16>", self.random.u16(..), self.random.u16(..))
            }
            5 => self.pick(&[
                "unit",
                "true",
                "@a::@\"b c\"",
                "array<i8: -1, 2>",
                "#t.x<[a]>",
                "distinct[1]<2>",
                "loc(\"f\":1:2)",
            ]),
            6 => format!("[{}]", self.list(|this| this.attribute(depth - 1))),
            7 => format!("{{\"a b\" = {}}}", self.attribute(depth - 1)),
            _ => self.ty(depth),
        }
    }

    fn define(&mut self, ty: &str) -> String {
        self.names += 1;
        self.values.push((format!("%v{}", self.names), ty.to_owned()));
        format!("%v{}", self.names)
    }

    fn op(&mut self, depth: u32) -> String {
        let (operand, ty) = self.values[self.random.usize(..self.values.len())].clone();
        if self.random.bool()
            && !ty.contains(['<', '('])
            && ty.starts_with(['i', 'f'])
            && !ty.starts_with("f8")
        {
            let name = if ty.starts_with('i') { "addi" } else { "mulf" };
            return format!("{} = arith.{name} {operand}, {operand} : {ty}\n", self.define(&ty));
        }
        let visible = self.values.len();
        let region = match depth > 0 && self.random.u8(..3) == 0 {
            true => format!("({{\n^bb({}: i32):\n{}}})", self.define("i32"), self.ops(depth - 1)),
            false => String::new(),
        };
        self.values.truncate(visible);
        let (attribute, result) = (self.attribute(2), self.ty(2));
        format!(
            "{} = \"t.op\"({operand}) {region} {{a = {attribute}}} : ({ty}) -> ({result})\n",
            self.define(&result)
        )
    }

    fn ops(&mut self, depth: u32) -> String {
        (0..self.random.usize(1..6)).map(|_| self.op(depth)).collect()
    }
}

fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), values: Vec::new(), names: 0 };
    let (integer, float) = (generator.define("i32"), generator.define("f32"));
    format!(
        "func.func @f({integer}: i32, {float}: f32) {{\n{}cf.br ^end\n^end:\nreturn\n}}\n",
        generator.ops(2)
    )
}

fn printed(text: &str, options: &PrintOptions) -> String {
    let document = Document::parse(Source::new("generated.mlir", text), &Options::new());
    assert_eq!(document.diagnostics(), [], "{text}");
    document.to_text(options).unwrap()
}

#[test]
fn a_print_reads_back_to_itself() {
    let (custom, generic, located) =
        (PrintOptions::new(), PrintOptions::new().generic(true), PrintOptions::new().debuginfo(true));
    for text in (0..200).map(program) {
        let canonical = printed(&text, &custom);
        for form in [&custom, &generic, &located] {
            assert_eq!(printed(&printed(&text, form), &custom), canonical, "{text}");
        }
    }
}

#[test]
fn damage_never_panics() {
    let old = [
        include_str!("../../../tests/cli/releases/loops-2018.mlir"),
        include_str!("../../../tests/cli/releases/standard-2020.mlir"),
    ];
    let mut random = Rng::with_seed(1);
    for seed in 0..1500 {
        let (mut bytes, language) = match seed % 4 {
            0 => (old[0].as_bytes().to_vec(), Language::Mlir2018),
            1 => (old[1].as_bytes().to_vec(), Language::Mlir2020),
            _ => (program(seed).into_bytes(), Language::Mlir),
        };
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            match random.u8(..3) {
                0 => bytes[at] = *random.choice(b"{}()<>[]\"%^#!@:,=\n0x\xFF").unwrap(),
                1 => drop(bytes.drain(at..(at + random.usize(..9)).min(bytes.len() - 1))),
                _ => bytes.truncate(at.max(20)),
            }
        }
        let document = Document::parse(
            Source::from_bytes("damaged", bytes).unwrap(),
            &Options::new().language(language),
        );
        for diagnostic in document.diagnostics() {
            assert!(diagnostic.render(document.source(), false).contains(diagnostic.code().as_str()));
        }
        assert_eq!(document.to_text(&PrintOptions::new()).is_err(), document.has_errors());
    }
}

/// A module this large is verified in shares, and most of its lines come from templates.
#[test]
fn a_fault_is_found_wherever_it_is_in_a_large_module() {
    const LINES: usize = 6000;
    let faults = [
        "%bad = arith.addf %a, %a : i32",
        "%bad = arith.addi %v5999, %a : i32",
        "call @nowhere() : () -> ()",
    ];
    for (case, at) in [1, LINES / 2 - 2, LINES / 2, LINES / 2 + 2, LINES - 2].into_iter().enumerate() {
        let line = |index| {
            if index == at {
                faults[case % 3].to_owned()
            } else {
                format!("%v{index} = arith.addi %a, %a : i32")
            }
        };
        let body: Vec<String> = (0..LINES).map(line).collect();
        let text = format!("func.func @f(%a: i32) {{\n{}\nreturn\n}}\n", body.join("\n"));
        let document = Document::parse(Source::new("large.mlir", text), &Options::new());
        let lines =
            document.diagnostics().iter().map(|found| document.source().line_number(found.span().start()));
        assert_eq!(lines.collect::<Vec<_>>(), [at + 2]);
    }
}
