"""Generated source becomes a part's class, once for each distinct text."""

import hashlib
import linecache
from collections.abc import Iterable
from typing import Any

import heurx

from .graph.operations import NAMES_IN_SOURCE

_classes: dict[tuple[str, str], Any] = {}


def part_class(source: str, name: str, **names: Any) -> Any:
    """The class called `name` in `source`, which may use `heurx`, the operations' names and `names`."""
    if (source, name) not in _classes:
        filename = f"<model {hashlib.sha256(source.encode()).hexdigest()[:12]}>"
        # Tracebacks and debuggers can then show the generated lines.
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        namespace = {"__name__": __name__, "heurx": heurx, **NAMES_IN_SOURCE, **names}
        exec(compile(source, filename, "exec"), namespace)
        _classes[source, name] = namespace[name]
    return _classes[source, name]


def indented(lines: Iterable[str], levels: int = 1) -> list[str]:
    return ["    " * levels + line for line in lines]
