"""What annealing gets from a model: a threshold that is drawn early, and temperatures that set themselves."""

import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from heurx import Array, InputError, Rng, Run, Scene, compiled, component, helper, option, state

from .refusal import GeneralOnly
from .solution import Priced

_BINS, _BINS_PER_DOUBLING, _TOP_BIN = 160, 3, 140
_QUANTILES = 1024
_LEVELS = 1000.0
_QUENCH = 0.98
_MOST_ACCEPTED = 0.15
_FEWEST_MOVES_PER_CELL, _MOST_MOVES_PER_CELL = 6, 1000
_FORGETTING = 0.9


@component
class EarlyMetropolis(GeneralOnly):
    """The Metropolis rule, with the draw made before the move is priced, so that pricing can stop early."""

    roles: ClassVar[Mapping[str, str]] = {"cooling": "measured"}
    method: ClassVar[str] = "the Metropolis threshold drawn before each move"

    def build(self, scene: Scene) -> "_Threshold":
        return _Threshold(
            scene.solution, _uphill(scene), -np.log(1 - (np.arange(_QUANTILES) + 0.5) / _QUANTILES)
        )


@component
class Measured(GeneralOnly):
    """Cools at a pace that follows from the uphill moves that are being accepted, and ends with a quench.

    On the way it may go below the final temperature, unless the search was given that outright.
    """

    method: ClassVar[str] = "temperatures set by the rate of accepted uphill moves"

    most_active: float = option(
        5.0,
        "Cooling hurries while each cell has more uphill moves than this that would be accepted.",
        above=0,
        tune=(0.2, 50),
        log=True,
    )
    least_active: float = option(
        0.003, "It ends where each cell has this many.", above=0, tune=(1e-4, 0.1), log=True
    )

    def build(self, scene: Scene) -> "_Cooling":
        if not isinstance(scene.stage.roles["acceptance"][0].component, EarlyMetropolis):
            raise InputError("the cooling 'measured' needs the acceptance 'early-metropolis'", "choose both")
        engine, search = scene.instance.engine, scene.stage.roles["search"][0].component
        moves = min(max(engine.moves_per_cell, _FEWEST_MOVES_PER_CELL), _MOST_MOVES_PER_CELL)
        most, least = min(_MOST_ACCEPTED, self.most_active / moves), self.least_active / moves
        coldest = getattr(search, "final_temperature", None) or 0.0
        return _Cooling(scene.run, _uphill(scene), np.zeros(_BINS), coldest, most, least)


def _uphill(scene: Scene) -> "_Uphill":
    scale = scene.instance.engine.scales.objective
    return scene.team.shared(f"uphill {scene.teammate.index}", lambda: _Uphill(np.zeros(_BINS), scale))


@compiled
class _Uphill:
    """A histogram of the accepted uphill deltas, in bins of equal ratio."""

    counts: Array
    scale: float

    @helper(inline=False)
    def count(self, delta: float) -> None:
        place = _TOP_BIN + 0.5 + _BINS_PER_DOUBLING * math.log2(delta / self.scale)
        if place >= 0:
            self.counts[min(_BINS - 1, int(place))] += 1

    def delta(self, place: int) -> float:
        return self.scale * math.pow(2.0, (place - _TOP_BIN) / _BINS_PER_DOUBLING)


@compiled(unchecked=True)
class _Threshold:
    """`quantiles` of the exponential distribution spare all but the rarest draws a logarithm."""

    solution: Priced
    uphill: _Uphill
    quantiles: Array
    threshold: float = state(0.0)

    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        accepted = delta <= self.threshold
        if accepted and delta > self.solution.tolerance():
            self.uphill.count(delta)
        quantile = rng.below(_QUANTILES)
        draw = (
            self.quantiles[quantile]
            if quantile < _QUANTILES - 1
            else -math.log((1 - rng.unit()) / _QUANTILES)
        )
        self.threshold = self.solution.bound = self.solution.tolerance() + temperature * draw
        return accepted


@compiled
class _Cooling:
    """`offered` estimates how many uphill moves of each size were among the recent `trials`.

    From it follows the rate at which any lower temperature would accept them.
    """

    run: Run
    uphill: _Uphill
    offered: Array
    coldest: float
    most_rate: float
    least_rate: float
    current: float = state(0.0)
    share: float = state(2.0)
    evaluations: int = state(0)
    trials: float = state(0.0)

    def levels(self, initial: float, final: float) -> float:
        return _LEVELS

    @helper(inline=False)
    def temperature(self, initial: float, final: float, share: float) -> float:
        if share >= 1:
            return final
        step, left, self.share = share - self.share, _QUENCH - self.share, share
        self._take_in(step > 0)
        if step <= 0:
            self.current = initial
        elif share >= _QUENCH:
            self.current *= 0.1 ** (step / (1 - _QUENCH))
        else:
            rate = self._rate(self.current)
            if rate > self.most_rate:
                self.current *= 0.97 ** (step * _LEVELS)
            elif rate >= self.least_rate:
                self.current *= (self._freezing_point() / self.current) ** (step / left)
            elif self.trials * self.least_rate > 1:
                self.current = min(initial, self.current * 1.003 ** (step * _LEVELS))
            else:
                self.current *= 0.01**step
        self.current = max(self.current, self.coldest, 1e-300)
        return self.current

    def _take_in(self, known_temperature: bool) -> None:
        kept = _FORGETTING if known_temperature else 0.0
        self.trials = kept * (self.trials + self.run.evaluations - self.evaluations)
        self.evaluations = self.run.evaluations
        for place in range(_BINS):
            if self.uphill.counts[place] and known_temperature:
                odds = math.exp(min(10.0, self.uphill.delta(place) / self.current))
                self.offered[place] += self.uphill.counts[place] * odds
            self.offered[place] *= kept
            self.uphill.counts[place] = 0

    @helper(inline=False)
    def _rate(self, temperature: float) -> float:
        accepted = 0.0
        for place in range(_BINS):
            if self.offered[place] > 1e-3:
                accepted += self.offered[place] * math.exp(-self.uphill.delta(place) / temperature)
        return accepted / max(1.0, self.trials)

    def _freezing_point(self) -> float:
        temperature = self.current
        while temperature > 1e-6 * self.current and self._rate(temperature) > self.least_rate:
            temperature *= 0.85
        return temperature
