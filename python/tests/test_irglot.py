import multiprocessing
import pickle
import re
import subprocess
import sys
import sysconfig
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import irglot

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_walks_functions_operands_and_users():
    document = irglot.parse(EXAMPLES / "attention.mlir")
    assert [function.symbol for function in document.functions] == ["main", "softmax"]
    [dot] = document.walk("stablehlo.dot_general")
    assert [operand.shape for operand in dot.operands] == [(128, 64), (128, 64)]
    assert str(dot.results[0].type.element) == "f32"
    [call] = dot.results[0].users
    assert (call.name, call.attributes, call.line) == ("func.call", {"callee": "@softmax"}, 5)
    assert call.operands[0].op == dot
    assert call.parent.regions[0][0].arguments[0].name == "%query"


def test_attributes_are_plain_values():
    text = """"t.op"() {a = [1, 2.5, true, "x"], b = {c = array<i32: 1, -2>}, d = tensor<?x4xi8>, e,
        f = 1208925819614629174706176 : i128, g = affine_map<(i) -> (i)>, h = array<f32: -0.5>,
        i = array<i1: true>, j = #stablehlo<precision HIGH>,
        k = dense_resource<__elided__> : tensor<2xf32>} : () -> ()"""
    attributes = irglot.parse(text).walk("t.op")[0].attributes
    assert attributes.pop("d").shape == (None, 4)
    assert attributes == {
        "a": [1, 2.5, True, "x"],
        "b": {"c": [1, -2]},
        "e": True,
        "f": 2**80,
        "g": "affine_map<(d0) -> (d0)>",
        "h": [-0.5],
        "i": [True],
        "j": "HIGH",
        "k": "dense_resource<__elided__> : tensor<2xf32>",
    }


def test_a_dialects_attribute_has_named_fields():
    [dot] = irglot.parse(EXAMPLES / "attention.mlir").walk("stablehlo.dot_general")
    assert dot.attributes["dot_dimension_numbers"] == {
        "lhs_batching_dimensions": [],
        "rhs_batching_dimensions": [],
        "lhs_contracting_dimensions": [1],
        "rhs_contracting_dimensions": [1],
    }


def test_walks_hlo_and_relay():
    text = 'ENTRY e { ROOT c = s32[2,1] constant({{1}, {2}}), metadata={op_name="jit(f)/c"} }'
    [constant] = irglot.parse(text).walk("constant")
    assert constant.attributes["value"].tolist() == [[1], [2]]
    assert 'op_name="jit(f)/c"' in constant.location
    [convolution] = irglot.parse(EXAMPLES / "classifier.relay").walk("nn.conv2d")
    assert convolution.results[0].shape == (1, 16, 32, 32)
    [dynamic] = irglot.parse("def @f(%x: Tensor[(?, 2), int8]) { abs(%x) }").walk("abs")
    assert dynamic.results[0].shape == (None, 2)
    assert convolution.attributes["kernel_size"] == [3, 3]


def test_follows_branches_and_compares_types_across_documents():
    text = "func.func @f(%a: i8) {\n cf.br ^next(%a : i8)\n^next(%b: i8):\n return\n}"
    [branch], [other] = (irglot.parse(text).walk("cf.br") for _ in range(2))
    assert [argument.name for argument in branch.successors[0].arguments] == ["%b"]
    assert branch != other and len({branch.operands[0].type, other.operands[0].type}) == 1


def test_reads_paths_with_their_project(tmp_path):
    (tmp_path / "irglot.toml").write_text('dialects = ["toy.dialect"]')
    (tmp_path / "toy.dialect").write_text("notation 1\ndialect toy\nop nop\n  syntax attr-dict\n")
    (tmp_path / "a.mlir").write_text("toy.nop")
    assert not irglot.parse(str(tmp_path / "a.mlir")).walk("toy.nop")[0].is_opaque
    assert irglot.parse("toy.nop").walk("toy.nop")[0].is_opaque
    assert not irglot.parse(b"toy.nop", dialects=[tmp_path / "toy.dialect"]).walk("toy.nop")[0].is_opaque
    with pytest.raises(FileNotFoundError) as raised:
        irglot.parse("missing.mlir")
    assert raised.value.filename == "missing.mlir"
    with pytest.raises(TypeError, match="not int"):
        irglot.parse(1)


