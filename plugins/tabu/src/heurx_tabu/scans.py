"""Two ways to find the best move: price every one, or only those that the last move touched."""

import math

from heurx import EVERY_SITE, Array, Move, Neighbourhood, compiled, state

from .referee import Offer, Referee, beats
from .window import Window


@compiled
class FullScan:
    referee: Referee

    def best(self, best: Offer) -> Offer:
        for site in range(self.referee.neighbourhood.sites()):
            if not self.referee.run.going():
                break
            best = self.referee.best_at(site, best)
        return best

    def note(self, neighbourhood: Neighbourhood, move: Move) -> None:
        pass

    def restart_at(self, site: int) -> None:
        pass

    def recent_site(self) -> int:
        return self.referee.run.rng.below(self.referee.neighbourhood.sites())


@compiled
class CachedScan:
    """Remembers the score of each site in the window. A score may be stale, so a winner is priced again."""

    referee: Referee
    window: Window
    touched: Array
    touches: int = state(0)

    def best(self, nothing: Offer) -> Offer:
        window, best = self.window, nothing
        while self.referee.run.going():
            slot = window.most_promising()
            if slot < 0 or (best.expiry == 0 and window.score(slot) >= best.score):
                break
            offer = self.referee.best_at(window.sites[slot], nothing)
            window.set_aside(slot, offer.score if offer.expiry == 0 else math.inf)
            if beats(offer.expiry, offer.score, best):
                best = offer
        window.take_back()
        return best

    def note(self, neighbourhood: Neighbourhood, move: Move) -> None:
        """Be told of a move that is about to be made."""
        self.touches = neighbourhood.touched(move, self.touched)
        if self.touches == EVERY_SITE:
            self.window.touch_all()
        for index in range(self.touches):
            if self.touched[index] < len(self.window.slot_of):
                self.window.touch(self.touched[index])

    def restart_at(self, site: int) -> None:
        self.window.reopen()
        self.window.touch(site)
        self.touched[0], self.touches = site, 1

    def recent_site(self) -> int:
        """One of the sites that the last move touched."""
        return int(self.touched[self.referee.run.rng.below(max(1, self.touches))])
