"""The encoding of items that are divided among ordered lists."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any, ClassVar

import attrs
import numpy as np

from heurx.compiler import Array
from heurx.encodings.random import RandomPermutation
from heurx.encodings.spaces import MOST_VALUES
from heurx.engine.scene import Scene
from heurx.errors import InputError
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding
from heurx.protocols.greedy import Genes


@attrs.frozen
class Lists(Encoding):
    """Each of 0 to `items` - 1 is in one of `count` ordered lists; if `optional`, in at most one.

    A row is a permutation in which every number from `items` up closes a list, whichever number it is. What
    follows the last of these separators is the last list or, if items are optional, what is left out.
    With four items and three lists, the row 2, 0, 5, 4, 1, 3 is [[2, 0], [], [1, 3]].
    """

    name: ClassVar[str] = "lists"
    dtype = np.int32
    items: int
    count: int
    optional: bool = attrs.field(default=False, converter=bool)

    def __attrs_post_init__(self) -> None:
        for value, least, what in ((self.items, 0, "items"), (self.count, 1, "lists")):
            if not _is_whole(value) or not least <= value <= MOST_VALUES // 2:
                raise InputError(
                    f"the number of {what} cannot be {value!r:.60}",
                    f"write Lists(items, count), with {least} to {MOST_VALUES // 2:,} {what}",
                )

    @property
    def size(self) -> int:  # type: ignore[override]
        return int(self.items + self.count - 1 + self.optional)

    def row(self) -> Array:
        return np.arange(self.size, dtype=self.dtype)

    def fault(self, row: Array) -> str | None:
        missing = np.flatnonzero(~np.isin(np.arange(self.size), row))
        return f"{missing[0]} is missing from the row of the lists" if len(missing) else None

    def split(self, row: Array) -> list[Array]:
        """The lists in a row."""
        ends = [*np.flatnonzero(row >= self.items).tolist(), len(row)][: self.count]
        return [row[start + 1 : end] for start, end in zip([-1, *ends], ends, strict=False)]

    def join(self, lists: Any, names: Sequence[Any] | None = None) -> Array:
        """The row of a user's lists, which are checked. Items are numbers, or `names` in their order."""
        if isinstance(lists, Mapping) or not _is_list(lists) or not all(map(_is_list, lists)):
            raise InputError(f"{lists!r:.60} is not a list of lists", "give one such as [[0, 2], [1]]")
        if len(lists) > self.count:
            raise InputError(f"there are {len(lists)} lists, and the most is {self.count}")
        unplaced = {name: item for item, name in enumerate(range(self.items) if names is None else names)}
        known, row = set(unplaced), []
        for number, members in enumerate([*lists, *[()] * (self.count - len(lists))]):
            for name in members:
                if _is_list(name) or name not in known:
                    raise InputError(f"list {number} holds {name}, which is no item")
                if name not in unplaced:
                    raise InputError(f"{name} is in the lists twice")
                row.append(unplaced.pop(name))
            row.append(self.items + number)
        if unplaced and not self.optional:
            raise InputError(f"{next(iter(unplaced))} is in no list", "put every item in one")
        return np.array([*row, *unplaced.values()][: self.size], self.dtype)

    def argument(self, row: Array) -> list[Array]:
        return self.split(row.astype(np.int64))

    def export(self, row: Array) -> list[list[int]]:
        return [members.tolist() for members in self.split(np.asarray(row))]

    def parse(self, exported: Any) -> Array:
        return self.join(exported)

    def genes(self, scene: Scene) -> Genes:
        return RandomPermutation().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        moves = "relocate:0.4,swap:0.2,reverse:0.2,tails:0.2"
        return {"construction": "random", "neighbourhood": moves}


def _is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _is_list(value: Any) -> bool:
    return isinstance(value, Sized) and bool(np.iterable(value)) and not isinstance(value, str)
