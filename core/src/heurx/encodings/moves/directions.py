"""Moves of all real values at once, which follow valleys that no single value can."""

import math
from typing import Any

import numpy as np

from heurx.compiler import Array, compiled, copy_into, helper, in_python, state
from heurx.encodings.moves.covariance import Covariance
from heurx.encodings.moves.edits import Edits
from heurx.encodings.moves.steps import LARGEST, any_scale, success_rule
from heurx.protocols.rng import Rng

Direction = tuple[int, float]
_SUCCESS_RATE = 0.2
_SMALLEST = 1e-30
# So great a delta is no slope, but an infinite cost or an overwhelming penalty.
_WALL, _BLAME_FOR_A_WALL = 1e50, 0.3
_UNIT_VARIANCE = math.sqrt(3.0)


@compiled
class Directions(Edits):
    """`(seed, length)`: the seed stands for a random vector, which is shaped, scaled and added.

    The length follows the one-fifth success rule (Rechenberg 1973).
    """

    low: Array
    high: Array
    widths: Array
    covariance: Covariance
    noise: Array
    offset: Array
    replaced: Array
    source: Rng
    length: float
    drawn: int = state(-1)
    """The seed that `noise` and `offset` belong to."""

    def random_move(self, rng: Rng) -> Direction:
        return rng.below(2**32), self.length

    def mutation(self, rng: Rng) -> Direction:
        return rng.below(2**32), any_scale(rng) / math.sqrt(len(self.values))

    def make(self, move: Direction) -> None:
        self._draw(move[0])
        values = self.values
        copy_into(self.replaced, values)
        for index in range(len(values)):
            value = values[index] + move[1] * self.offset[index] * self.widths[index]
            values[index] = min(max(value, self.low[index]), self.high[index])

    def unmake(self, move: Direction) -> None:
        copy_into(self.values, self.replaced)

    def learn(self, move: Direction, delta: float) -> None:
        success = delta < 0 or (delta == 0 and self.length < 1)
        speed = 1 / (1 - _SUCCESS_RATE) / (1 + math.sqrt(len(self.values)))
        if delta > _WALL:
            self.covariance.note_wall(self.noise)
            speed *= _BLAME_FOR_A_WALL
        self.length = min(max(self.length * success_rule(success, _SUCCESS_RATE, speed), _SMALLEST), LARGEST)

    def apply(self, move: Direction) -> None:
        self.make(move)
        self.covariance.follow(self.noise)
        self.drawn = -1

    def added(self, move: Direction, out: Array) -> int:
        out[0] = self._main_sense(move[0])
        return 1

    def dropped(self, move: Direction, out: Array) -> int:
        out[0] = self._main_sense(move[0]) ^ 1
        return 1

    @in_python
    def describe(self, move: Direction, instance: Any) -> str:
        return f"step in all values, by {move[1]:.3g} of their range"

    @in_python
    def attributes(self) -> int | None:
        return 2 * len(self.values)

    @helper(inline=False)
    def _draw(self, seed: int) -> None:
        if seed == self.drawn:
            return
        self.drawn, self.source.state = seed, np.uint64(seed)
        for index in range(len(self.noise)):
            self.noise[index] = self.source.between(-_UNIT_VARIANCE, _UNIT_VARIANCE)
        self.covariance.transform(self.noise, self.offset)

    @helper(inline=False)
    def _main_sense(self, seed: int) -> int:
        """The attribute of a step of the value that changes most."""
        self._draw(seed)
        main = 0
        for index in range(len(self.offset)):
            if abs(self.offset[index]) > abs(self.offset[main]):
                main = index
        return 2 * main + int(self.offset[main] > 0)
