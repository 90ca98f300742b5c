"""Reads, checks and prints compiler IR text: MLIR, XLA HLO, TVM Relay and Alive."""

from __future__ import annotations

import json
import os
import shutil
import sysconfig
from collections.abc import Iterable
from typing import Any

from . import _native
from ._native import Block, Diagnostic, Document, Op, Proof, Type, Value

__all__ = [
    "Block",
    "Diagnostic",
    "Document",
    "Error",
    "Op",
    "Proof",
    "Type",
    "Value",
    "diff",
    "parse",
    "prove",
    "stats",
]


class Error(Exception):
    """The input has errors. The message shows them with their source lines."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__("\n\n".join(str(found) for found in diagnostics if found.severity == "error"))
        self.diagnostics = diagnostics


def parse(
    source: str | bytes | os.PathLike[str],
    *,
    language: str | None = None,
    syntax_only: bool = False,
    strict: bool = False,
    dialects: Iterable[str | os.PathLike[str]] = (),
    allow_errors: bool = False,
) -> Document:
    """Parses and verifies text, or the file at a path.

    A string is a path only if it is one line and such a file exists. Raises `Error` unless `allow_errors`
    is set, in which case the document holds what could be read.
    """
    settings = (language, syntax_only, strict, [os.fspath(path) for path in dialects])
    if isinstance(source, os.PathLike) or (
        isinstance(source, str) and "\n" not in source and os.path.isfile(source)
    ):
        document = _native.parse_file(os.fspath(source), settings)
    else:
        document = _native.parse_bytes(source.encode() if isinstance(source, str) else source, settings)
    if not allow_errors and any(found.severity == "error" for found in document.diagnostics):
        raise Error(document.diagnostics)
    return document


def _document(source: Document | str | bytes | os.PathLike[str]) -> Document:
    return source if isinstance(source, Document) else parse(source)


def stats(source: Document | str | bytes | os.PathLike[str]) -> dict[str, Any]:
    """Op counts, constant bytes, FLOPs and collectives, with the fields of `irglot stats --format json`."""
    return dict(json.loads(_native.stats(_document(source))))


def diff(
    before: Document | str | bytes | os.PathLike[str], after: Document | str | bytes | os.PathLike[str]
) -> dict[str, Any]:
    """What changed, with the fields of `irglot diff --format json`."""
    return dict(json.loads(_native.diff(_document(before), _document(after))))


def prove(
    source: str | bytes | os.PathLike[str],
    *,
    max_width: int = 64,
    timeout: float = 30.0,
    solver: str | None = None,
) -> list[Proof]:
    """Proves or refutes each Alive transformation. `timeout` is in seconds, for each.

    The solver is the one named, or the z3 that `irglot[prove]` installs, or the first on PATH.
    """
    solver = solver or shutil.which("z3", path=sysconfig.get_path("scripts"))
    return _native.prove(parse(source, language="alive", syntax_only=True), max_width, timeout, solver)
