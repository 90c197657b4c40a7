"""What a reader must know, if nothing else is read."""

from collections.abc import Iterator

import numpy as np

from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.fairness import cautions
from heurx_report.page.blocks import Block, Table, Text
from heurx_report.page.sections.convergence import symptoms
from heurx_report.wording import counted, duration, listing, number

_MOST_SYMPTOMS = 5


def blocks(e: Experiment) -> Iterator[Block]:
    comparison = e.judgement.comparison
    headline, *remarks = [*(comparison.verdict[:1] if comparison else ()), *e.judgement.remarks]
    yield Text(headline, "lead")
    if e.shown:
        yield Text(" ".join(_leaders(e)))
    yield Text(_extent(e))
    for caution in *remarks, *_shortfalls(e), *cautions(e.runs, e.study.environments):
        yield Text(caution, "caution")
    found = list(symptoms(e.courses, e.order))
    yield from map(Text, found[:_MOST_SYMPTOMS])
    if len(found) > _MOST_SYMPTOMS:
        yield Text(f"Convergence, below, has {len(found) - _MOST_SYMPTOMS:,} more such findings.", "note")
    for finding in e.study.findings:
        yield Text(finding.title, "heading")
        yield from map(Text, finding.sentences)
        if finding.rows:
            title = "The figures behind this" if len(finding.rows) > 16 else ""
            yield Table(title, finding.header, finding.rows)


def _leaders(e: Experiment) -> Iterator[str]:
    """Means are over the instances that all have a result on, or failing on a hard one would pay."""
    runs = e.runs
    gaps, seconds = runs.means(runs.gaps), runs.means(runs.column("seconds"))
    variants = np.flatnonzero(~np.isnan(gaps).all(axis=0))
    common = np.ix_(~np.isnan(gaps[:, variants]).any(axis=1), variants)
    if common[0].size:
        gaps, seconds = gaps[common].mean(axis=0), seconds[common].mean(axis=0)
        best, fastest = (listing((runs.names[v] for v in variants[m == m.min()]), 3) for m in (gaps, seconds))
        gap = f"{number(gaps.min())}{'%' * runs.relative}"
        if len(variants) == 1:
            yield f"Its mean gap is {gap}, and a run takes {duration(seconds.min())}."
        else:
            yield f"Smallest mean gap: {best}, at {gap}. Fastest: {fastest}, at {duration(seconds.min())} a run."


def _extent(e: Experiment) -> str:
    runs, tuning = e.runs, e.tuning
    text = (
        f"This rests on {counted(len(runs.records), 'run')} of {counted(len(runs.variants), 'algorithm')} "
        f"on {counted(len(runs.instances), 'instance')}."
    )
    if tuning.records:
        text += (
            f" Parameters were chosen beforehand, in {counted(len(tuning.records), 'run')} on "
            f"{counted(len(tuning.instances), 'instance')}; those runs take no part in the tests."
        )
    return text


def _shortfalls(e: Experiment) -> Iterator[str]:
    runs, planned = e.runs, e.study.planned()
    if missing := planned - len(runs.records) - len(e.tuning.records):
        yield f"The study is unfinished: {missing:,} of its {planned:,} runs are still to be made."
    failed, infeasible = int((~runs.done).sum()), int((runs.done & ~runs.usable).sum())
    if failed or infeasible:
        yield (
            f"{counted(failed, 'run')} failed and {infeasible:,} ended infeasible. Means and tests leave them "
            "out, which flatters the algorithms that failed; see Failures."
        )
    comparison = e.judgement.comparison
    if comparison and (dropped := len(runs.instances) - len(comparison.scores.instances)):
        yield f"The tests leave out {counted(dropped, 'instance')} on which some algorithm has no result."
