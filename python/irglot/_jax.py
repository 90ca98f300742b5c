"""Reads JAX's objects, and runs a program on the user's own jax, which is imported only for that."""

from __future__ import annotations

import importlib
import inspect
import re
from collections.abc import Sequence
from typing import Any, Protocol


class Stage(Protocol):
    """JAX's `Lowered` or `Compiled`."""

    def as_text(self) -> str | None: ...


class Exported(Protocol):
    """What `jax.export.export` gives."""

    @property
    def mlir_module_serialized(self) -> bytes: ...


def program_of(source: Any) -> bytes:
    """The program in one of JAX's objects, with its locations. They are known by what they have."""
    if hasattr(source, "mlir_module_serialized"):
        return bytes(source.mlir_module_serialized)
    if not hasattr(source, "as_text"):
        wanted = "text, a path, or JAX's Lowered, Compiled or Exported"
        raise TypeError(f"expected {wanted}, not {type(source).__name__}")
    has_locations = "debug_info" in inspect.signature(source.as_text).parameters
    text = source.as_text(debug_info=True) if has_locations else source.as_text()
    if text is None:
        raise ValueError("this backend does not give the text of a compiled program")
    return str(text).encode()


def _jax() -> Any:
    try:
        importlib.import_module("jax.extend.backend")
    except ImportError as error:
        raise ImportError("running a program needs jax: pip install 'irglot[jax]'") from error
    return importlib.import_module("jax")


def lower(function: Any, arguments: Sequence[Any]) -> str:
    """The StableHLO of a Python function, with a parameter for every array in its arguments."""
    return str(_jax().jit(function, keep_unused=True).lower(*arguments).as_text(debug_info=True))


def _hlo_to_stablehlo(text: str) -> str:
    """jaxlib compiles only StableHLO. Its reader of HLO has no public name, and moves between releases."""
    jaxlib = importlib.import_module("jaxlib._jax")
    reader = jaxlib if hasattr(jaxlib, "hlo_module_from_text") else importlib.import_module("jaxlib._hlo")
    computation = reader.XlaComputation(reader.hlo_module_from_text(text).as_serialized_hlo_module_proto())
    return str(jaxlib.mlir.xla_computation_to_mlir_module(computation))


def run(text: str, arguments: Sequence[Any]) -> list[Any]:
    """The results of StableHLO or HLO on the default device. The arguments are copied, so none is donated."""
    jax = _jax()
    text = _hlo_to_stablehlo(text) if text.startswith("HloModule") else text
    if re.search(r"mhlo\.num_(partitions|replicas) = (?!1 )", text):
        raise ValueError(
            "this program is for several devices: run the text of `irglot.probe` as you run the original"
        )
    device = jax.local_devices()[0]
    executable = device.client.compile_and_load(text, [device], jax.extend.backend.get_compile_options(1, 1))
    arrays = [jax.device_put(jax.numpy.array(array), device) for array in jax.tree.leaves(arguments)]
    return list(executable.execute(arrays))
