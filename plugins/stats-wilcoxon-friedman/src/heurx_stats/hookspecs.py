"""The hooks through which other plugins extend comparisons."""

# mypy: disable-error-code="empty-body"

from heurx.plugins import Entry, hookspec


@hookspec
def heurx_statistical_tests() -> list[Entry]:
    """Tests of pairs: functions `(scores, pairs, settings)` that return a `heurx_stats.PostHoc`."""


@hookspec
def heurx_result_sources() -> list[Entry]:
    """Readers of stored runs: functions `(path)` that return columns by name, or None for a foreign path."""


@hookspec
def heurx_comparison_plots() -> list[Entry]:
    """Pictures of a comparison: functions `(comparison, path)`. `--plot` uses the one named `comparison`."""
