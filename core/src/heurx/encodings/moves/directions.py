"""Moves of all real values at once, which follow valleys that no single value can."""

import math

import numpy as np

from heurx.compiler import Array, compiled, copy_into, helper, in_python, state
from heurx.encodings.moves.edits import Edits
from heurx.encodings.moves.steps import LARGEST, any_scale
from heurx.engine.rng import Rng

Direction = tuple[int, float]
_SUCCESS_RATE = 0.2
_SMALLEST = 1e-30
_UNIT_VARIANCE = math.sqrt(3.0)


@compiled
class Directions(Edits):
    """`(seed, length)`: the seed stands for a random vector, which is shaped, scaled and added.

    The length follows the one-fifth success rule (Rechenberg 1973). The shape is a matrix that stretches
    along the path of recent improvements (Beyer and Sendhoff 2017); it is empty where that would be too slow.
    """

    low: Array
    high: Array
    widths: Array
    shape: Array
    path: Array
    noise: Array
    offset: Array
    replaced: Array
    source: Rng
    length: float
    drawn: int = state(-1)
    """The seed that `noise` and `offset` belong to."""
    best_seed: int = state(-1)
    best_delta: float = state(0.0)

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
        change = (int(success) - _SUCCESS_RATE) / (1 - _SUCCESS_RATE) / (1 + math.sqrt(len(self.values)))
        self.length = min(max(self.length * math.exp(change), _SMALLEST), LARGEST)
        if delta < self.best_delta:
            self.best_seed, self.best_delta = move[0], delta

    def apply(self, move: Direction) -> None:
        self.make(move)
        if move[0] == self.best_seed and len(self.shape):
            self._stretch()
        self.best_delta = 0.0

    def added(self, move: Direction, out: Array) -> int:
        out[0] = self._main_sense(move[0])
        return 1

    def dropped(self, move: Direction, out: Array) -> int:
        out[0] = self._main_sense(move[0]) ^ 1
        return 1

    @in_python
    def attributes(self) -> int | None:
        return 2 * len(self.values)

    @helper(inline=False)
    def _draw(self, seed: int) -> None:
        if seed == self.drawn:
            return
        self.drawn, self.source.state = seed, np.uint64(seed)
        for index in range(len(self.noise)):
            self.offset[index] = self.noise[index] = self.source.between(-_UNIT_VARIANCE, _UNIT_VARIANCE)
        for index in range(len(self.shape)):
            self.offset[index] = _row_times(self.shape, index, self.noise)

    @helper(inline=False)
    def _stretch(self) -> None:
        shape, path, size = self.shape, self.path, len(self.path)
        memory, rate = 2 / (size + 2), 1 / (size**2 + 6)
        for index in range(size):
            path[index] = (1 - memory) * path[index] + math.sqrt(memory * (2 - memory)) * self.noise[index]
        squares = 0.0
        for index in range(size):
            squares += _row_times(shape, index, shape[index])
        # Only the proportions are learnt, so the matrix keeps its norm and can never overflow.
        norm = math.sqrt(size / squares)
        for index in range(size):
            _blend_row(shape, index, norm, norm * rate * _row_times(shape, index, path), path)
        self.drawn = -1

    @helper(inline=False)
    def _main_sense(self, seed: int) -> int:
        """The attribute of a step of the value that changes most."""
        self._draw(seed)
        main = 0
        for index in range(len(self.offset)):
            if abs(self.offset[index]) > abs(self.offset[main]):
                main = index
        return 2 * main + int(self.offset[main] > 0)


@helper(fastmath=True, unchecked=True)
def _row_times(matrix: Array, row: int, vector: Array) -> float:
    total = 0.0
    for column in range(len(vector)):
        total += matrix[row, column] * vector[column]
    return total


@helper(unchecked=True)
def _blend_row(matrix: Array, row: int, kept: float, added: float, vector: Array) -> None:
    for column in range(len(vector)):
        matrix[row, column] = kept * matrix[row, column] + added * vector[column]
