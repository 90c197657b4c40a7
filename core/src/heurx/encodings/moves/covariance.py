"""Covariance adaptation: random steps grow long along valleys, and short across walls."""

import math

import numpy as np

from heurx.compiler import Array, compiled, helper, state

_MOST_VALUES = 200


@compiled
class Covariance:
    """Its square root, which turns round noise into a step. It is empty where it would be too slow.

    It stretches along the path of recent moves (Beyer and Sendhoff 2017), and flattens in the direction in
    which steps meet a constraint (Arnold and Hansen 2012).
    """

    matrix: Array
    path: Array
    wall: Array
    hits: int = state(0)

    def transform(self, noise: Array, step: Array) -> None:
        for row in range(len(noise)):
            step[row] = _dot(self.matrix[row], noise) if len(self.matrix) else noise[row]

    def note_wall(self, noise: Array) -> None:
        """The matrix stays as it is until `follow`, since moves that were priced may yet be made."""
        memory = 1 / (len(noise) + 2)
        _blend(self.wall, 1 - memory, memory, noise)
        self.hits += 1

    @helper(inline=False)
    def follow(self, noise: Array) -> None:
        """Learn from a move that was made."""
        size, path = len(self.matrix), self.path
        if size == 0:
            return
        memory, rate = 3 / (size + 3), 1 / (size**2 + 6)
        _blend(path, 1 - memory, math.sqrt(memory * (2 - memory)), noise)
        self._stretch(path, rate)
        # The path stands for a fixed vector, so it is shorter in stretched units; else stretching runs away.
        _blend(path, 1 / (1 + rate * _dot(path, path)), 0.0, path)
        if self.hits:
            flattening = min(0.5, self.hits * 0.1 / (size + 2))
            self._stretch(self.wall, -flattening / _dot(self.wall, self.wall))
            self.hits = 0

    @helper(inline=False)
    def _stretch(self, vector: Array, rate: float) -> None:
        matrix, squares = self.matrix, 0.0
        for row in range(len(matrix)):
            squares += _dot(matrix[row], matrix[row])
        # Only the proportions are learnt, so the matrix keeps its norm and can never overflow.
        norm = math.sqrt(len(matrix) / squares)
        for row in range(len(matrix)):
            _blend(matrix[row], norm, norm * rate * _dot(matrix[row], vector), vector)


def unit_covariance(size: int) -> Covariance:
    return Covariance(np.eye(size if size <= _MOST_VALUES else 0), np.zeros(size), np.zeros(size))


@helper(unchecked=True)
def _dot(first: Array, second: Array) -> float:
    """Four sums run side by side, in an order that is the same compiled or not."""
    one = two = three = four = 0.0
    whole = len(first) // 4 * 4
    for index in range(0, whole, 4):
        one += first[index] * second[index]
        two += first[index + 1] * second[index + 1]
        three += first[index + 2] * second[index + 2]
        four += first[index + 3] * second[index + 3]
    for index in range(whole, len(first)):
        one += first[index] * second[index]
    return (one + two) + (three + four)


@helper(unchecked=True)
def _blend(target: Array, kept: float, added: float, vector: Array) -> None:
    for index in range(len(target)):
        target[index] = kept * target[index] + added * vector[index]
