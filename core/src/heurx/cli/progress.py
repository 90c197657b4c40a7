"""A run's progress, in words."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from heurx import overhead
from heurx.cli.display import Show, progress_display
from heurx.cli.output import number, percent
from heurx.engine.progress import Progress

_COMPILING = "compiling this composition; later runs start from the cache"


class Reporter:
    """Logs a line each second at first, and then ever fewer, so that a long run leaves a short log."""

    def __init__(self, show: Show) -> None:
        self.show, self.due, self.told_of_compiling = show, 1.0, False
        self.began = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        if progress.phase == "compiling":
            first = not self.told_of_compiling
            self.show(progress.search, _COMPILING if first else _compiled_since(self.began), None, first)
            self.told_of_compiling = True
            return
        if logged := progress.phase == "searching" and progress.seconds >= self.due:
            self.due = max(progress.seconds + 0.98, 1.2 * progress.seconds)
        self.show(progress.search, _status(progress), progress.share, logged)


@contextmanager
def compiling_shown() -> Iterator[None]:
    """Shows on a terminal what is compiled before a run begins, as an instance is loaded."""
    with progress_display() as show:
        began = time.monotonic()
        overhead.on_compile.append(lambda: show("loading", _compiled_since(began), None, False))
        try:
            yield
        finally:
            overhead.on_compile.pop()


def _compiled_since(began: float) -> str:
    return f"{time.monotonic() - began:.1f} s  compiling: {overhead.functions} functions so far"


def _status(progress: Progress) -> str:
    best = "nothing feasible yet" if progress.objective is None else f"best {number(progress.objective)}"
    gap = "" if progress.gap is None else f"  gap {percent(progress.gap)}"
    return f"{progress.seconds:.1f} s  {best}{gap}  {progress.evaluations:,} evaluations"
