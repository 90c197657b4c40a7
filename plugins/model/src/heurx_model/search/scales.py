"""Measures how much a move changes the objective and each rule, so that no unit matters."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from heurx import Array, Rng, compiled

from ..deltas.program import Group
from .edits import Edits
from .shapes import BASIC, SIZE

_SAMPLES_PER_CELL, _FEWEST, _MOST = 4, 400, 100_000
_MOST_WORK = 3_000_000
_UNIT_OF_THE_RANGE = 0.1


class Scales(NamedTuple):
    """`objective` is a large but usual change in it. At these `weights`, so is a usual violation."""

    objective: float
    weights: Array


def measure(edits: Edits, row: Array, groups: Sequence[Group]) -> Scales:
    """From a random walk, and then a descent that ignores the rules and so meets those that bind."""
    solution, basic = edits.solution, np.flatnonzero(edits.operators[:, BASIC])
    samples = int(np.clip(_SAMPLES_PER_CELL * len(row), _FEWEST, _MOST))
    sizes = np.sqrt(edits.operators[basic, SIZE] + 1)
    drawn = np.random.default_rng(0).choice(basic, 2 * samples, p=sizes / sizes.sum())
    changes, totals, counts = np.zeros(samples), np.zeros(len(groups)), np.zeros(len(groups))
    solution.state.real[solution.rules + 1] = 0
    _Walk(edits, Rng(np.uint64(0)), drawn, changes, totals, counts).walk(row)
    changes = changes[changes > 1e-12 * changes.max()]
    if len(changes):
        objective = float(np.average(changes, weights=changes / changes.max()))
    else:
        factors = abs(solution.state.real[solution.costs + 1])
        objective = float(factors.max()) if len(factors) else 1.0
    units = _units(groups, np.divide(totals, counts, out=np.zeros(len(groups)), where=counts > 0))
    return Scales(objective, objective / units[solution.state.whole[solution.rules + 2]])


def _units(groups: Sequence[Group], seen: Array) -> Array:
    """A statement that no sample touched is scaled by its range, as its namesakes are."""
    ranges = np.array([group.most if 0 < group.most < math.inf else 1.0 for group in groups])
    names = np.unique([group.name for group in groups], return_inverse=True)[1]
    shares, known = np.bincount(names, seen / ranges), np.bincount(names, seen > 0)
    usual = np.divide(shares, known, out=np.full(len(known), _UNIT_OF_THE_RANGE), where=known > 0)
    return np.where(seen > 0, seen, usual[names] * ranges)


@compiled
class _Walk:
    edits: Edits
    rng: Rng
    operators: Array
    changes: Array
    totals: Array
    counts: Array

    def walk(self, row: Array) -> None:
        solution, state, samples = self.edits.solution, self.edits.solution.state, len(self.changes)
        solution.load(row)
        for phase in range(2 if len(solution.rules) else 1):
            work = 0
            for sample in range(samples):
                state.undo()
                self.edits.write(self.edits.draw(self.operators[phase * samples + sample], self.rng))
                delta = solution.price(math.inf)
                if delta == math.inf:
                    continue
                if phase == 0:
                    self.changes[sample] = abs(delta)
                if phase == 0 or delta <= 0:
                    solution.rule_gains.list_changes(solution.trial_cells)
                    work += state.changed + state.priced
                    self._observe()
                    solution.settle()
                if work > _MOST_WORK:
                    break

    def _observe(self) -> None:
        state = self.edits.solution.state
        for change in range(state.priced):
            address = state.priced_at[change]
            self.totals[state.whole[address + 2]] += abs(state.priced_values[change] - state.real[address])
            self.counts[state.whole[address + 2]] += state.priced_values[change] != state.real[address]
