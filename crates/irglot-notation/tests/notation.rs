//! Reading, amending and writing definitions.

use irglot_notation::{Arity, Definition, Expr, ItemKind, Syntax};

const TOY: &str = r#"notation 1
dialect toy

constraint Small = (i8 | i16) & not(unchecked) | vector(f32) & rank(1, 3.., ..-2)

enum Mode
  width 8
  flags ", "
  cases none = 0, fast = 1, "very fast" = 2

type box
  parameter size: optional int = 4
  syntax `<` struct(params) `>`

op pick
  operand choices: variadic($lengths) Small
  operand fallback: optional
  attribute lengths: dense_array(i32)
  property mode: enum(Mode) = none
  result picked: `vector<4xi32>`
  region body: blocks(1)
  traits pure, parent("toy.a", "toy.b")
  where $picked == element($fallback)
  syntax (`or` $fallback^):(`alone`)? oilist(`a` $mode | `b` $body) custom<Choices>($choices, ref($fallback),
    "x") attr-dict
"#;

fn error_in(items: &str) -> String {
    let text = format!("notation 1\ndialect toy\n{items}");
    Definition::read("toy.dialect", text).and_then(|it| it.read_all()).unwrap_err().to_string()
}

#[test]
fn the_writer_reproduces_a_canonical_file() {
    let dialect = Definition::read("toy.dialect", TOY).unwrap().read_all().unwrap();
    assert_eq!(dialect.to_string(), TOY);
    assert_eq!(dialect.ops[0].operands[0].arity, Arity::Nested("lengths".into()));
}

#[test]
fn windows_line_ends_and_comments_change_nothing() {
    let saved = format!("\u{feff}// A toy.\n{}", TOY.replace('\n', " // why\r\n"));
    assert_eq!(Definition::read("toy.dialect", saved).unwrap().read_all().unwrap().to_string(), TOY);
}

#[test]
fn an_overlay_amends_replaces_and_adds() {
    let overlay = "notation 1\ndialect toy\nconstraint Small = i1\nop drop\n\
        amend op pick,\n    drop\n  traits terminator\n  syntax custom\n\
        amend op pick\n  operand choices: index\n  without pure, where, $body\n";
    let definition = Definition::read("toy.dialect", TOY).unwrap().with_overlay("more", overlay).unwrap();
    let pick = definition.op("pick").unwrap().unwrap();
    assert_eq!(pick.operands[0].constraint, Expr::name("index"));
    assert_eq!(pick.traits[1], Expr::name("terminator"));
    assert_eq!((pick.traits.len(), pick.relations.len(), pick.regions.len()), (2, 0, 0));
    assert_eq!(definition.op("drop").unwrap().unwrap().syntax, Syntax::Custom);
    assert_eq!(definition.constraint("Small").unwrap(), Some(Expr::name("i1")));
    assert_eq!(definition.names(ItemKind::Op).collect::<Vec<_>>(), ["drop", "pick"]);
}

#[test]
fn errors_are_located() {
    assert_eq!(error_in("op a\n  operant x"), "toy.dialect:4:3: an op has no field `operant`");
    assert_eq!(error_in("op a\nop a"), "toy.dialect:4:4: op `a` is defined twice");
    assert_eq!(error_in("amend op a"), "toy.dialect:3:10: op `a` is amended, but not defined before");
    assert_eq!(error_in("op a\n  result x\n  result x"), "toy.dialect:5:10: `x` is declared twice");
    assert_eq!(error_in("op a\n  syntax (`x`)"), "toy.dialect:4:15: expected `?`");
    assert!(error_in(&format!("constraint A = {}", "(".repeat(9999))).ends_with("nested too deeply"));
    let future = Definition::read("toy.dialect", "notation 99\ndialect toy").unwrap_err();
    assert_eq!(future.to_string(), "toy.dialect:1:10: this release reads notation 1 and older, not 99");
}

#[test]
fn no_damage_to_a_file_panics() {
    for cut in 0..TOY.len() {
        for damaged in [TOY[..cut].to_owned(), format!("{}é{}", &TOY[..cut], &TOY[cut + 1..])] {
            if let Err(error) = Definition::read("toy.dialect", damaged.clone()).and_then(|it| it.read_all())
            {
                assert!(damaged.get(error.range()).is_some(), "{error}");
            }
        }
    }
}
