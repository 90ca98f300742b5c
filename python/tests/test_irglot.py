import subprocess
import sys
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
        f = 1208925819614629174706176 : i128, g = affine_map<(i) -> (i)>} : () -> ()"""
    attributes = irglot.parse(text).walk("t.op")[0].attributes
    assert attributes.pop("d").shape == (None, 4)
    assert attributes == {
        "a": [1, 2.5, True, "x"],
        "b": {"c": [1, -2]},
        "e": True,
        "f": 2**80,
        "g": "affine_map<(d0) -> (d0)>",
    }


@pytest.mark.parametrize(
    "constant, expected",
    [
        ("dense<[[1, -2], [3, 4]]> : tensor<2x2xi16>", np.array([[1, -2], [3, 4]], np.int16)),
        ("dense<[-3, 7]> : tensor<2xi4>", np.array([-3, 7], np.int64)),
        ("dense<[true, false]> : tensor<2xi1>", np.array([True, False])),
        ("dense<[1.5, -2.0]> : tensor<2xbf16>", np.array([1.5, -2], np.float32)),
        ('dense<"0x0000803F00000040"> : tensor<2xf32>', np.array([1, 2], np.float32)),
        ("dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>", np.array([1 + 2j] * 2, np.complex64)),
    ],
)
def test_constants_are_arrays(constant, expected):
    actual = irglot.parse(f'"t.op"() {{value = {constant}}} : () -> ()').walk("t.op")[0].attributes["value"]
    np.testing.assert_array_equal(actual, expected, strict=True)


def test_a_splat_takes_no_memory():
    document = irglot.parse("%0 = arith.constant dense<0.5> : tensor<1000000x1000000xf32>")
    assert document.walk("arith.constant")[0].attributes["value"][999_999, 7] == 0.5


def test_errors_carry_their_diagnostics():
    text = "%0 = arith.constant 1 : i32\n%1 = arith.adid %0, %0 : i32"
    with pytest.raises(irglot.Error, match="did you mean `arith.addi`") as raised:
        irglot.parse(text)
    assert [(it.code, it.line, it.column) for it in raised.value.diagnostics] == [("mlir/unknown-op", 2, 6)]
    assert len(irglot.parse(text, allow_errors=True).walk("arith.constant")) == 1
    with pytest.raises(FileNotFoundError):
        irglot.parse(Path("no-such-file.mlir"))


def test_prints_counts_and_compares_hlo():
    text = "ENTRY e {\n a = f32[2,3] parameter(0)\n ROOT d = f32[2,2] dot(a, a), %s\n}"
    text %= "lhs_contracting_dims={1}, rhs_contracting_dims={1}"
    document = irglot.parse(text)
    assert document.language == "hlo"
    assert "ROOT %d = f32[2,2]{1,0} dot(%a, %a)" in document.print()
    assert irglot.stats(document)["dot_flops"] == 2 * 2 * 2 * 3
    changes = irglot.diff(document, text.replace("ROOT", "n = f32[2,3] negate(a)\n ROOT"))
    assert (changes["added"], changes["removed"], changes["changed"]) == (1, 0, 0)


def test_proves_and_refutes():
    right, wrong = irglot.prove(
        "Name: right\n%r = mul i32 %x, 2\n=>\n%r = shl %x, 1\n\n"
        "Name: wrong\n%r = udiv i8 %x, 2\n=>\n%r = ashr %x, 1"
    )
    assert (right.name, right.verdict, wrong.verdict) == ("right", "correct", "incorrect")
    assert "%x" in wrong.counterexample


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


def test_the_command_runs():
    done = subprocess.run([sys.executable, "-m", "irglot", "check", EXAMPLES], capture_output=True, text=True)
    assert done.returncode == 0 and "0 errors" in done.stderr
