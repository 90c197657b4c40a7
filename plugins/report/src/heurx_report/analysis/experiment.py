"""A study with all that has been worked out about it."""

from functools import cached_property

import numpy as np

from heurx.errors import InputError, suggest
from heurx_report.analysis.courses import Courses, targets_of
from heurx_report.analysis.judgement import highlights, judge
from heurx_report.analysis.runs import Runs
from heurx_report.analysis.trace import Trace, trace_of
from heurx_report.settings import Settings
from heurx_study import RunRecord, Study

MOST_SHOWN = 12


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
        self.shown_names = [self.runs.names[variant] for variant in self.shown]
        self.targets = targets_of(self.runs, settings.target_gap)

    @cached_property
    def courses(self) -> Courses:
        return Courses(self.runs, self.trace, self.targets, self.shown)

    @cached_property
    def tuning_courses(self) -> Courses:
        return Courses(self.tuning, self.trace, self.tuning.best_found)

    @cached_property
    def baseline(self) -> int:
        if self.settings.baseline is not None:
            return self.runs.names.index(self.settings.baseline)
        seconds = np.where(self.runs.usable, self.runs.column("seconds"), np.nan)
        return int(np.nanargmin(self.runs.mean_by_variant(seconds)))

    def trace(self, run: RunRecord) -> Trace:
        return trace_of(self.study.trace(run))
