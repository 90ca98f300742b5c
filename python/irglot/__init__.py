"""Reads, checks and prints compiler IR text: MLIR, XLA HLO, TVM Relay and Alive."""

from __future__ import annotations

import json
import os
import re
import shutil
import sysconfig
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Union

from . import _jax, _native
from ._native import Block, Document, Op, Type, Value
from ._passes import Passes, passes
from ._records import Diagnostic, Error, Frame, Layout, Proof

# Without `format`, `print` and `slice`, which would hide Python's own.
__all__ = [
    "Block",
    "Diagnostic",
    "Document",
    "Error",
    "FirstNan",
    "Frame",
    "Layout",
    "Op",
    "Passes",
    "Proof",
    "Type",
    "Value",
    "convert",
    "diff",
    "find",
    "first_nan",
    "memory",
    "parse",
    "passes",
    "probe",
    "prove",
    "stats",
    "upgrade",
]

__version__: str = _native.VERSION

_Source = Union[str, bytes, "os.PathLike[str]"]
_Program = Union[_Source, bytearray, _jax.Stage, _jax.Exported]

_FILE_NAME = re.compile(r"\S+\.(mlir|mlirbc|ll|hlo|relay|rly|opt|txt|pb|pbtxt|gz|zst)")


def _is_path(text: str) -> bool:
    return "\n" not in text and (os.path.isfile(text) or _FILE_NAME.fullmatch(text) is not None)


def _paths(dialects: Iterable[str | os.PathLike[str]]) -> list[str]:
    if isinstance(dialects, (str, os.PathLike)):
        raise TypeError("`dialects` is a list of paths, not one path")
    return [os.fspath(path) for path in dialects]


def parse(
    source: _Program,
    *,
    language: str | None = None,
    llvm: int | None = None,
    syntax_only: bool = False,
    strict: bool = False,
    dialects: Iterable[str | os.PathLike[str]] = (),
    allow_errors: bool = False,
) -> Document:
    """Parses and verifies text, the file at a path, or JAX's `Lowered`, `Compiled` or `Exported`.

    A string is a path if it names a file, or is one word with an extension such as `.mlir`. Bytes are
    always a file's content. Raises `Error` unless `allow_errors` is set, in which case the document holds
    what could be read.
    """
    settings = (language, syntax_only, strict, _paths(dialects), llvm)
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
        document = _native.parse_file(os.fspath(source), settings)
    elif isinstance(source, str):
        document = _native.parse_bytes(source.encode(errors="surrogateescape"), settings)
    elif isinstance(source, (bytes, bytearray)):
        document = _native.parse_bytes(bytes(source), settings)
    else:
        document = _native.parse_bytes(_jax.program_of(source), settings)
    if not allow_errors:
        _refuse_errors(document.diagnostics)
    return document


def _refuse_errors(diagnostics: list[Diagnostic]) -> None:
    if any(found.severity == "error" for found in diagnostics):
        raise Error(diagnostics)


def _document(source: Document | _Program) -> Document:
    return source if isinstance(source, Document) else parse(source)


def print(
    source: Document | _Program,
    *,
    generic: bool = False,
    debuginfo: bool = False,
    elide_constants: bool = False,
) -> str:
    """The canonical text, as `Document.print` gives it."""
    return _document(source).print(generic=generic, debuginfo=debuginfo, elide_constants=elide_constants)


def stats(source: Document | _Program) -> dict[str, Any]:
    """Op counts, constant bytes, FLOPs and collectives, with the fields of `irglot stats --format json`."""
    return dict(json.loads(_native.stats(_document(source))))


def _with_buffer_assignment(source: Document | _Program, module: str | None) -> Document:
    """A program, or one module of an XLA dump folder, with the buffer assignment beside its file."""
    if not isinstance(source, (str, os.PathLike)):
        return _document(source)
    if os.path.isdir(source):
        modules = _native.dumped_modules(os.fspath(source))
        paths = [path for name, path in modules if module in (None, name)]
        if len(paths) != 1:
            names = ", ".join(name for name, _ in modules) or "none"
            raise ValueError(f"`module` must name just one of the modules in {source}: {names}")
        source = paths[0]
    document = parse(source)
    if isinstance(source, os.PathLike) or _is_path(source):
        _native.load_buffer_assignment(document, os.fspath(source))
    return document


def diff(
    before: Document | _Program, after: Document | _Program, *, cost: bool = False, module: str | None = None
) -> dict[str, Any]:
    """What changed, with the fields of `irglot diff --format json`, or with `cost` those of `diff --cost`.

    Of an XLA dump folder it takes the only module, or else the one called `module`.
    """
    old, new = (_with_buffer_assignment(source, module) for source in (before, after))
    return dict(json.loads(_native.diff(old, new, cost)))


def memory(source: Document | _Program, *, module: str | None = None) -> dict[str, Any]:
    """The peak of a scheduled HLO module and what is live there, as `irglot memory --format json` has them.

    Of an XLA dump folder it takes the only module, or else the one called `module`.
    """
    return dict(json.loads(_native.memory(_with_buffer_assignment(source, module))))


