"""The form that every output shares: a titled table of plain text."""

from collections.abc import Sequence

import attrs

from heurx.cli.output import number


@attrs.frozen
class TextTable:
    """Nothing in it is markup. `notes` go below the rows."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def fixed(value: float | None, places: int) -> str:
    """So many decimal places, unless they would show the value as 0."""
    is_plain = value == 0 or (value and 0.01 <= abs(value) < 1e15)
    return f"{value:z.{places}f}" if is_plain else number(value, 3)


def rank(value: float) -> str:
    """A rank or a sum of ranks, in full."""
    return number(value, 15)


def p_value(p: float | None) -> str:
    return "<1e-300" if p is not None and p < 1e-300 else number(p, 4)


def p_text(p: float) -> str:
    return f"p = {p:.3g}" if p > 1e-300 else "p < 1e-300"
