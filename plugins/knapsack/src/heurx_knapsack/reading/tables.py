"""Items from a table with named columns."""

import re
from collections.abc import Callable

import attrs

from heurx.errors import InputError
from heurx.files import Column, Table, fold, is_number, is_total

from .block import Block

_PROFITS = ("profit", "value", "benefit", "lucro", "valor", "beneficio")
_WEIGHTS = ("weight", "peso", "volume", "size", "cost", "custo", "tamanho")
_LABELS = ("name", "nome", "item", "label", "id")
HEADINGS = (*_PROFITS, *_WEIGHTS, *_LABELS)

_PROFIT = re.compile(f"{'|'.join(_PROFITS)}|[pv]$")
_WEIGHT = re.compile(rf"{'|'.join(_WEIGHTS)}|w\d*$")
_CAPACITY = re.compile("capacit|capacidade")
_COPIES = re.compile("(quantity|qty|copies|quantidade|qtde?)$")


def is_heading(line: str) -> bool:
    """Whether a line names a column of profits and one of weights."""
    words = [fold(word) for word in re.split(r"[\s,;|]+", line)]
    return any(map(_PROFIT.match, words)) and any(map(_WEIGHT.match, words))


def read_items(
    table: Table, profit: str | None, weights: tuple[str, ...] | None, has_capacity: bool
) -> Block:
    """`profit` and `weights` name columns whose headings are not among the usual ones."""
    profits = table.column(profit) if profit else _only_profit(table)
    loads = [table.column(name) for name in weights or ()] or _weights(table, profits)
    rows, capacity_rows = _split_rows(table, profits)
    if not rows:
        raise InputError(f"{table.source} has no items", "add a row for each item")
    _refuse_copies(table, rows)
    capacities = _capacities(table, loads, capacity_rows)
    if not has_capacity and (found := sum(len(column.cells) for column in capacities)) != len(loads):
        raise InputError(
            f"{table.source} gives {found or 'no'} capacities for {', '.join(c.name for c in loads)}",
            "give one for each, in a row `capacity` or with --set problem.capacity=50; "
            "choose other columns with --set problem.weights=NAME,NAME",
        )
    labels = table.find(*_LABELS) or next((c for c in table.columns if not c.is_numeric), None)
    kept = [_rows(column, rows) for column in loads]
    return Block(_rows(profits, rows), kept, capacities, labels=labels and _rows(labels, rows))


def _named(columns: tuple[Column, ...], pattern: re.Pattern[str]) -> list[Column]:
    return [column for column in columns if pattern.match(fold(column.name))]


def _only_profit(table: Table) -> Column:
    found = _named(table.columns, _PROFIT) or [table.column(*_PROFITS)]
    if len(found) > 1:
        raise InputError(
            f"{table.source}: the profit may be any of {', '.join(column.name for column in found)}",
            "choose one with --set problem.profit=NAME",
        )
    return found[0]


def _weights(table: Table, profits: Column) -> list[Column]:
    return [c for c in _named(table.columns, _WEIGHT) if c is not profits] or [table.column(*_WEIGHTS)]


def _split_rows(table: Table, profits: Column) -> tuple[list[int], list[int]]:
    """The rows of items, and any row of capacities: the first or the last, with that word and no profit."""

    def says(row: int, is_word: Callable[[str], object]) -> bool:
        return any(is_word(fold(column.cells[row])) for column in table.columns)

    last = len(table) - 1
    capacity = [
        row for row in sorted({0, last}) if says(row, _CAPACITY.match) and not is_number(profits.cells[row])
    ]
    if says(last, is_total):
        problem = "this row is called a total, but is not the sum of the others"
        raise profits.error(last, problem, "remove it, or rename it if it is an item")
    # The table reader leaves out a row of totals only where it is the last.
    others = {*capacity, last - 1} if last in capacity and says(last - 1, is_total) else set(capacity)
    return [row for row in range(len(table)) if row not in others], capacity


def _capacities(table: Table, loads: list[Column], capacity_rows: list[int]) -> list[Column]:
    """From a row among the items, from one above the header, or from columns of their own."""
    found = [_rows(column, capacity_rows) for column in loads if capacity_rows]
    found += _named(table.preamble, _CAPACITY)
    for column in _named(table.columns, _CAPACITY):
        filled = [row for row, cell in enumerate(column.cells) if cell]
        is_repeated = len(filled) > len(loads) and len({column.cells[row] for row in filled}) == 1
        found.append(_rows(column, filled[:1] if is_repeated else filled))
    return found


def _refuse_copies(table: Table, rows: list[int]) -> None:
    for column in (_rows(column, rows) for column in _named(table.columns, _COPIES)):
        if (several := column.numbers() != 1).any():
            problem = "an item is packed once or not at all, so it cannot have a quantity"
            raise column.error(int(several.argmax()), problem, "give each copy a row, and remove the column")


def _rows(column: Column, rows: list[int]) -> Column:
    if len(rows) == len(column.cells):
        return column
    return attrs.evolve(column, cells=[column.cells[r] for r in rows], lines=[column.lines[r] for r in rows])
