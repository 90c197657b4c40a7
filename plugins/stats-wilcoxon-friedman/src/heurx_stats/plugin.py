"""What this distribution registers."""

from types import ModuleType

from heurx.plugins import Entry, hookimpl
from heurx_stats import hookspecs


@hookimpl
def heurx_hookspecs() -> list[ModuleType]:
    return [hookspecs]


@hookimpl
def heurx_commands() -> list[Entry]:
    return [Entry("compare", "heurx_stats.command:command", "Say which algorithm is better, and how surely.")]


@hookimpl
def heurx_statistical_tests() -> list[Entry]:
    module = "heurx_stats.analysis.post_hoc"
    return [
        Entry("wilcoxon", f"{module}:wilcoxon", "Signed-rank test of each pair's differences."),
        Entry("sign", f"{module}:sign", "Sign test of each pair's wins and losses."),
        Entry("nemenyi", f"{module}:nemenyi", "Mean ranks against the studentised range."),
        Entry("conover", f"{module}:conover", "Mean ranks against their own scatter, by Student's t."),
        Entry("mean-rank", f"{module}:mean_rank", "Mean ranks by a z test, as is usual with a control."),
    ]
