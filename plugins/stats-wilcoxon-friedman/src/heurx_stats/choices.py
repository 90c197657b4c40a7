"""The vocabulary that the options share with the methods. It imports nothing heavy, so help is quick."""

from typing import Literal, get_args

from heurx.errors import InputError, suggest

Alternative = Literal["two-sided", "less", "greater"]
Adjustment = Literal["holm", "bonferroni", "none"]
Zeros = Literal["drop", "pratt", "split"]
Method = Literal["auto", "exact", "normal"]

TOLERANCE = 1e-12
"""Two values are equal if they differ by at most this share of their size."""


def require_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise InputError(f"{name} cannot be {value!r}", suggest(str(value), get_args(choices)))
