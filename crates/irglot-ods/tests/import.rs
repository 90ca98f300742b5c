//! Imports records that are written here in the shape that TableGen gives them.

use irglot_ods::{OmissionKind, Records, import};
use serde_json::{Value, json};

fn def(name: &str) -> Value {
    json!({ "def": name })
}

/// The records of a dialect `toy` with one op, whose operand and result satisfy a C++ predicate.
fn toy(predicate: &str, transformer: &str) -> Records {
    let mut records = json!({
        "!instanceof": { "Op": ["Toy_TakeOp"], "Dialect": ["Toy"] },
        "Toy": { "name": "toy", "cppNamespace": "::toy" },
        "leaf": { "!superclasses": ["CPred"], "predExpr": predicate },
        "checked": { "!anonymous": true, "!superclasses": ["Type"], "predicate": def("leaf") },
        "derived": {
            "!superclasses": ["PredTrait", "TypesMatchWith"], "lhs": "in", "rhs": "out", "transformer": transformer,
        },
        "Toy_TakeOp": {
            "opDialect": def("Toy"),
            "opName": "take",
            "arguments": { "args": [[def("checked"), "in"]] },
            "results": { "args": [[def("checked"), "out"]] },
            "traits": [def("derived")],
            "assemblyFormat": "\n  custom<Fancy>($in)\n  attr-dict `:` type($in)",
        },
    });
    for (name, record) in
        records.as_object_mut().unwrap().iter_mut().filter(|(name, _)| !name.starts_with('!'))
    {
        record["!name"] = json!(name);
    }
    Records::from_json(&records.to_string()).unwrap()
}

#[test]
fn predicates_are_translated_by_their_shape() {
    let cases = [
        ("($_self.isSignlessInteger(32))", "i32"),
        ("::llvm::isa<::mlir::VectorType, ::mlir::IndexType>($_self)", "vector | index"),
        ("::llvm::cast<::mlir::ShapedType>($_self).getRank() > 0", "rank(1..)"),
        ("!::llvm::cast<::mlir::ShapedType>($_self).getElementType().isBF16()", "not(element(bf16))"),
        ("::toy::isTasty($_self)", "custom(isTasty)"),
        ("[&] { return rand(); }()", "unchecked"),
        (&"(".repeat(100_000), "unchecked"),
    ];
    for (predicate, expected) in cases {
        let dialect = import("toy", &[toy(predicate, "$_self")]).unwrap().dialect;
        assert_eq!(dialect.ops[0].operands[0].constraint.to_string(), expected);
    }
}

#[test]
fn an_op_keeps_its_relations_and_reports_its_directives() {
    let transformer = "::llvm::cast<ShapedType>($_self).clone(IntegerType::get($_self.getContext(), 1))";
    let imported = import("toy", &[toy("true", transformer)]).unwrap();
    let expected = "op take\n  operand in\n  result out\n  where $out == with_element($in, i1)\n  \
                    syntax custom<Fancy>($in) attr-dict `:` type($in)\n";
    assert_eq!(imported.dialect.ops[0].to_string(), expected);
    assert_eq!(imported.omissions.len(), 1);
    assert_eq!(imported.omissions[0].kind, OmissionKind::Directive);
    assert_eq!(imported.omissions[0].to_string(), "toy.take: custom directive Fancy");
}

#[test]
fn other_input_is_refused() {
    assert!(Records::from_json("[]").is_err());
    assert!(import("other", &[toy("true", "$_self")]).is_err());
}
