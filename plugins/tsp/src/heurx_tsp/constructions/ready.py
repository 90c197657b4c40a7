"""Hands out a tour that was made beforehand."""

from heurx import Array, Rng, compiled, copy_into

from ..tours.tour import Tour


@compiled
class Ready:
    tour: Tour
    order: Array

    def construct(self, row: Array, rng: Rng) -> None:
        copy_into(row, self.order)
        self.tour.repair(row, rng)
