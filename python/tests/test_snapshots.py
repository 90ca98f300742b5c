from pathlib import Path

import numpy as np

import irglot

FILES = Path(__file__).parents[2] / "tests/cli/protobuf"


def test_the_arguments_of_a_snapshot_are_arrays():
    snapshot = irglot.parse(FILES / "unoptimized-snapshot.pb")
    [(x, mask, small, half)] = snapshot.arguments
    assert x.dtype == np.float32 and np.array_equal(x, np.arange(10).reshape(2, 5))
    assert mask.dtype == bool and np.array_equal(mask, x % 3 == 0)
    assert (small.tolist(), half.tolist(), snapshot.result) == ([-8, 7, -1], 1.5, None)


def test_a_snapshot_has_its_result():
    snapshot = irglot.parse((FILES / "snapshot.pbtxt").read_text())
    assert snapshot.result.tolist() == [[2, -np.inf], [5, 8]]


def test_a_protobuf_has_its_weights_and_its_buffer_assignment():
    module = irglot.parse((FILES / "weights.pb").read_bytes())
    assert module.arguments is None
    assert np.array_equal(module.walk("constant")[0].attributes["value"], np.arange(1100) % 7)
    report = irglot.memory(FILES / "dump")
    assert (report["exact"], report["peak_bytes"]) == (True, 44)
