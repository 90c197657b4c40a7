"""The encoding whose solutions have named members."""

import itertools
import keyword
import math
from collections import namedtuple
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, cast

import numpy as np

from heurx.compiler import Array
from heurx.encodings.spaces import Integers, Reals
from heurx.engine.scene import Scene
from heurx.errors import InputError, suggest
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding
from heurx.protocols.greedy import Genes
from heurx.space.blocks import Block
from heurx.space.members import Choice, Integer, Real
from heurx.space.operators import RandomMembers

Member = Real | Integer | Choice | Encoding


class Space(Encoding):
    """Named members, each a `Real`, an `Integer`, a `Choice` or any encoding.

    A function gets a named tuple of them, and a result's `solution` is a dict. The row holds the members in
    their order, and a choice as its index.
    """

    name: ClassVar[str] = "space"
    dtype = np.float64

    def __init__(self, /, **members: Member) -> None:
        _validate(members)
        self.members = members
        ends = [0, *itertools.accumulate(getattr(member, "size", 1) for member in members.values())]
        self.size = ends[-1]
        self.slices = dict(zip(members, itertools.starmap(slice, itertools.pairwise(ends)), strict=True))
        self.blocks = _merged(list(self._blocks()))

    def __repr__(self) -> str:
        return f"Space({', '.join(f'{name}={member!r}' for name, member in self.members.items())})"

    def row(self) -> Array:
        row = np.zeros(self.size)
        for _, member, cells in self._layout():
            row[cells] = member.row() if isinstance(member, Encoding) else np.clip(0, *member.bounds())
        return row

    def fault(self, row: Array) -> str | None:
        for name, member, cells in self._layout():
            encoding = member if isinstance(member, Encoding) else _encoding_of(member)
            if fault := encoding.fault(row[cells]):
                return f"{name}: {fault}"
        return None

    def argument(self, row: Array) -> Any:
        numbers = row.tolist()
        return point_type(tuple(self.members))._make(
            member.argument(row[cells].astype(member.dtype))
            if isinstance(member, Encoding)
            else member.value(numbers[cells.start])
            for member, cells in zip(self.members.values(), self.slices.values(), strict=True)
        )

    def export(self, row: Array) -> dict[str, Any]:
        return {name: _exported(member, row[cells]) for name, member, cells in self._layout()}

    def parse(self, exported: Any) -> Array:
        """Takes a dict, a named tuple, or the members' values in their order."""
        if hasattr(exported, "_asdict"):
            exported = exported._asdict()
        elif isinstance(exported, list | tuple | np.ndarray) and len(exported) == len(self.members):
            exported = dict(zip(self.members, exported, strict=True))
        if not isinstance(exported, Mapping):
            raise InputError(f"{exported!r:.60} is no solution", f"give a dict of {', '.join(self.members)}")
        for name in exported.keys() - self.members.keys():
            raise InputError(f"the space has no member {name!r}", suggest(str(name), self.members))
        row = self.row()
        for name, member, cells in self._layout():
            if name not in exported:
                raise InputError(f"the solution has no {name}", "give a value for every member")
            try:
                row[cells] = (member.parse if isinstance(member, Encoding) else member.number)(exported[name])
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        return row

    def genes(self, scene: Scene) -> Genes:
        return RandomMembers().build(scene)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "neighbourhood": "members"}

    def _layout(self) -> Iterator[tuple[str, Member, slice]]:
        return zip(self.members, self.members.values(), self.slices.values(), strict=True)

    def _blocks(self) -> Iterator[Block]:
        for _, member, cells in self._layout():
            if isinstance(member, Space):
                yield from (Block(b.encoding, b.cells + cells.start, b.log_bounds) for b in member.blocks)
            elif isinstance(member, Real) and member.log:
                low, high = member.bounds()
                logarithms = Reals(1, math.log(low), math.log(high))
                yield Block(logarithms, np.array([cells.start]), np.array([[low, high]]))
            elif cells.stop > cells.start:
                encoding = member if isinstance(member, Encoding) else _encoding_of(member)
                yield Block(encoding, np.arange(cells.start, cells.stop))


@cache
def point_type(names: tuple[str, ...]) -> Any:
    """The named tuple of a Space. It has no name in any module, so it is pickled by its fields' names."""
    point = cast(Any, namedtuple("Point", names))
    point.__reduce__ = lambda self: (_point, (names, tuple(self)))
    return point


def _point(names: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return point_type(names)(*values)


def _encoding_of(member: Real | Integer | Choice) -> Encoding:
    if isinstance(member, Choice):
        return Integers(1, len(member.options))
    low, high = member.bounds()
    return Reals(1, low, high) if isinstance(member, Real) else Integers(1, low=low, high=high)


def _exported(member: Member, numbers: Array) -> Any:
    if isinstance(member, Encoding):
        return member.export(numbers.astype(member.dtype))
    return member.labels[int(numbers[0])] if isinstance(member, Choice) else member.value(numbers.item())


def _merged(blocks: list[Block]) -> list[Block]:
    """All reals form one block, so that a move can follow a valley across them. So do integers of a kind."""
    groups: dict[Any, list[Block]] = {}
    for block in blocks:
        own: Any = block.encoding
        merges = own.name in ("integers", "ordered-integers") or (own.name, own.dtype) == (
            "reals",
            np.float64,
        )
        groups.setdefault((own.name, getattr(own, "count", 0)) if merges else id(block), []).append(block)
    return [group[0] if len(group) == 1 else _joined(group) for group in groups.values()]


def _joined(blocks: list[Block]) -> Block:
    cells, first = np.concatenate([block.cells for block in blocks]), blocks[0].encoding
    if isinstance(first, Integers) and first.name == "integers":
        return Block(Integers(len(cells), first.count), cells)
    low, high = (np.concatenate([getattr(b.encoding, end) for b in blocks]) for end in ("low", "high"))
    encoding = (Reals if isinstance(first, Reals) else Integers)(len(cells), low=low, high=high)
    return Block(encoding, cells, np.concatenate([block.log_bounds for block in blocks]))


def _validate(members: Mapping[str, Any]) -> None:
    example = (
        "write Space(rate=heurx.Real(0, 1), servers=heurx.Integer(1, 16), policy=heurx.Choice('a', 'b'))"
    )
    if not members:
        raise InputError("the space has no members", example)
    for name, member in members.items():
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise InputError(f"a member cannot be called {name!r}", "give a name that can follow `x.`")
        if not isinstance(member, Member):
            raise InputError(f"the member {name} cannot be {member!r:.60}", example)
