"""What each measure costs in large neighbourhood search: weights of rules, and guides across plateaus."""

import math

import numpy as np

from heurx import (
    Array,
    InputError,
    Instance,
    Neighbourhood,
    Rng,
    Run,
    Scene,
    compiled,
    component,
    helper,
    option,
    state,
)

from .solution import ListsSolution
from .surroundings import Surroundings

_PERIOD, _SAMPLES, _CYCLES = 100, 300, 10
# How far below a maximum lists begin to pay, in typical changes. Any nearer, and the rest waste their room.
_REACH = 8.0
_HARD, _HIGHEST, _RISE = 1e30, 1e10, 2.0


class ForLists:
    def refusal(self, instance: Instance) -> str | None:
        by_list = hasattr(getattr(instance, "engine", None), "partial_of")
        return None if by_list else "it is for models that are priced list by list"


@component
class TrialPenalty(ForLists):
    """A rule's weight is a multiple of what random insertions change in cost for each unit of its violation.

    The multiple starts high, and doubles while the rule is broken, however slightly. If no solution is
    feasible after a tenth of the budget, it rises from 1 in each further tenth, which anneals the violations.
    """

    method = "a penalty for each rule, scaled by sampled insertions"

    multiple: float = option(
        1e4, "A weight at first, over the ratio of sampled changes.", minimum=1, tune=(3, 1e4), log=True
    )

    def build(self, scene: Scene) -> "TrialPenalty":
        if "neighbourhood" in scene.stage.roles:
            raise InputError(f"the penalty 'trials' is for lns, not {scene.stage.name}", "choose adaptive")
        return self

    def watch(self, neighbourhood: Neighbourhood) -> Neighbourhood:
        return neighbourhood


@compiled
class Prices:
    """`guides` has the prices of measures that only guide; `peaks`, for a measure, that of its largest."""

    run: Run
    solution: ListsSolution
    surroundings: Surroundings
    guides: Array
    guides_fade: bool
    peaks: Array
    by_order: Array
    has_objective: bool
    multiples: Array
    cycles: int
    changes: Array
    samples: Array
    """For each measure, the sum and the number of the changes that sampled insertions made to it."""
    units: Array
    trials: int = state(0)
    per_item: float = state(0.0)
    """The part of the objective that depends on the order, as `by_order` marks it, for each position."""

    def tick(self, rng: Rng) -> None:
        """Prices are reviewed before each of the first two trials, and then once a period."""
        if self.trials == 1 or self.trials % _PERIOD == 0:
            self.review(rng)
        self.trials += 1

    @helper(inline=False)
    def review(self, rng: Rng) -> None:
        solution, kernel = self.solution, self.solution.kernel
        # The first solution may be anything, so the first trial takes rules as hard, and samples wait for it.
        for _ in range(_SAMPLES if self.trials == 1 else int(self.trials > 1)):
            self._sample(rng)
        for account in range(len(self.units)):
            self.units[account] = 0.0
        for measure in range(len(kernel.totals)):
            if solution.accounts[measure] >= 0 and self.samples[measure]:
                typical = abs(solution.factors[measure]) * self.changes[measure] / self.samples[measure]
                self.units[solution.accounts[measure]] = max(self.units[solution.accounts[measure]], typical)
        phase = self.cycles * self.run.progress()
        cycling = self.run.best_violation > 0 and 1 < phase < self.cycles
        for rule in range(solution.rules):
            if solution.amounts[1 + rule] > 0 and self.trials > 1 and not cycling:
                self.multiples[rule] = min(_RISE * self.multiples[rule], _HIGHEST)
            multiple = self.multiples[rule] ** (phase % 1) if cycling else self.multiples[rule]
            unit = self.units[1 + rule] or solution.amounts[1 + rule] or 1e-6
            solution.weights[rule] = multiple * (self.units[0] or 1.0) / unit if self.trials else _HARD
        guiding = max(0.0, 1.0 - 2.0 * self.run.progress()) if self.guides_fade else 1.0
        self.per_item, positions = 0.0, kernel.items + solution.vacancies.used
        for measure in range(len(kernel.totals)):
            if self.by_order[measure]:
                self.per_item += abs(solution.factors[measure] * kernel.totals[measure]) / positions
            account = solution.accounts[measure]
            weight = solution.weights[account - 1] if account > 0 else 1.0
            kernel.prices[measure] = weight * solution.factors[measure] + guiding * self.guides[measure]
            if self.peaks[measure] >= 0:
                self._bend(measure, self.peaks[measure])
        fading = 0.5 if self.trials >= _PERIOD else 0.0
        kernel.floor_after_items *= fading
        kernel.floor_after_links *= fading
        solution.cost = solution.keep()

    def _bend(self, measure: int, peak: int) -> None:
        """Most changes leave a maximum as it is, so every list that is near it pays a little."""
        kernel = self.solution.kernel
        highest = kernel.totals[peak]
        width = (
            self.changes[measure] / self.samples[measure] if self.samples[measure] else abs(highest) or 1.0
        )
        width *= _REACH
        kernel.knees[measure] = highest - width
        kernel.curves[measure] = self.solution.factors[peak] / (2.0 * width)

    def _sample(self, rng: Rng) -> None:
        """Move an item to any place, and back."""
        solution, kernel = self.solution, self.solution.kernel
        item, node = rng.below(kernel.items), rng.below(kernel.items)
        if node == item or kernel.homes[node] < 0 or rng.unit() < 0.1:
            node = kernel.items + self.surroundings.any_list(rng)
        if self.run.spend():
            solution.take(item)
            solution.put(item, self.surroundings.home(node), node)
            solution.catch_up()
            kernel.derive(-1, kernel.totals)
            for measure in range(len(kernel.totals)):
                change = abs(kernel.totals[measure] - solution.kept_totals[measure])
                if self.peaks[measure] >= 0:
                    change = abs(
                        kernel.values[solution.touched[0], measure] - solution.kept_values[0, measure]
                    )
                if 1e-12 * abs(kernel.totals[measure]) < change < math.inf:
                    self.changes[measure] += change
                    self.samples[measure] += 1
            solution.undo()


def prices(
    run: Run, near: Surroundings, penalty: object, guides: Array, peaks: Array, by_order: Array
) -> Prices:
    """Any other penalty than `TrialPenalty` means fixed, high weights."""
    solution = near.solution
    multiple, cycles = (penalty.multiple, _CYCLES) if isinstance(penalty, TrialPenalty) else (_HIGHEST, 0)
    rules, measures = solution.rules, len(guides)
    # Unless the number of like lists is all that counts, a guide would in the end lead away from the optimum.
    only_count = ((solution.accounts == 0).sum(), len(solution.vacancies.vacant)) == (1, 1)
    return Prices(
        run,
        solution,
        near,
        guides,
        not only_count,
        peaks,
        by_order,
        bool(((solution.accounts == 0) & (solution.factors != 0)).any()),
        np.full(solution.rules, float(multiple)),
        cycles,
        np.zeros(measures),
        np.zeros(measures),
        np.zeros(1 + rules),
    )
