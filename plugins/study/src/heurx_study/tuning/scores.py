"""Puts runs on instances of any scale and sense on one footing: the percentage from the best value known."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from heurx import Reference
from heurx_study.store.records import InstanceRecord, RunRecord

USELESS = 1e9
"""The gap of a run that failed or is infeasible, which no other run's exceeds."""


_SURELY_FAILED = USELESS / 10**4


class ReferenceValues:
    """Each instance's best value is fixed by the first runs that give one, so that gaps stay comparable."""

    def __init__(self, instances: Mapping[str, InstanceRecord]) -> None:
        self._instances = instances
        self._best: dict[str, float] = {}

    def gaps(self, runs: Iterable[RunRecord]) -> list[float]:
        runs = list(runs)
        found = defaultdict(list)
        for run in runs:
            if run.feasible and run.objective is not None and run.instance not in self._best:
                found[run.instance].append(run.objective)
        for name, values in found.items():
            about = self._instances[name]
            known = [] if about.reference is None or about.reference_kind == "bound" else [about.reference]
            self._best[name] = (max if about.sense == "maximize" else min)(values + known)
        return [self._gap(run) for run in runs]

    def mean_gaps(self, runs: Iterable[RunRecord]) -> dict[str, float]:
        """By variant, in the order of the runs."""
        runs, by_variant = list(runs), defaultdict(list)
        for run, gap in zip(runs, self.gaps(runs), strict=True):
            by_variant[run.variant].append(gap)
        return {name: fmean(gaps) for name, gaps in by_variant.items()}

    def _gap(self, run: RunRecord) -> float:
        if not run.feasible or run.objective is None:
            return USELESS
        best, maximize = self._best[run.instance], self._instances[run.instance].sense == "maximize"
        # From a best value of 0, the difference is counted as if from 1.
        shift = 0 if best else 1
        gap = Reference(best + shift, "best-known").gap(run.objective + shift, maximize)
        return min(USELESS, gap or 0.0)


def in_percent(gap: float) -> str:
    return "some runs failed" if gap > _SURELY_FAILED else f"{gap:.3f}%"
