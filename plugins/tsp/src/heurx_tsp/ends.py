"""Open tours and fixed ends, as closed tours of another instance, so that no move needs to know of them.

An open tour is a closed one through a dummy city, at distance 0 from all others. A fixed end is a fixed edge
to the dummy.
"""

import attrs
import numpy as np

from heurx import Array, InputError
from heurx.errors import suggest

from .cities import Cities
from .reading.fixed_edges import conflict_among
from .reading.tours import CityFinder

_MOST_SUGGESTED = 30


@attrs.frozen(eq=False)
class Ends:
    """`first` and `last` are indices in `stops`, the instance as the user knows it."""

    stops: Cities
    first: int | None
    last: int | None
    open: bool

    @property
    def changes_lengths(self) -> bool:
        """Where a closed tour starts is only a way to write it down."""
        return self.open or None not in (self.first, self.last)

    def closed_instance(self) -> Cities:
        """The cities whose shortest closed tour is the one that is wanted."""
        if not self.changes_lengths:
            return self.stops
        if not self.open and self.first is not None and self.last is not None:
            return _with_fixed_edges(self.stops, [(self.last, self.first)])
        edges = [] if self.first is None else [(0, self.first + 1)]
        edges += [] if self.last is None else [(self.last + 1, 0)]
        return _with_fixed_edges(_with_dummy(self.stops, self.first or self.last or 0), edges)

    def visits(self, row: Array) -> Array:
        """The stops of a row of the closed instance, from the first to the last."""
        first, last = self.first, self.last
        if self.open:
            visits = np.roll(row, -int(np.argmin(row)))[1:] - 1
            backwards = first not in (None, visits[0]) or last not in (None, visits[-1])
            return visits[::-1] if backwards and self.stops.symmetric else visits
        if first is None:
            return row if last is None else np.roll(row, -1 - int(np.argmax(row == last)))
        visits = np.roll(row, -int(np.argmax(row == first)))
        backwards = last not in (None, visits[-1]) and self.stops.symmetric
        return np.roll(visits[::-1], 1) if backwards else visits

    def row(self, visits: Array) -> Array:
        """The reverse of `visits`, for a tour that has the right ends."""
        row = np.append(0, visits + 1).astype(np.int32) if self.open else visits
        ordered = self.visits(row)
        for end, place, verb in (self.first, 0, "start"), (self.last, -1, "end"):
            if end not in (None, ordered[place]):
                problem = f"the tour does not {verb} at {self.stops.ids[end]}"
                raise InputError(problem, "give one that does, or leave out problem.first and problem.last")
        return row

    def in_words(self) -> str:
        ids = self.stops.ids
        words = ["open" if self.open else "closed"]
        words += [] if self.first is None else [f"from {ids[self.first]}"]
        words += [] if self.last is None else [f"{'to' if self.open else 'last through'} {ids[self.last]}"]
        return " ".join(words)


def ends_of(stops: Cities, first: str | None, last: str | None, is_open: bool | None) -> Ends:
    """A tour with a last stop of its own is open, unless the user says otherwise."""
    start, finish = _stop(stops, first, "first"), _stop(stops, last, "last")
    if start is not None and start == finish:
        if is_open and len(stops) > 1:
            raise InputError(f"an open tour cannot start and end at {first}", "leave out problem.open")
        finish = None
    return Ends(stops, start, finish, finish is not None if is_open is None else is_open)


def _stop(stops: Cities, label: str | None, option: str) -> int | None:
    place = None if label is None else CityFinder(stops.ids, stops.names).find(label)
    if label is not None and place is None:
        known = [str(name) for name in (stops.ids if stops.names is None else stops.names).tolist()]
        fix = suggest(label, known) if len(known) <= _MOST_SUGGESTED else f"give an id, such as {known[0]}"
        raise InputError(f"problem.{option} is {label!r}, but {stops.name} has no such city", fix)
    return place


def _with_dummy(stops: Cities, beside: int) -> Cities:
    """On the map, the dummy shares the place of a city, so that nothing needs a matrix."""
    rows = np.append(beside, np.arange(len(stops)))
    return attrs.evolve(
        stops,
        ids=np.array([None, *stops.ids.tolist()], object),
        points=None if stops.points is None else stops.points[rows],
        matrix=None if stops.matrix is None else np.pad(stops.matrix, (1, 0)),
        display=None if stops.display is None else stops.display[rows],
        fixed_edges=stops.fixed_edges + 1,
        names=None,
        has_dummy=True,
    )


def _with_fixed_edges(cities: Cities, more: list[tuple[int, int]]) -> Cities:
    if not more:
        return cities
    edges = np.vstack([cities.fixed_edges, np.array(more)]).astype(np.int32)
    edges = np.unique(np.sort(edges, axis=1) if cities.symmetric else edges, axis=0)
    if conflict := conflict_among(edges, cities):
        raise InputError(f"with these ends, {conflict}", "choose another problem.first or problem.last")
    return attrs.evolve(cities, fixed_edges=edges)
