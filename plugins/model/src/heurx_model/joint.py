"""The encoding of a model that has several decisions."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from heurx import Array, Budget, Encoding, Genes, Scene

from .search.rows import segments_of


class Joint(Encoding):
    """The decisions' segments, one after another."""

    name: ClassVar[str] = "decisions"
    dtype = np.int32

    def __init__(self, members: Mapping[str, Encoding]) -> None:
        self.members = dict(members)
        self.size = sum(member.size for member in members.values())

    def __repr__(self) -> str:
        return f"Joint({self.members})"

    def segments(self, row: Array) -> list[Array]:
        return np.split(row, np.cumsum([member.size for member in self.members.values()])[:-1])

    def row(self) -> Array:
        return np.concatenate([member.row() for member in self.members.values()]).astype(self.dtype)

    def genes(self, scene: Scene) -> Genes:
        return segments_of(self)

    def defaults(self, search: str, budget: Budget) -> Mapping[str, Any]:
        return {"construction": "random", "crossover": "by-decision"}

    def fault(self, row: Array) -> str | None:
        for (name, member), segment in zip(self.members.items(), self.segments(row), strict=True):
            if fault := member.fault(segment):
                return f"in {name!r}, {fault}"
        return None
