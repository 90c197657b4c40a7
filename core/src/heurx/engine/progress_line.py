"""What `progress=True` shows: one line on standard error, which terminals and notebooks rewrite in place."""

import sys

from heurx.engine.progress import Observer, Progress
from heurx.engine.result import Result

_SECONDS_BETWEEN_REWRITES = 0.2


class ProgressLine:
    """In a log, where nothing can be rewritten, it adds a line each second at first and then ever fewer."""

    def __init__(self, other: Observer | None) -> None:
        self.other, self._width, self._search = other, 0, ""
        self._rewrites = bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
        self._due = 0.0

    def __call__(self, progress: Progress) -> None:
        if self.other:
            self.other(progress)
        if progress.phase == "compiling":
            if self._search != progress.phase:
                self._show(f"{progress.search}: compiling; later runs start from the cache")
            self._search = progress.phase
        elif progress.seconds >= self._due:
            wait = _SECONDS_BETWEEN_REWRITES if self._rewrites else max(1.0, 0.2 * progress.seconds)
            self._due = progress.seconds + wait
            share = "" if progress.share is None else f"{progress.share:.0%}  "
            best = "nothing feasible yet" if progress.objective is None else f"best {progress.objective:.8g}"
            counts = f"{progress.evaluations:,} evaluations  {progress.seconds:.1f} s"
            self._show(f"{progress.search}: {share}{best}  {counts}")

    def finish(self, result: Result) -> None:
        counts = f"{result.evaluations:,} evaluations  {result.seconds.total:.1f} s"
        best = f"{'best' if result.feasible else 'infeasible'} {result.objective:.8g}"
        self._show(f"{result.composition['search']}: {best}  {counts}  ({result.stop_reason})", last=True)

    def _show(self, text: str, last: bool = False) -> None:
        start, end = ("\r", "\n" * last) if self._rewrites else ("", "\n")
        print(start + text.ljust(self._width * self._rewrites), end=end, file=sys.stderr, flush=True)
        self._width = len(text)
