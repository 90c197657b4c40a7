"""Calls a solver, inside a worker process."""

import os
import pickle
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import chdir, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import psutil  # type: ignore[import-untyped,unused-ignore]

from heurx import Instance, local_object, overhead
from heurx.errors import HeurxError
from heurx_study.limits import MAX_SOLVER_OUTPUT
from heurx_study.solvers.solver import Solver, keywords_of

_SHOWN_BYTES, _LONGEST_LINE = 600, 2**26


def call(solver: Solver, values: Mapping[str, Any], data: Instance) -> tuple[object, float]:
    """What a function returns or a command prints last, and the seconds that it took."""
    with chdir(solver.folder) if Path(solver.folder).is_dir() else nullcontext():
        if solver.words:
            return _run(solver.command(values))
        with overhead():
            function = _loaded(solver.function, solver.digest)
        keywords, offered = keywords_of(function), {**values, "data": data}
        taken = {keywords[name].name: value for name, value in offered.items() if name in keywords}
        others = {name: value for name, value in values.items() if "**" in keywords and name not in keywords}
        began = time.perf_counter()
        try:
            return function(**taken, **others), time.perf_counter() - began
        except SystemExit as error:
            raise HeurxError(f"the solver exited with {error.code!r}", "make it return its result") from None


def end_descendants(process: int) -> None:
    """What a solver has started must not outlive its run, and hold a core."""
    with suppress(psutil.Error):
        for child in psutil.Process(process).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


@lru_cache(maxsize=64)
def _loaded(function: str | bytes, digest: str) -> Callable[..., Any]:
    found = local_object(function) if isinstance(function, str) else pickle.loads(function)
    if not callable(found):
        raise HeurxError(f"{function!s} is a {type(found).__name__}", "name a function")
    return found  # type: ignore[no-any-return]


def _run(words: list[str]) -> tuple[str, float]:
    # Files, since a pipe stays open as long as any process that the solver left behind.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        try:
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        except OSError as error:
            problem = f"the solver {words[0]} is missing, or cannot be started: {error.strerror}"
            raise HeurxError(problem, "install it on every worker, and make it executable") from None
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
            if sum(os.fstat(file.fileno()).st_size for file in (output, errors)) > MAX_SOLVER_OUTPUT:
                end_descendants(os.getpid())
                process.wait()
                raise HeurxError(f"the solver printed over {MAX_SOLVER_OUTPUT:,} bytes", "turn its log off")
        seconds = time.perf_counter() - began
        if code := process.returncode:
            end = f"was ended by {signal.strsignal(-code)!r}" if code < 0 else f"exited with status {code}"
            said = _end_of(errors, _SHOWN_BYTES) or _end_of(output, _SHOWN_BYTES)
            raise HeurxError(f"the solver {end}{': ' * bool(said)}{said}")
        return _end_of(output, _LONGEST_LINE).rpartition("\n")[2], seconds


def _end_of(file: IO[bytes], size: int) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - size))
    return file.read().decode("utf-8-sig", "replace").strip()
