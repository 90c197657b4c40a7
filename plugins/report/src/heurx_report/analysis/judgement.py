"""The comparison of a study's variants, just as `heurx compare --incomplete drop` makes it."""

import math
from collections.abc import Mapping

import attrs
import numpy as np

from heurx.errors import InputError
from heurx_report.analysis.runs import Runs
from heurx_stats import Comparison, compare, listing

_FIELDS = ("instance", "seed", "objective", "feasible", "seconds", "evaluations")


@attrs.frozen
class Judgement:
    """`order` has every variant, best first. Without a `comparison`, `remarks` says why."""

    comparison: Comparison | None
    order: list[int]
    remarks: list[str]


def judge(runs: Runs, options: Mapping[str, object]) -> Judgement:
    by_gap = np.argsort(runs.mean_by_variant(runs.gaps), kind="stable").tolist()
    judged = runs.has_results
    if not runs.records:
        return Judgement(None, [], ["No run that judges the algorithms has been made yet."])
    if not judged.any():
        return Judgement(
            None, by_gap, ["No run has given a feasible result, so there is nothing to compare."]
        )
    lost = [name for name, has_result in zip(runs.names, judged, strict=True) if not has_result]
    remarks = [f"Not compared, for want of any feasible result: {listing(lost)}."] if lost else []
    if judged.sum() == 1:
        alone = f"Only {runs.names[by_gap[0]]} has results, so there is nothing to compare it with."
        return Judgement(None, by_gap, [alone, *remarks])
    rows = np.flatnonzero(judged[runs.variant])
    records, references = [runs.records[row] for row in rows.tolist()], runs.references[runs.instance[rows]]
    columns = {field: [getattr(run, field) for run in records] for field in _FIELDS}
    columns["algorithm"] = [run.variant for run in records]
    columns["reference"] = [None if math.isnan(value) else value for value in references.tolist()]
    try:
        comparison = compare(columns, None, maximize=runs.maximize, incomplete="drop", **options)
    except InputError as error:
        # If the runs can be compared as they are, the fault is in an option and the user must hear of it.
        if options and judge(runs, {}).comparison:
            raise
        return Judgement(None, by_gap, [f"The tests cannot be made: {str(error).splitlines()[0]}.", *remarks])
    place = {name: index for index, name in enumerate(comparison.ranking)}
    order = sorted(by_gap, key=lambda variant: place.get(runs.names[variant], len(place)))
    return Judgement(comparison, order, remarks)


def highlights(runs: Runs, order: list[int], most: int) -> list[int]:
    """The variants that figures have room for: the best of each algorithm, and then the best of the rest."""
    order = [variant for variant in order if runs.has_results[variant]]
    leaders = set({runs.variants[variant].algorithm: variant for variant in reversed(order)}.values())
    chosen = set(sorted(order, key=lambda variant: variant not in leaders)[:most])
    return [variant for variant in order if variant in chosen]
