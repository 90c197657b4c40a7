"""Finds the scale of an instance's costs, so that users need give no temperatures."""

import math

import numpy as np

from heurx import Array, Neighbourhood, Run, compiled, helper, in_python, state

_MOST_OF_THE_BUDGET = 0.03


@compiled
class Calibration:
    """A short walk at temperature 0. Its last uphill deltas are like those that annealing will meet.

    If it may not `descend`, it only prices moves from the start. Its moves are no iterations.
    """

    run: Run
    neighbourhood: Neighbourhood
    uphill: Array
    moves: int
    prohibitive: float
    descend: bool
    seen: int = state(0)

    @helper(inline=False)
    def sample(self) -> None:
        run, neighbourhood = self.run, self.neighbourhood
        for _ in range(self.moves):
            if (self.seen and run.progress() > _MOST_OF_THE_BUDGET) or not run.going():
                break
            move = neighbourhood.random_move(run.rng)
            delta = run.price(neighbourhood, move)
            if self.descend and run.improves(delta):
                run.apply(neighbourhood, move, delta)
            elif run.improves(-abs(delta)) and abs(delta) < self.prohibitive:
                self.uphill[self.seen % len(self.uphill)] = abs(delta)
                self.seen += 1

    @in_python
    def temperature(self, share: float) -> float:
        return temperature_accepting(self.uphill[: self.seen], share)

    @in_python
    def largest_scale(self) -> float:
        """The mean of the deltas, each weighted by itself, so that a few large ones count for much."""
        uphill = self.uphill[: self.seen]
        return float(np.average(uphill, weights=uphill / uphill.max())) if self.seen else 0.0


def temperature_accepting(uphill: Array, share: float) -> float:
    """Where the Metropolis rule accepts this share of the deltas; 0 if there are none."""
    if not len(uphill):
        return 0.0
    low, high = (math.log(delta) - math.log(-math.log(share)) for delta in (uphill.min(), uphill.max()))
    with np.errstate(over="ignore"):
        while high - low > 0.01:
            middle = (low + high) / 2
            too_hot = np.exp(-uphill / np.exp(middle)).mean() > share
            low, high = (low, middle) if too_hot else (middle, high)
        return float(np.exp((low + high) / 2))
