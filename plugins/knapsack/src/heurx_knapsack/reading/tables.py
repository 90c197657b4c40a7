"""Items from a table with named columns."""

import re
from collections.abc import Callable, Sequence

import attrs

from heurx.errors import InputError
from heurx.files import Column, Table, is_number, is_total, words

from .block import Block
from .headings import LABELS, PROFITS, WEIGHTS, Role, role_of
from .shapes import numbers_rows

_STATED = re.compile(r"[:= ]\s*([-+]?\d[\d.,]*)\s*[^\W\d]*$")
_RULES = {"required", "mandatory", "must", "forbidden", "conflicts", "requires", "obrigatorio"}


@attrs.frozen(kw_only=True)
class Choices:
    """The columns that the user named, and whether the capacity is given apart."""

    profit: str | None
    weights: Sequence[str] | None
    ignore: Sequence[str]
    has_capacity: bool


def read_items(table: Table, chosen: Choices) -> Block:
    ignored = list(map(table.column, chosen.ignore))
    table = attrs.evolve(table, columns=tuple(c for c in table.columns if c not in ignored))
    if not table.columns:
        raise InputError(f"every column of {table.source} is ignored", "ignore fewer")
    loads = [table.column(name) for name in chosen.weights or ()]
    profits = table.column(chosen.profit) if chosen.profit else _only_profit(table, loads)
    loads = loads or _weights(table, profits)
    rows, capacity_rows = _split_rows(table, [profits, *loads])
    if not rows:
        raise InputError(f"{table.source} has no items", "add a row for each item")
    capacities = _capacities(table, loads, capacity_rows, len(rows))
    used = [profits, *loads, *_named(table.columns, "capacity")]
    others = [_rows(column, rows) for column in table.columns if column not in used]
    labels = _labels(others)
    unused = [column for column in others if column is not labels]
    for column in unused:
        _refuse_if_it_matters(column, weights_are_chosen=bool(chosen.weights))
    if not chosen.has_capacity and (found := sum(len(column.cells) for column in capacities)) != len(loads):
        raise InputError(
            f"{table.source} gives {found or 'no'} capacities for {', '.join(c.name for c in loads)}",
            "give one for each, in a row `capacity` or with --set problem.capacity=50; "
            "choose other columns with --set problem.weights=NAME,NAME",
        )
    roles = {"profit": [profits], "weights": loads, "not used": [*unused, *ignored]}
    reading = "; ".join(
        f"{role}: {', '.join(c.name for c in found)}" for role, found in roles.items() if found
    )
    kept = [_rows(column, rows) for column in loads]
    return Block(_rows(profits, rows), kept, capacities, labels=labels, reading=reading)


def _named(columns: Sequence[Column], role: Role) -> list[Column]:
    return [column for column in columns if role_of(column.name) == role]


def _holding_numbers(columns: Sequence[Column], role: Role) -> list[Column]:
    """A `size` of S, M or L is no weight, but a lone column of words is, and must be pointed out."""
    named = _named(columns, role)
    return [column for column in named if column.is_numeric] or named


def _only_profit(table: Table, loads: list[Column]) -> Column:
    found = _holding_numbers([column for column in table.columns if column not in loads], "profit")
    if len(found) > 1:
        raise InputError(
            f"{table.source}: the profit may be any of {', '.join(column.name for column in found)}",
            "choose one with --set problem.profit=NAME",
        )
    if not found:
        raise _lacking(table, PROFITS, "profit=NAME")
    return found[0]


def _weights(table: Table, profits: Column) -> list[Column]:
    if found := _holding_numbers([column for column in table.columns if column is not profits], "weight"):
        return found
    raise _lacking(table, WEIGHTS, "weights=NAME,NAME")


def _lacking(table: Table, names: Sequence[str], option: str) -> InputError:
    present = ", ".join(map(repr, table.names[:30]))
    state = (
        f"its columns are {present}" if table.has_header else "it has no header, so its columns are 1, 2, ..."
    )
    return InputError(
        f"{table.source} has no column {names[0]!r}: {state}",
        f"head the columns `profit` and `weight`, or choose with --set problem.{option}",
    )


def _split_rows(table: Table, amounts: list[Column]) -> tuple[list[int], list[int]]:
    """The rows of items, and any row of capacities: the first or the last, with that word and no item."""

    def says(row: int, is_word: Callable[[str], object]) -> bool:
        return any(is_word(column.cells[row]) for column in table.columns)

    last = len(table) - 1
    ends = [row for row in sorted({0, last}) if not all(is_number(c.cells[row]) for c in amounts)]
    capacity = [row for row in ends if says(row, lambda cell: role_of(cell) == "capacity")]
    if says(last, is_total):
        problem = "this row is called a total, but is not the sum of the others"
        raise amounts[0].error(last, problem, "remove it, or rename it if it is an item")
    # The table reader leaves out a row of totals only where it is the last.
    others = {*capacity, last - 1} if last in capacity and says(last - 1, is_total) else set(capacity)
    return [row for row in range(len(table)) if row not in others], capacity


def _capacities(table: Table, loads: list[Column], capacity_rows: list[int], n: int) -> list[Column]:
    """From a row among the items, from one above the header, or from columns of their own."""
    # In a table of two columns, the word takes one and the capacity the other.
    holders = [c for c in table.columns if all(is_number(c.cells[row]) for row in capacity_rows)]
    holders = holders if len(table.columns) == 2 else loads
    found = [_rows(column, capacity_rows) for column in holders if capacity_rows]
    for note in table.preamble:
        if note.name == str(n) and len(note.cells) == len(loads):
            found.append(note)
        elif role_of(" ".join([note.name, *note.cells])) == "capacity":
            numbers = [cell for cell in note.cells if is_number(cell)] or _STATED.findall(note.name)
            found.append(attrs.evolve(note, cells=numbers, lines=[*note.lines[:1]] * len(numbers)))
    for column in _named(table.columns, "capacity"):
        filled = [row for row in range(len(table)) if not column.missing[row]]
        is_repeated = len(filled) > 1 and len({column.cells[row] for row in filled}) == 1
        found.append(_rows(column, filled[:1] if is_repeated and len(filled) != len(loads) else filled))
    return found


def _labels(others: Sequence[Column]) -> Column | None:
    named = Table("", tuple(others), has_header=True).find(*LABELS)
    return named or next(
        (column for column in others if not column.is_numeric and not _is_rule(column)), None
    )


def _is_rule(column: Column) -> bool:
    return not _RULES.isdisjoint(words(column.name))


def _refuse_if_it_matters(column: Column, weights_are_chosen: bool) -> None:
    """Other numbers may be a count, a profit or a weight. Naming the weights leaves out only the last two."""
    role, leave = role_of(column.name), f"leave the column out with --set problem.ignore={column.name}"
    if role == "copies" and column.is_numeric:
        if (several := column.numbers() != 1).any():
            problem = "an item is packed once or not at all, so it cannot have a quantity"
            raise column.error(int(several.argmax()), problem, f"give each copy a row, or {leave}")
    elif _is_rule(column):
        raise column.error(0, "a knapsack has no rule but its capacities", f"write a model, or {leave}")
    elif column.is_numeric and role is None and not weights_are_chosen and not numbers_rows(column):
        raise InputError(
            f"{column.source}: the numbers in {column.name!r} may be a further weight or a count of copies",
            f"name all weights with --set problem.weights=NAME,NAME, or {leave}",
        )


def _rows(column: Column, rows: list[int]) -> Column:
    return column if len(rows) == len(column.cells) else column.take(rows)
