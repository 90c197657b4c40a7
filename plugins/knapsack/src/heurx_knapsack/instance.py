"""A knapsack instance, as core sees it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from heurx import (
    Array,
    Assessment,
    Bits,
    GreedyScores,
    InputError,
    Instance,
    Reference,
    Scene,
    Solution,
)

from .constructions.scores import core_scores
from .items import Items
from .model.model import model_of
from .reading.optima import fingerprint, published
from .solution.packing import Packing, empty_packing


class KnapsackInstance(Instance):
    """`items` holds the data as it was given, and `model` what moves work on."""

    kind, maximize = "knapsack", True

    def __init__(self, items: Items, core_size: int | None = None) -> None:
        self.items, self.model = items, model_of(items, core_size)
        self.name, self.encoding = items.name, Bits(len(items))
        self._fingerprint = fingerprint(items)
        if known := published(self._fingerprint):
            self.reference = Reference(self._typed(known[0]), "optimum" if known[1] else "best-known")
        elif items.stated_optimum:
            # The file may have been edited since its optimum was proved.
            self.reference = Reference(self._typed(items.stated_optimum), "best-known")

    def solution(self) -> Packing:
        return empty_packing(self.model)

    def assess(self, row: Array, worked_on: Solution) -> Assessment:
        chosen = np.flatnonzero(row)
        room = [left if isinstance(left, int) else float(left) for left in self.items.room_left(chosen)]
        metrics: dict[str, Any] = {"items_packed": len(chosen), "room_left": room}
        if self.items.labels:
            metrics["packed"] = [self.items.labels[item] for item in chosen.tolist()]
        return Assessment(self.items.profit_of(chosen), min(room) >= 0, metrics)

    def bound(self) -> Reference:
        # Rounding in the relaxation must not bring the bound below the optimum.
        bound = self.model.relaxation.bound * (1 + 1e-13)
        return Reference(math.floor(bound) if self.items.profits.dtype.kind == "i" else bound, "bound")

    def greedy_scores(self, scene: Scene) -> GreedyScores:
        return core_scores(self.model, scene.solution.mender)

    def checksum(self) -> str:
        return self._fingerprint

    def details(self) -> Mapping[str, Any]:
        sizes = {"constraints": len(self.items.weights), "core": len(self.model.core)}
        read = {"layout": self.items.layout, "read_as": self.items.reading}
        return sizes | {name: text for name, text in read.items() if text}

    def export(self, row: Array) -> list[int]:
        return np.flatnonzero(row).tolist()

    def parse(self, exported: Any) -> Array:
        row = self.encoding.row()
        fix = f"list each packed item once, by its index from 0 to {len(row) - 1}"
        if not isinstance(exported, Sequence | np.ndarray) or isinstance(exported, str):
            raise InputError(f"a packing cannot be this {type(exported).__name__}", fix)
        for item in exported:
            if isinstance(item, bool) or not isinstance(item, int | np.integer) or not 0 <= item < len(row):
                raise InputError(f"there is no item {item!r}", fix)
            if row[item]:
                raise InputError(f"item {item} is listed twice", fix)
            row[item] = 1
        return row

    def _typed(self, profit: float) -> float:
        return int(profit) if self.items.profits.dtype.kind == "i" and profit.is_integer() else profit
