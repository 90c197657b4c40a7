"""Diversification by another neighbourhood, whose moves reach further than a chain of the search's own."""

import math

from heurx import Neighbourhood, Run, compiled

from .scans import CachedScan, FullScan

_MOST_MOVES = 6


@compiled
class NoJumps:
    def jump(self) -> bool:
        return False


@compiled
class Jumps:
    run: Run
    diversifier: Neighbourhood
    scan: FullScan | CachedScan
    share: float

    def jump(self) -> bool:
        """Make a few random moves, at a share of the calls, and say whether this was one."""
        run, diversifier = self.run, self.diversifier
        if run.rng.unit() >= self.share:
            return False
        for _ in range(1 + run.rng.below(_MOST_MOVES)):
            move = diversifier.random_move(run.rng)
            delta = run.price(diversifier, move)
            if delta < math.inf:
                self.scan.note(diversifier, move)
                run.apply(diversifier, move, delta)
        return True
