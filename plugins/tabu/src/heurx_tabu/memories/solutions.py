from collections.abc import Sequence

from heurx import Change, Rng, Scene, compiled, component, in_python, option, state

from ..steps import Made
from ..table import Table, scrambled, table_for

# The table then takes 128 MB; past this many solutions, the oldest in a bucket make way.
_MOST_KEPT = 2**22 - 1
_NOMINAL_RATE = 1e6


@component
class Solutions:
    """Makes it tabu to go back to any of the last `length` solutions.

    A solution is known by a 63-bit signature of its attributes, so that a long memory is no slower.
    """

    length: int = option(1000, "Solutions remembered.", minimum=1, maximum=10**9, tune=(5, 10**6), log=True)

    def build(self, scene: Scene) -> "_RecentSolutions":
        scene.part("neighbourhood", needs=("added", "dropped"))
        visits = min(scene.budget.evaluations(_NOMINAL_RATE), scene.budget.max_iterations or _MOST_KEPT)
        live = min(4 * self.length, 4 * int(visits), _MOST_KEPT)
        return _RecentSolutions(table_for(None, live), self.length)


@compiled
class _RecentSolutions:
    visited: Table
    length: int
    signature: int = state(0)

    def expiry(self, change: Change) -> int:
        return self.visited.get(self._signature_after(change))

    def record(self, change: Change, iteration: int, rng: Rng) -> None:
        self.visited.put(self.signature, iteration + self.length)
        self.signature = self._signature_after(change)

    def clear(self) -> None:
        self.visited.clear()

    @in_python
    def listed(self, history: Sequence[Made], iteration: int) -> list[str]:
        """For recorded steps."""
        return [made.left for made in history[-min(self.length, 200) :]]

    def _signature_after(self, change: Change) -> int:
        signature = self.signature
        for index in range(change.adds):
            signature ^= scrambled(change.added[index])
        for index in range(change.drops):
            signature ^= scrambled(change.dropped[index])
        return signature
