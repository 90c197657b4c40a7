"""Tabu search: its options, and how they become parts."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from heurx import Change, Neighbourhood, Scene, Worsening, component, descent, elite, enumerable, kick, option

from .frequencies import Frequencies
from .restarts import NoRestarts, Restarts, Slack
from .scans import CachedScan, FullScan
from .search import TabuWalk
from .steps import TabuSteps
from .table import table_for
from .window import window_of

_SAMPLES, _ATTRIBUTES_PER_VALUE = 30, 32
_FOR_LOCAL_MOVES: dict[str, Any] = {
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
    extras: bool = option(
        True, "False turns off first_improvement, the cache, the window, frequencies and returns."
    )
    first_improvement: bool = option(
        False, "End a scan at the first admissible move that improves or ties.", tune=(True, False)
    )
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
        "Added to a move that does not improve, in median uphill moves, for each time that its attributes "
        "were added before.",
        minimum=0,
        tune=(0.001, 1),
        log=True,
    )
    return_after: int | None = option(
        None,
        "Iterations without a new best since the last kick, before a return to the elite; 0 is never.",
        minimum=0,
        tune=(10, 5000),
        log=True,
    )
    diversification: int | None = option(
        None,
        "Random moves in the kick after a return, on average; they become tabu to undo.",
        minimum=0,
        maximum=10**6,
        tune=(0, 30),
    )
    jump_share: float | None = option(
        None,
        "The share of returns that make a jump of the diversifier instead, if there is one.",
        minimum=0,
        maximum=1,
        tune=(0.0, 0.6),
    )
    jump_length: int = option(6, "The most moves in a jump.", minimum=1, maximum=10**6, tune=(1, 10))
    slack: float | None = option(
        None,
        "How much worse a solution may be, on average, and still become the elite, as a share of the median "
        "by which kicks lead to worse ones. It fades as the budget is spent.",
        minimum=0,
        tune=(0.0, 3.0),
    )

    def build(self, scene: Scene) -> TabuWalk:
        whole: Neighbourhood = scene.part("neighbourhood")
        moves = enumerable(whole, scene.rng, self.samples, _SAMPLES)
        chosen = self._in_force(scene, moves)
        samples = getattr(moves, "count", 0) if moves is not whole else 0
        scene.resolve(self, samples=samples, **chosen)
        scene.method = _method(samples, chosen)
        diversifier = scene.part("diversifier") if chosen["jump_share"] else moves
        width, sites = max(moves.width(), diversifier.width()), moves.sites()
        scan: FullScan | CachedScan = FullScan(scene.run, sites)
        if chosen["cache"]:
            window = window_of(chosen["window"] or sites, sites)
            scan = CachedScan(scene.run, descent(scene), window, np.zeros(width, np.int64))
        penalty = chosen["frequency_penalty"]
        live = min(2**21, _ATTRIBUTES_PER_VALUE * scene.instance.encoding.size) if penalty else 0
        counts, uphill = table_for(moves.attributes(), live), Worsening(scene.instance.prohibitive)
        walk = TabuWalk(
            run=scene.run,
            neighbourhood=moves,
            scan=scan,
            memory=scene.part("tabu-memory"),
            frequencies=Frequencies(counts, uphill, penalty),
            restarts=_restarts(scene, moves, diversifier, chosen, self.jump_length),
            change=Change(np.zeros(width, np.int64), np.zeros(width, np.int64)),
            aspiration=self.aspiration,
            first_improvement=chosen["first_improvement"],
            steps=TabuSteps(),
        )
        scene.count(forced_moves=lambda: walk.forced_moves, returns=lambda: walk.restarts.returns)
        return walk

    def _in_force(self, scene: Scene, moves: Neighbourhood) -> dict[str, Any]:
        """The extras, with those at 0 that could have no effect."""
        cache = self.extras and self.cache and moves.offers("touched")
        given = {name: getattr(self, name) if self.extras else 0 for name in _FOR_LOCAL_MOVES}
        chosen = {name: _FOR_LOCAL_MOVES[name] * cache if v is None else v for name, v in given.items()}
        if not chosen["return_after"]:
            chosen |= {"diversification": 0, "jump_share": 0.0, "slack": 0.0}
        if not scene.has("diversifier"):
            chosen["jump_share"] = 0.0
        if not cache or chosen["window"] >= moves.sites():
            chosen["window"] = 0
        return chosen | {"cache": cache, "first_improvement": self.extras and self.first_improvement}


def _restarts(
    scene: Scene, moves: Neighbourhood, diversifier: Neighbourhood, chosen: Mapping[str, Any], length: int
) -> Restarts | NoRestarts:
    if not chosen["return_after"]:
        return NoRestarts()
    kicks = kick(scene, moves), kick(scene, diversifier)
    numbers = chosen["return_after"], chosen["diversification"], chosen["jump_share"], length
    return Restarts(scene.run, elite(scene, Slack(), chosen["slack"]), *kicks, *numbers)


def _method(samples: int, chosen: Mapping[str, Any]) -> str:
    kicks = " and kicks" if chosen["diversification"] or chosen["jump_share"] else ""
    extras = {
        f"returns to an elite{kicks}": chosen["return_after"],
        "first improvement": chosen["first_improvement"],
        "sampled moves": samples,
        "a window of recently touched sites": chosen["window"],
        "a frequency memory": chosen["frequency_penalty"],
    }
    name = "iterated tabu search" if chosen["return_after"] else "tabu search"
    return ", with ".join([f"{name} (Glover 1989)", *(extra for extra, on in extras.items() if on)])
