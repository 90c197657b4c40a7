"""Repairs, which insert one element at a time."""

import math

import numpy as np

from heurx import REMOVED, Array, PartialSolution, Rng, Scene, compiled, component, helper, option

from .protocols import Removed, Repair

_IN_RANDOM_ORDER = 0.36
# Shell's method, as a sort by insertion alone would be slow when every element is removed.
_GAP_RATIO = 3


@component
class GreedyInsertion:
    """Puts each element in turn in its cheapest place. Their order is random, or one that the problem offers.

    It now and then overlooks a place, or blinks (Christiaens and Vanden Berghe 2020).
    """

    method = "greedy insertion"

    blink: float = option(0.01, "The chance of overlooking a place.", minimum=0, below=1, tune=(0.0, 0.2))

    def build(self, scene: Scene) -> Repair:
        return _Greedy(self.blink, np.zeros(scene.instance.encoding.size))


@component
class RegretInsertion:
    """Inserts first the element whose second choice lags its first the most (Ropke and Pisinger 2006)."""

    method = "regret insertion (Ropke and Pisinger 2006)"

    def build(self, scene: Scene) -> Repair:
        return _Regret()


@compiled
class _Greedy:
    blink: float
    priorities: Array

    @helper(inline=False)
    def repair(self, partial: PartialSolution, removed: Removed, rng: Rng) -> bool:
        elements = removed.elements
        order = rng.below(partial.orders()) if partial.orders() and rng.unit() > _IN_RANDOM_ORDER else -1
        for index in range(removed.count):
            other, element = rng.below(index + 1), elements[index]
            elements[index] = elements[other]
            elements[other] = element
            self.priorities[element] = partial.priority(order, element) if order >= 0 else 0.0
        self._sort(elements, removed.count if order >= 0 else 0)
        for index in range(removed.count):
            _, number, predecessor = partial.cheapest(elements[index], self.blink, rng)
            if number == REMOVED:
                return False
            partial.insert(elements[index], number, predecessor)
        return True

    def _sort(self, elements: Array, count: int) -> None:
        gap = count
        while gap > 1:
            gap = gap // _GAP_RATIO if gap > 40 else 1
            for index in range(gap, count):
                element, place = elements[index], index
                while place >= gap and self.priorities[elements[place - gap]] < self.priorities[element]:
                    elements[place] = elements[place - gap]
                    place -= gap
                elements[place] = element


@compiled
class _Regret:
    @helper(inline=False)
    def repair(self, partial: PartialSolution, removed: Removed, rng: Rng) -> bool:
        elements = removed.elements
        for left in range(removed.count, 0, -1):
            most, lowest, chosen, into, behind = -math.inf, math.inf, 0, REMOVED, 0
            for index in range(left):
                price, number, predecessor = partial.cheapest(elements[index], 0.0, rng)
                if number == REMOVED:
                    return False
                regret = partial.runner_up(elements[index], rng) - price if left > 1 else 0.0
                if into == REMOVED or regret > most or (regret == most and price < lowest):
                    most, lowest, chosen, into, behind = regret, price, index, number, predecessor
            partial.insert(elements[chosen], into, behind)
            elements[chosen] = elements[left - 1]
        return True
