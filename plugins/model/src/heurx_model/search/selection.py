"""Adaptive operator selection."""

import math

import numpy as np

from heurx import Array, Rng, compiled

_FORGETTING = 0.97
_EVEN_SHARE = 0.15


def new_selection(operators: int) -> "Selection":
    return Selection(np.arange(1.0, operators + 1), *np.zeros((3, operators)))


@compiled(unchecked=True)
class Selection:
    """An operator's odds rise with the root of what it has lately gained for its work, and never reach 0.

    They are divided by the root of its work in one use, so that costly operators do not take all the time.
    """

    cumulative_odds: Array
    gained: Array
    worked: Array
    uses: Array

    def choose(self, rng: Rng) -> int:
        draw, operator = rng.unit() * self.cumulative_odds[len(self.uses) - 1], 0
        while operator < len(self.uses) - 1 and draw >= self.cumulative_odds[operator]:
            operator += 1
        return operator

    def charge(self, operator: int, work: float) -> None:
        self.worked[operator] += work
        self.uses[operator] += 1

    def review(self) -> None:
        merit, work, uses, count = 0.0, 1.0, 1.0, len(self.uses)
        for operator in range(count):
            merit += self._merit(operator)
            work, uses = work + self.worked[operator], uses + self.uses[operator]
        reached = 0.0
        for operator in range(count):
            earned = self._merit(operator) / merit if merit else 1 / count
            # An operator that has not lately been used is taken to cost what the others do.
            effort = (self.worked[operator] + work / uses) / (self.uses[operator] + 1)
            reached += (_EVEN_SHARE / count + (1 - _EVEN_SHARE) * earned) / math.sqrt(effort)
            self.cumulative_odds[operator] = reached
            self.gained[operator] *= _FORGETTING
            self.worked[operator] *= _FORGETTING
            self.uses[operator] *= _FORGETTING

    def _merit(self, operator: int) -> float:
        return math.sqrt(self.gained[operator] / (1 + self.worked[operator]))
