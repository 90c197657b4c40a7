"""First-improvement descent with don't-look bits (Bentley 1992), for any search to use."""

from typing import Any

import numpy as np

from heurx.compiler import Array, compiled, helper, state
from heurx.engine.run import Run
from heurx.engine.scene import Scene
from heurx.local_search.sampled import enumerable
from heurx.options import option
from heurx.protocols.budget import Budget
from heurx.protocols.neighbourhood import EVERY_SITE, Move, Neighbourhood

_FEWEST_SAMPLES, _ALWAYS_SCANNED, _SCANS = 50, 100, 20


@compiled
class Descent:
    """Looks for improving moves at the sites that are awake, until none is. Its moves are no iterations.

    Unless its neighbourhood is `local`, and so knows which sites a move touches, every move wakes them all.
    """

    run: Run
    neighbourhood: Neighbourhood
    queue: Array
    awake: Array
    touched: Array
    local: bool
    head: int = state(0)
    waiting: int = state(0)
    all_stale: bool = state(False)

    def descend(self) -> None:
        while self.step():
            pass

    @helper(inline=False)
    def step(self) -> bool:
        """Make one improving move; False if there is none, or the budget is spent."""
        while self.run.going():
            if self.waiting == 0 and self.all_stale:
                self.wake_all()
            if self.waiting == 0:
                return False
            if self._improve_at(self._take()):
                return True
        return False

    def make(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        """Apply a move of any neighbourhood, such as a kick, and wake the sites that it touches."""
        count = neighbourhood.touched(move, self.touched) if self.local else EVERY_SITE
        self.all_stale = self.all_stale or count == EVERY_SITE
        for index in range(count):
            self.wake(self.touched[index])
        self.run.apply(neighbourhood, move, delta)

    def wake(self, site: int) -> None:
        if site < len(self.awake) and not self.awake[site]:
            self.awake[site] = True
            tail = self.head + self.waiting
            self.queue[tail if tail < len(self.queue) else tail - len(self.queue)] = site
            self.waiting += 1

    @helper(inline=False)
    def wake_all(self) -> None:
        """Wake every site, from a random one on, so that none is always favoured."""
        sites, self.all_stale = len(self.queue), False
        first = self.run.rng.below(sites)
        for site in range(first, first + sites):
            self.wake(site if site < sites else site - sites)

    def _take(self) -> int:
        site = int(self.queue[self.head])
        self.head = self.head + 1 if self.head + 1 < len(self.queue) else 0
        self.waiting -= 1
        self.awake[site] = False
        return site

    def _improve_at(self, site: int) -> bool:
        run, neighbourhood = self.run, self.neighbourhood
        for index in range(neighbourhood.moves_at(site)):
            move = neighbourhood.move_at(site, index)
            delta = run.price(neighbourhood, move)
            if run.improves(delta):
                self.make(neighbourhood, move, delta)
                self.wake(site)
                return True
        return False


def samples_option() -> Any:
    """The option of a search that passes `samples` to its descent."""
    help = "Draw neighbours, and end a descent when this many in a row fail; 0 lists them all."
    return option(0, help, minimum=0, maximum=10**9)


def descent(scene: Scene, role: str = "neighbourhood", width: int = 0, samples: int = 0) -> Descent:
    """A descent on the neighbourhood in a role. `width` is that of any other whose moves it will `make`.

    With `samples`, or where moves can only be drawn, it draws them, and ends when a sample finds nothing.
    """
    by_size = max(_FEWEST_SAMPLES, 2 * scene.instance.encoding.size)
    neighbourhood = enumerable(scene.part(role), scene.rng, samples, by_size)
    sites, touched = neighbourhood.sites(), np.zeros(max(width, neighbourhood.width()), np.int64)
    queue, awake = np.zeros(sites, np.int32), np.zeros(sites, np.bool_)
    return Descent(scene.run, neighbourhood, queue, awake, touched, neighbourhood.offers("touched"))


def descent_defaults(encoding: Any, budget: Budget) -> dict[str, Any]:
    """For searches that descend: listing every move pays only if the budget has room for many scans."""
    size = encoding.size
    if encoding.name == "integers":
        moves = size * (encoding.count - 1)
        return {"search.samples": min(moves, 10**9) // 4} if _SCANS * moves > budget.evaluations() else {}
    long_order = encoding.name in ("permutation", "lists") and size > _ALWAYS_SCANNED
    if long_order and _SCANS * size**2 > budget.evaluations():
        return {"search.samples": 20 * size}
    # Most moves of bits are exchanges, which seldom pay.
    return {"search.samples": 5 * size} if encoding.name == "bits" else {}
