"""Tabu search: its options, and how they become parts."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from heurx import Change, Neighbourhood, Scene, component, descent, enumerable, option

from .jumps import Jumps, NoJumps
from .referee import Referee
from .scans import CachedScan, FullScan
from .search import TabuWalk
from .table import table_for
from .window import window_of

_SAMPLES, _ATTRIBUTES_PER_VALUE = 30, 32
_FOCUSED: dict[str, Any] = {
    "window": 30,
    "frequency_penalty": 0.1,
    "return_after": 100,
    "diversification": 10,
    "jump_share": 0.2,
    "slack": 0.0,
}


@component
class TabuSearch:
    """Always goes to the best neighbour that is not tabu, and returns the best solution seen.

    If all are tabu, it takes the one that expires first. The extras are on by default where the
    neighbourhood says which sites a move touches; `extras=false` gives the textbook method.
    """

    kind: ClassVar[str] = "tabu"
    roles: ClassVar[Mapping[str, str | None]] = {
        "neighbourhood": None,
        "tabu-memory": "attributes",
        "diversifier": "none",
    }

    samples: int = option(0, "Neighbours drawn in an iteration; 0 is all of them.", minimum=0, maximum=10**9)
    aspiration: bool = option(True, "Allow a tabu move that gives a new best.", tune=(True, False))
    extras: bool = option(True, "False turns off all of the options below.")
    cache: bool = option(True, "Price again only the sites that a move touched.")
    window: int | None = option(
        None,
        "Look only at this many sites, those touched last; 0 is all.",
        minimum=0,
        tune=(10, 200),
        log=True,
    )
    frequency_penalty: float | None = option(
        None,
        "Added to a move that does not improve, in mean costs of a value, for each time that its attributes "
        "were added before.",
        minimum=0,
        tune=(0.001, 1),
        log=True,
    )
    return_after: int | None = option(
        None,
        "Iterations without a new best before going back to it; 0 is never.",
        minimum=0,
        tune=(10, 5000),
        log=True,
    )
    diversification: int | None = option(
        None,
        "Random moves after going back, on average; they become tabu to undo.",
        minimum=0,
        maximum=10**6,
        tune=(0, 30),
    )
    jump_share: float | None = option(
        None,
        "The share of returns that make a few moves of the diversifier instead, if there is one.",
        minimum=0,
        maximum=1,
        tune=(0.0, 0.6),
    )
    slack: float | None = option(
        None,
        "How much worse a newer solution may be, on average and in mean costs of a value, and still become "
        "the one to go back to. It fades as the budget is spent.",
        minimum=0,
        tune=(0, 20),
    )

    def build(self, scene: Scene) -> TabuWalk:
        whole: Neighbourhood = scene.part("neighbourhood")
        moves = enumerable(whole, scene.rng, self.samples, _SAMPLES)
        cache = self.extras and self.cache and moves.offers("touched")
        given = {name: getattr(self, name) if self.extras else 0 for name in _FOCUSED}
        extras = {name: _FOCUSED[name] * cache if value is None else value for name, value in given.items()}
        if not (scene.has("diversifier") and extras["return_after"]):
            extras["jump_share"] = 0.0
        jumping, sites = extras["jump_share"] > 0, moves.sites()
        window = extras["window"] = extras["window"] if cache and extras["window"] < sites else 0
        scene.resolve(
            self, samples=getattr(moves, "count", 0) if moves is not whole else 0, cache=cache, **extras
        )

        referee = self._referee(scene, moves, extras["frequency_penalty"])
        diversifier = scene.part("diversifier") if jumping else moves
        touched = np.zeros(max(moves.width(), diversifier.width()), np.int64)
        scan = CachedScan(referee, window_of(window or sites, sites), touched) if cache else FullScan(referee)
        walk = TabuWalk(
            run=scene.run,
            neighbourhood=moves,
            referee=referee,
            scan=scan,
            jumps=Jumps(scene.run, diversifier, scan, extras["jump_share"]) if jumping else NoJumps(),
            descent=descent(scene),
            elite=scene.solution.snapshot(),
            descends_first=window > 0,
            return_after=extras["return_after"],
            diversification=extras["diversification"],
            slack=extras["slack"],
        )
        scene.count(forced_moves=lambda: walk.forced_moves, returns=lambda: walk.returns)
        return walk

    def _referee(self, scene: Scene, moves: Neighbourhood, penalty: float) -> Referee:
        change = Change(np.zeros(moves.width(), np.int64), np.zeros(moves.width(), np.int64))
        live = min(2**21, _ATTRIBUTES_PER_VALUE * scene.instance.encoding.size) if penalty else 0
        frequencies = table_for(moves.attributes(), live)
        return Referee(
            scene.run, moves, scene.part("tabu-memory"), change, frequencies, penalty, self.aspiration
        )
