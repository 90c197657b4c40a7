"""What the traces add to the final results. Each trace is read once, and none is kept."""

from collections.abc import Sequence

import attrs
import numpy as np

from heurx_report.analysis.behaviour import Behaviour, behaviour_of, has_tabu_memory, is_optimal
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
    """`to_target` is infinite for a run that never got there. `bands` has the `shown` variants only."""

    def __init__(self, runs: Runs, study: Study, targets: Floats, shown: Sequence[int] = ()) -> None:
        self.runs, self._study = runs, study
        self._goals = runs.direction * targets + _TOLERANCE * np.abs(targets)
        self.spent = {clock: runs.column(clock) for clock in CLOCKS}
        self.to_target = {clock: np.full(len(runs.records), np.inf) for clock in CLOCKS}
        self.starts = np.full(len(runs.records), np.nan)
        self.behaviours: list[Behaviour | None] = [None] * len(runs.records)
        self.bands: dict[str, dict[int, Band]] = {clock: {} for clock in CLOCKS}
        if runs.usable.any():
            first = summarised(runs.column("seconds_load") + runs.column("seconds_construct"), np.min)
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
        return np.nan_to_num(quotient(effort, self.runs.totals(reached)), nan=np.inf)

    def _grid(self, clock: str, first: float) -> Floats:
        last = max(float(known(self.spent[clock]).max()), _INSTANT)
        return np.geomspace(np.clip(first, 1e-7 * last, last / 2), last, _POINTS)

    def _follow_variant(self, variant: int, banded: bool) -> None:
        runs = self.runs
        rows = runs.rows_by_variant[variant]
        rows = rows[runs.done[rows]]
        if not rows.size:
            return
        tabu = has_tabu_memory(self._study.result(runs.records[rows[0]]).composition)
        best = np.full((len(CLOCKS), len(rows) * banded, _POINTS), runs.direction * np.inf)
        for place, row in enumerate(rows.tolist()):
            if runs.usable[row] and len((trace := trace_of(self._study.trace(runs.records[row]))).best):
                self._follow(row, trace, tabu)
                for index, clock in enumerate(CLOCKS if banded else ()):
                    passed = getattr(trace, clock).searchsorted(self._grids[clock] + _INSTANT)
                    first = passed.searchsorted(1)
                    best[index, place, first:] = trace.best[passed[first:] - 1]
        if banded:
            for clock, objectives in zip(CLOCKS, best, strict=True):
                gaps = runs.gaps_of(objectives, runs.instance[rows, None])
                self.bands[clock][variant] = _band(self._grids[clock], gaps, self.spent[clock][rows].max())

    def _follow(self, row: int, trace: Trace, tabu: bool) -> None:
        runs, record = self.runs, self.runs.records[row]
        instance = runs.instance[row]
        optimal = is_optimal(runs.objective[row], record.reference, runs.instances[instance].reference_kind)
        self.behaviours[row] = behaviour_of(trace, record.stop_reason or "", optimal, tabu)
        self.starts[row] = trace.best[0]
        if runs.direction * runs.objective[row] <= self._goals[instance]:
            # A problem may return another solution than the trace's best, which then counts from the end.
            hit = min((runs.direction * trace.best > self._goals[instance]).sum(), len(trace.best) - 1)
            self.to_target["seconds"][row] = max(trace.seconds[hit], _INSTANT)
            self.to_target["evaluations"][row] = max(trace.evaluations[hit], 1)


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
