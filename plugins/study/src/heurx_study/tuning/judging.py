"""Tests on the unseen instances, by the statistics plugin."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from heurx_study.store.records import InstanceRecord, RunRecord
from heurx_study.tuning.scores import ReferenceValues

if TYPE_CHECKING:
    from heurx_stats import Comparison

_REFERENCE = "the best value known"


def compared(
    runs: Iterable[RunRecord], instances: Mapping[str, InstanceRecord], variants: Iterable[str]
) -> "Comparison":
    """The tests of gaps from the best value known. A failed or infeasible run counts as worse than any."""
    from heurx_stats import compare

    runs, wanted = list(runs), set(variants)
    kept = [
        pair
        for pair in zip(runs, ReferenceValues(instances).gaps(runs), strict=True)
        if pair[0].variant in wanted
    ]
    # With every instance's best value scaled to 100, the gaps that are tested are exactly these.
    table = {
        "instance": [run.instance for run, _ in kept],
        "algorithm": [run.variant for run, _ in kept],
        "objective": [100 + gap for _, gap in kept],
        _REFERENCE: [100] * len(kept),
    }
    return compare(table, reference=_REFERENCE, maximize=False)
