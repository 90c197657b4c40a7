"""How the searches got to their results."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from heurx_report.analysis.behaviour import ADVICE, Behaviour
from heurx_report.analysis.curves import Curves
from heurx_report.analysis.experiment import Experiment
from heurx_report.figures.convergence import OVERLAID, apart_figure, overlaid_figure
from heurx_report.figures.trajectory import Case, cases_figure
from heurx_report.page.blocks import Block, Picture, Table
from heurx_report.wording import counted, number, percent
from heurx_stats import listing

_WORTH_SAYING = 0.25
_RULES = (
    "Read from the traces. A run was still improving if its last tenth brought over 10% of the second half's "
    "gain. With no new best in the last 40% of its iterations, it froze if its current cost stayed the same "
    "there, cycled if the costs repeated in order or a tabu search kept to few, and stalled otherwise. "
    "A run that its budget stops after so many iterations without a new best has met its stall limit."
)


def blocks(e: Experiment) -> Iterator[Block]:
    yield from _bands(e)
    searches = [variant for variant in e.order if e.runs.variants[variant].origin == "heurx"]
    names = [name for variant, name in zip(e.shown, e.shown_names, strict=True) if variant in searches]
    if not names:
        return
    yield behaviour_table(e.curves, searches, "How the runs ended")
    cases = [_cases(e, variant) for variant in e.shown if variant in searches]
    caption = (
        "Each algorithm's runs with the smallest and the largest gap, or one run if all gaps are equal; "
        "# is the number that replays one. "
        "The current cost can pass the best only where the solution is infeasible."
    )
    yield Picture(
        "cases",
        "Cost against iteration: good and bad cases",
        caption,
        lambda: cases_figure(names, cases),
    )


def symptoms(curves: Curves, variants: Iterable[int]) -> Iterator[str]:
    """For each trouble, the variants that show it in a good part of their runs."""
    counts = {curves.runs.names[variant]: _counts(curves, variant) for variant in variants}
    for behaviour, advice in ADVICE.items():
        troubled = [
            f"{name} ({each[behaviour]:,} of {counted(each.total(), 'run')})"
            for name, each in counts.items()
            if each[behaviour] > _WORTH_SAYING * each.total()
        ]
        if troubled:
            yield f"{behaviour.brief.capitalize()}: {listing(troubled, 4)}. {advice}"


def behaviour_table(curves: Curves, variants: Iterable[int], title: str) -> Table:
    counts = {curves.runs.names[variant]: _counts(curves, variant) for variant in variants}
    rows = [
        [
            name,
            *(percent(each[behaviour] / each.total()) if each[behaviour] else "-" for behaviour in Behaviour),
        ]
        for name, each in counts.items()
    ]
    header = [behaviour.brief.capitalize() for behaviour in Behaviour]
    return Table(title, ["Algorithm", *header], rows, [_RULES])


def _counts(curves: Curves, variant: int) -> Counter[Behaviour]:
    return Counter(filter(None, (curves.behaviours[row] for row in curves.runs.rows_by_variant[variant])))


def _bands(e: Experiment) -> Iterator[Picture]:
    names, measure = e.shown_names, f"{e.runs.gap_label} of the best so far"
    bands = e.by_place(e.curves.bands)
    caption = (
        "The line is the median over all runs and instances, and the band holds the middle half of them. "
        "It is open at the top while over a quarter have no solution yet."
    )
    if bands and len(names) <= OVERLAID:
        draw = partial(overlaid_figure, names, bands, measure)
        yield Picture("convergence", "Quality against time and evaluations", caption, draw)
        return
    for clock in bands:
        word = "time" if clock == "seconds" else clock
        draw = partial(apart_figure, names, bands[clock], clock, measure)
        yield Picture(
            f"convergence-{word}", f"Quality against {word}", f"{caption} The others are grey.", draw
        )


def _cases(e: Experiment, variant: int) -> list[Case]:
    """The best run, and the worst unless all did equally well."""
    rows = e.runs.rows_by_variant[variant]
    extremes = (int(rows[pick(e.runs.gaps[rows])]) for pick in (np.nanargmin, np.nanargmax))
    return [_case(e, row) for row in dict.fromkeys(extremes)]


def _case(e: Experiment, row: int) -> Case:
    runs = e.runs
    run, behaviour = runs.records[row], e.curves.behaviours[row]
    outcome = f"gap {number(runs.gaps[row])}{'%' * runs.relative}" + (
        f", {behaviour.brief}" if behaviour else ""
    )
    return Case(f"#{run.id}, {run.instance}", outcome, e.trace(run), run.reference)
