"""One score per instance and algorithm: seeds are reduced first, as they are no evidence about instances."""

from functools import cached_property

import attrs
import numpy as np

from heurx_stats.inputs.reference import SMALLEST, Reference, check_beaten, reference_of, stated_sense
from heurx_stats.inputs.runs import Runs
from heurx_stats.inputs.screening import cells_of
from heurx_stats.methods.labels import Indices
from heurx_stats.methods.ranks import Floats, average_ranks
from heurx_stats.settings import Settings

_SLACK_OF_INTEGERS = 1e-3


@attrs.frozen(eq=False, kw_only=True, slots=False)
class Scores:
    """Each matrix has a row per instance and a column per algorithm.

    `values` are the objectives, reduced over `runs` seeds each, and `rounding` is how far each may be off.
    On a single instance, `samples` holds each algorithm's runs as the tests see them.
    """

    instances: tuple[str, ...]
    algorithms: tuple[str, ...]
    values: Floats
    rounding: Floats
    runs: Indices
    maximize: bool
    reference: Reference | None
    samples: tuple[Floats, ...] = ()

    @property
    def direction(self) -> int:
        """1 if a smaller `tested` value is better, and -1 if a larger one is."""
        return -1 if self.maximize and not self.reference else 1

    @cached_property
    def tested(self) -> Floats:
        """What the tests see: gaps in percent if there is a reference, and otherwise the values."""
        return self.as_tested(self.values, np.arange(len(self.instances))[:, None])

    @cached_property
    def slack(self) -> Floats:
        """How far each `tested` value may be off."""
        if self.reference is None:
            return self.rounding
        of_division: Floats = 4 * np.spacing(np.abs(self.tested))
        return self.rounding * 100 / np.abs(self.reference.values[:, None]) + of_division

    @property
    def run_slack(self) -> float:
        """How far each value in `samples` may be off."""
        return float(self.slack.min())

    @cached_property
    def ranks(self) -> Floats:
        """Within each instance; the best has rank 1."""
        return average_ranks(self.direction * self.tested, self.slack)

    @cached_property
    def gaps(self) -> Floats | None:
        """Percent worse than the reference, or without one than the instance's best; None if that is 0."""
        if self.reference:
            return np.where(np.abs(self.tested) > self.slack, self.tested, 0.0)
        best = (np.max if self.maximize else np.min)(self.values, axis=1, keepdims=True)
        return self._gaps(self.values, best) if (np.abs(best) >= SMALLEST).all() else None

    def as_tested(self, objectives: Floats, instances: Indices) -> Floats:
        return self._gaps(objectives, self.reference.values[instances]) if self.reference else objectives

    def differences(self, a: int, b: int) -> tuple[Floats, Floats]:
        """Algorithm `a` minus `b` on each instance, and the slack within which that is zero or tied."""
        return self.tested[:, a] - self.tested[:, b], np.maximum(self.slack[:, a], self.slack[:, b])

    def _gaps(self, objectives: Floats, base: Floats) -> Floats:
        return 100 * (base - objectives if self.maximize else objectives - base) / np.abs(base)


def scores_of(runs: Runs, settings: Settings, notes: list[str]) -> Scores:
    maximize = stated_sense(runs, settings)
    values, sizes, counts = _reduced(runs, settings, bool(maximize))
    rounding = settings.tolerance * sizes
    if settings.tolerance == Settings().tolerance and (runs.objectives % 1 == 0).all():
        # Whole numbers carry no rounding error, however large they are.
        rounding = np.minimum(rounding, _SLACK_OF_INTEGERS)
    scores = Scores(
        instances=runs.instances.names,
        algorithms=runs.algorithms.names,
        values=values,
        rounding=rounding,
        runs=counts,
        maximize=bool(maximize),
        reference=reference_of(runs, settings, notes),
    )
    if scores.reference:
        check_beaten(scores.reference, scores.tested, scores.slack, maximize, notes)
    if sizes.max() >= 2**53:
        notes.append("Values beyond 2^53 are rounded to 16 digits, so those that agree that far are tied.")
    if len(scores.instances) > 1:
        return scores
    tested = scores.as_tested(runs.objectives, runs.instances.codes)
    return attrs.evolve(scores, samples=tuple(tested[runs.algorithms.codes == a] for a in range(counts.size)))


def _reduced(runs: Runs, settings: Settings, maximize: bool) -> tuple[Floats, Floats, Indices]:
    """Each cell's value, the size of the numbers behind it, and its count of runs."""
    cells = cells_of(runs)
    # Sorting within each cell also makes its mean independent of the order of the rows.
    ordered = runs.objectives[np.lexsort((-runs.objectives if maximize else runs.objectives, cells))]
    counts = np.bincount(cells).reshape(len(runs.instances.names), -1)
    starts = np.cumsum(counts).reshape(counts.shape) - counts
    if settings.reduce == "mean":
        sums = (
            np.add.reduceat(terms, starts.ravel()).reshape(counts.shape) for terms in (ordered, abs(ordered))
        )
        return next(sums) / counts, next(sums) / counts, counts
    if settings.reduce == "best":
        return ordered[starts], np.abs(ordered[starts]), counts
    lower, upper = ordered[starts + (counts - 1) // 2], ordered[starts + counts // 2]
    return (lower + upper) / 2, np.maximum(np.abs(lower), np.abs(upper)), counts
