"""The results that are plain data. The native half makes them, giving their fields in this order."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `str` shows it with its source lines."""

    file: str
    line: int
    column: int
    severity: Literal["error", "warning"]
    stage: Literal["syntax", "verify"]
    code: str
    message: str
    help: str | None
    _rendered: str = field(repr=False)

    def __str__(self) -> str:
        return self._rendered


class Error(Exception):
    """The input has errors. The message shows them with their source lines."""

    diagnostics: list[Diagnostic]
    """The errors and the warnings, in source order."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(str(found) for found in self.diagnostics if found.severity == "error")


@dataclass(frozen=True)
class Proof:
    """The outcome for one transformation."""

    name: str | None
    line: int
    verdict: Literal["correct", "incorrect", "ill-typed", "unknown"]
    reason: str | None
    counterexample: dict[str, str] | None
    """The value of each input, as text, since it may be `poison` or a vector."""
    vacuous: bool = False
    """Whether it is correct only because it never applies."""


class Frame(NamedTuple):
    """One call in the stack that made an op."""

    file: str
    line: int
    function: str | None


class Layout(NamedTuple):
    """How an array of HLO lies in memory. `None` in a tile is a combined dimension."""

    minor_to_major: tuple[int, ...]
    tiles: tuple[tuple[int | None, ...], ...]
    memory_space: int
