"""Tables with a row for each road: where from, where to, and how far."""

import unicodedata

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError
from heurx.files import headings
from heurx.files.blocks import counts, distances_in, is_value
from heurx.files.table import Column, Table, shown

MAX_PLACES = 5000
"""The roads are held as a matrix, however few they are."""

_OF_PLACES = (*headings.LATITUDE, *headings.LONGITUDE, *headings.X, *headings.Y, "id")


@attrs.frozen
class EdgeList:
    table: Table
    tails: Column
    heads: Column

    def lengths(self, name: str | None) -> Column:
        if name:
            return self.table.column(name)
        rest = [column for column in self.table.columns if column not in (self.tails, self.heads)]
        found = [column for column in rest if column.is_numeric or all(map(is_value, column.cells))]
        if len(found) > 1:
            found = [c for c in found if not (counts(list(c.cells)) or headings.says(c.name, _OF_PLACES))]
        if len(found) != 1:
            names = ", ".join(shown(column.name) for column in found[:10])
            state = f"its distances may be in {names}" if found else "has no column of distances"
            raise InputError(
                f"{self.table.source} lists roads, but {state}", "name one with --set problem.distance=NAME"
            )
        return found[0]

    def matrix(self, lengths: Column) -> tuple[list[str], NDArray[np.float64]]:
        """The places in the order of their numbers or first mention, and NaN where no road is listed."""
        for column in self.tails, self.heads:
            if "" in column.cells:
                raise column.error(column.cells.index(""), "the place is missing", "fill it in")
        ends = [cell for pair in zip(self.tails.cells, self.heads.cells, strict=True) for cell in pair]
        labels = list(dict.fromkeys(ends))
        self._check(labels)
        if all(label.isdecimal() and len(label) < 19 for label in labels):
            labels.sort(key=int)
        places = {label: place for place, label in enumerate(labels)}
        tails, heads = np.fromiter(map(places.__getitem__, ends), np.intp, len(ends)).reshape(-1, 2).T
        given, matrix = distances_in(lengths), np.full((len(labels), len(labels)), np.nan)
        if len(blanks := np.flatnonzero(np.isnan(given) & (tails != heads))):
            raise lengths.error(
                int(blanks[0]), "the distance is missing", "fill it in, or write inf for no road"
            )
        matrix[tails, heads] = given
        if len(clashes := np.flatnonzero((matrix[tails, heads] != given) & (tails != heads))):
            row = int(clashes[0])
            road = f"from {shown(labels[tails[row]])} to {shown(labels[heads[row]])}"
            raise lengths.error(row, f"the road {road} has another length below", "keep one of them")
        return labels, matrix

    def _check(self, labels: list[str]) -> None:
        if len(labels) > MAX_PLACES:
            raise InputError(
                f"{self.table.source} lists roads between {len(labels):,} places",
                f"give at most {MAX_PLACES:,}, or give coordinates",
            )
        spellings: dict[str, str] = {}
        for label in labels:
            key = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
            if (other := spellings.setdefault(key, label)) != label:
                problem = f"{self.table.source} names both {shown(other)} and {shown(label)}"
                raise InputError(problem, "spell each place in one way, and different places differently")


def named_edges(table: Table) -> EdgeList | None:
    """Columns such as `from` and `to`, or `origin_id` and `destination_id`."""
    for ends in headings.ENDS if table.has_header else ():
        tails, heads = ([c for c in table.columns if headings.says(c.name, [end])] for end in ends)
        if tails and heads and tails[0] is not heads[0] and _share_places(tails[0], heads[0]):
            return EdgeList(table, tails[0], heads[0])
    return None


def unnamed_edges(table: Table, *, stated: bool) -> EdgeList | None:
    """Two first columns that name the same places, by words or by all the numbers from 0 or 1 on."""
    if len(table.columns) < 3:
        return None
    tails, heads = table.columns[:2]
    if stated:
        return EdgeList(table, tails, heads)
    labels = {*tails.cells, *heads.cells}
    numbered = any(labels == set(map(str, range(first, first + len(labels)))) for first in (0, 1))
    named = not tails.is_numeric and not heads.is_numeric
    loops = sum(map(str.__eq__, tails.cells, heads.cells))
    is_plausible = (numbered or named) and _share_places(tails, heads) and loops in (0, len(labels))
    return EdgeList(table, tails, heads) if is_plausible else None


def _share_places(tails: Column, heads: Column) -> bool:
    return not set(tails.cells).isdisjoint(heads.cells)