@pytest.mark.parametrize(
    "constant, expected",
    [
        ("dense<[[1, -2], [3, 4]]> : tensor<2x2xi16>", np.array([[1, -2], [3, 4]], np.int16)),
        ("dense<[-3, 7]> : tensor<2xi4>", np.array([-3, 7], np.int8)),
        ("dense<[-3, 7]> : tensor<2xi33>", np.array([-3, 7], np.int64)),
        ("dense<[-3, 7]> : tensor<2xi128>", np.array([-3, 7], object)),
        ("dense_resource<weights> : tensor<2xbf16>", np.array([1.5, -2], np.float32)),
        ("dense<[true, false]> : tensor<2xi1>", np.array([True, False])),
        ("dense<[1.5, -2.0]> : tensor<2xbf16>", np.array([1.5, -2], np.float32)),
        ('dense<"0x0000803F00000040"> : tensor<2xf32>', np.array([1, 2], np.float32)),
        ("dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>", np.array([1 + 2j] * 2, np.complex64)),
    ],
)
def test_constants_are_arrays(constant, expected):
    resources = '{-# dialect_resources: { builtin: { weights: "0x04000000C03F00C0" } } #-}'
    document = irglot.parse(f'"t.op"() {{value = {constant}}} : () -> ()\n{resources}')
    actual = document.walk("t.op")[0].attributes["value"]
    np.testing.assert_array_equal(actual, expected, strict=True)


def test_a_splat_takes_no_memory():
    document = irglot.parse("%0 = arith.constant dense<0.5> : tensor<1000000x1000000xf32>")
    assert document.walk("arith.constant")[0].attributes["value"][999_999, 7] == 0.5
    too_large = "dense<1> : tensor<4000000000x4000000000xi8>"
    assert (
        irglot.parse(f'"t.op"() {{a = {too_large}}} : () -> ()').walk("t.op")[0].attributes["a"] == too_large
    )


def test_errors_carry_their_diagnostics():
    text = "%0 = arith.constant 1 : i32\n%1 = arith.adid %0, %0 : i32"
    with pytest.raises(irglot.Error, match="did you mean `arith.addi`") as raised:
        irglot.parse(text)
    assert [(it.code, it.line, it.column) for it in raised.value.diagnostics] == [("mlir/unknown-op", 2, 6)]
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics
    partial = irglot.parse(text, allow_errors=True)
    assert len(partial.walk("arith.constant")) == 1
    with pytest.raises(irglot.Error, match="arith.adid"):
        partial.print()


def test_prints_counts_and_compares_hlo():
    text = "ENTRY e {\n a = f32[2,3] parameter(0)\n ROOT d = f32[2,2] dot(a, a), %s\n}"
    text %= "lhs_contracting_dims={1}, rhs_contracting_dims={1}"
    document = irglot.parse(text)
    assert document.language == "hlo"
    assert "ROOT %d = f32[2,2]{1,0} dot(%a, %a)" in document.print()
    assert irglot.print(text) == document.print()
    assert irglot.stats(document)["dot_flops"] == 2 * 2 * 2 * 3
    changes = irglot.diff(document, text.replace("ROOT", "n = f32[2,3] negate(a)\n ROOT"))
    assert (changes["added"], changes["removed"], changes["changed"]) == (1, 0, 0)


def test_proves_and_refutes():
    right, wrong = irglot.prove(
        "Name: right\n%r = mul i32 %x, 2\n=>\n%r = shl %x, 1\n\n"
        "Name: wrong\n%r = udiv i8 %x, 2\n=>\n%r = ashr %x, 1"
    )
    assert (right.name, right.verdict, wrong.verdict) == ("right", "correct", "incorrect")
    assert int(wrong.counterexample["%x"]) not in range(128)


def test_proves_under_the_rules_that_are_asked_for():
    document = irglot.parse("%r = mul i4 %x, 2\n=>\n%r = add %x, %x")
    assert irglot.prove(document)[0].verdict == "incorrect"
    assert irglot.prove(document, undef_inputs=False)[0].verdict == "correct"
    with pytest.raises(ValueError, match="only Alive"):
        irglot.prove("HloModule m\nENTRY e {\n  ROOT a = f32[] parameter(0)\n}")
    with pytest.raises(irglot.Error, match="no `@src`"):
        irglot.prove(irglot.parse(EXAMPLES / "saxpy.mlir"))
    with pytest.raises(irglot.Error):
        irglot.prove(irglot.parse("Pre: oops(\n%r = add %x, 0\n=>\n%r = %x", allow_errors=True))


def test_proves_llvm_ir_and_mlir(tmp_path):
    llvm = "define i8 @{}(i8 %x) {{\n  %r = {}\n  ret i8 %r\n}}\n".format
    [proof] = irglot.prove(llvm("src", "udiv i8 %x, 2") + llvm("tgt", "ashr i8 %x, 1"))
    assert (proof.name, proof.line, proof.verdict) == ("src", 1, "incorrect")
    assert int(proof.counterexample["%x"]) < 0

    (tmp_path / "after.ll").write_text(llvm("f", "add i8 %x, 1"))
    [proof] = irglot.prove(llvm("f", "udiv i8 %x, 0"), tmp_path / "after.ll")
    assert (proof.verdict, proof.vacuous) == ("correct", True)

    mlir = "func.func @f(%x: i4) -> i4 {{\n  %r = arith.{} %x, %x : i4\n  return %r : i4\n}}\n".format
    assert irglot.prove(irglot.parse(mlir("andi")), mlir("ori"))[0].verdict == "correct"
    assert irglot.prove(mlir("andi"), mlir("xori"))[0].verdict == "incorrect"
    with pytest.raises(irglot.Error, match="no instruction"):
        irglot.prove(llvm("src", "udvi i8 %x, 2") + llvm("tgt", "lshr i8 %x, 1"))


