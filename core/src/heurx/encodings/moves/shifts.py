"""Moves of one ordered integer. An attribute is a value's index and a sense, as for real steps."""

import math

from heurx.compiler import Array, compiled, helper, in_python, state
from heurx.encodings.moves.edits import Edits
from heurx.encodings.moves.steps import moved
from heurx.protocols.rng import Rng

Shift = tuple[int, int]
_SHARE_OF_SINGLE_STEPS = 0.4


@compiled
class Shifts(Edits):
    """`(index, value)`: one of the values goes up or down, more often by little than by much.

    The listed moves go by 1, 2, 4 and so on, as far as the bounds allow. `widths` says how far a value with
    no bound goes from zero; further out, it may double.
    """

    low: Array
    high: Array
    widths: Array
    replaced: int = state(0)

    def random_move(self, rng: Rng) -> Shift:
        index = rng.below(len(self.values))
        distance = 1 if rng.unit() < _SHARE_OF_SINGLE_STEPS else int((self._reach(index) + 1) ** rng.unit())
        step = float(distance if rng.below(2) else -distance)
        return index, int(moved(float(self.values[index]), step, self.low[index], self.high[index]))

    def sites(self) -> int:
        return len(self.values)

    def moves_at(self, site: int) -> int:
        return self._steps_up(site) + self._steps_down(site)

    def move_at(self, site: int, index: int) -> Shift:
        # The longest come first, or a descent that takes the first gain would creep by ones.
        up, value = self._steps_up(site), int(self.values[site])
        if index < up:
            return site, value + (1 << (up - 1 - index))
        return site, value - (1 << (self.moves_at(site) - 1 - index))

    def make(self, move: Shift) -> None:
        self.replaced = self.values[move[0]]
        self.values[move[0]] = move[1]

    def unmake(self, move: Shift) -> None:
        self.values[move[0]] = self.replaced

    def cells(self, move: Shift, out: Array) -> int:
        out[0] = move[0]
        return 1

    def added(self, move: Shift, out: Array) -> int:
        out[0] = 2 * move[0] + int(move[1] > self.values[move[0]])
        return 1

    def dropped(self, move: Shift, out: Array) -> int:
        out[0] = 2 * move[0] + int(move[1] <= self.values[move[0]])
        return 1

    @in_python
    def attributes(self) -> int | None:
        return 2 * len(self.values)

    def _reach(self, index: int) -> float:
        farthest = max(self.widths[index], abs(float(self.values[index])))
        return float(min(farthest, self.high[index] - self.low[index]))

    def _steps_up(self, index: int) -> int:
        return _powers_of_two(min(self._reach(index), self.high[index] - self.values[index]))

    def _steps_down(self, index: int) -> int:
        return _powers_of_two(min(self._reach(index), self.values[index] - self.low[index]))


@helper
def _powers_of_two(limit: float) -> int:
    """How many of 1, 2, 4... are at most `limit`."""
    return math.frexp(limit)[1]
