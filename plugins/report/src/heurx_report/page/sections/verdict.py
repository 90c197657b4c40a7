"""What a reader must know, if nothing else is read."""

from collections.abc import Iterator

import numpy as np

from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.fairness import cautions
from heurx_report.analysis.runs import known
from heurx_report.page.blocks import Block, Points, Text
from heurx_report.page.sections.convergence import symptoms
from heurx_report.wording import counted, duration, number
from heurx_stats import Comparison, listing


def blocks(e: Experiment) -> Iterator[Block]:
    comparison = e.judgement.comparison
    headline, *remarks = (comparison.verdict[:1] if comparison else []) + e.judgement.remarks
    yield Text(headline, "lead")
    if comparison and not comparison.winner:
        yield Text(_contenders(comparison))
    yield from map(Text, _leaders(e))
    yield from map(Text, _extent(e))
    for caution in *remarks, *_shortfalls(e), *cautions(e.runs, e.budgets, e.study.environments):
        yield Text(caution, "caution")
    yield from map(Text, symptoms(e.curves, e.order))
    if methods := e.study.methods_in_words():
        yield Points("What ran", methods)


def _contenders(comparison: Comparison) -> str:
    first = comparison.ranking[0]
    beaten = {
        pair.a if pair.better == pair.b else pair.b for pair in comparison.pairs if pair.better == first
    }
    rivals = [name for name in comparison.ranking[1:] if name not in beaten]
    return f"{first} ranks first, but is not shown to be better than {listing(rivals, 4)}."


def _leaders(e: Experiment) -> Iterator[str]:
    runs = e.runs
    variants, instances = runs.common_ground(runs.gaps)
    if not instances.size or not variants.size:
        return
    gaps, seconds = (
        runs.means(values)[np.ix_(instances, variants)].mean(axis=0)
        for values in (runs.gaps, runs.column("seconds"))
    )
    seconds = seconds if known(seconds).size else np.full_like(seconds, np.inf)
    best, quickest = (
        listing((runs.names[v] for v in variants[m == np.fmin.reduce(m)]), 3) for m in (gaps, seconds)
    )
    gap, time = f"{number(gaps.min())}{'%' * runs.relative}", duration(np.fmin.reduce(seconds))
    if len(variants) == 1:
        yield f"Its mean gap is {gap}, and a run takes {time}."
    else:
        where = f" on the {len(instances):,} instances where all have a result" * (
            len(instances) < len(runs.instances)
        )
        yield f"Smallest mean gap{where}: {best}, at {gap}. Quickest: {quickest}, at {time} a run."


def _extent(e: Experiment) -> Iterator[str]:
    runs, tuning = e.runs, e.tuning
    if runs.records:
        algorithms, instances = (
            counted(len(runs.variants), "algorithm"),
            counted(len(runs.instances), "instance"),
        )
        yield f"This rests on {counted(len(runs.records), 'run')} of {algorithms} on {instances}."
    if tuning.records:
        yield (
            f"Parameters were chosen in {counted(len(tuning.records), 'run')} on "
            f"{counted(len(tuning.instances), 'instance')}, and those runs take no part in the tests."
        )


def _shortfalls(e: Experiment) -> Iterator[str]:
    runs, planned = e.runs, e.study.planned()
    if missing := planned - len(runs.records) - len(e.tuning.records):
        yield f"The study is unfinished: {missing:,} of its {planned:,} runs are still to be made."
    failed, infeasible = int((~runs.done).sum()), int((runs.done & ~runs.usable).sum())
    if failed or infeasible:
        yield (
            f"{counted(failed, 'run')} failed and {infeasible:,} ended infeasible. Means and tests "
            "leave them out, which flatters the algorithms that failed; see Failures."
        )
    if imported := [variant.name for variant in runs.variants if variant.origin == "imported"]:
        yield f"The results of {listing(imported)} are imported: heurx neither made nor checked them."
    comparison = e.judgement.comparison
    if comparison and (dropped := len(runs.instances) - len(comparison.scores.instances)):
        yield f"The tests leave out {counted(dropped, 'instance')} on which some algorithm has no result."
