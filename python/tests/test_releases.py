import pytest

import irglot

OLD = """func.func @f(%left: f32) -> f32 {
  %larger = arith.maxf %left, %left : f32  // kept
  return %larger : f32
}
"""


def test_upgrade_edits_only_what_changed(tmp_path):
    path = tmp_path / "old.mlir"
    path.write_text(OLD)
    assert irglot.upgrade(path) == irglot.upgrade(OLD, llvm=16) == OLD.replace("maxf", "maximumf")
    assert path.read_text() == OLD


def test_a_named_release_is_held_to():
    assert irglot.parse(OLD, llvm=16).walk("arith.maximumf")
    for call in (irglot.parse, irglot.upgrade):
        with pytest.raises(irglot.Error, match="maxf"):
            call(OLD, llvm=22)
    with pytest.raises(ValueError, match="13"):
        irglot.parse(OLD, llvm=5)
    with pytest.raises(ValueError, match="writes LLVM 22 and LLVM 24"):
        irglot.upgrade(OLD, to=17)
