//! The formatter, on the project's examples and on damaged copies of them.

use std::path::Path;

use irglot::{Document, Formatting, Language, Options, PrintOptions, Source};

fn formatted(text: &str, language: Language) -> String {
    let source = Source::from_bytes("test", text.into()).unwrap();
    String::from_utf8(Formatting::of(&source, language).apply(&source)).unwrap()
}

fn printed(text: &str, language: Language) -> String {
    let document = Document::parse(Source::new("test", text), &Options::new().language(language));
    document.to_text(&PrintOptions::new()).unwrap()
}

fn examples() -> Vec<(String, Language)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read =
        |path: &Path| Language::from_extension(path).map(|it| (std::fs::read_to_string(path).unwrap(), it));
    paths.iter().filter_map(|path| read(path)).collect()
}

#[test]
fn indents_as_the_printer_does_and_keeps_the_meaning() {
    let indents =
        |text: &str| text.lines().map(|line| line.len() - line.trim_start().len()).collect::<Vec<_>>();
    for (text, language) in examples() {
        let canonical = printed(&text, language);
        let flat: String = canonical.split_inclusive('\n').map(|line| line.trim_start_matches(' ')).collect();
        assert_eq!(indents(&formatted(&flat, language)), indents(&canonical), "{canonical}");
        assert_eq!(formatted(&canonical, language), canonical);
        assert_eq!(printed(&formatted(&text, language), language), canonical);
    }
}

#[test]
fn changes_only_spaces_and_is_idempotent_on_any_text() {
    const DAMAGE: [&str; 20] = [
        " ",
        "\t",
        "\n",
        "\r\n",
        "=",
        ",",
        ":",
        "->",
        "-",
        ">",
        "<",
        "\"",
        "\\",
        "é",
        "//",
        "/*",
        "()",
        "{}",
        "%",
        "\n// -----\n",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (example, language) in examples() {
        for _ in 0..150 {
            let mut text = example.clone();
            for _ in 0..4 {
                text.insert_str(
                    text.floor_char_boundary(random.usize(..=text.len())),
                    random.choice(DAMAGE).unwrap(),
                );
            }
            let once = formatted(&text, language);
            assert_eq!(once.replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
            assert_eq!(formatted(&once, language), once, "from\n{text}");
        }
    }
}

#[test]
fn keeps_what_indentation_says_of_ops_without_a_definition() {
    let text = "toy.func {\n toy.copy %a\n       from %b\n to %c\n %d =\n  toy.load\n   from %b\n  step\n}\n\
                func.func @f() {\n toy.nop\n     return\n}\n";
    let expected = "toy.func {\n  toy.copy %a\n        from %b\n  to %c\n  %d =\n   toy.load\n    from %b\n   step\n}\n\
                    func.func @f() {\n  toy.nop\n  return\n}\n";
    assert_eq!(formatted(text, Language::Mlir), expected);
    let ops = |text| {
        let document = Document::parse(Source::new("test.mlir", text), &Options::new());
        document.ir().walk().map(|op| op.name().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(ops(expected), ops(text));
}

#[test]
fn keeps_each_line_ending() {
    let text = "\u{FEFF}module{ \r\nmodule{\n}\t\r\n\r\n   }";
    assert_eq!(formatted(text, Language::Mlir), "\u{FEFF}module {\r\n  module {\n  }\r\n\r\n}");
}

#[test]
fn keeps_text_that_xla_reads_as_it_is() {
    let text =
        "ENTRY e {\n  ROOT a = f32[] parameter(0), backend_config= /* raw */ {\nname = f32[] ,b=1 }\n}\n";
    assert_eq!(formatted(text, Language::Hlo), text);
}
