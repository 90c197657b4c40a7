"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_plots() -> list[Entry]:
    return [
        Entry("run", "heurx_report.plots:plot_run", "A run's trajectory, beside the problem's pictures."),
        Entry("figure", "heurx_report.plots:figure_of_run", "A run's trajectory, for `Result.plot`."),
    ]


@hookimpl(optionalhook=True)
def heurx_comparison_plots() -> list[Entry]:
    return [Entry("comparison", "heurx_report.plots:plot_comparison", "Ranks, tests, gaps and a profile.")]


@hookimpl
def heurx_commands() -> list[Entry]:
    return [Entry("report", "heurx_report.command:command", "Write a study's report as one HTML page.")]
