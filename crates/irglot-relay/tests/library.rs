//! The library's surface: building, extending, spans, constants and the IR view.

mod common;

use std::sync::Arc;

use common::{check, source, valid};
use irglot_ir::Context;
use irglot_relay::{
    DType, Dim, ExprKind, Function, Metadata, Module, Tensor, TensorType, Type, Value, codes,
};
use irglot_syntax::Diagnostics;

fn vector(values: &[i32]) -> Tensor {
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    Tensor::new(&[values.len() as i64], DType::INT32, &bytes).unwrap()
}

/// `@main(%x) { sum(%x + [1, 2], axis=[0]) }`
fn built() -> Module {
    let mut module = Module::new();
    let ty = module.add_type(Type::Tensor(TensorType::new(&[Dim::Int32(3), Dim::Any], DType::INT32)));
    let param = module.add_variable("the input", Some(ty));
    let args = [module.add_expr(ExprKind::Var(param)), module.add_constant(vector(&[1, 2]))];
    let shifted = module.add_call("add", &args, []).unwrap();
    let total = module.add_call("sum", &[shifted], [("axis", Value::List(vec![0.into()]))]).unwrap();
    module.define("main", Function::new(vec![param], total));
    module
}

fn type_of_main(module: &Module) -> String {
    module.type_to_text(module.type_of(module.function("main").unwrap()).unwrap())
}

#[test]
fn a_built_program_gets_spans_types_and_keeps_its_constant() {
    let mut diagnostics = Diagnostics::new();
    let mut module = built().with_spans("generated", &mut diagnostics);
    module.infer_types(&mut diagnostics);
    assert_eq!(diagnostics.iter().count(), 0);
    assert_eq!(type_of_main(&module), "fn (Tensor[(3, ?), int32]) -> Tensor[(2), int32]");

    let texts: Vec<&str> =
        module.exprs().map(|expr| module.source(expr).unwrap().slice(module.span(expr))).collect();
    assert!(texts.contains(&"add(%the_input, meta[relay.Constant][0])"), "{texts:?}");
    let constant = module.exprs().find_map(|expr| match module.kind(expr) {
        ExprKind::Constant(node) => module.constant(*node),
        _ => None,
    });
    assert_eq!(constant.unwrap().to_bytes(), [1, 0, 0, 0, 2, 0, 0, 0]);
}

#[test]
fn building_checks_operators_and_attributes() {
    let mut module = Module::new();
    assert_eq!(module.add_call("nn.rleu", &[], []).unwrap_err().help(), Some("did you mean `nn.relu`?"));
    assert_eq!(module.add_call("cast", &[], []).unwrap_err().message(), "the attribute `dtype` is required");
    assert!(Tensor::new(&[2], DType::INT32, &[0; 7]).is_none());
}

#[test]
fn parsing_into_a_module_sees_its_names_and_the_extra_metadata() {
    let mut module = valid("type Box[A] { Box(A) } def @wrap[A](%x: A) { Box(%x) }");
    let mut extra = Metadata::new();
    extra.add_constant(vector(&[1, 2, 3]));
    let own = built().to_text();
    let own = &own[own.find("#[metadata]").unwrap()..];
    let text =
        format!("def @main() {{ (@wrap(meta[relay.Constant][0]), Box(meta[relay.Constant][1])) }}\n{own}");

    let mut diagnostics = Diagnostics::new();
    irglot_relay::parse_into(&mut module, &source(&text), extra, &mut diagnostics);
    module.infer_types(&mut diagnostics);
    assert!(!diagnostics.has_errors());
    assert_eq!(type_of_main(&module), "fn () -> (Box[Tensor[(2), int32]], Box[Tensor[(3), int32]])");
}

