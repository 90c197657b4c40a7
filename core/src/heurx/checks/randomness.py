"""A seed must fix a run, so all randomness must come from the run's generator."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from heurx.checks.bench import Bench, broken, shown, trials

_FIX = "draw only from the `rng` that is passed in, never from `random`, `numpy.random` or one's own"


def _move(bench: Bench) -> Any:
    return bench.part.random_move(bench.rng)


def _construction(bench: Bench) -> Any:
    return bench.constructed()


def _child(bench: Bench) -> Any:
    first, child = bench.row(), bench.row()
    second = first[::-1].copy() if bench.instance.encoding.name != "reals" else bench.constructed()
    bench.solution.repair(second, bench.rng)
    bench.part.cross(first, second, child, bench.rng)
    return child


def _decision(bench: Bench) -> Any:
    return bench.part.accept(bench.solution.cost, 1.0, 1 / math.log(2), bench.rng)


_DRAWS: dict[str, tuple[str, Callable[[Bench], Any], int]] = {
    "heurx_neighbourhoods": ("random_move", _move, 50),
    "heurx_constructions": ("construct", _construction, 5),
    "heurx_crossovers": ("cross", _child, 10),
    "heurx_acceptance_criteria": ("accept", _decision, 50),
}


def seeding(bench: Bench) -> None:
    subject, twin = bench.subject, bench.twin()
    method, draw, count = _DRAWS[subject.composition.registry.roles[subject.role].hook]
    bench.start()
    # A construction may learn as it goes, so the twin's must have been called as often.
    twin.constructed()
    twin.start(bench.row())
    twin.rng.state = state = bench.rng.state
    seen = set()
    for _ in trials(count):
        first, second = draw(bench), draw(twin)
        if not np.array_equal(first, second):
            problem = "gave different results with the same seed"
            raise broken(bench.part, method, problem, _FIX, first=first, second=second)
        seen.add(shown(first))
    if method == "random_move" and len(seen) > 1 and bench.rng.state == state:
        raise broken(bench.part, method, "varies without using `rng`, so the seed has no say", _FIX)
