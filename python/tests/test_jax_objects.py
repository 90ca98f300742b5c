"""`parse` of JAX's own objects and files."""

import subprocess
import sys
from pathlib import Path

import pytest

import irglot

FILES = Path(__file__).parents[2] / "tests" / "cli" / "bytecode"


def test_the_stages_of_a_function():
    jax = pytest.importorskip("jax")
    function = jax.jit(lambda x: jax.lax.sin(x))
    lowered = function.lower(1.0)
    for stage in (lowered, jax.export.export(function)(1.0)):
        (sine,) = irglot.parse(stage).walk("stablehlo.sine")
        assert "test_jax_objects.py" in sine.location
    compiled = irglot.parse(lowered.compile())
    assert compiled.language == "hlo" and list(compiled.walk("sine"))


def test_an_export_opens_without_jax():
    program = (
        "import irglot, sys; irglot.parse(open(sys.argv[1], 'rb').read()); assert 'jax' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, FILES / "sine.exported"], check=True)


def test_another_object_is_refused():
    with pytest.raises(TypeError, match="Lowered"):
        irglot.parse(object())
