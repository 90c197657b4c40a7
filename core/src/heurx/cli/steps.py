"""Recorded steps as a table. A field that lists records gets a small table of its own, under its step."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from heurx.cli.output import number, printable
from heurx.protocols.labels import in_words

Records = Sequence[Mapping[str, Any]]
_INDENT, _WIDEST = " " * 6, 60


def steps_table(steps: Records) -> str:
    lists = {name for step in steps for name, value in step.items() if _is_listing(name, value)}
    header, *rows = _table([{k: v for k, v in step.items() if k not in lists} for step in steps])
    lines = [header]
    for row, step in zip(rows, steps, strict=True):
        lines += [
            row,
            *(_INDENT + line for name in step if name in lists for line in _listing(name, step[name])),
        ]
    return "\n".join(map(printable, lines))


def _is_listing(name: str, value: Any) -> bool:
    return name != "solution" and isinstance(value, list)


def _listing(name: str, items: Any) -> Iterator[str]:
    if not (items and isinstance(items, list) and all(isinstance(item, Mapping) for item in items)):
        yield f"{name}: {_cell(items) or 'none'}"
        return
    yield f"{name}:"
    yield from ("  " + line for line in _table(items))


def _table(records: Records) -> list[str]:
    """Columns in which no record has a value are left out."""
    names = list({name: None for record in records for name in record})
    names = [name for name in names if any(record.get(name) is not None for record in records)]
    rows = [names, *([_cell(record.get(name)) for name in names] for record in records)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | Mapping):
        return in_words(value)
    text = number(value, 6)
    return text if len(text) <= _WIDEST else text[: _WIDEST - 3] + "..."
