"""Lets a function of a named tuple, or of lists, be called with a row."""

import functools
from typing import Any

import numpy as np

from heurx.compiler import Array, helper
from heurx.encodings.lists import Lists
from heurx.functions import calls
from heurx.functions.calls import Function
from heurx.protocols.encoding import Encoding
from heurx.space.members import Choice, Integer, Real
from heurx.space.space import Member, Space, point_type

_TYPED = ({str}, {int}, {float}, {bool})


class _OnlyInPythonError(Exception):
    """Compiled code has no type for this member, as for a choice between a number and a text."""


def takes_arrays(encoding: Encoding) -> bool:
    return type(encoding).argument is Encoding.argument


def of_rows(function: Function, encoding: Encoding, extra: int = 0) -> Function:
    """The function as one of a row and `extra` further arguments, compiled if it was and can be."""
    if takes_arrays(encoding):
        return function
    if calls.is_marked(function):
        names: dict[str, Any] = {"function": function, "np": np, "split": _split}
        try:
            argument = _source(encoding, 0, names)
        except _OnlyInPythonError:
            pass
        else:
            # The source holds only indices and the keys of `names`, never a user's text.
            others = "".join(f", argument_{index}" for index in range(extra))
            exec(f"def of_row(row{others}):\n    return function({argument}{others})", names)
            names["of_row"].__name__ = calls.name_of(function)
            return helper(names["of_row"])  # type: ignore[no-any-return]

    @functools.wraps(function, assigned=("__name__",), updated=())
    def of_row(row: Array, *args: Any) -> Any:
        return function(encoding.argument(row), *args)

    return of_row


def _source(member: Member, start: int, names: dict[str, Any]) -> str:
    """An expression for the member whose values begin at `row[start]`. What it refers to goes in `names`."""
    name = f"constant_{len(names)}"
    match member:
        case Real():
            return f"row[{start}]"
        case Integer():
            return f"int(row[{start}])"
        case Choice():
            names[name] = _of_one_type(member.options)
            return f"{name}[int(row[{start}])]"
        case Space():
            names[name] = point_type(tuple(member.members))
            fields = (_source(m, start + member.slices[n].start, names) for n, m in member.members.items())
            return f"{name}({', '.join(fields)})"
    values = f"row[{start}:{start + member.size}]"
    values += "" if np.dtype(member.dtype).kind == "f" else ".astype(np.int64)"
    if isinstance(member, Lists):
        return f"split({values}, {member.items}, {member.count})"
    if not takes_arrays(member):
        raise _OnlyInPythonError
    return values


def _of_one_type(options: tuple[Any, ...]) -> tuple[Any, ...]:
    if {type(option) for option in options} not in _TYPED:
        raise _OnlyInPythonError
    return options


@helper
def _split(row: Array, items: int, count: int) -> list[Array]:
    lists: list[Array] = []
    start = 0
    for index in range(len(row) + 1):
        if len(lists) < count and (index == len(row) or row[index] >= items):
            lists.append(row[start:index])
            start = index + 1
    return lists


def argument_of_many(encoding: Encoding, rows: Array) -> Any:
    """What a vectorized function gets: a 2-D array or, for a Space, a named tuple of columns."""
    if takes_arrays(encoding):
        return encoding.argument(rows)
    if not isinstance(encoding, Space):
        return [encoding.argument(row) for row in rows]
    columns = (_column(member, rows[:, encoding.slices[name]]) for name, member in encoding.members.items())
    return point_type(tuple(encoding.members))(*columns)


def _column(member: Member, values: Array) -> Any:
    match member:
        case Real():
            return values[:, 0].copy()
        case Integer():
            return values[:, 0].astype(np.int64)
        case Choice():
            typed = {type(option) for option in member.options} in _TYPED
            options = np.array(member.options) if typed else np.fromiter(member.options, object)
            return options[values[:, 0].astype(np.intp)]
    return argument_of_many(member, values.astype(member.dtype))
