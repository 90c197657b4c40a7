"""First-improvement descent with don't-look bits (Bentley 1992), for any search to use."""

from typing import Any

import numpy as np

from heurx.compiler import Array, compiled, helper, state
from heurx.engine.run import Run
from heurx.engine.scene import Scene
from heurx.local_search.sampled import enumerable
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding
from heurx.protocols.neighbourhood import EVERY_SITE, Move, Neighbourhood

_FEWEST_SAMPLES, _ALWAYS_SCANNED = 50, 100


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


def descent(scene: Scene, role: str = "neighbourhood", width: int = 0, samples: int = 0) -> Descent:
    """A descent on the neighbourhood in a role. `width` is that of any other whose moves it will `make`.

    With `samples`, or where moves can only be drawn, it draws them, and ends when a sample finds nothing.
    """
    by_size = max(_FEWEST_SAMPLES, 2 * scene.instance.encoding.size)
    neighbourhood = enumerable(scene.part(role), scene.rng, samples, by_size)
    sites, touched = neighbourhood.sites(), np.zeros(max(width, neighbourhood.width()), np.int64)
    queue, awake = np.zeros(sites, np.int32), np.zeros(sites, np.bool_)
    return Descent(scene.run, neighbourhood, queue, awake, touched, neighbourhood.offers("touched"))


def descent_defaults(encoding: Encoding, budget: Budget) -> dict[str, Any]:
    """For searches that descend: a move for every pair of values pays only with room for several scans."""
    size = encoding.size
    scans = budget.evaluations() / size**2 if size > _ALWAYS_SCANNED else np.inf
    if encoding.name in ("permutation", "lists") and scans < 20:
        return {"search.samples": 20 * size}
    return {"neighbourhood": "flip"} if encoding.name == "bits" and scans < 5 else {}
