"""The promises of an incremental crossover."""

import math
from collections import Counter

import numpy as np

from heurx.checks.fixture import Fixture, Inapplicable, broken, shown, trials
from heurx.compiler import Array
from heurx.protocols.crossover import IncrementalCrossover
from heurx.protocols.operators import Change


def transfers(fixture: Fixture) -> None:
    part = fixture.part
    if not isinstance(part, IncrementalCrossover):
        raise Inapplicable("it makes only whole children")
    change = Change(np.zeros(part.width(), np.int64), np.zeros(part.width(), np.int64))
    for _ in trials(10):
        child, second = fixture.constructed(), fixture.constructed()
        for transfer in range(part.pair(child.copy(), second, fixture.rng)):
            part.estimate(transfer, change)
            if (delta := part.delta(transfer, math.inf, change, fixture.rng)) < math.inf:
                child = _made(fixture, child, delta, change)


def _made(fixture: Fixture, before: Array, delta: float, change: Change) -> Array:
    part, after = fixture.part, before.copy()
    part.apply()
    part.store(after)
    fixture.require_valid(after, part, "apply", child=before)
    cost = fixture.run.evaluate(before)
    if not fixture.agree(delta, actual := fixture.run.evaluate(after) - cost, cost):
        problem = f"returned {shown(delta)}, but the cost changed by {shown(actual)}"
        raise broken(part, "delta", problem, "count the mending too", child=before, result=after)
    added, dropped = Counter(change.added[: change.adds]), Counter(change.dropped[: change.drops])
    if _attributes(part, before) + added != _attributes(part, after) + dropped:
        problem, fix = "listed other attributes than changed", "fill `change` as `attributes_of` numbers them"
        raise broken(part, "delta", problem, fix, child=before, result=after)
    return after


def _attributes(part: IncrementalCrossover, row: Array) -> Counter[int]:
    listed = np.zeros(part.width(), np.int64)
    return Counter(listed[: part.attributes_of(row, listed)])
