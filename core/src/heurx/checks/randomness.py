"""A seed must fix a run, so all randomness must come from the run's generator."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from heurx.checks.fixture import BOUNDED, Fixture, broken, shown, trials

_FIX = "draw only from the `rng` that is passed in, never from `random`, `numpy.random` or one's own"


def _move(fixture: Fixture) -> Any:
    return fixture.part.random_move(fixture.rng)


def _construction(fixture: Fixture) -> Any:
    return fixture.constructed()


def _child(fixture: Fixture) -> Any:
    first, child = fixture.row(), fixture.row()
    second = fixture.constructed() if fixture.instance.encoding.name in BOUNDED else first[::-1].copy()
    fixture.solution.repair(second, fixture.rng)
    fixture.part.cross(first, second, child, fixture.rng)
    return child


def _decision(fixture: Fixture) -> Any:
    return fixture.part.accept(fixture.solution.cost, 1.0, 1 / math.log(2), fixture.rng)


_DRAWS: dict[str, tuple[str, Callable[[Fixture], Any], int]] = {
    "heurx_neighbourhoods": ("random_move", _move, 50),
    "heurx_constructions": ("construct", _construction, 5),
    "heurx_crossovers": ("cross", _child, 10),
    "heurx_acceptance_criteria": ("accept", _decision, 50),
}


def seeding(fixture: Fixture) -> None:
    subject, twin = fixture.subject, fixture.twin()
    method, draw, count = _DRAWS[subject.composition.registry.roles[subject.role].hook]
    fixture.start()
    # A construction may learn as it goes, so the twin's must have been called as often.
    twin.constructed()
    twin.start(fixture.row())
    twin.rng.state = state = fixture.rng.state
    seen = set()
    for _ in trials(count):
        first, second = draw(fixture), draw(twin)
        # The move of a mix is a nest of tuples, which is no array.
        if not (first == second if isinstance(first, tuple) else np.array_equal(first, second)):
            problem = "gave different results with the same seed"
            raise broken(fixture.part, method, problem, _FIX, first=first, second=second)
        seen.add(shown(first))
    if method == "random_move" and len(seen) > 1 and fixture.rng.state == state:
        raise broken(fixture.part, method, "varies without using `rng`, so the seed has no say", _FIX)
