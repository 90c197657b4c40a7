"""The form that every output shares: a titled table of plain text."""

from collections.abc import Sequence

import attrs


@attrs.frozen
class TextTable:
    """Nothing in it is markup. `notes` go below the rows."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def number(value: float | None, form: str = ".6g") -> str:
    """A value that does not exist is a dash. One that a fixed form would show as 0 keeps its digits."""
    if value is None:
        return "-"
    if form.endswith("f") and value and not 0.01 <= abs(value) < 1e15:
        form = ".3g"
    return format(value, f"z{form}")


def rank(value: float) -> str:
    """A rank or a sum of ranks, in full."""
    return number(value, ".15g")


def p_value(p: float | None) -> str:
    return "<1e-300" if p is not None and p < 1e-300 else number(p, ".4g")
