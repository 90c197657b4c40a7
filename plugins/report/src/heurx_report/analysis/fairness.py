"""Says where the algorithms did not meet on equal terms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from heurx_report.analysis.runs import Runs, mean_of
from heurx_report.wording import counted, duration, listing, number

_UNEVEN = 1.5


def cautions(runs: Runs, environments: Mapping[int, Mapping[str, Any]]) -> Iterator[str]:
    budgets = defaultdict(list)
    for variant in runs.variants:
        budgets[budget_text(variant.budget)].append(variant.name)
    if len(budgets) > 1:
        each = "; ".join(f"{listing(names, 3)} had {budget}" for budget, names in list(budgets.items())[:6])
        more = f"; and {len(budgets) - 6} more" if len(budgets) > 6 else ""
        yield f"The budgets are unequal: {each}{more}. A difference in quality may be due to that alone."
    yield from _uneven_effort(runs, "the same limits" if len(budgets) == 1 else "")
    used = {run.environment for run in runs.records} - {None}
    if len(processors := {environments[key]["processor"] for key in used if key is not None}) > 1:
        kinds = counted(len(processors), "kind")
        yield f"The runs were made on {kinds} of processor, so their times do not compare."


def budget_text(budget: Mapping[str, float]) -> str:
    limits = [f"{name} = {number(limit, 7)}" for name, limit in sorted(budget.items()) if limit is not None]
    return ", ".join(limits) or "the default time limit"


def _uneven_effort(runs: Runs, despite: str) -> Iterator[str]:
    """Equal counts of evaluations can take very different times, and a stall limit evens out neither."""
    seconds = runs.means(runs.column("seconds"))
    ran = np.flatnonzero(~np.isnan(seconds).all(axis=0))
    if len(ran) < 2:
        return
    means = mean_of(seconds[np.ix_(~np.isnan(seconds[:, ran]).any(axis=1), ran)])
    slow, fast = means.argmax(), means.argmin()
    if means[slow] > _UNEVEN * means[fast]:
        yield (
            f"The time spent is unequal{despite and ', despite ' + despite}: a run of {runs.names[ran[slow]]} "
            f"took {duration(means[slow])} on average, and one of {runs.names[ran[fast]]} "
            f"{duration(means[fast])}."
        )
