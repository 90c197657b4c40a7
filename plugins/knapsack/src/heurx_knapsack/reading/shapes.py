"""Profits and weights in a file that is no table and no benchmark: told by its lines and comments."""

import re
from collections.abc import Callable

import numpy as np

from heurx import Array, InputError
from heurx.files import Column

from ..items import check_size
from .block import Block
from .headings import is_legend, role_of, roles_in
from .tokens import Tokens

_NAMED_LINE = re.compile(
    r"^[ \t]*\"?(?P<name>[^\W\d][\w .()]{0,30}?)\"?[ \t]*[:=,;\t ][,; \t]*[\[{(]?"
    r"(?P<numbers>[ \t]*\"?[-+.]?\d[-+.,;\"\d \t]*+)[\]})]?[;,]?[ \t]*$",
    re.MULTILINE,
)
_ORDERS = (
    "say which with --set problem.layout=profit-first or problem.layout=weight-first, "
    "or head the columns `profit` and `weight`"
)


def weight_comes_first(tokens: Tokens) -> bool | None:
    """What the comments and the title say of the order, if anything."""
    legends = [role for remark in tokens.remarks if is_legend(remark) for role in roles_in(remark)]
    if len(set(legends)) == 2:
        return legends[0] == "weight"
    for remark in tokens.remarks:
        if list(dict.fromkeys(roles_in(remark))) == ["weight", "profit"]:
            problem = (
                f"{tokens.source}: {remark.strip()[:80]!r} suggests that the weights come before the profits"
            )
            raise InputError(problem, _ORDERS)
    return None


def by_shape(
    tokens: Tokens, is_weight_first: Callable[[], bool | None], has_capacity: bool, miscounted: InputError
) -> Block | None:
    """Two columns or two rows, with the count and the capacity before or after them, in either order.

    `miscounted` is why the usual layouts do not fit.
    """
    widths = tokens.widths
    for before, after in (2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0):
        start, end = _lines_holding(widths, before), _lines_holding(widths[::-1], after)
        if start is None or end is None or not len(body := widths[start : len(widths) - end]):
            continue
        if np.ptp(body) or not (body[0] in (2, 3) or (len(body) == 2 and body[0] > 1)):
            continue
        tokens.position = 0
        scalars = [tokens.take(1, "capacity") for _ in range(before)]
        cells = tokens.take(int(body.sum()), "items")
        scalars += [tokens.take(1, "capacity") for _ in range(after)]
        pair = _two_columns(cells, len(body), int(body[0]))
        if pair and (capacity := _capacity(scalars, len(pair[0].cells), tokens)) is not None:
            if not capacity and not has_capacity:
                raise InputError(
                    f"{tokens.source} has {len(pair[0].cells):,} pairs of numbers and no capacity, or else "
                    f"its first line is wrong: {str(miscounted).splitlines()[0]}",
                    "give the capacity with --set problem.capacity=50, or correct the first line",
                )
            shape = "rows" if len(body) == 2 < body[0] else "columns"
            return _in_order(pair, capacity, shape, is_weight_first())
    return None


def read_named_lines(text: str, source: str) -> Block | None:
    """A table on its side: lines such as `weights: 3, 1, 6`, `values = [7, 4, 9]` and `capacity 75`."""
    found: dict[str | None, list[Column]] = {"profit": [], "weight": [], "capacity": []}
    matches = [match for match in _NAMED_LINE.finditer(text) if role_of(match["name"]) in found]
    if {"profit", "weight"} - {role_of(match["name"]) for match in matches}:
        return None
    others: list[Column] = []
    line, counted = 1, 0
    for match in _NAMED_LINE.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        tokens = Tokens(match["numbers"].replace(", ", " "), source, line)
        found.get(role_of(match["name"]), others).append(tokens.take(tokens.left, match["name"]))
    n = max(len(column.cells) for column in found["profit"])
    # A line with one number among lists, such as `size: 32`, is a count or a result.
    profits, weights = ([c for c in found[role] if len(c.cells) > 1] for role in ("profit", "weight"))
    if not profits or not weights:
        return None
    for column in *profits[1:], *(c for c in others if len(c.cells) == n and role_of(c.name) != "label"):
        raise column.error(0, "this is a further list of the items", "keep only the profits and the weights")
    for column in (column for column in weights if len(column.cells) != n):
        raise column.error(
            0, f"there are {len(column.cells):,} weights for {n:,} profits", "give one for each"
        )
    names = ", ".join(column.name for column in weights)
    return Block(
        profits[0], weights, found["capacity"], reading=f"profit: {profits[0].name}; weights: {names}"
    )


def _lines_holding(widths: Array, count: int) -> int | None:
    """How many of the first lines hold exactly so many numbers."""
    return next((lines for lines in range(count + 1) if widths[:lines].sum() == count), None)


def _two_columns(cells: Column, lines: int, width: int) -> list[Column] | None:
    """A third column can only be one that numbers the items."""
    if lines == 2 < width:
        return [cells.take(range(start, start + width)) for start in (0, width)]
    check_size(lines, 1, cells.source)
    columns = [cells.take(range(place, lines * width, width)) for place in range(width)]
    return columns[-2:] if width == 2 or numbers_rows(columns[0]) else None


def numbers_rows(column: Column) -> bool:
    return any(list(column.cells) == list(map(str, range(k, k + len(column.cells)))) for k in (0, 1))


def _capacity(scalars: list[Column], n: int, tokens: Tokens) -> list[Column] | None:
    """The number that is not the count; None if the numbers do not fit. A lone one may be a wrong count."""
    counts = [column for column in scalars if column.cells[0] == str(n)]
    if len(scalars) == 2:
        return [column for column in scalars if column is not counts[0]] if counts else None
    is_named = any(role_of(remark) == "capacity" for remark in tokens.remarks)
    if scalars and not counts and not is_named:
        if tokens.widths[0] > 1:
            return None
        raise scalars[0].error(
            0,
            f"{scalars[0].cells[0]} may be the capacity, or a count that the {n:,} items do not match",
            f"write `{n} {scalars[0].cells[0]}` on the first line, or correct the count",
        )
    if scalars and not counts:
        return scalars
    return []


def _in_order(pair: list[Column], capacity: list[Column], shape: str, weight_first: bool | None) -> Block:
    if weight_first is None:
        problem = f"{pair[0].source} has two {shape} of numbers, and either may be the profits"
        raise InputError(problem, _ORDERS)
    profits, weights = pair[::-1] if weight_first else pair
    order = "weight, profit" if weight_first else "profit, weight"
    return Block(profits, [weights], capacity, reading=f"{shape} {order}")
