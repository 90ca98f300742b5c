from pathlib import Path
from typing import Any, final

from ._records import Diagnostic, Frame, Layout, Proof

__all__ = [
    "VERSION",
    "Block",
    "Document",
    "Op",
    "PassLog",
    "Type",
    "Value",
    "diff",
    "dumped_modules",
    "find",
    "format",
    "load_buffer_assignment",
    "memory",
    "op_at",
    "open_passes",
    "parse_bytes",
    "parse_file",
    "probe",
    "prove",
    "run_command",
    "slice",
    "stats",
    "to_stablehlo",
    "upgrade",
]

VERSION: str

@final
class Document:
    """A parsed text."""

    @property
    def language(self) -> str:
        """The syntax that it was read as, such as `"mlir"`."""
    @property
    def diagnostics(self) -> list[Diagnostic]:
        """The errors and warnings, in source order."""
    @property
    def functions(self) -> list[Op]:
        """The functions, computations and transformations."""
    @property
    def arguments(self) -> list[list[Any]] | None:
        """For each partition of an XLA snapshot, its arguments as NumPy arrays."""
    @property
    def result(self) -> Any:
        """The result in an XLA snapshot, if it has one."""
    def walk(self, name: str | None = None) -> list[Op]:
        """Every op at any depth, or just those called `name`."""
    def print(self, *, generic: bool = False, debuginfo: bool = False, elide_constants: bool = False) -> str:
        """The canonical text. Raises `Error` if it has errors."""

@final
class Op:
    """An operation, or an instruction."""

    @property
    def name(self) -> str:
        """The full name, such as `"stablehlo.add"`."""
    @property
    def symbol(self) -> str | None:
        """The name of the function or global that it defines."""
    @property
    def operands(self) -> list[Value]: ...
    @property
    def results(self) -> list[Value]: ...
    @property
    def attributes(self) -> dict[str, Any]:
        """Its properties and attributes, as plain values; constants are NumPy arrays."""
    @property
    def regions(self) -> list[list[Block]]:
        """The blocks of each region."""
    @property
    def successors(self) -> list[Block]:
        """The blocks that it may pass control to."""
    @property
    def parent(self) -> Op | None:
        """The op whose region holds this one."""
    @property
    def is_opaque(self) -> bool:
        """Whether it was read without a definition, so that its parts are a guess."""
    @property
    def line(self) -> int: ...
    @property
    def location(self) -> str | None:
        """Where it came from, as text: MLIR's location, or HLO's `metadata`."""
    @property
    def source(self) -> str | None:
        """The innermost line of the user's own program that it came from, such as `"model.py:11"`."""
    @property
    def stack(self) -> list[Frame]:
        """The stack that made it, innermost first."""
    @property
    def op_name(self) -> str | None:
        """The front end's name for it, such as `"jit(step)/dot_general"`."""
    @property
    def callees(self) -> list[Op]:
        """The functions, computations and globals that it names."""
    @property
    def backend_config(self) -> Any:
        """Its `backend_config`, decoded if that is JSON."""
    @property
    def text(self) -> str:
        """The op as it is written."""
    def walk(self, name: str | None = None) -> list[Op]:
        """The ops in its regions at any depth, or just those called `name`."""

@final
class Block:
    """A list of ops, with its arguments."""

    @property
    def arguments(self) -> list[Value]: ...
    @property
    def ops(self) -> list[Op]: ...

@final
class Value:
    """The result of an op, or the argument of a block."""

    @property
    def name(self) -> str:
        """Its name as it is written."""
    @property
    def type(self) -> Type: ...
    @property
    def shape(self) -> tuple[int | None, ...] | None:
        """The shape of its type."""
    @property
    def nbytes(self) -> int | None:
        """The size of its elements, if that is static."""
    @property
    def padded_nbytes(self) -> int | None:
        """The same with the padding of its layout."""
    @property
    def layout(self) -> Layout | list[Any] | str | None:
        """HLO's layout, or a list of those for a tuple. In MLIR, a layout or an encoding as text."""
    @property
    def op(self) -> Op | None:
        """The op that it is a result of."""
    @property
    def users(self) -> list[Op]:
        """The ops that use it, each once."""

@final
class Type:
    """A type. `str` gives it as its language writes it."""

    @property
    def shape(self) -> tuple[int | None, ...] | None:
        """The dimensions of a ranked type, with `None` for a dynamic one."""
    @property
    def element(self) -> Type | None:
        """The element type of a tensor, a memref or a vector."""
    @property
    def members(self) -> list[Type] | None:
        """The members of a tuple."""
    @property
    def bit_width(self) -> int | None:
        """The bits in an integer or a float."""
    @property
    def nbytes(self) -> int | None:
        """The size of a value of it without padding, if that is static."""

@final
class PassLog:
    def rows(self, are_blamed: bool, module: str | None) -> list[str]: ...
    def dump(self, index: int) -> Document: ...
    def diff(self, index: int) -> str: ...

_Settings = tuple[str | None, bool, bool, list[str], int | None]

def parse_bytes(text: bytes, settings: _Settings) -> Document: ...
def parse_file(path: str, settings: _Settings) -> Document: ...
def stats(document: Document) -> str: ...
def diff(before: Document, after: Document, cost: bool) -> str: ...
def memory(document: Document) -> str: ...
def load_buffer_assignment(document: Document, path: str) -> None: ...
def dumped_modules(folder: str) -> list[tuple[str, Path]]: ...
def find(document: Document, name: str, conditions: list[str | None]) -> list[Op]: ...
def op_at(document: Document, place: int | str) -> Op: ...
def slice(op: Op, depth: int | None) -> tuple[str, str | None]: ...
def format(name: str, text: bytes, language: str | None) -> tuple[bytes, list[str]]: ...
def upgrade(
    path: str | None, text: bytes, settings: _Settings, to: int
) -> tuple[bytes, list[Diagnostic]]: ...
def open_passes(path: str, watch: str | None, settings: _Settings) -> PassLog: ...
def prove(
    inputs: list[Document | bytes | str],
    max_width: int,
    timeout: float,
    solver: str | None,
    rules: tuple[bool, bool, bool],
) -> list[Proof]: ...
def to_stablehlo(document: Document) -> tuple[str | None, list[Diagnostic]]: ...
def probe(document: Document, infinities: bool) -> str: ...
def run_command(arguments: list[str]) -> int: ...
