"""A block is a batch of planned runs. The blocks of a launch say which stored runs belong to it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple, Self

import attrs

from heurx_study.store.packing import pack, unpack
from heurx_study.store.records import MEASURES, Phase, RunRecord, Variant

Attempts = dict[tuple[int, int], tuple[Any, ...]]
"""The fields of each run from `id` on, by setup and seed."""

_FEASIBLE = MEASURES.index("feasible")


class Cell(NamedTuple):
    """One variant on one instance. Its `setup` stands for all that fixes a result, except the seed."""

    instance: str
    variant: str
    setup: int
    first_seed: int


@attrs.frozen
class Block:
    """Every cell runs once for each offset from its first seed."""

    phase: Phase
    variants: Sequence[Variant]
    cells: Sequence[Cell]
    offsets: Sequence[int]

    def __len__(self) -> int:
        return len(self.cells) * len(self.offsets)

    def records(self, attempts: Mapping[tuple[int, int], tuple[Any, ...]]) -> Iterator[RunRecord]:
        for instance, variant, setup, first_seed in self.cells:
            for offset in self.offsets:
                seed = first_seed + offset
                yield RunRecord(instance, variant, self.phase, seed, *attempts.get((setup, seed), ()))

    def packed(self) -> bytes:
        variants = [attrs.asdict(variant) for variant in self.variants]
        return pack([self.phase, variants, self.cells, list(self.offsets)])

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        phase, variants, cells, offsets = unpack(packed)
        return cls(phase, [Variant(**variant) for variant in variants], list(map(Cell._make, cells)), offsets)


def latest_attempts(connection: sqlite3.Connection, after: int = 0) -> Attempts:
    """Of the runs whose id is above `after`. Only a run that did not end well is ever tried again."""
    query = f"SELECT setup, seed, id, metrics, environment, {', '.join(MEASURES)} FROM runs WHERE id > ?"
    # All at once, as the study cannot write while a query is open.
    rows = connection.execute(query, [after]).fetchall()
    attempts: Attempts = {}
    for setup, seed, number, metrics, environment, *measures in rows:
        if metrics is not None:
            measures[_FEASIBLE] = bool(measures[_FEASIBLE])
            metrics = {} if metrics == "{}" else json.loads(metrics)
        attempts[setup, seed] = (number, *measures, metrics, environment)
    return attempts


def imported_blocks(
    connection: sqlite3.Connection, judged: Mapping[str, str], taken: Set[str]
) -> list[Block]:
    """The imported runs on the instances that a launch judges by, which `judged` maps to their identities."""
    query = "SELECT algorithm, instance, file, setup, seed FROM imports JOIN runs ON run = id"
    variants, cells = {}, defaultdict[str, dict[tuple[str, int], dict[int, None]]](dict)
    for algorithm, identity, file, setup, seed in connection.execute(query).fetchall():
        name = f"{algorithm} (imported)" if algorithm in taken else algorithm
        roles = {"imported": file}
        variants[name] = Variant(name=name, algorithm=name, levels={}, roles=roles, options={}, budget={})
        cells[identity].setdefault((name, setup), {})[seed] = None
    return [
        Block("main", [variants[name]], [Cell(instance, name, setup, 0)], list(seeds))
        for instance, identity in judged.items()
        for (name, setup), seeds in cells[identity].items()
    ]
