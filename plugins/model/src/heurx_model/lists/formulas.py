"""Formulas: scalar expressions for one position of a list, one list, or one element of an array."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs
import numpy as np

from heurx import Array

from ..graph.node import ordered
from ..graph.operations import OPERATIONS, Kind

# Larger tables are never copied to be stacked with those of similar terms.
_MOST_STACKED = 250_000


@attrs.define(eq=False)
class Formula:
    """`op` is one of the model's operations, or one of these.

    | op | Is | detail |
    |---|---|---|
    | "data" | An element of a table; the args are its indices | The table |
    | "column" | A number for each element of a term | The numbers |
    | "item", "previous", "is_end" | What they say, at one position | |
    | "list", "size" | The list's number, and how many items it has | |
    | "carried" | A scan's state before the position; the arg is its first value | The formula of its next |
    | "total", "final" | Over a list: the sum of the arg; the last value of the carried arg | |
    | "entry" | For each element, the arg's value in some list | Which list |
    | "home" | For each element, the list of some item | Which item |
    | "measure" | The value of another measure | That measure |
    """

    op: str
    args: tuple["Formula", ...] = ()
    kind: Kind = "int"
    detail: Any = None


def number(value: Any) -> Formula:
    array = np.asarray(value)
    return Formula("data", (), "real" if array.dtype.kind == "f" else "int", array)


def operation(op: str, *args: Formula) -> Formula:
    real = any(arg.kind == "real" for arg in args[op == "where" :])
    return Formula(op, args, OPERATIONS[op].kind or ("real" if real else "int"))


def parts(*formulas: Formula) -> list[Formula]:
    """All that the formulas are made of, the steps of their scans included."""
    return ordered(formulas, lambda f: (*f.args, f.detail) if f.op == "carried" else f.args)


def reads(*formulas: Formula) -> set[str]:
    """The kinds of leaf on which the formulas depend."""
    return {part.op for part in parts(*formulas)} - {"data", *OPERATIONS}


def rewritten(formula: Formula, leaf: Callable[[Formula], Formula | None]) -> Formula:
    """The formula with the leaves of elements replaced, where `leaf` gives a replacement."""
    new: dict[Formula, Formula] = {}
    for part in ordered([formula], lambda f: () if f.op == "entry" else f.args):
        new[part] = leaf(part) or attrs.evolve(part, args=tuple(new[arg] for arg in part.args))
    return new[formula]


def form(formula: Formula, stacking: bool) -> tuple[Any, ...]:
    """Formulas of one form differ only in their numbers, and so can share their code."""
    numbers = {part: place for place, part in enumerate(parts(formula))}

    def detail(part: Formula) -> Any:
        if part.op != "data":
            return numbers[part.detail] if part.op == "carried" else None
        stacked = part.detail.size <= _MOST_STACKED if stacking else not part.args
        return part.detail.shape if stacked else id(part.detail)

    return tuple((f.op, f.kind, *(numbers[arg] for arg in f.args), detail(f)) for f in numbers)


def evaluated(formula: Formula, leaves: Mapping[Any, Any]) -> Array:
    """The values of a formula without scans, for arrays of values of its leaves."""
    known: dict[Formula, Any] = {}
    with np.errstate(all="ignore"):
        for part in parts(formula):
            args = [known[arg] for arg in part.args]
            if part.op in OPERATIONS:
                value = OPERATIONS[part.op].function(*args)
            elif part.op in ("data", "column"):
                value = part.detail[tuple(args)]
            else:
                value = leaves[part if part in leaves else part.op]
            known[part] = np.asarray(value, float if part.kind == "real" else np.int64)
    return np.asarray(known[formula])


def largest_parts(formula: Formula, allowed: Iterable[str]) -> list[Formula]:
    """The largest parts that read no other leaves than those allowed."""
    leaves = set(allowed)
    every = parts(formula)
    within = {part for part in every if reads(part) <= leaves}
    used = {arg for part in every if part not in within for arg in part.args}
    return [part for part in every if part in within and (part in used or part is formula)]
