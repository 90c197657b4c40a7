"""Moves of one real value. An attribute is a value's index and a sense, so tabu search does not turn back."""

import math
from typing import Any

from heurx.compiler import Array, compiled, helper, in_python, state
from heurx.encodings.moves.edits import Edits
from heurx.protocols.rng import Rng

Step = tuple[int, float]
LARGEST = 1e100
_RESOLUTION = 1e-16
_SUCCESS_RATE, _SPEED = 0.322, 0.693
_SHORTEST_LEAP, _SHORTEST_MUTATION = 0.02, 1e-6


@compiled
class Steps(Edits):
    """`(index, value)`: one of the values becomes another.

    Each has its own step size, which grows after a step that pays and shrinks after one that does not. A
    share of the moves are leaps instead, as likely to cover a tenth of the range as all of it.
    """

    low: Array
    high: Array
    widths: Array
    sizes: Array
    leaps: float
    leaping: bool = state(False)
    replaced: float = state(0.0)

    def random_move(self, rng: Rng) -> Step:
        index = rng.below(len(self.values))
        value, size = float(self.values[index]), self.sizes[index]
        self.leaping = rng.unit() < self.leaps
        if self.leaping:
            size = self.widths[index] * math.exp(math.log(_SHORTEST_LEAP) * rng.unit())
        return index, moved(value, size * rng.between(-1.0, 1.0), self.low[index], self.high[index])

    def mutation(self, rng: Rng) -> Step:
        index = rng.below(len(self.values))
        step = self.widths[index] * any_scale(rng) * rng.between(-1.0, 1.0)
        return index, moved(float(self.values[index]), step, self.low[index], self.high[index])

    def make(self, move: Step) -> None:
        index, value = move
        self.replaced = self.values[index]
        self.values[index] = value

    def unmake(self, move: Step) -> None:
        self.values[move[0]] = self.replaced

    def learn(self, move: Step, delta: float) -> None:
        index, value = move
        size, width = self.sizes[index], self.widths[index]
        # A tie counts as a success: on a plateau, only a longer step can find a slope.
        factor = 1.0 if self.leaping else success_rule(delta <= 0, _SUCCESS_RATE, _SPEED)
        size = factor * (max(size, abs(value - self.values[index])) if delta < 0 else size)
        size = min(size, width) if delta == 0 and not self.leaping else size
        smallest = _RESOLUTION * max(abs(value), _RESOLUTION * width)
        self.sizes[index] = min(max(size, smallest), self.high[index] - self.low[index], LARGEST)

    def cells(self, move: Step, out: Array) -> int:
        out[0] = move[0]
        return 1

    def added(self, move: Step, out: Array) -> int:
        out[0] = 2 * move[0] + int(move[1] > self.values[move[0]])
        return 1

    def dropped(self, move: Step, out: Array) -> int:
        out[0] = 2 * move[0] + int(move[1] <= self.values[move[0]])
        return 1

    @in_python
    def describe(self, move: Step, instance: Any) -> str:
        return f"set x[{move[0]}] to {move[1]:.4g}"

    @in_python
    def describe_attribute(self, attribute: int, instance: Any) -> str:
        return f"x[{attribute // 2}] {'up' if attribute % 2 else 'down'}"

    @in_python
    def attributes(self) -> int | None:
        return 2 * len(self.values)


@helper
def success_rule(succeeded: bool, rate: float, speed: float) -> float:
    """The factor for a step size, which settles where this share of steps succeeds (Rechenberg 1973)."""
    return math.exp(speed * (int(succeeded) - rate))


@helper
def moved(value: float, step: float, low: float, high: float) -> float:
    """A step stops at a bound, where optima often lie. From there it turns back, so as not to be wasted."""
    if (value <= low and step < 0) or (value >= high and step > 0):
        step = -step
    return min(max(value + step, low), high)


@helper
def any_scale(rng: Rng) -> float:
    """A share of the range for a step with nothing to learn from: mostly above 1%, at least a millionth."""
    return math.exp(math.log(_SHORTEST_MUTATION) * rng.unit() ** 2)
