"""Hands out cores, one to each timed run of all the studies that a user has on this machine."""

import contextlib
import os
import platform
import tempfile
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import filelock
import psutil  # type: ignore[import-untyped,unused-ignore]

from heurx_study.execution.jobs import WorkerError

_CAN_PIN = hasattr(os, "sched_setaffinity")
_RETRY_SECONDS = 0.01


@cache
def cores() -> dict[int, frozenset[int]]:
    """The processors that we may use, by physical core. A core has none where pinning is not possible."""
    if not _CAN_PIN:
        return dict.fromkeys(range(psutil.cpu_count(logical=False) or 1), frozenset())
    found: dict[int, frozenset[int]] = {}
    for processor in sorted(os.sched_getaffinity(0)):
        siblings = _words(f"/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list")
        core = int(siblings[0].replace("-", ",").split(",")[0]) if siblings else processor
        found[core] = found.get(core, frozenset()) | {processor}
    quota, period = _words("/sys/fs/cgroup/cpu.max") or ("max", "")
    allowed = len(found) if quota == "max" else max(1, int(quota) // int(period))
    # A container with a quota sees cores that others use too, so the system picks better than we could.
    return found if allowed >= len(found) else dict.fromkeys(range(allowed), frozenset())


@contextlib.contextmanager
def claimed_core(give_up: threading.Event) -> Iterator[frozenset[int]]:
    """Wait for a free core. The system drops the claim of a process that dies."""
    lock, processors = _claim(give_up)
    try:
        yield processors
    finally:
        lock.release()


def pin(process: int, processors: frozenset[int]) -> None:
    """Keep a process on some processors; with none, let it use all of ours again."""
    if _CAN_PIN:
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(process, processors or os.sched_getaffinity(0))


def _claim(give_up: threading.Event) -> tuple[filelock.BaseFileLock, frozenset[int]]:
    user = os.getuid() if hasattr(os, "getuid") else "user"
    folder = Path(tempfile.gettempdir()) / f"heurx-cores-{platform.node()}-{user}"
    while not give_up.is_set():
        for core, processors in cores().items():
            lock = filelock.FileLock(folder / f"{core}.lock")
            try:
                lock.acquire(blocking=False)
                return lock, processors
            except filelock.Timeout:
                continue
            except OSError as error:
                fix = "set TMPDIR to a folder that you can write to"
                raise WorkerError(f"cannot claim a core in {folder}: {error.strerror}", fix) from None
        give_up.wait(_RETRY_SECONDS)
    raise WorkerError("the study was stopped")


def _words(path: str) -> list[str]:
    return Path(path).read_text().split() if Path(path).exists() else []
