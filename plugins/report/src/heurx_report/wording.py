"""Numbers and names as people read them."""

import math
import re

from heurx.cli.output import number as plain_number
from heurx.cli.output import printable

_ROLE, _OPTION = re.compile(r"(?<=[\[ ])[\w-]+\.(?=[\w.-]+=)"), re.compile(r"(?<=[\[ ])[\w.-]+=")
_PREFIXES = ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"))


def number(value: float | None, digits: int = 3) -> str:
    return plain_number(value, digits, ",").replace("inf", "∞")


def objective(value: float | None) -> str:
    return number(value, 7)


def percent(share: float) -> str:
    """Rounding never turns some into none, or most into all."""
    if math.isnan(share):
        return "-"
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if not math.isfinite(seconds) or seconds >= 1 or seconds == 0:
        return number(seconds) + (" s" if math.isfinite(seconds) else "")
    return f"{number(1e3 * seconds)} ms" if seconds >= 1e-3 else f"{number(1e6 * seconds)} µs"


def count(value: float) -> str:
    """1.5M for 1,500,000."""
    unit, prefix = next((pair for pair in _PREFIXES if abs(value) >= pair[0]), (1, ""))
    return f"{value / unit:g}{prefix}"


def counted(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def label(name: str, width: int = 44) -> str:
    """A name that fits in a figure. Of `sa[cooling.rate=0.9]` the role goes first, and then the option."""
    text = printable(name)
    for part in _ROLE, _OPTION:
        text = text if len(text) <= width else part.sub("", text)
    return text if len(text) <= width else f"{text[: width - 1 - width // 4]}…{text[-(width // 4) :]}"
