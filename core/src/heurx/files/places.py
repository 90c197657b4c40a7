"""The one place that decides how a table gives places: as coordinates, a matrix or a list of roads."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.collector import collector_paused
from heurx.errors import InputError
from heurx.files import blocks, coordinates, headings
from heurx.files.coordinates import MAX_MAGNITUDE, Axes, named_axes, unnamed_axes
from heurx.files.edge_lists import EdgeList, named_edges, unnamed_edges
from heurx.files.frames import matrix_in_frame
from heurx.files.grid import Grid
from heurx.files.roads import Reals, Roads
from heurx.files.squares.search import find_square, stated_count
from heurx.files.squares.square import Square
from heurx.files.table import Table, shown
from heurx.files.table_reader import read_grid, table_in
from heurx.options import component, option

Layout = Literal["points", "latitude-longitude", "matrix", "labelled-matrix", "edges"]
_PAIRS_OF_AXES = (headings.X, headings.Y), (headings.LATITUDE, headings.LONGITUDE)
_LABELLED = {"matrix": False, "labelled-matrix": True}


@attrs.frozen(eq=False, kw_only=True)
class Places:
    """Places with either `points` or `distances`, and in `reading` how they were read, for the summary.

    Points are (latitude, longitude) if `on_earth`. Distances go from row to column, with 0 on the diagonal
    and infinity for a missing road. `table` has a row for each place, if the source has further columns.
    `names` are a second way to call the places, where their labels are ids.
    """

    labels: NDArray[Any]
    reading: str
    points: Reals | None = None
    on_earth: bool = False
    distances: Reals | None = None
    table: Table | None = None
    names: Sequence[str] | None = None


@component
class PlaceOptions:
    """The options that decide where a table of places has two readings. A problem inherits them."""

    layout: Layout | None = option(
        None,
        "What the table holds; found from its structure by default. Numbers in the first row and column "
        "are distances in a matrix, and labels in a labelled-matrix.",
    )
    coordinates: tuple[str, ...] | None = option(None, "The columns that hold coordinates.")
    distance: str | None = option(None, "The column that holds the distances, in a list of roads.")
    no_road: str | None = option(None, "The number that stands for a missing road, such as 0 or -1; or inf.")
    directed: bool | None = option(None, "Whether a road that is given in one direction only is one-way.")
    sheet: str | None = option(None, "The sheet to read, in a workbook that has several.")

    def read_places(self, source: object, *, others: Collection[str] = (), name: str = "the data") -> Places:
        """Read a path, a `Grid`, a data frame, a mapping, records or rows. `others` names further columns."""
        if self.layout in (None, *_LABELLED) and not self.coordinates and (held := matrix_in_frame(source)):
            return self.from_matrix(held[1], coordinates.typed(held[0]), name)
        if isinstance(source, Mapping) and source and all(isinstance(key, tuple) for key in source):
            source = [("from", "to", "distance"), *((*ends, length) for ends, length in source.items())]
        with collector_paused():
            places = self._from_grid(read_grid(source, sheet=self.sheet, name=name), others)
        if isinstance(source, Mapping) and isinstance(next(iter(source.values())), Mapping):
            _refuse_one_way(places, name)
        return places

    def from_matrix(
        self, lengths: Reals, labels: NDArray[Any], source: str, *, doubt_zeros: bool = True
    ) -> Places:
        """Places from a square of floats, which is changed in place. NaN is a blank."""
        roads = Roads(
            lengths=lengths,
            labels=labels.tolist(),
            source=source,
            no_road=self._no_road(),
            directed=self.directed,
        )
        remarks = roads.complete(doubt_zeros=doubt_zeros)
        if max(lengths.max(where=lengths < np.inf, initial=0), -lengths.min()) > MAX_MAGNITUDE:
            problem = f"{source} holds a distance beyond {MAX_MAGNITUDE:g}"
            raise InputError(problem, "write inf for a missing road, or give its mark as problem.no_road")
        return Places(labels=labels, distances=lengths, reading=", ".join(["a matrix", *remarks]))

    def _from_grid(self, grid: Grid, others: Collection[str]) -> Places:
        """Labels on both sides outrank headings, and headings outrank a mere shape."""
        grid, layout = _without_end_mark(grid), self.layout
        if layout in _LABELLED:
            if square := find_square(grid, _LABELLED[layout], others):
                return self._from_square(square)
            raise _unclear(table_in(grid), "it is not square")
        square = None if layout or self.coordinates or self.distance else find_square(grid, None, others)
        if square and (square.matched or _is_plainly_a_matrix(square)):
            return self._from_square(square)
        expected = [*headings.USUAL, *others, *(self.coordinates or ()), self.distance or ""]
        if square and not _has_known_headings(grid, square):
            return self._from_square(square)
        table = _counted_table(grid, expected)
        found = self._by_headings(table)
        if square and found and blocks.has_diagonal(square.block):
            raise _unclear(table, "it is headed like a list, but is square like a matrix")
        if square and not found:
            return self._from_square(square)
        found = found or self._by_shape(table)
        return self._from_edges(found) if isinstance(found, EdgeList) else _from_axes(table, found)

    def _by_headings(self, table: Table) -> Axes | EdgeList | None:
        on_earth = self.layout == "latitude-longitude"
        if self.coordinates:
            return coordinates.chosen_axes(table, self.coordinates, on_earth)
        is_placed = any(table.find(*a) and table.find(*b) for a, b in _PAIRS_OF_AXES) and not self.distance
        edges = named_edges(table) if self.layout == "edges" or not (self.layout or is_placed) else None
        if edges or self.layout == "edges" or self.distance:
            return edges
        axes = named_axes(table)
        if axes and on_earth and not axes.on_earth:
            return Axes(axes.columns[1::-1], on_earth)
        return axes

    def _by_shape(self, table: Table) -> Axes | EdgeList:
        as_edges = self.layout == "edges" or bool(self.distance)
        as_points = self.layout in ("points", "latitude-longitude")
        edges = None if as_points else unnamed_edges(table, stated=as_edges)
        on_earth = self.layout == "latitude-longitude"
        axes = None if as_edges else unnamed_axes(table, on_earth, stated=as_points)
        if edges and axes:
            raise _unclear(table, "its rows may be `id x y` or `from to distance`")
        if found := edges or axes:
            return found
        for one, other in _PAIRS_OF_AXES:
            if table.find(*one, *other):
                table.column(*one), table.column(*other)
        names = ", ".join(map(shown, table.names[:8]))
        shape = f"it has no header, {len(table):,} rows and {len(table.columns):,} columns"
        raise _unclear(table, f"its columns are {names}" if table.has_header else shape)

    def _from_square(self, square: Square) -> Places:
        n, source = len(square.block), square.grid.source
        labels = coordinates.typed(square.labels) if square.labels else np.arange(1, n + 1)
        if len(set(square.labels or range(n)) - {""}) < n:
            raise InputError(f"{source} has a repeated or empty label", "give each place its own name")
        places = self.from_matrix(square.values(), labels, source)
        beside = tuple(column for column in square.others if len(column.cells) == n)
        return attrs.evolve(
            places,
            reading=places.reading.replace("a matrix", "a labelled matrix" if square.labels else "a matrix"),
            table=Table(source, beside, has_header=True) if beside else None,
        )

    def _from_edges(self, edges: EdgeList) -> Places:
        lengths = edges.lengths(self.distance)
        labels, matrix = edges.matrix(lengths)
        listed = ~np.isnan(matrix)
        np.fill_diagonal(listed, False)
        two_way = not (listed & listed.T).any() and not self.directed
        # A listed road of length 0 is no filler, and a half that is not listed is settled here.
        matrix = np.fmin(matrix, matrix.T) if two_way else matrix
        places = self.from_matrix(matrix, coordinates.typed(labels), edges.table.source, doubt_zeros=False)
        names = ", ".join(column.name for column in (edges.tails, edges.heads, lengths))
        kind = "two-way roads" if np.array_equal(matrix, matrix.T) else "one-way roads"
        return attrs.evolve(places, reading=places.reading.replace("a matrix", f"{kind} ({names})"))

    def _no_road(self) -> float | None:
        try:
            return None if self.no_road is None else float(self.no_road)
        except ValueError:
            raise InputError(f"option no_road cannot be {self.no_road!r}", "give a number, or inf") from None


def _from_axes(table: Table, axes: Axes) -> Places:
    labels, names = coordinates.row_labels(table, axes)
    columns = ", ".join(column.name for column in axes.columns)
    kind = "latitude and longitude" if axes.on_earth else "points"
    return Places(
        labels=labels,
        names=names,
        points=axes.points(),
        on_earth=axes.on_earth,
        table=table,
        reading=f"{kind} ({'' if table.has_header else 'columns '}{columns})",
    )


def _is_plainly_a_matrix(square: Square) -> bool:
    """Coordinates and a few more columns are seldom square with a diagonal, and never also symmetric."""
    n = len(square.block)
    return n > 3 and blocks.has_diagonal(square.block) and (n > 4 or blocks.is_symmetric(square.block))


def _has_known_headings(grid: Grid, square: Square) -> bool:
    """Whether a row above the block has a word for a coordinate or for the end of a road."""
    known = {*headings.X, *headings.LATITUDE, *(ends[0] for ends in headings.ENDS)}
    above = (row for row, line in zip(grid.rows, grid.lines, strict=True) if line < square.lines[0])
    return any(headings.says(cell, known) for row in above for cell in row)


def _without_end_mark(grid: Grid) -> Grid:
    if grid.rows and "".join(grid.rows[-1]).strip().upper() == "EOF":
        return attrs.evolve(grid, rows=grid.rows[:-1], lines=grid.lines[:-1])
    return grid


def _counted_table(grid: Grid, expected: Collection[str]) -> Table:
    """The table, without a first line that counts its places, or its places and its roads."""
    start = next((place for place, row in enumerate(grid.rows) if not row[0].startswith("# ")), 0)
    if grid.named or len(grid.rows) < start + 2:
        return table_in(grid, expect=expected)
    first, second = ([cell.strip() for cell in row if cell.strip()] for row in grid.rows[start : start + 2])
    numbers = [stated_count([cell]) for cell in first]
    if len(first) >= min(len(second), 3) or None in numbers:
        return table_in(grid, expect=expected)
    table = table_in(grid.below(start + 1), expect=expected)
    places = len({*table.columns[0].cells, *table.columns[min(1, len(table.columns) - 1)].cells})
    counts_roads = len(table.columns) > 2 and numbers in ([places], [places, len(table)])
    if numbers != [len(table)] and not counts_roads:
        problem = f"this line counts {' and '.join(first)}, but {len(table):,} rows follow"
        raise grid.error(start, problem, "correct or remove the count, or check that the file is complete")
    return table


def _refuse_one_way(places: Places, name: str) -> None:
    if places.distances is not None and not np.array_equal(places.distances, places.distances.T):
        raise InputError(
            f"{name} is a mapping of mappings, whose outer keys may be where roads start or where they end",
            "give {(start, end): distance}, or a data frame with a row for each start",
        )


def _unclear(table: Table, reason: str) -> InputError:
    return InputError(
        f"{table.source}: it is unclear where its coordinates are, or its distances: {reason}",
        "head the columns x and y, latitude and longitude, or from, to and distance; name them with --set "
        "problem.coordinates=NAME,NAME; or say what it holds with --set problem.layout=points, "
        "latitude-longitude, edges, matrix or labelled-matrix",
    )
