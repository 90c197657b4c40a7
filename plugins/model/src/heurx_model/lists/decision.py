"""The lists decision, and what expressions can ask of it."""

from typing import Any, NamedTuple

import numpy as np

import heurx
from heurx import Array, InputError

from ..decisions import Decision, Integers, Permutation, whole
from ..errors import ModelError
from ..graph.elementwise import constant, numbers
from ..graph.expression import Expression
from ..graph.node import RAGGED
from ..graph.operations import Bounds, Kind


class ListsValue(NamedTuple):
    """The first five have an element for each position of each list, its `end` included."""

    values: Array
    owners: Array
    previous: Array
    position: Array
    is_end: Array
    sizes: Array
    list_of: Array


class Lists(Decision):
    """Its segment is a row of `heurx.Lists`, whose items are indices into `items`."""

    def __init__(self, name: str, items: Any, count: Any, start: Any, end: Any, optional: bool) -> None:
        self.name, self.count, self.optional = name, whole(count, "the number of lists", 1), bool(optional)
        given = np.arange(items) if isinstance(items, int | np.integer) else numbers(items)
        if given.ndim != 1 or (given.size and given.dtype.kind not in "iu") or len(set(given)) < len(given):
            raise ModelError("the items must be distinct whole numbers", "give a range, or a list of them")
        self.items = given.astype(np.int64)
        self.start, self.end = self._for_each_list(start, "start"), self._for_each_list(end, "end")
        self.positions = len(self.items) + (0 if end is None else self.count)
        self.expression = ListsExpression(
            "decision", (), (self.count, RAGGED), "int", _bounds(self.items, self.end), self, self
        )

        self.pins = np.full(len(self.items), -1)
        self.tokens = Permutation(name, (self.encoding.size,), self.encoding.size).expression

    @property
    def encoding(self) -> heurx.Lists:
        return heurx.Lists(len(self.items), self.count, self.optional)

    def value(self, segment: Array) -> ListsValue:
        lists = self._indices(segment)
        sizes, list_of = np.array([len(members) for members in lists]), np.full(len(self.items), -1)
        list_of[np.concatenate(lists)] = np.repeat(np.arange(self.count), sizes)
        lengths = sizes if self.end is None else sizes + (sizes > 0)
        owners = np.repeat(np.arange(self.count), lengths)
        position = np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
        is_end = position == sizes[owners]
        values = np.zeros(len(owners), np.int64) if self.end is None else self.end[owners]
        values[~is_end] = self.items[np.concatenate(lists)]
        previous = np.where(
            position == 0, 0 if self.start is None else self.start[owners], np.roll(values, 1)
        )
        return ListsValue(values, owners, previous, position, is_end, sizes, list_of)

    def export(self, segment: Array) -> Any:
        return [self.items[members].tolist() for members in self._indices(segment)]

    def parse(self, exported: Any) -> Array:
        try:
            return self.encoding.join(exported, self.items.tolist())
        except InputError as error:
            raise InputError(f"in {self.name!r}, {error}") from None

    def pin(self, values: Any, where: Any) -> None:
        """Keep items in the lists of these numbers. Both arguments have an element for each item."""
        pinned = Integers(self.name, self.items.shape, self.count)
        pinned.pins = self.pins
        pinned.pin(values, where)
        self.pins = pinned.pins

    def changed(self, earlier: Any) -> Expression:
        """For each item, whether it is in another list."""
        return self.expression.list_of != self.value(self.parse(earlier)).list_of  # type: ignore[attr-defined,no-any-return]

    def _indices(self, segment: Array) -> list[Array]:
        """A pinned item that a row puts elsewhere goes to the end of its own list."""
        lists = self.encoding.split(segment.astype(np.int64))
        if (self.pins < 0).all():
            return lists
        kept = [members[np.isin(self.pins[members], (-1, number))] for number, members in enumerate(lists)]
        strays = np.setdiff1d(np.flatnonzero(self.pins >= 0), np.concatenate(kept))
        return [
            np.append(members, strays[self.pins[strays] == number]) for number, members in enumerate(kept)
        ]

    def _for_each_list(self, value: Any, what: str) -> Array | None:
        if value is None:
            return None
        given = numbers(value)
        if given.dtype.kind not in "iu" or given.shape not in ((), (self.count,)):
            raise ModelError(f"{what} cannot be {value!r:.60}", "give a whole number, or one for each list")
        return np.full(self.count, given, np.int64)


class ListsExpression(Expression):
    """A ragged row for each list: its items, and then its `end` if it has any items."""

    @property
    def previous(self) -> Expression:
        """What comes before each position; before the first, the list's `start`."""
        lists = self.ragged
        if lists.start is None:
            raise ModelError("nothing comes before a list's first item", "give m.lists a start=")
        return self._ragged("previous", "int", _bounds(lists.items, lists.start))

    @property
    def position(self) -> Expression:
        """0, 1, 2 and so on along each list."""
        return self._ragged(
            "position", "int", (0, max(0, len(self.ragged.items) - (self.ragged.end is None)))
        )

    @property
    def is_end(self) -> Expression:
        """Whether a position holds the list's `end`, and not an item."""
        return self._ragged("is_end", "bool", (0, 1))

    @property
    def index(self) -> Expression:
        """The number of the list, for each of its positions."""
        return constant(np.arange(self.shape[0])[:, None])

    @property
    def sizes(self) -> Expression:
        """The number of items in each list."""
        return Expression("lists", [self], self.shape[:1], "int", (0, len(self.ragged.items)), "sizes")

    @property
    def used(self) -> Expression:
        """Whether each list has an item."""
        return self.sizes > 0

    @property
    def list_of(self) -> Expression:
        """For each of `items`, the number of its list, or -1 if it is left out."""
        lists = self.ragged
        return Expression(
            "lists", [self], lists.items.shape, "int", (-lists.optional, lists.count - 1), "list_of"
        )

    @property
    def left_out(self) -> Expression:
        """For each of `items`, whether it is in no list."""
        return self.list_of < 0

    def _ragged(self, what: str, kind: Kind, bounds: Bounds) -> Expression:
        return Expression("lists", [self], self.shape, kind, bounds, what, self.ragged)


def _bounds(items: Array, others: Array | None) -> Bounds:
    values = items if others is None else np.concatenate([items, others])
    return (int(values.min()), int(values.max())) if len(values) else (0, 0)