def find(
    program: Document | _Program,
    name: str = "*",
    *,
    type: str | None = None,
    attr: str | None = None,
    uses: str | None = None,
    source: str | None = None,
) -> list[Op]:
    """The ops whose name matches a pattern, and that meet the conditions of `irglot find`."""
    return _native.find(_document(program), name, [type, attr, uses, source])


def slice(
    source: Op | Document | _Program,
    *,
    line: int | None = None,
    name: str | None = None,
    depth: int | None = None,
) -> str:
    """A valid module with an op and all that it depends on: the given op, or that of a `line` or a `name`."""
    places = [place for place in (line, name) if place is not None]
    if len(places) + isinstance(source, Op) != 1:
        raise TypeError("give just one of an op, a `line` and a `name`")
    op = source if isinstance(source, Op) else _native.op_at(_document(source), places[0])
    text, note = _native.slice(op, depth)
    if note:
        warnings.warn(note, stacklevel=2)
    return text


def _path_and_content(source: _Source) -> tuple[str | None, bytes]:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
        with open(source, "rb") as file:
            return os.fspath(source), file.read()
    return None, source if isinstance(source, bytes) else source.encode(errors="surrogateescape")


def format(source: _Source, *, language: str | None = None) -> str:
    """The text with its white space as `irglot fmt` has it. A file is not changed."""
    path, text = _path_and_content(source)
    formatted, reasons = _native.format(path or "<string>", text, language)
    for reason in reasons:
        warnings.warn(reason, stacklevel=2)
    return formatted.decode(errors="surrogateescape")


def upgrade(
    source: _Source, *, to: int = 22, llvm: int | None = None, dialects: Iterable[str | os.PathLike[str]] = ()
) -> str:
    """MLIR as `irglot upgrade` rewrites it from the release `llvm` to `to`. A file is not changed."""
    path, text = _path_and_content(source)
    upgraded, diagnostics = _native.upgrade(path, text, (None, False, False, _paths(dialects), llvm), to)
    _refuse_errors(diagnostics)
    for found in diagnostics:
        if found.severity == "warning":
            warnings.warn(found.message, stacklevel=2)
    return upgraded.decode(errors="surrogateescape")


def convert(source: Document | _Program, to: str = "stablehlo") -> str:
    """A Relay program as StableHLO. Raises `Error` with each place that cannot be converted."""
    if to != "stablehlo":
        raise ValueError(f'the only language to convert to is "stablehlo", not {to!r}')
    text, diagnostics = _native.to_stablehlo(_document(source))
    if text is None:
        raise Error(diagnostics)
    for found in diagnostics:
        warnings.warn(found.message, stacklevel=2)
    return text


def probe(source: Document | _Program, *, inf: bool = False) -> str:
    """The same StableHLO or HLO with one more result: the line of the op that first made a NaN, or 0."""
    return _native.probe(_document(source), inf)


class FirstNan(NamedTuple):
    """The op that first made a NaN, and its line in the program. `op.source` is the line of Python."""

    op: Op
    line: int


def first_nan(
    program: Document | _Source | Callable[..., Any], *arguments: Any, inf: bool = False
) -> FirstNan | None:
    """Runs StableHLO, HLO or a JAX function once on jax, and finds the op that first made a NaN, if one did.

    With `inf`, infinities count too. One that is in an argument is put down to the function or the parameter.
    """
    document = _document(_jax.lower(program, arguments) if callable(program) else program)
    line = int(_jax.run(probe(document, inf=inf), arguments)[-1])
    return FirstNan(_native.op_at(document, line), line) if line else None


def _provable(source: Document | _Source) -> Document | bytes | str:
    """A document, text as bytes, or a path as a string."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
        return os.fspath(source)
    if isinstance(source, str):
        return source.encode(errors="surrogateescape")
    if not isinstance(source, (Document, bytes)):
        raise TypeError(f"expected text or a path, not {type(source).__name__}")
    return source


def prove(
    source: Document | _Source,
    after: Document | _Source | None = None,
    *,
    max_width: int = 64,
    timeout: float = 30.0,
    solver: str | None = None,
    root_only: bool = False,
    undef_inputs: bool = True,
    poison_inputs: bool = True,
) -> list[Proof]:
    """Proves or refutes each Alive transformation, or each `@src` and `@tgt` in LLVM IR or MLIR.

    With `after`, it compares each function with its namesake there. `timeout` is in seconds, for each.

    The solver is the one named, or the z3 that `irglot[prove]` installs, or the first on PATH.
    """
    inputs = [_provable(each) for each in (source, after) if each is not None]
    solver = solver or shutil.which("z3", path=sysconfig.get_path("scripts"))
    return _native.prove(inputs, max_width, timeout, solver, (root_only, undef_inputs, poison_inputs))
