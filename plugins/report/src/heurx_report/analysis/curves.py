"""What the traces add to the final results. Each trace is read once, and none is kept."""

from collections.abc import Sequence

import attrs
import numpy as np

from heurx_report.analysis.behaviour import Behaviour, behaviour_of, is_optimal, roles_in
from heurx_report.analysis.ladder import Attainment, Ladder
from heurx_report.analysis.runs import Runs, known, quotient, summarised
from heurx_report.analysis.trace import Floats, Trace, trace_of
from heurx_study import Study

CLOCKS = ("seconds", "evaluations")
_POINTS = 72
_TOLERANCE = 1e-9
_INSTANT = 1e-6
"""Traces round their times to this, and a logarithmic axis has no zero."""


@attrs.frozen
class Band:
    """The quartiles of a variant's gap at each moment; NaN while too few runs have a solution."""

    moments: Floats
    low: Floats
    median: Floats
    high: Floats


class Curves:
    """`to_target` is infinite for a run that never got there, and NaN on a clock that the run lacks.

    `bands` and `attainments` have the `shown` variants only, where they have the clock.
    """

    def __init__(self, runs: Runs, study: Study, targets: Floats, shown: Sequence[int] = ()) -> None:
        self.runs, self._study = runs, study
        self._goals = runs.direction * targets + _TOLERANCE * np.abs(targets)
        self.spent = {clock: runs.column(clock) for clock in CLOCKS}
        self.to_target = {clock: np.full(len(runs.records), np.inf) for clock in CLOCKS}
        for clock in CLOCKS:
            self.to_target[clock][runs.done & np.isnan(self.spent[clock])] = np.nan
        self.starts = np.full(len(runs.records), np.nan)
        self.behaviours: list[Behaviour | None] = [None] * len(runs.records)
        self.bands: dict[str, dict[int, Band]] = {clock: {} for clock in CLOCKS}
        self.attainments: dict[str, dict[int, Attainment]] = {clock: {} for clock in CLOCKS}
        if runs.usable.any():
            self.ladder = Ladder(runs)
            first = summarised(runs.column("seconds_load") + runs.column("seconds_construct"), np.min)
            first = np.fmin(first, summarised(self.spent["seconds"], np.min))
            self._grids = {
                "seconds": self._grid("seconds", first),
                "evaluations": self._grid("evaluations", 1),
            }
            for variant in range(len(runs.variants)):
                self._follow_variant(variant, variant in shown)

    def expected(self, clock: str) -> Floats:
        """The expected effort to reach the target with restarts: all the effort, over the successes."""
        reached = np.isfinite(self.to_target[clock])
        effort = self.runs.totals(np.where(reached, self.to_target[clock], self.spent[clock]))
        return np.nan_to_num(quotient(effort, self.runs.totals(reached)), nan=np.inf, posinf=np.inf)

    def _grid(self, clock: str, first: float) -> Floats:
        last = max(float(known(self.spent[clock]).max(initial=0)), _INSTANT)
        return np.geomspace(np.clip(np.nan_to_num(first), 1e-7 * last, last / 2), last, _POINTS)

    def _follow_variant(self, variant: int, shown: bool) -> None:
        runs = self.runs
        every = runs.rows_by_variant[variant]
        if not (done := every[runs.done[every]]).size:
            return
        roles = roles_in(self._study.result(runs.records[done[0]]).composition)
        clocks = [clock for clock in CLOCKS if shown and known(self.spent[clock][done]).size]
        best = {clock: np.full((len(every), _POINTS), runs.direction * np.inf) for clock in clocks}
        efforts = {clock: np.full((len(every), len(self.ladder.gaps)), np.inf) for clock in clocks}
        for place, row in enumerate(every.tolist()):
            if runs.usable[row] and len((trace := trace_of(self._study.trace(runs.records[row]))).best):
                self._follow(row, trace, roles)
                for clock in clocks:
                    passed = getattr(trace, clock).searchsorted(self._grids[clock] + _INSTANT)
                    first = passed.searchsorted(1)
                    best[clock][place, first:] = trace.best[passed[first:] - 1]
                    efforts[clock][place] = self._efforts(
                        row, trace, clock, self.ladder.goals[runs.instance[row]]
                    )
        for clock in clocks:
            grid, spent, instances = self._grids[clock], self.spent[clock][every], runs.instance[every]
            gaps = runs.gaps_of(best[clock], instances[:, None])[~np.isnan(spent)]
            self.bands[clock][variant] = _band(grid, gaps, np.nanmax(spent))
            self.attainments[clock][variant] = Attainment(efforts[clock], spent, instances, grid)

    def _follow(self, row: int, trace: Trace, roles: set[str]) -> None:
        runs, record = self.runs, self.runs.records[row]
        instance = runs.instance[row]
        for clock in CLOCKS:
            if not np.isnan(self.spent[clock][row]):
                self.to_target[clock][row] = self._efforts(row, trace, clock, self._goals[instance])
        if record.evaluations is not None:
            optimal = is_optimal(
                runs.objective[row], record.reference, runs.instances[instance].reference_kind
            )
            self.behaviours[row] = behaviour_of(trace, record.stop_reason or "", optimal, roles)
            self.starts[row] = trace.best[0]

    def _efforts(self, row: int, trace: Trace, clock: str, goals: Floats) -> Floats:
        """When the run's cost came down to each goal, or infinity."""
        direction = self.runs.direction
        # A problem may return another solution than the trace's best, which then counts from the end.
        hits = np.minimum((-direction * trace.best).searchsorted(-goals), len(trace.best) - 1)
        efforts = np.maximum(getattr(trace, clock)[hits], _INSTANT if clock == "seconds" else 1)
        return np.where(direction * self.runs.objective[row] <= goals, efforts, np.inf)


def targets_of(runs: Runs, gap: float | None) -> Floats:
    """Each instance's target: `gap` from its base, or else the result of its median run."""
    if gap is not None:
        allowed = np.abs(runs.bases) * gap / 100 if runs.relative else gap
        return np.asarray(runs.bases + runs.direction * allowed)
    costs = runs.direction * runs.objective
    return np.array([runs.direction * summarised(costs[rows], _low_median) for rows in runs.rows_by_instance])


def _low_median(values: Floats) -> float:
    return float(np.quantile(values, 0.5, method="lower"))


def _band(moments: Floats, gaps: Floats, longest: float) -> Band:
    """It ends with the variant's longest run; runs that ended before keep their result."""
    longest = max(longest, moments[0])
    end = int(moments.searchsorted(longest)) + 1
    gaps = np.where(np.isnan(gaps), np.inf, gaps)[:, :end]
    quartiles = np.quantile(gaps, [0.25, 0.5, 0.75], axis=0, method="inverted_cdf")
    return Band(np.minimum(moments[:end], longest), *np.where(np.isfinite(quartiles), quartiles, np.nan))
