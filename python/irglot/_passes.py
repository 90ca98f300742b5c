"""The dumps that a compiler leaves of its passes."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

from . import _native


class Passes(list[dict[str, Any]]):
    """A dictionary for each dump, with the fields of `irglot passes --format json`."""

    def __init__(self, log: _native.PassLog, rows: Iterable[dict[str, Any]]) -> None:
        super().__init__(rows)
        self._log = log

    def dump(self, index: int) -> _native.Document:
        """The dump that has this `index`. It is not verified."""
        return self._log.dump(index)

    def diff(self, index: int) -> dict[str, Any]:
        """What the pass that has this `index` changed, as `diff` gives it."""
        return dict(json.loads(self._log.diff(index)))


def passes(
    path: str | os.PathLike[str],
    *,
    blame: str | None = None,
    module: str | None = None,
    changed: bool = False,
    llvm: int | None = None,
    dialects: Iterable[str | os.PathLike[str]] = (),
) -> Passes:
    """The dumps in a pass log or a folder.

    With `blame`, a pattern for an op's name or HLO's `%name`, only those in which something happened to it.
    """
    settings = (None, True, False, [os.fspath(dialect) for dialect in dialects], llvm)
    log = _native.open_passes(os.fspath(path), blame, settings)
    rows = map(json.loads, log.rows(blame is not None, module))
    return Passes(log, (row for row in rows if not changed or row["changed"] or row["changed_by"]))
