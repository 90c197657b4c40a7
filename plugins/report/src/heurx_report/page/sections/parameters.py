"""How much the parameters matter."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np

from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.runs import Runs, mean_of
from heurx_report.analysis.sensitivity import Effect, effects, factorials, families
from heurx_report.analysis.trials import trials_of
from heurx_report.figures.sensitivity import effect_figure
from heurx_report.figures.trials import trials_figure
from heurx_report.page.blocks import Block, Picture, Points, Table, Text
from heurx_report.page.sections.convergence import behaviour_table
from heurx_report.wording import number
from heurx_stats import factor_findings, factor_tables

_MOST_FIGURES = 24


def blocks(e: Experiment) -> Iterator[Block]:
    numbers = count(1)
    for runs in e.runs, e.tuning:
        if not families(runs):
            continue
        if runs is e.tuning:
            yield Text("On the tuning instances", "heading")
            yield Text(
                "These runs chose the parameters, so their best gaps are a best of many, and optimistic."
            )
        found = list(effects(runs))
        for algorithm, factorial in factorials(runs, found, e.settings.alpha or 0.05):
            yield Points(f"The factors of {algorithm}", factor_findings(factorial, partial(_gap, runs)))
            for table in factor_tables(factorial, f"Mean {runs.gap_label.lower()}", number):
                yield Table(f"{table.title} of {algorithm}", table.header, table.rows, table.notes)
        yield from (_picture(e, runs, effect, next(numbers)) for effect in found[:_MOST_FIGURES])
        if runs is e.tuning:
            yield from _sampled(runs, found)
        yield _ranges(runs)
        if runs is e.tuning:
            yield behaviour_table(e.tuning_curves, range(len(runs.variants)), "How the tuning runs ended")


def _gap(runs: Runs, gap: float) -> str:
    return number(gap) + "%" * runs.relative


def _picture(e: Experiment, runs: Runs, effect: Effect, position: int) -> Picture:
    """The runs that are drawn differ in this factor only, with the others at their best setting."""
    variants = effect.variants[effect.best_setting]
    instance = sorted(effect.instances, key=lambda i: runs.instances[i].size)[len(effect.instances) // 2]
    candidates = runs.usable & (runs.instance == instance)
    firsts = (runs.records[int(np.argmax(candidates & (runs.variant == variant)))] for variant in variants)
    traces = list(map(e.trace, firsts))
    others = [f"{k} = {v}" for k, v in runs.variants[variants[0]].levels.items() if k != effect.factor]
    grey = (
        "the other settings of the other factors"
        if others and len(effect.variants) > 1
        else "single instances"
    )
    at = f" Both are at {', '.join(others)}."
    caption = (
        f"Left: the mean gap at each level, with {grey} in grey. "
        f"Right: the first seed of each level.{at * bool(others)}"
    )
    draw = partial(effect_figure, effect, runs.gap_label, runs.instances[instance].name, traces)
    return Picture(f"sensitivity-{position}", f"{effect.algorithm}: {effect.factor}", caption, draw)


def _sampled(runs: Runs, found: list[Effect]) -> Iterator[Picture]:
    crossed = {(effect.algorithm, effect.factor) for effect in found}
    caption = "A dot is a trial; a hollow one was dropped early. The other options vary from dot to dot too."
    for position, (algorithm, variants) in enumerate(families(runs).items(), 1):
        trials = trials_of(runs, variants)
        if any((algorithm, factor) not in crossed for factor in trials.levels):
            draw = partial(trials_figure, trials, runs.gap_label)
            yield Picture(f"trials-{position}", f"{algorithm}: the trials", caption, draw)


def _ranges(runs: Runs) -> Table:
    means, rows = runs.means(runs.gaps), []
    for algorithm, variants in families(runs).items():
        own = means[:, variants]
        summaries = np.fmin.reduce(own, axis=1), mean_of(own, axis=1), np.fmax.reduce(own, axis=1)
        for instance, gaps, *summary in zip(runs.instances, own, *summaries, strict=True):
            if tried := int((~np.isnan(gaps)).sum()):
                best = runs.names[variants[np.nanargmin(gaps)]]
                rows.append([algorithm, instance.name, best, number(tried), *map(number, summary)])
    header = ["Algorithm", "Instance", "Best setting", "Settings", "Minimum", "Mean", "Maximum"]
    return Table(f"{runs.gap_label} on each instance, across parameter values", header, rows, words=3)
