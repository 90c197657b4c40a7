"""A study with all that has been worked out about it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from heurx.errors import InputError, suggest
from heurx_report.analysis.curves import Curves, targets_of
from heurx_report.analysis.judgement import highlights, judge
from heurx_report.analysis.runs import Runs
from heurx_report.analysis.trace import Trace, trace_of
from heurx_report.settings import Settings
from heurx_report.wording import number
from heurx_study import RunRecord, Study

MOST_SHOWN = 12
T = TypeVar("T")


class Experiment:
    """`runs` judge the algorithms, and `tuning` chose them. `shown` are the variants that figures show."""

    def __init__(self, study: Study, settings: Settings) -> None:
        self.study, self.settings = study, settings
        self.runs = Runs(study.runs("main"), study.instances, study.variants)
        self.tuning = Runs(study.runs("tuning"), study.instances, study.variants)
        if settings.baseline is not None and settings.baseline not in self.runs.names:
            problem = f"the baseline {settings.baseline!r} is no algorithm of this study"
            raise InputError(problem, suggest(settings.baseline, self.runs.names))
        self.judgement = judge(self.runs, settings.of_tests())
        self.order = self.judgement.order
        self.shown = highlights(self.runs, self.order, MOST_SHOWN)
        self.shown_names = [f"{self.order.index(v) + 1}. {self.runs.names[v]}" for v in self.shown]
        self.targets = targets_of(self.runs, settings.target_gap)

    @cached_property
    def curves(self) -> Curves:
        return Curves(self.runs, self.study, self.targets, self.shown)

    @cached_property
    def tuning_curves(self) -> Curves:
        return Curves(self.tuning, self.study, self.tuning.best_found)

    @cached_property
    def baseline(self) -> int:
        if self.settings.baseline is not None:
            return self.runs.names.index(self.settings.baseline)
        seconds = np.where(self.runs.usable, self.runs.column("seconds"), np.nan)
        means = np.nan_to_num(self.runs.mean_by_variant(seconds), nan=1e300)
        return int(np.argmin(np.where(self.runs.has_results, means, np.inf)))

    @cached_property
    def compositions(self) -> list[Mapping[str, Any] | None]:
        """What was in force in each variant's first run, if it has finished one."""
        done = (rows[self.runs.done[rows]] for rows in self.runs.rows_by_variant)
        return [self.study.result(self.runs.records[d[0]]).composition if d.size else None for d in done]

    @cached_property
    def budgets(self) -> list[str]:
        """In words. A variant that states none got the default, or one that suits each instance."""
        texts = []
        for variant, first in zip(self.runs.variants, self.compositions, strict=True):
            limits = variant.budget or (first or {}).get("budget", {})
            text = ", ".join(f"{k} = {number(v, 7)}" for k, v in sorted(limits.items()) if v is not None)
            texts.append(
                text if variant.budget else f"{text} (in the first run)" if text else "no stated limit"
            )
        return texts

    def by_place(self, by_clock: Mapping[str, Mapping[int, T]]) -> dict[str, dict[int, T]]:
        """What each clock has for the shown variants, by their places, which decide their colours."""
        return {
            clock: {self.shown.index(v): each[v] for v in self.shown if v in each}
            for clock, each in by_clock.items()
            if each
        }

    def trace(self, run: RunRecord) -> Trace:
        return trace_of(self.study.trace(run))
