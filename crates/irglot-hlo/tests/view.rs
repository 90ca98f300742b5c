//! The typed view, and the same module as the shared IR.

use std::sync::Arc;

use irglot_hlo::{Dim, ElementType, Instruction, Module, Opcode, Placement, Syntax};
use irglot_syntax::{Diagnostics, Source};

const TEXT: &str = r#"HloModule view, num_partitions=8
FileNames 1 "a.py" FunctionNames 1 "outer" 2 "inner"
FileLocations 1 {file_name_id=1 function_name_id=1 line=3} 2 {file_name_id=1 function_name_id=2 line=9}
StackFrames 1 {file_location_id=1 parent_frame_id=1} 2 {file_location_id=2 parent_frame_id=2}
sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = add(a, b) }
ENTRY main {
  %x = f32[4,<=2]{0,1:S(1)} parameter(0), sharding={devices=[4,2]<=[2,4]T(1,0)}
  k = s8[2] constant({-3, 4}), metadata={op_name="a\tb" stack_frame_id=2}, backend_config={"n":1}
  counted = f32[4,2] all-reduce(x), replica_groups=[4,2]<=[2,4]T(1,0), to_apply=sum
  ROOT meshed = f32[4,2] all-reduce(counted), replica_groups=mesh['a'=4,'b'=2] {'a':(2)2}, to_apply=sum
}"#;

fn read(text: &str) -> (Module, Diagnostics) {
    let mut diagnostics = Diagnostics::new();
    (irglot_hlo::parse(Arc::new(Source::new("a.hlo", text)), Syntax::Any, &mut diagnostics), diagnostics)
}

fn named<'m>(module: &'m Module, name: &str) -> Instruction<'m> {
    module.instructions().find(|instruction| instruction.name() == name).unwrap()
}

#[test]
fn shapes_and_shardings() {
    let (module, _) = read(TEXT);
    let x = named(&module, "x");
    assert_eq!((x.opcode(), x.parameter_number()), (Opcode::Parameter, Some(0)));
    assert_eq!(x.shape().element_type(), Some(ElementType::F32));
    assert_eq!(x.shape().dims(), Some(&[Dim::Known(4), Dim::Bounded(2)][..]));
    assert_eq!((x.shape().minor_to_major(), x.shape().memory_space()), (Some(vec![0, 1]), 1));
    let Placement::Tiled(tiling) = x.sharding().unwrap().placement() else { panic!("not tiled") };
    assert_eq!(tiling.devices.iter().collect::<Vec<_>>(), [0, 4, 1, 5, 2, 6, 3, 7]);
}

#[test]
fn replica_groups_are_spelt_out_on_demand() {
    let (module, _) = read(TEXT);
    let groups = |name| {
        named(&module, name).replica_groups().unwrap().groups().map(Vec::from_iter).collect::<Vec<_>>()
    };
    assert_eq!(groups("counted"), [[0, 4], [1, 5], [2, 6], [3, 7]]);
    assert_eq!(groups("meshed"), [[0, 2], [1, 3], [4, 6], [5, 7]]);
}

#[test]
fn constants_metadata_and_frames() {
    let (module, _) = read(TEXT);
    let k = named(&module, "k");
    assert_eq!([0, 1, 2].map(|at| k.literal().unwrap().element(at)), [Some(-3.0), Some(4.0), None]);
    assert_eq!(k.backend_config(), Some(&br#"{"n":1}"#[..]));
    let metadata = k.metadata().unwrap();
    assert_eq!(metadata.string("op_name").as_deref(), Some("a\tb"));
    let frame = module.stack_frame(metadata.integer("stack_frame_id").unwrap().into()).unwrap();
    assert_eq!((frame.function.as_str(), frame.line, frame.parent), ("inner", 9, Some(1)));
    assert_eq!(module.stack_frame(1).unwrap().parent, None);
}

#[test]
fn the_shared_ir_has_names_spans_and_symbols() {
    let (module, _) = read(TEXT);
    let symbols: Vec<_> = module.ir().body().ops().map(|op| (op.name(), op.symbol_name())).collect();
    assert_eq!(symbols, [("computation", Some("sum")), ("computation", Some("main"))]);
    let root = module.entry().unwrap().root().unwrap();
    assert_eq!(root.called_computations().map(|callee| callee.name()).collect::<Vec<_>>(), ["sum"]);
    let (op, context) = (root.op(), module.ir().context());
    assert_eq!((op.name(), module.source().slice(op.operand_spans()[0])), ("all-reduce", "counted"));
    assert!(op.text().starts_with("ROOT meshed") && op.text().ends_with("to_apply=sum"));
    assert_eq!(op.attr("to_apply"), Some(context.symbol_attr("sum")));
    assert_eq!(op.attr("root"), Some(context.unit_attr()));
}

#[test]
fn an_error_leaves_the_outline() {
    let (module, diagnostics) =
        read("ENTRY e {\n a = f32[] parameter(0)\n b = f32[] oops(a)\n c = negate(b)\n}");
    assert_eq!(diagnostics.error_count(), 1);
    let opcodes: Vec<_> = module.instructions().map(Instruction::opcode).collect();
    assert_eq!(opcodes, [Opcode::Parameter, Opcode::Invalid, Opcode::Negate]);
}

#[test]
fn extreme_input_meets_a_limit() {
    let doubling: String = (1..40).map(|n| format!("t{n} = tuple(t{0}, t{0})\n", n - 1)).collect();
    let axes: Vec<String> = (0..300).map(|n| format!("'{n}'=1")).collect();
    let bodies = [
        format!("t0 = f32[] parameter(0)\n{doubling}"),
        format!("a = {}f32[]{} parameter(0)", "(".repeat(5000), ")".repeat(5000)),
        format!("a = f32[] parameter(0), sharding={{mesh[{}], replicated}}", axes.join(",")),
        "a = f32[8] parameter(0), sharding={devices=[2000,3000]<=[2000,3000]T(1,0) last_tile_dim_replicate}"
            .to_owned(),
    ];
    for body in bodies {
        let (_, diagnostics) = read(&format!("ENTRY e {{\n{body}\n}}"));
        assert_eq!(diagnostics.iter().map(|found| found.code().as_str()).collect::<Vec<_>>(), ["limit"]);
    }
}
