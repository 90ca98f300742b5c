import re
from pathlib import Path

import numpy as np
import pytest

import irglot

jax = pytest.importorskip("jax")
jnp, lax = jax.numpy, jax.lax


def in_a_loop(x):
    return lax.scan(lambda rest, step: (rest - step, jnp.log(rest)), jnp.float32(2.5), x)[1] / 0 * 0


def in_a_branch(x):
    return lax.switch((x[0] > 0).astype(int), [jnp.sqrt, jax.jit(lambda y: jnp.log(-y))], x) + jnp.sqrt(-x)


def in_a_condition(x):
    return jnp.log(-lax.while_loop(lambda y: jnp.sqrt(y[0]) >= 0, lambda y: y - 0.4, x) - 5)


def chosen(x):
    return jnp.where(x > 5, jnp.nan, x) + jnp.sqrt(-x)


def programs(function, *arguments):
    lowered = jax.jit(function).lower(*arguments)
    return lowered.as_text(), lowered.as_text("hlo")


@pytest.mark.parametrize(
    "function, name", [(in_a_loop, "log"), (in_a_branch, "log"), (in_a_condition, "sqrt"), (chosen, "sqrt")]
)
def test_finds_the_first_nan(function, name):
    x = jnp.ones(4)
    for text in programs(function, x):
        op, line = irglot.first_nan(text, x)
        assert op.name.split(".")[-1] == name and op.line == line
        assert name in text.splitlines()[line - 1]


def test_a_constant_nan_counts_once_it_is_chosen():
    for text in programs(chosen, jnp.ones(4)):
        assert irglot.first_nan(text, jnp.full(4, 6.0, "float32")).op.name.endswith("select")


def test_the_results_stay():
    x = jnp.arange(4.0)
    for function in (in_a_loop, in_a_branch, in_a_condition):
        for text in programs(function, x):
            result, _ = irglot._jax.run(irglot.probe(text), [x])
            np.testing.assert_allclose(result, function(x), rtol=1e-6)


def test_infinities_count_only_on_request():
    def overflow(x):
        return jnp.max(x * 1e4).astype("float16")

    for text in programs(overflow, jnp.ones(2)):
        assert irglot.first_nan(text, jnp.array([1.0, 9.0])) is None
        assert irglot.first_nan(text, jnp.array([1.0, 2.0]), inf=True) is None
        assert irglot.first_nan(text, jnp.array([1.0, 9.0]), inf=True).op.name.endswith("convert")


def test_takes_a_function_and_its_trees():
    op, _ = irglot.first_nan(lambda unused, pair: pair["a"] / pair["b"], 1.0, {"a": 0.0, "b": 0.0})
    assert op.name == "stablehlo.divide" and "test_first_nan.py:" in op.source
    assert irglot.first_nan(jnp.exp, np.float32("nan")).op.name == "func.func"


def test_the_manual(tmp_path, capsys):
    manual = (Path(__file__).parents[2] / "docs/models.md").read_text()
    script = tmp_path / "example.py"
    script.write_text(re.search(r"```python\n([^`]*first_nan[^`]*)```", manual)[1])
    exec(compile(script.read_text(), script, "exec"), {})
    assert re.fullmatch(r"stablehlo.sqrt .*example.py:4\n", capsys.readouterr().out)
