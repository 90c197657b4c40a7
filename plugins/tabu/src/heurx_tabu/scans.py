"""Which sites a scan visits: every one, or only those that recent moves touched."""

import math
from typing import Any

from heurx import EVERY_SITE, Array, Descent, Move, Neighbourhood, Run, compiled, state

from .candidates import Candidate, beats
from .window import Window


@compiled
class FullScan:
    """A scan that ends early is followed by one that starts at the next site."""

    run: Run
    sites: int
    site: int = state(0)

    def best(self, walk: Any, best: Candidate) -> Candidate:
        for _ in range(self.sites):
            if walk.is_good_enough(best) or not self.run.going():
                break
            best = walk.best_at(self.site, best)
            self.site = self.site + 1 if self.site + 1 < self.sites else 0
        return best

    def begin(self) -> None:
        """Get ready for the first scan."""

    def make(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        self.run.apply(neighbourhood, move, delta)

    def reopen(self) -> None:
        """Be told that the solution has been replaced."""

    def look_elsewhere(self) -> bool:
        return False


@compiled
class CachedScan:
    """Remembers the score of each site in the window. A score may be stale, so a winner is priced again."""

    run: Run
    descent: Descent
    window: Window
    touched: Array

    def best(self, walk: Any, nothing: Candidate) -> Candidate:
        window, best = self.window, nothing
        while not walk.is_good_enough(best) and self.run.going():
            slot = window.most_promising()
            if slot < 0 or (best.expiry == 0 and window.score(slot) >= best.score):
                break
            found = walk.best_at(window.sites[slot], nothing)
            window.set_aside(slot, found.score if found.expiry == 0 else math.inf)
            best = found if beats(found, best) else best
        window.take_back()
        return best

    def begin(self) -> None:
        """A window sees little of a poor start, so its plain improvements are made first."""
        if not self.window.holds_all():
            self.descent.wake_all()
            self.descent.descend()
        self.window.reopen()

    def make(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        touches = neighbourhood.touched(move, self.touched)
        if touches == EVERY_SITE:
            self.window.touch_all()
        for index in range(touches):
            if self.touched[index] < len(self.window.slot_of):
                self.window.touch(self.touched[index])
        self.run.apply(neighbourhood, move, delta)

    def reopen(self) -> None:
        self.window.reopen()

    def look_elsewhere(self) -> bool:
        """Bring a random site into a window that holds no move; False if it holds every site."""
        self.window.touch(self.run.rng.below(len(self.window.slot_of)))
        return not self.window.holds_all()
