"""The data of a knapsack instance, exactly as it was given."""

from collections.abc import Sequence
from decimal import Decimal

import attrs
import numpy as np

from heurx import Array
from heurx.errors import InputError

MAX_ITEMS = 5_000_000
MAX_CONSTRAINTS = 1_000
MAX_WEIGHTS = 20_000_000
EXACT_BELOW = 2**53
"""Whole numbers, and their sums, are exact in the float64 of compiled code up to here."""


@attrs.frozen(eq=False, kw_only=True)
class Items:
    """A profit for each item, a row of weights for each constraint, and a capacity for each row.

    `layout` and `reading` say how they were read, and `stated_optimum` is what their file claims.
    """

    name: str
    profits: Array
    weights: Array
    capacities: Array
    labels: Sequence[str] | None = None
    layout: str = ""
    reading: str = ""
    stated_optimum: float | None = None

    def __attrs_post_init__(self) -> None:
        check_size(len(self), len(self.weights), self.name)
        if self.capacities.shape != (len(self.weights),):
            raise InputError(
                f"{self.name}: {self.capacities.size} capacities for {len(self.weights)} rows of weights",
                "give one capacity for each kind of weight",
            )
        self._check("profit", self.profits, lowest=-np.inf)
        self._check("weight", self.weights, lowest=0)
        self._check("capacity", self.capacities[:, None], lowest=0, summed=False)

    def __len__(self) -> int:
        return len(self.profits)

    def profit_of(self, chosen: Array) -> int | float:
        """The profit of the items at these indices."""
        total = exact_sum(self.profits[chosen])
        return total if isinstance(total, int) else float(total)

    def room_left(self, chosen: Array) -> list[int | Decimal]:
        """What the items at these indices leave of each capacity; negative where they exceed it."""
        limits = [exact_sum(capacity) for capacity in self.capacities[:, None]]
        return [limit - exact_sum(row[chosen]) for limit, row in zip(limits, self.weights, strict=True)]

    def _check(self, what: str, values: Array, lowest: float, summed: bool = True) -> None:
        if (bad := ~np.isfinite(values) | (values < lowest)).any():
            place = np.argwhere(bad)[0]
            owner = f"item {place[-1]}" if summed else f"constraint {place[0]}"
            raise InputError(
                f"{self.name}: the {what} of {owner}, counting from 0, is {values[tuple(place)]}",
                "give finite numbers, and no negative weight or capacity",
            )
        if summed and (total := np.abs(values, dtype=np.float64).sum(axis=-1).max()) >= EXACT_BELOW:
            raise InputError(
                f"{self.name}: the {what}s add up to {total:.3g}, which cannot be held exactly",
                f"use a larger unit, so that they add up to less than 2**53 ({EXACT_BELOW:.3g})",
            )


def check_size(items: int, constraints: int, where: str) -> None:
    if not (0 < items <= MAX_ITEMS and 0 < constraints <= min(MAX_CONSTRAINTS, MAX_WEIGHTS // items)):
        raise InputError(
            f"{where}: there are {items:,} items and {constraints:,} constraints",
            f"give 1 to {MAX_ITEMS:,} items and 1 to {MAX_CONSTRAINTS:,} constraints, "
            f"with at most {MAX_WEIGHTS:,} weights in all",
        )


def exact_sum(values: Array) -> int | Decimal:
    """The sum of numbers as they are written: 0.1 + 0.2 is 0.3."""
    if values.dtype.kind == "i":
        return int(values.sum())
    return sum(map(Decimal, map(repr, values.tolist())), Decimal(0))


def narrowed(values: Array) -> Array:
    """The values as int64 if all are whole, and otherwise as float64."""
    reals = values.astype(np.float64)
    is_whole = (np.abs(reals) < EXACT_BELOW) & (reals == np.floor(reals))
    return reals.astype(np.int64) if is_whole.all() else reals
