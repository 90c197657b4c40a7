"""Says where the algorithms did not meet on equal terms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from heurx_report.analysis.runs import Runs, mean_of
from heurx_report.wording import counted, duration
from heurx_stats import listing

_UNEVEN = 1.5


def cautions(
    runs: Runs, limits: Sequence[str], environments: Mapping[int, Mapping[str, Any]]
) -> Iterator[str]:
    """`limits` has each variant's budget in words."""
    budgets = defaultdict(list)
    for variant, limit in zip(runs.variants, limits, strict=True):
        if variant.origin != "imported":
            budgets[limit].append(variant.name)
    if len(budgets) > 1:
        each = "; ".join(f"{listing(names, 3)} had {budget}" for budget, names in list(budgets.items())[:6])
        more = f"; and {len(budgets) - 6} more" if len(budgets) > 6 else ""
        yield f"The budgets are unequal: {each}{more}. A difference in quality may be due to that alone."
    yield from _uneven_effort(runs, len(budgets) == 1)
    used = {run.environment for run in runs.records if run.seconds} - {None}
    if len(processors := {environments[key]["processor"] for key in used if key is not None}) > 1:
        kinds = counted(len(processors), "kind")
        yield f"The runs were made on {kinds} of processor, so their times do not compare."


def _uneven_effort(runs: Runs, same_limits: bool) -> Iterator[str]:
    """Equal counts of evaluations can take very different times, and a stall limit evens out neither."""
    seconds = runs.column("seconds")
    ran, instances = runs.common_ground(seconds)
    if len(ran) < 2:
        return
    means = mean_of(runs.means(seconds)[np.ix_(instances, ran)])
    slow, fast = means.argmax(), means.argmin()
    if means[slow] > _UNEVEN * means[fast]:
        yield (
            f"The time spent is unequal{', despite the same limits' * same_limits}: on average, "
            f"{runs.names[ran[slow]]} took {duration(means[slow])} a run, "
            f"and {runs.names[ran[fast]]} took {duration(means[fast])}."
        )
