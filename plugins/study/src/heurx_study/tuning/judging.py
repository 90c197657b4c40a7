"""Tests on the unseen instances, by the statistics plugin."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from heurx.plugins import installed
from heurx_study.store.records import InstanceRecord, RunRecord
from heurx_study.tuning.scores import Yardstick

if TYPE_CHECKING:
    from heurx_stats import Comparison


def require_statistics() -> None:
    """Say what to install before the runs, and not after them."""
    installed().find("heurx_commands", "compare", label="command")


def compared(
    runs: Iterable[RunRecord], instances: Mapping[str, InstanceRecord], variants: Iterable[str]
) -> "Comparison":
    """The tests of gaps from the best value known. A failed or infeasible run counts as worse than any."""
    from heurx_stats import compare

    runs, wanted = list(runs), set(variants)
    gaps = Yardstick(instances).gaps(runs)
    rows = [
        (r.instance, r.variant, r.seed, gap) for r, gap in zip(runs, gaps, strict=True) if r.variant in wanted
    ]
    table = dict(zip(("instance", "algorithm", "seed", "objective"), zip(*rows, strict=True), strict=True))
    return compare({name: list(column) for name, column in table.items()}, maximize=False)