#[test]
fn damaged_metadata_gets_a_located_error() {
    let text = built().to_text();
    let tensor = text.split('"').find(|part| part.starts_with("P6G0")).unwrap();
    let cases = [
        ("\"root\": 1,", "\"root\": 1", "expected `,` or `}`", "\""),
        ("\"root\": 1", "\"root\": 99", "index 99 is out of range", "{"),
        ("\"data\":\"0\"", "\"data\":\"1\"", "has 1 tensor", "{"),
        ("\"data\":[3]", "\"data\":[2]", "node 2 contains itself", "{"),
        (
            tensor,
            &tensor[..tensor.len() - 4],
            "has 6 bytes, but its shape needs 8",
            &tensor[..tensor.len() - 4],
        ),
        (tensor, "P6G0", "ends inside its header", "P6G0"),
        (tensor, "?", "is not base64", "?"),
        ("Constant][0]", "Constant][1]", "has only 1 object", "meta[relay.Constant][1]"),
    ];
    for (from, to, message, place) in cases {
        let damaged = text.replacen(from, to, 1);
        let (_, errors) = check(&damaged);
        let [error] = &errors[..] else { panic!("{errors:?} after {to}") };
        assert_eq!((error.code(), &damaged[error.span().range()]), (codes::METADATA, place));
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn the_view_has_an_op_for_each_call_and_a_value_for_each_name() {
    let text = "def @main(%c: bool, %x: Tensor[(2, 3), float32]) {
      let %loop = fn (%n: int32) -> int32 { %loop(%n) };
      let %y = if (%c) { %0 = sum(%x, axis=[1]); negative(%0) } else { %0 };
      (%y, %loop(1))
    }";
    let ir = valid(text).to_ir(&Arc::new(Context::new()), &source(text));
    let names: Vec<&str> = ir.walk().map(|op| op.name()).collect();
    let function = ["def", "fn", "call", "return", "let"];
    let rest = ["sum", "if", "negative", "return", "return", "let", "constant", "call", "tuple", "return"];
    assert_eq!(names, [&function[..], &rest].concat());

    let sum = ir.walk().find(|op| op.name() == "sum").unwrap();
    assert_eq!(sum.text(), "%0 = sum(%x, axis=[1])");
    assert_eq!(sum.parent().unwrap().symbol_name(), Some("main"));
    assert!(sum.attr("axis").is_some() && sum.attr("keepdims").is_some());
    let uses =
        |value: irglot_ir::Value| value.uses().map(|used| &text[used.span().range()]).collect::<Vec<_>>();
    assert_eq!(uses(sum.result(0)), ["%0", "%0"]);
    assert_eq!(uses(ir.walk().find(|op| op.name() == "let").unwrap().result(0)), ["%loop", "%loop"]);
}

#[test]
fn long_chains_need_no_deep_recursion() {
    let count = 10_000;
    let chain = |step: fn(usize) -> String| (0..count).map(step).collect::<String>();
    let bodies = [
        format!("%0 = %a;\n{} %{count}", chain(|i| format!("%{} = add(%{i}, %{i});\n", i + 1))),
        format!("let %v0 = %a;\n{} %v{count}", chain(|i| format!("let %v{} = negative(%v{i});\n", i + 1))),
        format!(
            "%0 = True;\n{} %{count}",
            chain(|i| format!("%{} = if (%{i}) {{ True }} else {{ False }};\n", i + 1))
        ),
        format!("%a{}", chain(|_| " + %a".to_owned())),
    ];
    for body in bodies {
        let text = format!("def @main(%a: int32) {{ {body} }}");
        let module = valid(&text);
        assert!(module.to_text().lines().count() > count);
        assert!(module.to_ir(&Arc::new(Context::new()), &source(&text)).op_count() > count);
    }
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    let chain = |count, step: fn(usize) -> String| (0..count).map(step).collect::<String>();
    let programs = [
        format!("%0 = 1;{} %60", chain(60, |i| format!("%{} = (%{i}, %{i});", i + 1))),
        format!(
            "%0 = 1;{} %5000",
            chain(5000, |i| format!("%{} = if (True) {{ %{i} }} else {{ 1 }};", i + 1))
        ),
        format!("{}1", "(".repeat(5000)),
    ];
    for text in programs {
        let (_, errors) = check(&text);
        assert_eq!(errors.iter().map(|error| error.code().as_str()).collect::<Vec<_>>(), ["limit"]);
    }
}
