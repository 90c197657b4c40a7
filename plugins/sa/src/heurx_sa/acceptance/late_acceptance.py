import math

import numpy as np

from heurx import Array, Rng, Scene, compiled, component, option, state

# A walk settles after some tens of lengths for each value of the solution; this leaves it time to.
_DECISIONS_PER_ENTRY, _NOMINAL_RATE = 30, 1e7


@component
class LateAcceptance:
    """Accepts a neighbour that is no dearer than the solution of `length` decisions ago, or than this one.

    It needs no temperature (Burke and Bykov 2017).
    """

    method = "late acceptance (Burke and Bykov 2017)"

    length: int | None = option(
        None,
        "Costs remembered; by default, from the budget.",
        minimum=1,
        maximum=10**7,
        tune=(10, 10**5),
        log=True,
    )

    def build(self, scene: Scene) -> "_History":
        affordable = scene.budget.evaluations(_NOMINAL_RATE) / scene.instance.encoding.size
        length = self.length or int(np.clip(affordable / _DECISIONS_PER_ENTRY, 1, 10**5))
        scene.resolve(self, length=length)
        return _History(np.full(length, math.inf))


@compiled
class _History:
    costs: Array
    oldest: int = state(0)
    first_cost: float = state(math.inf)

    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        if self.first_cost == math.inf:
            self.first_cost = cost
        earlier = self.costs[self.oldest] if self.costs[self.oldest] < math.inf else self.first_cost
        accepted = bool(delta <= 0 or cost + delta <= earlier)
        self.costs[self.oldest] = cost + delta if accepted else cost
        self.oldest = self.oldest + 1 if self.oldest + 1 < len(self.costs) else 0
        return accepted