def test_other_threads_run_during_a_parse():
    text = "".join(f'"t.op"() : () -> tensor<{size}xf32>\n' for size in range(100_000)).encode()
    interval = sys.getswitchinterval()
    # With this interval a thread that holds the GIL is never asked to give it up.
    sys.setswitchinterval(1000)
    try:
        parsing = threading.Thread(target=irglot.parse, args=[text])
        parsing.start()
        time.sleep(0)
        assert parsing.is_alive()
        parsing.join()
    finally:
        sys.setswitchinterval(interval)


def count_ops(text):
    return len(irglot.parse(text).walk())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_parses_after_its_parent_has():
    text = "".join(f"%{name} = arith.constant 1 : i32\n" for name in range(100_000))
    count = count_ops(text)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_ops, [text]).get(timeout=300) == count


def test_the_command_runs():
    command = Path(sysconfig.get_path("scripts"), "irglot")
    done = subprocess.run([command, "check", EXAMPLES], capture_output=True, text=True)
    assert done.returncode == 0 and "0 errors" in done.stderr


def test_the_stubs_match_the_module():
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "irglot._native"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_the_readmes_example_answers_its_question(capsys):
    """JAX is too large for the tests to install, so a dump stands in for the lines that make one."""
    example = re.search(r"```python\n(.*?)```", (EXAMPLES.parent / "README.md").read_text("utf-8"), re.S)[1]
    exec(example[example.index("for ") :], {"module": irglot.parse(EXAMPLES / "attention.mlir")})
    assert capsys.readouterr().out == "[(128, 64), (128, 64)] -> (128, 128)\n"


MLP = EXAMPLES / "mlp"


def test_memory_is_exact_from_a_folder_and_estimated_from_text():
    exact = irglot.memory(MLP / "before")
    [module] = (MLP / "before").glob("*optimizations.txt")
    estimate = irglot.memory(module.read_text())
    assert (exact["exact"], estimate["exact"]) == (True, False)
    assert exact["live"][0]["bytes"] == estimate["live"][0]["bytes"] == 512 * 512 * 4
    with pytest.raises(ValueError, match="scheduled"):
        irglot.memory(EXAMPLES / "saxpy.mlir")
    with pytest.raises(ValueError, match="jit_step"):
        irglot.memory(MLP / "before", module="jit_other")


def test_a_cost_diff_names_the_line():
    dearest = irglot.diff(MLP / "before", MLP / "after", cost=True)["changes"][0]
    assert (dearest["op"], dearest["source"]) == ("all-to-all", "mlp.py:17")


def test_finds_ops_with_their_stacks_and_callees():
    [module] = (MLP / "before").glob("*optimizations.txt")
    [fusion] = irglot.find(module, "fusion", source="mlp.py:18")
    assert (fusion.source, fusion.op_name) == ("mlp.py:18", "jit(step)/dot_general")
    assert fusion.stack[:2] == [("mlp.py", 18, "layer"), ("mlp.py", 22, "step")]
    assert [op.name for op in fusion.callees[0].walk("dot")] == ["dot"]
    assert "fusion_config" in fusion.backend_config.keys()
    assert irglot.stats(irglot.slice(fusion, depth=0))["dot_flops"] == 2 * 128 * 512 * 512
    assert irglot.slice(module, name=fusion.results[0].name) == irglot.slice(module, line=fusion.line)


def test_values_have_layouts_and_sizes():
    [parameter] = irglot.find("ENTRY e { p = f32[8,2]{1,0:T(8,128)S(1)} parameter(0) }", "parameter")
    [value] = parameter.results
    assert value.layout == irglot.Layout((1, 0), ((8, 128),), 1)
    assert (value.nbytes, value.padded_nbytes) == (64, 4096)


def test_passes_blame_and_give_their_dumps():
    [blamed] = log = irglot.passes(EXAMPLES / "passes.log", blame="scf.for")
    assert blamed["pass"] == "lower-affine"
    assert len(log.dump(blamed["index"]).walk("scf.for")) == 1
    assert log.diff(blamed["index"])["added"] > 0
    assert [row["index"] for row in irglot.passes(EXAMPLES / "passes.log", changed=True)] == [1, 6, 10, 11]
    with pytest.raises(IndexError):
        log.dump(99)


def test_format_changes_white_space():
    assert irglot.format("module {\n%a  =  toy.pair %b,%c\n}") == "module {\n  %a = toy.pair %b, %c\n}"
