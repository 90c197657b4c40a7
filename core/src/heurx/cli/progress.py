"""A run's progress, in words."""

from heurx.cli.display import Show
from heurx.cli.output import number, percent
from heurx.engine.progress import Progress

_COMPILING = "compiling this composition; later runs start from the cache"


class Reporter:
    """Logs a line each second at first, and then ever fewer, so that a long run leaves a short log."""

    def __init__(self, show: Show) -> None:
        self.show, self.due, self.told_of_compiling = show, 1.0, False

    def __call__(self, progress: Progress) -> None:
        if progress.phase == "compiling":
            self.show(progress.search, _COMPILING, progress.share, not self.told_of_compiling)
            self.told_of_compiling = True
            return
        if logged := progress.phase == "searching" and progress.seconds >= self.due:
            self.due = max(progress.seconds + 0.98, 1.2 * progress.seconds)
        self.show(progress.search, _status(progress), progress.share, logged)


def _status(progress: Progress) -> str:
    best = "nothing feasible yet" if progress.objective is None else f"best {number(progress.objective)}"
    gap = "" if progress.gap is None else f"  gap {percent(progress.gap)}"
    return f"{progress.seconds:.1f} s  {best}{gap}  {progress.evaluations:,} evaluations"
