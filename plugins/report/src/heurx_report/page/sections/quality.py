"""How good the results are, and how much they vary."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from heurx_report.analysis.experiment import Experiment
from heurx_report.analysis.runs import Runs, known, mean_of, quotient, summarised
from heurx_report.figures.distributions import spread_figure
from heurx_report.page.blocks import MOST_ROWS, Block, Picture, Table, Text
from heurx_report.page.tables import Column, by_variant
from heurx_report.wording import counted, duration, number, objective, percent


def blocks(e: Experiment) -> Iterator[Block]:
    runs = e.runs
    yield Text(gap_definition(runs))
    if e.judgement.comparison and not e.judgement.comparison.scores.reference:
        yield Text("The tests' summary measures its gaps from the best mean result, so they differ.", "note")
    if len(e.shown) < runs.has_results.sum():
        choice = "the best variant of each, and then the best of the rest"
        yield Text(f"The figures below show {len(e.shown)} of the algorithms: {choice}.", "note")
    samples = [known(runs.gaps[runs.rows_by_variant[variant]]) for variant in e.shown]
    caption = (
        "A box holds the middle half of the runs, and its line is the median. Whiskers reach the extremes."
    )
    yield Picture(
        "gaps", "Gaps of all runs", caption, lambda: spread_figure(e.shown_names, samples, runs.gap_label)
    )
    yield from (_quality(e), _robustness(e), *_metrics(e), *_groups(e), _instances(e))


def gap_definition(runs: Runs) -> str:
    referenced = int((~np.isnan(runs.references)).sum())
    base = "the best result of any run on the instance, as no optimum or bound is known"
    if referenced:
        base = "the instance's reference (an optimum, a best known value or a bound; see Reproduction)"
    if 0 < referenced < len(runs.instances):
        base += (
            f" or, on {counted(len(runs.instances) - referenced, 'instance')} without one, the best result"
        )
    if runs.relative:
        return f"A gap is the percentage by which a result is worse than {base}."
    return f"A gap is the amount by which a result is worse than {base}. It is no percentage, as a base is 0."


def _quality(e: Experiment) -> Table:
    runs, starts = e.runs, e.curves.starts
    gaps = [runs.gaps[rows] for rows in runs.rows_by_variant]
    means = runs.means(runs.objective)
    baseline = means[:, [e.baseline]]
    columns: dict[str, Column] = {
        "Runs": (list(map(len, gaps)), number),
        "Feasible": ([runs.usable[rows].mean() for rows in runs.rows_by_variant], percent),
        f"Mean {runs.gap_label.lower()}": (runs.mean_by_variant(runs.gaps), number),
        "Best": ([summarised(each, np.min) for each in gaps], number),
        "Median": ([summarised(each, np.median) for each in gaps], number),
        "Worst": ([summarised(each, np.max) for each in gaps], number),
        "No gap": ([np.mean(each <= 0) for each in gaps], percent),
        "Gain on start (%)": (
            runs.mean_by_variant(quotient(100 * runs.direction * (starts - runs.objective), np.abs(starts))),
            number,
        ),
        "Gain on baseline (%)": (
            mean_of(quotient(100 * runs.direction * (baseline - means), abs(baseline))),
            number,
        ),
    }
    why = "" if e.settings.baseline else ", the quickest algorithm"
    note = (
        "Means are over seeds and then over instances. Gains are percentages better than the run's first "
        f"feasible solution, and than the baseline: {runs.names[e.baseline]}{why}."
    )
    return by_variant(e, "Quality", columns, [note])


def _robustness(e: Experiment) -> Table:
    runs = e.runs
    means, (least, most) = runs.means(runs.gaps), runs.extremes(runs.gaps)
    spread = [summarised(each, lambda v: v.std(ddof=1) if len(v) > 1 else np.nan) for each in means.T]
    columns: dict[str, Column] = {
        "Deviation over seeds": (mean_of(runs.deviations(runs.gaps)), number),
        "Deviation over instances": (spread, number),
        "Best seed": (mean_of(least), number),
        "Worst seed": (mean_of(most), number),
        "Worst instance": (np.fmax.reduce(means), number),
    }
    note = (
        "All are gaps; deviations are sample standard deviations. Best seed is a best of many, averaged over "
        "instances: it costs all the seeds' runs, and no test uses it."
    )
    return by_variant(e, "Robustness", columns, [note])


def _metrics(e: Experiment) -> Iterator[Table]:
    metrics = [run.metrics or {} for run in e.runs.records]
    columns: dict[str, Column] = {}
    for name in dict.fromkeys(name for each in metrics for name in each):
        values = np.array(
            [v if isinstance(v := each.get(name), int | float) else np.nan for each in metrics], float
        )
        if np.isfinite(values).any():
            columns[name.replace("_", " ")] = e.runs.mean_by_variant(values), lambda mean: number(mean, 4)
    if columns:
        yield by_variant(e, "The problem's own measures (means)", columns)


def _groups(e: Experiment) -> Iterator[Table]:
    runs = e.runs
    sizes = np.array([instance.size for instance in runs.instances])
    kinds = np.array([instance.group for instance in runs.instances])
    classes = [part for part in np.array_split(np.unique(sizes), 5) if len(part)]
    groupings = {
        "kind": {str(kind): kinds == kind for kind in dict.fromkeys(kinds)},
        "size": {" to ".join(map(number, sorted({c[0], c[-1]}))): np.isin(sizes, c) for c in classes},
    }
    means = runs.means(runs.gaps)
    for feature, groups in groupings.items():
        if 1 < len(groups) <= 24:
            columns = {
                f"{name} ({own.sum():,})": (mean_of(means[own]), number) for name, own in groups.items()
            }
            title = f"Mean {runs.gap_label.lower()} by {feature} of instance"
            yield by_variant(e, title, columns, ["The counts of instances are in brackets."])


def _instances(e: Experiment) -> Table:
    runs = e.runs
    best, worst = runs.extremes(runs.objective)[:: runs.direction]
    columns = {
        "Results": (runs.totals(runs.usable), number),
        "Best": (best, objective),
        "Mean": (runs.means(runs.objective), objective),
        "Worst": (worst, objective),
        "Deviation": (runs.deviations(runs.objective), number),
        f"Mean {runs.gap_label.lower()}": (runs.means(runs.gaps), number),
        "Time": (runs.means(runs.column("seconds")), duration),
    }
    rows = (
        [instance.name, runs.names[v], *(write(values[index, v]) for values, write in columns.values())]
        for index, instance in enumerate(runs.instances)
        for v in e.order
    )
    return Table(
        "Objectives on each instance",
        ["Instance", "Algorithm", *columns],
        list(islice(rows, MOST_ROWS + 1)),
        words=2,
    )
